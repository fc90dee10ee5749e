#include "widgets/compare/gb-range-picker.h"

#include "model/base/gb-text.h"
#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-tab.h"
#include "widgets/chart/gb-ruler.h"
#include "widgets/chart/gb-time-input.h"
#include "widgets/controls/gb-range-button.h"
#include "widgets/graph/gb-time-actions.h"
#include "widgets/paint/gb-paint-chart.h"
#include "widgets/paint/gb-paint-time.h"

#define CHART_HEIGHT 46

struct _GbRangePicker
{
  GtkBox parent_instance;
  GbTab *tab; /* for its timeline and the actions on that */
  GbTimeline *timeline;
  GbPlan *plan;
  GbGraph *graph;
  GbRange range;
  GtkWidget *chart;
  GtkWidget *summary;
};

G_DEFINE_FINAL_TYPE (GbRangePicker, gb_range_picker, GTK_TYPE_BOX)

static guint changed_signal;

static GbAxis
get_axis (GbRangePicker *self)
{
  return gb_axis_new (gb_timeline_get (self->timeline)->range, gtk_widget_get_width (self->chart));
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  GbRangePicker *self = user_data;
  const GbTimelineState *timeline = gb_timeline_get (self->timeline);
  const GbView *view = self->graph != NULL ? gb_graph_get_view (self->graph) : NULL;
  GbTheme theme = gb_ui_get_theme ();
  GbAxis axis = get_axis (self);
  g_auto (GbPen) pen = { 0 };

  gb_pen_init (&pen, cr, &theme, gtk_widget_get_pango_context (GTK_WIDGET (area)));
  gb_paint_time_backdrop (&pen, timeline, &axis, height);
  if (view != NULL && view->chart->plots->len > 0 && view->chart->series->len > 0 &&
      gb_range_equal (view->chart->range, axis.range))
    {
      cairo_save (cr);
      cairo_translate (cr, axis.x, 2);
      gb_paint_thumbnail (&pen, view->chart, axis.width, height - 2);
      cairo_restore (cr);
    }
  gb_paint_time_marks (&pen, timeline, &axis, height);
}

static void
tell_width (GbRangePicker *self)
{
  if (self->graph != NULL && gtk_widget_get_width (self->chart) > 0)
    gb_graph_set_chart_width (self->graph, (guint) get_axis (self).width);
}

static void
drop_graph (GbRangePicker *self)
{
  if (self->graph != NULL)
    gb_graph_set_chart_width (self->graph, 0);
  g_clear_object (&self->graph);
  g_clear_pointer (&self->plan, gb_plan_unref);
}

static GbPreset *
make_overview (const GbPlan *plan)
{
  const GbLayout *layout = &plan->layout;
  int field = gb_layout_find_additive (layout);
  const GbColumn *amount =
    field >= 0 ? layout->fields[field].column : gb_table_find_column (plan->table, "Count", NULL);
  GbPreset *preset = gb_preset_new (plan->preset->name);
  /* Idle rows need a series of their own, to be left out. */
  const GbColumn *key =
    plan->table->idle != NULL ? gb_table_find_thread_column (plan->table, GB_LOOKUP_THREAD_PROCESS) : NULL;

  gb_text_set (&preset->filter, plan->preset->filter);
  preset->filter_keeps = plan->preset->filter_keeps;
  preset->chart_type = GB_CHART_STACKED_LINE;
  if (plan->table->parameters_suit_any_trace)
    gb_text_set (&preset->parameters, plan->preset->parameters);
  if (key != NULL || layout->n_keys > 0)
    gb_preset_add_column (preset, key != NULL ? key : layout->fields[0].column, G_MAXUINT, GB_ZONE_KEYS);
  if (amount != NULL)
    {
      guint index = gb_preset_add_column (preset, amount, G_MAXUINT, GB_ZONE_GRAPHED);

      gb_preset_get_column (preset, index)->aggregate =
        field >= 0 ? layout->fields[field].aggregate : GB_AGGREGATE_SUM;
      gb_preset_sort_by (preset, index, GB_SORT_DESCENDING, FALSE);
    }
  return preset;
}

