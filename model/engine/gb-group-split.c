/* The pass that makes groups: each thread groups one chunk in a table of its own, which is then merged. */
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-sort.h"
#include "model/engine/gb-groups-private.h"

/* In a large table, slots are fetched this many groups before they are needed. */
#define FETCH_DISTANCE 16

typedef struct
{
  GbTimedCell cell;
  guint32 group;
  guint32 measure;
} LocalCell;

typedef struct
{
  GbGroupTable table;
  GArray *cells;
  GArray *merged; /* the index of each group in the pass's table */
  guint32 places[GB_BLOCK_ROWS];
} Local;

typedef struct
{
  GbGroups *groups;
  guint level;
  GbGroupTable table;
  GArray **owners; /* for each measure that cannot merge, the group of each of its new cells */
  GbIdMap seen;    /* the cells of unique counts, by a hash with their group */
  Local *locals[GB_MAX_THREADS];
} Splitting;

static void
keep_cells (Local *local, GbBatch *batch, const GbMeasure *measure, guint index)
{
  const gboolean is_peak = measure->aggregate == GB_AGGREGATE_PEAK;
  const GbSpan span = gb_table_get_span (batch->table, measure->column);
  const gint64 *cells = gb_batch_get (batch, measure->column);
  const gint64 *starts = is_peak ? gb_batch_get (batch, span.start) : cells;
  const gint64 *ends = is_peak ? gb_batch_get (batch, span.end) : cells;
  const guint start = local->cells->len;
  LocalCell *first =
    &g_array_index (g_array_set_size (local->cells, start + batch->n_rows), LocalCell, start);
  guint count = 0;

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      first[count] = (LocalCell){ { cells[i], { starts[i], ends[i] } }, local->places[i], index };
      count += cells[i] != GB_NULL && (!is_peak || cells[i] != 0);
    }
  g_array_set_size (local->cells, start + count);
}

static void
add_rows (GbBatch *batch, const guint32 *parents, guint thread, gpointer user_data)
{
  Splitting *splitting = user_data;
  const GbGroups *groups = splitting->groups;
  const GbColumn *column = groups->keys[splitting->level].column;
  const gint64 *keys = column != NULL ? gb_batch_get (batch, column) : NULL;
  Local *local = splitting->locals[thread];

  if (local == NULL)
    {
      local = splitting->locals[thread] = g_new (Local, 1);
      local->cells = g_array_new (FALSE, FALSE, sizeof (LocalCell));
      local->merged = g_array_new (FALSE, FALSE, sizeof (guint32));
      gb_group_table_init (&local->table, groups->n_partials);
    }
  gb_group_table_reserve (&local->table, batch->n_rows);

  GbGroupTable table = local->table;

  for (guint32 i = 0, n_rows = batch->n_rows; i < n_rows; i++)
    {
      const guint32 place = gb_group_table_add (&table, parents[i], keys != NULL ? keys[i] : GB_NULL);
      GbGroup *group = gb_group_table_get (&table, place);

      local->places[i] = place;
      if (group->n_rows++ == 0)
        group->first_row = gb_batch_get_row (batch, i);
    }
  local->table = table;
  for (guint i = 0; i < groups->n_measures; i++)
    {
      const GbGroupMeasure *own = &groups->measures[i];

      if (own->partial < 0 || own->is_twin)
        continue;
      if (gb_measure_can_merge (&own->measure))
        gb_measure_add (&own->measure, gb_batch_get (batch, own->measure.column), local->places,
                        batch->n_rows, &gb_group_table_get (&table, 0)->partials[own->partial],
                        table.group_bytes);
      else
        keep_cells (local, batch, &own->measure, i);
    }
}

static void
merge_cells (Splitting *splitting, Local *local)
{
  for (guint i = 0; i < local->cells->len; i++)
    {
      const LocalCell *cell = &g_array_index (local->cells, LocalCell, i);
      const GbGroupMeasure *own = &splitting->groups->measures[cell->measure];
      const guint32 group = g_array_index (local->merged, guint32, cell->group);

      if (own->measure.aggregate == GB_AGGREGATE_UNIQUE)
        {
          const gint64 identity[] = { cell->cell.cell, (gint64) gb_id_pair (group, cell->measure) };
          guint32 *is_seen = gb_id_map_slot (&splitting->seen, gb_hash (identity, sizeof identity, 0));

          if (*is_seen)
            continue;
          *is_seen = TRUE;
        }
      g_array_append_val (own->kept.cells, cell->cell);
      g_array_append_val (splitting->owners[cell->measure], group);
    }
  g_array_set_size (local->cells, 0);
}

