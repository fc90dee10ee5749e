/* The layouts are those of the providers' manifests, and the keywords those that Microsoft's etl2pcapng
 * documents. Before Windows 8.1, NDIS logs a packet as one event for each of its buffers. */
#include "import/formats/etl/packets/gb-packet-events.h"

#include "import/formats/etl/packets/gb-packet-appearances.h"
#include "import/formats/etl/packets/gb-packet-headers.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/store/gb-chunk.h"

#define KEYWORD_MOBILE_BROADBAND G_GUINT64_CONSTANT (0x200)
#define KEYWORD_WIFI G_GUINT64_CONSTANT (0x10000)
#define KEYWORD_FIRST_FRAGMENT G_GUINT64_CONSTANT (0x40000000)
#define KEYWORD_LAST_FRAGMENT G_GUINT64_CONSTANT (0x80000000)
#define KEYWORD_SEND G_GUINT64_CONSTANT (0x100000000)
#define KEYWORD_RECEIVE G_GUINT64_CONSTANT (0x200000000)

/* The most that Wireshark reads. */
#define MAX_PACKET_BYTES (1 << 18)
#define MAX_UNFINISHED_PACKETS 1024

/* Also the top half of an interface. */
typedef enum
{
  SOURCE_PKTMON,
  SOURCE_ADAPTER,
  SOURCE_SWITCH,
  SOURCE_REMOTE_ACCESS,
  SOURCE_NONE,
} Source;

enum
{
  PKTMON_COMPONENT = 20,
  PKTMON_PACKET = 160,
  PKTMON_DROP = 170,
  NDIS_FRAGMENT = 1001,
  NDIS_SWITCH_FRAGMENT = 1003,
  REMOTE_ACCESS_SEND = 5001,
  REMOTE_ACCESS_RECEIVE = 5002,
};

struct GbPacketReader
{
  GHashTable *unfinished; /* hash of where and by whom it is logged -> GByteArray */
  GbAppearances *appearances;
  GByteArray *joined;
  guint64 n_lost;
};

GbPacketReader *
gb_packet_reader_new (void)
{
  GbPacketReader reader = { g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_byte_array_unref),
                            gb_appearances_new () };

  return g_memdup2 (&reader, sizeof reader);
}

void
gb_packet_reader_free (GbPacketReader *reader)
{
  g_hash_table_unref (reader->unfinished);
  gb_appearances_free (reader->appearances);
  g_clear_pointer (&reader->joined, g_byte_array_unref);
  g_free (reader);
}

static gboolean
is_of (const GbEventKind *kind, const char *provider)
{
  GbGuid guid;

  return kind->style == GB_EVENT_MANIFESTED && gb_guid_parse (provider, &guid) &&
         gb_guid_equal (&kind->provider, &guid);
}

/* The three providers use different ids. */
static Source
find_source (const GbEventKind *kind)
{
  switch (kind->id)
    {
    case PKTMON_PACKET:
    case PKTMON_DROP:
      return SOURCE_PKTMON;
    case NDIS_FRAGMENT:
      return SOURCE_ADAPTER;
    case NDIS_SWITCH_FRAGMENT:
      return SOURCE_SWITCH;
    case REMOTE_ACCESS_SEND:
    case REMOTE_ACCESS_RECEIVE:
      return SOURCE_REMOTE_ACCESS;
    default:
      return SOURCE_NONE;
    }
}

gboolean
gb_event_kind_has_packets (const GbEventKind *kind)
{
  static const char *const providers[] = { GB_PKTMON_PROVIDER, GB_NDIS_CAPTURE_PROVIDER,
                                           GB_NDIS_CAPTURE_PROVIDER, GB_RAS_CAPTURE_PROVIDER };

  return find_source (kind) != SOURCE_NONE && is_of (kind, providers[find_source (kind)]);
}

static GbCursor
take_bytes (GbCursor *payload, gsize size)
{
  return (GbCursor){ gb_cursor_take (payload, size), size };
}

