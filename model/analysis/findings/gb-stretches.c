#include "model/analysis/findings/gb-stretches.h"

#include <math.h>

#include "model/base/gb-sort.h"

#define LEAST_STEP_NS (100 * GB_NS_PER_MS)
#define MOST_STEPS 2000
/* Only this many of the largest keys are kept, which bounds the memory at 16 MB. */
#define MOST_KEYS 1024
/* One step below the level cancels this many steps that reach it. */
#define DIP_COST 4

enum
{
  AMOUNT,
  START,
  END,
  N_CELLS
};

typedef struct
{
  GbLabeler labeler; /* gives a row the place of its key */
  const GbColumn *key;
  const GbColumn *amount;
  GbRange range;
  gint64 step_ns;
  gsize n_steps;
  GbIdMap places; /* of the keys, from 1 */
  double *amounts;
} Steps;

static GbRange
get_step (const Steps *steps, gsize index)
{
  gint64 start_ns = steps->range.start_ns + (gint64) index * steps->step_ns;

  return (GbRange){ start_ns, MIN (start_ns + steps->step_ns, steps->range.end_ns) };
}

static void
label_by_key (const GbLabeler *labeler, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const Steps *steps = (const Steps *) labeler;
  const gint64 *keys = steps->key != NULL ? gb_batch_get (batch, steps->key) : NULL;
  const gint64 *amounts = gb_batch_get (batch, steps->amount);

  for (guint32 i = 0; i < batch->n_rows; i++)
    labels[i] =
      labels[i] != 0 && amounts[i] > 0
        ? gb_id_map_get (&steps->places, gb_rank_identify (keys != NULL ? keys[i] : GB_NULL, GB_NULL))
        : 0;
}

static gboolean
spread_rows (const GbBlock *block, gpointer user_data)
{
  const Steps *steps = user_data;
  gsize last = 0;

  for (guint32 row = 0; row < block->n_rows; row++)
    {
      const gint64 amount_ns = block->cells[AMOUNT][row];
      const GbRange when = { MAX (block->cells[START][row], steps->range.start_ns),
                             MIN (block->cells[END][row], steps->range.end_ns) };
      double *amounts = steps->amounts + (block->labels[row] - 1) * steps->n_steps;

      if (block->cells[START][row] == GB_NULL || when.end_ns <= when.start_ns)
        continue;
      /* Most rows lie within the step of the row before. */
      if (when.start_ns >= get_step (steps, last).start_ns && when.end_ns <= get_step (steps, last).end_ns)
        {
          amounts[last] += (double) MIN (amount_ns, gb_range_length (when));
          continue;
        }

      const double rate = MIN (gb_ratio (amount_ns, gb_range_length (when)), 1);

      for (gsize i = (when.start_ns - steps->range.start_ns) / steps->step_ns;
           i < steps->n_steps && get_step (steps, i).start_ns < when.end_ns; last = i++)
        amounts[i] += rate * (double) gb_range_overlap (get_step (steps, i), when.start_ns, when.end_ns);
    }
  return TRUE;
}

/* The run of steps with the best score, by Kadane's method. */
static GbStretch
find_best (const Steps *steps, const double *amounts, double level)
{
  GbStretch best = { 0 };
  gint64 best_score = 0;
  gint64 score = 0;
  gsize first = 0;
  double amount = 0;

  for (gsize i = 0; i < steps->n_steps; i++)
    {
      GbRange step = get_step (steps, i);

      if (score <= 0)
        {
          first = i;
          score = 0;
          amount = 0;
        }
      score += amounts[i] >= level * (double) gb_range_length (step) ? 1 : -DIP_COST;
      amount += amounts[i];
      if (score > best_score)
        {
          best_score = score;
          best.range = (GbRange){ get_step (steps, first).start_ns, step.end_ns };
          best.amount_ns = llround (MIN (amount, (double) GB_TIME_LIMIT));
        }
    }
  return best;
}

static int
compare_largest_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbStretch *) b)->amount_ns, ((const GbStretch *) a)->amount_ns);
}

GArray *
gb_stretches_find (GbRuleRun *run, const GbScope *scope, const char *key, const char *amount, double level,
                   gint64 least_ns)
{
  GArray *stretches = g_array_new (FALSE, FALSE, sizeof (GbStretch));
  gint64 length_ns = gb_range_length (scope->range);

  if (length_ns < least_ns)
    return stretches;

  g_autoptr (GbRanking) ranking = gb_ranking_new (run, scope, key, NULL, amount);
  Steps steps = { { label_by_key },
                  gb_scope_get_column (scope, key),
                  gb_scope_get_column (scope, amount),
                  scope->range,
                  MAX (LEAST_STEP_NS, (length_ns + MOST_STEPS - 1) / MOST_STEPS) };
  double least_total_ns = level * (double) least_ns * DIP_COST / (DIP_COST + 1);
  guint n_keys = 0;

  for (; n_keys < MOST_KEYS && (double) gb_ranking_get (ranking, n_keys).total >= least_total_ns; n_keys++)
    *gb_id_map_slot (&steps.places, gb_rank_identify (gb_ranking_get (ranking, n_keys).key, GB_NULL)) =
      n_keys + 1;
  if (n_keys == 0)
    return stretches;

  const GbSpan span = gb_table_get_span (scope->table, steps.amount);

  steps.n_steps = (length_ns + steps.step_ns - 1) / steps.step_ns;
  steps.amounts = g_new0 (double, n_keys *steps.n_steps);
  gb_scan_blocks (run, scope, &steps.labeler, (const GbColumn *const[]){ steps.amount, span.start, span.end },
                  N_CELLS, spread_rows, &steps);
  for (guint i = 0; i < n_keys; i++)
    {
      GbStretch best = find_best (&steps, steps.amounts + i * steps.n_steps, level);

      best.key = gb_ranking_get (ranking, i).key;
      best.total_ns = gb_ranking_get (ranking, i).total;
      if (gb_range_length (best.range) >= least_ns)
        g_array_append_val (stretches, best);
    }
  g_free (steps.amounts);
  gb_id_map_clear (&steps.places);
  g_array_sort (stretches, compare_largest_first);
  return stretches;
}

void
gb_stretches_offer_processes (GbRuleRun *run, const GbScope *scope, const char *key, const char *amount,
                              double level, gint64 least_ns, GbStretchFunc func)
{
  g_autoptr (GArray) stretches = gb_stretches_find (run, scope, key, amount, level, least_ns);

  for (guint i = 0, n_suspects = 0; i < stretches->len && n_suspects < GB_MOST_SUSPECTS; i++)
    {
      const GbStretch *stretch = &g_array_index (stretches, GbStretch, i);
      const char *process = gb_say_name (run, stretch->key);

      if (gb_rule_run_is_process (run, stretch->key) && gb_rule_run_wants (run, process, stretch->range))
        {
          func (run, stretch, process);
          n_suspects++;
        }
    }
}
