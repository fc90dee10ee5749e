/* A row is one fragment of a routine. Only a softirq can be interrupted, and only by a handler. */
#include "import/formats/lttng/gb-ctf-interrupts.h"

#include "import/core/gb-interrupt-rows.h"
#include "model/tables/gb-stored-resources.h"

/* If a softirq is interrupted more often, the later handlers count as its own time. */
#define MAX_PAUSES 14

typedef struct
{
  gboolean is_running;
  guint32 frame;
  guint32 vector;
  guint n_pauses;
  gint64 entered_ns;
} Routine;

typedef struct
{
  Routine handler;
  Routine softirq;
  GbRange pauses[MAX_PAUSES];
} Cpu;

struct GbCtfInterrupts
{
  GbCtfRows *rows;
  GbTableWriter *writer; /* NULL until the first row */
  Cpu cpus[GB_MAX_CPUS];
};

GbCtfInterrupts *
gb_ctf_interrupts_new (GbCtfRows *rows)
{
  GbCtfInterrupts *interrupts = g_new0 (GbCtfInterrupts, 1);

  interrupts->rows = rows;
  return interrupts;
}

static char *
name_routine (const GbCtfValue *name, guint32 vector)
{
  static const char *const softirqs[] = { "HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                          "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU" };

  if (name != NULL)
    return g_utf8_make_valid ((const char *) name->text.data, (gssize) name->text.size);
  return g_strdup (vector < G_N_ELEMENTS (softirqs) ? softirqs[vector] : "softirq");
}

static void
write_fragments (GbCtfInterrupts *interrupts, const GbCtfEvent *event, const Routine *routine, guint32 thread)
{
  const Cpu *cpu = &interrupts->cpus[event->cpu];
  const gboolean is_handler = routine == &cpu->handler;
  const GbCtfValue *result = gb_ctf_event_get (event, GB_CTF_RESULT);
  gint64 cells[GB_N_INTERRUPT_CELLS] = { [GB_INTERRUPT_KIND] =
                                           is_handler ? GB_ROUTINE_INTERRUPT : GB_ROUTINE_DPC,
                                         [GB_INTERRUPT_ROUTINE] = routine->frame,
                                         [GB_INTERRUPT_ADDRESS] = GB_NULL,
                                         [GB_INTERRUPT_CPU] = event->cpu,
                                         [GB_INTERRUPT_VECTOR] = is_handler ? routine->vector : GB_NULL,
                                         [GB_INTERRUPT_RETURNED] =
                                           result != NULL ? result->number != 0 : GB_NULL,
                                         [GB_INTERRUPT_MESSAGE] = GB_NULL,
                                         [GB_INTERRUPT_ENTERED] = routine->entered_ns,
                                         [GB_INTERRUPT_LEFT] = event->time_ns };
  gint64 exclusive_ns = 0;

  if (interrupts->writer == NULL)
    interrupts->writer = gb_table_writer_new (interrupts->rows->builder, &gb_interrupt_schema, NULL);
  for (guint i = 0; i <= routine->n_pauses; i++)
    {
      const GbRange fragment = { i > 0 ? cpu->pauses[i - 1].end_ns : routine->entered_ns,
                                 i < routine->n_pauses ? cpu->pauses[i].start_ns : event->time_ns };

      exclusive_ns += gb_range_length (fragment);
      cells[GB_INTERRUPT_FRAGMENT] = i + 1;
      cells[GB_INTERRUPT_EXCLUSIVE] = i == routine->n_pauses ? exclusive_ns : GB_NULL;
      gb_table_writer_add (interrupts->writer, fragment, (GbActor){ thread, GB_NO_ID }, cells);
    }
}

void
gb_ctf_interrupts_add (GbCtfInterrupts *interrupts, const GbCtfEvent *event, guint32 thread)
{
  const GbCtfMeaning meaning = event->kind->meaning;
  const GbCtfValue *irq = gb_ctf_event_get (event, GB_CTF_IRQ);
  const GbCtfValue *vector = irq != NULL ? irq : gb_ctf_event_get (event, GB_CTF_SOFTIRQ);

  if (event->cpu != GB_NO_ID && meaning == GB_CTF_SWITCH)
    gb_ctf_interrupts_lose_cpu (interrupts, event->cpu);
  if (event->cpu == GB_NO_ID || vector == NULL)
    return;

  Cpu *cpu = &interrupts->cpus[event->cpu];
  Routine *routine = irq != NULL ? &cpu->handler : &cpu->softirq;

  if (meaning == GB_CTF_INTERRUPT_ENTRY)
    {
      g_autofree char *name =
        name_routine (gb_ctf_event_get (event, GB_CTF_TARGET_NAME), (guint32) vector->number);

      *routine = (Routine){ TRUE, gb_ctf_rows_find_frame (interrupts->rows, name), (guint32) vector->number,
                            0, event->time_ns };
    }
  else if (meaning == GB_CTF_INTERRUPT_EXIT && routine->is_running &&
           routine->vector == (guint32) vector->number)
    {
      routine->is_running = FALSE;
      write_fragments (interrupts, event, routine, thread);
      if (cpu->softirq.is_running && cpu->softirq.n_pauses < MAX_PAUSES &&
          cpu->softirq.entered_ns <= routine->entered_ns)
        cpu->pauses[cpu->softirq.n_pauses++] = (GbRange){ routine->entered_ns, event->time_ns };
    }
}

void
gb_ctf_interrupts_lose_cpu (GbCtfInterrupts *interrupts, guint32 cpu)
{
  interrupts->cpus[cpu].handler.is_running = interrupts->cpus[cpu].softirq.is_running = FALSE;
}
