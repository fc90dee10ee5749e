/* File I/O, and the time that filter drivers add to it. */
#include "model/tables/gb-resource-columns.h"
#include "model/tables/gb-status.h"

#define OPERATION_SHIFT 32
#define DISPOSITION_SHIFT 24

static const GbColumn operation = { .stored = "operation" };
static const GbColumn flags = { .stored = "flags" };
static const GbColumn info_class = { .stored = "info_class" };

/* A label function gets only one number, so pack the operation with the detail whose meaning depends on
 * it. */
static void
join_operation (GbBatch *batch, const GbColumn *for_create, const GbColumn *for_others, gint64 *cells)
{
  const gint64 *operations = gb_batch_get (batch, &operation);
  const gint64 *of_create = gb_batch_get (batch, for_create);
  const gint64 *of_others = gb_batch_get (batch, for_others);

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      gint64 detail = operations[i] == GB_FILE_CREATE ? of_create[i] : of_others[i];

      cells[i] = detail != GB_NULL ? (operations[i] & 0xff) << OPERATION_SHIFT | (guint32) detail : GB_NULL;
    }
}

static void
compute_subtype (GbBatch *batch, gint64 *cells)
{
  join_operation (batch, &flags, &info_class, cells);
}

static void
compute_flags (GbBatch *batch, gint64 *cells)
{
  join_operation (batch, &flags, &flags, cells);
}

static const GbColumn subtype = { .compute = compute_subtype };
static const GbColumn operation_flags = { .compute = compute_flags };

static void
label_operation (gint64 value, GString *out)
{
  static const char *const names[] = { "Create",    "Cleanup", "Close",  "Read",      "Write",
                                       "SetInfo",   "Delete",  "Rename", "DirEnum",   "Flush",
                                       "QueryInfo", "FSCTL",   "",       "DirNotify", NULL };

  gb_label_from_list (value - GB_FILE_CREATE, names, out);
}

static void
label_subtype (gint64 value, GString *out)
{
  static const char *const dispositions[] = { "Supersede", "Open",        "Create", "OpenIf",
                                              "Overwrite", "OverwriteIf", NULL };
  static const char *const classes[] = {
    [1] = "Directory",
    [2] = "FullDirectory",
    [3] = "BothDirectory",
    [4] = "Basic",
    [5] = "Standard",
    [6] = "Internal",
    [7] = "Ea",
    [8] = "Access",
    [9] = "Name",
    [10] = "Rename",
    [11] = "Link",
    [12] = "Names",
    [13] = "Disposition",
    [14] = "Position",
    [15] = "FullEa",
    [16] = "Mode",
    [17] = "Alignment",
    [18] = "All",
    [19] = "Allocation",
    [20] = "EndOfFile",
    [21] = "AlternateName",
    [22] = "Stream",
    [23] = "Pipe",
    [28] = "Compression",
    [29] = "ObjectId",
    [30] = "Completion",
    [33] = "ReparsePoint",
    [34] = "NetworkOpen",
    [35] = "AttributeTag",
    [37] = "IdBothDirectory",
    [38] = "IdFullDirectory",
    [39] = "ValidDataLength",
    [40] = "ShortName",
    [43] = "IoPriorityHint",
    [46] = "HardLink",
    [48] = "NormalizedName",
    [54] = "StandardLink",
    [55] = "RemoteProtocol",
    [59] = "Id",
    [64] = "DispositionEx",
    [65] = "RenameEx",
    [68] = "Stat",
    [71] = "CaseSensitive",
  };
  GbFileOperation kind = value >> OPERATION_SHIFT;
  guint32 detail = (guint32) value;

  if (kind == GB_FILE_CREATE)
    gb_label_from_list (detail >> DISPOSITION_SHIFT, dispositions, out);
  else if (kind == GB_FILE_FS_CONTROL || kind == GB_FILE_DIR_NOTIFY)
    g_string_append_printf (out, "0x%X", detail);
  else if (detail < G_N_ELEMENTS (classes) && classes[detail] != NULL)
    g_string_append_printf (out, "File%sInformation", classes[detail]);
  else
    g_string_append_printf (out, "Class %u", detail);
}

