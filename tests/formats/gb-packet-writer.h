/* Writes the simulated events of pktmon and of `netsh trace`, and frames to put in them. */
#pragma once

#include "app/demo/gb-etl-providers.h"
#include "tests/formats/gb-pml-story.h"

#define NDIS_WAN G_GUINT64_CONSTANT (0x200)
#define NDIS_WIFI G_GUINT64_CONSTANT (0x10000)
#define NDIS_FIRST G_GUINT64_CONSTANT (0x40000000)
#define NDIS_LAST G_GUINT64_CONSTANT (0x80000000)
#define NDIS_WHOLE (NDIS_FIRST | NDIS_LAST)
#define NDIS_SEND G_GUINT64_CONSTANT (0x100000000)
#define NDIS_RECEIVE G_GUINT64_CONSTANT (0x200000000)

/* Each appends a header to @frame, or starts a frame if that is NULL. IPv4 hosts are 10.0.0.N, and IPv6 hosts
 * fe80::N. */
GByteArray *gb_frame_add_ethernet (GByteArray *frame, guint16 type);
GByteArray *gb_frame_add_ipv4 (GByteArray *frame, guint8 from, guint8 to, guint8 protocol,
                               guint16 payload_bytes);
GByteArray *gb_frame_add_ipv6 (GByteArray *frame, guint8 from, guint8 to, guint8 next, guint16 payload_bytes);
GByteArray *gb_frame_add_tcp (GByteArray *frame, guint16 from, guint16 to, guint8 flags);
GByteArray *gb_frame_add_udp (GByteArray *frame, guint16 from, guint16 to, guint16 payload_bytes);
/* Ethernet, IPv4 and TCP: 54 bytes, from host 1 to port 443 of host 2. */
GByteArray *gb_frame_make_tcp (guint16 from_port, guint8 flags);

/* On interface 7, from process 100. */
void gb_packet_emit_fragment (GbEtlSession *session, GbMoment at, guint32 tid, guint64 keyword,
                              const guint8 *bytes, gsize size);

typedef struct
{
  guint64 group;
  guint appearance;
  guint link; /* 1 Ethernet, 2 Wi-Fi, 3 IP */
  guint component;
  guint edge;
  guint drop_reason;
} GbWrittenHop;

/* From process 100. Takes @frame, of 1,000 bytes on the wire. */
void gb_packet_emit_pktmon (GbEtlSession *session, gint64 time_ns, GbWrittenHop hop, GByteArray *frame);

/* A capture with a packet of each kind, one each millisecond from 1. */
GBytes *gb_packet_story_write (void);
