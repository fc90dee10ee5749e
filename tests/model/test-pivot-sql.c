/* Seeded property tests: over random tables, the pivot and the query language must agree with plain SQL. */
#include "model/store/gb-store-schema.h"
#include "model/store/gb-store-writer.h"
#include "model/table/gb-batch.h"
#include "tests/support/gb-fixture.h"

#define PICK(random, array) ((array)[g_rand_int_range (random, 0, G_N_ELEMENTS (array))])
#define N_FRAME_NAMES 3
#define N_STACKS 25
#define LAST_TIME 1000

static const char *const words[] = { "alpha", "Alpha", "beta", "be\"ta", "alphabet", "gamma ray", NULL };

enum
{
  START,
  END,
  WORD,
  SMALL,
  WIDE,
  SPAN,
  STACK,
  IN_VIEW
};

static void
label_word (gint64 value, GString *out)
{
  gb_label_from_list (value, words, out);
}

static const GbColumn columns[] = {
  { "start", "0", GB_TYPE_TIMESTAMP, .stored = "start" },
  { "finish", "1", GB_TYPE_TIMESTAMP, .stored = "finish" },
  { "word", "2", GB_TYPE_TEXT, .stored = "word", .label = label_word },
  { "small", "3", GB_TYPE_ID, .stored = "small" },
  { "wide", "4", GB_TYPE_NUMBER, .stored = "wide" },
  { "span", "5", GB_TYPE_DURATION, .stored = "span" },
  { "stack", "6", GB_TYPE_TREE, .stored = "stack", .lookups = { GB_LOOKUP_STACK_NODE } },
  { "seen", "7", GB_TYPE_DURATION, .compute = gb_batch_compute_time_in_view },
};

static const GbTable table = { "Random",
                               .stored = "random",
                               .columns = columns,
                               .n_columns = G_N_ELEMENTS (columns),
                               .start = &columns[START],
                               .end = &columns[END] };

typedef struct
{
  GRand *random;
  GbTrace *trace;
  sqlite3 *db;
} World;

static void
execute (sqlite3 *db, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  char *sql = sqlite3_vmprintf (format, arguments);

  va_end (arguments);
  if (sqlite3_exec (db, sql, NULL, NULL, NULL) != SQLITE_OK)
    g_error ("%s: %s", sql, sqlite3_errmsg (db));
  sqlite3_free (sql);
}

/* Each stack extends an earlier one, and is a node of the same number. Different frames share names. */
static GPtrArray *
write_stacks (GRand *random, GbStoreWriter *writer)
{
  static const char *const names[][4] = { { "module", "offset" },
                                          { "parent", "frame" },
                                          { "user", "kernel", "truncated" } };
  g_autoptr (GbChunkWriter) frames = gb_chunk_writer_new (writer, "frame", names[0]);
  g_autoptr (GbChunkWriter) nodes = gb_chunk_writer_new (writer, "stack_node", names[1]);
  g_autoptr (GbChunkWriter) stacks = gb_chunk_writer_new (writer, "stack", names[2]);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (int i = 0; i < N_FRAME_NAMES; i++)
    {
      g_autofree char *name = g_strdup_printf ("m%d", i);
      const GbStoreCell module[] = { { i }, GB_STORE_TEXT (name), GB_STORE_TEXT (name), { 0 }, { 0 }, { 0 } };

      gb_store_writer_insert (writer, "module", module);
    }
  for (int i = 0; i < N_STACKS; i++)
    {
      int module = g_rand_int_range (random, 0, N_FRAME_NAMES);
      int parent = g_rand_int_range (random, -1, i);

      gb_chunk_writer_add (frames, (const gint64[]){ module, i }, (GbRange){ 0 });
      gb_chunk_writer_add (nodes, (const gint64[]){ parent >= 0 ? parent : GB_NULL, i }, (GbRange){ 0 });
      gb_chunk_writer_add (stacks, (const gint64[]){ i % 2 ? i : GB_NULL, i % 2 ? GB_NULL : i, FALSE },
                           (GbRange){ 0 });
      g_ptr_array_add (
        paths,
        g_strdup_printf ("%s/m%d!?", parent >= 0 ? (const char *) paths->pdata[parent] : "[Root]", module));
    }
  return paths;
}

static gint64
maybe (GRand *random, gint64 value)
{
  return g_rand_int_range (random, 0, 8) == 0 ? GB_NULL : value;
}

