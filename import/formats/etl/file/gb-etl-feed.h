/* Merges a recording's next records on a worker, while the caller tracks those before them. */
#pragma once

#include "import/formats/etl/file/gb-etl-recording.h"

typedef struct GbEtlFeed GbEtlFeed;

typedef struct
{
  GbEtlRecordRef *records;
  guint count;
  double progress;
} GbRecordBatch;

/* Nothing else may read from @recording, then or afterwards. */
GbEtlFeed *gb_etl_feed_new (GbEtlRecording *recording);
void gb_etl_feed_free (GbEtlFeed *feed);

/* Valid until the next call. NULL at the end, and with @error on failure. */
const GbRecordBatch *gb_etl_feed_next (GbEtlFeed *feed, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEtlFeed, gb_etl_feed_free)
