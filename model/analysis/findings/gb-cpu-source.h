/* Where a trace's CPU time is: in its samples, or failing those, in its context switches. */
#pragma once

#include "model/analysis/findings/gb-rule-run.h"

typedef struct
{
  const GbTable *table;
  const char *process; /* the names of its columns */
  const char *program;
  const char *amount;
  const char *stack; /* NULL if its stacks do not say where the time went */
  const char *preset;
  const char *program_preset;
} GbCpuSource;

/* NULL if the trace has neither. */
const GbCpuSource *gb_cpu_source_choose (const GbTrace *trace);

/* Its rows in @range that are not idle. */
GbScope gb_cpu_source_get_scope (const GbCpuSource *source, GbRange range);

/* Gives @finding the hot path and the busiest function of @scope, if there are samples. Returns a sentence
 * about that function, with a leading space; or "". */
const char *gb_cpu_source_add_code (const GbCpuSource *source, GbRuleRun *run, const GbScope *scope,
                                    GbFinding *finding);
