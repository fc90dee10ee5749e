#include "import/formats/perfetto/gb-record-merger.h"

#include "model/base/gb-parallel.h"
#include "model/base/gb-simd.h"
#include "model/store/gb-chunk.h"

#define BLOCK_BYTES ((gsize) 1 << 20)
/* Bundles are small, and those of one time lie in a few places of the file. */
#define PAGE_BYTES ((gsize) 1 << 16)
#define N_PAGES 64
#define MAX_KEPT_BYTES ((gsize) 1 << 15)
#define PREFETCH_BYTES 1024
#define NO_TIME G_MAXINT64
#define USUAL_RECORD_BYTES 96

/* The decoded events of one list. */
typedef struct
{
  const GbSortedRecord
    *next; /* the `order` of each holds the time of the one after it, which is so known sooner */
  guint64 order;
  GbRecordBlock records;
} Source;

typedef struct
{
  guint64 number;
  guint8 *data;
} Page;

struct GbRecordMerger
{
  GbRecordBlock given;
  GbSubtask *job; /* owns all that follows while it runs */
  GbRecordBlock filling;
  GbRecordSorter *sorter;
  const GbSortedRecord *waiting; /* the sorter's next */
  const GbFile *file;
  GbThreadNames *names;
  GError *error;
  Page pages[N_PAGES];
  GbRecordBlock across; /* a bundle that lies in several pages */
  gsize n_places;       /* a power of two */
  Source *sources;
  GArray *free_places;
  /* A tree with its root at 1, and its leaves from n_places on. Each node has the earliest source below it.
   */
  gint64 *times;
  gint64 *places;
};

/* The root of the tree. */
typedef struct
{
  gint64 time_ns;
  gint64 place;
} Earliest;

/* A tournament, as a heap's branches cannot be predicted. */
static inline Earliest
replay (gint64 *restrict times, gint64 *restrict places, const Source *sources, gsize at, Earliest winner)
{
  for (times[at] = winner.time_ns; at > 1; at /= 2)
    {
      const Earliest rival = { times[at ^ 1], places[at ^ 1] };
      gint64 loses = rival.time_ns < winner.time_ns;

      if (G_UNLIKELY (rival.time_ns == winner.time_ns))
        loses = sources[rival.place].order < sources[winner.place].order;
      times[at / 2] = winner.time_ns = MIN (rival.time_ns, winner.time_ns);
      places[at / 2] = winner.place = gb_pick (loses, rival.place, winner.place);
    }
  return winner;
}

static void
set_time (GbRecordMerger *merger, gint64 place, gint64 time_ns)
{
  replay (merger->times, merger->places, merger->sources, merger->n_places + place,
          (Earliest){ time_ns, place });
}

static void
add_places (GbRecordMerger *merger)
{
  g_autofree gint64 *old_times = merger->times;
  const gsize n_old = merger->n_places;
  const gsize count = merger->n_places = MAX (2 * n_old, 1);

  merger->sources = g_renew (Source, merger->sources, count);
  merger->times = g_new (gint64, 2 * count);
  merger->places = g_renew (gint64, merger->places, 2 * count);
  for (gsize i = 0; i < 2 * count; i++)
    {
      merger->times[i] = NO_TIME;
      merger->places[i] = (gint64) (i % count);
    }
  for (gsize place = count; place-- > n_old;)
    {
      merger->sources[place] = (Source){ 0 };
      g_array_append_val (merger->free_places, place);
    }
  for (gsize place = 0; place < n_old; place++)
    set_time (merger, (gint64) place, old_times[n_old + place]);
}

