#include "widgets/editors/gb-view-editor.h"

#include "model/base/gb-text.h"
#include "model/charts/gb-buckets.h"
#include "widgets/controls/gb-query-entry.h"
#include "widgets/editors/gb-column-editor.h"
#include "widgets/editors/gb-limit-editor.h"
#include "widgets/editors/gb-rule-editor.h"

typedef enum
{
  QUERY_FILTER,
  QUERY_EXPANSION,
  QUERY_SELECTION,
  N_QUERIES
} Query;

struct _GbViewEditor
{
  AdwWindow parent_instance;
  GbGraph *graph;
  GbPreset *original;
  GtkWidget *revert;
  GtkWidget *result;
  GbQueryEntry *queries[N_QUERIES];
  char *typed[N_QUERIES]; /* valid and not applied yet; "" for none */
  GtkWidget *keeps;
  GtkWidget *chart_type;
  GtkWidget *n_bars;
  GtkWidget *over_time;
  gboolean is_showing;
  guint apply_source;
};

G_DEFINE_FINAL_TYPE (GbViewEditor, gb_view_editor, ADW_TYPE_WINDOW)

static char **
get_query (GbPreset *preset, Query query)
{
  return query == QUERY_FILTER      ? &preset->filter
         : query == QUERY_EXPANSION ? &preset->expansion_query
                                    : &preset->selection_query;
}

static void
apply (GbViewEditor *self)
{
  if (self->is_showing)
    return;

  GbPreset *preset = gb_graph_begin_edit (self->graph);

  g_clear_handle_id (&self->apply_source, g_source_remove);
  for (Query query = 0; query < N_QUERIES; query++)
    if (self->typed[query] != NULL)
      {
        gb_text_set (get_query (preset, query), *self->typed[query] != '\0' ? self->typed[query] : NULL);
        gb_text_set (&self->typed[query], NULL);
      }
  if (preset->filter != NULL)
    preset->filter_keeps = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->keeps)) == 0;
  preset->chart_type = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->chart_type));
  preset->over_time = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->over_time));
  preset->n_bars = gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (self->n_bars));
  gb_graph_end_edit (self->graph, preset);
}

static void
apply_after_pause (gpointer self)
{
  GB_VIEW_EDITOR (self)->apply_source = 0;
  apply (self);
}

static void
on_query_edited (GbViewEditor *self, GbQueryEntry *entry)
{
  for (Query query = 0; query < N_QUERIES; query++)
    if (self->queries[query] == entry)
      gb_text_set (&self->typed[query],
                   gb_query_entry_get_text (entry) != NULL ? gb_query_entry_get_text (entry) : "");
  g_clear_handle_id (&self->apply_source, g_source_remove);
  self->apply_source = g_timeout_add_once (GB_TYPING_PAUSE_MS, apply_after_pause, self);
}

static void
show_preset (GbViewEditor *self)
{
  GbPreset *preset = gb_graph_get_plan (self->graph)->preset;

  self->is_showing = TRUE;
  for (Query query = 0; query < N_QUERIES; query++)
    gb_query_entry_set_plan (self->queries[query], gb_graph_get_plan (self->graph));
  /* Text that is still being typed is newer than the preset's, so keep it. */
  for (Query query = 0; query < N_QUERIES; query++)
    if (gtk_widget_get_focus_child (GTK_WIDGET (self->queries[query])) == NULL ||
        !gtk_window_is_active (GTK_WINDOW (self)))
      gb_query_entry_set_text (self->queries[query], *get_query (preset, query));
  if (preset->filter != NULL)
    gtk_drop_down_set_selected (GTK_DROP_DOWN (self->keeps), !preset->filter_keeps);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (self->chart_type), preset->chart_type);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->n_bars), preset->n_bars);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (self->over_time), preset->over_time);
  gtk_widget_set_sensitive (self->over_time,
                            preset->over_time != GB_OVER_TIME_CURRENT ||
                              (preset->chart_type < GB_CHART_FLAME &&
                               gb_buckets_can_accrue_any (&gb_graph_get_plan (self->graph)->layout)));
  gtk_widget_set_sensitive (self->n_bars, preset->chart_type == GB_CHART_STACKED_BARS);
  gtk_widget_set_sensitive (self->revert, !gb_preset_equal (preset, self->original));
  self->is_showing = FALSE;
}

