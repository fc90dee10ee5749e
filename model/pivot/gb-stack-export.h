/* A pivot as the list of its distinct stacks, each with its amount: what other profile viewers read. A stack
 * is a row's keys from the first on, a tree key giving a frame for each step of its walk. */
#pragma once

#include "model/base/gb-data-writer.h"
#include "model/pivot/gb-pivot.h"

typedef enum
{
  GB_STACKS_FOLDED,     /* "a;b;c 12", a line each */
  GB_STACKS_SPEEDSCOPE, /* speedscope's JSON, with one sampled profile */
} GbStackFormat;

/* The amounts are those of gb_layout_find_additive() for @layout, which groups as the pivot's does, in the
 * cells' own units. Stacks with an amount of 0 or less are left out, and so is [Root]. */
gboolean gb_stack_export_write (GbPivot *pivot, const GbLayout *layout, GbStackFormat format,
                                const char *title, GbDataWriter *json, GError **error);
