#include "model/sql/gb-table-sql.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-guid.h"
#include "model/base/gb-text.h"
#include "model/sql/gb-sql-parameters.h"
#include "model/sql/gb-sql-result.h"
#include "model/table/gb-batch.h"
#include "model/table/gb-format.h"

#define MOST_CAPTION_CHARACTERS 200
#define LETTER_WIDTH 8
#define HEADER_PADDING 56

static const GbColumn start = { .stored = "start" };
static const GbColumn end = { .stored = "end" };

static const GbColumn count = { "Count",
                                "3e6f0b94-71c8-4a25-9d3b-58c2f7a1e401",
                                GB_TYPE_NUMBER,
                                N_ ("The number of rows."),
                                .compute = gb_batch_compute_one,
                                .usual_aggregate = GB_AGGREGATE_SUM,
                                .usual_width = 90 };

static gint32
get_least_width (GbType type)
{
  switch (type)
    {
    case GB_TYPE_TREE:
      return 380;
    case GB_TYPE_TEXT:
      return 260;
    case GB_TYPE_HEX:
    case GB_TYPE_VARIANT:
      return 180;
    case GB_TYPE_ID:
      return 80;
    default:
      return 140;
    }
}

static GbColumn
make_column (const GbSqlHeading *heading)
{
  char *guid = gb_guid_make_for_name (heading->name);
  GbType type = heading->type;
  gboolean is_amount =
    heading->is_real || type == GB_TYPE_NUMBER || type == GB_TYPE_DURATION || type == GB_TYPE_SIZE;
  gint32 width = get_least_width (type);

  return (GbColumn){
    g_strdup (heading->name),
    guid,
    type,
    N_ ("A column of the query’s result."),
    .stored = guid,
    .usual_aggregate = is_amount ? GB_AGGREGATE_SUM : GB_AGGREGATE_NONE,
    .usual_width = MAX (width, (gint32) g_utf8_strlen (heading->name, -1) * LETTER_WIDTH + HEADER_PADDING),
  };
}

static GbTable *
make_table (const GArray *headings)
{
  GbTable *table = g_memdup2 (&gb_table_sql_result, sizeof *table);
  GbColumn *columns = g_new (GbColumn, headings->len + 1);
  gboolean has_count = FALSE;

  for (guint i = 0; i < headings->len; i++)
    {
      columns[i] = make_column (&g_array_index (headings, GbSqlHeading, i));
      has_count |= gb_text_names_match (columns[i].name, count.name);
    }
  columns[headings->len] = count;
  table->columns = columns;
  table->n_columns = headings->len + !has_count;
  return table;
}

static const GbTable *
get_table (const GArray *headings)
{
  static GMutex lock;
  static GHashTable *tables;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autofree char *key = gb_sql_parameters_make (headings, "");

  if (tables == NULL)
    tables = g_hash_table_new (g_str_hash, g_str_equal);
  if (!g_hash_table_contains (tables, key))
    g_hash_table_insert (tables, g_strdup (key), make_table (headings));
  return g_hash_table_lookup (tables, key);
}

static const GbTable *
specialize (const char *parameters)
{
  g_autoptr (GArray) headings = gb_sql_headings_new ();

  if (parameters == NULL)
    return &gb_table_sql_result;
  gb_sql_parameters_parse (parameters, headings);
  return get_table (headings);
}

/* A row lasts from its earliest time to its latest. With none, it lasts throughout, so no zoom hides it. */
static void
place_rows (GbRows *rows, const GPtrArray *times, GbRange full)
{
  gint64 *starts = gb_rows_add_column (rows, start.stored);
  gint64 *ends = gb_rows_add_column (rows, end.stored);

  for (guint32 row = 0; row < rows->count; row++)
    {
      GbRange span = { G_MAXINT64, G_MININT64 };

      for (guint i = 0; i < times->len; i++)
        {
          gint64 time_ns = ((const gint64 *) times->pdata[i])[row];

          if (time_ns != GB_NULL)
            span = (GbRange){ MIN (span.start_ns, time_ns), MAX (span.end_ns, time_ns) };
        }
      if (span.start_ns > span.end_ns)
        span = full;
      starts[row] = CLAMP (span.start_ns, full.start_ns, full.end_ns);
      ends[row] = CLAMP (span.end_ns, full.start_ns, full.end_ns);
    }
}

static char *
make_caption (const char *sql, guint32 n_rows)
{
  g_autofree char *line = gb_sql_summarize (sql, MOST_CAPTION_CHARACTERS);
  g_autofree char *number = gb_format_count (n_rows);

  return g_strdup_printf (ngettext ("%s row from %s", "%s rows from %s", n_rows), number, line);
}

