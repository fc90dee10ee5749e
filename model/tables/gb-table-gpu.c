/* GPU Utilization Table: a row for each packet of work. */
#include "model/table/gb-origin-columns.h"
#include "model/tables/gb-gpu-packets.h"
#include "model/tables/gb-graphics-tables.h"
#include "model/tables/gb-resource-columns.h"
#include "model/tables/gb-struct-rows.h"
#include "model/tables/gb-time-share.h"

#define CELL(member) GB_CELL_PLACE (GbGpuPacket, member)

static GbRows *
derive (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
        GError **error)
{
  static const GbCellPlace places[] = { CELL (process),     CELL (thread),      CELL (context),
                                        CELL (work),        CELL (outcome),     CELL (engine),
                                        CELL (engine_type), CELL (queued_ns),   CELL (submitted_ns),
                                        CELL (started_ns),  CELL (finished_ns), { NULL } };
  if (gb_trace_shows_several_files (trace))
    return gb_rows_derive_by_file (table, trace, parameters, cancellable, error);

  g_autoptr (GArray) packets = gb_gpu_packets_find (trace, cancellable, error);

  if (packets == NULL)
    return NULL;

  GbRows *rows = gb_struct_rows_new (table, trace, packets, places);
  gint64 *starts = gb_rows_add_column (rows, "start");
  gint64 *ends = gb_rows_add_column (rows, "end");
  gint64 *alone = gb_rows_add_column (rows, "alone");

  /* A packet that is not known to have run is a moment. */
  for (guint32 i = 0; i < rows->count; i++)
    {
      const GbGpuPacket *packet = &g_array_index (packets, GbGpuPacket, i);

      starts[i] = packet->started_ns != GB_NULL ? packet->started_ns : packet->submitted_ns;
      ends[i] = packet->started_ns != GB_NULL ? packet->finished_ns : starts[i];
      alone[i] = packet->started_ns != GB_NULL ? packet->alone_ns : starts[i];
    }
  return rows;
}

static const GbColumn start = { .stored = "start" };
static const GbColumn end = { .stored = "end" };
static const GbColumn alone = { .stored = "alone" };
static const GbColumn started = { .stored = "started_ns" };
static const GbColumn stored_thread = { .stored = "thread" };

static void
compute_gpu_time (GbBatch *batch, gint64 *cells)
{
  static const GbColumn in_view = { .compute = gb_batch_compute_time_in_view };

  gb_batch_copy_if_recorded (batch, &in_view, &started, cells);
}

static void
compute_busy_time (GbBatch *batch, gint64 *cells)
{
  static const GbColumn gpu_time = { .compute = compute_gpu_time };
  const gint64 *times = gb_batch_get (batch, &gpu_time);
  const gint64 *starts = gb_batch_get (batch, &alone);
  const gint64 *ends = gb_batch_get (batch, &end);
  const GbRange view = gb_batch_get_range (batch);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = times[i] != GB_NULL ? gb_range_overlap (view, starts[i], ends[i]) : GB_NULL;
}

static void
compute_queue_time (GbBatch *batch, gint64 *cells)
{
  static const GbColumn queued = { .stored = "queued_ns" };
  const gint64 *from = gb_batch_get (batch, &queued);
  const gint64 *to = gb_batch_get (batch, &started);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = from[i] != GB_NULL && to[i] != GB_NULL ? to[i] - from[i] : GB_NULL;
}

static void
label_work (gint64 value, GString *out)
{
  gb_label_from_list (
    value, (const char *const[]){ "Render", "Client Paging", "System Paging", "Preemption", "Other", NULL },
    out);
}

static void
label_outcome (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "Completed", "Preempted", "Faulted", "Unfinished", NULL },
                      out);
}

static void
label_engine_type (gint64 value, GString *out)
{
  gb_label_from_list (value,
                      (const char *const[]){ "Other", "3D", "Video Decode", "Video Encode",
                                             "Video Processing", "Scene Assembly", "Copy", "Overlay",
                                             "Crypto", NULL },
                      out);
}

