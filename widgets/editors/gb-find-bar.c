#include "widgets/editors/gb-find-bar.h"

#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-graph-stacks.h"

struct _GbFindBar
{
  GtkBox parent_instance;
  GbGraph *graph;
  GtkWidget *entry;
  GtkWidget *verdict;
  GtkWidget *filter;
};

G_DEFINE_FINAL_TYPE (GbFindBar, gb_find_bar, GTK_TYPE_BOX)

static const char *
get_text (GbFindBar *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->entry));
}

void
gb_find_bar_open (GbFindBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  gb_graph_highlight_flame (self->graph, get_text (self));
  gtk_widget_grab_focus (self->entry);
  gtk_editable_select_region (GTK_EDITABLE (self->entry), 0, -1);
}

static void
close_bar (GbFindBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "graph.focus-table", NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  gb_graph_highlight_flame (self->graph, NULL);
}

static void
show_verdict (GbFindBar *self, gboolean found)
{
  gtk_widget_set_visible (self->verdict, !found);
  gtk_widget_set_sensitive (self->filter, found && *get_text (self) != '\0');
  if (found)
    gtk_widget_remove_css_class (self->entry, "error");
  else
    gtk_widget_add_css_class (self->entry, "error");
}

void
gb_find_bar_step (GbFindBar *self, GbSearchStep step)
{
  if (*get_text (self) == '\0' && step != GB_SEARCH_FROM_HERE)
    gb_find_bar_open (self);
  show_verdict (self, TRUE);
  gb_graph_highlight_flame (self->graph, gtk_widget_get_visible (GTK_WIDGET (self)) ? get_text (self) : NULL);
  gb_graph_search (self->graph, get_text (self), step);
}

static void
on_typed (GbFindBar *self)
{
  gb_find_bar_step (self, GB_SEARCH_FROM_HERE);
}

static void
find_next (GbFindBar *self)
{
  gb_find_bar_step (self, GB_SEARCH_NEXT);
}

static void
find_previous (GbFindBar *self)
{
  gb_find_bar_step (self, GB_SEARCH_PREVIOUS);
}

static void
on_searched (GbFindBar *self)
{
  const GbView *view = gb_graph_get_view (self->graph);
  const gboolean found = view->tracks != NULL ? view->tracks->n_threads > 0 : view->match.node != NULL;

  show_verdict (self, found);
  if (!found)
    gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

static void
filter_to_matches (GbFindBar *self)
{
  g_autofree char *query = gb_search_to_query (&gb_graph_get_plan (self->graph)->layout, get_text (self));
  GbPreset *preset = gb_graph_begin_edit (self->graph);

  if (query != NULL)
    gb_preset_add_filter (preset, gb_graph_get_table (self->graph), query, TRUE);
  gb_graph_end_edit (self->graph, preset);
  close_bar (self);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbFindBar *self)
{
  if (keyval != GDK_KEY_Return || !(state & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)))
    return FALSE;
  if (state & GDK_SHIFT_MASK)
    find_previous (self);
  else if (gtk_widget_get_sensitive (self->filter))
    filter_to_matches (self);
  return TRUE;
}

static void
gb_find_bar_class_init (GbFindBarClass *klass)
{
}

static void
gb_find_bar_init (GbFindBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "graph-bar");
  self->entry =
    gb_ui_add (self, g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text",
                                   _ ("Find in all rows and stacks"), "max-width-chars", 44, NULL));
  gb_ui_set_name (self->entry, _ ("Find"));
  gb_signal_follow (
    gb_ui_add (self, gb_ui_new_button ("go-up-symbolic", _ ("Previous Match (Shift+F3)"), NULL)), "clicked",
    find_previous, self);
  gb_signal_follow (gb_ui_add (self, gb_ui_new_button ("go-down-symbolic", _ ("Next Match (F3)"), NULL)),
                    "clicked", find_next, self);
  self->filter =
    gb_ui_add (self, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Filter To Matches"), "tooltip-text",
                                   _ ("Hide the Other Rows (Ctrl+Enter)"), NULL));
  self->verdict = gb_ui_add (self, gb_ui_new_label (_ ("Not found in the shown columns"), "dim-label"));

  GtkWidget *close = gb_ui_add (self, gb_ui_new_button ("window-close-symbolic", _ ("Close"), NULL));

  g_object_set (close, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
  gb_signal_follow (close, "clicked", close_bar, self);
  gb_signal_follow (self->filter, "clicked", filter_to_matches, self);
  gb_signal_follow (self->entry, "changed", on_typed, self);
  gb_signal_follow (self->entry, "activate", find_next, self);
  gb_signal_follow (self->entry, "stop-search", close_bar, self);
  gtk_event_controller_set_propagation_phase (
    gb_ui_listen (self->entry, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self),
    GTK_PHASE_CAPTURE);
  show_verdict (self, TRUE);
}

GtkWidget *
gb_find_bar_new (GbGraph *graph)
{
  GbFindBar *self = g_object_new (GB_TYPE_FIND_BAR, "spacing", 6, "visible", FALSE, NULL);

  self->graph = graph;
  gb_signal_follow (graph, "searched", on_searched, self);
  return GTK_WIDGET (self);
}