static void
write_rows (World *world, GbStoreWriter *writer, const GPtrArray *paths)
{
  static const char *const names[] = { "start", "finish", "word", "small", "wide", "span", "stack", NULL };
  static const gint64 scales[] = { 0, 1, 300, 70000, G_GINT64_CONSTANT (1) << 40 };
  g_autoptr (GbChunkWriter) rows = gb_chunk_writer_new (writer, "random", names);
  GRand *random = world->random;
  gint64 scale = PICK (random, scales);
  int n_rows = g_rand_int_range (random, 0, 400);

  for (int i = 0; i < n_rows; i++)
    {
      gint64 start = i * LAST_TIME / n_rows + g_rand_int_range (random, -30, 30);
      gint64 cells[] = { start,
                         start + (g_rand_boolean (random) ? 0 : g_rand_int_range (random, 0, 90)),
                         maybe (random, g_rand_int_range (random, 0, 6)),
                         maybe (random, g_rand_int_range (random, -2, 4)),
                         maybe (random, g_rand_int_range (random, -40, 200) * scale),
                         maybe (random, g_rand_int_range (random, 0, 5) * GB_NS_PER_MS / 2),
                         maybe (random, g_rand_int_range (random, 0, N_STACKS)) };

      gb_chunk_writer_add (rows, cells, (GbRange){ cells[START], cells[END] });
      if (g_rand_int_range (random, 0, 60) == 0)
        gb_chunk_writer_flush (rows);
      execute (world->db,
               "INSERT INTO stored VALUES (%lld, %lld, %Q, nullif(%lld, %lld), nullif(%lld, %lld), "
               "nullif(%lld, %lld), %Q)",
               cells[START], cells[END], cells[WORD] != GB_NULL ? words[cells[WORD]] : NULL, cells[SMALL],
               GB_NULL, cells[WIDE], GB_NULL, cells[SPAN], GB_NULL,
               cells[STACK] != GB_NULL ? paths->pdata[cells[STACK]] : NULL);
    }
}

static World
new_world (guint32 seed)
{
  World world = { g_rand_new_with_seed (seed) };
  g_autofree char *path = gb_test_path ("random.sqlite");
  g_autoptr (GbStoreWriter) writer = gb_store_writer_new (path, NULL);
  g_autoptr (GPtrArray) paths = write_stacks (world.random, writer);

  sqlite3_open (":memory:", &world.db);
  execute (world.db, "CREATE TABLE stored (start, finish, word, small, wide, span, stack)");
  write_rows (&world, writer, paths);
  g_assert_true (gb_store_writer_commit (writer, "random", NULL));
  static const GbRecorder recorder = { 0 };

  world.trace = gb_trace_new (gb_store_open (path, "random", NULL), path, &recorder, NULL);
  return world;
}

static void
clear_world (World *world)
{
  g_rand_free (world->random);
  gb_trace_unref (world->trace);
  sqlite3_close (world->db);
}

/* Also makes the SQL table t, of the rows in that range. */
static GbRange
choose_range (const World *world)
{
  gint64 from = g_rand_int_range (world->random, -100, LAST_TIME);
  GbRange range = g_rand_boolean (world->random)
                    ? (GbRange){ -100, LAST_TIME + 200 }
                    : (GbRange){ from, from + g_rand_int_range (world->random, 1, LAST_TIME) };

  execute (world->db,
           "DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT stored.rowid - 1 AS id, stored.*, max(0, "
           "min(finish, b) - max(start, a)) AS seen FROM stored, (SELECT %lld AS a, %lld AS b) "
           "WHERE finish BETWEEN a AND b OR (start < b AND finish > b)",
           range.start_ns, range.end_ns);
  return range;
}

static sqlite3_stmt *
select_rows (const World *world, const char *sql)
{
  sqlite3_stmt *rows = NULL;

  if (sqlite3_prepare_v2 (world->db, sql, -1, &rows, NULL) != SQLITE_OK)
    g_error ("%s: %s", sql, sqlite3_errmsg (world->db));
  return rows;
}

