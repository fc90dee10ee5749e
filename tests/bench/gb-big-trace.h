/* Simulated traces of any size: a busy machine, and shapes that break naive code. */
#pragma once

#include <gio/gio.h>

#include "app/demo/gb-etl-events.h"

/* NULL-terminated. */
extern const char *const gb_big_trace_shapes[];

/* At @scale 1, the first shape takes 2 GB. Returns how many rows its main table must have, or 0 on failure.
 */
guint64 gb_big_trace_write (const char *shape, double scale, const char *path, GError **error);

/* The rest is for the shapes. */
typedef struct
{
  GbEtlWriter *writer;
  GOutputStream *file;
  GError *error;
  guint64 random;
  gint64 now_ns;
} GbBigTrace;

static inline guint64
gb_big_trace_mix (guint64 value)
{
  value = (value ^ value >> 31) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  value = (value ^ value >> 29) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  return value ^ value >> 32;
}

static inline guint32
gb_big_trace_roll (GbBigTrace *trace, guint32 limit)
{
  return (gb_big_trace_mix (++trace->random) >> 32) * limit >> 32;
}

/* The next tick. */
static inline GbMoment
gb_big_trace_tick (GbBigTrace *trace, guint32 cpu)
{
  return (GbMoment){ cpu, trace->now_ns += 100 };
}

/* Call it at each @step: now and then it moves the full buffers to the file. */
void gb_big_trace_drain (GbBigTrace *trace, guint64 step);

/* A hundred services that wake each other, with stacks. */
void gb_busy_machine_write (GbBigTrace *trace, guint32 n_cpus, gboolean caches_stacks, guint64 n_switches);
