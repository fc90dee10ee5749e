#include "import/symbols/files/gb-line-reader.h"

#include <glib/gi18n.h>

#include "import/core/gb-cursor.h"
#include "import/symbols/files/gb-symbol-query.h"
#include "model/base/gb-encoding.h"

#define BLOCK_BYTES ((gsize) 1 << 16)
#define MAX_LINE_BYTES ((gsize) 1 << 20)

struct GbLineReader
{
  const GbFile *file;
  GCancellable *cancellable;
  guint64 file_offset;
  gboolean is_utf16;
  GString *text;
  gsize n_consumed;
  guint8 block[BLOCK_BYTES];
};

GbLineReader *
gb_line_reader_new (const GbFile *file, GCancellable *cancellable)
{
  GbLineReader *reader = g_new0 (GbLineReader, 1);

  reader->file = file;
  reader->cancellable = cancellable;
  reader->text = g_string_new (NULL);
  return reader;
}

void
gb_line_reader_free (GbLineReader *reader)
{
  g_string_free (reader->text, TRUE);
  g_free (reader);
}

static gboolean
read_block (GbLineReader *reader, GError **error)
{
  gsize size = MIN (BLOCK_BYTES, gb_file_get_size (reader->file) - reader->file_offset);
  gboolean is_first = reader->file_offset == 0;

  g_string_erase (reader->text, 0, (gssize) reader->n_consumed);
  reader->n_consumed = 0;
  if (reader->text->len > MAX_LINE_BYTES)
    return gb_symbol_refuse (error, _ ("a line is longer than 1 MB"));
  if (g_cancellable_set_error_if_cancelled (reader->cancellable, error) ||
      !gb_file_read (reader->file, reader->file_offset, reader->block, size, error))
    return FALSE;
  reader->file_offset += size;
  g_autofree char *encoding = is_first ? gb_encoding_find ((const char *) reader->block, size) : NULL;

  reader->is_utf16 |= g_strcmp0 (encoding, "UTF-16LE") == 0;

  const gsize old_size = reader->text->len;

  if (reader->is_utf16)
    {
      g_autofree char *text = gb_cursor_utf16 (&(GbCursor){ reader->block, size });

      g_string_append (reader->text, text);
    }
  else
    g_string_append_len (reader->text, (const char *) reader->block, (gssize) size);
  /* A CR ends a line too. Before an LF that makes an empty one, which is skipped. */
  const char *end = reader->text->str + reader->text->len;

  for (char *at = reader->text->str + old_size; (at = memchr (at, '\r', end - at)) != NULL;)
    *at = '\n';
  if (is_first && g_str_has_prefix (reader->text->str, GB_UTF8_MARK))
    reader->n_consumed = strlen (GB_UTF8_MARK);
  return TRUE;
}

char *
gb_line_reader_next (GbLineReader *reader, GError **error)
{
  for (;;)
    {
      char *line = reader->text->str + reader->n_consumed;
      gsize n_left = reader->text->len - reader->n_consumed;
      char *end = memchr (line, '\n', n_left);

      if (end == line)
        {
          reader->n_consumed++;
          continue;
        }
      if (end != NULL)
        {
          *end = '\0';
          reader->n_consumed += end + 1 - line;
          return g_strstrip (line);
        }
      if (reader->file_offset == gb_file_get_size (reader->file))
        {
          reader->n_consumed += n_left;
          return n_left > 0 ? g_strstrip (line) : NULL;
        }
      if (!read_block (reader, error))
        return NULL;
    }
}
