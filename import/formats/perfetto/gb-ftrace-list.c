#include "import/formats/perfetto/gb-ftrace-list.h"

#include "import/core/gb-linux-switches.h"
#include "import/formats/perfetto/gb-perfetto-schema.h"

#define NAME_SLOT_BITS 12
#define NUMBER_TAG(number) ((number) << 3 | GB_PROTO_VARINT)
#define BYTES_TAG(number) ((number) << 3 | GB_PROTO_BYTES)
#define ALWAYS_INLINE __attribute__ ((always_inline)) static inline

enum
{
  BUNDLE_EVENT = 2
};
enum
{
  COMPACT_SWITCH_TIME = 1,
  COMPACT_SWITCH_STATE,
  COMPACT_SWITCH_TID,
  COMPACT_SWITCH_PRIORITY,
  COMPACT_NAME,
  COMPACT_SWITCH_NAME,
  COMPACT_WAKING_TIME,
  COMPACT_WAKING_TID,
  COMPACT_WAKING_NAME = 11,
  COMPACT_WAKING_FLAGS
};

/* Its first and last bytes are all of a name that has up to 16, as the kernel's do. */
typedef struct
{
  guint64 first;
  guint64 last;
  gsize size;
  const char *name;
} NameSlot;

struct GbThreadNames
{
  GStringChunk *chunk;
  GPtrArray *table; /* of the columns that are being decoded */
  NameSlot recent[1 << NAME_SLOT_BITS];
};

/* Reads a message in a third of the time of gb_proto_next(), by loading from the slack. What is malformed
 * leaves it past its end. */
typedef struct
{
  const guint8 *at;
  const guint8 *end;
} Reader;

ALWAYS_INLINE Reader
wrap (GbProtoField field)
{
  return (Reader){ field.data, field.size > 0 ? field.data + field.size : field.data };
}

/* For a field whose number is under 16. */
ALWAYS_INLINE gboolean
take_tag (Reader *reader, guint8 tag)
{
  if (reader->at >= reader->end || *reader->at != tag)
    return FALSE;
  reader->at++;
  return TRUE;
}

ALWAYS_INLINE guint64
take_number (Reader *reader)
{
  /* A varint has up to 10 bytes. */
  GbProtoField rest = gb_proto_wrap (reader->at, 10);
  guint64 value = 0;

  reader->at = gb_proto_take_varint (&rest, &value) ? rest.data : reader->end + 1;
  return value;
}

/* They are empty if they do not fit. */
ALWAYS_INLINE Reader
take_bytes (Reader *reader)
{
  /* Perfetto leaves four bytes for the size of a message, and most need one. */
  const guint32 word = gb_read_u32 (reader->at);
  const gboolean is_padded = word >> 7 == 0x808080 >> 7;
  const guint64 size = is_padded ? word & 0x7f : take_number (reader);
  const guint8 *start = reader->at + (is_padded ? sizeof word : 0);
  const gboolean fits = start <= reader->end && size <= (gsize) (reader->end - start);

  reader->at = fits ? start + size : reader->end + 1;
  return (Reader){ start, fits ? reader->at : start };
}

/* For a reader that is not at its end. */
ALWAYS_INLINE gboolean
take_other (Reader *reader, GbProtoField *field)
{
  GbProtoField rest = gb_proto_wrap (reader->at, reader->end - reader->at);
  const gboolean is_whole = gb_proto_next (&rest, field);

  reader->at = rest.data;
  return is_whole;
}

GbThreadNames *
gb_thread_names_new (void)
{
  GbThreadNames *names = g_new0 (GbThreadNames, 1);

  names->chunk = g_string_chunk_new (1 << 12);
  names->table = g_ptr_array_new ();
  return names;
}

void
gb_thread_names_free (GbThreadNames *names)
{
  g_string_chunk_free (names->chunk);
  g_ptr_array_unref (names->table);
  g_free (names);
}

G_GNUC_NO_INLINE static const char *
add_name (GbThreadNames *names, const guint8 *data, gsize size)
{
  g_autoptr (GString) valid = g_string_new (NULL);

  gb_proto_append_text (valid, gb_proto_wrap (data, size));
  return valid->len > 0 ? g_string_chunk_insert_const (names->chunk, valid->str) : NULL;
}

