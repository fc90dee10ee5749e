/* Callers, callees and inverted stacks of random recursive stacks, against lists of strings. */
#include "model/pivot/gb-group-query.h"
#include "model/pivot/gb-stack-export.h"
#include "model/session/gb-row-remap.h"
#include "model/session/gb-state-to-query.h"
#include "tests/support/gb-fixture.h"

#define N_SEEDS 6
#define N_SAMPLES 250
#define MOST_FRAMES 7

/* With a separator in one name, and one module's name the start of another's. */
static const char *const functions[] = { "a.dll!f", "a.dll!g", "b.dll!f", "b.dll!operator/", "a.dll2!f" };
static const char *const frames_in_focus[] = { "a.dll!f", "b.dll!operator/", "a.dll", "B.DLL", "absent.dll" };

typedef struct
{
  guint cpu;
  guint n_frames;
  guint frames[MOST_FRAMES];
} Sample;

/* The sample at millisecond 1 + its index. */
static Sample samples[N_SAMPLES];
/* Added to each name, as symbols would change it. */
static const char *name_suffix = "";

static gboolean
build_tree (GbTrace *trace, GbTreeBuilder *builder, GArray *nodes, GError **error)
{
  GbStrings *strings = gb_trace_get_strings (trace);

  for (guint i = 0; i < N_SAMPLES; i++)
    {
      guint32 node = samples[i].n_frames > 0
                       ? gb_tree_builder_add (builder, GB_TREE_NONE, gb_strings_intern (strings, "[Root]"))
                       : GB_TREE_NONE;

      for (guint frame = 0; frame < samples[i].n_frames; frame++)
        {
          g_autofree char *name = g_strconcat (functions[samples[i].frames[frame]], name_suffix, NULL);

          node = gb_tree_builder_add (builder, node, gb_strings_intern (strings, name));
        }
      g_array_append_val (nodes, node);
    }
  return TRUE;
}

static void
compute_index (GbBatch *batch, gint64 *cells)
{
  const gint64 *times = gb_batch_get (batch, batch->table->end);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = times[i] / MS (1) - 1;
}

enum
{
  CPU,
  STACK,
  INDEX,
  N_COLUMNS
};

static GbColumn columns[N_COLUMNS] = {
  [STACK] = { "Stack", "1", GB_TYPE_TREE, .compute = compute_index, .build_tree = build_tree },
  [INDEX] = { "Index", "2", GB_TYPE_NUMBER, .compute = compute_index, .usual_aggregate = GB_AGGREGATE_SUM },
};
static GbTable table;

static GbTrace *
make_trace (guint32 seed)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  GRand *random = g_rand_new_with_seed (seed);

  table = gb_table_sampled;
  columns[CPU] = *gb_table_find_column (&table, "CPU", NULL);
  table.columns = columns;
  table.n_columns = N_COLUMNS;
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  for (guint i = 0; i < N_SAMPLES; i++)
    {
      samples[i] = (Sample){ g_rand_int_range (random, 0, 2), g_rand_int_range (random, 0, MOST_FRAMES + 1) };
      for (guint frame = 0; frame < samples[i].n_frames; frame++)
        samples[i].frames[frame] = g_rand_int_range (random, 0, (gint32) (2 + seed % 4));
      gb_write_sample (writer, ON (samples[i].cpu, i + 1), 101, APP, 0);
    }
  g_rand_free (random);
  return gb_fixture_open (writer);
}

static gboolean
is_focus (const char *name, const char *focus)
{
  g_auto (GStrv) parts = g_strsplit (name, "!", 2);

  return g_ascii_strcasecmp (name, focus) == 0 || g_ascii_strcasecmp (parts[0], focus) == 0;
}

