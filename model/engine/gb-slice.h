/* The rows of a table that are in view and pass the filter. It holds one bit for each row and no cells: those
 * are read in passes (gb-pass.h). Reference-counted. Once its rows are chosen, any thread may run a pass. */
#pragma once

#include <gio/gio.h>

#include "model/query/gb-query.h"
#include "model/table/gb-forest.h"
#include "model/table/gb-format.h"
#include "model/table/gb-rows.h"

typedef struct
{
  const GbQuery *query;   /* NULL keeps every row */
  gboolean keep;          /* the matching rows, or the others */
  const char *parameters; /* of a derived table; may be NULL */
} GbFilter;

#define GB_WORDS_PER_CHUNK ((GB_CHUNK_ROWS + 63) / 64)

typedef struct
{
  GbTrace *trace;
  const GbTable *table;
  GbRange range;
  GbRows *source;
  GbForest *forest;

  gboolean is_chosen;
  GbFilter filter; /* borrowed, and only until then */
  guint32 n_rows;
  guint32 n_rows_in_view;     /* before the filter */
  guint32 *chunk_counts;      /* of its rows */
  guint8 *has_only_long_rows; /* for each chunk */
  guint64 identity; /* of the table and the filter, if passes may reuse their work on a chunk; else 0 */
  guint64 *marks;   /* GB_WORDS_PER_CHUNK for each chunk */

  GHashTable *arrays; /* gb-slice-arrays.h */
} GbSlice;

GbSlice *gb_slice_new (GbTrace *trace, const GbTable *table, GbRange range, GbFilter filter,
                       GCancellable *cancellable, GError **error);
/* Its first pass chooses the rows on the way, which spares a pass. If that fails or stops, the slice is of no
 * use. */
GbSlice *gb_slice_new_unchosen (GbTrace *trace, const GbTable *table, GbRange range, GbFilter filter,
                                GCancellable *cancellable, GError **error);
/* For a program in which the user zooms: from now on, passes over a table of at least @n_chunks keep what
 * they have made of each chunk in the memory cache (GbReuse). */
void gb_slice_allow_reuse (guint n_chunks);
/* A hash of @column and @seed. It is 0 if @seed is, or if the cells of a row that is wholly in view may
 * change. */
guint64 gb_column_identify (const GbColumn *column, guint64 seed);
/* Those of the rows of @slice that @rows names, each once. */
GbSlice *gb_slice_new_listed (const GbSlice *slice, const guint32 *rows, guint32 n_rows);
GbSlice *gb_slice_ref (GbSlice *slice);
void gb_slice_unref (GbSlice *slice);

/* From here on, a row is its number in the whole table. */
gboolean gb_slice_has_row (const GbSlice *slice, guint32 row);
/* The slice must have one. */
guint32 gb_slice_get_last_row (const GbSlice *slice);
/* Fills @cells with @n_rows for each column. The rows may come in any order. A NULL column has empty cells,
 * and so has a row that the table lacks. */
gboolean gb_slice_read_rows (const GbSlice *slice, const guint32 *rows, guint32 n_rows,
                             const GbColumn *const *columns, guint n_columns, gint64 *cells, GError **error);
gboolean gb_slice_read_cell (const GbSlice *slice, const GbColumn *column, guint32 row, gint64 *cell,
                             GError **error);
/* Appends a value of @column, whose cells have been read. It knows the column's tree. */
void gb_slice_append_value (const GbSlice *slice, const GbColumn *column, const GbFormat *format,
                            GbValue value, GbNotation notation, GString *out);
/* The recorded time of all CPUs in view: what a CPU share is a share of. */
double gb_slice_get_cpu_time_ns (const GbSlice *slice);

/* All the rows of @table that need no parameters. */
gboolean gb_table_count_rows (const GbTable *table, GbTrace *trace, guint32 *count, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSlice, gb_slice_unref)