ALWAYS_INLINE const char *
find_name (GbThreadNames *names, const guint8 *data, gsize size)
{
  if (size == 0 || size > 16)
    return size > 0 ? add_name (names, data, size) : NULL;

  const guint64 first = size >= 8   ? gb_read_u64 (data)
                        : size >= 4 ? gb_read_u32 (data)
                                    : (guint64) data[0] << 8 | data[size / 2];
  const guint64 last = size >= 8   ? gb_read_u64 (data + size - 8)
                       : size >= 4 ? gb_read_u32 (data + size - 4)
                                   : data[size - 1];
  NameSlot *slot =
    &names->recent[(first * 0x9e3779b97f4a7c15 + last * 0xc2b2ae3d27d4eb4f) >> (64 - NAME_SLOT_BITS)];

  if (G_UNLIKELY (slot->first != first || slot->last != last || slot->size != size))
    *slot = (NameSlot){ first, last, size, add_name (names, data, size) };
  return slot->name;
}

ALWAYS_INLINE GbSortedRecord *
begin_record (GbRecordBlock *records, guint64 timestamp, gsize more_bytes)
{
  gb_record_block_reserve (records, records->size + sizeof (GbSortedRecord) + sizeof (GbQueuedScheduling) +
                                      more_bytes);

  GbSortedRecord *record = gb_record_block_get (records, records->size);

  *record = (GbSortedRecord){ (gint64) timestamp, sizeof (GbQueuedScheduling), GB_QUEUED_SCHEDULING };
  return record;
}

typedef struct
{
  GbProtoList times;
  GbProtoList tids;
  guint64 timestamp;
  guint64 tid;
} Columns;

static Columns
open_columns (GbProtoField compact, gboolean has_wakes)
{
  return (Columns){ { compact, has_wakes ? COMPACT_WAKING_TIME : COMPACT_SWITCH_TIME },
                    { compact, has_wakes ? COMPACT_WAKING_TID : COMPACT_SWITCH_TID } };
}

/* Each time but the first counts from the one before. */
static inline gboolean
advance_columns (Columns *columns)
{
  guint64 delta;

  if (!gb_proto_list_next (&columns->times, &delta) || !gb_proto_list_next (&columns->tids, &columns->tid))
    return FALSE;
  columns->timestamp += delta;
  return TRUE;
}

static inline guint64
take_next (GbProtoList *column)
{
  guint64 value;

  return gb_proto_list_next (column, &value) ? value : 0;
}

static void
decode_columns (GbProtoField compact, gboolean has_wakes, GbThreadNames *names, GbRecordBlock *records)
{
  GbProtoList indices = { compact, has_wakes ? COMPACT_WAKING_NAME : COMPACT_SWITCH_NAME };
  GbProtoList states = { compact, has_wakes ? COMPACT_WAKING_FLAGS : COMPACT_SWITCH_STATE };
  GbProtoList priorities = { compact, COMPACT_SWITCH_PRIORITY };
  GPtrArray *table = names->table;

  g_ptr_array_set_size (table, 0);
  GB_PROTO_FOR_EACH (field, compact)
    if (field.number == COMPACT_NAME)
      g_ptr_array_add (table, (gpointer) find_name (names, field.data, field.size));
  for (Columns columns = open_columns (compact, has_wakes); advance_columns (&columns);)
    {
      GbSortedRecord *record = begin_record (records, columns.timestamp, 0);
      const guint64 index = take_next (&indices);

      *(GbQueuedScheduling *) (gpointer) record->data =
        (GbQueuedScheduling){ GB_NO_ID,
                              columns.tid,
                              index < table->len ? table->pdata[index] : NULL,
                              NULL,
                              take_next (&states),
                              has_wakes ? GB_LINUX_WAKING : GB_LINUX_SWITCH,
                              has_wakes ? 0 : take_next (&priorities),
                              GB_NO_ID };
      records->size += gb_sorted_record_measure (record);
    }
}

/* Moves to the next event, and sets @event to its fields, which may lack the time. At the end of a whole
 * bundle,
 * @bundle is at its end. @others may be NULL. */
