#include "model/pivot/gb-lanes.h"

#include <math.h>

#include "model/base/gb-parallel.h"
#include "model/pivot/gb-activity.h"
#include "model/pivot/gb-buckets.h"
#include "model/pivot/gb-series.h"

#define REACH 3
#define SHORTEST_SEPARATE_BAR 4
#define PIXELS_PER_WAKE 10

typedef struct
{
  double cover[GB_N_STROKES];
  double most;                  /* that one row covers */
  double most_solid;            /* that one solid row does */
  guint unfilled[GB_N_STROKES]; /* leads on past the pixels that a row of that stroke has filled */
} Pixel;

typedef struct
{
  const GbPivot *pivot;
  GbLanes *lanes;
  const gint64 *starts;
  const gint64 *ends; /* these three may be NULL */
  const gint64 *strokes;
  const gint64 *threads;
  guint8 *thread_colors;
  Pixel *pixels;
  GbLaneCell *cells;
  guint8 lane_color;
  const GbOutline *outline;
  GCancellable *cancellable;
} Painter;

gboolean
gb_lanes_find_span (const GbLayout *layout, GbSpan *span)
{
  *span = (GbSpan){ 0 };
  for (guint i = layout->first_graphed; i < layout->n_fields && span->end == NULL; i++)
    {
      const GbField *field = &layout->fields[i];

      if (gb_aggregate_get_result_type (field->aggregate, field->column->type) == GB_TYPE_TIMESTAMP)
        *(span->start == NULL ? &span->start : &span->end) = field->column;
      else if (span->start == NULL && gb_buckets_can_chart (field))
        return FALSE;
    }
  return span->start != NULL;
}

static void
cover (const Painter *painter, guint at, guint32 row, GbStroke stroke, double share)
{
  Pixel *pixel = &painter->pixels[at];
  gint64 thread = painter->threads != NULL ? painter->threads[row] : GB_NULL;

  pixel->cover[stroke] += share;
  if (share > pixel->most)
    {
      pixel->most = share;
      painter->cells[at].row = row;
    }
  if (stroke == GB_STROKE_SOLID && share > pixel->most_solid)
    {
      pixel->most_solid = share;
      painter->cells[at].color = thread != GB_NULL ? painter->thread_colors[thread] : painter->lane_color;
    }
}

static guint
find_unfilled (Pixel *pixels, GbStroke stroke, guint at)
{
  while (pixels[at].unfilled[stroke] != at)
    at = pixels[at].unfilled[stroke] = pixels[pixels[at].unfilled[stroke]].unfilled[stroke];
  return at;
}

static void
add_row (const Painter *painter, guint32 row)
{
  const GbLanes *lanes = painter->lanes;
  gint64 start_ns = painter->starts[row];
  gint64 end_ns = painter->ends != NULL ? painter->ends[row] : start_ns;
  guint64 stroke = painter->strokes != NULL ? painter->strokes[row] : GB_STROKE_SOLID;

  if (gb_pivot_is_idle (painter->pivot, row))
    stroke = GB_STROKE_THIN;
  if (start_ns == GB_NULL || end_ns < start_ns || stroke >= GB_N_STROKES ||
      !gb_range_touches (lanes->range, start_ns, end_ns))
    return;

  double scale = lanes->n_buckets / (double) MAX (gb_range_length (lanes->range), 1);
  double from = (double) (MAX (start_ns, lanes->range.start_ns) - lanes->range.start_ns) * scale;
  double to = (double) (MIN (end_ns, lanes->range.end_ns) - lanes->range.start_ns) * scale;
  guint first = MIN ((guint) from, lanes->n_buckets - 1);
  guint last = MIN ((guint) to, lanes->n_buckets - 1);

  cover (painter, first, row, stroke, painter->ends != NULL ? MAX (MIN (to, first + 1) - from, 1e-9) : 1);
  if (last == first)
    return;
  cover (painter, last, row, stroke, to - last);
  painter->cells[first].starts_bar |=
    to - from >= SHORTEST_SEPARATE_BAR && from > 0 && painter->strokes == NULL;
  for (guint at = find_unfilled (painter->pixels, stroke, first + 1); at < last;
       at = find_unfilled (painter->pixels, stroke, at))
    {
      cover (painter, at, row, stroke, 1);
      painter->pixels[at].unfilled[stroke] = at + 1;
    }
}

