/* Trace File and Computer, which every table has beside its own columns. They are found by name in any
 * recording, and are offered in one that was joined from several files. */
#pragma once

#include "model/table/gb-rows.h"

#define GB_N_ORIGIN_COLUMNS 2

extern const GbColumn gb_origin_columns[GB_N_ORIGIN_COLUMNS];
/* The index of the row's file among those of gb-joined.h; empty if nothing tells. */
extern const GbColumn gb_column_file_index;

/* In a joined trace, gives each empty cell the start or the end of the files that its row is from. */
void gb_batch_fill_with_ends_of_files (GbBatch *batch, gboolean is_end, gint64 *cells);

/* An @index past the table's own columns is one of those two. */
static inline const GbColumn *
gb_table_get_column (const GbTable *table, guint index)
{
  return index < table->n_columns ? &table->columns[index] : &gb_origin_columns[index - table->n_columns];
}

/* How many of those are worth listing for @trace. */
guint gb_table_count_offered_columns (const GbTable *table, const GbTrace *trace);

/* A share of time, which has a compute_for, is the same for any computer. */
static inline gboolean
gb_column_is_share_of_computer (const GbColumn *column, const GbTrace *trace)
{
  return column->type == GB_TYPE_CPU_SHARE && column->compute_for == NULL && gb_trace_mixes_cpus (trace);
}

/* These two are for a trace that mixes the CPUs of several computers. A cell of a CPU share is there scaled,
 * so that as a part of the CPU time of all computers it is the share that it has of its own. */
void gb_batch_scale_shares (GbBatch *batch, const gint64 *times, gint64 *cells);
/* A chart divides by the CPU time of each moment, not of the view: it multiplies a cell of @file by this. */
double gb_batch_find_chart_scale (GbBatch *batch, gint64 file);
/* The coverage of the CPUs of @file's computer. */
const GbCoverage *gb_trace_get_coverage_of_file (const GbTrace *trace, gint64 file);

/* For a table's derive function, if @trace shows several files: calls it again for each file alone, so that
 * no event is paired with one of another file, and puts the rows together. */
GbRows *gb_rows_derive_by_file (const GbTable *table, GbTrace *trace, const char *parameters,
                                GCancellable *cancellable, GError **error);
