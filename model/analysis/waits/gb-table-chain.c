#include "model/analysis/waits/gb-table-chain.h"

#include "model/analysis/waits/gb-chain-functions.h"
#include "model/analysis/waits/gb-chain-summary.h"
#include "model/analysis/waits/gb-holders.h"
#include "model/analysis/waits/gb-lock-index.h"
#include "model/analysis/waits/gb-wait-objects.h"
#include "model/base/gb-error.h"
#include "model/table/gb-common-columns.h"
#include "model/tables/gb-cause.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-states.h"

#define UNKNOWN_STATE GB_N_STROKES

char *
gb_wait_chain_make_parameters (gint64 tid, GbRange range, const char *owner)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "%s%s", MAX (tid, -1),
                          range.start_ns, range.end_ns, owner != NULL ? " " : "", owner != NULL ? owner : "");
}

char *
gb_wait_chain_make_parameters_in (const GbTrace *trace, gint64 file, gint64 tid, GbRange range)
{
  const GbJoined *joined = gb_trace_get_joined (trace);

  if (joined == NULL || joined->computers->len == 1 || tid < 0)
    return gb_wait_chain_make_parameters (tid, range, NULL);
  for (guint i = 0; file == GB_NULL && i < joined->files->len; i++)
    if (gb_trace_shows_file (trace, i))
      file = i;

  g_autofree char *owner = g_strconcat ("@", gb_joined_get_computer (joined, file)->name, NULL);

  return gb_wait_chain_make_parameters (tid, range, owner);
}

static gboolean
parse_parameters (const char *parameters, gint64 *tid, GbRange *range, char **process, GError **error)
{
  g_auto (GStrv) words = g_strsplit (parameters, " ", 4);

  if (g_strv_length (words) >= 3 && g_ascii_string_to_signed (words[0], 10, -1, G_MAXUINT32, tid, NULL) &&
      g_ascii_string_to_signed (words[1], 10, -GB_TIME_LIMIT, GB_TIME_LIMIT - 1, &range->start_ns, NULL) &&
      g_ascii_string_to_signed (words[2], 10, range->start_ns + 1, GB_TIME_LIMIT, &range->end_ns, NULL))
    {
      *process = g_strdup (words[3]);
      return TRUE;
    }
  g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE,
                       _ ("a wait chain needs a thread and a stretch of time"));
  return FALSE;
}

/* Whose state a column of a segment is taken from. */
typedef enum
{
  OWN,
  OWN_OR_NEAREST_WAIT,
  FIRST_WAIT_OR_OWN,
  HELD_UP_WAIT
} Whose;

static guint32
pick_state (const GbSegment *segment, Whose whose, gint64 own_stroke)
{
  if (whose == HELD_UP_WAIT)
    return segment->depth > 0 ? segment->nearest_wait : GB_NO_STATE;
  if (whose == FIRST_WAIT_OR_OWN && segment->depth > 0)
    return segment->first_wait;
  return whose == OWN_OR_NEAREST_WAIT && (own_stroke == GB_STROKE_SOLID || own_stroke == GB_NULL)
           ? segment->nearest_wait
           : segment->state;
}

/* Returns the verdicts. */
static gint64 *
copy_states (GbRows *rows, const GbSlice *states, const GArray *segments, gint64 **strokes,
             GCancellable *cancellable, GError **error)
{
  static const struct
  {
    const char *name;
    const GbColumn *column;
    Whose whose;
  } copies[] = {
    { "state", &gb_state_stroke },
    { "reason", &gb_state_reason },
    { "priority", &gb_state_priority },
    { "cpu", &gb_state_cpu },
    { "wait_stack", &gb_state_wait_stack, OWN_OR_NEAREST_WAIT },
    { "ready_stack", &gb_state_ready_stack, OWN_OR_NEAREST_WAIT },
    { "blocked_stack", &gb_state_wait_stack, FIRST_WAIT_OR_OWN },
    { "waiter", &gb_switch_thread, HELD_UP_WAIT },
    { "verdict", &gb_state_verdict },
  };
  g_autofree guint32 *picked = g_new (guint32, segments->len + 1);
  gint64 *cells = NULL;

  for (gsize copy = 0; copy < G_N_ELEMENTS (copies); copy++)
    {
      cells = gb_rows_add_column (rows, copies[copy].name);
      if (copy == 0)
        *strokes = cells;
      for (guint i = 0; i < segments->len; i++)
        picked[i] = pick_state (&g_array_index (segments, GbSegment, i), copies[copy].whose,
                                copy > 0 ? (*strokes)[i] : GB_NULL);
      if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
          !gb_slice_read_rows (states, picked, segments->len, &copies[copy].column, 1, cells, error))
        return NULL;
    }
  return cells;
}

