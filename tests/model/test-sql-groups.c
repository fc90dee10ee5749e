/* GROUP BY must give what the pivot gives, for keys and aggregates that a seed chooses in each table. */
#include "app/demo/gb-demo.h"
#include "model/pivot/gb-pivot.h"
#include "model/sql/gb-sql-names.h"
#include "tests/support/gb-ask-sql.h"

#define ROUNDS_PER_TABLE 8
#define MOST_KEYS 2

typedef gboolean (*Suits) (GbType type);

static gboolean
is_key (GbType type)
{
  return type == GB_TYPE_TEXT || type == GB_TYPE_ID;
}

static gboolean
is_amount (GbType type)
{
  return type == GB_TYPE_NUMBER || type == GB_TYPE_DURATION || type == GB_TYPE_SIZE ||
         type == GB_TYPE_TIMESTAMP;
}

static guint
choose_column (GRand *random, const GbTable *table, Suits suits)
{
  guint column;

  do
    column = g_rand_int_range (random, 0, (gint32) table->n_columns);
  while (!suits (table->columns[column].type));
  return column;
}

static void
append_cell (GString *line, const GbPivot *pivot, GbType type, GbValue value)
{
  GbFormat format = gb_format_new_exact (type);

  gb_format_append (line, &format, value, pivot->slice->trace, GB_NOTATION_PLAIN);
  g_string_append (line, value.kind == GB_VALUE_EMPTY ? "-" : "");
}

static void
list_groups (GbPivot *pivot, GbNode *node, guint level, const char *keys, GPtrArray *lines)
{
  g_assert_true (gb_pivot_open (pivot, node, NULL, NULL));
  for (guint32 i = 0; i < node->n_children; i++)
    {
      GbNode *child = node->children[i];
      g_autoptr (GString) line = g_string_new (keys);

      append_cell (line, pivot, pivot->layout.fields[level].column->type, gb_value_from_cell (child->key));
      g_string_append_c (line, '|');
      if (level + 1 < pivot->layout.n_keys)
        list_groups (pivot, child, level + 1, line->str, lines);
      else
        {
          append_cell (line, pivot, GB_TYPE_NUMBER, gb_pivot_get_value (pivot, child, level + 1));
          g_ptr_array_add (lines, g_strconcat (line->str, "\n", NULL));
        }
    }
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static char *
sort_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  qsort (lines, g_strv_length (lines), sizeof *lines, compare_lines);
  return g_strjoinv ("\n", lines);
}

/* Returns the number of groups. */
static guint
compare_once (GRand *random, GbSlice *slice)
{
  /* The pivot's sum of nothing is 0, where SQL's is NULL. */
  static const struct
  {
    GbAggregate aggregate;
    const char *before;
    const char *after;
  } choices[] = { { GB_AGGREGATE_SUM, "coalesce(sum(", "), 0)" },
                  { GB_AGGREGATE_MIN, "min(", ")" },
                  { GB_AGGREGATE_UNIQUE, "count(DISTINCT ", ")" },
                  { GB_AGGREGATE_COUNT, "count(coalesce(", ", 0))" } };
  const GbTable *table = slice->table;
  g_autofree char *name = gb_sql_name_for (table->name);
  g_auto (GStrv) names = gb_sql_name_columns (table);
  g_autoptr (GString) sql = g_string_new ("SELECT ");
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (8, g_free, TRUE);
  g_auto (GbLayout) layout = { 0 };
  guint n_keys = g_rand_int_range (random, 1, MOST_KEYS + 1);
  guint choice = g_rand_int_range (random, 0, G_N_ELEMENTS (choices));
  guint amount = choose_column (random, table, is_amount);

  for (guint i = 0; i < n_keys; i++)
    {
      guint key = choose_column (random, table, is_key);

      gb_layout_add (&layout, &table->columns[key], GB_AGGREGATE_NONE);
      g_string_append_printf (sql, "\"%s\", ", names[key]);
    }
  gb_layout_add (&layout, &table->columns[amount], choices[choice].aggregate);
  layout.n_keys = n_keys;
  layout.first_graphed = layout.n_fields;
  g_string_append_printf (sql, "%s\"%s\"%s FROM %s GROUP BY %s", choices[choice].before, names[amount],
                          choices[choice].after, name, n_keys == 1 ? "1" : "1, 2");
  g_test_message ("%s", sql->str);

  g_autoptr (GbPivot) pivot = gb_pivot_new (slice, &layout, NULL, NULL);

  list_groups (pivot, pivot->root, 0, "", lines);

  g_autofree char *by_pivot = g_strjoinv ("", (char **) lines->pdata);
  g_autofree char *by_sql = ask_sql (slice->trace, sql->str);
  g_autofree char *expected = sort_lines (by_pivot);

  assert_text (sort_lines (by_sql), expected);
  return lines->len;
}

static void
test_groups (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");
  g_autoptr (GPtrArray) tables = gb_sql_list_tables ();
  g_autoptr (GRand) random = g_rand_new_with_seed (g_test_thorough () ? g_test_rand_int () : 1);
  guint n_groups = 0;

  g_assert_true (gb_demo_write (path, NULL));

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  for (guint i = 0; i < tables->len; i++)
    {
      g_autoptr (GbSlice) slice =
        gb_slice_new (trace, tables->pdata[i], gb_trace_get_info (trace)->full, (GbFilter){ 0 }, NULL, NULL);

      for (guint round = 0; round < ROUNDS_PER_TABLE; round++)
        n_groups += compare_once (random, slice);
    }
  g_assert_cmpuint (n_groups, >, 100);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/sql/groups-equal-the-pivot", test_groups);
  return gb_test_run ();
}
