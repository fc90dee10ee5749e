/* Each buffer is a sorted run. It joins a heap when the merge reaches its first record, and leaves when it is
 * spent, so about one for each CPU is in memory. Nothing is assumed about which buffers overlap in time: a
 * merged or wrapped file is read alike. Workers read and decompress the buffers that will join next. */
#include "import/formats/etl/file/gb-etl-reader.h"

#include "model/base/gb-parallel.h"

#define AHEAD_BUFFERS 64
#define AHEAD_BYTES ((gsize) 64 << 20)
/* Past this, a buffer waits for its turn: its records come late and count as inversions, but memory is
 * bounded. */
#define MERGE_BYTES ((gsize) 1 << 30)
/* One call ends once it has spent this many bytes of buffers. */
#define SPENT_BYTES ((gsize) 2 << 20)

typedef struct
{
  GbEtlBuffer buffer;
  const GbEtlFile *etl;
  GbSubtask *loading;
} Run;

typedef struct
{
  gint64 ticks;
  gsize record;
  Run *run;
} Head;

struct GbEtlReader
{
  GbEtlFile *etl;
  const GbClock *clock;
  GbDefectCounts *defect_counts;
  GCancellable *cancellable;
  GArray *buffer_places;

  GQueue ahead;
  gsize ahead_bytes;
  guint n_requested;
  guint n_joined;

  Head *heap;
  gsize heap_size;
  gsize heap_bytes;
  GPtrArray *spent;       /* the runs that hold the records that were given last */
  GPtrArray *handed_over; /* takes those, if it is not NULL */
  gint64 latest_ticks;
};

static void
free_run (gpointer run)
{
  gb_subtask_finish (&((Run *) run)->loading);
  gb_etl_buffer_clear (&((Run *) run)->buffer);
  g_free (run);
}

static void
load_run (gpointer data)
{
  Run *run = data;

  gb_etl_buffer_load (&run->buffer, run->etl->file);
}

GbEtlReader *
gb_etl_reader_new (GbEtlFile *etl, GbDefectCounts *defect_counts, GCancellable *cancellable)
{
  GbEtlReader *reader = g_new (GbEtlReader, 1);

  *reader = (GbEtlReader){ etl,
                           &etl->header.clock,
                           defect_counts,
                           cancellable,
                           etl->index.buffer_places,
                           .heap = g_new (Head, etl->index.buffer_places->len + 1),
                           .spent = g_ptr_array_new_with_free_func (free_run),
                           .latest_ticks = G_MININT64 };
  return reader;
}

void
gb_etl_reader_free (GbEtlReader *reader)
{
  g_queue_clear_full (&reader->ahead, free_run);
  for (gsize i = 0; i < reader->heap_size; i++)
    free_run (reader->heap[i].run);
  g_ptr_array_unref (reader->spent);
  g_free (reader->heap);

  g_free (reader);
}

static Run *
new_run (GbEtlReader *reader)
{
  Run *run = g_new (Run, 1);

  *run = (Run){ { &g_array_index (reader->buffer_places, GbEtlPlace, reader->n_requested++), reader->clock,
                  .source = reader->etl->number },
                .etl = reader->etl };
  return run;
}

static Run *
take_loaded_run (GbEtlReader *reader)
{
  /* With two cores, more workers would only take the trackers' core from them, unless there is much to do. */
  if (reader->ahead.length == 0 && gb_parallel_count_threads () <= 2 &&
      g_array_index (reader->buffer_places, GbEtlPlace, reader->n_requested).packing == GB_PACKING_PLAIN)
    {
      Run *run = new_run (reader);

      load_run (run);
      return run;
    }

  /* Refilled in bursts: waking a worker costs as much as loading a small buffer. */
  if (reader->ahead.length <= AHEAD_BUFFERS / 2)
    while (reader->n_requested < reader->buffer_places->len && reader->ahead.length < AHEAD_BUFFERS &&
           reader->ahead_bytes < AHEAD_BYTES)
      {
        Run *run = new_run (reader);

        reader->ahead_bytes += run->buffer.buffer_place->record_bytes;
        g_queue_push_tail (&reader->ahead, run);
        run->loading = gb_subtask_start (load_run, run);
      }

  Run *run = g_queue_pop_head (&reader->ahead);

  reader->ahead_bytes -= run->buffer.buffer_place->record_bytes;
  gb_subtask_finish (&run->loading);
  return run;
}

static inline gboolean
precedes (Head a, Head b)
{
  return a.ticks != b.ticks ? a.ticks < b.ticks : a.run->buffer.file_offset < b.run->buffer.file_offset;
}

static void
push (GbEtlReader *reader, Head head)
{
  gsize at = reader->heap_size++;

  for (; at > 0 && precedes (head, reader->heap[(at - 1) / 2]); at = (at - 1) / 2)
    reader->heap[at] = reader->heap[(at - 1) / 2];
  reader->heap[at] = head;
}

static inline void
replace_top (GbEtlReader *reader, Head head)
{
  gsize at = 0;

  for (gsize child = 1; child < reader->heap_size; at = child, child = 2 * at + 1)
    {
      child += child + 1 < reader->heap_size && precedes (reader->heap[child + 1], reader->heap[child]);
      if (!precedes (reader->heap[child], head))
        break;
      reader->heap[at] = reader->heap[child];
    }
  reader->heap[at] = head;
}

