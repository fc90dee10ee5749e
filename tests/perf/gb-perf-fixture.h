/* Short ways to write the text of `perf script`, and to read what became of it. Every argument is a literal.
 * A time is three digits of milliseconds within one second. */
#pragma once

#include "model/engine/gb-slice.h"
#include "tests/support/gb-fixture.h"

#define PRECISE "CPU Usage (Precise)"
#define SAMPLED "CPU Usage (Sampled)"
#define STATES "Thread States"

#define HEAD(name, ids, cpu, ms) name " " ids " [00" cpu "] 70." ms "000000: "
#define SAMPLE(name, ids, ms) HEAD (name, ids, "0", ms) "1000000 cpu-clock: \n"
#define RECORD(ms, text) HEAD ("any", "0/0", "0", ms) "PERF_RECORD_" text "\n"
/* Both threads are the first of their processes. */
#define SWITCH(cpu, ms, old_name, old_tid, state, name, tid)                                                 \
  HEAD (old_name, old_tid "/" old_tid, cpu, ms)                                                              \
  "sched:sched_switch: prev_comm=" old_name " prev_pid=" old_tid " prev_prio=120 prev_state=" state          \
  " ==> next_comm=" name " next_pid=" tid " next_prio=110\n"
#define WAKE(event, cpu, ms, waker_name, waker_tid, name, tid)                                               \
  HEAD (waker_name, waker_tid "/" waker_tid, cpu, ms)                                                        \
  "sched:sched_" event ": comm=" name " pid=" tid " prio=120 target_cpu=000\n"
#define IN_KERNEL(function) "\tffffffff81000010 " function "+0x10 ([kernel.kallsyms])\n"
#define IN_APP(function) "\t            1234 " function "+0x4 (/usr/bin/app)\n"

GbTrace *gb_perf_fixture_open (const char *text);
/* Each row of the whole recording as "cell|cell", a line each. Times are in milliseconds.
 * @columns is a list with commas. */
char *gb_perf_fixture_list (GbTrace *trace, const char *table, const char *columns);
/* The same for the store's small tables. */
char *gb_perf_fixture_select (GbTrace *trace, const char *sql);
/* "name count", a line each. */
char *gb_perf_fixture_list_defects (const GbTrace *trace);

GbSlice *gb_perf_fixture_slice (GbTrace *trace, const char *table);
const gint64 *gb_perf_fixture_load (GbSlice *slice, const char *column);

#define assert_rows(trace, table, columns, expected)                                                         \
  assert_text (gb_perf_fixture_list (trace, table, columns), expected)
#define assert_selected(trace, sql, expected) assert_text (gb_perf_fixture_select (trace, sql), expected)
#define assert_defects(trace, expected) assert_text (gb_perf_fixture_list_defects (trace), expected)
