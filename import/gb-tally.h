/* Counts the defects of one import. */
#pragma once

#include "model/store/gb-chunk.h"
#include "model/store/gb-store-writer.h"
#include "model/trace/gb-defect.h"

typedef struct
{
  GbDefect defects[GB_N_DEFECT_KINDS];
} GbTally;

static inline void
gb_tally_add (GbTally *tally, GbDefect defect)
{
  GbDefect *known = &tally->defects[defect.kind];

  if (known->count == 0)
    *known = defect;
  else
    known->count += defect.count;
}

void gb_tally_write (const GbTally *tally, GbStoreWriter *writer);

/* For a defect of the recording as a whole. */
static inline void
gb_tally_add_unplaced (GbTally *tally, GbDefectKind kind, guint64 count)
{
  gb_tally_add (tally, (GbDefect){ kind, count, GB_NULL, GB_NULL, GB_NULL });
}
