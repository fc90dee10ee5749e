/* --manifest, --tmf and --tables, which both programs have. */
#pragma once

#include "import/gb-event-loader.h"
#include "model/profile/gb-profile.h"

extern const GOptionEntry gb_schema_option_entries[];

/* Loads the definitions of --tables and of the user's folder, and prints their faults. Fails for a path that
 * is not there. */
gboolean gb_schema_options_load_tables (GError **error);
/* The same for those of @profile. */
void gb_schema_options_load_tables_of (const GbProfile *profile);

const GbSchemaFiles *gb_schema_options_get (void);
/* Gives @trace, which is not shared yet, those schemas, and prints the notes on them. */
gboolean gb_schema_options_apply (GbTrace *trace, GError **error);
