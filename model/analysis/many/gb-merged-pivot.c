#include "model/analysis/many/gb-merged-pivot.h"

#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/pivot/gb-order.h"
#include "model/table/gb-trace-columns.h"

typedef struct
{
  GbPivotPart part;
  const char *const *facts;
} Trace;

/* A node of one trace. Those of a row are in the order of their traces. */
typedef struct
{
  guint32 trace;
  guint32 node;
} Member;

typedef struct
{
  guint32 trace;
  const guint64 *words;
  gsize count;
} Stretch;

struct GbMergedPivot
{
  const GbMergePlan *merge;
  GArray *traces;
  GArray *sorted; /* fields, the first to sort by first */
};

static void
clear_trace (gpointer trace)
{
  gb_pivot_part_clear (&((Trace *) trace)->part);
}

GbMergedPivot *
gb_merged_pivot_new (const GbMergePlan *merge)
{
  GbMergedPivot *pivot = g_new (GbMergedPivot, 1);

  *pivot = (GbMergedPivot){ merge, g_array_new (FALSE, FALSE, sizeof (Trace)),
                            gb_order_list_fields (&merge->layout) };
  g_array_set_clear_func (pivot->traces, clear_trace);
  return pivot;
}

void
gb_merged_pivot_free (GbMergedPivot *pivot)
{
  g_array_unref (pivot->traces);
  g_array_unref (pivot->sorted);
  g_free (pivot);
}

void
gb_merged_pivot_add (GbMergedPivot *pivot, GVariant *part, const char *const *facts)
{
  Trace trace = { .facts = facts };

  gb_pivot_part_read (&trace.part, part);
  g_array_append_val (pivot->traces, trace);
}

void
gb_merged_row_free (GbMergedRow *row)
{
  g_array_unref (row->members);
  g_clear_pointer (&row->scope, g_array_unref);
  g_free (row->amounts);
  g_free (row);
}

static const GbPivotPart *
get_part (const GbMergedPivot *pivot, guint32 trace)
{
  return &g_array_index (pivot->traces, Trace, trace).part;
}

gboolean
gb_merged_pivot_is_recorded (const GbMergedPivot *pivot)
{
  for (guint32 i = 0; i < pivot->traces->len; i++)
    if (get_part (pivot, i)->cpu_time_ns >= 0)
      return TRUE;
  return FALSE;
}

static GbPartial
get_partial (const GbMergedPivot *pivot, const GbPivotPart *part, guint32 leaf, guint index)
{
  GbPartial partial;

  memcpy (&partial,
          part->partials + ((gsize) leaf * gb_merge_plan_count_data (pivot->merge) + index) * sizeof partial,
          sizeof partial);
  return partial;
}

static GbValue
merge_partials (const GbMergedPivot *pivot, const GbMergedRow *row, const GbMeasure *measure, guint index)
{
  GbPartial total = { 0 };

  for (guint i = 0; i < row->members->len; i++)
    {
      const Member member = g_array_index (row->members, Member, i);
      const GbPivotPart *part = get_part (pivot, member.trace);
      const GbPartNode *node = &part->nodes[member.node];

      for (guint32 leaf = node->first_leaf; leaf < part->nodes[node->end].first_leaf; leaf++)
        {
          const GbPartial partial = get_partial (pivot, part, leaf, index);

          gb_measure_merge (measure, &total, &partial);
        }
    }
  return gb_measure_finish (measure, &total);
}

static GArray *
list_stretches (const GbMergedPivot *pivot, const GbMergedRow *row, guint index)
{
  GArray *stretches = g_array_new (FALSE, FALSE, sizeof (Stretch));

  for (guint i = 0; i < row->members->len; i++)
    {
      const Member member = g_array_index (row->members, Member, i);
      const GbPivotPart *part = get_part (pivot, member.trace);
      const GbPartNode *node = &part->nodes[member.node];
      const gsize first = (gsize) get_partial (pivot, part, node->first_leaf, index).amount;
      const GbPartial last = get_partial (pivot, part, part->nodes[node->end].first_leaf - 1, index);
      const gsize count = (gsize) last.amount + last.n_cells - first;

      if (count > 0)
        g_array_append_vals (stretches, &(Stretch){ member.trace, part->words[index] + first, count }, 1);
    }
  return stretches;
}

static GbValue
count_unique (const Stretch *stretches, guint n_stretches)
{
  g_auto (GbIdMap) seen = { 0 };

  for (guint i = 0; i < n_stretches; i++)
    for (gsize j = 0; j < stretches[i].count; j++)
      gb_id_map_slot (&seen, stretches[i].words[j]);
  return gb_value_from_cell ((gint64) seen.size);
}

