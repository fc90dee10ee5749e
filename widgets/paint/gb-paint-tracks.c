#include "widgets/paint/gb-paint-tracks.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/charts/gb-flame-colors.h"

#define SLICE_COLORS 12
#define LABEL_PADDING 3
#define LEAST_LABEL_WIDTH 28
#define PIXELS_PER_ARROW 14

static guint32
count_fixed (const GbLaneGrid *grid, const GbTracks *tracks)
{
  return 2 * tracks->n_pinned * grid->pitch <= grid->height ? tracks->n_pinned : 0;
}

guint32
gb_track_grid_find (const GbLaneGrid *grid, const GbTracks *tracks, double y)
{
  return y < count_fixed (grid, tracks) * grid->pitch ? (guint32) (MAX (y, 0) / grid->pitch)
                                                      : gb_lane_grid_find (grid, y);
}

double
gb_track_grid_get_top (const GbLaneGrid *grid, const GbTracks *tracks, guint32 row)
{
  return row * grid->pitch - (row < count_fixed (grid, tracks) ? 0 : grid->scroll);
}

static const char *
get_text (const GbView *view, gint64 cell)
{
  return cell != GB_NULL ? gb_strings_get (gb_trace_get_strings (view->request->trace), cell) : "";
}

static const char *
look_up (const GbView *view, GbLookup lookup, gint64 thread)
{
  return get_text (view, gb_trace_look_up_thread (view->request->trace, lookup, thread));
}

typedef void (*PaintRow) (const GbPen *pen, const GbView *view, const GbTrackRow *row, const GbAxis *axis,
                          cairo_rectangle_t place);

static void
paint_rows (const GbPen *pen, const GbView *view, const GbAxis *axis, const GbLaneGrid *grid, PaintRow paint)
{
  const GbTracks *tracks = view->tracks;
  const guint32 n_fixed = count_fixed (grid, tracks);
  const double edges[] = { 0, n_fixed * grid->pitch, grid->height };
  const double width = axis->x + axis->width;

  for (guint part = 0; part < 2; part++)
    {
      cairo_save (pen->cr);
      cairo_rectangle (pen->cr, 0, edges[part], width, edges[part + 1] - edges[part]);
      cairo_clip (pen->cr);
      for (guint32 i = gb_track_grid_find (grid, tracks, edges[part]);
           i < (part == 0 ? n_fixed : tracks->rows->len) &&
           gb_track_grid_get_top (grid, tracks, i) < edges[part + 1];
           i++)
        {
          const GbTrackRow *row = gb_tracks_get_row (tracks, i);
          const cairo_rectangle_t place = { 0, gb_track_grid_get_top (grid, tracks, i), width, grid->pitch };

          if (row->place == 0)
            gb_pen_fill (pen, pen->theme.ink, row->kind == GB_TRACK_PROCESS ? 0.07 : 0.12, 0, place.y, width,
                         row->kind == GB_TRACK_PROCESS ? place.height : 1);
          paint (pen, view, row, axis, place);
        }
      cairo_restore (pen->cr);
    }
  if (n_fixed > 0)
    gb_pen_fill (pen, pen->theme.accent, 0.8, 0, edges[1] - 1, width, 1);
}

static char *
name_row (const GbView *view, const GbTrackRow *row, gboolean is_whole)
{
  if (row->kind == GB_TRACK_MORE)
    return g_strdup_printf (ngettext ("%u more thread", "%u more threads", row->count), row->count);
  if (row->kind == GB_TRACK_PROCESS || is_whole)
    return g_strdup (look_up (
      view, row->kind == GB_TRACK_PROCESS ? GB_LOOKUP_THREAD_PROCESS : GB_LOOKUP_THREAD_TITLE, row->thread));
  return g_strdup_printf ("%" G_GINT64_FORMAT " %s",
                          gb_trace_look_up_thread (view->request->trace, GB_LOOKUP_THREAD_ID, row->thread),
                          look_up (view, GB_LOOKUP_THREAD_NAME, row->thread));
}

