#include "import/core/gb-scheduler.h"

#include "model/base/gb-sort.h"

/* A thread can be readied from another CPU while it is still on its way off its own. */
#define EARLY_READYING_NS (100 * GB_NS_PER_US)
#define MAX_TIED_EVENTS 64

enum
{
  TIME,
  WAITS,
  READY,
  RUN,
  THREAD,
  CPU,
  STACK,
  READIER,
  READY_STACK,
  READYING,
  PREVIOUS,
  ENTRY,
  NEXT,
  OLD_THREAD,
  OLD_RUN,
  OLD,
  N_COLUMNS
};

static const char *const columns[] = { "time",  "waits",      "ready",       "run",      "thread",   "cpu",
                                       "stack", "readier",    "ready_stack", "readying", "previous", "entry",
                                       "next",  "old_thread", "old_run",     "old",      NULL };

typedef struct
{
  gint64 cells[N_COLUMNS];
} Row;

typedef enum
{
  UNSEEN,
  ON_CPU,
  OFF_CPU,
  UNKNOWN, /* its run was broken, or it ended */
} Location;

typedef struct
{
  GbThreadLife life;
  gboolean is_described;
  Location where;
  guint32 cpu;
  gint64 left_ns;
  guint32 departure;
  guint32 leaving_stack;
  GbSchedulerEvent readying; /* if its is_readying is set */
} Thread;

/* A row is written when its run ends. */
typedef struct
{
  gboolean has_switched;
  gboolean is_running;
  guint32 thread;
  gint64 last_run_ns;
  Row row;
} Cpu;

typedef struct
{
  GbSchedulerEvent event;
  gboolean is_begun; /* the readying, or the leaving half of the switch, has been applied */
} Tied;

struct GbScheduler
{
  GbDefectCounts *defect_counts;
  GbChunkWriter *rows;
  GbChunkWriter *edges;
  gint64 start_ns;
  gboolean has_switches;
  GArray *gaps; /* by start */
  guint n_gaps_reached;
  GArray *doubtful; /* the GbRanges that the gaps cover */
  GArray *threads;
  Cpu cpus[GB_MAX_CPUS];
  Tied tied[MAX_TIED_EVENTS];
  guint n_tied;
};

static int
compare_gaps (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbGap *) a)->range.start_ns, ((const GbGap *) b)->range.start_ns);
}

GbScheduler *
gb_scheduler_new (GbTraceBuilder *builder, gint64 start_ns, const GArray *gaps)
{
  GbScheduler *scheduler = g_new0 (GbScheduler, 1);

  scheduler->defect_counts = builder->defect_counts;
  scheduler->rows = gb_chunk_writer_new (builder->writer, GB_SWITCH_TABLE, columns);
  scheduler->edges = gb_chunk_writer_new (builder->writer, GB_SWITCH_EDGE_TABLE, columns);
  scheduler->start_ns = start_ns;
  scheduler->gaps = g_array_copy ((GArray *) gaps);
  scheduler->doubtful = g_array_new (FALSE, FALSE, sizeof (GbRange));
  g_array_sort (scheduler->gaps, compare_gaps);
  for (guint i = 0; i < gaps->len; i++)
    gb_ranges_append (scheduler->doubtful, g_array_index (scheduler->gaps, GbGap, i).range);
  scheduler->threads = g_array_new (FALSE, TRUE, sizeof (Thread));
  for (guint i = 0; i < GB_MAX_CPUS; i++)
    scheduler->cpus[i].thread = GB_NO_ID;
  return scheduler;
}

void
gb_scheduler_free (GbScheduler *scheduler)
{
  gb_chunk_writer_close (scheduler->rows);
  gb_chunk_writer_close (scheduler->edges);
  g_array_unref (scheduler->threads);
  g_array_unref (scheduler->gaps);
  g_array_unref (scheduler->doubtful);
  g_free (scheduler);
}

void
gb_scheduler_describe_thread (GbScheduler *scheduler, guint32 thread, GbThreadLife life)
{
  g_array_set_size (scheduler->threads, MAX (scheduler->threads->len, thread + 1));
  g_array_index (scheduler->threads, Thread, thread).life = life;
  g_array_index (scheduler->threads, Thread, thread).is_described = TRUE;
}

