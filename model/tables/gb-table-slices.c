/* Slices: named spans of time that nest. Counters: values, each of which stands until the next. */
#include "model/tables/gb-table-slices.h"

#include "model/table/gb-variant.h"
#include "model/tables/gb-resource-columns.h"
#include "model/tables/gb-stored-slices.h"

static void
compute_arguments (GbBatch *batch, gint64 *cells)
{
  static const GbColumn arguments = { .stored = "arguments" };

  gb_compute_body_text (batch, &arguments, NULL, cells);
}

static void
compute_end_arguments (GbBatch *batch, gint64 *cells)
{
  static const GbColumn arguments = { .stored = "end_arguments" };

  gb_compute_body_text (batch, &arguments, NULL, cells);
}

static void
compute_thread_time (GbBatch *batch, gint64 *cells)
{
  static const GbColumn self = { .stored = "self" };
  static const GbColumn track = { .stored = "track" };
  const gint64 *times = gb_batch_get (batch, &self);
  const gint64 *tracks = gb_batch_get (batch, &track);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = tracks[i] == GB_NULL ? times[i] : GB_NULL;
}

static void
compute_number (GbBatch *batch, const GbColumn *number, const GbColumn *is_real, gint64 *cells)
{
  const gint64 *numbers = gb_batch_get (batch, number);
  const gint64 *are_real = gb_batch_get (batch, is_real);
  GbStrings *strings = gb_trace_get_strings (batch->trace);

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      double real;

      memcpy (&real, &numbers[i], sizeof real);
      cells[i] = are_real[i] == GB_NULL ? GB_NULL
                 : are_real[i]          ? gb_variant_from_real (strings, real)
                                        : gb_variant_from_integer (strings, numbers[i]);
    }
}

static void
compute_value (GbBatch *batch, gint64 *cells)
{
  static const GbColumn value = { .stored = "value" };
  static const GbColumn is_real = { .stored = "is_real" };

  compute_number (batch, &value, &is_real, cells);
}

static void
compute_change (GbBatch *batch, gint64 *cells)
{
  static const GbColumn change = { .stored = "change" };
  static const GbColumn is_real = { .stored = "is_change_real" };
  const gint64 *starts = gb_batch_get (batch, batch->table->start);

  compute_number (batch, &change, &is_real, cells);
  /* The value that stands when the view begins changed before it. */
  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = starts[i] < gb_batch_get_range (batch).start_ns ? GB_NULL : cells[i];
}

static void
keep_bytes (GbBatch *batch, gint64 *cells)
{
  static const GbColumn unit = { .stored = "unit", .lookups = { GB_LOOKUP_TEXT } };
  GbStrings *strings = gb_trace_get_strings (batch->trace);
  const gint64 *units = gb_batch_get (batch, &unit);
  const gint64 bytes = gb_strings_intern (strings, "bytes");

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      const GbVariant amount = gb_variant_get (strings, units[i] == bytes ? cells[i] : GB_NULL);

      cells[i] = gb_variant_is_number (&amount) && ABS (amount.real) < (double) GB_TIME_LIMIT
                   ? (gint64) amount.real
                   : GB_NULL;
    }
}

static void
compute_size (GbBatch *batch, gint64 *cells)
{
  compute_value (batch, cells);
  keep_bytes (batch, cells);
}

static void
compute_size_change (GbBatch *batch, gint64 *cells)
{
  compute_change (batch, cells);
  keep_bytes (batch, cells);
}

/* clang-format off */
#define SHARED_COLUMNS \
  { "Process", GB_OWN_GUID (03), GB_TYPE_TEXT, N_ ("The process, with its id."), .stored = "process", \
    .lookups = { GB_LOOKUP_PROCESS }, .usual_width = 200 }, \
  { "Process Name", GB_OWN_GUID (04), GB_TYPE_TEXT, N_ ("The program. All of its instances group together."), \
    .stored = "process", .lookups = { GB_LOOKUP_PROCESS_NAME }, .usual_width = 180 }, \
  GB_THREAD_ID_COLUMNS ("Thread Id", GB_OWN_GUID (05), N_ ("The thread’s id; empty if it belongs to no one thread.")), \
  GB_START_COLUMN ("Start Time", GB_OWN_GUID (06), N_ ("When it began.")), \
  GB_COUNT_COLUMN (GB_OWN_GUID (09), N_ ("The number of rows."))
/* clang-format on */

