#include "model/analysis/findings/gb-ranking.h"

#include "model/base/gb-sort.h"

enum
{
  KEY,
  SUBKEY,
  AMOUNT,
  START,
  END,
  N_CELLS
};

typedef struct
{
  GbRanking *ranking;
  GbRange range;
  GbIdMap places; /* key -> index in the ranks + 1 */
} Count;

static void
add_amount (GbRank *rank, gint64 amount, GbRange when)
{
  gboolean is_first = rank->count++ == 0;

  rank->total = gb_add_saturating (rank->total, amount);
  rank->least = is_first ? amount : MIN (rank->least, amount);
  rank->extent = is_first ? when
                          : (GbRange){ MIN (rank->extent.start_ns, when.start_ns),
                                       MAX (rank->extent.end_ns, when.end_ns) };
  if (is_first || amount > rank->most)
    {
      rank->most = amount;
      rank->most_at = when;
    }
}

static void
add_row (const gint64 *cells, gpointer user_data)
{
  Count *count = user_data;
  GArray *ranks = count->ranking->ranks;

  if (cells[AMOUNT] == GB_NULL)
    return;

  guint32 *place = gb_id_map_slot (&count->places, gb_rank_identify (cells[KEY], cells[SUBKEY]));
  GbRange when = { CLAMP (cells[START], count->range.start_ns, count->range.end_ns),
                   CLAMP (cells[END], count->range.start_ns, count->range.end_ns) };

  if (*place == 0)
    *place = g_array_append_vals (ranks, &(GbRank){ cells[KEY], cells[SUBKEY] }, 1)->len;
  add_amount (&g_array_index (ranks, GbRank, *place - 1), cells[AMOUNT], when);
  add_amount (&count->ranking->all, cells[AMOUNT], when);
}

static int
compare_largest_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbRank *) b)->total, ((const GbRank *) a)->total);
}

GbRanking *
gb_ranking_new (GbRuleRun *run, const GbScope *scope, const char *key, const char *subkey, const char *amount)
{
  const GbColumn *amounts = gb_scope_get_column (scope, amount);
  GbSpan span = gb_table_get_span (scope->table, amounts);
  const GbColumn *const columns[N_CELLS] = { gb_scope_get_column (scope, key),
                                             gb_scope_get_column (scope, subkey), amounts, span.start,
                                             span.end };
  Count count = { g_new (GbRanking, 1), scope->range };

  *count.ranking = (GbRanking){ g_array_new (FALSE, FALSE, sizeof (GbRank)), { GB_NULL, GB_NULL } };
  gb_scan (run, scope, columns, N_CELLS, add_row, &count);
  gb_id_map_clear (&count.places);
  g_array_sort (count.ranking->ranks, compare_largest_first);
  return count.ranking;
}

void
gb_ranking_free (GbRanking *ranking)
{
  g_array_unref (ranking->ranks);
  g_free (ranking);
}

GbRank
gb_ranking_get (const GbRanking *ranking, guint place)
{
  return place < ranking->ranks->len ? g_array_index (ranking->ranks, GbRank, place)
                                     : (GbRank){ GB_NULL, GB_NULL };
}

GbRank
gb_rank_first (GbRuleRun *run, const GbScope *scope, const char *key, const char *amount)
{
  g_autoptr (GbRanking) ranking = gb_ranking_new (run, scope, key, NULL, amount);

  return gb_ranking_get (ranking, 0);
}
