#include "model/charts/gb-series-rows.h"

#include "model/base/gb-sort.h"

static guint
count_ancestors (const GbNode *node)
{
  guint count = 0;

  while ((node = node->parent) != NULL)
    count++;
  return count;
}

static int
compare_outermost_first (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (count_ancestors (((const GbCharted *) a)->node),
                     count_ancestors (((const GbCharted *) b)->node));
}

static void
init_empty (GbSeriesRows *rows, const GbPivot *pivot, guint32 n_series)
{
  *rows = (GbSeriesRows){ pivot, n_series,
                          .firsts = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), 2),
                          .targets = g_array_sized_new (FALSE, FALSE, sizeof (guint32), 1) };
  gb_labels_init (&rows->labels, pivot->groups);
}

/* Returns the label of the series that were added since the last one. */
static guint32
end_label (const GbSeriesRows *rows)
{
  return g_array_append_val (rows->firsts, rows->targets->len)->len - 2;
}

/* Adds the series of @outer, which may be 0, and that of @own if it charts such rows. */
static guint32
add_label (const GbSeriesRows *rows, guint32 outer, const GbCharted *own, gboolean is_idle)
{
  const gboolean is_charted = !is_idle || !own->node->has_work;

  for (guint i = g_array_index (rows->firsts, guint32, outer);
       i < g_array_index (rows->firsts, guint32, outer + 1); i++)
    {
      const guint32 series = g_array_index (rows->targets, guint32, i);

      if (!is_charted || series != own->series)
        g_array_append_val (rows->targets, series);
    }
  if (is_charted)
    g_array_append_val (rows->targets, own->series);
  return end_label (rows);
}

void
gb_series_rows_init (GbSeriesRows *rows, const GbPivot *pivot, GArray *charted, guint32 n_series,
                     gboolean is_stacked)
{
  GbGroup *const *all = gb_groups_list (pivot->groups);
  g_auto (GbIdMap) labels = { 0 }; /* by node; that of its idle rows is the next */

  init_empty (rows, pivot, n_series);
  g_array_sort (charted, compare_outermost_first);
  for (guint i = 0; i < charted->len; i++)
    {
      const GbCharted *own = &g_array_index (charted, GbCharted, i);
      guint32 outer = 0;

      for (const GbNode *above = own->node->parent; above != NULL && outer == 0; above = above->parent)
        outer = gb_id_map_get (&labels, (guintptr) above);

      const gboolean inherits = outer != 0 && !is_stacked;
      const guint32 label = add_label (rows, inherits ? outer : 0, own, FALSE);
      const guint32 idle_label = add_label (rows, inherits ? outer + 1 : 0, own, TRUE);

      *gb_id_map_slot (&labels, (guintptr) own->node) = label;
      for (const guint32 *id = own->node->groups; id < own->node->groups + own->node->n_groups; id++)
        if (all[*id]->idleness != GB_IDLE)
          gb_labels_set (&rows->labels, *id, label);
        else if (outer != 0 || !own->node->has_work)
          gb_labels_set (&rows->labels, *id, idle_label);
    }
}

void
gb_series_rows_init_whole (GbSeriesRows *rows, const GbPivot *pivot)
{
  init_empty (rows, pivot, 1);
  g_array_append_vals (rows->targets, &(guint32){ 0 }, 1);
  gb_node_label_rows (pivot->root, &rows->labels, end_label (rows));
}

void
gb_series_rows_clear (GbSeriesRows *rows)
{
  gb_labels_clear (&rows->labels);
  g_clear_pointer (&rows->firsts, g_array_unref);
  g_clear_pointer (&rows->targets, g_array_unref);
}