void
gb_scheduler_describe_cpu (GbScheduler *scheduler, guint32 cpu, guint32 thread)
{
  scheduler->cpus[cpu].thread = thread;
}

/* NULL for a thread that has no single state, such as the idle thread. */
static Thread *
find_thread (const GbScheduler *scheduler, guint32 id)
{
  Thread *thread = id < scheduler->threads->len ? &g_array_index (scheduler->threads, Thread, id) : NULL;

  return thread != NULL && thread->is_described && !thread->life.is_on_every_cpu ? thread : NULL;
}

/* Cell by cell: a copy of a row that was just built would stall the processor. */
static inline void
begin_row (Row *row, guint32 thread, gint64 time_ns)
{
  gint64 *cells = row->cells;

  cells[TIME] = time_ns;
  cells[THREAD] = gb_id_to_cell (thread);
  cells[WAITS] = cells[READY] = cells[RUN] = cells[CPU] = cells[STACK] = GB_NULL;
  cells[READIER] = cells[READY_STACK] = cells[OLD_THREAD] = cells[OLD_RUN] = GB_NULL;
  cells[READYING] = cells[PREVIOUS] = cells[ENTRY] = cells[NEXT] = cells[OLD] = 0;
}

static gint64
or_zero (gint64 cell)
{
  return cell != GB_NULL ? cell : 0;
}

static void
write_row (GbChunkWriter *rows, const Row *row)
{
  const gint64 *cells = row->cells;

  gb_chunk_writer_add (rows, cells,
                       (GbRange){ cells[TIME] - or_zero (cells[READY]) - or_zero (cells[WAITS]),
                                  cells[TIME] + or_zero (cells[RUN]) });
}

/* Writes @like as a row that has only @part, which is WAITS, READY or RUN. */
static void
write_edge (const GbScheduler *scheduler, const Row *like, guint part, GbRange range, GbSwitchEdge edge)
{
  Row row = *like;

  row.cells[WAITS] = row.cells[READY] = row.cells[RUN] = GB_NULL;
  row.cells[part] = gb_range_length (range);
  row.cells[TIME] = part == RUN ? range.start_ns : range.end_ns;
  row.cells[ENTRY] |= gb_bits_pack (GB_ENTRY_EDGE, edge);
  if (gb_range_length (range) > 0)
    write_row (scheduler->edges, &row);
}

/* The state that @thread is in from its start, or the recording's, to @end_ns. */
static void
write_first_state (const GbScheduler *scheduler, const Thread *thread, const Row *row, guint part,
                   gint64 end_ns, GbSwitchEdge edge)
{
  gint64 born_ns = MIN (thread->life.start_ns, end_ns);

  if (thread->life.start_ns == GB_NULL || born_ns < scheduler->start_ns)
    write_edge (scheduler, row, part, (GbRange){ scheduler->start_ns, end_ns },
                edge == GB_EDGE_AT_GAP ? edge : edge | GB_EDGE_OPEN_AT_START);
  else
    {
      write_edge (scheduler, row, WAITS, (GbRange){ scheduler->start_ns, born_ns }, GB_EDGE_NOT_STARTED);
      write_edge (scheduler, row, part, (GbRange){ born_ns, end_ns }, edge);
    }
}

/* Fills in what kept @thread off the CPUs until the row's time. */
static void
describe_absence (const Thread *thread, Row *row)
{
  gint64 *cells = row->cells;
  gint64 ready_ns = thread->readying.time_ns;

  if (thread->where == OFF_CPU)
    {
      cells[PREVIOUS] = thread->departure;
      if (cells[STACK] == GB_NULL)
        cells[STACK] = gb_id_to_cell (thread->leaving_stack);
      if (gb_departure_is_preemption (thread->departure))
        {
          cells[WAITS] = 0;
          cells[READY] = cells[TIME] - thread->left_ns;
          return;
        }
      ready_ns = thread->readying.is_readying ? MAX (ready_ns, thread->left_ns) : cells[TIME];
      cells[WAITS] = ready_ns - thread->left_ns;
    }
  if (!thread->readying.is_readying)
    return;
  cells[READY] = cells[TIME] - ready_ns;
  cells[READIER] = gb_id_to_cell (thread->readying.other);
  cells[READY_STACK] = gb_id_to_cell (thread->readying.stack);
  cells[READYING] = thread->readying.details;
}

