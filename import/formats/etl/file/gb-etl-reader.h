/* Gives the records of an .etl file in time order; equal times keep file order. */
#pragma once

#include "import/formats/etl/file/gb-etl-buffer.h"
#include "import/formats/etl/file/gb-etl-file.h"

typedef struct GbEtlReader GbEtlReader;

/* The arguments must outlive the reader. It adds to @etl what only loading a buffer shows. */
GbEtlReader *gb_etl_reader_new (GbEtlFile *etl, GbDefectCounts *defect_counts, GCancellable *cancellable);
void gb_etl_reader_free (GbEtlReader *reader);

/* Gives up to @most records; 0 at the end, and with @error on failure. They are valid until the next call. */
guint gb_etl_reader_next (GbEtlReader *reader, GbEtlRecordRef *refs, guint most, GError **error);
/* From now on, buffers whose records were all given are added to @spent, and live until it drops them. */
void gb_etl_reader_hand_over (GbEtlReader *reader, GPtrArray *spent);
guint gb_etl_reader_count_joined (const GbEtlReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEtlReader, gb_etl_reader_free)
