/* The tables as SQL sees them, and what a query may not do. */
#include "app/demo/gb-demo.h"
#include "model/base/gb-error.h"
#include "model/sql/gb-sql-examples.h"
#include "model/sql/gb-sql-names.h"
#include "model/table/gb-batch.h"
#include "tests/support/gb-ask-sql.h"

#define N_MADE_ROWS (2 * GB_CHUNK_ROWS + 10)

static guint n_costly_reads;
static GCancellable *cancelled_by_reading;

/* Rows 0 to 5 and the last are present, so the second chunk has none. */
static GbRows *
derive_made (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
             GError **error)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  const gint64 fields[] = { gb_variant_from_integer (strings, -7),
                            gb_variant_from_real (strings, 2.5),
                            gb_variant_from_text (strings, "2"),
                            gb_variant_from_hex (strings, G_MAXUINT64),
                            gb_variant_from_integer (strings, G_MAXUINT64),
                            GB_NULL };
  GbRows *rows = gb_rows_new (N_MADE_ROWS);
  gint64 *numbers = gb_rows_add_column (rows, "number");
  gint64 *present = gb_rows_add_column (rows, "present");
  gint64 *field = gb_rows_add_column (rows, "field");

  for (guint i = 0; i < N_MADE_ROWS; i++)
    {
      numbers[i] = i;
      present[i] = i < G_N_ELEMENTS (fields) || i == N_MADE_ROWS - 1;
      field[i] = i < G_N_ELEMENTS (fields) ? fields[i] : gb_variant_from_integer (strings, 2);
    }
  return rows;
}

static void
compute_costly (GbBatch *batch, gint64 *cells)
{
  n_costly_reads++;
  g_cancellable_cancel (cancelled_by_reading);
  gb_batch_fill (batch, 1, cells);
}

static const GbColumn made_present = { .stored = "present" };
static const GbColumn made_columns[] = {
  { "Number", "1", GB_TYPE_NUMBER, .stored = "number" },
  { "Field 1", "2", GB_TYPE_VARIANT, .stored = "field" },
  { "Costly", "3", GB_TYPE_NUMBER, .compute = compute_costly },
  { "Field: 1", "4", GB_TYPE_NUMBER, .stored = "number" },
};
static const GbTable made = { "Made Up",
                              "made",
                              .derive = derive_made,
                              .present = &made_present,
                              .columns = made_columns,
                              .n_columns = G_N_ELEMENTS (made_columns),
                              .start = made_columns,
                              .end = made_columns };

static char *
try_made (GbTrace *trace, const char *sql, GError **error)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();
  GbSqlOptions options = { GB_SQL_USUAL_OPTIONS.limits, cancelled_by_reading, tables };

  g_ptr_array_add (tables, (gpointer) &made);
  return try_sql (trace, sql, &options, error);
}

static void
assert_fails (GbTrace *trace, const char *sql, const GbSqlOptions *options, GQuark domain, int code,
              const char *part)
{
  g_autoptr (GError) error = NULL;

  assert_text (try_sql (trace, sql, options, &error), NULL);
  assert_holds (error->message, part);
  g_assert_error (error, domain, code);
}

static void
assert_wrong (GbTrace *trace, const char *sql, const char *part)
{
  assert_fails (trace, sql, &GB_SQL_USUAL_OPTIONS, GB_ERROR, GB_ERROR_QUERY, part);
}

static void
test_names (void)
{
  g_autoptr (GPtrArray) tables = gb_sql_list_tables ();
  g_auto (GStrv) twins = gb_sql_name_columns (&made);

  assert_text (gb_sql_name_for ("CPU Usage (Sampled)"), "cpu_usage_sampled");
  assert_text (gb_sql_name_for ("Count: Waits"), "count_waits");
  assert_text (gb_sql_name_for ("% of Parent"), "percent_of_parent");
  assert_text (gb_sql_name_for ("DPC/ISR"), "dpc_isr");
  assert_text (gb_sql_name_for ("TimeStamp"), "timestamp");
  assert_text (gb_sql_name_for ("etw:ActivityId"), "etw_activity_id");
  g_assert_cmpstr (twins[3], ==, "field_1_2");

  /* A numbered name would change when a column is added before it. */
  for (guint i = 0; i < tables->len; i++)
    {
      const GbTable *table = tables->pdata[i];
      g_auto (GStrv) names = gb_sql_name_columns (table);

      for (guint column = 0; column < table->n_columns; column++)
        assert_text (gb_sql_name_for (table->columns[column].name), names[column]);
    }
}

