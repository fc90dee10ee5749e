#include "model/profile/gb-rtf.h"

typedef struct
{
  const char *at;
  GString *text;
  guint depth;
  guint hidden_depth; /* of the group that is no text, or 0 */
  guint n_fallbacks;  /* characters that follow a \u for older readers */
  guint n_to_skip;
} Reader;

static void
put (Reader *reader, gunichar c)
{
  if (reader->n_to_skip > 0)
    reader->n_to_skip--;
  else if (reader->hidden_depth == 0 && c != 0 && g_unichar_validate (c))
    g_string_append_unichar (reader->text, c);
}

static void
put_byte (Reader *reader)
{
  if (!g_ascii_isxdigit (reader->at[0]) || !g_ascii_isxdigit (reader->at[1]))
    return;

  char byte = (char) (g_ascii_xdigit_value (reader->at[0]) << 4 | g_ascii_xdigit_value (reader->at[1]));
  g_autofree char *text = g_convert (&byte, 1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);

  put (reader, text != NULL ? g_utf8_get_char (text) : '?');
  reader->at += 2;
}

static void
read_word (Reader *reader)
{
  static const char *const hidden[] = {
    "fonttbl", "colortbl", "stylesheet", "info", "pict", "fldinst", NULL
  };
  static const struct
  {
    const char *word;
    gunichar c;
  } characters[] = { { "par", '\n' },        { "line", '\n' },     { "tab", ' ' },
                     { "bullet", 0x2022 },   { "endash", 0x2013 }, { "emdash", 0x2014 },
                     { "lquote", 0x2018 },   { "rquote", 0x2019 }, { "ldblquote", 0x201c },
                     { "rdblquote", 0x201d } };
  g_autofree char *word = g_strndup (reader->at, strspn (reader->at, G_CSET_a_2_z G_CSET_A_2_Z));
  char *end = (char *) reader->at + strlen (word);
  gint64 number = g_ascii_isdigit (*end) || *end == '-' ? g_ascii_strtoll (end, &end, 10) : 0;

  reader->at = end + (*end == ' ');
  if (reader->hidden_depth == 0 && g_strv_contains (hidden, word))
    reader->hidden_depth = reader->depth;
  else if (g_str_equal (word, "uc"))
    reader->n_fallbacks = CLAMP (number, 0, 4);
  else if (g_str_equal (word, "u"))
    {
      put (reader, (guint16) number);
      reader->n_to_skip = reader->n_fallbacks;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (characters); i++)
    if (g_str_equal (word, characters[i].word))
      put (reader, characters[i].c);
}

static gunichar
take (Reader *reader)
{
  gunichar c = g_utf8_get_char (reader->at);

  reader->at = c != 0 ? g_utf8_next_char (reader->at) : reader->at;
  return c;
}

static void
read_control (Reader *reader)
{
  if (g_ascii_isalpha (*reader->at))
    {
      read_word (reader);
      return;
    }

  gunichar c = take (reader);

  if (c == '\'')
    put_byte (reader);
  else if (c == '*' && reader->hidden_depth == 0)
    reader->hidden_depth = reader->depth;
  else if (c == '\\' || c == '{' || c == '}' || c == '~')
    put (reader, c == '~' ? ' ' : c);
}

char *
gb_help_to_text (const char *help)
{
  g_autofree char *valid = g_utf8_make_valid (help == NULL                    ? ""
                                              : g_str_has_prefix (help, "{}") ? help + 2
                                                                              : help,
                                              -1);
  g_autoptr (GString) text = g_string_new (g_str_has_prefix (valid, "{\\rtf") ? "" : valid);
  Reader reader = { text->len == 0 ? valid : "", text, .n_fallbacks = 1 };

  for (gunichar c; (c = take (&reader)) != 0;)
    if (c == '\\')
      read_control (&reader);
    else if (c == '{')
      reader.depth++;
    else if (c == '}')
      {
        reader.hidden_depth = reader.depth > reader.hidden_depth ? reader.hidden_depth : 0;
        reader.depth -= reader.depth > 0;
      }
    else if (c != '\r' && c != '\n')
      put (&reader, c);
  return *g_strstrip (text->str) != '\0' ? g_strdup (text->str) : NULL;
}
