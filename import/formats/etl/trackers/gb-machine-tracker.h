/* The machine's name and architecture, and its services. */
#pragma once

#include "import/formats/etl/trackers/gb-etw-import.h"

GbMachineTracker *gb_machine_tracker_new (GbEtwImport *etw);
void gb_machine_tracker_free (GbMachineTracker *tracker);

void gb_machine_tracker_add (GbMachineTracker *tracker, GbRecord *record);
/* Takes the first record of each kind. */
void gb_machine_tracker_note_kind (GbMachineTracker *tracker, const GbRecord *record);
void gb_machine_tracker_finish (GbMachineTracker *tracker);

const char *gb_machine_tracker_get_computer (const GbMachineTracker *tracker);
gboolean gb_machine_tracker_is_64_bit (const GbMachineTracker *tracker);
/* NULL if the header tells all that is known. */
const char *gb_machine_tracker_get_architecture (const GbMachineTracker *tracker);
/* 0 if it is not known. */
gint64 gb_machine_tracker_get_memory_bytes (const GbMachineTracker *tracker);

/* After finishing: the service that a thread with @tag works for, else the only one in @process, else
 * GB_NO_ID. */
guint32 gb_machine_tracker_find_service (const GbMachineTracker *tracker, guint32 process, guint32 tag);
