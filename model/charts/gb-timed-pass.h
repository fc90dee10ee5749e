/* The pass of a chart that adds amounts up over time. In a wide view of a large table, it takes most rows
 * from summaries: for each chunk and group, the amounts in bins of time that are at most about a pixel wide.
 */
#pragma once

#include "model/engine/gb-groups.h"

/* Rows of other channels are left out of summaries. */
#define GB_N_SUMMARIZED_CHANNELS 4

/* A row, or the rows of one bin. Then the row and its thread are those of the largest amount. */
typedef struct
{
  GbRange time; /* within the view; the amount is spread evenly over it */
  double amount;
  guint32 label;
  guint32 row;
  guint32 thread;
  guint32 channel; /* rows of different ones are never added up */
} GbTimedRow;

typedef struct
{
  GbSlice *slice;
  const GbLabels *labels;
  guint n_buckets;
  guint64 identity; /* of what @read gives, as gb_column_identify() makes it */
  /* Makes a GbTimedRow of each of the @count rows at @indices that the chart has, and returns their number.
   */
  guint32 (*read) (GbBatch *batch, const guint32 *labels, const guint16 *indices, guint32 count,
                   GbTimedRow *rows, gpointer user_data);
  void (*add) (const GbTimedRow *rows, guint32 count, guint thread, gpointer user_data);
  GbMergeFunc merge;
  gpointer user_data;
  /* May be NULL. Adds some rows in a quicker way, and sets their labels to 0. */
  void (*sift) (GbBatch *batch, guint32 *labels, guint thread, gpointer user_data);
} GbTimedPass;

gboolean gb_timed_pass_run (const GbTimedPass *timed, GCancellable *cancellable, GError **error);
