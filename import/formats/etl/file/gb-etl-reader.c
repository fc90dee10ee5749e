/* Each buffer is a sorted run. It joins a heap when the merge reaches its first record, and leaves when it is
 * spent, so about one for each CPU is in memory. Nothing is assumed about which buffers overlap in time: a
 * merged or wrapped file is read alike. Workers read and decompress the buffers that will join next. */
#include "import/formats/etl/file/gb-etl-reader.h"

#include "import/formats/etl/file/gb-etl-buffer.h"
#include "model/base/gb-parallel.h"
#include "model/base/gb-sort.h"

#define AHEAD_BUFFERS 64
#define AHEAD_BYTES ((gsize) 64 << 20)
/* Past this, a buffer waits for its turn: its records come late and count as inversions, but memory is
 * bounded. */
#define MERGE_BYTES ((gsize) 1 << 30)
/* The bytes were loaded on another core, so the merge runs this many records ahead and prefetches them. */
#define QUEUE_SIZE 16

typedef struct
{
  GbEtlBuffer buffer;
  guint32 next;
  const GbEtlFile *etl;
  GbSubtask *loading;
} Run;

typedef struct
{
  guint64 time;
  Run *run;
} Head;

/* A record that has its place in the order. */
typedef struct
{
  Run *run;
  guint64 time;
  guint64 digest;
  guint32 offset;
  gboolean is_last; /* of its run */
} Merged;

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
  Merged queue[QUEUE_SIZE];
  guint64 n_merged;
  guint64 n_given;
  Run *spent;             /* holds the record that was given last */
  GPtrArray *handed_over; /* takes the spent runs, if it is not NULL */
  guint64 latest_time;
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

  gb_etl_buffer_load (&run->buffer, run->etl->file, &run->etl->header.clock);
}

GbEtlReader *
gb_etl_reader_new (GbEtlFile *etl, GbDefectCounts *defect_counts, GCancellable *cancellable)
{
  GbEtlReader *reader = g_new (GbEtlReader, 1);

  *reader = (GbEtlReader){
    etl,         &etl->header.clock,       defect_counts,
    cancellable, etl->index.buffer_places, .heap = g_new (Head, etl->index.buffer_places->len + 1)
  };
  return reader;
}

void
gb_etl_reader_free (GbEtlReader *reader)
{
  g_queue_clear_full (&reader->ahead, free_run);
  for (gsize i = 0; i < reader->heap_size; i++)
    free_run (reader->heap[i].run);
  for (guint64 i = reader->n_given; i < reader->n_merged; i++)
    if (reader->queue[i % QUEUE_SIZE].is_last)
      free_run (reader->queue[i % QUEUE_SIZE].run);
  g_clear_pointer (&reader->spent, free_run);
  g_free (reader->heap);

  g_free (reader);
}

static Run *
take_loaded_run (GbEtlReader *reader)
{
  /* Refilled in bursts: waking a worker costs as much as loading a small buffer. */
  if (reader->ahead.length <= AHEAD_BUFFERS / 2)
    while (reader->n_requested < reader->buffer_places->len && reader->ahead.length < AHEAD_BUFFERS &&
           reader->ahead_bytes < AHEAD_BYTES)
      {
        Run *run = g_new0 (Run, 1);

        run->buffer.buffer_place = &g_array_index (reader->buffer_places, GbEtlPlace, reader->n_requested++);
        reader->ahead_bytes += run->buffer.buffer_place->record_bytes;
        g_queue_push_tail (&reader->ahead, run);
        run->etl = reader->etl;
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
  return a.time != b.time ? a.time < b.time
                          : a.run->buffer.buffer_place->offset < b.run->buffer.buffer_place->offset;
}

static void
push (GbEtlReader *reader, Head head)
{
  gsize at = reader->heap_size++;

  for (; at > 0 && precedes (head, reader->heap[(at - 1) / 2]); at = (at - 1) / 2)
    reader->heap[at] = reader->heap[(at - 1) / 2];
  reader->heap[at] = head;
}

static void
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
  reader->etl->n_records += buffer->n_records;
  buffer_place->n_records = buffer->n_records;
  buffer_place->longest_pause_ticks = buffer->longest_pause_ticks;
  if (buffer->n_records > 0)
    buffer_place->last_ticks = (gint64) (buffer->times[buffer->n_records - 1] ^ gb_sort_key_signed (0));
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
      push (reader, (Head){ run->buffer.times[0], run });
      return TRUE;
    }

  gboolean was_read = run->buffer.error == NULL;

  if (!was_read)
    g_propagate_error (error, g_steal_pointer (&run->buffer.error));
  free_run (run);
  return was_read;
}

