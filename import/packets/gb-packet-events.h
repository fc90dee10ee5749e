/* Finds network packets in the events of pktmon and of `netsh trace`, and joins their fragments. */
#pragma once

#include "import/etl/gb-cursor.h"
#include "model/tables/gb-stored-packets.h"
#include "model/trace/gb-event.h"

/* What a packet's bytes begin with. The numbers are pktmon's. */
typedef enum
{
  GB_LINK_UNKNOWN,
  GB_LINK_ETHERNET,
  GB_LINK_WIFI,
  GB_LINK_IP,
  GB_LINK_HTTP,
  GB_LINK_TCP,
  GB_LINK_UDP,
  GB_LINK_ARP,
  GB_LINK_ICMP,
  GB_LINK_ESP,
  GB_LINK_AH,
  GB_N_LINKS
} GbLink;

/* A cell that the source does not have is GB_NULL. */
typedef struct
{
  guint64 interface; /* for gb_packet_name_interface() */
  GbLink link;
  GbPacketDirection direction;
  GbCursor bytes;
  gint64 original_bytes;
  gint64 id; /* the same at each appearance */
  gint64 appearance;
  gint64 drop_reason;
  gint64 drop_location;
} GbPacket;

typedef struct
{
  const GbEventKind *kind;
  GbCursor payload;
  guint32 tid; /* these two keep the fragments of different packets apart */
  guint32 cpu;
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
