/* One tab: a timeline, a stack of graphs, and the history of the changes to them.
 *
 * Signals: "graphs-changed" when graphs came, went or moved; "changed" after that, and after any edit. */
#pragma once

#include "model/view/gb-graph.h"

#define GB_TYPE_ANALYSIS (gb_analysis_get_type ())
G_DECLARE_FINAL_TYPE (GbAnalysis, gb_analysis, GB, ANALYSIS, GObject)

typedef enum
{
  GB_SAVE_FOR_THIS_TRACE, /* with its range and the paths of its rows */
  GB_SAVE_FOR_ANY_TRACE,  /* with queries in their place */
} GbSaveScope;

/* @state's graphs must be as gb_graph_new() wants them. */
GbAnalysis *gb_analysis_new (GbTrace *trace, const GbTabState *state);
GbTabState *gb_analysis_save (GbAnalysis *self, GbSaveScope scope);

GbTimeline *gb_analysis_get_timeline (GbAnalysis *self);
const char *gb_analysis_get_guid (GbAnalysis *self);
const char *gb_analysis_get_title (GbAnalysis *self);
void gb_analysis_set_title (GbAnalysis *self, const char *title);

/* NULL unless it is a Compare tab, which has one graph: adding another replaces that. Setting is no edit. */
const char *gb_analysis_get_comparison (GbAnalysis *self);
void gb_analysis_set_comparison (GbAnalysis *self, const char *comparison);

/* The tab whose question this one answers, while that lives; or NULL. */
GbAnalysis *gb_analysis_get_origin (GbAnalysis *self);
void gb_analysis_set_origin (GbAnalysis *self, GbAnalysis *origin);

/* Those that Goldbar lacks are among them. */
const GPtrArray *gb_analysis_get_graphs (GbAnalysis *self);
/* Before @before, or at the end if that is NULL. */
GbGraph *gb_analysis_add_graph (GbAnalysis *self, const GbGraphState *state, GbGraph *before);
void gb_analysis_move_graph (GbAnalysis *self, GbGraph *graph, GbGraph *before);
void gb_analysis_remove_graph (GbAnalysis *self, GbGraph *graph);

/* Back is undo, and forward is redo. */
gboolean gb_analysis_can_revert (GbAnalysis *self, GbHistoryDirection direction);
void gb_analysis_revert (GbAnalysis *self, GbHistoryDirection direction);
