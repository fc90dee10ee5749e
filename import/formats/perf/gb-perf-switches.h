/* Collects switches and wakes, and hands them to the scheduler once it is known which threads the recording
 * followed. One made without -a sees its own threads leave a CPU, but seldom enter one. */
#pragma once

#include "import/formats/perf/gb-perf-tasks.h"

typedef struct GbPerfSwitches GbPerfSwitches;

GbPerfSwitches *gb_perf_switches_new (GbPerfTasks *tasks, GbTraceBuilder *builder);
void gb_perf_switches_free (GbPerfSwitches *switches);

/* Takes every event but perf's bookkeeping, in time order, as each shows that @author was on a CPU. */
void gb_perf_switches_add (GbPerfSwitches *switches, const GbPerfEvent *event, guint32 author);
/* For an exit, which is the last that a recording of one program shows of a thread. */
void gb_perf_switches_note_running (GbPerfSwitches *switches, guint32 thread);
/* The thread that last entered @cpu, or GB_NO_ID. */
guint32 gb_perf_switches_get_running (const GbPerfSwitches *switches, guint32 cpu);

gboolean gb_perf_switches_finish (GbPerfSwitches *switches, gint64 end_ns, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPerfSwitches, gb_perf_switches_free)

/* perf tells of lost events when it can write again, so they lie between then and the CPU's event before. */
void gb_perf_switches_add_loss (GbPerfSwitches *switches, const GbPerfEvent *event);
