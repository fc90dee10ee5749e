#include "model/sql/gb-sql-token.h"

#include <sqlite3.h>
#include <string.h>

#include "model/base/gb-text.h"

static gboolean
is_word (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

static gsize
end_after (const char *sql, gsize from, const char *closer)
{
  const char *found = strstr (sql + from, closer);

  return found != NULL ? found - sql + strlen (closer) : from + strlen (sql + from);
}

GbSqlToken
gb_sql_token_at (const char *sql, gsize from)
{
  gsize start = from + strspn (sql + from, " \t\n\f\r");
  gsize end = start;
  char first = sql[start];

  if (first == '\0')
    return (GbSqlToken){ GB_SQL_TOKEN_END, start, start };
  if (strncmp (sql + start, "--", 2) == 0 || strncmp (sql + start, "/*", 2) == 0)
    return (GbSqlToken){ GB_SQL_TOKEN_COMMENT, start,
                         end_after (sql, start + 2, first == '-' ? "\n" : "*/") };
  if (strchr ("'\"`[", first) != NULL)
    return (GbSqlToken){ first == '\'' ? GB_SQL_TOKEN_LITERAL : GB_SQL_TOKEN_NAME, start,
                         end_after (sql, start + 1, (const char[]){ first == '[' ? ']' : first, '\0' }) };
  if (!is_word (first))
    return (GbSqlToken){ GB_SQL_TOKEN_SIGN, start, start + 1 };

  while (is_word (sql[end]) || (g_ascii_isdigit (first) && sql[end] == '.'))
    end++;
  return (GbSqlToken){ g_ascii_isdigit (first)                                    ? GB_SQL_TOKEN_LITERAL
                       : sqlite3_keyword_check (sql + start, (int) (end - start)) ? GB_SQL_TOKEN_KEYWORD
                                                                                  : GB_SQL_TOKEN_NAME,
                       start, end };
}

GbSqlToken
gb_sql_token_skip_to_statement (const char *sql, gsize from)
{
  GbSqlToken token = gb_sql_token_at (sql, from);

  while (token.kind == GB_SQL_TOKEN_COMMENT || sql[token.start] == ';')
    token = gb_sql_token_at (sql, token.end);
  return token;
}

GbSqlToken
gb_sql_token_find (const char *sql, const char *name)
{
  GbSqlToken token = gb_sql_token_at (sql, 0);

  for (; token.kind != GB_SQL_TOKEN_END; token = gb_sql_token_at (sql, token.end))
    {
      gsize n_quotes = is_word (sql[token.start]) ? 0 : 1;

      if ((token.kind == GB_SQL_TOKEN_NAME || token.kind == GB_SQL_TOKEN_KEYWORD) &&
          token.end - token.start == strlen (name) + 2 * n_quotes &&
          g_ascii_strncasecmp (sql + token.start + n_quotes, name, strlen (name)) == 0)
        break;
    }
  return token;
}

char *
gb_sql_summarize (const char *sql, glong most_characters)
{
  g_autoptr (GString) words = g_string_new (NULL);
  GString *line = g_string_new (NULL);
  gsize last_end = 0;

  for (GbSqlToken token = gb_sql_token_at (sql, 0); token.kind != GB_SQL_TOKEN_END;
       token = gb_sql_token_at (sql, token.end))
    if (token.kind != GB_SQL_TOKEN_COMMENT)
      {
        g_string_append (words, words->len > 0 && token.start > last_end ? " " : "");
        g_string_append_len (words, sql + token.start, (gssize) (token.end - token.start));
        last_end = token.end;
      }
  gb_text_append_printable (line, words->str);
  if (g_utf8_strlen (line->str, -1) > most_characters)
    g_string_append (
      g_string_truncate (line, g_utf8_offset_to_pointer (line->str, most_characters - 1) - line->str), "…");
  return g_string_free (line, FALSE);
}
