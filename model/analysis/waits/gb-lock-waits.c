#include "model/analysis/waits/gb-lock-waits.h"

#include "model/analysis/waits/gb-turns.h"
#include "model/engine/gb-pass.h"
#include "model/table/gb-format.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-precise.h"
#include "model/trace/gb-system-code.h"
#include <glib/gi18n.h>

#define LOCK_FUNCTIONS                                                                                       \
  "!(.*(CriticalSection|AcquireSRWLock|ReleaseSRWLock|AcquireResource|ReleaseResource|AcquirePushLock|"      \
  "FastMutex|"                                                                                               \
  "ReleaseMutant|mutex_(timed)?lock|mutex_unlock|rwlock_|lll_lock_|rwsem_|Monitor(::|\\.)(Enter|Exit)|"      \
  "AwareLock::))"
#define SIGNAL_FUNCTIONS                                                                                     \
  "!(.*(ConditionVariable|condition_variable|cond_(timed|clock)?wait|cond_signal|cond_broadcast|barrier|"    \
  "ReleaseSemaphore|Monitor(::|\\.)(Wait|Pulse)|do_exit))"
/* Programs such as Python build their locks from these too. */
#define SEMAPHORE_FUNCTIONS "!.*sem_(post|wait)"
#define MOST_UNCLEAR_PROCESSES 8
#define LEAST_UNCLEAR_NS (500 * GB_NS_PER_MS)
/* Other frames than these, at the top of a stack, say nothing of the wait itself. */
#define MOST_FRAMES 24
/* Of the waiting at one place, the share that those who also wait there must end. */
#define LEAST_MUTUAL_SHARE 0.8

enum
{
  THREAD,
  WAKER,
  START,
  END,
  STACK,
  READY_STACK,
  REASON,
  SIGN,
  N_CELLS
};
enum
{
  IS_KNOWN = 1,
  NAMES_LOCK = 2,
  NAMES_SIGNAL = 4,
  NAMES_FUTEX = 8,
  NAMES_OWN_CODE = 16,
  NAMES_SEMAPHORE = 32
};
typedef enum
{
  SIGN_FUNCTION,
  SIGN_REASON,
  SIGN_MUTUAL,
  SIGN_TURNS,
  SIGN_NONE
} Sign;

typedef struct
{
  GbTrace *trace;
  GRegex *locks;
  GRegex *signals;
  GRegex *semaphores;
  const GbSystemCode *system;
  GbIdMap names;
  GbIdMap stacks; /* the same traits, by stored stack */
  GArray *waits;  /* N_CELLS each */
} Search;

static void
label_own_wakes (const GbLabeler *labeler, GbBatch *batch, guint32 *labels, gpointer *state)
{
  static const GbColumn process = { .from = &gb_switch_thread, .lookups = { GB_LOOKUP_THREAD_PROCESS } };
  static const GbColumn waker_process = { .from = &gb_switch_waker, .lookups = { GB_LOOKUP_THREAD_PROCESS } };
  const gint64 *own = gb_batch_get (batch, &process);
  const gint64 *other = gb_batch_get (batch, &waker_process);
  const gint64 *waits = gb_batch_get (batch, &gb_switch_waits);
  const gint64 *are_idle = gb_batch_get (batch, &gb_switch_idle_wait);

  for (guint32 i = 0; i < batch->n_rows; i++)
    labels[i] &= own[i] == other[i] && own[i] != GB_NULL && waits[i] > 0 && are_idle[i] == FALSE;
}

static guint32
read_name (Search *search, guint32 name)
{
  guint32 *traits = gb_id_map_slot (&search->names, name);

  if (*traits == 0)
    {
      const char *text = gb_strings_get (gb_trace_get_strings (search->trace), name);

      *traits =
        IS_KNOWN | (g_regex_match (search->locks, text, 0, NULL) ? NAMES_LOCK : 0) |
        (g_regex_match (search->signals, text, 0, NULL) ? NAMES_SIGNAL : 0) |
        (g_regex_match (search->semaphores, text, 0, NULL) ? NAMES_SEMAPHORE : 0) |
        (strstr (text, "futex") != NULL ? NAMES_FUTEX : 0) |
        (strchr ("?[", *text) == NULL && !gb_system_code_has (search->system, name) ? NAMES_OWN_CODE : 0);
    }
  return *traits;
}

static guint32
read_stack (Search *search, gint64 stack)
{
  guint32 *traits = gb_id_map_slot (&search->stacks, stack);
  gint64 node = stack;

  if (*traits != 0)
    return *traits;
  *traits = IS_KNOWN;
  if (!gb_trace_look_up (search->trace, GB_LOOKUP_STACK_NODE, &node, 1, NULL) || node == GB_NULL)
    return *traits;

  const GbTree *tree = gb_trace_get_stack_tree (search->trace);

  for (guint depth = 0; depth < MOST_FRAMES && node != GB_TREE_NONE; depth++, node = tree->parents[node])
    *traits |= read_name (search, tree->names[node]);
  return *traits;
}

