/* A request is the minor function, the IRP's flags, the FLT_PARAMETERS of the operation, the path, and then
 * what those parameters pointed to. In FLT_PARAMETERS most fields take a pointer's room: a slot. */
#include "import/formats/procmon/gb-pml-files.h"

#include "import/events/gb-value-text.h"
#include "import/formats/procmon/gb-pml-codes.h"
#include "import/formats/procmon/gb-pml-file-info.h"
#include "import/formats/procmon/gb-pml-operations.h"

#define AT_IRP_FLAGS 8
#define AT_PARAMETERS 16

enum
{
  QUERY_DIRECTORY = 1,
  NOTIFY_CHANGE_DIRECTORY = 2,
  LOCK = 1,
  UNLOCK_SINGLE = 2,
  FSCTL_OFFLOAD_READ = 0x94264,
  FSCTL_OFFLOAD_WRITE = 0x98268,
  FSCTL_PIPE_TRANSCEIVE = 0x11c017,
};

typedef struct
{
  const GbPmlEvent *event;
  const guint8 *head; /* all that precedes the path */
  GbCursor data;
  GbCursor reply;
  GbPmlMeaning *meaning;
  GString *detail;
} Call;

static const guint8 *
get_slot (const Call *call, gsize slot)
{
  return call->head + AT_PARAMETERS + slot * call->event->log->pointer_size;
}

static void
add_user (GString *detail, const guint8 *sid, gsize size)
{
  static const char *const well_known[][2] = { { "S-1-5-7", "NT AUTHORITY\\ANONYMOUS LOGON" },
                                               { "S-1-5-18", "NT AUTHORITY\\SYSTEM" },
                                               { "S-1-5-19", "NT AUTHORITY\\LOCAL SERVICE" },
                                               { "S-1-5-20", "NT AUTHORITY\\NETWORK SERVICE" } };
  gsize start = gb_pml_begin (detail, "Impersonating")->len;

  gb_append_sid (detail, sid, size);
  for (gsize i = 0; i < G_N_ELEMENTS (well_known); i++)
    if (g_str_equal (detail->str + start, well_known[i][0]))
      g_string_append (g_string_truncate (detail, start), well_known[i][1]);
}

static void
describe_create (Call *call)
{
  enum
  {
    OPEN = 1,
    OVERWRITE = 4,
    OPENED = 1,
    EXISTS = 4
  };
  static const char *const dispositions[] = { "Supersede", "Open",        "Create", "OpenIf",
                                              "Overwrite", "OverwriteIf", NULL };
  static const char *const results[] = { "Superseded", "Opened",       "Created", "Overwritten",
                                         "Exists",     "DoesNotExist", NULL };
  static const GbPmlFlag sharing[] = { { 1, "Read" }, { 2, "Write" }, { 4, "Delete" }, { 0 } };
  GString *detail = call->detail;
  guint32 options = gb_read_u32 (get_slot (call, 1));
  guint32 disposition = options >> 24;
  guint16 shared = gb_read_u16 (get_slot (call, 2) + 2);

  gb_pml_add_access (detail, "Desired Access", gb_cursor_u32 (&call->data), &gb_pml_file_rights);
  gb_pml_add_choice (detail, "Disposition", disposition, dispositions);
  gb_pml_append_flags (gb_pml_begin (detail, "Options"), options & 0xffffff, gb_pml_create_options, ", ");
  gb_pml_add_attributes (detail, "Attributes", gb_read_u16 (get_slot (call, 2)));
  gb_pml_add_text (detail, "ShareMode", shared == 0 ? "None" : "");
  gb_pml_append_flags (detail, shared, sharing, ", ");
  if (disposition == OPEN || disposition == OVERWRITE)
    gb_pml_add_text (detail, "AllocationSize", "n/a");
  else
    gb_pml_add_count (detail, "AllocationSize", (gint64) gb_read_u64 (get_slot (call, 5)));

  gsize sid_size = gb_cursor_u32 (&call->data) & 0xff;
  const guint8 *sid = gb_cursor_take (&call->data, sid_size);
  guint32 result = gb_cursor_u32 (&call->reply);

  if (sid != NULL && sid_size > 0)
    add_user (detail, sid, sid_size);
  if (!call->reply.overrun)
    gb_pml_add_choice (detail, "OpenResult", result, results);
  if (call->reply.overrun ? disposition != OPEN : result != OPENED && result < EXISTS)
    call->meaning->category = GB_PROCMON_WRITE;
}

