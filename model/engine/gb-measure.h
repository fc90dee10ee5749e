/* Aggregates one column over a list of a slice's rows. Empty cells are skipped: their sum and longest
 * duration are 0, and otherwise their average, minimum and maximum are empty. Count counts rows. */
#pragma once

#include "model/engine/gb-slice.h"
#include "model/table/gb-format.h"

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
  gboolean is_all_ones;
} GbMeasure;

/* An aggregate of some rows that can be merged with that of others. Zeroed, it is that of none. */
typedef struct
{
  GbInt128 amount;
  guint64 n_cells;
  double fraction; /* what the real numbers among variants add to the amount */
} GbPartial;

#define GB_FETCH_DISTANCE 24

/* The cell of row @index of @rows. A group's cells lie far apart, so a later one is fetched meanwhile. */
static inline gint64
gb_measure_fetch (const gint64 *cells, const guint32 *rows, gsize index, gsize n_rows)
{
  __builtin_prefetch (&cells[rows[MIN (index + GB_FETCH_DISTANCE, n_rows - 1)]]);
  return cells[rows[index]];
}

gboolean gb_measure_init (GbMeasure *measure, GbSlice *slice, const GbColumn *column, GbAggregate aggregate,
                          GCancellable *cancellable, GError **error);

/* In the cells' own units: a share is not yet divided. With no aggregate, only a single row has a value, or a
 * text that all the rows share. */
GbValue gb_measure_compute (const GbMeasure *measure, const guint32 *rows, guint32 n_rows);

/* Whether its result is the number of rows, which needs no cell. */
static inline gboolean
gb_measure_counts_rows (const GbMeasure *measure)
{
  return measure->aggregate == GB_AGGREGATE_COUNT ||
         (measure->aggregate == GB_AGGREGATE_SUM && measure->is_all_ones);
}

gboolean gb_measure_can_merge (const GbMeasure *measure);
GbPartial gb_measure_gather (const GbMeasure *measure, const guint32 *rows, guint32 n_rows);
/* One result for each stretch of @rows between two @firsts. */
void gb_measure_gather_runs (const GbMeasure *measure, const guint32 *rows, const guint32 *firsts,
                             guint32 n_runs, GbPartial *partials);
/* Adds each row to the one of @partials that @row_runs names. */
void gb_measure_scatter (const GbMeasure *measure, const guint32 *rows, const guint32 *row_runs,
                         guint32 n_rows, GbPartial *partials);
void gb_measure_merge (const GbMeasure *measure, GbPartial *total, const GbPartial *part);
GbValue gb_measure_finish (const GbMeasure *measure, const GbPartial *total);
