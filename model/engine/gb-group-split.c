/* The pass that makes groups: each thread groups one chunk in a table of its own, which is then merged. */
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-sort.h"
#include "model/engine/gb-accumulator.h"
#include "model/engine/gb-groups-private.h"

/* In a large table, slots are fetched this many groups before they are needed. */
#define FETCH_DISTANCE 16

typedef struct
{
  GbTimedCell cell;
  guint32 group;
  guint32 measure;
} LocalCell;

/* One thread's groups of one chunk. A row's place is 1 + the index of its group. */
typedef struct
{
  GbGroupTable table;
  GbAccumulator *accumulators; /* for each measure */
  GArray *counts;              /* of the rows at each place */
  guint32 n_settled;           /* groups that have their first row */
  GArray *cells;
  GArray *merged; /* the hash of each group, and then its index in the pass's table */
  GbBatch few;    /* some rows of a block */
  GbKeyMemo *memos;
  GbKeyMemo *last_memo; /* which leads to places */
} Local;

typedef struct
{
  GbGroups *groups;
  const GbLabels *parents;
  guint level;
  GbGroupTable table;
  GArray **owners;    /* for each measure that cannot merge, the group of each of its new cells */
  GbIdMap seen;       /* the cells of unique counts, by a hash with their group */
  GbIdMap parent_ids; /* by identity, if there are summaries */
  Local *locals[GB_MAX_THREADS];
} Splitting;

static void
keep_cells (const Local *local, GbBatch *batch, const guint32 *places, const GbMeasure *measure, guint index)
{
  const gboolean is_peak = measure->aggregate == GB_AGGREGATE_PEAK;
  const gboolean is_weighted = measure->aggregate == GB_AGGREGATE_WEIGHTED;
  const GbSpan span = gb_table_get_span (batch->table, measure->column);
  const gint64 *cells = gb_batch_get (batch, measure->column);
  const gint64 *starts = is_peak || is_weighted ? gb_batch_get (batch, span.start) : cells;
  const gint64 *ends = is_peak || is_weighted ? gb_batch_get (batch, span.end) : cells;
  const guint start = local->cells->len;
  LocalCell *first =
    &g_array_index (g_array_set_size (local->cells, start + batch->n_rows), LocalCell, start);
  guint count = 0;

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      first[count] = (LocalCell){ { cells[i], { starts[i], ends[i] } }, places[i] - 1, index };
      if (is_weighted)
        first[count].cell.span = gb_range_intersect (first[count].cell.span, gb_batch_get_range (batch));
      count += places[i] != 0 && cells[i] != GB_NULL && (!is_peak || cells[i] != 0);
    }
  g_array_set_size (local->cells, start + count);
}

static Local *
get_local (Splitting *splitting, guint thread)
{
  const GbGroups *groups = splitting->groups;
  Local *local = splitting->locals[thread];

  if (local != NULL)
    return local;
  local = splitting->locals[thread] = g_new (Local, 1);
  *local = (Local){ .accumulators = g_new0 (GbAccumulator, groups->n_measures + 1),
                    .counts = g_array_new (FALSE, TRUE, sizeof (guint32)),
                    .cells = g_array_new (FALSE, FALSE, sizeof (LocalCell)),
                    .merged = g_array_new (FALSE, FALSE, sizeof (guint32)),
                    .memos = gb_key_memos_new (splitting->level + 2) };
  gb_batch_init (&local->few, groups->slice->trace, groups->slice->table, groups->slice->source,
                 groups->slice->range);
  gb_batch_use_forest (&local->few, groups->slice->forest);
  gb_group_table_init (&local->table, groups->n_partials);
  for (guint i = 0; i < groups->n_measures; i++)
    if (groups->measures[i].partial >= 0 && !groups->measures[i].is_twin &&
        gb_measure_can_merge (&groups->measures[i].measure))
      local->accumulators[i].measure = &groups->measures[i].measure;
  return local;
}

