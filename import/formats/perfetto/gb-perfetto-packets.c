/* What every packet has around its data: a time, and a sequence with its interned data and defaults. */
#include "import/formats/perfetto/gb-perfetto-import.h"

enum
{
  CHROME_EVENTS = 5,
  TIMESTAMP = 8,
  SEQUENCE_ID = 10,
  INTERNED_DATA = 12,
  SEQUENCE_FLAGS = 13,
  STATE_CLEARED = 41,
  PREVIOUS_DROPPED = 42,
  CHROME_METADATA = 51,
  CLOCK_ID = 58,
  DEFAULTS = 59,
  IS_FIRST = 87,
  MACHINE_ID = 98,
};

enum
{
  FLAG_STATE_CLEARED = 1,
  FLAG_NEEDS_STATE = 2
};
enum
{
  INTERNED_ID = 1,
  INTERNED_TEXT = 2
};

typedef struct
{
  gint64 key;
  GbInterned interned;
  guint8 bytes[];
} Entry;

typedef struct
{
  guint32 sequence_id;
  guint32 clock;
  guint64 flags;
  gboolean follows_loss;
  gboolean is_first;
  gboolean has_interned;
  gboolean is_of_other_machine;
  GbProtoField timestamp;
  GbProtoField defaults;
  GbProtoField data;
} Envelope;

static void
clear_state (GbSequence *sequence)
{
  g_clear_pointer (&sequence->interned, g_hash_table_unref);
  g_clear_pointer (&sequence->defaults, g_bytes_unref);
  sequence->default_clock = GB_PERFETTO_CLOCK_OF_TRACE;
}

void
gb_sequence_free (gpointer sequence)
{
  clear_state (sequence);
  g_free (sequence);
}

static gint64
make_key (guint32 kind, guint64 id)
{
  return (gint64) (id << 6 ^ id >> 58 ^ kind);
}

GbInterned *
gb_sequence_find (GbSequence *sequence, GbInternedKind kind, guint64 id)
{
  static _Thread_local GbInterned missing;
  Entry *entry = sequence->interned != NULL
                   ? g_hash_table_lookup (sequence->interned, &(gint64){ make_key (kind, id) })
                   : NULL;

  missing = (GbInterned){ 0 };
  return entry != NULL ? &entry->interned : &missing;
}

GbProtoField
gb_sequence_find_text (GbSequence *sequence, GbInternedKind kind, guint64 id)
{
  return gb_proto_find (gb_sequence_find (sequence, kind, id)->message, INTERNED_TEXT);
}

GbProtoField
gb_sequence_get_default (const GbSequence *sequence, guint32 number)
{
  gsize size = 0;
  const guint8 *data = sequence->defaults != NULL ? g_bytes_get_data (sequence->defaults, &size) : NULL;

  return gb_proto_find (gb_proto_wrap (data, size), number);
}

static void
add_interned (GbSequence *sequence, GbProtoField interned)
{
  if (sequence->interned == NULL)
    sequence->interned = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  GB_PROTO_FOR_EACH (field, interned)
    if (field.size > 0 && field.number < 64)
      {
        Entry *entry = g_malloc (sizeof *entry + field.size);

        entry->key = make_key (field.number, gb_proto_find (field, INTERNED_ID).value);
        entry->interned =
          (GbInterned){ gb_proto_wrap (memcpy (entry->bytes, field.data, field.size), field.size) };
        g_hash_table_add (sequence->interned, entry);
      }
}

static Envelope
open_envelope (GbProtoField packet)
{
  Envelope envelope = { 0 };

  GB_PROTO_FOR_EACH (field, packet)
    switch (field.number)
      {
      case TIMESTAMP:
        envelope.timestamp = field;
        break;
      case SEQUENCE_ID:
        envelope.sequence_id = (guint32) field.value;
        break;
      case INTERNED_DATA:
        envelope.has_interned = TRUE;
        break;
      case SEQUENCE_FLAGS:
        envelope.flags |= field.value;
        break;
      case STATE_CLEARED:
        envelope.flags |= field.value != 0 ? FLAG_STATE_CLEARED : 0;
        break;
      case PREVIOUS_DROPPED:
        envelope.follows_loss = field.value != 0;
        break;
      case CLOCK_ID:
        envelope.clock = (guint32) field.value;
        break;
      case DEFAULTS:
        envelope.defaults = field;
        break;
      case IS_FIRST:
        envelope.is_first = field.value != 0;
        break;
      case MACHINE_ID:
        envelope.is_of_other_machine = field.value != 0;
        break;
      default:
        if (field.wire == GB_PROTO_BYTES)
          envelope.data = field;
      }
  return envelope;
}

