/* Where a trace has no readyings, the schedule may still tell who ended a wait: a thread that ran for most of
 * it, and blocked or ended just as the waiter got a CPU. docs/waits.md has the conditions. */
#pragma once

#include "model/table/gb-table.h"

/* For a row of switches: a stored thread, or empty. */
extern const GbColumn gb_switch_likely_waker;