static void
label_flags (gint64 value, GString *out)
{
  /* By bit. */
  static const char *const options[DISPOSITION_SHIFT] = {
    [0] = "Directory",        [1] = "WriteThrough", [2] = "SequentialOnly", [3] = "NoBuffering",
    [4] = "SynchronousAlert", [5] = "Synchronous",  [6] = "NonDirectory",   [11] = "RandomAccess",
    [12] = "DeleteOnClose",   [13] = "OpenById",    [14] = "BackupIntent",  [21] = "OpenReparsePoint",
  };
  static const char *const of_transfers[DISPOSITION_SHIFT] = { "NoCache", "Paging",
                                                               "Synchronous", [6] = "SynchronousPaging" };
  const char *const *names = value >> OPERATION_SHIFT == GB_FILE_CREATE ? options : of_transfers;

  for (guint bit = 0; bit < DISPOSITION_SHIFT; bit++)
    if (value >> bit & 1 && names[bit] != NULL)
      g_string_append_printf (out, "%s%s", out->len > 0 ? ", " : "", names[bit]);
}

static void
compute_transferred (GbBatch *batch, gint64 *cells)
{
  static const GbColumn returned = { .stored = "returned" };
  static const GbColumn size = { .stored = "size" };

  gb_batch_copy_if_recorded (batch, &returned, &size, cells);
}

static const GbColumn file_columns[] = {
  GB_PROCESS_COLUMNS ("Process", "01cb52ab-5bb1-4cb6-9cff-e50ce2836e39",
                      "f7732c29-62d3-4b32-ba4e-ced7ebe6b8ea", N_ ("The process that asked for it."),
                      "process"),
  GB_THREAD_ID_COLUMNS ("Thread", "71a12a2f-ac40-4906-a979-5760738e4ad7",
                        N_ ("The thread that asked for it.")),
  { "Event Type", "db4da22c-8331-4243-9094-44f05969de01", GB_TYPE_TEXT,
    N_ ("The operation. Create opens a file too, and DirNotify waits for a change."), .from = &operation,
    .label = label_operation, .usual_width = 120 },
  { "Event SubType", "dcefaad1-2b62-4311-a003-1fc61c0f7f7e", GB_TYPE_TEXT,
    N_ ("How a file is opened, which information is read or set, or the control code."), .from = &subtype,
    .label = label_subtype, .usual_width = 220 },
  GB_PATH_COLUMNS ("File Name", "95611700-8168-452a-859d-b266392c7de0", "File Path",
                   "0b043700-c82e-4d03-bc9c-ae7138093b47",
                   N_ ("The file; with a drive letter if the trace was merged.")),
  GB_EXTENSION_COLUMN (GB_OWN_GUID (01)),
  { "Result", "13e15a02-094f-4326-b5bd-e6721bdd3e87", GB_TYPE_TEXT,
    N_ ("How it ended; empty if its end was not recorded."), .from = &gb_row_status, .label = gb_label_status,
    .usual_width = 280 },
  { "Flags", "b85964cd-412b-46fe-823c-f3f08a738fbd", GB_TYPE_TEXT,
    N_ ("The options of a Create, or whether a transfer bypasses the cache or is the memory manager’s."),
    .from = &operation_flags, .label = label_flags, .usual_width = 200 },
  GB_STACK_COLUMNS ("Stack", "ecf6e842-d5da-4d95-84c7-63ab3b6cf318", 0, N_ ("The calls that asked for it."),
                    .stored = "stack"),
  { "Offset", "562233cc-2feb-4798-8fe9-bccdd1713c79", GB_TYPE_HEX, N_ ("Where in the file a transfer began."),
    .stored = "offset", .usual_width = 130 },
  GB_SIZE_COLUMN ("Size", "8b8d220b-a24d-4773-81cb-6c6caebb084f", N_ ("How much a Read or Write asked for."),
                  "size"),
  { "Transferred", GB_OWN_GUID (02), GB_TYPE_SIZE, N_ ("How much it really read or wrote."),
    .compute = compute_transferred, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 140 },
  { "FileObject", "274a0945-ad0f-5749-acd1-2f2bb5f30647", GB_TYPE_HEX,
    N_ ("The same from one opening of a file to its closing."), .stored = "object", .usual_width = 180 },
  { "IRP", "3d53ffb3-1b88-5892-eacb-fc596d7fc302", GB_TYPE_HEX, N_ ("The address of the request."),
    .stored = "irp", .usual_width = 180 },
  GB_START_COLUMN ("Start", "26d231f4-e6e3-4ea0-b8f1-3c3cfacf067b", N_ ("When it began.")),
  { "End", "e2c7e540-4aeb-47e0-99ba-dacf63ec19cf", GB_TYPE_TIMESTAMP, N_ ("When it ended."),
    .compute = gb_compute_finished_end, .usual_width = 130 },
  { "Duration", "0f0fd63e-942e-441d-829b-3f921965cc9a", GB_TYPE_DURATION, N_ ("How long it took."),
    .compute = gb_compute_finished_duration, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 140 },
  GB_COUNT_COLUMN ("1a6168db-c962-472b-9c4a-a04621f1dc03", N_ ("The number of operations.")),
};

