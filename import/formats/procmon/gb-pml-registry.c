/* A request is the length of the path, the operation's own fields, the path, and then any data. A reply is
 * the KEY_…_INFORMATION structure that the program got, perhaps cut short. */
#include "import/formats/procmon/gb-pml-registry.h"

#include "import/formats/procmon/gb-pml-detail.h"

#define MAXIMUM_ALLOWED 0x2000000
#define CREATED_NEW_KEY 1

enum
{
  OPEN_KEY,
  CREATE_KEY,
  CLOSE_KEY,
  QUERY_KEY,
  SET_VALUE,
  QUERY_VALUE,
  ENUM_VALUE,
  ENUM_KEY,
  SET_INFO_KEY,
  DELETE_KEY,
  DELETE_VALUE,
  FLUSH_KEY,
  LOAD_KEY,
  UNLOAD_KEY,
  RENAME_KEY,
  QUERY_MULTIPLE_VALUES,
  SET_SECURITY,
  QUERY_SECURITY,
  N_OPERATIONS
};

enum
{
  TYPE_SZ = 1,
  TYPE_EXPAND_SZ,
  TYPE_BINARY,
  TYPE_DWORD,
  TYPE_MULTI_SZ = 7,
  TYPE_QWORD = 11,
};

/* KEY_INFORMATION_CLASS */
enum
{
  KEY_BASIC,
  KEY_NODE,
  KEY_FULL,
  KEY_NAME,
  KEY_CACHED,
  KEY_FLAGS,
  KEY_HANDLE_TAGS = 7,
};

/* KEY_VALUE_INFORMATION_CLASS */
enum
{
  VALUE_BASIC,
  VALUE_FULL,
  VALUE_PARTIAL,
  VALUE_FULL_ALIGNED,
  VALUE_PARTIAL_ALIGNED,
};

typedef struct
{
  guint16 operation;
  GbCursor fields;
  GbCursor data;
  GbCursor reply;
  GbPmlMeaning *meaning;
  GString *detail;
} Call;

static const GbPmlRights key_rights = { 0x20019, 0x20006, 0x20019, 0xf003f,
                                        (const GbPmlFlag[]){
                                          { 0xf003f, "All Access" },
                                          { 0x2001f, "Read/Write" },
                                          { 0x20019, "Read" },
                                          { 0x20006, "Write" },
                                          { 0x1, "Query Value" },
                                          { 0x2, "Set Value" },
                                          { 0x4, "Create Sub Key" },
                                          { 0x8, "Enumerate Sub Keys" },
                                          { 0x10, "Notify" },
                                          { 0x20, "Create Link" },
                                          { 0x300, "WOW64_Res" },
                                          { 0x200, "WOW64_32Key" },
                                          { 0x100, "WOW64_64Key" },
                                          { 0 },
                                        } };

static void
add_type (GString *detail, guint32 type)
{
  static const char *const names[] = { "REG_NONE",
                                       "REG_SZ",
                                       "REG_EXPAND_SZ",
                                       "REG_BINARY",
                                       "REG_DWORD",
                                       "REG_DWORD_BIG_ENDIAN",
                                       "REG_LINK",
                                       "REG_MULTI_SZ",
                                       "REG_RESOURCE_LIST",
                                       "REG_FULL_RESOURCE_DESCRIPTOR",
                                       "REG_RESOURCE_REQUIREMENTS_LIST",
                                       "REG_QWORD",
                                       NULL };

  gb_pml_add_choice (detail, "Type", type, names);
}

static void
append_data (GString *out, guint32 type, GbCursor data)
{
  gsize start = out->len;

  if (type == TYPE_SZ || type == TYPE_EXPAND_SZ)
    gb_pml_append_utf16 (out, &data, data.size);
  else if (type == TYPE_DWORD && data.size >= sizeof (guint32))
    g_string_append_printf (out, "%u", gb_read_u32 (data.data));
  else if (type == TYPE_QWORD && data.size >= sizeof (guint64))
    g_string_append_printf (out, "%" G_GUINT64_FORMAT, gb_read_u64 (data.data));
  for (gsize i = 0; type == TYPE_BINARY && i < data.size; i++)
    {
      const char digits[] = { ' ', "0123456789ABCDEF"[data.data[i] >> 4],
                              "0123456789ABCDEF"[data.data[i] & 15] };

      g_string_append_len (out, digits + (i == 0), 3 - (i == 0));
    }
  while (type == TYPE_MULTI_SZ && data.size >= 2 && gb_read_u16 (data.data) != 0)
    {
      g_autofree char *text = gb_cursor_utf16 (&data);

      g_string_append (g_string_append (out, out->len > start ? ", " : ""), text);
    }
}

