/* A block is its type, its size, a body, options, and its size again; all in this machine's byte order. The
 * bytes of packets come from the stored events, as the Packets table has only their headers. */
#include "import/formats/etl/packets/gb-pcapng.h"

#include <glib/gi18n.h>

#include "import/formats/etl/packets/gb-packet-events.h"
#include "import/formats/etl/packets/gb-packet-headers.h"
#include "model/base/gb-files.h"
#include "model/base/gb-hash.h"
#include "model/table/gb-batch.h"
#include "model/tables/gb-table-packets.h"
#include "model/trace/gb-events.h"

#define FLUSH_BYTES (1 << 20)
#define MAX_OPTION_BYTES 1024
#define WIFI_PROTECTED 0x40

enum
{
  SECTION_BLOCK = 0x0a0d0d0a,
  INTERFACE_BLOCK = 1,
  PACKET_BLOCK = 6,
};

enum
{
  OPTION_COMMENT = 1,
  OPTION_INTERFACE_NAME = 2,
  OPTION_PACKET_FLAGS = 2,
  OPTION_APPLICATION = 4,
  OPTION_PACKET_ID = 5,
  OPTION_TIME_RESOLUTION = 9,
};

/* What has no link type of its own goes in Wireshark's "exported PDU", which names the dissector. */
#define LINK_TYPE_PDU 252
#define PDU_TAG_DISSECTOR 12
#define PDU_NAME_BYTES 4
#define PDU_HEAD_BYTES (4 + PDU_NAME_BYTES + 4)

static const struct
{
  guint16 type;
  char dissector[PDU_NAME_BYTES + 1];
} links[GB_N_LINKS] = {
  [GB_LINK_UNKNOWN] = { LINK_TYPE_PDU, "data" },
  [GB_LINK_ETHERNET] = { 1 },
  [GB_LINK_WIFI] = { 105 },
  [GB_LINK_IP] = { 101 },
  [GB_LINK_HTTP] = { LINK_TYPE_PDU, "http" },
  [GB_LINK_TCP] = { LINK_TYPE_PDU, "tcp" },
  [GB_LINK_UDP] = { LINK_TYPE_PDU, "udp" },
  [GB_LINK_ARP] = { LINK_TYPE_PDU, "arp" },
  [GB_LINK_ICMP] = { LINK_TYPE_PDU, "icmp" },
  [GB_LINK_ESP] = { LINK_TYPE_PDU, "esp" },
  [GB_LINK_AH] = { LINK_TYPE_PDU, "ah" },
};

typedef struct
{
  GbTrace *trace;
  const GbPacketChoice *choice;
  GbNewFile *out;
  GCancellable *cancellable;
  GByteArray *blocks;
  guint block_start;
  GbPacketReader *reader;
  GHashTable *names;  /* interface -> name */
  GbIdMap interfaces; /* hash of an interface and a link type -> its number in the file + 1 */
  guint64 n_written;
} Export;

typedef struct
{
  GbPacketEvent event;
  gint64 pid;
} Stored;

static void
put (Export *export, const void *data, gsize size)
{
  g_byte_array_append (export->blocks, data, size);
}

static void
put_u32 (Export *export, guint32 value)
{
  put (export, &value, sizeof value);
}

static void
pad (Export *export)
{
  put (export, "\0\0\0", -export->blocks->len % 4);
}

static void
put_option (Export *export, guint16 code, const void *data, gsize size)
{
  put (export, (const guint16[]){ code, size }, 4);
  put (export, data, size);
  pad (export);
}

static void
put_text_option (Export *export, guint16 code, const char *text)
{
  gsize size = MIN (strlen (text), MAX_OPTION_BYTES);

  while ((text[size] & 0xc0) == 0x80)
    size--;
  if (size > 0)
    put_option (export, code, text, size);
}

static void
begin_block (Export *export, guint32 type)
{
  export->block_start = export->blocks->len;
  put_u32 (export, type);
  put_u32 (export, 0);
}

static void
end_block (Export *export)
{
  put_u32 (export, 0); /* the end of the options */

  guint32 size = export->blocks->len - export->block_start + sizeof size;

  put_u32 (export, size);
  memcpy (export->blocks->data + export->block_start + 4, &size, sizeof size);
}

