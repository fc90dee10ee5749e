#include "model/analysis/findings/gb-ranking.h"

#include "model/base/gb-sort.h"

/* In a large map, places are fetched this many keys before they are needed. */
#define FETCH_DISTANCE 12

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
  GArray *ranks;
  GbIdMap places; /* key -> index in the ranks + 1 */
} Ranks;

typedef struct
{
  GbRange range;
  const GbColumn *columns[N_CELLS];
  Ranks all;
  Ranks chunks[GB_MAX_THREADS];
} Count;

static inline void
add_rank (GbRank *rank, const GbRank *part)
{
  if (rank->count == 0 || part->most > rank->most)
    {
      rank->most = part->most;
      rank->most_at = part->most_at;
    }
  rank->least = rank->count == 0 ? part->least : MIN (rank->least, part->least);
  rank->extent.start_ns =
    rank->count == 0 ? part->extent.start_ns : MIN (rank->extent.start_ns, part->extent.start_ns);
  rank->extent.end_ns =
    rank->count == 0 ? part->extent.end_ns : MAX (rank->extent.end_ns, part->extent.end_ns);
  rank->total = gb_add_saturating (rank->total, part->total);
  rank->count += part->count;
}

static inline GbRank *
find_rank (Ranks *ranks, gint64 key, gint64 subkey)
{
  guint32 *place = gb_id_map_slot (&ranks->places, gb_rank_identify (key, subkey));

  if (*place == 0)
    *place = g_array_append_vals (ranks->ranks, &(GbRank){ key, subkey }, 1)->len;
  return &g_array_index (ranks->ranks, GbRank, *place - 1);
}

static void
add_rows (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data)
{
  Count *count = user_data;
  const GbRange range = count->range;
  Ranks own = count->chunks[thread];
  const gint64 *cells[N_CELLS];
  gint64 empty[GB_BLOCK_ROWS];

  gb_batch_fill (batch, GB_NULL, empty);
  for (guint i = 0; i < N_CELLS; i++)
    cells[i] = count->columns[i] != NULL ? gb_batch_get (batch, count->columns[i]) : empty;
  if (own.ranks == NULL)
    own.ranks = g_array_new (FALSE, FALSE, sizeof (GbRank));
  for (guint32 i = 0; i < batch->n_rows; i++)
    if (labels[i] != 0 && cells[AMOUNT][i] != GB_NULL)
      {
        const guint32 later = MIN (i + FETCH_DISTANCE, batch->n_rows - 1);
        const gint64 amount = cells[AMOUNT][i];
        const GbRange when = { CLAMP (cells[START][i], range.start_ns, range.end_ns),
                               CLAMP (cells[END][i], range.start_ns, range.end_ns) };

        if (own.places.size > GB_BLOCK_ROWS)
          gb_id_map_prefetch (&own.places, gb_rank_identify (cells[KEY][later], cells[SUBKEY][later]));
        add_rank (find_rank (&own, cells[KEY][i], cells[SUBKEY][i]),
                  &(GbRank){ .total = amount, 1, amount, amount, when, when });
      }
  count->chunks[thread] = own;
}

static gboolean
merge_chunk (guint thread, gpointer user_data)
{
  Count *count = user_data;
  Ranks *own = &count->chunks[thread];

  for (guint i = 0; i < own->ranks->len; i++)
    {
      const GbRank *part = &g_array_index (own->ranks, GbRank, i);
      const GbRank *later =
        &g_array_index (own->ranks, GbRank, MIN (i + FETCH_DISTANCE, own->ranks->len - 1));

      gb_id_map_prefetch (&count->all.places, gb_rank_identify (later->key, later->subkey));
      add_rank (find_rank (&count->all, part->key, part->subkey), part);
    }
  g_array_set_size (own->ranks, 0);
  gb_id_map_empty (&own->places);
  return TRUE;
}

/* Takes @array. */
static GArray *
list_largest (GArray *array, guint most)
{
  const GbRank *ranks = (gconstpointer) array->data;
  g_autofree guint64 *keys = g_new (guint64, array->len + 1);
  g_autofree guint32 *sources = g_new (guint32, array->len + 1);
  GArray *largest = g_array_sized_new (FALSE, FALSE, sizeof (GbRank), MIN (array->len, most));

  for (guint32 i = 0; i < array->len; i++)
    {
      keys[i] = ~gb_sort_key_signed (ranks[i].total);
      sources[i] = i;
    }
  gb_sort_by_key (keys, sources, array->len);
  for (guint32 i = 0; i < MIN (array->len, most); i++)
    g_array_append_val (largest, ranks[sources[i]]);
  g_array_unref (array);
  return largest;
}

GbRanking *
gb_ranking_new_top (GbRuleRun *run, const GbScope *scope, const char *key, const char *subkey,
                    const char *amount, guint most)
{
  const GbColumn *amounts = gb_scope_get_column (scope, amount);
  const GbSpan span = gb_table_get_span (scope->table, amounts);
  GbRanking *ranking = g_new (GbRanking, 1);

  *ranking = (GbRanking){ g_array_new (FALSE, FALSE, sizeof (GbRank)), { GB_NULL, GB_NULL } };

  Count count = { scope->range,
                  { gb_scope_get_column (scope, key), gb_scope_get_column (scope, subkey), amounts,
                    span.start, span.end },
                  { ranking->ranks } };

  gb_scan_in_parallel (run, scope, add_rows, merge_chunk, &count);
  gb_id_map_clear (&count.all.places);
  for (Ranks *own = count.chunks; own < count.chunks + GB_MAX_THREADS; own++)
    {
      gb_id_map_clear (&own->places);
      g_clear_pointer (&own->ranks, g_array_unref);
    }
  for (guint i = 0; i < ranking->ranks->len; i++)
    add_rank (&ranking->all, &g_array_index (ranking->ranks, GbRank, i));
  ranking->ranks = list_largest (ranking->ranks, most);
  return ranking;
}

GbRanking *
gb_ranking_new (GbRuleRun *run, const GbScope *scope, const char *key, const char *subkey, const char *amount)
{
  return gb_ranking_new_top (run, scope, key, subkey, amount, G_MAXUINT);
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
  g_autoptr (GbRanking) ranking = gb_ranking_new_top (run, scope, key, NULL, amount, 1);

  return gb_ranking_get (ranking, 0);
}
