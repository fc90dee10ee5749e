#include "model/base/gb-hash.h"
#include "model/base/gb-sort.h"
#include "model/engine/gb-groups-private.h"

/* Whoever opens groups one by one would pay a pass for each. So a split also takes other groups with up to so
 * many rows: at first few, and four times as many with each further split by that key. */
#define FEWEST_SPARE_ROWS GB_CHUNK_ROWS
#define MOST_SPARE_ROWS (16 * GB_CHUNK_ROWS)
#define FETCH_DISTANCE 16

static void
add_measures (GbGroups *groups, const GbMeasure *measures)
{
  for (guint i = 0; i < groups->n_measures; i++)
    {
      GbGroupMeasure *own = &groups->measures[i];
      guint twin = 0;

      while (!gb_measure_is_twin (&measures[twin], &measures[i]))
        twin++;
      if (twin < i)
        *own =
          (GbGroupMeasure){ measures[i], groups->measures[twin].partial, TRUE, groups->measures[twin].kept };
      else
        *own = (GbGroupMeasure){ measures[i],
                                 gb_measure_counts_rows (&measures[i]) ? -1 : (gint) groups->n_partials++,
                                 FALSE,
                                 { g_array_new (FALSE, FALSE, sizeof (GbTimedCell)),
                                   g_array_new (FALSE, FALSE, sizeof (guint32)) } };
    }
}

static gboolean
split_listed (GbGroups *groups, const guint32 *ids, guint32 count, guint level, GCancellable *cancellable,
              GError **error)
{
  g_auto (GbLabels) parents = { 0 };

  gb_labels_init (&parents, groups);
  for (guint32 i = 0; i < count; i++)
    gb_labels_set (&parents, ids[i], ids[i]);
  return gb_groups_add_split (groups, &parents, ids, count, level, cancellable, error);
}

static GbGroups *
new_unsplit (GbSlice *slice, const GbGroupKey *keys, guint n_keys, const GbMeasure *measures,
             guint n_measures)
{
  GbGroups *groups = g_new (GbGroups, 1);

  *groups =
    (GbGroups){ gb_slice_ref (slice),
                g_memdup2 (keys, n_keys * sizeof *keys),
                g_new (const GbColumn *, n_keys + 1),
                n_keys,
                g_new (GbGroupMeasure, n_measures + 1),
                n_measures,
                .tops = g_new0 (GbGroup, GB_N_TOP_GROUPS + 1),
                .all = g_ptr_array_new (),
                .splits = g_array_new (FALSE, FALSE, sizeof (GbSplit)),
                .children = g_array_sized_new (FALSE, FALSE, sizeof (guint32), 1),
                .common_cells = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref),
                .spare_rows = g_new0 (guint32, n_keys) };
  groups->steps[0] = slice->table->idle;
  for (guint i = 0; i < n_keys; i++)
    groups->steps[i + 1] = keys[i].column;
  add_measures (groups, measures);
  for (guint32 id = 0; id <= GB_N_TOP_GROUPS; id++)
    {
      groups->tops[id].idleness = MAX (id, 1) - 1;
      g_ptr_array_add (groups->all, &groups->tops[id]);
    }
  return groups;
}

GbGroups *
gb_groups_new (GbSlice *slice, const GbGroupKey *keys, guint n_keys, const GbMeasure *measures,
               guint n_measures, GCancellable *cancellable, GError **error)
{
  static const guint32 tops[GB_N_TOP_GROUPS] = { 1, 2, 3 };
  GbGroups *groups = new_unsplit (slice, keys, n_keys, measures, n_measures);
  const guint n_thread_keys = gb_groups_count_thread_keys (groups);
  GbGroups *by_thread = n_thread_keys > 0 ? new_unsplit (slice, &(GbGroupKey){ slice->table->threads.thread },
                                                         1, measures, n_measures)
                                          : NULL;

  if (!split_listed (by_thread != NULL ? by_thread : groups, tops, GB_N_TOP_GROUPS, 0, cancellable, error) ||
      (by_thread != NULL && !gb_groups_add_by_thread (groups, by_thread, n_thread_keys, error)))
    g_clear_pointer (&groups, gb_groups_free);
  g_clear_pointer (&by_thread, gb_groups_free);
  return groups;
}