static void
append_aggregate (GString *sql, const GbField *field, const char *where)
{
  const char *name = field->column->name;

  switch (field->aggregate)
    {
    case GB_AGGREGATE_SUM:
      g_string_append_printf (sql, "coalesce(sum(%s), 0)", name);
      break;
    case GB_AGGREGATE_COUNT:
      g_string_append (sql, "count(*)");
      break;
    case GB_AGGREGATE_UNIQUE:
      g_string_append_printf (sql, "count(DISTINCT %s)", name);
      break;
    case GB_AGGREGATE_PEAK:
      g_string_append_printf (
        sql,
        "(WITH g AS (SELECT start AS s, max(finish, start + 1) AS f, %s AS v FROM t WHERE %s) "
        "SELECT max(0, coalesce(max((SELECT sum(v) FROM g WHERE s <= moment AND moment < f)), 0)) FROM "
        "(SELECT s AS moment FROM g UNION SELECT f FROM g))",
        name, where);
      break;
    case GB_AGGREGATE_WEIGHTED:
      g_string_append_printf (
        sql, "total(1.0 * %s * weight_in_view) / sum(iif(%s IS NULL, NULL, weight_in_view))", name, name);
      break;
    case GB_AGGREGATE_MAX:
      g_string_append_printf (sql, "coalesce(max(%s), %s)", name,
                              field->column->type == GB_TYPE_DURATION ? "0" : "NULL");
      break;
    default:
      if (gb_aggregate_get_percentile (field->aggregate) == 0)
        g_string_append_printf (sql, "%s(%s)", gb_aggregate_get_name (field->aggregate), name);
      else
        g_string_append_printf (sql,
                                "(SELECT min(v) FROM (SELECT %s AS v, row_number() OVER (ORDER BY %s) AS "
                                "place, count(*) OVER () AS n "
                                "FROM t WHERE %s AND %s IS NOT NULL) WHERE 100 * place >= %u * n)",
                                name, name, where, name,
                                (guint) gb_aggregate_get_percentile (field->aggregate));
    }
}

static void
check_values (const World *world, const GbPivot *pivot, const GbNode *node, const char *where)
{
  g_autoptr (GString) sql = g_string_new ("SELECT count(*)");

  for (guint i = pivot->layout.n_keys; i < pivot->layout.n_fields; i++)
    append_aggregate (g_string_append (sql, ", "), &pivot->layout.fields[i], where);
  g_string_append_printf (sql,
                          " FROM (SELECT *, max(1, min(finish, %" G_GINT64_FORMAT
                          ") - max(start, %" G_GINT64_FORMAT ")) AS weight_in_view FROM t) WHERE %s",
                          pivot->slice->range.end_ns, pivot->slice->range.start_ns, where);

  g_autoptr (sqlite3_stmt) row = select_rows (world, sql->str);

  g_assert_cmpint (sqlite3_step (row), ==, SQLITE_ROW);
  g_assert_cmpint (node->n_rows, ==, sqlite3_column_int (row, 0));
  for (guint i = pivot->layout.n_keys; i < pivot->layout.n_fields; i++)
    {
      GbValue value = gb_pivot_get_value (pivot, node, i);
      int column = (int) (i - pivot->layout.n_keys) + 1;
      double expected = sqlite3_column_double (row, column);

      g_assert_cmpint (value.kind == GB_VALUE_EMPTY, ==, sqlite3_column_type (row, column) == SQLITE_NULL);
      if (pivot->layout.fields[i].aggregate == GB_AGGREGATE_AVERAGE ||
          pivot->layout.fields[i].aggregate == GB_AGGREGATE_WEIGHTED)
        g_assert_cmpfloat_with_epsilon (gb_value_to_double (value), expected,
                                        (value.kind == GB_VALUE_INTEGER ? 0.5001 : 1e-9) +
                                          ABS (expected) * 1e-12);
      else if (value.kind != GB_VALUE_EMPTY)
        g_assert_cmpint (value.integer, ==, sqlite3_column_int64 (row, column));
    }
}

static char *
narrow (const GbPivot *pivot, const GbNode *node, const char *where)
{
  const GbColumn *column = pivot->layout.fields[node->level].column;
  GbFormat format = gb_format_new_exact (column->type);
  g_autoptr (GString) key = g_string_new (NULL);

  gb_format_append (key, &format, gb_value_from_cell (node->key), pivot->slice->trace, GB_NOTATION_PLAIN);
  if (node->key == GB_NULL)
    return g_strdup_printf ("%s AND %s IS NULL", where, column->name);
  if (node->kind == GB_NODE_FRAME)
    return g_strdup_printf ("%s AND instr(stack || '/', '%s/') = 1", where, key->str);
  return g_strdup_printf (gb_type_is_numeric (column->type) ? "%s AND %s = %s" : "%s AND %s = '%s'", where,
                          column->name, key->str);
}

static void
check_node (const World *world, GbPivot *pivot, GbNode *node, const char *where)
{
  guint32 n_rows = 0;

  check_values (world, pivot, node, where);
  if (node->holds_rows)
    return;
  g_assert_true (gb_pivot_open (pivot, node, NULL, NULL));
  for (guint32 i = 0; i < node->n_children; i++)
    {
      g_autofree char *narrower = narrow (pivot, node->children[i], where);
      GbValue value = gb_pivot_get_value (pivot, node->children[i], pivot->layout.n_keys);

      check_node (world, pivot, node->children[i], narrower);
      n_rows += node->children[i]->n_rows;
      if (i > 0 && value.kind != GB_VALUE_EMPTY)
        g_assert_cmpfloat (
          gb_value_to_double (gb_pivot_get_value (pivot, node->children[i - 1], pivot->layout.n_keys)), >=,
          gb_value_to_double (value));
    }
  g_assert_cmpuint (n_rows, ==, node->n_rows);
}