/* ";frame;frame", or NULL if the sample lacks the focus. */
static char *
read_plainly (const Sample *sample, GbWalk walk)
{
  gboolean goes_up = walk.kind == GB_WALK_INVERTED || walk.kind == GB_WALK_CALLERS;
  const char *names[MOST_FRAMES + 1];
  guint count = sample->n_frames + 1;
  guint at = 0;

  if (sample->n_frames == 0)
    return walk.focus == NULL ? g_strdup (";n/a") : NULL;
  for (guint i = 0; i < count; i++)
    names[goes_up ? count - 1 - i : i] = i > 0 ? functions[sample->frames[i - 1]] : "[Root]";
  while (walk.focus != NULL && at < count && !is_focus (names[at], walk.focus))
    at++;
  if (at == count)
    return NULL;

  GString *text = g_string_new (NULL);

  if (walk.focus != NULL)
    g_string_printf (text, ";%s", walk.focus);
  while (walk.focus != NULL && at < count && is_focus (names[at], walk.focus))
    at++;
  for (; at < count; at++)
    g_string_append_printf (text, ";%s", names[at]);
  return g_string_free (text, FALSE);
}

typedef struct
{
  GbTrace *trace;
  GbPlan *plan;
  GbPivot *pivot;
  GbRange range;
  char *keys[N_SAMPLES]; /* ";key;frame;frame;", as the pivot should group each sample; NULL for none */
} Case;

static void
assert_filter_keeps (const Case *test, const GbNode *node, const gboolean *is_under)
{
  g_autoptr (GString) text = g_string_new ("NOT Index:100..119 AND ");

  gb_group_query_append_rows (text, test->pivot, node);

  g_autoptr (GbQuery) query = gb_query_parse (text->str, &(GbQueryContext){ &table }, NULL);
  g_autoptr (GbSlice) kept =
    gb_slice_new (test->trace, &table, test->range, (GbFilter){ query, TRUE }, NULL, NULL);
  const gint64 *indices = gb_slice_load (kept, &columns[INDEX], NULL, NULL);
  guint32 n_shown = 0;

  /* A filter on a key above the stack also keeps the rows that the walk hides. */
  for (guint32 i = 0; i < kept->n_rows; i++)
    {
      n_shown += is_under[indices[i]];
      if (!is_under[indices[i]] && (test->keys[indices[i]] != NULL || strstr (text->str, "[Stack]") != NULL))
        g_error ("%s keeps sample %d", text->str, (int) indices[i]);
    }
  g_assert_cmpuint (n_shown, ==, node->n_rows);
}

/* @prefix ends in "$" once the stack has ended. */
static void
check_node (const Case *test, GbNode *node, const char *prefix)
{
  guint field = test->pivot->layout.n_keys;
  gboolean is_under[N_SAMPLES];
  guint32 count = 0;
  gint64 sum = 0;
  gint64 last = GB_NULL;

  for (guint i = 0; i < N_SAMPLES; i++)
    if ((is_under[i] = test->keys[i] != NULL && g_str_has_prefix (test->keys[i], prefix)))
      {
        count++;
        sum += last = i;
      }
  g_assert_cmpuint (node->n_rows, ==, count);
  g_assert_cmpint (gb_pivot_get_value (test->pivot, node, field).integer, ==, sum);
  g_assert_cmpint (gb_pivot_get_value (test->pivot, node, field + 1).integer, ==, last);
  if (node->parent != NULL)
    assert_filter_keeps (test, node, is_under);

  g_assert_true (gb_pivot_open (test->pivot, node, NULL, NULL));
  g_assert_cmpuint (node->n_listed, ==, node->holds_rows ? count : 0);
  for (guint32 i = 0; i < node->n_listed; i++)
    {
      const GbLine line = { .node = node, .is_row = TRUE, .row = node->rows[i] };

      g_assert_true (is_under[gb_line_get_value (test->pivot, &line, field).integer]);
      g_assert_true (i == 0 || node->rows[i - 1] < node->rows[i]);
    }
  for (guint32 i = 0; i < node->n_children; i++)
    {
      GbNode *child = node->children[i];
      const GbField *key = &test->pivot->layout.fields[child->level];
      g_autoptr (GString) below = g_string_new (prefix);

      if (child->kind != GB_NODE_ITSELF)
        {
          gb_pivot_append_key (test->pivot, child, &key->cell_format, GB_NOTATION_PLAIN, below);
          g_string_append_c (below, ';');
        }
      if (key->column->type == GB_TYPE_TREE && !child->has_callees)
        g_string_append (below, "$;");
      check_node (test, child, below->str);
      count -= child->n_rows;
    }
  g_assert_true (node->holds_rows || count == 0);
}

