/* The cells of the rows that a table shows, read a page of lines at a time. Thread-safe. */
#pragma once

#include "model/engine/gb-slice.h"

typedef struct GbRowPages GbRowPages;

/* Sets @rows to the row of each of @count lines from @first on, or to G_MAXUINT32 if the line is no row. */
typedef void (*GbLineRowsFunc) (guint32 first, guint32 count, guint32 *rows, gconstpointer user_data);

/* @slice must outlive it. A column may be NULL. */
GbRowPages *gb_row_pages_new (const GbSlice *slice, const GbColumn *const *columns, guint n_columns,
                              guint32 n_lines, GbLineRowsFunc func, gconstpointer user_data);
void gb_row_pages_free (GbRowPages *pages);
/* Empty if it cannot be read. */
gint64 gb_row_pages_read (GbRowPages *pages, guint32 line, guint column);
/* Fails if any cell could not be read. */
gboolean gb_row_pages_check (GbRowPages *pages, GError **error);