static void
show_result (GbViewEditor *self)
{
  const GbView *view = gb_graph_get_view (self->graph);

  if (view == NULL)
    return;

  const GbPivot *pivot = view->outline->pivot;
  g_autofree char *rows = gb_format_count (view->n_kept);
  g_autofree char *all = gb_format_count (view->n_rows_in_view);
  g_autofree char *groups = gb_format_count (pivot->root->n_children);
  g_autofree char *text =
    pivot->layout.n_keys == 0
      ? g_strdup_printf (_ ("%s of %s rows, not grouped"), rows, all)
      : g_strdup_printf (
          ngettext ("%s of %s rows, in %s group", "%s of %s rows, in %s groups", pivot->root->n_children),
          rows, all, groups);

  adw_window_title_set_subtitle (ADW_WINDOW_TITLE (self->result), text);
}

static void
revert (GbViewEditor *self)
{
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  for (Query query = 0; query < N_QUERIES; query++)
    gb_text_set (&self->typed[query], NULL);
  gb_graph_end_edit (self->graph, gb_preset_copy (self->original));
}

static GtkWidget *
add_group (GtkWidget *page, const char *title, const char *description)
{
  GtkWidget *group =
    g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", description, NULL);
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, NULL);

  adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), box);
  gb_ui_add (page, group);
  return box;
}

static void
add_query (GbViewEditor *self, GtkWidget *box, Query query, const char *name, const char *example)
{
  self->queries[query] =
    gb_query_entry_new (gb_graph_get_table (self->graph),
                        query == QUERY_FILTER ? GB_QUERY_ABOUT_ROWS : GB_QUERY_ABOUT_GROUPS, name, example);
  gb_ui_add (box, GTK_WIDGET (self->queries[query]));
  gb_signal_follow (self->queries[query], "edited", on_query_edited, self);
  gb_signal_follow (self->queries[query], "activate", apply, self);
}

static GtkWidget *
add_choice (GbViewEditor *self, GtkWidget *box, const char *name, const char *const *choices)
{
  GtkWidget *choice = gb_ui_add (box, gtk_drop_down_new_from_strings (choices));

  gtk_widget_set_valign (choice, GTK_ALIGN_START);
  gb_ui_set_name (choice, name);
  gb_signal_follow (choice, "notify::selected", apply, self);
  return choice;
}

static GtkWidget *
make_options_page (GbViewEditor *self)
{
  GtkWidget *page = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 20, "editor-options");
  GtkWidget *box = add_group (page, _ ("Filter"),
                              _ ("Join conditions with AND, OR and NOT. := is equal, :&lt;&gt; not equal, "
                                 ":~= contains, :* a regular expression."));

  self->keeps =
    add_choice (self, box, _ ("Matching rows"), (const char *[]){ _ ("Keep"), _ ("Exclude"), NULL });
  add_query (self, box, QUERY_FILTER, _ ("Filter"), "[Process Name]:=\"dwm.exe\"");
  add_query (
    self,
    add_group (page, _ ("Expanded Rows"),
               _ ("The groups that start open. [Series Name] is the key column of a group’s level.")),
    QUERY_EXPANSION, _ ("Expanded Rows"), "[Series Name]:=\"Process\"");
  add_query (
    self,
    add_group (page, _ ("Charted Rows"),
               _ ("The groups that start switched on. With no query, the top ones that are not idle.")),
    QUERY_SELECTION, _ ("Charted Rows"), "[Process Name]:~<\"chrome\"");

  box = add_group (page, _ ("Chart"), NULL);
  self->chart_type =
    add_choice (self, box, _ ("Chart Type"),
                (const char *[]){
                  _ ("Lines"), _ ("Stacked Lines"), _ ("Stacked Bars"), _ ("Flame Graph"), _ ("Histogram"),
                  gb_graph_get_table (self->graph)->threads.thread != NULL ? _ ("Timeline") : NULL, NULL });
  gtk_widget_set_margin_start (gb_ui_add (box, gtk_label_new (_ ("Number of bars"))), 12);
  self->n_bars = gb_ui_add (box, gtk_spin_button_new_with_range (GB_FEWEST_BARS, GB_MOST_BARS, 1));
  gb_ui_set_name (self->n_bars, _ ("Number of bars"));
  gb_signal_follow (self->n_bars, "value-changed", apply, self);

  GtkWidget *label = gb_ui_add (box, gtk_label_new_with_mnemonic (_ ("Sums over _time")));

  self->over_time =
    add_choice (self, box, _ ("Sums over time"),
                (const char *[]){ _ ("As They Occur"), _ ("Per Second"), _ ("Cumulative"), NULL });
  gtk_widget_set_tooltip_text (self->over_time, _ ("For a graphed sum or count that is no percentage"));
  g_object_set (label, "margin-start", 12, "mnemonic-widget", self->over_time, NULL);
  gb_ui_add (add_group (page, _ ("Series Limit"),
                        _ ("Charts only the largest groups, or those that reach a value. 0 sets no limit.")),
             gb_limit_editor_new (self->graph));
  return gb_ui_new_scroller (page);
}

