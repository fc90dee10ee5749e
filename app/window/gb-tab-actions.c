/* The window's actions on tabs and panes. */
#include "app/window/gb-trace-chooser.h"
#include "app/window/gb-workspace-view-private.h"
#include "model/session/gb-compare-setup.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/panes/gb-explorer.h"

/* A closed tab keeps its views, and their memory. */
#define MOST_REOPENED 10

static GbWorkspace *
get_workspace (gpointer view)
{
  return GB_WORKSPACE_VIEW (view)->workspace;
}

static GbTab *
get_tab (gpointer view)
{
  return gb_workspace_get_current (get_workspace (view));
}

static void
on_new (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_workspace_add_tab (get_workspace (view));
}

static void
on_duplicate (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_workspace_duplicate_tab (get_workspace (view), get_tab (view),
                              gb_timeline_get (gb_tab_get_timeline (get_tab (view)))->range);
}

static void
compare_with (gpointer view, const char *path)
{
  gb_compare_open_tab (get_workspace (view), gb_workspace_view_get_graph (view), path);
}

static void
on_compare_traces (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_choose_trace (view, compare_with);
}

static void
on_compare_ranges (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  compare_with (view, NULL);
}

static void
rename_tab (gpointer view, const char *title)
{
  gb_tab_set_title (get_tab (view), title);
}

static void
on_rename (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_ask_name (view, _ ("Rename Tab"), gb_tab_get_title (get_tab (view)), _ ("_Rename"), rename_tab);
}

static void
on_previous (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  GbTab *last = GB_WORKSPACE_VIEW (view)->last_tab;

  if (g_ptr_array_find ((GPtrArray *) gb_workspace_get_tabs (get_workspace (view)), last, NULL))
    gb_workspace_set_current (get_workspace (view), last);
}

void
gb_workspace_view_close_tabs (GbWorkspaceView *self, const GPtrArray *tabs)
{
  GPtrArray *closed = g_ptr_array_new_with_free_func (g_object_unref);

  g_ptr_array_extend (closed, (GPtrArray *) tabs, (GCopyFunc) (GCallback) g_object_ref, NULL);
  if (self->closed_tabs->len == MOST_REOPENED)
    g_ptr_array_remove_index (self->closed_tabs, 0);
  g_ptr_array_add (self->closed_tabs, closed);
  for (guint i = 0; i < closed->len; i++)
    {
      const GPtrArray *graphs = gb_tab_get_graphs (closed->pdata[i]);

      gb_workspace_remove_tab (self->workspace, closed->pdata[i]);
      for (guint j = 0; j < graphs->len; j++)
        gb_graph_set_chart_width (graphs->pdata[j], 0);
    }
  gb_ui_enable (self->actions, "reopen-tabs", TRUE);
  gb_tell (self, ngettext ("Tab closed", "Tabs closed", closed->len), "win.reopen-tabs");
}

static void
on_close (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  adw_tab_view_close_page (GB_WORKSPACE_VIEW (view)->tabs,
                           adw_tab_view_get_selected_page (GB_WORKSPACE_VIEW (view)->tabs));
}

static void
on_close_all (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_workspace_view_close_tabs (view, gb_workspace_get_tabs (get_workspace (view)));
}

static void
on_reopen (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  GbWorkspaceView *self = view;
  g_autoptr (GPtrArray) closed = g_ptr_array_steal_index (self->closed_tabs, self->closed_tabs->len - 1);

  for (guint i = 0; i < closed->len; i++)
    gb_workspace_insert_tab (self->workspace, closed->pdata[i], G_MAXUINT);
  gb_ui_enable (self->actions, "reopen-tabs", self->closed_tabs->len > 0);
}

static void
on_undo (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_tab_revert (get_tab (view), GB_HISTORY_BACK);
}

static void
on_redo (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_tab_revert (get_tab (view), GB_HISTORY_FORWARD);
}

static void
on_focus_explorer (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_dock_show (GB_WORKSPACE_VIEW (view)->dock, "explorer", TRUE);
  gtk_widget_grab_focus (GB_WORKSPACE_VIEW (view)->explorer);
}

static void
on_focus_sql (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_dock_show (GB_WORKSPACE_VIEW (view)->dock, "sql", TRUE);
  gtk_widget_grab_focus (GB_WORKSPACE_VIEW (view)->sql_console);
}

static void
on_expand_explorer (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_dock_show (GB_WORKSPACE_VIEW (view)->dock, "explorer", TRUE);
  gb_explorer_expand_all (GB_EXPLORER (GB_WORKSPACE_VIEW (view)->explorer));
}

static void
on_help (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  g_action_activate (g_action_map_lookup_action (GB_WORKSPACE_VIEW (view)->actions, "show-assistant"), NULL);
}

void
gb_workspace_view_add_tab_actions (GbWorkspaceView *self)
{
  static const GActionEntry entries[] = {
    { "new-tab", on_new },
    { "duplicate-tab", on_duplicate },
    { "rename-tab", on_rename },
    { "previous-tab", on_previous },
    { "close-tab", on_close },
    { "close-all-tabs", on_close_all },
    { "reopen-tabs", on_reopen },
    { "undo", on_undo },
    { "redo", on_redo },
    { "focus-explorer", on_focus_explorer },
    { "focus-sql", on_focus_sql },
    { "expand-explorer", on_expand_explorer },
    { "help", on_help },
    { "compare-traces", on_compare_traces },
    { "compare-ranges", on_compare_ranges },
  };

  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
  gb_ui_enable (self->actions, "reopen-tabs", FALSE);
}
