#include "model/base/gb-parallel.h"

/* Fewer take less time than waking a worker. */
#define FEWEST_SHARED_ITEMS 20000

struct GbJob
{
  GbJobFunc func;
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

static GMutex done_lock;
static GCond job_done;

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

static gboolean
claim_and_run (GbJob *job)
{
  if (!g_atomic_int_compare_and_exchange (&job->is_claimed, FALSE, TRUE))
    return FALSE;
  job->func (job->data);
  return TRUE;
}

static void
work (gpointer data, gpointer user_data)
{
  GbJob *job = data;

  if (claim_and_run (job))
    {
      g_mutex_lock (&done_lock);
      job->is_done = TRUE;
      g_cond_broadcast (&job_done);
      g_mutex_unlock (&done_lock);
    }
  g_atomic_rc_box_release (job);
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

GbJob *
gb_job_start (GbJobFunc func, gpointer data)
{
  GbJob *job = g_atomic_rc_box_new (GbJob);

  *job = (GbJob){ func, data };
  if (gb_parallel_count_threads () > 1)
    g_thread_pool_push (get_pool (), g_atomic_rc_box_acquire (job), NULL);
  return job;
}

void
gb_job_finish (GbJob **job)
{
  if (*job == NULL)
    return;
  if (!claim_and_run (*job))
    {
      g_mutex_lock (&done_lock);
      while (!(*job)->is_done)
        g_cond_wait (&job_done, &done_lock);
      g_mutex_unlock (&done_lock);
    }
  g_atomic_rc_box_release (g_steal_pointer (job));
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
  GbJob *jobs[GB_MAX_THREADS] = { 0 };

  for (guint i = 1; i < n_threads; i++)
    jobs[i] = gb_job_start (run_loop, &loop);
  run_loop (&loop);
  for (guint i = 1; i < n_threads; i++)
    gb_job_finish (&jobs[i]);
  return !loop.has_stopped;
}

gboolean
gb_parallel_for (guint count, GbLoopFunc func, gpointer data)
{
  return gb_parallel_for_items (count, G_MAXSIZE, func, data);
}