static void
read_pktmon (GbCursor *payload, gboolean is_drop, GbPacket *packet)
{
  enum
  {
    LAST_DIRECTION = 6
  };

  packet->id = (gint64) (gb_cursor_u64 (payload) & G_MAXINT64);
  gb_cursor_take (payload, 2); /* its number in that group */
  packet->appearance = gb_cursor_u16 (payload);

  /* In, Out, Rx, Tx, Ingress, Egress */
  guint direction = gb_cursor_u16 (payload);
  guint link = gb_cursor_u16 (payload);

  if (direction > 0 && direction <= LAST_DIRECTION)
    packet->direction = direction % 2 == 1 ? GB_PACKET_RECEIVED : GB_PACKET_SENT;
  packet->link = link < GB_N_LINKS ? link : GB_LINK_UNKNOWN;
  packet->interface = gb_id_pair (SOURCE_PKTMON, gb_cursor_u16 (payload));
  packet->edge = gb_cursor_u16 (payload);
  gb_cursor_take (payload, 2); /* the filter that it matched */

  guint32 reason = gb_cursor_u32 (payload);
  guint32 location = gb_cursor_u32 (payload);

  packet->drop_reason = is_drop ? reason : GB_NULL;
  packet->drop_location = is_drop ? location : GB_NULL;
  packet->original_bytes = gb_cursor_u16 (payload);
  packet->bytes = take_bytes (payload, gb_cursor_u16 (payload));
}

static void
skip_texts (GbCursor *payload, guint count)
{
  while (count > 0 && !payload->overrun)
    count -= gb_cursor_u16 (payload) == 0;
}

/* A list of destinations, of a layout that is not published, comes before the fragment and the out-of-band
 * data. Those two have a size each, and end with the event. */
static void
skip_destinations (GbCursor *payload)
{
  for (; payload->size >= 8; gb_cursor_take (payload, 2))
    {
      gsize size = gb_read_u32 (payload->data);

      if (size > 0 && size <= payload->size - 8 &&
          gb_read_u32 (payload->data + 4 + size) == payload->size - 8 - size)
        return;
    }
  payload->overrun = TRUE;
}

static void
read_ndis (GbCursor *payload, Source source, guint64 keyword, GbPacket *packet)
{
  gb_cursor_take (payload, 4); /* the adapter under the layer that logged it */
  packet->interface = gb_id_pair (source, gb_cursor_u32 (payload));
  if (source == SOURCE_SWITCH)
    {
      packet->interface = gb_id_pair (source, gb_cursor_u32 (payload));
      skip_texts (payload, 3);
      gb_cursor_take (payload, 4);
      skip_destinations (payload);
    }
  packet->link = keyword & KEYWORD_WIFI               ? GB_LINK_WIFI
                 : keyword & KEYWORD_MOBILE_BROADBAND ? GB_LINK_IP
                                                      : GB_LINK_ETHERNET;
  packet->direction = keyword & KEYWORD_SEND      ? GB_PACKET_SENT
                      : keyword & KEYWORD_RECEIVE ? GB_PACKET_RECEIVED
                                                  : GB_PACKET_NO_DIRECTION;
  packet->bytes = take_bytes (payload, gb_cursor_u32 (payload));
}

/* @packet has one fragment, or no bytes if that is damaged. TRUE once it has all. */
static gboolean
join (GbPacketReader *reader, const GbPacketEvent *event, GbPacket *packet)
{
  /* Each CPU has an idle thread, but any other may move between two fragments. */
  const guint64 origin[] = { packet->interface, packet->direction, event->tid,
                             event->tid == 0 ? event->cpu : 0 };
  gpointer key = GSIZE_TO_POINTER (gb_hash (origin, sizeof origin, 0));
  gboolean is_first = (event->kind->keyword & KEYWORD_FIRST_FRAGMENT) != 0;
  gboolean is_last = (event->kind->keyword & KEYWORD_LAST_FRAGMENT) != 0;

  if (is_first)
    reader->n_lost += g_hash_table_remove (reader->unfinished, key);
  if (is_first && is_last && packet->bytes.data != NULL)
    return TRUE;
  if (is_first && g_hash_table_size (reader->unfinished) < MAX_UNFINISHED_PACKETS)
    g_hash_table_insert (reader->unfinished, key, g_byte_array_new ());

  GByteArray *bytes = g_hash_table_lookup (reader->unfinished, key);

  if (bytes == NULL || packet->bytes.data == NULL)
    {
      /* The lost packet is counted once, at its last fragment. */
      g_hash_table_remove (reader->unfinished, key);
      reader->n_lost += is_last;
      return FALSE;
    }
  g_byte_array_append (bytes, packet->bytes.data, MIN (packet->bytes.size, MAX_PACKET_BYTES - bytes->len));
  if (!is_last)
    return FALSE;
  g_hash_table_steal (reader->unfinished, key);
  g_clear_pointer (&reader->joined, g_byte_array_unref);
  reader->joined = bytes;
  packet->bytes = (GbCursor){ bytes->len > 0 ? bytes->data : packet->bytes.data, bytes->len };
  return TRUE;
}

