/* One event as a line of CSV or JSON, or as an element of event XML. */
#pragma once

#include "import/formats/etl/trackers/gb-event-record.h"
#include "model/base/gb-data-writer.h"
#include "model/trace/gb-trace.h"

typedef struct
{
  const GbTrace *trace;
  const GbRecord *record;
  const GbEventRecord *event;
  const GbEventSchema *schema;
  const GbDecodedEvent *decoded;
} GbEventText;

void gb_event_write_csv_header (GbDataWriter *writer);
/* @scratch is for the cells. */
void gb_event_write (GbDataWriter *writer, const GbEventText *text, GString *scratch);
void gb_event_append_xml (GString *out, const GbEventText *text);
