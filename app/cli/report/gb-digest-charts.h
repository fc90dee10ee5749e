#pragma once

#include "app/cli/report/gb-digest.h"

/* GbDigestCharts: the proofs of each finding, and the trace's CPU time by process and by stack. */
GArray *gb_digest_charts_draw (GbTrace *trace, const GbFindings *findings, GError **error);