static void
put_section (Export *export)
{
  begin_block (export, SECTION_BLOCK);
  put_u32 (export, 0x1a2b3c4d);
  put (export, (const guint16[]){ 1, 0 }, 4);
  put (export, &(gint64){ -1 }, 8); /* its length is not told */
  put_text_option (export, OPTION_APPLICATION, "Goldbar");
  end_block (export);
}

static guint32
intern_interface (Export *export, const GbPacket *packet)
{
  guint16 type = links[packet->link].type;
  guint32 *number =
    gb_id_map_slot (&export->interfaces, gb_hash (&packet->interface, sizeof (guint64), type));

  if (*number == 0)
    {
      const char *name = g_hash_table_lookup (export->names, &packet->interface);
      g_autofree char *plain = gb_packet_name_interface (packet->interface);

      *number = export->interfaces.size;
      begin_block (export, INTERFACE_BLOCK);
      put (export, (const guint16[]){ type, 0 }, 4);
      put_u32 (export, 0); /* no limit on the size of packets */
      put_text_option (export, OPTION_INTERFACE_NAME, name != NULL ? name : plain);
      put_option (export, OPTION_TIME_RESOLUTION, &(guint8){ 9 }, 1);
      end_block (export);
    }
  return *number - 1;
}

static void
put_bytes (Export *export, const GbPacket *packet)
{
  gboolean is_pdu = links[packet->link].type == LINK_TYPE_PDU;
  guint32 head_bytes = is_pdu ? PDU_HEAD_BYTES : 0;

  put_u32 (export, head_bytes + packet->bytes.size);
  put_u32 (export, head_bytes + gb_packet_read_headers (packet).size_bytes);
  if (is_pdu)
    {
      put (export, (const guint8[]){ 0, PDU_TAG_DISSECTOR, 0, PDU_NAME_BYTES }, 4);
      put (export, links[packet->link].dissector, PDU_NAME_BYTES);
      put_u32 (export, 0);
    }
  put (export, packet->bytes.data, packet->bytes.size);
  /* Windows logs a frame decrypted, but leaves the bit that would stop Wireshark from reading it. */
  if (packet->link == GB_LINK_WIFI && packet->bytes.size >= 2)
    export->blocks->data[export->blocks->len - packet->bytes.size + 1] &= ~WIFI_PROTECTED;
  pad (export);
}

/* Names the process as etl2pcapng does, so that existing Wireshark filters work. */
static void
put_comments (Export *export, const GbPacket *packet, gint64 pid)
{
  if (packet->drop_reason != GB_NULL)
    {
      g_autofree char *reason = gb_packets_name_drop_reason (export->trace, packet->drop_reason);
      g_autofree char *comment =
        g_strdup_printf ("Dropped: %s, at 0x%08X", reason, (guint) packet->drop_location);

      put_text_option (export, OPTION_COMMENT, comment);
    }
  if (pid != GB_NULL)
    {
      g_autofree char *comment = g_strdup_printf ("PID=%u", (guint) pid);

      put_text_option (export, OPTION_COMMENT, comment);
    }
}

static gboolean
is_chosen (const GbPacketChoice *choice, const GbPacket *packet, gint64 time_ns)
{
  gboolean is_drop = packet->drop_reason != GB_NULL;

  return gb_range_touches (choice->range, time_ns, time_ns) && (is_drop || !choice->only_drops) &&
         (is_drop || !choice->only_first_appearances || packet->appearance <= 1) &&
         (choice->interface_id == GB_NULL ||
          choice->interface_id == gb_packet_get_interface_id (packet->interface));
}

static void
add_packet (Export *export, const Stored *stored)
{
  gint64 zero_ns = gb_trace_get_info (export->trace)->start_unix_ns;
  guint64 unix_ns = MAX ((GbInt128) (zero_ns != GB_NULL ? zero_ns : 0) + stored->event.time_ns, 0);
  GbPacket packet;

  if (!gb_packet_reader_add (export->reader, &stored->event, &packet) ||
      !is_chosen (export->choice, &packet, stored->event.time_ns))
    return;

  guint32 interface = intern_interface (export, &packet);

  begin_block (export, PACKET_BLOCK);
  put_u32 (export, interface);
  put_u32 (export, unix_ns >> 32);
  put_u32 (export, unix_ns & G_MAXUINT32);
  put_bytes (export, &packet);
  put_option (export, OPTION_PACKET_FLAGS, &(guint32){ packet.direction }, 4);
  if (packet.id != GB_NULL)
    put_option (export, OPTION_PACKET_ID, &packet.id, sizeof packet.id);
  put_comments (export, &packet, stored->pid);
  end_block (export);
  export->n_written++;
}

