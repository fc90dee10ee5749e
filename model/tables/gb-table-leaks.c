/* The four tables of allocated blocks and handles, in which leaks show. */
#include "model/tables/gb-block-columns.h"

#define PAGE_BYTES 4096

static const GbColumn commit_columns[] = {
  GB_PROCESS_COLUMNS ("Process", "cfe19628-6612-4e45-ad6e-84b7423c8132",
                      "744222db-e5a0-4e6d-b34e-9a9796f3ce38", N_ ("The process whose memory it is."),
                      "process"),
  GB_THREAD_ID_COLUMNS ("Committing ThreadId", "02a075ed-f8f0-4ff4-b474-f44059bf7a29",
                        N_ ("The thread that committed it.")),
  GB_STACK_COLUMNS ("Commit Stack", "9298a5c9-42e9-42d0-b069-f211906a4078", 0,
                    N_ ("The calls that first committed these pages."), .stored = "stack"),
  GB_BLOCK_RELEASER_COLUMNS ("Decommitting ThreadId", "cbe54a29-9309-4fc4-b16c-9934f5d8b25f",
                             "Decommit Stack", "7f60a51c-b867-4365-9201-6465fc23a978"),
  GB_STACK_COLUMNS ("Impacting Stack", "ae3e0b03-508c-48bf-a974-d6d1934258c2", 2,
                    N_ ("The Decommit Stack for AOFI, else the Commit Stack."),
                    .from = &gb_block_impacting_stack),
  GB_BLOCK_COLUMNS ("f3e2404e-9274-48de-ba7a-81b10ac0d8e3", "Impacting Type",
                    "8e0f7d59-37d1-4191-9c30-625cbacbc04f", "Release", GB_OWN_GUID (01),
                    "3e80b2ba-b36a-4ff1-9c2c-d2542002a6d6"),
  GB_BLOCK_SIZE_COLUMNS ("801c4ec2-9d52-42fb-b3bb-a06e4d5a70a5", "355d0688-9ebd-41af-b2c4-0dc0f4294eaa",
                         "191711d7-f84c-4936-93b7-e2793639cdd1"),
  GB_BLOCK_TIME_COLUMNS ("Commit Time", "e35ae2d1-6370-4e17-a79d-eada8afa60f6", "Decommit Time",
                         "093b4056-cb58-4209-90b9-29cdbb8ca214", "Commit LifeTime",
                         "cbc35ff9-0d12-4db3-9a75-578e2d746e4b"),
};

const GbTable gb_table_commit = {
  .name = "VirtualAlloc Commit LifeTimes",
  .guid = "e6a4a964-3a87-46ef-9762-f9d9b9208051",
  .category = N_ ("Memory"),
  .help = N_ ("Each run of pages that a process committed, until it was decommitted. Heaps, runtimes and big "
              "buffers all get their memory this way, so look here first when a process grows. Reserved "
              "addresses cost no memory, and have no row."),
  .record_command = "wpr -start VirtualAllocation",
  GB_RESOURCE_TABLE (GB_COMMIT_TABLE, commit_columns),
};

static void
label_source (gint64 value, GString *out)
{
  static const char *const names[] = { "",          "Lookaside", "Low Fragmentation", "Main Path",
                                       "Slow Path", "Invalid",   "Segment Heap",      NULL };

  gb_label_from_list (value, names, out);
}

static void
compute_page (GbBatch *batch, gint64 *cells)
{
  static const GbColumn address = { .stored = "address" };
  const gint64 *addresses = gb_batch_get (batch, &address);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = addresses[i] != GB_NULL ? addresses[i] & -PAGE_BYTES : GB_NULL;
}

