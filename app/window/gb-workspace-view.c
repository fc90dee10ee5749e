#include "app/window/gb-compare-page.h"
#include "app/window/gb-palette-actions.h"
#include "app/window/gb-settings.h"
#include "app/window/gb-table-watch.h"
#include "app/window/gb-workspace-view-private.h"
#include "model/base/gb-text.h"
#include "model/table/gb-table-registry.h"
#include "widgets/panes/gb-assistant.h"
#include "widgets/panes/gb-console.h"
#include "widgets/panes/gb-details-pane.h"
#include "widgets/panes/gb-explorer.h"
#include "widgets/panes/gb-sql-console.h"

G_DEFINE_FINAL_TYPE (GbWorkspaceView, gb_workspace_view, GTK_TYPE_BOX)

/* A GbTabPage, a GbComparePage or NULL. */
static gpointer
get_current_page (GbWorkspaceView *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page (self->tabs);

  return tab != NULL ? adw_tab_page_get_child (tab) : NULL;
}

static GbTab *
get_tab (AdwTabPage *tab)
{
  gpointer page = adw_tab_page_get_child (tab);

  return GB_IS_COMPARE_PAGE (page) ? gb_compare_page_get_tab (page) : gb_tab_page_get_tab (page);
}

GtkWidget *
gb_workspace_view_get_target (GbWorkspaceView *self)
{
  gpointer page = get_current_page (self);

  if (GB_IS_COMPARE_PAGE (page))
    return gb_compare_page_get_target (page);

  GbGraphPanel *panel = page != NULL ? gb_tab_page_get_focused (page) : NULL;

  return panel != NULL ? GTK_WIDGET (panel) : page != NULL ? GTK_WIDGET (page) : GTK_WIDGET (self);
}

GbGraph *
gb_workspace_view_get_graph (GbWorkspaceView *self)
{
  GtkWidget *target = gb_workspace_view_get_target (self);

  if (GB_IS_COMPARE_PAGE (get_current_page (self)))
    return gb_compare_page_get_graph (get_current_page (self));
  return GB_IS_GRAPH_PANEL (target) ? gb_graph_panel_get_graph (GB_GRAPH_PANEL (target)) : NULL;
}

static void
follow_focus (GbWorkspaceView *self)
{
  static const char *const need_tab[] = { "duplicate-tab", "rename-tab", "close-tab", "close-all-tabs" };

  if (self->is_syncing)
    return;

  GbGraph *graph = gb_workspace_view_get_graph (self);
  GbGraph *shown = GB_IS_COMPARE_PAGE (get_current_page (self)) ? NULL : graph;
  GbPlan *plan = graph != NULL ? gb_graph_get_plan (graph) : NULL;
  GbTab *tab = gb_workspace_get_current (self->workspace);

  gb_status_bar_set_graph (self->status_bar, shown);
  gb_workspace_view_follow_code (self);
  gb_details_pane_follow (GB_DETAILS_PANE (self->details), shown);
  if (plan != self->explained || plan == NULL)
    {
      gb_assistant_show (self->assistant, plan);
      g_clear_pointer (&self->explained, gb_plan_unref);
      self->explained = plan != NULL ? gb_plan_ref (plan) : NULL;
    }
  gb_ui_enable (self->actions, "undo", tab != NULL && gb_tab_can_revert (tab, GB_HISTORY_BACK));
  gb_ui_enable (self->actions, "redo", tab != NULL && gb_tab_can_revert (tab, GB_HISTORY_FORWARD));
  for (gsize i = 0; i < G_N_ELEMENTS (need_tab); i++)
    gb_ui_enable (self->actions, need_tab[i], tab != NULL);
}

static void
show_title (AdwTabPage *tab)
{
  g_autoptr (GString) title = g_string_new (NULL);

  gb_text_append_printable (title, gb_tab_get_title (get_tab (tab)));
  adw_tab_page_set_title (tab, title->str);
}

