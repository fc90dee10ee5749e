#pragma once

/* Finds the threads that hand a lock round, from the order of their wakes alone.
 *
 * A thread's turn begins when its wait ends. If it holds a lock, it ends the turn by waking one thread: the
 * next in the queue, and not the one that it got the lock from. A consumer wakes its producer, the last at a
 * barrier wakes all, and a pipeline starts with a thread that nobody hands anything. */

#include "model/base/gb-id-map.h"
#include "model/base/gb-range.h"

typedef struct
{
  gint64 thread;
  gint64 waker;
  GbRange range;
} GbHandOver;

/* Sets the slot of each such thread in @threads. It sorts @waits, which are GbHandOvers. */
void gb_turns_find_threads (GArray *waits, GbIdMap *threads);
