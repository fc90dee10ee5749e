/* The names of a trace's code, as a package holds them. docs/sharing.md has the format. */
#pragma once

#include "model/trace/gb-trace.h"

/* Only those of the offsets that @trace uses. */
GBytes *gb_package_names_write (const GbTrace *trace);
/* Gives them to @trace, which is not shared yet. A line that cannot be read is skipped. */
gboolean gb_package_names_apply (GbTrace *trace, GBytes *text, GError **error);
