/* The findings as a whole: of the demo, of real traces and of random ones, and their way into a workspace. */
#include "app/demo/gb-demo.h"
#include "model/analysis/findings/gb-hot-path.h"
#include "model/analysis/findings/gb-stretches.h"
#include "model/base/gb-text.h"
#include "model/session/gb-evidence.h"
#include "model/session/gb-issues.h"
#include "tests/findings/gb-case.h"

#define DEMO_FINDINGS                                                                                        \
  "long-wait explorer.exe high 2000-3068\nhandle-leak Sensors.exe medium 0-6000\nheap-leak Browser.exe "     \
  "medium 0-6000\n"

static GbTrace *
open_demo (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");

  g_assert_true (gb_demo_write (path, NULL));
  return gb_fixture_open_path (path);
}

static GbFindings *
settle (GbIssues *issues)
{
  while (gb_issues_is_busy (issues))
    g_main_context_iteration (NULL, TRUE);
  g_assert_no_error (gb_issues_get_error (issues));
  return gb_issues_get_findings (issues);
}

static void
test_demo (void)
{
  g_autoptr (GbTrace) trace = open_demo ();
  g_autoptr (GbFindings) findings = gb_case_judge_trace (trace);

  assert_text (gb_case_list (findings), DEMO_FINDINGS);
  g_assert_cmpstr (gb_case_get_first (findings)->title, ==, "explorer.exe waited 1.068 s for Scanner.exe");
  assert_figure (findings, "filter_driver", "scanfilter.sys");
  assert_figure (findings, "waited_for", "203.0.113.80:443");
}

static void
test_real_traces (void)
{
  static const char *const cases[][2] = {
    { "traces/perfview/net.4.5.2.x64.etl", "busy-process Test.x64.exe medium 3100-8200\n" },
    { "traces/s4/WindowsUpdate.etl", "lost-data - medium 0-643543\n" },
    { "traces/filtrace/diskio.etl", "" },
    { "traces/perfview/gcevents.etl", "" },
    { "traces/etl-parser/ShutdownPerfDiagLogger.etl", "" },
    { "traces/s4/CldFlt2-unflushed.etl", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = gb_test_find_shared (cases[i][0]);

      if (path == NULL)
        return;

      g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
      g_autoptr (GbFindings) findings = gb_case_judge_trace (trace);

      assert_text (gb_case_list (findings), cases[i][1]);
    }
}

static char *
describe_cursor (GbGraph *graph)
{
  const GbView *view = gb_fixture_settle (graph);
  GbLine line =
    gb_outline_get_line (view->outline, gb_outline_find (view->outline, gb_graph_get_cursor (graph)));
  GString *text = g_string_new (NULL);

  gb_line_append_cell (view->outline->pivot, gb_view_get_layout (view), &line, line.node->level,
                       GB_NOTATION_PLAIN, text);
  return g_string_free (text, FALSE);
}

static void
test_proofs_open (void)
{
  static const char *const ends[] = { "Running", "ntoskrnl.exe!ObpCreateHandle",
                                      "ntdll.dll!RtlAllocateHeap" };
  g_autoptr (GbTrace) trace = open_demo ();
  g_autoptr (GbWorkspace) workspace = gb_workspace_new (trace);
  g_autoptr (GbFindings) findings = gb_case_judge_trace (trace);

  /* The first opens in a workspace with no tabs. */
  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      GbTab *tab = gb_evidence_open (workspace, findings->items->pdata[i]);
      GbGraph *graph = gb_tab_get_graphs (tab)->pdata[0];

      gb_graph_set_chart_width (graph, 600);
      assert_text (describe_cursor (graph), ends[i]);
    }

  GbTab *first = gb_workspace_get_tabs (workspace)->pdata[0];

  g_assert_true (gb_evidence_open (workspace, gb_case_get_first (findings)) == first);
  gb_timeline_zoom_to (gb_tab_get_timeline (first), (GbRange){ 0, MS (1) });
  g_assert_true (gb_evidence_open (workspace, gb_case_get_first (findings)) != first);
}

static void
test_proofs_get_symbols (void)
{
  g_autoptr (GbTrace) trace = open_demo ();
  g_autoptr (GbTrace) unnamed = gb_trace_new_edition (trace);

  gb_trace_set_modules (unnamed, NULL);

  g_autoptr (GbWorkspace) workspace = gb_workspace_new (unnamed);
  g_autoptr (GbFindings) before = gb_case_judge_trace (unnamed);
  g_autoptr (GbFindings) after = gb_case_judge_trace (trace);
  GbGraph *edited = gb_tab_get_graphs (gb_evidence_open (workspace, before->items->pdata[1]))->pdata[0];
  GbGraph *graph = gb_tab_get_graphs (gb_evidence_open (workspace, before->items->pdata[2]))->pdata[0];
  GbPreset *preset = gb_graph_begin_edit (edited);

  gb_text_set (&preset->filter, "[Count]:>0");
  gb_graph_end_edit (edited, preset);
  gb_graph_set_chart_width (graph, 600);
  assert_text (describe_cursor (graph), "ntdll.dll!?");
  gb_workspace_set_trace (workspace, trace);
  gb_fixture_settle (graph);
  gb_evidence_renew_tabs (workspace, after);
  assert_text (describe_cursor (graph), "ntdll.dll!RtlAllocateHeap");
  g_assert_cmpstr (gb_graph_get_state (edited)->preset->filter, ==, "[Count]:>0");
}