void
gb_groups_free (GbGroups *groups)
{
  for (guint i = 0; i < groups->splits->len; i++)
    gb_group_table_clear (&g_array_index (groups->splits, GbSplit, i).table);
  for (guint i = 0; i < groups->n_measures; i++)
    if (!groups->measures[i].is_twin)
      {
        g_array_unref (groups->measures[i].kept.cells);
        g_array_unref (groups->measures[i].kept.order);
      }
  g_array_unref (groups->splits);
  g_array_unref (groups->children);
  g_ptr_array_unref (groups->all);
  g_hash_table_unref (groups->common_cells);
  g_free (groups->spare_rows);
  g_free (groups->tops);
  g_free (groups->measures);
  g_free (groups->steps);
  g_free (groups->keys);
  gb_slice_unref (groups->slice);
  g_free (groups);
}

guint32
gb_groups_count (const GbGroups *groups)
{
  return groups->all->len;
}

GbGroup *const *
gb_groups_list (const GbGroups *groups)
{
  return (GbGroup *const *) groups->all->pdata;
}

const guint32 *
gb_groups_get_children (const GbGroups *groups, const GbGroup *group)
{
  return &g_array_index (groups->children, guint32, group->first_child);
}

guint64
gb_groups_identify (const GbGroups *groups, guint32 id)
{
  const GbGroup *group = gb_groups_list (groups)[id];

  return id > GB_N_TOP_GROUPS
           ? gb_hash (&group->key, sizeof group->key, gb_groups_identify (groups, group->parent))
           : id;
}

guint64
gb_groups_identify_keys (const GbGroups *groups, guint n_keys, guint64 seed)
{
  /* A chunk has nearly as many stacks as rows, so a summary by stack would spare nothing. */
  for (guint i = 0; i < groups->n_keys; i++)
    if (groups->keys[i].walker != NULL ||
        (i < n_keys && groups->keys[i].column != NULL && groups->keys[i].column->type == GB_TYPE_TREE))
      return 0;
  for (guint i = 0; i < n_keys; i++)
    seed = gb_column_identify (groups->keys[i].column, seed);
  return seed;
}

static GArray *
list_level (const GbGroups *groups, guint level)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < groups->splits->len; i++)
    {
      const GbSplit *split = &g_array_index (groups->splits, GbSplit, i);

      for (guint32 id = split->first_id; split->level == level && id < split->first_id + split->table.count;
           id++)
        g_array_append_val (ids, id);
    }
  return ids;
}

/* The largest first, as those are the likeliest to be opened. */
static void
add_spare_groups (GbGroups *groups, GArray *ids, const guint8 *is_listed, guint level)
{
  g_autoptr (GArray) peers = list_level (groups, level);
  g_autoptr (GArray) others = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) sizes = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint32 n_spare = groups->spare_rows[level] =
    CLAMP (4 * groups->spare_rows[level], FEWEST_SPARE_ROWS, MOST_SPARE_ROWS);
  GbGroup *const *all = gb_groups_list (groups);

  for (guint i = 0; i < peers->len; i++)
    {
      const guint32 id = g_array_index (peers, guint32, i);

      if (all[id]->split == 0 && !is_listed[id] && all[id]->n_rows <= n_spare)
        {
          g_array_append_val (others, id);
          g_array_append_vals (sizes, &(guint64){ all[id]->n_rows }, 1);
        }
    }
  gb_sort_by_key ((gpointer) sizes->data, (gpointer) others->data, others->len);
  for (guint i = others->len; i-- > 0;)
    if (g_array_index (sizes, guint64, i) <= n_spare)
      {
        n_spare -= g_array_index (sizes, guint64, i);
        g_array_append_val (ids, g_array_index (others, guint32, i));
      }
}