static void
write_last_state (const GbScheduler *scheduler, guint32 id, const Thread *thread, gint64 end_ns,
                  GbSwitchEdge edge)
{
  Row row;

  begin_row (&row, id, end_ns);

  describe_absence (thread, &row);

  GbRange ready_range = { row.cells[TIME] - MAX (or_zero (row.cells[READY]), 0), row.cells[TIME] };
  GbSwitchEdge wait_edge = gb_range_length (ready_range) > 0 ? GB_EDGE_CLOSED : edge;

  /* A thread that was sampled but never switched ran the whole time. */
  if (thread->where == UNSEEN && thread->life.was_sampled)
    {
      write_first_state (scheduler, thread, &row, RUN, row.cells[TIME], edge);
      return;
    }
  if (thread->where == UNSEEN)
    write_first_state (scheduler, thread, &row, WAITS, ready_range.start_ns, wait_edge);
  else
    write_edge (scheduler, &row, WAITS, (GbRange){ thread->left_ns, ready_range.start_ns }, wait_edge);
  write_edge (scheduler, &row, READY, ready_range, edge);
}

/* If a gap lies between what is known of @thread and @time_ns, writes its state up to the gap, and forgets
 * it. */
static void
forget_across_gap (const GbScheduler *scheduler, guint32 id, Thread *thread, gint64 time_ns)
{
  if (G_LIKELY (scheduler->doubtful->len == 0) || thread->where == ON_CPU)
    return;

  /* The + 1 skips the gaps of a ring buffer, which end where the recorded span starts. */
  const gint64 since_ns =
    thread->where == OFF_CPU ? thread->left_ns : MAX (thread->life.start_ns, scheduler->start_ns + 1);
  const GbRange *gap =
    thread->where != UNKNOWN ? gb_ranges_find (scheduler->doubtful, (GbRange){ since_ns, time_ns }) : NULL;

  if (gap != NULL)
    {
      const gboolean was_readied = thread->readying.is_readying;

      thread->readying.is_readying &= thread->readying.time_ns < gap->start_ns;
      if (gap->start_ns > since_ns && (thread->where == OFF_CPU || !thread->life.was_sampled))
        write_last_state (scheduler, id, thread, gap->start_ns, GB_EDGE_AT_GAP);
      thread->readying.is_readying = was_readied;
      thread->where = UNKNOWN;
    }
  if (thread->readying.is_readying &&
      gb_ranges_find (scheduler->doubtful, (GbRange){ thread->readying.time_ns, time_ns }) != NULL)
    thread->readying.is_readying = FALSE;
}

static void
ready (GbScheduler *scheduler, const GbSchedulerEvent *event)
{
  Thread *thread = find_thread (scheduler, event->thread);

  if (thread != NULL)
    forget_across_gap (scheduler, event->thread, thread, event->time_ns);
  /* A thread whose stack was paged out is readied twice, and the first is the cause. */
  if (thread == NULL ||
      (thread->readying.is_readying && thread->where != ON_CPU && thread->readying.time_ns > thread->left_ns))
    return;
  thread->readying = *event;
  if (event->other == GB_NO_ID)
    thread->readying.other = scheduler->cpus[event->cpu].thread;
}

static void
abandon_run (GbScheduler *scheduler, Cpu *cpu)
{
  Thread *thread = find_thread (scheduler, cpu->thread);

  write_row (scheduler->rows, &cpu->row);
  cpu->is_running = FALSE;
  cpu->thread = GB_NO_ID;
  if (thread != NULL)
    {
      thread->where = UNKNOWN;
      thread->readying.is_readying = FALSE;
    }
}

