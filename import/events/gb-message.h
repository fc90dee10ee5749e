/* Fills in the placeholders of a manifest's message ("%1", "%n") or a WPP format ("%10!08x!"). */
#pragma once

#include "model/trace/gb-event.h"

/* WPP keeps the lower numbers for the header. */
#define GB_WPP_FIRST_ARGUMENT 10

/* Sets the message of @event from its outermost fields. A placeholder with no field stays as it is. */
void gb_message_format (const char *format, const GbEventKind *kind, GbDecodedEvent *event);
