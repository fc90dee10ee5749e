#include "import/gb-event-stream.h"

#include "import/archive/gb-archive.h"
#include "import/archive/gb-zipped-trace.h"
#include "import/etl/gb-etl-reader.h"

static gboolean
read_records (const GbFile *file, const GbEtlHeader *header, GbStreamFunc func, gpointer user_data,
              GError **error)
{
  GbTally tally = { 0 };
  g_autoptr (GbEtlReader) reader = gb_etl_reader_new (file, &header->clock, &tally, NULL, error);
  GError *failure = NULL;
  GbEventRecord event;
  GbRecord record;

  while (reader != NULL && gb_etl_reader_next (reader, &record, &failure))
    {
      gb_event_record_parse (&record, &event);
      if (!func (&record, &event, user_data))
        break;
    }
  if (failure != NULL)
    g_propagate_error (error, failure);
  return reader != NULL && failure == NULL;
}

gboolean
gb_event_stream_read (const GbTrace *trace, GbStreamFunc func, gpointer user_data, GError **error)
{
  g_autoptr (GbFile) file = gb_file_open (gb_trace_get_path (trace), error);
  gboolean is_packed = file != NULL && gb_archive_recognize (file) != GB_ARCHIVE_NONE;
  g_autoptr (GbFile) unpacked = is_packed ? gb_zipped_trace_unpack (file, NULL, error) : NULL;
  const GbFile *etl = is_packed ? unpacked : file;
  GbEtlHeader header = { 0 };

  if (etl == NULL || !gb_etl_header_read (&header, etl, &(GbTally){ 0 }, error))
    return FALSE;

  gboolean is_read = read_records (etl, &header, func, user_data, error);

  gb_etl_header_clear (&header);
  return is_read;
}
