#include "widgets/editors/gb-filter-bar.h"

#include "model/base/gb-text.h"
#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-tab-scope.h"
#include "widgets/controls/gb-query-entry.h"

#define MAX_TOOLTIP_CHARACTERS 600

struct _GbFilterBar
{
  GtkBox parent_instance;
  GbGraph *graph;
  GtkWidget *summary;
  GtkWidget *chips;
  GtkWidget *count;
  GtkWidget *form;
  GbQueryEntry *entry;
  GStrv conditions;
  int edited; /* the condition that the form replaces, or -1 */
};

G_DEFINE_FINAL_TYPE (GbFilterBar, gb_filter_bar, GTK_TYPE_BOX)

/* A condition without the NOT and the parentheses that join it to the others. */
static char *
unwrap (GbFilterBar *self, const char *condition, gboolean *hides)
{
  g_autoptr (GPtrArray) missing = g_ptr_array_new_with_free_func (g_free);
  GbQueryContext context = { gb_graph_get_table (self->graph), GB_QUERY_ABOUT_ROWS, missing };
  g_autoptr (GbQuery) query = gb_query_parse (condition, &context, NULL);

  *hides = query != NULL && query->kind == GB_QUERY_NOT;
  if (query == NULL)
    return g_strdup (condition);

  const GbQuery *inner = *hides ? query->operands->pdata[0] : query;

  return g_strndup (condition + inner->span.start + inner->is_in_parentheses,
                    inner->span.end - inner->span.start - (gsize) 2 * inner->is_in_parentheses);
}

static void
show_form (GbFilterBar *self, gboolean shown)
{
  gtk_widget_set_visible (self->form, shown);
  gtk_widget_set_visible (GTK_WIDGET (self), shown || self->conditions[0] != NULL);
}

static void
close_form (GbFilterBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "graph.focus-table", NULL);
  gb_query_entry_set_text (self->entry, NULL);
  self->edited = -1;
  show_form (self, FALSE);
}

static void
submit (GbFilterBar *self, gboolean keep)
{
  if (!gb_query_entry_check (self->entry))
    return;

  const GbTable *table = gb_graph_get_table (self->graph);
  g_autofree char *query = gb_query_entry_spell_out (self->entry);
  GbPreset *preset = gb_graph_begin_edit (self->graph);

  if (self->edited >= 0)
    gb_preset_remove_filter (preset, table, self->edited);
  if (query != NULL)
    gb_preset_add_filter (preset, table, query, keep);
  close_form (self);
  gb_graph_end_edit (self->graph, preset);
}

static void
keep_matches (GbFilterBar *self)
{
  submit (self, TRUE);
}

static void
hide_matches (GbFilterBar *self)
{
  submit (self, FALSE);
}

/* Enter keeps a condition that is being edited as it was, hiding or not. */
static void
on_entered (GbFilterBar *self)
{
  gboolean hides = FALSE;

  if (self->edited >= 0)
    g_free (unwrap (self, self->conditions[self->edited], &hides));
  submit (self, !hides);
}

void
gb_filter_bar_ask (GbFilterBar *self)
{
  show_form (self, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static int
get_condition (GtkWidget *button)
{
  return GPOINTER_TO_INT (g_object_get_data (G_OBJECT (gtk_widget_get_parent (button)), "condition"));
}

static void
on_chip_clicked (GtkWidget *button, GbFilterBar *self)
{
  gboolean hides;
  g_autofree char *text = unwrap (self, self->conditions[get_condition (button)], &hides);

  self->edited = get_condition (button);
  gb_query_entry_set_text (self->entry, text);
  gb_filter_bar_ask (self);
}

static void
on_chip_removed (GtkWidget *button, GbFilterBar *self)
{
  GbPreset *preset = gb_graph_begin_edit (self->graph);

  gb_preset_remove_filter (preset, gb_graph_get_table (self->graph), get_condition (button));
  gtk_widget_activate_action (GTK_WIDGET (self), "graph.focus-table", NULL);
  gb_graph_end_edit (self->graph, preset);
}

static void
add_chip (GbFilterBar *self, int index)
{
  gboolean hides;
  g_autofree char *query = unwrap (self, self->conditions[index], &hides);
  g_autoptr (GString) printable = g_string_new (NULL);

  g_autofree char *scope = gb_scope_describe (self->conditions[index], gb_graph_get_table (self->graph));

  gb_text_append_printable (printable, scope != NULL ? scope : query);

  g_autofree char *tooltip =
    g_utf8_substring (printable->str, 0, MIN (g_utf8_strlen (printable->str, -1), MAX_TOOLTIP_CHARACTERS));
  g_autofree char *markup = g_markup_printf_escaped ("<b>%s</b>  %s",
                                                     scope != NULL ? _ ("Focus")
                                                     : hides       ? _ ("Exclude")
                                                                   : _ ("Keep"),
                                                     tooltip);
  GtkWidget *chip = gb_ui_add (self->chips, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "chip"));
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "ellipsize",
                                   PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 64, "width-chars", 12, NULL);
  GtkWidget *edit = gb_ui_add (
    chip, g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, "tooltip-text", tooltip, NULL));
  GtkWidget *remove =
    gb_ui_add (chip, gb_ui_new_button ("window-close-symbolic", _ ("Remove This Condition"), NULL));

  g_object_set_data (G_OBJECT (chip), "condition", GINT_TO_POINTER (index));
  g_signal_connect (edit, "clicked", G_CALLBACK (on_chip_clicked), self);
  g_signal_connect (remove, "clicked", G_CALLBACK (on_chip_removed), self);
}