static void
add_value (GString *detail, guint32 type, guint32 length, GbCursor data)
{
  add_type (detail, type);
  gb_pml_add_count (detail, "Length", length);
  if (length > 0)
    append_data (gb_pml_begin (detail, "Data"), type, (GbCursor){ data.data, MIN (data.size, length) });
}

static void
describe_open (Call *call)
{
  guint32 access = gb_cursor_u32 (&call->fields);
  guint32 granted = gb_cursor_u32 (&call->reply);
  guint32 disposition = gb_cursor_u32 (&call->reply);

  if (access != 0)
    gb_pml_add_access (call->detail, "Desired Access", access, &key_rights);
  if (access == MAXIMUM_ALLOWED && !call->reply.overrun)
    gb_pml_add_access (call->detail, "Granted Access", granted, &key_rights);
  if (disposition == 1 || disposition == 2)
    gb_pml_add_text (call->detail, "Disposition",
                     disposition == CREATED_NEW_KEY ? "REG_CREATED_NEW_KEY" : "REG_OPENED_EXISTING_KEY");
  if (disposition == CREATED_NEW_KEY)
    call->meaning->category = GB_PROCMON_WRITE;
}

/* Its size comes first. */
static void
add_name (GString *detail, GbCursor *reply)
{
  guint32 size = gb_cursor_u32 (reply);

  gb_pml_append_utf16 (gb_pml_begin (detail, "Name"), reply, size);
}

static void
add_key_information (GString *detail, guint32 kind, GbCursor reply)
{
  if (kind == KEY_FLAGS || kind == KEY_HANDLE_TAGS)
    gb_pml_add_hex (detail, kind == KEY_FLAGS ? "UserFlags" : "HandleTags", gb_cursor_u32 (&reply));
  /* Skip the last write time and the title index, and for KEY_NODE and KEY_FULL the class's offset and
   * length. */
  gb_cursor_take (&reply, kind == KEY_NODE || kind == KEY_FULL ? 20 : 12);
  if (kind == KEY_BASIC || kind == KEY_NODE)
    add_name (detail, &reply);
  else if (kind == KEY_FULL || kind == KEY_CACHED)
    {
      gb_pml_add_count (detail, "SubKeys", gb_cursor_u32 (&reply));
      gb_cursor_take (&reply, kind == KEY_FULL ? 8 : 4);
      gb_pml_add_count (detail, "Values", gb_cursor_u32 (&reply));
    }
}

static void
add_value_information (GString *detail, guint32 kind, GbCursor reply, gboolean with_name)
{
  GbCursor data = reply;

  gb_cursor_take (&reply, kind == VALUE_PARTIAL_ALIGNED ? 0 : 4);

  guint32 type = gb_cursor_u32 (&reply);

  if (kind == VALUE_FULL || kind == VALUE_FULL_ALIGNED)
    {
      gb_cursor_take (&data, gb_cursor_u32 (&reply));

      guint32 length = gb_cursor_u32 (&reply);

      if (with_name)
        add_name (detail, &reply);
      add_value (detail, type, length, data);
    }
  else if (kind == VALUE_PARTIAL || kind == VALUE_PARTIAL_ALIGNED)
    {
      guint32 length = gb_cursor_u32 (&reply);

      add_value (detail, type, length, reply);
    }
  else
    {
      if (with_name)
        add_name (detail, &reply);
      add_type (detail, type);
    }
}

static void
describe_query (Call *call)
{
  static const char *const queries[] = { "Basic",          "Node",       "Full",  "Name",  "Cached", "Flags",
                                         "Virtualization", "HandleTags", "Trust", "Layer", NULL };
  guint32 length = gb_cursor_u32 (&call->fields);

  if (call->operation == ENUM_KEY || call->operation == ENUM_VALUE)
    gb_pml_add_count (call->detail, "Index", gb_cursor_u32 (&call->fields));

  guint32 kind = gb_cursor_u32 (&call->fields);

  if (call->operation == QUERY_KEY)
    gb_pml_add_choice (call->detail, "Query", kind, queries);
  if (call->reply.data == NULL)
    gb_pml_add_count (call->detail, "Length", length);
  else if (call->operation == QUERY_KEY || call->operation == ENUM_KEY)
    add_key_information (call->detail, kind, call->reply);
  else
    add_value_information (call->detail, kind, call->reply, call->operation == ENUM_VALUE);
}

