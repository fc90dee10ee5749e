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
  /* @labels is 1 for the rows of the slice, and 0 for others in @batch. This gives each of those its label or
   * 0, and may drop rows that have 0. *@state is its own for this thread: NULL at first, and for g_free(). */
  void (*label) (const GbLabeler *self, GbBatch *batch, guint32 *labels, gpointer *state);
};

/* @batch has from 1 to GB_BLOCK_ROWS rows. No two threads at one time have the same @thread, which is below
 * GB_MAX_THREADS. */
typedef void (*GbAddFunc) (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data);
/* Takes in what @thread has added since the last time. One runs at a time. FALSE ends the pass, as a success.
 */
typedef gboolean (*GbMergeFunc) (guint thread, gpointer user_data);

/* Lets a zoom skip the chunks whose core is in view, as a summary of their core rows is in the memory cache.
 * A summary is used in the same way whether it was found or just made, so the cache changes no result. */
typedef struct
{
  guint64 identity;         /* of all that a summary depends on, beside the slice's own; 0 turns this off */
  gint64 longest_core_ns;   /* a chunk with a longer one gets no summary */
  const GbLabeler *labeler; /* these two take the place of the pass's own while a summary is made */
  GbAddFunc add;
  GBytes *(*summarize) (guint thread, gpointer user_data); /* all that was added, which it then forgets */
  void (*add_summary) (GBytes *summary, guint thread, gpointer user_data);
} GbReuse;

typedef struct
{
  GbSlice *slice;
  const GbLabeler *labeler; /* NULL gives every row the label 1 */
  const GbRange *window;    /* if set, rows that are not in it may be skipped */
  GCancellable *cancellable;
  /* The quicker way: a chunk's rows come in any order, and among them are rows with the label 0, to be
   * ignored. */
  gboolean is_unordered;
  const GbReuse *reuse; /* needs that; may be NULL */
  void (*prepare_merge) (guint thread,
                         gpointer user_data); /* the part that need not wait its turn; may be NULL */
} GbPass;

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
