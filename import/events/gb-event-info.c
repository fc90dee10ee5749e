/* Both structures hold their texts as UTF-16, at offsets from their own start. A map follows its provider's
 * GUID. */
#include "import/events/gb-event-info.h"

#include "import/core/gb-cursor.h"

#define PROPERTY_BYTES 24
#define MAP_HEADER_BYTES 16
#define MAP_ENTRY_BYTES 8
#define MAX_NAME_BYTES 1024
#define SOURCE_MOF 1
#define FIRST_MOF_TYPE 300

enum
{
  INFO_EVENT_GUID = 16,
  INFO_ID = 32,
  INFO_VERSION = 34,
  INFO_OPCODE = 37,
  INFO_SOURCE = 48,
  INFO_PROVIDER_NAME = 52,
  INFO_TASK_NAME = 68,
  INFO_OPCODE_NAME = 72,
  INFO_MESSAGE = 76,
  INFO_N_PROPERTIES = 100,
  INFO_N_OUTERMOST = 104,
  INFO_PROPERTIES = 112,
};

enum
{
  PROPERTY_IS_STRUCT = 0x01,
  PROPERTY_LENGTH_IS_FIELD = 0x02,
  PROPERTY_COUNT_IS_FIELD = 0x04,
  PROPERTY_LENGTH_IS_FIXED = 0x10,
  PROPERTY_COUNT_IS_FIXED = 0x20,
};

enum
{
  MAP_MANIFEST_BITS = 0x02,
  MAP_PATTERNS = 0x04,
  MAP_MOF_BIT_NUMBERS = 0x10,
  MAP_MOF_FLAGS = 0x20,
  MAP_MOF_BY_POSITION = 0x40,
};

static const GbWireType mof_types[] = {
  GB_WIRE_COUNTED_UTF16, GB_WIRE_COUNTED_ANSI, GB_WIRE_REVERSED_UTF16, GB_WIRE_REVERSED_ANSI,
  GB_WIRE_REST_UTF16,    GB_WIRE_REST_ANSI,    GB_WIRE_CHAR16,         GB_WIRE_CHAR8,
  GB_WIRE_SIZE,          GB_WIRE_HEX_DUMP,     GB_WIRE_TOKEN_SID,
};

static const GbShowAs shows[] = {
  [1] = GB_SHOW_TEXT,        [13] = GB_SHOW_BOOLEAN,
  [16] = GB_SHOW_HEX,        [17] = GB_SHOW_HEX,
  [18] = GB_SHOW_HEX,        [19] = GB_SHOW_HEX,
  [22] = GB_SHOW_PORT,       [23] = GB_SHOW_IP_ADDRESS,
  [24] = GB_SHOW_IP_ADDRESS, [25] = GB_SHOW_SOCKET_ADDRESS,
  [29] = GB_SHOW_HEX,        [31] = GB_SHOW_HEX,
  [32] = GB_SHOW_HEX,        [37] = GB_SHOW_HEX,
};

typedef struct
{
  GbSchemaSet *set;
  const guint8 *data;
  gsize size;
  GbGuid provider;
  guint32 n_properties;
  GArray *fields;
  guint16 places[GB_MAX_FIELDS]; /* of each property among the fields, plus one; 0 until it is read */
} Info;

/* @offset_at is where the text's offset lies. */
static const char *
read_text (const Info *info, const guint8 *offset_at, gsize max_bytes)
{
  const guint32 offset = gb_read_u32 (offset_at);

  if (offset == 0 || offset >= info->size)
    return NULL;
  return gb_schema_set_take (
    info->set, gb_cursor_utf16 (&(GbCursor){ info->data + offset, MIN (info->size - offset, max_bytes) }));
}

/* Names are kept short, as a damaged schema could point thousands of them into one long text. */
static const char *
read_name (const Info *info, const guint8 *offset_at)
{
  return read_text (info, offset_at, MAX_NAME_BYTES);
}

static GbWireType
convert_type (guint16 type)
{
  if (type <= GB_WIRE_COUNTED_BINARY && type != GB_WIRE_STRUCT)
    return type;
  if (type >= FIRST_MOF_TYPE && type < FIRST_MOF_TYPE + G_N_ELEMENTS (mof_types))
    return mof_types[type - FIRST_MOF_TYPE];
  return GB_WIRE_UNKNOWN;
}

static gboolean
read_extent (const Info *info, guint16 value, gboolean is_field, gboolean is_fixed, GbExtent *extent)
{
  if (is_field && (value >= info->n_properties || info->places[value] == 0))
    return FALSE;
  if (is_field)
    *extent = (GbExtent){ GB_EXTENT_FIELD, info->places[value] - 1U };
  else if (is_fixed)
    *extent = (GbExtent){ GB_EXTENT_FIXED, value };
  return TRUE;
}

/* A property is flags u32, name u32, in-type and out-type u16 (of a struct: its first member and their
 * number), map name u32, count u16 and length u16. */
