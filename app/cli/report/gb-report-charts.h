#pragma once

#include "app/cli/report/gb-trace-report.h"

/* An array of GbTraceReportChart: the evidence of each finding, and the trace's CPU time by process and by
 * stack. */
GArray *gb_trace_report_charts_draw (GbTrace *trace, const GbFindings *findings, GError **error);
