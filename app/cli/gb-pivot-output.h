/* Prints a pivot. */
#pragma once

#include "app/cli/gb-cli.h"
#include "model/base/gb-grid.h"
#include "model/pivot/gb-stack-export.h"
#include "model/profile/gb-plan.h"

#define GB_NO_LIMIT G_MAXUINT32

typedef struct
{
  guint32 depth;      /* levels; each frame of a stack is one */
  guint32 top;        /* children of the total */
  guint32 top_below;  /* children of any other row */
  double least_share; /* below the first level: of the rows that are not idle */
} GbLimits;

/* Limits that keep the output short enough for a person to read. */
extern const GbLimits gb_limits_for_reading;
/* From the values of --depth and --top, which may be NULL. */
gboolean gb_limits_parse (GbLimits *limits, const char *depth, const char *top, GbOutput output,
                          GError **error);

/* Says, on standard error, if the table was not recorded or the trace lost data. */
void gb_report_gaps (const GbTrace *trace, const GbTable *table);
/* Says why the filter of @plan may not keep what its user expects. */
void gb_report_filter (GbTrace *trace, const GbPlan *plan, GbRange range);
/* Both of these. */
void gb_report_rows (GbTrace *trace, const GbPlan *plan, GbRange range);
void gb_report_absence (const GbTrace *trace, const GbTable *table);
void gb_report_damage (const GbTrace *trace);

/* An array of the expressions of the fields from @first up to @end. */
void gb_pivot_output_add_fields (GbDataWriter *writer, const char *name, const GbLayout *layout, guint first,
                                 guint end);
/* The first row of a text, in a grid with a column for all keys and one for each data field. */
void gb_pivot_output_add_header (GbGrid *grid, const GbLayout *layout, const GbTrace *trace);
/* An array of its start and its end. */
void gb_pivot_output_add_range (GbDataWriter *json, const char *name, GbRange range);

/* Also reports the gaps. */
gboolean gb_pivot_output_answer (GbTrace *trace, const GbPlan *plan, GbRange range, GbOutput output,
                                 const GbLimits *limits, GError **error);
gboolean gb_pivot_output_stacks (GbTrace *trace, const GbPlan *plan, GbRange range, GbStackFormat format,
                                 GError **error);
