/* Context switches and readyings. They wait in spools until threads and stacks are settled, and then go
 * through a GbScheduler. */
#pragma once

#include "import/formats/etl/trackers/gb-etw-import.h"

GbSwitchTracker *gb_switch_tracker_new (GbEtwImport *etw);
void gb_switch_tracker_free (GbSwitchTracker *tracker);

void gb_switch_tracker_add (GbSwitchTracker *tracker, GbRecord *record);
/* The id of the thread on @cpu now; GB_NO_ID unless whole context switches tell. */
guint32 gb_switch_tracker_get_running (const GbSwitchTracker *tracker, guint32 cpu);
gboolean gb_switch_tracker_finish (GbSwitchTracker *tracker, GError **error);
