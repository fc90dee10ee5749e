/* Reads all that a user could see of a trace. */
#pragma once

#include "tests/support/gb-fixture.h"

/* If the import succeeds, judges the recording's health, reads every column of every table, and computes a
 * view of each. */
gboolean gb_fuzz_import_path (const char *path);
/* The same for a file that holds @data. */
gboolean gb_fuzz_import (const guint8 *data, gsize size);
void gb_fuzz_compute_view (GbTrace *trace, const GbTable *table, const GbPreset *preset, GbRange range);