static void
break_run (GbScheduler *scheduler, guint32 cpu_number, gint64 time_ns)
{
  abandon_run (scheduler, &scheduler->cpus[cpu_number]);
  gb_defect_counts_add (scheduler->defect_counts,
                        (GbDefect){ GB_DEFECT_BROKEN_SWITCH_CHAIN, 1, GB_NULL, cpu_number, time_ns });
}

static void
leave (GbScheduler *scheduler, const GbSchedulerEvent *event)
{
  Cpu *cpu = &scheduler->cpus[event->cpu];
  Thread *thread = find_thread (scheduler, event->other);

  cpu->last_run_ns = GB_NULL;
  if (cpu->is_running && cpu->thread != event->other)
    break_run (scheduler, event->cpu, event->time_ns);
  else if (cpu->is_running)
    {
      cpu->row.cells[RUN] = cpu->last_run_ns = event->time_ns - cpu->row.cells[TIME];
      cpu->row.cells[NEXT] = event->departure;
      write_row (scheduler->rows, &cpu->row);
      cpu->is_running = FALSE;
    }
  if (thread == NULL)
    return;
  if (thread->where == ON_CPU && thread->cpu != event->cpu)
    break_run (scheduler, thread->cpu, event->time_ns);
  if (thread->where == OFF_CPU)
    forget_across_gap (scheduler, event->other, thread, event->time_ns);
  if (thread->where == UNSEEN && !cpu->has_switched)
    {
      Row row;

      begin_row (&row, event->other, 0);

      row.cells[CPU] = event->cpu;
      write_first_state (scheduler, thread, &row, RUN, event->time_ns, GB_EDGE_CLOSED);
    }
  /* If the thread's switch-in is missing, its readying belongs to an earlier wait, so drop it. */
  thread->readying.is_readying &= thread->where != OFF_CPU;
  thread->where =
    gb_bits_unpack (GB_DEPARTURE_STATE, event->departure) == GB_THREAD_TERMINATED ? UNKNOWN : OFF_CPU;
  thread->left_ns = event->time_ns;
  thread->departure = event->departure;
  thread->leaving_stack = event->leaving_stack;
  thread->readying.is_readying &=
    thread->where == OFF_CPU && event->time_ns - thread->readying.time_ns <= EARLY_READYING_NS;
}

static void
enter (GbScheduler *scheduler, const GbSchedulerEvent *event)
{
  Cpu *cpu = &scheduler->cpus[event->cpu];
  Thread *thread = find_thread (scheduler, event->thread);
  gint64 *cells = cpu->row.cells;

  if (thread != NULL && thread->where == ON_CPU)
    break_run (scheduler, thread->cpu, event->time_ns);
  begin_row (&cpu->row, event->thread, event->time_ns);
  cells[CPU] = event->cpu;
  cells[STACK] = gb_id_to_cell (event->stack);
  cells[ENTRY] = event->details;
  cells[OLD_THREAD] = gb_id_to_cell (event->other);
  cells[OLD_RUN] = cpu->last_run_ns;
  cells[OLD] = event->departure;
  cpu->has_switched = cpu->is_running = TRUE;
  cpu->thread = event->thread;
  if (thread == NULL)
    return;
  forget_across_gap (scheduler, event->thread, thread, event->time_ns);
  describe_absence (thread, &cpu->row);
  if (thread->where == UNSEEN)
    write_first_state (scheduler, thread, &cpu->row, WAITS, cells[TIME] - or_zero (cells[READY]),
                       GB_EDGE_CLOSED);
  thread->where = ON_CPU;
  thread->cpu = event->cpu;
  thread->readying.is_readying = FALSE;
}

static void
begin (GbScheduler *scheduler, Tied *tied)
{
  if (!tied->is_begun)
    (tied->event.is_readying ? ready : leave) (scheduler, &tied->event);
  tied->is_begun = TRUE;
}

