#pragma once

#include "model/trace/gb-events.h"

/* Adds an event's screenshot and named fields to @details, and its payload to @bytes. */
gboolean gb_event_describe (GbTrace *trace, gint64 kind, gint64 body, GArray *details, GArray *bytes,
                            GError **error);
