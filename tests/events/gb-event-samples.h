/* A small manifest and a small format file for PROVIDER, and events of every sort that they and the trace
 * describe. */
#pragma once

#include "tests/events/gb-event-fixture.h"

extern const char gb_sample_manifest[];
extern const char gb_sample_format_file[];

/* Event 1, version 1, of the manifest. */
void gb_sample_emit_order (GbEtlSession *session);
/* Messages 10 to 12 of the format file. */
void gb_sample_emit_messages (GbEtlSession *session);
/* Three schema records, and then event 5, which they describe. */
void gb_sample_emit_merged (GbEtlSession *session);
/* A TraceLogging event with structs and arrays in each other. */
void gb_sample_emit_nested (GbEtlSession *session);