static void
test_editions_and_cancelling (void)
{
  g_autoptr (GbTrace) trace = open_demo ();
  g_autoptr (GbTrace) unnamed = gb_trace_new_edition (trace);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  gb_trace_set_modules (unnamed, NULL);

  g_autoptr (GbWorkspace) workspace = gb_workspace_new (unnamed);

  /* One that ends while it works calls nothing back. */
  g_object_unref (gb_issues_new (workspace));

  g_autoptr (GbIssues) issues = gb_issues_new (workspace);

  assert_text (gb_case_list (settle (issues)), DEMO_FINDINGS);
  assert_figure (settle (issues), "filter_driver", "scanfilter.sys");
  g_assert_cmpstr (gb_case_get_first (settle (issues))->stack->pdata[0], ==, "ntdll.dll!?");
  gb_workspace_set_trace (workspace, trace);
  g_assert_nonnull (gb_issues_get_findings (issues));
  g_assert_cmpstr (gb_case_get_first (settle (issues))->stack->pdata[0], ==, "ntdll.dll!RtlUserThreadStart");

  g_cancellable_cancel (cancellable);
  g_assert_null (gb_findings_new (trace, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* Random bursts with random stacks. */
static GbTrace *
open_random (GRand *random)
{
  static const guint64 modules[] = { APP, LIB, NET };
  GbCase story = gb_case_new (2);

  for (guint32 cpu = 0; cpu < 2; cpu++)
    for (gint64 ms = 0, length_ms; ms < 2500; ms += length_ms + g_rand_int_range (random, 0, 40))
      {
        guint64 frames[5] = { 0 };

        for (gint32 i = g_rand_int_range (random, 1, 5); i-- > 0;)
          frames[i] = modules[(gsize) g_rand_int_range (random, 0, 2) * g_rand_int_range (random, 1, 3)] + 1;
        length_ms = g_rand_int_range (random, 1, 500);
        gb_case_run (&story, cpu, 101 + 100 * g_rand_int_range (random, 0, 2), ms, ms + length_ms, frames);
      }

  g_autofree char *path = gb_case_save (&story, "random.etl", 3000);

  return gb_fixture_open_path (path);
}

static void
check_hot_path (GbRuleRun *run, const GbScope *scope)
{
  g_autoptr (GbRanking) stacks = gb_ranking_new (run, scope, "Stack", NULL, "Count");
  const GbTree *tree = gb_trace_get_stack_tree (run->trace);
  GbRank hot = gb_hot_path_find (run, scope, "Stack", "Count");
  GbRank deepest = { GB_NULL };

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      gint64 total = 0;

      for (guint i = 0; i < stacks->ranks->len; i++)
        total += gb_tree_contains (tree, node, gb_ranking_get (stacks, i).key)
                   ? gb_ranking_get (stacks, i).total
                   : 0;
      if (2 * total > stacks->all.total)
        deepest = (GbRank){ node, .total = total };
    }
  g_assert_cmpint (hot.key, ==, deepest.key);
  g_assert_cmpint (hot.total, ==, deepest.total);
}

static void
test_random_traces (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (11);
  guint n_findings = 0;

  for (guint round = 0; round < 12; round++)
    {
      g_autoptr (GbTrace) trace = open_random (random);
      g_autoptr (GbFindings) findings = gb_case_judge_trace (trace);
      g_autoptr (GStringChunk) texts = g_string_chunk_new (64);
      GbRuleRun run = { trace, findings->span, .texts = texts };
      GbScope scope = { &gb_table_sampled, { g_rand_int_range (random, 0, MS (1000)), MS (2400) + 7 } };
      g_autoptr (GArray) stretches =
        gb_stretches_find (&run, &scope, "Process", "Weight (in view)", 0.5, MS (100));

      for (guint i = 0; i < stretches->len; i++)
        {
          const GbStretch *stretch = &g_array_index (stretches, GbStretch, i);
          GbScope own = gb_scope_narrow (&run, (GbScope){ scope.table, stretch->range }, "Process",
                                         gb_say_name (&run, stretch->key));

          g_assert_cmpint (stretch->amount_ns, ==,
                           gb_rank_first (&run, &own, NULL, "Weight (in view)").total);
          g_assert_cmpfloat (gb_stretch_get_level (stretch), >=, 0.4);
          check_hot_path (&run, &own);
        }
      g_assert_no_error (run.error);
      n_findings += findings->items->len;
    }
  g_assert_cmpuint (n_findings, >, 3);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/findings/demo", test_demo);
  gb_test_add ("/findings/real-traces", test_real_traces);
  gb_test_add ("/findings/proofs-open", test_proofs_open);
  gb_test_add ("/findings/editions-and-cancelling", test_editions_and_cancelling);
  gb_test_add ("/findings/random-traces", test_random_traces);
  gb_test_add ("/findings/proofs-get-symbols", test_proofs_get_symbols);
  return gb_test_run ();
}