static guint
count_matching_nodes (const GbPivot *pivot, const GbNode *node, const char *text)
{
  guint count =
    node->kind == GB_NODE_FRAME &&
    strstr (gb_strings_get (gb_trace_get_strings (pivot->slice->trace), node->name), text) != NULL;

  for (guint32 i = 0; i < node->n_children; i++)
    count += count_matching_nodes (pivot, node->children[i], text);
  return count;
}

/* In a pivot that is still closed, a search must come by each match that the open one has. */
static void
check_search (const Case *test, const char *text)
{
  g_autoptr (GbPivot) closed = gb_plan_make_pivot (test->plan, test->trace, test->range, NULL);
  g_auto (GbIdMap) found = { 0 };
  GbEntry entry = { closed->root };
  GbMatch match;

  do
    {
      g_assert_true (
        gb_search (closed, text, &(GbLine){ &entry, entry.node }, GB_SEARCH_NEXT, &match, NULL, NULL));
      entry.node = (GbNode *) match.node;
    }
  while (match.node != NULL && (*gb_id_map_slot (&found, match.path))++ == 0);
  g_assert_cmpuint (found.size, ==, count_matching_nodes (test->pivot, test->pivot->root, text));
}

static void
check_folded (const Case *test)
{
  g_autoptr (GString) text = g_string_new ("\n");
  g_autoptr (GHashTable) sums = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GbDataWriter) writer = gb_data_writer_new (GB_DATA_JSON, text);
  guint n_lines = 0;

  g_assert_true (
    gb_stack_export_write (test->pivot, &test->plan->layout, GB_STACKS_FOLDED, "", writer, NULL));
  for (guint i = 1; i < N_SAMPLES; i++)
    if (test->keys[i] != NULL)
      g_hash_table_insert (
        sums, test->keys[i],
        GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (sums, test->keys[i])) + i));
  g_string_replace (text, "CPU ", "", 0);
  for (guint i = 1; i < N_SAMPLES; i++)
    if (test->keys[i] != NULL)
      {
        g_autoptr (GString) line = g_string_new (test->keys[i]);

        g_string_replace (line, ";[Root]", "", 0);
        g_string_replace (line, ";$", "", 0);
        line->str[0] = '\n';
        g_string_append_printf (g_string_truncate (line, line->len - 1), " %u\n",
                                GPOINTER_TO_UINT (g_hash_table_lookup (sums, test->keys[i])));
        assert_holds (text->str, line->str);
      }
  for (gsize i = 1; i < text->len; i++)
    n_lines += text->str[i] == '\n';
  g_assert_cmpuint (n_lines, ==, g_hash_table_size (sums));
}

static GbPreset *
make_preset (GbWalk walk, gboolean cpu_is_first)
{
  GbPreset *preset = gb_preset_new ("Test");

  gb_preset_add_column (preset, &columns[STACK], 0, GB_ZONE_KEYS);
  gb_preset_set_walk (preset, 0, walk);
  gb_preset_add_column (preset, &columns[CPU], cpu_is_first ? 0 : 1, GB_ZONE_KEYS);
  gb_preset_add_column (preset, &columns[INDEX], G_MAXUINT, GB_ZONE_DATA);
  gb_preset_get_column (preset, gb_preset_add_column (preset, &columns[INDEX], G_MAXUINT, GB_ZONE_DATA))
    ->aggregate = GB_AGGREGATE_MAX;
  return preset;
}

