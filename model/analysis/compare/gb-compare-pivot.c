#include "model/analysis/compare/gb-compare-pivot.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/analysis/compare/gb-compare-text.h"

#define FIGURE_WIDTH 104
#define KEY_WIDTH 220

typedef struct
{
  GbCustomPivot custom;
  GbComparison *comparison;
  int flame_field;    /* of the pair's layout; -1 for the number of rows */
  guint first_figure; /* a field of the pivot */
  GbColumn figures[GB_N_COMPARED];
  GbColumn no_key; /* holds the label of the total if there is no key */
} ComparePivot;

/* The widths of a flame graph must add up. */
static int
choose_flame_field (const GbComparison *comparison)
{
  const GbLayout *layout = &comparison->pair->layout;
  int field = gb_field_adds_up (&layout->fields[comparison->measure]) ? (int) comparison->measure
                                                                      : gb_layout_find_additive (layout);

  return field >= 0 && layout->fields[field].group_format.type != GB_TYPE_PARENT_SHARE ? field : -1;
}

static double
get_flame_amount (const ComparePivot *self, const GbNode *row, GbSide side)
{
  const GbComparison *comparison = self->comparison;
  GbCompared figure = side == GB_SIDE_BASELINE ? GB_COMPARED_BASELINE : GB_COMPARED_COMPARISON;

  if (self->flame_field >= 0)
    return MAX (gb_value_to_double (gb_comparison_get (comparison, row, self->flame_field, figure)), 0);
  return gb_compare_get_sides (row)->n_rows[side] /
         (comparison->options.per_second ? gb_compare_pair_measure_length (comparison->pair, side) : 1);
}

/* A box is as wide as both sides together, so that what has gone shows as well as what is new. */
static void
set_looks (const ComparePivot *self, const GbNode *row)
{
  const GbComparison *comparison = self->comparison;
  const double before = get_flame_amount (self, row, GB_SIDE_BASELINE);
  const double after = get_flame_amount (self, row, GB_SIDE_COMPARISON);
  const GbSide only = gb_compare_row_get_only_side (row);
  GbCustomNode *looks = row->custom;
  const char **remark = looks->remarks;

  looks->weight = gb_comparison_get_change (comparison, row);
  looks->width = row->is_idle ? 0 : before + after;
  if (before != after &&
      (self->flame_field < 0 || !gb_comparison_is_noise (comparison, row, self->flame_field)))
    looks->heat = (after - before) / MAX (before, after);
  looks->badge = gb_compare_row_get_mark (row);
  looks->badge_heat = only == GB_SIDE_BASELINE ? -1 : 1;
  looks->is_dim = gb_comparison_is_noise (comparison, row, comparison->measure);
  if (only != GB_N_SIDES)
    *remark++ = only == GB_SIDE_BASELINE ? _ ("Only in the baseline") : _ ("Only in the comparison");
  *remark = looks->is_dim ? _ ("Within sampling noise") : NULL;
}

static gboolean
open_row (GbCustomPivot *custom, GbNode *row, GCancellable *cancellable, GError **error)
{
  const ComparePivot *self = (ComparePivot *) custom;

  if (!gb_comparison_open (self->comparison, row, cancellable, error))
    return FALSE;
  for (guint32 i = 0; i < row->n_children; i++)
    {
      set_looks (self, row->children[i]);
      if (row->parent == NULL && !row->children[i]->is_idle)
        custom->full_bar = MAX (custom->full_bar, fabs (row->children[i]->custom->weight));
    }
  return TRUE;
}

static void
append_value (const GbCustomPivot *custom, const GbNode *row, guint field, GbNotation notation, GString *out)
{
  const ComparePivot *self = (const ComparePivot *) custom;

  gb_compare_append_figure (out, self->comparison, row, self->comparison->measure, field - self->first_figure,
                            notation);
}

static void
free_custom (GbCustomPivot *custom)
{
  gb_comparison_unref (((ComparePivot *) custom)->comparison);
  g_free (custom->flame_title);
  g_free (custom);
}

static void
add_fields (ComparePivot *self, GbLayout *layout)
{
  static const GbColumn thread = { "Thread", .type = GB_TYPE_TEXT, .usual_width = KEY_WIDTH };
  const GbComparePair *pair = self->comparison->pair;
  const GbCompareOrder order = self->comparison->options.order;

  for (guint i = 0; i < pair->layout.n_keys; i++)
    {
      const GbField *key = &pair->layout.fields[i];
      gboolean is_thread = g_ptr_array_find (pair->thread_columns, key->column, NULL);
      GbField *field = gb_layout_add (layout, is_thread ? &thread : key->column, GB_AGGREGATE_NONE);

      field->group_format = is_thread ? field->group_format : key->cell_format;
      field->walk = key->walk;
      field->sort = order == GB_ORDER_NAME ? GB_SORT_ASCENDING : GB_SORT_NONE;
    }
  self->no_key = (GbColumn){ _ ("No Keys"), .type = GB_TYPE_TEXT, .usual_width = KEY_WIDTH };
  if (layout->n_fields == 0)
    gb_layout_add (layout, &self->no_key, GB_AGGREGATE_NONE);
  self->first_figure = layout->n_keys = layout->n_fields;
  self->custom.bar_field = self->first_figure + GB_COMPARED_DIFFERENCE;
  for (GbCompared figure = 0; figure < GB_N_COMPARED; figure++)
    {
      self->figures[figure] =
        (GbColumn){ gb_figure_get_label (figure), .type = GB_TYPE_NUMBER, .usual_width = FIGURE_WIDTH };

      GbField *field = gb_layout_add (layout, &self->figures[figure], GB_AGGREGATE_NONE);

      if (figure != GB_COMPARED_PERCENT)
        field->group_format = pair->layout.fields[self->comparison->measure].group_format;
      if (gb_figure_get_order (figure) == (order == GB_ORDER_GROWTH ? GB_ORDER_CHANGE : order))
        field->sort = GB_SORT_DESCENDING;
    }
  layout->first_graphed = layout->n_fields;
}

GbPivot *
gb_compare_pivot_new (GbComparison *comparison)
{
  const GbComparePair *pair = comparison->pair;
  const int field = choose_flame_field (comparison);
  ComparePivot *self = g_new (ComparePivot, 1);
  g_auto (GbLayout) layout = { 0 };

  *self = (ComparePivot){ { open_row, append_value, free_custom, gb_compare_row_get_label (comparison->total),
                            .heat_labels = { _ ("Less"), _ ("Alike"), _ ("More") } },
                          gb_comparison_ref (comparison),
                          field };
  self->custom.flame_title =
    g_strdup_printf (comparison->total->has_idle_rows ? _ ("Both sides together, without idle time, by %s")
                                                      : _ ("Both sides together, by %s"),
                     field >= 0 ? pair->layout.fields[field].column->name : _ ("the number of rows"));
  add_fields (self, &layout);
  set_looks (self, comparison->total);
  return gb_pivot_new_custom (&self->custom, comparison->total, pair->pivots[GB_SIDE_BASELINE]->slice,
                              &layout);
}
