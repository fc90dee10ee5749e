/* One event as a line of CSV or JSON, or as an element of event XML. */
#pragma once

#include "import/formats/etl/trackers/gb-event-record.h"
#include "model/trace/gb-trace.h"

typedef struct
{
  const GbTrace *trace;
  const GbRecord *record;
  const GbEventRecord *event;
  const GbEventSchema *schema;
  const GbDecodedEvent *decoded;
} GbEventText;

extern const char gb_event_csv_header[];

void gb_event_append_csv (GString *out, const GbEventText *text);
void gb_event_append_json (GString *out, const GbEventText *text);
void gb_event_append_xml (GString *out, const GbEventText *text);
