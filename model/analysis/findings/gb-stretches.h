/* When something was busy without much of a pause. The range is cut into steps of 100 ms, or into 2,000 if
 * that gives fewer. A stretch starts and ends with a step that reaches the level, and four in five do. */
#pragma once

#include "model/analysis/findings/gb-ranking.h"

typedef struct
{
  gint64 key;
  GbRange range;
  gint64 amount_ns; /* in the stretch */
  gint64 total_ns;  /* in all of the scope */
} GbStretch;

/* The best GbStretch of each @key that has one of @least_ns, the largest amount first. @amount is a column of
 * durations, and a @level of 1 is as much of it as the step is long. @key may be NULL. */
GArray *gb_stretches_find (GbRuleRun *run, const GbScope *scope, const char *key, const char *amount,
                           double level, gint64 least_ns);

/* The same with a process as the key. Calls @func for the first few that the inquiry wants. */
typedef void (*GbStretchFunc) (GbRuleRun *run, const GbStretch *stretch, const char *process);
void gb_stretches_offer_processes (GbRuleRun *run, const GbScope *scope, const char *key, const char *amount,
                                   double level, gint64 least_ns, GbStretchFunc func);

static inline double
gb_stretch_get_level (const GbStretch *stretch)
{
  return gb_ratio (stretch->amount_ns, gb_range_length (stretch->range));
}
