#include "model/base/gb-text.h"

#include <string.h>

#include "model/base/gb-sort.h"

#define DIGITS "0123456789"

static gboolean
is_unprintable (gunichar c)
{
  return g_unichar_iscntrl (c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

void
gb_text_append_printable (GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      g_string_append_unichar (out, is_unprintable (c) ? 0xfffd : c);
    }
}

void
gb_text_append_as_line (GString *out, const char *text)
{
  static const char breaks[] = "\r\n\t";

  for (gsize length; text[length = strcspn (text, breaks)] != '\0';
       text += length + strspn (text + length, breaks))
    {
      g_autofree char *piece = g_strndup (text, length);

      gb_text_append_printable (out, piece);
      g_string_append_c (out, ' ');
    }
  gb_text_append_printable (out, text);
}

void
gb_text_append_csv (GString *out, const char *text, char separator, gboolean is_text)
{
  g_autoptr (GString) cell = g_string_new (NULL);
  char first = text[strspn (text, " ")];

  if (is_text && first != '\0' && strchr ("=+-@", first) != NULL)
    g_string_append_c (cell, '\'');
  gb_text_append_printable (cell, text);
  if (strchr (cell->str, separator) != NULL || strchr (cell->str, '"') != NULL)
    {
      g_string_replace (cell, "\"", "\"\"", 0);
      g_string_append_printf (out, "\"%s\"", cell->str);
    }
  else
    g_string_append (out, cell->str);
}

void
gb_text_append_json (GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  g_string_append_c (out, '"');
  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      if (c == '"' || c == '\\')
        g_string_append_c (out, '\\');
      if (is_unprintable (c))
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, c);
    }
  g_string_append_c (out, '"');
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

static gsize
edit_distance (const char *a, const char *b)
{
  gsize length = strlen (b);
  g_autofree gsize *costs = g_new (gsize, length + 1);

  for (gsize j = 0; j <= length; j++)
    costs[j] = j;
  for (; *a != '\0'; a++)
    {
      gsize diagonal = costs[0]++;

      for (gsize j = 1; j <= length; j++)
        {
          gsize replace = diagonal + (*a != b[j - 1]);

          diagonal = costs[j];
          costs[j] = MIN (replace, MIN (costs[j], costs[j - 1]) + 1);
        }
    }
  return costs[length];
}

const char *
gb_text_nearest (const char *typed, const char *const *names)
{
  g_autofree char *wanted = g_ascii_strdown (typed, -1);
  const char *best = NULL;
  gsize best_cost = G_MAXSIZE;

  for (; *names != NULL; names++)
    {
      g_autofree char *name = g_ascii_strdown (*names, -1);
      /* A name that holds all that was typed beats one that is merely short. */
      gsize cost = edit_distance (wanted, name) * (strstr (name, wanted) != NULL ? 1 : 8);

      if (cost < best_cost)
        {
          best = *names;
          best_cost = cost;
        }
    }
  return best;
}

void
gb_text_set (char **field, const char *text)
{
  char *copy = g_strdup (text);

  g_free (*field);
  *field = copy;
}

char *
gb_text_decode (const char *data, gsize size, gsize *length)
{
  const char *encoding = "UTF-8";

  if (size >= 2 && (memcmp (data, "\xff\xfe", 2) == 0 || (data[0] != '\0' && data[1] == '\0')))
    encoding = "UTF-16LE";
  else if (size >= 2 && (memcmp (data, "\xfe\xff", 2) == 0 || (data[0] == '\0' && data[1] != '\0')))
    encoding = "UTF-16BE";
  else if (!g_utf8_validate (data, -1, NULL) && !g_str_has_prefix (data, "\xef\xbb\xbf"))
    encoding = "WINDOWS-1252";

  char *text = g_convert (data, (gssize) size, "UTF-8", encoding, NULL, length, NULL);

  if (text == NULL)
    *length = strlen (text = g_utf8_make_valid (data, (gssize) size));
  return text;
}
