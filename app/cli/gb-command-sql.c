#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-each-identity.h"
#include "app/cli/gb-each.h"
#include "app/cli/gb-pivot-output.h"
#include "app/cli/gb-sql-output.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-token.h"
#include "model/sql/gb-sql-union.h"
#include "model/store/gb-answers.h"

#define MOST_KEPT_BYTES (64 << 20)

typedef struct
{
  const char *sql;
  GbSqlOutput *output;
  GbSqlPlace place;
  const GbSqlUnion *all; /* with --each */
} Job;

static GPtrArray *
list_named_tables (const char *sql)
{
  GPtrArray *tables = gb_sql_list_tables ();

  for (guint i = tables->len; i-- > 0;)
    {
      g_autofree char *name = gb_sql_name_for (((const GbTable *) tables->pdata[i])->name);

      if (gb_sql_token_find (sql, name).kind == GB_SQL_TOKEN_END)
        g_ptr_array_remove_index (tables, i);
    }
  return tables;
}

static void
report_gaps (const GbTrace *trace, const char *sql)
{
  g_autoptr (GPtrArray) tables = list_named_tables (sql);

  for (guint i = 0; i < tables->len; i++)
    gb_report_absence (trace, tables->pdata[i]);
  gb_report_damage (trace);
}

static gboolean
answer (GbTrace *trace, gpointer user_data, GError **error)
{
  Job *job = user_data;
  g_autoptr (GbSqlQuery) query =
    gb_sql_query_new (trace, job->sql, &GB_SQL_USUAL_OPTIONS, &job->place, error);

  if (query == NULL || !gb_sql_output_write (job->output, query, query, error))
    return FALSE;
  report_gaps (trace, job->sql);
  return TRUE;
}

static GVariant *
make_part (GbTrace *trace, gconstpointer data, GError **error)
{
  const Job *job = data;
  GVariant *part = gb_sql_union_make_part (job->all, trace, error);

  if (part != NULL)
    report_gaps (trace, job->sql);
  return part;
}

/* Putting the parts of a join together takes far longer than finding them, so the result is kept too. */
static gboolean
write_result (GbSqlOutput *output, const GbSqlUnion *all, const GPtrArray *parts, GError **error)
{
  const GbSqlQuery *shape = gb_sql_union_get_shape (all);
  g_autofree char *setting = gb_each_identify_setting ();
  g_autofree char *identity = gb_sql_union_identify_result (all, parts);
  g_autofree char *key = identity != NULL ? g_strjoin ("\n", setting, identity, NULL) : NULL;
  g_autoptr (GVariant) kept = key != NULL ? gb_answers_find (key, G_VARIANT_TYPE (GB_SQL_ROWS_TYPE)) : NULL;
  g_autoptr (GbSqlQuery) query =
    kept != NULL ? gb_sql_union_repeat (all, kept, error) : gb_sql_union_start (all, parts, error);
  g_autoptr (GbSqlRows) copy = key != NULL && kept == NULL
                                 ? gb_sql_rows_new (gb_sql_query_count_columns (shape), MOST_KEPT_BYTES)
                                 : NULL;

  gb_sql_output_copy_to (output, copy);

  const gboolean is_written = query != NULL && gb_sql_output_write (output, shape, query, error);
  GVariant *rows =
    is_written && copy != NULL && gb_sql_output_is_whole (output) ? gb_sql_rows_pack (copy) : NULL;

  gb_sql_output_copy_to (output, NULL);
  if (rows != NULL)
    g_variant_unref (gb_answers_keep (key, rows));
  return is_written;
}

static gboolean
answer_for_each (Job *job, char **paths, const GbEachOptions *each, GError **error)
{
  g_autoptr (GbSqlUnion) all = gb_sql_union_new (job->sql, &job->place, error);

  if (all == NULL)
    return FALSE;
  job->all = all;

  g_autofree char *identity = gb_sql_union_identify (all);
  g_autoptr (GPtrArray) tables = list_named_tables (job->sql);
  g_autoptr (GPtrArray) traces = gb_each_ask (
    paths, each,
    &(GbEachQuestion){ identity, make_part, job, .tables = (const GbTable *const *) tables->pdata,
                       .n_tables = tables->len },
    error);
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();

  for (guint i = 0; traces != NULL && i < traces->len; i++)
    if (((const GbEachTrace *) traces->pdata[i])->answer != NULL)
      g_ptr_array_add (parts, ((const GbEachTrace *) traces->pdata[i])->answer);

  job->all = NULL;
  return traces != NULL && write_result (job->output, all, parts, error);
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
  g_auto (GbEachOptions) each = { 0 };
  g_autofree char *sql = NULL;
  g_autofree char *format = NULL;
  g_autofree char *output_path = NULL;
  g_autofree char *top_text = NULL;
  guint32 top = 0;
  const GOptionEntry options[] = {
    { "top", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &top_text, N_ ("Show the first N rows"), "N" },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &format, N_ ("text (the default), csv, json, jsonl or sqlite"),
      N_ ("FORMAT") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
      N_ ("Write this file; its extension gives the format"), N_ ("FILE") },
    { NULL },
  };

  gb_each_options_init (&each);

  g_auto (GStrv) paths =
    gb_cli_parse_traces (&gb_command_sql, arguments,
                         (const GOptionEntry *const[]){ options, each.options, NULL }, NULL, &sql, error);
  g_autoptr (GbSqlOutput) output =
    paths != NULL && gb_cli_parse_number ("--top", top_text, 1, G_MAXUINT32, &top, error)
      ? gb_sql_output_new (format, output_path, top, error)
      : NULL;
  Job job = { sql, output };

  if (output == NULL)
    return FALSE;

  const gboolean is_done = each.is_on ? answer_for_each (&job, paths, &each, error)
                                      : gb_cli_with_trace (paths[0], answer, &job, error);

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
    "csv\n"
    "  goldbar-cli sql --each traces/ 'SELECT trace, sum(weight) FROM cpu_usage_sampled GROUP BY 1' -o "
    "cpu.sqlite\n"),
  run,
};
