/* The input is records, one after another with no padding, and then a WPP format file. Each event is decoded
 * by the schemas that the records and the file give. */
#include "import/events/gb-event-info.h"
#include "import/events/gb-tmf.h"
#include "tests/fuzz/gb-fuzz-events.h"
#include "tests/fuzz/gb-fuzz.h"

#define OPCODE_EVENT_INFO 32

static gboolean
run (const guint8 *data, gsize size)
{
  g_autoptr (GbSchemaSet) set = gb_schema_set_new (GB_SCHEMA_FROM_TRACE);
  g_autoptr (GPtrArray) copies = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (GbEventRecord));
  gboolean fits = FALSE;

  for (GbRecord record; gb_record_parse (data, size, &record) == GB_RECORD_WHOLE;)
    {
      /* In a block of its own, so that the sanitizer sees a read past its end. */
      guint8 *copy = g_memdup2 (data, record.size);
      GbEventRecord event;

      g_ptr_array_add (copies, copy);
      gb_record_parse (copy, record.size, &record);
      gb_event_record_parse (&record, &event);
      if (event.kind.style == GB_EVENT_CLASSIC && gb_event_kind_carries_schema (&event.kind))
        (event.kind.opcode == OPCODE_EVENT_INFO ? gb_event_info_add_schema : gb_event_info_add_map) (
          set, event.payload, event.payload_size);
      g_array_append_val (events, event);
      data += record.size;
      size -= record.size;
    }
  gb_fuzz_read_schema_file (gb_tmf_read, set, data, size);
  for (guint i = 0; i < events->len; i++)
    fits |= gb_fuzz_decode_event (set, &g_array_index (events, GbEventRecord, i));
  return fits;
}

static void
emit_every_type (GbEtlSession *session)
{
  static const guint64 zeros[2];

  for (GbInType type = GB_IN_UTF16; type <= GB_IN_COUNTED_BINARY; type++)
    {
      gb_etl_session_put_bytes (session, zeros, sizeof zeros);
      gb_etl_session_emit_tracelogging (session, EVENT (0), "E", FIELDS ({ "a", type }));
    }
}

static void
emit_with_items (GbEtlSession *session)
{
  gb_etl_session_put (session, 1, 2);
  gb_etl_session_emit_tracelogging (
    session, EVENT (.provider_name = "Shop", .related_activity_id = PROVIDER, .stack = FRAMES (LIB, APP)),
    "E", FIELDS ({ "pair", GB_IN_UINT8, 4, 2 }));
}

static void
add_seed (GPtrArray *seeds, void (*emit) (GbEtlSession *session), const char *format_file)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  GByteArray *seed = g_byte_array_new ();

  emit (log->session);
  gb_event_log_read_session (log);
  for (guint i = 0; i < log->events->len; i++)
    g_byte_array_append (seed, gb_event_log_get (log, i)->record.header,
                         gb_event_log_get (log, i)->record.size);
  g_byte_array_append (seed, (const guint8 *) format_file, strlen (format_file));
  g_ptr_array_add (seeds, g_byte_array_free_to_bytes (seed));
}

static void
add_seeds (GPtrArray *seeds)
{
  add_seed (seeds, gb_sample_emit_merged, "");
  add_seed (seeds, gb_sample_emit_nested, "");
  add_seed (seeds, emit_every_type, "");
  add_seed (seeds, emit_with_items, "");
  add_seed (seeds, gb_sample_emit_messages, gb_sample_format_file);
}

const GbFuzzTarget gb_fuzz_schemas = { "schemas", run, add_seeds, 10000 };
