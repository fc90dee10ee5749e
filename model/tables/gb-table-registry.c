#include "model/tables/gb-resource-columns.h"
#include "model/tables/gb-status.h"

static const GbColumn operation = { .stored = "operation" };

static void
label_operation (gint64 value, GString *out)
{
  static const char *const names[] = {
    "CreateKey",
    "OpenKey",
    "DeleteKey",
    "QueryKey",
    "SetValue",
    "DeleteValue",
    "QueryValue",
    "EnumerateKey",
    "EnumerateValue",
    "QueryMultipleValues",
    "SetInformation",
    "Flush",
    "",
    "",
    "",
    "",
    "Virtualize",
    "CloseKey",
    "SetSecurity",
    "QuerySecurity",
    NULL,
  };

  gb_label_from_list (value - GB_REGISTRY_CREATE, names, out);
}

static gint64
count_handles (gint64 kind)
{
  return (kind == GB_REGISTRY_CREATE || kind == GB_REGISTRY_OPEN) - (kind == GB_REGISTRY_CLOSE);
}

static void
label_is_open_or_close (gint64 kind, GString *out)
{
  gb_label_boolean (count_handles (kind), out);
}

static void
compute_handle_count (GbBatch *batch, gint64 *cells)
{
  const gint64 *operations = gb_batch_get (batch, &operation);
  const gint64 *statuses = gb_batch_get (batch, &gb_row_status);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = statuses[i] == 0 ? count_handles (operations[i]) : 0;
}

static const GbColumn columns[] = {
  GB_PROCESS_COLUMNS ("Process", "6e161ed1-5f7b-4b73-85cc-0d65dab67d53",
                      "1a9d76f5-008d-49c8-9fc6-59fa84800243", N_ ("The process that asked for it."),
                      "process"),
  GB_THREAD_ID_COLUMNS ("Thread ID", "1051b1bb-35cc-413f-bdef-067a55aa2e9a",
                        N_ ("The thread that asked for it.")),
  GB_SERVICE_COLUMN ("82499962-6a9b-4862-accf-0dc896b654b2"),
  { "Operation", "da3b10c0-1765-41f3-a783-dc51125851d1", GB_TYPE_TEXT, N_ ("What was done."),
    .from = &operation, .label = label_operation, .usual_width = 150 },
  GB_PATH_COLUMNS ("Entire Key (Base+Remainder)", "0b129433-39e5-4a9e-951a-b8ef208b2cfc",
                   "Entire Key (Base+Remainder) Tree", "32515a40-448a-48b3-bff0-4cf4031e9f08",
                   N_ ("The key, and for an operation on a value its name.")),
  { "Base Key", GB_OWN_GUID (01), GB_TYPE_TEXT, N_ ("The open key that the operation began from."),
    .stored = "base", .lookups = { GB_LOOKUP_PATH }, .usual_width = 380 },
  GB_TEXT_COLUMN ("Remainder", GB_OWN_GUID (02), N_ ("The subkey or value that it named."), "remainder", 240),
  { "Status", "1513fa10-153a-405d-82ee-33d538c2822e", GB_TYPE_TEXT, N_ ("How it ended."),
    .from = &gb_row_status, .label = gb_label_status, .usual_width = 280 },
  { "Is Open/Close", "36094080-599c-44bb-be1c-14516446d832", GB_TYPE_TEXT,
    N_ ("Whether it creates, opens or closes a key."), .from = &operation, .label = label_is_open_or_close,
    .usual_width = 120 },
  GB_STACK_COLUMNS ("Stack", "726bb914-96d6-4332-94a1-4491fb83fe1f", 0, N_ ("The calls that asked for it."),
                    .stored = "stack"),
  { "Handle Count", "80fe6ecc-50c2-4ce2-ade2-599599b7f62c", GB_TYPE_NUMBER,
    N_ ("Keys opened minus keys closed."), .compute = compute_handle_count,
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 120 },
  GB_START_COLUMN ("Start Time", GB_OWN_GUID (03), N_ ("When it began.")),
  GB_END_COLUMN ("Operation Time", "a50fdcd5-8158-4b3c-a147-ab58b9e7c539", N_ ("When it ended.")),
  GB_DURATION_COLUMN ("Elapsed Time", "a42d1c14-a560-4cc1-9d27-abca0702612e", N_ ("How long it took.")),
  GB_COUNT_COLUMN ("a43842b0-7cf3-4d6f-b7a2-2d6f1e00133f", N_ ("The number of operations.")),
};

const GbTable gb_table_registry = {
  .name = "Registry",
  .guid = "e97b189d-b977-4e41-9448-8c214c166f84",
  .category = N_ ("Storage"),
  .help = N_ ("Each operation on the registry. One is quick, so look for a program that repeats them."),
  .record_command = "wpr -start Registry",
  GB_RESOURCE_TABLE (GB_REGISTRY_TABLE, columns),
};
