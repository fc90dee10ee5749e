#include "app/demo/gb-etl-providers.h"

#include <string.h>

#include "model/base/gb-guid.h"

#define BUFFER_BYTES 65536
#define BUFFER_HEADER_BYTES 0x48
#define EVENT_HEADER_BYTES 80
#define METADATA_CLASS "bbccf6c1-6cd1-48c4-80ff-839482e37671"
#define TRACELOGGING_CHANNEL 11

typedef enum
{
  ITEM_RELATED_ACTIVITY = 1,
  ITEM_STACK_32 = 5,
  ITEM_STACK_64 = 6,
  ITEM_SCHEMA = 11,
  ITEM_TRAITS = 12,
  ITEM_STACK_KEY_32 = 17,
  ITEM_STACK_KEY_64,
} ItemKind;

struct GbEtlSession
{
  GbEtlWriter *writer;
  GByteArray *payload;
  GPtrArray *records; /* of each CPU, that are not in a buffer yet */
  GByteArray *buffers;
};

static void
put (GByteArray *bytes, guint64 value, guint size)
{
  g_byte_array_set_size (bytes, bytes->len + size);
  gb_etl_store (bytes->data + bytes->len - size, value, size);
}

static void
fill_to (GByteArray *bytes, guint size, guint8 filler)
{
  while (bytes->len < size)
    g_byte_array_append (bytes, &filler, 1);
}

static void
align (GByteArray *bytes)
{
  fill_to (bytes, (bytes->len + 7) / 8 * 8, 0);
}

static void
put_all (GByteArray *bytes, const GByteArray *more)
{
  g_byte_array_append (bytes, more->data, more->len);
}

static void
put_guid (GByteArray *bytes, const char *text)
{
  GbGuid guid = { 0 };

  if (text != NULL && !gb_guid_parse (text, &guid))
    g_error ("Not a GUID: %s", text);
  g_byte_array_append (bytes, guid.bytes, sizeof guid.bytes);
}

static void
put_ansi (GByteArray *bytes, const char *text)
{
  g_byte_array_append (bytes, (const guint8 *) text, strlen (text) + 1);
}

static void
put_utf16 (GByteArray *bytes, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  glong length;
  g_autofree gunichar2 *units = g_utf8_to_utf16 (valid, -1, NULL, &length, NULL);

  for (glong i = 0; i <= length; i++)
    put (bytes, units[i], 2);
}

GbEtlSession *
gb_etl_session_new (GbEtlWriter *writer)
{
  GbEtlSession *session = g_new (GbEtlSession, 1);

  *session = (GbEtlSession){ writer, g_byte_array_new (),
                             g_ptr_array_new_with_free_func ((GDestroyNotify) g_byte_array_unref),
                             g_byte_array_new () };
  return session;
}

void
gb_etl_session_free (GbEtlSession *session)
{
  g_byte_array_unref (session->payload);
  g_ptr_array_unref (session->records);
  g_byte_array_unref (session->buffers);
  g_free (session);
}

static void
flush (GbEtlSession *session, guint32 cpu)
{
  GByteArray *records = session->records->pdata[cpu];
  const guint start = session->buffers->len;

  if (records->len == 0)
    return;
  fill_to (session->buffers, start + BUFFER_HEADER_BYTES, 0);
  put_all (session->buffers, records);
  fill_to (session->buffers, start + BUFFER_BYTES, 0xff);

  guint8 *header = session->buffers->data + start;

  gb_etl_store (header, BUFFER_BYTES, 4);
  gb_etl_store (header + 0x04, BUFFER_HEADER_BYTES + records->len, 4);
  gb_etl_store (header + 0x28, cpu, 2);
  gb_etl_store (header + 0x30, BUFFER_HEADER_BYTES + records->len, 4);
  gb_etl_store (header + 0x34, 0x20, 2); /* the CPU is a u16 */
  g_byte_array_set_size (records, 0);
}

GBytes *
gb_etl_session_finish (GbEtlSession *session, gint64 stated_end_ns)
{
  GByteArray *file = g_bytes_unref_to_array (gb_etl_writer_finish (session->writer, stated_end_ns));

  for (guint32 cpu = 0; cpu < session->records->len; cpu++)
    flush (session, cpu);
  put_all (file, session->buffers);
  return g_byte_array_free_to_bytes (file);
}

void
gb_etl_session_put (GbEtlSession *session, guint64 value, guint size)
{
  put (session->payload, value, size);
}

void
gb_etl_session_put_bytes (GbEtlSession *session, const void *data, gsize size)
{
  g_byte_array_append (session->payload, data, size);
}

void
gb_etl_session_put_ansi (GbEtlSession *session, const char *text)
{
  put_ansi (session->payload, text);
}

void
gb_etl_session_put_utf16 (GbEtlSession *session, const char *text)
{
  put_utf16 (session->payload, text);
}

guint32
gb_etl_session_get_pointer_size (const GbEtlSession *session)
{
  return gb_etl_writer_get_pointer_size (session->writer);
}

static gboolean
is_64_bit (const GbEtlSession *session)
{
  return gb_etl_session_get_pointer_size (session) == 8;
}