static void
describe_transfer (Call *call)
{
  static const GbPmlFlag flags[] = { { 0x10, "Buffered" },
                                     { 0x1, "Non-cached" },
                                     { 0x2, "Paging I/O" },
                                     { 0x4, "Synchronous" },
                                     { 0x40, "Synchronous Paging I/O" },
                                     { 0x400000, "Write Through" },
                                     { 0 } };
  static const char *const priorities[] = { "", "Very Low", "Low", "Normal", "High", "Critical", NULL };
  guint32 irp_flags = gb_read_u32 (call->head + AT_IRP_FLAGS);
  guint32 priority = irp_flags >> 17 & 7;
  /* The reply has how much was moved, where that differs from what was asked for. */
  guint32 length = gb_read_u32 (call->reply.size >= 4 ? call->reply.data : get_slot (call, 0));

  gb_pml_add_count (call->detail, "Offset", (gint64) gb_read_u64 (get_slot (call, 2)));
  gb_pml_add_count (call->detail, "Length", length);
  if (irp_flags & 0xe000ff)
    gb_pml_append_flags (gb_pml_begin (call->detail, "I/O Flags"), irp_flags, flags, ", ");
  if (priority != 0)
    gb_pml_add_choice (call->detail, "Priority", priority, priorities);
  if (call->event->status == 0)
    call->meaning->size_bytes = length;
}

static void
describe_mdl_transfer (Call *call)
{
  guint32 length = gb_read_u32 (get_slot (call, 0) + 8);

  gb_pml_add_count (call->detail, "Offset", (gint64) gb_read_u64 (get_slot (call, 0)));
  gb_pml_add_count (call->detail, "Length", length);
  if (call->event->status == 0)
    call->meaning->size_bytes = length;
}

static void
describe_mdl (Call *call)
{
  gsize skipped = call->event->operation == GB_PML_MDL_WRITE_COMPLETE ? 8 : 0;

  gb_pml_add_hex (call->detail, "MDL",
                  gb_read_pointer (get_slot (call, 0) + skipped, call->event->log->pointer_size));
}

static void
describe_modified_write (Call *call)
{
  gb_pml_add_count (call->detail, "EndingOffset", (gint64) gb_cursor_u64 (&call->data));
}

static void
describe_mapping (Call *call)
{
  static const GbPmlFlag protections[] = {
    { 0x2, "PAGE_READONLY" },           { 0x4, "PAGE_READWRITE" },     { 0x8, "PAGE_WRITECOPY" },
    { 0x10, "PAGE_EXECUTE" },           { 0x20, "PAGE_EXECUTE_READ" }, { 0x40, "PAGE_EXECUTE_READWRITE" },
    { 0x80, "PAGE_EXECUTE_WRITECOPY" }, { 0x200, "PAGE_NOCACHE" },     { 0 }
  };
  guint32 sync_type = gb_read_u32 (get_slot (call, 0));

  gb_pml_add_choice (call->detail, "SyncType", sync_type,
                     (const char *const[]){ "SyncTypeOther", "SyncTypeCreateSection", NULL });
  if (sync_type == 1)
    gb_pml_append_flags (gb_pml_begin (call->detail, "PageProtection"), gb_read_u32 (get_slot (call, 0) + 4),
                         protections, "|");
}

