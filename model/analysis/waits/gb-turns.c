#include "config.h"

#include "model/analysis/waits/gb-turns.h"

#include "model/base/gb-sort.h"

#define FEWEST_PASSES 3
/* Of a thread's turns in which it wakes any. */
#define LEAST_PASSED_SHARE 0.6
/* Of its waiting, the share that other such threads must end. */
#define LEAST_MUTUAL_SHARE 0.8
/* A wait for a lock lasts for the turns of the others. Threads on a queue pass the turn on at once. */
#define MOST_WAIT_PER_TURN 64
#define MOST_ROUNDS 64

typedef struct
{
  const GbHandOver *turn; /* the wait that began it; NULL before the first */
  const GbHandOver *wake; /* the last in that turn */
  guint n_wakes;
  guint n_passes;
  guint n_others;
  double held_ns;
  double waited_ns;
  double mutual_ns;
  gboolean takes_turns;
} Taker;

typedef struct
{
  GbIdMap places;
  GArray *all;
} Takers;

/* Valid until the next call. */
static Taker *
get_taker (Takers *takers, gint64 thread)
{
  guint32 *place = gb_id_map_slot (&takers->places, thread);

  if (*place == 0)
    *place = g_array_set_size (takers->all, takers->all->len + 1)->len;
  return &g_array_index (takers->all, Taker, *place - 1);
}

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbHandOver *) a)->range.end_ns, ((const GbHandOver *) b)->range.end_ns);
}

static void
end_turn (Taker *taker)
{
  if (taker->turn == NULL || taker->n_wakes == 0)
    return;
  taker->held_ns += (double) (taker->wake->range.end_ns - taker->turn->range.end_ns);
  if (taker->n_wakes == 1 && taker->wake->thread != taker->turn->waker)
    taker->n_passes++;
  else
    taker->n_others++;
}

static void
count_turns (Takers *takers, const GArray *waits)
{
  for (guint i = 0; i < waits->len; i++)
    {
      const GbHandOver *wait = &g_array_index (waits, GbHandOver, i);
      Taker *taker = get_taker (takers, wait->waker);

      taker->wake = wait;
      taker->n_wakes++;
      taker = get_taker (takers, wait->thread);
      end_turn (taker);
      taker->turn = wait;
      taker->n_wakes = 0;
      taker->waited_ns += (double) gb_range_length (wait->range);
    }
  for (guint i = 0; i < takers->all->len; i++)
    {
      Taker *taker = &g_array_index (takers->all, Taker, i);

      end_turn (taker);
      taker->takes_turns = taker->n_passes >= FEWEST_PASSES &&
                           taker->n_passes >= LEAST_PASSED_SHARE * (taker->n_passes + taker->n_others) &&
                           taker->waited_ns <= MOST_WAIT_PER_TURN * taker->held_ns;
    }
}

/* Returns whether it dropped any. */
static gboolean
drop_outsiders (Takers *takers, const GArray *waits)
{
  gboolean has_dropped = FALSE;

  for (guint i = 0; i < waits->len; i++)
    {
      const GbHandOver *wait = &g_array_index (waits, GbHandOver, i);

      if (get_taker (takers, wait->waker)->takes_turns)
        get_taker (takers, wait->thread)->mutual_ns += (double) gb_range_length (wait->range);
    }
  for (guint i = 0; i < takers->all->len; i++)
    {
      Taker *taker = &g_array_index (takers->all, Taker, i);
      const gboolean is_outsider = taker->mutual_ns < LEAST_MUTUAL_SHARE * taker->waited_ns;

      has_dropped |= taker->takes_turns && is_outsider;
      taker->takes_turns &= !is_outsider;
      taker->mutual_ns = 0;
    }
  return has_dropped;
}

void
gb_turns_find_threads (GArray *waits, GbIdMap *threads)
{
  g_autoptr (GArray) all = g_array_new (FALSE, TRUE, sizeof (Taker));
  Takers takers = { .all = all };
  gsize position = 0;

  g_array_sort (waits, compare_ends);
  count_turns (&takers, waits);
  for (guint round = 0; round < MOST_ROUNDS && drop_outsiders (&takers, waits); round++)
    continue;
  for (const GbIdMapEntry *entry; (entry = gb_id_map_next (&takers.places, &position)) != NULL;)
    if (g_array_index (all, Taker, entry->value - 1).takes_turns)
      *gb_id_map_slot (threads, entry->key) = TRUE;
  gb_id_map_clear (&takers.places);
}
