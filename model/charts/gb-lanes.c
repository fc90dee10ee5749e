#include "model/charts/gb-lanes.h"

#include <math.h>

#include "model/charts/gb-buckets.h"
#include "model/charts/gb-lane-pixels.h"
#include "model/charts/gb-series.h"
#include "model/pivot/gb-activity.h"

#define REACH 3
#define PIXELS_PER_WAKE 10
typedef struct
{
  const GbOutline *outline;
  GbLanes *lanes;
  GbSpan span;
  guint32 n_threads;
  GbLanePixels *pixels;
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

static GbBarCells
read_cells (const Painter *painter, GbBatch *batch)
{
  const GbTable *table = batch->table;

  return (
    GbBarCells){ gb_batch_get (batch, painter->span.start),
                 gb_batch_get (batch, painter->span.end != NULL ? painter->span.end : painter->span.start),
                 table->stroke != NULL ? gb_batch_get (batch, table->stroke) : NULL,
                 table->threads.thread != NULL ? gb_batch_get (batch, table->threads.thread) : NULL,
                 table->idle != NULL ? gb_batch_get (batch, table->idle) : NULL };
}

static void
sift_bars (GbBatch *batch, guint32 *labels, guint thread, gpointer user_data)
{
  const Painter *painter = user_data;
  const GbBarCells cells = read_cells (painter, batch);

  gb_lane_pixels_sift (painter->pixels, batch, &cells, labels, thread);
}

static guint32
read_bars (GbBatch *batch, const guint32 *labels, const guint16 *indices, guint32 count, GbTimedRow *rows,
           gpointer user_data)
{
  const Painter *painter = user_data;
  const GbRange range = painter->lanes->range;
  const guint32 n_threads = painter->n_threads;
  const GbBarCells cells = read_cells (painter, batch);
  const gint64 *starts = cells.starts;
  const gint64 *ends = cells.ends;
  const gint64 *strokes = cells.strokes;
  const gint64 *threads = cells.threads;
  const gint64 *idleness = cells.idleness;
  const GbBatch places = *batch;

  for (guint32 n = 0; n < count; n++)
    {
      const guint i = indices[n];
      const guint64 stroke = strokes != NULL ? strokes[i] : GB_STROKE_SOLID;
      const gboolean is_idle = idleness != NULL && idleness[i] == GB_IDLE;
      const gboolean is_drawn = starts[i] != GB_NULL && ends[i] >= starts[i] &&
                                (is_idle || stroke < GB_N_STROKES) &&
                                gb_range_touches (range, starts[i], ends[i]);
      const GbRange time = is_drawn ? gb_range_intersect (range, (GbRange){ starts[i], ends[i] }) : range;

      rows[n] = (GbTimedRow){ time,
                              (double) gb_range_length (time),
                              labels[i],
                              gb_batch_get_row (&places, i),
                              threads != NULL && (guint64) threads[i] < n_threads ? threads[i] + 1 : 0,
                              !is_drawn ? GB_CHANNEL_UNDRAWN
                              : is_idle ? GB_CHANNEL_IDLE
                                        : stroke };
    }
  return count;
}

static void
add_bars (const GbTimedRow *rows, guint32 count, guint thread, gpointer painter)
{
  gb_lane_pixels_add (((const Painter *) painter)->pixels, rows, count, thread);
}

static gboolean
merge_bars (guint thread, gpointer painter)
{
  gb_lane_pixels_merge (((const Painter *) painter)->pixels, thread);
  return TRUE;
}

/* A thread's lane is the first that is its own; else the first that it shares. */
static void
note_threads (const Painter *painter, guint32 index)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));

  gb_lane_pixels_list_threads (painter->pixels, index, threads);
  for (guint i = 0; i < threads->len; i++)
    {
      const gint64 thread = (gint64) g_array_index (threads, guint32, i) - 1;
      guint32 *known = gb_id_map_slot (&painter->lanes->thread_lanes, thread >= 0 ? thread : GB_NULL);

      if (*known == 0 || (threads->len == 1 && !(*known & 1)))
        *known = (painter->lanes->first + index + 1) << 1 | (threads->len == 1);
    }
}

/* Of the lane at @index of the page. */
static const GbNode *
get_node (const Painter *painter, guint32 index)
{
  return painter->outline->n_entries > 0 ? painter->outline->entries[painter->lanes->first + index].node
                                         : painter->outline->pivot->root;
}

static guint8
color_thread (GbTrace *trace, guint32 thread)
{
  const gint32 rank =
    gb_trace_get_process_rank (trace, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, thread));

  return rank >= 0 ? rank % GB_N_SERIES_COLORS : GB_COLOR_OTHER;
}

static void
fill_cells (const Painter *painter, guint32 index, GbLaneCell *cells)
{
  const GbSlice *slice = painter->outline->pivot->slice;
  const GbNode *top = get_node (painter, index);
  guint32 colored = 0;

  while (top->parent != NULL && top->parent->parent != NULL)
    top = top->parent;

  guint8 color = top->place % GB_N_SERIES_COLORS;

  for (guint at = 0; at < painter->lanes->n_buckets; at++)
    {
      const GbLanePixel pixel = gb_lane_pixels_get (painter->pixels, index, at);
      const guint32 thread = pixel.most_solid != 0 ? ~(guint32) pixel.most_solid : colored;

      if (thread != colored)
        color =
          (colored = thread) != 0 ? color_thread (slice->trace, thread - 1) : top->place % GB_N_SERIES_COLORS;
      cells[at] = (GbLaneCell){ pixel.most != 0 ? ~(guint32) pixel.most : 0, .color = color,
                                .starts_bar = pixel.starts_bar && slice->table->stroke == NULL };
      for (GbStroke stroke = 0; stroke < GB_N_STROKES; stroke++)
        cells[at].cover[stroke] = ((guint64) pixel.cover[stroke] * 255 + GB_FULL_PIXEL - 1) / GB_FULL_PIXEL;
    }
}

