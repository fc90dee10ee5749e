#pragma once

#include "model/base/gb-job.h"
#include "model/session/gb-graph.h"
#include "model/session/gb-row-remap.h"

struct _GbGraph
{
  GObject parent_instance;
  GbTimeline *timeline;
  GbGraphState *state;
  const GbTable *table;
  GbPlan *plan;
  GbSelection selection;
  guint64 cursor;
  guint64 picked;
  GbLanePage lane_page;
  GbFlameOptions flame;
  guint chart_width;
  GbCompareInput compared;
  GbCompareOptions compare_options;
  char *search_text; /* until a view answers it */
  GbSearchStep search_step;
  guint search_serial;

  GbView *view;
  GbRowRemap *remap; /* from the view before, if that was of another edition */
  GError *error;
  char *advice;
  /* One job runs at a time, as the next reuses its pivot. */
  GbJob *job;
  gboolean is_stale;
  gboolean was_expanded;
  guint start_source;
};

typedef enum
{
  GB_AFTER_THIS_JOB, /* the job under way is still of use */
  GB_INSTEAD_OF_THIS_JOB,
} GbUrgency;

/* Asks for a new view. */
void gb_graph_refresh (GbGraph *self, GbUrgency urgency);
/* Takes @preset, and counts as an edit. */
void gb_graph_take_preset (GbGraph *self, GbPreset *preset);
