/* Counts the records, and finds the full range and the recorded span. */
#pragma once

#include "import/formats/etl/trackers/gb-etw-import.h"

typedef struct
{
  guint64 n_records;
  guint32 n_cpus;
  GbRange full;
  GbRange recorded;
  gboolean is_ragged; /* a ring buffer, whose CPUs start at different times */
} GbSpans;

GbSpanTracker *gb_span_tracker_new (const GbEtlHeader *header);
void gb_span_tracker_free (GbSpanTracker *tracker);

/* Every record goes through this. */
void gb_span_tracker_add_all (GbSpanTracker *tracker, const GbEtlRecordRef *refs, guint count);
/* For a record about a thread's lifetime. */
void gb_span_tracker_add_thread (GbSpanTracker *tracker, const GbRecord *record);
/* Tells it that the machine was still being recorded at @record, and was not just running down. */
void gb_span_tracker_add_activity (GbSpanTracker *tracker, const GbRecord *record);
GbSpans gb_span_tracker_get_spans (const GbSpanTracker *tracker);
/* For each of GB_MAX_CPUS. */
const gint64 *gb_span_tracker_get_last_records (const GbSpanTracker *tracker);
/* Appends a GbGap for each CPU whose first buffers a ring has overwritten. */
void gb_span_tracker_list_overwritten (const GbSpanTracker *tracker, GArray *gaps);
