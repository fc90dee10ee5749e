#include "widgets/panes/gb-functions-pane.h"

#include "model/base/gb-text.h"
#include "widgets/panes/gb-function-rows.h"

#define LEAST_WIDTH 310

struct _GbFunctionsPane
{
  GtkBox parent_instance;
  GbFunctionList *list;
  GActionMap *actions;
  GtkWidget *caption;
  GtkWidget *entry;
  GtkWidget *chosen;
  GbFunctionRows *functions;
  GbFunctionRows *callers;
  GbFunctionRows *callees;
};

G_DEFINE_FINAL_TYPE (GbFunctionsPane, gb_functions_pane, GTK_TYPE_BOX)

static char *
make_caption (GbFunctionsPane *self, const GbFunctionView *view)
{
  if (view == NULL)
    return g_strdup (
      gb_function_list_get_error (self->list) != NULL ? gb_function_list_get_error (self->list)->message
      : gb_function_list_is_busy (self->list)         ? _ ("Reading the stacks…")
                                              : _ ("Click a graph that has stacks to list its functions."));

  g_autofree char *weights = gb_weighted_stacks_describe (&view->sides[GB_SIDE_COMPARISON]->stacks);

  return view->sides[GB_SIDE_BASELINE] != NULL
           ? g_strdup_printf (_ ("%s: the change from the baseline"), weights)
           : g_steal_pointer (&weights);
}

static void
update (GbFunctionsPane *self)
{
  const GbFunctionView *view = gb_function_list_get_view (self->list);
  const char *name = view != NULL ? view->chosen.itself.name : NULL;
  g_autofree char *caption = make_caption (self, view);
  g_autoptr (GString) printable = g_string_new (NULL);

  gb_text_append_printable (printable, name != NULL ? name : "");
  gtk_label_set_text (GTK_LABEL (self->caption), caption);
  gtk_widget_set_tooltip_text (self->chosen, printable->str);
  gb_ui_set_name (self->chosen, name != NULL ? printable->str : _ ("Function"));
  gtk_widget_queue_draw (self->chosen);
  /* While the user is ahead of the worker, the cursor stays where they put it. */
  g_autofree char *cursor = g_strdup (gb_function_list_is_busy (self->list) && view != NULL &&
                                          gb_function_rows_get_cursor (self->functions) != NULL
                                        ? gb_function_rows_get_cursor (self->functions)
                                        : name);

  gb_function_rows_show (self->functions, view, view != NULL ? view->list : NULL,
                         gtk_editable_get_text (GTK_EDITABLE (self->entry)), cursor);
  gb_function_rows_show (self->callers, view, view != NULL ? view->chosen.callers : NULL, NULL, NULL);
  gb_function_rows_show (self->callees, view, view != NULL ? view->chosen.callees : NULL, NULL, NULL);
  /* Most functions have a caller or two, which leave the room to the callees. */
  gtk_widget_set_vexpand (GTK_WIDGET (self->callers), !gb_function_rows_is_short (self->callers));
  gb_ui_enable (self->actions, "back", gb_function_list_can_go (self->list, GB_HISTORY_BACK));
  gb_ui_enable (self->actions, "forward", gb_function_list_can_go (self->list, GB_HISTORY_FORWARD));
  gb_ui_enable (self->actions, "source", name != NULL);
}

static void
on_chosen (GbFunctionsPane *self, GbFunctionRows *rows)
{
  gb_function_list_choose (self->list, gb_function_rows_get_cursor (rows));
}

static void
on_activated (GbFunctionsPane *self, GbFunctionRows *rows)
{
  const char *name = gb_function_rows_get_cursor (rows);

  /* After a search, Enter takes the first row, to which the cursor has not moved. */
  gb_function_list_choose (self->list, name);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.go-to-function", "s", name);
}

static void
on_sought (GbFunctionsPane *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  gb_function_rows_activate (self->functions);
}

static void
on_go (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_function_list_go (GB_FUNCTIONS_PANE (self)->list,
                       g_str_equal (g_action_get_name (G_ACTION (action)), "back") ? GB_HISTORY_BACK
                                                                                   : GB_HISTORY_FORWARD);
}

static void
on_source (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_activate_action (self, "win.open-source", "s",
                              gb_function_list_get_view (GB_FUNCTIONS_PANE (self)->list)->chosen.itself.name);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GtkWidget *self)
{
  const char *action = keyval == GDK_KEY_F12     ? "functions.source"
                       : !(state & GDK_ALT_MASK) ? NULL
                       : keyval == GDK_KEY_Left  ? "functions.back"
                       : keyval == GDK_KEY_Right ? "functions.forward"
                                                 : NULL;

  if (action != NULL)
    gtk_widget_activate_action (self, action, NULL);
  return action != NULL;
}

