#include "widgets/panes/gb-status-bar.h"

#include "widgets/paint/gb-paint-time.h"
#include "widgets/panes/gb-range-label.h"

/* Times are as exact as a pixel of a chart this wide. */
#define USUAL_CHART_WIDTH 1000

struct _GbStatusBar
{
  GtkBox parent_instance;
  GbWorkspace *workspace;
  GbGraph *graph;
  GbTimeline *timeline;
  GtkWidget *console_icon;
  GtkWidget *console_label;
  GtkWidget *rows;
  GtkWidget *summary;
  GtkWidget *time;
};

G_DEFINE_FINAL_TYPE (GbStatusBar, gb_status_bar, GTK_TYPE_BOX)

static void
show_notes (GbStatusBar *self)
{
  const GArray *notes = gb_workspace_get_notes (self->workspace);
  guint n_warnings = 0;

  for (guint i = 0; i < notes->len; i++)
    n_warnings += g_array_index (notes, GbNote, i).severity == GB_SEVERITY_WARNING;

  g_autofree char *text =
    n_warnings > 0 ? g_strdup_printf (ngettext ("Diagnostic Console: %u warning",
                                                "Diagnostic Console: %u warnings", n_warnings),
                                      n_warnings)
    : notes->len > 0
      ? g_strdup_printf (ngettext ("Diagnostic Console: %u note", "Diagnostic Console: %u notes", notes->len),
                         notes->len)
      : g_strdup (_ ("Diagnostic Console"));

  gtk_label_set_text (GTK_LABEL (self->console_label), text);
  gtk_widget_set_visible (self->console_icon, n_warnings > 0);
}

/* Setting a label lays the window out again, even if the text is the same; the hover line must not cause
 * that. */
static void
set_text (GtkWidget *label, const char *text)
{
  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), text))
    gtk_label_set_text (GTK_LABEL (label), text);
}

/* Those that are under no other selected group. */
static guint
count_selected_groups (const GbView *view)
{
  const GbOutline *outline = view->outline;
  guint count = 0;

  for (guint32 i = 0; i < outline->n_entries;)
    if (gb_selection_has (&view->request->selection, outline->entries[i].node->path))
      {
        count++;
        i = gb_outline_find_end (outline, &outline->entries[i]);
      }
    else
      i++;
  return count;
}

static void
show_rows (GbStatusBar *self)
{
  const GbView *view = self->graph != NULL ? gb_graph_get_view (self->graph) : NULL;
  gboolean has_selection = view != NULL && view->activity != NULL;
  g_autofree char *selected = gb_format_count (has_selection ? view->activity->n_rows : 0);
  g_autofree char *all = gb_format_count (has_selection ? view->outline->pivot->slice->n_rows : 0);
  const guint n_groups = has_selection ? count_selected_groups (view) : 0;
  g_autofree char *groups = gb_format_count (n_groups);
  g_autofree char *text = n_groups > 0
                            ? g_strdup_printf (ngettext ("%s group selected, with %s of %s rows",
                                                         "%s groups selected, with %s of %s rows", n_groups),
                                               groups, selected, all)
                            : g_strdup_printf (_ ("%s of %s rows selected"), selected, all);

  set_text (self->rows, has_selection ? text : "");
  gb_range_label_update (GB_RANGE_LABEL (self->summary), self->graph);
}

static void
show_time (GbStatusBar *self)
{
  const GbTimelineState *timeline = gb_timeline_get (self->timeline);
  gboolean has_selection = gb_range_is_set (timeline->selection);
  GbRange range = has_selection ? timeline->selection : timeline->range;
  GbAxis axis = gb_axis_new (timeline->range, USUAL_CHART_WIDTH);
  g_autofree char *start = gb_timeline_format_time (timeline, &axis, range.start_ns);
  g_autofree char *end = gb_timeline_format_time (timeline, &axis, range.end_ns);
  g_autofree char *length = gb_format_duration (gb_range_length (range));
  g_autofree char *text = g_strdup_printf (
    has_selection ? _ ("Selection: %s to %s (%s)") : _ ("In view: %s to %s (%s)"), start, end, length);

  set_text (self->time, text);
  gb_range_label_update (GB_RANGE_LABEL (self->summary), self->graph);
}

static gboolean
replace (GbStatusBar *self, gpointer field, gpointer object)
{
  GObject **current = field;

  if (*current != NULL && *current != object)
    g_signal_handlers_disconnect_by_data (*current, self);
  return g_set_object (current, object) && object != NULL;
}

static void
follow_current_tab (GbStatusBar *self)
{
  GbTab *tab = gb_workspace_get_current (self->workspace);

  if (replace (self, &self->timeline, tab != NULL ? gb_tab_get_timeline (tab) : NULL))
    {
      gb_signal_follow (self->timeline, "changed", show_time, self);
      show_time (self);
    }
  gtk_widget_set_visible (self->time, tab != NULL && gb_tab_get_comparison (tab) == NULL);
}

void
gb_status_bar_set_graph (GbStatusBar *self, GbGraph *graph)
{
  if (replace (self, &self->graph, graph))
    gb_signal_follow (graph, "updated", show_rows, self);
  show_rows (self);
}

static void
gb_status_bar_finalize (GObject *object)
{
  g_clear_object (&GB_STATUS_BAR (object)->graph);
  g_clear_object (&GB_STATUS_BAR (object)->timeline);
  G_OBJECT_CLASS (gb_status_bar_parent_class)->finalize (object);
}

static void
gb_status_bar_class_init (GbStatusBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_status_bar_finalize;
}

static void
gb_status_bar_init (GbStatusBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "status-bar");
}

GbStatusBar *
gb_status_bar_new (GbWorkspace *workspace, const char *console_action)
{
  GbStatusBar *self = g_object_new (GB_TYPE_STATUS_BAR, "spacing", 24, NULL);
  GtkWidget *content = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, NULL);

  self->workspace = workspace;
  self->console_icon = gb_ui_add (content, gtk_image_new_from_icon_name ("dialog-warning-symbolic"));
  self->console_label = gb_ui_add (content, gtk_label_new (NULL));
  gtk_widget_add_css_class (self->console_icon, "warning");
  gb_ui_add (self, g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", content, "has-frame", FALSE,
                                 "focus-on-click", FALSE, "action-name", console_action, NULL));
  self->rows = gb_ui_add (self, gb_ui_new_label (NULL, "numeric"));
  self->summary = gb_ui_add (self, gb_range_label_new ());
  self->time = gb_ui_add (self, gb_ui_new_label (NULL, "numeric"));
  g_object_set (self->rows, "hexpand", TRUE, "xalign", 1.0, NULL);
  gb_signal_follow (workspace, "notes-changed", show_notes, self);
  gb_signal_follow (workspace, "tabs-changed", follow_current_tab, self);
  show_notes (self);
  follow_current_tab (self);
  return self;
}
