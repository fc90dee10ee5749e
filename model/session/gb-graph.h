/* One graph of a tab: a table, a preset, and what the user has opened, selected and switched on in it. It
 * keeps a GbView of all that up to date on a worker, and holds the old one until the new is ready.
 *
 * Signals: "changed" when its preset, display or sizes did; "edited" after each change that can be undone;
 * "restored" when an undo or a redo changed it;
 * "started" when a worker begins; "updated" when there is a new view, error or selection; "searched";
 * "scrolled". */
#pragma once

#include "model/profile/gb-profile.h"
#include "model/session/gb-timeline.h"
#include "model/session/gb-view.h"

#define GB_TYPE_GRAPH (gb_graph_get_type ())
G_DECLARE_FINAL_TYPE (GbGraph, gb_graph, GB, GRAPH, GObject)

/* @state must have a whole preset, unless Goldbar lacks its table. */
GbGraph *gb_graph_new (GbTimeline *timeline, const GbGraphState *state);

GbTimeline *gb_graph_get_timeline (GbGraph *self);
const GbGraphState *gb_graph_get_state (GbGraph *self);
/* Both NULL for a graph that Goldbar lacks, which is only kept to be saved again. */
const GbTable *gb_graph_get_table (GbGraph *self);
GbPlan *gb_graph_get_plan (GbGraph *self);

/* NULL until the first is ready. */
GbView *gb_graph_get_view (GbGraph *self);
/* As gb_outline_follow(), from the view before to this one, even if its rows have got new names. */
guint32 gb_graph_follow_line (GbGraph *self, const GbOutline *old, guint32 line);
/* While there is one, the view may be of an earlier state. */
const GError *gb_graph_get_error (GbGraph *self);
/* What gb_filter_explain() says of the view, or the notes on a comparison; may be NULL. */
const char *gb_graph_get_advice (GbGraph *self);
/* Whether the view is behind the state. */
gboolean gb_graph_is_busy (GbGraph *self);
/* Of the pass that the worker is in, in percent; -1 if there is none. */
int gb_graph_get_progress (GbGraph *self);

/* Nothing is computed until the graph is shown, at some width. */
void gb_graph_set_chart_width (GbGraph *self, guint width);
/* Idle top rows then follow the others, if an amount sorts them. Call it before the graph is first shown. */
void gb_graph_put_idle_last (GbGraph *self);

/* From now on it shows this comparison instead of the timeline's trace and range. Call it before the graph is
 * first shown, and with the new plan whenever that changes. */
void gb_graph_set_comparison (GbGraph *self, const GbCompareInput *input, const GbCompareOptions *options);

/* A copy of the preset to change, and then to give to gb_graph_end_edit(). */
GbPreset *gb_graph_begin_edit (GbGraph *self);
void gb_graph_end_edit (GbGraph *self, GbPreset *edited);
/* Shows @preset as it is, with its own filter and choice of series. gb-graph-presets.h keeps the user's. */
void gb_graph_set_preset (GbGraph *self, const GbPreset *preset);
/* It is only kept to be saved, and is no edit. */
void gb_graph_set_maximized (GbGraph *self, gboolean maximized);
void gb_graph_set_minimized (GbGraph *self, gboolean minimized);
void gb_graph_set_display (GbGraph *self, GbDisplay display);
void gb_graph_set_heights (GbGraph *self, gint32 graph_height, gint32 table_height);
/* Switches the GbNodes of one list on in the chart, and those of the other off. */
void gb_graph_set_series (GbGraph *self, const GPtrArray *on, const GPtrArray *off);
/* For undo: restores all of @state but the expansion. It does not count as an edit. */
void gb_graph_restore (GbGraph *self, const GbGraphState *state);

void gb_graph_set_expansion (GbGraph *self, const GbEntry *entry, GbExpansion expansion);
void gb_graph_collapse_all (GbGraph *self);
/* For a process or a thread of a timeline. */
void gb_graph_set_track_expansion (GbGraph *self, guint64 path, GbExpansion expansion);

/* With the next view, opens the heaviest rows, and in a stack each frame with more than half of it. The last
 * is selected. */
void gb_graph_open_heaviest (GbGraph *self);
/* That spares a group of one row, whose details would replace those of a finding. This selects any. */
void gb_graph_select_heaviest (GbGraph *self);
/* The same further down, once the first view is there. It selects nothing, and leaves nothing to be saved. */
void gb_graph_show_hot_path (GbGraph *self);

const GbSelection *gb_graph_get_selection (GbGraph *self);
/* The selection to change in place; gb_graph_end_select() must follow. */
GbSelection *gb_graph_begin_select (GbGraph *self);
void gb_graph_end_select (GbGraph *self);
/* Selects the time of the bar of @row, of the present view, and makes that row the focus. */
void gb_graph_pick (GbGraph *self, guint32 row);
/* The same for a box of a timeline. */
void gb_graph_pick_focus (GbGraph *self, GbRange time, const GbFocus *focus);
/* The first and the last lane in sight. */
void gb_graph_scroll_lanes (GbGraph *self, guint32 first, guint32 last);

const GbFlameOptions *gb_graph_get_flame_options (GbGraph *self);
void gb_graph_set_flame_options (GbGraph *self, const GbFlameOptions *options);

/* The path of the row that the keyboard is on, shared by table and legend; 0 for none. */
guint64 gb_graph_get_cursor (GbGraph *self);
void gb_graph_set_cursor (GbGraph *self, guint64 path);
/* Also has the table scroll there. The row must be among the view's lines. */
void gb_graph_scroll_to (GbGraph *self, guint64 path);

/* The table and the legend tell the path of their first row in sight, so that it can be saved. */
void gb_graph_set_top (GbGraph *self, gboolean of_legend, guint64 path);
/* The saved one, until an up-to-date view has shown it, or the user selects a row; else 0. */
guint64 gb_graph_get_wanted_top (GbGraph *self, gboolean of_legend);
/* Where a widget keeps how far it is scrolled. It starts as saved. */
gint32 *gb_graph_locate_offset (GbGraph *self, GbOffset offset);

/* Searches from the cursor, then reveals and selects the match. The view has it when "searched" is emitted.
 */
void gb_graph_search (GbGraph *self, const char *text, GbSearchStep step);
