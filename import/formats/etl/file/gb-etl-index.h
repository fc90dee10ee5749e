/* The first step of an import: finds the buffers of a file, around any damage. */
#pragma once

#include "import/formats/etl/file/gb-etl-place.h"
#include "model/base/gb-platform.h"

/* A place where records are missing, or may be. */
typedef struct
{
  GbDefectKind cause;
  guint64 offset;
  gint64 cpu; /* GB_NULL if no buffer header tells */
  /* Of the records on either side, if they are in the same buffer; else GB_NULL. */
  gint64 after_ticks;
  gint64 before_ticks;
} GbEtlHole;

typedef struct
{
  GArray *buffer_places; /* in file order */
  GArray *holes;
  GArray *skipped; /* if buffers are missing: a guint32 for each run of sequence numbers that none has */
  guint32 n_repeated;
  guint32 n_cpus; /* by the highest number, even one past the limit */
} GbEtlIndex;

/* What the file's header says, which is only a hint; 0 if it says nothing. */
typedef struct
{
  guint32 buffer_bytes;
  guint32 n_buffers;
} GbEtlHints;

/* @index is zeroed, and must be cleared whatever the result. */
gboolean gb_etl_index_build (GbEtlIndex *index, const GbFile *file, GbEtlHints hints,
                             GCancellable *cancellable, GError **error);
void gb_etl_index_clear (GbEtlIndex *index);

/* Whether a buffer starts within reach of the file's start, so that at most the first one is destroyed. */
gboolean gb_etl_index_probe (const GbFile *file, GCancellable *cancellable);