static void
on_changed (GbFilterBar *self)
{
  g_auto (GStrv) conditions =
    gb_preset_split_filter (gb_graph_get_plan (self->graph)->preset, gb_graph_get_table (self->graph));

  gb_query_entry_set_plan (self->entry, gb_graph_get_plan (self->graph));
  if (self->conditions != NULL &&
      g_strv_equal ((const char *const *) conditions, (const char *const *) self->conditions))
    return;
  g_strfreev (self->conditions);
  self->conditions = g_steal_pointer (&conditions);
  self->edited = -1;
  gb_ui_empty_box (self->chips);
  for (int i = 0; self->conditions[i] != NULL; i++)
    add_chip (self, i);
  gtk_widget_set_visible (self->summary, self->conditions[0] != NULL);
  show_form (self, gtk_widget_get_visible (self->form));
}

static void
on_updated (GbFilterBar *self)
{
  const GbView *view = gb_graph_get_view (self->graph);

  if (view == NULL)
    return;

  g_autofree char *kept = gb_format_count (view->n_kept);
  g_autofree char *all = gb_format_count (view->n_rows_in_view);
  g_autofree char *text = g_strdup_printf (_ ("%s of %s rows"), kept, all);

  gtk_label_set_text (GTK_LABEL (self->count), text);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbFilterBar *self)
{
  if (keyval == GDK_KEY_Escape)
    close_form (self);
  return keyval == GDK_KEY_Escape;
}

static void
gb_filter_bar_finalize (GObject *object)
{
  g_strfreev (GB_FILTER_BAR (object)->conditions);
  G_OBJECT_CLASS (gb_filter_bar_parent_class)->finalize (object);
}

static void
gb_filter_bar_class_init (GbFilterBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_filter_bar_finalize;
}

static void
add_form_button (GbFilterBar *self, GtkWidget *button, GCallback func)
{
  gtk_widget_set_valign (gb_ui_add (self->form, button), GTK_ALIGN_START);
  gb_signal_follow (button, "clicked", func, self);
}

static void
gb_filter_bar_init (GbFilterBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "graph-bar");
  self->summary = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 8, NULL));
  self->chips = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, NULL);
  gb_ui_add (self->summary, gtk_image_new_from_icon_name ("gb-filter-symbolic"));
  gb_ui_add (self->summary, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->chips, "hexpand", TRUE,
                                          "vscrollbar-policy", GTK_POLICY_NEVER, "focusable", FALSE, NULL));
  self->count = gb_ui_add (self->summary, gb_ui_new_label (NULL, "dim-label"));
  gb_ui_add (self->summary,
             gb_ui_new_button ("edit-clear-symbolic", _ ("Clear the Filter"), "graph.clear-filter"));
  self->form = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, NULL));
  gtk_widget_set_visible (self->form, FALSE);
  gb_ui_listen (self->form, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self);
}

GtkWidget *
gb_filter_bar_new (GbGraph *graph)
{
  GbFilterBar *self =
    g_object_new (GB_TYPE_FILTER_BAR, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);

  self->graph = graph;
  self->entry = gb_query_entry_new (gb_graph_get_table (graph), GB_QUERY_ABOUT_ROWS, _ ("Filter"),
                                    _ ("A condition, such as process name = dwm.exe and cpu < 4"));
  gb_query_entry_offer_values (self->entry, graph);
  gb_ui_add (self->form, GTK_WIDGET (self->entry));
  add_form_button (self, gtk_button_new_with_mnemonic (_ ("_Keep")), G_CALLBACK (keep_matches));
  add_form_button (self, gtk_button_new_with_mnemonic (_ ("Exclu_de")), G_CALLBACK (hide_matches));
  add_form_button (self, gb_ui_new_button ("window-close-symbolic", _ ("Close"), NULL),
                   G_CALLBACK (close_form));
  gb_signal_follow (self->entry, "activate", on_entered, self);
  gb_signal_follow (graph, "changed", on_changed, self);
  gb_signal_follow (graph, "updated", on_updated, self);
  on_changed (self);
  on_updated (self);
  return GTK_WIDGET (self);
}
