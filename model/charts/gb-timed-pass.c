#include "model/charts/gb-timed-pass.h"
#include "model/charts/gb-summary-groups.h"

#define BINS_PER_CHUNK 16
#define MOST_BINS 255
/* The widest bin, in buckets. */
#define WIDEST_BIN 1.25

typedef struct
{
  double amount;
  float most; /* 1 + the largest part of it; 0 if no row has added any */
  guint32 row;
  guint32 thread;
} Bin;

/* A Bin that is not empty. */
typedef struct
{
  float amount;
  guint32 row;
  guint32 thread;
  guint8 bin;
  guint8 channel;
} Item;

typedef struct
{
  guint64 identity;
  guint64 n_items;
} Group;

/* Its groups follow it, and then the items of each. */
typedef struct
{
  GbRange core;
  guint64 n_groups;
} Summary;

typedef struct
{
  GbRange core;
  guint n_bins;
  GbSeenGroups seen;
  GArray *bins; /* by seen group, channel and bin; all are empty between summaries */
} Binning;

typedef struct
{
  const GbTimedPass *timed;
  guint bin_bits; /* a bin lasts 2 to this many nanoseconds */
  GbSummaryGroups groups;
  Binning binnings[GB_MAX_THREADS];
} Run;

static guint32
read_rows (const GbTimedPass *timed, GbBatch *batch, const guint32 *labels, GbTimedRow *rows)
{
  guint16 indices[GB_BLOCK_ROWS + 1];
  const guint32 count = gb_list_labelled (labels, batch->n_rows, indices);

  return timed->read (batch, labels, indices, count, rows, timed->user_data);
}

static void
add_block (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data)
{
  const GbTimedPass *timed = ((const Run *) user_data)->timed;
  GbTimedRow rows[GB_BLOCK_ROWS];
  guint32 rest[GB_BLOCK_ROWS];

  if (timed->sift != NULL)
    {
      labels = memcpy (rest, labels, batch->n_rows * sizeof *rest);
      timed->sift (batch, rest, thread, timed->user_data);
    }

  const guint32 count = read_rows (timed, batch, labels, rows);

  timed->add (rows, count, thread, timed->user_data);
}

static gboolean
merge (guint thread, gpointer user_data)
{
  const GbTimedPass *timed = ((const Run *) user_data)->timed;

  return timed->merge (thread, timed->user_data);
}

static GbRange
get_bin_time (GbRange core, guint bin_bits, gint64 bin)
{
  return (GbRange){ core.start_ns + (bin << bin_bits),
                    MIN (core.start_ns + ((bin + 1) << bin_bits), core.end_ns) };
}

static inline void
add_to_bin (Bin *bin, const GbTimedRow *row, double amount)
{
  bin->amount += amount;
  if ((float) (1 + ABS (amount)) > bin->most)
    *bin = (Bin){ bin->amount, (float) (1 + ABS (amount)), row->row, row->thread };
}

static void
bin_block (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data)
{
  Run *run = user_data;
  Binning *binning = &run->binnings[thread];
  const GbRange core = binning->core = batch->chunk->core;
  GbTimedRow rows[GB_BLOCK_ROWS];
  guint32 numbers[GB_BLOCK_ROWS];

  gb_seen_groups_number (&binning->seen, &run->groups, labels, batch->n_rows, numbers);

  const guint32 count = read_rows (run->timed, batch, numbers, rows);

  binning->n_bins = (gb_range_length (core) >> run->bin_bits) + 1;
  if (binning->bins == NULL)
    binning->bins = g_array_new (FALSE, TRUE, sizeof (Bin));
  g_array_set_size (binning->bins, MAX (binning->bins->len,
                                        binning->n_bins * binning->seen.count * GB_N_SUMMARIZED_CHANNELS));
  for (const GbTimedRow *row = rows; row < rows + count; row++)
    {
      if (row->channel >= GB_N_SUMMARIZED_CHANNELS)
        continue;

      Bin *own = &g_array_index (binning->bins, Bin,
                                 ((gsize) (row->label - 1) * GB_N_SUMMARIZED_CHANNELS + row->channel) *
                                   binning->n_bins);
      const gint64 first =
        (CLAMP (row->time.start_ns, core.start_ns, core.end_ns) - core.start_ns) >> run->bin_bits;
      const gint64 last =
        (CLAMP (row->time.end_ns, core.start_ns, core.end_ns) - core.start_ns) >> run->bin_bits;

      if (first >= last)
        add_to_bin (own + first, row, row->amount);
      else
        for (gint64 bin = first; bin <= last; bin++)
          add_to_bin (own + bin, row,
                      row->amount *
                        (double) gb_range_overlap (get_bin_time (core, run->bin_bits, bin),
                                                   row->time.start_ns, row->time.end_ns) /
                        (double) gb_range_length (row->time));
    }
}