static void
copy_segments (GbRows *rows, const GArray *segments, guint32 subject, gint64 *states, gint64 *verdicts)
{
  gint64 *starts = gb_rows_add_column (rows, "start");
  gint64 *ends = gb_rows_add_column (rows, "end");
  gint64 *threads = gb_rows_add_column (rows, "thread");
  gint64 *depths = gb_rows_add_column (rows, "depth");
  gint64 *previous = gb_rows_add_column (rows, "previous");
  gint64 *wait_ends = gb_rows_add_column (rows, "wait_end");
  gint64 *subjects = gb_rows_add_column (rows, "subject");
  gint64 *are_inferred = gb_rows_add_column (rows, "inferred");

  for (guint i = 0; i < segments->len; i++)
    {
      const GbSegment *segment = &g_array_index (segments, GbSegment, i);

      starts[i] = segment->range.start_ns;
      ends[i] = segment->range.end_ns;
      threads[i] = segment->thread;
      depths[i] = segment->depth;
      subjects[i] = subject;
      are_inferred[i] = segment->is_inferred;
      previous[i] = i > 0 && threads[i - 1] != threads[i] ? threads[i - 1] : GB_NULL;
      if (verdicts[i] == GB_NULL)
        verdicts[i] =
          gb_verdict_new (segment->is_after_exit ? GB_CAUSE_EXITED : GB_CAUSE_NOT_RECORDED, GB_EVIDENCE_NONE);
      else if (segment->is_cycle)
        verdicts[i] = gb_verdict_new (GB_CAUSE_UNKNOWN, GB_EVIDENCE_CYCLE);
      if (gb_verdict_get_cause (verdicts[i]) >= GB_CAUSE_NOT_STARTED)
        states[i] = UNKNOWN_STATE;
      wait_ends[i] = states[i] == GB_STROKE_THIN ? ends[i] : GB_NULL;
    }
}

/* Marks the segments that hold up a wait for a lock: the nearest wait, or that of the thread asked about. */
static gboolean
find_locks (const GbSlice *history, const GArray *segments, GbLockIndex *locks, gint64 *are_locks,
            GError **error)
{
  const GbColumn *const columns[] = { &gb_switch_thread, &gb_state_waker, history->table->start,
                                      history->table->end };
  const gsize count = 2 * (gsize) segments->len;
  g_autofree guint32 *waits = g_new (guint32, count + 1);
  g_autofree gint64 *cells = g_new (gint64, G_N_ELEMENTS (columns) * count + 1);

  for (gsize i = 0; i < segments->len; i++)
    {
      const GbSegment *segment = &g_array_index (segments, GbSegment, i);

      waits[2 * i] = segment->depth > 0 ? segment->nearest_wait : GB_NO_STATE;
      waits[2 * i + 1] = segment->depth > 1 ? segment->first_wait : GB_NO_STATE;
      are_locks[i] = FALSE;
    }
  if (!gb_slice_read_rows (history, waits, count, columns, G_N_ELEMENTS (columns), cells, error))
    return FALSE;
  for (gsize i = 0; i < count; i++)
    {
      gboolean is_lock;

      if (!gb_lock_index_test (locks, cells[i], cells[count + i],
                               (GbRange){ cells[2 * count + i], cells[3 * count + i] }, &is_lock, error))
        return FALSE;
      are_locks[i / 2] |= is_lock;
    }
  return TRUE;
}

