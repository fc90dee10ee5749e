/* Context switches and readyings. They wait in spools until threads and stacks are settled, and then go
 * through a GbScheduler. */
#pragma once

#include "import/kernel/gb-kernel.h"

GbSwitchTracker *gb_switch_tracker_new (GbKernel *kernel);
void gb_switch_tracker_free (GbSwitchTracker *tracker);

void gb_switch_tracker_add (GbSwitchTracker *tracker, GbRecord *record);
gboolean gb_switch_tracker_finish (GbSwitchTracker *tracker, GError **error);
