/* A pivot's lines as delimited text. */
#pragma once

#include "model/base/gb-data-writer.h"
#include "model/session/gb-view.h"

/* One CSV line that stands alone: with the keys of the rows above it, and a stack as its whole path. */
void gb_view_csv_write_line (GbDataWriter *csv, const GbPivot *pivot, const GbLayout *layout,
                             const GbLine *line);

/* The lines of @view as CSV, in the units that it shows; a comparison as `diff` writes it. Any thread may
 * call it. */
void gb_view_csv_write (const GbView *view, GbDataWriter *csv);

/* The selected lines as they look, under a header, with tabs between the cells. NULL if there are none. */
char *gb_view_copy_selection (const GbView *view, const GbSelection *selection, guint32 most_lines,
                              guint32 *n_selected);
