#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-grid.h"
#include "app/cli/gb-json.h"
#include "app/cli/gb-row-counts.h"
#include "model/profile/gb-library.h"
#include "model/profile/gb-plan.h"
#include "model/table/gb-table-registry.h"

typedef struct
{
  GbOutput output;
  GbLibrary *library;
} Listing;

static GPtrArray *
list_plans (const GbLibrary *library, const GbTable *table)
{
  GPtrArray *plans = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_plan_unref);

  for (int origin = GB_ORIGIN_BUILT_IN; origin >= 0; origin--)
    {
      g_autoptr (GPtrArray) presets = gb_library_list (library, table, origin);

      for (guint i = 0; i < presets->len; i++)
        g_ptr_array_add (plans, gb_plan_new (presets->pdata[i], table));
    }
  return plans;
}

static void
add_fields (JsonBuilder *json, const char *name, const GbLayout *layout, guint first, guint end)
{
  gb_json_begin_array (json, name);
  for (guint i = first; i < end; i++)
    {
      g_autofree char *expression = gb_field_get_expression (&layout->fields[i]);

      json_builder_add_string_value (json, expression);
    }
  json_builder_end_array (json);
}

static void
add_table (JsonBuilder *json, guint32 n_rows, const GbTable *table, const GPtrArray *plans)
{
  json_builder_begin_object (json);
  gb_json_add_text (json, "name", table->name);
  gb_json_add_text (json, "guid", table->guid);
  gb_json_add_number (json, "rows", n_rows);
  gb_json_add_text (json, "record_with", table->record_command);
  gb_json_begin_array (json, "columns");
  for (guint i = 0; i < table->n_columns; i++)
    {
      json_builder_begin_object (json);
      gb_json_add_text (json, "name", table->columns[i].name);
      gb_json_add_text (json, "guid", table->columns[i].guid);
      gb_json_add_text (json, "type", gb_type_get_name (table->columns[i].type));
      gb_json_add_text (json, "help", _ (table->columns[i].help));
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
  gb_json_begin_array (json, "presets");
  for (guint i = 0; i < plans->len; i++)
    {
      const GbPlan *plan = plans->pdata[i];

      json_builder_begin_object (json);
      gb_json_add_text (json, "name", plan->preset->name);
      add_fields (json, "keys", &plan->layout, 0, plan->layout.n_keys);
      add_fields (json, "data", &plan->layout, plan->layout.n_keys, plan->layout.n_fields);
      json_builder_end_object (json);
    }
  json_builder_end_object (json_builder_end_array (json));
}

static char *
describe_keys (const GbLayout *layout)
{
  GString *keys = g_string_new (NULL);

  for (guint i = 0; i < layout->n_keys; i++)
    g_string_append_printf (keys, "%s%s", i > 0 ? " > " : "", layout->fields[i].column->name);
  return g_string_free (keys, FALSE);
}

static void
print_table (const GbTrace *trace, guint32 n_rows, const GbTable *table, const GPtrArray *plans, GbGrid *csv)
{
  g_autoptr (GbGrid) columns = gb_grid_new (3);
  g_autoptr (GbGrid) presets = gb_grid_new (2);
  g_autofree char *heading = gb_row_counts_describe (trace, table, n_rows);

  for (guint i = 0; i < table->n_columns; i++)
    {
      const GbColumn *column = &table->columns[i];

      if (csv != NULL)
        gb_grid_add_all (csv, table->name, "column", NULL);
      gb_grid_add_all (csv != NULL ? csv : columns, column->name, gb_type_get_name (column->type),
                       _ (column->help), NULL);
    }
  for (guint i = 0; i < plans->len; i++)
    {
      const GbPlan *plan = plans->pdata[i];
      g_autofree char *keys = describe_keys (&plan->layout);

      if (csv != NULL)
        gb_grid_add_all (csv, table->name, "preset", plan->preset->name, "", keys, NULL);
      gb_grid_add_all (presets, plan->preset->name, keys, NULL);
    }
  if (csv != NULL)
    return;
  printf ("%s\n\n  %s\n", heading, _ ("Columns:"));
  gb_grid_print (columns, "    ");
  printf ("\n  %s\n", _ ("Presets:"));
  gb_grid_print (presets, "    ");
}

static gboolean
print_tables (GbTrace *trace, gpointer user_data, GError **error)
{
  const Listing *listing = user_data;
  g_autoptr (JsonBuilder) json = json_builder_begin_object (json_builder_new ());
  g_autoptr (GbGrid) csv = gb_grid_new (5);

  g_autofree guint32 *counts = gb_row_counts_new (trace, error);

  if (counts == NULL)
    return FALSE;
  gb_json_begin_array (json, "tables");
  gb_grid_add_all (csv, "table", "kind", "name", "type", "description", NULL);
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      g_autoptr (GPtrArray) plans = list_plans (listing->library, *table);

      if (listing->output == GB_OUTPUT_JSON)
        add_table (json, counts[table - gb_tables_list ()], *table, plans);
      else
        print_table (trace, counts[table - gb_tables_list ()], *table, plans,
                     listing->output == GB_OUTPUT_CSV ? csv : NULL);
    }
  if (listing->output == GB_OUTPUT_JSON)
    gb_json_print (json_builder_end_object (json_builder_end_array (json)));
  else if (listing->output == GB_OUTPUT_CSV)
    gb_grid_print_csv (csv);
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  g_auto (GStrv) profile_paths = NULL;
  g_autoptr (GbLibrary) library = gb_library_new ();
  const GOptionEntry options[] = { { "profile", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &profile_paths,
                                     N_ ("List the presets of this .wpaProfile too"), N_ ("FILE") },
                                   { NULL } };
  Listing listing = { .library = library };
  g_autofree char *path = gb_cli_parse (
    &gb_command_tables, arguments, (const GOptionEntry *const[]){ options, NULL }, &listing.output, error);
  g_autoptr (GPtrArray) profiles =
    path != NULL ? gb_profiles_load ((const char *const *) profile_paths, error) : NULL;

  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    gb_library_add_profile (library, profiles->pdata[i]);
  return profiles != NULL && gb_cli_with_trace (path, print_tables, &listing, error);
}

const GbCommand gb_command_tables = {
  "tables",
  "TRACE",
  N_ ("List the tables, with their columns and presets."),
  N_ ("These are the names that “pivot” and “render” take.\n"),
  run,
};
