/* Aggregates one column over a list of a slice's rows. Empty cells are skipped: their sum and longest
 * duration are 0, and otherwise their average, minimum and maximum are empty. Count counts rows. */
#pragma once

#include "model/pivot/gb-slice.h"
#include "model/tables/gb-format.h"

typedef struct
{
  GbAggregate aggregate;
  GbType type;
  const gint64 *cells;
  GbStrings *strings;
  /* For the peak: the largest sum of the rows that last at one moment. */
  const gint64 *starts;
  const gint64 *ends;
  const GbTree *tree; /* of a tree column; NULL if no cell has a node */
} GbMeasure;

/* An aggregate of some rows that can be merged with that of others. Zeroed, it is that of none. */
typedef struct
{
  GbInt128 amount;
  guint64 n_cells;
  double fraction; /* what the real numbers among variants add to the amount */
} GbPartial;

gboolean gb_measure_init (GbMeasure *measure, GbSlice *slice, const GbColumn *column, GbAggregate aggregate,
                          GCancellable *cancellable, GError **error);

/* In the cells' own units: a share is not yet divided. With no aggregate, only a single row has a value, or a
 * text that all the rows share. */
GbValue gb_measure_compute (const GbMeasure *measure, const guint32 *rows, guint32 n_rows);

gboolean gb_measure_can_merge (const GbMeasure *measure);
GbPartial gb_measure_gather (const GbMeasure *measure, const guint32 *rows, guint32 n_rows);
void gb_measure_merge (const GbMeasure *measure, GbPartial *total, const GbPartial *part);
GbValue gb_measure_finish (const GbMeasure *measure, const GbPartial *total);
