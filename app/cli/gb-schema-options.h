/* --manifest and --tmf, which both programs have. */
#pragma once

#include "import/gb-event-loader.h"

extern const GOptionEntry gb_schema_option_entries[];

const GbSchemaFiles *gb_schema_options_get (void);
/* Gives @trace, which is not shared yet, those schemas, and prints the notes on them. */
gboolean gb_schema_options_apply (GbTrace *trace, GError **error);
