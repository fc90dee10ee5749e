#include "import/core/gb-linux-switches.h"

#include "import/core/gb-spool.h"

typedef struct
{
  gboolean has_events; /* of its own */
  gboolean had_broken_run;
  gboolean has_left;   /* and not entered since */
  gboolean ran_unseen; /* since it last left */
  gint64 left_ns;
} Thread;

/* A GbSchedulerEvent in a third of the room, as the scratch file costs more than all else that is done with
 * it. */
typedef struct
{
  guint32 delay_ns;         /* since the one before */
  guint32 bits;             /* a readying's details; of a switch, its departure, and above that its details */
  guint32 thread_and_flags; /* each of these two has 8 bits above a thread */
  guint32 other_and_cpu;
} Packed;

#define LOW_24_BITS 0xffffff
#define IS_READYING (1U << 24)
/* It does not fit, and is the next of `whole`. */
#define IS_APART (1U << 25)
#define UNPACKED_EVENTS 256

struct GbLinuxSwitches
{
  GbLinuxTasks *tasks;
  GbTraceBuilder *builder;
  GbSpool *packed;
  GbSpool *whole;
  gint64 spooled_ns;
  GArray *threads;
  gboolean has_waking;
  gboolean is_system_wide;
  gint64 last_event_ns[GB_MAX_CPUS];
  guint32 running[GB_MAX_CPUS];
  gint64 last_seen_ns[GB_MAX_CPUS]; /* of the running thread */
};

GbLinuxSwitches *
gb_linux_switches_new (GbLinuxTasks *tasks, GbTraceBuilder *builder)
{
  GbLinuxSwitches *switches = g_new0 (GbLinuxSwitches, 1);

  switches->tasks = tasks;
  switches->builder = builder;
  switches->packed = gb_spool_new (builder->options->cancellable, sizeof (Packed));
  switches->whole = gb_spool_new (builder->options->cancellable, sizeof (GbSchedulerEvent));
  switches->threads = g_array_new (FALSE, TRUE, sizeof (Thread));
  for (guint i = 0; i < GB_MAX_CPUS; i++)
    switches->running[i] = GB_NO_ID;
  return switches;
}

void
gb_linux_switches_free (GbLinuxSwitches *switches)
{
  gb_spool_free (switches->packed);
  gb_spool_free (switches->whole);
  g_array_unref (switches->threads);
  g_free (switches);
}

/* Valid until the next call. */
static inline Thread *
get_thread (const GbLinuxSwitches *switches, guint32 id)
{
  if (G_UNLIKELY (id >= switches->threads->len))
    g_array_set_size (switches->threads, id + 1);
  return &g_array_index (switches->threads, Thread, id);
}

__attribute__ ((always_inline)) static inline void
spool_event (GbLinuxSwitches *switches, GbSchedulerEvent event)
{
  const guint64 delay_ns = (guint64) event.time_ns - (guint64) switches->spooled_ns;
  const gboolean fits =
    delay_ns <= G_MAXUINT32 && (event.thread | event.other) <= LOW_24_BITS && event.cpu <= G_MAXUINT8 &&
    (event.stack & event.leaving_stack) == GB_NO_ID && !event.only_leaves &&
    (event.is_readying || (event.departure <= LOW_24_BITS && event.details <= G_MAXUINT8));
  guint64 number;

  if (!fits)
    *(GbSchedulerEvent *) gb_spool_add (switches->whole, &number) = event;
  *(Packed *) gb_spool_add (switches->packed, &number) =
    (Packed){ (guint32) delay_ns, event.is_readying ? event.details : event.departure | event.details << 24,
              !fits ? IS_APART : event.thread | (event.is_readying ? IS_READYING : 0),
              event.other | event.cpu << 24 };
  switches->spooled_ns = event.time_ns;
}

/* FALSE after the last. */
static inline gboolean
unspool_event (GbLinuxSwitches *switches, GbSchedulerEvent *event)
{
  const Packed *packed = gb_spool_next (switches->packed);
  const GbSchedulerEvent *whole =
    packed != NULL && (packed->thread_and_flags & IS_APART) != 0 ? gb_spool_next (switches->whole) : NULL;

  if (whole != NULL)
    *event = *whole;
  else if (packed == NULL || (packed->thread_and_flags & IS_APART) != 0)
    return FALSE;
  else
    {
      const gboolean is_readying = (packed->thread_and_flags & IS_READYING) != 0;

      *event = (GbSchedulerEvent){ (gint64) ((guint64) switches->spooled_ns + packed->delay_ns),
                                   packed->other_and_cpu >> 24,
                                   is_readying,
                                   packed->thread_and_flags & LOW_24_BITS,
                                   packed->other_and_cpu & LOW_24_BITS,
                                   GB_NO_ID,
                                   GB_NO_ID,
                                   is_readying ? 0 : packed->bits & LOW_24_BITS,
                                   is_readying ? packed->bits : packed->bits >> 24 };
    }
  switches->spooled_ns = event->time_ns;
  return TRUE;
}

