/* Figures on the quality of a recording, which take a pass over its samples or switches. */
#pragma once

#include "model/trace/gb-trace.h"

typedef struct
{
  /* Of the samples that are not idle. */
  guint64 n_samples;
  guint64 n_whole_stacks;
  guint64 n_without_stack;
  guint64 n_cut_stacks; /* at the most frames that Windows walks */

  /* In the recorded span. Both are negative if neither samples nor switches tell. */
  double busy_share; /* of all CPUs, from 0 to 1 */
  double peak_cpus;  /* how many were busy in the busiest second */
} GbCpuFigures;

gboolean gb_cpu_figures_measure (GbCpuFigures *figures, GbTrace *trace, GCancellable *cancellable,
                                 GError **error);
