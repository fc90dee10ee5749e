#include "model/profile/gb-preset-adopt.h"

#include "model/base/gb-text.h"
#include "model/profile/gb-preset-edit.h"

/* One time column is graphed as marks, and two as bars. With one time and only amounts, the last amount is
 * graphed. */
static gboolean
is_graphed (const GbTable *table, const GbColumn *column)
{
  const GbColumn *last_amount = NULL;
  gboolean has_other = FALSE;
  guint n_times = 0;
  guint n_times_before = 0;

  for (const GbColumn *each = table->columns; each < table->columns + table->n_columns; each++)
    if (each->type == GB_TYPE_TIMESTAMP)
      {
        n_times++;
        n_times_before += each < column;
      }
    else if (each->stored != NULL && each->usual_aggregate == GB_AGGREGATE_SUM)
      last_amount = each;
    else
      has_other |= each->stored != NULL;

  if (n_times == 1 && !has_other && last_amount != NULL)
    return column == last_amount;
  return column->type == GB_TYPE_TIMESTAMP && (n_times <= 2 || n_times_before == 0);
}

static void
add_columns (GbPreset *preset, const GbTable *table)
{
  for (const GbColumn *column = table->columns; column < table->columns + table->n_columns; column++)
    if (column->stored != NULL)
      gb_preset_add_column (preset, column, preset->columns->len,
                            is_graphed (table, column) ? GB_ZONE_GRAPHED : GB_ZONE_DATA);
  preset->bars[GB_BAR_LEFT_FREEZE] = 0;
  preset->bars[GB_BAR_RIGHT_FREEZE] = preset->columns->len;
}

GbPreset *
gb_preset_adopt (const GbPreset *preset, const GbTable *table, const char *parameters)
{
  GbPreset *copy = gb_preset_copy (preset);

  if (!table->parameters_suit_any_trace || preset->parameters == NULL)
    gb_text_set (&copy->parameters, parameters);
  if (copy->columns->len == 0 && table->specialize != NULL)
    add_columns (copy, table->specialize (copy->parameters));
  return copy;
}
