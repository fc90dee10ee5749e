/* The schemas in a trace, and the built-in ones. */
#include "import/events/gb-message.h"
#include "tests/etl/gb-provider-events.h"
#include "tests/events/gb-event-samples.h"

#define BYTES(text) text, sizeof (text) - 1
#define KERNEL_FILE "edd08927-9cc4-4e65-b970-c2560fb5c289"
#define RUNTIME "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4"

static const struct
{
  GbWriterField field;
  const char *bytes;
  gsize size;
  const char *expected;
} values[] = {
  { { "v", GB_IN_UTF16 }, BYTES ("a\0\0\1\x3d\xd8\0\xde\0\xd8\0\0"), "aĀ😀�" },
  { { "v", GB_IN_UTF16 }, BYTES ("\0\0"), "" },
  { { "v", GB_IN_ANSI }, BYTES ("\xe9t\xe9\0"), "été" },
  { { "v", GB_IN_ANSI, 35 }, BYTES ("été\0"), "été" },
  { { "v", GB_IN_COUNTED_UTF16 }, BYTES ("\4\0h\0i\0"), "hi" },
  { { "v", GB_IN_COUNTED_ANSI }, BYTES ("\2\0hi"), "hi" },
  { { "v", GB_IN_COUNTED_ANSI }, BYTES ("\0\0"), "" },
  { { "v", GB_IN_BINARY }, BYTES ("\2\0\xab\1"), "0xAB01" },
  { { "v", GB_IN_COUNTED_BINARY }, BYTES ("\1\0\7"), "0x07" },
  { { "v", GB_IN_BINARY, 9 }, BYTES ("\x10\0\xfe\x80\0\0\0\0\0\0\0\0\0\0\0\0\0\1"), "fe80::1" },
  { { "v", GB_IN_BINARY, 10 }, BYTES ("\x08\0\2\0\1\xbb\x0a\0\0\1"), "10.0.0.1:443" },
  { { "v", GB_IN_SID }, BYTES ("\1\2\0\0\0\0\0\5\x20\0\0\0\x20\2\0\0"), "S-1-5-32-544" },
  { { "v", GB_IN_INT8 }, BYTES ("\x80"), "-128" },
  { { "v", GB_IN_UINT8, 3 }, BYTES ("\1"), "true" },
  { { "v", GB_IN_UINT8, 2 }, BYTES ("M"), "M" },
  { { "v", GB_IN_INT16 }, BYTES ("\xfe\xff"), "-2" },
  { { "v", GB_IN_UINT16, 7 }, BYTES ("\0\x50"), "80" },
  { { "v", GB_IN_INT32, 15 }, BYTES ("\5\0\7\x80"), "0x80070005" },
  { { "v", GB_IN_UINT32, 8 }, BYTES ("\x7f\0\0\1"), "127.0.0.1" },
  { { "v", GB_IN_INT64 }, BYTES ("\0\0\0\0\0\0\0\x80"), "-9223372036854775808" },
  { { "v", GB_IN_UINT64 }, BYTES ("\xff\xff\xff\xff\xff\xff\xff\xff"), "18446744073709551615" },
  { { "v", GB_IN_HEX32 }, BYTES ("\xff\0\0\0"), "0xFF" },
  { { "v", GB_IN_HEX64 }, BYTES ("\0\0\0\0\1\0\0\0"), "0x100000000" },
  { { "v", GB_IN_POINTER }, BYTES ("\0\x10\0\0\0\0\0\0"), "0x1000" },
  { { "v", GB_IN_FLOAT }, BYTES ("\xcd\xcc\xcc\x3d"), "0.1" },
  { { "v", GB_IN_DOUBLE }, BYTES ("\x34\x33\x33\x33\x33\x33\xd3\x3f"), "0.30000000000000004" },
  { { "v", GB_IN_BOOL32 }, BYTES ("\0\0\0\0"), "false" },
  { { "v", GB_IN_GUID }, BYTES ("\1\0\0\0\2\0\3\0\4\5\6\7\0\0\0\1"), "00000001-0002-0003-0405-060700000001" },
  { { "v", GB_IN_FILETIME }, BYTES ("\1\x80\x3e\xd5\xde\xb1\x9d\1"), "1970-01-01T00:00:00.0000001Z" },
  { { "v", GB_IN_SYSTEMTIME }, BYTES ("\xe8\7\2\0\4\0\x1d\0\x17\0\1\0\2\0\3\0"), "2024-02-29T23:01:02.003" },
  { { "v", GB_IN_UINT16, .fixed_count = 2 }, BYTES ("\1\0\2\0"), "[1, 2]" },
  { { "v", GB_IN_ANSI, .is_counted = TRUE }, BYTES ("\2\0x\0y\0"), "[x, y]" },
  { { "v", GB_IN_UINT32, .is_counted = TRUE }, BYTES ("\0\0"), "[]" },
  { { "v", GB_IN_UINT16, 2, .is_counted = TRUE }, BYTES ("\2\0o\0k\0"), "ok" },
};