static const GbColumn heap_columns[] = {
  GB_PROCESS_COLUMNS ("Process", "06155709-500b-4182-8944-29665014b5c2",
                      "8693852d-a7e2-4c48-bad6-bd076d2d587a", N_ ("The process whose heap it is."),
                      "process"),
  GB_THREAD_ID_COLUMNS ("Thread", "454a2bd1-379a-4c5b-8437-1fe4bdccfa8f",
                        N_ ("The thread that allocated it.")),
  { "Handle", "27654de6-995a-4162-a6a6-6dfacb4fa316", GB_TYPE_HEX,
    N_ ("Which of the process’s heaps it is in."), .stored = "heap", .usual_width = 180 },
  GB_STACK_COLUMNS ("Stack", "759dc840-5079-49db-bae0-3c54e553b7fd", 0, N_ ("The calls that allocated it."),
                    .stored = "stack"),
  GB_BLOCK_RELEASER_COLUMNS ("Free Thread", GB_OWN_GUID (01), "Free Stack", GB_OWN_GUID (02)),
  GB_BLOCK_COLUMNS ("fe123e27-eca6-461a-9a1b-b98056a84feb", "ImpactingType",
                    "0e8ea5da-f511-49fb-9f64-bde5bb6d3f95", "Release", GB_OWN_GUID (03),
                    "62f5e535-a192-475d-8d4d-a725b8a160bd"),
  GB_BLOCK_SIZE_COLUMNS ("24937cb7-4655-43d0-8bdc-901cb2ac65d5", "29a4dfc2-cd62-4de8-85c3-f580af6a47dd",
                         "642a8591-f858-4345-b7fa-99e8e4567cca"),
  { "Page Address", "5ba0767a-7403-45b4-a991-6d74fd8b7338", GB_TYPE_HEX,
    N_ ("The page on which the block begins."), .compute = compute_page, .usual_width = 180 },
  { "Source", "fbbd2929-3110-4d36-b252-47e65c52ff55", GB_TYPE_TEXT, N_ ("The part of the heap that gave it."),
    .stored = "source", .label = label_source, .usual_width = 150 },
  { "Is Realloc", "aecdc967-1546-420b-a035-1d7184115e33", GB_TYPE_TEXT,
    N_ ("Whether it took the place of another block. A reallocation ends one row and starts another."),
    .stored = "is_realloc", .label = gb_label_boolean, .usual_width = 100 },
  GB_BLOCK_TIME_COLUMNS ("AllocTime", "514a6402-4276-405d-9a46-f8a583089c38", "FreeTime",
                         "859cecc2-100a-4b55-8756-5b83df7e5a93", "LifeTime",
                         "219f972c-9c3e-413b-a921-228a9881d4b5"),
  { "SelectionLifeTime", "7f3683a7-0b54-41e5-957e-84904844d506", GB_TYPE_DURATION,
    N_ ("The part of LifeTime that lies in the visible time."), .compute = gb_batch_compute_time_in_view,
    .is_spread = TRUE, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 170 },
};

const GbTable gb_table_heap = {
  .name = "Heap Allocations",
  .guid = "1a64d983-f796-45f8-aa64-ac50b95d0e45",
  .category = N_ ("Memory"),
  .help = N_ ("Each block from malloc, new or HeapAlloc, until it was freed. Windows records them only for "
              "programs that were started after “wpr -HeapTracingConfig app.exe enable”."),
  .record_command = "wpr -HeapTracingConfig app.exe enable & wpr -start Heap",
  GB_RESOURCE_TABLE (GB_HEAP_TABLE, heap_columns),
};

static void
label_paged (gint64 value, GString *out)
{
  g_string_append (out, value != 0 ? "Paged" : "NonPaged");
}

static void
label_tag (gint64 value, GString *out)
{
  for (guint i = 0; i < 4; i++)
    {
      char letter = (char) (value >> 8 * i & 0xff);

      g_string_append_c (out, letter == '\0' ? ' ' : g_ascii_isprint (letter) ? letter : '?');
    }
}

static const GbColumn pool_columns[] = {
  GB_PROCESS_COLUMNS (
    "Process", GB_OWN_GUID (01), GB_OWN_GUID (02),
    N_ ("The process that was running when it was allocated. The block does not belong to it."), "process"),
  GB_THREAD_ID_COLUMNS ("Thread ID", GB_OWN_GUID (03), N_ ("The thread that allocated it.")),
  { "Paged", GB_OWN_GUID (04), GB_TYPE_TEXT, N_ ("Paged, or NonPaged: always in RAM."), .stored = "is_paged",
    .label = label_paged, .usual_width = 110 },
  { "Pool Tag", GB_OWN_GUID (05), GB_TYPE_TEXT,
    N_ ("The four characters with which the driver marks its blocks."), .stored = "tag", .label = label_tag,
    .usual_width = 100 },
  { "Session ID", GB_OWN_GUID (06), GB_TYPE_ID, N_ ("For a block in a session’s own pool, that session."),
    .stored = "session", .usual_width = 100 },
  GB_STACK_COLUMNS ("Stack", GB_OWN_GUID (07), 0, N_ ("The calls that allocated it."), .stored = "stack"),
  GB_BLOCK_RELEASER_COLUMNS ("Free Thread ID", GB_OWN_GUID (08), "Free Stack", GB_OWN_GUID (09)),
  GB_BLOCK_COLUMNS (GB_OWN_GUID (10), "Impacting Type", GB_OWN_GUID (11), "Release", GB_OWN_GUID (12),
                    GB_OWN_GUID (13)),
  GB_BLOCK_SIZE_COLUMNS (GB_OWN_GUID (14), GB_OWN_GUID (15), GB_OWN_GUID (16)),
  GB_BLOCK_TIME_COLUMNS ("Alloc Time", GB_OWN_GUID (17), "Free Time", GB_OWN_GUID (18), "Lifetime",
                         GB_OWN_GUID (19)),
};

