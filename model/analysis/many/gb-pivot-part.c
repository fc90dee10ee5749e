#include "model/analysis/many/gb-pivot-part.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/analysis/compare/gb-compare-columns.h"
#include "model/analysis/compare/gb-compare-names.h"
#include "model/base/gb-error.h"
#include "model/base/gb-hash.h"
#include "model/engine/gb-pass.h"
#include "model/table/gb-variant.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-sampled.h"

#define SIGN_BIT (G_GUINT64_CONSTANT (1) << 63)
/* Up to here, a double holds every whole number. */
#define LARGEST_EXACT 0x1p53

typedef struct
{
  const GbMergePlan *merge;
  GbPivot *pivot;
  GbCompareNames names;
  GString *name;
  GString *match;
  GbIdMap frame_names; /* by the level and the string id: 1 + the place among the texts */

  GString *texts;
  GArray *nodes;
  GArray *weights;
  GArray *partials;
  GPtrArray *words;
  GArray *cells; /* of one leaf */
  const GbField *inexact;
  double covered_ns;
} Maker;

static gboolean
open_nodes (const Maker *maker, GError **error)
{
  g_autoptr (GPtrArray) level = g_ptr_array_new ();

  if (!maker->pivot->root->holds_rows)
    g_ptr_array_add (level, maker->pivot->root);
  for (guint32 depth = 0; depth < maker->merge->depth && level->len > 0; depth++)
    {
      g_autoptr (GPtrArray) parents = g_steal_pointer (&level);

      if (!gb_pivot_open_all (maker->pivot, parents, NULL, error))
        return FALSE;
      level = g_ptr_array_new ();
      for (guint i = 0; i < parents->len; i++)
        {
          const GbNode *parent = parents->pdata[i];

          for (guint32 j = 0; j < parent->n_children; j++)
            if (!parent->children[j]->holds_rows)
              g_ptr_array_add (level, parent->children[j]);
        }
    }
  return TRUE;
}

static guint32
add_name (Maker *maker, const GbNode *node)
{
  const guint32 place = maker->texts->len;
  const GbColumn *column = maker->pivot->layout.fields[node->level].column;
  guint32 *known = node->kind != GB_NODE_GROUP
                     ? gb_id_map_slot (&maker->frame_names, gb_id_pair (node->level, node->name))
                     : NULL;

  if (known != NULL && *known != 0)
    return *known - 1;
  if (known != NULL)
    *known = place + 1;
  gb_compare_names_get (&maker->names, maker->pivot, node,
                        g_ptr_array_find (maker->merge->thread_columns, column, NULL), maker->name,
                        maker->match);
  g_string_append_len (maker->texts, maker->name->str, (gssize) maker->name->len + 1);
  g_string_append_len (maker->texts, maker->match->str, (gssize) maker->match->len + 1);
  return place;
}

static gboolean
has_text_key (const Maker *maker, const GbNode *node)
{
  const GbMeasure *key = &maker->pivot->measures[node->level];

  if (key->type != GB_TYPE_VARIANT)
    return !gb_type_is_numeric (key->type) || (key->type == GB_TYPE_HEX && node->key != GB_NULL) ||
           g_ptr_array_find (maker->merge->thread_columns, key->column, NULL);

  const GbVariant variant = gb_variant_get (key->strings, node->key);

  return variant.kind == GB_VARIANT_TEXT || variant.is_hex;
}

/* Two traces never share a process, a thread or an address, whatever their numbers. */
static gboolean
names_own_things (const GbColumn *column)
{
  static const GbLookup lookups[] = { GB_LOOKUP_THREAD_PROCESS, GB_LOOKUP_PROCESS, GB_LOOKUP_OWNER,
                                      GB_LOOKUP_THREAD_TITLE };

  for (gsize i = 0; i < G_N_ELEMENTS (lookups); i++)
    if (gb_column_uses_lookup (column, lookups[i]))
      return TRUE;
  return gb_column_differs_between_runs (column);
}

