/* Frames: a row for each present, which lasts from the present before it. */
#include "model/table/gb-origin-columns.h"
#include "model/tables/gb-frame-times.h"
#include "model/tables/gb-gpu-packets.h"
#include "model/tables/gb-graphics-tables.h"
#include "model/tables/gb-resource-columns.h"
#include "model/tables/gb-struct-rows.h"

#define CELL(member) GB_CELL_PLACE (GbPresent, member)

static GbRows *
derive (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
        GError **error)
{
  static const GbCellPlace places[] = { CELL (process),
                                        CELL (thread),
                                        CELL (runtime),
                                        CELL (swap_chain),
                                        CELL (sync_interval),
                                        CELL (mode),
                                        CELL (outcome),
                                        CELL (presented_ns),
                                        CELL (displayed_ns),
                                        CELL (previous_ns),
                                        CELL (frame_time_ns),
                                        CELL (cpu_busy_ns),
                                        CELL (in_present_ns),
                                        CELL (until_displayed_ns),
                                        CELL (between_displays_ns),
                                        CELL (gpu_busy_ns),
                                        CELL (usual_ns),
                                        CELL (lost_ns),
                                        { NULL } };
  if (gb_trace_shows_several_files (trace))
    return gb_rows_derive_by_file (table, trace, parameters, cancellable, error);

  g_autoptr (GArray) packets = gb_gpu_packets_find (trace, cancellable, error);
  g_autoptr (GArray) presents = packets != NULL ? gb_presents_find (trace, cancellable, error) : NULL;

  if (presents == NULL)
    return NULL;
  gb_frame_times_measure (presents, packets, gb_trace_get_coverage (trace));

  return gb_struct_rows_new (table, trace, presents, places);
}

static const GbColumn start = { .stored = "previous_ns" };
static const GbColumn end = { .stored = "presented_ns" };
static const GbColumn stored_thread = { .stored = "thread" };

static void
compute_stutters (GbBatch *batch, gint64 *cells)
{
  static const GbColumn lost = { .stored = "lost_ns" };
  const gint64 *times = gb_batch_get (batch, &lost);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = times[i] != GB_NULL;
}

static const GbColumn stutters = { .compute = compute_stutters };
G_STATIC_ASSERT (GB_STROKE_SOLID == FALSE && GB_STROKE_WARNING == TRUE);

static void
compute_without_pauses (GbBatch *batch, gint64 *cells)
{
  static const GbColumn frame_time = { .stored = "frame_time_ns" };
  static const GbColumn usual = { .stored = "usual_ns" };
  const gint64 *times = gb_batch_get (batch, &frame_time);
  const gint64 *usual_times = gb_batch_get (batch, &usual);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = times[i] > GB_MOST_STUTTER_NS && usual_times[i] == GB_NULL ? GB_NULL : times[i];
}

static void
label_runtime (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "Other", "DXGI", "D3D9", NULL }, out);
}

/* By the names that PresentMon has made common. */
static void
label_mode (gint64 value, GString *out)
{
  gb_label_from_list (
    value,
    (const char *const[]){ "Unknown", "Hardware: Legacy Flip", "Hardware: Legacy Copy to front buffer",
                           "Hardware: Independent Flip", "Composed: Flip", "Composed: Copy with GPU GDI",
                           "Composed: Copy with CPU GDI", NULL },
    out);
}

static void
label_outcome (gint64 value, GString *out)
{
  gb_label_from_list (value, (const char *const[]){ "Unknown", "Displayed", "Dropped", "Failed", NULL }, out);
}

/* clang-format off */
#define LENGTH_COLUMN(name, digits, help, cell, aggregate) \
  { name, GB_OWN_GUID (digits), GB_TYPE_DURATION, help, .stored = (cell), .usual_aggregate = GB_AGGREGATE_##aggregate, \
    .usual_width = 140 }

