#include "model/charts/gb-lanes.h"

#include <math.h>

#include "model/charts/gb-buckets.h"
#include "model/charts/gb-series.h"
#include "model/pivot/gb-activity.h"

#define REACH 3
#define SHORTEST_SEPARATE_BAR 4
#define PIXELS_PER_WAKE 10
enum
{
  STARTS,
  ENDS,
  STROKES,
  THREADS,
  IDLENESS,
  N_COLUMNS
};

typedef struct
{
  double cover[GB_N_STROKES];
  double most;                  /* that one row covers */
  double most_solid;            /* that one solid row does */
  guint unfilled[GB_N_STROKES]; /* union-find over pixels, to skip those already painted */
} Pixel;

/* A lane that is being painted. */
typedef struct Lane
{
  const GbNode *node;       /* NULL if it repeats the lane above */
  const struct Lane *outer; /* the next that has all its rows; may be NULL */
  Pixel *pixels;
  GbLaneCell *cells;
  guint8 color;
  guint64 *threads; /* a bit for each that has a row, at 1 + its id */
} Lane;

typedef struct
{
  const GbPivot *pivot;
  GbLanes *lanes;
  double scale; /* pixels for each nanosecond */
  gboolean has_strokes;
  guint32 n_threads;
  guint8 *thread_colors;
  const GbOutline *outline;
  Lane *work; /* for each lane */
} Painter;

