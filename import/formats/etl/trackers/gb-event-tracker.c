#include "import/formats/etl/trackers/gb-event-tracker.h"

#include "import/events/gb-event-kind.h"
#include "import/events/gb-schemas.h"
#include "import/formats/etl/trackers/gb-machine-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "import/formats/etl/trackers/gb-resources.h"
#include "import/formats/etl/trackers/gb-stack-table.h"
#include "import/formats/etl/trackers/gb-stack-tracker.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-parallel.h"
#include "model/trace/gb-event-body.h"
#include "model/trace/gb-events.h"

#define IMAGE_ID_PROVIDER "b3e675d7-2554-4f18-830b-2762732560de"
#define SYSTEM_PROVIDER "9b79ee91-b5fd-41c0-a243-4248e266e9d0"
#define CLR_PROVIDER "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4"

enum
{
  OPCODE_FILE_VERSION = 64,
  CLR_STACK_WALK = 82
};

#define N_RECENT_KINDS 509

typedef enum
{
  GENERIC,
  KERNEL,
  MARKS,
  SCHEMAS,
  SYSTEM,
  N_TABLES
} Table;

static const char *const table_names[N_TABLES] = { GB_EVENT_TABLE, GB_KERNEL_EVENT_TABLE, GB_MARK_TABLE,
                                                   GB_SCHEMA_EVENT_TABLE, GB_SYSTEM_EVENT_TABLE };

typedef struct
{
  GbEventKind *kind;
  guint32 id;
  guint64 count;
  Table table;
  Table copy_table; /* N_TABLES for none */
  gboolean is_added_by_merging;
  gboolean is_clr;
  GbListeners listeners;
} Kind;

typedef struct
{
  gint64 time_ns;
  gint64 body;
  gint64 activity;
  gint64 related;
  GbHalves halves;
  guint32 kind;
  guint32 thread; /* these two are lifetimes, or GB_NO_ID */
  guint32 process;
  guint32 pid;
  guint32 cpu;
  guint32 unused;
} Event;

/* A full page, while a worker writes it. */
typedef struct
{
  GbStoreWriter *writer;
  GByteArray *bytes;
  guint32 number;
  gboolean is_packed;
  GbSubtask *job;
} Leaving;

/* Each table has pages of its own, so that reading one skips the others' bytes. */
typedef struct
{
  GbSpool *events;
  GByteArray *page;
  guint32 page_number;
} Stream;

struct GbEventTracker
{
  GbEtwImport *etw;
  GHashTable *kinds_by_value;
  GPtrArray *kinds;
  Stream streams[N_TABLES];
  guint32 n_pages;
  Leaving leaving;
  Kind *recent_kinds[N_RECENT_KINDS]; /* a cache, for records with the kernel's own headers */
  GbIdMap clr_threads;                /* thread id -> index + 1 in clr_ticks */
  GArray *clr_ticks;                  /* of each thread's last .NET event */
};

static void
free_kind (gpointer kind)
{
  g_free (((Kind *) kind)->kind);
  g_free (kind);
}

GbEventTracker *
gb_event_tracker_new (GbEtwImport *etw)
{
  GbEventTracker *tracker = g_new0 (GbEventTracker, 1);

  tracker->etw = etw;
  tracker->leaving = (Leaving){ etw->builder->writer, g_byte_array_new () };
  tracker->kinds_by_value = g_hash_table_new (gb_event_kind_hash, gb_event_kind_equal);
  tracker->kinds = g_ptr_array_new_with_free_func (free_kind);
  tracker->clr_ticks = g_array_new (FALSE, TRUE, sizeof (gint64));
  for (Table table = 0; table < N_TABLES; table++)
    tracker->streams[table] = (Stream){ gb_spool_new (etw->builder->options->cancellable, sizeof (Event)),
                                        g_byte_array_new (), tracker->n_pages++ };
  return tracker;
}

void
gb_event_tracker_free (GbEventTracker *tracker)
{
  for (Table table = 0; table < N_TABLES; table++)
    {
      gb_spool_free (tracker->streams[table].events);
      g_byte_array_unref (tracker->streams[table].page);
    }
  gb_subtask_finish (&tracker->leaving.job);
  g_byte_array_unref (tracker->leaving.bytes);
  g_hash_table_unref (tracker->kinds_by_value);
  g_ptr_array_unref (tracker->kinds);
  gb_id_map_clear (&tracker->clr_threads);
  g_array_unref (tracker->clr_ticks);
  g_free (tracker);
}