static GBytes *
summarize (guint thread, gpointer user_data)
{
  Run *run = user_data;
  Binning *binning = &run->binnings[thread];
  const gsize n_groups = binning->seen.count;
  g_autofree Group *groups = g_new (Group, n_groups + 1);
  g_autofree Item *items = g_new (Item, n_groups * binning->n_bins * GB_N_SUMMARIZED_CHANNELS + 1);
  GByteArray *bytes = g_byte_array_new ();
  Item *next = items;

  for (gsize group = 0; group < n_groups; group++)
    {
      const Item *first = next;

      for (guint at = 0; at < binning->n_bins; at++)
        for (guint channel = 0; channel < GB_N_SUMMARIZED_CHANNELS; channel++)
          {
            Bin *bin = &g_array_index (binning->bins, Bin,
                                       (group * GB_N_SUMMARIZED_CHANNELS + channel) * binning->n_bins + at);

            *next = (Item){ (float) bin->amount, bin->row, bin->thread, at, channel };
            next += bin->most > 0;
            *bin = (Bin){ 0 };
          }
      groups[group] = (Group){ gb_seen_groups_identify (&binning->seen, &run->groups, group), next - first };
    }
  gb_seen_groups_empty (&binning->seen);
  g_byte_array_append (bytes, (gconstpointer) & (Summary){ binning->core, n_groups }, sizeof (Summary));
  g_byte_array_append (bytes, (gconstpointer) groups, n_groups * sizeof (Group));
  g_byte_array_append (bytes, (gconstpointer) items, (next - items) * sizeof (Item));

  const gsize size = bytes->len;

  return g_bytes_new_take (g_realloc (g_byte_array_free (bytes, FALSE), size), size);
}

static void
add_summary (GBytes *bytes, guint thread, gpointer user_data)
{
  const Run *run = user_data;
  const Summary *summary = g_bytes_get_data (bytes, NULL);
  const Group *groups = (gconstpointer) (summary + 1);
  const Item *items = (gconstpointer) (groups + summary->n_groups);
  GbTimedRow rows[MOST_BINS * GB_N_SUMMARIZED_CHANNELS];

  for (const Group *group = groups; group < groups + summary->n_groups; items += group++->n_items)
    {
      const guint32 label = gb_id_map_get (&run->groups.labels, group->identity);

      if (label == 0)
        continue;
      for (gsize i = 0; i < group->n_items; i++)
        rows[i] = (GbTimedRow){ get_bin_time (summary->core, run->bin_bits, items[i].bin),
                                items[i].amount,
                                label,
                                items[i].row,
                                items[i].thread,
                                items[i].channel };
      run->timed->add (rows, group->n_items, thread, run->timed->user_data);
    }
}

gboolean
gb_timed_pass_run (const GbTimedPass *timed, GCancellable *cancellable, GError **error)
{
  const GbSlice *slice = timed->slice;
  const gint64 n_chunks = MAX (slice->source->chunks->len / MAX (slice->table->n_parts, 1), 1);
  const guint64 bin_ns =
    gb_range_length (gb_trace_get_info (slice->trace)->recorded) / n_chunks / BINS_PER_CHUNK * 2 / 3;
  Run run = { timed, 64 - __builtin_clzll (bin_ns | 1) };
  const gboolean are_bins_narrow = (double) ((gint64) 1 << run.bin_bits) * timed->n_buckets <=
                                   WIDEST_BIN * (double) gb_range_length (slice->range);

  gb_summary_groups_init (&run.groups, slice, timed->labels, are_bins_narrow ? timed->identity : 0);

  const GbReuse reuse = { run.groups.identity,
                          are_bins_narrow ? ((gint64) MOST_BINS << run.bin_bits) - 1 : 0,
                          &run.groups.by_group.labeler,
                          bin_block,
                          summarize,
                          add_summary };
  const gboolean is_done =
    gb_pass_run (&(GbPass){ timed->slice, &timed->labels->labeler, NULL, cancellable, TRUE, &reuse },
                 add_block, merge, &run, error);

  for (guint i = 0; i < GB_MAX_THREADS; i++)
    {
      g_clear_pointer (&run.binnings[i].bins, g_array_unref);
      gb_seen_groups_clear (&run.binnings[i].seen);
    }
  gb_summary_groups_clear (&run.groups);
  return is_done;
}
