#include "model/charts/gb-lane-pixels.h"

#include <math.h>

#include "model/base/gb-platform.h"
#include "model/base/gb-simd.h"
#include "model/pivot/gb-activity.h"

#define SHORTEST_SEPARATE_BAR 4
#define FEWEST_SIFTED_ROWS 256
#define INDEX_BITS 10

G_STATIC_ASSERT (GB_BLOCK_ROWS <= 1 << INDEX_BITS);

/* The bars of one lane within one pixel. */
typedef struct
{
  gint64 time_ns;
  gint64 longest; /* its length, above the complement of its index; 0 if there is none */
} Tally;

/* A row in one lane, in pixels. */
typedef struct
{
  double from;
  double to;
  guint32 lane;
  guint32 row;
  guint32 thread;
  GbStroke stroke;
} Bar;

typedef struct
{
  GbLanePixel *pixels; /* by pixel and then by lane, as the rows of a chunk lie close in time */
  guint64 *threads;    /* for each lane, a bit for each */
  GArray *long_bars;   /* whose inner pixels wait for the merge */
  Tally *tallies;      /* two for each label; all are empty between batches */
} Worker;

struct GbLanePixels
{
  GbRange range;
  guint n_buckets;
  const GbLaneRole *roles;
  guint32 n_lanes;
  guint32 n_threads;
  gsize n_thread_words;
  gboolean has_bars;
  guint32 *unfilled; /* for each lane and stroke, a union-find over pixels: it skips those already filled */
  Worker workers[GB_MAX_THREADS];
};

GbLanePixels *
gb_lane_pixels_new (GbRange range, guint n_buckets, const GbLaneRole *roles, guint32 n_lanes,
                    guint32 n_threads, gboolean has_bars)
{
  GbLanePixels *pixels = g_new (GbLanePixels, 1);

  *pixels =
    (GbLanePixels){ range,     n_buckets,
                    roles,     n_lanes,
                    n_threads, ((gsize) n_threads + 1) / 64 + 1,
                    has_bars,  g_new (guint32, (gsize) n_lanes * GB_N_STROKES * (n_buckets + 1) + 1) };
  for (gsize line = 0; line < (gsize) n_lanes * GB_N_STROKES; line++)
    for (guint at = 0; at <= n_buckets; at++)
      pixels->unfilled[line * (n_buckets + 1) + at] = at;
  return pixels;
}

void
gb_lane_pixels_free (GbLanePixels *pixels)
{
  for (Worker *worker = pixels->workers; worker < pixels->workers + GB_MAX_THREADS; worker++)
    {
      g_free (worker->pixels);
      g_free (worker->threads);
      g_free (worker->tallies);
      g_clear_pointer (&worker->long_bars, g_array_unref);
    }
  g_free (pixels->unfilled);
  g_free (pixels);
}

static inline void
cover (GbLanePixel *pixel, const Bar *bar, double share)
{
  const guint64 amount = (guint64) (gint64) (MIN (share, 1) * (GB_FULL_PIXEL - 1)) + 1;

  if (pixel->cover[bar->stroke] < GB_FULL_PIXEL)
    pixel->cover[bar->stroke] = MIN (pixel->cover[bar->stroke] + amount, GB_FULL_PIXEL);
  /* Most rows are not the largest of their pixel, and a store would make the next row wait. */
  if (amount < (bar->stroke == GB_STROKE_SOLID ? pixel->most_solid : pixel->most) >> 32)
    return;
  pixel->most = MAX (pixel->most, amount << 32 | (guint32) ~bar->row);
  if (bar->stroke == GB_STROKE_SOLID)
    pixel->most_solid = MAX (pixel->most_solid, amount << 32 | (guint32) ~bar->thread);
}

/* @density is how much of its time the bar covers. That of a bin may be less than all, and it is not long. */
static void
add_wide_bar (const GbLanePixels *pixels, const Worker *worker, const Bar *bar, double density)
{
  const gsize first = (gsize) bar->from;
  const gsize last = MIN ((gsize) bar->to, pixels->n_buckets - 1);
  GbLanePixel *own = worker->pixels + bar->lane;

  cover (own + first * pixels->n_lanes, bar,
         pixels->has_bars ? ((double) first + 1 - bar->from) * density : 1);
  if (bar->to > (double) last)
    cover (own + last * pixels->n_lanes, bar, pixels->has_bars ? (bar->to - (double) last) * density : 1);
  own[first * pixels->n_lanes].starts_bar |= bar->to - bar->from >= SHORTEST_SEPARATE_BAR && bar->from > 0;
  if (last == first + 2)
    cover (own + (first + 1) * pixels->n_lanes, bar, pixels->has_bars ? density : 1);
  else if (last > first + 2)
    g_array_append_val (worker->long_bars, *bar);
}

static Worker
get_worker (GbLanePixels *pixels, guint thread)
{
  const gsize n_lanes = pixels->n_lanes;

  if (pixels->workers[thread].pixels == NULL)
    pixels->workers[thread] =
      (Worker){ gb_platform_new_array (n_lanes * pixels->n_buckets, sizeof (GbLanePixel)),
                gb_platform_new_array (n_lanes * pixels->n_thread_words, sizeof (guint64)),
                g_array_new (FALSE, FALSE, sizeof (Bar)), g_new0 (Tally, 2 * (n_lanes + 1)) };
  return pixels->workers[thread];
}

