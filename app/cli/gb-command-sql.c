#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-grid.h"
#include "app/cli/gb-pivot-output.h"
#include "model/base/gb-text.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-query.h"
#include "model/sql/gb-sql-token.h"
#include "model/sql/gb-sql-value.h"

/* Rows are printed a page at a time: text to align it, and all formats so that an early error prints nothing.
 */
#define PAGE_ROWS 1000
#define PAGE_BYTES (1 << 20)

typedef struct
{
  const char *sql;
  GbOutput output;
  GbSqlPlace place;
  guint64 n_printed; /* rows */
} Job;

typedef struct
{
  GbOutput output;
  const GbSqlQuery *query;
  guint n_columns;
  guint64 n_rows;
  guint64 n_printed;
  GString *cell;
  GString *page; /* of CSV or JSON */
  GbGrid *grid;  /* of text; NULL between pages */
  gsize grid_bytes;
} Printer;

static void
start_grid (Printer *printer)
{
  printer->grid = gb_grid_new (printer->n_columns);
  printer->grid_bytes = 0;
  for (guint i = 0; i < printer->n_columns; i++)
    gb_grid_add (printer->grid, gb_sql_query_get_name (printer->query, i));
}

static void
add_cell (Printer *printer, guint column, const GbVariant *value)
{
  gboolean is_text = value->kind == GB_VARIANT_TEXT;
  GString *cell = g_string_truncate (printer->cell, 0);

  gb_sql_value_append (cell, value);
  if (printer->output == GB_OUTPUT_TEXT)
    {
      gb_grid_add (printer->grid, cell->str);
      printer->grid_bytes += cell->len;
      if (gb_variant_is_number (value))
        gb_grid_align_right (printer->grid, column);
    }
  else if (printer->output == GB_OUTPUT_CSV)
    {
      if (is_text)
        gb_text_append_csv (printer->page, cell->str, ',', TRUE);
      else
        g_string_append (printer->page, cell->str);
      g_string_append_c (printer->page, column + 1 < printer->n_columns ? ',' : '\n');
    }
  else
    {
      g_string_append (printer->page, column == 0 ? "[" : ", ");
      if (is_text || value->is_hex)
        gb_text_append_json (printer->page, cell->str);
      else
        g_string_append (printer->page, value->kind == GB_VARIANT_EMPTY ? "null" : cell->str);
      g_string_append (printer->page, column + 1 < printer->n_columns ? "" : "]");
    }
}

static void
add_header (Printer *printer)
{
  if (printer->output == GB_OUTPUT_TEXT)
    {
      start_grid (printer);
      return;
    }
  g_string_append (printer->page, printer->output == GB_OUTPUT_JSON ? "{\"columns\": " : "");
  for (guint i = 0; i < printer->n_columns; i++)
    add_cell (printer, i, &(GbVariant){ GB_VARIANT_TEXT, .text = gb_sql_query_get_name (printer->query, i) });
  g_string_append (printer->page, printer->output == GB_OUTPUT_JSON ? ", \"rows\": [" : "");
}

static void
print_page (Printer *printer)
{
  if (printer->grid != NULL)
    {
      fputs (printer->n_printed > 0 ? "\n" : "", stdout);
      gb_grid_print (printer->grid, "");
      g_clear_pointer (&printer->grid, gb_grid_free);
    }
  fputs (printer->page->str, stdout);
  g_string_truncate (printer->page, 0);
  printer->n_printed = printer->n_rows;
}

static void
add_row (Printer *printer, const GbVariant *row)
{
  if (printer->output == GB_OUTPUT_TEXT && printer->grid == NULL)
    start_grid (printer);
  if (printer->output == GB_OUTPUT_JSON)
    g_string_append (printer->page, printer->n_rows > 0 ? ",\n" : "\n");
  for (guint i = 0; i < printer->n_columns; i++)
    add_cell (printer, i, &row[i]);
  if (++printer->n_rows % PAGE_ROWS == 0 || printer->page->len + printer->grid_bytes > PAGE_BYTES)
    print_page (printer);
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

  g_autoptr (GString) cell = g_string_new (NULL);
  g_autoptr (GString) page = g_string_new (NULL);
  g_autoptr (GError) failure = NULL;
  Printer printer = { job->output, query, gb_sql_query_count_columns (query), 0, job->n_printed, cell, page };
  const GbVariant *row;

  /* After a damaged store was rebuilt, the output goes on where it stopped. */
  if (job->n_printed == 0)
    add_header (&printer);
  while (!ferror (stdout) && gb_sql_query_step (query, &row, &failure) && row != NULL)
    if (printer.n_rows < job->n_printed)
      printer.n_rows++;
    else
      add_row (&printer, row);
  if (failure == NULL)
    {
      g_string_append (page, job->output == GB_OUTPUT_JSON ? "]}\n" : "");
      print_page (&printer);
      report_gaps (trace, job->sql);
      return TRUE;
    }

  g_clear_pointer (&printer.grid, gb_grid_free);
  job->n_printed = printer.n_printed;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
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
  job.sql = sql;
  if (gb_cli_with_trace (path, answer, &job, error))
    return TRUE;
  if (job.place.is_known && error != NULL)
    point_at (sql, job.place, *error);
  return FALSE;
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
