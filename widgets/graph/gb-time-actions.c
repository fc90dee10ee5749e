#include "widgets/graph/gb-time-actions.h"
#include "model/session/gb-follow.h"
#include "model/tables/gb-table-precise.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/graph/gb-tab-page.h"

#define DATA_KEY "gb-time-actions"
#define ZOOM_STEP 2.0
#define PAN_SHARE 4

typedef struct
{
  GbWorkspace *workspace;
  GbTab *own_tab;
  GbTimeline *timeline;
  const GbTimelineState *state;
  GtkMenuButton *range_button;
  GActionMap *actions;
} Tab;

static Tab *
get_tab (gpointer page)
{
  return g_object_get_data (page, DATA_KEY);
}

static gint64
find_zoom_center (const GbTimelineState *state)
{
  GbRange around = gb_range_is_set (state->selection) &&
                       gb_range_touches (state->range, state->selection.start_ns, state->selection.end_ns)
                     ? state->selection
                     : state->range;

  return state->hover_ns != GB_NULL ? state->hover_ns
                                    : CLAMP (around.start_ns + gb_range_length (around) / 2,
                                             state->range.start_ns, state->range.end_ns);
}

static void
on_zoom_in (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gb_timeline_scale (get_tab (page)->timeline, 1 / ZOOM_STEP, find_zoom_center (get_tab (page)->state));
}

static void
on_zoom_out (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gb_timeline_scale (get_tab (page)->timeline, ZOOM_STEP, find_zoom_center (get_tab (page)->state));
}

static void
on_pan (GSimpleAction *action, GVariant *direction, gpointer page)
{
  gb_timeline_pan (get_tab (page)->timeline, gb_range_length (get_tab (page)->state->range) / PAN_SHARE *
                                               g_variant_get_int32 (direction));
}

static void
on_zoom_to_selection (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const Tab *tab = get_tab (page);

  gb_timeline_zoom_to (tab->timeline, tab->state->selection);
  gb_timeline_select (tab->timeline, GB_NO_RANGE);
}

static void
on_zoom_in_new_tab (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gb_workspace_duplicate_tab (get_tab (page)->workspace, get_tab (page)->own_tab,
                              get_tab (page)->state->selection);
}

static void
on_unzoom (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gb_timeline_unzoom (get_tab (page)->timeline);
}

static void
on_back (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const Tab *tab = get_tab (page);
  G_GNUC_UNUSED g_autoptr (GObject) alive = g_object_ref (page);

  if (gb_timeline_can_go (tab->timeline, GB_HISTORY_BACK))
    gb_timeline_go (tab->timeline, GB_HISTORY_BACK);
  else
    gb_follow_back (tab->workspace, tab->own_tab);
}

/* About the thread in the graph that has the focus. */
static void
on_why (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  GbGraphPanel *panel = gb_tab_page_get_focused (page);
  const GbView *view = panel != NULL ? gb_graph_get_view (gb_graph_panel_get_graph (panel)) : NULL;

  if (gb_follow_why (get_tab (page)->workspace, get_tab (page)->own_tab,
                     view != NULL ? &view->focus : &GB_NO_FOCUS) == NULL)
    gb_tell (page, _ ("The trace names no thread that ended this wait, so the chain ends here"), NULL);
}

static void
on_forward (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gb_timeline_go (get_tab (page)->timeline, GB_HISTORY_FORWARD);
}

static void
on_type_range (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gtk_menu_button_popup (get_tab (page)->range_button);
}

static void
on_clear_selection (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gb_timeline_select (get_tab (page)->timeline, GB_NO_RANGE);
}

static void
on_highlight (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gb_timeline_highlight (get_tab (page)->timeline, get_tab (page)->state->selection);
}

static void
on_clear_highlight (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gb_timeline_highlight (get_tab (page)->timeline, GB_NO_RANGE);
}

static void
on_wall_clock (GSimpleAction *action, GVariant *state, gpointer page)
{
  gb_timeline_set_wall_clock (get_tab (page)->timeline, g_variant_get_boolean (state));
}

static void
update (GtkWidget *page)
{
  const Tab *tab = get_tab (page);
  const GbTraceInfo *info = gb_trace_get_info (tab->state->trace);
  gboolean has_span = gb_range_length (tab->state->selection) > 0;
  gboolean is_zoomed = gb_range_length (tab->state->range) < gb_range_length (info->full);

  gb_ui_enable (tab->actions, "zoom-to-selection", has_span);
  gb_ui_enable (tab->actions, "zoom-in-new-tab", has_span && tab->workspace != NULL);
  gb_ui_enable (tab->actions, "highlight", gb_range_is_set (tab->state->selection));
  gb_ui_enable (tab->actions, "clear-selection", gb_range_is_set (tab->state->selection));
  gb_ui_enable (tab->actions, "clear-highlight", gb_range_is_set (tab->state->highlight));
  gb_ui_enable (tab->actions, "why",
                tab->workspace != NULL && gb_table_is_recorded (&gb_table_precise, tab->state->trace));
  gb_ui_enable (tab->actions, "zoom-out", is_zoomed);
  gb_ui_enable (tab->actions, "unzoom", is_zoomed);
  gb_ui_enable (tab->actions, "back",
                gb_timeline_can_go (tab->timeline, GB_HISTORY_BACK) ||
                  (tab->workspace != NULL && gb_follow_can_go_back (tab->workspace, tab->own_tab)));
  gb_ui_enable (tab->actions, "forward", gb_timeline_can_go (tab->timeline, GB_HISTORY_FORWARD));
  gb_ui_enable (tab->actions, "wall-clock", info->start_unix_ns != GB_NULL);
  gb_ui_set_state (tab->actions, "wall-clock", g_variant_new_boolean (tab->state->wall_clock));
}

void
gb_time_actions_add (GtkWidget *page, GbWorkspace *workspace, GbTab *own_tab, GtkMenuButton *range_button)
{
  static const GActionEntry entries[] = {
    { "zoom-in", on_zoom_in },
    { "zoom-out", on_zoom_out },
    { "pan", on_pan, "i" },
    { "zoom-to-selection", on_zoom_to_selection },
    { "zoom-in-new-tab", on_zoom_in_new_tab },
    { "unzoom", on_unzoom },
    { "back", on_back },
    { "why", on_why },
    { "forward", on_forward },
    { "type-range", on_type_range },
    { "clear-selection", on_clear_selection },
    { "highlight", on_highlight },
    { "clear-highlight", on_clear_highlight },
    { "wall-clock", NULL, NULL, "false", on_wall_clock },
  };
  GbTimeline *timeline = gb_tab_get_timeline (own_tab);
  Tab tab = { workspace,    own_tab,
              timeline,     gb_timeline_get (timeline),
              range_button, gb_ui_add_actions (page, "tab", entries, G_N_ELEMENTS (entries)) };

  g_object_set_data_full (G_OBJECT (page), DATA_KEY, g_memdup2 (&tab, sizeof tab), g_free);
  gb_signal_follow (timeline, "changed", update, page);
  update (page);
}
