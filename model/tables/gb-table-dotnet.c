/* The .NET runtime's garbage collector. */
#include "model/tables/gb-resource-columns.h"

/* clang-format off */
#define RUNTIME_COLUMNS \
  GB_PROCESS_COLUMNS ("Process", GB_OWN_GUID (a0), GB_OWN_GUID (a1), N_ ("The process, with its id."), "process"), \
  GB_THREAD_ID_COLUMNS ("Thread ID", GB_OWN_GUID (a2), N_ ("The thread that did it.")), \
  GB_STACK_COLUMNS ("Stack", GB_OWN_GUID (a3), 0, N_ ("The calls that led to it, if such stacks were recorded."), \
                    .stored = "stack"), \
  GB_COUNT_COLUMN (GB_OWN_GUID (a4), N_ ("The number of rows."))

#define HEAP_COLUMN(name, digits, help, stored_name) \
  { name, GB_OWN_GUID (digits), GB_TYPE_SIZE, help, .stored = (stored_name), .usual_aggregate = GB_AGGREGATE_MAX, \
    .usual_width = 150 }

#define RUNTIME_TABLE(stored_name, list) \
  .category = N_ (".NET"), .record_command = "wpr -start DotNET", GB_RESOURCE_TABLE (stored_name, list)
/* clang-format on */

static void
label_reason (gint64 value, GString *out)
{
  static const char *const names[] = {
    "AllocSmall", "Induced",          "LowMemory",         "Empty",
    "AllocLarge", "OutOfSpaceSOH",    "OutOfSpaceLOH",     "InducedNotForced",
    "Stress",     "InducedLowMemory", "InducedCompacting", NULL
  };

  gb_label_from_list (value, names, out);
}

static void
compute_pause (GbBatch *batch, gint64 *cells)
{
  static const GbColumn pause = { .stored = "pause" };
  static const GbColumn duration = { .compute = gb_batch_compute_duration };

  gb_batch_copy_if_recorded (batch, &pause, &duration, cells);
}

static void
label_collection_type (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "Blocking", "Background", "Foreground", NULL }, out);
}

static const GbColumn collection_columns[] = {
  RUNTIME_COLUMNS,
  { "Number", GB_OWN_GUID (01), GB_TYPE_ID, N_ ("Its place among the collections of its process."),
    .stored = "number", .usual_width = 90 },
  { "Generation", GB_OWN_GUID (02), GB_TYPE_ID,
    N_ ("The oldest generation that it collected; 2 is the whole heap."), .stored = "generation",
    .usual_width = 110 },
  { "Reason", GB_OWN_GUID (03), GB_TYPE_TEXT,
    N_ ("What set it off. Induced means that the program asked for it."), .stored = "reason",
    .label = label_reason, .usual_width = 150 },
  { "Type", GB_OWN_GUID (04), GB_TYPE_TEXT,
    N_ ("Blocking; Background, beside the program; or Foreground: blocking, during a background one."),
    .stored = "type", .label = label_collection_type, .usual_width = 120 },
  { "Pause", GB_OWN_GUID (05), GB_TYPE_DURATION,
    N_ ("How long it kept the program’s threads stopped, with the time to stop them."),
    .compute = compute_pause, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 130 },
  HEAP_COLUMN ("Heap Size", 06, N_ ("The size of the whole heap afterwards."), "heap_size"),
  HEAP_COLUMN ("Gen 0 Size", 07, N_ ("The size of that generation afterwards."), "size_0"),
  HEAP_COLUMN ("Gen 1 Size", 08, N_ ("The size of that generation afterwards."), "size_1"),
  HEAP_COLUMN ("Gen 2 Size", 09, N_ ("The size of that generation afterwards."), "size_2"),
  HEAP_COLUMN ("Large Object Heap Size", 10, N_ ("The size of that heap afterwards."), "size_large"),
  HEAP_COLUMN ("Pinned Object Heap Size", 11, N_ ("The size of that heap afterwards."), "size_pinned"),
  GB_SIZE_COLUMN ("Promoted", GB_OWN_GUID (12),
                  N_ ("How much survived. This, not the garbage, is what takes the time."), "promoted"),
  { "Pinned Objects", GB_OWN_GUID (13), GB_TYPE_NUMBER, N_ ("The objects that it could not move."),
    .stored = "pinned_objects", .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 130 },
  GB_START_COLUMN ("Start Time", GB_OWN_GUID (14), N_ ("When it began.")),
  GB_END_COLUMN ("End Time", GB_OWN_GUID (15), N_ ("When it ended; its start if that was not recorded.")),
  GB_DURATION_COLUMN ("Duration", GB_OWN_GUID (16), N_ ("How long the collector worked.")),
};

const GbTable gb_table_collections = {
  .name = "Garbage Collections",
  .guid = "3f6c2a90-7b1e-4d58-9a43-e08d5c71b203",
  .help =
    N_ ("Each garbage collection of a .NET program: why it ran, how long the program stood still, and how "
        "large the heap was afterwards."),
  RUNTIME_TABLE (GB_COLLECTION_TABLE, collection_columns),
  .is_paired = TRUE,
};