gboolean
gb_groups_split (GbGroups *groups, const guint32 *ids, guint32 count, guint level, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GArray) wanted = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < count; i++)
    if (gb_groups_list (groups)[ids[i]]->split == 0)
      g_array_append_val (wanted, ids[i]);
  if (wanted->len == 0)
    return TRUE;

  g_autofree guint8 *is_listed = g_malloc0 (gb_groups_count (groups));

  for (guint i = 0; i < wanted->len; i++)
    is_listed[g_array_index (wanted, guint32, i)] = TRUE;
  /* Which groups are spare changes with the zoom, and then no summary would serve again. */
  if (gb_groups_identify_keys (groups, level + 2, groups->slice->identity) == 0)
    add_spare_groups (groups, wanted, is_listed, level);
  return split_listed (groups, (gconstpointer) wanted->data, wanted->len, level + 1, cancellable, error);
}

GArray *
gb_groups_split_all (GbGroups *groups, GCancellable *cancellable, GError **error)
{
  for (guint level = 0; level + 1 < groups->n_keys; level++)
    {
      g_autoptr (GArray) ids = list_level (groups, level);

      if (!gb_groups_split (groups, (gconstpointer) ids->data, ids->len, level, cancellable, error))
        return NULL;
    }
  return list_level (groups, groups->n_keys - 1);
}

static GbValue
compute_from_cells (const GbGroups *groups, const GbGroupMeasure *own, const guint32 *ids, guint32 count,
                    gboolean with_idle)
{
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < count; i++)
    {
      const GbGroup *group = gb_groups_list (groups)[ids[i]];
      const GbPartial *stretch = &group->partials[own->partial];

      if (stretch->n_cells > 0 && (with_idle || group->idleness != GB_IDLE))
        g_array_append_vals (places, &g_array_index (own->kept.order, guint32, (gsize) stretch->amount),
                             stretch->n_cells);
    }
  return gb_measure_compute (&own->measure, (gconstpointer) own->kept.cells->data,
                             (gconstpointer) places->data, places->len);
}

void
gb_groups_merge (const GbGroups *groups, guint measure, guint32 id, GbPartial *total)
{
  const GbGroupMeasure *own = &groups->measures[measure];
  const GbGroup *group = groups->all->pdata[id];

  if (own->partial >= 0)
    gb_measure_merge (&own->measure, total, &group->partials[own->partial]);
  else
    *total = (GbPartial){ total->amount + group->n_rows, total->n_cells + group->n_rows };
}

void
gb_groups_list_cells (const GbGroups *groups, guint measure, guint32 id, GArray *cells)
{
  const GbGroupMeasure *own = &groups->measures[measure];
  const GbPartial *stretch = &gb_groups_list (groups)[id]->partials[own->partial];

  for (gsize i = 0; i < stretch->n_cells; i++)
    g_array_append_val (
      cells, g_array_index (own->kept.cells, GbTimedCell,
                            g_array_index (own->kept.order, guint32, (gsize) stretch->amount + i)));
}

GbValue
gb_groups_measure (const GbGroups *groups, guint measure, const guint32 *ids, guint32 count,
                   gboolean with_idle)
{
  const GbGroupMeasure *own = &groups->measures[measure];
  GbGroup *const *all = gb_groups_list (groups);
  GbPartial total = { 0 };

  if (!gb_measure_can_merge (&own->measure))
    return compute_from_cells (groups, own, ids, count, with_idle);
  for (guint32 i = 0; i < count; i++)
    {
      __builtin_prefetch (all[ids[MIN (i + FETCH_DISTANCE, count - 1)]]);
      if (with_idle || all[ids[i]]->idleness != GB_IDLE)
        gb_groups_merge (groups, measure, ids[i], &total);
    }
  return gb_measure_finish (&own->measure, &total);
}