static Kind *
find_kind (GbEventTracker *tracker, const GbEventKind *wanted)
{
  Kind *kind = g_hash_table_lookup (tracker->kinds_by_value, wanted);
  gboolean is_kernel = wanted->style == GB_EVENT_KERNEL;
  char provider[GB_GUID_TEXT_SIZE];

  if (kind != NULL)
    return kind;
  gb_guid_format (&wanted->provider, provider);

  gboolean is_of_image = g_str_equal (provider, IMAGE_ID_PROVIDER);

  kind = g_new (Kind, 1);
  *kind = (Kind){ gb_event_kind_copy (wanted),
                  tracker->kinds->len,
                  0,
                  is_kernel ? KERNEL : GENERIC,
                  N_TABLES,
                  is_of_image,
                  g_str_equal (provider, CLR_PROVIDER),
                  gb_resources_find_listeners (wanted) };
  if (gb_event_kind_carries_schema (wanted))
    kind->copy_table = SCHEMAS;
  else if (g_str_equal (gb_event_kind_get_table (wanted), GB_MARK_TABLE))
    kind->copy_table = MARKS;
  else if ((is_kernel && wanted->id == GB_GROUP_CONFIG) || g_str_equal (provider, SYSTEM_PROVIDER) ||
           (is_of_image && (wanted->opcode == 0 || wanted->opcode == OPCODE_FILE_VERSION)))
    kind->copy_table = SYSTEM;
  g_ptr_array_add (tracker->kinds, kind);
  g_hash_table_insert (tracker->kinds_by_value, kind->kind, kind);
  return kind;
}

/* The few fields of a kernel header are all there is to its kind. */
static Kind *
find_record_kind (GbEventTracker *tracker, const GbRecord *record, const GbEventKind *wanted)
{
  if (record->shape != GB_SHAPE_SYSTEM && record->shape != GB_SHAPE_PERFINFO)
    return find_kind (tracker, wanted);

  Kind **recent = &tracker->recent_kinds[(wanted->id * 256u + wanted->opcode) % N_RECENT_KINDS];
  const GbEventKind *known = *recent != NULL ? (*recent)->kind : NULL;

  if (known == NULL || known->id != wanted->id || known->opcode != wanted->opcode ||
      known->version != wanted->version || known->pointer_size != wanted->pointer_size)
    *recent = find_kind (tracker, wanted);
  return *recent;
}

static void
write_leaving (gpointer data)
{
  const Leaving *page = data;

  (page->is_packed ? gb_store_writer_pack_page : gb_store_writer_add_page) (page->writer, page->number,
                                                                            page->bytes);
}

/* The kernel's events are most of some traces, and as they have tables of their own, are seldom read again.
 */
static void
end_page (GbEventTracker *tracker, Table table)
{
  Stream *stream = &tracker->streams[table];
  Leaving *leaving = &tracker->leaving;
  GByteArray *spare = leaving->bytes;

  gb_subtask_finish (&leaving->job);
  *leaving = (Leaving){ leaving->writer, stream->page, stream->page_number, table == KERNEL };
  leaving->job = gb_subtask_start (write_leaving, leaving);
  stream->page = g_byte_array_set_size (spare, 0);
}

static GbStackSlot
append (GbEventTracker *tracker, Table table, Event *event, const GbEventBody *body)
{
  Stream *stream = &tracker->streams[table];

  if (stream->page->len >= GB_PAGE_BYTES)
    {
      end_page (tracker, table);
      stream->page_number = tracker->n_pages++;
    }
  event->body = gb_body_place (stream->page_number, stream->page->len);
  gb_event_body_append (body, stream->page);
  return (GbStackSlot){ stream->events, gb_spool_append (stream->events, event), offsetof (Event, halves),
                        event->thread == GB_NO_ID ? offsetof (Event, thread) : 0 };
}

static gint64
hash_id (const GbGuid *id)
{
  return gb_guid_is_zero (id) ? GB_NULL : (gint64) (gb_hash (id, sizeof *id, 0) >> 1);
}

/* The runtime logs the stack of an event as an event of its own, which follows on the same thread. */
static void
follow_clr_stack (GbEventTracker *tracker, const GbRecord *record, const GbEventRecord *parsed)
{
  enum
  {
    HEAD_BYTES = 8
  };
  guint32 *index = gb_id_map_slot (&tracker->clr_threads, record->thread_id);

  if (*index == 0)
    *index = g_array_set_size (tracker->clr_ticks, tracker->clr_ticks->len + 1)->len;

  gint64 *ticks = &g_array_index (tracker->clr_ticks, gint64, *index - 1);

  if (parsed->kind.id != CLR_STACK_WALK)
    *ticks = record->ticks;
  else if (parsed->payload_size > HEAD_BYTES && *ticks != 0)
    gb_stack_tracker_add_item (
      tracker->etw->stacks, record, *ticks,
      &(GbEventStack){
        .addresses = parsed->payload + HEAD_BYTES,
        MIN (gb_read_u32 (parsed->payload + 4), (parsed->payload_size - HEAD_BYTES) / record->pointer_size),
        record->pointer_size });
}

