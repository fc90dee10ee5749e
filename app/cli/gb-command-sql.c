#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-pivot-output.h"
#include "model/base/gb-grid.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-query.h"
#include "model/sql/gb-sql-token.h"
#include "model/sql/gb-sql-value.h"

/* Rows are printed a page at a time, so that text columns line up and an early error prints nothing. */
#define PAGE_ROWS 1000
#define PAGE_BYTES (1 << 20)

/* Kept when the query is run again: after a damaged store is rebuilt, the output goes on where it stopped. */
typedef struct
{
  const char *sql;
  GbOutput output;
  GbSqlPlace place;
  gboolean has_header;
  guint64 n_rows;
  gboolean has_printed;
  GString *cell;
  GString *page;        /* of CSV or JSON */
  GbDataWriter *writer; /* into the page */
  GbGrid *grid;         /* of text; NULL between pages */
  gsize grid_bytes;
} Job;

static void
start_grid (Job *job, const GbSqlQuery *query)
{
  job->grid = gb_grid_new (gb_sql_query_count_columns (query));
  for (guint i = 0; i < gb_sql_query_count_columns (query); i++)
    gb_grid_add (job->grid, gb_sql_query_get_name (query, i));
}

static void
add_header (Job *job, const GbSqlQuery *query)
{
  job->has_header = TRUE;
  if (job->output == GB_OUTPUT_TEXT)
    {
      start_grid (job, query);
      return;
    }
  gb_data_begin_object (job->writer, NULL);
  if (job->output == GB_OUTPUT_CSV)
    gb_data_begin_row (job->writer);
  else
    gb_data_begin_array (job->writer, "columns");
  for (guint i = 0; i < gb_sql_query_count_columns (query); i++)
    gb_data_add_text (job->writer, NULL, gb_sql_query_get_name (query, i));
  gb_data_end (job->writer);
  gb_data_begin_array (job->writer, "rows");
}

static void
print_page (Job *job)
{
  if (job->grid != NULL)
    {
      fputs (job->has_printed ? "\n" : "", stdout);
      gb_grid_print (job->grid, "");
      g_clear_pointer (&job->grid, gb_grid_free);
    }
  fputs (job->page->str, stdout);
  g_string_truncate (job->page, 0);
  job->grid_bytes = 0;
  job->has_printed = TRUE;
}

static void
add_text_row (Job *job, const GbSqlQuery *query, const GbVariant *row)
{
  if (job->grid == NULL)
    start_grid (job, query);
  for (guint i = 0; i < gb_sql_query_count_columns (query); i++)
    {
      gb_sql_value_append (g_string_truncate (job->cell, 0), &row[i]);
      gb_grid_add (job->grid, job->cell->str);
      job->grid_bytes += job->cell->len;
      if (gb_variant_is_number (&row[i]))
        gb_grid_align_right (job->grid, i);
    }
}

static void
add_data_row (const Job *job, const GbSqlQuery *query, const GbVariant *row)
{
  gb_data_begin_array_row (job->writer);
  for (guint i = 0; i < gb_sql_query_count_columns (query); i++)
    {
      gb_sql_value_append (g_string_truncate (job->cell, 0), &row[i]);
      gb_data_add_value (job->writer, NULL, job->cell->str, row[i].kind == GB_VARIANT_TEXT || row[i].is_hex);
    }
  gb_data_end (job->writer);
}

static void
report_gaps (const GbTrace *trace, const char *sql)
{
  g_autoptr (GPtrArray) tables = gb_sql_list_tables ();

  for (guint i = 0; i < tables->len; i++)
    {
      const GbTable *table = tables->pdata[i];
      g_autofree char *name = gb_sql_name_for (table->name);

      if (gb_sql_token_find (sql, name).kind != GB_SQL_TOKEN_END)
        gb_report_absence (trace, table);
    }
  gb_report_damage (trace);
}

static gboolean
answer (GbTrace *trace, gpointer user_data, GError **error)
{
  Job *job = user_data;
  g_autoptr (GbSqlQuery) query =
    gb_sql_query_new (trace, job->sql, &GB_SQL_USUAL_OPTIONS, &job->place, error);

  if (query == NULL)
    return FALSE;

  const GbVariant *row;

  if (!job->has_header)
    add_header (job, query);
  for (guint64 place = 0; !ferror (stdout); place++)
    {
      if (!gb_sql_query_step (query, &row, error))
        return FALSE;
      if (row == NULL)
        break;
      if (place < job->n_rows)
        continue;
      if (job->output == GB_OUTPUT_TEXT)
        add_text_row (job, query, row);
      else
        add_data_row (job, query, row);
      if (++job->n_rows % PAGE_ROWS == 0 || job->page->len + job->grid_bytes > PAGE_BYTES)
        print_page (job);
    }
  if (job->output != GB_OUTPUT_TEXT)
    {
      gb_data_end (job->writer);
      gb_data_end (job->writer);
    }
  print_page (job);
  report_gaps (trace, job->sql);
  return TRUE;
}

/* Adds the line of the mistake to the message, with marks under it. */
static void
point_at (const char *sql, GbSqlPlace place, GError *error)
{
  const char *newline = g_strrstr_len (sql, (gssize) place.start, "\n");
  gsize start = newline != NULL ? newline + 1 - sql : 0;
  g_autofree char *line = g_strdelimit (g_strndup (sql + start, strcspn (sql + start, "\r\n")), "\t", ' ');
  GString *message = g_string_new (error->message);
  gsize mark_end = MAX (MIN (place.end, start + strlen (line)), place.start + 1);

  g_string_append_printf (message, "\n  %s\n  ", line);
  for (gsize i = start; i < mark_end; i++)
    if (((guchar) sql[i] & 0xc0) != 0x80)
      g_string_append_c (message, i < place.start ? ' ' : '^');
  g_free (error->message);
  error->message = g_string_free (message, FALSE);
}

static gboolean
run (char **arguments, GError **error)
{
  g_autofree char *sql = NULL;
  Job job = { 0 };
  g_autofree char *path = gb_cli_parse_two (&gb_command_sql, arguments, (const GOptionEntry *const[]){ NULL },
                                            &job.output, &sql, error);

  if (path == NULL)
    return FALSE;
  g_autoptr (GString) cell = g_string_new (NULL);
  g_autoptr (GString) page = g_string_new (NULL);
  g_autoptr (GbDataWriter) writer =
    gb_data_writer_new (job.output == GB_OUTPUT_CSV ? GB_DATA_CSV : GB_DATA_JSON, page);

  job.sql = sql;
  job.cell = cell;
  job.page = page;
  job.writer = writer;

  const gboolean is_done = gb_cli_with_trace (path, answer, &job, error);

  g_clear_pointer (&job.grid, gb_grid_free);
  if (!is_done && job.place.is_known && error != NULL)
    point_at (sql, job.place, *error);
  return is_done;
}

const GbCommand gb_command_sql = {
  "sql",
  "TRACE QUERY",
  N_ ("Run a query in SQL on the tables."),
  N_ (
    "QUERY is one SELECT in SQLite’s dialect. Times are nanoseconds, sizes bytes, and stacks paths.\n\n"
    "Examples:\n"
    "  goldbar-cli sql trace.etl 'SELECT name, title FROM sql_tables'\n"
    "  goldbar-cli sql trace.etl \"SELECT name, type FROM sql_columns WHERE table_name = 'thread_states'\"\n"
    "  goldbar-cli sql trace.etl 'SELECT process, sum(weight) FROM cpu_usage_sampled GROUP BY 1' --format "
    "csv\n"),
  run,
};