static void
paint_name (const GbPen *pen, const GbView *view, const GbTrackRow *row, const GbAxis *axis,
            cairo_rectangle_t place)
{
  const gboolean stands_alone = row->is_pinned || view->plan->table->threads.is_path;
  const double x = row->kind == GB_TRACK_PROCESS || stands_alone ? 6 : 18;
  const double middle = place.y + place.height / 2;

  /* A track with no process above it names that in its second row. */
  if (row->place > (stands_alone ? 1 : 0))
    return;

  g_autofree char *name = row->place == 0 ? name_row (view, row, FALSE)
                                          : g_strdup (look_up (view, GB_LOOKUP_THREAD_PROCESS, row->thread));

  gb_pen_set_text (pen, row->place > 0 ? "" : row->is_open ? "▾" : "▸", -1);
  gb_pen_show_text (pen, pen->theme.ink, 0.6, x, middle);
  gb_pen_set_text (pen, name, (int) (place.width - x - 16));
  gb_pen_show_text (pen, pen->theme.ink, row->kind == GB_TRACK_MORE || row->place > 0 ? 0.6 : 1, x + 13,
                    middle);
}

void
gb_paint_track_names (const GbPen *pen, const GbView *view, const GbLaneGrid *grid, double width)
{
  paint_rows (pen, view, &(GbAxis){ .width = width }, grid, paint_name);
}

static GbColor
color_cause (const GbTheme *theme, GbCause cause)
{
  static const int colors[] = { [GB_CAUSE_UNKNOWN] = GB_COLOR_OTHER,
                                [GB_CAUSE_THREAD] = 4,
                                [GB_CAUSE_TIMER] = 6,
                                [GB_CAUSE_DISK] = 1,
                                [GB_CAUSE_NETWORK] = 7,
                                [GB_CAUSE_INPUT] = 3,
                                [GB_CAUSE_GRAPHICS] = 13,
                                [GB_CAUSE_RUNNING] = 2,
                                [GB_CAUSE_NOT_STARTED] = GB_COLOR_OTHER,
                                [GB_CAUSE_NOT_RECORDED] = GB_COLOR_OTHER,
                                [GB_CAUSE_EXITED] = GB_COLOR_OTHER };

  return cause == GB_CAUSE_READY ? gb_theme_get_red (theme)
                                 : gb_theme_get_series_color (theme, colors[cause]);
}

static void
set_fill (const GbPen *pen, const GbView *view, const GbTrackRow *row, const GbTrackBox *box)
{
  const GbTheme *theme = &pen->theme;

  if (box->is_match)
    gb_pen_set_color (pen, gb_theme_get_gold (theme), 0.75);
  else if (row->kind == GB_TRACK_FRAMES)
    gb_pen_set_color (pen,
                      gb_theme_get_series_color (theme, box->is_waiting
                                                          ? GB_COLOR_OTHER
                                                          : gb_frame_get_color (get_text (view, box->name))),
                      box->is_waiting ? 0.25 : 0.45);
  else if (row->kind == GB_TRACK_SLICES)
    gb_pen_set_color (
      pen, gb_theme_get_series_color (theme, g_str_hash (get_text (view, box->name)) % SLICE_COLORS), 0.45);
  else if (row->kind == GB_TRACK_MARKS)
    gb_pen_set_color (pen,
                      box->verdict == GB_MARK_FREEZE
                        ? gb_theme_get_red (theme)
                        : gb_theme_get_series_color (theme, box->verdict == GB_MARK_DISK ? 1 : 15),
                      0.45);
  else
    gb_pen_set_color (pen, color_cause (theme, gb_verdict_get_cause (box->verdict)),
                      row->kind == GB_TRACK_CHAIN ? 0.55
                      : box->is_waiting           ? 0.3
                                                  : 0.75);
}

static void
append_name (const GbView *view, const GbTrackRow *row, const GbTrackBox *box, GString *out)
{
  if (row->kind == GB_TRACK_STATES)
    gb_cause_label (box->verdict, out);
  else
    g_string_append (out, get_text (view, box->name));
}

static void
paint_label (const GbPen *pen, const GbView *view, const GbTrackRow *row, const GbTrackBox *box,
             cairo_rectangle_t place)
{
  g_autoptr (GString) label = g_string_new (NULL);
  const int room = (int) place.width - 2 * LABEL_PADDING;

  append_name (view, row, box, label);

  if (row->kind == GB_TRACK_FRAMES ||
      (row->kind == GB_TRACK_CHAIN && gb_verdict_get_cause (box->verdict) == GB_CAUSE_RUNNING))
    gb_pen_set_function (pen, label->str, room);
  else
    gb_pen_set_text (pen, label->str, room);
  gb_pen_show_text (pen, pen->theme.ink, box->is_waiting ? 0.7 : 1, place.x + LABEL_PADDING,
                    place.y + place.height / 2);
}

