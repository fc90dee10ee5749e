/* Every record that has no table of its own, with its payload as it is: see model/trace/gb-event-body.h. */
#pragma once

#include "import/formats/etl/trackers/gb-etw-import.h"

GbEventTracker *gb_event_tracker_new (GbEtwImport *etw);
void gb_event_tracker_free (GbEventTracker *tracker);

/* Takes any record that has no table of its own, before another tracker has read from its payload. */
void gb_event_tracker_add (GbEventTracker *tracker, const GbRecord *record);
gboolean gb_event_tracker_finish (GbEventTracker *tracker, GError **error);