/* Finds the word a byte at a time, which needs no copy of the cells of all traces. */
static GbValue
find_percentile (const GbMeasure *measure, const Stretch *stretches, guint n_stretches)
{
  guint64 count = 0;
  guint64 found = 0;

  for (guint i = 0; i < n_stretches; i++)
    count += stretches[i].count;
  if (count == 0)
    return gb_value_from_cell (GB_NULL);

  guint64 rank = (count * gb_aggregate_get_percentile (measure->aggregate) + 99) / 100;

  for (int shift = 56; shift >= 0; shift -= 8)
    {
      guint64 counts[256] = { 0 };
      guint byte = 0;

      for (guint i = 0; i < n_stretches; i++)
        for (gsize j = 0; j < stretches[i].count; j++)
          if (stretches[i].words[j] >> shift >> 8 == found)
            counts[stretches[i].words[j] >> shift & 0xff]++;
      for (; rank > counts[byte]; byte++)
        rank -= counts[byte];
      found = found << 8 | byte;
    }
  return gb_pivot_part_decode_rank (measure->type, found);
}

/* Traces share no timeline, so the peak is the highest that any one of them reached. */
static GbValue
find_peak (const GbMeasure *measure, const Stretch *stretches, guint n_stretches)
{
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (GbTimedCell));
  GbValue highest = gb_value_from_cell (0);

  for (guint i = 0; i < n_stretches; i++)
    {
      g_array_append_vals (cells, stretches[i].words, stretches[i].count / GB_WORDS_PER_PEAK_CELL);
      if (i + 1 < n_stretches && stretches[i + 1].trace == stretches[i].trace)
        continue;

      g_autofree guint32 *places = g_new (guint32, cells->len);

      for (guint32 j = 0; j < cells->len; j++)
        places[j] = j;

      const GbValue peak = gb_measure_compute (measure, (gconstpointer) cells->data, places, cells->len);

      highest = gb_value_to_double (peak) > gb_value_to_double (highest) ? peak : highest;
      g_array_set_size (cells, 0);
    }
  return highest;
}

static GbValue
measure_field (const GbMergedPivot *pivot, const GbMergedRow *row, const GbField *field, guint index)
{
  const GbMeasure measure = { field->column,
                              field->aggregate == GB_AGGREGATE_WEIGHTED ? GB_AGGREGATE_AVERAGE
                                                                        : field->aggregate,
                              field->column->type };

  if (!gb_aggregate_needs_words (field->aggregate))
    return merge_partials (pivot, row, &measure, index);

  g_autoptr (GArray) listed = list_stretches (pivot, row, index);
  const Stretch *stretches = (gconstpointer) listed->data;

  return field->aggregate == GB_AGGREGATE_UNIQUE ? count_unique (stretches, listed->len)
         : field->aggregate == GB_AGGREGATE_PEAK ? find_peak (&measure, stretches, listed->len)
                                                 : find_percentile (&measure, stretches, listed->len);
}

/* A trace of only some processes does not tell what its CPUs did the rest of the time. Beside traces of whole
 * machines, that time would lower every share. */
static double
measure_cpu_time (const GbMergedPivot *pivot, const GArray *scope)
{
  double whole_ns = 0;
  double partial_ns = 0;
  double covered_ns = 0;

  for (guint i = 0; i < scope->len; i++)
    {
      const GbPivotPart *part = get_part (pivot, g_array_index (scope, guint32, i));

      *(part->covered_ns >= 0 ? &partial_ns : &whole_ns) += MAX (part->cpu_time_ns, 0);
      covered_ns += MAX (part->covered_ns, 0);
    }
  return whole_ns > 0 ? whole_ns + covered_ns : partial_ns;
}

static GbValue
to_base_units (const GbMergedPivot *pivot, const GbMergedRow *row, const GbField *field, guint index)
{
  const GbType type = gb_aggregate_get_result_type (field->aggregate, field->column->type);
  double whole = 0;

  if (!gb_type_is_share (type))
    return row->amounts[index];
  if (type == GB_TYPE_PARENT_SHARE)
    whole = gb_value_to_double ((row->parent != NULL ? row->parent : row)->amounts[index]);
  else if (type == GB_TYPE_CPU_SHARE)
    whole = measure_cpu_time (pivot, row->scope);
  return whole != 0 ? gb_value_from_real (100 * gb_value_to_double (row->amounts[index]) / whole)
                    : gb_value_from_cell (GB_NULL);
}