static void
add_switch (GbLinuxSwitches *switches, const GbLinuxEvent *event, guint32 leaving)
{
  guint32 expected = switches->running[event->cpu];
  guint32 entering = gb_linux_tasks_find (switches->tasks, event->target, event->time_ns);
  Thread *left = get_thread (switches, leaving);

  left->has_left = TRUE;
  left->ran_unseen = FALSE;
  left->left_ns = event->time_ns;
  get_thread (switches, entering)->has_left = FALSE;
  get_thread (switches, entering)->ran_unseen = FALSE;
  if (expected != GB_NO_ID && expected != leaving)
    get_thread (switches, expected)->had_broken_run = TRUE;
  if (gb_bits_unpack (GB_DEPARTURE_STATE, event->departure) == GB_THREAD_TERMINATED)
    gb_linux_tasks_end (switches->tasks, leaving, event->time_ns, TRUE);
  switches->running[event->cpu] = entering;
  switches->last_seen_ns[event->cpu] = event->time_ns;
  spool_event (switches, (GbSchedulerEvent){ event->time_ns, event->cpu, FALSE, entering, leaving, GB_NO_ID,
                                             event->stack, event->departure, event->entry });
}

static void
add_half (GbLinuxSwitches *switches, const GbLinuxEvent *event, guint32 thread)
{
  const gboolean leaves = event->kind == GB_LINUX_LEAVE;

  switches->running[event->cpu] = leaves ? GB_NO_ID : thread;
  switches->last_seen_ns[event->cpu] = event->time_ns;
  spool_event (switches, (GbSchedulerEvent){ event->time_ns, event->cpu, FALSE, leaves ? GB_NO_ID : thread,
                                             leaves ? thread : GB_NO_ID, GB_NO_ID, GB_NO_ID, event->departure,
                                             .only_leaves = leaves });
}

static void
add_wake (GbLinuxSwitches *switches, const GbLinuxEvent *event, guint32 waker)
{
  /* sched_wakeup follows each sched_waking, often on the woken thread's CPU, where it names an unrelated
   * thread as the waker. */
  switches->has_waking |= event->kind == GB_LINUX_WAKING;
  if (event->kind == GB_LINUX_WAKEUP && switches->has_waking)
    return;

  guint32 woken = event->kind == GB_LINUX_WAKEUP_NEW
                    ? gb_linux_tasks_start (switches->tasks, event->target, GB_NO_ID, event->time_ns)
                    : gb_linux_tasks_find (switches->tasks, event->target, event->time_ns);
  gboolean is_interrupt =
    event->is_in_interrupt || gb_linux_tasks_get_tid (switches->tasks, waker) == GB_LINUX_IDLE_TID;

  spool_event (switches, (GbSchedulerEvent){ event->time_ns, event->cpu != GB_NO_ID ? event->cpu : 0, TRUE,
                                             woken, waker, event->stack, GB_NO_ID,
                                             .details = gb_bits_pack (GB_READYING_IN_DPC, is_interrupt) |
                                                        gb_bits_pack (GB_READYING_ON_LINUX, TRUE) });
}

inline void
gb_linux_switches_note_running (GbLinuxSwitches *switches, guint32 thread)
{
  Thread *running = get_thread (switches, thread);

  running->has_events = TRUE;
  running->ran_unseen = running->has_left;
}

/* Kernel threads, whose events appear only in a system-wide recording. */
static gboolean
is_kernels_own (const char *name)
{
  return name != NULL && (g_str_has_prefix (name, "swapper") || g_str_has_prefix (name, "kworker/") ||
                          g_str_has_prefix (name, "migration/"));
}

void
gb_linux_switches_set_system_wide (GbLinuxSwitches *switches)
{
  switches->is_system_wide = TRUE;
}

void
gb_linux_switches_add (GbLinuxSwitches *switches, const GbLinuxEvent *event, guint32 author)
{
  switches->is_system_wide = switches->is_system_wide || is_kernels_own (event->author_name);
  switches->last_event_ns[event->cpu != GB_NO_ID ? event->cpu : 0] = event->time_ns;
  gb_linux_switches_note_running (switches, author);
  if (gb_linux_switches_get_running (switches, event->cpu) == author)
    switches->last_seen_ns[event->cpu] = event->time_ns;
  if (event->kind == GB_LINUX_SWITCH)
    add_switch (switches, event, author);
  else if (event->kind == GB_LINUX_ENTER || event->kind == GB_LINUX_LEAVE)
    add_half (switches, event, author);
  else if (event->kind != GB_LINUX_OTHER)
    add_wake (switches, event, author);
}

