#include "import/gb-import.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "import/formats/etl/file/gb-etl-feed.h"
#include "import/formats/etl/trackers/gb-etw-import.h"
#include "import/formats/perf/gb-perf.h"
#include "import/formats/procmon/gb-procmon.h"
#include "import/gb-event-loader.h"
#include "import/gb-file-kind.h"
#include "import/symbols/gb-symbol-load.h"
#include "model/base/gb-error.h"
#include "model/store/gb-cache.h"

/* The share of the progress bar that streaming fills; finishing takes the rest. */
#define STREAMING_SHARE 0.75

typedef struct
{
  const char *path;
  GbInputs *inputs;
  const char *identity;
  const GbImportOptions *options;
} Import;

static void
report (const Import *import, double fraction)
{
  if (import->options->progress != NULL)
    import->options->progress (fraction, import->options->progress_data);
}

static gboolean
stream_records (const Import *import, GbEtlRecording *recording, GbEtwImport *etw, GError **error)
{
  GError *failure = NULL;
  g_autoptr (GbEtlFeed) feed = gb_etl_feed_new (recording);

  for (const GbRecordBatch *batch; (batch = gb_etl_feed_next (feed, &failure)) != NULL;)
    {
      gb_etw_import_add_all (etw, batch->records, batch->count);
      report (import, STREAMING_SHARE * batch->progress);
      if (g_cancellable_set_error_if_cancelled (import->options->cancellable, error))
        return FALSE;
    }
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

static GbTrace *
open_store (const Import *import, const char *store_path, GError **error)
{
  GbStore *store = gb_store_open (store_path, import->identity, error);
  g_autoptr (GbTrace) trace = store != NULL ? gb_trace_new (store, import->path, error) : NULL;
  g_autofree char *symbols = g_strconcat (import->path, ".Symbols", NULL);

  if (trace != NULL && !gb_event_loader_attach (trace, NULL, error))
    g_clear_pointer (&trace, gb_trace_unref);
  /* Symbols that were put beside the trace are meant for it, and need no asking. */
  if (trace != NULL && g_file_test (symbols, G_FILE_TEST_IS_DIR) &&
      !gb_symbol_load_into (trace, &(GbSymbolOptions){ .trace_path = import->path }, NULL,
                            import->options->cancellable, error))
    return NULL;
  return g_steal_pointer (&trace);
}

static gboolean
import_etl (const Import *import, const char *folder, GbStoreWriter *writer, GError **error)
{
  GCancellable *cancellable = import->options->cancellable;
  g_autofree GbDefectCounts *defect_counts = g_new0 (GbDefectCounts, 1);
  g_autoptr (GbEtlRecording) recording =
    gb_etl_recording_new (import->inputs, defect_counts, cancellable, error);
  g_autoptr (GbEtwImport) etw = recording != NULL
                                  ? gb_etw_import_new (gb_etl_recording_get_header (recording), defect_counts,
                                                       writer, folder, cancellable)
                                  : NULL;

  if (etw == NULL || !stream_records (import, recording, etw, error))
    return FALSE;
  if (!import->options->joins_any_files && !gb_etl_recording_check_parts (recording, error))
    return FALSE;
  gb_etl_recording_finish (recording, writer, etw->gaps);
  return gb_etw_import_finish (etw, error);
}

static gboolean
fill_store (const Import *import, const char *folder, GbStoreWriter *writer, GError **error)
{
  if (!gb_inputs_unpack (import->inputs, import->options->cancellable, error))
    return FALSE;

  const GbInput *first = import->inputs->items->pdata[0];
  g_autofree char *path = gb_file_get_path (first->file);

  if (gb_file_get_kind (first->file) == GB_FILE_PROCMON)
    return gb_procmon_import (import->inputs, writer, import->options, error);
  if (import->options->dumps != NULL && import->options->dumps[0] != NULL)
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE,
                           _ ("only a Process Monitor log takes its modules from a dump"));
      return FALSE;
    }
  if (import->inputs->items->len > 1 || !gb_perf_recognise (first->file))
    return import_etl (import, folder, writer, error);
  if (import->inputs->n_damaged > 0)
    gb_store_writer_insert (
      writer, "defect",
      ((const GbStoreCell[]){ GB_STORE_TEXT (gb_defect_get_name (GB_DEFECT_BAD_ARCHIVE)),
                              { 1 },
                              { GB_NULL },
                              { GB_NULL },
                              { GB_NULL },
                              { 0 } }));
  return gb_perf_import (first->file, path, writer, import->options, error);
}

static void
write_left_out (const GPtrArray *left_out, GbStoreWriter *writer)
{
  g_autofree GbDefectCounts *defect_counts = g_new0 (GbDefectCounts, 1);

  for (guint i = 0; i < left_out->len; i++)
    {
      const GbInput *input = left_out->pdata[i];
      const GbStoreCell source[] = { GB_STORE_TEXT (input->name),
                                     { GB_NULL },
                                     { (gint64) (input->file != NULL ? gb_file_get_size (input->file)
                                                                     : input->size_bytes) },
                                     { 0 },
                                     { FALSE },
                                     { 0 },
                                     { GB_NULL } };

      gb_store_writer_insert (writer, "source", source);
    }
  gb_defect_counts_add_unplaced (defect_counts, GB_DEFECT_FILE_LEFT_OUT, left_out->len);
  gb_defect_counts_write (defect_counts, writer);
}

static GbTrace *
build_store (Import *import, const char *folder, const char *store_path, GError **error)
{
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (store_path, error);

  if (writer == NULL)
    return NULL;
  report (import, 0);
  if (!fill_store (import, folder, writer, error))
    return NULL;
  write_left_out (import->inputs->left_out, writer);
  if (!gb_inputs_check_unchanged (import->inputs, error) ||
      !gb_store_writer_commit (writer, import->identity, error))
    return NULL;
  report (import, 1);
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

  g_autofree char *store_path = gb_cache_get_store_path (folder, import->path);
  GbTrace *trace = build_store (import, folder, store_path, error);

  g_unlink (store_path);
  g_rmdir (folder);
  return trace;
}

static GbTrace *
open_cached (const Import *import)
{
  g_autofree char *folder = gb_cache_get_folder ();
  g_autofree char *store_path = gb_cache_get_store_path (folder, import->path);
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
  g_autofree char *store_path = gb_cache_get_store_path (folder, import->path);
  GbTrace *trace = open_cached (import);

  if (trace != NULL)
    return trace;
  if (g_mkdir_with_parents (folder, 0700) != 0 || g_access (folder, W_OK) != 0)
    return build_throwaway_store (import, error);

  /* Before too, as what a killed import left may be what fills the disk. */
  gb_cache_trim (folder, store_path, GB_CACHE_LIMIT_BYTES);
  trace = build_store (import, folder, store_path, error);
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

GbTrace *
gb_import_open (const char *path, const GbImportOptions *options, GError **error)
{
  static const GbImportOptions defaults = { 0 };
  g_autoptr (GbInputs) inputs = gb_inputs_open (path, error);
  g_autofree char *identity =
    inputs != NULL ? identify (inputs, options != NULL ? options : &defaults, error) : NULL;
  g_autofree char *name = g_filename_display_name (path);
  Import import = { path, inputs, identity, options != NULL ? options : &defaults };
  GbTrace *trace = identity != NULL ? open_or_build (&import, error) : NULL;

  if (trace == NULL && error != NULL && !g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED) &&
      !g_str_has_prefix ((*error)->message, name))
    g_prefix_error (error, "%s: ", name);
  return trace;
}
