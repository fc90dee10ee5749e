/* The input is a series of packet events, each a byte for its kind, one for its keywords, one for its size,
 * and its payload. */
#include "import/formats/etl/packets/gb-packet-events.h"
#include "import/formats/etl/packets/gb-packet-headers.h"
#include "tests/formats/gb-packet-writer.h"
#include "tests/fuzz/gb-fuzz.h"

static const guint16 ids[] = { 160, 170, 1001, 1003, 5001, 5002 };

static void
inspect (const GbPacket *packet)
{
  GbPacketHeaders headers = gb_packet_read_headers (packet);
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_cmpint (headers.size_bytes, >=, packet->bytes.size);
  gb_packet_append_end (text, &headers.source, TRUE);
  gb_packet_append_end (text, &headers.destination, FALSE);
  assert_utf8 (text->str);
  g_free (gb_packet_name_interface (packet->interface));
}

static gboolean
run (const guint8 *data, gsize size)
{
  static const guint64 keywords[] = { NDIS_FIRST, NDIS_LAST, NDIS_WIFI, NDIS_WAN, NDIS_SEND, NDIS_RECEIVE };
  g_autoptr (GbPacketReader) reader = gb_packet_reader_new ();
  gboolean has_packet = FALSE;

  for (GbCursor rest = { data, size }; rest.size >= 3;)
    {
      const guint8 *head = gb_cursor_take (&rest, 3);
      gsize payload_size = MIN (head[2], rest.size);
      /* A copy, so that a read past its end is caught. */
      g_autofree guint8 *payload = memcpy (g_malloc (MAX (payload_size, 1)), rest.data, payload_size);
      GbEventKind kind = { .id = ids[head[0] % G_N_ELEMENTS (ids)] };
      GbPacketEvent event = { &kind, { payload, payload_size }, head[1] >> 7, head[1] >> 6 & 1 };
      guint64 interface;
      g_autofree char *name = gb_packet_read_interface_name (event.payload, &interface);
      GbPacket packet;

      assert_utf8 (name);
      gb_cursor_take (&rest, payload_size);
      for (gsize bit = 0; bit < G_N_ELEMENTS (keywords); bit++)
        kind.keyword |= head[1] >> bit & 1 ? keywords[bit] : 0;
      if (!gb_packet_reader_add (reader, &event, &packet))
        continue;
      inspect (&packet);
      has_packet = TRUE;
    }
  return has_packet;
}

/* Takes both. */
static void
add_seed (GPtrArray *seeds, GByteArray *head, GByteArray *frame)
{
  g_byte_array_append (head, frame->data, frame->len);
  head->data[2] = head->len - 3;
  g_byte_array_unref (frame);
  g_ptr_array_add (seeds, g_byte_array_free_to_bytes (head));
}

static void
add_seeds (GPtrArray *seeds)
{
  GByteArray *ipv6 = gb_pack (gb_frame_add_ipv6 (NULL, 1, 2, 44, 16), "bz", 17, 7);

  add_seed (seeds, gb_pack (NULL, "bbbzwzww", 1, 0, 0, 14, 1, 14, 54, 54), gb_frame_make_tcp (1000, 2));
  add_seed (seeds, gb_pack (NULL, "bbbzd", 2, 0x0b, 0, 8, 56), gb_frame_add_udp (ipv6, 1, 2, 0));
  add_seed (seeds, gb_pack (NULL, "bbbzd", 3, 0x03, 0, 22, 54),
            gb_pack (gb_frame_make_tcp (1000, 2), "d", 0));
  add_seed (seeds, gb_pack (NULL, "bbbzd", 4, 0, 0, 4, 54), gb_frame_make_tcp (1000, 2));
}

const GbFuzzTarget gb_fuzz_packets = { "packets", run, add_seeds, 5000 };
