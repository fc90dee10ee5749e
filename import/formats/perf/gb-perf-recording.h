/* Takes perf's events in time order, hands each to its tracker, and writes the recording as a whole. */
#pragma once

#include <gio/gio.h>

#include "import/core/gb-defect-counts.h"
#include "import/formats/perf/gb-perf-event.h"
#include "import/formats/perf/gb-perf-header.h"
#include "model/store/gb-store-writer.h"

typedef struct GbPerfRecording GbPerfRecording;

/* The arguments, and the names in the events, must outlive it. */
GbPerfRecording *gb_perf_recording_new (GbDefectCounts *defect_counts, const char *scratch_folder);
void gb_perf_recording_free (GbPerfRecording *recording);

/* An event that is earlier than the one before it gets that one's time. */
void gb_perf_recording_add (GbPerfRecording *recording, GbPerfEvent event);
gboolean gb_perf_recording_finish (GbPerfRecording *recording, const GbPerfHeader *header,
                                   GbStoreWriter *writer, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPerfRecording, gb_perf_recording_free)
