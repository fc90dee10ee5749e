/* Finds when something was busy with hardly a pause. The range is cut into steps of 100 ms, but 2,000 steps
 * at most. A stretch starts and ends with a step that reaches the level, and four in five of its steps do. */
#pragma once

#include "model/analysis/findings/gb-ranking.h"

typedef struct
{
  gint64 key;
  GbRange range;
  gint64 amount_ns; /* in the stretch */
  gint64 total_ns;  /* in all of the scope */
} GbStretch;

/* For each @key, its best GbStretch if that lasts @least_ns; the largest amount first. @amount is a column of
 * durations. A step reaches @level if its amount divided by its length does. @key may be NULL. */
GArray *gb_stretches_find (GbRuleRun *run, const GbScope *scope, const char *key, const char *amount,
                           double level, gint64 least_ns);

/* The same with a process as the key. Calls @func for the first few that gb_rule_run_wants() accepts. */
typedef void (*GbStretchFunc) (GbRuleRun *run, const GbStretch *stretch, const char *process);
void gb_stretches_offer_processes (GbRuleRun *run, const GbScope *scope, const char *key, const char *amount,
                                   double level, gint64 least_ns, GbStretchFunc func);

static inline double
gb_stretch_get_level (const GbStretch *stretch)
{
  return gb_ratio (stretch->amount_ns, gb_range_length (stretch->range));
}
