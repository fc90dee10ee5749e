/* Short ways to ask a trace in SQL. */
#pragma once

#include "model/sql/gb-sql-query.h"
#include "model/sql/gb-sql-value.h"
#include "tests/support/gb-fixture.h"

/* A line for each row, with bars between the values and "-" for NULL. NULL if the query fails. */
static inline char *
try_sql (GbTrace *trace, const char *sql, const GbSqlOptions *options, GError **error)
{
  g_autoptr (GbSqlQuery) query = gb_sql_query_new (trace, sql, options, NULL, error);
  g_autoptr (GString) text = g_string_new (NULL);
  const GbVariant *row;

  while (query != NULL && gb_sql_query_step (query, &row, error))
    {
      if (row == NULL)
        return g_strdup (text->str);
      for (guint i = 0; i < gb_sql_query_count_columns (query); i++)
        {
          gb_sql_value_append (text, &row[i]);
          g_string_append (text, row[i].kind == GB_VARIANT_EMPTY ? "-" : "");
          g_string_append_c (text, i + 1 < gb_sql_query_count_columns (query) ? '|' : '\n');
        }
    }
  return NULL;
}

static inline char *
ask_sql_with (GbTrace *trace, const char *sql, const GbSqlOptions *options)
{
  g_autoptr (GError) error = NULL;
  char *text = try_sql (trace, sql, options, &error);

  if (error != NULL)
    g_error ("%s: %s", sql, error->message);
  return text;
}

static inline char *
ask_sql (GbTrace *trace, const char *sql)
{
  return ask_sql_with (trace, sql, &GB_SQL_USUAL_OPTIONS);
}

#define assert_sql(trace, sql, expected) assert_text (ask_sql (trace, sql), expected)
#define FOR_EVER "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
