/* Which stacks of which rows a question about code is on, and what each row weighs. */
#pragma once

#include "model/engine/gb-pass.h"
#include "model/profile/gb-plan.h"

typedef struct
{
  GbSlice *slice;
  const GbColumn *stack;  /* folded as the preset says */
  const GbColumn *amount; /* NULL counts the rows */
  GbFormat format;        /* of the amounts */
  gboolean skips_idle;
} GbWeightedStacks;

/* All but the slice: the first stack key of @plan, or else the table's own stack, and the first sum that is
 * no share. FALSE if there is no stack. */
gboolean gb_weighted_stacks_choose (GbWeightedStacks *stacks, const GbPlan *plan);

/* "Stack, by Weight (in view) (ms)" */
char *gb_weighted_stacks_describe (const GbWeightedStacks *stacks);

/* Adds each row's amount to @sums at its cell in @key, or at @count if that is empty. With @only_if_empty,
 * just the rows count that have no cell in that column. */
gboolean gb_weighted_stacks_sum (const GbWeightedStacks *stacks, const GbColumn *key,
                                 const GbColumn *only_if_empty, gint64 *sums, guint32 count,
                                 GCancellable *cancellable, GError **error);