void
gb_event_tracker_add (GbEventTracker *tracker, const GbRecord *record)
{
  const GbEtwImport *etw = tracker->etw;
  GbEventRecord parsed;

  if (!gb_event_record_parse (record, &parsed))
    gb_etw_import_note (etw, GB_DEFECT_BAD_EXTENDED_ITEM, record);

  Kind *kind = find_record_kind (tracker, record, &parsed.kind);
  GbEventBody body = { parsed.activity_id, parsed.related_activity_id, parsed.sid, parsed.sid_size,
                       parsed.payload,     parsed.payload_size };
  Event event = { record->time_ns,
                  0,
                  hash_id (&body.activity_id),
                  hash_id (&body.related_activity_id),
                  { .kernel = GB_NO_HALF },
                  kind->id,
                  record->thread_id != GB_NO_ID
                    ? gb_process_tracker_thread_at (etw->processes, record->thread_id, record->time_ns)
                    : GB_NO_ID,
                  gb_process_tracker_process_at (etw->processes, record->process_id, record->time_ns),
                  record->process_id,
                  record->cpu };
  GbStackSlot slot = append (tracker, kind->table, &event, &body);

  if (kind->count++ == 0)
    gb_machine_tracker_note_kind (etw->machine, record);
  if (kind->copy_table != N_TABLES)
    {
      GbStackSlot copy = append (tracker, kind->copy_table, &event, &body);

      slot = kind->copy_table == MARKS ? copy : slot;
    }
  /* Events added by merging have the time of another event, and would take its stack. */
  if (kind->is_added_by_merging)
    return;
  if (kind->table == GENERIC && record->thread_id != GB_NO_ID)
    gb_process_tracker_link_thread (etw->processes, record->process_id, record->thread_id, record->time_ns);
  gb_stack_tracker_expect (etw->stacks, record, record->thread_id, FALSE, slot);
  for (guint i = 0; i < parsed.n_stacks; i++)
    gb_stack_tracker_add_item (etw->stacks, record, record->ticks, &parsed.stacks[i]);
  if (kind->is_clr)
    follow_clr_stack (tracker, record, &parsed);
  gb_resources_add (etw->resources, record, &parsed, kind->listeners);
}

static gboolean
write_table (GbEventTracker *tracker, Table table, GError **error)
{
  static const char *const columns[] = { "time",  "cpu",      "thread",  "process", "pid", "kind",
                                         "stack", "activity", "related", "body",    NULL };
  const GbEtwImport *etw = tracker->etw;
  const Stream *stream = &tracker->streams[table];
  g_autoptr (GbChunkWriter) rows = gb_chunk_writer_new (etw->builder->writer, table_names[table], columns);

  if (stream->page->len > 0)
    end_page (tracker, table);
  for (const Event *event; (event = gb_spool_next (stream->events)) != NULL;)
    {
      const gint64 cells[] = {
        event->time_ns,
        event->cpu,
        gb_id_to_cell (gb_process_tracker_stored_thread (etw->processes, event->thread)),
        gb_id_to_cell (event->pid != GB_NO_ID
                         ? gb_process_tracker_stored_process (etw->processes, event->process)
                         : gb_process_tracker_get_owner (etw->processes, event->thread).process),
        gb_id_to_cell (event->pid),
        event->kind,
        gb_id_to_cell (gb_stack_table_get_stack (etw->stack_table, event->halves)),
        event->activity,
        event->related,
        event->body
      };

      gb_chunk_writer_add (rows, cells, (GbRange){ event->time_ns, event->time_ns });
    }
  return gb_spool_check (stream->events, error);
}

gboolean
gb_event_tracker_finish (GbEventTracker *tracker, GError **error)
{
  for (Table table = 0; table < N_TABLES; table++)
    if (!write_table (tracker, table, error))
      return FALSE;
  gb_subtask_finish (&tracker->leaving.job);
  for (guint i = 0; i < tracker->kinds->len; i++)
    {
      const Kind *kind = tracker->kinds->pdata[i];
      g_autoptr (GBytes) bytes = gb_event_kind_to_bytes (kind->kind);
      g_autofree char *text = g_base64_encode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      const GbStoreCell cells[] = { { i }, GB_STORE_TEXT (text), { (gint64) kind->count } };

      gb_store_writer_insert (tracker->etw->builder->writer, "event_kind", cells);
    }
  return TRUE;
}
