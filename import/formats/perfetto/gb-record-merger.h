/* Gives the records of a sorter, with each bundle's events in its place, all in time order. A worker reads
 * and decodes the next block of them while the caller applies one.
 *
 * A bundle is in memory from its first event to its last. */
#pragma once

#include "import/formats/perfetto/gb-ftrace-list.h"
#include "model/base/gb-platform.h"

typedef struct GbRecordMerger GbRecordMerger;

/* Nothing else may use @sorter or @names until it is freed. */
GbRecordMerger *gb_record_merger_new (GbRecordSorter *sorter, const GbFile *file, GbThreadNames *names);
void gb_record_merger_free (GbRecordMerger *merger);

/* Sets *@records to some that lie end to end, and are valid until the next call. Returns their bytes, which
 * are 0 at the end. */
gsize gb_record_merger_next (GbRecordMerger *merger, const guint8 **records);
/* Call it at the end. */
gboolean gb_record_merger_check (GbRecordMerger *merger, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRecordMerger, gb_record_merger_free)
