#include "import/events/gb-wire-field.h"

static const struct
{
  const char *name;
  guint8 size;
} types[] = {
  [GB_WIRE_NOTHING] = { "Null" },
  [GB_WIRE_UTF16] = { "UnicodeString" },
  [GB_WIRE_ANSI] = { "AnsiString" },
  [GB_WIRE_INT8] = { "Int8", 1 },
  [GB_WIRE_UINT8] = { "UInt8", 1 },
  [GB_WIRE_INT16] = { "Int16", 2 },
  [GB_WIRE_UINT16] = { "UInt16", 2 },
  [GB_WIRE_INT32] = { "Int32", 4 },
  [GB_WIRE_UINT32] = { "UInt32", 4 },
  [GB_WIRE_INT64] = { "Int64", 8 },
  [GB_WIRE_UINT64] = { "UInt64", 8 },
  [GB_WIRE_FLOAT] = { "Float", 4 },
  [GB_WIRE_DOUBLE] = { "Double", 8 },
  [GB_WIRE_BOOL32] = { "Boolean", 4 },
  [GB_WIRE_BINARY] = { "Binary" },
  [GB_WIRE_GUID] = { "GUID", 16 },
  [GB_WIRE_POINTER] = { "Pointer" },
  [GB_WIRE_FILETIME] = { "FILETIME", 8 },
  [GB_WIRE_SYSTEMTIME] = { "SYSTEMTIME", 16 },
  [GB_WIRE_SID] = { "SID" },
  [GB_WIRE_HEX32] = { "HexInt32", 4 },
  [GB_WIRE_HEX64] = { "HexInt64", 8 },
  [GB_WIRE_COUNTED_UTF16] = { "CountedUnicodeString" },
  [GB_WIRE_COUNTED_ANSI] = { "CountedAnsiString" },
  [GB_WIRE_STRUCT] = { "Struct" },
  [GB_WIRE_COUNTED_BINARY] = { "CountedBinary" },
  [GB_WIRE_REVERSED_UTF16] = { "ReversedCountedString" },
  [GB_WIRE_REVERSED_ANSI] = { "ReversedCountedAnsiString" },
  [GB_WIRE_REST_UTF16] = { "NonNullTerminatedString" },
  [GB_WIRE_REST_ANSI] = { "NonNullTerminatedAnsiString" },
  [GB_WIRE_CHAR16] = { "UnicodeChar", 2 },
  [GB_WIRE_CHAR8] = { "AnsiChar", 1 },
  [GB_WIRE_SIZE] = { "SizeT" },
  [GB_WIRE_HEX_DUMP] = { "HexDump" },
  [GB_WIRE_TOKEN_SID] = { "WbemSID" },
  [GB_WIRE_UNKNOWN] = { "Unknown" },
};

const char *
gb_wire_type_get_name (GbWireType type)
{
  return types[type].name;
}

GbWireType
gb_wire_type_from_name (const char *name)
{
  GbWireType type = GB_WIRE_NOTHING;

  while (type < GB_WIRE_UNKNOWN && g_ascii_strcasecmp (types[type].name, name) != 0)
    type++;
  return type;
}

guint
gb_wire_type_get_size (GbWireType type, guint pointer_size)
{
  return type == GB_WIRE_POINTER || type == GB_WIRE_SIZE ? pointer_size : types[type].size;
}

gboolean
gb_wire_fields_find (const GArray *fields, const char *name, guint32 *index)
{
  for (guint i = fields->len; i-- > 0;)
    if (g_strcmp0 (g_array_index (fields, GbWireField, i).name, name) == 0)
      {
        *index = i;
        return TRUE;
      }
  return FALSE;
}

void
gb_wire_fields_close_struct (GArray *fields, guint index)
{
  g_array_index (fields, GbWireField, index).n_inside = fields->len - index - 1;
}
