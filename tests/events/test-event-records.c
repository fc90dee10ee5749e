/* Records as events, and kinds as keys. */
#include "import/events/gb-event-kind.h"
#include "tests/events/gb-event-fixture.h"

#define ACTIVITY "00000001-0002-0003-0405-060708090a0b"
#define RELATED "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee"
#define IMAGE_CLASS "2cb15d1d-5fc1-11d2-abe1-00a0c911f518"

static void
assert_guid (const GbGuid *guid, const char *expected)
{
  char text[GB_GUID_TEXT_SIZE];

  g_assert_cmpstr (gb_guid_format (guid, text), ==, expected);
}

static void
test_header_and_items (void)
{
  for (guint pointer_size = 4; pointer_size <= 8; pointer_size += 4)
    {
      g_autoptr (GbEventLog) log = gb_event_log_new ();

      gb_etl_writer_set_pointer_size (log->writer, pointer_size);
      gb_etl_session_put (log->session, 0x0201, 2);
      gb_etl_session_emit_manifested (log->session,
                                      EVENT (.id = 700, .version = 2, .level = 4, .opcode = 9, .task = 300,
                                             .keyword = 0x8000000000000001, .provider_name = "Shop",
                                             .activity_id = ACTIVITY, .related_activity_id = RELATED,
                                             .stack = FRAMES (APP, LIB, NET), .stack_match_id = 77));
      gb_event_log_read_session (log);

      const GbEventRecord *event = &gb_event_log_get (log, 0)->event;
      const GbEventKind *kind = &event->kind;

      assert_text (
        g_strdup_printf ("%u %u %u %u %u", kind->id, kind->version, kind->level, kind->opcode, kind->task),
        "700 2 4 9 300");
      g_assert_cmpint (kind->style, ==, GB_EVENT_MANIFESTED);
      g_assert_cmphex (kind->keyword, ==, 0x8000000000000001);
      g_assert_cmpuint (kind->pointer_size, ==, pointer_size);
      assert_guid (&kind->provider, PROVIDER);
      assert_guid (&event->activity_id, ACTIVITY);
      assert_guid (&event->related_activity_id, RELATED);
      g_assert_cmpuint (event->n_stacks, ==, 1);
      g_assert_cmpuint (event->stacks[0].match_id, ==, 77);
      g_assert_cmpuint (event->stacks[0].n_addresses, ==, 3);
      g_assert_cmphex (gb_read_pointer (event->stacks[0].addresses + (gsize) 2 * pointer_size, pointer_size),
                       ==, NET);
      g_assert_true (event->payload_size == 2 && gb_read_u16 (event->payload) == 0x0201);
      assert_event (log, 0, "Shop/700/Send (no schema)");
    }
}

static gboolean
parse_items (const char *items, gsize size, GbEventRecord *event)
{
  static const guint8 header[80] = { [4] = 1 };

  return gb_event_record_parse (
    &(GbRecord){ GB_SHAPE_EVENT, header, .pointer_size = 8, .payload = { (const guint8 *) items, size } },
    event);
}

static void
test_sid_and_stack_keys (void)
{
  static const char items[] = "\x18\0\x02\0\1\0\x0c\0"
                              "\1\1\0\0\0\0\0\5\x12\0\0\0____"
                              "\x10\0\x63\0\1\0\x01\0"
                              "?_______"
                              "\x18\0\x11\0\1\0\x10\0"
                              "\5\0\0\0\0\0\0\0\7\0\0\0____"
                              "\x18\0\x12\0\0\0\x10\0"
                              "\5\0\0\0\0\0\0\0\1\0\0\0\2\0\0\0"
                              "!";
  GbEventRecord event;

  g_assert_true (parse_items (items, sizeof items - 1, &event));
  g_assert_true (event.sid_size == 12 && event.sid[8] == 0x12);
  g_assert_true (event.n_stacks == 2 && event.stacks[0].is_key && event.stacks[1].match_id == 5);
  g_assert_cmphex (event.stacks[0].key, ==, 7);
  g_assert_cmphex (event.stacks[1].key, ==, 0x200000001);
  g_assert_true (event.payload_size == 1 && *event.payload == '!');

  /* Cut in the third item, whose bytes are kept. */
  g_assert_false (parse_items (items, 50, &event));
  g_assert_true (event.sid_size == 12 && event.n_stacks == 0);
  g_assert_cmpuint (event.payload_size, ==, 10);
}

