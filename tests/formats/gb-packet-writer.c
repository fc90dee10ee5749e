#include "tests/formats/gb-packet-writer.h"

#include "model/tables/gb-stored-packets.h"

#define BIG(value) GUINT16_SWAP_LE_BE (value)

GByteArray *
gb_frame_add_ethernet (GByteArray *frame, guint16 type)
{
  return gb_pack (frame, "bzbbzbw", 2, 4, 0xb, 2, 4, 0xa, BIG (type));
}

GByteArray *
gb_frame_add_ipv4 (GByteArray *frame, guint8 from, guint8 to, guint8 protocol, guint16 payload_bytes)
{
  return gb_pack (frame, "bbwzbbwdd", 0x45, 0, BIG (20 + payload_bytes), 4, 64, protocol, 0, 10 | from << 24,
                  10 | to << 24);
}

GByteArray *
gb_frame_add_ipv6 (GByteArray *frame, guint8 from, guint8 to, guint8 next, guint16 payload_bytes)
{
  return gb_pack (frame, "dwbbwzbwzb", 0x60, BIG (payload_bytes), next, 64, 0x80fe, 13, from, 0x80fe, 13, to);
}

GByteArray *
gb_frame_add_tcp (GByteArray *frame, guint16 from, guint16 to, guint8 flags)
{
  return gb_pack (frame, "wwzbbwz", BIG (from), BIG (to), 8, 0x50, flags, 0xffff, 4);
}

GByteArray *
gb_frame_add_udp (GByteArray *frame, guint16 from, guint16 to, guint16 payload_bytes)
{
  return gb_pack (frame, "wwww", BIG (from), BIG (to), BIG (8 + payload_bytes), 0);
}

GByteArray *
gb_frame_make_tcp (guint16 from_port, guint8 flags)
{
  return gb_frame_add_tcp (gb_frame_add_ipv4 (gb_frame_add_ethernet (NULL, 0x800), 1, 2, 6, 20), from_port,
                           443, flags);
}

/* Takes @head and @frame, which may be NULL. */
static void
emit (GbEtlSession *session, GbProviderEvent event, GByteArray *head, GByteArray *frame)
{
  g_autoptr (GByteArray) payload = head;
  g_autoptr (GByteArray) owned = frame;

  if (owned != NULL)
    g_byte_array_append (payload, owned->data, owned->len);
  gb_etl_session_put_bytes (session, payload->data, payload->len);
  gb_etl_session_emit_manifested (session, &event);
}

void
gb_packet_emit_fragment (GbEtlSession *session, GbMoment at, guint32 tid, guint64 keyword,
                         const guint8 *bytes, gsize size)
{
  emit (session,
        (GbProviderEvent){ GB_NDIS_CAPTURE_PROVIDER, at.time_ns, at.cpu, 100, tid, 1001, .keyword = keyword },
        g_byte_array_append (gb_pack (NULL, "ddd", 5, 7, (guint) size), bytes, size), NULL);
}

/* Takes @frame. */
static void
emit_whole (GbEtlSession *session, gint64 time_ms, guint64 keyword, GByteArray *frame)
{
  gb_packet_emit_fragment (session, AT (time_ms), 101, keyword | NDIS_WHOLE, frame->data, frame->len);
  g_byte_array_unref (frame);
}

