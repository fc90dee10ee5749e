/* The cells of some rows of one chunk of a table, for one view range. Each column is read or computed once.
 */
#pragma once

#include "model/table/gb-forest.h"
#include "model/table/gb-rows.h"
#include "model/table/gb-table.h"

/* So few that the cells of all columns in use stay in the processor's cache. */
#define GB_BLOCK_ROWS MIN (1024, GB_CHUNK_ROWS)
G_STATIC_ASSERT (GB_MOST_LONG_ROWS <= GB_BLOCK_ROWS);

struct GbBatch
{
  GbTrace *trace;
  const GbTable *table;
  const GbRows *rows;
  GbRange view_range;
  const GbChunk *chunk;
  guint32 first;             /* the place of its first row in the chunk, unless the rows are picked */
  const guint16 *picked;     /* the place of each; may be NULL */
  const gint64 *long_places; /* if set, those two count among the chunk's long rows, which lie here */
  guint16 *kept;
  guint64 n_moves;
  guint64 rows_move; /* the last move that changed more than the part */
  guint64 n_part_uses;
  guint part;
  guint32 n_rows;
  GError *error; /* the first failure; cells are empty from then on */
  GPtrArray *columns;
  gpointer *recent; /* some of those, by a hash */
  const gint64 *alias;
  GbForest *forest;
};

void gb_batch_init (GbBatch *batch, GbTrace *trace, const GbTable *table, const GbRows *rows, GbRange range);
/* Before any cell is read: the trees then go to @forest, and outlive the batch. */
void gb_batch_use_forest (GbBatch *batch, GbForest *forest);
void gb_batch_clear (GbBatch *batch);
void gb_batch_move_to (GbBatch *batch, const GbChunk *chunk);
void gb_batch_move_within (GbBatch *batch, const GbChunk *chunk, guint32 first, guint32 count);
/* To all of the long rows of @chunk, which has some. */
void gb_batch_move_to_long_rows (GbBatch *batch, const GbChunk *chunk);
/* The places of those in the chunk. NULL on failure. Valid until this is asked about another chunk. */
const gint64 *gb_batch_list_long_rows (GbBatch *batch, const GbChunk *chunk);
/* @places ascend, and must last until the batch moves. */
void gb_batch_pick (GbBatch *batch, const GbChunk *chunk, const guint16 *places, guint32 count);
/* To those rows of @other that @indices names, which it turns into places that must last likewise. */
void gb_batch_pick_from (GbBatch *batch, const GbBatch *other, guint16 *indices, guint32 count);
/* Lists the indices of the rows that have a label, and returns their number. */
guint32 gb_list_labelled (const guint32 *labels, guint32 n_rows, guint16 *indices);
/* A bit for each of at most 64 labels that is not 0. */
guint64 gb_pack_labels (const guint32 *labels, guint32 count);
/* Drops the rows whose label is 0, and their labels. There are at most GB_BLOCK_ROWS. */
void gb_batch_keep_labelled (GbBatch *batch, guint32 *labels);

/* The same if that is most of them; a few unwanted rows cost less than picking the others. Returns how many
 * have a label. */
guint32 gb_batch_thin_out (GbBatch *batch, guint32 *labels);

/* The row's place in its chunk. */
static inline guint32
gb_batch_get_place (const GbBatch *batch, guint32 index)
{
  const guint32 place = batch->picked != NULL ? batch->picked[index] : batch->first + index;

  return batch->long_places != NULL ? batch->long_places[place] : place;
}

/* Its number in the whole table. */
static inline guint32
gb_batch_get_row (const GbBatch *batch, guint32 index)
{
  return batch->chunk->first_row + gb_batch_get_place (batch, index);
}

void gb_batch_list_rows (const GbBatch *batch, guint32 *rows);

/* Valid until the batch moves. */
const gint64 *gb_batch_get (GbBatch *batch, const GbColumn *column);
gboolean gb_batch_check (const GbBatch *batch, GError **error);

/* The column that @column takes its cells from unchanged, or itself. */
const GbColumn *gb_column_find_original (const GbColumn *column);

/* A column's cells follow from those of its source, which is stored, computed or unpacked. So what follows
 * from a cell can be worked out once for each value of the source. */
gboolean gb_column_shares_source (const GbColumn *a, const GbColumn *b);
/* The result may lie in @room, which has a place for each row. */
const gint64 *gb_batch_get_source (GbBatch *batch, const GbColumn *column, gint64 *room);
/* Replaces values of the source by the cells of @column. */
void gb_batch_map (GbBatch *batch, const GbColumn *column, gint64 *cells, guint32 count);

/* For computing columns. */
/* Which part of a stored chunk the rows are. Cells that are made without asking serve for all parts. */
guint gb_batch_get_part (GbBatch *batch);
GbRange gb_batch_get_range (GbBatch *batch);
/* TRUE only if every row lies wholly in @range, so that nothing needs clipping. */
gboolean gb_batch_lies_in (const GbBatch *batch, GbRange range);
/* Whether all of that time is in view, and was recorded on every CPU. */
gboolean gb_batch_is_covered (GbBatch *batch);
/* Where a column keeps what is costly to set up for each move. NULL at first, and freed with the batch. */
GPtrArray **gb_batch_get_state (GbBatch *batch, const GbColumn *column);
/* A column's compute function may end with this in place of filling its cells. */
void gb_batch_alias (GbBatch *batch, const GbColumn *column);
void gb_batch_fill (const GbBatch *batch, gint64 cell, gint64 *cells);
/* The cells of @column, in the rows where @condition is not empty. */
void gb_batch_copy_if_recorded (GbBatch *batch, const GbColumn *column, const GbColumn *condition,
                                gint64 *cells);

gboolean gb_cells_are_empty (const gint64 *cells, guint32 count);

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
