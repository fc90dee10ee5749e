/* The user's manifests and format files. */
#include "tests/events/gb-event-samples.h"

#define ORDER                                                                                                  \
  "Café/Order/Pay: Size=Groß; Extras=Milk | Sugar | 0x8; N=2; Code=ok; Lines=[{Size: 1, Key: 0xAB}, {Size: " \
  "2, Key: 0x0102}]; Pair=[x, y]; Till=0xABC0; Port=443; Last=-7"

static char *
write_encoded (const char *name, const char *text, const char *encoding)
{
  g_autofree char *marked = g_strconcat ("\xef\xbb\xbf", text, NULL);
  gsize size;
  g_autofree char *encoded = g_convert (marked, -1, encoding, "UTF-8", NULL, &size, NULL);

  return gb_test_write (name, encoded, (gssize) size);
}

static void
test_manifest (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  gb_event_log_add_manifest (log, "cafe.man", gb_sample_manifest);
  gb_sample_emit_order (log->session);
  gb_etl_session_emit_manifested (log->session, EVENT (.id = 3, .opcode = 40));
  gb_etl_session_emit_classic (log->session,
                               &(GbProviderEvent){ "99999999-2222-3333-4444-555555555555", .opcode = 2 });
  gb_event_log_read_session (log);
  assert_event (log, 0, ORDER);
  g_assert_cmpstr (log->decoded.message, ==, "Groß with Milk | Sugar | 0x8.\n-007 at 100%, %12 ok!");
  assert_event (log, 1, "Café/3/Other");
  g_assert_null (log->decoded.message);
  assert_event (log, 2, "Café/Order/Stop");
  g_assert_cmpuint (gb_schemas_get_notes (log->schemas)->len, ==, 0);
}

static void
test_format_file (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  gb_event_log_add_manifest (log, "shop.tmf", gb_sample_format_file);
  gb_sample_emit_messages (log->session);
  gb_event_log_read_session (log);
  assert_event (log, 0, "till_c36: name=Al; a=-2; b=4294967294; c=0xAB; d=Z; e=2.5; f=0xABC0");
  g_assert_cmpstr (log->decoded.message, ==,
                   "pay:36 \"Al  \"    -2 4294967294 0x00ab Z 2.50 000000000000ABC0 5% %n");
  g_assert_cmpstr (gb_event_log_decode (log, 1)->provider_name, ==, "shop");
  g_assert_cmpstr (log->decoded.message, ==, "1st Paid Open | Paid yes a | c");
  g_assert_cmpstr (gb_event_log_decode (log, 2)->task_name, ==, "pay");
  g_assert_cmpstr (log->decoded.message, ==, "w xy v 0x0102 S-1-5-18 1.5000000 s 7");
}

static void
test_encodings (void)
{
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      g_autoptr (GbEventLog) log = gb_event_log_new ();
      g_autofree char *manifest = write_encoded ("a.man", gb_sample_manifest, encodings[i]);
      g_autofree char *format =
        write_encoded ("a.tmf", strstr (gb_sample_format_file, PROVIDER), encodings[i]);

      g_assert_true (gb_schemas_add_manifests (log->schemas, manifest, NULL));
      g_assert_true (gb_schemas_add_format_files (log->schemas, format, NULL));
      gb_sample_emit_order (log->session);
      gb_sample_emit_messages (log->session);
      gb_event_log_read_session (log);
      assert_event (log, 0, ORDER);
      assert_event (log, 2, "till_c40: s=Paid; f=Open | Paid; l=yes; m=a | c");
    }
}

static void
assert_refused (const char *name, const char *text, const char *cause)
{
  g_autoptr (GbSchemas) schemas = gb_schemas_new ();
  g_autofree char *path = text != NULL ? gb_test_write (name, text, -1) : gb_test_path (name);
  g_autoptr (GError) error = NULL;

  g_assert_false ((g_str_has_suffix (name, ".tmf") ? gb_schemas_add_format_files
                                                   : gb_schemas_add_manifests) (schemas, path, &error));
  assert_holds (error->message, name);
  assert_holds (error->message, cause);
}

static void
test_refusals (void)
{
  g_autofree char *secret = gb_test_write ("secret.txt", "secret", -1);
  g_autofree char *entity = g_strdup_printf (
    "<!DOCTYPE m [<!ENTITY e SYSTEM '%s'>]><m><provider guid='" PROVIDER "'>&e;</provider></m>", secret);

  assert_refused ("missing.man", NULL, "No such file");
  assert_refused ("empty.man", "", "empty");
  assert_refused ("cut.man", "<m>\n<provider", "line 2");
  assert_refused ("other.xml", "<html/>", "not a manifest");
  assert_refused ("entity.man", entity, "DOCTYPE");
  assert_refused ("empty.tmf", "", "not a WPP format file");
  assert_refused ("text.tmf", "Dear diary", "not a WPP format file");
}

static void
test_folder_with_faults (void)
{
  static const char *const files[][2] = {
    { "a-broken.man", "<m>" },
    { "b-faulty.xml",
      "<m><provider name='F' guid='" PROVIDER "'>\n<template tid='t'><data name='a' inType='win:UInt8'/>\n"
      "<data name='b' inType='win:Wide'/></template>\n<event value='8' template='none'/><event value='9' "
      "template='t'/></provider></m>" },
    { "c-other.xml", "<html/>" },
    { "d-notes.txt", "<" },
    { "more/CAFE.MAN", gb_sample_manifest },
  };
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  g_autofree char *folder = gb_test_path ("");
  g_autofree char *inner = gb_test_path ("more");
  const GPtrArray *notes = gb_schemas_get_notes (log->schemas);

  g_mkdir (inner, 0700);
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    g_free (gb_test_write (files[i][0], files[i][1], -1));
  g_assert_true (gb_schemas_add_manifests (log->schemas, folder, NULL));
  g_assert_cmpuint (notes->len, ==, 3);
  assert_holds ((const char *) notes->pdata[0], "a-broken.man: line 1");
  assert_holds ((const char *) notes->pdata[1], "b-faulty.xml: line 3: the type “win:Wide”");
  assert_holds ((const char *) notes->pdata[2], "b-faulty.xml: line 4: there is no template “none”");

  gb_sample_emit_order (log->session);
  gb_etl_session_put (log->session, 0x0201, 2);
  gb_etl_session_emit_manifested (log->session, EVENT (.id = 9));
  gb_event_log_read_session (log);
  assert_event (log, 0, ORDER);
  assert_event (log, 1, "F/9/Info: a=1 (misfit)");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/events/files/manifest", test_manifest);
  gb_test_add ("/events/files/format-file", test_format_file);
  gb_test_add ("/events/files/encodings", test_encodings);
  gb_test_add ("/events/files/refusals", test_refusals);
  gb_test_add ("/events/files/folder-with-faults", test_folder_with_faults);
  return gb_test_run ();
}
