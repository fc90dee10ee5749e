/* Finds each drawn thread's state and stack at a few moments in every pixel. In a wide view most rows cover
 * none of those moments, and only their times are read. */

#include "model/analysis/tracks/gb-tracks-private.h"
#include "model/tables/gb-likely-waker.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-sampled.h"

#define SLOT_SHADE (255 / GB_SLOTS_PER_PIXEL)
/* A sample this far out of view may still stand for a moment in it. */
#define SAMPLE_MARGIN_NS (50 * GB_NS_PER_MS)

typedef struct
{
  GbLabeler labeler;
  const GbTrackWork *work;
  gint64 start_ns;
  double slots_per_ns;
  double n_slots;
} Filler;

typedef struct
{
  guint32 first;
  guint32 end;
} Slots;

enum
{
  THREAD,
  START,
  READY,
  TIME,
  END,
  EDGE,
  VERDICT,
  WAKER,
  LIKELY_WAKER,
  NODE,
  N_CELLS
};

/* How many slots lie before @time_ns. Each is at the middle of its share of the time. */
static inline guint32
count_slots (const Filler *filler, gint64 time_ns)
{
  return (guint32) CLAMP ((double) (time_ns - filler->start_ns) * filler->slots_per_ns + 0.5, 0,
                          filler->n_slots);
}

static inline Slots
find_slots (const Filler *filler, GbRange range)
{
  return (Slots){ count_slots (filler, range.start_ns), count_slots (filler, range.end_ns) };
}

/* Of the row that shows how much @thread ran; NULL if that is not on the page. */
static inline guint8 *
find_shades (const GbTrackWork *work, gint64 thread)
{
  const guint32 first = work->places[thread] != 0
                          ? g_array_index (work->drawn, guint32, work->places[thread] - 1)
                          : work->owners[thread] - 1;

  if (first == GB_NO_TRACK_ROW)
    return NULL;
  return gb_track_work_get_row (work, first + (gb_track_work_get_row (work, first)->kind == GB_TRACK_CHAIN))
    ->shades;
}

static void
shade (const Filler *filler, gint64 thread, GbRange run)
{
  guint8 *shades = find_shades (filler->work, thread);
  const Slots slots = find_slots (filler, run);

  for (guint32 at = slots.first; at < slots.end; at++)
    shades[at / GB_SLOTS_PER_PIXEL] = MIN (shades[at / GB_SLOTS_PER_PIXEL] + SLOT_SHADE, 255);
}

/* Keeps the rows that cover a slot of a row on the page. */
static void
label_rows (const GbLabeler *labeler, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const Filler *filler = (const Filler *) labeler;
  const GbTrackWork *work = filler->work;
  const gboolean is_sample = batch->table == &gb_table_sampled;
  const gint64 *threads = gb_batch_get (batch, batch->table->threads.thread);
  const gint64 *starts = gb_batch_get (batch, batch->table->start);
  const gint64 *ends = gb_batch_get (batch, batch->table->end);
  const gint64 *times = is_sample ? ends : gb_batch_get (batch, &gb_switch_time);

  for (guint32 i = 0; batch->error == NULL && i < batch->n_rows; i++)
    {
      const gboolean is_drawn = labels[i] != 0 && work->places[threads[i]] != 0;

      if (labels[i] == 0 || (!is_drawn && ((is_sample && work->tracks->has_switches) ||
                                           find_shades (work, threads[i]) == NULL)))
        {
          labels[i] = 0;
          continue;
        }

      const Slots slots = find_slots (filler, (GbRange){ is_drawn || is_sample ? starts[i] : times[i],
                                                         is_sample ? 2 * ends[i] - starts[i] : ends[i] });

      labels[i] = slots.first < slots.end;
    }
}

static void
put_state (const Filler *filler, GbTrackSlot *own, GbTrackSlot slot)
{
  const Slots slots = find_slots (filler, slot.state);

  for (guint32 at = slots.first; at < slots.end; at++)
    own[at] = slot;
}

