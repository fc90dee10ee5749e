/* All that `report --each` says of many traces. */
#pragma once

#include "app/cli/gb-each.h"
#include "model/analysis/many/gb-trends.h"

typedef struct
{
  GPtrArray *traces;    /* GbEachTraces, the most urgent first */
  GPtrArray *summaries; /* for each a GbTraceSummary, or NULL */
  GbTrends *trends;
  guint32 top; /* the most rows of each part; 0 for the usual number */
} GbOverview;

/* What a flat file has a row for. */
typedef enum
{
  GB_OVERVIEW_TRACES,
  GB_OVERVIEW_OUTLIERS,
  GB_OVERVIEW_RECURRING,
  GB_OVERVIEW_PROGRAMS,
  GB_N_OVERVIEW_PARTS
} GbOverviewPart;

/* As scripts name them; NULL-terminated. */
extern const char *const gb_overview_part_names[];

/* The identity of the question whose answers gb_trace_summary_make() gives. */
#define GB_SUMMARY_QUESTION "summary"

GbOverview *gb_overview_ask (char **operands, const GbEachOptions *each, GError **error);
/* Takes over @traces, whose answers are summaries. */
GbOverview *gb_overview_new (GPtrArray *traces);
void gb_overview_free (GbOverview *overview);

/* The parts in the order in which people read them. */
extern const GbOverviewPart gb_overview_order[GB_N_OVERVIEW_PARTS];

/* How many rows of @part are shown. */
guint gb_overview_count (const GbOverview *overview, GbOverviewPart part, guint *n_left_out);
const GbEachTrace *gb_overview_get_trace (const GbOverview *overview, guint index);

/* A part as people read it. */
typedef struct
{
  const char *heading;
  const char *silence; /* what it means that there are no rows */
  guint n_columns;
  guint n_numbers;  /* the first columns */
  GPtrArray *cells; /* the header first */
  GArray *traces;   /* for each row, the index of the trace that it names */
  char *more;       /* says how many rows are left out; may be NULL */
} GbOverviewTable;

void gb_overview_tabulate (const GbOverview *overview, GbOverviewPart part, GbOverviewTable *table);
void gb_overview_table_clear (GbOverviewTable *table);

void gb_overview_write_json (GString *out, const GbOverview *overview);
void gb_overview_write_flat (GString *out, const GbOverview *overview, GbOverviewPart part, gboolean is_csv);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbOverview, gb_overview_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbOverviewTable, gb_overview_table_clear)
