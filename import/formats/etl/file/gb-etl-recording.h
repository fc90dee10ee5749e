/* The .etl files of one recording, read as one timeline. Time zero is that of the file that starts first. */
#pragma once

#include "import/core/gb-input.h"
#include "import/core/gb-trace-builder.h"
#include "import/formats/etl/file/gb-etl-buffer.h"
#include "import/formats/etl/file/gb-etl-file.h"

typedef struct GbEtlRecording GbEtlRecording;

/* The arguments must outlive it. Among several GbInputs, one that is no trace is counted and left out. */
GbEtlRecording *gb_etl_recording_new (const GPtrArray *inputs, GbDefectCounts *defect_counts,
                                      GCancellable *cancellable, GError **error);
void gb_etl_recording_free (GbEtlRecording *recording);

const GbEtlHeader *gb_etl_recording_get_header (const GbEtlRecording *recording);

/* Gives up to @most records; 0 at the end, and with @error on failure. They are valid until the next call. */
guint gb_etl_recording_next (GbEtlRecording *recording, GbEtlRecordRef *refs, guint most, GError **error);
/* From now on, records stay valid until @spent is emptied. */
void gb_etl_recording_hand_over (GbEtlRecording *recording, GPtrArray *spent);
double gb_etl_recording_get_progress (const GbEtlRecording *recording);

/* After the last record: fails if the files are separate recordings. */
gboolean gb_etl_recording_check_parts (const GbEtlRecording *recording, GError **error);
/* Then counts the holes, and adds the files, the lost stretches of time and the gaps in the kernel's events.
 */
void gb_etl_recording_finish (const GbEtlRecording *recording, GbTraceBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEtlRecording, gb_etl_recording_free)