/* @record has all but its size and its payload. */
static void
emit (GbEtlSession *session, guint32 cpu, GByteArray *record)
{
  put_all (record, session->payload);
  g_byte_array_set_size (session->payload, 0);
  gb_etl_store (record->data, record->len, 2);
  align (record);
  g_assert (BUFFER_HEADER_BYTES + record->len <= BUFFER_BYTES);
  while (session->records->len <= cpu)
    g_ptr_array_add (session->records, g_byte_array_new ());

  GByteArray *records = session->records->pdata[cpu];

  if (BUFFER_HEADER_BYTES + records->len + record->len > BUFFER_BYTES)
    flush (session, cpu);
  put_all (records, record);
}

/* The 40 bytes that classic and event headers share. They differ only in the @details at offset 4. */
static GByteArray *
begin_header (const GbEtlSession *session, const GbProviderEvent *event, guint8 type, guint32 details)
{
  GByteArray *record = g_byte_array_new ();

  put (record, 0xc0000000 | (guint32) type << 16, 4);
  put (record, details, 4);
  put (record, event->thread_id, 4);
  put (record, event->process_id, 4);
  put (record, gb_etl_writer_to_ticks (session->writer, event->time_ns), 8);
  put_guid (record, event->provider);
  return record;
}

/* Empties @data. @last is where the item before this one starts, or 0. */
static void
add_item (GByteArray *record, guint *last, ItemKind kind, GByteArray *data)
{
  /* The flag that there are items, and the one that more follow, lie at the same offset. */
  record->data[*last + 4] |= 1;
  *last = record->len;
  put (record, 8 + (data->len + 7) / 8 * 8, 2);
  put (record, kind, 4);
  put (record, data->len, 2);
  put_all (record, data);
  align (record);
  g_byte_array_set_size (data, 0);
}

static void
emit_event (GbEtlSession *session, const GbProviderEvent *event, guint16 flags, GByteArray *schema)
{
  const gboolean is_wide = is_64_bit (session);
  g_autoptr (GByteArray) record =
    begin_header (session, event, is_wide ? 0x13 : 0x12, flags | (is_wide ? 0x40 : 0x20));
  g_autoptr (GByteArray) item = g_byte_array_new ();
  guint last_item = 0;

  put (record, event->id, 2);
  put (record, event->version, 1);
  put (record, schema != NULL ? TRACELOGGING_CHANNEL : 0, 1);
  put (record, event->level, 1);
  put (record, event->opcode, 1);
  put (record, event->task, 2);
  put (record, event->keyword, 8);
  put (record, 0, 8); /* CPU times */
  put_guid (record, event->activity_id);
  g_assert (record->len == EVENT_HEADER_BYTES);

  if (event->related_activity_id != NULL)
    {
      put_guid (item, event->related_activity_id);
      add_item (record, &last_item, ITEM_RELATED_ACTIVITY, item);
    }
  if (event->stack != NULL)
    {
      put (item, event->stack_match_id, 8);
      for (const guint64 *frame = event->stack; *frame != 0; frame++)
        put (item, *frame, is_wide ? 8 : 4);
      add_item (record, &last_item, is_wide ? ITEM_STACK_64 : ITEM_STACK_32, item);
    }
  if (event->stack_key != 0)
    {
      put (item, event->stack_match_id, 8);
      put (item, event->stack_key, is_wide ? 8 : 4);
      add_item (record, &last_item, is_wide ? ITEM_STACK_KEY_64 : ITEM_STACK_KEY_32, item);
    }
  if (event->provider_name != NULL)
    {
      put (item, 2 + strlen (event->provider_name) + 1, 2);
      put_ansi (item, event->provider_name);
      add_item (record, &last_item, ITEM_TRAITS, item);
    }
  if (schema != NULL)
    add_item (record, &last_item, ITEM_SCHEMA, schema);
  emit (session, event->cpu, record);
}

void
gb_etl_session_emit_tracelogging (GbEtlSession *session, const GbProviderEvent *event, const char *name,
                                  const GbWriterField *fields)
{
  g_autoptr (GByteArray) schema = g_byte_array_new ();

  put (schema, 0, 3); /* the size, and no tags */
  put_ansi (schema, name);
  for (const GbWriterField *field = fields; field != NULL && field->name != NULL; field++)
    {
      put_ansi (schema, field->name);
      put (schema,
           field->type |
             (field->fixed_count > 0 ? 0x20
              : field->is_counted    ? 0x40
                                     : 0) |
             (field->out_type != 0 ? 0x80 : 0),
           1);
      if (field->out_type != 0)
        put (schema, field->out_type, 1);
      if (field->fixed_count > 0)
        put (schema, field->fixed_count, 2);
    }
  gb_etl_store (schema->data, schema->len, 2);
  emit_event (session, event, 0, schema);
}

void
gb_etl_session_emit_manifested (GbEtlSession *session, const GbProviderEvent *event)
{
  emit_event (session, event, 0, NULL);
}