static gboolean
read_property (Info *info, gsize number, guint depth)
{
  const guint index = info->fields->len;

  if (number >= info->n_properties || index == GB_MAX_FIELDS || depth == GB_MAX_FIELD_DEPTH)
    return FALSE;

  const guint8 *at = info->data + INFO_PROPERTIES + number * PROPERTY_BYTES;
  const guint32 flags = gb_read_u32 (at);
  const guint16 in = gb_read_u16 (at + 8);
  const guint16 out = gb_read_u16 (at + 10);
  const guint16 count = gb_read_u16 (at + 16);
  const guint16 length = gb_read_u16 (at + 18);
  GbWireField field = { read_name (info, at + 4), GB_WIRE_STRUCT };

  if (!(flags & PROPERTY_IS_STRUCT))
    {
      const char *map_name = read_name (info, at + 12);

      field.type = convert_type (in);
      field.show = out < G_N_ELEMENTS (shows) ? shows[out] : GB_SHOW_USUAL;
      field.map = map_name != NULL ? gb_schema_set_get_map (info->set, &info->provider, map_name) : NULL;
    }
  if (!read_extent (info, count, flags & PROPERTY_COUNT_IS_FIELD,
                    count > 1 || flags & PROPERTY_COUNT_IS_FIXED, &field.count) ||
      !read_extent (info, length, flags & PROPERTY_LENGTH_IS_FIELD,
                    length > 0 || flags & PROPERTY_LENGTH_IS_FIXED, &field.length))
    return FALSE;
  g_array_append_val (info->fields, field);
  info->places[number] = index + 1;
  for (gsize i = 0; field.type == GB_WIRE_STRUCT && i < out; i++)
    if (!read_property (info, in + i, depth + 1))
      return FALSE;
  gb_wire_fields_close_struct (info->fields, index);
  return TRUE;
}

gboolean
gb_event_info_add_schema (GbSchemaSet *set, const guint8 *payload, gsize size)
{
  if (size < INFO_PROPERTIES)
    return FALSE;

  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (GbWireField));
  Info info = { set,   payload, size, *(const GbGuid *) payload, gb_read_u32 (payload + INFO_N_PROPERTIES),
                fields };

  if (info.n_properties > MIN (GB_MAX_FIELDS, (size - INFO_PROPERTIES) / PROPERTY_BYTES))
    return FALSE;
  for (guint32 i = 0; i < gb_read_u32 (payload + INFO_N_OUTERMOST); i++)
    if (!read_property (&info, i, 0))
      return FALSE;

  GbSchemaKey key = { info.provider, GB_EVENT_MANIFESTED, gb_read_u16 (payload + INFO_ID),
                      payload[INFO_VERSION] };
  GbEventSchema names = {
    .provider_name = read_name (&info, payload + INFO_PROVIDER_NAME),
    .task_name = read_name (&info, payload + INFO_TASK_NAME),
    .opcode_name = read_name (&info, payload + INFO_OPCODE_NAME),
    .message = read_text (&info, payload + INFO_MESSAGE, size),
    .opcode = payload[INFO_OPCODE],
  };

  if (names.opcode_name != NULL && g_str_has_prefix (names.opcode_name, "win:"))
    names.opcode_name = gb_schema_set_intern (set, names.opcode_name + strlen ("win:"));
  if (gb_read_u32 (payload + INFO_SOURCE) == SOURCE_MOF)
    key = (GbSchemaKey){ *(const GbGuid *) (payload + INFO_EVENT_GUID), GB_EVENT_CLASSIC, names.opcode,
                         key.version };
  gb_schema_set_name_provider (set, &key.provider, names.provider_name);
  gb_schema_set_add (set, &key, &names, gb_schema_set_add_layout (set, fields));
  return TRUE;
}

/* A map is name u32, flags u32, number of entries u32, value type u32; an entry is name u32, value u32. */
gboolean
gb_event_info_add_map (GbSchemaSet *set, const guint8 *payload, gsize size)
{
  if (size < sizeof (GbGuid) + MAP_HEADER_BYTES)
    return FALSE;

  const Info info = { set, payload + sizeof (GbGuid), size - sizeof (GbGuid) };
  const char *name = read_name (&info, info.data);
  const guint32 flags = gb_read_u32 (info.data + 4);
  const guint32 n_entries = gb_read_u32 (info.data + 8);

  if (name == NULL || n_entries > (info.size - MAP_HEADER_BYTES) / MAP_ENTRY_BYTES)
    return FALSE;
  /* The keys of these are texts. */
  if (flags & MAP_PATTERNS || gb_read_u32 (info.data + 12) != 0)
    return TRUE;

  GbValueMap *map = gb_schema_set_get_map (set, (const GbGuid *) payload, name);

  for (gsize i = 0; i < n_entries; i++)
    {
      const guint8 *entry = info.data + MAP_HEADER_BYTES + i * MAP_ENTRY_BYTES;
      const guint64 value = flags & MAP_MOF_BY_POSITION ? i : gb_read_u32 (entry + 4);

      gb_value_map_add (map, flags & (MAP_MANIFEST_BITS | MAP_MOF_BIT_NUMBERS | MAP_MOF_FLAGS),
                        flags & MAP_MOF_BIT_NUMBERS ? G_GUINT64_CONSTANT (1) << value % 64 : value,
                        read_name (&info, entry));
    }
  return TRUE;
}
