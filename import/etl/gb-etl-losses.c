/* A CPU fills one buffer after another, so what is missing of it lies between its buffer before the hole and
 * its buffer after it. If the hole's CPU is unknown, it is one that falls silent there for unusually long. */
#include "import/etl/gb-etl-losses.h"

#include "model/base/gb-sort.h"

/* Each costs a search for every CPU. Past this many, all of the trace counts as lost. */
#define MAX_PLACED_HOLES 10000
#define UNUSUAL_FACTOR 2

typedef struct
{
  const GbEtlFile *file;
  GbRange full;
  GPtrArray *cpus; /* for each CPU that has any, its spots with records, in file order */
  GArray *losses;
} Finder;

typedef struct
{
  guint32 cpu;
  GbRange range;
  gboolean is_unusual;
} Silence;

static int
compare_spots (gconstpointer a, gconstpointer b)
{
  const GbEtlSpot *first = a;
  const GbEtlSpot *second = b;

  return first->cpu != second->cpu ? GB_COMPARE (first->cpu, second->cpu)
                                   : GB_COMPARE (first->offset, second->offset);
}

static GPtrArray *
group_by_cpu (const GArray *all)
{
  g_autoptr (GArray) spots = g_array_copy ((GArray *) all);
  GPtrArray *cpus = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  GArray *current = NULL;

  g_array_sort (spots, compare_spots);
  for (guint i = 0; i < spots->len; i++)
    {
      const GbEtlSpot *spot = &g_array_index (spots, GbEtlSpot, i);

      /* The first buffer holds the trace's header, and is no CPU's. */
      if (spot->n_records == 0 || spot->offset == 0)
        continue;
      if (current == NULL || g_array_index (current, GbEtlSpot, 0).cpu != spot->cpu)
        g_ptr_array_add (cpus, current = g_array_new (FALSE, FALSE, sizeof (GbEtlSpot)));
      g_array_append_val (current, *spot);
    }
  return cpus;
}

static gint64
to_ns (const Finder *finder, gint64 ticks)
{
  return CLAMP (gb_clock_to_ns (&finder->file->header.clock, ticks), finder->full.start_ns,
                finder->full.end_ns);
}

/* Between the last of @spots that starts before @offset, and the next. */
static Silence
find_silence (const Finder *finder, const GArray *spots, guint64 offset)
{
  const GbEtlSpot *all = (gconstpointer) spots->data;
  guint low = 0;

  for (guint high = spots->len; low < high;)
    if (all[(low + high) / 2].offset < offset)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;

  const GbEtlSpot *before = low > 0 ? &all[low - 1] : NULL;
  const GbEtlSpot *after = low < spots->len ? &all[low] : NULL;
  GbRange range = { before != NULL ? to_ns (finder, before->last_ticks) : finder->full.start_ns,
                    after != NULL ? to_ns (finder, after->first_ticks) : finder->full.end_ns };
  gint64 pause_ticks =
    MAX (before != NULL ? before->longest_pause_ticks : 0, after != NULL ? after->longest_pause_ticks : 0);
  double pause_ns = (double) pause_ticks * GB_NS_PER_S / (double) finder->file->header.clock.ticks_per_second;

  return (Silence){ all[0].cpu, range, (double) gb_range_length (range) > UNUSUAL_FACTOR * pause_ns };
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
  /* A flag tells of the time before its buffer; a short buffer has lost its end. */
  guint64 offset =
    hole->offset + (hole->cause != GB_DEFECT_BUFFER_REPORTS_LOSS && hole->before_ticks == GB_NULL);
  GbRange range = finder->full;

  for (guint i = 0; i < finder->cpus->len; i++)
    if (g_array_index ((GArray *) finder->cpus->pdata[i], GbEtlSpot, 0).cpu == hole->cpu)
      range = find_silence (finder, finder->cpus->pdata[i], offset).range;
  if (hole->after_ticks != GB_NULL)
    range.start_ns = to_ns (finder, hole->after_ticks);
  if (hole->before_ticks != GB_NULL)
    range.end_ns = to_ns (finder, hole->before_ticks);
  return add_loss (finder, hole->cause, hole->cpu, range);
}

static GbLoss
place_on_any_cpu (const Finder *finder, const GbEtlHole *hole)
{
  Silence longest = { .range = { 0, -1 } };
  GbRange all = { G_MAXINT64, G_MININT64 };
  guint n_unusual = 0;
  gint64 cpu = GB_NULL;

  for (guint i = 0; i < finder->cpus->len; i++)
    {
      Silence silence = find_silence (finder, finder->cpus->pdata[i], hole->offset + 1);

      if (gb_range_length (silence.range) > gb_range_length (longest.range))
        longest = silence;
      /* A cut takes the last buffer of every CPU. */
      if (!silence.is_unusual && hole->cause != GB_DEFECT_CUT_OFF)
        continue;
      all = (GbRange){ MIN (all.start_ns, silence.range.start_ns), MAX (all.end_ns, silence.range.end_ns) };
      cpu = n_unusual++ == 0 ? silence.cpu : GB_NULL;
    }
  if (n_unusual == 0)
    all = gb_range_length (longest.range) >= 0 ? longest.range : finder->full;
  return add_loss (finder, hole->cause, cpu, all);
}

void
gb_etl_file_find_losses (const GbEtlFile *file, GbRange full, GbTally *tally, GArray *losses)
{
  const GArray *holes = file->index.holes;
  g_autoptr (GPtrArray) cpus = holes->len > 0 ? group_by_cpu (file->index.spots) : NULL;
  const Finder finder = { file, full, cpus, losses };

  for (guint i = 0; i < holes->len; i++)
    {
      const GbEtlHole *hole = &g_array_index (holes, GbEtlHole, i);
      GbLoss loss = { .cpu = GB_NULL, .range = { GB_NULL, GB_NULL } };

      if (i == MAX_PLACED_HOLES)
        add_loss (&finder, hole->cause, GB_NULL, full);
      else if (i < MAX_PLACED_HOLES && hole->offset > 0)
        loss = (hole->cpu != GB_NULL && hole->cause != GB_DEFECT_CUT_OFF ? place_on_known_cpu
                                                                         : place_on_any_cpu) (&finder, hole);
      gb_tally_add (tally, (GbDefect){ hole->cause, 1, (gint64) hole->offset,
                                       hole->cpu != GB_NULL ? hole->cpu : loss.cpu, loss.range.start_ns,
                                       file->number });
    }
}
