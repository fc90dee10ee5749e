#include "import/gb-import.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "import/core/gb-log-settings.h"
#include "import/events/gb-built-in.h"
#include "import/gb-event-loader.h"
#include "import/gb-formats.h"
#include "import/gb-inputs.h"
#include "import/gb-package-names.h"
#include "import/gb-package.h"
#include "import/gb-sets.h"
#include "import/join/gb-join.h"
#include "import/symbols/gb-symbol-load.h"
#include "model/base/gb-error.h"
#include "model/base/gb-parallel.h"
#include "model/store/gb-cache.h"
#include "model/trace/gb-log-facts.h"

typedef struct
{
  const char *path;
  GbInputs *inputs;
  const char *identity;
  const GbImportOptions *options;
  const GbFileSet *set; /* in place of the inputs, with the GbTrace of each of its files */
  const GPtrArray *traces;
} Import;

/* Each file of a set is a step, and so is their joining. */
typedef struct
{
  const GbImportOptions *whole;
  guint step;
  guint n_steps;
} Steps;

static void
load_format (sqlite3_stmt *row, gpointer format)
{
  *(const GbTraceFormat **) format = gb_formats_find (gb_store_cell_text (row, 0));
}

/* They are no part of a store's identity, so that changing a pattern does not rebuild those of other traces.
 */
static gboolean
has_log_settings (const GbTrace *trace, const GbImportOptions *options)
{
  const char *stored = gb_trace_get_log_facts (trace)->settings;
  g_autofree char *wanted = stored != NULL ? gb_log_settings_identify (options) : NULL;

  return g_strcmp0 (stored, wanted) == 0;
}

static GbTrace *
open_trace (const Import *import, const char *store_path, GError **error)
{
  g_autoptr (GbStore) store = gb_store_open (store_path, import->identity, error);
  const GbTraceFormat *format = NULL;

  /* Only a store from another build can have an unknown format, and it is then rebuilt. */
  if (store == NULL ||
      !gb_store_select (store, "SELECT format FROM recording", load_format, &format, error) || format == NULL)
    return NULL;

  g_autoptr (GbTrace) trace = gb_trace_new (g_steal_pointer (&store), import->path, &format->recorder, error);

  if (trace == NULL || has_log_settings (trace, import->options))
    return g_steal_pointer (&trace);
  g_set_error_literal (error, GB_ERROR, GB_ERROR_STORE, _ ("its patterns changed while it was read"));
  return NULL;
}

/* A package whose names are damaged still opens, without them. */
static gboolean
name_from_package (GbTrace *trace, GError **error)
{
  g_autoptr (GBytes) names = gb_package_read_part (gb_trace_get_path (trace), GB_PACKAGE_NAMES, NULL);

  return names == NULL || gb_package_names_apply (trace, names, error);
}

static gboolean
has_symbols_beside (const char *path)
{
  g_auto (GStrv) paths = gb_file_set_list_paths (path);

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *symbols = g_strconcat (paths[i], ".Symbols", NULL);

      if (g_file_test (symbols, G_FILE_TEST_IS_DIR))
        return TRUE;
    }
  return FALSE;
}

static void
load_built_in_schemas (gpointer unused)
{
  gb_built_in_get ();
}

static GbTrace *
open_store (const Import *import, const char *store_path, GError **error)
{
  GbSubtask *schemas = gb_subtask_start (load_built_in_schemas, NULL);
  g_autoptr (GbTrace) trace = open_trace (import, store_path, error);

  gb_subtask_finish (&schemas);
  if (trace != NULL && (!gb_event_loader_attach (trace, NULL, error) || !name_from_package (trace, error)))
    g_clear_pointer (&trace, gb_trace_unref);
  /* Symbols that lie beside the trace are meant for it, so they are loaded without being asked for. */
  if (trace != NULL && has_symbols_beside (import->path) &&
      !gb_symbol_load_into (trace, &(GbSymbolOptions){ .trace_path = import->path }, NULL,
                            import->options->cancellable, error))
    return NULL;
  return g_steal_pointer (&trace);
}

