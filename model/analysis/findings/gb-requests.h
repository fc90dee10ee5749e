/* The long waits in which a thread needed an answer from another process.
 *
 * Most long waits that another process ends are those of a worker with nothing to do, and no wait reason
 * tells them all. So a wait counts only with a sign that its thread had asked for something. */
#pragma once

#include "model/analysis/findings/gb-rule-run.h"

typedef enum
{
  GB_SIGN_NONE,
  GB_SIGN_HAND_OVER, /* it woke the other process just before, and not to reply: the weakest sign */
  GB_SIGN_CALL,
  GB_SIGN_LOCK,
  GB_SIGN_FILTER,
} GbSign;

/* Threads are stored ids. */
typedef struct
{
  gint64 thread;
  gint64 waker;
  GbRange range;
  gint64 reason;
  gint64 stack; /* a node, or an empty cell */
  GbSign sign;
  const char *filter_driver; /* may be NULL */
  gint64 n_switches;         /* on the machine meanwhile, at most */

  /* It is the longest of so many between the two processes. */
  gint64 count;
  gint64 total_ns;
} GbRequest;

/* A GbRequest for each pair of processes, the longest first. NULL if the trace does not say who ended waits.
 */
GArray *gb_requests_find (GbRuleRun *run, gint64 least_ns);