static void
describe_set_value (Call *call)
{
  guint32 type = gb_cursor_u32 (&call->fields);
  guint32 length = gb_cursor_u32 (&call->fields);
  gsize logged = gb_cursor_u16 (&call->fields);

  add_value (call->detail, type, length, (GbCursor){ call->data.data, MIN (call->data.size, logged) });
}

static void
describe_set_information (Call *call)
{
  static const char *const kinds[] = { "KeyWriteTimeInformation",
                                       "KeyWow64FlagsInformation",
                                       "KeyControlFlagsInformation",
                                       "KeySetVirtualizationInformation",
                                       "KeySetDebugInformation",
                                       "KeySetHandleTagsInformation",
                                       NULL };
  guint32 kind = gb_cursor_u32 (&call->fields);

  gb_cursor_take (&call->fields, 4);

  guint16 length = gb_cursor_u16 (&call->fields);

  gb_pml_add_choice (call->detail, "KeySetInformationClass", kind, kinds);
  gb_pml_add_count (call->detail, "Length", length);
  if (length > 0 && kind == 0)
    gb_pml_add_date (call->detail, "LastWriteTime", gb_cursor_u64 (&call->data));
  else if (length > 0 && kind == 1)
    gb_pml_add_hex (call->detail, "Wow64Flags", gb_cursor_u32 (&call->data));
}

static void
describe_second_path (Call *call)
{
  gb_pml_append_text (gb_pml_begin (call->detail, call->operation == LOAD_KEY ? "Hive Path" : "New Name"),
                      &call->data, gb_cursor_u16 (&call->fields));
}

static const struct
{
  GbProcmonCategory category;
  guint padding_bytes;
  guint field_bytes;
  void (*describe) (Call *call);
} layouts[N_OPERATIONS + 1] = {
  [OPEN_KEY] = { GB_PROCMON_READ, 2, 4, describe_open },
  [CREATE_KEY] = { GB_PROCMON_READ, 2, 4, describe_open },
  [QUERY_KEY] = { GB_PROCMON_READ, 2, 8, describe_query },
  [SET_VALUE] = { GB_PROCMON_WRITE, 2, 12, describe_set_value },
  [QUERY_VALUE] = { GB_PROCMON_READ, 2, 8, describe_query },
  [ENUM_VALUE] = { GB_PROCMON_READ, 2, 12, describe_query },
  [ENUM_KEY] = { GB_PROCMON_READ, 2, 12, describe_query },
  [SET_INFO_KEY] = { GB_PROCMON_WRITE_METADATA, 2, 12, describe_set_information },
  [DELETE_KEY] = { GB_PROCMON_WRITE },
  [DELETE_VALUE] = { GB_PROCMON_WRITE },
  [LOAD_KEY] = { GB_PROCMON_NO_CATEGORY, 0, 2, describe_second_path },
  [RENAME_KEY] = { GB_PROCMON_WRITE, 0, 2, describe_second_path },
  [QUERY_MULTIPLE_VALUES] = { GB_PROCMON_READ },
  [SET_SECURITY] = { GB_PROCMON_WRITE_METADATA },
  [QUERY_SECURITY] = { GB_PROCMON_READ_METADATA },
};

void
gb_pml_interpret_registry (const GbPmlEvent *event, GbCursor *request, GbPmlMeaning *meaning)
{
  /* A newer operation's fields are not known, and so neither is the place of its path. */
  GbCursor unknown = *request;
  GbCursor *bytes = event->operation < N_OPERATIONS ? request : &unknown;
  guint index = MIN (event->operation, N_OPERATIONS);
  guint16 path_length = gb_cursor_u16 (bytes);

  gb_cursor_take (bytes, layouts[index].padding_bytes);

  GbCursor fields = { gb_cursor_take (bytes, layouts[index].field_bytes), layouts[index].field_bytes };

  gb_pml_append_text (meaning->path, bytes, path_length);
  meaning->category = layouts[index].category;
  if (!bytes->overrun && layouts[index].describe != NULL)
    layouts[index].describe (
      &(Call){ event->operation, fields, *bytes, event->reply, meaning, meaning->detail });
}
