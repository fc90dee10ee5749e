/* A small simulated log with a little of everything. */
#pragma once

#include "tests/formats/gb-pml-writer.h"
#include "tests/perf/gb-perf-fixture.h"

#define PROCMON "Process Monitor Events"
#define GB_PML_STORY_EVENTS 16

/* The log's own indices: System (4), app.exe (100), its child tool.exe (200), and guard.exe (300), which is
 * protected and so has no modules. */
enum
{
  IN_SYSTEM = 50,
  IN_PROGRAM,
  IN_TOOL,
  IN_GUARD
};

/* What a dump of guard.exe lists. */
extern const GbTestModule gb_pml_story_guard_modules[];

/* With the processes, and no event. */
GbPmlWriter *gb_pml_story_begin (guint pointer_size);
/* An event each 10 ms from 0. @offsets, which may be NULL, gets the place of each. */
GByteArray *gb_pml_story_write (guint pointer_size, gsize offsets[GB_PML_STORY_EVENTS]);
/* A RegCloseKey of app.exe. */
gsize gb_pml_story_add_key (GbPmlWriter *writer, gint64 time_ms, const char *path, const guint64 *stack);

/* These take @bytes. */
char *gb_test_write_bytes (const char *name, GByteArray *bytes);
GbTrace *gb_test_open_bytes (GByteArray *bytes);
