/* Splits SQL just well enough to colour it and to point into it. */
#pragma once

#include <glib.h>

typedef enum
{
  GB_SQL_TOKEN_END,
  GB_SQL_TOKEN_COMMENT,
  GB_SQL_TOKEN_KEYWORD,
  GB_SQL_TOKEN_NAME,
  GB_SQL_TOKEN_LITERAL,
  GB_SQL_TOKEN_SIGN,
} GbSqlTokenKind;

typedef struct
{
  GbSqlTokenKind kind;
  gsize start; /* in bytes */
  gsize end;
} GbSqlToken;

/* The first token at or after @from, which must be within @sql. */
GbSqlToken gb_sql_token_at (const char *sql, gsize from);
/* The same, but past comments and semicolons. */
GbSqlToken gb_sql_token_skip_to_statement (const char *sql, gsize from);
/* The first token that is @name, quoted or not; or the end. */
GbSqlToken gb_sql_token_find (const char *sql, const char *name);

/* @sql on one printable line, without its comments, and cut to @most_characters. */
char *gb_sql_summarize (const char *sql, glong most_characters);
