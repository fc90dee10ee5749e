/* A packet, as one place in the network stack saw it. */
#pragma once

#include "import/core/gb-cursor.h"
#include "model/tables/gb-stored-packets.h"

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
  gint64 id;         /* the same at each appearance */
  gint64 appearance; /* from 1 */
  guint32 edge;      /* the side of its interface */
  gint64 drop_reason;
  gint64 drop_location;
} GbPacket;
