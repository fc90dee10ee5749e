#include "model/pivot/gb-search.h"
#include "model/pivot/gb-selection.h"
#include "tests/support/gb-fixture.h"

static guint n_builds;

/* CPU 0 is "box/left", and CPU 1 "spare". The nodes are added out of preorder. */
static gboolean
build_places (GbTrace *trace, GbTreeBuilder *builder, GArray *nodes, GError **error)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  guint32 box = gb_tree_builder_add (builder, GB_TREE_NONE, gb_strings_intern (strings, "box"));
  guint32 spare = gb_tree_builder_add (builder, GB_TREE_NONE, gb_strings_intern (strings, "spare"));
  guint32 left = gb_tree_builder_add (builder, box, gb_strings_intern (strings, "left"));

  g_array_append_val (nodes, left);
  g_array_append_val (nodes, spare);
  n_builds++;
  return TRUE;
}

static void
test_column_follows_its_own_tree (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  GbColumn place = { "Place", "1", GB_TYPE_TREE,
                     .from = gb_table_find_column (&gb_table_sampled, "CPU", NULL),
                     .build_tree = build_places };
  GbTable table = gb_table_sampled;
  GbRange range = gb_trace_get_info (trace)->full;
  g_auto (GbLayout) layout = { .n_keys = 1, .first_graphed = 2 };
  g_auto (GbSelection) selection = { 0 };
  GbMatch match;

  table.columns = &place;
  table.n_columns = 1;
  gb_layout_add (&layout, &place, GB_AGGREGATE_NONE);
  gb_layout_add (&layout, &place, GB_AGGREGATE_COUNT);

  g_autoptr (GbSlice) slice = gb_slice_new (trace, &table, range, (GbFilter){ 0 }, NULL, NULL);
  g_autoptr (GbPivot) pivot = gb_pivot_new (slice, &layout, NULL, NULL);
  g_autoptr (GbOutline) outline = gb_outline_new (pivot, &(GbIdMap){ 0 }, NULL, NULL, NULL);

  assert_text (gb_fixture_describe (pivot), "box > left = 1000\nspare = 1000\n");
  g_assert_true (gb_search (pivot, "LEF", NULL, GB_SEARCH_FROM_HERE, &match, NULL, NULL));
  g_assert_true (match.node == pivot->root->children[0]->children[0]);

  gb_selection_set (&selection, pivot->root->children[0]->path, TRUE);
  assert_text (gb_selection_to_query (&selection, outline), "[Place]:~<\"[Root]/box\"");

  static const struct
  {
    const char *query;
    guint32 n_rows;
  } cases[] = { { "Place:~<\"[Root]/box\"", 1000 },
                { "Place:=\"[Root]/box\"", 0 },
                { "Place:=\"[Root]/box/left\"", 1000 },
                { "Place:=\"[Root]\"", 1000 },
                { "Place:~<\"[Root]\"", 2000 },
                { "Place:=box", 1000 },
                { "Place:~=lib", 0 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GbQuery) query = gb_query_parse (cases[i].query, &(GbQueryContext){ &table }, NULL);
      g_autoptr (GbSlice) kept = gb_slice_new (trace, &table, range, (GbFilter){ query, TRUE }, NULL, NULL);

      g_assert_cmpuint (kept->n_rows, ==, cases[i].n_rows);
    }
  g_assert_cmpuint (n_builds, ==, 1);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/forest/column-follows-its-own-tree", test_column_follows_its_own_tree);
  return gb_test_run ();
}