static void
add_unique_cells (const Maker *maker, const GbMeasure *measure, GArray *words)
{
  const GbSlice *slice = maker->pivot->slice;
  const char *path = names_own_things (measure->column) ? gb_trace_get_path (slice->trace) : "";
  const guint64 salt = gb_hash (path, strlen (path), 0);
  const GbFormat format = gb_format_new_exact (measure->type);
  g_auto (GbIdMap) seen = { 0 };

  for (guint i = 0; i < maker->cells->len; i++)
    {
      const gint64 cell = g_array_index (maker->cells, GbTimedCell, i).cell;

      if (cell == GB_NULL || (*gb_id_map_slot (&seen, cell))++ > 0)
        continue;

      guint64 word = gb_hash (&cell, sizeof cell, salt);

      if (!gb_type_is_numeric (measure->type) && *path == '\0')
        {
          gb_slice_append_value (slice, measure->column, &format, gb_value_from_cell (cell),
                                 GB_NOTATION_PLAIN, g_string_truncate (maker->name, 0));
          word =
            gb_hash (maker->name->str, maker->name->len,
                     measure->type == GB_TYPE_VARIANT ? gb_variant_get (measure->strings, cell).kind : 0);
        }
      g_array_append_val (words, word);
    }
}

/* FALSE if a number does not fit its word. */
static gboolean
add_ranked_cells (const Maker *maker, const GbMeasure *measure, GArray *words)
{
  for (guint i = 0; i < maker->cells->len; i++)
    {
      const gint64 cell = g_array_index (maker->cells, GbTimedCell, i).cell;
      guint64 word = (guint64) cell ^ SIGN_BIT;

      if (measure->type == GB_TYPE_VARIANT)
        {
          const GbVariant variant = gb_variant_get (measure->strings, cell);

          if (!gb_variant_is_number (&variant))
            continue;
          if (variant.kind == GB_VARIANT_INTEGER && fabs (variant.real) >= LARGEST_EXACT)
            return FALSE;
          memcpy (&word, &variant.real, sizeof word);
          word = (word & SIGN_BIT) != 0 ? ~word : word ^ SIGN_BIT;
        }
      if (cell != GB_NULL)
        g_array_append_val (words, word);
    }
  return TRUE;
}

GbValue
gb_pivot_part_decode_rank (GbType type, guint64 word)
{
  const guint64 bits = (word & SIGN_BIT) != 0 ? word ^ SIGN_BIT : ~word;
  double real;

  if (type != GB_TYPE_VARIANT)
    return gb_value_from_cell ((gint64) (word ^ SIGN_BIT));
  memcpy (&real, &bits, sizeof real);
  return real == trunc (real) && fabs (real) < LARGEST_EXACT ? gb_value_from_cell ((gint64) real)
                                                             : gb_value_from_real (real);
}

/* As the partial result of a plain average, in which each nanosecond is a cell. */
static GbPartial
weigh_cells (const GbMeasure *measure, const GArray *cells)
{
  GbPartial total = { 0 };

  for (guint i = 0; i < cells->len; i++)
    {
      const GbTimedCell *cell = &g_array_index (cells, GbTimedCell, i);
      const guint64 weight = (guint64) gb_measure_weigh (cell->span);
      const double number = gb_measure_read_number (measure, cell->cell);

      if (isnan (number))
        continue;
      if (measure->type == GB_TYPE_VARIANT)
        total.fraction += number * (double) weight;
      else
        total.amount += (GbInt128) cell->cell * weight;
      total.n_cells += weight;
    }
  return total;
}

