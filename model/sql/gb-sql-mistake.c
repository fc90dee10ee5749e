#include "model/sql/gb-sql-mistake.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-sandbox.h"

/* Each selects a name, and the table that has it. */
#define LIST_TABLES "SELECT name, '' FROM sql_tables UNION ALL SELECT name, '' FROM sqlite_master"
#define LIST_FUNCTIONS "SELECT DISTINCT name, '' FROM pragma_function_list"
#define LIST_COLUMNS                                                                                         \
  "SELECT name, table_name FROM sql_columns "                                                                \
  "UNION ALL SELECT c.name, t.name FROM sqlite_master t, pragma_table_info (t.name) c"

void
gb_sql_mistake_report (const char *sql, GbSqlToken token, const char *message, GbSqlPlace *place,
                       GError **error)
{
  guint line = 1;
  guint column = 1;

  for (gsize i = 0; i < token.start; i++)
    {
      line += sql[i] == '\n';
      column = sql[i] == '\n' ? 1 : column + (((guchar) sql[i] & 0xc0) != 0x80);
    }
  if (place != NULL)
    *place = (GbSqlPlace){ TRUE, token.start, token.end };
  g_set_error (error, GB_ERROR, GB_ERROR_QUERY, _ ("line %u, column %u: %s"), line, column, message);
}

void
gb_sql_mistake_report_writing (const char *sql, GbSqlPlace *place, GError **error)
{
  gb_sql_mistake_report (
    sql, gb_sql_token_skip_to_statement (sql, 0),
    _ ("a query can only read the trace, with SELECT; sql_tables and sql_columns list what "
       "there is"),
    place, error);
}

/* What to offer among the names that @list selects; NULL if @typed is one. If @sql mentions some of their
 * tables, only those tables count. */
static char *
suggest_name (sqlite3 *db, const char *list, const char *sql, const char *typed)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_null_terminated (8, g_free, TRUE);
  g_autoptr (GPtrArray) at_hand = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  g_autofree char *plain = gb_sql_name_for (typed);
  sqlite3_stmt *rows = NULL;

  gb_sql_sandbox_unlock (db);
  sqlite3_prepare_v2 (db, list, -1, &rows, NULL);
  while (rows != NULL && sqlite3_step (rows) == SQLITE_ROW)
    {
      g_ptr_array_add (all, g_strdup (gb_store_cell_text (rows, 0)));
      if (gb_sql_token_find (sql, gb_store_cell_text (rows, 1)).kind != GB_SQL_TOKEN_END)
        g_ptr_array_add (at_hand, all->pdata[all->len - 1]);
    }
  sqlite3_finalize (rows);
  const char *const *names = (const char *const *) (at_hand->len > 0 ? at_hand : all)->pdata;

  for (guint i = 0; names[i] != NULL; i++)
    if (g_ascii_strcasecmp (names[i], typed) == 0)
      return NULL;
  return gb_suggestion_write (plain, names, NULL);
}

/* NULL unless @refusal is about a name that does not exist. */
static char *
explain_name (sqlite3 *db, const char *sql, const char *refusal, GbSqlToken *token)
{
  static const char *const prefixes[] = { "no such table: ", "no such column: ", "no such function: " };
  static const char *const lists[] = { LIST_TABLES, LIST_COLUMNS, LIST_FUNCTIONS };
  gsize kind = 0;

  while (kind < G_N_ELEMENTS (prefixes) && !g_str_has_prefix (refusal, prefixes[kind]))
    kind++;
  if (kind == G_N_ELEMENTS (prefixes))
    return NULL;

  const char *whole = refusal + strlen (prefixes[kind]);
  const char *name = strrchr (whole, '.') != NULL ? strrchr (whole, '.') + 1 : whole;
  g_autofree char *suggestion = suggest_name (db, lists[kind], sql, name);

  if (token->kind == GB_SQL_TOKEN_END)
    *token = gb_sql_token_find (sql, name);
  while (sql[token->end] == '.')
    token->end = gb_sql_token_at (sql, token->end + 1).end;
  /* The name exists but is out of scope here, so suggesting it would only confuse. */
  if (suggestion == NULL)
    return g_strdup_printf (_ ("“%s” is not known in this part of the query"), whole);
  return g_strdup_printf (kind == 0   ? _ ("there is no table “%s” in sql_tables; %s")
                          : kind == 1 ? _ ("there is no column “%s”; %s")
                                      : _ ("there is no function “%s”; %s"),
                          whole, suggestion);
}

void
gb_sql_mistake_explain (sqlite3 *db, const char *sql, GbSqlPlace *place, GError **error)
{
  g_autofree char *refusal = g_utf8_make_valid (sqlite3_errmsg (db), -1);
  int offset = sqlite3_error_offset (db);
  gsize length = strlen (sql);
  GbSqlToken token = gb_sql_token_at (sql, offset >= 0 ? MIN ((gsize) offset, length) : length);

  if (sqlite3_errcode (db) == SQLITE_AUTH || g_str_has_suffix (refusal, " may not be modified"))
    {
      gb_sql_mistake_report_writing (sql, place, error);
      return;
    }
  if (g_str_equal (refusal, "incomplete input"))
    {
      gb_sql_mistake_report (sql, token, _ ("the query ends too soon"), place, error);
      return;
    }

  g_autofree char *about_name = explain_name (db, sql, refusal, &token);
  const char *message = about_name != NULL ? about_name : refusal;

  if (token.kind != GB_SQL_TOKEN_END)
    gb_sql_mistake_report (sql, token, message, place, error);
  else
    g_set_error_literal (error, GB_ERROR, GB_ERROR_QUERY, message);
}
