#pragma once

#include "model/base/gb-job.h"
#include "model/session/gb-graph.h"
#include "model/session/gb-row-remap.h"

/* What is to be done with the heaviest row. Whatever the user does to the rows first ends it. */
typedef enum
{
  GB_HEAVIEST_NONE,
  GB_HEAVIEST_SELECT,
  GB_HEAVIEST_SELECT_ANY,
  GB_HEAVIEST_SHOW,
  GB_HEAVIEST_SHOWN, /* it is shown anew if the frames get other names */
} GbHeaviestStep;

struct _GbGraph
{
  GObject parent_instance;
  GbTimeline *timeline;
  GbGraphState *state;
  const GbTable *table;
  GbPlan *plan;
  GbSelection selection;
  guint64 cursor;
  char **trail;    /* as a request has it, until the cursor's row is found */
  guint64 tops[2]; /* of the table, and of the legend */
  guint64 wanted_tops[2];
  gint32 offsets[GB_N_OFFSETS];
  guint64 picked;
  GbFocus picked_focus;
  GbHeaviestStep heaviest;
  GbIdMap shown_path; /* the expansion that shows it, which is not the user's until they go on from it */
  GbLanePage lane_page;
  GbFlameOptions flame;
  guint chart_width;
  gboolean puts_idle_last;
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
} GbRefreshTurn;

/* Asks for a new view. */
void gb_graph_refresh (GbGraph *self, GbRefreshTurn urgency);
/* Takes @preset, and counts as an edit. */
void gb_graph_take_preset (GbGraph *self, GbPreset *preset);

/* gb-graph-heaviest.c */
void gb_graph_request_heaviest (GbGraph *self, GbViewRequest *request);
/* For a new view. Returns whether the table is to scroll to the cursor. */
gboolean gb_graph_accept_heaviest (GbGraph *self);
void gb_graph_end_heaviest (GbGraph *self);

/* gb-graph-place.c */
/* For a new graph. */
void gb_graph_load_place (GbGraph *self, const GbGraphState *state);
/* Adds the selected rows, the cursor, an opened hot path and how far it is scrolled to @state. */
void gb_graph_save_place (GbGraph *self, GbGraphState *state);
/* Opens and selects the rows that @state has, and scrolls to its cursor. If that row has another name by now,
 * @trail leads to it; it may be NULL. */
void gb_graph_restore_place (GbGraph *self, const GbGraphState *state, char *const *trail);
/* For a new view. Returns whether the table is to scroll to the cursor. */
gboolean gb_graph_accept_place (GbGraph *self);
