/* The two pivots of a comparison, which group alike. Reference-counted; one thread at a time may open them.
 */
#pragma once

#include "model/analysis/compare/gb-compare-names.h"
#include "model/profile/gb-plan.h"

typedef enum
{
  GB_SIDE_BASELINE,
  GB_SIDE_COMPARISON,
  GB_N_SIDES
} GbSide;

/* "baseline", for scripts; and "Baseline", translated. */
const char *gb_side_get_name (GbSide side);
const char *gb_side_get_label (GbSide side);

typedef struct
{
  GbTrace *traces[GB_N_SIDES];
  GbRange ranges[GB_N_SIDES];
  GbPlan *plan;
  gboolean keeps_ids; /* rows are matched by their text as it is, ids and addresses included */
} GbCompareInput;

/* @to gets references of its own. Zeroed, an input is empty. */
void gb_compare_input_copy (GbCompareInput *to, const GbCompareInput *from);
void gb_compare_input_clear (GbCompareInput *input);
gboolean gb_compare_input_equal (const GbCompareInput *a, const GbCompareInput *b);

typedef struct
{
  GbCompareInput input;
  GbLayout layout; /* what gb_compare_columns_choose() leaves of the plan's */
  GPtrArray *thread_columns;
  GbPivot *pivots[GB_N_SIDES];
  GbCompareNames names[GB_N_SIDES];
  GHashTable
    *programs[GB_N_SIDES]; /* the processes in each range, by name and by title, as they are matched */
  GPtrArray *notes;        /* sentences on what was done to make the sides match */
} GbComparePair;

GbComparePair *gb_compare_pair_new (const GbCompareInput *input, GCancellable *cancellable, GError **error);
GbComparePair *gb_compare_pair_ref (GbComparePair *pair);
void gb_compare_pair_unref (GbComparePair *pair);

/* What a rate is divided by: the recorded part of the side's range, in nanoseconds. */
double gb_compare_pair_measure_length (const GbComparePair *pair, GbSide side);
/* Whether key @level names processes, and the one that matches as @match ran on both sides. */
gboolean gb_compare_pair_has_program (const GbComparePair *pair, guint level, const char *match);

/* As gb_compare_names_get(). */
void gb_compare_pair_name_node (const GbComparePair *pair, GbSide side, const GbNode *node, GString *name,
                                GString *match);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbComparePair, gb_compare_pair_unref)
