/* Where a table's cells come from: chunks in the store, or arrays that were derived from the trace.
 * Reference-counted, and immutable once it is shared. */
#pragma once

#include "model/table/gb-table.h"

struct GbRows
{
  guint32 count; /* including those that the table says are not present */
  GArray *chunks;
  char *caption; /* what derived rows are about; may be NULL */

  GbStore *store;
  GArray *sources;
  GHashTable *arrays;
  GHashTable *packed; /* by column, the GBytes of each chunk; NULL unless the rows are packed */
};

/* @parameters is for a derived table, and may be NULL. The rows are valid as long as @trace is. */
GbRows *gb_rows_open (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
                      GError **error);

GbRows *gb_rows_new (guint32 count);
/* Fails if @count is more than a table can have. */
GbRows *gb_rows_new_checked (guint64 count, GError **error);
/* Returns the new column's cells, to be filled. @name must outlive @rows. */
gint64 *gb_rows_add_column (GbRows *rows, const char *name);

/* The same for @cells that are at hand, which it takes. */
void gb_rows_take_column (GbRows *rows, const char *name, gint64 *cells);
/* For derived rows that may be too many for arrays. They start empty, and their chunks are encoded. */
GbRows *gb_rows_new_packed (void);
/* Appends @part, which has at most GB_CHUNK_ROWS rows, all within @extent. */
gboolean gb_rows_pack (GbRows *rows, const GbRows *part, GbRange extent, GError **error);
/* Gives a further column the cells of its next chunk. */
void gb_rows_pack_column (GbRows *rows, const char *name, const gint64 *cells, guint32 count);
/* Of derived rows. */
gboolean gb_rows_has_column (const GbRows *rows, const char *name);
GbRows *gb_rows_ref (GbRows *rows);
void gb_rows_unref (GbRows *rows);

/* For rows that are in the store or packed: one column of @chunk, as gb_store_load_chunk() gives it. */
GBytes *gb_rows_load (const GbRows *rows, const char *column, const GbChunk *chunk, gboolean long_rows,
                      GError **error);
/* For the others: its cells. */
const gint64 *gb_rows_peek (const GbRows *rows, const char *column, const GbChunk *chunk);
guint gb_rows_get_part (const GbRows *rows, const GbChunk *chunk);
/* The same for the chunks that are parts of one stored chunk. */
const GbChunk *gb_rows_get_stored_chunk (const GbRows *rows, const GbChunk *chunk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRows, gb_rows_unref)
