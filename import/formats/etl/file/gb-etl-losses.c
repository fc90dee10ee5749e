/* A CPU fills one buffer after another, so what is missing of it lies between its buffer before the hole and
 * its buffer after it. If the hole's CPU is unknown, it is one that falls silent there for unusually long. */
#include "import/formats/etl/file/gb-etl-losses.h"

#include "model/base/gb-sort.h"

/* Placing a hole costs a search for every CPU. With more holes than this, the whole trace counts as lost. */
#define MAX_PLACED_HOLES 10000
#define MAX_GAPS 1000000
#define UNUSUAL_FACTOR 2

typedef struct
{
  const GbEtlFile *file;
  GbRange full;
  GPtrArray *cpus; /* for each CPU that has any, its places with records, in file order */
  GArray *losses;
  GArray *gaps;
} Finder;

/* A place among the buffers of a CPU. */
typedef struct
{
  gboolean is_sequence; /* else an offset in the file */
  guint64 number;
} Place;

typedef struct
{
  guint32 cpu;
  GbRange range;
  gboolean is_unusual;
} Silence;

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const GbEtlPlace *first = a;
  const GbEtlPlace *second = b;

  return first->cpu != second->cpu ? GB_COMPARE (first->cpu, second->cpu)
                                   : GB_COMPARE (first->offset, second->offset);
}

static GPtrArray *
group_by_cpu (const GArray *all)
{
  g_autoptr (GArray) buffer_places = g_array_copy ((GArray *) all);
  GPtrArray *cpus = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  GArray *current = NULL;

  g_array_sort (buffer_places, compare_places);
  for (guint i = 0; i < buffer_places->len; i++)
    {
      const GbEtlPlace *buffer_place = &g_array_index (buffer_places, GbEtlPlace, i);

      /* The first buffer holds the trace's header, and belongs to no CPU. */
      if (buffer_place->n_records == 0 || buffer_place->offset == 0)
        continue;
      if (current == NULL || g_array_index (current, GbEtlPlace, 0).cpu != buffer_place->cpu)
        g_ptr_array_add (cpus, current = g_array_new (FALSE, FALSE, sizeof (GbEtlPlace)));
      g_array_append_val (current, *buffer_place);
    }
  return cpus;
}

static gint64
to_ns (const Finder *finder, gint64 ticks)
{
  return CLAMP (gb_clock_to_ns (&finder->file->header.clock, ticks), finder->full.start_ns,
                finder->full.end_ns);
}

/* Between the last of the buffers before @place, and the next. */
static Silence
find_silence (const Finder *finder, const GArray *buffer_places, Place place)
{
  const GbEtlPlace *all = (gconstpointer) buffer_places->data;
  guint low = 0;

  for (guint high = buffer_places->len; low < high;)
    if ((place.is_sequence ? all[(low + high) / 2].sequence : all[(low + high) / 2].offset) < place.number)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;

  const GbEtlPlace *before = low > 0 ? &all[low - 1] : NULL;
  const GbEtlPlace *after = low < buffer_places->len ? &all[low] : NULL;
  GbRange range = { before != NULL ? to_ns (finder, before->last_ticks) : finder->full.start_ns,
                    after != NULL ? to_ns (finder, after->first_ticks) : finder->full.end_ns };
  gint64 pause_ticks =
    MAX (before != NULL ? before->longest_pause_ticks : 0, after != NULL ? after->longest_pause_ticks : 0);
  double pause_ns = (double) pause_ticks * GB_NS_PER_S / (double) finder->file->header.clock.ticks_per_second;

  return (Silence){ all[0].cpu, range, (double) gb_range_length (range) > UNUSUAL_FACTOR * pause_ns };
}

static void
add_gap (const Finder *finder, guint32 cpu, GbGapKind kind, GbRange range)
{
  const GbGap gap = { cpu, kind, { MIN (range.start_ns, range.end_ns), MAX (range.start_ns, range.end_ns) } };

  g_array_append_val (finder->gaps, gap);
}

/* For the CPUs of which no buffer is left. */
static void
add_absent_cpus (const Finder *finder, GbGapKind kind)
{
  for (guint32 cpu = 0, next = 0; cpu < MIN (finder->file->header.n_cpus, GB_MAX_CPUS); cpu++)
    if (next < finder->cpus->len &&
        g_array_index ((GArray *) finder->cpus->pdata[next], GbEtlPlace, 0).cpu == cpu)
      next++;
    else
      add_gap (finder, cpu, kind, finder->full);
}

static GbLoss
add_loss (const Finder *finder, GbDefectKind cause, gint64 cpu, GbRange range)
{
  GbLoss loss = { cause,
                  finder->file->number,
                  cpu,
                  { MIN (range.start_ns, range.end_ns), MAX (range.start_ns, range.end_ns) } };

  g_array_append_val (finder->losses, loss);
  return loss;
}

