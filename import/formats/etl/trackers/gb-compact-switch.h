/* Compact CSwitch records, which pack many switches of one CPU. A packet names only the thread that leaves.
 */
#pragma once

#include "import/core/gb-cursor.h"

#define GB_COMPACT_THREADS 16

typedef struct
{
  GbCursor *payload;
  guint n_wait_reasons;
  guint32 tids[GB_COMPACT_THREADS];
  gint8 priorities[GB_COMPACT_THREADS];

  /* Of the last packet. */
  gint64 ticks;
  guint32 tid;
  guint32 departure;
} GbCompactSwitches;

void gb_compact_switches_init (GbCompactSwitches *switches, GbCursor *payload, guint32 os_build);
/* FALSE at the end. If a packet is cut, the payload has overrun. */
gboolean gb_compact_switches_next (GbCompactSwitches *switches);
