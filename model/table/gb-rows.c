#include "model/table/gb-rows.h"

#include "model/base/gb-error.h"
#include "model/base/gb-platform.h"
#include "model/store/gb-chunk.h"
#include <glib/gi18n.h>

typedef struct
{
  const char *table;
  const GbChunk *chunk;
  guint part;
} Source;

GbRows *
gb_rows_new (guint32 count)
{
  GbRows *rows = g_atomic_rc_box_new0 (GbRows);

  rows->count = count;
  rows->chunks = g_array_new (FALSE, FALSE, sizeof (GbChunk));
  rows->sources = g_array_new (FALSE, FALSE, sizeof (Source));
  rows->arrays = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  for (guint64 first = 0; first < count; first += GB_CHUNK_ROWS)
    {
      GbChunk chunk = { first,
                        MIN (count - first, GB_CHUNK_ROWS),
                        { -GB_TIME_LIMIT, GB_TIME_LIMIT },
                        { -GB_TIME_LIMIT, GB_TIME_LIMIT } };

      g_array_append_val (rows->chunks, chunk);
    }
  return rows;
}

static GbRows *
refuse_count (GError **error)
{
  g_set_error_literal (error, GB_ERROR, GB_ERROR_STORE, _ ("a table has more than 4 billion rows"));
  return NULL;
}

GbRows *
gb_rows_new_checked (guint64 count, GError **error)
{
  return count <= G_MAXUINT32 ? gb_rows_new (count) : refuse_count (error);
}

void
gb_rows_take_column (GbRows *rows, const char *name, gint64 *cells)
{
  g_hash_table_insert (rows->arrays, (gpointer) name, cells);
}

gint64 *
gb_rows_add_column (GbRows *rows, const char *name)
{
  gint64 *cells = gb_platform_new_array (rows->count, sizeof (gint64));

  gb_rows_take_column (rows, name, cells);
  return cells;
}

GbRows *
gb_rows_new_packed (void)
{
  GbRows *rows = gb_rows_new (0);

  rows->packed = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  return rows;
}

void
gb_rows_pack_column (GbRows *rows, const char *name, const gint64 *cells, guint32 count)
{
  g_autoptr (GByteArray) encoded = g_byte_array_new ();

  if (!g_hash_table_contains (rows->packed, name))
    g_hash_table_insert (rows->packed, (gpointer) name,
                         g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref));
  gb_chunk_encode (cells, count, encoded);
  g_ptr_array_add (g_hash_table_lookup (rows->packed, name), g_bytes_new (encoded->data, encoded->len));
}

gboolean
gb_rows_pack (GbRows *rows, const GbRows *part, GbRange extent, GError **error)
{
  const GbChunk chunk = { rows->count, part->count, extent, extent };
  GHashTableIter columns;
  gpointer name;
  gpointer cells;

  if (!g_uint_checked_add (&rows->count, rows->count, part->count))
    {
      refuse_count (error);
      return FALSE;
    }
  g_array_append_val (rows->chunks, chunk);
  for (g_hash_table_iter_init (&columns, part->arrays); g_hash_table_iter_next (&columns, &name, &cells);)
    gb_rows_pack_column (rows, name, cells, part->count);
  return TRUE;
}

gboolean
gb_rows_has_column (const GbRows *rows, const char *name)
{
  return g_hash_table_contains (rows->packed != NULL ? rows->packed : rows->arrays, name);
}

GbRows *
gb_rows_ref (GbRows *rows)
{
  return g_atomic_rc_box_acquire (rows);
}

static void
clear_rows (gpointer data)
{
  GbRows *rows = data;

  g_array_unref (rows->chunks);
  g_array_unref (rows->sources);
  g_hash_table_unref (rows->arrays);
  g_clear_pointer (&rows->packed, g_hash_table_unref);
  g_free (rows->caption);
}

void
gb_rows_unref (GbRows *rows)
{
  g_atomic_rc_box_release_full (rows, clear_rows);
}

static gboolean
add_stored (GbRows *rows, const GbTrace *trace, const char *table, guint n_parts)
{
  guint n_chunks = 0;
  const GbChunk *chunks = table != NULL ? gb_store_get_chunks (rows->store, table, &n_chunks) : NULL;

  for (guint i = 0; i < n_chunks * n_parts; i++)
    {
      Source source = { table, &chunks[i / n_parts], i % n_parts };
      GbChunk chunk = *source.chunk;

      if (!gb_trace_shows_file (trace, chunk.file))
        continue;
      chunk.first_row = rows->count;

      if (!g_uint_checked_add (&rows->count, rows->count, chunk.n_rows))
        return FALSE;
      g_array_append_val (rows->sources, source);
      g_array_append_val (rows->chunks, chunk);
    }
  return TRUE;
}

static GbRows *
recall_or_derive (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
                  GError **error)
{
  /* A definition that was changed is a new table with the old GUID. */
  g_autofree char *key =
    g_strdup_printf ("%s %p %s", table->guid, (gconstpointer) table, parameters != NULL ? parameters : "");
  g_autoptr (GBytes) memo = gb_trace_recall (trace, key);

  if (memo == NULL)
    {
      GbRows *rows = table->derive (table, trace, parameters, cancellable, error);

      if (rows == NULL)
        return NULL;
      memo = g_bytes_new_with_free_func (rows, sizeof *rows, (GDestroyNotify) gb_rows_unref, rows);
      gb_trace_remember (trace, key, memo);
    }
  return gb_rows_ref ((gpointer) g_bytes_get_data (memo, NULL));
}

GbRows *
gb_rows_open (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
              GError **error)
{
  if (table->rows != NULL)
    return gb_rows_ref (table->rows);
  if (table->derive != NULL)
    return recall_or_derive (table, trace, parameters, cancellable, error);

  g_autoptr (GbRows) rows = gb_rows_new (0);

  rows->store = gb_trace_get_store (trace);
  if (add_stored (rows, trace, table->stored, MAX (table->n_parts, 1)) &&
      add_stored (rows, trace, table->more_stored, MAX (table->n_parts, 1)))
    return g_steal_pointer (&rows);
  return refuse_count (error);
}

static const Source *
get_source (const GbRows *rows, const GbChunk *chunk)
{
  return &g_array_index (rows->sources, Source, chunk - &g_array_index (rows->chunks, GbChunk, 0));
}

GBytes *
gb_rows_load (const GbRows *rows, const char *column, const GbChunk *chunk, gboolean long_rows,
              GError **error)
{
  if (rows->packed != NULL)
    return g_bytes_ref (((const GPtrArray *) g_hash_table_lookup (rows->packed, column))
                          ->pdata[chunk - &g_array_index (rows->chunks, GbChunk, 0)]);

  const Source *source = get_source (rows, chunk);

  return gb_store_load_chunk (rows->store, source->table, column, source->chunk, long_rows, error);
}

const gint64 *
gb_rows_peek (const GbRows *rows, const char *column, const GbChunk *chunk)
{
  return (const gint64 *) g_hash_table_lookup (rows->arrays, column) + chunk->first_row;
}

guint
gb_rows_get_part (const GbRows *rows, const GbChunk *chunk)
{
  return rows->store != NULL ? get_source (rows, chunk)->part : 0;
}

const GbChunk *
gb_rows_get_stored_chunk (const GbRows *rows, const GbChunk *chunk)
{
  return rows->store != NULL ? get_source (rows, chunk)->chunk : chunk;
}
