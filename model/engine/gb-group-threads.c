/* Keys such as the process and the thread's id all follow from a row's thread. So one pass groups by thread,
 * and the groups of all those keys are added up from its result. */
#include "model/engine/gb-groups-private.h"

/* With more, the groups cost more than the passes that they spare. */
#define MOST_THREADS 16384
#define MOST_PARTIALS 3

static gboolean
follows_from (const GbGroupKey *key, const GbColumn *thread)
{
  return key->column != NULL && key->column->type != GB_TYPE_TREE &&
         gb_column_shares_source (key->column, thread);
}

guint
gb_groups_count_thread_keys (const GbGroups *groups)
{
  const GbSlice *slice = groups->slice;
  const GbColumn *thread = slice->table->threads.thread;
  guint count = 0;

  /* Summaries of chunks would be too large with a group for each thread. */
  if (thread == NULL || thread->stored == NULL || thread->lookups[0] != GB_LOOKUP_NONE ||
      gb_trace_get_info (slice->trace)->n_threads > MOST_THREADS || groups->n_partials > MOST_PARTIALS ||
      slice->identity != 0)
    return 0;
  for (guint i = 0; i < groups->n_measures; i++)
    if (!gb_measure_can_merge (&groups->measures[i].measure))
      return 0;
  for (guint i = 0; i < groups->n_keys; i++)
    if (groups->keys[i].walker != NULL)
      return 0;
  while (count < groups->n_keys && follows_from (&groups->keys[count], thread))
    count++;
  return count > 1 ? count : 0;
}

gboolean
gb_groups_add_by_thread (GbGroups *groups, const GbGroups *by_thread, guint n_keys, GError **error)
{
  const GbSlice *slice = groups->slice;
  const GbGroupTable *threads = &g_array_index (by_thread->splits, GbSplit, 0).table;
  g_autofree guint32 *owners = g_new (guint32, threads->count + 1); /* each one's group by the last key */
  g_autofree guint32 *parents = g_new (guint32, threads->count + GB_N_TOP_GROUPS);
  g_autofree gint64 *keys = g_new (gint64, threads->count + 1);
  g_auto (GbBatch) batch = { 0 };
  guint32 first_parent = 1;

  gb_batch_init (&batch, slice->trace, slice->table, slice->source, slice->range);
  for (guint32 i = 0; i < threads->count; i++)
    owners[i] = gb_group_table_get (threads, i)->parent;
  for (guint level = 0; level < n_keys; level++)
    {
      const guint32 first_id = gb_groups_count (groups);
      GbGroupTable table;

      for (guint32 i = 0; i < threads->count; i++)
        keys[i] = gb_group_table_get (threads, i)->key;
      gb_batch_map (&batch, groups->keys[level].column, keys, threads->count);
      gb_group_table_init (&table, groups->n_partials);
      gb_group_table_reserve (&table, threads->count);
      for (guint32 i = 0; i < threads->count; i++)
        {
          const guint32 index = gb_group_table_add (&table, owners[i], keys[i]);

          gb_groups_add_up (groups, gb_group_table_get (&table, index), gb_group_table_get (threads, i));
          owners[i] = first_id + index;
        }
      for (guint32 id = first_parent; id < first_id; id++)
        parents[id - first_parent] = id;
      gb_groups_link_children (groups, &table, parents, first_id - first_parent, level);
      first_parent = first_id;
    }
  return gb_batch_check (&batch, error);
}
