/* Reads a payload by a layout. */
#pragma once

#include "import/events/gb-schema-set.h"

/* Replaces all of @event, which gets no message. A NULL @layout gives GB_EVENT_HAS_NO_SCHEMA. */
void gb_payload_decode (const GbFieldLayout *layout, guint pointer_size, const guint8 *payload, gsize size,
                        GbDecodedEvent *event);

/* These two serve GbEventDecoder. Locating gives GB_EVENT_DOES_NOT_FIT for a layout with arrays too. */
GbEventFit gb_payload_locate (const GbFieldLayout *layout, guint pointer_size, const guint8 *payload,
                              gsize size, GbRawField *fields);
void gb_payload_convert (const GbRawField *field, GString *text, GbEventField *value);
