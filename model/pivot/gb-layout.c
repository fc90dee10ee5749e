#include "model/pivot/gb-layout.h"
#include "model/table/gb-stack-columns.h"

GbField *
gb_layout_add (GbLayout *layout, const GbColumn *column, GbAggregate aggregate)
{
  layout->fields = g_renew (GbField, layout->fields, layout->n_fields + 1);
  layout->fields[layout->n_fields] = (GbField){
    .column = column,
    .aggregate = aggregate,
    .cell_format = gb_format_new (column->type, NULL),
    .group_format = gb_format_new (gb_aggregate_get_result_type (aggregate, column->type), NULL),
    .width = column->usual_width,
  };
  return &layout->fields[layout->n_fields++];
}

void
gb_layout_copy (GbLayout *to, const GbLayout *from)
{
  g_free (to->fields);
  *to = *from;
  to->fields = g_memdup2 (from->fields, from->n_fields * sizeof (GbField));
}

void
gb_layout_clear (GbLayout *layout)
{
  g_free (layout->fields);
  *layout = (GbLayout){ 0 };
}

gboolean
gb_layout_groups_alike (const GbLayout *a, const GbLayout *b)
{
  if (a->n_fields != b->n_fields || a->n_keys != b->n_keys)
    return FALSE;
  for (guint i = 0; i < a->n_fields; i++)
    {
      const GbField *x = &a->fields[i];
      const GbField *y = &b->fields[i];

      if (x->column != y->column || x->aggregate != y->aggregate || x->sort != y->sort ||
          x->sort_priority != y->sort_priority || !gb_walk_equal (x->walk, y->walk))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_amount (const GbField *field)
{
  GbType type = gb_aggregate_get_result_type (field->aggregate, field->column->type);

  return field->aggregate != GB_AGGREGATE_NONE && type != GB_TYPE_ID && type != GB_TYPE_HEX &&
         type != GB_TYPE_TIMESTAMP;
}

int
gb_layout_find_weight (const GbLayout *layout)
{
  int best = -1;

  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    {
      const GbField *field = &layout->fields[i];

      if (is_amount (field) && (best < 0 || (field->sort != GB_SORT_NONE &&
                                             (layout->fields[best].sort == GB_SORT_NONE ||
                                              field->sort_priority < layout->fields[best].sort_priority))))
        best = (int) i;
    }
  return best;
}

static gboolean
is_additive (const GbField *field)
{
  return is_amount (field) && gb_field_adds_up (field);
}

int
gb_layout_find_additive (const GbLayout *layout)
{
  int weight = gb_layout_find_weight (layout);

  for (guint i = MAX (layout->first_graphed, layout->n_keys); i < layout->n_fields; i++)
    if (is_additive (&layout->fields[i]))
      return (int) i;
  if (weight >= 0 && is_additive (&layout->fields[weight]))
    return weight;
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    if (is_additive (&layout->fields[i]))
      return (int) i;
  return -1;
}

int
gb_layout_find_stack (const GbLayout *layout)
{
  int first = -1;

  for (guint i = 0; i < layout->n_keys; i++)
    if (layout->fields[i].walk.kind != GB_WALK_PLAIN)
      return (int) i;
    else if (first < 0 && layout->fields[i].column->type == GB_TYPE_TREE)
      first = (int) i;
  return first;
}

int
gb_layout_find_calls (const GbLayout *layout)
{
  for (guint i = 0; i < layout->n_keys; i++)
    if (gb_column_has_stacks (layout->fields[i].column))
      return (int) i;
  return -1;
}

GbWalk
gb_layout_get_walk (const GbLayout *layout)
{
  int field = gb_layout_find_stack (layout);

  return field >= 0 ? layout->fields[field].walk : (GbWalk){ GB_WALK_PLAIN };
}

char *
gb_layout_describe_keys (const GbLayout *layout)
{
  GString *keys = g_string_new (NULL);

  for (guint i = 0; i < layout->n_keys; i++)
    {
      g_autofree char *walk = gb_walk_get_title (layout->fields[i].walk);

      g_string_append_printf (keys, "%s%s", i > 0 ? " > " : "", layout->fields[i].column->name);
      if (walk != NULL)
        g_string_append_printf (keys, " (%s)", walk);
    }
  return g_string_free (keys, FALSE);
}

char *
gb_field_get_title (const GbField *field)
{
  const GbFormat *format = &field->group_format;

  if (*format->unit_name == '\0' || format->wall_clock)
    return g_strdup (field->column->name);
  return g_strdup_printf ("%s (%s)", field->column->name, format->unit_name);
}

char *
gb_field_get_expression (const GbField *field)
{
  if (field->aggregate == GB_AGGREGATE_NONE)
    return g_strdup (field->column->name);
  return g_strdup_printf ("%s(%s)", gb_aggregate_get_name (field->aggregate), field->column->name);
}
