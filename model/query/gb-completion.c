#include "model/query/gb-completion.h"

#include <string.h>

#define NOWHERE G_MAXSIZE
#define OPERATOR_CHARACTERS ":=<>~!"
#define MOST_TYPED_BYTES 200

static gboolean
is_keyword (const char *word, gsize length)
{
  g_autofree char *folded = g_ascii_strdown (word, (gssize) length);

  return g_strv_contains ((const char *const[]){ "and", "or", "not", NULL }, folded);
}

/* Where the name that is being typed starts: at its bracket, or at a bare word that opens a term. */
static gsize
find_name_start (const char *text, gsize cursor)
{
  gsize start = NOWHERE;
  gsize word = 0;
  gboolean in_value = FALSE;
  gboolean has_value = FALSE;
  char closing = '\0';

  for (gsize i = 0; i < cursor; i++)
    {
      char c = text[i];

      if (closing != '\0')
        {
          if (c == closing)
            {
              closing = '\0';
              start = NOWHERE;
            }
        }
      else if (c == '"' || c == '\'' || (c == '[' && !in_value))
        {
          closing = c == '[' ? ']' : c;
          start = c == '[' ? i : NOWHERE;
          has_value = in_value;
        }
      else if (strchr (OPERATOR_CHARACTERS, c) != NULL && !in_value)
        {
          in_value = TRUE;
          has_value = FALSE;
          start = NOWHERE;
        }
      else if (g_ascii_isspace (c) || c == '(' || c == ')')
        {
          in_value = in_value && !has_value;
          /* A bare name may have several words. */
          if (c != ' ' || start == NOWHERE || is_keyword (text + start, i - start) ||
              is_keyword (text + word, i - word))
            start = NOWHERE;
          word = i + 1;
        }
      else if (in_value)
        has_value |= strchr ("=<>~!*$", c) == NULL;
      else if (start == NOWHERE)
        start = i;
    }
  return start;
}

const char **
gb_query_complete (const char *text, gsize cursor, const GbQueryContext *context, GbQuerySpan *replaced)
{
  gsize start = *text == '\0' ? 0 : find_name_start (text, cursor);

  if (start == NOWHERE)
    return NULL;

  gboolean bracketed = text[start] == '[' && start < cursor;
  g_autofree char *typed = g_ascii_strdown (text + start + bracketed, (gssize) (cursor - start - bracketed));
  const char **names = g_new0 (const char *, context->table->n_columns + 2);
  gsize rest = strcspn (text + cursor, "[]");
  guint count = 0;

  *replaced = (GbQuerySpan){ start, cursor };
  if (bracketed && text[cursor + rest] == ']')
    replaced->end += rest + 1 + (text[cursor + rest + 1] == ':');
  if (!bracketed && is_keyword (typed, strlen (typed)))
    return names;

  for (int is_prefix = TRUE; is_prefix >= FALSE; is_prefix--)
    for (guint i = 0; i < context->table->n_columns + (context->target == GB_QUERY_ABOUT_GROUPS); i++)
      {
        const GbColumn *column = i < context->table->n_columns ? &context->table->columns[i] : NULL;
        const char *name = column != NULL ? column->name : GB_QUERY_SERIES_NAME;
        g_autofree char *folded = g_ascii_strdown (name, -1);
        const char *found = strstr (folded, typed);

        if (found != NULL && (found == folded) == is_prefix &&
            (column == NULL || column->type != GB_TYPE_PARENT_SHARE))
          names[count++] = name;
      }
  return names;
}

/* The column of the term whose operator ends at @end, or NULL. */
static const GbColumn *
find_column_before (const char *text, gsize end, const GbQueryContext *context)
{
  g_autoptr (GString) whole = g_string_append (g_string_new_len (text, (gssize) end), "\"\"");
  GbQueryContext own = *context;
  gboolean is_quoted = FALSE;
  int depth = 0;

  for (gsize i = 0; i < end; i++)
    {
      is_quoted ^= text[i] == '"';
      depth += is_quoted ? 0 : (text[i] == '(') - (text[i] == ')');
    }
  for (; depth > 0; depth--)
    g_string_append_c (whole, ')');

  g_autoptr (GbQuery) query = gb_query_parse (whole->str, &own, NULL);
  const GbQuery *last = query;

  while (last != NULL && last->operands != NULL)
    last = last->operands->pdata[last->operands->len - 1];
  return last != NULL && *last->value == '\0' ? last->column : NULL;
}

const GbColumn *
gb_query_find_typed_value (const char *text, gsize cursor, const GbQueryContext *context,
                           GbQuerySpan *replaced)
{
  for (gsize end = cursor; end > 0 && cursor - end < MOST_TYPED_BYTES; end--)
    {
      const GbColumn *column =
        strchr (OPERATOR_CHARACTERS, text[end - 1]) != NULL ? find_column_before (text, end, context) : NULL;

      if (column == NULL)
        continue;
      *replaced = (GbQuerySpan){ MIN (end + strspn (text + end, " "), cursor), cursor };

      const char *rest = text + cursor;
      const gboolean is_quoted = text[replaced->start] == '"';

      if (is_quoted && replaced->start == cursor)
        return NULL;
      replaced->end += !is_quoted                   ? strcspn (rest, " )")
                       : strchr (rest, '"') != NULL ? strcspn (rest, "\"") + 1
                                                    : 0;
      return column;
    }
  return NULL;
}
