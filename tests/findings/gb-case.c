#include "tests/findings/gb-case.h"

#include "model/session/gb-evidence.h"
#include "model/tables/gb-resource-tables.h"

GbCase
gb_case_new (guint32 n_cpus)
{
  GbEtlWriter *writer = new_schedule (n_cpus);

  return (GbCase){ writer, gb_etl_session_new (writer) };
}

GbCase
gb_case_new_with (const GbWriterOptions *options)
{
  GbEtlWriter *writer = gb_fixture_new (options);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "a.exe");
  return (GbCase){ writer, gb_etl_session_new (writer) };
}

void
gb_case_run (GbCase *story, guint32 cpu, guint32 tid, gint64 from_ms, gint64 to_ms, const guint64 *frames)
{
  for (gint64 ms = from_ms + 1; ms <= to_ms; ms++)
    gb_fixture_add_sample (story->writer, ON (cpu, ms), tid - 1, tid, frames);
}

char *
gb_case_save (GbCase *story, const char *name, gint64 end_ms)
{
  g_autoptr (GbEtlWriter) writer = g_steal_pointer (&story->writer);
  g_autoptr (GbEtlSession) session = g_steal_pointer (&story->session);

  gb_write_machine (writer, AT (end_ms), "box", 9);

  g_autoptr (GBytes) bytes = gb_etl_session_finish (session, MS (end_ms));

  return gb_test_write (name, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

static gboolean
shows_total (const GbPivot *pivot, gint64 total)
{
  for (guint field = pivot->layout.n_keys; field < pivot->layout.n_fields; field++)
    {
      GbValue value = gb_pivot_get_value (pivot, pivot->root, field);

      if (value.kind == GB_VALUE_INTEGER && value.integer == total)
        return TRUE;
    }
  return FALSE;
}

static void
check_proofs (GbTrace *trace, const GbLibrary *library, const GbFinding *finding)
{
  for (guint i = 0; i < finding->n_evidence; i++)
    {
      const GbEvidence *evidence = &finding->evidence[i];
      g_autoptr (GbPreset) preset = gb_evidence_make_preset (evidence, library);

      /* A graph has the Idle row beside those that were measured. */
      if (evidence->scope.skips_idle && evidence->scope.filter == NULL)
        gb_preset_add_filter (preset, evidence->scope.table,
                              evidence->scope.table == &gb_table_sampled ? "[Process]:=\"Idle (0)\""
                                                                         : "[New Process]:=\"Idle (0)\"",
                              FALSE);

      g_autoptr (GbPlan) plan = gb_plan_new (preset, evidence->scope.table);
      g_autoptr (GbPivot) pivot =
        gb_plan_make_pivot (plan, trace, gb_evidence_get_view_range (evidence), NULL);

      g_assert_null (plan->warning);
      g_assert_cmpuint (pivot->root->n_rows, >, 0);
      /* Growth is no total, but the difference of two. */
      if (i == 0 && evidence->scope.table != &gb_table_snapshots &&
          !shows_total (pivot, g_array_index (finding->figures, GbFigure, 0).integer))
        g_error ("no total of its table is the first figure of “%s”", finding->title);
    }
}

GbFindings *
gb_case_judge_trace (GbTrace *trace)
{
  g_autoptr (GError) error = NULL;
  GbFindings *findings = gb_findings_new (trace, NULL, &error);
  GbLibrary *library = gb_library_new ();

  g_assert_no_error (error);
  for (guint i = 0; i < findings->items->len; i++)
    {
      const GbFinding *finding = findings->items->pdata[i];
      GbFigureKind kind = g_array_index (finding->figures, GbFigure, 0).kind;

      g_assert_false (gb_text_is_empty (finding->title) || gb_text_is_empty (finding->summary) ||
                      gb_text_is_empty (finding->next_step));
      g_assert_true (kind == GB_FIGURE_COUNT || kind == GB_FIGURE_DURATION || kind == GB_FIGURE_SIZE);
      check_proofs (trace, library, finding);
    }
  gb_library_free (library);
  return findings;
}

GbFindings *
gb_case_judge (GbCase *story, gint64 end_ms)
{
  static guint n_cases;
  g_autofree char *name = g_strdup_printf ("case-%u.etl", n_cases++);
  g_autofree char *path = gb_case_save (story, name, end_ms);
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  return gb_case_judge_trace (trace);
}

char *
gb_case_list (const GbFindings *findings)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < findings->items->len; i++)
    {
      const GbFinding *finding = findings->items->pdata[i];

      g_string_append_printf (
        list, "%s %s %s %d-%d\n", finding->rule, finding->program != NULL ? finding->program : "-",
        gb_urgency_get_name (finding->urgency), (int) (finding->range.start_ns / GB_NS_PER_MS),
        (int) (finding->range.end_ns / GB_NS_PER_MS));
    }
  return g_string_free (list, FALSE);
}

char *
gb_case_get_figure (const GbFindings *findings, const char *name)
{
  const GbFigure *figure = gb_finding_get_figure (gb_case_get_first (findings), name);

  return figure != NULL ? gb_figure_format (figure) : NULL;
}