static const GbColumn slice_columns[] = {
  GB_TEXT_COLUMN ("Name", GB_OWN_GUID (01), N_ ("What the program called it."), "name", 320),
  GB_TEXT_COLUMN ("Category", GB_OWN_GUID (02), N_ ("The categories that the program gave it."), "category",
                  160),
  SHARED_COLUMNS,
  GB_END_COLUMN ("End Time", GB_OWN_GUID (07), N_ ("When it ended, or the recording did.")),
  GB_DURATION_COLUMN ("Duration", GB_OWN_GUID (08), N_ ("How long it lasted, with the slices inside it.")),
  { "Self Time", GB_OWN_GUID (10), GB_TYPE_DURATION,
    N_ ("Its duration, less that of the slices directly inside it. A zoom does not cut it."),
    .stored = "self", .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 140 },
  { "Thread Time", GB_OWN_GUID (16), GB_TYPE_DURATION,
    N_ ("The self time of a slice on a thread’s own track. Those on other tracks are often states, and "
        "overlap."),
    .compute = compute_thread_time, .is_spread = TRUE, .is_whole = TRUE, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 140 },
  { "Depth", GB_OWN_GUID (11), GB_TYPE_ID, N_ ("How many slices it lies in."), .stored = "depth",
    .usual_width = 80 },
  { "Slice Stack", GB_OWN_GUID (12), GB_TYPE_TREE, N_ ("The slices that it lies in, and then itself."),
    .stored = "path", .build_tree = gb_texts_build_path_tree, .usual_width = 420 },
  GB_TEXT_COLUMN ("Track", GB_OWN_GUID (13), N_ ("The name of its track, if that is not a thread’s own."),
                  "track", 200),
  { "Arguments", GB_OWN_GUID (14), GB_TYPE_TEXT, N_ ("The values that were logged with its start."),
    .compute = compute_arguments, .usual_width = 480 },
  { "End Arguments", GB_OWN_GUID (15), GB_TYPE_TEXT, N_ ("The values that were logged with its end."),
    .compute = compute_end_arguments, .usual_width = 320 },
};

const GbTable gb_table_slices = {
  .name = "Slices",
  .guid = "6a1f0c52-93d7-4b8e-a4c6-2e7d5b90f381",
  .category = N_ ("System Activity"),
  .help = N_ ("The spans of time that programs named, and how they nest."),
  .absence = N_ ("It needs a Perfetto trace with track events or atrace categories."),
  GB_RESOURCE_TABLE (GB_SLICE_TABLE, slice_columns),
};

static const GbColumn counter_columns[] = {
  GB_TEXT_COLUMN ("Name", GB_OWN_GUID (01), N_ ("What is counted."), "name", 240),
  GB_TEXT_COLUMN ("Category", GB_OWN_GUID (02),
                  N_ ("The kind of counter, such as System Memory, Process Memory, CPU or GPU."), "category",
                  160),
  SHARED_COLUMNS,
  GB_END_COLUMN ("End Time", GB_OWN_GUID (07), N_ ("When the next value came, or the recording ended.")),
  GB_DURATION_COLUMN ("Duration", GB_OWN_GUID (08), N_ ("How long the value stood.")),
  { "Value", GB_OWN_GUID (10), GB_TYPE_VARIANT, N_ ("The value, in the counter’s unit."),
    .compute = compute_value, .has_no_total = TRUE, .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 150 },
  { "Change", GB_OWN_GUID (14), GB_TYPE_VARIANT,
    N_ ("The value less the previous one of its counter. Its sum is the growth in the visible time."),
    .compute = compute_change, .follows_view = TRUE, .has_no_total = TRUE,
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 150 },
  { "Size", GB_OWN_GUID (15), GB_TYPE_SIZE, N_ ("The value, if its unit is bytes."), .compute = compute_size,
    .has_no_total = TRUE, .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 130 },
  { "Size Change", GB_OWN_GUID (16), GB_TYPE_SIZE, N_ ("The change, if its unit is bytes."),
    .compute = compute_size_change, .follows_view = TRUE, .has_no_total = TRUE,
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 130 },
  GB_TEXT_COLUMN ("Unit", GB_OWN_GUID (11), N_ ("The unit, if the recording tells."), "unit", 80),
  { "CPU", GB_OWN_GUID (12), GB_TYPE_ID, N_ ("The processor that it is about, if any."), .stored = "cpu",
    .usual_width = 70 },
};

const GbTable gb_table_counter_values = {
  .name = "Counters",
  .guid = "c38e7d14-5f0a-4a29-9b61-d84f2a6c07e5",
  .category = N_ ("System Activity"),
  .help = N_ ("Values over time, such as memory in use, frequencies, and those that programs count."),
  .absence = N_ ("It needs a Perfetto trace with counters, such as those of linux.sys_stats."),
  GB_RESOURCE_TABLE (GB_COUNTER_VALUE_TABLE, counter_columns),
};