static GbLoss
place_on_known_cpu (const Finder *finder, const GbEtlHole *hole)
{
  /* A buffer's loss flag refers to the time before the buffer; a short buffer has lost its end. */
  guint64 offset =
    hole->offset + (hole->cause != GB_DEFECT_BUFFER_REPORTS_LOSS && hole->before_ticks == GB_NULL);
  GbRange range = finder->full;

  for (guint i = 0; i < finder->cpus->len; i++)
    if (g_array_index ((GArray *) finder->cpus->pdata[i], GbEtlPlace, 0).cpu == hole->cpu)
      range = find_silence (finder, finder->cpus->pdata[i], (Place){ FALSE, offset }).range;
  if (hole->after_ticks != GB_NULL)
    range.start_ns = to_ns (finder, hole->after_ticks);
  if (hole->before_ticks != GB_NULL)
    range.end_ns = to_ns (finder, hole->before_ticks);
  if (hole->cpu < GB_MAX_CPUS)
    add_gap (finder, hole->cpu, GB_GAP_LOST, range);
  return add_loss (finder, hole->cause, hole->cpu, range);
}

/* Adds the gaps, and returns the loss that covers the likely ones. With @is_strict, each CPU gets a gap. */
static GbLoss
search_cpus (const Finder *finder, GbDefectKind cause, Place place, gboolean is_strict)
{
  Silence longest = { .range = { 0, -1 } };
  GbLoss loss = { .cpu = GB_NULL, .range = { G_MAXINT64, G_MININT64 } };
  guint n_lost = 0;

  for (guint i = 0; i < finder->cpus->len; i++)
    {
      const Silence silence = find_silence (finder, finder->cpus->pdata[i], place);
      /* A truncated file has lost the last buffer of every CPU. */
      const gboolean is_lost = silence.is_unusual || cause == GB_DEFECT_CUT_OFF;

      if (is_lost || is_strict)
        add_gap (finder, silence.cpu, is_lost ? GB_GAP_LOST : GB_GAP_POSSIBLE, silence.range);
      if (gb_range_length (silence.range) > gb_range_length (longest.range))
        longest = silence;
      if (!is_lost)
        continue;
      loss.range = (GbRange){ MIN (loss.range.start_ns, silence.range.start_ns),
                              MAX (loss.range.end_ns, silence.range.end_ns) };
      loss.cpu = n_lost++ == 0 ? silence.cpu : GB_NULL;
    }
  if (n_lost == 0)
    loss.range = gb_range_length (longest.range) >= 0 ? longest.range : finder->full;
  return loss;
}

static GbLoss
place_on_any_cpu (const Finder *finder, const GbEtlHole *hole)
{
  const GbLoss loss = search_cpus (finder, hole->cause, (Place){ FALSE, hole->offset + 1 }, TRUE);

  return add_loss (finder, hole->cause, loss.cpu, loss.range);
}

static gboolean
has_room (const Finder *finder, guint n_placed)
{
  return n_placed < MAX_PLACED_HOLES && finder->gaps->len < MAX_GAPS;
}

/* In a truncated file, most missing sequence numbers are of the buffers that were still being filled. */
static gboolean
place_skipped (const Finder *finder, gboolean is_cut, gboolean adds_losses)
{
  const GArray *skipped = finder->file->index.skipped;

  for (guint i = 0; i < skipped->len; i++)
    {
      if (!has_room (finder, i))
        return FALSE;

      const GbLoss loss = search_cpus (finder, GB_DEFECT_MISSING_BUFFERS,
                                       (Place){ TRUE, g_array_index (skipped, guint32, i) }, !is_cut);

      if (adds_losses)
        add_loss (finder, GB_DEFECT_MISSING_BUFFERS, loss.cpu, loss.range);
    }
  return TRUE;
}

void
gb_etl_file_find_losses (const GbEtlFile *file, GbRange full, GbDefectCounts *defect_counts, GArray *losses,
                         GArray *gaps)
{
  const GArray *holes = file->index.holes;

  if (holes->len == 0)
    return;

  g_autoptr (GPtrArray) cpus = group_by_cpu (file->index.buffer_places);
  const Finder finder = { file, full, cpus, losses, gaps };
  gboolean is_cut = FALSE;
  gboolean is_placed = TRUE;
  gboolean lacks_buffers = file->index.skipped->len > 0;

  for (guint i = 0; i < holes->len; i++)
    {
      const GbEtlHole *hole = &g_array_index (holes, GbEtlHole, i);
      const gboolean is_on_any = hole->cpu == GB_NULL || hole->cause == GB_DEFECT_CUT_OFF;
      const gboolean has_offset = hole->cause != GB_DEFECT_MISSING_BUFFERS;
      GbLoss loss = { .cpu = GB_NULL, .range = { GB_NULL, GB_NULL } };

      is_cut |= hole->cause == GB_DEFECT_CUT_OFF;
      lacks_buffers |= is_on_any && hole->offset > 0;
      is_placed &= has_room (&finder, i);
      if (is_placed && hole->offset > 0 && has_offset)
        loss = (is_on_any ? place_on_any_cpu : place_on_known_cpu) (&finder, hole);
      gb_defect_counts_add (defect_counts,
                            (GbDefect){ hole->cause, 1, has_offset ? (gint64) hole->offset : GB_NULL,
                                        hole->cpu != GB_NULL ? hole->cpu : loss.cpu, loss.range.start_ns,
                                        file->number });
    }

  const GbDefectKind cause = g_array_index (holes, GbEtlHole, 0).cause;

  if (!is_placed || !place_skipped (&finder, is_cut, cause == GB_DEFECT_MISSING_BUFFERS))
    {
      add_loss (&finder, cause, GB_NULL, full);
      add_gap (&finder, 0, GB_GAP_POSSIBLE, full);
    }
  if (lacks_buffers)
    add_absent_cpus (&finder, is_cut ? GB_GAP_LOST : GB_GAP_POSSIBLE);
}