/* clang-format off */
#define WPA_GUID(digit) "267ef70" #digit "-7c6d-11e2-be78-b4b52fe06835"
#define TIME_COLUMN(name, digit, help, cell) \
  { name, WPA_GUID (digit), GB_TYPE_TIMESTAMP, help, .stored = (cell), .usual_width = 140 }

static const GbColumn columns[] = {
  GB_PROCESS_COLUMNS ("Process", WPA_GUID (2), WPA_GUID (1), N_ ("The process that owns the packet’s context."), "process"),
  GB_THREAD_ID_COLUMNS ("ThreadId", WPA_GUID (3), N_ ("The thread that queued it.")),
  { "Type", WPA_GUID (0), GB_TYPE_TEXT, N_ ("Rendering, the moving of memory, or a request to preempt, which takes no time."),
    .stored = "work", .label = label_work, .usual_width = 120 },
  { "A/N/E", WPA_GUID (a), GB_TYPE_TEXT,
    N_ ("The engine, as adapter/node. Without a rundown it is Unknown, with a number that tells engines apart."),
    .stored = "engine", .usual_width = 120 },
  { "Engine Type", GB_OWN_GUID (01), GB_TYPE_TEXT, N_ ("What the engine is for, such as 3D or Copy."),
    .stored = "engine_type", .label = label_engine_type, .usual_width = 130 },
  { "Context", GB_OWN_GUID (02), GB_TYPE_HEX, N_ ("The context or hardware queue that it was given to."),
    .stored = "context", .usual_width = 170 },
  { "Outcome", GB_OWN_GUID (03), GB_TYPE_TEXT,
    N_ ("How it ended. A preempted packet has another row for the rest. An unfinished one has no GPU time."),
    .stored = "outcome", .label = label_outcome, .usual_width = 110 },
  TIME_COLUMN ("Initialized", 6, N_ ("When the program queued it."), "queued_ns"),
  TIME_COLUMN ("Submitted To HW", 7, N_ ("When it was handed to the engine."), "submitted_ns"),
  TIME_COLUMN ("Start Execution", 8, N_ ("The later of that and the end of the engine’s packet before it."), "started_ns"),
  TIME_COLUMN ("Finished", 9, N_ ("When the engine reported its end."), "finished_ns"),
  { "Queue Time", GB_OWN_GUID (04), GB_TYPE_DURATION, N_ ("How long it waited, from Initialized to Start Execution."),
    .compute = compute_queue_time, .usual_aggregate = GB_AGGREGATE_AVERAGE, .usual_width = 130 },
  { "GPU Time", WPA_GUID (5), GB_TYPE_DURATION, N_ ("How long it ran, within the visible time."),
    .compute = compute_gpu_time, .is_spread = TRUE, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 130 },
  { "Percentage", WPA_GUID (b), GB_TYPE_CPU_SHARE,
    N_ ("GPU Time as a share of the visible time. Each engine can reach 100%."), GB_TIME_SHARE, .usual_width = 110 },
  { "Busy Time", GB_OWN_GUID (05), GB_TYPE_DURATION,
    N_ ("GPU Time without what overlaps earlier packets of its process. The sum is how long the process kept any engine busy."),
    .compute = compute_busy_time, .span = { &alone, &end }, .is_spread = TRUE, .usual_aggregate = GB_AGGREGATE_SUM,
    .usual_width = 130 },
  GB_COUNT_COLUMN (WPA_GUID (4), N_ ("The number of packets.")),
};
/* clang-format on */

const GbTable gb_table_gpu = {
  .name = "GPU Utilization Table",
  .guid = "b859d131-dfb5-4605-be19-810b298b6975",
  .category = N_ ("Video"),
  .help = N_ ("Each packet of work that a GPU was given, and when it ran. Shows which process keeps which "
              "engine busy."),
  .record_command = "wpr -start GPU",
  .derive = derive,
  .is_recorded = gb_gpu_packets_are_recorded,
  .explain_lack = gb_gpu_packets_explain_lack,
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .start = &start,
  .end = &end,
  .is_paired = TRUE,
  .threads = { &stored_thread },
};
