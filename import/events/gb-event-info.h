/* The schemas and maps that merging copies into a trace: TRACE_EVENT_INFO and EVENT_MAP_INFO of tdh.h. */
#pragma once

#include "import/events/gb-schema-set.h"

/* FALSE if the payload is damaged. */
gboolean gb_event_info_add_schema (GbSchemaSet *set, const guint8 *payload, gsize size);
gboolean gb_event_info_add_map (GbSchemaSet *set, const guint8 *payload, gsize size);
