#include "model/tables/gb-batch.h"
#include "model/base/gb-bits.h"
#include "model/base/gb-id-map.h"

typedef struct
{
  const GbColumn *column;
  const GbChunk *chunk;
  gint64 cells[GB_CHUNK_ROWS];
} Cells;

void
gb_batch_init (GbBatch *batch, GbTrace *trace, const GbTable *table, const GbRows *rows, GbRange range)
{
  *batch = (GbBatch){ trace,
                      table,
                      rows,
                      range,
                      .columns = g_ptr_array_new_with_free_func (g_free),
                      .forest = gb_forest_new (trace) };
}

void
gb_batch_use_forest (GbBatch *batch, GbForest *forest)
{
  gb_forest_unref (batch->forest);
  batch->forest = gb_forest_ref (forest);
}

void
gb_batch_clear (GbBatch *batch)
{
  g_clear_pointer (&batch->columns, g_ptr_array_unref);
  g_clear_pointer (&batch->forest, gb_forest_unref);
  g_clear_error (&batch->error);
}

void
gb_batch_move_to (GbBatch *batch, const GbChunk *chunk)
{
  batch->chunk = chunk;
  batch->n_rows = chunk->n_rows;
  batch->part = gb_rows_get_part (batch->rows, chunk);
}

static void
apply_label (const GbBatch *batch, const GbColumn *column, gint64 *cells)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (GbIdMap) known = { 0 }; /* value -> string id + 2, or 1 for no text */

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      if (cells[i] == GB_NULL)
        continue;

      guint32 *slot = gb_id_map_slot (&known, cells[i]);

      if (*slot == 0)
        {
          column->label (cells[i], g_string_truncate (text, 0));
          *slot = text->len > 0 ? gb_strings_intern (gb_trace_get_strings (batch->trace), text->str) + 2 : 1;
        }
      cells[i] = *slot > 1 ? (gint64) *slot - 2 : GB_NULL;
    }
}

static gboolean
read_and_map (GbBatch *batch, const GbColumn *column, gint64 *cells)
{
  if (column->from != NULL)
    memcpy (cells, gb_batch_get (batch, column->from), batch->n_rows * sizeof (gint64));
  if (batch->error != NULL || (column->from == NULL && !gb_rows_read (batch->rows, column->stored,
                                                                      batch->chunk, cells, &batch->error)))
    return FALSE;
  for (guint32 i = 0; column->bits != 0 && i < batch->n_rows; i++)
    {
      gint64 field = gb_bits_unpack (column->bits, cells[i]);

      cells[i] = field >= 0 ? field : GB_NULL;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (column->lookups) && column->lookups[i] != GB_LOOKUP_NONE; i++)
    if (!gb_trace_look_up (batch->trace, column->lookups[i], cells, batch->n_rows, &batch->error))
      return FALSE;
  if (column->label != NULL)
    apply_label (batch, column, cells);
  return TRUE;
}

const gint64 *
gb_batch_get (GbBatch *batch, const GbColumn *column)
{
  Cells *known = NULL;

  for (guint i = 0; i < batch->columns->len && known == NULL; i++)
    if (((Cells *) batch->columns->pdata[i])->column == column)
      known = batch->columns->pdata[i];
  if (known == NULL)
    {
      known = g_new (Cells, 1);
      known->column = column;
      known->chunk = NULL;
      g_ptr_array_add (batch->columns, known);
    }
  if (known->chunk == batch->chunk)
    return known->cells;

  known->chunk = batch->chunk;
  if (column->compute != NULL)
    column->compute (batch, known->cells);
  else if (column->compute_for != NULL)
    column->compute_for (batch, column, known->cells);
  else if (!read_and_map (batch, column, known->cells))
    gb_batch_fill (batch, GB_NULL, known->cells);
  if (column->build_tree != NULL &&
      (batch->error != NULL ||
       !gb_forest_look_up (batch->forest, column->build_tree, known->cells, batch->n_rows, &batch->error)))
    gb_batch_fill (batch, GB_NULL, known->cells);
  return known->cells;
}

gboolean
gb_batch_check (const GbBatch *batch, GError **error)
{
  if (batch->error != NULL)
    g_propagate_error (error, g_error_copy (batch->error));
  return batch->error == NULL;
}

void
gb_batch_fill (const GbBatch *batch, gint64 cell, gint64 *cells)
{
  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = cell;
}

void
gb_batch_copy_if_recorded (GbBatch *batch, const GbColumn *column, const GbColumn *condition, gint64 *cells)
{
  const gint64 *values = gb_batch_get (batch, column);
  const gint64 *conditions = gb_batch_get (batch, condition);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = conditions[i] != GB_NULL ? values[i] : GB_NULL;
}

void
gb_batch_compute_one (GbBatch *batch, gint64 *cells)
{
  gb_batch_fill (batch, 1, cells);
}

void
gb_batch_compute_duration (GbBatch *batch, gint64 *cells)
{
  const gint64 *starts = gb_batch_get (batch, batch->table->start);
  const gint64 *ends = gb_batch_get (batch, batch->table->end);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = batch->error == NULL ? ends[i] - starts[i] : GB_NULL;
}

void
gb_batch_compute_time_in_view (GbBatch *batch, gint64 *cells)
{
  const gint64 *starts = gb_batch_get (batch, batch->table->start);
  const gint64 *ends = gb_batch_get (batch, batch->table->end);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = batch->error == NULL ? gb_range_overlap (batch->range, starts[i], ends[i]) : GB_NULL;
}