void
gb_etl_session_emit_string (GbEtlSession *session, const GbProviderEvent *event, const char *text)
{
  put_utf16 (session->payload, text);
  emit_event (session, event, 0x04, NULL);
}

void
gb_etl_session_emit_classic (GbEtlSession *session, const GbProviderEvent *event)
{
  g_autoptr (GByteArray) record = begin_header (session, event, is_64_bit (session) ? 0x14 : 0x0a,
                                                event->opcode | event->level << 8 | event->version << 16);

  put (record, 0, 8); /* CPU times */
  emit (session, event->cpu, record);
}

void
gb_etl_session_emit_wpp (GbEtlSession *session, const GbProviderEvent *event)
{
  g_autoptr (GByteArray) record = g_byte_array_new ();

  put (record, 0x90000000, 4);
  put (record, event->id, 2);
  put (record, 0x2b | (is_64_bit (session) ? 0x80 : 0x40), 2); /* sequence, GUID, time, thread */
  put (record, 0, 4);
  put_guid (record, event->provider);
  put (record, gb_etl_writer_to_ticks (session->writer, event->time_ns), 8);
  put (record, event->thread_id, 4);
  put (record, event->process_id, 4);
  emit (session, event->cpu, record);
}

/* Appends @text to @block, and stores where it is at @offset_at. */
static void
attach_text (GByteArray *block, guint offset_at, const char *text)
{
  if (text == NULL)
    return;
  gb_etl_store (block->data + offset_at, block->len, 4);
  put_utf16 (block, text);
}

static void
emit_metadata (GbEtlSession *session, const GbProviderEvent *event, guint8 opcode, const GByteArray *block)
{
  put_all (session->payload, block);
  gb_etl_session_emit_classic (session,
                               &(GbProviderEvent){ METADATA_CLASS, event->time_ns, event->cpu,
                                                   event->process_id, event->thread_id, .opcode = opcode });
}

/* Members have their @place after all the outermost fields, from @first_member on. */
static void
store_property (GByteArray *info, guint place, const GbWriterField *field, guint first_member)
{
  const guint at = 112 + 24 * place;
  const gboolean is_struct = field->type == GB_IN_STRUCT;

  gb_etl_store (info->data + at,
                (is_struct ? 0x01 : 0) | (field->is_counted ? 0x04 : 0) | (field->fixed_count > 0 ? 0x20 : 0),
                4);
  gb_etl_store (info->data + at + 8, is_struct ? first_member : field->type, 2);
  gb_etl_store (info->data + at + 10, field->out_type, 2);
  gb_etl_store (info->data + at + 16, field->is_counted ? place - 1 : MAX (field->fixed_count, 1U), 2);
  attach_text (info, at + 4, field->name);
  attach_text (info, at + 12, field->map);
}

void
gb_etl_session_emit_event_info (GbEtlSession *session, const GbProviderEvent *event,
                                const GbWriterSchema *schema)
{
  g_autoptr (GByteArray) info = g_byte_array_new ();
  guint n_fields = 0;
  guint n_outermost = 0;

  for (; schema->fields != NULL && schema->fields[n_fields].name != NULL; n_outermost++)
    n_fields += 1 + (schema->fields[n_fields].type == GB_IN_STRUCT ? schema->fields[n_fields].out_type : 0);
  put_guid (info, event->provider);
  fill_to (info, 112 + 24 * n_fields, 0);
  gb_etl_store (info->data + 32, event->id, 2);
  gb_etl_store (info->data + 34, event->version, 1);
  gb_etl_store (info->data + 37, event->opcode, 1);
  gb_etl_store (info->data + 100, n_fields, 4);
  gb_etl_store (info->data + 104, n_outermost, 4);
  attach_text (info, 52, event->provider_name);
  attach_text (info, 68, schema->task_name);
  attach_text (info, 72, schema->opcode_name);
  attach_text (info, 76, schema->message);

  const GbWriterField *field = schema->fields;

  for (guint place = 0, member_place = n_outermost; place < n_outermost; place++)
    {
      const guint n_members = field->type == GB_IN_STRUCT ? field->out_type : 0;

      store_property (info, place, field++, member_place);
      for (guint i = 0; i < n_members; i++)
        store_property (info, member_place++, field++, 0);
    }
  emit_metadata (session, event, 32, info);
}

void
gb_etl_session_emit_map_info (GbEtlSession *session, const GbProviderEvent *event, const char *name,
                              gboolean is_bits, const char *const *names)
{
  g_autoptr (GByteArray) map = g_byte_array_new ();
  const guint n_names = g_strv_length ((char **) names);

  fill_to (map, 16 + 8 * n_names, 0);
  attach_text (map, 0, name);
  gb_etl_store (map->data + 4, is_bits ? 2 : 1, 4);
  gb_etl_store (map->data + 8, n_names, 4);
  for (gsize i = 0; i < n_names; i++)
    {
      attach_text (map, 16 + 8 * i, names[i]);
      gb_etl_store (map->data + 20 + 8 * i, is_bits ? 1U << i : i, 4);
    }
  put_guid (session->payload, event->provider);
  emit_metadata (session, event, 33, map);
}
