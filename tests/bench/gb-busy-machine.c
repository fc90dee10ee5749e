/* With 3 million switches it lasts 48 s, and has 16 million events and about 750,000 distinct stacks. */
#include "tests/bench/gb-big-trace.h"
#include "tests/etl/gb-kernel-events.h"

#define N_PROCESSES 100
#define THREADS_PER_PROCESS 20
#define N_THREADS (N_PROCESSES * THREADS_PER_PROCESS)
#define N_LIBRARIES 24
#define N_DRIVERS 8
#define N_KEYS 16384
#define MAX_FRAMES 40
#define IMAGE_BYTES G_GUINT64_CONSTANT (0x400000)
#define PROGRAM_BASE G_GUINT64_CONSTANT (0x7ff600000000)
#define LIBRARY_BASE G_GUINT64_CONSTANT (0x7ff900000000)
#define DRIVER_BASE G_GUINT64_CONSTANT (0xfffff80000000000)
#define SWITCH_PERIOD_NS 16000

typedef struct
{
  guint64 frames[MAX_FRAMES + 1];
} Stack;

typedef struct
{
  GbBigTrace *trace;
  Stack *cached;              /* NULL unless stacks are logged by key */
  guint32 threads[N_THREADS]; /* the first ones are on the CPUs */
} Machine;

static guint32
get_pid (guint32 thread)
{
  return 1000 + thread / THREADS_PER_PROCESS * 4;
}

static guint32
get_tid (guint32 thread)
{
  return 5000 + thread * 4;
}

static void
describe_machine (GbBigTrace *trace, GbLifetimeOpcode opcode)
{
  gb_write_process (trace->writer, gb_big_trace_tick (trace, 0), opcode, 4, "System");
  for (guint32 i = 0; i < N_DRIVERS; i++)
    {
      g_autofree char *name = i == 0 ? g_strdup ("ntoskrnl.exe") : g_strdup_printf ("driver%u.sys", i);

      gb_write_image (trace->writer, gb_big_trace_tick (trace, 0), opcode, 0, DRIVER_BASE + i * IMAGE_BYTES,
                      IMAGE_BYTES, name);
    }
  for (guint32 thread = 0; thread < N_THREADS; thread++)
    {
      for (guint32 i = 0; thread % THREADS_PER_PROCESS == 0 && i <= N_LIBRARIES; i++)
        {
          g_autofree char *name = i == 0 ? g_strdup_printf ("service%u.exe", thread / THREADS_PER_PROCESS)
                                         : g_strdup_printf ("library%u.dll", i);

          if (i == 0)
            gb_write_process (trace->writer, gb_big_trace_tick (trace, 0), opcode, get_pid (thread), name);
          gb_write_image (trace->writer, gb_big_trace_tick (trace, 0), opcode, get_pid (thread),
                          i == 0 ? PROGRAM_BASE : LIBRARY_BASE + i * IMAGE_BYTES, IMAGE_BYTES, name);
        }
      gb_write_thread (trace->writer, gb_big_trace_tick (trace, 0), opcode,
                       &(GbWrittenThread){ get_pid (thread), get_tid (thread), "", PROGRAM_BASE + 0x1000 });
    }
}

/* Stacks from one @origin share their callers, and branch in the last @n_varied frames. */
static Stack
make_stack (GbBigTrace *trace, guint64 origin, gboolean is_kernel, guint n_varied)
{
  guint64 state = gb_big_trace_mix (origin);
  Stack stack = { { 0 } };

  for (guint i = is_kernel ? 6 + state % 8 : 14 + state % 26; i-- > 0;)
    {
      state = gb_big_trace_mix (state + (i < n_varied && gb_big_trace_roll (trace, 4) == 0));
      stack.frames[i] = 0x1025 + (state >> 20) % 8000 * 0x100 +
                        (is_kernel        ? DRIVER_BASE + state % N_DRIVERS * IMAGE_BYTES
                         : state % 3 == 0 ? PROGRAM_BASE
                                          : LIBRARY_BASE + (1 + (state >> 8) % N_LIBRARIES) * IMAGE_BYTES);
    }
  return stack;
}