const GbTable gb_table_pool = {
  .name = "Pool",
  .guid = "3f6c2a90-7b1e-4d58-9a43-e08d5c71b201",
  .category = N_ ("Memory"),
  .help =
    N_ ("Each block that the kernel or a driver allocated, until it was freed. Look here when memory is "
        "used up and no process has it. The tag and the stack tell which driver."),
  .record_command = "wpr -start Pool",
  GB_RESOURCE_TABLE (GB_POOL_TABLE, pool_columns),
};

static void
label_origin (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "Created", "Duplicated", "Before the Trace", NULL }, out);
}

static const GbColumn handle_columns[] = {
  GB_PROCESS_COLUMNS (
    "Creating Process", "d87ad21b-694e-4695-ad72-06419899de8d", "a6df4644-c240-46a3-be94-3a6ee20f014d",
    N_ ("The process that opened or duplicated it; Unknown if that was before the recording."), "creator"),
  GB_PROCESS_COLUMNS ("Owning Process", "21170045-d387-4203-afcf-687a3376d1e6",
                      "413c831c-60bb-4f85-84f7-331b2d4cd5dd",
                      N_ ("The process that holds it; System for a kernel handle."), "process"),
  GB_PROCESS_COLUMNS ("Process", GB_OWN_GUID (01), GB_OWN_GUID (02),
                      N_ ("The same as Owning Process, by the name that other tables use."), "process"),
  GB_THREAD_ID_COLUMNS ("Creating Thread", GB_OWN_GUID (03), N_ ("The thread that opened or duplicated it.")),
  GB_TEXT_COLUMN ("Handle Type", "a325601f-9e7e-4bfc-aeb8-fc93e3f8a431",
                  N_ ("The kind of object, such as File or Event; a number if the recording has no rundown."),
                  "type", 140),
  { "Object Name", "0fadff09-6733-477c-b84e-78d4c591f38a", GB_TYPE_TEXT,
    N_ ("The object’s name, if it has one."), .stored = "path", .lookups = { GB_LOOKUP_PATH },
    .usual_width = 320 },
  { "Object", GB_OWN_GUID (04), GB_TYPE_HEX, N_ ("The object’s address, which all handles to it share."),
    .stored = "object", .usual_width = 180 },
  { "Handle", GB_OWN_GUID (05), GB_TYPE_HEX, N_ ("The handle’s value in its process."), .stored = "address",
    .usual_width = 100 },
  { "Origin", GB_OWN_GUID (06), GB_TYPE_TEXT, N_ ("Created, Duplicated, or Before the Trace."),
    .stored = "origin", .label = label_origin, .usual_width = 140 },
  GB_STACK_COLUMNS ("Create Stack", "bd18fc7d-8d6f-4e6c-9571-4f563e53010a", 0,
                    N_ ("The calls that opened or duplicated it."), .stored = "stack"),
  GB_BLOCK_RELEASER_COLUMNS ("Closing Thread", GB_OWN_GUID (07), "Close Stack", GB_OWN_GUID (08)),
  GB_BLOCK_COLUMNS (GB_OWN_GUID (09), "Impacting Type", GB_OWN_GUID (10), "Release", GB_OWN_GUID (11),
                    "51f12d50-e733-4210-8b26-20bddd55c2e1"),
  GB_BLOCK_TIME_COLUMNS ("Create Time", "575d5e07-07a3-48c3-9449-fdf602ae4760", "Close Time",
                         "37f52b05-ffc2-4a2e-8082-09c618e785d2", "Lifetime",
                         "650bd3c8-5ac9-47cf-bd80-1f6b3b23667f"),
};

const GbTable gb_table_handles = {
  .name = "Handles",
  .guid = "7b47975b-040d-4901-9a3f-e410228e30df",
  .category = N_ ("Memory"),
  .help =
    N_ ("Each handle to a file, key, event or other object of the kernel, until it was closed. A leaked "
        "handle keeps its object alive."),
  .record_command = "wpr -start Handle",
  GB_RESOURCE_TABLE (GB_HANDLE_TABLE, handle_columns),
};
