/* gb-tracelogging.c describes the bytes. */
#include "import/events/gb-event-fields.h"

#include "import/events/gb-wire-field.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-text.h"

#define MAX_NAME_BYTES 255
#define MAX_BYTES (G_MAXUINT16 - MAX_NAME_BYTES - 16)
#define HAS_OUT_TYPE 0x80
#define OUT_UTF8 35

void
gb_event_fields_clear (GbEventFields *fields)
{
  if (fields->metadata != NULL)
    {
      g_string_free (fields->metadata, TRUE);
      g_string_free (fields->traits, TRUE);
      g_string_free (fields->payload, TRUE);
    }
  *fields = (GbEventFields){ 0 };
}

static void
append_name (GString *out, const char *name)
{
  gb_text_append (out, name, strnlen (name, MAX_NAME_BYTES));
  g_string_append_c (out, '\0');
}

void
gb_event_fields_begin (GbEventFields *fields, const char *provider, const char *name)
{
  if (fields->metadata == NULL)
    *fields = (GbEventFields){ g_string_new (NULL), g_string_new (NULL), g_string_new (NULL) };
  fields->provider = provider;
  fields->n_fields = 0;
  fields->metadata->len = fields->payload->len = 0;
  /* The size, and no tags. */
  gb_text_append (fields->metadata, "\0\0\0", 3);
  append_name (fields->metadata, name);
}

static gboolean
add_field (GbEventFields *fields, const char *name, guint8 type)
{
  if (fields->n_fields == GB_MAX_FIELDS || fields->metadata->len > MAX_BYTES ||
      fields->payload->len > MAX_BYTES)
    return FALSE;
  fields->n_fields++;
  append_name (fields->metadata, name);
  g_string_append_c (fields->metadata, (char) type);
  return TRUE;
}

static void
add_number (GbEventFields *fields, const char *name, GbWireType type, guint64 value)
{
  if (add_field (fields, name, type))
    gb_event_fields_put_number (fields, value);
}

void
gb_event_fields_add_signed (GbEventFields *fields, const char *name, gint64 value)
{
  add_number (fields, name, GB_WIRE_INT64, (guint64) value);
}

void
gb_event_fields_add_unsigned (GbEventFields *fields, const char *name, guint64 value)
{
  add_number (fields, name, GB_WIRE_UINT64, value);
}

void
gb_event_fields_add_hex (GbEventFields *fields, const char *name, guint64 value)
{
  add_number (fields, name, GB_WIRE_HEX64, value);
}

void
gb_event_fields_add_real (GbEventFields *fields, const char *name, double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  add_number (fields, name, GB_WIRE_DOUBLE, bits);
}

void
gb_event_fields_put_counted (GbEventFields *fields, const void *bytes, gsize size)
{
  GString *payload = fields->payload;
  const gsize kept = MIN (size, MAX_BYTES - payload->len);
  const guint16 count = GUINT16_TO_LE (kept);

  gb_text_append (payload, (const char *) &count, sizeof count);
  if (kept > 0)
    gb_text_append (payload, bytes, kept);
}

void
gb_event_fields_add_text (GbEventFields *fields, const char *name, const char *text, gsize length)
{
  if (!add_field (fields, name, GB_WIRE_COUNTED_ANSI | HAS_OUT_TYPE))
    return;
  g_string_append_c (fields->metadata, OUT_UTF8);
  gb_event_fields_put_counted (fields, text, length);
}

void
gb_event_fields_add_bytes (GbEventFields *fields, const char *name, const guint8 *bytes, gsize size)
{
  if (add_field (fields, name, GB_WIRE_COUNTED_BINARY))
    gb_event_fields_put_counted (fields, bytes, size);
}

static const guint8 *
seal (GString *block)
{
  const guint16 size = GUINT16_TO_LE (block->len);

  return memcpy (block->str, &size, sizeof size);
}

GbEventKind
gb_event_fields_get_kind (GbEventFields *fields)
{
  const gsize length = strlen (fields->provider);
  const guint64 halves[] = { GUINT64_TO_LE (gb_hash (fields->provider, length, 0)),
                             GUINT64_TO_LE (gb_hash (fields->provider, length, 1)) };

  fields->traits->len = 0;
  gb_text_append (fields->traits, "\0\0", 2);
  append_name (fields->traits, fields->provider);

  GbEventKind kind = { GB_EVENT_TRACELOGGING, .pointer_size = 8,     seal (fields->metadata),
                       fields->metadata->len, seal (fields->traits), fields->traits->len };

  memcpy (&kind.provider, halves, sizeof halves);
  return kind;
}

GbEventBody
gb_event_fields_get_body (const GbEventFields *fields)
{
  return (GbEventBody){ .payload = (const guint8 *) fields->payload->str, fields->payload->len };
}
