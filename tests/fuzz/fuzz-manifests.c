/* The input is a manifest. The sample event is decoded by it. */
#include "import/events/gb-manifest.h"
#include "tests/fuzz/gb-fuzz-events.h"
#include "tests/fuzz/gb-fuzz.h"

static gboolean
run (const guint8 *data, gsize size)
{
  static GbEventLog *log;
  g_autoptr (GbSchemaSet) set = gb_schema_set_new (GB_SCHEMA_FROM_USER);

  if (log == NULL)
    {
      log = gb_event_log_new ();
      gb_sample_emit_order (log->session);
      gb_event_log_read_session (log);
    }
  if (!gb_fuzz_read_schema_file (gb_manifest_read, set, data, size))
    return FALSE;
  gb_fuzz_decode_event (set, &gb_event_log_get (log, 0)->event);
  return TRUE;
}

/* The smallest manifest for the sample event, whose first field has @type. */
static void
add_type (GPtrArray *seeds, GbWireType type)
{
  static const char *const out_types[] = { "xs:string", "xs:boolean",        "win:HexInt32",
                                           "win:IPv6",  "win:SocketAddress", "" };
  g_autofree char *text = g_strdup_printf (
    "<m><provider guid='" PROVIDER "'><template tid='t'>"
    "<data name='a' inType='win:%s' outType='%s'/><data name='b' inType='win:Int8' count='a'/>"
    "</template><event value='1' version='1' template='t' message='%%1!08x! %%2'/></provider></m>",
    gb_wire_type_get_name (type), out_types[type % G_N_ELEMENTS (out_types)]);

  gb_fuzz_add_text (seeds, text);
}

static void
add_seeds (GPtrArray *seeds)
{
  gb_fuzz_add_text (seeds, gb_sample_manifest);
  gb_fuzz_add_utf16 (seeds, gb_sample_manifest);
  for (GbWireType type = GB_WIRE_UTF16; type <= GB_WIRE_COUNTED_BINARY; type++)
    add_type (seeds, type);
}

const GbFuzzTarget gb_fuzz_manifests = { "manifests", run, add_seeds, 10000 };
