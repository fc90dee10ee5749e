#include "model/session/gb-range-summary.h"

#include <glib/gi18n.h>

#include "model/analysis/tracks/gb-table-tracks.h"
#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/table/gb-batch.h"
#include "model/table/gb-origin-columns.h"
#include "model/table/gb-short-number.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-sampled.h"
#include "model/tables/gb-time-share.h"

#define MOST_NAMED 3

typedef struct
{
  const GbNode *node;
  double amount;
  gint64 process; /* in place of the node */
} Part;

/* The column that has the part of @field's sum that lies in view; or NULL. */
static const GbColumn *
find_cut_column (const GbTable *table, const GbField *field)
{
  g_autofree char *name = g_strconcat (field->column->name, GB_IN_VIEW_SUFFIX, NULL);

  if (field->aggregate != GB_AGGREGATE_SUM || field->column->type == GB_TYPE_PARENT_SHARE ||
      field->column->compute == gb_batch_compute_one)
    return NULL;
  return gb_column_keeps_to_view (field->column, table) ? field->column
                                                        : gb_table_find_column (table, name, NULL);
}

/* NULL to count the rows. */
static const GbColumn *
choose_column (const GbPlan *plan)
{
  const GbLayout *layout = &plan->layout;
  const int first = gb_layout_find_additive (layout);

  if (first < 0 || layout->fields[first].aggregate == GB_AGGREGATE_COUNT ||
      layout->fields[first].column->compute == gb_batch_compute_one)
    return NULL;

  const GbColumn *column = find_cut_column (plan->table, &layout->fields[first]);

  for (guint i = layout->n_keys; column == NULL && i < layout->n_fields; i++)
    column = find_cut_column (plan->table, &layout->fields[i]);
  return column;
}

static double
measure (const GbPivot *pivot, const GbNode *node, GbIdleness idleness)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  GbGroup *const *all = gb_groups_list (pivot->groups);
  double n_rows = 0;

  for (guint32 i = 0; i < node->n_groups; i++)
    if ((GbIdleness) all[node->groups[i]]->idleness == idleness)
      {
        g_array_append_val (ids, node->groups[i]);
        n_rows += all[node->groups[i]]->n_rows;
      }
  if (ids->len == 0 || pivot->layout.n_fields == pivot->layout.n_keys)
    return n_rows;
  return gb_value_to_double (gb_groups_measure (pivot->groups, 0, (gconstpointer) ids->data, ids->len, TRUE));
}

/* Its cells hold the time of all CPUs. */
static gboolean
is_time_share (const GbColumn *column)
{
  return column != NULL && column->type == GB_TYPE_CPU_SHARE && column->compute_for == gb_time_share_compute;
}

static char *
format_amount (const GbColumn *column, double amount)
{
  const GbType type = column != NULL ? column->type : GB_TYPE_NUMBER;

  return type == GB_TYPE_DURATION || type == GB_TYPE_CPU_SHARE ? gb_format_duration ((gint64) amount)
         : type == GB_TYPE_SIZE                                ? gb_short_number_format_size (amount)
                                                               : gb_format_real (amount, 0);
}

/* The shares of several computers are no times. */
static char *
format_share (const GbSlice *slice, double amount)
{
  return g_strdup_printf ("%.1f%%", 100 * amount / MAX (gb_slice_get_cpu_time_ns (slice), 1));
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const Part *) b)->amount, ((const Part *) a)->amount);
}

static void
append_part (GString *text, guint place, const char *name, double share)
{
  gb_text_append_as_line (g_string_append (text, place == 0 ? ": " : ", "),
                          *name != '\0' ? name : _ ("(none)"));
  g_string_append_printf (text, " %.0f%%", 100 * share);
}

static gboolean
append_largest (GString *text, GbPivot *pivot, double total, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  GbNode *node = pivot->root;

  if (!gb_pivot_open (pivot, node, cancellable, error))
    return FALSE;
  /* The frames that all stacks share say nothing. */
  while (node->n_children == 1 && node->children[0]->has_callees)
    if (!gb_pivot_open (pivot, node = node->children[0], cancellable, error))
      return FALSE;
  for (guint32 i = 0; i < node->n_children; i++)
    g_array_append_vals (parts, &(Part){ node->children[i], measure (pivot, node->children[i], GB_BUSY) }, 1);
  g_array_sort (parts, compare_parts);
  for (guint i = 0; i < MIN (parts->len, MOST_NAMED) && g_array_index (parts, Part, i).amount > 0; i++)
    {
      const Part *part = &g_array_index (parts, Part, i);
      g_autoptr (GString) name = g_string_new (NULL);

      gb_pivot_append_key (pivot, part->node, &pivot->layout.fields[part->node->level].cell_format,
                           GB_NOTATION_LOCAL, name);
      append_part (text, i, name->str, part->amount / total);
    }
  return TRUE;
}

typedef struct
{
  GbTrace *trace;
  GbIdMap threads;   /* 1 + the place of each one's process among the parts */
  GbIdMap processes; /* the same */
  GArray *parts;
  double total;
} Tally;

static gboolean
add_threads (const GbBlock *block, gpointer user_data)
{
  Tally *tally = user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const Part part = { .process = gb_trace_look_up_thread (tally->trace, GB_LOOKUP_THREAD_PROCESS,
                                                              block->cells[0][i]) };
      guint32 *place = gb_id_map_slot (&tally->processes, part.process);

      *place = *place != 0 ? *place : g_array_append_vals (tally->parts, &part, 1)->len;
      *gb_id_map_slot (&tally->threads, block->cells[0][i]) = *place;
    }
  return TRUE;
}