static void
check_walk (GbTrace *trace, GbWalk walk, guint32 seed)
{
  gboolean cpu_is_first = seed % 2;
  guint first = seed % 3 == 0 ? 40 : 0;
  g_autoptr (GbPreset) preset = make_preset (walk, cpu_is_first);

  gb_preset_add_filter (preset, &table, "Index:100..119", FALSE);

  g_autoptr (GbPlan) plan = gb_plan_new (preset, &table);
  GbRange range = { MS (first) + MS (1) / 2, MS (1000) };
  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, trace, range, NULL);
  Case test = { trace, plan, pivot, range };

  for (guint i = first; i < N_SAMPLES; i++)
    {
      g_autofree char *frames = read_plainly (&samples[i], walk);

      if (frames != NULL && (i < 100 || i > 119))
        test.keys[i] = cpu_is_first ? g_strdup_printf (";%u%s;$;", samples[i].cpu, frames)
                                    : g_strdup_printf ("%s;$;%u;", frames, samples[i].cpu);
    }
  check_node (&test, pivot->root, ";");
  check_search (&test, "!g");
  check_search (&test, "a.dll");
  check_folded (&test);
  for (guint i = 0; i < N_SAMPLES; i++)
    g_free (test.keys[i]);
}

static void
test_walks_match_lists (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GbTrace) trace = make_trace (seed);

      g_test_message ("seed %u", seed);
      for (GbWalkKind kind = 0; kind < GB_N_WALK_KINDS; kind++)
        for (gsize i = 0; i < (gb_walk_has_focus (kind) ? G_N_ELEMENTS (frames_in_focus) : 1); i++)
          check_walk (trace, gb_walk_new (kind, frames_in_focus[i]), seed);
    }
}

static GbPreset *
save_and_load (const GbPreset *preset, const char *part_of_xml)
{
  g_autoptr (GbProfile) profile = gb_profile_new ();

  gb_profile_put_preset (profile, gb_table_sampled.guid, preset, FALSE);

  g_autofree char *xml = gb_profile_to_xml (profile);
  g_autoptr (GbProfile) loaded = gb_profile_parse (xml, strlen (xml), NULL);

  assert_holds (xml, part_of_xml);
  return gb_preset_copy (gb_profile_find_preset (loaded, gb_table_sampled.guid, preset->name)->preset);
}

static void
test_profiles_keep_walks (void)
{
  static const char *const written[] = { "GraphChartType=\"Flame\"", "gb:StackView=\"Inverted\"",
                                         "gb:StackView=\"Callees\"",
                                         "gb:StackView=\"Callers\" gb:StackViewOf=\"a.dll!operator&lt;\"" };

  for (GbWalkKind kind = 0; kind < GB_N_WALK_KINDS; kind++)
    {
      g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process,Stack", "Count");
      GbWalk walk = gb_walk_new (kind, "a.dll!operator<");

      preset->chart_type = GB_CHART_FLAME;
      gb_preset_set_walk (preset, 1, walk);

      g_autoptr (GbPreset) loaded = save_and_load (preset, written[kind]);
      g_autoptr (GbPlan) plan = gb_plan_new (loaded, &gb_table_sampled);

      g_assert_true (gb_preset_equal (loaded, preset));
      g_assert_true (gb_walk_equal (plan->layout.fields[1].walk, walk));
      g_assert_cmpuint (plan->notes->len, ==, 0);
    }
}

static void
test_misplaced_walks_are_plain (void)
{
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process,Stack", "Count");

  gb_preset_get_column (preset, 0)->walk = GB_WALK_INVERTED;
  gb_preset_get_column (preset, 1)->walk = GB_WALK_CALLERS;

  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_sampled);

  g_assert_cmpint (gb_layout_get_walk (&plan->layout).kind, ==, GB_WALK_PLAIN);
}

