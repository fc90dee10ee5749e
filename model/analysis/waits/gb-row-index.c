#include "model/analysis/waits/gb-row-index.h"

#include "model/base/gb-sort.h"
#include "model/engine/gb-slice-arrays.h"

gboolean
gb_row_index_load (GbRowIndex *index, GbTrace *trace, GbIndexedColumns columns, GbRange range,
                   GCancellable *cancellable, GError **error)
{
  if (!gb_table_is_recorded (columns.table, trace))
    return TRUE;

  GbSlice *slice = index->slice =
    gb_slice_new (trace, columns.table, range, (GbFilter){ 0 }, cancellable, error);

  if (slice == NULL || (index->owners = gb_slice_load (slice, columns.owner, cancellable, error)) == NULL ||
      (index->starts = gb_slice_load (slice, columns.table->start, cancellable, error)) == NULL ||
      (index->ends = gb_slice_load (slice, columns.end != NULL ? columns.end : columns.table->end,
                                    cancellable, error)) == NULL ||
      (index->names = gb_slice_load (slice, columns.name, cancellable, error)) == NULL)
    return FALSE;

  g_autofree guint64 *keys = g_new (guint64, (gsize) slice->n_rows + 1);

  index->order = g_new (guint32, (gsize) slice->n_rows + 1);
  for (guint32 row = 0; row < slice->n_rows; row++)
    if (index->owners[row] != GB_NULL && index->names[row] != GB_NULL)
      {
        keys[index->count] = gb_sort_key_signed (index->ends[row]);
        index->order[index->count++] = row;
      }
  gb_sort_by_key (keys, index->order, index->count);
  for (guint32 i = 0; i < index->count; i++)
    keys[i] = index->owners[index->order[i]];
  gb_sort_by_key (keys, index->order, index->count);
  return TRUE;
}

void
gb_row_index_clear (GbRowIndex *index)
{
  g_clear_pointer (&index->slice, gb_slice_unref);
  g_free (index->order);
}

gint64
gb_row_index_find (const GbRowIndex *index, gint64 owner, gint64 time_ns, int step)
{
  gint64 low = 0;

  for (gint64 high = index->count; low < high;)
    {
      const gint64 middle = low + (high - low) / 2;
      const guint32 row = index->order[middle];

      if (index->owners[row] < owner || (index->owners[row] == owner && index->ends[row] < time_ns))
        low = middle + 1;
      else
        high = middle;
    }
  low += step;
  return low >= 0 && low < index->count && index->owners[index->order[low]] == owner
           ? (gint64) index->order[low]
           : -1;
}