static gboolean
add_switches (const GbBlock *block, gpointer user_data)
{
  const Filler *filler = user_data;
  const GbTrackWork *work = filler->work;
  const gint64 *const *cells = block->cells;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const GbRange run = { cells[TIME][i], cells[END][i] };
      const guint32 node = cells[NODE][i] != GB_NULL ? cells[NODE][i] + 1 : 0;

      shade (filler, cells[THREAD][i], run);
      if (work->places[cells[THREAD][i]] == 0 || cells[EDGE][i] == GB_EDGE_NOT_STARTED)
        continue;

      GbTrackSlot *own = work->slots[work->places[cells[THREAD][i]] - 1];
      const gint64 verdict = cells[VERDICT][i] != GB_NULL
                               ? cells[VERDICT][i]
                               : gb_verdict_new (GB_CAUSE_UNKNOWN, GB_EVIDENCE_NONE);

      put_state (filler, own,
                 (GbTrackSlot){ { cells[START][i], cells[READY][i] },
                                verdict,
                                cells[cells[WAKER][i] != GB_NULL ? WAKER : LIKELY_WAKER][i],
                                .node = node });
      put_state (filler, own,
                 (GbTrackSlot){ { cells[READY][i], run.start_ns },
                                gb_verdict_new (GB_CAUSE_READY, GB_EVIDENCE_NONE),
                                GB_NULL,
                                .node = node });
      put_state (filler, own,
                 (GbTrackSlot){ run, gb_verdict_new (GB_CAUSE_RUNNING, GB_EVIDENCE_NONE), GB_NULL });
    }
  return TRUE;
}

/* A moment gets the nearest sample of its own run. */
static void
put_sample (const Filler *filler, GbTrackSlot *own, gint64 time_ns, gint64 period_ns, guint32 node)
{
  const gboolean has_switches = filler->work->tracks->has_switches;
  const gint64 reach_ns = has_switches ? period_ns : period_ns * 3 / 4;
  const Slots slots = find_slots (filler, (GbRange){ time_ns - reach_ns, time_ns + reach_ns });

  for (guint32 at = slots.first; at < slots.end; at++)
    {
      const gint64 distance_ns =
        1 + ABS (filler->start_ns + (gint64) ((at + 0.5) / filler->slots_per_ns) - time_ns);
      GbTrackSlot *slot = &own[at];

      if ((slot->sample_distance_ns != 0 && slot->sample_distance_ns <= distance_ns) ||
          (has_switches && (gb_verdict_get_cause (slot->verdict) != GB_CAUSE_RUNNING ||
                            !gb_range_touches (slot->state, time_ns, time_ns))))
        continue;
      *slot =
        (GbTrackSlot){ has_switches ? slot->state
                                    : (GbRange){ time_ns - period_ns / 2, time_ns + (period_ns + 1) / 2 },
                       gb_verdict_new (GB_CAUSE_RUNNING, GB_EVIDENCE_NONE), GB_NULL, distance_ns, node };
    }
}

static gboolean
add_samples (const GbBlock *block, gpointer user_data)
{
  const Filler *filler = user_data;
  const GbTrackWork *work = filler->work;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const gint64 thread = block->cells[0][i];
      const gint64 time_ns = block->cells[2][i];
      const gint64 period_ns = time_ns - block->cells[1][i];

      if (!work->tracks->has_switches)
        shade (filler, thread, (GbRange){ time_ns - period_ns / 2, time_ns + period_ns / 2 });
      if (work->places[thread] != 0)
        put_sample (filler, work->slots[work->places[thread] - 1], time_ns, period_ns,
                    block->cells[3][i] != GB_NULL ? block->cells[3][i] + 1 : 0);
    }
  return TRUE;
}

gboolean
gb_track_work_fill_slots (GbTrackWork *work, GError **error)
{
  const GbRange range = work->tracks->range;
  const double n_slots = (double) work->tracks->n_pixels * GB_SLOTS_PER_PIXEL;
  const GbColumn *const of_switches[N_CELLS] = { &gb_switch_thread, &gb_switch_start, &gb_switch_ready_start,
                                                 &gb_switch_time,   &gb_switch_end,   &gb_switch_edge,
                                                 &gb_cause_of_wait, &gb_switch_waker, &gb_switch_likely_waker,
                                                 work->stack };
  const GbColumn *const of_samples[] = { gb_table_sampled.threads.thread, gb_table_sampled.start,
                                         gb_table_sampled.end, work->stack };
  Filler filler = {
    { label_rows }, work, range.start_ns, n_slots / (double) MAX (gb_range_length (range), 1), n_slots
  };
  g_autoptr (GbSlice) switches = gb_track_work_slice (work, &gb_table_all_switches, range, error);
  g_autoptr (GbSlice) samples =
    switches != NULL
      ? gb_track_work_slice (work, &gb_table_sampled,
                             (GbRange){ range.start_ns - SAMPLE_MARGIN_NS, range.end_ns + SAMPLE_MARGIN_NS },
                             error)
      : NULL;

  return samples != NULL &&
         gb_pass_read (&(GbPass){ switches, &filler.labeler, .cancellable = work->cancellable }, of_switches,
                       N_CELLS, add_switches, &filler, error) &&
         gb_pass_read (&(GbPass){ samples, &filler.labeler, .cancellable = work->cancellable }, of_samples,
                       G_N_ELEMENTS (of_samples), add_samples, &filler, error);
}
