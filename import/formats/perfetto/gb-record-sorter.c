#include "import/formats/perfetto/gb-record-sorter.h"

#include <string.h>

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/store/gb-cache.h"

#define BATCH_BYTES ((gsize) 4 << 20)
#define READ_BYTES ((gsize) 1 << 16)
#define DIGIT_BITS 11

typedef struct
{
  guint64 time;
  gsize offset;
} Key;

/* A sorted batch. Its buffer is read when its turn comes, and freed at its end. */
typedef struct
{
  gint64 time_ns; /* of its next record */
  guint number;
  guint64 offset; /* in the file, of what the buffer lacks */
  guint64 end;
  GbRecordBlock buffer;
  gsize position;
} Run;

struct GbRecordSorter
{
  GbRecordBlock filling;
  GbSubtask *job; /* owns all that follows while it runs */
  GbRecordBlock full;
  GbRecordBlock sorted;
  GbRecordBlock keys;
  GbFile *scratch;
  guint64 scratch_bytes;
  GArray *runs; /* a heap, once the merge has begun */
  gboolean is_merging;
  GError *error;
};

GbRecordSorter *
gb_record_sorter_new (void)
{
  return g_memdup2 (&(GbRecordSorter){ .runs = g_array_new (FALSE, FALSE, sizeof (Run)) },
                    sizeof (GbRecordSorter));
}

static void
drop_batches (GbRecordSorter *sorter)
{
  g_clear_pointer (&sorter->filling.data, g_free);
  g_clear_pointer (&sorter->full.data, g_free);
  g_clear_pointer (&sorter->sorted.data, g_free);
  g_clear_pointer (&sorter->keys.data, g_free);
}

void
gb_record_sorter_free (GbRecordSorter *sorter)
{
  gb_subtask_finish (&sorter->job);
  drop_batches (sorter);
  for (guint i = 0; i < sorter->runs->len; i++)
    g_free (g_array_index (sorter->runs, Run, i).buffer.data);
  g_array_unref (sorter->runs);
  g_clear_pointer (&sorter->scratch, gb_file_close);
  g_clear_error (&sorter->error);
  g_free (sorter);
}

/* A radix sort, which is stable. @keys has room for twice @count. */
static const Key *
sort_keys (Key *keys, gsize count, guint64 earliest, guint64 span)
{
  Key *other = keys + count;

  for (guint shift = 0; shift < 64 && span >> shift != 0; shift += DIGIT_BITS)
    {
      guint32 starts[(1 << DIGIT_BITS) + 1] = { 0 };
      Key *sorted = other;

      for (gsize i = 0; i < count; i++)
        starts[((keys[i].time - earliest) >> shift) % (1 << DIGIT_BITS) + 1]++;
      for (guint digit = 1; digit < 1 << DIGIT_BITS; digit++)
        starts[digit] += starts[digit - 1];
      for (gsize i = 0; i < count; i++)
        sorted[starts[((keys[i].time - earliest) >> shift) % (1 << DIGIT_BITS)]++] = keys[i];
      other = keys;
      keys = sorted;
    }
  return keys;
}

/* Of `full`, into `sorted`. */
static Run
sort_batch (GbRecordSorter *sorter)
{
  gint64 earliest = G_MAXINT64;
  gint64 latest = G_MININT64;
  gsize count = 0;

  gb_record_block_reserve (&sorter->keys, 2 * sorter->full.size / sizeof (GbSortedRecord) * sizeof (Key));
  gb_record_block_reserve (&sorter->sorted, sorter->full.size);

  Key *keys = (gpointer) sorter->keys.data;

  for (gsize offset = 0; offset < sorter->full.size;
       offset += gb_sorted_record_measure (gb_record_block_get (&sorter->full, offset)))
    {
      const gint64 time_ns = gb_record_block_get (&sorter->full, offset)->time_ns;

      keys[count++] = (Key){ (guint64) time_ns, offset };
      earliest = MIN (earliest, time_ns);
      latest = MAX (latest, time_ns);
    }

  const Key *order = sort_keys (keys, count, (guint64) earliest, (guint64) latest - (guint64) earliest);

  sorter->sorted.size = 0;
  for (gsize i = 0; i < count; i++)
    {
      const GbSortedRecord *record = gb_record_block_get (&sorter->full, order[i].offset);

      memcpy (sorter->sorted.data + sorter->sorted.size, record, gb_sorted_record_measure (record));
      sorter->sorted.size += gb_sorted_record_measure (record);
    }
  return (Run){ earliest, sorter->runs->len };
}