static void
test_values (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  assert_sql (trace,
              "SELECT process, count(*), sum(weight), round(sum(percent_weight), 6), "
              "round(sum(percent_of_parent), 6) FROM cpu_usage_sampled GROUP BY 1 ORDER BY 2",
              "tool.exe (200)|300|300000000|15|15\napp.exe (100)|600|600000000|30|30\n"
              "Idle (0)|1100|1100000000|55|55\n");
  assert_sql (
    trace, "SELECT timestamp, typeof(timestamp), stack FROM cpu_usage_sampled WHERE thread_id = 201 LIMIT 1",
    "501000000|integer|[Root]/tool.exe!?/lib.dll!?\n");
  assert_sql (trace, "SELECT count(*) FROM cpu_usage_sampled WHERE stack IS NULL", "1100\n");
  assert_sql (trace, "SELECT count(*) FROM cpu_usage_precise", "0\n");
  assert_sql (trace,
              "SELECT name, recorded FROM sql_tables WHERE name LIKE 'cpu_usage%' OR name = 'wait_chain'",
              "cpu_usage_sampled|1\ncpu_usage_precise|0\ncpu_usage_attributed|0\n");
  assert_sql (trace, "SELECT title, type FROM sql_columns WHERE name = 'count_waits'",
              "Count: Waits|number\n");
}

static void
test_present_and_variants (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  n_costly_reads = 0;
  assert_text (try_made (trace, "SELECT number, field_1, typeof(field_1) FROM made_up", NULL),
               "0|-7|integer\n1|2.5|real\n2|2|text\n3|-1|integer\n4|18446744073709551615|text\n5|-|null\n"
               "131081|2|integer\n");
  assert_text (try_made (trace, "SELECT number FROM made_up WHERE field_1 = 0xFFFFFFFFFFFFFFFF", NULL),
               "3\n");
  g_assert_cmpuint (n_costly_reads, ==, 0);
  assert_text (try_made (trace, "SELECT sum(costly) FROM made_up", NULL), "7\n");
  g_assert_cmpuint (n_costly_reads, ==, 2);
}

static void
test_joins (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autofree char *plan = ask_sql (trace, "EXPLAIN QUERY PLAN SELECT 1 FROM cpu_usage_sampled a "
                                          "CROSS JOIN cpu_usage_sampled b ON a.process = b.process");

  assert_holds (plan, ":look-up");
  assert_sql (
    trace,
    "SELECT a.process_name, b.process_name, count(*) FROM cpu_usage_sampled a JOIN cpu_usage_sampled b "
    "ON a.timestamp = b.timestamp AND b.cpu = a.cpu + 1 GROUP BY 1, 2",
    "Idle|Idle|200\nIdle|tool.exe|200\napp.exe|Idle|500\napp.exe|tool.exe|100\n");
  assert_sql (trace,
              "WITH k (name) AS (VALUES ('APP.EXE'), (NULL), (x'00')) SELECT count(*) FROM k CROSS JOIN "
              "cpu_usage_sampled ON process_name = name COLLATE NOCASE",
              "600\n");
  assert_sql (trace,
              "SELECT count(*) FROM cpu_usage_sampled WHERE (cpu, timestamp) IN (SELECT cpu, timestamp FROM "
              "cpu_usage_sampled WHERE thread_id = 101)",
              "600\n");
  assert_text (
    try_made (trace, "SELECT a.number, b.number FROM made_up a CROSS JOIN made_up b ON b.field_1 = a.number",
              NULL),
    "2|2\n2|131081\n");
  assert_text (
    try_made (trace, "SELECT a.number, b.number FROM made_up a CROSS JOIN made_up b ON b.number = a.field_1",
              NULL),
    "2|2\n131081|2\n");
}

static void
test_every_table (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");
  g_autoptr (GPtrArray) tables = gb_sql_list_tables ();

  g_assert_true (gb_demo_write (path, NULL));

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  for (guint i = 0; i < tables->len; i++)
    {
      g_autofree char *name = gb_sql_name_for (((const GbTable *) tables->pdata[i])->name);
      g_autofree char *count = g_strdup_printf ("SELECT count(*) FROM %s", name);
      g_autofree char *scan = g_strdup_printf ("SELECT * FROM %s WHERE count = 1 LIMIT 200", name);
      g_autofree char *lookup = g_strdup_printf (
        "SELECT t.* FROM (SELECT 1 AS one LIMIT 1) CROSS JOIN %s t ON t.count = one LIMIT 200", name);
      g_autofree char *scanned = ask_sql (trace, scan);
      g_autofree char *expected = NULL;
      guint32 n_rows;

      g_assert_true (gb_table_count_rows (tables->pdata[i], trace, &n_rows, NULL));
      expected = g_strdup_printf ("%u\n", n_rows);
      assert_sql (trace, count, expected);
      assert_sql (trace, lookup, scanned);
    }
  for (const GbSqlExample *example = gb_sql_examples; example->title != NULL; example++)
    {
      g_autofree char *rows = ask_sql (trace, example->sql);

      g_assert_cmpstr (rows, !=, "");
    }
}