static const GbColumn columns[] = {
  GB_PROCESS_COLUMNS ("Process", GB_OWN_GUID (01), GB_OWN_GUID (02), N_ ("The process that presented the frame."), "process"),
  GB_THREAD_ID_COLUMNS ("Thread ID", GB_OWN_GUID (03), N_ ("The thread that presented it.")),
  { "Swap Chain", GB_OWN_GUID (04), GB_TYPE_HEX,
    N_ ("The series of frames that it belongs to. If the runtime is Other, this is the window, or the display and its plane."),
    .stored = "swap_chain", .usual_width = 160 },
  { "Runtime", GB_OWN_GUID (05), GB_TYPE_TEXT, N_ ("DXGI, D3D9, or Other if only the kernel logged it."),
    .stored = "runtime", .label = label_runtime, .usual_width = 90 },
  { "Sync Interval", GB_OWN_GUID (06), GB_TYPE_ID, N_ ("How many refreshes the program asked to wait for; 0 allows tearing."),
    .stored = "sync_interval", .usual_width = 110 },
  { "Present Mode", GB_OWN_GUID (07), GB_TYPE_TEXT, N_ ("Its way to the screen: directly, or composed by the Desktop Window Manager."),
    .stored = "mode", .label = label_mode, .usual_width = 240 },
  { "Outcome", GB_OWN_GUID (08), GB_TYPE_TEXT, N_ ("Displayed; Dropped if it was hidden or replaced first; Failed; or Unknown."),
    .stored = "outcome", .label = label_outcome, .usual_width = 110 },
  { "Stutter", GB_OWN_GUID (09), GB_TYPE_TEXT, N_ ("Whether it took far longer than the steady frames around it."),
    .from = &stutters, .label = gb_label_boolean, .usual_width = 90 },
  { "Start Time", GB_OWN_GUID (10), GB_TYPE_TIMESTAMP, N_ ("When the frame before it was presented."), .from = &start, .usual_width = 130 },
  { "Present Time", GB_OWN_GUID (11), GB_TYPE_TIMESTAMP, N_ ("When the program presented it."), .from = &end, .usual_width = 130 },
  { "Display Time", GB_OWN_GUID (12), GB_TYPE_TIMESTAMP, N_ ("When it reached the screen."), .stored = "displayed_ns", .usual_width = 130 },
  { "Frame Time", GB_OWN_GUID (13), GB_TYPE_DURATION,
    N_ ("The time since its swap chain’s present before it. PresentMon calls it MsBetweenPresents."),
    .stored = "frame_time_ns", .is_spread = TRUE, .is_whole = TRUE, .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 140 },
  LENGTH_COLUMN ("CPU Busy", 14, N_ ("The part of Frame Time after the call before had returned, waits included."), "cpu_busy_ns", AVERAGE),
  LENGTH_COLUMN ("In Present", 15, N_ ("How long the call took. It is long when the GPU or the display is behind."), "in_present_ns", AVERAGE),
  LENGTH_COLUMN ("GPU Busy", 16, N_ ("How long its process kept the GPU busy since the frame before was rendered."), "gpu_busy_ns", AVERAGE),
  LENGTH_COLUMN ("Until Displayed", 17, N_ ("From its present until it reached the screen."), "until_displayed_ns", AVERAGE),
  LENGTH_COLUMN ("Between Displays", 18, N_ ("How long the frame before it stayed on the screen."), "between_displays_ns", AVERAGE),
  LENGTH_COLUMN ("Usual Frame Time", 19, N_ ("The median of the 20 frames around it; empty unless they are steady."), "usual_ns", AVERAGE),
  LENGTH_COLUMN ("Lost Time", 20, N_ ("Of a stutter: how much longer than usual it took."), "lost_ns", SUM),
  { "Active Frame Time", GB_OWN_GUID (22), GB_TYPE_DURATION,
    N_ ("Frame Time, but empty for a pause: over a second, in a program that was not drawing steadily."),
    .compute = compute_without_pauses, .is_spread = TRUE, .is_whole = TRUE, .usual_aggregate = GB_AGGREGATE_MAX,
    .usual_width = 140 },
  GB_COUNT_COLUMN (GB_OWN_GUID (21), N_ ("The number of frames.")),
};
/* clang-format on */

const GbTable gb_table_frames = {
  .name = "Frames",
  .guid = "5b7e21c4-6d08-4a93-b1f5-0c9a3e8d7f00",
  .category = N_ ("Video"),
  .help = N_ ("Each frame that a program presented, how long it took, and when it reached the screen. Select "
              "a slow one and ask Why? for its wait chain."),
  .record_command = "wpr -start GPU -start DesktopComposition -start CPU",
  .derive = derive,
  .is_recorded = gb_presents_are_recorded,
  .explain_lack = gb_presents_explain_lack,
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .start = &start,
  .end = &end,
  .stroke = &stutters,
  .threads = { &stored_thread, { &start, &end } },
};