static GbRows *
make_rows (GbTrace *trace, const char *sql, GbSqlResult *result, const GbTable *table,
           GCancellable *cancellable, GError **error)
{
  g_autoptr (GbRows) rows = gb_rows_new (result->n_rows);
  g_autoptr (GPtrArray) times = g_ptr_array_new ();

  for (guint i = 0; i < result->headings->len; i++)
    {
      const GbColumn *column = &table->columns[i];
      gint64 *cells = gb_rows_add_column (rows, column->stored);

      if (!gb_sql_result_read (result, i, column->type, trace, cells, cancellable, error))
        return NULL;
      if (column->type == GB_TYPE_TIMESTAMP)
        g_ptr_array_add (times, cells);
    }
  place_rows (rows, times, gb_trace_get_info (trace)->full);
  rows->caption = make_caption (sql, result->n_rows);
  return g_steal_pointer (&rows);
}

/* The query goes into profiles, and XML has no way to write these characters. */
static gboolean
check_characters (const char *sql, GbSqlPlace *place, GError **error)
{
  for (const char *at = sql; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char_validated (at, -1);

      if ((c < ' ' && strchr ("\t\r\n", (int) c) == NULL) || c == 0xfffe || c == 0xffff ||
          !g_unichar_validate (c))
        {
          gb_sql_mistake_report (
            sql, (GbSqlToken){ GB_SQL_TOKEN_SIGN, at - sql, at - sql + 1 },
            _ ("a query cannot hold control characters; write them as char(27), for example"), place, error);
          return FALSE;
        }
    }
  return TRUE;
}

char *
gb_sql_run (GbTrace *trace, const char *sql, guint32 *n_rows, GbSqlPlace *place, GCancellable *cancellable,
            GError **error)
{
  GbSqlOptions options = { { GB_SQL_MEMORY_BYTES, GB_SQL_NO_TIME_LIMIT }, cancellable };
  g_autoptr (GbSqlResult) result =
    check_characters (sql, place, error) ? gb_sql_result_collect (trace, sql, &options, place, error) : NULL;
  g_autofree char *parameters = result != NULL ? gb_sql_parameters_make (result->headings, sql) : NULL;
  GbRows *rows =
    result != NULL ? make_rows (trace, sql, result, specialize (parameters), cancellable, error) : NULL;

  if (rows == NULL)
    return NULL;

  g_autoptr (GBytes) memo =
    g_bytes_new_with_free_func (rows, sizeof *rows, (GDestroyNotify) gb_rows_unref, rows);

  /* For derive(), so that the graph need not run the query again. */
  gb_trace_remember (trace, parameters, memo);
  *n_rows = rows->count;
  return g_steal_pointer (&parameters);
}

static gboolean
have_same_names (const GArray *a, const GArray *b)
{
  for (guint i = 0; a->len == b->len && i < a->len; i++)
    if (!g_str_equal (g_array_index (a, GbSqlHeading, i).name, g_array_index (b, GbSqlHeading, i).name))
      return FALSE;
  return a->len == b->len;
}

static GbRows *
derive (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
        GError **error)
{
  if (parameters == NULL)
    return gb_rows_new (0);

  g_autoptr (GArray) headings = gb_sql_headings_new ();
  const char *sql = gb_sql_parameters_parse (parameters, headings);
  /* Made anew, as a profile's parameters could be the key of some other memo. */
  g_autofree char *key = gb_sql_parameters_make (headings, sql);
  g_autoptr (GBytes) memo = gb_trace_recall (trace, key);

  if (memo != NULL)
    return g_atomic_rc_box_acquire ((gpointer) g_bytes_get_data (memo, NULL));

  GbSqlOptions options = { { GB_SQL_MEMORY_BYTES, GB_SQL_SAVED_QUERY_LIMIT_S }, cancellable };
  g_autoptr (GbSqlResult) result = gb_sql_result_collect (trace, sql, &options, NULL, error);

  if (result == NULL)
    return NULL;
  if (have_same_names (headings, result->headings))
    return make_rows (trace, sql, result, get_table (headings), cancellable, error);
  g_set_error_literal (
    error, GB_ERROR, GB_ERROR_QUERY,
    _ ("the query has other columns than when it was saved; run it again in the SQL Console"));
  return NULL;
}

const GbTable gb_table_sql_result = {
  .name = "SQL Result",
  .guid = "3e6f0b94-71c8-4a25-9d3b-58c2f7a1e400",
  .category = N_ ("Computation"),
  .help =
    N_ ("The rows of a query over the whole trace. A row with a time is shown while that time is in view. "
        "To give a computed column a unit, end its name in _at (a time), _duration or _bytes."),
  .derive = derive,
  .specialize = specialize,
  .parameters_help = N_ ("Run a query in the SQL Console."),
  .parameters_suit_any_trace = TRUE,
  .columns = &count,
  .n_columns = 1,
  .start = &start,
  .end = &end,
};
