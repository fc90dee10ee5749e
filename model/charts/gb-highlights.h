/* The times that a preset's highlight rules tint. */
#pragma once

#include "model/charts/gb-series.h"

/* A color number, as an int, for each of @n_buckets equal parts of @view's range: that of the first of the
 * GbColorRules with a row there, or GB_COLOR_OFF. A row counts even if the filter of @view hides it. */
GBytes *gb_highlights_find (const GbSlice *view, const char *parameters, const GArray *rules, guint n_buckets,
                            GCancellable *cancellable, GError **error);
