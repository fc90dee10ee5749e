#pragma once

#include "import/formats/etl/trackers/gb-event-record.h"
#include "model/trace/gb-trace.h"

/* Returns FALSE to stop. */
typedef gboolean (*GbStreamFunc) (const GbRecord *record, const GbEventRecord *event, gpointer user_data);

/* Reads every record of @trace's file again, in time order. The store holds samples, switches and stacks only
 * as rows. */
gboolean gb_event_stream_read (const GbTrace *trace, GbStreamFunc func, gpointer user_data, GError **error);