static void
test_other_shapes (void)
{
  static const GbEventStyle styles[] = { GB_EVENT_CLASSIC, GB_EVENT_KERNEL, GB_EVENT_KERNEL,
                                         GB_EVENT_CLASSIC, GB_EVENT_WPP,    GB_EVENT_STRING };
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  GbGuid guid;

  gb_guid_parse (PROVIDER, &guid);
  gb_etl_session_emit_classic (log->session, EVENT (MS (1), .opcode = 12, .level = 3));
  gb_etl_session_put (log->session, KERNEL, 8);
  gb_etl_session_emit_classic (log->session,
                               &(GbProviderEvent){ IMAGE_CLASS, MS (2), .opcode = 33, .version = 2 });
  /* An image load comes in the process group. */
  gb_etl_writer_put_pointer (log->writer, APP);
  gb_etl_writer_put (log->writer, 4096, 4);
  gb_etl_writer_put_utf16 (log->writer, "a.dll");
  gb_etl_writer_emit (log->writer, &(GbWriterEvent){ GB_HEADER_PERFINFO, 0x030a, .time_ns = MS (3) });
  gb_etl_writer_emit (log->writer,
                      &(GbWriterEvent){ GB_HEADER_INSTANCE, 1, .time_ns = MS (4), .guid = guid.bytes });
  gb_etl_session_emit_wpp (log->session, EVENT (MS (5), .id = 21));
  gb_etl_session_emit_string (log->session, EVENT (MS (6), .provider_name = "Shop"), "100%1 sure");
  gb_event_log_read_session (log);

  for (guint i = 0; i < G_N_ELEMENTS (styles); i++)
    g_assert_cmpint (gb_event_log_get (log, i)->event.kind.style, ==, styles[i]);
  g_assert_cmpuint (gb_event_log_get (log, 0)->event.kind.level, ==, 3);
  assert_event (log, 0, PROVIDER "/12 (no schema)");
  assert_event (log, 1, "Windows Kernel/Image/KernelBase: ImageBase=0xFFFFF80000000000");
  assert_event (log, 2,
                "Windows Kernel/Image/Load: BaseAddress=0x400000; ModuleSize=4096; ImageFileName=a.dll");
  assert_event (log, 3, PROVIDER "/Start (no schema)");
  assert_event (log, 4, PROVIDER "/21 (no schema)");
  assert_event (log, 5, "Shop/0/Info: Text=100%1 sure");
  g_assert_cmpstr (log->decoded.message, ==, "100%1 sure");
}

static void
test_kinds_as_keys_and_bytes (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  g_autoptr (GHashTable) kinds =
    g_hash_table_new_full (gb_event_kind_hash, gb_event_kind_equal, g_free, NULL);
  const GbProviderEvent *event =
    EVENT (.id = 1, .version = 2, .level = 3, .opcode = 4, .task = 5, .keyword = 6, .provider_name = "Shop");

  /* One id and one name, but two schemas of one size. */
  for (guint i = 0; i < 4; i++)
    {
      gb_etl_session_put (log->session, 0xff, 1);
      gb_etl_session_emit_tracelogging (log->session, event, "Sale",
                                        FIELDS ({ "n", i % 2 ? GB_IN_INT8 : GB_IN_UINT8 }));
    }
  gb_etl_session_emit_manifested (log->session, event);
  gb_event_log_read_session (log);

  for (guint i = 0; i < log->events->len; i++)
    {
      const GbEventKind *kind = &gb_event_log_get (log, i)->event.kind;
      g_autoptr (GBytes) bytes = gb_event_kind_to_bytes (kind);
      const guint8 *data = g_bytes_get_data (bytes, NULL);
      GbEventKind back;

      g_hash_table_add (kinds, gb_event_kind_copy (kind));
      for (gsize size = 0; size < g_bytes_get_size (bytes); size++)
        g_assert_false (gb_event_kind_from_bytes (data, size, &back));
      g_assert_true (gb_event_kind_from_bytes (data, g_bytes_get_size (bytes), &back));
      g_assert_true (g_hash_table_contains (kinds, &back));
      g_assert_true (back.keyword == 6 && back.task == 5 && back.level == 3 && back.style == kind->style);
    }
  g_assert_cmpuint (g_hash_table_size (kinds), ==, 3);
  assert_event (log, 2, "Sale: n=255");
  assert_event (log, 3, "Sale: n=-1");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/events/records/header-and-items", test_header_and_items);
  gb_test_add ("/events/records/sid-and-stack-keys", test_sid_and_stack_keys);
  gb_test_add ("/events/records/other-shapes", test_other_shapes);
  gb_test_add ("/events/records/kinds-as-keys-and-bytes", test_kinds_as_keys_and_bytes);
  return gb_test_run ();
}
