/* Finds network packets in the events of pktmon and of `netsh trace`, joins their fragments, and numbers
 * their appearances. */
#pragma once

#include "import/formats/etl/packets/gb-packet.h"
#include "model/trace/gb-event.h"

typedef struct
{
  const GbEventKind *kind;
  GbCursor payload;
  guint32 tid; /* these two keep the fragments of different packets apart */
  guint32 cpu;
  gint64 time_ns;
} GbPacketEvent;

typedef struct GbPacketReader GbPacketReader;

GbPacketReader *gb_packet_reader_new (void);
void gb_packet_reader_free (GbPacketReader *reader);

gboolean gb_event_kind_has_packets (const GbEventKind *kind);
/* Takes events of such kinds in time order. TRUE if one completes a packet, whose bytes are valid until the
 * next call. */
gboolean gb_packet_reader_add (GbPacketReader *reader, const GbPacketEvent *event, GbPacket *packet);
/* How many packets were damaged or lacked a fragment since the last call. With @at_end, those that still wait
 * for one count too. */
guint64 gb_packet_reader_take_losses (GbPacketReader *reader, gboolean at_end);

/* pktmon describes its components when it stops. */
gboolean gb_event_kind_names_interface (const GbEventKind *kind);
/* Returns the name, or NULL. */
char *gb_packet_read_interface_name (GbCursor payload, guint64 *interface);
/* For one that no event describes. */
char *gb_packet_name_interface (guint64 interface);
/* pktmon's component, the index of an adapter, or the port of a switch. */
guint32 gb_packet_get_interface_id (guint64 interface);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPacketReader, gb_packet_reader_free)