static gboolean
merge_local (guint thread, gpointer user_data)
{
  Splitting *splitting = user_data;
  const GbGroups *groups = splitting->groups;
  Local *local = splitting->locals[thread];
  GbGroupTable *table = &splitting->table;
  guint32 *merged = (gpointer) g_array_set_size (local->merged, local->table.count)->data;

  gb_group_table_reserve (table, local->table.count);
  for (guint32 i = 0; i < local->table.count; i++)
    {
      const GbGroup *later =
        gb_group_table_get (&local->table, MIN (i + FETCH_DISTANCE, local->table.count - 1));
      const GbGroup *part = gb_group_table_get (&local->table, i);

      __builtin_prefetch (&table->slots[gb_group_hash (later->parent, later->key) & table->mask]);
      merged[i] = gb_group_table_add (table, part->parent, part->key);

      GbGroup *total = gb_group_table_get (table, merged[i]);

      if (total->n_rows == 0)
        {
          memcpy (total, part, table->group_bytes);
          continue;
        }
      total->n_rows += part->n_rows;
      for (const GbGroupMeasure *own = groups->measures; own < groups->measures + groups->n_measures; own++)
        if (own->partial >= 0 && !own->is_twin)
          gb_measure_merge (&own->measure, &total->partials[own->partial], &part->partials[own->partial]);
    }
  merge_cells (splitting, local);
  gb_group_table_empty (&local->table);
  return TRUE;
}

/* Gives each group the stretch of its kept cells. */
static void
order_cells (const GbGroupTable *table, const GbGroupMeasure *own, const GArray *owners)
{
  const guint32 first_cell = own->kept.cells->len - owners->len;
  guint32 end = own->kept.order->len;
  guint32 *order = (gpointer) g_array_set_size (own->kept.order, end + owners->len)->data;

  for (guint i = 0; i < owners->len; i++)
    gb_group_table_get (table, g_array_index (owners, guint32, i))->partials[own->partial].n_cells++;
  for (guint32 i = 0; i < table->count; i++)
    {
      GbPartial *stretch = &gb_group_table_get (table, i)->partials[own->partial];

      stretch->amount = end += stretch->n_cells;
    }
  for (guint i = 0; i < owners->len; i++)
    order[--gb_group_table_get (table, g_array_index (owners, guint32, i))->partials[own->partial].amount] =
      first_cell + i;
}

/* Takes @table. */
static void
link_children (GbGroups *groups, const GbGroupTable *table, const guint32 *parents, guint32 n_parents,
               guint level)
{
  const GbSplit split = { *table, groups->all->len, level };
  guint32 end = groups->children->len;
  guint32 *children = (gpointer) g_array_set_size (groups->children, end + table->count)->data;

  g_array_append_val (groups->splits, split);
  g_ptr_array_set_size (groups->all, (gint) (split.first_id + table->count));

  GbGroup **all = (GbGroup **) groups->all->pdata;

  for (guint32 i = 0; i < table->count; i++)
    {
      GbGroup *group = all[split.first_id + i] = gb_group_table_get (table, i);

      group->idleness = all[group->parent]->idleness;
      all[group->parent]->n_children++;
    }
  for (guint32 i = 0; i < n_parents; i++)
    {
      all[parents[i]]->split = groups->splits->len;
      all[parents[i]]->first_child = end += all[parents[i]]->n_children;
    }
  for (guint32 i = table->count; i-- > 0;)
    children[--all[gb_group_table_get (table, i)->parent]->first_child] = split.first_id + i;
}

gboolean
gb_groups_add_split (GbGroups *groups, const GbLabels *parents, const guint32 *ids, guint32 count,
                     guint level, GCancellable *cancellable, GError **error)
{
  g_autofree GArray **owners = g_new (GArray *, groups->n_measures + 1);
  Splitting splitting = { groups, level, .owners = owners };

  gb_group_table_init (&splitting.table, groups->n_partials);
  for (guint i = 0; i < groups->n_measures; i++)
    owners[i] = g_array_new (FALSE, FALSE, sizeof (guint32));

  const gboolean is_whole =
    gb_pass_run (&(GbPass){ groups->slice, &parents->labeler, .cancellable = cancellable }, add_rows,
                 merge_local, &splitting, error);

  gb_id_map_clear (&splitting.seen);
  for (Local **local = splitting.locals; local < splitting.locals + GB_MAX_THREADS; local++)
    if (*local != NULL)
      {
        gb_group_table_clear (&(*local)->table);
        g_array_unref ((*local)->cells);
        g_array_unref ((*local)->merged);
        g_free (*local);
      }
  for (guint i = 0; i < groups->n_measures; i++)
    {
      if (is_whole && owners[i]->len > 0)
        order_cells (&splitting.table, &groups->measures[i], owners[i]);
      g_array_unref (owners[i]);
    }
  if (is_whole)
    link_children (groups, &splitting.table, ids, count, level);
  else
    gb_group_table_clear (&splitting.table);
  return is_whole;
}