static void
free_local (Local *local, guint n_measures)
{
  for (guint i = 0; i < n_measures; i++)
    gb_accumulator_clear (&local->accumulators[i]);
  gb_group_table_clear (&local->table);
  gb_batch_clear (&local->few);
  g_array_unref (local->counts);
  g_array_unref (local->cells);
  g_array_unref (local->merged);
  g_free (local->accumulators);
  g_free (local->memos);
  g_free (local);
}

static void
find_places (guint step, const gint64 *keys, guint32 *states, guint32 count, gpointer local)
{
  GbGroupTable table = ((Local *) local)->table;
  guint32 hashes[GB_BLOCK_ROWS + FETCH_DISTANCE];

  gb_group_table_reserve (&table, count);
  for (guint32 i = 0; i < count; i++)
    hashes[i] = gb_group_hash (states[i], keys[i]);
  memset (hashes + count, 0, FETCH_DISTANCE * sizeof *hashes);
  for (guint32 i = 0; i < count; i++)
    {
      gb_group_table_prefetch (&table, hashes[i + FETCH_DISTANCE], hashes[i + FETCH_DISTANCE / 2]);
      if (states[i] != 0)
        states[i] = gb_group_table_add_hashed (&table, hashes[i], states[i], keys[i]) + 1;
    }
  ((Local *) local)->table = table;
}

static void
count_rows (Local *local, const GbBatch *batch, const guint32 *places)
{
  guint32 *counts = (gpointer) g_array_set_size (local->counts, local->table.count + 1)->data;

  for (guint32 i = 0, n_rows = batch->n_rows; i < n_rows; i++)
    counts[places[i]]++;
  /* New groups are numbered in the order of their first rows. */
  for (guint32 i = 0; local->n_settled < local->table.count && i < batch->n_rows; i++)
    if (places[i] > local->n_settled)
      gb_group_table_get (&local->table, local->n_settled++)->first_row = gb_batch_get_row (batch, i);
}

/* Most groups show after a few rows that they have no common cell, so the others' cells are never made. */
static void
accumulate (Local *local, GbAccumulator *accumulator, GbBatch *batch, const guint32 *places)
{
  guint16 indices[GB_BLOCK_ROWS + 1];
  guint32 few_places[GB_BLOCK_ROWS];

  gb_accumulator_reserve (accumulator, local->table.count + 1);

  const guint32 count = accumulator->are_decided != NULL
                          ? gb_accumulator_list_needed (accumulator, places, batch->n_rows, indices)
                          : 0;

  if (accumulator->are_decided == NULL || count > batch->n_rows / 3)
    gb_accumulator_add (accumulator, gb_batch_get (batch, accumulator->measure->column), places,
                        batch->n_rows);
  else if (count > 0)
    {
      for (guint32 i = 0; i < count; i++)
        few_places[i] = places[indices[i]];
      gb_batch_pick_from (&local->few, batch, indices, count);
      gb_accumulator_add (accumulator, gb_batch_get (&local->few, accumulator->measure->column), few_places,
                          count);
      if (batch->error == NULL)
        batch->error = g_steal_pointer (&local->few.error);
    }
}

static void
add_rows (GbBatch *batch, const guint32 *labels, guint thread, gpointer user_data)
{
  Splitting *splitting = user_data;
  const GbGroups *groups = splitting->groups;
  Local *local = get_local (splitting, thread);
  guint32 places[GB_BLOCK_ROWS];

  memcpy (places, labels, batch->n_rows * sizeof *places);
  local->last_memo = gb_labels_apply (splitting->parents, batch, places, local->memos, splitting->level + 2,
                                      find_places, local);
  if (gb_batch_thin_out (batch, places) == 0)
    return;
  count_rows (local, batch, places);
  for (guint i = 0; i < groups->n_measures; i++)
    {
      const GbGroupMeasure *own = &groups->measures[i];

      if (local->accumulators[i].measure != NULL)
        accumulate (local, &local->accumulators[i], batch, places);
      else if (own->partial >= 0 && !own->is_twin)
        keep_cells (local, batch, places, &own->measure, i);
    }
}

