#include "model/analysis/compare/gb-compare-flame.h"

static int
choose_field (const GbComparison *comparison)
{
  const GbLayout *layout = &comparison->pair->layout;
  int field = gb_field_adds_up (&layout->fields[comparison->measure]) ? (int) comparison->measure
                                                                      : gb_layout_find_additive (layout);

  return field >= 0 && layout->fields[field].group_format.type != GB_TYPE_PARENT_SHARE ? field : -1;
}

static double
get_side (const GbComparison *comparison, int field, const GbCompareRow *row, GbSide side)
{
  GbCompared figure = side == GB_SIDE_BASELINE ? GB_COMPARED_BASELINE : GB_COMPARED_COMPARISON;

  if (field >= 0)
    return MAX (gb_value_to_double (gb_comparison_get (comparison, row, field, figure)), 0);
  return row->n_rows[side] /
         (comparison->options.per_second ? gb_compare_pair_measure_length (comparison->pair, side) : 1);
}

static double
get_amount (const GbComparison *comparison, int field, const GbCompareRow *row)
{
  return row->is_idle ? 0
                      : get_side (comparison, field, row, GB_SIDE_BASELINE) +
                          get_side (comparison, field, row, GB_SIDE_COMPARISON);
}

static void
add_box (GbCompareFlame *flame, GArray *boxes, GbCompareRow *row, GbFlameBox box)
{
  box.node =
    row->members[row->members[GB_SIDE_BASELINE]->len > 0 ? GB_SIDE_BASELINE : GB_SIDE_COMPARISON]->pdata[0];
  g_array_append_val (boxes, box);
  g_ptr_array_add (flame->rows, row);
}

static void
add_children (GbCompareFlame *flame, GArray *boxes, const GbComparison *comparison, guint32 index,
              const GbIdMap *zoom, guint width)
{
  const GPtrArray *children = ((const GbCompareRow *) flame->rows->pdata[index])->children;
  GbFlameBox parent = g_array_index (boxes, GbFlameBox, index);
  GbFlameBox box = { .parent = index, .depth = parent.depth + 1, .start = parent.start };
  double whole = 0;

  for (guint i = 0; i < children->len; i++)
    {
      GbCompareRow *child = children->pdata[i];

      box.amount = get_amount (comparison, flame->shape.field, child);
      whole += box.amount;
      if (index == flame->shape.zoomed && box.amount > 0 && gb_id_map_get (zoom, child->path) != 0)
        {
          flame->shape.zoomed++;
          box.width = 1;
          add_box (flame, boxes, child, box);
          return;
        }
    }
  for (guint i = 0; whole > 0 && i < children->len; i++)
    {
      GbCompareRow *child = children->pdata[i];

      box.amount = get_amount (comparison, flame->shape.field, child);
      box.width = parent.width * box.amount / whole;
      /* A frame's own time is the gap under it, unless further keys divide it. */
      if (box.width * width >= 1 && (child->kind != GB_NODE_ITSELF || child->has_children))
        {
          add_box (flame, boxes, child, box);
          box.start += box.width;
        }
    }
}

GbCompareFlame *
gb_compare_flame_new (GbComparison *comparison, const GbIdMap *zoom, guint width, GCancellable *cancellable,
                      GError **error)
{
  GbCompareFlame *flame = g_new (GbCompareFlame, 1);
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (GbFlameBox));

  *flame = (GbCompareFlame){ { .field = choose_field (comparison) }, g_ptr_array_new () };
  add_box (flame, boxes, comparison->total, (GbFlameBox){ .parent = GB_NO_BOX, .width = 1 });
  for (guint32 i = 0; i < boxes->len; i++)
    {
      if (!gb_comparison_open (comparison, flame->rows->pdata[i], cancellable, error))
        {
          gb_compare_flame_free (flame);
          return NULL;
        }
      add_children (flame, boxes, comparison, i, zoom, width);
    }
  for (guint i = 0; i < comparison->total->children->len; i++)
    flame->shape.n_left_out += ((const GbCompareRow *) comparison->total->children->pdata[i])->is_idle;
  flame->shape.n_boxes = boxes->len;
  flame->shape.n_levels = g_array_index (boxes, GbFlameBox, boxes->len - 1).depth + 1;
  flame->shape.boxes = g_array_steal (boxes, NULL);
  return flame;
}

void
gb_compare_flame_free (GbCompareFlame *flame)
{
  g_free (flame->shape.boxes);
  g_ptr_array_unref (flame->rows);
  g_free (flame);
}

double
gb_compare_flame_get_heat (const GbCompareFlame *flame, const GbComparison *comparison, guint32 box)
{
  const GbCompareRow *row = flame->rows->pdata[box];
  int field = flame->shape.field;
  double before = get_side (comparison, field, row, GB_SIDE_BASELINE);
  double after = get_side (comparison, field, row, GB_SIDE_COMPARISON);

  if (before == after || (field >= 0 && gb_comparison_is_noise (comparison, row, field)))
    return 0;
  return (after - before) / MAX (before, after);
}

guint32
gb_compare_flame_find_path (const GbCompareFlame *flame, guint64 path)
{
  for (guint32 i = 0; i < flame->rows->len; i++)
    if (((const GbCompareRow *) flame->rows->pdata[i])->path == path)
      return i;
  return GB_NO_BOX;
}