static void
measure_row (const GbMergedPivot *pivot, GbMergedRow *row)
{
  const GbLayout *layout = &pivot->merge->layout;
  const guint n_data = gb_merge_plan_count_data (pivot->merge);
  const gboolean is_all_of_parent = row->parent != NULL && row->parent->n_rows == row->n_rows;

  row->amounts = g_new (GbValue, 2 * (gsize) n_data);
  row->values = row->amounts + n_data;
  for (guint i = 0; i < n_data; i++)
    {
      const GbField *field = &layout->fields[layout->n_keys + i];

      row->amounts[i] = is_all_of_parent ? row->parent->amounts[i] : measure_field (pivot, row, field, i);
      row->values[i] = to_base_units (pivot, row, field, i);
    }
}

static GbMergedRow *
new_row (GbMergedRow row)
{
  row.is_idle = TRUE;
  row.members = g_array_new (FALSE, FALSE, sizeof (Member));
  return g_memdup2 (&row, sizeof row);
}

static void
add_member (const GbMergedPivot *pivot, GbMergedRow *row, Member member)
{
  const GbPartNode *node = &get_part (pivot, member.trace)->nodes[member.node];

  row->n_rows += node->n_rows;
  row->n_work_rows += node->n_work_rows;
  row->has_callees |= node->has_callees;
  row->is_idle &= node->is_idle;
  g_array_append_val (row->members, member);
}

GbMergedRow *
gb_merged_pivot_make_total (const GbMergedPivot *pivot)
{
  GbMergedRow *total = new_row (
    (GbMergedRow){ .kind = GB_NODE_ROOT, .name = "", .scope = g_array_new (FALSE, FALSE, sizeof (guint32)) });

  for (guint32 i = 0; i < pivot->traces->len; i++)
    {
      add_member (pivot, total, (Member){ i, 0 });
      g_array_append_val (total->scope, i);
    }
  measure_row (pivot, total);
  return total;
}

/* A table's own column may have the name of a fact, and mean something else. */
static const GbColumn *
find_fact_column (const GbMergedPivot *pivot, guint level)
{
  const GbTable *table = pivot->merge->plan->table;
  const GbColumn *column = pivot->merge->layout.fields[level].column;

  for (guint i = 0; i < table->n_columns; i++)
    if (column == &table->columns[i])
      return NULL;
  return gb_trace_columns_find (column->name);
}

gboolean
gb_merged_pivot_splits_traces (const GbMergedPivot *pivot, guint level)
{
  return level < pivot->merge->layout.n_keys && find_fact_column (pivot, level) != NULL;
}

static GArray *
narrow_scope (const GbMergedPivot *pivot, const GbMergedRow *row, const GbColumn *fact)
{
  GArray *outer = row->parent->scope;
  GArray *scope = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint next = 0;

  for (guint i = 0; i < outer->len; i++)
    {
      const guint32 trace = g_array_index (outer, guint32, i);

      while (next + 1 < row->members->len && g_array_index (row->members, Member, next).trace < trace)
        next++;
      if (g_array_index (row->members, Member, next).trace == trace ||
          g_str_equal (g_array_index (pivot->traces, Trace, trace).facts[fact - gb_trace_columns], row->name))
        g_array_append_val (scope, trace);
    }
  return scope;
}

static int
compare_keys (const GbMergedRow *a, const GbMergedRow *b)
{
  /* Frames come before <itself> and n/a, and numbers before texts. */
  if (a->kind != b->kind)
    return GB_COMPARE (a->kind != GB_NODE_FRAME, b->kind != GB_NODE_FRAME);
  if (*a->name == '\0' || *b->name == '\0')
    return GB_COMPARE (*a->name != '\0', *b->name != '\0');
  if (a->is_text || b->is_text)
    return a->is_text == b->is_text ? gb_text_compare (a->name, b->name)
                                    : GB_COMPARE (a->is_text, b->is_text);
  return GB_COMPARE (g_ascii_strtod (a->name, NULL), g_ascii_strtod (b->name, NULL));
}

static int
compare_values (GbValue a, GbValue b)
{
  if (a.kind == GB_VALUE_EMPTY || b.kind == GB_VALUE_EMPTY)
    return GB_COMPARE (a.kind != GB_VALUE_EMPTY, b.kind != GB_VALUE_EMPTY);
  return GB_COMPARE (gb_value_to_double (a), gb_value_to_double (b));
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  const GbMergedPivot *pivot = data;
  const GbLayout *layout = &pivot->merge->layout;
  const GbMergedRow *a = *(GbMergedRow *const *) first;
  const GbMergedRow *b = *(GbMergedRow *const *) second;

  for (guint i = 0; i < pivot->sorted->len; i++)
    {
      const guint field = g_array_index (pivot->sorted, guint, i);
      const int order = field == a->level         ? compare_keys (a, b)
                        : field >= layout->n_keys ? compare_values (a->values[field - layout->n_keys],
                                                                    b->values[field - layout->n_keys])
                                                  : 0;

      if (order != 0)
        return layout->fields[field].sort == GB_SORT_DESCENDING ? -order : order;
    }
  return compare_keys (a, b);
}

