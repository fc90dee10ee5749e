/* A preset bound to a table: the columns and queries that can be used, and what had to be left out.
 * Immutable and reference-counted. */
#pragma once

#include "model/profile/gb-preset.h"

typedef struct
{
  const GbTable *table;
  GbPreset *preset;
  GbLayout layout;
  GbQuery *filter; /* each may be NULL */
  GbQuery *initially_open;
  GbQuery *initially_on;

  GbSeriesLimit limit;
  GArray *highlights; /* GbColorRules; each is NULL if there are none */
  GArray *colors;
  GPtrArray *notes;          /* sentences on all that was left out */
  const char *lacking_shown; /* the note on visible data columns, or NULL */
  char *warning;             /* the sentences on what changes the numbers, or NULL */
  GbPivot *custom; /* NULL unless it only shows this custom pivot. Its preset is then not to be edited. */
} GbPlan;

GbPlan *gb_plan_new (const GbPreset *preset, const GbTable *table);
/* The columns of a custom @pivot: the keys scroll, and the data stays in sight. */
GbPlan *gb_plan_new_custom (GbPivot *pivot);
GbPlan *gb_plan_ref (GbPlan *plan);
void gb_plan_unref (GbPlan *plan);

/* For after an outline or a chart is made: fails if a regular expression gave up in the expansion or
 * selection query. One in the filter fails the slice. */
gboolean gb_plan_check (const GbPlan *plan, GError **error);

/* A pivot that shares nothing with any other. */
GbPivot *gb_plan_make_pivot (const GbPlan *plan, GbTrace *trace, GbRange range, GError **error);
/* "CPU Usage (Sampled), trace.etl", with the title of its walk if it has one. */
char *gb_plan_describe (const GbPlan *plan, const GbTrace *trace);

static inline GbFilter
gb_plan_get_filter (const GbPlan *plan)
{
  return (GbFilter){ plan->filter, plan->preset->filter_keeps, plan->preset->parameters };
}

/* The percent by which a total of CPU shares, Idle included, is short of 100 because CPUs logged no switch;
 * 0 if that is little, or @pivot has no such total. */
int gb_plan_measure_unseen_time (const GbPlan *plan, const GbPivot *pivot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPlan, gb_plan_unref)
