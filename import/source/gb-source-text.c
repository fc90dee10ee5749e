#include "import/source/gb-source-text.h"

#include <glib/gi18n.h>

#include "model/base/gb-encoding.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-text.h"

#define MOST_LINE_BYTES 2000

GBytes *
gb_source_text_read (const char *path, GError **error)
{
  g_autoptr (GbFile) file = gb_file_open (path, error);
  const guint64 size = file != NULL ? gb_file_get_size (file) : 0;

  if (size > GB_MOST_SOURCE_BYTES)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("larger than 16 MiB"));
  if (file == NULL || size > GB_MOST_SOURCE_BYTES)
    return NULL;

  g_autofree char *data = g_malloc (size + 1);

  return gb_file_read (file, 0, data, size, error) ? g_bytes_new_take (g_steal_pointer (&data), size) : NULL;
}

gboolean
gb_source_text_has_checksum (GBytes *bytes, const char *checksum)
{
  static const char *const line_ends[] = { NULL, "\n", "\r\n" };
  const GChecksumType type = strlen (checksum) == 32   ? G_CHECKSUM_MD5
                             : strlen (checksum) == 40 ? G_CHECKSUM_SHA1
                                                       : G_CHECKSUM_SHA256;
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  for (gsize i = 0; i < G_N_ELEMENTS (line_ends); i++)
    {
      g_autoptr (GString) text = g_string_sized_new (size);

      for (gsize at = 0; at < size; at++)
        if (line_ends[i] != NULL && data[at] == '\n')
          g_string_append (text, line_ends[i]);
        else if (line_ends[i] == NULL || data[at] != '\r')
          g_string_append_c (text, data[at]);

      g_autofree char *own = g_compute_checksum_for_data (type, (const guchar *) text->str, text->len);

      if (g_str_equal (own, checksum))
        return TRUE;
    }
  return FALSE;
}

static char *
make_printable (const char *text, gsize length)
{
  g_autofree char *line = g_strndup (text, MIN (length, MOST_LINE_BYTES));
  GString *out = g_string_sized_new (length < MOST_LINE_BYTES ? length : MOST_LINE_BYTES);

  for (const char *at = line; *at != '\0';)
    {
      const gunichar c = gb_text_take_character (&at);

      g_string_append_unichar (out, c == '\t' || !gb_text_is_unprintable (c) ? c : GB_REPLACEMENT_CHARACTER);
    }
  return g_string_free (out, FALSE);
}

gboolean
gb_source_text_split (GBytes *bytes, GPtrArray *lines, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  gsize decoded_bytes = 0;
  /* A comment in an old code page must not hide the code around it. */
  g_autofree char *decoded = size > 0 ? gb_encoding_decode (data, size, &decoded_bytes, NULL) : g_strdup ("");
  g_autofree char *text = decoded != NULL && strlen (decoded) == decoded_bytes ? g_steal_pointer (&decoded)
                          : memchr (data, '\0', size) == NULL                  ? g_strndup (data, size)
                                                                               : NULL;

  if (text == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("not a text file"));
      return FALSE;
    }
  g_ptr_array_set_size (lines, 0);
  for (const char *at = text; *at != '\0';)
    {
      const gsize length = strcspn (at, "\r\n");

      g_ptr_array_add (lines, make_printable (at, length));
      at += length + (g_str_has_prefix (at + length, "\r\n") ? 2 : at[length] != '\0');
    }
  return TRUE;
}