static guint
count_innermost (const GbNode *node)
{
  guint count = node->holds_rows;

  for (guint32 i = 0; i < node->n_children; i++)
    count += count_innermost (node->children[i]);
  return count;
}

static void
check_group_by (const World *world, const GbPivot *pivot)
{
  g_autoptr (GString) sql = g_string_new ("SELECT count(*) FROM (SELECT 1 FROM t GROUP BY 'all'");

  for (guint i = 0; i < pivot->layout.n_keys; i++)
    g_string_append_printf (sql, ", %s", pivot->layout.fields[i].column->name);

  g_autoptr (sqlite3_stmt) row = select_rows (world, g_string_append_c (sql, ')')->str);

  sqlite3_step (row);
  if (pivot->layout.n_keys > 0)
    g_assert_cmpuint (count_innermost (pivot->root), ==, sqlite3_column_int (row, 0));
}

static void
test_pivot_matches_group_by (void)
{
  static const int keys[] = { WORD, SMALL, SPAN, STACK, STACK, WIDE };

  for (guint32 seed = 0; seed < 120; seed++)
    {
      World world = new_world (seed);
      g_autoptr (GbSlice) slice =
        gb_slice_new (world.trace, &table, choose_range (&world), (GbFilter){ 0 }, NULL, NULL);
      g_auto (GbLayout) layout = { 0 };

      for (int n_keys = g_rand_int_range (world.random, 0, 4); (int) layout.n_keys < n_keys; layout.n_keys++)
        gb_layout_add (&layout, &columns[PICK (world.random, keys)], GB_AGGREGATE_NONE);
      while (layout.n_fields < layout.n_keys + 3)
        {
          const GbColumn *column = &PICK (world.random, columns);
          GbAggregate aggregate = g_rand_int_range (world.random, GB_AGGREGATE_SUM, GB_N_AGGREGATES);

          if (gb_aggregate_suits (aggregate, column->type))
            gb_layout_add (&layout, column, aggregate);
        }
      layout.fields[layout.n_keys].sort = GB_SORT_DESCENDING;

      g_autoptr (GbPivot) pivot = gb_pivot_new (slice, &layout, NULL, NULL);

      check_node (&world, pivot, pivot->root, "1");
      check_group_by (&world, pivot);
      clear_world (&world);
    }
}

static void
assert_same_rows (const World *world, const char *sql, GbSlice *slice, const guint32 *order)
{
  g_autoptr (sqlite3_stmt) rows = select_rows (world, sql);
  guint32 count = 0;

  for (; sqlite3_step (rows) == SQLITE_ROW; count++)
    if (count >= slice->n_rows ||
        (order != NULL ? order : gb_slice_list_rows (slice))[count] != (guint32) sqlite3_column_int (rows, 0))
      g_error ("row %u differs from %s", count, sql);
  g_assert_cmpuint (count, ==, slice->n_rows);
}

static void
test_row_order_matches_order_by (void)
{
  for (guint32 seed = 0; seed < 30; seed++)
    {
      World world = new_world (seed);
      g_autoptr (GbSlice) slice =
        gb_slice_new (world.trace, &table, choose_range (&world), (GbFilter){ 0 }, NULL, NULL);
      g_auto (GbLayout) layout = { 0 };

      *gb_layout_add (&layout, &columns[WIDE], GB_AGGREGATE_NONE) =
        (GbField){ &columns[WIDE], .sort = GB_SORT_DESCENDING, .sort_priority = 1 };
      gb_layout_add (&layout, &columns[WORD], GB_AGGREGATE_NONE)->sort = GB_SORT_ASCENDING;

      g_autoptr (GbPivot) pivot = gb_pivot_new (slice, &layout, NULL, NULL);

      g_assert_true (gb_pivot_open (pivot, pivot->root, NULL, NULL));
      assert_same_rows (&world, "SELECT id FROM t ORDER BY lower(word), word, wide DESC, id", slice,
                        pivot->root->rows);
      clear_world (&world);
    }
}

/* Each is a query and the same in SQL. An empty cell is "" to a text term, and fails any comparison but "not
 * equal". */