static void
log_half (const Machine *machine, GbMoment event, guint32 thread, const Stack *stack)
{
  GbBigTrace *trace = machine->trace;
  const GbStackOwner owner = { event.time_ns, get_pid (thread), get_tid (thread) };
  const guint64 key = gb_big_trace_mix (stack->frames[0] + 3 * stack->frames[1]) % N_KEYS;
  /* Taken either way, so that times do not depend on the encoding. */
  const GbMoment eviction = gb_big_trace_tick (trace, event.cpu);

  if (machine->cached == NULL)
    {
      gb_write_stack (trace->writer, gb_big_trace_tick (trace, event.cpu), owner, stack->frames);
      return;
    }
  if (machine->cached[key].frames[0] != 0 && memcmp (&machine->cached[key], stack, sizeof *stack) != 0)
    gb_write_stack_definition (trace->writer, eviction, FALSE, key, machine->cached[key].frames);
  machine->cached[key] = *stack;
  gb_write_stack_key (trace->writer, gb_big_trace_tick (trace, event.cpu), owner,
                      stack->frames[0] >= DRIVER_BASE, key);
}

static void
log_wait_stack (const Machine *machine, GbMoment event, guint32 thread)
{
  const guint64 site = get_pid (thread) * G_GUINT64_CONSTANT (64) + gb_big_trace_roll (machine->trace, 16);
  const Stack kernel = make_stack (machine->trace, site % 12 + 1, TRUE, 4);
  const Stack user = make_stack (machine->trace, site, FALSE, 5);

  log_half (machine, event, thread, &kernel);
  log_half (machine, event, thread, &user);
}

static void
log_sample (const Machine *machine, guint32 cpu)
{
  const guint32 thread = machine->threads[cpu];
  const guint64 site =
    get_pid (thread) * G_GUINT64_CONSTANT (64) + 32 + gb_big_trace_roll (machine->trace, 16);
  const Stack stack = make_stack (machine->trace, site, FALSE, 10);
  const GbMoment at = gb_big_trace_tick (machine->trace, cpu);

  gb_write_sample (machine->trace->writer, at, get_tid (thread), stack.frames[0], 8 * 8);
  log_half (machine, at, thread, &stack);
}

static void
log_switch (Machine *machine, guint32 cpu, guint32 n_cpus)
{
  GbBigTrace *trace = machine->trace;
  const guint32 place = n_cpus + gb_big_trace_roll (trace, N_THREADS - n_cpus);
  const guint32 leaving = machine->threads[cpu];
  const guint32 entering = machine->threads[place];
  GbMoment at;

  if (gb_big_trace_roll (trace, 10) < 6)
    {
      at = gb_big_trace_tick (trace, cpu);
      gb_write_readying (trace->writer, at, get_tid (entering), FALSE);
      log_wait_stack (machine, at, leaving);
    }
  at = gb_big_trace_tick (trace, cpu);
  gb_write_switch (trace->writer, at,
                   &(GbWrittenSwitch){ get_tid (entering), get_tid (leaving), 5, 6, 8, 8 });
  log_wait_stack (machine, at, entering);
  machine->threads[cpu] = entering;
  machine->threads[place] = leaving;
}

void
gb_busy_machine_write (GbBigTrace *trace, guint32 n_cpus, gboolean caches_stacks, guint64 n_switches)
{
  g_autofree Stack *cached = caches_stacks ? g_new0 (Stack, N_KEYS) : NULL;
  Machine machine = { trace, cached };

  for (guint32 i = 0; i < N_THREADS; i++)
    machine.threads[i] = i * 7 % N_THREADS;
  describe_machine (trace, GB_OPCODE_OPENING_RUNDOWN);
  gb_write_sample_period (trace->writer, gb_big_trace_tick (trace, 0), (gint64) n_cpus * 4 * SWITCH_PERIOD_NS,
                          0);

  const gint64 start_ns = trace->now_ns;

  for (guint64 i = 0; i < n_switches; i++)
    {
      trace->now_ns = start_ns + (gint64) i * SWITCH_PERIOD_NS;
      if (i % 4 == 0)
        log_sample (&machine, i / 4 % n_cpus);
      log_switch (&machine, gb_big_trace_roll (trace, n_cpus), n_cpus);
      gb_big_trace_drain (trace, i);
    }
  describe_machine (trace, GB_OPCODE_CLOSING_RUNDOWN);
  for (guint32 key = 0; cached != NULL && key < N_KEYS; key++)
    if (cached[key].frames[0] != 0)
      gb_write_stack_definition (trace->writer, (GbMoment){ 0, trace->now_ns }, TRUE, key,
                                 cached[key].frames);
}