/* A tab bar fades a long title out, which without a GPU is a cut with no sign. The end tells tabs apart. */
static void
ellipsize_titles (GtkWidget *widget)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LABEL (child) && gtk_widget_get_layout_manager (widget) == NULL)
      {
        g_object_set (child, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "margin-end", 4, NULL);
        gtk_widget_set_layout_manager (widget, gtk_bin_layout_new ());
      }
    else
      ellipsize_titles (child);
}

static AdwTabPage *
find_or_make_tab (GbWorkspaceView *self, GbTab *own_tab)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    if (get_tab (adw_tab_view_get_nth_page (self->tabs, i)) == own_tab)
      return adw_tab_view_get_nth_page (self->tabs, i);

  GtkWidget *page = gb_tab_get_comparison (own_tab) != NULL
                      ? gb_compare_page_new (self->workspace, own_tab, self->symbols)
                      : GTK_WIDGET (gb_tab_page_new (self->workspace, own_tab));
  AdwTabPage *tab = adw_tab_view_append (self->tabs, page);

  show_title (tab);
  g_signal_handlers_disconnect_by_data (own_tab, self);
  gb_signal_follow (own_tab, "changed", show_title, tab);
  gb_signal_follow (own_tab, "changed", follow_focus, self);
  if (GB_IS_TAB_PAGE (page))
    gb_signal_follow (page, "focus-moved", follow_focus, self);
  return tab;
}

/* The workspace owns the list of tabs. The tab view only requests changes, and is then updated to match. */
static void
sync_tabs (GbWorkspaceView *self)
{
  const GPtrArray *tabs = gb_workspace_get_tabs (self->workspace);
  GbTab *current = gb_workspace_get_current (self->workspace);

  if (self->is_syncing || adw_tab_view_get_is_transferring_page (self->tabs))
    return;
  self->is_syncing = TRUE;
  for (guint i = 0; i < tabs->len; i++)
    adw_tab_view_reorder_page (self->tabs, find_or_make_tab (self, tabs->pdata[i]), (int) i);
  if (current != NULL && gb_tab_get_comparison (current) == NULL)
    gb_tab_page_build (GB_TAB_PAGE (adw_tab_page_get_child (find_or_make_tab (self, current))));
  if (current != NULL)
    adw_tab_view_set_selected_page (self->tabs, find_or_make_tab (self, current));
  for (int i = adw_tab_view_get_n_pages (self->tabs); i-- > (int) tabs->len;)
    adw_tab_view_close_page (self->tabs, adw_tab_view_get_nth_page (self->tabs, i));
  ellipsize_titles (self->tab_bar);
  gtk_stack_set_visible_child_name (GTK_STACK (self->stack), current != NULL ? "tabs" : "empty");
  self->is_syncing = FALSE;

  if (current != self->shown_tab)
    {
      gb_dock_release (self->dock);
      g_set_weak_pointer (&self->last_tab, self->shown_tab);
      g_set_weak_pointer (&self->shown_tab, current);
      if (gtk_widget_get_root (GTK_WIDGET (self)) != NULL)
        gtk_widget_grab_focus (GTK_WIDGET (self));
    }
  follow_focus (self);
}

static void
on_tab_selected (GbWorkspaceView *self)
{
  if (!self->is_syncing && !adw_tab_view_get_is_transferring_page (self->tabs) &&
      adw_tab_view_get_selected_page (self->tabs) != NULL)
    gb_workspace_set_current (self->workspace, get_tab (adw_tab_view_get_selected_page (self->tabs)));
}

static gboolean
sync_after_drag (gpointer self)
{
  if (GB_WORKSPACE_VIEW (self)->workspace != NULL)
    sync_tabs (self);
  return G_SOURCE_REMOVE;
}