static gboolean
is_next_buffer_due (const GbEtlReader *reader)
{
  if (reader->n_joined == reader->buffer_places->len)
    return FALSE;
  return reader->heap_size == 0 ||
         (gb_sort_key_signed (
            g_array_index (reader->buffer_places, GbEtlPlace, reader->n_joined).first_ticks) <=
            reader->heap[0].time &&
          reader->heap_bytes < MERGE_BYTES);
}

static void
queue_top (GbEtlReader *reader)
{
  Run *run = reader->heap[0].run;
  const GbEtlBuffer *buffer = &run->buffer;
  const guint32 index = run->next++;
  const guint8 *header = buffer->data + buffer->offsets[index];

  __builtin_prefetch (header);
  reader->queue[reader->n_merged++ % QUEUE_SIZE] =
    (Merged){ run, reader->heap[0].time, buffer->digests[index], buffer->offsets[index],
              run->next == buffer->n_records };
  if (run->next == buffer->n_records)
    {
      reader->heap_bytes -= buffer->size;
      replace_top (reader, reader->heap[--reader->heap_size]);
      return;
    }
  if (index % 8 == 0 && index + 16 < buffer->n_records)
    {
      __builtin_prefetch (&buffer->times[index + 16]);
      __builtin_prefetch (&buffer->digests[index + 16]);
      __builtin_prefetch (&buffer->offsets[index + 16]);
    }
  replace_top (reader, (Head){ buffer->times[run->next], run });
}

static gboolean
fill_queue (GbEtlReader *reader, GError **error)
{
  while (reader->n_merged - reader->n_given < QUEUE_SIZE)
    {
      while (is_next_buffer_due (reader))
        if (!join_next_buffer (reader, error))
          return FALSE;
      if (reader->heap_size == 0)
        break;
      queue_top (reader);
    }
  return reader->n_merged > reader->n_given;
}

gboolean
gb_etl_reader_next (GbEtlReader *reader, GbRecord *record, GError **error)
{
  if (reader->spent != NULL && reader->handed_over != NULL)
    g_ptr_array_add (reader->handed_over, g_steal_pointer (&reader->spent));
  g_clear_pointer (&reader->spent, free_run);
  if (!fill_queue (reader, error))
    return FALSE;

  const Merged top = reader->queue[reader->n_given++ % QUEUE_SIZE];
  const GbEtlBuffer *buffer = &top.run->buffer;

  gb_record_parse (buffer->data + top.offset, buffer->size - top.offset, record);
  record->digest = top.digest;

  record->ticks = (gint64) (top.time ^ gb_sort_key_signed (0));
  record->time_ns = gb_clock_to_ns (reader->clock, record->ticks);
  record->cpu = buffer->buffer_place->cpu;
  record->buffer_offset = buffer->buffer_place->offset;
  record->source = reader->etl->number;
  reader->etl->has_kernel_events |= record->shape == GB_SHAPE_PERFINFO || record->group == GB_GROUP_THREAD;
  reader->spent = top.is_last ? top.run : NULL;

  if (top.time >= reader->latest_time)
    reader->latest_time = top.time;
  else if (buffer->n_inversions == 0)
    gb_defect_counts_add (reader->defect_counts,
                          (GbDefect){ GB_DEFECT_TIME_INVERSION, 1, (gint64) record->buffer_offset,
                                      record->cpu, record->time_ns, record->source });
  return TRUE;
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
