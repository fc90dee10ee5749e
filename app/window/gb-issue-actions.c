/* Connects the Issues pane to the Details pane, the tabs and the status bar. */
#include "app/window/gb-workspace-view-private.h"
#include "model/session/gb-evidence.h"
#include "widgets/controls/gb-room.h"
#include "widgets/panes/gb-details-pane.h"

/* In a narrower window the graphs need the room, and the status bar names the first issue. */
#define ROOMY_WINDOW_WIDTH 1400

static void
explain (GbWorkspaceView *self)
{
  const GbFinding *finding = gb_issues_pane_get_selected (self->issues);
  g_autoptr (GArray) details = finding != NULL ? gb_finding_describe (finding) : NULL;

  gb_details_pane_set_topic (GB_DETAILS_PANE (self->details), details);
}

static gboolean
show_details (gpointer view)
{
  GbWorkspaceView *self = view;
  GtkRoot *root = gtk_widget_get_root (view);

  if (root == NULL || self->workspace == NULL)
    return G_SOURCE_REMOVE;

  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->issues)) != NULL;

  gb_dock_reveal (self->dock, "details");
  gb_workspace_view_follow_code (self);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self->issues));
  return G_SOURCE_REMOVE;
}

/* Deferred: showing a pane moves the list, which is still handling the click or key. */
static void
on_selected (GbWorkspaceView *self)
{
  explain (self);
  g_idle_add_full (G_PRIORITY_HIGH_IDLE, show_details, g_object_ref (self), g_object_unref);
}

static void
on_activated (GbWorkspaceView *self)
{
  const GbFinding *finding = gb_issues_pane_get_selected (self->issues);

  on_selected (self);
  if (finding->n_evidence == 0)
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.health", NULL);
      return;
    }
  gb_evidence_open (self->workspace, finding);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_focus_issues (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  GbWorkspaceView *self = view;

  gb_dock_show (self->dock, "issues", TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->issues));
  gb_issues_pane_select_any (self->issues);
}

/* If Details was opened for an issue, it closes with the Issues pane. */
static void
on_rearranged (GbWorkspaceView *self)
{
  if (!gb_dock_is_shown (self->dock, "issues") && gb_issues_pane_get_selected (self->issues) != NULL)
    gb_dock_suggest (self->dock, "details", FALSE);
}

static void
fit_pane (GbWorkspaceView *self)
{
  gb_dock_fit (self->dock, "issues", gb_issues_pane_get_content (self->issues));
}

static void
on_found (GbWorkspaceView *self, GbIssues *issues)
{
  const GbFindings *findings = gb_issues_get_findings (issues);
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (self));

  if (window == NULL || findings == NULL || findings->items->len == 0)
    return;
  gb_evidence_renew_tabs (self->workspace, findings);
  if (gb_room_measure (self).width >= ROOMY_WINDOW_WIDTH && gb_dock_suggest (self->dock, "issues", TRUE))
    gb_workspace_view_follow_code (self);
}

GtkWidget *
gb_workspace_view_add_issues (GbWorkspaceView *self)
{
  static const GActionEntry entries[] = { { "focus-issues", on_focus_issues } };
  g_autoptr (GbIssues) issues = gb_issues_new (self->workspace);

  self->issues = gb_issues_pane_new (issues);
  gb_dock_add (self->dock, "issues", _ ("Issues"), GTK_WIDGET (self->issues), GB_EDGE_RIGHT, FALSE,
               self->actions);
  fit_pane (self);
  gb_signal_follow (self->issues, "resized", fit_pane, self);
  gb_signal_follow (issues, "changed", on_found, self);
  gb_signal_follow (self->dock, "rearranged", on_rearranged, self);
  gb_signal_follow (self->issues, "selected", on_selected, self);
  gb_signal_follow (self->issues, "renewed", explain, self);
  gb_signal_follow (self->issues, "activated", on_activated, self);
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
  return gb_issues_button_new (issues, "win.show-issues");
}