/* Moves what the rows have added into the groups. */
static void
settle_local (const GbGroups *groups, Local *local)
{
  for (guint32 place = 1; place < local->counts->len; place++)
    {
      GbGroup *group = gb_group_table_get (&local->table, place - 1);
      const guint32 n_rows = g_array_index (local->counts, guint32, place);

      group->n_rows += n_rows;
      for (guint i = 0; n_rows > 0 && i < groups->n_measures; i++)
        if (local->accumulators[i].measure != NULL)
          {
            const GbPartial part = gb_accumulator_take (&local->accumulators[i], place, n_rows);

            gb_measure_merge (local->accumulators[i].measure, &group->partials[groups->measures[i].partial],
                              &part);
          }
    }
  g_array_set_size (local->counts, 0);
}

static void
empty_local (Local *local)
{
  if (local->last_memo != NULL)
    gb_key_memo_empty (g_steal_pointer (&local->last_memo));
  gb_group_table_empty (&local->table);
  local->n_settled = 0;
}

/* The groups, and then the identity of each one's parent. */
static GBytes *
summarize (guint thread, gpointer user_data)
{
  const Splitting *splitting = user_data;
  Local *local = get_local (user_data, thread);
  const gsize count = local->table.count;
  char *summary = g_malloc (count * (local->table.group_bytes + sizeof (guint64)) + 1);
  guint64 *parents = (gpointer) (summary + count * local->table.group_bytes);

  settle_local (splitting->groups, local);
  for (guint32 i = 0; i < count; i++)
    {
      memcpy (summary + i * local->table.group_bytes, gb_group_table_get (&local->table, i),
              local->table.group_bytes);
      parents[i] = gb_groups_identify (splitting->groups, gb_group_table_get (&local->table, i)->parent);
    }
  empty_local (local);
  return g_bytes_new_take (summary, count * (local->table.group_bytes + sizeof (guint64)));
}

/* The thread has no groups yet. */
static void
add_summary (GBytes *summary, guint thread, gpointer user_data)
{
  const Splitting *splitting = user_data;
  Local *local = get_local (user_data, thread);
  const gsize group_bytes = local->table.group_bytes;
  const gsize count = g_bytes_get_size (summary) / (group_bytes + sizeof (guint64));
  const char *groups = g_bytes_get_data (summary, NULL);

  gb_group_table_reserve (&local->table, count);
  for (gsize i = 0; i < count; i++)
    {
      const GbGroup *saved = (gconstpointer) (groups + i * group_bytes);
      const guint32 parent = gb_id_map_get (
        &splitting->parent_ids, ((const guint64 *) (gconstpointer) (groups + count * group_bytes))[i]);
      GbGroup *group =
        gb_group_table_get (&local->table, gb_group_table_add (&local->table, parent, saved->key));

      memcpy (group, saved, group_bytes);
      group->parent = parent;
    }
  local->n_settled = local->table.count;
}

