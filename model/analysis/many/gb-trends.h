/* Which of many traces stand out from the rest, and which findings recur. docs/many-traces.md has the rules.
 */
#pragma once

#include "model/analysis/many/gb-trace-summary.h"

/* With fewer, there is no "rest". */
#define GB_FEWEST_COMPARED 3

typedef struct
{
  guint trace;
  const char *measure; /* "finding", "busy_percent" or "program_percent" */
  const char *subject; /* the rule or the program; else NULL */
  double value;        /* these two are NAN for a finding */
  double median;
  char *text;
} GbOutlier;

typedef struct
{
  const char *rule;
  const char *title;
  const char *program; /* NULL for the rule as a whole */
  GbUrgency urgency;   /* the highest */
  GArray *traces;      /* guints */
  guint n_checked;     /* the traces that have the events which the rule reads */
} GbRecurrence;

typedef struct
{
  const char *program;
  gint64 time_ns;
  double percent; /* of the CPU time that all programs used */
  guint n_traces;
  guint busiest_trace;
  gint64 most_ns; /* in that one */
} GbProgramTotal;

typedef struct
{
  GArray *outliers;    /* by trace */
  GArray *recurrences; /* the most urgent first, and then the commonest */
  GArray *programs;    /* GbProgramTotals, the busiest first */
} GbTrends;

/* @summaries has a GbTraceSummary or NULL for each trace, and must outlive the result. */
GbTrends *gb_trends_new (const GPtrArray *summaries);
void gb_trends_free (GbTrends *trends);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbTrends, gb_trends_free)
