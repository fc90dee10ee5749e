/* Makes an event with named fields, for a format that is not ETW. It has the form of a TraceLogging event,
 * which carries its own schema. Texts are UTF-8. */
#pragma once

#include "model/base/gb-text.h"
#include "model/trace/gb-event-body.h"
#include "model/trace/gb-event.h"

/* Zeroed, it is empty. Beginning an event reuses its memory. */
typedef struct
{
  GString *metadata;
  GString *traits;
  GString *payload;
  const char *provider;
  guint n_fields;
} GbEventFields;

void gb_event_fields_clear (GbEventFields *fields);
/* @provider must last until the kind is taken. */
void gb_event_fields_begin (GbEventFields *fields, const char *provider, const char *name);

/* An event holds 64 KiB. A text is cut to fit, and fields that do not fit are left out. */
void gb_event_fields_add_signed (GbEventFields *fields, const char *name, gint64 value);
void gb_event_fields_add_unsigned (GbEventFields *fields, const char *name, guint64 value);
void gb_event_fields_add_hex (GbEventFields *fields, const char *name, guint64 value);
void gb_event_fields_add_real (GbEventFields *fields, const char *name, double value);
void gb_event_fields_add_text (GbEventFields *fields, const char *name, const char *text, gsize length);
void gb_event_fields_add_bytes (GbEventFields *fields, const char *name, const guint8 *bytes, gsize size);

/* These make the body of an event whose kind is known already. The first fails if none was ever begun. */
static inline gboolean
gb_event_fields_drop_values (GbEventFields *fields)
{
  if (fields->payload != NULL)
    fields->payload->len = 0;
  return fields->payload != NULL;
}

static inline void
gb_event_fields_put_number (GbEventFields *fields, guint64 value)
{
  const guint64 bits = GUINT64_TO_LE (value);

  gb_text_append (fields->payload, (const char *) &bits, sizeof bits);
}

/* A text, or bytes. */
void gb_event_fields_put_counted (GbEventFields *fields, const void *bytes, gsize size);

/* Both point into @fields. The provider's GUID is made from its name. */
GbEventKind gb_event_fields_get_kind (GbEventFields *fields);
GbEventBody gb_event_fields_get_body (const GbEventFields *fields);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbEventFields, gb_event_fields_clear)
