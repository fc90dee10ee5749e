#include "model/engine/gb-pass.h"

typedef struct
{
  const GbSlice *slice;
  const GArray *parts;
  guint parts_per_task;
  GbVisitFunc visit;
  gpointer data;
  GCancellable *cancellable;
  GbBatch batches[GB_MAX_THREADS];
} Pass;

guint32
gb_pass_count_below (const guint32 *rows, guint32 n_rows, guint32 row)
{
  guint32 low = 0;

  for (guint32 high = n_rows; low < high;)
    {
      const guint32 middle = low + (high - low) / 2;

      if (rows[middle] < row)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

GArray *
gb_pass_list_parts (const GbSlice *slice, GbRange range)
{
  const GbChunk *chunk = (gconstpointer) slice->source->chunks->data;
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (GbPart));

  for (guint32 first = 0, end; first < slice->n_rows; first = end, chunk++)
    {
      end = gb_pass_count_below (slice->table_rows, slice->n_rows, chunk->first_row + chunk->n_rows);
      if (end > first && gb_pass_may_touch (chunk, range))
        g_array_append_vals (parts, &(GbPart){ chunk, first, end - first }, 1);
    }
  return parts;
}

static gboolean
run_task (Pass *pass, guint task, guint thread)
{
  const GbSlice *slice = pass->slice;
  GbBatch *batch = &pass->batches[thread];

  if (batch->trace == NULL)
    {
      gb_batch_init (batch, slice->trace, slice->table, slice->source, slice->range);
      gb_batch_use_forest (batch, slice->forest);
    }
  for (guint i = task * pass->parts_per_task; i < MIN ((task + 1) * pass->parts_per_task, pass->parts->len);
       i++)
    {
      const GbPart *part = &g_array_index (pass->parts, GbPart, i);

      gb_batch_move_to (batch, part->chunk);
      pass->visit (batch, part, thread, pass->data);
    }
  return batch->error == NULL && !g_cancellable_is_cancelled (pass->cancellable);
}

static gboolean
run_later_task (guint index, guint thread, gpointer pass)
{
  return run_task (pass, index + 1, thread);
}

gboolean
gb_pass_run (const GbSlice *slice, const GArray *parts, GbVisitFunc visit, gpointer data,
             GCancellable *cancellable, GError **error)
{
  /* A stored chunk that serves as several is then read once. */
  Pass pass = { slice, parts, MAX (slice->table->n_parts, 1), visit, data, cancellable };
  gboolean is_whole = TRUE;

  /* The first goes alone, as it builds the look-ups that all need. */
  if (parts->len > 0 && run_task (&pass, 0, 0))
    gb_parallel_for ((parts->len - 1) / pass.parts_per_task, run_later_task, &pass);
  for (guint i = 0; i < GB_MAX_THREADS; i++)
    {
      is_whole = is_whole && gb_batch_check (&pass.batches[i], error);
      gb_batch_clear (&pass.batches[i]);
    }
  return is_whole && !g_cancellable_set_error_if_cancelled (cancellable, error);
}
