/* How the store holds captured packets: a table like those of gb-stored-resources.h. */
#pragma once

#define GB_PACKET_TABLE "packet"

#define GB_PKTMON_PROVIDER "4d4f80d9-c8bd-4d73-bb5b-19c90402c5ac"
#define GB_NDIS_CAPTURE_PROVIDER "2ed6006e-4729-4609-b423-3ee7bcd678ef"
#define GB_RAS_CAPTURE_PROVIDER "d84521f7-2235-4237-a7c0-14e3a9676286"

/* The numbers are pcapng's. */
typedef enum
{
  GB_PACKET_NO_DIRECTION,
  GB_PACKET_RECEIVED,
  GB_PACKET_SENT,
} GbPacketDirection;

/* The innermost protocol that was read: an IP protocol's number, or one of these. */
#define GB_PROTOCOL_LLC 0x100
#define GB_PROTOCOL_WIFI 0x101
#define GB_PROTOCOL_HTTP 0x102
#define GB_PROTOCOL_OF_ETHER_TYPE(type) (0x10000 | (type))
