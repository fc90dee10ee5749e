/* The long waits in which a thread needed an answer from another process.
 *
 * Most long waits that another process ends are just idle workers, and the wait reason does not always show
 * that. So a wait counts only if there is a sign that its thread had asked for something. */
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

  /* The number and total time of such waits between the two processes. This one is the longest. */
  gint64 count;
  gint64 total_ns;
} GbRequest;

/* A GbRequest for each pair of processes, the longest first. NULL if the trace does not say who ended waits.
 */
GArray *gb_requests_find (GbRuleRun *run, gint64 least_ns);
