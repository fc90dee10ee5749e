/* The packets of pktmon and of `netsh trace`. A row has a packet's headers; its bytes stay in its events. */
#include "import/formats/etl/packets/gb-packet-events.h"
#include "import/formats/etl/packets/gb-packet-headers.h"
#include "import/formats/etl/trackers/gb-tracker.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"

enum
{
  INTERFACE = GB_N_ROW_CELLS,
  DIRECTION,
  PROTOCOL,
  SOURCE,
  DESTINATION,
  CONVERSATION,
  SOURCE_PORT,
  DESTINATION_PORT,
  TCP_FLAGS,
  PACKET_ID,
  APPEARANCE,
  DROP_REASON,
  DROP_LOCATION,
  SIZE,
  CAPTURED_SIZE,
  N_CELLS
};

static const GbTableWriterColumn columns[N_CELLS] = {
  [INTERFACE] = { "interface", GB_CELL_TEXT },
  [DIRECTION] = { "direction" },
  [PROTOCOL] = { "protocol" },
  [SOURCE] = { "source", GB_CELL_TEXT },
  [DESTINATION] = { "destination", GB_CELL_TEXT },
  [CONVERSATION] = { "conversation", GB_CELL_TEXT },
  [SOURCE_PORT] = { "source_port" },
  [DESTINATION_PORT] = { "destination_port" },
  [TCP_FLAGS] = { "tcp_flags" },
  [PACKET_ID] = { "packet_id" },
  [APPEARANCE] = { "appearance" },
  [DROP_REASON] = { "drop_reason" },
  [DROP_LOCATION] = { "drop_location" },
  [SIZE] = { "size" },
  [CAPTURED_SIZE] = { "captured_size" },
};

/* The texts of one direction of a conversation. */
typedef struct
{
  gint64 source;
  gint64 destination;
  gint64 conversation;
} Flow;

typedef struct
{
  GbEtwImport *etw;
  GbTableWriter *table_writer;
  GbPacketReader *reader;
  GbIdMap interfaces; /* interface -> minus the promise of its name */
  GbIdMap flow_ids;   /* hash of the two ends -> index in flows + 1 */
  GArray *flows;
} Tracker;

/* When the first row is completed all events have been read, so count the packets that still lack
 * fragments. */
static gboolean
complete (gpointer data, guint32 row, gint64 *cells)
{
  const Tracker *tracker = data;

  if (row == 0)
    gb_defect_counts_add_unplaced (tracker->etw->builder->defect_counts, GB_DEFECT_BAD_PACKET,
                                   gb_packet_reader_take_losses (tracker->reader, TRUE));
  return TRUE;
}

static const GbTableWriterSchema schema = { GB_PACKET_TABLE, columns, N_CELLS, complete };

static gint64
find_interface (Tracker *tracker, guint64 interface)
{
  guint32 *known = gb_id_map_slot (&tracker->interfaces, interface);

  if (*known == 0)
    *known = -gb_text_pool_promise (tracker->etw->builder->texts, gb_packet_name_interface, interface);
  return -(gint64) *known;
}

/* With @other, it is a conversation. */
static gint64
name_ends (const Tracker *tracker, const GbPacketEnd *end, const GbPacketEnd *other)
{
  g_autoptr (GString) text = g_string_new (NULL);

  gb_packet_append_end (text, end, other != NULL);
  if (other != NULL && text->len > 0)
    gb_packet_append_end (g_string_append (text, " <-> "), other, TRUE);
  return gb_text_pool_add (tracker->etw->builder->texts, text->str);
}

static Flow
find_flow (Tracker *tracker, const GbPacketEnd *source, const GbPacketEnd *destination)
{
  guint32 *known = gb_id_map_slot (
    &tracker->flow_ids, gb_hash (source, sizeof *source, gb_hash (destination, sizeof *destination, 0)));

  if (*known == 0)
    {
      /* The client, which mostly has the higher port, comes first in both directions. */
      gboolean is_in_order = source->port != destination->port
                               ? source->port > destination->port
                               : memcmp (source->address, destination->address, sizeof source->address) < 0;
      Flow flow = { name_ends (tracker, source, NULL), name_ends (tracker, destination, NULL),
                    is_in_order ? name_ends (tracker, source, destination)
                                : name_ends (tracker, destination, source) };

      *known = g_array_append_val (tracker->flows, flow)->len;
    }
  return g_array_index (tracker->flows, Flow, *known - 1);
}

static void
add_row (Tracker *tracker, const GbLogged *event, const GbPacket *packet)
{
  GbPacketHeaders headers = gb_packet_read_headers (packet);
  Flow flow = find_flow (tracker, &headers.source, &headers.destination);
  const gint64 cells[N_CELLS] = {
    [INTERFACE] = find_interface (tracker, packet->interface),
    [DIRECTION] = packet->direction,
    [PROTOCOL] = headers.protocol,
    [SOURCE] = flow.source,
    [DESTINATION] = flow.destination,
    [CONVERSATION] = flow.conversation,
    [SOURCE_PORT] = headers.source.port >= 0 ? headers.source.port : GB_NULL,
    [DESTINATION_PORT] = headers.destination.port >= 0 ? headers.destination.port : GB_NULL,
    [TCP_FLAGS] = headers.tcp_flags,
    [PACKET_ID] = packet->id,
    [APPEARANCE] = packet->appearance,
    [DROP_REASON] = packet->drop_reason,
    [DROP_LOCATION] = packet->drop_location,
    [SIZE] = headers.size_bytes,
    [CAPTURED_SIZE] = (gint64) packet->bytes.size,
  };

  gb_table_writer_add_with_stack (tracker->table_writer, gb_logged_instant (event), event->actor, cells);
}

static void
name_interface (Tracker *tracker, GbCursor payload)
{
  GbTextPool *texts = tracker->etw->builder->texts;
  guint64 interface;
  g_autofree char *name = gb_packet_read_interface_name (payload, &interface);

  if (name != NULL)
    gb_text_pool_fulfil (texts, find_interface (tracker, interface), gb_text_pool_add (texts, name));
}

static void
add (gpointer data, GbLogged *event)
{
  Tracker *tracker = data;
  GbPacketEvent source = { event->kind, event->payload, event->record->thread_id, event->record->cpu,
                           event->time_ns };
  GbPacket packet;

  if (gb_event_kind_names_interface (event->kind))
    name_interface (tracker, event->payload);
  else if (gb_event_kind_has_packets (event->kind) &&
           gb_packet_reader_add (tracker->reader, &source, &packet))
    add_row (tracker, event, &packet);
  for (guint64 n_lost = gb_packet_reader_take_losses (tracker->reader, FALSE); n_lost > 0; n_lost--)
    gb_etw_import_note (tracker->etw, GB_DEFECT_BAD_PACKET, event->record);
}

static void
init (gpointer tracker, GbEtwImport *etw)
{
  *(Tracker *) tracker =
    (Tracker){ etw, gb_table_writer_new (etw->builder, &schema, tracker), gb_packet_reader_new (),
               .flows = g_array_new (FALSE, FALSE, sizeof (Flow)) };
}

static void
clear (gpointer data)
{
  Tracker *tracker = data;

  gb_packet_reader_free (tracker->reader);
  gb_id_map_clear (&tracker->interfaces);
  gb_id_map_clear (&tracker->flow_ids);
  g_array_unref (tracker->flows);
}

const GbTrackerClass gb_packet_tracker = { sizeof (Tracker), init, add, NULL, clear };
