/* A column of the user's own labels: each (label, query) of a preset's column tags the rows that it matches.
 */
#pragma once

#include "model/profile/gb-preset.h"

#define GB_ANNOTATION_GUID "2818954f-2d30-5569-4510-dade0a5a605c"
#define GB_ANNOTATION_OPTIONS "AnnotationsOptionsParameter"

gboolean gb_preset_column_is_annotation (const GbPresetColumn *column);

/* The same column for the same definition, which lives for ever, as the tables' own do. */
const GbColumn *gb_annotation_get_column (const GbPresetColumn *column, const GbTable *table);
/* Why some of its labels are never given; NULL if all can be, or if @column is no annotation. */
const char *gb_annotation_get_fault (const GbColumn *column);