const GbTable gb_table_file_io = {
  .name = "File I/O",
  .guid = "e2a7d340-0dbd-4f24-8b26-e5388eeaf562",
  .older_guid = "5279a15b-e0ad-4ec4-8d80-a8bc6bb8b7c8",
  .category = N_ ("Storage"),
  .help = N_ ("Each operation on a file, from its start to its end, whether the cache, a disk or a server "
              "answered it."),
  .record_command = "wpr -start FileIO",
  GB_RESOURCE_TABLE (GB_FILE_TABLE, file_columns),
  .is_paired = TRUE,
};

static void
label_callback (gint64 value, GString *out)
{
  gb_label_from_list (value,
                      (const char *const[]){ "Pre-Operation", "Post-Operation", "Pre-Operation Failure",
                                             "Post-Operation Failure", NULL },
                      out);
}

/* The filter manager numbers its own operations down from 255. */
static void
label_major_function (gint64 value, GString *out)
{
  static const char *const of_requests[] = {
    "CREATE",
    "CREATE_NAMED_PIPE",
    "CLOSE",
    "READ",
    "WRITE",
    "QUERY_INFORMATION",
    "SET_INFORMATION",
    "QUERY_EA",
    "SET_EA",
    "FLUSH_BUFFERS",
    "QUERY_VOLUME_INFORMATION",
    "SET_VOLUME_INFORMATION",
    "DIRECTORY_CONTROL",
    "FILE_SYSTEM_CONTROL",
    "DEVICE_CONTROL",
    "INTERNAL_DEVICE_CONTROL",
    "SHUTDOWN",
    "LOCK_CONTROL",
    "CLEANUP",
    "CREATE_MAILSLOT",
    "QUERY_SECURITY",
    "SET_SECURITY",
    "POWER",
    "SYSTEM_CONTROL",
    "DEVICE_CHANGE",
    "QUERY_QUOTA",
    "SET_QUOTA",
    "PNP",
    NULL,
  };
  static const char *const of_manager[] = {
    "ACQUIRE_FOR_SECTION_SYNCHRONIZATION",
    "RELEASE_FOR_SECTION_SYNCHRONIZATION",
    "ACQUIRE_FOR_MOD_WRITE",
    "RELEASE_FOR_MOD_WRITE",
    "ACQUIRE_FOR_CC_FLUSH",
    "RELEASE_FOR_CC_FLUSH",
    "QUERY_OPEN",
    [12] = "FAST_IO_CHECK_IF_POSSIBLE",
    "NETWORK_QUERY_OPEN",
    "MDL_READ",
    "MDL_READ_COMPLETE",
    "PREPARE_MDL_WRITE",
    "MDL_WRITE_COMPLETE",
    "VOLUME_MOUNT",
    "VOLUME_DISMOUNT",
  };
  guint64 from_top = G_MAXUINT8 - (guint64) value;

  g_string_append (out, "IRP_MJ_");
  if (from_top < G_N_ELEMENTS (of_manager) && of_manager[from_top] != NULL)
    g_string_append (out, of_manager[from_top]);
  else
    gb_label_from_list (value, of_requests, out);
}

