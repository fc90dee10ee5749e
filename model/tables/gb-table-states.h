/* Thread States: each stretch in which a thread was running, ready or waiting. */
#pragma once

#include "model/table/gb-table.h"

extern const GbTable gb_table_thread_states;

/* For the wait chain: the same rows and those before each thread began, and their cells before any look-up.
 */
extern const GbTable gb_table_thread_history;
extern const GbColumn gb_state_stroke; /* a GbStroke */
extern const GbColumn gb_state_verdict;
extern const GbColumn gb_state_waker;
extern const GbColumn gb_state_likely_waker;
extern const GbColumn gb_state_is_idle_wait;
extern const GbColumn gb_state_reason;
extern const GbColumn gb_state_priority;
extern const GbColumn gb_state_cpu;
extern const GbColumn gb_state_wait_stack;
extern const GbColumn gb_state_ready_stack;

/* Labels a GbStroke. */
void gb_label_thread_state (gint64 value, GString *out);
