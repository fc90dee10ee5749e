/* A stack is whole if it reaches the start of its thread. Where a program has ntdll.dll, every thread starts
 * there; else all that can be asked is that the stack reaches the program's own code. */
#include "model/analysis/health/gb-cpu-figures.h"

#include "model/base/gb-id-map.h"
#include "model/engine/gb-pass.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-sampled.h"

#define MAX_WINDOWS 100000
#define PROCESSES_WITH(name_test)                                                                            \
  "SELECT process FROM image WHERE module IN (SELECT id FROM module WHERE lower (name) " name_test ")"

typedef enum
{
  ORIGIN_KERNEL,
  ORIGIN_PROGRAM,
  ORIGIN_NTDLL,
  ORIGIN_CUT,
} Origin;

static void
load_origin (sqlite3_stmt *row, gpointer origins)
{
  *gb_id_map_slot (origins, sqlite3_column_int64 (row, 0)) =
    sqlite3_column_int (row, 1) ? ORIGIN_NTDLL : ORIGIN_PROGRAM;
}

/* For each node of the store's stack tree, the Origin of its outermost frame. A parent comes before its
 * children. */
static guint8 *
find_node_origins (GbStore *store, GError **error)
{
  g_auto (GbIdMap) modules = { 0 };
  guint32 n_frames = gb_store_count_rows (store, "frame");
  guint32 n_nodes = gb_store_count_rows (store, "stack_node");
  g_autofree gint64 *frame_modules = NULL, *offsets = NULL, *parents = NULL, *frames = NULL;

  if (!gb_store_select (store,
                        "SELECT id, lower (name) = 'ntdll.dll' FROM module WHERE id NOT IN (SELECT module "
                        "FROM image WHERE process IS NULL)",
                        load_origin, &modules, error) ||
      (frame_modules = gb_store_read_column (store, "frame", "module", error)) == NULL ||
      (offsets = gb_store_read_column (store, "frame", "offset", error)) == NULL ||
      (parents = gb_store_read_column (store, "stack_node", "parent", error)) == NULL ||
      (frames = gb_store_read_column (store, "stack_node", "frame", error)) == NULL)
    return NULL;

  guint8 *origins = g_malloc0 (n_nodes + 1);

  for (guint32 i = 0; i < n_nodes; i++)
    if ((guint64) parents[i] < i)
      origins[i] = origins[parents[i]];
    else if ((guint64) frames[i] < n_frames)
      origins[i] = frame_modules[frames[i]] != GB_NULL ? gb_id_map_get (&modules, frame_modules[frames[i]])
                   : offsets[frames[i]] < 0            ? ORIGIN_KERNEL
                                                       : ORIGIN_PROGRAM;
  return origins;
}

static guint8 *
find_stack_origins (GbStore *store, GError **error)
{
  guint32 n_stacks = gb_store_count_rows (store, "stack");
  g_autofree guint8 *node_origins = find_node_origins (store, error);
  g_autofree gint64 *users = NULL, *kernels = NULL, *cuts = NULL;

  if (node_origins == NULL || (users = gb_store_read_column (store, "stack", "user", error)) == NULL ||
      (kernels = gb_store_read_column (store, "stack", "kernel", error)) == NULL ||
      (cuts = gb_store_read_column (store, "stack", "truncated", error)) == NULL)
    return NULL;

  guint32 n_nodes = gb_store_count_rows (store, "stack_node");
  guint8 *origins = g_malloc0 (n_stacks + 1);

  for (guint32 i = 0; i < n_stacks; i++)
    {
      guint64 node = users[i] != GB_NULL ? users[i] : kernels[i];

      origins[i] = cuts[i] > 0 ? ORIGIN_CUT : node < n_nodes ? node_origins[node] : ORIGIN_KERNEL;
    }
  return origins;
}

static gboolean
read_columns (GbTrace *trace, const GbTable *table, GbRange range, const GbColumn *const columns[3],
              GbBlockFunc func, gpointer user_data, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbSlice) slice =
    gb_slice_new_unchosen (trace, table, range, (GbFilter){ 0 }, cancellable, error);

  return slice != NULL &&
         gb_pass_read (&(GbPass){ slice, .cancellable = cancellable }, columns, 3, func, user_data, error);
}

typedef struct
{
  GbCpuFigures *figures;
  const guint8 *origins; /* by stack */
  guint32 n_stacks;
  const GbIdMap *wanted; /* by thread */
} StackCount;

