#include "model/analysis/waits/gb-wait-objects.h"

#include "model/base/gb-sort.h"
#include "model/engine/gb-slice-arrays.h"
#include "model/tables/gb-cause.h"
#include "model/tables/gb-resource-columns.h"
#include "model/tables/gb-switch-columns.h"
#include "model/tables/gb-table-states.h"

/* A completion is logged by the DPC or thread that goes on to wake the waiter, or by the waiter once it runs.
 */
#define SLACK_NS GB_NS_PER_MS
/* With no stack to say that it was the network, a receive in the same process must be much nearer. */
#define NARROW_SLACK_NS (50 * GB_NS_PER_US)

/* The rows of one table, by owner and then by end. */
typedef struct
{
  GbSlice *slice;
  const gint64 *owners;
  const gint64 *starts;
  const gint64 *ends;
  const gint64 *names;
  guint32 *order;
  guint32 count;
} Index;

typedef struct
{
  Index faults;
  Index requests;
  Index receives;
} Indices;

/* For each segment, its own wait and then the one that it holds up. */
typedef struct
{
  gsize count;
  gint64 *cells; /* the starts, the ends and the threads */
} Waits;

static void
clear_indices (Indices *indices)
{
  Index *const all[] = { &indices->faults, &indices->requests, &indices->receives };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    {
      g_clear_pointer (&all[i]->slice, gb_slice_unref);
      g_free (all[i]->order);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Indices, clear_indices)

static void
compute_sender (GbBatch *batch, gint64 *cells)
{
  static const GbColumn operation = { .stored = "operation" };
  static const GbColumn remote = { .stored = "remote", .lookups = { GB_LOOKUP_TEXT } };
  const gint64 *operations = gb_batch_get (batch, &operation);
  const gint64 *remotes = gb_batch_get (batch, &remote);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = operations[i] == GB_NETWORK_RECEIVE || operations[i] == GB_NETWORK_CONNECT ||
                   operations[i] == GB_NETWORK_ACCEPT
                 ? remotes[i]
                 : GB_NULL;
}

static gboolean
load_index (Index *index, GbTrace *trace, const GbTable *table, GbRange range, GCancellable *cancellable,
            GError **error)
{
  static const GbColumn path = { .stored = "path", .lookups = { GB_LOOKUP_PATH } };
  static const GbColumn process = { .stored = "process", .lookups = { GB_LOOKUP_PROCESS } };
  static const GbColumn sender = { .compute = compute_sender };
  gboolean is_network = table == &gb_table_network;
  GbSlice *slice = index->slice = gb_slice_new (trace, table, range, (GbFilter){ 0 }, cancellable, error);

  if (slice == NULL ||
      (index->owners = gb_slice_load (slice, is_network ? &process : &gb_row_thread, cancellable, error)) ==
        NULL ||
      (index->starts = gb_slice_load (slice, table->start, cancellable, error)) == NULL ||
      (index->ends = gb_slice_load (slice, table->end, cancellable, error)) == NULL ||
      (index->names = gb_slice_load (slice, is_network ? &sender : &path, cancellable, error)) == NULL)
    return FALSE;

  g_autofree guint64 *keys = g_new (guint64, (gsize) slice->n_rows + 1);

  index->order = g_new (guint32, (gsize) slice->n_rows + 1);
  for (guint32 row = 0; row < slice->n_rows; row++)
    if (index->owners[row] != GB_NULL && index->names[row] != GB_NULL)
      {
        keys[index->count] = gb_sort_key_signed (index->ends[row]);
        index->order[index->count++] = row;
      }
  gb_sort_by_key (keys, index->order, index->count);
  for (guint32 i = 0; i < index->count; i++)
    keys[i] = index->owners[index->order[i]];
  gb_sort_by_key (keys, index->order, index->count);
  return TRUE;
}

/* The row of @owner that is the first to end at @time_ns or later; or with a @step of -1, the one before. */
static gint64
find_row (const Index *index, gint64 owner, gint64 time_ns, int step)
{
  gint64 low = 0;

  for (gint64 high = index->count; low < high;)
    {
      gint64 middle = low + (high - low) / 2;
      guint32 row = index->order[middle];

      if (index->owners[row] < owner || (index->owners[row] == owner && index->ends[row] < time_ns))
        low = middle + 1;
      else
        high = middle;
    }
  low += step;
  return low >= 0 && low < index->count && index->owners[index->order[low]] == owner
           ? (gint64) index->order[low]
           : -1;
}

/* The name of the row that ended nearest to the end of @wait, and not before its start. */
static gint64
name_nearest (const Index *index, gint64 owner, GbRange wait, gint64 slack_ns)
{
  gint64 name = GB_NULL;

  for (int step = 0; step >= -1; step--)
    {
      gint64 row = find_row (index, owner, wait.end_ns, step);

      /* A request that its thread made after it woke did not wake it. */
      if (row < 0 || ABS (index->ends[row] - wait.end_ns) > slack_ns || index->ends[row] < wait.start_ns ||
          (index->starts[row] > wait.end_ns && index->starts[row] < index->ends[row]))
        continue;
      slack_ns = ABS (index->ends[row] - wait.end_ns);
      name = index->names[row];
    }
  return name;
}

/* *@cause comes in as what the stacks suggest, and is updated from the object that is found. */
static gint64
name_wait (const Indices *indices, const Waits *waits, gsize index, GbCause *cause)
{
  const GbRange wait = { waits->cells[index], waits->cells[waits->count + index] };
  const gint64 thread = waits->cells[2 * waits->count + index];
  gint64 fault = find_row (&indices->faults, thread, wait.end_ns, 0);
  gint64 name = GB_NULL;

  /* A fault lasts from before the wait until after it. */
  if (fault >= 0 && indices->faults.starts[fault] <= wait.start_ns)
    name = indices->faults.names[fault];
  else if (*cause == GB_CAUSE_DISK || *cause == GB_CAUSE_UNKNOWN || *cause == GB_CAUSE_THREAD)
    name = name_nearest (&indices->requests, thread, wait, SLACK_NS);
  if (name != GB_NULL)
    *cause = GB_CAUSE_DISK;
  else if (*cause == GB_CAUSE_NETWORK || *cause == GB_CAUSE_UNKNOWN)
    {
      name = name_nearest (
        &indices->receives,
        gb_trace_look_up_thread (indices->receives.slice->trace, GB_LOOKUP_THREAD_PROCESS, thread), wait,
        *cause == GB_CAUSE_NETWORK ? SLACK_NS : NARROW_SLACK_NS);
      *cause = GB_CAUSE_NETWORK;
    }
  return name;
}

static gboolean
is_own_wait (const GbSegment *segment, gint64 verdict)
{
  return segment->state != GB_NO_STATE && gb_verdict_get_cause (verdict) < GB_CAUSE_RUNNING;
}

gboolean
gb_wait_objects_name (const GbSlice *states, const GArray *segments, gint64 *verdicts, gint64 *objects,
                      GCancellable *cancellable, GError **error)
{
  const GbSegment *all = (gconstpointer) segments->data;
  const GbColumn *const columns[] = { states->table->start, states->table->end, &gb_switch_thread };
  const gsize count = 2 * (gsize) segments->len;
  g_autofree guint32 *rows = g_new (guint32, count + 1);
  g_autofree gint64 *cells = g_new (gint64, G_N_ELEMENTS (columns) * count + 1);
  const Waits waits = { count, cells };
  GbTrace *trace = states->trace;
  GbRange range = states->range;
  g_auto (Indices) indices = { 0 };

  for (gsize i = 0; i < segments->len; i++)
    {
      rows[2 * i] = is_own_wait (&all[i], verdicts[i]) ? all[i].state : GB_NO_STATE;
      rows[2 * i + 1] = all[i].nearest_wait;
    }
  if (!gb_slice_read_rows (states, rows, count, columns, G_N_ELEMENTS (columns), cells, error))
    return FALSE;
  /* A wait may end after the time that was asked about. */
  for (gsize i = 0; i < count; i++)
    range.end_ns = MAX (range.end_ns, cells[count + i]);
  range = (GbRange){ range.start_ns - SLACK_NS, range.end_ns + SLACK_NS };
  if (!load_index (&indices.faults, trace, &gb_table_hard_faults, range, cancellable, error) ||
      !load_index (&indices.requests, trace, &gb_table_disk, range, cancellable, error) ||
      !load_index (&indices.receives, trace, &gb_table_network, range, cancellable, error))
    return FALSE;

  for (gsize i = 0; i < segments->len; i++)
    {
      GbCause cause = gb_verdict_get_cause (verdicts[i]);

      objects[i] = is_own_wait (&all[i], verdicts[i]) ? name_wait (&indices, &waits, 2 * i, &cause) : GB_NULL;
      if (objects[i] != GB_NULL && gb_verdict_get_cause (verdicts[i]) == GB_CAUSE_UNKNOWN)
        verdicts[i] = gb_verdict_new (cause, GB_EVIDENCE_TRANSFER);
      if (objects[i] == GB_NULL && all[i].nearest_wait != GB_NO_STATE)
        objects[i] = name_wait (&indices, &waits, 2 * i + 1, &(GbCause){ GB_CAUSE_THREAD });
    }
  return TRUE;
}
