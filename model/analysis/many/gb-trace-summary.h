/* What a list of many traces says of one: its verdict, its findings, and what used its CPUs. It needs no
 * trace, and can be kept in a file. */
#pragma once

#include "model/analysis/findings/gb-finding.h"
#include "model/analysis/health/gb-health.h"

typedef struct
{
  const char *rule;
  const char *rule_title;
  GbUrgency urgency;
  const char *title;
  const char *program; /* may be "" */
} GbSummaryFinding;

typedef struct
{
  const char *program;
  gint64 time_ns;
  double percent; /* of one CPU, over the recorded span */
} GbSummaryProgram;

/* Its texts are those of the GVariant, of which it holds a reference. */
typedef struct
{
  GVariant *variant;
  GbVerdict verdict;
  const char *verdict_title;
  gint64 recorded_ns;
  guint32 n_cpus;
  double busy_percent;       /* negative if nothing tells how busy the machine was */
  double least_busy_percent; /* of a trace of only some processes; else negative */
  GArray *findings;          /* the most urgent first */
  GArray *programs;          /* the busiest first */
  const char **checked_rules;
} GbTraceSummary;

GVariant *gb_trace_summary_make (GbTrace *trace, GCancellable *cancellable, GError **error);

GbTraceSummary *gb_trace_summary_read (GVariant *variant);
/* @summary may be NULL. */
void gb_trace_summary_free (GbTraceSummary *summary);
/* How busy its CPUs were, for people: "7.8", "≥ 7.8" if it has only some processes, or "". */
char *gb_trace_summary_format_busy (const GbTraceSummary *summary);

/* NULL if nothing stands out, or @summary is NULL. */
const GbSummaryFinding *gb_trace_summary_get_top (const GbTraceSummary *summary);
