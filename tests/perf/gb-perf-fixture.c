#include "tests/perf/gb-perf-fixture.h"

#include "model/table/gb-format.h"
#include "model/table/gb-table-registry.h"

GbTrace *
gb_perf_fixture_open (const char *text)
{
  static guint count;
  g_autofree char *name = g_strdup_printf ("recording-%u", count++);
  g_autofree char *path = gb_test_write (name, text, -1);

  return gb_fixture_open_path (path);
}

GbSlice *
gb_perf_fixture_slice (GbTrace *trace, const char *table)
{
  g_autoptr (GError) error = NULL;
  GbSlice *slice = gb_slice_new (trace, gb_tables_find (table, NULL), gb_trace_get_info (trace)->full,
                                 (GbFilter){ 0 }, NULL, &error);

  g_assert_no_error (error);
  return slice;
}

static const GbColumn *
find_column (const GbSlice *slice, const char *name)
{
  g_autoptr (GError) error = NULL;
  const GbColumn *column = gb_table_find_column (slice->table, name, &error);

  g_assert_no_error (error);
  return column;
}

const gint64 *
gb_perf_fixture_load (GbSlice *slice, const char *column)
{
  g_autoptr (GError) error = NULL;
  const gint64 *cells = gb_slice_load (slice, find_column (slice, column), NULL, &error);

  g_assert_no_error (error);
  return cells;
}

static void
append_cell (GString *out, GbSlice *slice, const char *column, guint32 row)
{
  GbType type = find_column (slice, column)->type;
  GbFormat format = gb_format_new_exact (type);
  gint64 cell = gb_perf_fixture_load (slice, column)[row];

  if (cell != GB_NULL && (type == GB_TYPE_TIMESTAMP || type == GB_TYPE_DURATION))
    g_string_append_printf (out, "%.9g", (double) cell / GB_NS_PER_MS);
  else if (cell != GB_NULL)
    gb_format_append (out, &format, gb_value_from_cell (cell), slice->trace, GB_NOTATION_PLAIN);
}

char *
gb_perf_fixture_list (GbTrace *trace, const char *table, const char *columns)
{
  g_autoptr (GbSlice) slice = gb_perf_fixture_slice (trace, table);
  g_auto (GStrv) names = g_strsplit (columns, ",", -1);
  GString *out = g_string_new (NULL);

  for (guint32 row = 0; row < slice->n_rows; row++)
    for (guint i = 0; names[i] != NULL; i++)
      {
        append_cell (out, slice, names[i], row);
        g_string_append_c (out, names[i + 1] != NULL ? '|' : '\n');
      }
  g_string_replace (out, "[kernel.kallsyms]", "kernel", 0);
  return g_string_free (out, FALSE);
}

static void
append_selected (sqlite3_stmt *row, gpointer out)
{
  for (int i = 0; i < sqlite3_column_count (row); i++)
    {
      const char *text = gb_store_cell_text (row, i);

      g_string_append_printf (out, "%s%c", text != NULL ? text : "",
                              i + 1 < sqlite3_column_count (row) ? '|' : '\n');
    }
}

char *
gb_perf_fixture_select (GbTrace *trace, const char *sql)
{
  GString *out = g_string_new (NULL);

  g_assert_true (gb_store_select (gb_trace_get_store (trace), sql, append_selected, out, NULL));
  return g_string_free (out, FALSE);
}

char *
gb_perf_fixture_list_defects (const GbTrace *trace)
{
  GString *out = g_string_new (NULL);
  guint n_defects;
  const GbDefect *defects = gb_trace_get_defects (trace, &n_defects);

  for (guint i = 0; i < n_defects; i++)
    g_string_append_printf (out, "%s %" G_GUINT64_FORMAT "\n", gb_defect_get_name (defects[i].kind),
                            defects[i].count);
  return g_string_free (out, FALSE);
}