static GbPartial
measure_leaf (Maker *maker, const GbNode *node, guint index)
{
  G_STATIC_ASSERT (sizeof (GbTimedCell) == GB_WORDS_PER_PEAK_CELL * sizeof (guint64));

  const GbPivot *pivot = maker->pivot;
  const GbMeasure *measure = &pivot->measures[pivot->layout.n_keys + index];
  GArray *words = maker->words->pdata[index];
  const guint first = words->len;
  GbPartial total = { 0 };

  if (gb_measure_can_merge (measure))
    {
      for (guint32 i = 0; i < node->n_groups; i++)
        gb_groups_merge (pivot->groups, index, node->groups[i], &total);
      return total;
    }
  g_array_set_size (maker->cells, 0);
  for (guint32 i = 0; i < node->n_groups; i++)
    gb_groups_list_cells (pivot->groups, index, node->groups[i], maker->cells);
  if (measure->aggregate == GB_AGGREGATE_WEIGHTED)
    return weigh_cells (measure, maker->cells);
  if (measure->aggregate == GB_AGGREGATE_UNIQUE)
    add_unique_cells (maker, measure, words);
  else if (measure->aggregate == GB_AGGREGATE_PEAK)
    g_array_append_vals (words, maker->cells->data, GB_WORDS_PER_PEAK_CELL * maker->cells->len);
  else if (!add_ranked_cells (maker, measure, words))
    maker->inexact = &pivot->layout.fields[pivot->layout.n_keys + index];
  return (GbPartial){ first, words->len - first };
}

static void
add_leaf (Maker *maker, const GbNode *node)
{
  const int field = gb_layout_find_weight (&maker->pivot->layout);
  const double weight =
    field >= 0 ? gb_value_to_double (gb_pivot_measure_nodes (maker->pivot, &node, 1, field, FALSE)) : 0;

  g_array_append_val (maker->weights, weight);
  for (guint i = 0; i < gb_merge_plan_count_data (maker->merge); i++)
    {
      const GbPartial partial = measure_leaf (maker, node, i);

      g_array_append_val (maker->partials, partial);
    }
}

typedef struct
{
  const GbNode *node;
  guint32 index;
  guint32 next_child;
} Visit;

static void
enter (Maker *maker, GArray *visits, const GbNode *node)
{
  const gboolean is_root = node->parent == NULL;

  g_array_append_vals (visits, &(Visit){ node, maker->nodes->len }, 1);
  g_array_append_vals (maker->nodes,
                       &(GbPartNode){ is_root ? 0 : add_name (maker, node), 0, maker->weights->len,
                                      node->n_rows, node->n_work_rows, node->level, node->kind,
                                      node->has_callees, node->is_idle,
                                      !is_root && has_text_key (maker, node) },
                       1);
  if (node->n_children == 0)
    add_leaf (maker, node);
}

static void
add_nodes (Maker *maker)
{
  g_autoptr (GArray) visits = g_array_new (FALSE, FALSE, sizeof (Visit));

  enter (maker, visits, maker->pivot->root);
  while (visits->len > 0)
    {
      Visit *visit = &g_array_index (visits, Visit, visits->len - 1);

      if (visit->next_child < visit->node->n_children)
        enter (maker, visits, visit->node->children[visit->next_child++]);
      else
        {
          g_array_index (maker->nodes, GbPartNode, visit->index).end = maker->nodes->len;
          g_array_set_size (visits, visits->len - 1);
        }
    }
  g_array_append_vals (maker->nodes, &(GbPartNode){ .first_leaf = maker->weights->len }, 1);
}

/* As 64-bit words, which a GVariant aligns. It shares the array's memory. */
static GVariant *
pack (GArray *array)
{
  return g_variant_new_from_data (G_VARIANT_TYPE ("at"), array->data,
                                  (gsize) array->len * g_array_get_element_size (array), TRUE,
                                  (GDestroyNotify) g_array_unref, g_array_ref (array));
}

static GVariant *
pack_part (const Maker *maker)
{
  G_STATIC_ASSERT (sizeof (GbPartNode) % sizeof (guint64) == 0);

  const GbSlice *slice = maker->pivot->slice;
  GVariantBuilder words;

  g_variant_builder_init (&words, G_VARIANT_TYPE ("aat"));
  for (guint i = 0; i < maker->words->len; i++)
    g_variant_builder_add_value (&words, pack (maker->words->pdata[i]));
  return g_variant_new (
    "(d@ay@at@at@ataatd)",
    gb_table_is_recorded (slice->table, slice->trace) ? gb_slice_get_cpu_time_ns (slice) : -1.0,
    g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, maker->texts->str, maker->texts->len + 1, 1),
    pack (maker->nodes), pack (maker->weights), pack (maker->partials), &words, maker->covered_ns);
}