typedef struct
{
  GbRows *rows;
  GbChainTotals *totals;
  GbLockIndex *locks;
  guint32 subject;
} Making;

static gboolean
add_segments (const GArray *segments, gpointer user_data, GError **error)
{
  const Making *making = user_data;
  const GbSegment *all = (gconstpointer) segments->data;
  const GbRange range = { all[0].range.start_ns, all[segments->len - 1].range.end_ns };
  GCancellable *cancellable = making->locks->cancellable;
  g_autoptr (GbSlice) history = gb_slice_new_unchosen (making->locks->trace, &gb_table_thread_history, range,
                                                       (GbFilter){ 0 }, cancellable, error);
  g_autoptr (GbRows) rows = gb_rows_new (segments->len);
  gint64 *objects = gb_rows_add_column (rows, "object");
  gint64 *are_locks = gb_rows_add_column (rows, "lock");
  gint64 *functions = gb_rows_add_column (rows, "function");
  gint64 *states = NULL;
  gint64 *verdicts =
    history != NULL ? copy_states (rows, history, segments, &states, cancellable, error) : NULL;

  if (verdicts == NULL ||
      !gb_holders_name (history, segments, states, gb_rows_add_column (rows, "holders"), cancellable, error))
    return FALSE;
  copy_segments (rows, segments, making->subject, states, verdicts);
  if (!find_locks (history, segments, making->locks, are_locks, error) ||
      !gb_wait_objects_name (history, segments, verdicts, objects, cancellable, error) ||
      !gb_chain_name_functions (history, segments, states, g_hash_table_lookup (rows->arrays, "wait_stack"),
                                functions, gb_rows_add_column (rows, "sampled"), making->totals, cancellable,
                                error))
    return FALSE;
  for (guint i = 0; i < segments->len; i++)
    {
      verdicts[i] |= all[i].is_inferred ? GB_VERDICT_INFERRED : 0;
      gb_chain_totals_add (making->totals,
                           &(GbChainTotal){ all[i].thread, verdicts[i], objects[i], functions[i],
                                            are_locks[i], gb_range_length (all[i].range) });
    }
  return gb_rows_pack (making->rows, rows, range, error);
}

/* @of_totals has a cell for each total. */
static void
add_column_of_totals (GbRows *rows, const char *name, const GbChainTotals *totals, const gint64 *of_totals)
{
  for (guint index = 0; index < rows->chunks->len; index++)
    {
      const GbChunk *chunk = &g_array_index (rows->chunks, GbChunk, index);
      g_autofree gint64 *cells = g_new (gint64, chunk->n_rows);

      for (guint32 i = 0; i < chunk->n_rows; i++)
        cells[i] = of_totals[g_array_index (totals->of_segments, guint32, chunk->first_row + i)];
      gb_rows_pack_column (rows, name, cells, chunk->n_rows);
    }
}

static void
add_main_functions (GbRows *rows, const GbChainTotals *totals)
{
  g_autofree gint64 *callers = NULL;
  g_autofree gint64 *functions = gb_chain_totals_list_main_functions (totals, &callers);

  add_column_of_totals (rows, "main_function", totals, functions);
  add_column_of_totals (rows, "main_caller", totals, callers);
}

static GbRows *
derive (const GbTable *table, GbTrace *trace, const char *parameters, GCancellable *cancellable,
        GError **error)
{
  g_autoptr (GbSlice) history = NULL;
  g_autofree char *process = NULL;
  guint32 thread = 0;
  GbRange range;
  gint64 tid;

  if (parameters == NULL)
    return gb_rows_new (0);
  if (!parse_parameters (parameters, &tid, &range, &process, error) ||
      (history = gb_slice_new_unchosen (trace, &gb_table_thread_history, range, (GbFilter){ 0 }, cancellable,
                                        error)) == NULL ||
      !gb_chain_choose_thread (history, tid, process, &thread, cancellable, error))
    return NULL;

  g_autoptr (GbRows) rows = gb_rows_new_packed ();
  g_auto (GbLockIndex) locks = { trace, range, cancellable };
  g_auto (GbChainTotals) totals = { 0 };

  gb_chain_totals_init (&totals);
  if (!gb_chain_follow (history, thread, add_segments, &(Making){ rows, &totals, &locks, thread },
                        cancellable, error))
    return NULL;
  add_main_functions (rows, &totals);
  rows->caption = gb_chain_summarize (trace, thread, tid < 0, totals.totals);
  return g_steal_pointer (&rows);
}

