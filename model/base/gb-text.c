#include "model/base/gb-text.h"

#include <string.h>

#include "model/base/gb-sort.h"

#define DIGITS "0123456789"

gunichar
gb_text_take_character (const char **text)
{
  const gunichar c = (guchar) * *text < 0x80 ? (gunichar) * *text : g_utf8_get_char_validated (*text, -1);
  const gboolean is_valid = (gint32) c >= 0;

  *text = is_valid ? g_utf8_next_char (*text) : *text + 1;
  return is_valid ? c : GB_REPLACEMENT_CHARACTER;
}

gboolean
gb_text_is_unprintable (gunichar c)
{
  return g_unichar_iscntrl (c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

void
gb_text_append_printable (GString *out, const char *text)
{
  while (*text != '\0')
    {
      const gunichar c = gb_text_take_character (&text);

      g_string_append_unichar (out, gb_text_is_unprintable (c) ? GB_REPLACEMENT_CHARACTER : c);
    }
}

void
gb_text_append_as_line (GString *out, const char *text)
{

  for (gsize length; text[length = strcspn (text, GB_TEXT_BREAKS)] != '\0';
       text += length + strspn (text + length, GB_TEXT_BREAKS))
    {
      g_autofree char *piece = g_strndup (text, length);

      gb_text_append_printable (out, piece);
      g_string_append_c (out, ' ');
    }
  gb_text_append_printable (out, text);
}

int
gb_text_compare (const char *a, const char *b)
{
  const char *x = a;
  const char *y = b;

  while (*x != '\0' || *y != '\0')
    {
      gsize step = 1;
      int order = (guchar) g_ascii_tolower (*x) - (guchar) g_ascii_tolower (*y);

      if (g_ascii_isdigit (*x) && g_ascii_isdigit (*y))
        {
          gsize other = strspn (y, DIGITS);

          step = strspn (x, DIGITS);
          order = step != other ? GB_COMPARE (step, other) : strncmp (x, y, step);
        }
      if (order != 0)
        return order;
      x += step;
      y += step;
    }
  return strcmp (a, b);
}

gboolean
gb_text_names_match (const char *a, const char *b)
{
  for (;; a++, b++)
    {
      a += strspn (a, " -");
      b += strspn (b, " -");
      if (g_ascii_tolower (*a) != g_ascii_tolower (*b))
        return FALSE;
      if (*a == '\0')
        return TRUE;
    }
}

void
gb_text_set (char **field, const char *text)
{
  char *copy = g_strdup (text);

  g_free (*field);
  *field = copy;
}
