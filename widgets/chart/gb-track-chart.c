#include <math.h>

#include "widgets/chart/gb-time-input.h"
#include "widgets/chart/gb-track-chart-private.h"
#include "widgets/controls/gb-kept-scroll.h"
#include "widgets/paint/gb-paint-highlights.h"
#include "widgets/paint/gb-paint-time.h"
#include "widgets/table/gb-legend.h"
#include "widgets/table/gb-row-list.h"

/* Its text is smaller than a table row's. */
#define PITCH_UNDER_ROW_HEIGHT 5

G_DEFINE_FINAL_TYPE (GbTrackChart, gb_track_chart, GTK_TYPE_BOX)

GbLaneGrid
gb_track_chart_get_grid (GbTrackChart *self)
{
  return (GbLaneGrid){ gb_row_list_get_row_height (GTK_WIDGET (self)) - PITCH_UNDER_ROW_HEIGHT,
                       floor (gtk_adjustment_get_value (self->scroll)), gtk_widget_get_height (self->area) };
}

int
gb_track_chart_measure_need (GbTrackChart *self)
{
  return (int) ((gb_graph_get_tracks (self->graph)->rows->len + 1.0) * gb_track_chart_get_grid (self).pitch);
}

guint32
gb_track_chart_get_cursor (GbTrackChart *self)
{
  const GbTracks *tracks = gb_graph_get_tracks (self->graph);
  const GbLaneGrid grid = gb_track_chart_get_grid (self);
  const double y = gb_time_input_get_hover_y (self->area);

  return tracks != NULL && y >= 0 && gb_track_grid_find (&grid, tracks, y) < tracks->rows->len
           ? gb_track_grid_find (&grid, tracks, y)
           : GB_NO_TRACK_ROW;
}

static GbAxis
get_axis (GbTrackChart *self)
{
  return gb_axis_new (gb_timeline_get (gb_graph_get_timeline (self->graph))->range,
                      gtk_widget_get_width (self->area));
}

graphene_point_t
gb_track_chart_locate (GbTrackChart *self, guint32 row, gint64 time_ns)
{
  const GbLaneGrid grid = gb_track_chart_get_grid (self);
  const GbAxis axis = get_axis (self);

  return GRAPHENE_POINT_INIT (
    (float) (gtk_widget_get_width (self->names) + gb_axis_get_x (&axis, time_ns)),
    (float) (gb_track_grid_get_top (&grid, gb_graph_get_tracks (self->graph), row) + grid.pitch / 2));
}

static void
begin_drawing (GbTrackChart *self, GbPen *pen, cairo_t *cr)
{
  const GbTheme theme = gb_ui_get_theme ();

  gb_pen_init (pen, cr, &theme, gtk_widget_get_pango_context (GTK_WIDGET (self)));
}

static void
draw_names (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  GbTrackChart *self = user_data;
  const GbLaneGrid grid = gb_track_chart_get_grid (self);
  g_auto (GbPen) pen = { 0 };

  begin_drawing (self, &pen, cr);
  if (gb_graph_get_tracks (self->graph) != NULL)
    gb_paint_track_names (&pen, gb_graph_get_view (self->graph), &grid, width);
}

static void
forget_boxes (GbTrackChart *self)
{
  g_clear_pointer (&self->boxes, cairo_surface_destroy);
  g_clear_pointer (&self->painted, gb_tracks_unref);
}

static void
update_boxes (GbTrackChart *self, const GbView *view, const GbAxis *axis, const GbLaneGrid *grid)
{
  const int scale = gtk_widget_get_scale_factor (self->area);
  g_auto (GbPen) pen = { 0 };

  if (self->painted == view->tracks && gb_range_equal (self->painted_range, axis->range))
    return;
  forget_boxes (self);
  self->boxes = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, gtk_widget_get_width (self->area) * scale,
                                            (int) grid->height * scale);
  self->painted = gb_tracks_ref (view->tracks);
  self->painted_range = axis->range;
  cairo_surface_set_device_scale (self->boxes, scale, scale);
  begin_drawing (self, &pen, cairo_create (self->boxes));
  gb_paint_tracks (&pen, view, axis, grid);
  cairo_destroy (pen.cr);
}

static void
paint_cursor (GbTrackChart *self, const GbPen *pen, const GbAxis *axis, const GbLaneGrid *grid,
              gint64 time_ns)
{
  const GbView *view = gb_graph_get_view (self->graph);
  const guint32 row = gb_track_chart_get_cursor (self);

  if (row == GB_NO_TRACK_ROW || time_ns == GB_NULL)
    return;

  const GbTrackBox *wait = gb_tracks_find_wait (view->tracks, row, time_ns);
  const double top = gb_track_grid_get_top (grid, view->tracks, row);
  g_autoptr (GPtrArray) lines = gb_track_describe (view, row, time_ns);
  g_autoptr (GString) words = g_string_new (NULL);

  gb_pen_fill (pen, pen->theme.ink, 0.07, 0, top, axis->x + axis->width, grid->pitch);
  if (wait != NULL)
    gb_paint_track_wake (pen, view, axis, grid, gb_tracks_get_row (view->tracks, row)->thread, wait->waker,
                         wait->time.end_ns, (wait->verdict & GB_VERDICT_INFERRED) != 0);
  gb_paint_lines (pen, lines, gb_axis_get_x (axis, time_ns), top + grid->pitch / 2, axis->x + axis->width,
                  grid->height, words);
  if (gtk_widget_has_focus (self->area))
    gb_ui_announce (self->area, words->str + MIN (words->len, 2));
}

