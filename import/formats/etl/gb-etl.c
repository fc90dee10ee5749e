/* Event Tracing for Windows: buffers -> records in time order -> trackers */
#include <glib/gi18n.h>

#include "import/core/gb-trace-format.h"
#include "import/formats/etl/file/gb-etl-feed.h"
#include "import/formats/etl/gb-etl-advice.h"
#include "import/formats/etl/trackers/gb-etw-import.h"

#define MIN_HEADER_RECORD_BYTES 280
/* The rest is for writing the tables. */
#define READING_SHARE 0.75

static gboolean
recognise (const guint8 *head, gsize size)
{
  GbRecord record;

  if (size <= GB_ETL_BUFFER_HEADER_BYTES)
    return FALSE;

  GbRecordStatus status =
    gb_record_parse (head + GB_ETL_BUFFER_HEADER_BYTES, size - GB_ETL_BUFFER_HEADER_BYTES, &record);

  return (status == GB_RECORD_WHOLE || status == GB_RECORD_CUT) && record.group == GB_GROUP_HEADER &&
         record.opcode == 0 && record.size >= MIN_HEADER_RECORD_BYTES && record.size <= gb_read_u32 (head) &&
         gb_read_u32 (head) % 8 == 0;
}

static gboolean
stream_records (GbEtlRecording *recording, GbEtwImport *etw, GError **error)
{
  GError *failure = NULL;
  g_autoptr (GbEtlFeed) feed = gb_etl_feed_new (recording);

  for (const GbRecordBatch *batch; (batch = gb_etl_feed_next (feed, &failure)) != NULL;)
    {
      gb_etw_import_add_all (etw, batch->records, batch->count);
      gb_import_report_progress (etw->builder->options, READING_SHARE * batch->progress);
      if (g_cancellable_set_error_if_cancelled (etw->builder->options->cancellable, error))
        return FALSE;
    }
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

static gboolean
read_files (const GPtrArray *inputs, GbTraceBuilder *builder, GError **error)
{
  g_autoptr (GbEtlRecording) recording =
    gb_etl_recording_new (inputs, builder->defect_counts, builder->options->cancellable, error);
  g_autoptr (GbEtwImport) etw =
    recording != NULL ? gb_etw_import_new (gb_etl_recording_get_header (recording), builder) : NULL;

  if (etw == NULL || !stream_records (recording, etw, error) ||
      (!builder->options->joins_any_files && !gb_etl_recording_check_parts (recording, error)))
    return FALSE;
  gb_etl_recording_finish (recording, builder);
  return gb_etw_import_finish (etw, error);
}

const GbTraceFormat gb_etl_format = {
  .name = "etl",
  .suffix = ".etl",
  .has_parts = TRUE,
  .recognise = recognise,
  .read = read_files,
  .recorder = {
    .has_events = TRUE,
    .watches_cpus = TRUE,
    .samples_idle = TRUE,
    .counts_losses = TRUE,
    .needs_merging = TRUE,
    .no_readyings_text = N_ ("No readyings (ReadyThread events) were recorded, so the thread that ended a wait is at best inferred. To record them, run “wpr -start CPU”, or give xperf the flag DISPATCHER."),
    .get_command = gb_etl_get_command,
    .explain_absence = gb_etl_explain_absence,
    .advise = gb_etl_advise,
  },
};
