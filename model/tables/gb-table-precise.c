/* CPU Usage (Precise): one row for each switch-in, with the wait and ready time before it and the run after.
 */
#include "model/tables/gb-table-precise.h"

#include <glib/gi18n.h>

#include "model/base/gb-simd.h"
#include "model/table/gb-batch.h"
#include "model/table/gb-stack-columns.h"
#include "model/tables/gb-activity-tags.h"
#include "model/tables/gb-cause.h"
#include "model/tables/gb-core-types.h"
#include "model/tables/gb-likely-waker.h"
#include "model/tables/gb-switch-columns.h"

static void
compute_last_switch_out (GbBatch *batch, gint64 *cells)
{
  gb_batch_copy_if_recorded (batch, &gb_switch_start, &gb_switch_waits, cells);
}

static void
compute_ready_time (GbBatch *batch, gint64 *cells)
{
  gb_batch_copy_if_recorded (batch, &gb_switch_ready_start, &gb_switch_ready, cells);
}

static void
compute_next_switch_out (GbBatch *batch, gint64 *cells)
{
  gb_batch_copy_if_recorded (batch, &gb_switch_end, &gb_switch_run, cells);
}

GB_SIMD static void
mark_waits (GbBatch *batch, gint64 *cells)
{
  const gint64 *waits = gb_batch_get (batch, &gb_switch_waits);
  const gint64 *previous = gb_batch_get (batch, &gb_switch_previous);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = (waits[i] != GB_NULL) & !gb_departure_is_preemption (previous[i]);
}

static void
compute_count_waits (GbBatch *batch, gint64 *cells)
{
  mark_waits (batch, cells);
}

static const GbColumn count_waits = { .compute = compute_count_waits };

static void
compute_wait_end (GbBatch *batch, gint64 *cells)
{
  const gint64 *has_waited = gb_batch_get (batch, &count_waits);
  const gint64 *ends = gb_batch_get (batch, &gb_switch_ready_start);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = has_waited[i] ? ends[i] : GB_NULL;
}

static const GbColumn wait_end = { .compute = compute_wait_end };

static void
compute_time_since_last (GbBatch *batch, gint64 *cells)
{
  const gint64 *waits = gb_batch_get (batch, &gb_switch_waits);
  const gint64 *ready = gb_batch_get (batch, &gb_switch_ready);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = waits[i] == GB_NULL || ready[i] == GB_NULL ? waits[i] : waits[i] + ready[i];
}

GB_SIMD static void
clip_each (GbBatch *batch, const GbColumn *start, const GbColumn *length, gint64 *cells)
{
  const gint64 *starts = gb_batch_get (batch, start);
  const gint64 *lengths = gb_batch_get (batch, length);
  const GbRange range = gb_batch_get_range (batch);

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      const gint64 is_set = (lengths[i] != GB_NULL) & (starts[i] != GB_NULL);
      const gint64 start_ns = gb_blend (is_set, starts[i], 0);

      cells[i] = gb_blend (
        is_set, gb_range_overlap (range, start_ns, start_ns + gb_blend (is_set, lengths[i], 0)), GB_NULL);
    }
}

static void
clip (GbBatch *batch, const GbColumn *start, const GbColumn *length, gint64 *cells)
{
  if (gb_batch_lies_in (batch, gb_batch_get_range (batch)))
    gb_batch_alias (batch, length);
  else
    clip_each (batch, start, length, cells);
}

static void
compute_waits_in_view (GbBatch *batch, gint64 *cells)
{
  clip (batch, &gb_switch_start, &gb_switch_waits, cells);
}

static void
compute_ready_in_view (GbBatch *batch, gint64 *cells)
{
  clip (batch, &gb_switch_ready_start, &gb_switch_ready, cells);
}

static void
compute_run_in_view (GbBatch *batch, gint64 *cells)
{
  clip (batch, &gb_switch_time, &gb_switch_run, cells);
}

static void
compute_run_share (GbBatch *batch, gint64 *cells)
{
  if (gb_batch_is_covered (batch))
    {
      gb_batch_alias (batch, &gb_switch_run);
      return;
    }
  const gint64 *runs = gb_batch_get (batch, &gb_switch_run);

  gb_batch_clip_to_coverage (batch, (GbSpan){ &gb_switch_time, &gb_switch_end }, cells);
  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = gb_pick (runs[i] != GB_NULL, cells[i], GB_NULL);
}

