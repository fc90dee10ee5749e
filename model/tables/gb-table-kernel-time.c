/* Time in the kernel: DPCs and interrupts, and system calls. */
#include "model/tables/gb-resource-columns.h"
#include "model/tables/gb-status.h"

static const GbColumn entered = { .stored = "entered" };
static const GbColumn left = { .stored = "left" };
static const GbColumn exclusive = { .stored = "exclusive" };

static void
compute_is_last (GbBatch *batch, gint64 *cells)
{
  const gint64 *totals = gb_batch_get (batch, &exclusive);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = totals[i] != GB_NULL;
}

static void
compute_inclusive (GbBatch *batch, gint64 *cells)
{
  const gint64 *totals = gb_batch_get (batch, &exclusive);
  const gint64 *starts = gb_batch_get (batch, &entered);
  const gint64 *ends = gb_batch_get (batch, &left);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = batch->error == NULL && totals[i] != GB_NULL ? ends[i] - starts[i] : GB_NULL;
}

static void
label_type (gint64 kind, GString *out)
{
  g_string_append (out, kind == GB_ROUTINE_INTERRUPT ? "Interrupt" : "DPC");
}

static void
label_dpc_type (gint64 kind, GString *out)
{
  gb_label_from_list (kind, (const char *const[]){ "", "Regular", "Timer", "Threaded", NULL }, out);
}

static const GbColumn interrupt_columns[] = {
  GB_ROUTINE_COLUMNS ("Module", "493f4085-4841-4383-a5ff-488235bfecf8",
                      "4d81e6ec-6954-49e7-bde1-4e94aa82bb63"),
  { "Address", "ce22f63e-a200-452f-8468-354ad7284c41", GB_TYPE_HEX, N_ ("The routine’s address."),
    .stored = "address", .usual_width = 180 },
  { "Type", "d5a86240-d136-4a72-8a9f-4e180e559f1b", GB_TYPE_TEXT,
    N_ ("Interrupt, or DPC: the work that an interrupt deferred."), .stored = "kind", .label = label_type,
    .usual_width = 110 },
  { "DPC Type", "3be8ba6f-c4fa-488d-9e14-8351d4145503", GB_TYPE_TEXT, N_ ("Regular, Timer or Threaded."),
    .stored = "kind", .label = label_dpc_type, .usual_width = 110 },
  { "CPU", "51f00195-dd7f-435e-a366-4c780884d01d", GB_TYPE_ID, N_ ("The logical processor that ran it."),
    .stored = "cpu", .usual_width = 80 },
  { "Vector", "2e2ad6c8-0688-4a75-87dc-10dc3cd6d2db", GB_TYPE_ID, N_ ("The interrupt’s number."),
    .stored = "vector", .usual_width = 90 },
  { "MessageIndex", "7d573b76-0d30-45b6-965e-241c4e43869e", GB_TYPE_ID,
    N_ ("Which message of a message-signalled interrupt."), .stored = "message", .usual_width = 130 },
  { "Return Value", "2489ae5e-7d72-43ef-bfc5-8c4b84589d34", GB_TYPE_ID,
    N_ ("1 if the interrupt was for this driver’s device, else 0."), .stored = "returned",
    .usual_width = 120 },
  GB_PROCESS_COLUMNS ("Interrupted Process", GB_OWN_GUID (01), GB_OWN_GUID (02),
                      N_ ("The process that lost the time, if context switches were recorded."), "process"),
  GB_THREAD_ID_COLUMNS ("Interrupted Thread", GB_OWN_GUID (03), N_ ("The thread that lost it.")),
  { "Fragment", "7cb72020-c75c-43c0-88d7-86d19fb8f262", GB_TYPE_ID,
    N_ ("Which piece of the routine this row is, from 1. Each interrupt within it starts another."),
    .stored = "fragment", .usual_width = 100 },
  GB_START_COLUMN ("Fragment Enter Time", "385694db-6c2c-43b1-b887-f424042fde8d",
                   N_ ("When the piece began.")),
  GB_END_COLUMN ("Fragment Exit Time", "0dc53605-c4cd-4ccb-8207-450af8d9ac6d", N_ ("When the piece ended.")),
  { "DPC/ISR Enter Time", "3b58342e-8dd6-4d7e-8b37-7b55e3736154", GB_TYPE_TIMESTAMP,
    N_ ("When the routine began."), .from = &entered, .usual_width = 180 },
  { "DPC/ISR Exit Time", "23bdef64-045a-4c9a-959c-2bd23e1e379d", GB_TYPE_TIMESTAMP,
    N_ ("When the routine returned."), .from = &left, .usual_width = 180 },
  GB_DURATION_COLUMN ("Duration (Fragmented)", "68e9bd02-5848-4b85-94b4-16f704079529",
                      N_ ("How long the piece ran.")),
  { "Exclusive Duration", "36badece-bb81-434c-990a-0013d733f50e", GB_TYPE_DURATION,
    N_ ("On a routine’s last piece, the total of its pieces."), .from = &exclusive,
    .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 180 },
  { "Inclusive Duration", "8bcdd2f1-4691-474a-ba44-733d8337ec48", GB_TYPE_DURATION,
    N_ ("On a routine’s last piece, the time from its entry to its return."), .compute = compute_inclusive,
    .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 180 },
  { "% Duration (Fragmented)", "eb2af1c4-0a0c-452e-b89e-e89cfdc9f2ca", GB_TYPE_CPU_SHARE,
    N_ ("The share of the recorded CPU time in view. One busy CPU of eight is 12.5."),
    .compute = gb_batch_compute_cpu_time, .is_spread = TRUE, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 200 },
  { "% Exclusive Duration", "b2d83b26-4f29-4029-b06c-87ca6467cf5e", GB_TYPE_CPU_SHARE,
    N_ ("Exclusive Duration as a share of the recorded CPU time in view."), .from = &exclusive,
    .span = { &entered, &left }, .is_spread = TRUE, .is_whole = TRUE, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 180 },
  { "% Inclusive Duration", "d08a034e-40ef-407a-b0ff-027d25ddfe57", GB_TYPE_CPU_SHARE,
    N_ ("Inclusive Duration as a share of the recorded CPU time in view."), .compute = compute_inclusive,
    .span = { &entered, &left }, .is_spread = TRUE, .is_whole = TRUE, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 180 },
  { "Count (DPCs/ISRs)", "815d0429-22c1-4b9b-ab98-500689e5b2db", GB_TYPE_NUMBER,
    N_ ("The number of routines."), .compute = compute_is_last, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 160 },
  { "Count (Fragments)", "3e42d420-e63f-482b-9d24-d1974f51f750", GB_TYPE_NUMBER, N_ ("The number of pieces."),
    .compute = gb_batch_compute_one, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 160 },
  GB_COUNT_COLUMN (GB_OWN_GUID (04), N_ ("The number of rows.")),
};