/* A row, in pixels. */
typedef struct
{
  double from;
  double to;
  guint32 row;
  GbStroke stroke;
  guint32 thread; /* 1 + its id, or 0 */
} Bar;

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
cover (const Painter *painter, const Lane *lane, guint at, const Bar *bar, double share)
{
  Pixel *pixel = &lane->pixels[at];

  pixel->cover[bar->stroke] += share;
  if (share > pixel->most)
    {
      pixel->most = share;
      lane->cells[at].row = bar->row;
    }
  if (bar->stroke == GB_STROKE_SOLID && share > pixel->most_solid)
    {
      pixel->most_solid = share;
      lane->cells[at].color = bar->thread != 0 ? painter->thread_colors[bar->thread - 1] : lane->color;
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
add_long_bar (const Painter *painter, const Lane *lane, const Bar *bar)
{
  const guint first = (guint) (int) bar->from;
  const guint last = MIN ((guint) (int) bar->to, painter->lanes->n_buckets - 1);

  cover (painter, lane, first, bar, first + 1 - bar->from);
  cover (painter, lane, last, bar, bar->to - last);
  lane->cells[first].starts_bar |=
    bar->to - bar->from >= SHORTEST_SEPARATE_BAR && bar->from > 0 && !painter->has_strokes;
  for (guint at = find_unfilled (lane->pixels, bar->stroke, first + 1); at < last;
       at = find_unfilled (lane->pixels, bar->stroke, at))
    {
      cover (painter, lane, at, bar, 1);
      lane->pixels[at].unfilled[bar->stroke] = at + 1;
    }
}

static gboolean
paint_block (const GbBlock *block, gpointer user_data)
{
  const Painter painter = *(const Painter *) user_data;
  const GbRange range = painter.lanes->range;
  const int last_pixel = (int) painter.lanes->n_buckets - 1;
  const gboolean has_bars = painter.lanes->has_bars;
  const gint64 *starts = block->cells[STARTS];
  const gint64 *ends = block->cells[has_bars ? ENDS : STARTS];

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const gboolean is_idle = block->cells[IDLENESS][i] == GB_IDLE;
      const guint64 stroke = is_idle               ? GB_STROKE_THIN
                             : painter.has_strokes ? block->cells[STROKES][i]
                                                   : GB_STROKE_SOLID;
      const guint64 thread = block->cells[THREADS][i];
      const gboolean is_drawn = starts[i] != GB_NULL && ends[i] >= starts[i] && stroke < GB_N_STROKES &&
                                gb_range_touches (range, starts[i], ends[i]);
      const Bar bar = { (double) (MAX (starts[i], range.start_ns) - range.start_ns) * painter.scale,
                        is_drawn ? (double) (MIN (ends[i], range.end_ns) - range.start_ns) * painter.scale
                                 : 0,
                        block->rows[i], stroke, thread < painter.n_threads ? thread + 1 : 0 };

      for (const Lane *lane = &painter.work[block->labels[i] - 1]; lane != NULL; lane = lane->outer)
        {
          lane->threads[bar.thread / 64] |= (guint64) 1 << bar.thread % 64;
          if (!is_drawn || (is_idle && !lane->node->is_idle))
            continue;
          if (MIN ((int) bar.from, last_pixel) == MIN ((int) bar.to, last_pixel))
            cover (&painter, lane, MIN ((int) bar.from, last_pixel), &bar,
                   has_bars ? bar.to - bar.from + 1e-9 : 1);
          else
            add_long_bar (&painter, lane, &bar);
        }
    }
  return TRUE;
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
  lane->threads = g_new0 (guint64, count_thread_words (painter));
  lane->pixels = g_new (Pixel, painter->lanes->n_buckets + 1);
  for (guint at = 0; at <= painter->lanes->n_buckets; at++)
    lane->pixels[at] = (Pixel){ .unfilled = { at, at, at } };
}

static void
end_lane (const Painter *painter, Lane *lane)
{
  for (guint at = 0; at < painter->lanes->n_buckets; at++)
    for (GbStroke stroke = 0; stroke < GB_N_STROKES; stroke++)
      lane->cells[at].cover[stroke] = (guint8) ceil (MIN (lane->pixels[at].cover[stroke], 1) * 255);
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

/* The lane that is painted for the parent of @lane, if that is on these pages. */
static const Lane *
find_outer (const Painter *painter, guint32 lane)
{
  guint32 index = painter->outline->n_entries > 0
                    ? painter->outline->entries[lane].parent - painter->lanes->first
                    : GB_NO_LANE;

  if (index >= painter->lanes->count)
    return NULL;
  while (painter->work[index].node == NULL)
    index--;
  return &painter->work[index];
}

static gboolean
paint_lanes (Painter *painter, GbSpan span, GCancellable *cancellable, GError **error)
{
  GbSlice *slice = painter->pivot->slice;
  const GbColumn *const columns[N_COLUMNS] = { span.start, span.end, slice->table->stroke,
                                               slice->table->threads.thread, slice->table->idle };
  GbLanes *lanes = painter->lanes;
  g_autofree Lane *work = painter->work = g_new0 (Lane, lanes->count + 1);
  g_auto (GbLabels) labels = { 0 };

  gb_labels_init (&labels, painter->pivot->groups);
  for (guint32 i = 0; i < lanes->count; i++)
    {
      work[i].cells = lanes->cells + (gsize) i * lanes->n_buckets;
      if (repeats_lane_above (painter, lanes->first + i))
        continue;
      work[i].node = get_node (painter, lanes->first + i);
      work[i].outer = find_outer (painter, lanes->first + i);
      begin_lane (painter, &work[i]);
      gb_node_label_rows (work[i].node, &labels, i + 1);
    }

  const gboolean is_painted = gb_pass_read (&(GbPass){ slice, &labels.labeler, .cancellable = cancellable },
                                            columns, N_COLUMNS, paint_block, painter, error);

  for (guint32 i = 0; i < lanes->count; i++)
    {
      if (work[i].node == NULL)
        memcpy (work[i].cells, work[i].cells - lanes->n_buckets, lanes->n_buckets * sizeof (GbLaneCell));
      else
        end_lane (painter, &work[i]);
      if (work[i].node != NULL && columns[THREADS] != NULL)
        note_threads (painter, lanes->first + i, work[i].threads);
      g_free (work[i].threads);
      g_free (work[i].pixels);
    }
  return is_painted;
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

typedef struct
{
  GbLanes *lanes;
  GbIdMap drawn;
} Waking;

static gboolean
add_block_of_wakes (const GbBlock *block, gpointer user_data)
{
  Waking *waking = user_data;
  GbLanes *lanes = waking->lanes;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const GbWake wake = { block->cells[0][i], gb_lanes_find_thread (lanes, block->cells[1][i]),
                            gb_lanes_find_thread (lanes, block->cells[2][i]) };

      if (wake.from != GB_NO_LANE && wake.to != GB_NO_LANE && wake.from != wake.to &&
          gb_range_touches (lanes->range, wake.time_ns, wake.time_ns) &&
          (*gb_id_map_slot (&waking->drawn,
                            gb_range_find_bucket (lanes->range, lanes->n_buckets, wake.time_ns) /
                              PIXELS_PER_WAKE))++ == 0)
        g_array_append_val (lanes->wakes, wake);
    }
  return TRUE;
}

static gboolean
add_wakes (GbLanes *lanes, GbSlice *slice, GCancellable *cancellable, GError **error)
{
  const GbThreadRoles *roles = &slice->table->threads;
  const GbColumn *const columns[] = { roles->woken_at, roles->waker, roles->thread };
  Waking waking = { lanes };
  const gboolean is_read = gb_pass_read (&(GbPass){ slice, .cancellable = cancellable }, columns,
                                         G_N_ELEMENTS (columns), add_block_of_wakes, &waking, error);

  gb_id_map_clear (&waking.drawn);
  return is_read;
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
  Painter painter = { outline->pivot,
                      lanes,
                      n_buckets / (double) MAX (gb_range_length (slice->range), 1),
                      slice->table->stroke != NULL,
                      gb_trace_get_info (slice->trace)->n_threads,
                      thread_colors,
                      outline };

  *lanes = (GbLanes){ slice->range,
                      n_buckets,
                      span.end != NULL,
                      first,
                      MIN (n_lanes - first, 3 * GB_LANES_PER_PAGE),
                      .wakes = g_array_new (FALSE, FALSE, sizeof (GbWake)) };
  lanes->cells = g_new0 (GbLaneCell, (gsize) lanes->count * n_buckets + 1);
  return paint_lanes (&painter, span, cancellable, error) &&
             (!slice->table->threads.is_path || add_wakes (lanes, slice, cancellable, error))
           ? g_steal_pointer (&lanes)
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
