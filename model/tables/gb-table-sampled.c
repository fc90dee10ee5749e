/* CPU Usage (Sampled): one row for each profile interrupt, lasting from TimeStamp - Weight to TimeStamp. */
#include "model/tables/gb-table-sampled.h"

#include <glib/gi18n.h>

#include "model/table/gb-batch.h"
#include "model/table/gb-stack-columns.h"
#include "model/tables/gb-activity-tags.h"
#include "model/tables/gb-core-types.h"

static const GbColumn sample_time = { .stored = "time" };
static const GbColumn sample_context = { .stored = "context" };
static const GbColumn sample_weight = { .stored = "weight" };
static void
compute_idleness (GbBatch *batch, gint64 *cells)
{
  static const GbColumn on_idle_thread = { .stored = "thread", .lookups = { GB_LOOKUP_THREAD_IS_IDLE } };
  const gint64 *are_idle = gb_batch_get (batch, &on_idle_thread);
  const gint64 *contexts = gb_batch_get (batch, &sample_context);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = are_idle[i] != TRUE                ? GB_BUSY
               : contexts[i] == GB_SAMPLE_REGULAR ? GB_IDLE
                                                  : GB_BUSY_ON_IDLE_THREAD;
}

static const GbColumn sample_idle = { .compute = compute_idleness };

static void
compute_start (GbBatch *batch, gint64 *cells)
{
  const gint64 *times = gb_batch_get (batch, &sample_time);
  const gint64 *weights = gb_batch_get (batch, &sample_weight);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = batch->error == NULL ? times[i] - weights[i] : GB_NULL;
}

static const GbColumn sample_start = { .compute = compute_start };

static const GbColumn sample_thread = { .stored = "thread" };

/* Of a GbSampleContext. */
static void
label_context (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "Regular CPU Usage", "DPC", "ISR", NULL }, out);
}

/* The cells of a column of processes, but DPC or ISR where the CPU ran one of those. */
static void
compute_apart (GbBatch *batch, const GbColumn *process, gint64 *cells)
{
  static const GbColumn label = { .stored = "context", .label = label_context };
  const gint64 *processes = gb_batch_get (batch, process);
  const gint64 *contexts = gb_batch_get (batch, &sample_context);
  const gint64 *labels = gb_batch_get (batch, &label);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = contexts[i] == GB_SAMPLE_REGULAR ? processes[i] : labels[i];
}

static void
compute_process_apart (GbBatch *batch, gint64 *cells)
{
  static const GbColumn process = { .stored = "thread", .lookups = { GB_LOOKUP_THREAD_PROCESS } };

  compute_apart (batch, &process, cells);
}

static void
compute_name_apart (GbBatch *batch, gint64 *cells)
{
  static const GbColumn name = { .stored = "thread", .lookups = { GB_LOOKUP_THREAD_PROCESS_NAME } };

  compute_apart (batch, &name, cells);
}

static void
compute_activity (GbBatch *batch, gint64 *cells)
{
  gb_activity_tags_look_up (batch, &sample_time, cells);
}

static const GbColumn process_apart = {
  "Process (DPC/ISR Apart)",
  "d3a1f7c4-52be-4c19-8e60-7b94c2e5a1f1",
  GB_TYPE_TEXT,
  N_ ("The process that was running, or DPC or ISR if one of those had interrupted it."),
  .compute = compute_process_apart,
  .usual_width = 200
};
static const GbColumn name_apart = {
  "Process Name (DPC/ISR Apart)",
  "d3a1f7c4-52be-4c19-8e60-7b94c2e5a1f2",
  GB_TYPE_TEXT,
  N_ ("The program that was running, or DPC or ISR if one of those had interrupted it."),
  .compute = compute_name_apart,
  .usual_width = 180
};