/* For the GbReuse of a split of the groups @ids. */
static guint64
identify_split (Splitting *splitting, const guint32 *ids, guint32 count)
{
  const GbGroups *groups = splitting->groups;
  guint64 identity = gb_groups_identify_keys (groups, splitting->level + 1, groups->slice->identity);

  for (const GbGroupMeasure *own = groups->measures;
       identity != 0 && own < groups->measures + groups->n_measures; own++)
    identity = gb_measure_can_merge (&own->measure)
                 ? gb_column_identify (own->measure.column, gb_hash (&own->measure.aggregate,
                                                                     sizeof own->measure.aggregate, identity))
                 : 0;
  for (guint32 i = 0; identity != 0 && i < count; i++)
    {
      const guint64 parent = gb_groups_identify (groups, ids[i]);

      *gb_id_map_slot (&splitting->parent_ids, parent) = ids[i];
      identity += parent;
    }
  return identity;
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

void
gb_groups_add_up (const GbGroups *groups, GbGroup *total, const GbGroup *part)
{
  if (total->n_rows == 0)
    {
      total->first_row = part->first_row;
      memcpy (total->partials, part->partials, groups->n_partials * sizeof (GbPartial));
    }
  else
    for (const GbGroupMeasure *own = groups->measures; own < groups->measures + groups->n_measures; own++)
      if (own->partial >= 0 && !own->is_twin)
        gb_measure_merge (&own->measure, &total->partials[own->partial], &part->partials[own->partial]);
  total->n_rows += part->n_rows;
}

static void
prepare_merge (guint thread, gpointer user_data)
{
  const Splitting *splitting = user_data;
  Local *local = splitting->locals[thread];
  const guint32 count = local->table.count;
  guint32 *hashes = (gpointer) g_array_set_size (local->merged, count + FETCH_DISTANCE)->data;

  settle_local (splitting->groups, local);
  for (guint32 i = 0; i < count; i++)
    hashes[i] = gb_group_hash (gb_group_table_get (&local->table, i)->parent,
                               gb_group_table_get (&local->table, i)->key);
  memset (hashes + count, 0, FETCH_DISTANCE * sizeof *hashes);
}

static gboolean
merge_local (guint thread, gpointer user_data)
{
  Splitting *splitting = user_data;
  const GbGroups *groups = splitting->groups;
  Local *local = splitting->locals[thread];
  GbGroupTable *table = &splitting->table;
  guint32 *merged = (gpointer) local->merged->data;

  gb_group_table_reserve (table, local->table.count);
  for (guint32 i = 0; i < local->table.count; i++)
    {
      const GbGroup *part = gb_group_table_get (&local->table, i);

      gb_group_table_prefetch (table, merged[i + FETCH_DISTANCE], merged[i + FETCH_DISTANCE / 2]);
      merged[i] = gb_group_table_add_hashed (table, merged[i], part->parent, part->key);
      gb_groups_add_up (groups, gb_group_table_get (table, merged[i]), part);
    }
  merge_cells (splitting, local);
  empty_local (local);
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

void
gb_groups_link_children (GbGroups *groups, const GbGroupTable *table, const guint32 *parents,
                         guint32 n_parents, guint level)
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
  Splitting splitting = { groups, parents, level, .owners = owners };
  const GbReuse reuse = {
    identify_split (&splitting, ids, count), G_MAXINT64, NULL, add_rows, summarize, add_summary
  };

  gb_group_table_init (&splitting.table, groups->n_partials);
  for (guint i = 0; i < groups->n_measures; i++)
    owners[i] = g_array_new (FALSE, FALSE, sizeof (guint32));

  const gboolean is_whole =
    gb_pass_run (&(GbPass){ groups->slice, .cancellable = cancellable, .is_unordered = TRUE, .reuse = &reuse,
                            .prepare_merge = prepare_merge },
                 add_rows, merge_local, &splitting, error);

  gb_id_map_clear (&splitting.seen);
  gb_id_map_clear (&splitting.parent_ids);
  for (Local **local = splitting.locals; local < splitting.locals + GB_MAX_THREADS; local++)
    if (*local != NULL)
      free_local (*local, groups->n_measures);
  for (guint i = 0; i < groups->n_measures; i++)
    {
      if (is_whole && owners[i]->len > 0)
        order_cells (&splitting.table, &groups->measures[i], owners[i]);
      g_array_unref (owners[i]);
    }
  if (is_whole)
    gb_groups_link_children (groups, &splitting.table, ids, count, level);
  else
    gb_group_table_clear (&splitting.table);
  return is_whole;
}
