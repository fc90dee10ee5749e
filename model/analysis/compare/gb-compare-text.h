/* A comparison in words and as CSV, for the window and the command line alike. */
#pragma once

#include "model/analysis/compare/gb-comparison.h"
#include "model/base/gb-data-writer.h"

/* "baseline", for scripts; and "Baseline", translated. */
const char *gb_figure_get_name (GbCompared figure);
const char *gb_figure_get_label (GbCompared figure);

/* For people, a difference and a percentage have their sign; for programs, all is in base units. */
void gb_compare_append_figure (GString *out, const GbComparison *comparison, const GbNode *row, guint field,
                               GbCompared figure, GbNotation notation);
/* "Weight (ms) per second", or "Size (B), Max". */
char *gb_compare_get_field_title (const GbComparison *comparison, guint field);
/* Its name, or what to call it if it has none. */
const char *gb_compare_row_get_label (const GbNode *row);
/* "new" or "gone", translated, for a row that is on one side only; else NULL. */
const char *gb_compare_row_get_mark (const GbNode *row);

/* The pair's notes, and sentences on what else may mislead: lost data, ranges of unequal length. */
GPtrArray *gb_compare_list_notes (const GbComparison *comparison);
/* Why there is nothing to show, or NULL if there is. */
char *gb_compare_explain_emptiness (const GbComparison *comparison);

/* A line stands alone: with the keys of the rows above it, and a stack as its whole path. */
void gb_compare_write_csv_header (GbDataWriter *csv, const GbComparison *comparison);
void gb_compare_write_csv_line (GbDataWriter *csv, const GbComparison *comparison, const GbNode *row);
