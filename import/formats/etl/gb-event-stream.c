#include "import/formats/etl/gb-event-stream.h"

#include "import/formats/etl/file/gb-etl-recording.h"

gboolean
gb_event_stream_read (const GPtrArray *inputs, GbStreamFunc func, gpointer user_data, GError **error)
{
  g_autofree GbDefectCounts *defect_counts = g_new0 (GbDefectCounts, 1);
  g_autoptr (GbEtlRecording) recording = gb_etl_recording_new (inputs, defect_counts, NULL, error);
  GError *failure = NULL;
  GbEventRecord event;
  GbRecord record;

  if (recording == NULL)
    return FALSE;
  while (gb_etl_recording_next (recording, &record, &failure))
    {
      gb_event_record_parse (&record, &event);
      if (!func (&record, &event, user_data))
        break;
    }
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}
