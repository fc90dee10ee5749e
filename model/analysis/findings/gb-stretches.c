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
  KEY,
  AMOUNT,
  START,
  END,
  N_CELLS
};

typedef struct
{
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
spread_row (const gint64 *cells, gpointer user_data)
{
  const Steps *steps = user_data;
  gsize place = gb_id_map_get (&steps->places, gb_rank_identify (cells[KEY], GB_NULL));

  if (place == 0 || cells[AMOUNT] <= 0 || cells[START] == GB_NULL || cells[END] == GB_NULL)
    return;

  GbRange when = { MAX (cells[START], steps->range.start_ns), MIN (cells[END], steps->range.end_ns) };
  double rate = MIN (gb_ratio (cells[AMOUNT], gb_range_length (when)), 1);
  double *amounts = steps->amounts + (place - 1) * steps->n_steps;

  for (gsize i = (when.start_ns - steps->range.start_ns) / steps->step_ns;
       i < steps->n_steps && get_step (steps, i).start_ns < when.end_ns; i++)
    amounts[i] += rate * (double) gb_range_overlap (get_step (steps, i), when.start_ns, when.end_ns);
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
  Steps steps = { scope->range, MAX (LEAST_STEP_NS, (length_ns + MOST_STEPS - 1) / MOST_STEPS) };
  double least_total_ns = level * (double) least_ns * DIP_COST / (DIP_COST + 1);
  guint n_keys = 0;

  for (; n_keys < MOST_KEYS && (double) gb_ranking_get (ranking, n_keys).total >= least_total_ns; n_keys++)
    *gb_id_map_slot (&steps.places, gb_rank_identify (gb_ranking_get (ranking, n_keys).key, GB_NULL)) =
      n_keys + 1;
  if (n_keys == 0)
    return stretches;

  const GbColumn *amounts = gb_scope_get_column (scope, amount);
  GbSpan span = gb_table_get_span (scope->table, amounts);

  steps.n_steps = (length_ns + steps.step_ns - 1) / steps.step_ns;
  steps.amounts = g_new0 (double, n_keys *steps.n_steps);
  gb_scan (run, scope,
           (const GbColumn *const[]){ gb_scope_get_column (scope, key), amounts, span.start, span.end },
           N_CELLS, spread_row, &steps);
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
