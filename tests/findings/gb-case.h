/* A written trace for a rule to judge, with the programs of gb-schedule.h. */
#pragma once

#include "app/demo/gb-etl-windows.h"
#include "model/analysis/rules/gb-findings.h"
#include "tests/support/gb-schedule.h"

#define BY(pid, ms, ...) ((GbAuthor){ AT (ms), pid, (pid) + 1, __VA_ARGS__ })

typedef struct
{
  GbEtlWriter *writer;
  GbEtlSession *session;
} GbCase;

GbCase gb_case_new (guint32 n_cpus);
GbCase gb_case_new_with (const GbWriterOptions *options);

/* A sample each millisecond after @from_ms, up to @to_ms. @tid is one more than its process's id. */
void gb_case_run (GbCase *story, guint32 cpu, guint32 tid, gint64 from_ms, gint64 to_ms,
                  const guint64 *frames);

/* These end @story. */
char *gb_case_save (GbCase *story, const char *name, gint64 end_ms);
GbFindings *gb_case_judge (GbCase *story, gint64 end_ms);

/* Also asserts that each finding's first figure is a total of the table that proves it. */
GbFindings *gb_case_judge_trace (GbTrace *trace);

/* A line for each finding: "rule program urgency from-to", in milliseconds. */
char *gb_case_list (const GbFindings *findings);
/* Of the first finding. */
char *gb_case_get_figure (const GbFindings *findings, const char *name);

#define assert_verdict(story, end_ms, expected)                                                              \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autoptr (GbFindings) verdict = gb_case_judge (story, end_ms);                                          \
    assert_text (gb_case_list (verdict), expected);                                                          \
  }                                                                                                          \
  G_STMT_END

#define assert_figure(findings, name, expected) assert_text (gb_case_get_figure (findings, name), expected)

static inline const GbFinding *
gb_case_get_first (const GbFindings *findings)
{
  g_assert_cmpuint (findings->items->len, >, 0);
  return findings->items->pdata[0];
}