static double
get_x (const GbTracks *tracks, const GbAxis *axis, guint32 pixel)
{
  return CLAMP (round (gb_axis_get_x (axis, tracks->range.start_ns +
                                              (gint64) ((double) pixel / tracks->n_pixels *
                                                        (double) gb_range_length (tracks->range)))),
                axis->x, axis->x + axis->width);
}

/* Over the boxes, it shows the runs that are too short to get one. */
static void
paint_shades (const GbPen *pen, const GbTracks *tracks, const GbTrackRow *row, const GbAxis *axis,
              cairo_rectangle_t place)
{
  gb_pen_set_color (
    pen, row->kind == GB_TRACK_MARKS ? pen->theme.ink : color_cause (&pen->theme, GB_CAUSE_RUNNING), 0.7);
  for (guint32 first = 0, end; first < tracks->n_pixels; first = end)
    {
      const double height =
        round (row->shades[first] / 255.0 * (row->kind < GB_TRACK_CHAIN ? place.height - 3 : 4) + 0.3);

      for (end = first + 1; end < tracks->n_pixels && row->shades[end] == row->shades[first];)
        end++;
      if (row->shades[first] > 0 && (row->kind != GB_TRACK_STATES || row->shades[first] < G_MAXUINT8))
        cairo_rectangle (pen->cr, get_x (tracks, axis, first), place.y + place.height - 1 - height,
                         get_x (tracks, axis, end) - get_x (tracks, axis, first), height);
    }
  cairo_fill (pen->cr);
}

static void
paint_boxes (const GbPen *pen, const GbView *view, const GbTrackRow *row, const GbAxis *axis,
             cairo_rectangle_t place)
{
  for (guint i = 0; row->boxes != NULL && i < row->boxes->len; i++)
    {
      const GbTrackBox *box = &g_array_index (row->boxes, GbTrackBox, i);
      const double left = get_x (view->tracks, axis, box->first);
      const double width = get_x (view->tracks, axis, box->end) - left;
      const cairo_rectangle_t own = { left, place.y + 1, width - (width > 4), place.height - 2 };

      set_fill (pen, view, row, box);
      cairo_rectangle (pen->cr, own.x, own.y, own.width, own.height);
      cairo_fill (pen->cr);
      if (own.width >= LEAST_LABEL_WIDTH)
        paint_label (pen, view, row, box, own);
    }
  if (row->shades != NULL)
    paint_shades (pen, view->tracks, row, axis, place);
}

void
gb_paint_tracks_thumbnail (const GbPen *pen, const GbTracks *tracks, const GbAxis *axis, double pitch)
{
  for (guint32 i = 0, n_drawn = 0; i < tracks->rows->len; i++)
    {
      const GbTrackRow *row = gb_tracks_get_row (tracks, i);

      for (guint at = 0; row->kind == GB_TRACK_STATES && row->boxes != NULL && at < row->boxes->len; at++)
        {
          const GbTrackBox *box = &g_array_index (row->boxes, GbTrackBox, at);
          const double left = get_x (tracks, axis, box->first);

          gb_pen_fill (pen, color_cause (&pen->theme, gb_verdict_get_cause (box->verdict)),
                       box->is_waiting ? 0.3 : 0.9, left, n_drawn * pitch + 1,
                       get_x (tracks, axis, box->end) - left, pitch - 2);
        }
      n_drawn += row->kind == GB_TRACK_STATES;
    }
}

static void
paint_arrow (const GbPen *pen, GbColor color, double x, double from_y, double to_y, gboolean is_inferred)
{
  cairo_set_dash (pen->cr, (const double[]){ 3 }, is_inferred, 0);
  gb_paint_arrow (pen, color, x, from_y, to_y);
  cairo_set_dash (pen->cr, NULL, 0, 0);
}

static double
get_middle (const GbLaneGrid *grid, const GbTracks *tracks, guint32 row)
{
  return gb_track_grid_get_top (grid, tracks, row) + grid->pitch / 2;
}

static void
paint_hops (const GbPen *pen, const GbTracks *tracks, guint32 row, const GbAxis *axis, const GbLaneGrid *grid)
{
  const GArray *boxes = gb_tracks_get_row (tracks, row)->boxes;

  for (guint i = 0, next = 1; boxes != NULL && i < boxes->len; i++)
    {
      const GbTrackBox *box = &g_array_index (boxes, GbTrackBox, i);
      const guint32 from = gb_tracks_find_row (tracks, box->waker, GB_TRACK_CHAIN);

      if (from == GB_NO_TRACK_ROW || box->first < next)
        continue;
      next = box->first + PIXELS_PER_ARROW;
      paint_arrow (pen, pen->theme.ink, get_x (tracks, axis, box->first), get_middle (grid, tracks, from),
                   get_middle (grid, tracks, row), (box->verdict & GB_VERDICT_INFERRED) != 0);
    }
}