static void
test_open_rows_go_into_queries (void)
{
  g_autoptr (GbTrace) trace = make_trace (3);
  GbRange range = gb_trace_get_info (trace)->full;

  for (GbWalkKind kind = GB_WALK_INVERTED; kind < GB_N_WALK_KINDS; kind++)
    {
      g_autoptr (GbPreset) preset = make_preset (gb_walk_new (kind, "a.dll"), FALSE);
      g_autoptr (GbPlan) plan = gb_plan_new (preset, &table);
      g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, trace, range, NULL);
      GbViewRequest *request = gb_view_request_new (trace, plan, range, 100);
      GbNode *node = pivot->root;

      for (guint depth = 0; depth < 3; depth++)
        {
          g_assert_true (gb_pivot_open (pivot, node, NULL, NULL));
          node = node->children[node->children[0]->has_callees ? 0 : 1];
          *gb_id_map_slot (&request->expansion, node->path) = GB_EXPANSION_OPEN;
        }

      g_autoptr (GbView) opened = gb_view_compute (request, NULL, NULL, NULL);

      gb_expansion_to_query (preset, opened);

      g_autoptr (GbPlan) baked = gb_plan_new (preset, &table);
      g_autoptr (GbView) restored =
        gb_view_compute (gb_view_request_new (trace, baked, range, 100), NULL, NULL, NULL);

      g_assert_cmpuint (restored->outline->n_entries, ==, opened->outline->n_entries);
      for (guint32 i = 0; i < opened->outline->n_entries; i++)
        g_assert_cmpuint (restored->outline->entries[i].node->path, ==,
                          opened->outline->entries[i].node->path);
    }
}

static void
test_zoom_survives_new_names (void)
{
  g_autoptr (GbTrace) trace = make_trace (3);
  g_autoptr (GbTrace) edition = gb_trace_new_edition (trace);
  g_autoptr (GbPreset) preset = make_preset (gb_walk_new (GB_WALK_CALLEES, "b.dll"), FALSE);
  GbRange range = gb_trace_get_info (trace)->full;

  preset->chart_type = GB_CHART_FLAME;

  g_autoptr (GbPlan) plan = gb_plan_new (preset, &table);
  g_autoptr (GbView) old = gb_view_compute (gb_view_request_new (trace, plan, range, 1000), NULL, NULL, NULL);
  const GbNode *zoomed = old->outline->pivot->root->children[0]->children[0];
  GbViewRequest *request = gb_view_request_new (edition, plan, range, 1000);

  name_suffix = "::Named";

  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, edition, range, NULL);
  g_autoptr (GbRowRemap) remap = gb_row_remap_new (old->outline, pivot, request, NULL, NULL);

  gb_flame_options_zoom_to (&request->flame, zoomed);
  gb_row_remap_carry_zoom (remap, &request->flame);

  g_autoptr (GbView) renamed = gb_view_compute (request, NULL, NULL, NULL);
  const GbNode *renamed_node = renamed->chart->flame->boxes[renamed->chart->flame->zoomed].node;

  name_suffix = "";
  g_assert_cmpuint (renamed->chart->flame->zoomed, ==, 2);
  g_assert_cmpuint (renamed_node->path, !=, zoomed->path);
  g_assert_cmpint (renamed_node->values[0].integer, ==, zoomed->values[0].integer);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/walk/walks-match-lists", test_walks_match_lists);
  gb_test_add ("/walk/profiles-keep-walks", test_profiles_keep_walks);
  gb_test_add ("/walk/misplaced-walks-are-plain", test_misplaced_walks_are_plain);
  gb_test_add ("/walk/open-rows-go-into-queries", test_open_rows_go_into_queries);
  gb_test_add ("/walk/zoom-survives-new-names", test_zoom_survives_new_names);
  return gb_test_run ();
}