/* A thread's lane is the first that is its own; else the first that it shares. */
static void
note_threads (const Painter *painter, guint32 lane, const guint32 *rows, guint32 n_rows)
{
  gboolean is_own = TRUE;

  for (guint32 i = 1; i < n_rows && is_own; i++)
    is_own = gb_measure_fetch (painter->threads, rows, i, n_rows) == painter->threads[rows[0]];
  for (guint32 i = 0; i < (is_own ? MIN (n_rows, 1) : n_rows); i++)
    {
      guint32 *known =
        gb_id_map_slot (&painter->lanes->thread_lanes, gb_measure_fetch (painter->threads, rows, i, n_rows));

      if (*known == 0 || (is_own && !(*known & 1)))
        *known = (lane + 1) << 1 | is_own;
    }
}

static void
fill_lane (Painter *painter, const GbNode *node)
{
  const GbPivot *pivot = painter->pivot;
  const guint32 *rows = pivot->rows + node->first;
  guint n_buckets = painter->lanes->n_buckets;
  const GbNode *top = node;

  while (top->parent != NULL && top->parent->parent != NULL)
    top = top->parent;
  painter->lane_color = top->place % GB_N_SERIES_COLORS;
  for (guint at = 0; at <= n_buckets; at++)
    painter->pixels[at] = (Pixel){ .unfilled = { at, at, at } };
  for (guint32 i = 0; i < node->n_rows; i++)
    {
      const gint64 *const columns[] = { painter->starts, painter->ends, painter->strokes, painter->threads };
      const guint32 later = rows[MIN ((gsize) i + GB_FETCH_DISTANCE, node->n_rows - 1)];

      for (gsize column = 0; column < G_N_ELEMENTS (columns); column++)
        if (columns[column] != NULL)
          __builtin_prefetch (&columns[column][later]);
      if (node->is_idle || !gb_pivot_is_idle (pivot, rows[i]))
        add_row (painter, rows[i]);
    }
  for (guint at = 0; at < n_buckets; at++)
    for (GbStroke stroke = 0; stroke < GB_N_STROKES; stroke++)
      painter->cells[at].cover[stroke] = (guint8) ceil (MIN (painter->pixels[at].cover[stroke], 1) * 255);
}

static const GbNode *
get_node (const Painter *painter, guint32 lane)
{
  return painter->outline->n_entries > 0 ? painter->outline->entries[lane].node : painter->pivot->root;
}

static gboolean
repeats_lane_above (const Painter *painter, guint32 lane)
{
  const GbNode *node = get_node (painter, lane);

  return lane > painter->lanes->first && painter->outline->entries[lane].parent == lane - 1 &&
         node->n_rows == node->parent->n_rows;
}

static gboolean
paint_lane (guint index, guint thread, gpointer shared)
{
  Painter painter = *(const Painter *) shared;
  g_autofree Pixel *pixels = g_new (Pixel, painter.lanes->n_buckets + 1);

  painter.pixels = pixels;
  painter.cells = painter.lanes->cells + (gsize) index * painter.lanes->n_buckets;
  if (!repeats_lane_above (&painter, painter.lanes->first + index))
    fill_lane (&painter, get_node (&painter, painter.lanes->first + index));
  return !g_cancellable_is_cancelled (painter.cancellable);
}

static guint8 *
color_threads (GbTrace *trace)
{
  guint32 count = gb_trace_get_info (trace)->n_threads;
  guint8 *colors = g_malloc (count + 1);

  for (guint32 i = 0; i < count; i++)
    {
      gint32 rank =
        gb_trace_get_process_rank (trace, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, i));

      colors[i] = rank >= 0 ? rank % GB_N_SERIES_COLORS : GB_COLOR_OTHER;
    }
  return colors;
}

static gboolean
add_wakes (const Painter *painter, GCancellable *cancellable, GError **error)
{
  GbSlice *slice = painter->pivot->slice;
  GbLanes *lanes = painter->lanes;
  const gint64 *wakers = gb_slice_load (slice, slice->table->threads.waker, cancellable, error);
  const gint64 *times =
    wakers != NULL ? gb_slice_load (slice, slice->table->threads.woken_at, cancellable, error) : NULL;
  g_auto (GbIdMap) drawn = { 0 };

  for (guint32 row = 0; times != NULL && painter->threads != NULL && row < slice->n_rows; row++)
    {
      GbWake wake = { times[row], gb_lanes_find_thread (lanes, wakers[row]),
                      gb_lanes_find_thread (lanes, painter->threads[row]) };
      guint place = gb_range_find_bucket (lanes->range, lanes->n_buckets, wake.time_ns) / PIXELS_PER_WAKE;

      if (wake.from != GB_NO_LANE && wake.to != GB_NO_LANE && wake.from != wake.to &&
          gb_range_touches (lanes->range, wake.time_ns, wake.time_ns) &&
          (*gb_id_map_slot (&drawn, place))++ == 0)
        g_array_append_val (lanes->wakes, wake);
    }
  return times != NULL;
}