static gboolean
count_block (const GbBlock *block, gpointer user_data)
{
  const StackCount *count = user_data;
  GbCpuFigures *figures = count->figures;

  for (guint32 row = 0; row < block->n_rows; row++)
    {
      const guint64 stack = block->cells[1][row];

      if (block->cells[0][row] == GB_IDLE)
        continue;
      figures->n_samples++;
      if (stack >= count->n_stacks)
        figures->n_without_stack++;
      else if (count->origins[stack] == ORIGIN_CUT)
        figures->n_cut_stacks++;
      else
        figures->n_whole_stacks +=
          count->origins[stack] >= gb_id_map_get (count->wanted, block->cells[2][row]);
    }
  return TRUE;
}

static gboolean
count_stacks (GbCpuFigures *figures, GbTrace *trace, GCancellable *cancellable, GError **error)
{
  static const GbColumn stack = { .stored = "stack" };
  GbStore *store = gb_trace_get_store (trace);
  const GbTable *table = &gb_table_sampled;
  g_autofree guint8 *origins = find_stack_origins (store, error);
  g_auto (GbIdMap) wanted = { 0 };

  /* System and its like map ntdll.dll too, but start their threads in the kernel. */
  if (origins == NULL ||
      !gb_store_select (
        store,
        "SELECT id, process IN (" PROCESSES_WITH (
          "= 'ntdll.dll'") ") FROM thread WHERE process IN (" PROCESSES_WITH ("NOT IN ('ntdll.dll', "
                                                                              "'vertdll.dll')") ")",
        load_origin, &wanted, error))
    return FALSE;

  return read_columns (trace, table, (GbRange){ -GB_TIME_LIMIT, GB_TIME_LIMIT },
                       (const GbColumn *const[]){ table->idle, &stack, table->threads.thread }, count_block,
                       &(StackCount){ figures, origins, gb_store_count_rows (store, "stack"), &wanted },
                       cancellable, error);
}

typedef struct
{
  gint64 start_ns;
  gint64 window_ns;
  gint64 n_windows;
  double *busy_ns;
} Load;

static gboolean
add_load (const GbBlock *block, gpointer user_data)
{
  const Load load = *(const Load *) user_data;

  for (guint32 row = 0; row < block->n_rows; row++)
    if (block->cells[0][row] != GB_IDLE && block->cells[1][row] > 0)
      load.busy_ns[CLAMP ((block->cells[2][row] - load.start_ns) / load.window_ns, 0, load.n_windows - 1)] +=
        (double) block->cells[1][row];
  return TRUE;
}

static gboolean
measure_load (GbCpuFigures *figures, GbTrace *trace, const GbTable *table, const char *amount,
              GCancellable *cancellable, GError **error)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  const GbColumn *column = gb_table_find_column (table, amount, NULL);
  gint64 length_ns = MAX (gb_range_length (info->recorded), 1);
  gint64 n_windows = CLAMP (length_ns / GB_NS_PER_S, 1, MAX_WINDOWS);
  gint64 window_ns = length_ns / n_windows + 1;
  g_autofree double *busy_ns = g_new0 (double, n_windows + 1);
  if (!read_columns (
        trace, table, info->recorded,
        (const GbColumn *const[]){ table->idle, column, gb_table_get_span (table, column).start }, add_load,
        &(Load){ info->recorded.start_ns, window_ns, n_windows, busy_ns }, cancellable, error))
    return FALSE;
  const double whole_ns = MAX (gb_trace_measure_cpu_time (trace, info->recorded), 1);

  figures->busy_share = 0;
  for (gint64 i = 0; i < n_windows; i++)
    {
      figures->busy_share += busy_ns[i] / whole_ns;
      figures->peak_cpus = MAX (figures->peak_cpus, MIN (busy_ns[i] / (double) window_ns, info->n_cpus));
    }
  return TRUE;
}

gboolean
gb_cpu_figures_measure (GbCpuFigures *figures, GbTrace *trace, GCancellable *cancellable, GError **error)
{
  /* The cells of a share are then no times. */
  const gboolean is_mixed = gb_trace_mixes_cpus (trace);
  gboolean is_measured = TRUE;

  *figures = (GbCpuFigures){ .busy_share = -1, .peak_cpus = -1 };
  if (gb_table_is_recorded (&gb_table_sampled, trace))
    is_measured = count_stacks (figures, trace, cancellable, error) &&
                  measure_load (figures, trace, &gb_table_sampled, is_mixed ? "Weight (in view)" : "% Weight",
                                cancellable, error);
  else if (gb_table_is_recorded (&gb_table_precise, trace))
    is_measured = measure_load (figures, trace, &gb_table_precise,
                                is_mixed ? "CPU Usage (in view)" : "% CPU Usage", cancellable, error);
  return is_measured && !g_cancellable_set_error_if_cancelled (cancellable, error);
}
