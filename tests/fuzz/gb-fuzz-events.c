#include "tests/fuzz/gb-fuzz-events.h"

#include "import/events/gb-message.h"
#include "import/events/gb-payload.h"
#include "import/events/gb-tracelogging.h"
#include "tests/fuzz/gb-fuzz.h"

gboolean
gb_fuzz_read_schema_file (GbSchemaFileFunc read, GbSchemaSet *set, const guint8 *data, gsize size)
{
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  const gboolean was_read = read (set, (const char *) data, size, faults, &error);

  g_assert_true (was_read == (error == NULL));
  if (error != NULL)
    assert_utf8 (error->message);
  for (guint i = 0; i < faults->len; i++)
    assert_utf8 (faults->pdata[i]);
  return was_read;
}

static gboolean
decode (const GbFieldLayout *layout, const char *message, const GbEventRecord *event)
{
  g_auto (GbDecodedEvent) decoded = { 0 };

  gb_payload_decode (layout, event->kind.pointer_size, event->payload, event->payload_size, &decoded);
  if (message != NULL)
    gb_message_format (message, &event->kind, &decoded);
  gb_event_assert_well_formed (&decoded);
  return decoded.fit == GB_EVENT_FITS;
}

gboolean
gb_fuzz_decode_event (GbSchemaSet *set, const GbEventRecord *event)
{
  const GbEventKind *kind = &event->kind;
  const GbSchemaKey key = { kind->provider, kind->style,
                            kind->style == GB_EVENT_CLASSIC ? kind->opcode : kind->id, kind->version };
  const char *provider_name = gb_tracelogging_read_provider (set, kind);
  const char *name = NULL;
  gboolean fits = FALSE;

  if (kind->style == GB_EVENT_TRACELOGGING)
    fits = decode (gb_tracelogging_read_schema (set, kind, &name), NULL, event);
  assert_utf8 (provider_name);
  assert_utf8 (name);
  for (const GbSchema *schema = gb_schema_set_find (set, &key); schema != NULL; schema = schema->alternative)
    fits |= decode (schema->layout, schema->about.message, event);
  return fits;
}
