/* What held a thread up, by its wait chain. */
#pragma once

#include "model/analysis/findings/gb-ranking.h"
#include "model/tables/gb-cause.h"

/* The thread and the cause that have most of the chain. */
typedef struct
{
  GbScope chain;
  gint64 thread; /* stored */
  GbCause cause;
  gboolean is_inferred;
  gint64 time_ns;
  gint64 function; /* a text, or empty */
  gint64 work_ns;  /* of the whole chain: running, ready, or waiting for a disk or the network */
} GbHoldUp;

GbHoldUp gb_hold_up_find (GbRuleRun *run, gint64 thread_id, GbRange range);

/* Adds a sentence to the summary, figures, the next step, and the chain as evidence. */
void gb_hold_up_tell (GbRuleRun *run, const GbHoldUp *hold_up, GbFinding *finding);