static void
describe_control (Call *call)
{
  guint32 code = gb_read_u32 (get_slot (call, 2));
  const GbPmlCode *known = gb_pml_find_control (code);

  if (known == NULL)
    {
      g_string_append_printf (gb_pml_begin (call->detail, "Control"),
                              "0x%x (Device:0x%x Function:%u Method: %u)", code, code >> 16,
                              code >> 2 & 0xfff, code & 3);
      return;
    }
  gb_pml_add_text (call->detail, "Control", known->name);
  call->meaning->category = known->category;
  if (code == FSCTL_OFFLOAD_READ || code == FSCTL_OFFLOAD_WRITE)
    {
      gb_cursor_take (&call->data, code == FSCTL_OFFLOAD_READ ? 16 : 8);
      gb_pml_add_count (call->detail, "Offset", (gint64) gb_cursor_u64 (&call->data));
      gb_pml_add_count (call->detail, "Length", (gint64) gb_cursor_u64 (&call->data));
    }
  else if (code == FSCTL_PIPE_TRANSCEIVE)
    {
      gb_pml_add_count (call->detail, "WriteLength", gb_read_u32 (get_slot (call, 1)));
      gb_pml_add_count (call->detail, "ReadLength", gb_read_u32 (get_slot (call, 0)));
    }
}

static void
describe_lock (Call *call)
{
  const guint8 *switches = get_slot (call, 3) + sizeof (guint64);
  guint8 minor = call->head[0];

  if (minor != LOCK && minor != UNLOCK_SINGLE)
    return;
  if (minor == LOCK)
    gb_pml_add_boolean (call->detail, "Exclusive", switches[1]);
  gb_pml_add_count (call->detail, "Offset", (gint64) gb_read_u64 (get_slot (call, 2)));
  gb_pml_add_count (call->detail, "Length", (gint64) gb_cursor_u64 (&call->data));
  if (minor == LOCK)
    gb_pml_add_boolean (call->detail, "Fail Immediately", switches[0]);
}

static void
describe_security (Call *call)
{
  static const GbPmlFlag parts[] = { { 0x1, "Owner" },
                                     { 0x2, "Group" },
                                     { 0x4, "DACL" },
                                     { 0x8, "SACL" },
                                     { 0x10, "Label" },
                                     { 0x20, "Attribute" },
                                     { 0x40, "Scope" },
                                     { 0x80, "Process Trust Label" },
                                     { 0x10000, "Backup" },
                                     { 0x80000000, "DACL Protected" },
                                     { 0x40000000, "SACL Protected" },
                                     { 0x20000000, "DACL Unprotected" },
                                     { 0x10000000, "SACL Unprotected" },
                                     { 0 } };

  gb_pml_add_flags (call->detail, "Information", gb_read_u32 (get_slot (call, 0)), parts);
}

static void
describe_directory (Call *call)
{
  static const GbPmlFlag changes[] = {
    { 0x1, "FILE_NOTIFY_CHANGE_FILE_NAME" },
    { 0x2, "FILE_NOTIFY_CHANGE_DIR_NAME" },
    { 0x4, "FILE_NOTIFY_CHANGE_ATTRIBUTES" },
    { 0x8, "FILE_NOTIFY_CHANGE_SIZE" },
    { 0x10, "FILE_NOTIFY_CHANGE_LAST_WRITE" },
    { 0x20, "FILE_NOTIFY_CHANGE_LAST_ACCESS" },
    { 0x40, "FILE_NOTIFY_CHANGE_CREATION" },
    { 0x80, "FILE_NOTIFY_CHANGE_EA" },
    { 0x100, "FILE_NOTIFY_CHANGE_SECURITY" },
    { 0x200, "FILE_NOTIFY_CHANGE_STREAM_NAME" },
    { 0x400, "FILE_NOTIFY_CHANGE_STREAM_SIZE" },
    { 0x800, "FILE_NOTIFY_CHANGE_STREAM_WRITE" },
    { 0 },
  };
  GString *path = call->meaning->path;

  if (call->head[0] == NOTIFY_CHANGE_DIRECTORY)
    gb_pml_add_flags (call->detail, "Filter", gb_read_u32 (get_slot (call, 1)), changes);
  if (call->head[0] != QUERY_DIRECTORY)
    return;

  guint16 filter_length = gb_cursor_u16 (&call->data);
  gsize start = gb_pml_begin (call->detail, "Filter")->len;

  gb_pml_append_text (call->detail, &call->data, filter_length);
  if (call->detail->len == start)
    g_string_truncate (call->detail, 0);
  else
    g_string_append (g_string_append (path, g_str_has_suffix (path->str, "\\") ? "" : "\\"),
                     call->detail->str + start);
  gb_pml_add_directory_entries (call->detail, gb_read_u32 (get_slot (call, 2)), call->reply);
}

