/* Stacks: the generic and kernel events that have a stack. */
#include "model/tables/gb-table-stacks.h"

#include "model/table/gb-stack-columns.h"
#include "model/tables/gb-event-cells.h"
#include "model/tables/gb-table-events.h"

#include <glib/gi18n.h>

static const GbColumn event_time = { .stored = "time" };
static const GbColumn event_thread = { .stored = "thread" };
static const GbColumn event_stack = { .stored = "stack" };

static void
compute_has_stack (GbBatch *batch, gint64 *cells)
{
  const gint64 *stacks = gb_batch_get (batch, &event_stack);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = stacks[i] != GB_NULL;
}

static const GbColumn has_stack = { .compute = compute_has_stack };

/* clang-format off */
GB_LIKE_EVENTS (provider, "Provider Name")
GB_LIKE_EVENTS (provider_id, "Provider Id")
GB_LIKE_EVENTS (name, "Event Name")
GB_LIKE_EVENTS (id, "Id")
GB_LIKE_EVENTS (task, "Task")
GB_LIKE_EVENTS (level, "Level")
GB_LIKE_EVENTS (keyword, "Keyword")

static const GbColumn columns[] = {
  { "Provider Name", "24e5cf4d-b56a-5510-84d6-d05bd655cf28", GB_TYPE_TEXT, N_ ("Who logged the event."),
    .compute = compute_provider, .usual_width = 260 },
  { "Provider Id", "f850348b-9446-55c7-0973-55d8dff5cd98", GB_TYPE_TEXT, N_ ("The provider’s GUID."),
    .compute = compute_provider_id, .usual_width = 300 },
  { "Event Name", "a6bf93b2-111a-5334-5f71-dcbb00b3835e", GB_TYPE_TEXT,
    N_ ("The event’s own name; else its provider, task and opcode."), .compute = compute_name, .usual_width = 280 },
  { "Event Id", "f13085a9-7f9a-5fa1-0227-5b2d2e1ab8a6", GB_TYPE_ID,
    N_ ("The event’s number; of a kernel event, its group."), .compute = compute_id, .usual_width = 90 },
  { "Task", "518bbde0-39b2-5cfa-38b7-9fc33872ef9c", GB_TYPE_ID, N_ ("The number of its task."),
    .compute = compute_task, .usual_width = 70 },
  { "Level", "cde3bdbc-d34f-5923-0190-a06839d05e78", GB_TYPE_ID, N_ ("From 1, critical, to 5, verbose."),
    .compute = compute_level, .usual_width = 70 },
  { "Keyword", "a21b8360-48c1-5e6f-80d3-a82db8b533cd", GB_TYPE_HEX, N_ ("The bits that switch the event on."),
    .compute = compute_keyword, .usual_width = 180 },
  { "Process", "92fa623e-7ee8-5155-0ead-2333e1124ced", GB_TYPE_TEXT, N_ ("The process, with its id."),
    .stored = "thread", .lookups = { GB_LOOKUP_THREAD_PROCESS }, .usual_width = 200 },
  { "Process Name", "cfd534e3-60db-5f11-f2d2-fad8929c73e8", GB_TYPE_TEXT,
    N_ ("The program. All of its instances group together."),
    .stored = "thread", .lookups = { GB_LOOKUP_THREAD_PROCESS_NAME }, .usual_width = 180 },
  { "Thread Id", "7eb6e45c-4f9b-5246-fbfa-9e83a54b3aec", GB_TYPE_ID, N_ ("The thread’s id."),
    .stored = "thread", .lookups = { GB_LOOKUP_THREAD_ID }, .usual_width = 100 },
  { "Stack", "ea881084-3ef5-536f-90ba-13e8c3cfce90", GB_TYPE_TREE, N_ ("The calls that led to the event."),
    .stored = "stack", .lookups = { GB_LOOKUP_STACK_NODE }, .usual_width = 380 },
  GB_STACK_TAG_COLUMN ("Stack Tag", "6b2e0d94-7c35-4f1a-8d60-3a9f5c7e1b01", "stack"),
  GB_FRAME_TAGS_COLUMN ("Stack (Frame Tags)", "6b2e0d94-7c35-4f1a-8d60-3a9f5c7e1b02", "stack"),
  { "Time", "a145e1c5-8b59-580e-01eb-f2ab18dd4d93", GB_TYPE_TIMESTAMP, N_ ("When it was logged."),
    .from = &event_time, .usual_width = 130 },
  { "Count", "d4fcd2fc-f6b4-59af-7725-4213458bc582", GB_TYPE_NUMBER, N_ ("The number of events."),
    .compute = gb_batch_compute_one, .usual_aggregate = GB_AGGREGATE_SUM, .usual_width = 90 },
};
/* clang-format on */

static gboolean
is_recorded (const GbTable *table, const GbTrace *trace)
{
  return gb_store_count_rows (gb_trace_get_store (trace), "stack") > 0 &&
         gb_trace_get_recorder (trace)->has_events;
}

const GbTable gb_table_stacks = {
  .name = "Stacks",
  .guid = "ca513049-5ae4-4470-8e13-330db7bd49cc",
  .older_guid = "00f566da-55ea-4e31-a242-fb28c798a63e",
  .category = N_ ("System Activity"),
  .help = N_ ("Every event of a provider or of the kernel that was recorded with its stack. Samples and "
              "context switches have theirs in the CPU Usage tables."),
  .record_command = "wpr -start GeneralProfile",
  .stored = GB_EVENT_TABLE,
  .more_stored = GB_KERNEL_EVENT_TABLE,
  .is_recorded = is_recorded,
  .present = &has_stack,
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .start = &event_time,
  .end = &event_time,
  .threads = { &event_thread },
  .fields = &gb_event_payload_roles,
};
