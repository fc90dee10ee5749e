#include "widgets/editors/gb-rule-editor.h"

#include <math.h>

#include "model/base/gb-text.h"
#include "widgets/controls/gb-query-entry.h"

typedef struct
{
  GtkWidget *box;
  GtkWidget *value; /* an entry for a label, or a color button */
  GbQueryEntry *query;
  char *valid_query; /* the last that was shown or typed; may be NULL */
  char *new_value;   /* not applied yet; may be NULL */
} Row;

struct _GbRuleEditor
{
  GtkBox parent_instance;
  GbGraph *graph;
  GbRuleKind kind;
  GArray *rows;
  GtkWidget *list;
  GtkWidget *add;
  gboolean is_showing;
  guint apply_source;
};

G_DEFINE_FINAL_TYPE (GbRuleEditor, gb_rule_editor, GTK_TYPE_BOX)

static const struct
{
  const char *add;
  const char *value;
  const char *query;
  const char *remove;
} texts[GB_N_RULE_KINDS] = {
  { N_ ("Add an _Annotation"), N_ ("Label"), N_ ("Rows to label"), N_ ("Remove the Annotation") },
  { N_ ("Add a _Highlight"), N_ ("Color of the Highlight"), N_ ("Rows to highlight"),
    N_ ("Remove the Highlight") },
  { N_ ("Add a Series C_olor"), N_ ("Color of the Series"), N_ ("Groups to color"), N_ ("Remove the Color") },
};

static Row *
get_row (const GbRuleEditor *self, guint index)
{
  return &g_array_index (self->rows, Row, index);
}

static guint
find_row (const GbRuleEditor *self, GtkWidget *control)
{
  guint index = 0;

  while (get_row (self, index)->box != gtk_widget_get_parent (control))
    index++;
  return index;
}

/* The graph's preset with all that was typed, for gb_graph_end_edit(). */
static GbPreset *
begin_edit (GbRuleEditor *self)
{
  GbPreset *preset = gb_graph_begin_edit (self->graph);
  g_autoptr (GArray) rules = gb_preset_list_rules (gb_graph_get_plan (self->graph)->preset, self->kind);

  g_clear_handle_id (&self->apply_source, g_source_remove);
  for (guint i = 0; i < MIN (rules->len, self->rows->len); i++)
    {
      Row *row = get_row (self, i);

      gb_preset_set_rule (preset, self->kind, i,
                          row->new_value != NULL ? row->new_value : g_array_index (rules, GbRule, i).value,
                          row->valid_query);
      gb_text_set (&row->new_value, NULL);
    }
  return preset;
}

static void
apply_pending (GbRuleEditor *self)
{
  if (self->apply_source != 0)
    gb_graph_end_edit (self->graph, begin_edit (self));
}

static void
apply_after_pause (gpointer user_data)
{
  GbRuleEditor *self = user_data;

  self->apply_source = 0;
  gb_graph_end_edit (self->graph, begin_edit (self));
}

static int
from_rgb (double red, double green, double blue)
{
  return GB_COLOR_EXACT | (int) lround (red * 255) << 16 | (int) lround (green * 255) << 8 |
         (int) lround (blue * 255);
}

static void
on_edited (GbRuleEditor *self, GtkWidget *control)
{
  if (self->is_showing)
    return;

  Row *row = get_row (self, find_row (self, control));
  GdkRGBA rgba;

  if (control != row->value)
    gb_text_set (&row->valid_query, gb_query_entry_get_text (row->query));
  else if (self->kind == GB_RULE_ANNOTATION)
    gb_text_set (&row->new_value, gtk_editable_get_text (GTK_EDITABLE (control)));
  else
    {
      gtk_color_chooser_get_rgba (GTK_COLOR_CHOOSER (control), &rgba);
      g_free (row->new_value);
      row->new_value = gb_rule_format_color (from_rgb (rgba.red, rgba.green, rgba.blue));
    }
  g_clear_handle_id (&self->apply_source, g_source_remove);
  self->apply_source = g_timeout_add_once (GB_TYPING_PAUSE_MS, apply_after_pause, self);
}

static void
on_remove (GbRuleEditor *self, GtkWidget *button)
{
  GbPreset *preset = begin_edit (self);

  gb_preset_remove_rule (preset, self->kind, find_row (self, button));
  gtk_widget_grab_focus (self->add);
  gb_graph_end_edit (self->graph, preset);
}

static void
on_add (GbRuleEditor *self)
{
  static const int colors[] = { 0xe01b24, 0x9141ac, 0x26a269, 0xff7800 };
  g_autofree char *value =
    self->kind == GB_RULE_ANNOTATION
      ? g_strdup_printf (_ ("Label %u"), self->rows->len + 1)
      : gb_rule_format_color (
          colors[(self->rows->len + (self->kind == GB_RULE_COLOR)) % G_N_ELEMENTS (colors)]);
  GbPreset *preset = begin_edit (self);

  gb_preset_add_rule (preset, self->kind, value);
  gb_graph_end_edit (self->graph, preset);

  const Row *row = get_row (self, self->rows->len - 1);

  gtk_widget_grab_focus (self->kind == GB_RULE_ANNOTATION ? row->value : GTK_WIDGET (row->query));
}