static void
test_field_after_every_type (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    {
      gb_etl_session_put_bytes (log->session, values[i].bytes, values[i].size);
      gb_etl_session_put (log->session, 42, 1);
      gb_etl_session_emit_tracelogging (log->session, EVENT (0), "E",
                                        FIELDS (values[i].field, { "next", GB_IN_UINT8 }));
    }
  gb_event_log_read_session (log);
  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    {
      g_autofree char *expected = g_strdup_printf ("E: v=%s; next=42", values[i].expected);

      assert_event (log, i, expected);
    }
}

static void
test_tags_and_custom_fields (void)
{
  static const char metadata[] = "\x17\0"
                                 "\x81\1"
                                 "E\0"
                                 "a\0\x84\x84\x80\1"
                                 "b\0\x6e\2\0??"
                                 "c\0\4"
                                 "?";
  const GbEventKind kind = { GB_EVENT_TRACELOGGING, .metadata = (const guint8 *) metadata,
                             .metadata_size = sizeof metadata };
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  g_autofree guint8 *sized = g_memdup2 (metadata, sizeof metadata);
  GbEventKind whole = kind;

  /* As it stands, its size takes in a field that is cut off. */
  g_assert_cmpint (log->decoder->find (log->decoder, &kind)->source, ==, GB_SCHEMA_MISSING);
  g_assert_cmpstr (log->decoder->find (log->decoder, &kind)->event_name, ==, "E");
  sized[0]--;
  whole.metadata = sized;
  log->decoder->decode (log->decoder->find (log->decoder, &whole), &whole, (const guint8 *) "\x1f\1\0\7\x09",
                        5, FALSE, &log->decoded);
  g_assert_cmpint (log->decoded.fit, ==, GB_EVENT_FITS);
  g_assert_cmpint (g_array_index (log->decoded.fields, GbEventField, 0).kind, ==, GB_EVENT_FIELD_HEX);
  g_assert_cmpstr (g_array_index (log->decoded.fields, GbEventField, 1).text, ==, "0x07");
  g_assert_cmpint (g_array_index (log->decoded.fields, GbEventField, 2).number, ==, 9);
}

static void
test_nesting (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  g_autoptr (GString) depths = g_string_new (NULL);

  gb_sample_emit_nested (log->session);
  gb_event_log_read_session (log);
  assert_event (
    log, 0,
    "Basket: items=[{name: a, sizes: [1], box: {width: 2}}, {name: b, sizes: [], box: {width: 3}}]; last=9");
  for (guint i = 0; i < log->decoded.fields->len; i++)
    g_string_append_printf (depths, "%u", g_array_index (log->decoded.fields, GbEventField, i).depth);
  g_assert_cmpstr (depths->str, ==, "0122323122230");

  const GbEventSchema *schema = gb_event_log_decode (log, 0);

  g_assert_cmpstr (schema->provider_name, ==, "Shop");
  g_assert_cmpuint (schema->n_fields, ==, 2);
  g_assert_cmpstr (schema->field_types[0], ==, "Struct[]");
  g_assert_cmpstr (schema->field_names[1], ==, "last");
}