ALWAYS_INLINE gboolean
advance (Reader *bundle, Reader *event, guint64 *timestamp, GArray *others)
{
  while (G_UNLIKELY (!take_tag (bundle, BYTES_TAG (BUNDLE_EVENT))))
    {
      GbProtoField field;

      if (bundle->at >= bundle->end || !take_other (bundle, &field))
        return FALSE;
      if (others != NULL)
        g_array_append_val (others, field);
    }

  const Reader whole = take_bytes (bundle);

  if (bundle->at > bundle->end)
    return FALSE;
  *event = whole;
  if (G_LIKELY (take_tag (event, NUMBER_TAG (GB_FTRACE_TIME))))
    *timestamp = take_number (event);
  else
    *timestamp = gb_proto_find (gb_proto_wrap (whole.at, whole.end - whole.at), GB_FTRACE_TIME).value;
  return TRUE;
}

typedef struct
{
  guint32 tid;
  guint16 flags;
  guint32 number; /* of its body; 0 if it has none */
  Reader body;
} Event;

/* FALSE if it is malformed. */
ALWAYS_INLINE gboolean
open_event (Reader message, Event *event)
{
  GbProtoField field;

  *event = (Event){ 0 };
  while (message.at < message.end)
    if (take_tag (&message, NUMBER_TAG (GB_FTRACE_TID)))
      event->tid = (guint32) take_number (&message);
    else if (*message.at % 8 == GB_PROTO_BYTES && *message.at >= BYTES_TAG (GB_FTRACE_PRINT))
      {
        const guint64 tag = take_number (&message);

        event->number = tag <= G_MAXUINT32 ? tag >> 3 : 0;
        event->body = take_bytes (&message);
      }
    else if (!take_other (&message, &field))
      return FALSE;
    else if (field.number == GB_FTRACE_FLAGS)
      event->flags = (guint16) field.value;
  return message.at == message.end;
}

static gboolean
is_whole (Reader message)
{
  Event event;

  return open_event (message, &event) && event.number != 0;
}

static void
add_list (GbFtraceSurvey *survey, guint64 count, guint64 first, guint64 last, gboolean is_regular)
{
  if (count == 0)
    return;
  if (first != 0 && (survey->first == 0 || first < survey->first))
    survey->first = first;
  survey->last = MAX (survey->last, last);
  survey->n_events += count;
  survey->is_irregular |= !is_regular || first == 0;
}

void
gb_ftrace_survey_events (GbFtraceSurvey *survey, GbProtoField bundle, GArray *others)
{
  Reader rest = wrap (bundle);
  Reader event = { 0 };
  guint64 first = 0;
  guint64 count = advance (&rest, &event, &first, others);
  guint64 last = first;
  gboolean is_regular = is_whole (event);

  for (guint64 timestamp; advance (&rest, &event, &timestamp, others); last = timestamp, count++)
    is_regular &= timestamp >= last;
  add_list (survey, count, first, last, is_regular && is_whole (event));
  survey->is_irregular |= rest.at != rest.end;
}

void
gb_ftrace_survey_columns (GbFtraceSurvey *survey, GbProtoField compact)
{
  for (GbFtraceListKind kind = 0; compact.size > 0 && kind < GB_FTRACE_LIST_EVENTS; kind++)
    {
      Columns columns = open_columns (compact, kind == GB_FTRACE_LIST_WAKES);
      guint64 count = advance_columns (&columns);
      const guint64 first = columns.timestamp;
      gboolean is_regular = TRUE;

      for (guint64 last = first; count > 0 && advance_columns (&columns); last = columns.timestamp, count++)
        is_regular &= columns.timestamp >= last;
      add_list (survey, count, first, columns.timestamp, is_regular);
    }
}

ALWAYS_INLINE const char *
take_name (Reader *reader, GbThreadNames *names)
{
  const Reader name = take_bytes (reader);

  return find_name (names, name.at, name.end - name.at);
}