static void
append_term (GRand *random, GString *query, GString *sql)
{
  static const char *const comparisons[] = { "=", "<>", "<", "<=", ">", ">=" };
  static const char *const fixed[][2] = {
    { "word:=ALPHA", "lower(w) = 'alpha'" },
    { "[word]:<>\"\"", "w <> ''" },
    { "[word]:=\"be\"\"ta\"", "w = 'be\"ta'" },
    { "[Word] :~< 'AL'", "w LIKE 'al%'" },
    { "[word]:~>a", "w LIKE '%a'" },
    { "[word]:~=\"bet\"", "w LIKE '%bet%'" },
    { "[word]:~!\"a r\"", "w NOT LIKE '%a r%'" },
    { "[word]:*\"be.?ta|g.*\"", "(w LIKE 'be%ta' OR w LIKE 'g%')" },
    { "[word]:~\"?l*a\"", "w LIKE '_l%a'" },
    { "[word]:$=ray", "w = 'gamma ray'" },
    { "small:=\"\"", "small IS NULL" },
    { "small:-1..2", "coalesce(small BETWEEN -1 AND 2, 0)" },
    { "span:=1.5", "span IS 1500000" },
    { "span:>\"700 us\"", "coalesce(span > 700000, 0)" },
    { "stack:=\"M1!?\"", "instr(coalesce(stack, ''), '/m1!?') > 0" },
    { "stack:=n/a", "stack IS NULL" },
    { "stack:~<\"[Root]/m0!?\"", "instr(coalesce(stack, '') || '/', '[Root]/m0!?/') = 1" },
    { "stack:=\"[Root]/m2!?\"", "stack IS '[Root]/m2!?'" },
  };
  const char *comparison = PICK (random, comparisons);
  int column = PICK (random, ((int[]){ SMALL, WIDE, START, IN_VIEW }));
  int number = g_rand_int_range (random, -3, column == SMALL ? 5 : column == START ? LAST_TIME : 60);

  if (g_rand_boolean (random))
    {
      const char *const *pair = PICK (random, fixed);

      g_string_append (query, pair[0]);
      g_string_append (sql, pair[1]);
      return;
    }
  g_string_append_printf (query, "[%s]:%s%d%s", columns[column].name, comparison, number,
                          column == START || column == IN_VIEW ? "ns" : "");
  g_string_append_printf (sql, "coalesce(%s %s %d, %d)", columns[column].name, comparison, number,
                          g_str_equal (comparison, "<>"));
}

static void
append_query (GRand *random, int depth, GString *query, GString *sql)
{
  static const char *const joiners[][2] = {
    { " AND ", " AND " }, { " ", " AND " }, { " OR ", " OR " }, { " or ", " OR " }
  };

  for (int i = 0, count = g_rand_int_range (random, 1, 4); i < count; i++)
    {
      const char *const *joiner = PICK (random, joiners);
      const char *negation = g_rand_int_range (random, 0, 4) == 0 ? "NOT " : "";

      g_string_append_printf (query, "%s%s", i > 0 ? joiner[0] : "", negation);
      g_string_append_printf (sql, "%s%s(", i > 0 ? joiner[1] : "", negation);
      if (depth > 0 && g_rand_int_range (random, 0, 3) == 0)
        {
          append_query (random, depth - 1, g_string_append_c (query, '('), sql);
          g_string_append_c (query, ')');
        }
      else
        append_term (random, query, sql);
      g_string_append_c (sql, ')');
    }
}

static void
test_queries_match_where (void)
{
  for (guint32 seed = 0; seed < 25; seed++)
    {
      World world = new_world (seed);

      for (int round = 0; round < 40; round++)
        {
          gboolean keep = g_rand_boolean (world.random);
          g_autoptr (GString) text = g_string_new (NULL);
          g_autoptr (GString) sql =
            g_string_new ("SELECT id FROM (SELECT *, coalesce(word, '') AS w FROM t) WHERE (");
          g_autoptr (GError) error = NULL;

          append_query (world.random, 2, text, sql);
          g_string_append_printf (sql, ") = %d ORDER BY id", keep);

          g_autoptr (GbQuery) query = gb_query_parse (text->str, &(GbQueryContext){ &table }, &error);
          g_autoptr (GbSlice) slice =
            gb_slice_new (world.trace, &table, choose_range (&world), (GbFilter){ query, keep }, NULL, NULL);

          g_assert_no_error (error);
          assert_same_rows (&world, sql->str, slice, NULL);
        }
      clear_world (&world);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/sql/pivot-matches-group-by", test_pivot_matches_group_by);
  gb_test_add ("/sql/row-order-matches-order-by", test_row_order_matches_order_by);
  gb_test_add ("/sql/queries-match-where", test_queries_match_where);
  return gb_test_run ();
}