static void
test_limits (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  GbWriterField deep[101] = { 0 };

  for (guint i = 0; i < 100; i++)
    deep[i] = (GbWriterField){ "s", GB_IN_STRUCT, i < 99 };
  gb_etl_session_emit_tracelogging (log->session, EVENT (0), "Deep", deep);
  /* Some 2^48 items, from no bytes. */
  gb_etl_session_emit_tracelogging (log->session, EVENT (0), "Wide",
                                    FIELDS ({ "a", GB_IN_STRUCT, 1, 65535 }, { "b", GB_IN_STRUCT, 1, 65535 },
                                            { "c", GB_IN_STRUCT, 0, 65535 }));
  gb_event_log_read_session (log);
  assert_event (log, 0, "Deep (no schema)");
  gb_event_log_decode (log, 1);
  g_assert_cmpint (log->decoded.fit, ==, GB_EVENT_DOES_NOT_FIT);
  g_assert_cmpuint (log->decoded.fields->len, <=, 131072);
  assert_holds (g_array_index (log->decoded.fields, GbEventField, 0).text, "…");
}

static void
test_message_goes_by_names (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  gb_sample_emit_merged (log->session);
  gb_event_log_read_session (log);
  gb_event_log_decode (log, 3);
  gb_message_format ("Host=%2;%nN=%9; Colour=%2!s!, Other=%2, Old Host=%2",
                     &gb_event_log_get (log, 3)->event.kind, &log->decoded);
  g_assert_cmpstr (log->decoded.message, ==, "Host=10.0.0.1;\nN=2; Colour=Green, Other=2, Old Host=2");
}

static void
test_merged_schemas (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  gb_sample_emit_merged (log->session);
  gb_etl_session_emit_manifested (log->session, EVENT (.id = 5, .version = 1));
  gb_event_log_read_session (log);
  assert_event (log, 3,
                "Shop/Paint/Start: Colour=Green; N=2; Walls=[{Name: n, Sides: In | Out}, {Name: s, Sides: "
                "0}]; Host=10.0.0.1; Last=[0xA, 0xB]");
  g_assert_cmpstr (log->decoded.message, ==, "Green on 10.0.0.1, then [0xA, 0xB].");
  g_assert_cmpint (g_array_index (log->decoded.fields, GbEventField, 0).number, ==, 1);
  assert_event (log, 4, "Shop/5/Info (no schema)");
  g_assert_cmpuint (gb_schemas_count_damaged (log->schemas), ==, 0);
}

static void
test_manifest_chunks (void)
{
  g_autoptr (GbEventLog) source = gb_event_log_new ();
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  g_autoptr (GString) other = g_string_new (gb_sample_manifest);
  const gsize chunk_bytes = other->len / 2 + 20;

  g_string_replace (other, "<event value='2'", "<event value='1002'", 1);
  g_string_replace (other, "<tasks>", "<tasks   >", 1);
  gb_etl_session_emit_manifest (source->session, EVENT (.process_id = 1), gb_sample_manifest, chunk_bytes);
  gb_etl_session_emit_manifest (source->session, EVENT (.process_id = 2), other->str, chunk_bytes);
  gb_etl_session_emit_manifest (source->session, EVENT (.process_id = 3), "<broken", 100);
  gb_event_log_read_session (source);

  /* The first two processes take turns. */
  for (const char *order = "02134"; *order != '\0'; order++)
    {
      const GbLoggedEvent *chunk = gb_event_log_get (source, *order - '0');

      gb_schemas_add_event (log->schemas, &chunk->event.kind, chunk->record.process_id, chunk->event.payload,
                            chunk->event.payload_size);
    }
  gb_etl_session_emit_manifested (log->session, EVENT (.id = 2, .opcode = 2));
  gb_etl_session_emit_manifested (log->session, EVENT (.id = 1002, .opcode = 2));
  gb_event_log_read_session (log);
  assert_event (log, 0, "Café/Order/Stop");
  assert_event (log, 1, "Café/Order/Stop");
  g_assert_cmpint (gb_event_log_decode (log, 0)->source, ==, GB_SCHEMA_FROM_TRACE);
  g_assert_cmpuint (gb_schemas_count_damaged (log->schemas), ==, 1);
}