static void
add_row (GbRuleEditor *self)
{
  const gboolean has_label = self->kind == GB_RULE_ANNOTATION;
  GtkWidget *box = gb_ui_add (self->list, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, NULL));
  GtkWidget *value = gb_ui_add (box, has_label ? gtk_entry_new () : gtk_color_button_new ());
  GbQueryEntry *query =
    gb_query_entry_new (gb_graph_get_table (self->graph),
                        self->kind == GB_RULE_COLOR ? GB_QUERY_ABOUT_GROUPS : GB_QUERY_ABOUT_ROWS,
                        _ (texts[self->kind].query), "[Process Name]:=\"dwm.exe\"");

  gb_ui_add (box, GTK_WIDGET (query));

  GtkWidget *remove =
    gb_ui_add (box, gb_ui_new_button ("list-remove-symbolic", _ (texts[self->kind].remove), NULL));

  g_object_set (value, "valign", GTK_ALIGN_START, "tooltip-text", _ (texts[self->kind].value), NULL);
  gb_ui_set_name (has_label ? value : gtk_widget_get_first_child (value), _ (texts[self->kind].value));
  gtk_widget_set_valign (remove, GTK_ALIGN_START);
  gb_signal_follow (value, has_label ? "changed" : "color-set", on_edited, self);
  gb_signal_follow (query, "edited", on_edited, self);
  gb_signal_follow (query, "activate", apply_pending, self);
  gb_signal_follow (remove, "clicked", on_remove, self);
  g_array_append_vals (self->rows, &(Row){ box, value, query }, 1);
}

/* Text that is the rule's already is left alone, as the user may be typing there. */
static void
show_rule (const GbRuleEditor *self, Row *row, const GbRule *rule)
{
  const GbTheme theme = gb_ui_get_theme ();
  const char *label = rule->value != NULL ? rule->value : "";

  gb_text_set (&row->new_value, NULL);
  gb_query_entry_set_plan (row->query, gb_graph_get_plan (self->graph));
  if (g_strcmp0 (rule->query, row->valid_query) != 0)
    {
      gb_text_set (&row->valid_query, rule->query);
      gb_query_entry_set_text (row->query, rule->query);
    }
  if (self->kind != GB_RULE_ANNOTATION)
    {
      const GdkRGBA rgba =
        gb_ui_to_rgba (gb_theme_get_series_color (&theme, gb_rule_parse_color (rule->value)), 1);

      gtk_color_chooser_set_rgba (GTK_COLOR_CHOOSER (row->value), &rgba);
    }
  else if (!g_str_equal (label, gtk_editable_get_text (GTK_EDITABLE (row->value))))
    gtk_editable_set_text (GTK_EDITABLE (row->value), label);
}

static void
show_rules (GbRuleEditor *self)
{
  g_autoptr (GArray) rules = gb_preset_list_rules (gb_graph_get_plan (self->graph)->preset, self->kind);

  /* What waits to be applied is newer than the preset. */
  if (self->apply_source != 0 && rules->len == self->rows->len)
    return;
  g_clear_handle_id (&self->apply_source, g_source_remove);
  self->is_showing = TRUE;
  for (guint i = rules->len; i < self->rows->len; i++)
    gtk_box_remove (GTK_BOX (self->list), get_row (self, i)->box);
  g_array_set_size (self->rows, MIN (self->rows->len, rules->len));
  while (self->rows->len < rules->len)
    add_row (self);
  for (guint i = 0; i < rules->len; i++)
    show_rule (self, get_row (self, i), &g_array_index (rules, GbRule, i));
  gtk_widget_set_visible (self->list, rules->len > 0);
  self->is_showing = FALSE;
}

static void
clear_row (gpointer row)
{
  g_free (((Row *) row)->valid_query);
  g_free (((Row *) row)->new_value);
}

static void
gb_rule_editor_dispose (GObject *object)
{
  GbRuleEditor *self = GB_RULE_EDITOR (object);

  g_clear_handle_id (&self->apply_source, g_source_remove);
  if (self->graph != NULL)
    g_signal_handlers_disconnect_by_data (self->graph, self);
  G_OBJECT_CLASS (gb_rule_editor_parent_class)->dispose (object);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_object (&self->graph);
}

static void
gb_rule_editor_class_init (GbRuleEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_rule_editor_dispose;
}

static void
gb_rule_editor_init (GbRuleEditor *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_array_set_clear_func (self->rows, clear_row);
}

GtkWidget *
gb_rule_editor_new (GbGraph *graph, GbRuleKind kind)
{
  GbRuleEditor *self = g_object_new (GB_TYPE_RULE_EDITOR, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                     6, "hexpand", TRUE, NULL);

  self->graph = g_object_ref (graph);
  self->kind = kind;
  self->list = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 6, NULL));
  self->add = gb_ui_add (self, gtk_button_new_with_mnemonic (_ (texts[kind].add)));
  gtk_widget_set_halign (self->add, GTK_ALIGN_START);
  gb_signal_follow (self->add, "clicked", on_add, self);
  gb_signal_follow (graph, "changed", show_rules, self);
  g_signal_connect (self, "unmap", G_CALLBACK (apply_pending), NULL);
  show_rules (self);
  return GTK_WIDGET (self);
}
