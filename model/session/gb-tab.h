/* One tab: a timeline, a stack of graphs, and the history of the changes to them.
 *
 * Signals: "graphs-changed" when graphs came, went or moved; "changed" after that, and after any edit. */
#pragma once

#include "model/session/gb-graph.h"

#define GB_TYPE_TAB (gb_tab_get_type ())
G_DECLARE_FINAL_TYPE (GbTab, gb_tab, GB, TAB, GObject)

typedef enum
{
  GB_SAVE_FOR_THIS_TRACE, /* with its range and the paths of its rows */
  GB_SAVE_FOR_ANY_TRACE,  /* with queries in their place */
  GB_SAVE_AS_SHOWN, /* for this trace, with the selected rows, an opened hot path and the scrolling too */
} GbSaveScope;

/* @state's graphs must be as gb_graph_new() wants them. */
GbTab *gb_tab_new (GbTrace *trace, const GbTabState *state);
GbTabState *gb_tab_save (GbTab *self, GbSaveScope scope);

GbTimeline *gb_tab_get_timeline (GbTab *self);
const char *gb_tab_get_guid (GbTab *self);
const char *gb_tab_get_title (GbTab *self);
void gb_tab_set_title (GbTab *self, const char *title);

/* NULL unless it is a Compare tab, which has one graph: adding another replaces that. Setting is no edit. */
const char *gb_tab_get_comparison (GbTab *self);
void gb_tab_set_comparison (GbTab *self, const char *comparison);

/* Where its widget keeps how far the graphs are scrolled. It starts as saved. */
gint32 *gb_tab_locate_top (GbTab *self);
/* The tab whose question this one answers, while that lives; or NULL. */
GbTab *gb_tab_get_origin (GbTab *self);
void gb_tab_set_origin (GbTab *self, GbTab *origin);

/* Those that Goldbar lacks are among them. */
const GPtrArray *gb_tab_get_graphs (GbTab *self);
/* Before @before, or at the end if that is NULL. */
GbGraph *gb_tab_add_graph (GbTab *self, const GbGraphState *state, GbGraph *before);
void gb_tab_move_graph (GbTab *self, GbGraph *graph, GbGraph *before);
void gb_tab_remove_graph (GbTab *self, GbGraph *graph);
/* Puts a graph of @state in the place of one whose table was defined anew. The tab's history, which holds the
 * old table, ends. */
void gb_tab_renew_graph (GbTab *self, GbGraph *graph, const GbGraphState *state);

/* Back is undo, and forward is redo. */
gboolean gb_tab_can_revert (GbTab *self, GbHistoryDirection direction);
void gb_tab_revert (GbTab *self, GbHistoryDirection direction);