static gboolean
fill_store (const Import *import, GbStoreWriter *writer, GError **error)
{
  const GbInputs *inputs = import->inputs;
  const GbTraceFormat *format = gb_inputs_unpack (import->inputs, import->options->cancellable, error);

  if (format == NULL)
    return FALSE;
  if (!format->recorder.takes_dumps && import->options->dumps != NULL && import->options->dumps[0] != NULL)
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE,
                           _ ("only a Process Monitor log takes its modules from a dump"));
      return FALSE;
    }

  g_autoptr (GbTraceBuilder) builder = gb_trace_builder_new (writer, format->name, import->options);

  gb_defect_counts_add_unplaced (builder->defect_counts, GB_DEFECT_BAD_ARCHIVE, inputs->n_damaged);
  gb_defect_counts_add_unplaced (builder->defect_counts, GB_DEFECT_FILE_LEFT_OUT, inputs->left_out->len);
  if (!format->read (inputs->items, builder, error))
    return FALSE;
  for (guint i = 0; i < inputs->left_out->len; i++)
    {
      const GbInput *input = inputs->left_out->pdata[i];

      gb_trace_builder_add_source (
        builder,
        &(GbSource){ .name = input->name,
                     .size_bytes = input->file != NULL ? gb_file_get_size (input->file) : input->size_bytes,
                     .start_ns = GB_NULL });
    }
  return TRUE;
}

/* The files of a package of a set have a store each. */
static char *
get_store_path (const Import *import, const char *folder)
{
  g_autofree char *place =
    g_build_filename (import->path, import->inputs != NULL ? import->inputs->within : NULL, NULL);

  return gb_cache_get_store_path (folder, place);
}

static GbTrace *
build_store (Import *import, const char *store_path, GError **error)
{
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (store_path, error);

  if (writer == NULL)
    return NULL;
  gb_import_report_progress (import->options, 0);
  if (!(import->set != NULL
          ? gb_join (import->set, import->traces, writer, import->options, error)
          : fill_store (import, writer, error) && gb_inputs_check_unchanged (import->inputs, error)) ||
      !gb_store_writer_commit (writer, import->identity, error))
    return NULL;
  gb_import_report_progress (import->options, 1);
  return open_store (import, store_path, error);
}

/* For a user with no cache folder to write to. The open connections keep the store alive after it is deleted.
 */
static GbTrace *
build_throwaway_store (Import *import, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("goldbar-XXXXXX", error);

  if (folder == NULL)
    return NULL;

  g_autofree char *store_path = get_store_path (import, folder);
  GbTrace *trace = build_store (import, store_path, error);

  g_unlink (store_path);
  g_rmdir (folder);
  return trace;
}

static GbTrace *
open_cached (const Import *import)
{
  g_autofree char *folder = gb_cache_get_folder ();
  g_autofree char *store_path = get_store_path (import, folder);
  GbTrace *trace = import->options->rebuild ? NULL : open_store (import, store_path, NULL);

  /* The cache drops the stores that were used longest ago. */
  if (trace != NULL)
    g_utime (store_path, NULL);
  return trace;
}

static GbTrace *
open_or_build (Import *import, GError **error)
{
  g_autofree char *folder = gb_cache_get_folder ();
  g_autofree char *store_path = get_store_path (import, folder);
  GbTrace *trace = open_cached (import);

  if (trace != NULL)
    return trace;
  g_autofree char *writable = gb_cache_get_scratch_folder ();

  if (!g_str_equal (writable, folder))
    return build_throwaway_store (import, error);

  /* Trim before the import too, as the leftovers of a killed import may be filling the disk. */
  gb_cache_trim (folder, store_path, GB_CACHE_LIMIT_BYTES);
  trace = build_store (import, store_path, error);
  gb_cache_trim (folder, store_path, GB_CACHE_LIMIT_BYTES);
  return trace;
}

/* Dumps change what the addresses in the store mean, so they are part of its source. */
static char *
identify (const GbInputs *inputs, const GbImportOptions *options, GError **error)
{
  g_autofree char *files = gb_inputs_identify (inputs, error);
  char *identity =
    files != NULL ? g_strconcat (files, options->joins_any_files ? "together\n" : "", NULL) : NULL;
  const char *const *dumps = options->dumps;

  for (; identity != NULL && dumps != NULL && *dumps != NULL; dumps++)
    {
      g_autoptr (GbFile) file = gb_file_open (*dumps, error);
      g_autofree char *part = file != NULL ? gb_cache_identify (file, error) : NULL;
      g_autofree char *before = identity;

      identity = part != NULL ? g_strconcat (before, part, " dump\n", NULL) : NULL;
    }
  return identity;
}