static void
take_findings (const GbEtlReader *reader, const GbEtlBuffer *buffer, GbEtlPlace *buffer_place)
{
  GbDefect defect = { GB_DEFECT_BAD_TIME,
                      buffer->n_bad_times,
                      (gint64) buffer_place->offset,
                      buffer_place->cpu,
                      gb_clock_to_ns (reader->clock, buffer_place->first_ticks),
                      reader->etl->number };

  gb_defect_counts_add (reader->defect_counts, defect);
  defect.kind = GB_DEFECT_TIME_INVERSION;
  defect.count = buffer->n_inversions;
  gb_defect_counts_add (reader->defect_counts, defect);
  if (buffer->n_breaks > 0)
    g_array_append_val (reader->etl->index.holes, buffer->hole);
  if (buffer->n_records > 0)
    {
      GbEtlFile *etl = reader->etl;

      buffer_place->last_ticks = buffer->ticks[buffer->n_records - 1];
      etl->first_ticks = MIN (etl->n_records > 0 ? etl->first_ticks : G_MAXINT64, buffer->ticks[0]);
      etl->last_ticks = MAX (etl->n_records > 0 ? etl->last_ticks : G_MININT64, buffer_place->last_ticks);
    }
  reader->etl->n_records += buffer->n_records;
  reader->etl->has_kernel_events |= buffer->has_kernel_events;
  buffer_place->n_records = buffer->n_records;
  buffer_place->longest_pause_ticks = buffer->longest_pause_ticks;
}

static gboolean
join_next_buffer (GbEtlReader *reader, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (reader->cancellable, error))
    return FALSE;

  Run *run = take_loaded_run (reader);

  take_findings (reader, &run->buffer,
                 &g_array_index (reader->buffer_places, GbEtlPlace, reader->n_joined++));
  if (run->buffer.n_records > 0)
    {
      reader->heap_bytes += run->buffer.size;
      push (reader, (Head){ run->buffer.ticks[0], 0, run });
      return TRUE;
    }

  gboolean was_read = run->buffer.error == NULL;

  if (!was_read)
    g_propagate_error (error, g_steal_pointer (&run->buffer.error));
  free_run (run);
  return was_read;
}

static inline gboolean
is_next_buffer_due (const GbEtlReader *reader)
{
  if (reader->n_joined == reader->buffer_places->len)
    return FALSE;
  return reader->heap_size == 0 ||
         (g_array_index (reader->buffer_places, GbEtlPlace, reader->n_joined).first_ticks <=
            reader->heap[0].ticks &&
          reader->heap_bytes < MERGE_BYTES);
}

/* Before this time, no record of another run or of a buffer that has yet to join can come. */
static inline gint64
find_rival_ticks (const GbEtlReader *reader)
{
  gint64 ticks = reader->n_joined < reader->buffer_places->len
                   ? g_array_index (reader->buffer_places, GbEtlPlace, reader->n_joined).first_ticks
                   : G_MAXINT64;

  for (gsize child = 1; child <= 2 && child < reader->heap_size; child++)
    ticks = MIN (ticks, reader->heap[child].ticks);
  return ticks;
}

/* Gives records of the top run, at least one, and returns how many. If that spends its buffer, the size is
 * added to *@spent_bytes. */
static inline guint
take_from_top (GbEtlReader *reader, GbEtlRecordRef *refs, guint most, gsize *spent_bytes)
{
  Run *run = reader->heap[0].run;
  const GbEtlBuffer *buffer = &run->buffer;
  const gint64 *ticks = buffer->ticks;
  gsize record = reader->heap[0].record;
  const gint64 rival_ticks = find_rival_ticks (reader);
  gint64 latest_ticks = reader->latest_ticks;
  guint count = 0;

  do
    {
      refs[count++] = (GbEtlRecordRef){ buffer, &buffer->entries[record] };
      if (G_LIKELY (ticks[record] >= latest_ticks))
        latest_ticks = ticks[record];
      else if (buffer->n_inversions == 0)
        gb_defect_counts_add (reader->defect_counts,
                              (GbDefect){ GB_DEFECT_TIME_INVERSION, 1, (gint64) buffer->buffer_place->offset,
                                          buffer->cpu, gb_clock_to_ns (reader->clock, ticks[record]),
                                          buffer->source });
    }
  while (++record < buffer->n_records && count < most && ticks[record] < rival_ticks);
  reader->latest_ticks = latest_ticks;
  if (record < buffer->n_records)
    {
      replace_top (reader, (Head){ ticks[record], record, run });
      return count;
    }
  reader->heap_bytes -= buffer->size;
  replace_top (reader, reader->heap[--reader->heap_size]);
  g_ptr_array_add (reader->spent, run);
  *spent_bytes += buffer->size;
  return count;
}

guint
gb_etl_reader_next (GbEtlReader *reader, GbEtlRecordRef *refs, guint most, GError **error)
{
  guint count = 0;

  while (reader->handed_over != NULL && reader->spent->len > 0)
    g_ptr_array_add (reader->handed_over, g_ptr_array_steal_index (reader->spent, reader->spent->len - 1));
  g_ptr_array_set_size (reader->spent, 0);
  for (gsize spent_bytes = 0; count < most && spent_bytes < SPENT_BYTES;)
    {
      while (is_next_buffer_due (reader))
        if (!join_next_buffer (reader, error))
          return 0;
      if (reader->heap_size == 0)
        break;
      count += take_from_top (reader, refs + count, most - count, &spent_bytes);
    }
  return count;
}

void
gb_etl_reader_hand_over (GbEtlReader *reader, GPtrArray *spent)
{
  g_ptr_array_set_free_func (spent, free_run);
  reader->handed_over = spent;
}

guint
gb_etl_reader_count_joined (const GbEtlReader *reader)
{
  return reader->n_joined;
}
