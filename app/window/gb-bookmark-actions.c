/* Connects the Bookmarks pane to the dock and the current tab. */
#include "app/window/gb-workspace-view-private.h"
#include "import/gb-package.h"
#include "widgets/controls/gb-dialogs.h"

static void
show_pane (GbWorkspaceView *self)
{
  gb_dock_reveal (self->dock, "bookmarks");
  gb_dock_fit (self->dock, "bookmarks", gb_bookmarks_pane_get_content (self->bookmarks));
  gb_workspace_view_follow_code (self);
}

static void
on_add (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  GbWorkspaceView *self = view;
  GbTab *tab = gb_workspace_get_current (self->workspace);

  if (tab != NULL)
    gb_bookmarks_pane_edit (self->bookmarks, gb_bookmark_new (tab, gb_workspace_view_get_graph (self)),
                            GTK_WINDOW (gtk_widget_get_root (view)));
  else
    gb_tell (view, _ ("Open a graph first, then add the bookmark"), NULL);
}

static void
on_focus (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  show_pane (view);
  gtk_widget_grab_focus (GTK_WIDGET (GB_WORKSPACE_VIEW (view)->bookmarks));
}

void
gb_workspace_view_add_bookmarks (GbWorkspaceView *self)
{
  static const GActionEntry entries[] = { { "add-bookmark", on_add }, { "focus-bookmarks", on_focus } };
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) packaged = gb_package_read_part (
    gb_trace_get_path (gb_workspace_get_trace (self->workspace)), GB_PACKAGE_BOOKMARKS, &error);

  if (error != NULL)
    gb_workspace_add_note (self->workspace, GB_SEVERITY_WARNING, _ ("Bookmarks"), error->message);
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
  self->bookmarks = gb_bookmarks_pane_new (self->workspace, packaged);
  gb_dock_add (self->dock, "bookmarks", _ ("Bookmarks"), GTK_WIDGET (self->bookmarks), GB_EDGE_RIGHT, FALSE,
               self->actions);
  gb_dock_fit (self->dock, "bookmarks", gb_bookmarks_pane_get_content (self->bookmarks));
  gb_signal_follow (self->bookmarks, "added", show_pane, self);
}

void
gb_workspace_view_suggest_bookmarks (GbWorkspaceView *self)
{
  if (gb_bookmarks_pane_get_list (self->bookmarks)->tabs->len > 0)
    gb_dock_suggest (self->dock, "bookmarks", TRUE);
}
