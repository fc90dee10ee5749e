#include "model/query/gb-completion.h"

#include <string.h>

#define NOWHERE G_MAXSIZE

/* Where the name that is being typed starts: at its bracket, or at a bare word that opens a term. */
static gsize
find_name_start (const char *text, gsize cursor)
{
  gsize start = NOWHERE;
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
      else if (c == ':' && !in_value)
        {
          in_value = TRUE;
          has_value = FALSE;
          start = NOWHERE;
        }
      else if (g_ascii_isspace (c) || c == '(' || c == ')')
        {
          in_value = in_value && !has_value;
          start = NOWHERE;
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
  if (!bracketed && g_strv_contains ((const char *const[]){ "and", "or", "not", NULL }, typed))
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
