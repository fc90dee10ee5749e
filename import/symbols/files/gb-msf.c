/* All numbers have 32 bits.
 *
 *   page 0     32 bytes of magic, page size, free map, page count, directory size, unused, the map's pages
 *   map        the directory's pages
 *   directory  stream count, the size of each stream, the pages of each stream
 */
#include "import/symbols/files/gb-msf.h"

#include <glib/gi18n.h>

#include "import/symbols/files/gb-symbol-query.h"

#define HEADER_BYTES 52
#define MIN_PAGE_BYTES 512
#define MAX_PAGE_BYTES (1 << 20)
#define DELETED_STREAM G_MAXUINT32

typedef struct
{
  guint32 size;
  const guint8 *pages;
} Stream;

struct GbMsf
{
  const GbFile *file;
  GCancellable *cancellable;
  guint32 page_bytes;
  guint32 n_pages;
  guint8 *directory;
  Stream *streams;
  guint32 n_streams;
  GError *error;
};

static guint64
count_pages (const GbMsf *msf, guint64 size)
{
  return (size + msf->page_bytes - 1) / msf->page_bytes;
}

static gboolean
read_pages (GbMsf *msf, const guint8 *pages, guint64 offset, guint8 *data, gsize size)
{
  if (msf->error != NULL || g_cancellable_set_error_if_cancelled (msf->cancellable, &msf->error))
    return FALSE;
  while (size > 0)
    {
      const guint8 *entry = pages + offset / msf->page_bytes * 4;
      guint64 first = gb_read_u32 (entry), skipped = offset % msf->page_bytes, n_adjacent = 1;

      while (n_adjacent * msf->page_bytes - skipped < size &&
             gb_read_u32 (entry + n_adjacent * 4) == first + n_adjacent)
        n_adjacent++;

      gsize part = MIN (size, n_adjacent * msf->page_bytes - skipped);

      if (first + n_adjacent > msf->n_pages)
        return gb_symbol_refuse (&msf->error, _ ("damaged: a stream lies outside the file"));
      if (!gb_file_read (msf->file, first * msf->page_bytes + skipped, data, part, &msf->error))
        return FALSE;
      data += part;
      offset += part;
      size -= part;
    }
  return TRUE;
}

static gboolean
index_streams (GbMsf *msf, guint32 directory_bytes)
{
  GbCursor cursor = { msf->directory, directory_bytes };
  guint32 n_streams = gb_cursor_u32 (&cursor);
  GbCursor sizes = gb_msf_take_part (&cursor, (gsize) n_streams * 4);
  guint64 n_used_pages = 0;

  if (cursor.overrun)
    return FALSE;
  msf->streams = g_new0 (Stream, n_streams);
  msf->n_streams = n_streams;
  for (guint32 i = 0; i < n_streams; i++)
    {
      guint32 size = gb_cursor_u32 (&sizes);

      size = size == DELETED_STREAM ? 0 : size;
      n_used_pages += count_pages (msf, size);
      msf->streams[i] = (Stream){ size, gb_cursor_take (&cursor, count_pages (msf, size) * 4) };
    }
  /* Pages that are listed twice would let a small file ask for much memory. */
  return !cursor.overrun && n_used_pages <= msf->n_pages;
}

static gboolean
read_directory (GbMsf *msf, guint32 directory_bytes)
{
  guint64 map_bytes = count_pages (msf, directory_bytes) * 4;
  guint64 root_bytes = count_pages (msf, map_bytes) * 4;

  if (directory_bytes == 0 || count_pages (msf, directory_bytes) > msf->n_pages ||
      HEADER_BYTES + root_bytes > msf->page_bytes)
    return FALSE;

  g_autofree guint8 *root = g_malloc (root_bytes);
  g_autofree guint8 *map = g_malloc (map_bytes);

  msf->directory = g_try_malloc (directory_bytes);
  return msf->directory != NULL && gb_file_read (msf->file, HEADER_BYTES, root, root_bytes, &msf->error) &&
         read_pages (msf, root, 0, map, map_bytes) &&
         read_pages (msf, map, 0, msf->directory, directory_bytes) && index_streams (msf, directory_bytes);
}

