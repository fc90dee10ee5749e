/* Counts the defects of one import, and keeps the first places of each kind. */
#pragma once

#include "model/store/gb-store-writer.h"
#include "model/trace/gb-salvage.h"

typedef struct
{
  GbDefect defects[GB_N_DEFECT_KINDS];
  guint n_places[GB_N_DEFECT_KINDS];
  GbDefect places[GB_N_DEFECT_KINDS][GB_MAX_DEFECT_PLACES];
} GbTally;

void gb_tally_add (GbTally *tally, GbDefect defect);
/* For a defect of the recording as a whole. */
void gb_tally_add_unplaced (GbTally *tally, GbDefectKind kind, guint64 count);

void gb_tally_add_all (GbTally *tally, const GbTally *other);
void gb_tally_write (const GbTally *tally, GbStoreWriter *writer);
void gb_loss_write (const GbLoss *loss, GbStoreWriter *writer);
