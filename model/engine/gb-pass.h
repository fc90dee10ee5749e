/* A pass visits the rows of a slice on all cores. A thread takes one stored chunk at a time, adds its rows to
 * a partial result, and then merges that in the order of the table. So no result depends on the number of
 * threads, and memory does not grow with the trace. */
#pragma once

#include "model/base/gb-parallel.h"
#include "model/engine/gb-slice.h"
#include "model/table/gb-batch.h"

/* Chooses among a slice's rows, and gives each a number other than 0. */
typedef struct GbLabeler GbLabeler;

struct GbLabeler
{
  /* Narrows @batch to its rows, and fills @labels for them. */
  void (*label) (const GbLabeler *self, GbBatch *batch, guint32 *labels);
};

typedef struct
{
  GbSlice *slice;
  const GbLabeler *labeler; /* NULL gives every row the label 1 */
  const GbRange *window;    /* if set, chunks with no row in it may be skipped */
  GCancellable *cancellable;
} GbPass;

/* @batch has from 1 to GB_BLOCK_ROWS rows. No two threads at one time have the same @thread, which is below
 * GB_MAX_THREADS. */
typedef void (*GbAddFunc) (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data);
/* Takes in what @thread has added since the last time. One runs at a time. FALSE ends the pass, as a success.
 */
typedef gboolean (*GbMergeFunc) (guint thread, gpointer user_data);

/* Either function may be NULL. */
gboolean gb_pass_run (const GbPass *pass, GbAddFunc add, GbMergeFunc merge, gpointer user_data,
                      GError **error);

typedef struct
{
  guint32 n_rows;
  const guint32 *rows; /* their numbers in the whole table */
  const guint32 *labels;
  const gint64 *const *cells; /* for each column */
} GbBlock;

/* FALSE ends the pass, as a success. */
typedef gboolean (*GbBlockFunc) (const GbBlock *block, gpointer user_data);

/* For work that is not worth splitting: the cells are read on all cores, and @func gets them in the table's
 * order, one call at a time. A NULL column has empty cells. */
gboolean gb_pass_read (const GbPass *pass, const GbColumn *const *columns, guint n_columns, GbBlockFunc func,
                       gpointer user_data, GError **error);

/* The same for @n_rows of the slice's rows, which may come in any order. They have no labels. */
gboolean gb_pass_read_listed (const GbPass *pass, const guint32 *rows, guint32 n_rows,
                              const GbColumn *const *columns, guint n_columns, GbBlockFunc func,
                              gpointer user_data, GError **error);
