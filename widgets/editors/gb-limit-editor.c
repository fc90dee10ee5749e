#include "widgets/editors/gb-limit-editor.h"

#include "model/base/gb-text.h"

#define MOST_SERIES 9999
#define LARGEST_THRESHOLD 1e15

struct _GbLimitEditor
{
  GtkBox parent_instance;
  GbGraph *graph;
  GtkWidget *count;
  GtkWidget *column;
  GtkWidget *threshold;
  gboolean is_showing;
};

G_DEFINE_FINAL_TYPE (GbLimitEditor, gb_limit_editor, GTK_TYPE_BOX)

/* A profile names only the column, which then means its first aggregate. NULL past the last. */
static const GbField *
get_choice (const GbLayout *layout, guint position)
{
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    {
      const GbField *field = &layout->fields[i];
      gboolean is_choice = field->aggregate != GB_AGGREGATE_NONE;

      for (guint earlier = layout->n_keys; earlier < i; earlier++)
        is_choice &= layout->fields[earlier].column != field->column ||
                     layout->fields[earlier].aggregate == GB_AGGREGATE_NONE;
      if (is_choice && position-- == 0)
        return field;
    }
  return NULL;
}

static void
apply (GbLimitEditor *self)
{
  const GbField *field = get_choice (&gb_graph_get_plan (self->graph)->layout,
                                     gtk_drop_down_get_selected (GTK_DROP_DOWN (self->column)));
  const double threshold = gtk_spin_button_get_value (GTK_SPIN_BUTTON (self->threshold));
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->is_showing)
    return;

  GbPreset *preset = gb_graph_begin_edit (self->graph);

  preset->limit_count = gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (self->count));
  gb_text_set (&preset->limit_column, field != NULL ? field->column->guid : NULL);
  gb_text_set (&preset->limit_threshold, field != NULL && threshold != 0
                                           ? g_ascii_formatd (digits, sizeof digits, "%.15g",
                                                              threshold * (double) field->group_format.unit)
                                           : NULL);
  gb_graph_end_edit (self->graph, preset);
}

static void
show_limit (GbLimitEditor *self)
{
  const GbPlan *plan = gb_graph_get_plan (self->graph);
  const GbField *limited = plan->limit.field >= 0 ? &plan->layout.fields[plan->limit.field] : NULL;
  GtkStringList *titles = GTK_STRING_LIST (gtk_drop_down_get_model (GTK_DROP_DOWN (self->column)));
  const GbField *field;
  guint count = 0;

  self->is_showing = TRUE;
  for (; (field = get_choice (&plan->layout, count)) != NULL; count++)
    {
      g_autofree char *title = gb_field_get_title (field);

      if (g_strcmp0 (title, gtk_string_list_get_string (titles, count)) != 0)
        gtk_string_list_splice (titles, count, g_list_model_get_n_items (G_LIST_MODEL (titles)) - count,
                                (const char *[]){ title, NULL });
      if (limited != NULL && limited->column == field->column)
        gtk_drop_down_set_selected (GTK_DROP_DOWN (self->column), count);
    }
  gtk_string_list_splice (titles, count, g_list_model_get_n_items (G_LIST_MODEL (titles)) - count, NULL);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->count), plan->limit.count);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->threshold),
                             limited != NULL ? plan->limit.threshold / (double) limited->group_format.unit
                                             : 0);
  gtk_widget_set_sensitive (self->column, count > 0);
  gtk_widget_set_sensitive (self->threshold, count > 0);
  self->is_showing = FALSE;
}

static GtkWidget *
add_control (GbLimitEditor *self, const char *text, GtkWidget *control, const char *signal)
{
  GtkWidget *label = gb_ui_add (self, gtk_label_new_with_mnemonic (text));

  gtk_widget_set_margin_start (label, gtk_widget_get_prev_sibling (label) != NULL ? 12 : 0);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), gb_ui_add (self, control));
  gb_ui_set_name (control, gtk_label_get_text (GTK_LABEL (label)));
  gb_signal_follow (control, signal, apply, self);
  return control;
}

static void
gb_limit_editor_dispose (GObject *object)
{
  GbLimitEditor *self = GB_LIMIT_EDITOR (object);

  self->is_showing = TRUE;
  if (self->graph != NULL)
    g_signal_handlers_disconnect_by_data (self->graph, self);
  G_OBJECT_CLASS (gb_limit_editor_parent_class)->dispose (object);
  g_clear_object (&self->graph);
}

static void
gb_limit_editor_class_init (GbLimitEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_limit_editor_dispose;
}

static void
gb_limit_editor_init (GbLimitEditor *self)
{
}

GtkWidget *
gb_limit_editor_new (GbGraph *graph)
{
  GbLimitEditor *self = g_object_new (GB_TYPE_LIMIT_EDITOR, "spacing", 6, NULL);

  self->graph = g_object_ref (graph);
  self->count = add_control (self, _ ("_Most series"), gtk_spin_button_new_with_range (0, MOST_SERIES, 1),
                             "value-changed");
  self->column = add_control (self, _ ("Ranked _by"),
                              gtk_drop_down_new_from_strings ((const char *[]){ NULL }), "notify::selected");
  self->threshold = add_control (self, _ ("_Least value"),
                                 gtk_spin_button_new_with_range (0, LARGEST_THRESHOLD, 1), "value-changed");
  g_object_set (self->threshold, "digits", 3, "width-chars", 10, "max-width-chars", 10, NULL);
  gb_signal_follow (graph, "changed", show_limit, self);
  show_limit (self);
  return GTK_WIDGET (self);
}
