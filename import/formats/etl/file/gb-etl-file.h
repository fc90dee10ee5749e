/* One .etl file, ready to be read: its header and its buffers. */
#pragma once

#include "import/core/gb-defect-counts.h"
#include "import/formats/etl/file/gb-etl-header.h"
#include "import/formats/etl/file/gb-etl-index.h"
#include "model/trace/gb-salvage.h"

typedef struct
{
  const GbFile *file;
  guint32 number; /* among the files of its recording */
  GbEtlHeader header;
  gboolean has_own_clock; /* else the header was lost, and the clock is a guess */
  GbEtlIndex index;       /* its buffers are ordered by the time of their first record, then by offset */
  GbAlignment alignment;

  /* Counted while it is read. */
  guint64 n_records;
  gint64 first_ticks; /* these two once it has records */
  gint64 last_ticks;
  gboolean has_kernel_events;
} GbEtlFile;

/* Fails with GB_ERROR_NOT_A_TRACE, naming the file and the cause, if it has no buffers or is past a limit.
 * @file must outlive the result. */
GbEtlFile *gb_etl_file_new (const GbFile *file, guint32 number, GbDefectCounts *defect_counts,
                            GCancellable *cancellable, GError **error);
void gb_etl_file_free (GbEtlFile *etl);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEtlFile, gb_etl_file_free)
