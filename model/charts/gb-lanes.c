#include "model/charts/gb-lanes.h"

#include <math.h>

#include "model/base/gb-parallel.h"
#include "model/charts/gb-buckets.h"
#include "model/charts/gb-series.h"
#include "model/pivot/gb-activity.h"

#define REACH 3
#define SHORTEST_SEPARATE_BAR 4
#define PIXELS_PER_WAKE 10
/* The lanes take turns at so many of the slice's rows, whose cells then stay in the processor's cache. */
#define ROWS_PER_TURN 4096
#define CELLS_PER_CACHE_LINE 8

typedef struct
{
  double cover[GB_N_STROKES];
  double most;                  /* that one row covers */
  double most_solid;            /* that one solid row does */
  guint unfilled[GB_N_STROKES]; /* leads on past the pixels that a row of that stroke has filled */
} Pixel;

/* A lane that is being painted. */
typedef struct
{
  const GbNode *node;
  const guint32 *next_row;
  const guint32 *end_row;
  Pixel *pixels;
  GbLaneCell *cells;
  guint8 color;
  guint64 *threads; /* a bit for each that has a row, at 1 + its id; may be NULL */
} Lane;

typedef struct
{
  const GbPivot *pivot;
  GbLanes *lanes;
  double scale; /* pixels for each nanosecond */
  const gint64 *starts;
  const gint64 *ends; /* these three may be NULL */
  const gint64 *strokes;
  const gint64 *threads;
  guint32 n_threads;
  guint8 *thread_colors;
  const GbOutline *outline;
  Lane *work;    /* for each lane; its node is NULL if it repeats the one above */
  guint8 *teams; /* which thread's turns each lane is in */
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

static inline void
cover (const Painter *painter, const Lane *lane, guint at, guint32 row, GbStroke stroke, double share)
{
  Pixel *pixel = &lane->pixels[at];

  pixel->cover[stroke] += share;
  if (share > pixel->most)
    {
      pixel->most = share;
      lane->cells[at].row = row;
    }
  if (stroke == GB_STROKE_SOLID && share > pixel->most_solid)
    {
      const gint64 thread = painter->threads != NULL ? painter->threads[row] : GB_NULL;

      pixel->most_solid = share;
      lane->cells[at].color = thread != GB_NULL ? painter->thread_colors[thread] : lane->color;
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
add_long_row (const Painter *painter, const Lane *lane, guint32 row, GbStroke stroke, double from, double to)
{
  const guint first = (guint) (int) from;
  const guint last = MIN ((guint) (int) to, painter->lanes->n_buckets - 1);

  cover (painter, lane, first, row, stroke, first + 1 - from);
  cover (painter, lane, last, row, stroke, to - last);
  lane->cells[first].starts_bar |= to - from >= SHORTEST_SEPARATE_BAR && from > 0 && painter->strokes == NULL;
  for (guint at = find_unfilled (lane->pixels, stroke, first + 1); at < last;
       at = find_unfilled (lane->pixels, stroke, at))
    {
      cover (painter, lane, at, row, stroke, 1);
      lane->pixels[at].unfilled[stroke] = at + 1;
    }
}

static inline void
add_row (const Painter *painter, const Lane *lane, guint32 row, GbRange range, int last_pixel)
{
  const gint64 start_ns = painter->starts[row];
  const gint64 end_ns = painter->ends != NULL ? painter->ends[row] : start_ns;
  guint64 stroke = painter->strokes != NULL ? painter->strokes[row] : GB_STROKE_SOLID;

  if (gb_pivot_is_idle (painter->pivot, row))
    stroke = GB_STROKE_THIN;
  if (start_ns == GB_NULL || end_ns < start_ns || stroke >= GB_N_STROKES ||
      !gb_range_touches (range, start_ns, end_ns))
    return;

  const double from = (double) (MAX (start_ns, range.start_ns) - range.start_ns) * painter->scale;
  const double to = (double) (MIN (end_ns, range.end_ns) - range.start_ns) * painter->scale;
  const int first = MIN ((int) from, last_pixel);

  if (first == MIN ((int) to, last_pixel))
    cover (painter, lane, first, row, stroke, painter->ends != NULL ? to - from + 1e-9 : 1);
  else
    add_long_row (painter, lane, row, stroke, from, to);
}

static gsize
count_thread_words (const Painter *painter)
{
  return ((gsize) painter->n_threads + 1) / 64 + 1;
}

/* A thread's lane is the first that is its own; else the first that it shares. */
static void
note_threads (const Painter *painter, guint32 lane, const guint64 *threads)
{
  gsize count = 0;

  for (gsize word = 0; word < count_thread_words (painter); word++)
    count += threads[word] != 0 ? __builtin_popcountll (threads[word]) : 0;
  for (gsize word = 0; word < count_thread_words (painter); word++)
    for (guint64 bits = threads[word]; bits != 0; bits &= bits - 1)
      {
        const gint64 thread = (gint64) word * 64 + __builtin_ctzll (bits) - 1;
        guint32 *known = gb_id_map_slot (&painter->lanes->thread_lanes, thread >= 0 ? thread : GB_NULL);

        if (*known == 0 || (count == 1 && !(*known & 1)))
          *known = (lane + 1) << 1 | (count == 1);
      }
}

static void
begin_lane (const Painter *painter, Lane *lane)
{
  const GbNode *top = lane->node;

  while (top->parent != NULL && top->parent->parent != NULL)
    top = top->parent;
  lane->color = top->place % GB_N_SERIES_COLORS;
  lane->next_row = painter->pivot->rows + lane->node->first;
  lane->end_row = lane->next_row + lane->node->n_rows;
  lane->threads = painter->threads != NULL ? g_new0 (guint64, count_thread_words (painter)) : NULL;
  lane->pixels = g_new (Pixel, painter->lanes->n_buckets + 1);
  for (guint at = 0; at <= painter->lanes->n_buckets; at++)
    lane->pixels[at] = (Pixel){ .unfilled = { at, at, at } };
}

static inline void
fetch_row (const Painter *painter, guint32 row)
{
  const gint64 *const columns[] = { painter->starts, painter->ends, painter->strokes, painter->threads };

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    if (columns[i] != NULL)
      __builtin_prefetch (&columns[i][row], 0, 2);
}

/* Stops at the first row from @limit on. Those of a closed group ascend. */
static void
paint_rows_below (const Painter *shared, Lane *shared_lane, guint64 limit)
{
  const Painter painter = *shared;
  const Lane lane = *shared_lane;
  const GbRange range = painter.lanes->range;
  const int last_pixel = (int) painter.lanes->n_buckets - 1;
  const gboolean is_scattered = lane.node->is_open;
  const guint32 *row = lane.next_row;

  for (; row < lane.end_row && *row < limit; row++)
    {
      if (is_scattered)
        fetch_row (&painter, row[MIN (GB_FETCH_DISTANCE, lane.end_row - row - 1)]);
      if (painter.threads != NULL)
        {
          const guint64 thread = painter.threads[*row];
          const guint64 bit = thread < painter.n_threads ? thread + 1 : 0;

          lane.threads[bit / 64] |= (guint64) 1 << bit % 64;
        }
      if (lane.node->is_idle || !gb_pivot_is_idle (painter.pivot, *row))
        add_row (&painter, &lane, *row, range, last_pixel);
    }
  shared_lane->next_row = row;
}

static void
end_lane (const Painter *painter, Lane *lane)
{
  for (guint at = 0; at < painter->lanes->n_buckets; at++)
    for (GbStroke stroke = 0; stroke < GB_N_STROKES; stroke++)
      lane->cells[at].cover[stroke] = (guint8) ceil (MIN (lane->pixels[at].cover[stroke], 1) * 255);
  g_clear_pointer (&lane->pixels, g_free);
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
paint_team (guint team, guint thread, gpointer data)
{
  const Painter *painter = data;
  const GbSlice *slice = painter->pivot->slice;
  const gboolean is_dense = slice->n_kept > slice->n_rows / 2;
  g_autoptr (GPtrArray) own = g_ptr_array_new ();

  for (guint32 i = 0; i < painter->lanes->count; i++)
    if (painter->work[i].node != NULL && painter->teams[i] == team)
      g_ptr_array_add (own, &painter->work[i]);
  for (guint i = 0; i < own->len; i++)
    begin_lane (painter, own->pdata[i]);
  for (guint64 done = 0; done < slice->n_rows && !g_cancellable_is_cancelled (painter->cancellable);
       done += ROWS_PER_TURN)
    {
      const guint64 end = MIN (done + ROWS_PER_TURN, slice->n_rows);

      for (guint64 row = done; is_dense && row < end; row += CELLS_PER_CACHE_LINE)
        fetch_row (painter, row);
      for (guint i = 0; i < own->len; i++)
        paint_rows_below (painter, own->pdata[i], end);
    }
  for (guint i = 0; i < own->len; i++)
    end_lane (painter, own->pdata[i]);
  return TRUE;
}

static void
paint_lanes (Painter *painter)
{
  GbLanes *lanes = painter->lanes;
  g_autofree Lane *work = painter->work = g_new0 (Lane, lanes->count + 1);
  g_autofree guint8 *teams = painter->teams = g_malloc0 (lanes->count + 1);
  const guint n_teams = gb_parallel_count_threads ();
  guint64 loads[GB_MAX_THREADS] = { 0 };

  for (guint32 i = 0; i < lanes->count; i++)
    {
      work[i].cells = lanes->cells + (gsize) i * lanes->n_buckets;
      if (repeats_lane_above (painter, lanes->first + i))
        continue;
      work[i].node = get_node (painter, lanes->first + i);
      for (guint team = 1; team < n_teams; team++)
        teams[i] = loads[team] < loads[teams[i]] ? team : teams[i];
      loads[teams[i]] += work[i].node->n_rows;
    }
  gb_parallel_for_items (n_teams, painter->pivot->root->n_rows, paint_team, painter);
  for (guint32 i = 0; i < lanes->count; i++)
    {
      if (work[i].node == NULL)
        memcpy (work[i].cells, work[i].cells - lanes->n_buckets, lanes->n_buckets * sizeof (GbLaneCell));
      else if (work[i].threads != NULL)
        note_threads (painter, lanes->first + i, work[i].threads);
      g_free (work[i].threads);
    }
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

  for (guint32 i = 0; times != NULL && painter->threads != NULL && i < slice->n_kept; i++)
    {
      const guint32 row = gb_slice_get_kept (slice, i);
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
  Painter painter = { outline->pivot,
                      lanes,
                      n_buckets / (double) MAX (gb_range_length (slice->range), 1),
                      .n_threads = gb_trace_get_info (slice->trace)->n_threads,
                      .thread_colors = thread_colors,
                      .outline = outline,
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
  paint_lanes (&painter);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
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
