#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-pivot-output.h"
#include "app/cli/gb-row-counts.h"
#include "model/base/gb-grid.h"
#include "model/base/gb-text.h"
#include "model/profile/gb-library.h"
#include "model/profile/gb-plan.h"
#include "model/table/gb-table-registry.h"

typedef struct
{
  GbOutput output;
  GbLibrary *library;
  const GbTable *only; /* NULL for all */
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
add_table (GbDataWriter *json, guint32 n_rows, const GbTable *table, const GPtrArray *plans)
{
  gb_data_begin_row (json);
  gb_data_add_text (json, "name", table->name);
  gb_data_add_text (json, "guid", table->guid);
  gb_data_add_cell (json, "rows", n_rows);
  gb_data_add_text (json, "record_with", table->record_command);
  gb_data_begin_array (json, "columns");
  for (guint i = 0; i < table->n_columns; i++)
    {
      gb_data_begin_row (json);
      gb_data_add_text (json, "name", table->columns[i].name);
      gb_data_add_text (json, "guid", table->columns[i].guid);
      gb_data_add_text (json, "type", gb_type_get_name (table->columns[i].type));
      gb_data_add_text (json, "help", _ (table->columns[i].help));
      gb_data_end (json);
    }
  gb_data_end (json);
  gb_data_begin_array (json, "presets");
  for (guint i = 0; i < plans->len; i++)
    {
      const GbPlan *plan = plans->pdata[i];

      gb_data_begin_row (json);
      gb_data_add_text (json, "name", plan->preset->name);
      gb_pivot_output_add_fields (json, "keys", &plan->layout, 0, plan->layout.n_keys);
      gb_pivot_output_add_fields (json, "data", &plan->layout, plan->layout.n_keys, plan->layout.n_fields);
      gb_data_end (json);
    }
  gb_data_end (json);
  gb_data_end (json);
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
print_table (const GbTrace *trace, guint32 n_rows, const GbTable *table, const GPtrArray *plans,
             GbDataWriter *csv)
{
  g_autoptr (GbGrid) columns = gb_grid_new (3);
  g_autoptr (GbGrid) presets = gb_grid_new (2);
  g_autofree char *heading = gb_row_counts_describe (trace, table, n_rows);

  for (guint i = 0; i < table->n_columns; i++)
    {
      const GbColumn *column = &table->columns[i];

      if (csv != NULL)
        gb_data_add_csv_row (csv, table->name, "column", column->name, gb_type_get_name (column->type),
                             _ (column->help), NULL);
      gb_grid_add_all (columns, column->name, gb_type_get_name (column->type), _ (column->help), NULL);
    }
  for (guint i = 0; i < plans->len; i++)
    {
      const GbPlan *plan = plans->pdata[i];
      g_autofree char *keys = describe_keys (&plan->layout);

      if (csv != NULL)
        gb_data_add_csv_row (csv, table->name, "preset", plan->preset->name, "", keys, NULL);
      gb_grid_add_all (presets, plan->preset->name, keys, NULL);
    }
  if (csv != NULL)
    return;
  printf ("%s\n\n  %s\n", heading, _ ("Columns:"));
  gb_grid_print (columns, "    ");
  printf ("\n  %s\n", _ ("Presets:"));
  gb_grid_print (presets, "    ");
}

static void
print_absent (const GbTrace *trace)
{
  printf ("\n%s\n",
          _ ("Not in this trace; --table NAME lists the columns of one, and says how to record it:"));
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    if (!gb_table_is_recorded (*table, trace))
      {
        g_autoptr (GString) name = g_string_new (NULL);

        gb_text_append_printable (name, (*table)->name);
        printf ("  %s\n", name->str);
      }
}

static gboolean
print_tables (GbTrace *trace, gpointer user_data, GError **error)
{
  const Listing *listing = user_data;

  g_autofree guint32 *counts = gb_row_counts_new (trace, error);

  if (counts == NULL)
    return FALSE;
  g_autoptr (GbDataWriter) writer =
    listing->output != GB_OUTPUT_TEXT ? gb_cli_new_writer (listing->output) : NULL;

  if (writer != NULL)
    {
      writer->is_indented = listing->output == GB_OUTPUT_JSON;
      gb_data_add_csv_row (writer, "table", "kind", "name", "type", "description", NULL);
      gb_data_begin_object (writer, NULL);
      gb_data_begin_array (writer, "tables");
    }
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      if (listing->only != NULL ? listing->only != *table
                                : writer == NULL && !gb_table_is_recorded (*table, trace))
        continue;

      g_autoptr (GPtrArray) plans = list_plans (listing->library, *table);

      if (listing->output == GB_OUTPUT_JSON)
        add_table (writer, counts[table - gb_tables_list ()], *table, plans);
      else
        print_table (trace, counts[table - gb_tables_list ()], *table, plans, writer);
    }
  if (writer == NULL && listing->only == NULL)
    print_absent (trace);
  if (writer != NULL)
    {
      gb_data_end (writer);
      gb_data_end (writer);
    }
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  g_auto (GStrv) profile_paths = NULL;
  g_autofree char *table = NULL;
  g_autoptr (GbLibrary) library = gb_library_new ();
  const GOptionEntry options[] = { { "profile", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &profile_paths,
                                     N_ ("List the presets of this .wpaProfile too"), N_ ("FILE") },
                                   { "table", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &table,
                                     N_ ("List only this table"), N_ ("NAME") },
                                   { NULL } };
  Listing listing = { .library = library };
  g_autofree char *path = gb_cli_parse (
    &gb_command_tables, arguments, (const GOptionEntry *const[]){ options, NULL }, &listing.output, error);
  g_autoptr (GPtrArray) profiles =
    path != NULL ? gb_profiles_load ((const char *const *) profile_paths, error) : NULL;

  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    gb_library_add_profile (library, profiles->pdata[i]);
  return profiles != NULL && (table == NULL || (listing.only = gb_tables_find (table, error)) != NULL) &&
         gb_cli_with_trace (path, print_tables, &listing, error);
}

const GbCommand gb_command_tables = {
  "tables",
  "TRACE",
  N_ ("List the tables, with their columns and presets."),
  N_ ("These are the names that “pivot” and “render” take.\n"),
  run,
};
