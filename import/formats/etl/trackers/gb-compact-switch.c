#include "import/formats/etl/trackers/gb-compact-switch.h"

#include "model/tables/gb-switch.h"

typedef enum
{
  IDLE_SHORT,
  IDLE,
  LITE,
  FULL
} PacketKind;

/* A packet has one field for a wait reason or a state: the states follow the build's reasons. */
static guint
count_wait_reasons (guint32 os_build)
{
  return os_build < 9200 ? 37 : os_build < 17134 ? 39 : os_build < 22000 ? 40 : os_build < 26100 ? 42 : 43;
}

void
gb_compact_switches_init (GbCompactSwitches *switches, GbCursor *payload, guint32 os_build)
{
  *switches =
    (GbCompactSwitches){ payload, count_wait_reasons (os_build), .ticks = (gint64) gb_cursor_u64 (payload) };
  for (guint i = 0; i < GB_COMPACT_THREADS; i++)
    switches->tids[i] = gb_cursor_u32 (payload);
  for (guint i = 0; i < GB_COMPACT_THREADS; i++)
    switches->priorities[i] = (gint8) gb_cursor_u8 (payload);
}

static void
set_thread (GbCompactSwitches *switches, guint index, guint code, gint64 priority)
{
  gboolean waits = code < switches->n_wait_reasons;

  switches->tid = switches->tids[index];
  switches->departure =
    gb_bits_pack (GB_DEPARTURE_STATE, waits ? GB_THREAD_WAITING : code - switches->n_wait_reasons) |
    (waits ? gb_bits_pack (GB_DEPARTURE_REASON, code) : 0) | gb_bits_pack (GB_DEPARTURE_PRIORITY, priority);
}

gboolean
gb_compact_switches_next (GbCompactSwitches *switches)
{
  GbCursor *payload = switches->payload;

  if (payload->size == 0)
    return FALSE;

  PacketKind kind = payload->data[0] & 3;
  guint32 packet = kind == IDLE_SHORT ? gb_cursor_u16 (payload) : gb_cursor_u32 (payload);

  switches->ticks = (gint64) ((guint64) switches->ticks + (packet >> (kind == LITE ? 15 : 2)));
  switches->tid = 0;
  switches->departure = gb_bits_pack (GB_DEPARTURE_STATE, GB_THREAD_RUNNING);
  if (kind == LITE)
    set_thread (switches, packet >> 2 & 15, packet >> 9 & 63,
                switches->priorities[packet >> 2 & 15] + (gint64) (packet >> 6 & 7));
  else if (kind == FULL)
    {
      packet = gb_cursor_u32 (payload);
      set_thread (switches, packet & 15, packet >> 4 & 63, packet >> 10 & 31);
    }
  return !payload->overrun;
}
