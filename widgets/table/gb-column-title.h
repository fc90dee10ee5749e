/* What a column's header says. */
#pragma once

#include "model/session/gb-view.h"

/* The second line, such as "Sum · ms"; may be empty. */
char *gb_column_title_write_detail (const GbView *view, guint field);
/* For a narrow column: the bytes of its name that stay in the first line. The rest takes the place of @detail
 * if that is empty, or if the rest is "(in view)". 0 if it has no such form. */
gsize gb_column_title_find_break (const GbField *field, const char *detail);
/* The second line of that form, which keeps the unit of @detail. */
char *gb_column_title_write_rest (const GbField *field, const char *detail);
/* 1 if @field sorts the rows first, 2 if it is the next to, and 0 if it does not sort them. */
guint gb_column_title_get_sort_rank (const GbLayout *layout, guint field);
/* The width of the arrow for @rank, and of the number that all but the first have. */
int gb_column_title_measure_arrow (guint rank);
/* Its help, and how the visible time bears on it. */
char *gb_column_title_explain (const GbView *view, guint field);