static GbSequence *
follow_sequence (GbPerfettoImport *import, const Envelope *envelope, GbProtoField packet)
{
  GbSequence *sequence = g_hash_table_lookup (import->sequences, GUINT_TO_POINTER (envelope->sequence_id));

  if (sequence == NULL)
    {
      sequence =
        g_memdup2 (&(GbSequence){ envelope->sequence_id, ++import->n_generations }, sizeof *sequence);
      g_hash_table_insert (import->sequences, GUINT_TO_POINTER (sequence->id), sequence);
    }
  /* The first packet of a sequence has the mark too. */
  if (envelope->follows_loss && sequence->has_packets && !envelope->is_first)
    {
      gb_perfetto_note (import, GB_DEFECT_LOST_TRACE_PACKETS, 1);
      gb_perfetto_doubt_ftrace (import, sequence);
    }
  /* If damage took one of its packets, each later time would be too early. */
  if (envelope->follows_loss ||
      (sequence->n_damages != import->n_damages &&
       gb_perfetto_clocks_is_incremental (import->clocks, sequence->id, sequence->default_clock)))
    sequence->has_state = FALSE;
  if (envelope->flags & FLAG_STATE_CLEARED)
    {
      clear_state (sequence);
      sequence->has_state = TRUE;
      sequence->generation = ++import->n_generations;
    }
  sequence->has_packets = TRUE;
  sequence->n_damages = import->n_damages;
  if (envelope->defaults.number != 0)
    {
      g_clear_pointer (&sequence->defaults, g_bytes_unref);
      sequence->defaults = g_bytes_new (envelope->defaults.data, envelope->defaults.size);
      sequence->default_clock = (guint32) gb_sequence_get_default (sequence, CLOCK_ID).value;
    }
  for (GbProtoField field; envelope->has_interned && gb_proto_next (&packet, &field);)
    if (field.number == INTERNED_DATA)
      add_interned (sequence, field);
  return sequence;
}

static gint64
convert_time (GbPerfettoImport *import, const Envelope *envelope, const GbSequence *sequence)
{
  guint32 clock = envelope->clock != 0 ? envelope->clock : sequence->default_clock;

  if (envelope->timestamp.number == 0)
    return GB_NULL;
  if (clock == 0 && (envelope->data.number == CHROME_EVENTS || envelope->data.number == CHROME_METADATA))
    clock = GB_PERFETTO_CLOCK_MONOTONIC;
  return gb_perfetto_clocks_convert (import->clocks, sequence->id, clock, envelope->timestamp.value);
}

static void
read_data (GbPerfettoImport *import, const GbTracePacket *packet)
{
  switch (packet->data.number)
    {
    case 0:
      break;
    case GB_PACKET_FTRACE:
      gb_perfetto_read_bundle (import, packet);
      break;
    case GB_PACKET_TRACK_EVENT:
      gb_perfetto_read_track_event (import, packet);
      break;
    case GB_PACKET_TRACK_DESCRIPTOR:
    case GB_PACKET_PROCESS_DESCRIPTOR:
    case GB_PACKET_THREAD_DESCRIPTOR:
      gb_perfetto_read_descriptor (import, packet);
      break;
    case GB_PACKET_PERF_SAMPLE:
      gb_perfetto_read_sample (import, packet);
      break;
    case GB_PACKET_MODULE_SYMBOLS:
      gb_perfetto_read_symbols (import, packet->data);
      break;
    default:
      gb_perfetto_read_other (import, packet);
    }
}

GbProtoField
gb_perfetto_read_packet (GbPerfettoImport *import, GbProtoField packet)
{
  const Envelope envelope = open_envelope (packet);

  if (envelope.data.number == GB_PACKET_DEFLATED || envelope.data.number == GB_PACKET_ZSTD)
    return envelope.data;

  GbSequence *sequence = follow_sequence (import, &envelope, packet);

  /* Its ids and clocks would be taken for this machine's. */
  if (envelope.is_of_other_machine)
    gb_perfetto_keep_unknown (import, &(GbTracePacket){ sequence, GB_NULL, envelope.data });
  else if (envelope.data.number == GB_PACKET_CLOCK_SNAPSHOT)
    gb_perfetto_clocks_add_snapshot (import->clocks, sequence->id, envelope.data);
  else if ((envelope.flags & FLAG_NEEDS_STATE) && !sequence->has_state)
    gb_perfetto_note (import, GB_DEFECT_NO_SEQUENCE_STATE, 1);
  else
    read_data (import,
               &(GbTracePacket){ sequence, convert_time (import, &envelope, sequence), envelope.data });
  return (GbProtoField){ 0 };
}
