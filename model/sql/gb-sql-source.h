/* One table as one query reads it: over the full range, with cells turned into values that need no context.
 * Whatever fails leaves its error in the budget. */
#pragma once

#include "model/engine/gb-slice-arrays.h"
#include "model/sql/gb-sql-budget.h"
#include "model/table/gb-rows.h"
#include "model/table/gb-variant.h"

typedef struct GbSqlColumnState GbSqlColumnState;

typedef struct
{
  GbTrace *trace;
  const GbTable *table;
  GbSqlBudget *budget;
  GbForest *forest; /* for the batches of its scans */
  GbRows *rows;
  GbSlice *slice;
  GbSqlColumnState *columns;
} GbSqlSource;

/* It borrows all three. */
void gb_sql_source_init (GbSqlSource *source, GbTrace *trace, const GbTable *table, GbSqlBudget *budget);
void gb_sql_source_clear (GbSqlSource *source);

/* For a scan, which holds one chunk at a time. */
const GbRows *gb_sql_source_get_rows (GbSqlSource *source);
/* For passes. */
GbSlice *gb_sql_source_get_slice (GbSqlSource *source);
/* For random access: a cell for each row of source->slice. */
const gint64 *gb_sql_source_load (GbSqlSource *source, guint column);

/* An integer fits 64 bits. A text is valid until the next call for @column. */
gboolean gb_sql_source_convert (GbSqlSource *source, guint column, gint64 cell, GbVariant *value);