/* A tab belongs to its trace: one that is dragged out of the window, or into another, comes back. */
static AdwTabView *
on_tab_dragged_out (GbWorkspaceView *self)
{
  return self->tabs;
}

static void
on_tab_drag (GbWorkspaceView *self)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, sync_after_drag, g_object_ref (self), g_object_unref);
}

static void
on_tab_reordered (GbWorkspaceView *self, AdwTabPage *tab, int position)
{
  if (!self->is_syncing &&
      g_ptr_array_find ((GPtrArray *) gb_workspace_get_tabs (self->workspace), get_tab (tab), NULL))
    gb_workspace_insert_tab (self->workspace, get_tab (tab), position);
}

static gboolean
on_tab_closing (GbWorkspaceView *self, AdwTabPage *tab)
{
  g_autoptr (GPtrArray) closed = g_ptr_array_new_with_free_func (g_object_unref);
  gboolean is_by_user = !self->is_syncing;

  g_ptr_array_add (closed, g_object_ref (get_tab (tab)));
  g_signal_handlers_disconnect_by_data (closed->pdata[0], tab);
  self->is_syncing = TRUE;
  adw_tab_view_close_page_finish (self->tabs, tab, TRUE);
  self->is_syncing = !is_by_user;
  if (is_by_user)
    gb_workspace_view_close_tabs (self, closed);
  return GDK_EVENT_STOP;
}

/* The menu's actions work on the current tab. */
static void
on_tab_menu (GbWorkspaceView *self, AdwTabPage *tab)
{
  if (tab != NULL)
    adw_tab_view_set_selected_page (self->tabs, tab);
}

static void
on_graph_chosen (GbWorkspaceView *self, GtkStringList *choice)
{
  if (gb_workspace_get_current (self->workspace) == NULL)
    gb_workspace_add_tab (self->workspace);
  if (GB_IS_TAB_PAGE (get_current_page (self)))
    {
      gb_tab_page_add_graph (get_current_page (self), choice, NULL);
      return;
    }

  g_autoptr (GbGraphState) state =
    gb_workspace_make_graph (self->workspace, gb_tables_find_by_guid (gtk_string_list_get_string (choice, 0)),
                             gtk_string_list_get_string (choice, 1));

  gb_tab_add_graph (gb_workspace_get_current (self->workspace), state, NULL);
}

static gboolean
on_graph_dropped (GtkDropTarget *target, const GValue *choice, double x, double y, GbWorkspaceView *self)
{
  on_graph_chosen (self, g_value_get_object (choice));
  return TRUE;
}

void
gb_workspace_view_save_panes (GbWorkspaceView *self, GKeyFile *settings)
{
  gb_dock_save (self->dock, settings);
}

static void
on_panes_rearranged (GbWorkspaceView *self)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  gb_dock_save (self->dock, settings);
  gb_settings_save (settings);
}