static void
add_name (Export *export, const Stored *stored)
{
  guint64 interface;
  char *name = gb_packet_read_interface_name (stored->event.payload, &interface);

  if (name != NULL)
    g_hash_table_insert (export->names, g_memdup2 (&interface, sizeof interface), name);
}

static gboolean
flush (Export *export, GError **error)
{
  gboolean is_written = !g_cancellable_set_error_if_cancelled (export->cancellable, error) &&
                        gb_new_file_write (export->out, export->blocks->data, export->blocks->len, error);

  g_byte_array_set_size (export->blocks, 0);
  return is_written;
}

static gboolean
visit_events (Export *export, gboolean (*wants) (const GbEventKind *kind),
              void (*visit) (Export *export, const Stored *stored), GError **error)
{
  enum
  {
    KIND,
    BODY,
    TIME,
    CPU,
    TID,
    PID
  };
  static const GbColumn columns[] = {
    { .stored = "kind" },
    { .stored = "body" },
    { .stored = "time" },
    { .stored = "cpu" },
    { .stored = "thread", .lookups = { GB_LOOKUP_THREAD_ID } },
    { .stored = "pid" },
  };
  static const GbTable table = { .stored = GB_EVENT_TABLE };
  const GbEvents *events = gb_trace_get_events (export->trace);
  g_autofree gboolean *is_wanted = g_new (gboolean, events->kinds->len + 1);
  g_autoptr (GbRows) rows = gb_rows_open (&table, export->trace, NULL, NULL, error);
  g_auto (GbBodyReader) bodies = { gb_trace_get_store (export->trace) };
  g_auto (GbBatch) batch = { 0 };

  if (rows == NULL)
    return FALSE;
  for (guint i = 0; i < events->kinds->len; i++)
    is_wanted[i] = wants (gb_events_get_kind (events, i)->kind);
  gb_batch_init (&batch, export->trace, &table, rows, export->choice->range);
  for (guint chunk = 0; chunk < rows->chunks->len; chunk++)
    {
      const gint64 *cells[G_N_ELEMENTS (columns)];
      GbEventBody body;

      gb_batch_move_to (&batch, &g_array_index (rows->chunks, GbChunk, chunk));
      for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
        cells[i] = gb_batch_get (&batch, &columns[i]);
      if (!gb_batch_check (&batch, error) ||
          g_cancellable_set_error_if_cancelled (export->cancellable, error))
        return FALSE;
      for (guint32 row = 0; row < batch.n_rows; row++)
        {
          if ((guint64) cells[KIND][row] >= events->kinds->len || !is_wanted[cells[KIND][row]])
            continue;
          if (!gb_body_reader_read (&bodies, cells[BODY][row], &body, error))
            return FALSE;
          visit (export, &(Stored){ { gb_events_get_kind (events, cells[KIND][row])->kind,
                                      { body.payload, body.payload_size },
                                      cells[TID][row] != GB_NULL ? cells[TID][row] : G_MAXUINT32,
                                      cells[CPU][row],
                                      cells[TIME][row] },
                                    cells[PID][row] });
          if (export->blocks->len >= FLUSH_BYTES && !flush (export, error))
            return FALSE;
        }
    }
  return TRUE;
}

static gboolean
write_capture (GbTrace *trace, const GbPacketChoice *choice, GbNewFile *out, guint64 *n_written,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (GByteArray) blocks = g_byte_array_new ();
  g_autoptr (GbPacketReader) reader = gb_packet_reader_new ();
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  Export export = { trace, choice, out, cancellable, blocks, 0, reader, names };

  put_section (&export);

  gboolean is_written = visit_events (&export, gb_event_kind_names_interface, add_name, error) &&
                        visit_events (&export, gb_event_kind_has_packets, add_packet, error) &&
                        flush (&export, error);

  gb_id_map_clear (&export.interfaces);
  *n_written = export.n_written;
  return is_written;
}

gboolean
gb_pcapng_save (GbTrace *trace, const GbPacketChoice *choice, const char *path, guint64 *n_written,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (GbNewFile) out = gb_new_file_open (path, error);

  return out != NULL && write_capture (trace, choice, out, n_written, cancellable, error) &&
         gb_new_file_commit (out, error);
}