static gboolean
read_packet (GbPacketReader *reader, const GbPacketEvent *event, GbPacket *packet)
{
  Source source = find_source (event->kind);
  GbCursor payload = event->payload;

  *packet =
    (GbPacket){ .original_bytes = GB_NULL, .id = GB_NULL, .drop_reason = GB_NULL, .drop_location = GB_NULL };
  if (source == SOURCE_PKTMON)
    read_pktmon (&payload, event->kind->id == PKTMON_DROP, packet);
  else if (source == SOURCE_REMOTE_ACCESS)
    {
      skip_texts (&payload, 2); /* the routing domain and the user */
      packet->interface = gb_id_pair (source, 0);
      packet->link = GB_LINK_ETHERNET;
      packet->direction = event->kind->id == REMOTE_ACCESS_SEND ? GB_PACKET_SENT : GB_PACKET_RECEIVED;
      packet->bytes = take_bytes (&payload, gb_cursor_u32 (&payload));
    }
  else
    {
      read_ndis (&payload, source, event->kind->keyword, packet);
      if (payload.overrun)
        packet->bytes = (GbCursor){ 0 };
      return join (reader, event, packet);
    }
  reader->n_lost += payload.overrun;
  return !payload.overrun;
}

gboolean
gb_packet_reader_add (GbPacketReader *reader, const GbPacketEvent *event, GbPacket *packet)
{
  if (!read_packet (reader, event, packet))
    return FALSE;
  packet->link = gb_packet_check_link (packet->link, packet->bytes);
  if (packet->appearance == 0)
    gb_appearances_number (reader->appearances, packet, event->time_ns);
  return TRUE;
}

guint64
gb_packet_reader_take_losses (GbPacketReader *reader, gboolean at_end)
{
  guint64 count = reader->n_lost + (at_end ? g_hash_table_size (reader->unfinished) : 0);

  reader->n_lost = 0;
  if (at_end)
    g_hash_table_remove_all (reader->unfinished);
  return count;
}

gboolean
gb_event_kind_names_interface (const GbEventKind *kind)
{
  return kind->id == PKTMON_COMPONENT && is_of (kind, GB_PKTMON_PROVIDER);
}

char *
gb_packet_read_interface_name (GbCursor payload, guint64 *interface)
{
  guint id = gb_cursor_u16 (&payload);

  gb_cursor_take (&payload, 2); /* its type */

  g_autofree char *driver = gb_cursor_utf16 (&payload);
  g_autofree char *description = gb_cursor_utf16 (&payload);

  *interface = gb_id_pair (SOURCE_PKTMON, id);
  if (*driver == '\0' && *description == '\0')
    return NULL;
  return g_strdup_printf ("%s (%u)", *description != '\0' ? description : driver, id);
}

char *
gb_packet_name_interface (guint64 interface)
{
  static const char *const names[] = { "Component", "Interface", "Switch port" };

  if (interface >> 32 >= G_N_ELEMENTS (names))
    return g_strdup ("Remote access");
  return g_strdup_printf ("%s %u", names[interface >> 32], gb_packet_get_interface_id (interface));
}

guint32
gb_packet_get_interface_id (guint64 interface)
{
  return interface & G_MAXUINT32;
}
