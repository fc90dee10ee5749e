/* The forms of `report`. Each takes GbTraceReports. */
#pragma once

#include "app/cli/report/gb-overview.h"
#include "app/cli/report/gb-trace-report.h"

/* What a flat file has a row for. */
typedef enum
{
  GB_TRACE_REPORT_FINDINGS,
  GB_TRACE_REPORT_TRACES,
  GB_TRACE_REPORT_PROCESSES,
  GB_TRACE_REPORT_STACKS,
  GB_TRACE_REPORT_WAITS,
  GB_N_TRACE_REPORT_PARTS
} GbTraceReportPart;

/* As scripts name them; NULL-terminated. */
extern const char *const gb_trace_report_part_names[];

void gb_trace_reports_write_text (GString *out, const GPtrArray *reports);
void gb_trace_reports_write_html (GString *out, const GPtrArray *reports);
void gb_overview_write_text (GString *out, const GbOverview *overview);
void gb_overview_write_html (GString *out, const GbOverview *overview);
void gb_trace_reports_write_json (GString *out, const GPtrArray *reports);
void gb_trace_reports_write_flat (GString *out, const GPtrArray *reports, GbTraceReportPart part,
                                  gboolean is_csv);