const GbTable gb_table_interrupts = {
  .name = "DPC/ISR",
  .guid = "79926001-a767-4658-9d56-cdbfc8140de9",
  .category = N_ ("Computation"),
  .help = N_ ("Each interrupt routine and deferred procedure call, by driver. No thread can run on a CPU "
              "meanwhile, so long ones make sound and video stutter."),
  .record_command = "wpr -start GeneralProfile",
  GB_RESOURCE_TABLE (GB_INTERRUPT_TABLE, interrupt_columns),
};

static const GbColumn call_columns[] = {
  GB_PROCESS_COLUMNS ("Process", GB_OWN_GUID (01), GB_OWN_GUID (02),
                      N_ ("The process that called; Unknown unless context switches were recorded."),
                      "process"),
  GB_THREAD_ID_COLUMNS ("Thread ID", GB_OWN_GUID (03), N_ ("The thread that called.")),
  GB_ROUTINE_COLUMNS ("Module", GB_OWN_GUID (04), GB_OWN_GUID (05)),
  { "Address", GB_OWN_GUID (06), GB_TYPE_HEX,
    N_ ("The routine’s address, which tells the calls apart without symbols."), .stored = "address",
    .usual_width = 180 },
  { "Status", GB_OWN_GUID (07), GB_TYPE_TEXT,
    N_ ("What it returned. The calls of windows and graphics return other values than statuses."),
    .from = &gb_row_status, .label = gb_label_status, .usual_width = 280 },
  { "CPU", GB_OWN_GUID (08), GB_TYPE_ID, N_ ("The logical processor on which it began."), .stored = "cpu",
    .usual_width = 80 },
  GB_STACK_COLUMNS ("Stack", GB_OWN_GUID (09), 0, N_ ("The calls that led to it."), .stored = "stack"),
  GB_START_COLUMN ("Start Time", GB_OWN_GUID (10), N_ ("When it began.")),
  { "End Time", GB_OWN_GUID (11), GB_TYPE_TIMESTAMP, N_ ("When it returned."),
    .compute = gb_compute_finished_end, .usual_width = 130 },
  { "Duration", GB_OWN_GUID (12), GB_TYPE_DURATION,
    N_ ("How long it took, waits included; empty if its return was not found."),
    .compute = gb_compute_finished_duration, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 140 },
  GB_COUNT_COLUMN (GB_OWN_GUID (13), N_ ("The number of calls.")),
};

const GbTable gb_table_system_calls = {
  .name = "System Calls",
  .guid = "3f6c2a90-7b1e-4d58-9a43-e08d5c71b202",
  .category = N_ ("Computation"),
  .help = N_ ("Each call from a program into the kernel. There are very many, so record for seconds only."),
  .record_command = "xperf -on PROC_THREAD+LOADER+CSWITCH+SYSCALL",
  GB_RESOURCE_TABLE (GB_SYSTEM_CALL_TABLE, call_columns),
  .is_paired = TRUE,
};