/* With slack after them; NULL if they cannot be read. */
static const guint8 *
read_bytes (GbRecordMerger *merger, guint64 offset, gsize size)
{
  const guint64 number = offset / PAGE_BYTES;
  const guint64 start = number * PAGE_BYTES;
  Page *page = &merger->pages[number % N_PAGES];

  if (offset + size > start + PAGE_BYTES)
    {
      gb_record_block_reserve (&merger->across, size + GB_FTRACE_SLACK);
      return gb_file_read (merger->file, offset, merger->across.data, size, &merger->error)
               ? merger->across.data
               : NULL;
    }
  if (page->data == NULL || page->number != number)
    {
      *page = (Page){ number, page->data != NULL ? page->data : g_malloc (PAGE_BYTES + GB_FTRACE_SLACK) };
      if (!gb_file_read (merger->file, start, page->data,
                         MIN (PAGE_BYTES, gb_file_get_size (merger->file) - start), &merger->error))
        return NULL;
    }
  return page->data + (offset - start);
}

/* The times were checked when the bundle was queued, but the file may have changed since. */
static void
place_records (const Source *source, const GbSortedRecord *bundle)
{
  const GbQueuedBundle *queued = (gconstpointer) bundle->data;
  const GbRecordBlock records = source->records;
  const guint64 shift_ns = queued->shift_ns;
  const gint64 last_ns = queued->last_ns;
  const guint16 cpu = bundle->detail;
  gint64 time_ns = bundle->time_ns;
  guint64 *following = &(guint64){ 0 };

  for (gsize offset = 0; offset < records.size;)
    {
      GbSortedRecord *record = gb_record_block_get (&records, offset);
      const gint64 told_ns = (gint64) ((guint64) record->time_ns + shift_ns);

      offset += gb_sorted_record_measure (record);
      time_ns = MAX (MIN (told_ns, last_ns), time_ns);
      record->time_ns = time_ns;
      record->detail = cpu;
      *following = time_ns;
      following = &record->order;
    }
  *following = NO_TIME;
}

static void
open_bundle (GbRecordMerger *merger, const GbSortedRecord *bundle)
{
  const GbQueuedBundle *queued = (gconstpointer) bundle->data;
  const guint8 *bytes =
    queued->offset != GB_NULL ? read_bytes (merger, queued->offset, queued->size) : queued->bytes;
  GArray *free_places = merger->free_places;
  guint64 order = bundle->order;

  for (GbFtraceListKind kind = queued->compact_size > 0 ? 0 : GB_FTRACE_LIST_EVENTS;
       bytes != NULL && kind < GB_N_FTRACE_LISTS; kind++)
    {
      if (free_places->len == 0)
        add_places (merger);

      const gsize place = g_array_index (free_places, gsize, free_places->len - 1);
      Source *source = &merger->sources[place];

      gb_ftrace_decode (kind, gb_proto_wrap (bytes, queued->size),
                        gb_proto_wrap (bytes + queued->compact_start, queued->compact_size), merger->names,
                        &source->records);
      if (source->records.size == 0)
        continue;
      g_array_set_size (free_places, free_places->len - 1);
      gb_record_block_reserve (&source->records, source->records.size + USUAL_RECORD_BYTES);
      place_records (source, bundle);
      source->next = gb_record_block_get (&source->records, 0);
      source->order = order++;
      set_time (merger, (gint64) place, source->next->time_ns);
    }
}

static void
free_place (GbRecordMerger *merger, gsize place)
{
  GbRecordBlock *records = &merger->sources[place].records;

  if (records->capacity > MAX_KEPT_BYTES)
    {
      g_free (records->data);
      *records = (GbRecordBlock){ 0 };
    }
  g_array_append_val (merger->free_places, place);
  set_time (merger, (gint64) place, NO_TIME);
}

static void
take_waiting (GbRecordMerger *merger)
{
  const GbSortedRecord *record = merger->waiting;
  const gsize size = gb_sorted_record_measure (record);
  GbRecordBlock *out = &merger->filling;

  if (record->type == GB_QUEUED_BUNDLE)
    open_bundle (merger, record);
  else
    {
      gb_record_block_reserve (out, out->size + size);
      memcpy (out->data + out->size, record, size);
      out->size += size;
    }
  merger->waiting = gb_record_sorter_next (merger->sorter);
}

/* Takes the earliest event, and those after it that are before @limit_ns, until a list ends or the block is
 * full. */