static char *
explain_blank (const GbView *view)
{
  char *emptiness = gb_view_explain_emptiness (view);

  if (emptiness != NULL || view->chart->type != GB_CHART_TIMELINE ||
      (view->tracks != NULL && view->tracks->rows->len > 0))
    return emptiness;
  return g_strdup (view->tracks == NULL
                     ? _ ("A timeline needs a table whose rows belong to threads.")
                     : _ ("No thread has that in its name, or in a stack in the visible time."));
}

static void
draw_area (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  GbTrackChart *self = user_data;
  const GbTimelineState *timeline = gb_timeline_get (gb_graph_get_timeline (self->graph));
  const GbView *view = gb_graph_get_view (self->graph);
  g_autofree char *blank = view != NULL ? explain_blank (view) : NULL;
  const GbLaneGrid grid = gb_track_chart_get_grid (self);
  const GbAxis axis = get_axis (self);
  g_auto (GbPen) pen = { 0 };

  begin_drawing (self, &pen, cr);
  gb_paint_time_backdrop (&pen, timeline, &axis, height);
  if (blank != NULL)
    gb_pen_show_text (&pen, pen.theme.ink, 0.65,
                      axis.x + (axis.width - gb_pen_set_text (&pen, blank, (int) axis.width)) / 2,
                      height / 2.0);
  if (view == NULL || view->tracks == NULL || blank != NULL)
    return;
  update_boxes (self, view, &axis, &grid);
  cairo_set_source_surface (cr, self->boxes, 0, 0);
  cairo_paint (cr);
  gb_paint_highlights (&pen, view, timeline, &axis, height);
  gb_paint_time_marks (&pen, timeline, &axis, height);
  gb_paint_track_wake (&pen, view, &axis, &grid, view->focus.thread, view->focus.waker,
                       view->focus.wait.end_ns, view->focus.is_inferred);
  paint_cursor (self, &pen, &axis, &grid, timeline->hover_ns);
}

static void
redraw (GbTrackChart *self)
{
  gtk_widget_queue_draw (self->names);
  gtk_widget_queue_draw (self->area);
}

static void
on_scrolled (GbTrackChart *self)
{
  const GbLaneGrid grid = gb_track_chart_get_grid (self);

  forget_boxes (self);
  redraw (self);
  if (gb_graph_get_tracks (self->graph) != NULL)
    gb_graph_scroll_lanes (self->graph, gb_lane_grid_find (&grid, 0), gb_lane_grid_find (&grid, grid.height));
}

static void
on_updated (GbTrackChart *self)
{
  const GbTracks *tracks = gb_graph_get_tracks (self->graph);
  const GbLaneGrid grid = gb_track_chart_get_grid (self);

  if (tracks != NULL)
    gtk_adjustment_configure (self->scroll, grid.scroll, 0, MAX (tracks->rows->len * grid.pitch, grid.height),
                              grid.pitch, grid.height, grid.height);
  if (tracks != NULL && self->painted == NULL)
    on_scrolled (self);
  redraw (self);
}

static void
on_resized (GbTrackChart *self)
{
  forget_boxes (self);
  on_updated (self);
}

static gboolean
gb_track_chart_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GB_TRACK_CHART (widget)->area);
}

static void
gb_track_chart_finalize (GObject *object)
{
  GbTrackChart *self = GB_TRACK_CHART (object);

  forget_boxes (self);
  g_array_unref (self->trail);
  g_object_unref (self->scroll);
  g_object_unref (self->graph);
  G_OBJECT_CLASS (gb_track_chart_parent_class)->finalize (object);
}

static void
gb_track_chart_class_init (GbTrackChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_track_chart_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_track_chart_grab_focus;
}

static void
gb_track_chart_init (GbTrackChart *self)
{
  self->trail = g_array_new (FALSE, FALSE, sizeof (GbTrackPlace));
  self->wanted.thread = GB_NULL;
  self->scroll = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->names =
    gb_ui_add (self, g_object_new (GTK_TYPE_DRAWING_AREA, "width-request", GB_LEGEND_WIDTH, NULL));
  self->area =
    g_object_new (GTK_TYPE_DRAWING_AREA, "hexpand", TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  gtk_overlay_add_overlay (
    GTK_OVERLAY (gb_ui_add (self, g_object_new (GTK_TYPE_OVERLAY, "child", self->area, NULL))),
    g_object_new (GTK_TYPE_SCROLLBAR, "orientation", GTK_ORIENTATION_VERTICAL, "adjustment", self->scroll,
                  "halign", GTK_ALIGN_END, NULL));
  gtk_widget_add_css_class (self->names, "legend");
  gtk_widget_add_css_class (self->area, "tracks");
  gb_ui_set_name (self->area, _ ("Thread Timeline"));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->names), draw_names, self, NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw_area, self, NULL);
}

GtkWidget *
gb_track_chart_new (GbGraph *graph)
{
  GbTrackChart *self = g_object_new (GB_TYPE_TRACK_CHART, "hexpand", TRUE, NULL);

  self->graph = g_object_ref (graph);
  gb_kept_scroll_bind (self->scroll, graph, gb_graph_locate_offset (graph, GB_OFFSET_TIMELINE_TOP));
  gb_signal_follow (self->scroll, "value-changed", on_scrolled, self);
  gb_signal_follow (self->area, "resize", on_resized, self);
  gb_signal_follow (graph, "updated", on_updated, self);
  gb_signal_follow (gb_graph_get_timeline (graph), "changed", gtk_widget_queue_draw, self->area);
  gb_ui_follow_theme (G_CALLBACK (on_scrolled), self);
  gb_track_chart_add_input (self);
  return GTK_WIDGET (self);
}
