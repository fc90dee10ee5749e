/* The .NET runtime's garbage collector, compiler and exceptions. */
#include "model/tables/gb-resource-columns.h"

#define FLAG_RETHROWN 4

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

static void
label_tier (gint64 value, GString *out)
{
  static const char *const names[] = { "",       "Minimal",    "Optimized",           "Tier 0",
                                       "Tier 1", "Tier 1 OSR", "Tier 0 Instrumented", "Tier 1 Instrumented",
                                       NULL };

  gb_label_from_list (value, names, out);
}

static const GbColumn native_size = { .stored = "native_size" };

static void
compute_compile_time (GbBatch *batch, gint64 *cells)
{
  static const GbColumn duration = { .compute = gb_batch_compute_duration };

  gb_batch_copy_if_recorded (batch, &duration, &native_size, cells);
}

static const GbColumn jit_columns[] = {
  RUNTIME_COLUMNS,
  GB_TEXT_COLUMN ("Module", GB_OWN_GUID (01), N_ ("The assembly that the method is in."), "module", 220),
  GB_TEXT_COLUMN ("Method", GB_OWN_GUID (02), N_ ("The method, with its type."), "method", 420),
  GB_TEXT_COLUMN ("Signature", GB_OWN_GUID (03), N_ ("Its result and parameters."), "signature", 320),
  { "Tier", GB_OWN_GUID (04), GB_TYPE_TEXT, N_ ("How much it was optimized, in runtimes that tell."),
    .stored = "tier", .label = label_tier, .usual_width = 130 },
  GB_SIZE_COLUMN ("IL Size", GB_OWN_GUID (05), N_ ("The size of its intermediate code."), "il_size"),
  GB_SIZE_COLUMN ("Native Size", GB_OWN_GUID (06), N_ ("The size of the machine code."), "native_size"),
  GB_START_COLUMN ("Start Time", GB_OWN_GUID (07), N_ ("When it began.")),
  GB_END_COLUMN ("End Time", GB_OWN_GUID (08), N_ ("When it ended; its start if that was not recorded.")),
  { "Duration", GB_OWN_GUID (09), GB_TYPE_DURATION,
    N_ ("How long it took, with the loading of what the method needs."), .compute = compute_compile_time,
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 140 },
};

const GbTable gb_table_jit = {
  .name = "JIT Compilations",
  .guid = "3f6c2a90-7b1e-4d58-9a43-e08d5c71b204",
  .help =
    N_ ("Each method that .NET compiled while the program ran. This slows a start, and precompiling the "
        "modules at the top avoids it."),
  RUNTIME_TABLE (GB_JIT_TABLE, jit_columns),
  .is_paired = TRUE,
};

static void
label_is_rethrown (gint64 flags, GString *out)
{
  gb_label_boolean (flags & FLAG_RETHROWN, out);
}

static const GbColumn exception_columns[] = {
  RUNTIME_COLUMNS,
  GB_TEXT_COLUMN ("Exception Type", GB_OWN_GUID (01), N_ ("The class that was thrown."), "type", 300),
  GB_TEXT_COLUMN ("Message", GB_OWN_GUID (02), N_ ("What it says."), "message", 420),
  { "HRESULT", GB_OWN_GUID (03), GB_TYPE_HEX, N_ ("Its error code."), .stored = "hresult",
    .usual_width = 120 },
  { "Is Rethrown", GB_OWN_GUID (04), GB_TYPE_TEXT, N_ ("Whether it had been caught, and was thrown again."),
    .stored = "flags", .label = label_is_rethrown, .usual_width = 110 },
  GB_START_COLUMN ("Time", GB_OWN_GUID (05), N_ ("When it was thrown.")),
};

const GbTable gb_table_exceptions = {
  .name = "Managed Exceptions",
  .guid = "3f6c2a90-7b1e-4d58-9a43-e08d5c71b205",
  .help =
    N_ ("Each exception that .NET code threw, caught or not. Throwing is slow, and one that is swallowed "
        "often explains a failure."),
  RUNTIME_TABLE (GB_EXCEPTION_TABLE, exception_columns),
};

static void
label_heap_kind (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "Small", "Large", "Pinned", NULL }, out);
}

static const GbColumn tick_columns[] = {
  RUNTIME_COLUMNS,
  GB_TEXT_COLUMN ("Type Name", GB_OWN_GUID (01), N_ ("The type of the object that set off the tick."), "type",
                  320),
  { "Heap", GB_OWN_GUID (02), GB_TYPE_TEXT,
    N_ ("Small, Large or Pinned. Only a full collection frees large objects."), .stored = "heap_kind",
    .label = label_heap_kind, .usual_width = 90 },
  GB_SIZE_COLUMN ("Size", GB_OWN_GUID (03), N_ ("All that was allocated since the last tick, of any type."),
                  "size"),
  { "Object Size", GB_OWN_GUID (04), GB_TYPE_SIZE, N_ ("The size of that one object, in runtimes that tell."),
    .stored = "object_size", .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 140 },
  GB_START_COLUMN ("Time", GB_OWN_GUID (05), N_ ("When it was allocated.")),
};

const GbTable gb_table_allocation_ticks = {
  .name = "Allocation Ticks",
  .guid = "3f6c2a90-7b1e-4d58-9a43-e08d5c71b206",
  .help = N_ ("A sample of what .NET code allocates: one object in about every 100 KB. With many ticks, the "
              "sizes by type and stack are good estimates."),
  RUNTIME_TABLE (GB_ALLOCATION_TICK_TABLE, tick_columns),
};