static const GbColumn columns[] = {
  { "Process", "5b77e48f-6d24-4f29-8972-69c30e32f87d", GB_TYPE_TEXT,
    N_ ("The process that was running, with its id. Each lifetime of an id is a process of its own."),
    .stored = "thread", .lookups = { GB_LOOKUP_THREAD_PROCESS }, .usual_width = 200,
    .interrupts_apart = &process_apart },
  { "Process Name", "9c1ceec3-ef4a-4865-b678-d774881187b9", GB_TYPE_TEXT,
    N_ ("The program that was running. All of its instances group together."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_PROCESS_NAME }, .usual_width = 180, .interrupts_apart = &name_apart },
  { "Display Name", "00875e0c-482f-418d-ab40-decf05030541", GB_TYPE_TEXT,
    N_ ("The service that the thread was working for, or the only service in its process."),
    .stored = "service", .lookups = { GB_LOOKUP_SERVICE_NAME }, .usual_width = 220 },
  { "Thread ID", "05100ece-df05-40c7-aad6-ffff99b60491", GB_TYPE_ID, N_ ("The thread that was running."),
    .stored = "thread", .lookups = { GB_LOOKUP_THREAD_ID }, .usual_width = 100 },
  { "Thread Name", "cb796d44-2927-5ac1-d231-4b71904c18f5", GB_TYPE_TEXT,
    N_ ("The last name that the program gave the thread."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_NAME }, .usual_width = 160 },
  GB_ACTIVITY_TAG_COLUMN_OF (
    N_ ("The innermost region of interest that the thread was in when it was sampled."), compute_activity),
  { "Thread Start Module", "3cdbbb36-8a85-40ae-8e0d-f3a2e95636dd", GB_TYPE_TEXT,
    N_ ("The module in which the thread started."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_START_FRAME, GB_LOOKUP_FRAME_MODULE }, .usual_width = 170 },
  { "Thread Start Function", "d2449267-714a-402e-af70-cffb62621dfa", GB_TYPE_TEXT,
    N_ ("The function in which the thread started; ? without symbols."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_START_FRAME, GB_LOOKUP_FRAME_FUNCTION }, .usual_width = 180 },
  { "Stack", "842af11e-661d-477e-b7b6-556ed8181177", GB_TYPE_TREE,
    N_ ("The calls that led to the sample, outermost first. A frame’s numbers include its callees."),
    .stored = "stack", .lookups = { GB_LOOKUP_STACK_NODE }, .usual_width = 380 },
  GB_STACK_TAG_COLUMN ("Stack Tag", "d3a1f7c4-52be-4c19-8e60-7b94c2e5a101", "stack"),
  GB_FRAME_TAGS_COLUMN ("Stack (Frame Tags)", "d3a1f7c4-52be-4c19-8e60-7b94c2e5a102", "stack"),
  { "Module", "ccdb05c1-04a9-4289-aaa6-a376d1d66012", GB_TYPE_TEXT,
    N_ ("The module of the sampled instruction, without its callers; ? for generated code, unless it is "
        ".NET’s."),
    .stored = "frame", .lookups = { GB_LOOKUP_FRAME_MODULE }, .usual_width = 190 },
  { "Function", "7ad93780-708c-471c-9e3f-5a497cbefdd7", GB_TYPE_TEXT,
    N_ ("The function of the sampled instruction, without its callers; ? without symbols."),
    .stored = "frame", .lookups = { GB_LOOKUP_FRAME_FUNCTION }, .usual_width = 190 },
  { "Inlined Functions", "35780678-c25b-4e08-8b82-7efb20d9fcae", GB_TYPE_TEXT,
    N_ (
      "The functions that were inlined at the sampled instruction, outermost first. It needs full symbols."),
    .stored = "frame", .lookups = { GB_LOOKUP_FRAME_INLINED }, .usual_width = 260 },
  { "Source File Name", "13476f4a-b43c-4fbd-90b4-fd3db82f622c", GB_TYPE_TEXT,
    N_ ("The source file of the sampled instruction. It needs symbols with line numbers."), .stored = "frame",
    .lookups = { GB_LOOKUP_FRAME_SOURCE_FILE }, .usual_width = 260 },
  { "Source Line Number", "fbbedb24-7344-4ec5-a469-c798d05460b9", GB_TYPE_ID,
    N_ ("The line of the sampled instruction in that file."), .stored = "frame",
    .lookups = { GB_LOOKUP_FRAME_SOURCE_LINE }, .usual_width = 160 },
  { "Address", "9aa2e00d-db0a-4207-a0bd-964aa492356e", GB_TYPE_HEX,
    N_ ("The address of the sampled instruction."), .stored = "address", .usual_width = 180 },
  { "Image RVA", "fc3b3d26-edaa-43f9-9300-af5ab4aff04d", GB_TYPE_HEX,
    N_ ("The offset of the sampled instruction in its module."), .stored = "frame",
    .lookups = { GB_LOOKUP_FRAME_RVA }, .usual_width = 120 },
  { "DPC/ISR", "d0028ea0-aa66-452a-882a-616fd8b9fdce", GB_TYPE_TEXT,
    N_ ("Whether the CPU ran the thread itself, a deferred procedure call or an interrupt."),
    .stored = "context", .label = label_context, .usual_width = 170 },
  { "CPU", "55d56ebb-77af-4af5-a056-6122751ea093", GB_TYPE_ID, N_ ("The logical processor that was sampled."),
    .stored = "cpu", .usual_width = 80 },
  { "Priority", "5a1e1ba4-6a14-43e5-96eb-3b462be470fe", GB_TYPE_ID,
    N_ ("The thread’s priority. Windows 7 does not record it."), .stored = "priority", .usual_width = 90 },
  { "TimeStamp", "0bbf4299-0176-445e-b1d9-991df475d631", GB_TYPE_TIMESTAMP, N_ ("When the sample was taken."),
    .stored = "time", .usual_width = 130 },
  { "Count", "01a82c2c-5048-4c9d-ac37-eaf6556f6af5", GB_TYPE_NUMBER, N_ ("The number of samples."),
    .compute = gb_batch_compute_one, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 100 },
  { "All Count", "c3494b85-10ae-4b95-8963-f59ae71e867d", GB_TYPE_NUMBER,
    N_ ("The number of samples; here always the same as Count."), .compute = gb_batch_compute_one,
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 100 },
  { "Weight", "e0c6cb9e-04c2-4bb5-ba5f-4ed765f4ecaa", GB_TYPE_DURATION,
    N_ ("The CPU time that a sample stands for: the recorded sampling period."), .stored = "weight",
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 140 },
  { "Weight (in view)", "63cfb4e2-a24c-4e9d-80f2-393f03794d60", GB_TYPE_DURATION,
    N_ ("The part of Weight that lies in the visible time."), .compute = gb_batch_compute_time_in_view,
    .is_spread = TRUE, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 160 },
  { "% Weight", "f5ebf01b-f7cb-4afb-877d-c36edb2a62b6", GB_TYPE_CPU_SHARE,
    N_ ("The share of all CPU time that was recorded in view. One busy CPU of eight is 12.5. The total is "
        "under 100 by the time for which a CPU took no samples."),
    .compute = gb_batch_compute_cpu_time, .is_spread = TRUE, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 100 },
  { "% of Parent", "6f1d7c52-3b0e-4a89-9c47-d25e8a10b7f3", GB_TYPE_PARENT_SHARE,
    N_ ("The row’s share of the Weight (in view) of the row above it in the tree. The row Idle is left out."),
    .compute = gb_batch_compute_time_in_view, .is_spread = TRUE, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 110 },
  GB_CORE_TYPE_COLUMN ("Core Type", GB_CORE_TYPE_GUID),
};

const GbTable gb_table_sampled = {
  .name = "CPU Usage (Sampled)",
  .guid = "b855361e-7be0-4bc8-a754-3e8507715ca5",
  .category = N_ ("Computation"),
  .help =
    N_ ("The system interrupts every CPU at a steady rate, usually once a millisecond, and notes what was "
        "running. Code with many samples used much CPU time. Only running code is seen: a thread that "
        "waits has no samples."),
  .record_command = "wpr -start CPU",
  .stored = "sample",
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .start = &sample_start,
  .end = &sample_time,
  .idle = &sample_idle,
  .threads = { &sample_thread },
};