static GtkWidget *
make_centre (GbWorkspaceView *self)
{
  GtkWidget *new_tab = g_object_new (GTK_TYPE_BUTTON, "label", _ ("_New Tab"), "use-underline", TRUE,
                                     "action-name", "win.new-tab", "halign", GTK_ALIGN_CENTER, NULL);

  self->tabs = g_object_new (ADW_TYPE_TAB_VIEW, "menu-model", gb_ui_get_menu ("tab"), NULL);
  /* These shortcuts would take keys that the tables use. */
  adw_tab_view_remove_shortcuts (
    self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME | ADW_TAB_VIEW_SHORTCUT_CONTROL_END |
                  ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_HOME | ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_END);
  self->stack = g_object_new (GTK_TYPE_STACK, "hexpand", TRUE, "vexpand", TRUE, NULL);
  gtk_widget_add_css_class (new_tab, "pill");
  gtk_stack_add_named (GTK_STACK (self->stack), GTK_WIDGET (self->tabs), "tabs");
  gtk_stack_add_named (
    GTK_STACK (self->stack),
    g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "tab-new-symbolic", "title", _ ("No Tabs"),
                  "description",
                  _ ("Double-click a graph in the Graph Explorer, drag it here, or apply a profile."),
                  "child", new_tab, NULL),
    "empty");
  gb_ui_listen (gtk_stack_get_child_by_name (GTK_STACK (self->stack), "empty"),
                gtk_drop_target_new (GB_TYPE_GRAPH_CHOICE, GDK_ACTION_COPY), "drop",
                G_CALLBACK (on_graph_dropped), self);

  gb_signal_follow (self->tabs, "notify::selected-page", on_tab_selected, self);
  gb_signal_follow (self->tabs, "page-reordered", on_tab_reordered, self);
  gb_signal_follow (self->tabs, "page-attached", on_tab_reordered, self);
  gb_signal_follow (self->tabs, "create-window", on_tab_dragged_out, self);
  gb_signal_follow (self->tabs, "notify::is-transferring-page", on_tab_drag, self);
  gb_signal_follow (self->tabs, "close-page", on_tab_closing, self);
  gb_signal_follow (self->tabs, "setup-menu", on_tab_menu, self);
  return self->stack;
}

static GtkWidget *
make_tab_bar (GbWorkspaceView *self)
{
  GtkWidget *bar = g_object_new (
    ADW_TYPE_TAB_BAR, "view", self->tabs, "autohide", FALSE, "expand-tabs", FALSE, "end-action-widget",
    gb_ui_new_button ("tab-new-symbolic", _ ("New Tab (Ctrl+N)"), "win.new-tab"), NULL);

  gtk_widget_add_css_class (bar, "inline");
  return bar;
}

/* If the user has hidden it, only the first event brings it back. */
static void
show_details (GbWorkspaceView *self)
{
  if (self->has_offered_details)
    gb_dock_suggest (self->dock, "details", TRUE);
  else
    gb_dock_reveal (self->dock, "details");
  self->has_offered_details = TRUE;
}

static void
hide_details (GbWorkspaceView *self)
{
  if (self->workspace != NULL && gb_dock_suggest (self->dock, "details", FALSE))
    gb_workspace_view_follow_code (self);
}

static void
add_panes (GbWorkspaceView *self)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  self->explorer = gb_explorer_new (self->workspace);
  self->assistant = gb_assistant_new ();
  gb_dock_add (self->dock, "explorer", _ ("Graph Explorer"), self->explorer, GB_EDGE_LEFT, TRUE,
               self->actions);
  gb_workspace_view_add_code_panes (self);
  self->details = gb_details_pane_new ();
  gb_dock_add (self->dock, "details", _ ("Details"), self->details, GB_EDGE_RIGHT, FALSE, self->actions);
  gb_signal_follow (self->details, "wanted", show_details, self);
  gb_signal_follow (self->details, "emptied", hide_details, self);
  gb_dock_add (self->dock, "assistant", _ ("Analysis Assistant"), self->assistant, GB_EDGE_LEFT, FALSE,
               self->actions);
  gb_dock_add (self->dock, "console", _ ("Diagnostic Console"), gb_console_new (self->workspace),
               GB_EDGE_BOTTOM, FALSE, self->actions);
  self->sql_console = gb_sql_console_new (self->workspace);
  gb_dock_add (self->dock, "sql", _ ("SQL Console"), self->sql_console, GB_EDGE_BOTTOM, FALSE, self->actions);

  gb_dock_load (self->dock, settings);
  gb_workspace_view_suggest_bookmarks (self);
  gb_signal_follow (self->explorer, "chosen", on_graph_chosen, self);
  gb_signal_follow (self->dock, "rearranged", on_panes_rearranged, self);
}

static gboolean
gb_workspace_view_grab_focus (GtkWidget *widget)
{
  gpointer page = get_current_page (GB_WORKSPACE_VIEW (widget));
  GtkWidget *target =
    GB_IS_COMPARE_PAGE (page) ? page : gb_workspace_view_get_target (GB_WORKSPACE_VIEW (widget));

  return target != widget && gtk_widget_grab_focus (target);
}

