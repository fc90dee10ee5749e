/* goldbar-cli symbols: each module, its share of the samples, and the result of the search for its
 * symbols. */
#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-naming-options.h"
#include "model/base/gb-error.h"
#include "model/base/gb-grid.h"
#include "model/base/gb-suggestion.h"
#include "model/table/gb-format.h"

#define MODULES_IN_TEXT 25

typedef struct
{
  GbOutput output;
  char *module_name; /* NULL for all */
  gboolean retry;
} Job;

static void
add_module (GbDataWriter *writer, const GbCodeModule *module)
{
  const gboolean has_pdb = module->identity.pdb_path != NULL;
  char guid[GB_GUID_TEXT_SIZE];

  gb_data_begin_row (writer);
  gb_data_add_text (writer, "name", module->identity.module_name);
  gb_data_add_integer (writer, "samples", module->n_samples);
  gb_data_add_text (writer, "state", gb_symbol_state_get_name (module->symbols->state));
  if (writer->format == GB_DATA_JSON)
    {
      gb_data_add_integer (writer, "addresses", module->offsets->len);
      gb_data_add_integer (writer, "named", gb_code_module_count_named (module));
    }
  gb_data_add_text (writer, "pdb", module->identity.pdb_path);
  gb_data_add_text (writer, "guid", has_pdb ? gb_guid_format (&module->identity.guid, guid) : NULL);
  gb_data_add_cell (writer, "age", has_pdb ? (gint64) module->identity.age : GB_NULL);
  if (writer->format == GB_DATA_JSON)
    gb_data_add_texts (writer, "attempts", module->symbols->attempts);
  gb_data_end (writer);
}

static void
print_for_programs (const GPtrArray *modules, guint32 n_samples, GbOutput output)
{
  g_autoptr (GbDataWriter) writer = gb_cli_new_writer (output);

  writer->is_indented = output == GB_OUTPUT_JSON;
  gb_data_add_csv_row (writer, "name", "samples", "state", "pdb", "guid", "age", NULL);
  gb_data_begin_object (writer, NULL);
  if (output == GB_OUTPUT_JSON)
    gb_data_add_integer (writer, "samples", n_samples);
  gb_data_begin_array (writer, "modules");
  for (guint i = 0; i < modules->len; i++)
    add_module (writer, modules->pdata[i]);
  gb_data_end (writer);
  gb_data_end (writer);
}

static void
print_attempts (const GPtrArray *modules)
{
  for (guint i = 0; i < modules->len; i++)
    {
      const GbCodeModule *module = modules->pdata[i];
      g_autoptr (GbGrid) heading = gb_grid_new (2);
      g_autoptr (GbGrid) lines = gb_grid_new (1);
      g_autofree char *pdb = gb_code_module_describe_pdb (module);

      gb_grid_add_all (heading, module->identity.module_name,
                       gb_symbol_state_get_label (module->symbols->state), NULL);
      if (pdb != NULL)
        gb_grid_add (lines, pdb);
      for (guint attempt = 0; attempt < module->symbols->attempts->len; attempt++)
        gb_grid_add (lines, module->symbols->attempts->pdata[attempt]);
      gb_grid_print (heading, "");
      gb_grid_print (lines, "  ");
    }
}

/* After the most sampled modules, lists only those that have symbols. */
static void
print_text (const GPtrArray *modules, guint32 n_samples)
{
  g_autoptr (GbGrid) grid = gb_grid_new (4);
  g_autofree char *summary = gb_code_modules_summarize (modules);
  guint n_left_out = 0;

  gb_grid_align_right (grid, 1);
  gb_grid_align_right (grid, 2);
  gb_grid_add_all (grid, _ ("Module"), _ ("Samples"), "%", _ ("Symbols"), NULL);
  for (guint i = 0; i < modules->len; i++)
    {
      const GbCodeModule *module = modules->pdata[i];
      g_autofree char *samples = gb_format_count (module->n_samples);
      g_autofree char *share = gb_format_real (100.0 * module->n_samples / MAX (n_samples, 1), 2);

      if (i < MODULES_IN_TEXT || module->symbols->state == GB_SYMBOLS_LOADED)
        gb_grid_add_all (grid, module->identity.module_name, samples, share,
                         gb_symbol_state_get_label (module->symbols->state), NULL);
      else
        n_left_out++;
    }
  gb_grid_print (grid, "");
  if (n_left_out > 0)
    printf (ngettext ("… %u more without symbols\n", "… %u more without symbols\n", n_left_out), n_left_out);
  printf ("\n%s. %s\n", summary, _ ("“--module NAME” says where each file was looked for."));
}

static GPtrArray *
choose_modules (const GPtrArray *modules, const char *name, GError **error)
{
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();
  g_autofree const char **names = g_new0 (const char *, modules->len + 1);

  for (guint i = 0; i < modules->len; i++)
    {
      names[i] = ((const GbCodeModule *) modules->pdata[i])->identity.module_name;
      if (name == NULL || g_ascii_strcasecmp (name, names[i]) == 0)
        g_ptr_array_add (chosen, modules->pdata[i]);
    }
  if (chosen->len > 0 || modules->len == 0)
    return g_steal_pointer (&chosen);
  gb_set_name_error (error, GB_ERROR_USAGE, name, names, _ ("no module “%s” needs symbols"), name);
  return NULL;
}

static gboolean
list_modules (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;
  g_autoptr (GbTrace) edition = gb_trace_new_edition (trace);
  guint32 n_samples = gb_store_count_rows (gb_trace_get_store (trace), "sample");

  if ((job->retry || !gb_naming_options_ask_for_symbols ()) &&
      !gb_naming_options_load_symbols (edition, job->retry, error))
    return FALSE;

  g_autoptr (GPtrArray) modules = choose_modules (gb_trace_get_modules (edition), job->module_name, error);

  if (modules == NULL)
    return FALSE;
  if (job->output != GB_OUTPUT_TEXT)
    print_for_programs (modules, n_samples, job->output);
  else if (job->module_name != NULL && modules->len > 0)
    print_attempts (modules);
  else
    print_text (modules, n_samples);
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  Job job = { 0 };
  const GOptionEntry options[] = { { "module", 0, 0, G_OPTION_ARG_FILENAME, &job.module_name,
                                     N_ ("Only this module, with each place that was tried"), N_ ("NAME") },
                                   { "retry", 0, 0, G_OPTION_ARG_NONE, &job.retry,
                                     N_ ("Ask servers again for the files that they lately lacked") },
                                   { NULL } };
  g_autofree char *path = gb_cli_parse (&gb_command_symbols, arguments,
                                        (const GOptionEntry *const[]){ options, NULL }, &job.output, error);
  gboolean is_done = path != NULL && gb_cli_with_trace (path, list_modules, &job, error);

  g_free (job.module_name);
  return is_done;
}

const GbCommand gb_command_symbols = {
  "symbols",
  "TRACE",
  N_ ("List the modules, and whether their symbols can be found."),
  N_ ("Folders are always searched. Servers are asked only with --symbols or --symbol-path.\n\n"
      "Examples:\n"
      "  goldbar-cli symbols trace.etl\n"
      "  goldbar-cli symbols trace.etl --symbol-path ~/pdbs --module app.exe\n"),
  run,
};
