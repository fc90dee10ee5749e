/* Gives the records of an .etl file in time order; equal times keep file order. */
#pragma once

#include "import/etl/gb-etl-header.h"
#include "import/etl/gb-record.h"

typedef struct GbEtlReader GbEtlReader;

/* All the arguments must outlive the reader. */
GbEtlReader *gb_etl_reader_new (const GbFile *file, const GbClock *clock, GbTally *tally,
                                GCancellable *cancellable, GError **error);
void gb_etl_reader_free (GbEtlReader *reader);

/* FALSE at the end, and with @error on failure. @record's payload is valid until the next call. */
gboolean gb_etl_reader_next (GbEtlReader *reader, GbRecord *record, GError **error);
double gb_etl_reader_get_progress (const GbEtlReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEtlReader, gb_etl_reader_free)