typedef struct
{
  const GbMergedPivot *pivot;
  const GbMergedRow *parent;
  GPtrArray *rows;
  GHashTable *by_match[2]; /* numbers, and texts */
  GbMergedRow *itself;
} Siblings;

static void
add_to_siblings (Siblings *siblings, Member member, gboolean is_itself)
{
  const GbPivotPart *part = get_part (siblings->pivot, member.trace);
  const GbPartNode *node = &part->nodes[member.node];
  const char *name = is_itself ? siblings->parent->name : part->texts + node->name;
  const char *match = name + strlen (name) + 1;
  GbMergedRow *row =
    is_itself ? siblings->itself : g_hash_table_lookup (siblings->by_match[node->is_text], match);

  if (row == NULL)
    {
      row = new_row ((GbMergedRow){ siblings->parent, is_itself ? GB_NODE_ITSELF : node->kind, node->level,
                                    name, node->is_text });
      g_ptr_array_add (siblings->rows, row);
      if (is_itself)
        siblings->itself = row;
      else
        g_hash_table_insert (siblings->by_match[node->is_text], (gpointer) match, row);
    }
  add_member (siblings->pivot, row, member);
}

/* As in one trace's pivot, the rows that work share their parent without the idle ones. */
static void
leave_idle_out_of_shares (const GbMergedPivot *pivot, const GbMergedRow *parent, const GPtrArray *rows)
{
  const GbLayout *layout = &pivot->merge->layout;

  for (guint index = 0; !parent->is_idle && index < gb_merge_plan_count_data (pivot->merge); index++)
    {
      const GbField *field = &layout->fields[layout->n_keys + index];
      double whole = gb_value_to_double (parent->amounts[index]);

      if (gb_aggregate_get_result_type (field->aggregate, field->column->type) != GB_TYPE_PARENT_SHARE)
        continue;
      for (guint i = 0; i < rows->len; i++)
        {
          const GbMergedRow *row = rows->pdata[i];

          whole -= row->is_idle ? gb_value_to_double (row->amounts[index]) : 0;
        }
      for (guint i = 0; i < rows->len; i++)
        {
          GbMergedRow *row = rows->pdata[i];

          row->values[index] =
            row->is_idle || whole == 0
              ? gb_value_from_cell (GB_NULL)
              : gb_value_from_real (100 * gb_value_to_double (row->amounts[index]) / whole);
        }
    }
}

GPtrArray *
gb_merged_pivot_open (const GbMergedPivot *pivot, const GbMergedRow *row)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) texts = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *rows = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_merged_row_free);
  Siblings siblings = { pivot, row, rows, { numbers, texts } };

  for (guint i = 0; i < row->members->len; i++)
    {
      const Member member = g_array_index (row->members, Member, i);
      const GbPartNode *nodes = get_part (pivot, member.trace)->nodes;

      /* In this trace the stacks end at the frame, and in another they go on. */
      if (row->has_callees && !nodes[member.node].has_callees)
        add_to_siblings (&siblings, member, TRUE);
      else
        for (guint32 child = member.node + 1; child < nodes[member.node].end; child = nodes[child].end)
          add_to_siblings (&siblings, (Member){ member.trace, child }, nodes[child].kind == GB_NODE_ITSELF);
    }

  const GbColumn *fact = rows->len > 0 && !row->has_callees
                           ? find_fact_column (pivot, ((const GbMergedRow *) rows->pdata[0])->level)
                           : NULL;

  for (guint i = 0; i < rows->len; i++)
    {
      GbMergedRow *child = rows->pdata[i];

      child->scope = fact != NULL ? narrow_scope (pivot, child, fact) : g_array_ref (row->scope);
      measure_row (pivot, child);
    }
  g_ptr_array_sort_with_data (rows, compare_rows, (gpointer) pivot);
  leave_idle_out_of_shares (pivot, row, rows);
  return rows;
}

double
gb_merged_pivot_weigh_work (const GbMergedPivot *pivot, const GbMergedRow *row)
{
  double weight = 0;

  for (guint i = 0; i < row->members->len; i++)
    {
      const Member member = g_array_index (row->members, Member, i);
      const GbPivotPart *part = get_part (pivot, member.trace);
      const GbPartNode *node = &part->nodes[member.node];

      for (guint32 leaf = node->first_leaf; leaf < part->nodes[node->end].first_leaf; leaf++)
        weight += part->weights[leaf];
    }
  return weight;
}
