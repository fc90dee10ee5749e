/* Writes a store under a temporary name, and renames it when it is whole.
 * The first failure is kept and makes later calls do nothing, so callers check once.
 * Rows, pages and chunks may be given to a NULL writer, which stores nothing. */
#pragma once

#include "model/base/gb-range.h"
#include "model/store/gb-chunk.h"

typedef struct GbStoreWriter GbStoreWriter;

GbStoreWriter *gb_store_writer_new (const char *path, GError **error);
/* Deletes the file unless it was committed. */
void gb_store_writer_free (GbStoreWriter *writer);

/* One cell of a small table: text if @text is set, else a number, which may be GB_NULL. */
typedef struct
{
  gint64 number;
  const char *text;
} GbStoreCell;

#define GB_STORE_TEXT(text)                                                                                  \
  {                                                                                                          \
    GB_NULL, (text)                                                                                          \
  }
#define gb_store_writer_insert(writer, table, cells)                                                         \
  gb_store_writer_add_row (writer, table, cells, G_N_ELEMENTS (cells))

void gb_store_writer_add_row (GbStoreWriter *writer, const char *table, const GbStoreCell *cells,
                              guint n_cells);

/* Pages hold bytes that are no cells, such as payloads. */
void gb_store_writer_add_page (GbStoreWriter *writer, guint32 page, const GByteArray *bytes);
/* The same for a page that is seldom read: it is compressed. */
void gb_store_writer_pack_page (GbStoreWriter *writer, guint32 page, const GByteArray *bytes);

/* @source identifies the recording; gb_store_open() must be given the same. */
gboolean gb_store_writer_commit (GbStoreWriter *writer, const char *source, GError **error);

/* Collects the rows of a big table into column chunks. @columns is NULL-terminated and must outlive it. */
typedef struct GbChunkWriter GbChunkWriter;

GbChunkWriter *gb_chunk_writer_new (GbStoreWriter *writer, const char *table, const char *const *columns);
void gb_chunk_writer_add (GbChunkWriter *chunks, const gint64 *values, GbRange extent);
/* Of the rows from here on, which start a chunk. */
void gb_chunk_writer_set_file (GbChunkWriter *chunks, guint32 file);
/* Ends the current chunk. Closing does so too. */
void gb_chunk_writer_flush (GbChunkWriter *chunks);
void gb_chunk_writer_close (GbChunkWriter *chunks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbStoreWriter, gb_store_writer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbChunkWriter, gb_chunk_writer_close)
