/* One measure of the groups of one chunk, while its rows are added. Most cells are small, and go into plain
 * 64-bit numbers, which are few enough to stay in the processor's cache. */
#pragma once

#include "model/engine/gb-measure.h"

typedef struct
{
  const GbMeasure *measure; /* one that can merge */
  guint32 capacity;
  gint64 *amounts;
  guint32 *n_cells;  /* of those, for an average */
  GbPartial *others; /* NULL until there are any */
} GbAccumulator;

void gb_accumulator_clear (GbAccumulator *accumulator);
/* Makes room for the places below @count. */
void gb_accumulator_reserve (GbAccumulator *accumulator, guint32 count);
/* At most GB_BLOCK_ROWS at once, and four chunks of them to one place. */
void gb_accumulator_add (GbAccumulator *accumulator, const gint64 *cells, const guint32 *places,
                         guint32 count);
/* The result of the @n_rows that were added to @place, which starts anew. */
GbPartial gb_accumulator_take (GbAccumulator *accumulator, guint32 place, guint32 n_rows);
