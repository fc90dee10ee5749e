/* The columns and labels that the tables made of switches share. */
#pragma once

#include "model/table/gb-table.h"
#include "model/tables/gb-switch.h"

/* As they are stored. */
extern const GbColumn gb_switch_time;
extern const GbColumn gb_switch_waits;
extern const GbColumn gb_switch_ready;
extern const GbColumn gb_switch_run;
extern const GbColumn gb_switch_thread;
extern const GbColumn gb_switch_previous;
extern const GbColumn gb_switch_readying;
extern const GbColumn gb_switch_edge;
extern const GbColumn gb_switch_is_idle;

/* Never empty: a part that was not recorded has no length. */
extern const GbColumn gb_switch_start;
extern const GbColumn gb_switch_ready_start;
extern const GbColumn gb_switch_end;

/* The readying thread, unless a DPC merely interrupted it. */
extern const GbColumn gb_switch_waker;

extern const GbColumn gb_switch_idle_wait;
extern const GbQuickFilter gb_switch_idle_filter;

/* The switch-ins, and the states at the ends of the recording. It has no columns of its own. */
extern const GbTable gb_table_all_switches;

/* NULL if the trace has readyings, or no switches; else a sentence that says so, and how to record them. */
const char *gb_switches_explain_readyings (const GbTrace *trace);
/* The same, for a GbTable. */
char *gb_switches_explain_lack (const GbTable *table, const GbTrace *trace);

void gb_label_kernel_state (gint64 value, GString *out);
void gb_label_wait_reason (gint64 value, GString *out);