void
gb_paint_tracks (const GbPen *pen, const GbView *view, const GbAxis *axis, const GbLaneGrid *grid)
{
  paint_rows (pen, view, axis, grid, paint_boxes);
  for (guint32 i = 0; view->plan->table->threads.is_path && i < view->tracks->rows->len; i++)
    if (gb_tracks_get_row (view->tracks, i)->kind == GB_TRACK_CHAIN)
      paint_hops (pen, view->tracks, i, axis, grid);
}

void
gb_paint_track_wake (const GbPen *pen, const GbView *view, const GbAxis *axis, const GbLaneGrid *grid,
                     gint64 thread, gint64 waker, gint64 time_ns, gboolean is_inferred)
{
  const guint32 from = gb_tracks_find_row (view->tracks, waker, GB_TRACK_STATES);
  const guint32 to = gb_tracks_find_row (view->tracks, thread, GB_TRACK_STATES);

  if (waker == GB_NULL || to == GB_NO_TRACK_ROW || !gb_range_touches (axis->range, time_ns, time_ns))
    return;

  const double x = gb_axis_get_x (axis, time_ns);
  const double to_y = get_middle (grid, view->tracks, to);
  const double track_y = from != GB_NO_TRACK_ROW   ? get_middle (grid, view->tracks, from)
                         : to_y > grid->height / 2 ? -1
                                                   : grid->height;
  const gboolean is_in_sight =
    track_y > 0 && track_y < grid->height && gb_track_grid_find (grid, view->tracks, track_y) == from;
  /* Else the arrow is short and named, so that it seems to come from no other track. */
  const double from_y = is_in_sight ? track_y : to_y + (to_y > grid->height / 2 ? -1.5 : 1.5) * grid->pitch;

  paint_arrow (pen, pen->theme.accent, x, from_y, to_y, is_inferred);
  if (!is_in_sight && to_y > 0 && to_y < grid->height)
    gb_paint_arrow_name (pen, look_up (view, GB_LOOKUP_THREAD_TITLE, waker), axis, x, from_y);
}

GPtrArray *
gb_track_describe (const GbView *view, guint32 index, gint64 time_ns)
{
  const GbTrackRow *row = gb_tracks_get_row (view->tracks, index);
  const GbTrackBox *box = gb_tracks_find_box (view->tracks, index, time_ns);
  const GbTrackBox *wait = gb_tracks_find_wait (view->tracks, index, time_ns);
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new (NULL);

  if (row != NULL)
    g_ptr_array_add (lines, name_row (view, row, TRUE));
  if (row == NULL || box == NULL)
    return lines;

  g_autofree char *length = gb_format_duration (gb_range_length (box->time));
  const gboolean is_sampled =
    !box->is_waiting &&
    (row->kind == GB_TRACK_FRAMES || (row->kind == GB_TRACK_STATES && !view->tracks->has_switches));

  append_name (view, row, box, text);
  g_ptr_array_add (lines, g_strdup (text->str));
  if (gb_range_length (box->time) > 0)
    g_ptr_array_add (
      lines, g_strdup_printf (is_sampled ? _ ("About %s; its edges are only as exact as the sampling")
                              : row->kind == GB_TRACK_FRAMES ? _ ("About %s, while the thread did not run")
                                                             : "%s",
                              length));
  if (wait != NULL && wait->waker != GB_NULL)
    g_ptr_array_add (lines, g_strdup_printf (wait->verdict & GB_VERDICT_INFERRED
                                               ? _ ("Likely ended by %s (inferred); F goes there")
                                             : wait->verdict & GB_VERDICT_LOCK
                                               ? _ ("A lock that %s released; F goes there")
                                               : _ ("Ended by %s; F goes there"),
                                             look_up (view, GB_LOOKUP_THREAD_TITLE, wait->waker)));
  else if (wait != NULL)
    gb_cause_label_evidence (wait->verdict, g_string_truncate (text, 0));
  if (wait != NULL && wait->waker == GB_NULL && text->len > 0)
    g_ptr_array_add (lines, g_strdup (text->str));
  return lines;
}