static gboolean
load (GbSlice *slice, const GbColumn *column, const gint64 **cells, GCancellable *cancellable, GError **error)
{
  return column == NULL || (*cells = gb_slice_load (slice, column, cancellable, error)) != NULL;
}

GbLanes *
gb_lanes_new (const GbOutline *outline, GbSpan span, guint n_buckets, guint32 page, GCancellable *cancellable,
              GError **error)
{
  GbSlice *slice = outline->pivot->slice;
  guint32 n_lanes = outline->pivot->root->holds_rows ? 1 : outline->n_entries;
  guint32 first = MIN ((MAX (page, 1) - 1) * GB_LANES_PER_PAGE, n_lanes);
  g_autoptr (GbLanes) lanes = g_atomic_rc_box_new0 (GbLanes);
  g_autofree guint8 *thread_colors = color_threads (slice->trace);
  const GbColumn *const columns[] = { span.start, span.end, slice->table->stroke,
                                      slice->table->threads.thread };
  Painter painter = { outline->pivot, lanes, .thread_colors = thread_colors, .outline = outline,
                      .cancellable = cancellable };

  *lanes = (GbLanes){ slice->range,
                      n_buckets,
                      span.end != NULL,
                      first,
                      MIN (n_lanes - first, 3 * GB_LANES_PER_PAGE),
                      .wakes = g_array_new (FALSE, FALSE, sizeof (GbWake)) };
  lanes->cells = g_new0 (GbLaneCell, (gsize) lanes->count * n_buckets + 1);
  if (!gb_slice_load_all (slice, columns, G_N_ELEMENTS (columns), cancellable, error) ||
      (painter.starts = gb_slice_load (slice, span.start, cancellable, error)) == NULL ||
      !load (slice, span.end, &painter.ends, cancellable, error) ||
      !load (slice, slice->table->stroke, &painter.strokes, cancellable, error) ||
      !load (slice, slice->table->threads.thread, &painter.threads, cancellable, error))
    return NULL;
  gb_parallel_for_items (lanes->count, slice->n_rows, paint_lane, &painter);
  for (guint32 lane = first; lane < first + lanes->count; lane++)
    {
      const GbNode *node = get_node (&painter, lane);
      GbLaneCell *cells = lanes->cells + (gsize) (lane - first) * n_buckets;

      if (repeats_lane_above (&painter, lane))
        memcpy (cells, cells - n_buckets, n_buckets * sizeof (GbLaneCell));
      else if (painter.threads != NULL)
        note_threads (&painter, lane, outline->pivot->rows + node->first, node->n_rows);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
    }
  return !slice->table->threads.is_path || add_wakes (&painter, cancellable, error) ? g_steal_pointer (&lanes)
                                                                                    : NULL;
}

GbLanes *
gb_lanes_ref (GbLanes *lanes)
{
  return g_atomic_rc_box_acquire (lanes);
}

static void
clear_lanes (gpointer data)
{
  GbLanes *lanes = data;

  g_free (lanes->cells);
  gb_id_map_clear (&lanes->thread_lanes);
  g_array_unref (lanes->wakes);
}

void
gb_lanes_unref (GbLanes *lanes)
{
  g_atomic_rc_box_release_full (lanes, clear_lanes);
}

const GbLaneCell *
gb_lanes_get_cells (const GbLanes *lanes, guint32 lane)
{
  return lane - lanes->first < lanes->count ? lanes->cells + (gsize) (lane - lanes->first) * lanes->n_buckets
                                            : NULL;
}

const GbLaneCell *
gb_lanes_find_cell (const GbLanes *lanes, guint32 lane, gint64 time_ns)
{
  const GbLaneCell *cells = gb_lanes_get_cells (lanes, lane);
  guint middle = gb_range_find_bucket (lanes->range, lanes->n_buckets, time_ns);

  for (guint step = 0; cells != NULL && step <= 2 * REACH; step++)
    {
      guint at = step % 2 == 0 ? middle + step / 2 : middle - (step + 1) / 2;

      for (GbStroke stroke = 0; at < lanes->n_buckets && stroke < GB_N_STROKES; stroke++)
        if (cells[at].cover[stroke] > 0)
          return &cells[at];
    }
  return NULL;
}