static gboolean
add_up (const GbBlock *block, gpointer sum)
{
  for (guint32 i = 0; i < block->n_rows; i++)
    *(double *) sum += block->cells[0][i] != GB_NULL ? (double) block->cells[0][i] : 0;
  return TRUE;
}

static gboolean
measure_covered_time (Maker *maker, GError **error)
{
  const GbSlice *slice = maker->pivot->slice;
  const GbLayout *layout = &maker->pivot->layout;
  guint field = layout->n_keys;

  while (field < layout->n_fields && layout->fields[field].column->type != GB_TYPE_CPU_SHARE)
    field++;
  maker->covered_ns = -1;
  if (field == layout->n_fields || !gb_trace_get_info (slice->trace)->is_partial ||
      (slice->table != &gb_table_sampled && slice->table != &gb_table_precise))
    return TRUE;

  g_autoptr (GbSlice) all =
    gb_slice_new_unchosen (slice->trace, slice->table, slice->range, (GbFilter){ 0 }, NULL, error);

  maker->covered_ns = 0;
  return all != NULL &&
         gb_pass_read (&(GbPass){ all }, &layout->fields[field].column, 1, add_up, &maker->covered_ns, error);
}

static GVariant *
make_part (const GbMergePlan *merge, GbPivot *pivot, GError **error)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) match = g_string_new (NULL);
  g_autoptr (GString) texts = g_string_new (NULL);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (GbPartNode));
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) partials = g_array_new (FALSE, FALSE, sizeof (GbPartial));
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (GbTimedCell));
  Maker maker = { merge,          pivot,          .name = name,       .match = match,
                  .texts = texts, .nodes = nodes, .weights = weights, .partials = partials,
                  .words = words, .cells = cells };
  const gboolean is_read =
    (merge->keeps_ids ||
     gb_compare_names_load (&maker.names, pivot->slice->trace, merge->thread_columns->len > 0, error)) &&
    measure_covered_time (&maker, error) && open_nodes (&maker, error);

  for (guint i = 0; i < gb_merge_plan_count_data (merge); i++)
    g_ptr_array_add (words, g_array_new (FALSE, FALSE, sizeof (guint64)));
  if (is_read)
    add_nodes (&maker);
  gb_compare_names_clear (&maker.names);
  gb_id_map_clear (&maker.frame_names);
  if (maker.inexact != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                 _ ("%s has a number of 2⁵³ or more, which cannot be ranked across traces"),
                 maker.inexact->column->name);
  return is_read && maker.inexact == NULL ? pack_part (&maker) : NULL;
}

GVariant *
gb_pivot_part_make (const GbMergePlan *merge, GbTrace *trace, GbRange range, GError **error)
{
  g_autoptr (GbSlice) slice =
    gb_slice_new_unchosen (trace, merge->plan->table, range, gb_plan_get_filter (merge->plan), NULL, error);
  g_autoptr (GbPivot) pivot = slice != NULL ? gb_pivot_new (slice, &merge->layout, NULL, error) : NULL;

  return pivot != NULL ? make_part (merge, pivot, error) : NULL;
}

static gconstpointer
get_array (GVariant *parent, gsize index)
{
  g_autoptr (GVariant) child = g_variant_get_child_value (parent, index);

  return g_variant_get_data (child);
}

void
gb_pivot_part_read (GbPivotPart *part, GVariant *variant)
{
  /* From then on, its children point into it. */
  g_variant_get_data (variant);

  g_autoptr (GVariant) words = g_variant_get_child_value (variant, 5);

  *part = (GbPivotPart){ 0,
                         0,
                         get_array (variant, 1),
                         get_array (variant, 2),
                         get_array (variant, 3),
                         get_array (variant, 4),
                         g_new (const guint64 *, g_variant_n_children (words)) };
  g_variant_get_child (variant, 0, "d", &part->cpu_time_ns);
  g_variant_get_child (variant, 6, "d", &part->covered_ns);
  for (gsize i = 0; i < g_variant_n_children (words); i++)
    part->words[i] = get_array (words, i);
}

void
gb_pivot_part_clear (GbPivotPart *part)
{
  g_free (part->words);
}