static const GbColumn filter_columns[] = {
  GB_PROCESS_COLUMNS ("Process", GB_OWN_GUID (01), "0322646d-fd41-5075-502a-5c8703736d6c",
                      N_ ("The process that was held up."), "process"),
  { "ProcessID", "f27af7d4-baa8-530a-b26e-0f897789d318", GB_TYPE_ID, N_ ("The id of that process."),
    .stored = "process", .lookups = { GB_LOOKUP_PROCESS_ID }, .usual_width = 100 },
  GB_THREAD_ID_COLUMNS ("ThreadID", "351e17b4-86e7-54af-a6e1-97df91646646",
                        N_ ("The thread that was held up.")),
  GB_ROUTINE_COLUMNS ("Mini-Filter Driver", "847e86a5-817b-5072-54e5-1a805e9a091f", GB_OWN_GUID (02)),
  { "EventType", "8151cf49-2d8e-5c55-a4a1-6fce164d2727", GB_TYPE_TEXT,
    N_ ("Whether the filter ran before the file system or after it, or failed the operation."),
    .stored = "kind", .label = label_callback, .usual_width = 170 },
  { "Major Function Name", "77c282c0-c64b-53ab-315d-93380685d331", GB_TYPE_TEXT,
    N_ ("The operation that was filtered."), .stored = "major_function", .label = label_major_function,
    .usual_width = 240 },
  GB_PATH_COLUMNS ("File Name", "716cc11e-9879-5fa8-4266-5c7e75864420", "File Path", GB_OWN_GUID (03),
                   N_ ("The file. Record File I/O too, for the names of those that are being opened.")),
  GB_EXTENSION_COLUMN (GB_OWN_GUID (04)),
  { "NTStatus", "5843c763-b4c3-5eaa-39b2-2d101d51ce07", GB_TYPE_TEXT,
    N_ ("The error with which the filter failed it."), .from = &gb_row_status, .label = gb_label_status,
    .usual_width = 240 },
  GB_STACK_COLUMNS ("Stack", "c9c7f721-2d78-5a51-954d-8c0f97e03b80", 0,
                    N_ ("The calls that led to the filter."), .stored = "stack"),
  GB_START_COLUMN ("Start", "bc94814c-9235-5643-6f96-439a1b8a69d8", N_ ("When the filter was called.")),
  GB_END_COLUMN ("End", "34aa2f35-c652-5c58-d8e4-17b6246b92f9", N_ ("When it had finished.")),
  GB_DURATION_COLUMN ("Duration", "78dcbbaa-ecd4-56ce-313d-d6f8f59254f4",
                      N_ ("How long it held the operation up, waits included.")),
  GB_COUNT_COLUMN ("5cffb5d6-633e-5161-88f3-a5b6744d7741", N_ ("The number of calls.")),
};

const GbTable gb_table_filters = {
  .name = "Mini-Filter Delays",
  .guid = "1fe3bbaa-6738-41b9-941e-7a6825821b35",
  .category = N_ ("Storage"),
  .help =
    N_ ("Each call of a file-system filter, such as an antivirus, backup or encryption driver. Its time "
        "is added to that of the program’s operation."),
  .record_command = "wpr -start Minifilter -start FileIO",
  GB_RESOURCE_TABLE (GB_FILTER_TABLE, filter_columns),
};