void
gb_range_picker_set_plan (GbRangePicker *self, GbPlan *plan)
{
  if (plan == self->plan)
    return;

  g_autoptr (GbGraphState) state = gb_graph_state_new (plan->table->guid);

  state->preset = make_overview (plan);
  drop_graph (self);
  self->plan = gb_plan_ref (plan);
  self->graph = gb_graph_new (self->timeline, state);
  gb_signal_follow (self->graph, "updated", gtk_widget_queue_draw, self->chart);
  tell_width (self);
}

void
gb_range_picker_set_trace (GbRangePicker *self, GbTrace *edition)
{
  if (edition != gb_timeline_get (self->timeline)->trace)
    gb_timeline_set_trace (self->timeline, edition);
}

GbRange
gb_range_picker_get_range (GbRangePicker *self)
{
  return self->range;
}

static void
on_time_changed (GbRangePicker *self)
{
  const GbTimelineState *timeline = gb_timeline_get (self->timeline);
  GbRange range = gb_range_length (timeline->selection) > 0 ? timeline->selection : timeline->range;

  gtk_widget_queue_draw (self->chart);
  if (gb_range_equal (range, self->range))
    return;

  guint decimals =
    MAX (gb_axis_count_decimals ((double) MAX (gb_range_length (range), 1) / GB_NS_PER_S / 100), 3);
  g_autofree char *start = gb_format_real ((double) range.start_ns / GB_NS_PER_S, decimals);
  g_autofree char *end = gb_format_real ((double) range.end_ns / GB_NS_PER_S, decimals);
  g_autofree char *length = gb_format_duration (gb_range_length (range));
  g_autofree char *summary = g_strdup_printf (_ ("%s to %s s (%s)"), start, end, length);

  gtk_label_set_text (GTK_LABEL (self->summary), summary);
  self->range = range;
  g_signal_emit (self, changed_signal, 0);
}

static void
gb_range_picker_dispose (GObject *object)
{
  GbRangePicker *self = GB_RANGE_PICKER (object);

  drop_graph (self);
  if (self->timeline != NULL)
    g_signal_handlers_disconnect_by_data (self->timeline, self);
  G_OBJECT_CLASS (gb_range_picker_parent_class)->dispose (object);
  self->timeline = NULL;
  g_clear_object (&self->summary);
  g_clear_object (&self->tab);
}

static void
gb_range_picker_class_init (GbRangePickerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_range_picker_dispose;
  changed_signal = gb_signal_new ("changed", klass);
}

static void
gb_range_picker_init (GbRangePicker *self)
{
}

GbRangePicker *
gb_range_picker_new (GbTrace *trace, GbRange range, const char *name, AdwBin *tools)
{
  GbRangePicker *self = g_object_new (GB_TYPE_RANGE_PICKER, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  g_autoptr (GbTabState) state = gb_tab_state_new (name);
  GtkWidget *bar = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 4, "range-tools");
  const GbTraceInfo *info = gb_trace_get_info (trace);

  if (range.start_ns < info->recorded.start_ns || range.end_ns > info->recorded.end_ns)
    state->range = gb_range_length (range) > 0 ? info->full : range;
  self->tab = gb_tab_new (trace, state);
  self->timeline = gb_tab_get_timeline (self->tab);
  self->range = GB_NO_RANGE;
  if (gb_range_overlap (info->full, range.start_ns, range.end_ns) > 0)
    gb_timeline_select (self->timeline, range);
  self->chart = gb_ui_add (self, g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", CHART_HEIGHT,
                                               "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL));
  gtk_widget_add_css_class (self->chart, "ruler");
  gb_ui_set_name (self->chart, name);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->chart), draw, self, NULL);
  gb_time_input_attach (self->chart, self->timeline);
  gtk_widget_set_focusable (gb_ui_add (self, gb_ruler_new (self->timeline)), FALSE);
  self->summary = g_object_ref (gb_ui_add (bar, gb_ui_new_label (NULL, "numeric")));
  gb_time_actions_add (GTK_WIDGET (self), NULL, self->tab,
                       GTK_MENU_BUTTON (gb_ui_add (bar, gb_range_button_new (self->timeline))));
  adw_bin_set_child (tools, bar);
  gb_signal_follow (self->chart, "resize", tell_width, self);
  gb_signal_follow (self->timeline, "changed", on_time_changed, self);
  gb_ui_follow_theme (G_CALLBACK (gtk_widget_queue_draw), self->chart);
  on_time_changed (self);
  return self;
}
