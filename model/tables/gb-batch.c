#include "model/tables/gb-batch.h"

typedef struct
{
  const GbColumn *column;
  const GbChunk *chunk;
  gint64 cells[GB_CHUNK_ROWS];
} Cells;

void
gb_batch_init (GbBatch *batch, GbTrace *trace, const GbTable *table, GbRange range)
{
  *batch = (GbBatch){ trace, table, range, .columns = g_ptr_array_new_with_free_func (g_free) };
}

void
gb_batch_clear (GbBatch *batch)
{
  g_clear_pointer (&batch->columns, g_ptr_array_unref);
  g_clear_error (&batch->error);
}

void
gb_batch_move_to (GbBatch *batch, const GbChunk *chunk)
{
  batch->chunk = chunk;
  batch->n_rows = chunk->n_rows;
}

static void
apply_labels (const GbBatch *batch, const char *const *labels, gint64 *cells)
{
  guint64 n_labels = g_strv_length ((char **) labels);
  g_autofree gint64 *ids = g_new (gint64, n_labels);

  for (guint64 i = 0; i < n_labels; i++)
    ids[i] = gb_strings_intern (gb_trace_get_strings (batch->trace), labels[i]);
  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = (guint64) cells[i] < n_labels ? ids[cells[i]] : GB_NULL;
}

static gboolean
read_stored (GbBatch *batch, const GbColumn *column, gint64 *cells)
{
  if (batch->error != NULL || !gb_store_read_chunk (gb_trace_get_store (batch->trace), batch->table->stored,
                                                    column->stored, batch->chunk, cells, &batch->error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (column->lookups) && column->lookups[i] != GB_LOOKUP_NONE; i++)
    if (!gb_trace_look_up (batch->trace, column->lookups[i], cells, batch->n_rows, &batch->error))
      return FALSE;
  if (column->labels != NULL)
    apply_labels (batch, column->labels, cells);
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
  else if (!read_stored (batch, column, known->cells))
    for (guint32 i = 0; i < batch->n_rows; i++)
      known->cells[i] = GB_NULL;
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
gb_batch_compute_one (GbBatch *batch, gint64 *cells)
{
  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = 1;
}

void
gb_batch_compute_time_in_view (GbBatch *batch, gint64 *cells)
{
  const gint64 *starts = gb_batch_get (batch, batch->table->start);
  const gint64 *ends = gb_batch_get (batch, batch->table->end);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = batch->error == NULL ? gb_range_overlap (batch->range, starts[i], ends[i]) : GB_NULL;
}
