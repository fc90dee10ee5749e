#include "model/engine/gb-slice-arrays.h"

#include "model/base/gb-platform.h"
#include "model/engine/gb-pass.h"

static gboolean
append_cells (const GbBlock *block, gpointer user_data)
{
  gint64 **next = user_data;

  memcpy (*next, block->cells[0], block->n_rows * sizeof (gint64));
  *next += block->n_rows;
  return TRUE;
}

gint64 *
gb_slice_read (GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error)
{
  g_autofree gint64 *cells = gb_platform_new_array (slice->n_rows, sizeof (gint64));
  gint64 *next = cells;

  return gb_pass_read (&(GbPass){ slice, .cancellable = cancellable }, &column, 1, append_cells, &next, error)
           ? g_steal_pointer (&cells)
           : NULL;
}

const gint64 *
gb_slice_load (GbSlice *slice, const GbColumn *column, GCancellable *cancellable, GError **error)
{
  gint64 *cells = g_hash_table_lookup (slice->arrays, column);

  if (cells == NULL && (cells = gb_slice_read (slice, column, cancellable, error)) != NULL)
    g_hash_table_insert (slice->arrays, (gpointer) column, cells);
  return cells;
}

const guint32 *
gb_slice_list_rows (GbSlice *slice)
{
  guint32 *rows = g_hash_table_lookup (slice->arrays, slice);

  if (rows != NULL)
    return rows;

  guint32 *next = rows = gb_platform_new_array (slice->n_rows, sizeof (guint32));

  for (gsize word = 0; word < (gsize) slice->source->chunks->len * GB_WORDS_PER_CHUNK; word++)
    for (guint64 bits = slice->marks[word]; bits != 0; bits &= bits - 1)
      *next++ = g_array_index (slice->source->chunks, GbChunk, word / GB_WORDS_PER_CHUNK).first_row +
                word % GB_WORDS_PER_CHUNK * 64 + __builtin_ctzll (bits);
  g_hash_table_insert (slice->arrays, slice, rows);
  return rows;
}
