/* The scanner that the grammars of names and of types share. Each calls the other. */
#pragma once

#include <glib.h>
#include <string.h>

#define N_REFERENCES 10
#define MAX_DEPTH 96
/* References to references can double the text at each step. */
#define MAX_TEXT_BYTES (4 << 20)

typedef struct
{
  const char *names[N_REFERENCES];
  const char *types[N_REFERENCES];
  guint n_names, n_types;
} References;

typedef struct
{
  const char *at;
  gboolean failed;
  guint depth;
  References references;
  GPtrArray *texts;
  gsize text_bytes;
} Parser;

/* The text on each side of the place where a declaration has its name. */
typedef struct
{
  const char *left, *right;
} Type;

const char *gb_undecorate_class_name (Parser *parser);
Type gb_undecorate_type (Parser *parser);
const char *gb_undecorate_whole_type (Parser *parser);
const char *gb_undecorate_encoding (Parser *parser);

static inline const char *
fail (Parser *parser)
{
  parser->failed = TRUE;
  parser->at = "";
  return "";
}

static inline const char *
keep (Parser *parser, char *text)
{
  g_ptr_array_add (parser->texts, text);
  parser->text_bytes += strlen (text);
  return parser->text_bytes > MAX_TEXT_BYTES ? fail (parser) : text;
}

#define JOIN(parser, ...) keep (parser, g_strconcat (__VA_ARGS__, NULL))

static inline gboolean
skip (Parser *parser, const char *prefix)
{
  gsize length = strlen (prefix);
  gboolean is_there = strncmp (parser->at, prefix, length) == 0;

  parser->at += is_there ? length : 0;
  return is_there;
}

static inline gboolean
is_at (const Parser *parser, const char *letters)
{
  return *parser->at != '\0' && strchr (letters, *parser->at) != NULL;
}

static inline char
take (Parser *parser)
{
  if (*parser->at == '\0')
    return *fail (parser);
  return *parser->at++;
}

/* Takes a letter, and gives the text in the same place of @texts. */
static inline const char *
choose (Parser *parser, const char *letters, const char *const *texts)
{
  return is_at (parser, letters) ? texts[strchr (letters, take (parser)) - letters] : fail (parser);
}

/* A digit is 1 to 10. Other numbers are in hex with the digits A to P, up to "@". */
static inline guint64
parse_unsigned (Parser *parser)
{
  guint64 value = 0;

  if (g_ascii_isdigit (*parser->at))
    return take (parser) - '0' + 1;
  while (*parser->at >= 'A' && *parser->at <= 'P')
    value = value << 4 | (guint64) (take (parser) - 'A');
  if (!skip (parser, "@"))
    fail (parser);
  return value;
}

static inline const char *
parse_number (Parser *parser)
{
  const char *sign = skip (parser, "?") ? "-" : "";

  return keep (parser, g_strdup_printf ("%s%" G_GUINT64_FORMAT, sign, parse_unsigned (parser)));
}

static inline void
descend (Parser *parser)
{
  if (++parser->depth > MAX_DEPTH)
    fail (parser);
}
