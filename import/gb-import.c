#include "import/gb-import.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "import/archive/gb-zipped-trace.h"
#include "import/etl/gb-etl-reader.h"
#include "import/gb-event-loader.h"
#include "import/kernel/gb-kernel.h"
#include "import/perf/gb-perf.h"
#include "import/symbols/gb-symbol-load.h"
#include "model/base/gb-error.h"
#include "model/store/gb-cache.h"

#define RECORDS_PER_REPORT 32768
/* The share of the progress bar that streaming fills; finishing takes the rest. */
#define STREAMING_SHARE 0.85

typedef struct
{
  const char *path;
  const GbFile *file;
  const char *identity;
  const GbImportOptions *options;
  gboolean is_perf;
  GbEtlHeader header;
  GbTally tally;
} Import;

static void
report (const Import *import, double fraction)
{
  if (import->options->progress != NULL)
    import->options->progress (fraction, import->options->progress_data);
}

static gboolean
stream_records (Import *import, GbKernel *kernel, GError **error)
{
  g_autoptr (GbEtlReader) reader = gb_etl_reader_new (import->file, &import->header.clock, &import->tally,
                                                      import->options->cancellable, error);
  GError *failure = NULL;
  GbRecord record;

  if (reader == NULL)
    return FALSE;
  for (guint64 count = 1; gb_etl_reader_next (reader, &record, &failure); count++)
    {
      gb_kernel_add (kernel, &record);
      if (count % RECORDS_PER_REPORT == 0)
        report (import, STREAMING_SHARE * gb_etl_reader_get_progress (reader));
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
import_etl (Import *import, const char *folder, GbStoreWriter *writer, GError **error)
{
  g_autoptr (GbKernel) kernel =
    gb_kernel_new (&import->header, &import->tally, writer, folder, import->options->cancellable);

  return stream_records (import, kernel, error) && gb_kernel_finish (kernel, error);
}

static GbTrace *
build_store (Import *import, const char *folder, const char *store_path, GError **error)
{
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (store_path, error);

  if (writer == NULL)
    return NULL;
  report (import, 0);
  if (!(import->is_perf ? gb_perf_import (import->file, import->path, writer, import->options, error)
                        : import_etl (import, folder, writer, error)) ||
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

  trace = build_store (import, folder, store_path, error);
  gb_cache_trim (folder, store_path, GB_CACHE_LIMIT_BYTES);
  return trace;
}

GbTrace *
gb_import_open (const char *path, const GbImportOptions *options, GError **error)
{
  static const GbImportOptions defaults = { 0 };
  g_autoptr (GbFile) file = gb_file_open (path, error);
  g_autofree char *identity = file != NULL ? gb_cache_identify (file, error) : NULL;
  Import import = { path, file, identity, options != NULL ? options : &defaults };
  g_autoptr (GbFile) unpacked = NULL;

  if (identity != NULL && gb_archive_recognize (file) != GB_ARCHIVE_NONE)
    {
      /* Unpacking is slow, so the store is tried first. */
      GbTrace *stored = open_cached (&import);

      if (stored != NULL)
        return stored;
      import.file = unpacked = gb_zipped_trace_unpack (file, import.options->cancellable, error);
      if (unpacked == NULL)
        return NULL;
    }
  import.is_perf = identity != NULL && gb_perf_recognise (file);
  if (identity == NULL ||
      (!import.is_perf && !gb_etl_header_read (&import.header, import.file, &import.tally, error)))
    return NULL;

  GbTrace *trace = open_or_build (&import, error);

  gb_etl_header_clear (&import.header);
  if (trace == NULL && error != NULL && (*error)->domain == GB_ERROR)
    g_prefix_error (error, "%s: ", gb_file_get_name (file));
  return trace;
}