static gboolean
read_header (GbMsf *msf, GError **error)
{
  guint64 file_bytes = gb_file_get_size (msf->file);
  guint8 header[HEADER_BYTES];

  if (file_bytes < sizeof header)
    return gb_symbol_refuse (error, _ ("cut off: it ends inside its header"));
  if (!gb_file_read (msf->file, 0, header, sizeof header, error))
    return FALSE;
  msf->page_bytes = gb_read_u32 (header + 32);
  msf->n_pages = gb_read_u32 (header + 40);
  if (msf->page_bytes < MIN_PAGE_BYTES || msf->page_bytes > MAX_PAGE_BYTES ||
      (msf->page_bytes & (msf->page_bytes - 1)) != 0)
    return gb_symbol_refuse (error, _ ("damaged: its page size is not valid"));

  guint64 whole_bytes = (guint64) msf->n_pages * msf->page_bytes;

  if (file_bytes < whole_bytes)
    {
      g_autofree char *actual = g_format_size_full (file_bytes, G_FORMAT_SIZE_LONG_FORMAT);
      g_autofree char *whole = g_format_size_full (whole_bytes, G_FORMAT_SIZE_LONG_FORMAT);

      g_set_error (error, GB_SYMBOL_ERROR, GB_SYMBOL_ERROR_DAMAGED, _ ("cut off: it has %s of %s"), actual,
                   whole);
      return FALSE;
    }
  if (read_directory (msf, gb_read_u32 (header + 44)))
    return TRUE;
  return gb_msf_check (msf, error) &&
         gb_symbol_refuse (error, _ ("damaged: its list of streams is not valid"));
}

GbMsf *
gb_msf_open (const GbFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbMsf) msf = g_new0 (GbMsf, 1);

  msf->file = file;
  msf->cancellable = cancellable;
  return read_header (msf, error) ? g_steal_pointer (&msf) : NULL;
}

void
gb_msf_free (GbMsf *msf)
{
  g_clear_error (&msf->error);
  g_free (msf->directory);
  g_free (msf->streams);
  g_free (msf);
}

gboolean
gb_msf_check (GbMsf *msf, GError **error)
{
  if (msf->error != NULL)
    g_propagate_error (error, g_error_copy (msf->error));
  return msf->error == NULL;
}

guint32
gb_msf_get_size (const GbMsf *msf, guint32 stream)
{
  /* Streams are referred to in 16 bits, with all set for none. */
  return stream < MIN (msf->n_streams, G_MAXUINT16) ? msf->streams[stream].size : 0;
}

guint8 *
gb_msf_load (GbMsf *msf, guint32 stream, guint64 offset, guint32 size, GbCursor *cursor)
{
  *cursor = (GbCursor){ .overrun = size > 0 };
  if (size == 0 || msf->error != NULL || offset + size > gb_msf_get_size (msf, stream))
    return NULL;

  g_autofree guint8 *data = g_try_malloc (size);

  if (data == NULL)
    g_set_error_literal (&msf->error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("not enough memory to read it"));
  if (data == NULL || !read_pages (msf, msf->streams[stream].pages, offset, data, size))
    return NULL;
  *cursor = (GbCursor){ data, size };
  return g_steal_pointer (&data);
}

GbCursor
gb_msf_window_peek (GbMsfWindow *window, guint64 offset, guint32 size)
{
  if (window->data == NULL || offset < window->start || offset + size > window->start + window->size)
    {
      guint32 stream_bytes = gb_msf_get_size (window->msf, window->stream);
      GbCursor loaded;

      if (offset + size > stream_bytes)
        return (GbCursor){ .overrun = TRUE };
      g_free (window->data);
      window->data = gb_msf_load (window->msf, window->stream, offset,
                                  MIN (MAX (size, window->read_ahead_bytes), stream_bytes - offset), &loaded);
      window->start = offset;
      window->size = loaded.size;
      if (window->data == NULL)
        return (GbCursor){ .overrun = TRUE };
    }
  return (GbCursor){ window->data + (offset - window->start), size };
}

gboolean
gb_msf_window_read_record (GbMsfWindow *window, guint64 offset, GbMsfRecord *record)
{
  GbCursor prefix = gb_msf_window_peek (window, offset, 2);
  guint16 length = gb_cursor_u16 (&prefix);

  record->body = gb_msf_window_peek (window, offset + 2, length);
  record->kind = gb_cursor_u16 (&record->body);
  record->next = offset + 2 + length;
  return !record->body.overrun;
}

void
gb_msf_window_clear (GbMsfWindow *window)
{
  g_clear_pointer (&window->data, g_free);
}

const char *
gb_msf_take_text (GbCursor *cursor)
{
  gsize length = cursor->size > 0 ? strnlen ((const char *) cursor->data, cursor->size) : 0;
  const guint8 *text = gb_cursor_take (cursor, length + 1);

  return text != NULL ? (const char *) text : "";
}

GbCursor
gb_msf_take_part (GbCursor *cursor, gsize size)
{
  const guint8 *data = size > 0 ? gb_cursor_take (cursor, size) : NULL;

  return (GbCursor){ data, data != NULL ? size : 0, data == NULL && size > 0 };
}
