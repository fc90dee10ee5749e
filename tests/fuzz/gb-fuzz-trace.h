/* A small trace with a little of everything. */
#pragma once

#include "tests/support/gb-fixture.h"

/* Its buffers are small, whatever @options says, so that few of its bytes are padding. */
GBytes *gb_fuzz_trace_write (GbWriterOptions options);
/* One such trace, opened once and borrowed. */
GbTrace *gb_fuzz_trace_get (void);