static Sign
find_sign (Search *search, const gint64 *cells)
{
  const gint64 reason = cells[REASON];

  if (reason == GB_REASON_WR_RESOURCE || reason == GB_REASON_WR_PUSH_LOCK || reason == GB_REASON_WR_MUTEX ||
      reason == GB_REASON_WR_FAST_MUTEX || reason == GB_REASON_WR_GUARDED_MUTEX)
    return SIGN_REASON;
  if (cells[STACK] == GB_NULL ||
      (reason < GB_REASON_INTERRUPTIBLE && reason != GB_REASON_USER_REQUEST &&
       reason != GB_REASON_WR_KEYED_EVENT && reason != GB_REASON_WR_ALERT_BY_THREAD_ID))
    return SIGN_NONE;

  const guint32 own = read_stack (search, cells[STACK]);
  const guint32 both = own | read_stack (search, cells[READY_STACK]);

  if (both & NAMES_SIGNAL)
    return SIGN_NONE;
  if (both & NAMES_SEMAPHORE)
    return own & NAMES_FUTEX ? SIGN_TURNS : SIGN_NONE;
  if (own & NAMES_LOCK)
    return SIGN_FUNCTION;
  /* Without frame pointers a Linux stack ends in the C library, so that all waits seem to be at one place. */
  return reason < GB_REASON_INTERRUPTIBLE || (own & NAMES_FUTEX && own & NAMES_OWN_CODE) ? SIGN_MUTUAL
         : own & NAMES_FUTEX                                                             ? SIGN_TURNS
                                                                                         : SIGN_NONE;
}

static gboolean
add_waits (const GbBlock *block, gpointer user_data)
{
  Search *search = user_data;
  gint64 cells[N_CELLS];

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      for (guint column = 0; column < SIGN; column++)
        cells[column] = block->cells[column][i];
      if ((cells[SIGN] = find_sign (search, cells)) != SIGN_NONE)
        g_array_append_val (search->waits, cells);
    }
  return TRUE;
}

/* Whoever gets a lock later hands it on, to a thread that waits at the same place. A producer and its
 * consumer wait at different places, and who feeds a pool does not wait with its workers. */
static void
keep_mutual_waits (GArray *waits)
{
  gint64 (*all)[N_CELLS] = (gpointer) waits->data;
  g_autoptr (GArray) balances = g_array_new (FALSE, TRUE, sizeof (double));
  g_auto (GbIdMap) waiters = { 0 };
  g_auto (GbIdMap) places = { 0 };
  guint n_kept = 0;

  for (guint i = 0; i < waits->len; i++)
    *gb_id_map_slot (&waiters, gb_id_pair (all[i][THREAD], all[i][STACK])) = TRUE;
  for (guint i = 0; i < waits->len; i++)
    {
      guint32 *place = gb_id_map_slot (&places, all[i][STACK]);

      if (*place == 0)
        *place = g_array_set_size (balances, balances->len + 1)->len;
      g_array_index (balances, double, *place - 1) +=
        (double) (all[i][END] - all[i][START]) *
        (gb_id_map_get (&waiters, gb_id_pair (all[i][WAKER], all[i][STACK])) - LEAST_MUTUAL_SHARE);
    }
  for (guint i = 0; i < waits->len; i++)
    if (all[i][SIGN] != SIGN_MUTUAL ||
        g_array_index (balances, double, gb_id_map_get (&places, all[i][STACK]) - 1) >= 0)
      memmove (all[n_kept++], all[i], sizeof *all);
  g_array_set_size (waits, n_kept);
}

/* Adds those that it drops although their threads wake each other to @unclear_us, by process. */
static void
keep_turns (GArray *waits, GbTrace *trace, GbIdMap *unclear_us)
{
  gint64 (*all)[N_CELLS] = (gpointer) waits->data;
  g_autoptr (GArray) hand_overs = g_array_new (FALSE, FALSE, sizeof (GbHandOver));
  g_auto (GbIdMap) takers = { 0 };
  g_auto (GbIdMap) pairs = { 0 };
  guint n_kept = 0;

  for (guint i = 0; i < waits->len; i++)
    if (all[i][SIGN] == SIGN_TURNS)
      {
        g_array_append_vals (
          hand_overs, &(GbHandOver){ all[i][THREAD], all[i][WAKER], { all[i][START], all[i][END] } }, 1);
        ++*gb_id_map_slot (&pairs, gb_id_pair (all[i][THREAD], all[i][WAKER]));
      }
  gb_turns_find_threads (hand_overs, &takers);
  for (guint i = 0; i < waits->len; i++)
    if (all[i][SIGN] != SIGN_TURNS ||
        (gb_id_map_get (&takers, all[i][THREAD]) && gb_id_map_get (&takers, all[i][WAKER])))
      memmove (all[n_kept++], all[i], sizeof *all);
    else if (gb_id_map_get (&pairs, gb_id_pair (all[i][WAKER], all[i][THREAD])) > 1)
      {
        const gint64 owner = gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, all[i][THREAD]);
        guint32 *time_us = gb_id_map_slot (unclear_us, owner);

        *time_us = (guint32) MIN (*time_us + (all[i][END] - all[i][START]) / GB_NS_PER_US, G_MAXUINT32);
      }
  g_array_set_size (waits, n_kept);
}