static gboolean
repeats_lane_above (const Painter *painter, guint32 index)
{
  const guint32 lane = painter->lanes->first + index;
  const GbNode *node = get_node (painter, index);

  return index > 0 && painter->outline->entries[lane].parent == lane - 1 &&
         node->n_rows == node->parent->n_rows;
}

/* The label of the lane that is painted for the parent of the one at @index; 0 if that is not on the page. */
static guint32
find_outer (const Painter *painter, guint32 index)
{
  guint32 outer = painter->outline->n_entries > 0
                    ? painter->outline->entries[painter->lanes->first + index].parent - painter->lanes->first
                    : GB_NO_LANE;

  if (outer >= painter->lanes->count)
    return 0;
  while (repeats_lane_above (painter, outer))
    outer--;
  return outer + 1;
}

static gboolean
paint_lanes (Painter *painter, GCancellable *cancellable, GError **error)
{
  const GbPivot *pivot = painter->outline->pivot;
  const GbLanes *lanes = painter->lanes;
  g_autofree GbLaneRole *roles = g_new0 (GbLaneRole, lanes->count + 1);
  g_autoptr (GbLanePixels) pixels = painter->pixels = gb_lane_pixels_new (
    lanes->range, lanes->n_buckets, roles, lanes->count, painter->n_threads, lanes->has_bars);
  g_auto (GbLabels) labels = { 0 };
  const GbTimedPass pass = {
    pivot->slice,     &labels,
    lanes->n_buckets, gb_column_identify (painter->span.start, gb_column_identify (painter->span.end, 1)),
    read_bars,        add_bars,
    merge_bars,       painter,
    sift_bars
  };

  gb_labels_init (&labels, pivot->groups);
  for (guint32 i = 0; i < lanes->count; i++)
    if (!repeats_lane_above (painter, i))
      {
        roles[i] = (GbLaneRole){ find_outer (painter, i), get_node (painter, i)->is_idle };
        gb_node_label_rows (get_node (painter, i), &labels, i + 1);
      }
  if (!gb_timed_pass_run (&pass, cancellable, error))
    return FALSE;
  for (guint32 i = 0; i < lanes->count; i++)
    {
      GbLaneCell *cells = lanes->cells + (gsize) i * lanes->n_buckets;

      if (repeats_lane_above (painter, i))
        memcpy (cells, cells - lanes->n_buckets, lanes->n_buckets * sizeof (GbLaneCell));
      else
        fill_cells (painter, i, cells);
      if (pivot->slice->table->threads.thread != NULL)
        note_threads (painter, i);
    }
  return TRUE;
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

/* A lane that no rule names has the color of the nearest group around it that one does. */
static int *
color_lanes (const Painter *painter, const GArray *rules)
{
  int *colors = g_new (int, painter->lanes->count + 1);
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_auto (GbIdMap) places = { 0 };

  for (guint32 i = 0; rules != NULL && i < painter->lanes->count; i++)
    for (const GbNode *node = get_node (painter, i);
         node->parent != NULL && gb_id_map_get (&places, node->path) == 0; node = node->parent)
      {
        g_ptr_array_add (nodes, (gpointer) node);
        *gb_id_map_slot (&places, node->path) = nodes->len;
      }

  g_autofree int *matched = gb_color_rules_match (rules, painter->outline->pivot, nodes);

  for (guint32 i = 0; i < painter->lanes->count; i++)
    {
      colors[i] = GB_COLOR_OFF;
      for (const GbNode *node = get_node (painter, i);
           rules != NULL && node->parent != NULL && colors[i] == GB_COLOR_OFF; node = node->parent)
        colors[i] = matched[gb_id_map_get (&places, node->path) - 1];
    }
  return colors;
}

GbLanes *
gb_lanes_new (const GbOutline *outline, GbSpan span, guint n_buckets, GbLanePage page,
              const GArray *color_rules, GCancellable *cancellable, GError **error)
{
  GbSlice *slice = outline->pivot->slice;
  guint32 n_lanes = outline->pivot->root->holds_rows ? 1 : outline->n_entries;
  guint32 first = MIN (page.first, n_lanes);
  g_autoptr (GbLanes) lanes = g_atomic_rc_box_new0 (GbLanes);
  Painter painter = { outline, lanes, span, gb_trace_get_info (slice->trace)->n_threads };

  *lanes = (GbLanes){ slice->range,
                      n_buckets,
                      span.end != NULL,
                      first,
                      MIN (n_lanes - first, page.count),
                      .wakes = g_array_new (FALSE, FALSE, sizeof (GbWake)) };
  lanes->cells = g_new0 (GbLaneCell, (gsize) lanes->count * n_buckets + 1);
  lanes->colors = color_lanes (&painter, color_rules);
  return paint_lanes (&painter, cancellable, error) &&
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
  g_free (lanes->colors);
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