static void
test_order_of_sources (void)
{
  static const char manifest[] =
    "<m><provider name='Mine' guid='" RUNTIME
    "'><template tid='t'><data name='User' inType='win:UInt16'/></template>"
    "<event value='3' version='1' template='t'/><event value='7' version='1' template='t'/></provider></m>";
  static const GbSchemaSource sources[] = { GB_SCHEMA_FROM_TRACE, GB_SCHEMA_FROM_USER, GB_SCHEMA_BUILT_IN,
                                            GB_SCHEMA_MISSING };
  static const guint16 ids[] = { 3, 7, 8, 999 };
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  GbGuid runtime;

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      gb_etl_session_put (log->session, 9, 2);
      gb_etl_session_emit_manifested (log->session,
                                      &(GbProviderEvent){ RUNTIME, .id = ids[i], .version = 1 });
    }
  gb_etl_session_put (log->session, 9, 1);
  gb_etl_session_emit_manifested (log->session, &(GbProviderEvent){ RUNTIME, .id = 3, .version = 1 });
  gb_etl_session_emit_event_info (log->session, &(GbProviderEvent){ RUNTIME, .id = 3, .version = 1 },
                                  &(GbWriterSchema){ "T", .fields = FIELDS ({ "Trace", GB_IN_UINT8 }) });
  gb_event_log_add_manifest (log, "mine.man", manifest);
  gb_event_log_read_session (log);

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    g_assert_cmpint (gb_event_log_decode (log, i)->source, ==, sources[i]);
  assert_event (log, 4, "Mine/T/Info: Trace=9");
  /* A later source is used if it fits better. */
  assert_event (log, 0, "Mine/T/Info: User=9");
  assert_event (log, 2, "Microsoft-Windows-DotNETRuntime/GC/SuspendEEStop: ClrInstanceID=9");

  gb_guid_parse (RUNTIME, &runtime);

  g_autoptr (GPtrArray) listed = log->decoder->list (log->decoder, &runtime);
  g_autoptr (GString) first = g_string_new (NULL);

  for (guint i = 0; i < 8; i++)
    {
      const GbEventSchema *schema = listed->pdata[i];

      g_string_append_printf (first, "%u.%u%c ", schema->id, schema->version, "TUB"[schema->source]);
    }
  g_assert_cmpstr (first->str, ==, "1.0B 1.1B 1.2B 2.0B 2.1B 3.0B 3.1T 4.0B ");
}

static void
assert_explanation (GbEventLog *log, guint index, const char *part)
{
  const GbEventSchema *schema = gb_event_log_decode (log, index);
  g_autofree char *sentence =
    gb_event_explain_fit (schema, &gb_event_log_get (log, index)->event.kind, log->decoded.fit);

  if (part == NULL)
    g_assert_null (sentence);
  else
    assert_holds (sentence, part);
}

