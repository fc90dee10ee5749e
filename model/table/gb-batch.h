/* The cells of some rows of one chunk of a table, for one view range. Each column is read or computed once.
 */
#pragma once

#include "model/table/gb-forest.h"
#include "model/table/gb-rows.h"
#include "model/table/gb-table.h"

/* So few that the cells of all columns in use stay in the processor's cache. */
#define GB_BLOCK_ROWS MIN (4096, GB_CHUNK_ROWS)

struct GbBatch
{
  GbTrace *trace;
  const GbTable *table;
  const GbRows *rows;
  GbRange view_range;
  const GbChunk *chunk;
  guint32 first;         /* the place of its first row in the chunk, unless the rows are picked */
  const guint16 *picked; /* the place of each; may be NULL */
  guint16 *kept;
  guint64 n_moves;
  guint part;
  guint32 n_rows;
  GError *error; /* the first failure; cells are empty from then on */
  GPtrArray *columns;
  const gint64 *alias;
  GbForest *forest;
};

void gb_batch_init (GbBatch *batch, GbTrace *trace, const GbTable *table, const GbRows *rows, GbRange range);
/* Before any cell is read: the trees then go to @forest, and outlive the batch. */
void gb_batch_use_forest (GbBatch *batch, GbForest *forest);
void gb_batch_clear (GbBatch *batch);
void gb_batch_move_to (GbBatch *batch, const GbChunk *chunk);
void gb_batch_move_within (GbBatch *batch, const GbChunk *chunk, guint32 first, guint32 count);
/* @places ascend, and must last until the batch moves. */
void gb_batch_pick (GbBatch *batch, const GbChunk *chunk, const guint16 *places, guint32 count);
/* Drops the rows whose label is 0, and their labels. There are at most GB_BLOCK_ROWS. */
void gb_batch_keep_labelled (GbBatch *batch, guint32 *labels);

/* The row's number in the whole table. */
static inline guint32
gb_batch_get_row (const GbBatch *batch, guint32 index)
{
  return batch->chunk->first_row + (batch->picked != NULL ? batch->picked[index] : batch->first + index);
}

void gb_batch_list_rows (const GbBatch *batch, guint32 *rows);

/* Valid until the batch moves. */
const gint64 *gb_batch_get (GbBatch *batch, const GbColumn *column);
gboolean gb_batch_check (const GbBatch *batch, GError **error);

/* The column that @column takes its cells from unchanged, or itself. */
const GbColumn *gb_column_find_original (const GbColumn *column);

/* For computing columns. */
GbRange gb_batch_get_range (GbBatch *batch);
/* Where a column keeps what is costly to set up for each move. NULL at first, and freed with the batch. */
GPtrArray **gb_batch_get_state (GbBatch *batch, const GbColumn *column);
/* A column's compute function may end with this in place of filling its cells. */
void gb_batch_alias (GbBatch *batch, const GbColumn *column);
void gb_batch_fill (const GbBatch *batch, gint64 cell, gint64 *cells);
/* The cells of @column, in the rows where @condition is not empty. */
void gb_batch_copy_if_recorded (GbBatch *batch, const GbColumn *column, const GbColumn *condition,
                                gint64 *cells);

/* Computed columns that many tables have. */
void gb_batch_compute_duration (GbBatch *batch, gint64 *cells);
void gb_batch_compute_one (GbBatch *batch, gint64 *cells);
void gb_batch_compute_time_in_view (GbBatch *batch, gint64 *cells);
/* The part of that in which the row's stored "cpu" was recorded: what a CPU share is taken of. */
void gb_batch_compute_cpu_time (GbBatch *batch, gint64 *cells);
void gb_batch_clip_to_coverage (GbBatch *batch, GbSpan span, gint64 *cells);
/* The same, of times that are at hand. */
void gb_batch_clip_times (GbRange range, const gint64 *starts, const gint64 *ends, guint32 n_rows,
                          gint64 *cells);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbBatch, gb_batch_clear)
