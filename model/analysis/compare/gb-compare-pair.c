#include "model/analysis/compare/gb-compare-pair.h"

#include <glib/gi18n.h>

#include "model/analysis/compare/gb-compare-columns.h"
#include "model/analysis/compare/gb-compare-symbols.h"

const char *
gb_side_get_name (GbSide side)
{
  return side == GB_SIDE_BASELINE ? "baseline" : "comparison";
}

const char *
gb_side_get_label (GbSide side)
{
  return side == GB_SIDE_BASELINE ? _ ("Baseline") : _ ("Comparison");
}

void
gb_compare_input_copy (GbCompareInput *to, const GbCompareInput *from)
{
  GbCompareInput old = *to;

  *to = *from;
  if (to->plan != NULL)
    {
      gb_plan_ref (to->plan);
      for (GbSide side = 0; side < GB_N_SIDES; side++)
        gb_trace_ref (to->traces[side]);
    }
  gb_compare_input_clear (&old);
}

void
gb_compare_input_clear (GbCompareInput *input)
{
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    g_clear_pointer (&input->traces[side], gb_trace_unref);
  g_clear_pointer (&input->plan, gb_plan_unref);
}

gboolean
gb_compare_input_equal (const GbCompareInput *a, const GbCompareInput *b)
{
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    if (a->traces[side] != b->traces[side] || !gb_range_equal (a->ranges[side], b->ranges[side]))
      return FALSE;
  return a->plan == b->plan && a->keeps_ids == b->keeps_ids;
}

typedef struct
{
  GHashTable *programs;
  gboolean folds_case;
} Listing;

static void
add_program (sqlite3_stmt *row, gpointer user_data)
{
  const Listing *listing = user_data;
  const char *name = gb_store_cell_text (row, 0);

  g_hash_table_add (listing->programs, listing->folds_case ? g_ascii_strdown (name, -1) : g_strdup (name));
  g_hash_table_add (listing->programs,
                    g_strdup_printf ("%s (%u)", name, (guint) sqlite3_column_int64 (row, 1)));
}

static gboolean
list_programs (GbComparePair *pair, GbSide side, GError **error)
{
  const GbRange range = pair->input.ranges[side];
  g_autofree char *sql = g_strdup_printf (
    "SELECT name, pid FROM process WHERE name <> '' AND (start_ns IS NULL OR start_ns < %" G_GINT64_FORMAT
    ") AND (end_ns IS NULL OR end_ns > %" G_GINT64_FORMAT ")",
    range.end_ns, range.start_ns);

  pair->programs[side] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return gb_store_select (gb_trace_get_store (pair->input.traces[side]), sql, add_program,
                          &(Listing){ pair->programs[side], pair->names[side].folds_case }, error);
}

double
gb_compare_pair_measure_length (const GbComparePair *pair, GbSide side)
{
  const GbCoverage *coverage = gb_trace_get_coverage (pair->input.traces[side]);
  const double recorded_ns = gb_coverage_measure (coverage, pair->input.ranges[side]) / coverage->n_cpus;

  return recorded_ns > 0 ? recorded_ns : (double) MAX (gb_range_length (pair->input.ranges[side]), 1);
}

gboolean
gb_compare_pair_has_program (const GbComparePair *pair, guint level, const char *match)
{
  static const GbLookup lookups[] = { GB_LOOKUP_THREAD_PROCESS, GB_LOOKUP_THREAD_PROCESS_NAME,
                                      GB_LOOKUP_PROCESS,        GB_LOOKUP_PROCESS_NAME,
                                      GB_LOOKUP_OWNER,          GB_LOOKUP_OWNER_NAME };

  for (gsize i = 0; i < G_N_ELEMENTS (lookups); i++)
    if (gb_column_uses_lookup (pair->layout.fields[level].column, lookups[i]))
      return g_hash_table_contains (pair->programs[GB_SIDE_BASELINE], match) &&
             g_hash_table_contains (pair->programs[GB_SIDE_COMPARISON], match);
  return FALSE;
}

static gboolean
add_side (GbComparePair *pair, GbSide side, GbTrace *trace, GCancellable *cancellable, GError **error)
{
  const GbCompareInput *input = &pair->input;
  GbFilter filter = gb_plan_get_filter (input->plan);

  /* A wait chain's thread is one of a single recording. */
  if (!input->plan->table->parameters_suit_any_trace &&
      gb_trace_get_store (input->traces[GB_SIDE_BASELINE]) !=
        gb_trace_get_store (input->traces[GB_SIDE_COMPARISON]))
    filter.parameters = NULL;

  g_autoptr (GbSlice) slice =
    gb_slice_new_unchosen (trace, input->plan->table, input->ranges[side], filter, cancellable, error);

  pair->pivots[side] = slice != NULL ? gb_pivot_new (slice, &pair->layout, cancellable, error) : NULL;
  return pair->pivots[side] != NULL && gb_pivot_check_keys (pair->pivots[side], cancellable, error) &&
         (input->keeps_ids ||
          gb_compare_names_load (&pair->names[side], trace, pair->thread_columns->len > 0, error)) &&
         list_programs (pair, side, error);
}

GbComparePair *
gb_compare_pair_new (const GbCompareInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbComparePair) pair = g_atomic_rc_box_new0 (GbComparePair);
  GbCompareInput aligned = { 0 };

  gb_compare_input_copy (&pair->input, input);
  gb_compare_input_copy (&aligned, input);
  pair->thread_columns = g_ptr_array_new_with_free_func (g_free);
  pair->notes = g_ptr_array_new_with_free_func (g_free);
  gb_compare_columns_choose (&pair->layout, &input->plan->layout, input->plan->table, input->keeps_ids,
                             pair->thread_columns, pair->notes);

  gboolean needs_symbols = gb_layout_needs_symbols (&pair->layout) || pair->thread_columns->len > 0;
  gboolean is_done = !needs_symbols || gb_compare_symbols_align (aligned.traces, pair->notes, error);

  for (GbSide side = 0; is_done && side < GB_N_SIDES; side++)
    is_done = add_side (pair, side, aligned.traces[side], cancellable, error);
  gb_compare_input_clear (&aligned);
  return is_done ? g_steal_pointer (&pair) : NULL;
}

GbComparePair *
gb_compare_pair_ref (GbComparePair *pair)
{
  return g_atomic_rc_box_acquire (pair);
}

static void
clear_pair (gpointer data)
{
  GbComparePair *pair = data;

  for (GbSide side = 0; side < GB_N_SIDES; side++)
    {
      g_clear_pointer (&pair->pivots[side], gb_pivot_unref);
      gb_compare_names_clear (&pair->names[side]);
      g_clear_pointer (&pair->programs[side], g_hash_table_unref);
    }
  g_ptr_array_unref (pair->notes);
  g_ptr_array_unref (pair->thread_columns);
  gb_layout_clear (&pair->layout);
  gb_compare_input_clear (&pair->input);
}

void
gb_compare_pair_unref (GbComparePair *pair)
{
  g_atomic_rc_box_release_full (pair, clear_pair);
}

void
gb_compare_pair_name_node (const GbComparePair *pair, GbSide side, const GbNode *node, GString *name,
                           GString *match)
{
  gboolean is_thread = g_ptr_array_find (pair->thread_columns, pair->layout.fields[node->level].column, NULL);

  gb_compare_names_get (&pair->names[side], pair->pivots[side], node, is_thread, name, match);
}