static void
write_batch (gpointer data)
{
  GbRecordSorter *sorter = data;
  Run run = sort_batch (sorter);

  if (sorter->scratch == NULL && sorter->error == NULL)
    {
      g_autofree char *folder = gb_cache_get_scratch_folder ();

      sorter->scratch = gb_file_new_scratch (folder, &sorter->error);
    }
  run.offset = sorter->scratch_bytes;
  run.end = sorter->scratch_bytes += sorter->sorted.size;
  if (sorter->error == NULL &&
      gb_file_write (sorter->scratch, run.offset, sorter->sorted.data, sorter->sorted.size, &sorter->error))
    g_array_append_val (sorter->runs, run);
}

static void
swap_batches (GbRecordSorter *sorter)
{
  gb_subtask_finish (&sorter->job);

  const GbRecordBlock spare = { sorter->full.data, 0, sorter->full.capacity };

  sorter->full = sorter->filling;
  sorter->filling = spare;
}

void
gb_record_sorter_add (GbRecordSorter *sorter, const GbSortedRecord *head, const void *data)
{
  const gsize size = gb_sorted_record_measure (head);

  if (sorter->filling.size > 0 && sorter->filling.size + size > BATCH_BYTES)
    {
      swap_batches (sorter);
      sorter->job = gb_subtask_start (write_batch, sorter);
    }
  gb_record_block_reserve (&sorter->filling, sorter->filling.size + size);

  GbSortedRecord *record = gb_record_block_get (&sorter->filling, sorter->filling.size);

  memset ((guint8 *) record + size - 8, 0, 8);
  *record = *head;
  if (head->size > 0)
    memcpy (record->data, data, head->size);
  sorter->filling.size += size;
}

static gboolean
is_before (const Run *a, const Run *b)
{
  return a->time_ns < b->time_ns || (a->time_ns == b->time_ns && a->number < b->number);
}

static void
sift_down (GArray *heap, guint at)
{
  Run *runs = (gpointer) heap->data;

  for (guint child; (child = 2 * at + 1) < heap->len; at = child)
    {
      child += child + 1 < heap->len && is_before (&runs[child + 1], &runs[child]);
      if (!is_before (&runs[child], &runs[at]))
        return;

      const Run later = runs[at];

      runs[at] = runs[child];
      runs[child] = later;
    }
}

/* Makes the buffer hold @size bytes from its position on. */
static gboolean
fill (GbRecordSorter *sorter, Run *run, gsize size)
{
  const gsize kept = run->buffer.size - run->position;

  if (kept >= size)
    return TRUE;

  const gsize added = MIN (MAX (size, READ_BYTES) - kept, run->end - run->offset);

  if (kept + added < size || sorter->error != NULL)
    return FALSE;
  gb_record_block_reserve (&run->buffer, kept + added);
  memmove (run->buffer.data, run->buffer.data + run->position, kept);
  run->position = 0;
  run->buffer.size = kept + added;
  run->offset += added;
  return gb_file_read (sorter->scratch, run->offset - added, run->buffer.data + kept, added, &sorter->error);
}

/* The last batch stays in memory. */
static void
begin_merge (GbRecordSorter *sorter)
{
  swap_batches (sorter);
  if (sorter->full.size > 0)
    {
      Run run = sort_batch (sorter);

      run.buffer = sorter->sorted;
      sorter->sorted.data = NULL;
      g_array_append_val (sorter->runs, run);
    }
  drop_batches (sorter);
  for (guint i = sorter->runs->len / 2; i-- > 0;)
    sift_down (sorter->runs, i);
  sorter->is_merging = TRUE;
}

static void
advance (GbRecordSorter *sorter)
{
  Run *run = &g_array_index (sorter->runs, Run, 0);

  run->position += gb_sorted_record_measure (gb_record_block_get (&run->buffer, run->position));
  if (fill (sorter, run, sizeof (GbSortedRecord)))
    run->time_ns = gb_record_block_get (&run->buffer, run->position)->time_ns;
  else
    {
      g_free (run->buffer.data);
      g_array_remove_index_fast (sorter->runs, 0);
    }
  sift_down (sorter->runs, 0);
}

const GbSortedRecord *
gb_record_sorter_next (GbRecordSorter *sorter)
{
  if (!sorter->is_merging)
    begin_merge (sorter);
  else if (sorter->runs->len > 0 && sorter->error == NULL)
    advance (sorter);
  if (sorter->runs->len == 0 || sorter->error != NULL)
    return NULL;

  Run *run = &g_array_index (sorter->runs, Run, 0);

  return fill (sorter, run, sizeof (GbSortedRecord)) &&
             fill (sorter, run, gb_sorted_record_measure (gb_record_block_get (&run->buffer, run->position)))
           ? gb_record_block_get (&run->buffer, run->position)
           : NULL;
}

gboolean
gb_record_sorter_check (GbRecordSorter *sorter, GError **error)
{
  gb_subtask_finish (&sorter->job);
  if (sorter->error != NULL)
    g_propagate_error (error, g_error_copy (sorter->error));
  return sorter->error == NULL;
}