static inline guint64 *
find_thread_word (const GbLanePixels *pixels, const Worker *worker, guint32 label, guint32 thread)
{
  return &worker->threads[(label - 1) * pixels->n_thread_words + thread / 64];
}

void
gb_lane_pixels_add (GbLanePixels *pixels, const GbTimedRow *rows, guint32 count, guint thread)
{
  const GbRange range = pixels->range;
  const double scale = pixels->n_buckets / (double) MAX (gb_range_length (range), 1);
  const int last_pixel = (int) pixels->n_buckets - 1;
  const gsize n_lanes = pixels->n_lanes;
  const Worker worker = get_worker (pixels, thread);

  for (const GbTimedRow *row = rows; row < rows + count; row++)
    for (guint32 label = row->label; label != 0; label = pixels->roles[label - 1].outer)
      {
        guint64 *threads = find_thread_word (pixels, &worker, label, row->thread);

        if (!(*threads >> row->thread % 64 & 1))
          *threads |= (guint64) 1 << row->thread % 64;
        if (row->channel >= GB_CHANNEL_IDLE &&
            (row->channel == GB_CHANNEL_UNDRAWN || !pixels->roles[label - 1].draws_idle))
          continue;

        const Bar bar = { (double) (row->time.start_ns - range.start_ns) * scale,
                          (double) (row->time.end_ns - range.start_ns) * scale,
                          label - 1,
                          row->row,
                          row->thread,
                          MIN (row->channel, GB_STROKE_THIN) };
        const int first = MIN ((int) bar.from, last_pixel);

        if (first == MIN ((int) bar.to, last_pixel))
          cover (&worker.pixels[first * n_lanes + bar.lane], &bar,
                 pixels->has_bars ? row->amount * scale : 1);
        else
          add_wide_bar (pixels, &worker, &bar, row->amount / (double) gb_range_length (row->time));
      }
}

/* The two pixels lie between the three @borders. Each bar that fits in one, and has the stroke of the first,
 * gets a place among the tallies in place of its label. */
GB_SIMD static void
place_bars (GbBarCells cells, const gint64 *borders, guint32 count, guint32 *restrict labels,
            guint32 *restrict places, gint64 *restrict lengths)
{
  const gint64 left = borders[0];
  const gint64 middle = borders[1];
  const gint64 right = borders[2];
  const gint64 stroke = cells.strokes[0];

  for (guint32 i = 0; i < count; i++)
    {
      const gint64 is_second = cells.starts[i] >= middle;
      const gint64 fits = (cells.starts[i] >= left) & (cells.ends[i] >= cells.starts[i]) &
                          (cells.ends[i] < gb_blend (is_second, right, middle)) &
                          (cells.strokes[i] == stroke) & (cells.idleness[i] != GB_IDLE);

      places[i] = (2 * labels[i] + (guint32) is_second) & -(guint32) fits;
      labels[i] &= (guint32) fits - 1;
      lengths[i] = (gint64) (((guint64) cells.ends[i] - (guint64) cells.starts[i]) & -(guint64) fits);
    }
}

static guint32
number_thread (const GbLanePixels *pixels, const gint64 *threads, guint32 index)
{
  return threads != NULL && (guint64) threads[index] < pixels->n_threads ? threads[index] + 1 : 0;
}

static void
tally_bars (const GbLanePixels *shared, const Worker *own, const gint64 *threads, const guint32 *places,
            const gint64 *lengths, guint32 count)
{
  const GbLanePixels *restrict pixels = shared;
  const Worker worker = *own;
  const gsize n_words = pixels->n_thread_words;
  const guint64 n_threads = threads != NULL ? pixels->n_threads : 0;

  for (guint32 i = 0; i < count; i++)
    {
      Tally *tally = &worker.tallies[places[i]];
      const guint32 thread = n_threads > 0 && (guint64) threads[i] < n_threads ? threads[i] + 1 : 0;
      const guint32 label = MAX (places[i] / 2, 1);

      tally->time_ns += lengths[i];
      tally->longest = MAX (tally->longest, (lengths[i] + 1) << INDEX_BITS | (~i & ((1 << INDEX_BITS) - 1)));
      if (((places[i] > 1) & ~(worker.threads[(label - 1) * n_words + thread / 64] >> thread % 64)) != 0)
        for (guint32 outer = label; outer != 0; outer = pixels->roles[outer - 1].outer)
          *find_thread_word (pixels, &worker, outer, thread) |= (guint64) 1 << thread % 64;
    }
}