static void
describe_query (Call *call)
{
  gb_pml_add_file_information (call->detail,
                               call->event->operation == GB_PML_QUERY_OPEN ? GB_PML_NETWORK_OPEN_INFORMATION
                                                                           : call->head[0],
                               call->reply, call->event->log->pointer_size);
}

static void
describe_change (Call *call)
{
  if (gb_pml_changes_existence (call->head[0], call->data))
    call->meaning->category = GB_PROCMON_WRITE;
  gb_pml_add_file_information (call->detail, call->head[0], call->data, call->event->log->pointer_size);
}

static void
describe_volume (Call *call)
{
  gb_pml_add_volume_information (call->detail, call->head[0], call->reply);
}

static const struct
{
  void (*describe) (Call *call);
  GbProcmonCategory category;
} layouts[] = {
  [GB_PML_MDL_WRITE_COMPLETE] = { describe_mdl },
  [GB_PML_MDL_WRITE] = { describe_mdl_transfer, GB_PROCMON_WRITE },
  [GB_PML_MDL_READ_COMPLETE] = { describe_mdl },
  [GB_PML_MDL_READ] = { describe_mdl_transfer, GB_PROCMON_READ },
  [GB_PML_QUERY_OPEN] = { describe_query },
  [GB_PML_ACQUIRE_FOR_MOD_WRITE] = { describe_modified_write },
  [GB_PML_CREATE_MAPPING] = { describe_mapping },
  [GB_PML_CREATE] = { describe_create },
  [GB_PML_READ] = { describe_transfer, GB_PROCMON_READ },
  [GB_PML_WRITE] = { describe_transfer, GB_PROCMON_WRITE },
  [GB_PML_QUERY_INFORMATION] = { describe_query, GB_PROCMON_READ_METADATA },
  [GB_PML_SET_INFORMATION] = { describe_change, GB_PROCMON_WRITE_METADATA },
  [GB_PML_QUERY_EA] = { NULL, GB_PROCMON_READ_METADATA },
  [GB_PML_SET_EA] = { NULL, GB_PROCMON_WRITE_METADATA },
  [GB_PML_QUERY_VOLUME] = { describe_volume },
  [GB_PML_DIRECTORY_CONTROL] = { describe_directory, GB_PROCMON_READ_METADATA },
  [GB_PML_FILE_SYSTEM_CONTROL] = { describe_control },
  [GB_PML_DEVICE_CONTROL] = { describe_control },
  [GB_PML_INTERNAL_DEVICE_CONTROL] = { describe_control },
  [GB_PML_LOCK_CONTROL] = { describe_lock },
  [GB_PML_QUERY_SECURITY] = { describe_security, GB_PROCMON_READ_METADATA },
  [GB_PML_SET_SECURITY] = { describe_security, GB_PROCMON_WRITE_METADATA },
};

void
gb_pml_interpret_file (const GbPmlEvent *event, GbCursor *request, GbPmlMeaning *meaning)
{
  const guint8 *head = gb_cursor_take (request, AT_PARAMETERS + 5 * event->log->pointer_size + 8);
  guint16 path_length = gb_cursor_u16 (request);

  gb_cursor_take (request, 2);
  gb_pml_append_text (meaning->path, request, path_length);
  if (head == NULL)
    return;
  meaning->operation = gb_pml_name_operation (GB_PML_FILE_SYSTEM, event->operation, head[0]);
  if (event->operation >= G_N_ELEMENTS (layouts))
    return;
  meaning->category = layouts[event->operation].category;
  if (layouts[event->operation].describe != NULL)
    layouts[event->operation].describe (
      &(Call){ event, head, *request, event->reply, meaning, meaning->detail });
}
