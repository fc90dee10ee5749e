/* Profile interrupts, which become the rows of CPU Usage (Sampled). */
#pragma once

#include "import/formats/etl/trackers/gb-etw-import.h"

GbSampleTracker *gb_sample_tracker_new (GbEtwImport *etw);
void gb_sample_tracker_free (GbSampleTracker *tracker);

void gb_sample_tracker_add (GbSampleTracker *tracker, GbRecord *record);
gboolean gb_sample_tracker_finish (GbSampleTracker *tracker, GError **error);
