/* Finds whether the rows of a group agree in a column. */
#include "model/engine/gb-groups-private.h"

typedef enum
{
  SEEN_NONE,
  SEEN_ONE,
  SEEN_SEVERAL
} Seen;

typedef struct
{
  gint64 cell;
  Seen seen;
} Common;

static inline void
merge (Common *total, Common part)
{
  if (total->seen == SEEN_NONE)
    *total = part;
  else if (part.seen == SEEN_SEVERAL || (part.seen == SEEN_ONE && part.cell != total->cell))
    total->seen = SEEN_SEVERAL;
}

static gboolean
add_block (const GbBlock *block, gpointer user_data)
{
  Common *all = user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    merge (&all[block->labels[i]], (Common){ block->cells[0][i], SEEN_ONE });
  return TRUE;
}

static GArray *
compare_cells (const GbGroups *groups, const GbColumn *column)
{
  GArray *found = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Common)), gb_groups_count (groups));
  Common *all = (gpointer) found->data;
  g_auto (GbLabels) labels = { 0 };

  gb_labels_init (&labels, groups);
  gb_labels_set_ids (&labels);
  if (!gb_pass_read (&(GbPass){ groups->slice, &labels.labeler }, &column, 1, add_block, all, NULL))
    memset (all, 0, found->len * sizeof (Common));
  for (guint32 id = found->len; id-- > 1;)
    merge (&all[gb_groups_list (groups)[id]->parent], all[id]);
  return found;
}

gboolean
gb_groups_find_common_cell (GbGroups *groups, const GbColumn *column, const guint32 *ids, guint32 count,
                            gint64 *cell)
{
  GArray *found = g_hash_table_lookup (groups->common_cells, column);
  Common total = { GB_NULL };

  for (guint32 i = 0; i < count && total.seen != SEEN_SEVERAL; i++)
    {
      if (found == NULL || ids[i] >= found->len)
        g_hash_table_insert (groups->common_cells, (gpointer) column, found = compare_cells (groups, column));
      merge (&total, g_array_index (found, Common, ids[i]));
    }
  *cell = total.cell;
  return total.seen == SEEN_ONE;
}
