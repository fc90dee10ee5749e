#pragma once

#include "import/formats/etl/file/gb-etl-buffer.h"

/* Returns FALSE to stop. */
typedef gboolean (*GbStreamFunc) (const GbEtlRecordRef *refs, guint count, gpointer user_data);

/* Reads every record of the GbInputs, in time order. A store holds samples, switches and stacks only as rows.
 */
gboolean gb_event_stream_read (const GPtrArray *inputs, GbStreamFunc func, gpointer user_data,
                               GError **error);
