/* Reads a packet's headers as far as its ports. The rest is for Wireshark. */
#pragma once

#include "import/formats/etl/packets/gb-packet.h"

typedef struct
{
  guint8 address[16];
  guint32 address_bytes; /* 4 or 16 for IP, 6 for a MAC address; 0 if there is none */
  gint32 port;           /* -1 if there is none */
} GbPacketEnd;

typedef struct
{
  GbPacketEnd source;
  GbPacketEnd destination;
  gint64 protocol;   /* gb-stored-packets.h */
  gint64 tcp_flags;  /* these two may be GB_NULL */
  gint64 size_bytes; /* on the wire, even if the capture cut it short */
  guint64 identity;  /* the same wherever in the stack the packet is seen; similar packets may share it */
} GbPacketHeaders;

/* Corrects @label: a filter on a Wi-Fi adapter labels frames as Wi-Fi even when they are Ethernet. */
GbLink gb_packet_check_link (GbLink label, GbCursor bytes);
GbPacketHeaders gb_packet_read_headers (const GbPacket *packet);

/* With @with_port, "10.0.0.1:443" or "[fe80::1]:443" if it has one. */
void gb_packet_append_end (GString *out, const GbPacketEnd *end, gboolean with_port);
