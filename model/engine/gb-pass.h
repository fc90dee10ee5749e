/* Visits chunks of a slice's table on all cores, each with a batch of its own. For the slice alone. */
#pragma once

#include "model/base/gb-parallel.h"
#include "model/engine/gb-slice.h"
#include "model/table/gb-batch.h"

/* A chunk, and a stretch of rows that belong to it. */
typedef struct
{
  const GbChunk *chunk;
  guint32 first;
  guint32 n_rows;
} GbPart;

/* No two calls at one time have the same @thread, which is below GB_MAX_THREADS. */
typedef void (*GbVisitFunc) (GbBatch *batch, const GbPart *part, guint thread, gpointer data);

/* The GbParts of the chunks that have rows of @slice and may have some in @range. */
GArray *gb_pass_list_parts (const GbSlice *slice, GbRange range);
gboolean gb_pass_run (const GbSlice *slice, const GArray *parts, GbVisitFunc visit, gpointer data,
                      GCancellable *cancellable, GError **error);

static inline gboolean
gb_pass_may_touch (const GbChunk *chunk, GbRange range)
{
  return chunk->extent.end_ns >= range.start_ns && chunk->extent.start_ns <= range.end_ns;
}

/* How many of the ascending @rows are below @row. */
guint32 gb_pass_count_below (const guint32 *rows, guint32 n_rows, guint32 row);