static void
emit_netsh_packets (GbEtlSession *session)
{
  g_autoptr (GByteArray) split = gb_frame_make_tcp (50000, 0x02);
  GByteArray *tagged = gb_pack (gb_frame_add_ethernet (NULL, 0x8100), "ww", BIG (5), BIG (0x86dd));
  GByteArray *wifi = gb_pack (NULL, "bbzbbbzw", 0x88, 0x41, 24, 0xaa, 0xaa, 3, 3, BIG (0x800));
  GByteArray *switched =
    gb_pack (NULL, "ddduwuwuwdduwd", 5, 7, 3, "port", 0, "nic", 0, "Synthetic", 0, 1, 4, "other", 0, 54);

  gb_packet_emit_fragment (session, AT (1), 101, NDIS_SEND | NDIS_FIRST, split->data, 14);
  gb_packet_emit_fragment (session, AT (1), 101, NDIS_SEND, split->data + 14, 22);
  gb_packet_emit_fragment (session, AT (1), 101, NDIS_SEND | NDIS_LAST, split->data + 36, 18);
  emit_whole (session, 2, NDIS_RECEIVE,
              gb_frame_add_tcp (gb_frame_add_ipv4 (gb_frame_add_ethernet (NULL, 0x800), 2, 1, 6, 1020), 443,
                                50000, 0x18));
  emit_whole (session, 3, NDIS_SEND,
              gb_frame_add_udp (gb_pack (gb_frame_add_ipv6 (tagged, 1, 2, 0, 16), "bbbbz", 17, 0, 1, 4, 4),
                                40000, 9, 0));
  emit_whole (session, 4, NDIS_SEND | NDIS_WIFI,
              gb_frame_add_udp (gb_frame_add_ipv4 (wifi, 1, 3, 17, 8), 40001, 9, 0));
  emit_whole (session, 5, NDIS_RECEIVE | NDIS_WAN,
              gb_frame_add_udp (gb_frame_add_ipv4 (NULL, 4, 1, 17, 8), 9, 40002, 0));
  emit (session,
        (GbProviderEvent){ GB_NDIS_CAPTURE_PROVIDER, MS (6), 0, 100, 101, 1003,
                           .keyword = NDIS_WHOLE | NDIS_SEND },
        switched, gb_pack (gb_frame_make_tcp (50001, 0x10), "dz", 16, 16));
  emit (session, (GbProviderEvent){ GB_RAS_CAPTURE_PROVIDER, MS (7), 0, 100, 101, 5002 },
        gb_pack (NULL, "uwuwd", "domain", 0, "user", 0, 54), gb_frame_make_tcp (50002, 0x04));
}

void
gb_packet_emit_pktmon (GbEtlSession *session, gint64 time_ns, GbWrittenHop hop, GByteArray *frame)
{
  emit (session,
        (GbProviderEvent){ GB_PKTMON_PROVIDER, time_ns, 0, 100, 101, hop.drop_reason != 0 ? 170 : 160 },
        gb_pack (NULL, "qwwwwwwwddww", hop.group, 1, hop.appearance, 3, hop.link, hop.component, hop.edge, 1,
                 hop.drop_reason, hop.drop_reason != 0 ? 0xe0004136 : 0, 1000, frame->len),
        frame);
}

static void
emit_pktmon (GbEtlSession *session, gint64 time_ms, guint appearance, guint link, guint drop_reason,
             GByteArray *frame)
{
  gb_packet_emit_pktmon (session, MS (time_ms),
                         (GbWrittenHop){ 77, appearance, link, 8 + appearance, 1, drop_reason }, frame);
}

static void
emit_pktmon_packets (GbEtlSession *session)
{
  static const GbWriterField fields[] = { { "PktGroupId", GB_IN_UINT64 },
                                          { "Numbers", GB_IN_UINT16, 0, 7 },
                                          { "DropReason", GB_IN_UINT32, .map = "DropReason" },
                                          { NULL } };
  const GbProviderEvent drop = { GB_PKTMON_PROVIDER, MS (8), .id = 170 };

  gb_etl_session_emit_event_info (session, &drop, &(GbWriterSchema){ .fields = fields });
  gb_etl_session_emit_map_info (session, &drop, "DropReason", FALSE,
                                (const char *const[]){ "Unspecified", "Invalid Data", NULL });
  emit_pktmon (session, 8, 1, 1, 0, gb_frame_make_tcp (50003, 0x02));
  emit_pktmon (session, 9, 2, 1, 0, gb_frame_make_tcp (50003, 0x02));
  emit_pktmon (session, 10, 3, 5, 1, gb_frame_add_tcp (NULL, 50003, 443, 0x02));
  emit_pktmon (session, 11, 1, 1, 4242,
               gb_pack (gb_frame_add_ethernet (NULL, 0x806), "wwbbwz", BIG (1), 8, 6, 4, BIG (1), 20));
  emit (session, (GbProviderEvent){ GB_PKTMON_PROVIDER, MS (12), .id = 20 },
        gb_pack (NULL, "wwuwuw", 9, 2, "card.sys", 0, "Network Card", 0), NULL);
}

GBytes *
gb_packet_story_write (void)
{
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ .buffer_bytes = 4096 });
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  emit_netsh_packets (session);
  emit_pktmon_packets (session);
  return gb_etl_session_finish (session, MS (20));
}
