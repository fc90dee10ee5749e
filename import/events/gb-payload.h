/* Reads a payload by a layout. */
#pragma once

#include "import/events/gb-schema-set.h"

/* Replaces all of @event, which gets no message. A NULL @layout gives GB_EVENT_HAS_NO_SCHEMA. */
void gb_payload_decode (const GbFieldLayout *layout, guint pointer_size, const guint8 *payload, gsize size,
                        GbDecodedEvent *event);