static void
compute_activity (GbBatch *batch, gint64 *cells)
{
  gb_activity_tags_look_up (batch, &gb_switch_time, cells);
}

static void
label_mode (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "KernelMode", "UserMode", NULL }, out);
}

static void
label_adjust_reason (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "None", "Unwait", "Boost", NULL }, out);
}

static const GbColumn columns[] = {
  { "New Process", "b065487c-5e32-4f1f-a2cd-581e086ce29e", GB_TYPE_TEXT,
    N_ ("The process of the thread that is switched in."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_PROCESS }, .usual_width = 190 },
  { "New Process Name", "f64abe19-837a-4e53-8087-4547026b82b2", GB_TYPE_TEXT,
    N_ ("The program of the thread that is switched in."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_PROCESS_NAME }, .usual_width = 180 },
  { "New Thread Id", "944ed37a-5774-421e-b2d5-84f17a4b3a05", GB_TYPE_ID,
    N_ ("The id of the thread that is switched in."), .stored = "thread", .lookups = { GB_LOOKUP_THREAD_ID },
    .usual_width = 120 },
  { "Thread Name", "cb796d44-2927-5ac1-d231-4b71904c18f5", GB_TYPE_TEXT,
    N_ ("The name of the thread that is switched in."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_NAME }, .usual_width = 160 },
  GB_ACTIVITY_TAG_COLUMN_OF (
    N_ ("The innermost region of interest in which the thread waited. For the CPU time of regions, use "
        "CPU Usage (Attributed)."),
    compute_activity),
  { "New Thread Start Module", "59117e0d-0465-42c7-a758-52728c5b0099", GB_TYPE_TEXT,
    N_ ("The module in which that thread started."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_START_FRAME, GB_LOOKUP_FRAME_MODULE }, .usual_width = 210 },
  { "New Thread Start Function", "b09b3bba-08ea-4e1b-9c16-4d0bb97926fb", GB_TYPE_TEXT,
    N_ ("The function in which that thread started."), .stored = "thread",
    .lookups = { GB_LOOKUP_THREAD_START_FRAME, GB_LOOKUP_FRAME_FUNCTION }, .usual_width = 210 },
  { "Readying Process", "a91e1d66-1316-4baa-b95d-e69aeeef891e", GB_TYPE_TEXT,
    N_ ("The process of the thread that was running when the wait ended. In a DPC it is only a bystander."),
    .stored = "readier", .lookups = { GB_LOOKUP_THREAD_PROCESS }, .usual_width = 190 },
  { "Readying Process Name", "5b7c10a2-868c-415c-826e-0b8065de3872", GB_TYPE_TEXT,
    N_ ("The program of the thread that was running when the wait ended."), .stored = "readier",
    .lookups = { GB_LOOKUP_THREAD_PROCESS_NAME }, .usual_width = 180 },
  { "Readying Thread Id", "4ce38ba6-1665-4d3a-91cb-35b64f8c4280", GB_TYPE_ID,
    N_ ("The id of the thread that was running when the wait ended. In a DPC it is only a bystander."),
    .stored = "readier", .lookups = { GB_LOOKUP_THREAD_ID }, .usual_width = 150 },
  { "Readying Thread Name", "425cac17-38e4-51fe-a5b1-b89525385757", GB_TYPE_TEXT,
    N_ ("The name of the thread that was running when the wait ended."), .stored = "readier",
    .lookups = { GB_LOOKUP_THREAD_NAME }, .usual_width = 160 },
  { "Readying Thread Start Module", "de478623-0270-43d8-b2b4-c7df7b93ec7a", GB_TYPE_TEXT,
    N_ ("The module in which that thread started."), .stored = "readier",
    .lookups = { GB_LOOKUP_THREAD_START_FRAME, GB_LOOKUP_FRAME_MODULE }, .usual_width = 210 },
  { "Readying Thread Start Function", "3a13296d-8e2d-40d7-8ab6-46ebb2646caa", GB_TYPE_TEXT,
    N_ ("The function in which that thread started."), .stored = "readier",
    .lookups = { GB_LOOKUP_THREAD_START_FRAME, GB_LOOKUP_FRAME_FUNCTION }, .usual_width = 210 },
  { "Old Process", "e93e468d-86a2-4f3a-a750-bb3b07c14a0b", GB_TYPE_TEXT,
    N_ ("The process of the thread that left the CPU."), .stored = "old_thread",
    .lookups = { GB_LOOKUP_THREAD_PROCESS }, .usual_width = 190 },
  { "Old Process Name", "c10c7661-6e59-4743-894d-9fbc770a41f3", GB_TYPE_TEXT,
    N_ ("The program of the thread that left the CPU."), .stored = "old_thread",
    .lookups = { GB_LOOKUP_THREAD_PROCESS_NAME }, .usual_width = 180 },
  { "Old Thread Id", "7e24b8da-fe12-4e69-b8cc-9ab0c22c9734", GB_TYPE_ID,
    N_ ("The id of the thread that left the CPU."), .stored = "old_thread",
    .lookups = { GB_LOOKUP_THREAD_ID }, .usual_width = 120 },
  { "Old Thread Name", "67309ca3-d1cf-5ef6-a8e2-1947b5a0230a", GB_TYPE_TEXT,
    N_ ("The name of the thread that left the CPU."), .stored = "old_thread",
    .lookups = { GB_LOOKUP_THREAD_NAME }, .usual_width = 160 },
  { "Old Thread Start Module", "96d10b76-4157-42d0-8163-91dc0b8b12b5", GB_TYPE_TEXT,
    N_ ("The module in which that thread started."), .stored = "old_thread",
    .lookups = { GB_LOOKUP_THREAD_START_FRAME, GB_LOOKUP_FRAME_MODULE }, .usual_width = 210 },
  { "Old Thread Start Function", "e99e2971-b205-41e9-894d-ba0c19e2af83", GB_TYPE_TEXT,
    N_ ("The function in which that thread started."), .stored = "old_thread",
    .lookups = { GB_LOOKUP_THREAD_START_FRAME, GB_LOOKUP_FRAME_FUNCTION }, .usual_width = 210 },
  { "New Thread Stack", "68482a06-b6a3-4eb9-922f-9fa43537148b", GB_TYPE_TREE,
    N_ ("Where the thread blocked or was preempted. Its CPU usage came afterwards, and elsewhere."),
    .stored = "stack", .lookups = { GB_LOOKUP_STACK_NODE }, .usual_width = 380 },
  GB_STACK_TAG_COLUMN ("New Thread Stack (Stack Tag)", "d3a1f7c4-52be-4c19-8e60-7b94c2e5a111", "stack"),
  GB_FRAME_TAGS_COLUMN ("New Thread Stack (Frame Tags)", "d3a1f7c4-52be-4c19-8e60-7b94c2e5a112", "stack"),
  { "Ready Thread Stack", "74714606-d216-4cfa-a7d8-7ccb9c67de76", GB_TYPE_TREE,
    N_ ("What the readying thread, or the DPC on top of it, was doing when it ended the wait."),
    .stored = "ready_stack", .lookups = { GB_LOOKUP_STACK_NODE }, .usual_width = 380 },
  GB_STACK_TAG_COLUMN ("Ready Thread Stack (Stack Tag)", "d3a1f7c4-52be-4c19-8e60-7b94c2e5a121",
                       "ready_stack"),
  GB_FRAME_TAGS_COLUMN ("Ready Thread Stack (Frame Tags)", "d3a1f7c4-52be-4c19-8e60-7b94c2e5a122",
                        "ready_stack"),
  { "Woken By", "04bd8501-b524-587f-9f00-d03687a5a47a", GB_TYPE_TEXT,
    N_ ("A thread, or a DPC and what it stands for: a timer, a disk, the network, input."),
    .from = &gb_cause_of_wait, .label = gb_cause_label_waker, .usual_width = 130 },
  { "Idle Wait", "e8a723dd-8123-5a68-96d8-7ada36a02349", GB_TYPE_TEXT,
    N_ ("Whether the thread only waited for work: in a pool, a message loop or a server port."),
    .from = &gb_switch_idle_wait, .label = gb_label_boolean, .usual_width = 100 },
  { "Ready Thread In DPC", "cecd6383-5322-4832-9e8b-6706fe3dcaa1", GB_TYPE_TEXT,
    N_ ("Whether a DPC ended the wait. The readying thread was then only interrupted."), .stored = "readying",
    .bits = GB_READYING_IN_DPC, .label = gb_label_boolean, .usual_width = 180 },
  { "Kernel Stack Not Resident", "196563c2-6480-4353-8ea4-ed9663fd5a6d", GB_TYPE_TEXT,
    N_ ("Whether the thread’s kernel stack had to be paged in."), .stored = "readying",
    .bits = GB_READYING_STACK_PAGED_OUT, .label = gb_label_boolean, .usual_width = 180 },
  { "Process Out of Memory", "c730d632-ba9f-41db-8c2b-ed97918ecd50", GB_TYPE_TEXT,
    N_ ("Whether the thread’s process was swapped out."), .stored = "readying",
    .bits = GB_READYING_PROCESS_SWAPPED_OUT, .label = gb_label_boolean, .usual_width = 180 },
  { "Direct Switch Attempt", "6536b3d9-1bbd-4268-974d-4f9377122feb", GB_TYPE_TEXT,
    N_ ("Whether the readying thread offered its CPU."), .stored = "readying",
    .bits = GB_READYING_DIRECT_SWITCH, .label = gb_label_boolean, .usual_width = 180 },
  { "Adjust Reason", "009bfba2-9a07-4a98-92a8-56b5970d365d", GB_TYPE_TEXT,
    N_ ("Why the readying changed the thread’s priority."), .stored = "readying",
    .bits = GB_READYING_ADJUST_REASON, .label = label_adjust_reason, .usual_width = 130 },
  { "Adjust Increment", "c0c14208-2fc6-4077-928c-3df6f2f847fe", GB_TYPE_ID,
    N_ ("By how much the readying raised the thread’s priority."), .stored = "readying",
    .bits = GB_READYING_ADJUST_INCREMENT, .usual_width = 140 },
  { "New Prev State", "11628f2a-3000-43af-9924-d99198ae9be2", GB_TYPE_TEXT,
    N_ ("The state of the new thread before this wait."), .stored = "previous", .bits = GB_DEPARTURE_STATE,
    .label = gb_label_kernel_state, .usual_width = 130 },
  { "New Prev Wait Reason", "fe7ccd45-6275-413e-a538-3587f0eb452b", GB_TYPE_TEXT,
    N_ ("The wait reason of the new thread before this wait."), .stored = "previous",
    .bits = GB_DEPARTURE_REASON, .label = gb_label_wait_reason, .usual_width = 170 },
  { "New Prev Wait Mode", "f9284962-f8ee-4344-817a-ca44acd3a75d", GB_TYPE_TEXT,
    N_ ("The wait mode of the new thread before this wait."), .stored = "previous", .bits = GB_DEPARTURE_MODE,
    .label = label_mode, .usual_width = 160 },
  { "New Prev Out Pri", "f611f788-c420-49a0-84b2-21ad7cfea811", GB_TYPE_ID,
    N_ ("The priority of the new thread before this wait."), .stored = "previous",
    .bits = GB_DEPARTURE_PRIORITY, .usual_width = 130 },
  { "New State", "ef1e0e6d-e243-48e8-b40a-71c408eeae9f", GB_TYPE_TEXT,
    N_ ("The state of the new thread at the end of this run."), .stored = "next", .bits = GB_DEPARTURE_STATE,
    .label = gb_label_kernel_state, .usual_width = 130 },
  { "New Wait Reason", "d8d5d554-5877-4b5a-8df5-7cfa1935430a", GB_TYPE_TEXT,
    N_ ("The wait reason of the new thread at the end of this run."), .stored = "next",
    .bits = GB_DEPARTURE_REASON, .label = gb_label_wait_reason, .usual_width = 170 },
  { "New Wait Mode", "3fd1ebd9-3538-443f-b50b-d08de1352271", GB_TYPE_TEXT,
    N_ ("The wait mode of the new thread at the end of this run."), .stored = "next",
    .bits = GB_DEPARTURE_MODE, .label = label_mode, .usual_width = 160 },
  { "New Out Pri", "f88c657f-5f13-4477-a713-eaf1abf81ece", GB_TYPE_ID,
    N_ ("The priority of the new thread at the end of this run."), .stored = "next",
    .bits = GB_DEPARTURE_PRIORITY, .usual_width = 130 },
  { "Old State", "6d59239b-c825-4f19-bc0f-039d59568408", GB_TYPE_TEXT,
    N_ ("The state of the old thread as it left the CPU."), .stored = "old", .bits = GB_DEPARTURE_STATE,
    .label = gb_label_kernel_state, .usual_width = 130 },
  { "Old Wait Reason", "89a7715b-5b16-48ec-b6db-f6a28ac4ca63", GB_TYPE_TEXT,
    N_ ("The wait reason of the old thread as it left the CPU."), .stored = "old",
    .bits = GB_DEPARTURE_REASON, .label = gb_label_wait_reason, .usual_width = 170 },
  { "Old Wait Mode", "0a1c969d-e94a-4ca8-83f1-086f55c46dd1", GB_TYPE_TEXT,
    N_ ("The wait mode of the old thread as it left the CPU."), .stored = "old", .bits = GB_DEPARTURE_MODE,
    .label = label_mode, .usual_width = 160 },
  { "Old Out Pri", "3aa1863c-4219-4667-9aa8-aedc0da92bbe", GB_TYPE_ID,
    N_ ("The priority of the old thread as it left the CPU."), .stored = "old", .bits = GB_DEPARTURE_PRIORITY,
    .usual_width = 130 },
  { "New In Pri", "5664dbf4-e565-4b15-add0-3e826ee25c10", GB_TYPE_ID,
    N_ ("The priority with which the thread was switched in."), .stored = "entry", .bits = GB_ENTRY_PRIORITY,
    .usual_width = 100 },
  { "CPU", "2575f38e-f991-4ce5-bafb-793e2ba1936a", GB_TYPE_ID, N_ ("The logical processor."), .stored = "cpu",
    .usual_width = 80 },
  { "Ideal Cpu", "e93dcc3d-9960-446a-aa1d-fa05d47d5aa4", GB_TYPE_ID,
    N_ ("The processor that the thread prefers."), .stored = "next", .bits = GB_DEPARTURE_IDEAL_CPU,
    .usual_width = 100 },
  { "Prev CState", "6143445c-c984-49f5-994b-9351a7520f3c", GB_TYPE_ID,
    N_ ("The sleep state that the CPU woke from, if it was idle."), .stored = "entry",
    .bits = GB_ENTRY_C_STATE, .usual_width = 110 },
  { "Last Switch-Out Time", "71d9a1a9-f32c-4b0b-8f09-09b56cbbb843", GB_TYPE_TIMESTAMP,
    N_ ("When the thread last left a CPU."), .compute = compute_last_switch_out, .usual_width = 170 },
  { "Ready Time", "7bb1053b-8f03-4c72-89f1-a5f8b9c45a9e", GB_TYPE_TIMESTAMP,
    N_ ("When the thread became able to run."), .compute = compute_ready_time, .usual_width = 170 },
  { "Wait End Time", "7c04b24d-cac5-5c6d-a2ff-3280d21d3c04", GB_TYPE_TIMESTAMP,
    N_ ("The Ready Time of a wait, or its Switch-In Time if no readying was recorded."), .from = &wait_end,
    .usual_width = 170 },
  { "Switch-In Time", "5417f63c-9b79-45aa-beb9-73e3c1959221", GB_TYPE_TIMESTAMP,
    N_ ("When the thread got a CPU."), .stored = "time", .usual_width = 170 },
  { "Next Switch-Out Time", "b0394c3a-60ba-4305-84d6-82384bd863cb", GB_TYPE_TIMESTAMP,
    N_ ("When this run ended; for one that was still going, the CPU’s last record."),
    .compute = compute_next_switch_out, .usual_width = 170 },
  { "Waits", "6d598aa8-2ec4-46cd-b71a-88a239dfacf7", GB_TYPE_DURATION,
    N_ ("How long the thread was blocked, whole even if part is out of view."), .stored = "waits",
    .span = { &gb_switch_start, &gb_switch_ready_start }, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 130 },
  { "Waits (in view)", "6aa3c377-7462-5794-8581-395fba0520e7", GB_TYPE_DURATION,
    N_ ("The part of Waits that lies in the visible time."), .compute = compute_waits_in_view,
    .is_spread = TRUE, .span = { &gb_switch_start, &gb_switch_ready_start },
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 160 },
  { "Ready", "906ea81e-ab68-4dfd-9b9f-3adafab60f83", GB_TYPE_DURATION,
    N_ ("How long the thread could have run but had no CPU."), .stored = "ready",
    .span = { &gb_switch_ready_start, &gb_switch_time }, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 120 },
  { "Ready (in view)", "03fe4c02-11c8-586b-80b9-cdd748edac16", GB_TYPE_DURATION,
    N_ ("The part of Ready that lies in the visible time."), .compute = compute_ready_in_view,
    .is_spread = TRUE, .span = { &gb_switch_ready_start, &gb_switch_time },
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 160 },
  { "Time Since Last", "17a03387-5d14-405a-a5b2-0201c934f917", GB_TYPE_DURATION,
    N_ ("How long the thread was off the CPUs: Waits plus Ready."), .compute = compute_time_since_last,
    .span = { &gb_switch_start, &gb_switch_time }, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 160 },
  { "New Switch-In Time", "03a1d898-7231-4cc5-9712-4bfbf53908c7", GB_TYPE_DURATION,
    N_ ("The length of this run, whole even if part is out of view."), .stored = "run",
    .span = { &gb_switch_time, &gb_switch_end }, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 190 },
  { "Old Switch-In Time", "ad3b2db0-2dbb-449b-88f5-cf83b8db33ec", GB_TYPE_DURATION,
    N_ ("The length of the old thread’s run."), .stored = "old_run", .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 190 },
  { "CPU Usage (in view)", "e008ed7a-15b0-40ab-854b-b5f6392f298b", GB_TYPE_DURATION,
    N_ ("The part of this run that lies in the visible time."), .compute = compute_run_in_view,
    .is_spread = TRUE, .span = { &gb_switch_time, &gb_switch_end }, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 190 },
  { "% CPU Usage", "fc672588-da05-4f43-991f-6b644a3f5b3d", GB_TYPE_CPU_SHARE,
    N_ ("The share of all CPU time that was recorded in view. One busy CPU of eight is 12.5."),
    .compute = compute_run_share, .is_spread = TRUE, .span = { &gb_switch_time, &gb_switch_end },
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 120 },
  { "Count", "d227f58f-ec9b-4a52-8fe5-e082771c55c6", GB_TYPE_NUMBER, N_ ("The number of switch-ins."),
    .compute = gb_batch_compute_one, .span = { &gb_switch_time, &gb_switch_time },
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 90 },
  { "Count: Waits", "1db45bc8-4cd5-49f3-a0ec-7f861d33c7a2", GB_TYPE_NUMBER,
    N_ ("The number of times that the thread blocked. A preemption does not count."),
    .compute = compute_count_waits, .span = { &gb_switch_start, &gb_switch_ready_start },
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 110 },
  { "Likely Waker", "0d1f6f0e-52b7-4c0a-9a53-6c3e0b7f1a0d", GB_TYPE_TEXT,
    N_ ("In a trace with no readyings: the thread that ended the wait, inferred from the schedule."),
    .from = &gb_switch_likely_waker, .lookups = { GB_LOOKUP_THREAD_TITLE }, .usual_width = 260 },
  GB_CORE_TYPE_COLUMN ("Core Type", GB_CORE_TYPE_GUID),
};

static const GbColumn evidence = { .from = &gb_cause_of_wait, .label = gb_cause_label_evidence };

const GbTable gb_table_precise = {
  .name = "CPU Usage (Precise)",
  .guid = "c58f5fea-0319-4046-932d-e695ebe20b47",
  .category = N_ ("Computation"),
  .help = N_ ("Windows notes each time that a CPU changes thread. A row is one thread getting a CPU: how "
              "long it had waited, who ended that wait, how long it was ready, and how long it then ran. "
              "Select a row, and ask why it was waiting."),
  .explain_lack = gb_switches_explain_lack,
  .record_command = "wpr -start CPU",
  .stored = GB_SWITCH_TABLE,
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .start = &gb_switch_start,
  .end = &gb_switch_end,
  .idle = &gb_switch_is_idle,
  .threads = { &gb_switch_thread,
               { &gb_switch_start, &wait_end },
               &gb_switch_waker,
               &gb_switch_ready_start,
               &evidence,
               &gb_switch_idle_wait,
               &gb_switch_likely_waker },
  .quick_filter = &gb_switch_idle_filter,
};
