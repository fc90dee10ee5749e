/* Tiny traces of switches. Threads 101, 201, 301 and 401 belong to a.exe, b.exe, c.exe and d.exe. */
#pragma once

#include "tests/support/gb-fixture.h"

#define WAITS 5, 6
#define WAITS_FOR(reason) 5, (reason)
#define PREEMPTED 1, 32
#define ENDS 4, 22
#define WAS_IDLE 2, 0
#define ALL_TIME ((GbRange){ 0, MS (100000) })

#define switch_to(writer, at, new_tid, old_tid, how)                                                         \
  gb_write_switch (writer, at, &(GbWrittenSwitch){ new_tid, old_tid, how, 9, 8 })

static inline GbEtlWriter *
new_schedule (guint32 n_cpus)
{
  static const char *const names[] = { "a.exe", "b.exe", "c.exe", "d.exe" };
  GbEtlWriter *writer = gb_fixture_new (&(GbWriterOptions){ n_cpus });

  for (guint32 i = 0; i < G_N_ELEMENTS (names); i++)
    gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100 * (i + 1), 100 * (i + 1) + 1,
                            names[i]);
  return writer;
}