static void
test_fits (void)
{
  static const guint8 payload[24] = { 1, [8] = 2, [16] = 3 };
  static const gsize sizes[] = { 20, 24, 18 };
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      gb_etl_session_put_bytes (log->session, payload, sizes[i]);
      gb_etl_session_emit_manifested (log->session,
                                      &(GbProviderEvent){ KERNEL_FILE, .id = 24, .version = i == 1 ? 7 : 0 });
    }
  gb_etl_session_emit_manifested (log->session, &(GbProviderEvent){ KERNEL_FILE, .id = 999 });
  gb_etl_session_emit_wpp (log->session, EVENT (.id = 10));
  gb_event_log_read_session (log);
  assert_event (log, 0,
                "Microsoft-Windows-Kernel-File/OperationEnd/Info: Irp=0x1; ExtraInformation=0x2; Status=0x3");
  assert_event (
    log, 1,
    "Microsoft-Windows-Kernel-File/OperationEnd/Info: Irp=0x1; ExtraInformation=0x2; Status=0x3 (more)");
  assert_event (log, 2,
                "Microsoft-Windows-Kernel-File/OperationEnd/Info: Irp=0x1; ExtraInformation=0x2 (misfit)");
  assert_explanation (log, 0, NULL);
  assert_explanation (log, 1, "more bytes");
  assert_explanation (log, 2, "does not fit");
  assert_explanation (log, 3, "event 999, version 0, of Microsoft-Windows-Kernel-File");
  assert_explanation (log, 4, PROVIDER ".tmf");
}

static void
test_kernel_fields_after_a_sid (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  gb_etl_writer_set_pointer_size (log->writer, 4);
  for (guint i = 0; i < 3; i++)
    {
      gb_etl_session_put (log->session, 8 | G_GUINT64_CONSTANT (4) << 32, 8);
      gb_etl_session_put (log->session, i == 1, 4);
      gb_etl_session_put_bytes (log->session, "\0\0\0\0\1\1\0\0\0\0\0\5\x12\0\0\0", i > 0 ? 16 : 0);
      gb_etl_session_put_ansi (log->session, "a.exe");
      gb_etl_session_emit_classic (log->session,
                                   &(GbProviderEvent){ "3d6fa8d0-fe05-11d0-9dda-00c04fd7ba7c", .opcode = 1 });
    }
  gb_event_log_read_session (log);
  assert_event (log, 0,
                "Windows Kernel/Process/Start: ProcessId=8; ParentId=4; UserSID=; ImageFileName=a.exe");
  assert_event (
    log, 1, "Windows Kernel/Process/Start: ProcessId=8; ParentId=4; UserSID=S-1-5-18; ImageFileName=a.exe");
}

static gpointer
find_many (gpointer decoder)
{
  GbEventKind kind = { GB_EVENT_MANIFESTED, .pointer_size = 8 };
  const GbEventSchema *schema = NULL;

  gb_guid_parse (RUNTIME, &kind.provider);
  for (kind.id = 500; kind.id > 0; kind.id--)
    schema = ((GbEventDecoder *) decoder)->find (decoder, &kind);
  return (gpointer) schema;
}

static void
test_threads_share_schemas (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  GThread *other = g_thread_new ("find", find_many, log->decoder);
  const GbEventSchema *schema = find_many (log->decoder);

  g_assert_true (g_thread_join (other) == schema);
  g_assert_cmpstr (schema->task_name, ==, "GC");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/events/tracelogging/field-after-every-type", test_field_after_every_type);
  gb_test_add ("/events/tracelogging/tags-and-custom-fields", test_tags_and_custom_fields);
  gb_test_add ("/events/tracelogging/nesting", test_nesting);
  gb_test_add ("/events/tracelogging/limits", test_limits);
  gb_test_add ("/events/schemas/merged", test_merged_schemas);
  gb_test_add ("/events/schemas/manifest-chunks", test_manifest_chunks);
  gb_test_add ("/events/schemas/order-of-sources", test_order_of_sources);
  gb_test_add ("/events/schemas/fits", test_fits);
  gb_test_add ("/events/schemas/kernel-fields-after-a-sid", test_kernel_fields_after_a_sid);
  gb_test_add ("/events/schemas/threads", test_threads_share_schemas);
  gb_test_add ("/schemas/message-goes-by-names", test_message_goes_by_names);
  return gb_test_run ();
}
