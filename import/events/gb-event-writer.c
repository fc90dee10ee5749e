#include "import/events/gb-event-writer.h"

#include "import/core/gb-spool.h"
#include "import/events/gb-event-kind.h"
#include "model/base/gb-hash.h"

typedef struct
{
  GbEventKind *kind;
  guint64 count;
} Kind;

/* A GbEventRow, whose padding holds the body's offset. A page begins where that is 0. */
typedef struct
{
  gint64 time_ns;
  guint32 kind;
  guint32 cpu;
  guint32 thread;
  guint32 process;
  guint32 stack;
  guint32 offset;
} Event;

/* Of one of the few events that have any. */
typedef struct
{
  guint64 row;
  gint64 activity;
  gint64 related;
} Activities;

struct GbEventWriter
{
  GbTraceBuilder *builder;
  GHashTable *numbers; /* kind -> number + 1 */
  GArray *kinds;
  GbSpool *events;
  GbSpool *activities;
  GByteArray *page;
  guint32 page_number;
  const char *table;
};

GbEventWriter *
gb_event_writer_new (GbTraceBuilder *builder)
{
  const GbEventWriter writer = { builder,
                                 g_hash_table_new_full (gb_event_kind_hash, gb_event_kind_equal, g_free,
                                                        NULL),
                                 g_array_new (FALSE, FALSE, sizeof (Kind)),
                                 gb_spool_new (builder->options->cancellable, sizeof (Event)),
                                 gb_spool_new (builder->options->cancellable, sizeof (Activities)),
                                 g_byte_array_new (),
                                 .table = GB_EVENT_TABLE };

  return g_memdup2 (&writer, sizeof writer);
}

void
gb_event_writer_free (GbEventWriter *writer)
{
  g_hash_table_unref (writer->numbers);
  g_array_unref (writer->kinds);
  gb_spool_free (writer->events);
  gb_spool_free (writer->activities);
  g_byte_array_unref (writer->page);
  g_free (writer);
}

void
gb_event_writer_set_table (GbEventWriter *writer, const char *table)
{
  writer->table = table;
}

guint32
gb_event_writer_intern_kind (GbEventWriter *writer, const GbEventKind *kind)
{
  const guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (writer->numbers, kind));

  if (known != 0)
    return known - 1;

  const Kind added = { gb_event_kind_copy (kind) };

  g_array_append_val (writer->kinds, added);
  g_hash_table_insert (writer->numbers, added.kind, GUINT_TO_POINTER (writer->kinds->len));
  return writer->kinds->len - 1;
}

static gint64
hash_id (const GbGuid *id)
{
  return gb_guid_is_zero (id) ? GB_NULL : (gint64) (gb_hash (id, sizeof *id, 0) >> 1);
}

static void
flush_page (GbEventWriter *writer)
{
  if (writer->page->len > 0)
    gb_store_writer_add_page (writer->builder->writer, writer->page_number++, writer->page);
  g_byte_array_set_size (writer->page, 0);
}

void
gb_event_writer_add (GbEventWriter *writer, const GbEventRow *row, const GbEventBody *body)
{
  static const GbGuid zero;
  guint64 number;
  Event *event = gb_spool_add (writer->events, &number);

  if (writer->page->len >= GB_PAGE_BYTES)
    flush_page (writer);
  *event =
    (Event){ row->time_ns, row->kind, row->cpu, row->thread, row->process, row->stack, writer->page->len };
  if (memcmp (&body->activity_id, &zero, sizeof zero) != 0 ||
      memcmp (&body->related_activity_id, &zero, sizeof zero) != 0)
    gb_spool_append (writer->activities, &(Activities){ number, hash_id (&body->activity_id),
                                                        hash_id (&body->related_activity_id) });
  gb_event_body_append (body, writer->page);
  g_array_index (writer->kinds, Kind, row->kind).count++;
}

gboolean
gb_event_writer_finish (GbEventWriter *writer, gint64 zero_ns, GError **error)
{
  static const char *const columns[] = { "time",  "cpu",      "thread",  "process", "pid", "kind",
                                         "stack", "activity", "related", "body",    NULL };
  const GbTraceBuilder *builder = writer->builder;
  g_autoptr (GbChunkWriter) rows = gb_chunk_writer_new (builder->writer, writer->table, columns);
  const Activities *next = gb_spool_next (writer->activities);
  guint64 number = 0;
  guint32 n_pages = 0;

  flush_page (writer);
  for (const Event *row; (row = gb_spool_next (writer->events)) != NULL; number++)
    {
      n_pages += row->offset == 0;

      const gboolean has_activities = next != NULL && next->row == number;
      const guint32 process =
        row->process != GB_NO_ID ? row->process : gb_trace_builder_get_process (builder, row->thread);
      const gint64 cells[] = { row->time_ns - zero_ns,
                               gb_id_to_cell (row->cpu),
                               gb_id_to_cell (row->thread),
                               gb_id_to_cell (process),
                               process != GB_NO_ID
                                 ? g_array_index (builder->processes, GbProcessRow, process).pid
                                 : GB_NULL,
                               row->kind,
                               gb_id_to_cell (row->stack),
                               has_activities ? next->activity : GB_NULL,
                               has_activities ? next->related : GB_NULL,
                               gb_body_place (n_pages - 1, row->offset) };

      gb_chunk_writer_add (rows, cells, (GbRange){ cells[0], cells[0] });
      if (has_activities)
        next = gb_spool_next (writer->activities);
    }
  for (guint i = 0; i < writer->kinds->len; i++)
    {
      const Kind *kind = &g_array_index (writer->kinds, Kind, i);
      g_autoptr (GBytes) bytes = gb_event_kind_to_bytes (kind->kind);
      g_autofree char *text = g_base64_encode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      const GbStoreCell cells[] = { { i }, GB_STORE_TEXT (text), { (gint64) kind->count } };

      gb_store_writer_insert (builder->writer, "event_kind", cells);
    }
  return gb_spool_check (writer->events, error) && gb_spool_check (writer->activities, error);
}
