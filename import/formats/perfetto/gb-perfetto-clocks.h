/* Turns the time of any clock into that of the trace's, by the snapshots that relate them. The clocks 64 to
 * 127 belong to one sequence each, and may count in other units, or from the packet before. */
#pragma once

#include "import/formats/perfetto/gb-proto.h"
#include "model/base/gb-range.h"

/* A month. A time that far from the others is taken for damage. */
#define GB_PERFETTO_LONGEST_NS (GB_NS_PER_S * 31 * 24 * 3600)

enum
{
  GB_PERFETTO_CLOCK_OF_TRACE = 0,
  GB_PERFETTO_CLOCK_REALTIME = 1,
  GB_PERFETTO_CLOCK_MONOTONIC = 3,
  GB_PERFETTO_CLOCK_MONOTONIC_RAW = 5,
  GB_PERFETTO_CLOCK_BOOTTIME = 6,
};

typedef struct GbPerfettoClocks GbPerfettoClocks;

GbPerfettoClocks *gb_perfetto_clocks_new (void);
void gb_perfetto_clocks_free (GbPerfettoClocks *clocks);

void gb_perfetto_clocks_add_snapshot (GbPerfettoClocks *clocks, guint32 sequence, GbProtoField snapshot);
/* Call it once for each timestamp, in file order. A time that does not fit is negative. */
gint64 gb_perfetto_clocks_convert (GbPerfettoClocks *clocks, guint32 sequence, guint32 clock,
                                   guint64 timestamp);
/* What converting would add to each timestamp from @first to @last, of a clock of the system. FALSE if that
 * is not one number, or not known. */
gboolean gb_perfetto_clocks_find_shift (GbPerfettoClocks *clocks, guint32 clock, guint64 first, guint64 last,
                                        guint64 *shift_ns);
gboolean gb_perfetto_clocks_is_incremental (const GbPerfettoClocks *clocks, guint32 sequence, guint32 clock);
/* What a clock of the system read at @time_ns; GB_NULL if nothing tells. */
gint64 gb_perfetto_clocks_read (const GbPerfettoClocks *clocks, guint32 clock, gint64 time_ns);
/* How many times were taken as they stood, as no snapshot had their clock. */
guint64 gb_perfetto_clocks_count_unrelated (const GbPerfettoClocks *clocks);
const char *gb_perfetto_clocks_get_name (const GbPerfettoClocks *clocks);