void
gb_linux_switches_add_loss (GbLinuxSwitches *switches, const GbLinuxEvent *event)
{
  const guint32 cpu = event->cpu != GB_NO_ID ? event->cpu : 0;
  const GbGap gap = { cpu, GB_GAP_POSSIBLE, { switches->last_event_ns[cpu], event->time_ns } };

  if (event->time_ns != GB_NULL)
    g_array_append_val (switches->builder->gaps, gap);
}

guint32
gb_linux_switches_get_running (const GbLinuxSwitches *switches, guint32 cpu)
{
  return cpu != GB_NO_ID ? switches->running[cpu] : GB_NO_ID;
}

/* A thread that entered a CPU and then vanished, with no event of its own anywhere, was not being recorded.
 */
static gboolean
follows_only_some_threads (const GbLinuxSwitches *switches)
{
  for (guint32 id = 0; !switches->is_system_wide && id < switches->threads->len; id++)
    if (get_thread (switches, id)->had_broken_run && !get_thread (switches, id)->has_events)
      return TRUE;
  return FALSE;
}

static void
describe_threads (const GbLinuxSwitches *switches, GbScheduler *scheduler)
{
  gboolean is_partial = follows_only_some_threads (switches);

  gb_defect_counts_add_unplaced (switches->builder->defect_counts, GB_DEFECT_NOT_SYSTEM_WIDE, is_partial);
  for (guint32 id = 0; id < gb_linux_tasks_count (switches->tasks); id++)
    {
      const Thread *thread = get_thread (switches, id);
      GbThreadLife life = gb_linux_tasks_get_life (switches->tasks, id);

      /* Any event of the thread, not only a sample, shows that it ran. */
      life.was_sampled = thread->has_events;
      life.is_listed = TRUE;
      /* Its last wait ended, but nothing says when. */
      if (thread->ran_unseen)
        life.end_ns = thread->left_ns;
      /* The scheduler gives no states to a thread that is not described. */
      if (thread->has_events || !is_partial)
        gb_scheduler_describe_thread (scheduler, id, life);
    }
}

/* In a ring, the time from which all CPUs have events. */
static gint64
find_start (const GArray *gaps)
{
  gint64 start_ns = 0;

  for (guint i = 0; i < gaps->len; i++)
    if (g_array_index (gaps, GbGap, i).kind == GB_GAP_OVERWRITTEN)
      start_ns = MAX (start_ns, g_array_index (gaps, GbGap, i).range.end_ns);
  return start_ns;
}

gboolean
gb_linux_switches_finish (GbLinuxSwitches *switches, gint64 end_ns, GError **error)
{
  g_autoptr (GbScheduler) scheduler =
    gb_scheduler_new (switches->builder, find_start (switches->builder->gaps), switches->builder->gaps);
  GbSchedulerEvent events[UNPACKED_EVENTS];

  describe_threads (switches, scheduler);
  switches->spooled_ns = 0;
  /* Many at a time: a copy of an event that was just built would stall the processor. */
  for (guint count = UNPACKED_EVENTS; count == UNPACKED_EVENTS;)
    {
      for (count = 0; count < UNPACKED_EVENTS && unspool_event (switches, &events[count]);)
        count++;
      for (guint i = 0; i < count; i++)
        gb_scheduler_add (scheduler, &events[i]);
    }
  gb_scheduler_finish (scheduler, switches->last_seen_ns, end_ns);
  return gb_spool_check (switches->packed, error) && gb_spool_check (switches->whole, error);
}

guint32
gb_linux_pack_state (char letter)
{
  guint32 waiting = gb_bits_pack (GB_DEPARTURE_STATE, GB_THREAD_WAITING);

  switch (letter)
    {
    case 'R':
      return gb_bits_pack (GB_DEPARTURE_STATE, GB_THREAD_READY);
    case 'X':
    case 'Z':
      return gb_bits_pack (GB_DEPARTURE_STATE, GB_THREAD_TERMINATED);
    case 'S':
      return waiting | gb_bits_pack (GB_DEPARTURE_REASON, GB_REASON_INTERRUPTIBLE);
    case 'D':
      return waiting | gb_bits_pack (GB_DEPARTURE_REASON, GB_REASON_UNINTERRUPTIBLE);
    case 'I':
      return waiting | gb_bits_pack (GB_DEPARTURE_REASON, GB_REASON_IDLE_KERNEL_THREAD);
    case 'T':
    case 't':
      return waiting | gb_bits_pack (GB_DEPARTURE_REASON, GB_REASON_STOPPED);
    default:
      return waiting;
    }
}