const GbColumn gb_wait_chain_verdict = { .stored = "verdict" };
const GbColumn gb_wait_chain_lock = { .stored = "lock" };
const GbColumn gb_wait_chain_subject = { .stored = "subject" };
static const GbColumn function = { .stored = "function" };
static const GbColumn sampled = { .stored = "sampled" };
static const GbColumn start = { .stored = "start" };
static const GbColumn end = { .stored = "end" };
static const GbColumn wait_end = { .stored = "wait_end" };
static const GbColumn thread = { .stored = "thread" };
static const GbColumn previous = { .stored = "previous" };
static const GbColumn state = { .stored = "state" };
static const GbColumn evidence = { .stored = "verdict", .label = gb_cause_label_evidence };
static const GbColumn object = { .stored = "object" };

static void
compute_best_evidence (GbBatch *batch, gint64 *cells)
{
  const gint64 *objects = gb_batch_get (batch, &object);
  const gint64 *clues = gb_batch_get (batch, &evidence);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = objects[i] != GB_NULL ? objects[i] : clues[i];
}

static void
compute_label (GbBatch *batch, gint64 *cells)
{
  GbStrings *strings = gb_trace_get_strings (batch->trace);
  const gint64 *verdicts = gb_batch_get (batch, &gb_wait_chain_verdict);
  const gint64 *objects = gb_batch_get (batch, &object);
  const gint64 *functions = gb_batch_get (batch, &function);
  const gint64 *hottest = gb_batch_get (batch, &sampled);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      gb_cause_label (verdicts[i], g_string_truncate (text, 0));
      if (gb_verdict_get_reason (verdicts[i]) != GB_NULL)
        gb_label_wait_reason (gb_verdict_get_reason (verdicts[i]), g_string_append (text, " · "));
      if (objects[i] != GB_NULL && gb_verdict_get_cause (verdicts[i]) < GB_CAUSE_RUNNING)
        g_string_append (g_string_append (text, " · "), gb_strings_get (strings, objects[i]));
      if (hottest[i] != GB_NULL && hottest[i] != functions[i])
        /* Translators: two functions */
        g_string_append_printf (g_string_append (text, " · "), _ ("%s, called from %s"),
                                gb_strings_get (strings, hottest[i]), gb_strings_get (strings, functions[i]));
      else if (functions[i] != GB_NULL)
        g_string_append (g_string_append (text, " · "), gb_strings_get (strings, functions[i]));
      cells[i] = gb_strings_intern (strings, text->str);
    }
}

const GbColumn gb_wait_chain_label = { .type = GB_TYPE_TEXT, .compute = compute_label };

static const GbColumn best_evidence = { .compute = compute_best_evidence };