static void
take_events (GbRecordMerger *merger, gint64 limit_ns)
{
  gint64 *times = merger->times;
  gint64 *places = merger->places;
  Source *sources = merger->sources;
  const gsize n_places = merger->n_places;
  GbRecordBlock out = merger->filling;
  Earliest earliest = { times[1], places[1] };

  do
    {
      const GbSortedRecord *record = sources[earliest.place].next;
      const gsize size = gb_sorted_record_measure (record);

      earliest.time_ns = (gint64) record->order;
      sources[earliest.place].next = (gconstpointer) ((const guint8 *) record + size);
      /* The other core read these lines last. */
      __builtin_prefetch (out.data + out.size + PREFETCH_BYTES, 1);
      /* A copy of a fixed size needs no call, and a block has room for it. */
      if (G_LIKELY (size <= USUAL_RECORD_BYTES))
        memcpy (out.data + out.size, record, USUAL_RECORD_BYTES);
      else
        {
          gb_record_block_reserve (&out, out.size + size);
          memcpy (out.data + out.size, record, size);
        }
      out.size += size;
      if (G_UNLIKELY (earliest.time_ns == NO_TIME))
        {
          free_place (merger, earliest.place);
          break;
        }
      earliest = replay (times, places, sources, n_places + earliest.place, earliest);
    }
  while (earliest.time_ns < limit_ns && out.size < BLOCK_BYTES);
  merger->filling = out;
}

static void
fill_block (gpointer data)
{
  GbRecordMerger *merger = data;

  merger->filling.size = 0;
  while (merger->filling.size < BLOCK_BYTES && merger->error == NULL)
    {
      const GbSortedRecord *waiting = merger->waiting;
      const gint64 time_ns = merger->times[1];
      const gsize place = merger->places[1];

      if (waiting != NULL && (waiting->time_ns < time_ns ||
                              (waiting->time_ns == time_ns && waiting->order < merger->sources[place].order)))
        take_waiting (merger);
      else if (time_ns != NO_TIME)
        take_events (merger, waiting != NULL ? waiting->time_ns : NO_TIME);
      else
        break;
    }
}

GbRecordMerger *
gb_record_merger_new (GbRecordSorter *sorter, const GbFile *file, GbThreadNames *names)
{
  GbRecordMerger *merger = g_new0 (GbRecordMerger, 1);

  merger->sorter = sorter;
  merger->waiting = gb_record_sorter_next (sorter);
  merger->file = file;
  merger->names = names;
  gb_record_block_reserve (&merger->given, 2 * BLOCK_BYTES);
  gb_record_block_reserve (&merger->filling, 2 * BLOCK_BYTES);
  merger->free_places = g_array_new (FALSE, FALSE, sizeof (gsize));
  add_places (merger);
  merger->job = gb_subtask_start (fill_block, merger);
  return merger;
}

void
gb_record_merger_free (GbRecordMerger *merger)
{
  gb_subtask_finish (&merger->job);
  for (gsize i = 0; i < merger->n_places; i++)
    g_free (merger->sources[i].records.data);
  for (guint i = 0; i < N_PAGES; i++)
    g_free (merger->pages[i].data);
  g_free (merger->sources);
  g_free (merger->times);
  g_free (merger->places);
  g_array_unref (merger->free_places);
  g_free (merger->across.data);
  g_free (merger->given.data);
  g_free (merger->filling.data);
  g_clear_error (&merger->error);
  g_free (merger);
}

gsize
gb_record_merger_next (GbRecordMerger *merger, const guint8 **records)
{
  gb_subtask_finish (&merger->job);

  const GbRecordBlock full = merger->filling;

  merger->filling = merger->given;
  merger->given = full;
  if (full.size > 0)
    merger->job = gb_subtask_start (fill_block, merger);
  *records = full.data;
  return full.size;
}

gboolean
gb_record_merger_check (GbRecordMerger *merger, GError **error)
{
  if (merger->error == NULL)
    return gb_record_sorter_check (merger->sorter, error);
  g_propagate_error (error, g_error_copy (merger->error));
  return FALSE;
}
