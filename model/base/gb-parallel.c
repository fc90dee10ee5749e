#include "model/base/gb-parallel.h"

#include "model/base/gb-platform.h"

/* Fewer items take less time than waking a worker. */
#define FEWEST_SHARED_ITEMS 20000

struct GbSubtask
{
  GbSubtaskFunc func;
  gpointer data;
  gint is_claimed;
  gboolean is_done;
};

typedef struct
{
  guint count;
  GbLoopFunc func;
  gpointer data;
  gint next_index;
  gint next_thread;
  gint has_stopped;
} Loop;

typedef enum
{
  RANK_USUAL = 0,
  RANK_WORKER = 10,
  RANK_BACKGROUND = 16,
} Rank;

static GThread *favoured_thread;
static _Thread_local Rank rank;
static GMutex done_lock;
static GCond subtask_done;

guint
gb_parallel_count_threads (void)
{
  static gsize count;

  if (g_once_init_enter (&count))
    {
      const char *wish = g_getenv ("GOLDBAR_THREADS");
      guint64 number = g_get_num_processors ();

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
      number = 1;
#endif
      if (wish != NULL)
        g_ascii_string_to_unsigned (wish, 10, 1, G_MAXUINT, &number, NULL);
      g_once_init_leave (&count, MIN (number, GB_MAX_THREADS));
    }
  return count;
}

static void
lower_rank (Rank lower)
{
  if (rank < lower)
    gb_platform_lower_thread_priority ((int) (rank = lower));
}

void
gb_parallel_favour_this_thread (void)
{
  g_atomic_pointer_set (&favoured_thread, g_thread_self ());
}

void
gb_parallel_step_back (void)
{
  const GThread *favoured = g_atomic_pointer_get (&favoured_thread);

  if (favoured != NULL && favoured != g_thread_self ())
    lower_rank (RANK_WORKER);
}

void
gb_parallel_enter_background (void)
{
  lower_rank (RANK_BACKGROUND);
}

static gboolean
claim_and_run (GbSubtask *subtask)
{
  if (!g_atomic_int_compare_and_exchange (&subtask->is_claimed, FALSE, TRUE))
    return FALSE;
  subtask->func (subtask->data);
  return TRUE;
}

static void
work (gpointer data, gpointer user_data)
{
  GbSubtask *subtask = data;

  gb_parallel_step_back ();
  if (claim_and_run (subtask))
    {
      g_mutex_lock (&done_lock);
      subtask->is_done = TRUE;
      g_cond_broadcast (&subtask_done);
      g_mutex_unlock (&done_lock);
    }
  g_atomic_rc_box_release (subtask);
}

static GThreadPool *
get_pool (void)
{
  static GThreadPool *pool;

  if (g_once_init_enter (&pool))
    g_once_init_leave (&pool,
                       g_thread_pool_new (work, NULL, (int) gb_parallel_count_threads (), FALSE, NULL));
  return pool;
}

GbSubtask *
gb_subtask_start (GbSubtaskFunc func, gpointer data)
{
  GbSubtask *subtask = g_atomic_rc_box_new (GbSubtask);

  *subtask = (GbSubtask){ func, data };
  if (gb_parallel_count_threads () > 1 && rank != RANK_BACKGROUND)
    g_thread_pool_push (get_pool (), g_atomic_rc_box_acquire (subtask), NULL);
  return subtask;
}

void
gb_subtask_finish (GbSubtask **subtask)
{
  if (*subtask == NULL)
    return;
  if (!claim_and_run (*subtask))
    {
      g_mutex_lock (&done_lock);
      while (!(*subtask)->is_done)
        g_cond_wait (&subtask_done, &done_lock);
      g_mutex_unlock (&done_lock);
    }
  g_atomic_rc_box_release (g_steal_pointer (subtask));
}

static void
run_loop (gpointer data)
{
  Loop *loop = data;
  const guint thread = g_atomic_int_add (&loop->next_thread, 1);

  while (!g_atomic_int_get (&loop->has_stopped))
    {
      const guint index = g_atomic_int_add (&loop->next_index, 1);

      if (index >= loop->count)
        return;
      if (!loop->func (index, thread, loop->data))
        g_atomic_int_set (&loop->has_stopped, TRUE);
    }
}

gboolean
gb_parallel_for_items (guint count, gsize n_items, GbLoopFunc func, gpointer data)
{
  const guint n_threads = n_items >= FEWEST_SHARED_ITEMS ? MIN (count, gb_parallel_count_threads ()) : 1;
  Loop loop = { count, func, data };
  GbSubtask *subtasks[GB_MAX_THREADS] = { 0 };

  for (guint i = 1; i < n_threads; i++)
    subtasks[i] = gb_subtask_start (run_loop, &loop);
  run_loop (&loop);
  for (guint i = 1; i < n_threads; i++)
    gb_subtask_finish (&subtasks[i]);
  return !loop.has_stopped;
}

gboolean
gb_parallel_for (guint count, GbLoopFunc func, gpointer data)
{
  return gb_parallel_for_items (count, G_MAXSIZE, func, data);
}