static gboolean
gb_functions_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (GB_FUNCTIONS_PANE (widget)->functions));
}

static void
gb_functions_pane_dispose (GObject *object)
{
  GbFunctionsPane *self = GB_FUNCTIONS_PANE (object);

  if (self->list != NULL)
    g_signal_handlers_disconnect_by_data (self->list, self);
  G_OBJECT_CLASS (gb_functions_pane_parent_class)->dispose (object);
  g_clear_object (&self->list);
}

static void
gb_functions_pane_class_init (GbFunctionsPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_functions_pane_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_functions_pane_grab_focus;
}

static void
draw_chosen (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
  const char *name = gtk_widget_get_tooltip_text (GTK_WIDGET (area));
  const GbTheme theme = gb_ui_get_theme ();
  g_auto (GbPen) pen = { 0 };

  gb_pen_init (&pen, cr, &theme, gtk_widget_get_pango_context (GTK_WIDGET (area)));
  gb_pen_set_function (&pen, name != NULL ? name : "", width);
  gb_pen_show_text (&pen, theme.ink, 1, 0, height / 2.0);
}

static GtkWidget *
make_neighbours (GbFunctionsPane *self)
{
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL);
  GtkWidget *bar = gb_ui_add (box, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 2, "code-bar"));

  gb_ui_add (bar,
             gb_ui_new_button ("go-previous-symbolic", _ ("Previous Function (Alt+Left)"), "functions.back"));
  gb_ui_add (bar,
             gb_ui_new_button ("go-next-symbolic", _ ("Next Function (Alt+Right)"), "functions.forward"));
  self->chosen = gb_ui_add (bar, g_object_new (GTK_TYPE_DRAWING_AREA, "hexpand", TRUE, "accessible-role",
                                               GTK_ACCESSIBLE_ROLE_LABEL, NULL));
  gtk_widget_add_css_class (self->chosen, "chosen");
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->chosen), draw_chosen, NULL, NULL);
  gb_ui_follow_theme (G_CALLBACK (gtk_widget_queue_draw), self->chosen);
  gb_ui_add (bar, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Source"), "tooltip-text",
                                _ ("Show Its Source (F12)"), "action-name", "functions.source",
                                "focus-on-click", FALSE, NULL));
  gb_ui_add (box, GTK_WIDGET (self->callers = gb_function_rows_new (_ ("Callers"), FALSE)));
  gb_ui_add (box, GTK_WIDGET (self->callees = gb_function_rows_new (_ ("Callees"), FALSE)));
  return box;
}

static void
gb_functions_pane_init (GbFunctionsPane *self)
{
  static const GActionEntry entries[] = { { "back", on_go }, { "forward", on_go }, { "source", on_source } };

  self->actions = gb_ui_add_actions (GTK_WIDGET (self), "functions", entries, G_N_ELEMENTS (entries));
  self->entry =
    gb_ui_add (self, g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Find a function"), NULL));
  self->caption = gb_ui_add (self, gb_ui_new_paragraph (NULL, "caption dim-label"));

  GtkWidget *halves = gb_ui_add (
    self, g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "homogeneous", TRUE, NULL));

  gb_ui_add (halves, GTK_WIDGET (self->functions = gb_function_rows_new (_ ("Function"), TRUE)));
  gb_ui_add (halves, make_neighbours (self));
  gtk_widget_add_css_class (GTK_WIDGET (self), "functions");
  gb_ui_set_name (self->entry, _ ("Find a function"));
  gb_ui_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self);
  gtk_search_entry_set_key_capture_widget (GTK_SEARCH_ENTRY (self->entry), halves);
  gb_signal_follow (self->entry, "changed", update, self);
  gb_signal_follow (self->entry, "activate", on_sought, self);
  gb_signal_follow (self->functions, "moved", on_chosen, self);
  gb_signal_follow (self->functions, "activated", on_activated, self);
  gb_signal_follow (self->callers, "activated", on_chosen, self);
  gb_signal_follow (self->callees, "activated", on_chosen, self);
}

GtkWidget *
gb_functions_pane_new (GbFunctionList *list)
{
  GbFunctionsPane *self = g_object_new (GB_TYPE_FUNCTIONS_PANE, "orientation", GTK_ORIENTATION_VERTICAL,
                                        "width-request", LEAST_WIDTH, NULL);

  self->list = g_object_ref (list);
  gb_signal_follow (list, "changed", update, self);
  update (self);
  return GTK_WIDGET (self);
}

GbFunctionList *
gb_functions_pane_get_list (GbFunctionsPane *self)
{
  return self->list;
}