/* Events with one time come in any order across CPUs, but a thread leaves and is readied before it enters. */
static inline void
apply_tied (GbScheduler *scheduler)
{
  for (guint i = 0; i < scheduler->n_tied; i++)
    {
      const GbSchedulerEvent *event = &scheduler->tied[i].event;

      begin (scheduler, &scheduler->tied[i]);
      if (event->is_readying || event->only_leaves)
        continue;
      for (guint j = i + 1; j < scheduler->n_tied && find_thread (scheduler, event->thread) != NULL; j++)
        {
          const GbSchedulerEvent *later = &scheduler->tied[j].event;

          if (later->cpu != event->cpu &&
              (later->is_readying
                 ? later->thread == event->thread
                 : later->other == event->thread && scheduler->cpus[later->cpu].thread == event->thread))
            begin (scheduler, &scheduler->tied[j]);
        }
      enter (scheduler, event);
    }
  scheduler->n_tied = 0;
}

/* Ends the runs on the CPUs whose gaps start before @time_ns. */
static void
reach_gaps (GbScheduler *scheduler, gint64 time_ns)
{
  for (; scheduler->n_gaps_reached < scheduler->gaps->len; scheduler->n_gaps_reached++)
    {
      const GbGap *gap = &g_array_index (scheduler->gaps, GbGap, scheduler->n_gaps_reached);
      Cpu *cpu = &scheduler->cpus[gap->cpu];

      if (gap->range.start_ns >= time_ns)
        return;
      if (cpu->is_running)
        {
          cpu->row.cells[RUN] = MAX (gap->range.start_ns - cpu->row.cells[TIME], 0);
          cpu->row.cells[ENTRY] |= gb_bits_pack (GB_ENTRY_EDGE, GB_EDGE_AT_GAP);
          abandon_run (scheduler, cpu);
        }
      cpu->thread = GB_NO_ID;
      cpu->has_switched |= gap->kind != GB_GAP_OVERWRITTEN;
    }
}

void
gb_scheduler_add (GbScheduler *scheduler, const GbSchedulerEvent *event)
{
  gint64 time_ns =
    scheduler->n_tied > 0 ? MAX (event->time_ns, scheduler->tied[0].event.time_ns) : event->time_ns;

  if (scheduler->n_tied == MAX_TIED_EVENTS || time_ns != scheduler->tied[0].event.time_ns)
    {
      apply_tied (scheduler);
      if (G_UNLIKELY (scheduler->n_gaps_reached < scheduler->gaps->len))
        reach_gaps (scheduler, time_ns);
    }
  if (!event->is_readying && !scheduler->has_switches)
    {
      scheduler->start_ns = MAX (scheduler->start_ns, time_ns);
      scheduler->has_switches = TRUE;
    }
  Tied *tied = &scheduler->tied[scheduler->n_tied++];

  tied->event = *event;
  tied->event.time_ns = time_ns;
  tied->is_begun = FALSE;
}

void
gb_scheduler_finish (GbScheduler *scheduler, const gint64 *last_records_ns, gint64 end_ns)
{
  apply_tied (scheduler);
  reach_gaps (scheduler, end_ns);
  for (guint i = 0; i < GB_MAX_CPUS; i++)
    {
      Cpu *cpu = &scheduler->cpus[i];

      if (!cpu->is_running)
        continue;
      cpu->row.cells[RUN] = MAX (last_records_ns[i] - cpu->row.cells[TIME], 0);
      cpu->row.cells[ENTRY] |= gb_bits_pack (GB_ENTRY_EDGE, GB_EDGE_OPEN_AT_END);
      write_row (scheduler->rows, &cpu->row);
    }
  for (guint32 id = 0; scheduler->has_switches && id < scheduler->threads->len; id++)
    {
      Thread *thread = find_thread (scheduler, id);

      if (thread == NULL || (thread->where == UNSEEN && !thread->life.is_listed &&
                             !thread->life.was_sampled && !thread->readying.is_readying))
        continue;

      const gboolean has_ended = thread->life.end_ns != GB_NULL && thread->life.end_ns < end_ns;
      const gint64 last_ns = has_ended ? thread->life.end_ns : end_ns;

      forget_across_gap (scheduler, id, thread, last_ns);
      if (thread->where == OFF_CPU || thread->where == UNSEEN)
        write_last_state (scheduler, id, thread, last_ns, has_ended ? GB_EDGE_CLOSED : GB_EDGE_OPEN_AT_END);
    }
  gb_chunk_writer_flush (scheduler->rows);
  gb_chunk_writer_flush (scheduler->edges);
}