static void
test_only_reads (void)
{
  static const char *const refused[] = {
    "ATTACH ':memory:' AS other",
    "PRAGMA temp_store = MEMORY",
    "SELECT * FROM pragma_database_list",
    "BEGIN",
    "CREATE TABLE t (a)",
    "CREATE TEMP VIEW v AS SELECT 1",
    "DELETE FROM cpu_usage_sampled",
    "REINDEX",
    "DELETE FROM sql_tables RETURNING name",
    "UPDATE sqlite_master SET sql = ''",
    "DROP TABLE sql_columns",
    "VACUUM",
  };
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autofree char *path = gb_test_path ("copy.db");
  g_autofree char *vacuum = g_strdup_printf ("VACUUM INTO '%s'", path);
  g_autofree char *attach = g_strdup_printf ("ATTACH '%s' AS other", path);

  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    assert_wrong (trace, refused[i], "can only read");
  assert_wrong (trace, vacuum, "can only read");
  assert_wrong (trace, attach, "can only read");
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  assert_wrong (trace, "SELECT load_extension('none')", "load_extension");
  assert_wrong (trace, "SELECT * FROM dbstat", "no table");
  assert_wrong (trace, "SELECT 1; SELECT 2", "column 11: a query is one statement");
  assert_sql (trace, "SELECT ';'; -- done\n ;", ";\n");
}

static void
test_mistakes (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  assert_wrong (trace, "SELECT 'é',\n 'é', wieght FROM cpu_usage_sampled",
                "line 2, column 7: there is no column “wieght”; the nearest is “weight”");
  assert_wrong (trace, "SELECT \"Process Name\" FROM cpu_usage_sampled", "nearest is “process_name”");
  assert_wrong (trace, "SELECT process FROM cpu_usage_precise", "nearest are “new_process”, ");
  assert_wrong (trace, "SELECT titel FROM sql_tables", "nearest is “title”");
  assert_wrong (trace, "SELECT 'sampled' FROM sampled",
                "column 23: there is no table “sampled” in sql_tables; the nearest is “cpu_usage_sampled”");
  assert_wrong (trace, "SELECT cuont(*) FROM sql_tables", "no function “cuont”; the nearest is “count”");
  assert_wrong (trace, "SELECT x.cpu FROM cpu_usage_sampled", "“x.cpu” is not known");
  assert_wrong (trace, "SELECT FROM", "column 8: near \"FROM\"");
  assert_wrong (trace, "SELECT (1", "column 10: the query ends too soon");
  assert_wrong (trace, " -- nothing", "is empty");
  assert_wrong (trace, "SELECT :name", "parameters");
  assert_wrong (trace, "SELECT abs(-9223372036854775807 - 1)", "overflow");
}

static void
test_limits (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GString) doubling = g_string_new ("WITH t0 AS (SELECT 1 AS a)");
  g_autofree char *endless = g_strnfill (100000, ' ');
  const GbSqlOptions small = { { 16 << 20, GB_SQL_NO_TIME_LIMIT } };

  for (guint i = 0; i < 40; i++)
    g_string_append_printf (doubling, ", t%u AS (SELECT x.a FROM t%u x, t%u y)", i + 1, i, i);
  assert_fails (trace, g_string_append (doubling, " SELECT * FROM t40")->str, &small, G_IO_ERROR,
                G_IO_ERROR_NO_SPACE, "of memory");
  assert_fails (trace, FOR_EVER "SELECT zeroblob(999) FROM n ORDER BY -i", &small, G_IO_ERROR,
                G_IO_ERROR_NO_SPACE, "of memory");
  assert_fails (trace, FOR_EVER "SELECT DISTINCT hex(zeroblob(999)) || i FROM n", &small, G_IO_ERROR,
                G_IO_ERROR_NO_SPACE, "of memory");
  assert_fails (trace, "SELECT randomblob(2000000)", &small, G_IO_ERROR, G_IO_ERROR_NO_SPACE, "longer than");
  assert_fails (trace, FOR_EVER "SELECT max(i) FROM n", &(GbSqlOptions){ { 16 << 20, 0 } }, G_IO_ERROR,
                G_IO_ERROR_TIMED_OUT, "stopped");
  assert_wrong (trace, endless, "at most");
  /* What is freed is given back: this takes far more than the limit in all. */
  assert_text (
    ask_sql_with (
      trace, FOR_EVER "SELECT sum(length(hex(randomblob(5000)))) FROM (SELECT i FROM n LIMIT 5000)", &small),
    "50000000\n");
}

static void
test_cancel (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GError) error = NULL;

  /* It is cancelled while it runs, and would never end by itself. */
  cancelled_by_reading = g_cancellable_new ();
  assert_text (try_made (trace,
                         "WITH RECURSIVE n (i) AS (SELECT costly FROM made_up UNION ALL SELECT i FROM n) "
                         "SELECT max(i) FROM n",
                         &error),
               NULL);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_object (&cancelled_by_reading);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/sql/names", test_names);
  gb_test_add ("/sql/values", test_values);
  gb_test_add ("/sql/present-and-variants", test_present_and_variants);
  gb_test_add ("/sql/joins", test_joins);
  gb_test_add ("/sql/every-table", test_every_table);
  gb_test_add ("/sql/only-reads", test_only_reads);
  gb_test_add ("/sql/mistakes", test_mistakes);
  gb_test_add ("/sql/limits", test_limits);
  gb_test_add ("/sql/cancel", test_cancel);
  return gb_test_run ();
}