static const GbColumn columns[] = {
  GB_THREAD_COLUMNS ("thread"),
  { "State", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b301", GB_TYPE_TEXT,
    N_ ("Running, Ready without a CPU, Waiting on something outside, or Unknown."), .stored = "state",
    .label = gb_label_thread_state, .usual_width = 100 },
  { "Cause", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b302", GB_TYPE_TEXT,
    N_ ("The state, and for a wait what ended it."), .stored = "verdict", .label = gb_cause_label,
    .usual_width = 160 },
  { "Evidence", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b303", GB_TYPE_TEXT,
    N_ ("What in the trace tells the cause of a wait."), .from = &evidence, .usual_width = 300 },
  { "Wait Reason", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b304", GB_TYPE_TEXT,
    N_ ("What the thread told the kernel that it waits for."), .stored = "reason",
    .label = gb_label_wait_reason, .usual_width = 140 },
  { "Wait Stack", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b305", GB_TYPE_TREE,
    N_ ("Where the thread blocked; for a run, where the thread that waited for it did."),
    .stored = "wait_stack", .lookups = { GB_LOOKUP_STACK_NODE }, .usual_width = 380 },
  { "Readying Stack", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b306", GB_TYPE_TREE,
    N_ ("What the thread or DPC that ended that wait was doing."), .stored = "ready_stack",
    .lookups = { GB_LOOKUP_STACK_NODE }, .usual_width = 380 },
  { "Blocked Stack", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b307", GB_TYPE_TREE,
    N_ ("Where the thread that you asked about was blocked meanwhile."), .stored = "blocked_stack",
    .lookups = { GB_LOOKUP_STACK_NODE }, .usual_width = 380 },
  { "CPU Holders", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b308", GB_TYPE_TEXT,
    N_ ("Who had the CPUs while the thread was ready, the longest first."), .stored = "holders",
    .usual_width = 340 },
  { "CPU", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b309", GB_TYPE_ID, N_ ("The logical processor of a run."),
    .stored = "cpu", .usual_width = 80 },
  { "Priority", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b30a", GB_TYPE_ID, N_ ("The thread’s priority."),
    .stored = "priority", .usual_width = 90 },
  { "Depth", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b30b", GB_TYPE_ID,
    N_ ("How many hops away from the thread that you asked about."), .stored = "depth", .usual_width = 80 },
  { "Waited For", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b30c", GB_TYPE_TEXT,
    N_ ("The file, remote address or call that the wait was for, if disk, hard-fault, network, RPC or ALPC "
        "events were recorded."),
    .from = &object, .usual_width = 280 },
  GB_SPAN_COLUMNS (&start, &end),
  { "Function", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b30d", GB_TYPE_TEXT,
    N_ ("The program’s own function in or under which the thread ran most, or had stopped."),
    .from = &function, .usual_width = 280 },
  { "Inferred", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b30e", GB_TYPE_TEXT,
    N_ ("Whether the way to this thread is inferred from the schedule, as the trace has no readyings."),
    .stored = "inferred", .label = gb_label_boolean, .usual_width = 90 },
  { "Lock", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b30f", GB_TYPE_TEXT,
    N_ ("Whether this time holds up a wait for a lock."), .stored = "lock", .label = gb_label_boolean,
    .usual_width = 80 },
  { "Main Function", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b310", GB_TYPE_TEXT,
    N_ ("Among all segments of this thread and cause: the function with the most samples of its own or, for "
        "a wait, the Function with the most time."),
    .stored = "main_function", .usual_width = 280 },
  { "Called From", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b311", GB_TYPE_TEXT,
    N_ (
      "If the Main Function of a run is the system’s, the program’s own function that most often led to it."),
    .stored = "main_caller", .usual_width = 280 },
  { "Holds Up", "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b318", GB_TYPE_TEXT,
    N_ ("The thread that was waiting for this one."), .stored = "waiter",
    .lookups = { GB_LOOKUP_THREAD_TITLE }, .usual_width = 240 },
};

const GbTable gb_table_wait_chain = {
  .name = "Wait Chain",
  .guid = "5b8a3c77-0e94-4d1b-8f26-d4a7c1e9b300",
  .category = N_ ("Computation"),
  .help = N_ ("Wherever the thread waited for another, the chain follows that one, and so on. Its segments "
              "add up to the time exactly. Each ends at a thread that was running, was ready without a CPU, "
              "or waited on something outside."),
  .record_command = "wpr -start CPU",
  .stored = GB_SWITCH_TABLE,
  .derive = derive,
  .parameters_help = N_ ("Select a thread or a stretch of time, and choose Why Was This Waiting?"),
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .start = &start,
  .end = &end,
  .stroke = &state,
  .threads = { &thread, { &start, &wait_end }, &previous, &start, &best_evidence, .is_path = TRUE },
};
