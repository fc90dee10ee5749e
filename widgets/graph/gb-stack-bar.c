#include "widgets/graph/gb-stack-bar.h"

#include <glib/gi18n.h>

#include "model/base/gb-signal.h"
#include "model/base/gb-text.h"
#include "widgets/controls/gb-ui.h"

struct _GbStackBar
{
  GtkBox parent_instance;
  GtkWidget *title;
  GtkWidget *hint;
  GtkWidget *wings;
};

G_DEFINE_FINAL_TYPE (GbStackBar, gb_stack_bar, GTK_TYPE_BOX)

static void
on_changed (GbStackBar *self, GbGraph *graph)
{
  GbWalk walk = gb_layout_get_walk (&gb_graph_get_plan (graph)->layout);
  g_autofree char *title = gb_walk_get_title (walk);
  g_autoptr (GString) printable = g_string_new (NULL);

  gb_text_append_printable (printable, title != NULL ? title : "");
  g_object_set (self->title, "label", printable->str, "tooltip-text", printable->str, NULL);
  gtk_label_set_text (GTK_LABEL (self->hint),
                      walk.kind == GB_WALK_INVERTED
                        ? _ ("The innermost frames come first, each above its callers.")
                        : _ ("Only the stacks that have it, each counted once."));
  gtk_widget_set_visible (self->wings, gb_walk_has_focus (walk.kind));
  gtk_widget_set_visible (GTK_WIDGET (self), title != NULL);
}

static void
add_wing (GbStackBar *self, const char *label, GbWalkKind kind)
{
  gb_ui_add (self->wings,
             g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "focus-on-click", FALSE, "action-target",
                           g_variant_new_int32 (kind), "action-name", "graph.direction", NULL));
}

static void
gb_stack_bar_class_init (GbStackBarClass *klass)
{
}

static void
gb_stack_bar_init (GbStackBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "graph-bar");
  gtk_widget_add_css_class (GTK_WIDGET (self), "stack-bar");
  self->title = gb_ui_add (self, gb_ui_new_label (NULL, "heading"));
  self->hint = gb_ui_add (self, gb_ui_new_label (NULL, "dim-label"));
  /* The hint shrinks before the name does. */
  g_object_set (self->hint, "hexpand", TRUE, "max-width-chars", 1, NULL);
  self->wings = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "linked"));
  add_wing (self, _ ("Callers"), GB_WALK_CALLERS);
  add_wing (self, _ ("Callees"), GB_WALK_CALLEES);
  gb_ui_add (self, gb_ui_new_button ("window-close-symbolic", _ ("Show Whole Stacks (Alt+Home)"),
                                     "graph.whole-stacks"));
}

GtkWidget *
gb_stack_bar_new (GbGraph *graph)
{
  GbStackBar *self = g_object_new (GB_TYPE_STACK_BAR, "spacing", 10, NULL);

  gb_signal_follow (graph, "changed", on_changed, self);
  on_changed (self, graph);
  return GTK_WIDGET (self);
}