static GtkWidget *
make_rules_page (GbGraph *graph)
{
  GtkWidget *page = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 20, "editor-options");

  gb_ui_add (add_group (page, _ ("Annotations"),
                        _ ("Label the rows that match a query, in a column that can group them.")),
             gb_rule_editor_new (graph, GB_RULE_ANNOTATION));
  gb_ui_add (add_group (page, _ ("Highlights"),
                        _ ("Tint the tab’s charts at the times of the rows that match a query.")),
             gb_rule_editor_new (graph, GB_RULE_HIGHLIGHT));
  gb_ui_add (add_group (page, _ ("Series Colors"), _ ("Give a color to the groups that match a query.")),
             gb_rule_editor_new (graph, GB_RULE_COLOR));
  return gb_ui_new_scroller (page);
}

static gboolean
gb_view_editor_close_request (GtkWindow *window)
{
  if (GB_VIEW_EDITOR (window)->apply_source != 0)
    apply (GB_VIEW_EDITOR (window));
  return GTK_WINDOW_CLASS (gb_view_editor_parent_class)->close_request (window);
}

static void
gb_view_editor_dispose (GObject *object)
{
  GbViewEditor *self = GB_VIEW_EDITOR (object);

  g_clear_handle_id (&self->apply_source, g_source_remove);
  if (self->graph != NULL)
    g_signal_handlers_disconnect_by_data (self->graph, self);
  G_OBJECT_CLASS (gb_view_editor_parent_class)->dispose (object);
  for (Query query = 0; query < N_QUERIES; query++)
    gb_text_set (&self->typed[query], NULL);
  g_clear_pointer (&self->original, gb_preset_free);
  g_clear_object (&self->graph);
}

static void
gb_view_editor_class_init (GbViewEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_view_editor_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = gb_view_editor_close_request;
  gtk_widget_class_add_binding_action (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
gb_view_editor_init (GbViewEditor *self)
{
}

GtkWindow *
gb_view_editor_new (GbGraph *graph, GtkWindow *parent)
{
  GbViewEditor *self =
    g_object_new (GB_TYPE_VIEW_EDITOR, "transient-for", parent, "destroy-with-parent", TRUE, "title",
                  _ ("View Editor"), "default-width", 1040, "default-height", 660, NULL);
  GtkWidget *content = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, "view-editor");
  AdwHeaderBar *header = ADW_HEADER_BAR (gb_ui_add (content, adw_header_bar_new ()));
  AdwViewStack *stack = ADW_VIEW_STACK (gb_ui_add (content, adw_view_stack_new ()));

  self->graph = g_object_ref (graph);
  self->original = gb_graph_begin_edit (graph);
  adw_view_stack_add_titled_with_icon (stack, gb_column_editor_new (graph), "columns", _ ("Columns"),
                                       "gb-table-symbolic");
  adw_view_stack_add_titled_with_icon (stack, make_options_page (self), "options", _ ("Filter and Chart"),
                                       "gb-filter-symbolic");
  adw_view_stack_add_titled_with_icon (stack, make_rules_page (graph), "rules", _ ("Rules"),
                                       "document-edit-symbolic");
  self->result = adw_window_title_new (_ ("View Editor"), "");
  self->revert = gtk_button_new_with_mnemonic (_ ("_Revert"));
  adw_header_bar_set_title_widget (header, self->result);
  adw_header_bar_pack_start (header, g_object_new (ADW_TYPE_VIEW_SWITCHER, "stack", stack, "policy",
                                                   ADW_VIEW_SWITCHER_POLICY_WIDE, NULL));
  adw_header_bar_pack_end (header, self->revert);
  adw_window_set_content (ADW_WINDOW (self), content);

  gb_signal_follow (self->revert, "clicked", revert, self);
  gb_signal_follow (graph, "changed", show_preset, self);
  gb_signal_follow (graph, "updated", show_result, self);
  show_preset (self);
  show_result (self);
  return GTK_WINDOW (self);
}