void
gb_lane_pixels_sift (GbLanePixels *pixels, const GbBatch *batch, const GbBarCells *cells, guint32 *labels,
                     guint thread)
{
  static const gint64 zeros[GB_BLOCK_ROWS];
  const GbRange range = pixels->range;
  const guint32 count = batch->n_rows;
  const double scale = pixels->n_buckets / (double) MAX (gb_range_length (range), 1);
  const GbBarCells filled = { cells->starts, cells->ends, cells->strokes != NULL ? cells->strokes : zeros,
                              cells->threads, cells->idleness != NULL ? cells->idleness : zeros };

  if (!pixels->has_bars || count < FEWEST_SIFTED_ROWS || pixels->n_buckets < 2 ||
      (guint64) filled.strokes[0] >= GB_N_STROKES || gb_range_length (range) >> (62 - INDEX_BITS) > 0)
    return;

  const guint second =
    MAX (gb_range_find_bucket (range, pixels->n_buckets,
                               CLAMP (cells->ends[count - 1], range.start_ns, range.end_ns)),
         1);
  const Worker worker = get_worker (pixels, thread);
  gint64 lengths[GB_BLOCK_ROWS];
  guint32 places[GB_BLOCK_ROWS];
  gint64 borders[3];

  for (guint i = 0; i < G_N_ELEMENTS (borders); i++)
    borders[i] = MIN (range.start_ns + (gint64) ceil ((second - 1 + i) / scale), range.end_ns);
  if (cells->ends[count / 2] < borders[0])
    return;
  place_bars (filled, borders, count, labels, places, lengths);
  tally_bars (pixels, &worker, cells->threads, places, lengths, count);
  for (guint32 place = 0; place < 2 * (pixels->n_lanes + 1); place++)
    {
      const Tally tally = worker.tallies[place];

      if (tally.longest == 0)
        continue;

      const guint32 index = ~tally.longest & ((1 << INDEX_BITS) - 1);
      const gint64 longest_ns = (tally.longest >> INDEX_BITS) - 1;
      const Bar bar = { .row = gb_batch_get_row (batch, index),
                        .thread = number_thread (pixels, cells->threads, index),
                        .stroke = filled.strokes[0] };

      for (guint32 label = place / 2; label != 0; label = pixels->roles[label - 1].outer)
        {
          GbLanePixel *pixel = &worker.pixels[(gsize) (second - 1 + place % 2) * pixels->n_lanes + label - 1];

          cover (pixel, &bar, (double) longest_ns * scale);
          pixel->cover[bar.stroke] = (guint32) MIN (
            pixel->cover[bar.stroke] + (double) (tally.time_ns - longest_ns) * scale * GB_FULL_PIXEL,
            GB_FULL_PIXEL);
        }
      worker.tallies[place] = (Tally){ 0 };
    }
}

static guint
find_unfilled (guint32 *unfilled, guint at)
{
  while (unfilled[at] != at)
    at = unfilled[at] = unfilled[unfilled[at]];
  return at;
}

void
gb_lane_pixels_merge (GbLanePixels *pixels, guint thread)
{
  const Worker *worker = &pixels->workers[thread];

  for (guint i = 0; worker->long_bars != NULL && i < worker->long_bars->len; i++)
    {
      const Bar *bar = &g_array_index (worker->long_bars, Bar, i);
      guint32 *unfilled =
        pixels->unfilled + ((gsize) bar->lane * GB_N_STROKES + bar->stroke) * (pixels->n_buckets + 1);
      const guint last = MIN ((guint) bar->to, pixels->n_buckets - 1);

      for (guint at = find_unfilled (unfilled, (guint) bar->from + 1); at < last;
           at = find_unfilled (unfilled, at))
        {
          cover (&worker->pixels[(gsize) at * pixels->n_lanes + bar->lane], bar, 1);
          unfilled[at] = at + 1;
        }
    }
  if (worker->long_bars != NULL)
    g_array_set_size (worker->long_bars, 0);
}

GbLanePixel
gb_lane_pixels_get (const GbLanePixels *pixels, guint32 lane, guint at)
{
  GbLanePixel total = { 0 };

  for (const Worker *worker = pixels->workers; worker < pixels->workers + gb_parallel_count_threads ();
       worker++)
    {
      const GbLanePixel *part =
        worker->pixels != NULL ? &worker->pixels[(gsize) at * pixels->n_lanes + lane] : &(GbLanePixel){ 0 };

      for (GbStroke stroke = 0; stroke < GB_N_STROKES; stroke++)
        total.cover[stroke] = MIN (total.cover[stroke] + part->cover[stroke], GB_FULL_PIXEL);
      total.starts_bar |= part->starts_bar;
      total.most = MAX (total.most, part->most);
      total.most_solid = MAX (total.most_solid, part->most_solid);
    }
  return total;
}

void
gb_lane_pixels_list_threads (const GbLanePixels *pixels, guint32 lane, GArray *threads)
{
  g_array_set_size (threads, 0);
  for (gsize word = 0; word < pixels->n_thread_words; word++)
    {
      guint64 bits = 0;

      for (const Worker *worker = pixels->workers; worker < pixels->workers + GB_MAX_THREADS; worker++)
        bits |= worker->threads != NULL ? worker->threads[lane * pixels->n_thread_words + word] : 0;
      for (; bits != 0; bits &= bits - 1)
        g_array_append_vals (threads, &(guint32){ word * 64 + __builtin_ctzll (bits) }, 1);
    }
}
