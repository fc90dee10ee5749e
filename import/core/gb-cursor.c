#include "import/core/gb-cursor.h"

#define REPLACEMENT_CHARACTER 0xfffd
#define MOST_BYTES_PER_UNIT 3

/* Not g_utf16_to_utf8(): Windows allows unpaired surrogates in names, and that would refuse the whole name.
 */
char *
gb_cursor_utf16 (GbCursor *cursor)
{
  gsize n_units = 0;

  while (n_units < cursor->size / 2 && gb_read_u16 (cursor->data + 2 * n_units) != 0)
    n_units++;

  char *text = g_malloc (MOST_BYTES_PER_UNIT * n_units + 1);
  char *end = text;

  while (cursor->size >= 2)
    {
      gunichar unit = gb_cursor_u16 (cursor);

      if (unit == 0)
        break;
      if (unit >> 10 == 0x36 && cursor->size >= 2 && gb_read_u16 (cursor->data) >> 10 == 0x37)
        unit = 0x10000 + ((unit & 0x3ff) << 10) + (gb_cursor_u16 (cursor) & 0x3ff);
      if (unit < 0x80)
        *end++ = (char) unit;
      else
        end += g_unichar_to_utf8 (g_unichar_validate (unit) ? unit : REPLACEMENT_CHARACTER, end);
    }
  *end = '\0';
  return text;
}

char *
gb_cursor_utf16_fixed (GbCursor *cursor, gsize n_units)
{
  const guint8 *units = gb_cursor_take (cursor, n_units * 2);
  GbCursor field = { units, units != NULL ? n_units * 2 : 0 };

  return gb_cursor_utf16 (&field);
}

char *
gb_cursor_ansi (GbCursor *cursor)
{
  const char *bytes = (const char *) cursor->data;
  gsize length = strnlen (bytes, cursor->size);

  gb_cursor_take (cursor, MIN (length + 1, cursor->size));
  if (g_utf8_validate_len (bytes, length, NULL))
    return g_strndup (bytes, length);

  /* A trace does not name its code page; this is the most common. */
  char *western = g_convert (bytes, (gssize) length, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);

  return western != NULL ? western : g_utf8_make_valid (bytes, (gssize) length);
}

void
gb_cursor_skip_sid (GbCursor *cursor, guint pointer_size)
{
  static const guint8 zeros[16];
  gsize token_size = (gsize) 2 * pointer_size;
  /* Some writers blank the two pointers, and still write the SID, which starts with its revision. */
  gboolean has_blank_token = cursor->size > token_size && memcmp (cursor->data, zeros, token_size) == 0 &&
                             cursor->data[token_size] == 1;

  if (gb_cursor_u32 (cursor) == 0 && !has_blank_token)
    return;
  gb_cursor_take (cursor, 2 * pointer_size - 4 + 1);

  gsize n_sub_authorities = gb_cursor_u8 (cursor);

  gb_cursor_take (cursor, 6 + 4 * n_sub_authorities);
}