static gboolean
add_times (const GbBlock *block, gpointer user_data)
{
  Tally *tally = user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      const guint32 place = gb_id_map_get (&tally->threads, block->cells[0][i]);

      if (place == 0 || block->cells[1][i] == GB_NULL)
        continue;
      g_array_index (tally->parts, Part, place - 1).amount += (double) block->cells[1][i];
      tally->total += (double) block->cells[1][i];
    }
  return TRUE;
}

static gboolean
read_threads (Tally *tally, const GbTable *table, const GbColumn *amount, GbRange range, GbFilter filter,
              GbBlockFunc func, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbSlice) slice = gb_slice_new_unchosen (tally->trace, table, range, filter, cancellable, error);

  return slice != NULL &&
         gb_pass_read (&(GbPass){ slice, .cancellable = cancellable },
                       (const GbColumn *const[]){ table->threads.thread, amount }, 2, func, tally, error);
}

/* The rows of the Thread Timeline are whole threads, so their CPU time in @range comes from another table. */
static char *
summarize_threads (const GbPlan *plan, GbTrace *trace, GbRange range, GCancellable *cancellable,
                   GError **error)
{
  const gboolean has_switches = gb_table_is_recorded (&gb_table_precise, trace);
  const GbTable *source = has_switches ? &gb_table_precise : &gb_table_sampled;
  const GbColumn *time =
    gb_table_find_column (source, has_switches ? "CPU Usage (in view)" : "Weight (in view)", NULL);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  Tally tally = { trace, .parts = parts };
  const gboolean is_read =
    read_threads (&tally, plan->table, NULL, range, gb_plan_get_filter (plan), add_threads, cancellable,
                  error) &&
    read_threads (&tally, source, time, range, (GbFilter){ 0 }, add_times, cancellable, error);

  gb_id_map_clear (&tally.threads);
  gb_id_map_clear (&tally.processes);
  if (!is_read)
    return NULL;

  g_autofree char *total = gb_format_duration ((gint64) tally.total);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s %s", _ ("CPU time"), total);
  g_array_sort (parts, compare_parts);
  for (guint i = 0; i < MIN (parts->len, MOST_NAMED) && g_array_index (parts, Part, i).amount > 0; i++)
    append_part (text, i,
                 gb_strings_get (gb_trace_get_strings (trace), g_array_index (parts, Part, i).process),
                 g_array_index (parts, Part, i).amount / tally.total);
  return g_string_free (text, FALSE);
}

char *
gb_range_summarize (const GbPlan *plan, GbTrace *trace, GbRange range, GCancellable *cancellable,
                    GError **error)
{
  if (plan->table == &gb_table_tracks &&
      (gb_table_is_recorded (&gb_table_precise, trace) || gb_table_is_recorded (&gb_table_sampled, trace)))
    return summarize_threads (plan, trace, range, cancellable, error);

  const GbColumn *column = choose_column (plan);
  const gboolean is_scaled = column != NULL && gb_column_is_share_of_computer (column, trace);
  g_auto (GbLayout) layout = { 0 };

  gb_layout_copy (&layout, &plan->layout);
  layout.n_fields = layout.first_graphed = layout.n_keys;
  if (column != NULL)
    gb_layout_add (&layout, column, GB_AGGREGATE_SUM);

  g_autoptr (GbSlice) slice =
    gb_slice_new_unchosen (trace, plan->table, range, gb_plan_get_filter (plan), cancellable, error);
  g_autoptr (GbPivot) pivot = slice != NULL ? gb_pivot_new (slice, &layout, cancellable, error) : NULL;

  if (pivot == NULL)
    return NULL;

  /* As in the table, the DPCs and interrupts on the idle thread are a part of Idle. */
  const double total = measure (pivot, pivot->root, GB_BUSY);
  const double in_idle = measure (pivot, pivot->root, GB_BUSY_ON_IDLE_THREAD);
  const guint32 divisor = is_time_share (column) ? MAX (gb_trace_get_coverage (trace)->n_cpus, 1) : 1;
  g_autofree char *amount = is_scaled ? format_share (slice, total) : format_amount (column, total / divisor);
  g_autofree char *idle_amount = is_scaled ? format_share (slice, in_idle) : format_amount (column, in_idle);
  g_autoptr (GString) text = g_string_new (NULL);

  g_autofree char *sum = column == NULL
                           ? g_strdup_printf (ngettext ("%s row", "%s rows", (gulong) total), amount)
                           : g_strjoin (" ",
                                        is_time_share (column)              ? _ ("Time")
                                        : column->type == GB_TYPE_CPU_SHARE ? _ ("CPU time")
                                                                            : column->name,
                                        amount, NULL);

  /* Translators: a column and its total, or a number of rows */
  g_string_printf (text, pivot->root->has_idle_rows || in_idle > 0 ? _ ("%s without idle") : "%s", sum);
  if (total > 0 && !pivot->root->holds_rows && !append_largest (text, pivot, total, cancellable, error))
    return NULL;
  if (in_idle > 0)
    g_string_append_printf (g_string_append (text, " · "), _ ("DPCs and interrupts in Idle: %s"),
                            idle_amount);
  return g_strdup (text->str);
}