static void
blame (const char *name, GError **error)
{
  if (error != NULL && *error != NULL && !g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED) &&
      !g_str_has_prefix ((*error)->message, name))
    g_prefix_error (error, "%s: ", name);
}

static GbTrace *
open_file (const GbSetFile *file, GbImportOptions options, GError **error)
{
  g_autoptr (GBytes) together = gb_package_read_part (file->path, GB_PACKAGE_TOGETHER, NULL);

  options.joins_any_files |= together != NULL;

  g_autoptr (GbInputs) inputs = gb_inputs_open_of_set (file, error);
  g_autofree char *identity =
    inputs != NULL && (options.joins_any_files || gb_inputs_check_below (inputs, file->path, error))
      ? identify (inputs, &options, error)
      : NULL;
  g_autofree char *name = g_filename_display_name (file->path);
  Import import = { file->path, inputs, identity, &options };
  GbTrace *trace = identity != NULL ? open_or_build (&import, error) : NULL;

  blame (name, error);
  return trace;
}

/* Dumps are for the Process Monitor logs among the files. Only a folder or an archive can hold several
 * recordings, and the store of any other file is the one that it has by itself. */
static GbImportOptions
choose_options (const GbSetFile *file, const GbImportOptions *given)
{
  GbImportOptions options = given != NULL ? *given : (GbImportOptions){ 0 };
  g_autoptr (GbFile) opened = gb_file_open (file->path, NULL);
  const GbTraceFormat *format = opened != NULL ? gb_formats_recognise (opened) : NULL;

  if (format == NULL || !format->recorder.takes_dumps)
    options.dumps = NULL;
  options.joins_any_files = file->within != NULL || (options.joins_any_files && format == NULL);
  return options;
}

GbTrace *
gb_import_open_alone (const GbSetFile *file, const GbImportOptions *options, GError **error)
{
  return open_file (file, choose_options (file, options), error);
}

static void
report_step (double fraction, gpointer data)
{
  const Steps *steps = data;

  gb_import_report_progress (steps->whole, (steps->step + fraction) / steps->n_steps);
}

static void
append_checksum (sqlite3_stmt *row, gpointer identity)
{
  g_string_append_printf (identity, " %s", gb_store_cell_text (row, 0));
}

/* Its files are opened first, so that it is joined anew whatever has made one of them read differently. */
static GbTrace *
open_set (const char *path, const GbFileSet *set, const GbImportOptions *given, GError **error)
{
  g_autofree char *text = gb_file_set_to_text (set, FALSE);
  g_autoptr (GString) identity = g_string_new (text);
  g_autoptr (GPtrArray) traces = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_trace_unref);
  Steps steps = { given, 0, set->files->len + 1 };
  GbImportOptions options = *given;

  options.progress = report_step;
  options.progress_data = &steps;
  for (; steps.step < set->files->len; steps.step++)
    {
      GbTrace *trace = gb_import_open_alone (set->files->pdata[steps.step], &options, error);

      if (trace == NULL)
        return NULL;
      g_ptr_array_add (traces, trace);
      g_string_append (identity, gb_store_get_source (gb_trace_get_store (trace)));
      if (!gb_store_select (gb_trace_get_store (trace), "SELECT checksum FROM checksum ORDER BY table_name",
                            append_checksum, identity, error))
        return NULL;
    }
  return open_or_build (&(Import){ path, NULL, identity->str, &options, set, traces }, error);
}

GbTrace *
gb_import_open (const char *path, const GbImportOptions *options, GError **error)
{
  GbImportOptions given = options != NULL ? *options : (GbImportOptions){ 0 };
  g_autofree char *year = gb_package_read_word (path, GB_PACKAGE_LOG_YEAR);
  g_autofree char *zone = gb_package_read_word (path, GB_PACKAGE_LOG_ZONE);
  g_autoptr (GbFileSet) set = NULL;

  if (given.log_year == 0 && year != NULL)
    gb_log_year_parse (year, &given.log_year, NULL);
  if (given.log_zone == NULL)
    given.log_zone = zone;
  if (!gb_sets_read (path, &set, error))
    {
      g_autofree char *name = g_filename_display_name (path);

      blame (name, error);
      return NULL;
    }
  return set != NULL ? open_set (path, set, &given, error)
                     : open_file (&(GbSetFile){ .path = (char *) path }, given, error);
}