/* Names the processes with the most, and takes them out of @unclear_us. NULL if none has much. */
static char *
explain_unclear_waits (GbTrace *trace, GbIdMap *unclear_us)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MOST_UNCLEAR_PROCESSES; i++)
    {
      GbIdMapEntry most = { 0 };
      gsize position = 0;

      for (const GbIdMapEntry *entry; (entry = gb_id_map_next (unclear_us, &position)) != NULL;)
        most = entry->value > most.value ? *entry : most;
      if (most.value * (gint64) GB_NS_PER_US < LEAST_UNCLEAR_NS)
        break;

      g_autofree char *time = gb_format_duration (most.value * (gint64) GB_NS_PER_US);

      g_string_append_printf (g_string_append (list, i > 0 ? ", " : ""), _ ("%s in %s"), time,
                              gb_strings_get (gb_trace_get_strings (trace), most.key));
      *gb_id_map_slot (unclear_us, most.key) = 1;
    }
  return list->len > 0
           ? g_strdup_printf (
               _ ("Threads also waited for each other on a futex or a semaphore: %s. Their stacks do not "
                  "tell whether that is a lock or a queue, so it is not counted as one."),
               list->str)
           : NULL;
}

GbRows *
gb_lock_waits_derive (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
                      GError **error)
{
  static const char *const names[N_CELLS] = { "thread", "waker",       "start",  "end",
                                              "stack",  "ready_stack", "reason", "sign" };
  static const GbColumn stack = { .stored = "stack" };
  static const GbColumn ready_stack = { .stored = "ready_stack" };
  static const GbColumn reason = { .from = &gb_switch_previous, .bits = GB_DEPARTURE_REASON };
  const GbColumn *const columns[SIGN] = {
    &gb_switch_thread, &gb_switch_waker, &gb_switch_start, &gb_switch_ready_start, &stack,
    &ready_stack,      &reason
  };
  g_autoptr (GbSlice) slice =
    gb_slice_new_unchosen (trace, &gb_table_precise, (GbRange){ -GB_TIME_LIMIT, GB_TIME_LIMIT },
                           (GbFilter){ 0 }, cancellable, error);
  g_autoptr (GRegex) locks = g_regex_new (LOCK_FUNCTIONS, G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) signals = g_regex_new (SIGNAL_FUNCTIONS, G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) semaphores = g_regex_new (SEMAPHORE_FUNCTIONS, G_REGEX_RAW, 0, NULL);
  g_autoptr (GArray) waits = g_array_new (FALSE, FALSE, N_CELLS * sizeof (gint64));
  g_autoptr (GbSystemCode) system = slice != NULL ? gb_system_code_get (trace, error) : NULL;
  Search search = { trace, locks, signals, semaphores, system, .waits = waits };
  const gboolean is_read = system != NULL && gb_pass_read (&(GbPass){ slice, &(GbLabeler){ label_own_wakes },
                                                                      .cancellable = cancellable },
                                                           columns, SIGN, add_waits, &search, error);

  gb_id_map_clear (&search.names);
  gb_id_map_clear (&search.stacks);
  if (!is_read || (waits->len > 0 && !gb_trace_look_up (trace, GB_LOOKUP_STACK_NODE, NULL, 0, error)))
    return NULL;
  g_auto (GbIdMap) unclear_us = { 0 };

  keep_turns (waits, trace, &unclear_us);

  keep_mutual_waits (waits);

  GbRows *rows = gb_rows_new (waits->len);

  rows->caption = explain_unclear_waits (trace, &unclear_us);

  for (gsize column = 0; column < N_CELLS; column++)
    {
      gint64 *cells = gb_rows_add_column (rows, names[column]);

      for (gsize i = 0; i < waits->len; i++)
        cells[i] = ((const gint64 *) (gconstpointer) waits->data)[i * N_CELLS + column];
    }
  return rows;
}
