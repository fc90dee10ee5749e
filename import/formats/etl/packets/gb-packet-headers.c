#include "import/formats/etl/packets/gb-packet-headers.h"

#include "import/events/gb-value-text.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/store/gb-chunk.h"

#define MAC_BYTES 6
/* The bytes that identify a packet. Every copy has this many without padding, even if cut at pktmon's usual
 * 128 bytes. */
#define IDENTIFYING_TRANSPORT_BYTES 16
#define IDENTIFYING_OTHER_BYTES 28

enum
{
  ETHER_IPV4 = 0x800,
  ETHER_ARP = 0x806,
  ETHER_VLAN = 0x8100,
  ETHER_IPV6 = 0x86dd,
  ETHER_EAPOL = 0x888e,
  ETHER_OUTER_VLAN = 0x88a8,
  ETHER_LLDP = 0x88cc,
  ETHER_FIRST_TYPE = 0x600, /* a smaller number is a length */
};

enum
{
  IP_HOP_BY_HOP = 0,
  IP_ICMP = 1,
  IP_TCP = 6,
  IP_UDP = 17,
  IP_ROUTING = 43,
  IP_FRAGMENT = 44,
  IP_ESP = 50,
  IP_AH = 51,
  IP_DESTINATION_OPTIONS = 60,
};

typedef struct
{
  GbCursor rest;
  const guint8 *start;
  GbPacketHeaders headers;
  GbCursor content; /* after the innermost header that gave addresses */
  gboolean is_ip;
  gsize ip_payload_bytes;
} Walk;

static guint
read_big_u16 (const guint8 *at)
{
  return at[0] << 8 | at[1];
}

static void
set_addresses (Walk *walk, const guint8 *source, const guint8 *destination, guint32 size)
{
  walk->headers.source = walk->headers.destination = (GbPacketEnd){ .address_bytes = size, .port = -1 };
  memcpy (walk->headers.source.address, source, size);
  memcpy (walk->headers.destination.address, destination, size);
}

static void
read_transport (Walk *walk, guint protocol)
{
  enum
  {
    AT_TCP_FLAGS = 13
  };

  walk->headers.protocol = protocol;
  walk->content = walk->rest;
  if ((protocol != IP_TCP && protocol != IP_UDP) || walk->rest.size < 4)
    return;
  walk->headers.source.port = (gint32) read_big_u16 (walk->rest.data);
  walk->headers.destination.port = (gint32) read_big_u16 (walk->rest.data + 2);
  if (protocol == IP_TCP && walk->rest.size > AT_TCP_FLAGS)
    walk->headers.tcp_flags = walk->rest.data[AT_TCP_FLAGS];
}

static void
read_ipv4 (Walk *walk)
{
  const guint8 *header = gb_cursor_take (&walk->rest, 20);

  if (header == NULL || (header[0] & 15) < 5)
    return;
  set_addresses (walk, header + 12, header + 16, 4);
  walk->headers.size_bytes = header - walk->start + read_big_u16 (header + 2);
  gb_cursor_take (&walk->rest, (gsize) 4 * (header[0] & 15) - 20);
  walk->is_ip = TRUE;
  /* A packet that the adapter is to cut up may have the length 0. */
  walk->ip_payload_bytes = (gsize) read_big_u16 (header + 2) - (gsize) 4 * (header[0] & 15);
  /* Only the first fragment of a datagram has its ports. */
  if ((read_big_u16 (header + 6) & 0x1fff) != 0)
    walk->rest.size = 0;
  read_transport (walk, header[9]);
}

static void
read_ipv6 (Walk *walk)
{
  const guint8 *header = gb_cursor_take (&walk->rest, 40);

  if (header == NULL)
    return;
  set_addresses (walk, header + 8, header + 24, 16);
  walk->headers.size_bytes = walk->rest.data - walk->start + read_big_u16 (header + 4);
  walk->is_ip = TRUE;
  walk->ip_payload_bytes = read_big_u16 (header + 4);

  guint next = header[6];

  while (next == IP_HOP_BY_HOP || next == IP_ROUTING || next == IP_FRAGMENT || next == IP_DESTINATION_OPTIONS)
    {
      const guint8 *extension = gb_cursor_take (&walk->rest, 8);

      if (extension == NULL)
        return;
      if (next != IP_FRAGMENT)
        gb_cursor_take (&walk->rest, (gsize) 8 * extension[1]);
      else if (read_big_u16 (extension + 2) >> 3 != 0)
        walk->rest.size = 0;
      next = extension[0];
    }
  read_transport (walk, next);
}

static void
read_network (Walk *walk, guint type)
{
  for (const guint8 *tag;
       (type == ETHER_VLAN || type == ETHER_OUTER_VLAN) && (tag = gb_cursor_take (&walk->rest, 4)) != NULL;)
    type = read_big_u16 (tag + 2);
  walk->headers.protocol = type >= ETHER_FIRST_TYPE ? GB_PROTOCOL_OF_ETHER_TYPE (type) : GB_PROTOCOL_LLC;
  walk->content = walk->rest;
  if (type == ETHER_IPV4)
    read_ipv4 (walk);
  else if (type == ETHER_IPV6)
    read_ipv6 (walk);
}

static void
read_ethernet (Walk *walk)
{
  const guint8 *header = gb_cursor_take (&walk->rest, 14);

  if (header == NULL)
    return;
  set_addresses (walk, header + MAC_BYTES, header, MAC_BYTES);
  read_network (walk, read_big_u16 (header + 12));
}

