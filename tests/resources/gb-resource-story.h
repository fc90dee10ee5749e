/* One second with every kind of event that the trackers of resources read. Each topic has
 * a stretch of its own. app.exe (100, thread 101) runs throughout, and tool.exe (200, thread 201) ends at 900
 * ms. */
#pragma once

#include "app/demo/gb-etl-windows.h"
#include "tests/etl/gb-provider-events.h"
#include "tests/support/gb-fixture.h"

/* clang-format off */
#define BY_APP(ms, ...) ((GbAuthor){ AT (ms), 100, 101, __VA_ARGS__ })
#define BY_TOOL(ms, ...) ((GbAuthor){ AT (ms), 200, 201, __VA_ARGS__ })
/* clang-format on */

/* A writer with those two programs, and System. @options may be NULL. */
GbEtlWriter *gb_resource_fixture_new (const GbWriterOptions *options);

/* The whole file. @options may be NULL. */
GBytes *gb_resource_story_write (const GbWriterOptions *options);
GbTrace *gb_resource_story_open (const GbWriterOptions *options);

/* Ends @session, and opens the file. */
GbTrace *gb_resource_fixture_open_session (GbEtlSession *session, gint64 end_ms);

/* As gb_fixture_list(), for the whole trace. */
#define assert_listed(trace, table, columns, expected)                                                       \
  assert_text (gb_fixture_list (trace, table, NULL, NULL, gb_trace_get_info (trace)->full, columns), expected)
