/* The rows of a table that are in view and pass the filter, numbered from 0, with their columns as arrays.
 * Regrouping and sorting reuse it. One thread at a time may load columns; any may read those that are loaded.
 *
 * A slice that is narrowed from a base may borrow the base's numbers and cells, and then lists the rows that
 * it keeps. Loading a column of it counts as loading one of the base. */
#pragma once

#include <gio/gio.h>

#include "model/query/gb-query.h"
#include "model/table/gb-forest.h"
#include "model/table/gb-format.h"

typedef struct GbSlice GbSlice;

struct GbSlice
{
  GbTrace *trace;
  const GbTable *table;
  GbRange range;
  guint32 n_rows;         /* every row's number is below it */
  guint32 n_kept;         /* the same, unless it borrows */
  guint32 n_rows_in_view; /* before the filter */
  guint32 *table_rows;    /* each row's number in the whole table */
  GbSlice *base;          /* these two are NULL unless it borrows */
  guint32 *kept;
  GbRows *source;
  GHashTable *columns;
  GHashTable *view_columns; /* those whose cells depend on the range */
  GBytes *ones;             /* the cells of a count, which all slices of the trace share */
  guint8 *idle;
  GbForest *forest;
};

typedef struct
{
  const GbQuery *query;   /* NULL keeps every row */
  gboolean keep;          /* the matching rows, or the others */
  const char *parameters; /* of a derived table; may be NULL */
} GbFilter;

GbSlice *gb_slice_new (GbTrace *trace, const GbTable *table, GbRange range, GbFilter filter,
                       GCancellable *cancellable, GError **error);
/* @base has no filter, and its range holds @range. The filter's parameters is not read. */
GbSlice *gb_slice_narrow (GbSlice *base, GbRange range, GbFilter filter, GCancellable *cancellable,
                          GError **error);
GbSlice *gb_slice_ref (GbSlice *slice);
void gb_slice_unref (GbSlice *slice);

/* @index is below n_kept. */
static inline guint32
gb_slice_get_kept (const GbSlice *slice, guint32 index)
{
  return slice->kept != NULL ? slice->kept[index] : index;
}

/* Valid as long as @slice is. */
const gint64 *gb_slice_load (GbSlice *slice, const GbColumn *column, GCancellable *cancellable,
                             GError **error);

/* Loads several, which may include NULLs, in one pass: faster if they are computed from the same ones. */
gboolean gb_slice_load_all (GbSlice *slice, const GbColumn *const *columns, guint n_columns,
                            GCancellable *cancellable, GError **error);
/* NULL unless they are loaded, and the same in any range. */
const gint64 *gb_slice_peek (const GbSlice *slice, const GbColumn *column);
gboolean gb_slice_is_all_ones (const GbColumn *column);
/* The GbIdleness of each row, once any columns are loaded; NULL if none can be. */
const guint8 *gb_slice_get_idle (GbSlice *slice);

/* The same cells, which the slice does not keep, for g_free(). */
gint64 *gb_slice_read (const GbSlice *slice, const GbColumn *column, GCancellable *cancellable,
                       GError **error);

gboolean gb_slice_read_cell (const GbSlice *slice, const GbColumn *column, guint32 row, gint64 *cell,
                             GError **error);
/* Appends a value of @column, whose cells have been read. It knows the column's tree. */
void gb_slice_append_value (const GbSlice *slice, const GbColumn *column, const GbFormat *format,
                            GbValue value, GbNotation notation, GString *out);
/* The row that is @table_row of the whole table; FALSE if it is not in the slice. */
gboolean gb_slice_find_row (const GbSlice *slice, guint32 table_row, guint32 *row);

/* All the rows of @table that need no parameters. */
gboolean gb_table_count_rows (const GbTable *table, GbTrace *trace, guint32 *count, GError **error);

/* Its stored rows in @range, if they were spread evenly. It reads none. */
double gb_table_estimate_rows (const GbTable *table, const GbTrace *trace, GbRange range);

/* The recorded time of all CPUs in view: what a CPU share is a share of. */
double gb_slice_get_cpu_time_ns (const GbSlice *slice);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSlice, gb_slice_unref)
