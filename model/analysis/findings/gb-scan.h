/* One pass over the rows of a scope. */
#pragma once

#include "model/analysis/findings/gb-rule-run.h"
#include "model/engine/gb-pass.h"

#define GB_SCAN_MAX_COLUMNS 8

/* In place of a column's name: the stored id of the row's own thread. */
#define GB_OWN_THREAD "(thread)"

/* The table must have it. NULL for no @name. */
const GbColumn *gb_scope_get_column (const GbScope *scope, const char *name);

/* @cells has one for each column. */
typedef void (*GbScanFunc) (const gint64 *cells, gpointer user_data);

/* A column may be NULL, and its cells are then empty. Rows come in the table's own order. */
void gb_scan (GbRuleRun *run, const GbScope *scope, const GbColumn *const *columns, guint n_columns,
              GbScanFunc func, gpointer user_data);

/* The same a block at a time, which is quicker. @wanted, if it is not NULL, drops rows on all cores first. */
void gb_scan_blocks (GbRuleRun *run, const GbScope *scope, const GbLabeler *wanted,
                     const GbColumn *const *columns, guint n_columns, GbBlockFunc func, gpointer user_data);
/* For work on all cores, as gb_pass_run() does it. Rows with the label 0 are to be ignored. */
void gb_scan_in_parallel (GbRuleRun *run, const GbScope *scope, GbAddFunc add, GbMergeFunc merge,
                          gpointer user_data);

/* Sizes come from the trace, and may be anything. */
static inline gint64
gb_add_saturating (gint64 a, gint64 b)
{
  gint64 sum;

  return __builtin_add_overflow (a, b, &sum) ? (b > 0 ? G_MAXINT64 : -G_MAXINT64) : sum;
}