/* These two try the fields in the order in which Perfetto writes them, so that one turn reads all. */
ALWAYS_INLINE void
decode_switch (Reader body, GbThreadNames *names, GbQueuedScheduling *out)
{
  enum
  {
    OLD_NAME = 1,
    OLD_TID,
    OLD_PRIORITY,
    OLD_STATE,
    NAME,
    TID,
    PRIORITY
  };

  *out = (GbQueuedScheduling){ .kind = GB_LINUX_SWITCH };
  for (const guint8 *start = NULL;
       body.at < body.end && (body.at != start || take_other (&body, &(GbProtoField){ 0 }));)
    {
      start = body.at;
      if (take_tag (&body, BYTES_TAG (OLD_NAME)))
        out->author_name = take_name (&body, names);
      if (take_tag (&body, NUMBER_TAG (OLD_TID)))
        out->author = (guint32) take_number (&body);
      if (take_tag (&body, NUMBER_TAG (OLD_PRIORITY)))
        out->author_priority = (guint8) take_number (&body);
      if (take_tag (&body, NUMBER_TAG (OLD_STATE)))
        out->state = (guint16) take_number (&body);
      if (take_tag (&body, BYTES_TAG (NAME)))
        out->name = take_name (&body, names);
      if (take_tag (&body, NUMBER_TAG (TID)))
        out->tid = (guint32) take_number (&body);
      if (take_tag (&body, NUMBER_TAG (PRIORITY)))
        out->priority = (guint8) take_number (&body);
    }
}

ALWAYS_INLINE void
decode_wake (const Event *event, GbThreadNames *names, GbQueuedScheduling *out)
{
  enum
  {
    NAME = 1,
    TID
  };
  Reader body = event->body;

  *out = (GbQueuedScheduling){ event->tid, .state = event->flags,
                               event->number == GB_FTRACE_WAKING   ? GB_LINUX_WAKING
                               : event->number == GB_FTRACE_WAKEUP ? GB_LINUX_WAKEUP
                                                                   : GB_LINUX_WAKEUP_NEW };
  for (const guint8 *start = NULL; (out->name == NULL || out->tid == 0) && body.at < body.end &&
                                   (body.at != start || take_other (&body, &(GbProtoField){ 0 }));)
    {
      start = body.at;
      if (take_tag (&body, BYTES_TAG (NAME)))
        out->name = take_name (&body, names);
      if (take_tag (&body, NUMBER_TAG (TID)))
        out->tid = (guint32) take_number (&body);
    }
}

/* FALSE if it has no body. */
ALWAYS_INLINE gboolean
decode_event (Reader message, GbThreadNames *names, GbSortedRecord *record)
{
  Event event;

  if (!open_event (message, &event))
    {
      record->type = GB_QUEUED_LOSS;
      record->size = 1;
      *record->data = GB_LOSS_DAMAGED_EVENT;
    }
  else if (event.number == GB_FTRACE_SWITCH)
    decode_switch (event.body, names, (gpointer) record->data);
  else if (event.number == GB_FTRACE_WAKING || event.number == GB_FTRACE_WAKEUP ||
           event.number == GB_FTRACE_WAKEUP_NEW)
    decode_wake (&event, names, (gpointer) record->data);
  else if (event.number != 0)
    {
      GbQueuedFtrace *out = (gpointer) record->data;

      record->type = GB_QUEUED_FTRACE;
      record->size = sizeof *out + (event.body.end - event.body.at);
      *out = (GbQueuedFtrace){ event.tid, event.number };
      memcpy (out->body, event.body.at, event.body.end - event.body.at);
    }
  else
    return FALSE;
  return TRUE;
}

gboolean
gb_ftrace_decode (GbFtraceListKind kind, GbProtoField bundle, GbProtoField compact, GbThreadNames *names,
                  GbRecordBlock *records)
{
  Reader rest = wrap (bundle);
  Reader event;

  records->size = 0;
  if (kind != GB_FTRACE_LIST_EVENTS)
    {
      decode_columns (compact, kind == GB_FTRACE_LIST_WAKES, names, records);
      return TRUE;
    }
  for (guint64 timestamp; advance (&rest, &event, &timestamp, NULL);)
    {
      GbSortedRecord *record = begin_record (records, timestamp, MAX (event.end - event.at, 0));

      if (decode_event (event, names, record))
        records->size += gb_sorted_record_measure (record);
    }
  return rest.at == rest.end;
}