/* Windows logs data frames decrypted. */
static void
read_wifi (Walk *walk)
{
  const guint8 *header = gb_cursor_take (&walk->rest, 24);

  walk->headers.protocol = GB_PROTOCOL_WIFI;
  if (header == NULL)
    return;
  set_addresses (walk, header + 10, header + 4, MAC_BYTES);

  gboolean is_data = (header[0] & 0x0c) == 0x08;
  gboolean has_fourth_address = (header[1] & 3) == 3;
  gsize quality_bytes = !(header[0] & 0x80) ? 0 : header[1] & 0x80 ? 6 : 2;

  gb_cursor_take (&walk->rest, (has_fourth_address ? MAC_BYTES : 0) + quality_bytes);

  const guint8 *snap = gb_cursor_take (&walk->rest, 8);

  if (is_data && snap != NULL && memcmp (snap, "\xaa\xaa\x03", 3) == 0)
    read_network (walk, read_big_u16 (snap + 6));
}

GbLink
gb_packet_check_link (GbLink label, GbCursor bytes)
{
  if (label != GB_LINK_WIFI || bytes.size < 15)
    return label;

  Walk walk = { bytes, bytes.data };
  const guint type = read_big_u16 (bytes.data + 12);
  const guint ip_version = bytes.data[14] >> 4;
  const gboolean has_wifi_version = (bytes.data[0] & 3) == 0;

  read_wifi (&walk);
  if (has_wifi_version && walk.headers.protocol != GB_PROTOCOL_WIFI)
    return label;
  return !has_wifi_version || (type == ETHER_IPV4 && ip_version == 4) ||
             (type == ETHER_IPV6 && ip_version == 6) || type == ETHER_ARP || type == ETHER_VLAN ||
             type == ETHER_EAPOL || type == ETHER_LLDP
           ? GB_LINK_ETHERNET
           : label;
}

/* Leaves out what changes on the way: the link's header and padding, the time to live, and checksums, which
 * the adapter may fill in. The TCP/IP driver logs some drops with an IP id of 0. */
static guint64
identify (const Walk *walk)
{
  enum
  {
    AT_UDP_CHECKSUM = 6
  };
  const GbPacketHeaders *headers = &walk->headers;
  guint8 content[IDENTIFYING_OTHER_BYTES] = { 0 };
  const gsize size = walk->is_ip ? MIN (walk->ip_payload_bytes, IDENTIFYING_TRANSPORT_BYTES) : sizeof content;

  if (walk->content.size > 0)
    memcpy (content, walk->content.data, MIN (size, walk->content.size));
  if (headers->protocol == IP_UDP)
    memset (content + AT_UDP_CHECKSUM, 0, 2);

  guint64 identity =
    gb_hash (content, sizeof content, gb_id_pair (walk->ip_payload_bytes, headers->protocol));

  if (walk->is_ip)
    identity = gb_hash (&headers->source, sizeof headers->source,
                        gb_hash (&headers->destination, sizeof headers->destination, identity));
  return identity;
}

GbPacketHeaders
gb_packet_read_headers (const GbPacket *packet)
{
  static const guint8 transports[GB_N_LINKS] = {
    [GB_LINK_TCP] = IP_TCP, [GB_LINK_UDP] = IP_UDP, [GB_LINK_ICMP] = IP_ICMP,
    [GB_LINK_ESP] = IP_ESP, [GB_LINK_AH] = IP_AH,
  };
  Walk walk = {
    packet->bytes, packet->bytes.data, { { .port = -1 }, { .port = -1 }, GB_NULL, GB_NULL, 0 }, packet->bytes
  };

  if (packet->link == GB_LINK_ETHERNET)
    read_ethernet (&walk);
  else if (packet->link == GB_LINK_WIFI)
    read_wifi (&walk);
  else if (packet->link == GB_LINK_IP && walk.rest.size > 0)
    read_network (&walk, walk.start[0] >> 4 == 6 ? ETHER_IPV6 : ETHER_IPV4);
  else if (packet->link == GB_LINK_ARP)
    read_network (&walk, ETHER_ARP);
  else if (packet->link == GB_LINK_HTTP)
    walk.headers.protocol = GB_PROTOCOL_HTTP;
  else if (transports[packet->link] != 0)
    read_transport (&walk, transports[packet->link]);
  /* NDIS does not say how long a packet was before it was cut, but its IP header does. */
  walk.headers.size_bytes =
    MAX (packet->original_bytes != GB_NULL ? packet->original_bytes : walk.headers.size_bytes,
         (gint64) packet->bytes.size);
  walk.headers.identity = identify (&walk);
  return walk.headers;
}

void
gb_packet_append_end (GString *out, const GbPacketEnd *end, gboolean with_port)
{
  gboolean has_port = with_port && end->port >= 0;
  gboolean has_brackets = has_port && end->address_bytes == sizeof end->address;

  g_string_append (out, has_brackets ? "[" : "");
  if (end->address_bytes == MAC_BYTES)
    for (guint i = 0; i < MAC_BYTES; i++)
      g_string_append_printf (out, i > 0 ? ":%02x" : "%02x", end->address[i]);
  else if (end->address_bytes > 0)
    gb_append_ip_address (out, end->address, end->address_bytes);
  if (has_port)
    g_string_append_printf (out, "%s:%d", has_brackets ? "]" : "", end->port);
}