static void
gb_workspace_view_dispose (GObject *object)
{
  GbWorkspaceView *self = GB_WORKSPACE_VIEW (object);

  /* Ignore the signals that children emit while they are destroyed. */
  self->is_syncing = TRUE;
  gb_workspace_view_end_code (self);
  gb_workspace_view_end_symbols (self);
  G_OBJECT_CLASS (gb_workspace_view_parent_class)->dispose (object);
  g_clear_weak_pointer (&self->shown_tab);
  g_clear_weak_pointer (&self->last_tab);
  g_clear_pointer (&self->closed_tabs, g_ptr_array_unref);
  g_clear_pointer (&self->explained, gb_plan_unref);
  g_clear_object (&self->workspace);
}

static void
gb_workspace_view_class_init (GbWorkspaceViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_workspace_view_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_workspace_view_grab_focus;
}

static void
gb_workspace_view_init (GbWorkspaceView *self)
{
  self->closed_tabs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
}

GbWorkspaceView *
gb_workspace_view_new (GbWorkspace *workspace, GActionMap *actions)
{
  GbWorkspaceView *self =
    g_object_new (GB_TYPE_WORKSPACE_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->workspace = g_object_ref (workspace);
  self->actions = actions;
  gb_workspace_view_add_schema_actions (self);
  gb_workspace_view_add_tab_actions (self);
  gb_workspace_view_add_palette_actions (self);
  gb_workspace_view_add_profile_actions (self);
  gb_workspace_view_add_package_actions (self);
  gb_workspace_view_add_symbol_actions (self);
  GtkWidget *centre = make_centre (self);

  self->tab_bar = make_tab_bar (self);
  self->dock = GB_DOCK (gb_ui_add (self, GTK_WIDGET (gb_dock_new (self->tab_bar, centre))));
  gb_workspace_view_add_bookmarks (self);

  GtkWidget *issues_button = gb_workspace_view_add_issues (self);

  add_panes (self);
  self->status_bar =
    GB_STATUS_BAR (gb_ui_add (self, GTK_WIDGET (gb_status_bar_new (workspace, "win.show-console"))));
  gtk_box_prepend (GTK_BOX (self->status_bar), issues_button);
  gb_signal_follow (workspace, "tabs-changed", sync_tabs, self);
  gb_table_watch_start (GTK_WIDGET (self), workspace);
  return self;
}

static void
fill_explorer (GbWorkspaceView *self)
{
  gb_explorer_fill (GB_EXPLORER (self->explorer));
}

/* This step and the next lay out the texts in advance, so that the first frame paints sooner. */
static void
measure (GbWorkspaceView *self)
{
  gtk_widget_get_preferred_size (GTK_WIDGET (self), NULL, &(GtkRequisition){ 0 });
}
static void
lay_out (GbWorkspaceView *self)
{
  GtkWidget *pages = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_STACK);
  GtkRequisition least;

  gtk_widget_get_preferred_size (GTK_WIDGET (self), &least, NULL);
  gtk_widget_allocate (GTK_WIDGET (self), MAX (gtk_widget_get_width (pages), least.width),
                       MAX (gtk_widget_get_height (pages), least.height), -1, NULL);
}

gboolean
gb_workspace_view_build_further (GbWorkspaceView *self)
{
  static void (*const steps[]) (GbWorkspaceView *) = { measure,   fill_explorer, measure,
                                                       sync_tabs, measure,       lay_out };

  if (self->n_build_steps == G_N_ELEMENTS (steps))
    return FALSE;
  steps[self->n_build_steps++](self);
  return TRUE;
}

GbWorkspace *
gb_workspace_view_get_workspace (GbWorkspaceView *self)
{
  return self->workspace;
}
