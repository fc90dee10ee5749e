#include "model/base/gb-range.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-quantity.h"

gboolean
gb_time_parse (const char *text, gint64 default_unit_ns, gint64 *time_ns, GError **error)
{
  GbQuantity quantity;

  if (!gb_quantity_check (text, default_unit_ns > 1, error))
    return FALSE;
  if (gb_quantity_parse (text, &quantity) && quantity.dimension != GB_DIMENSION_SIZE)
    {
      gint64 unit_ns = quantity.dimension == GB_DIMENSION_TIME ? quantity.unit : default_unit_ns;
      GbInt128 value = quantity.digits * unit_ns / quantity.divisor;

      if ((unit_ns > 0 || quantity.digits == 0) && value > -GB_TIME_LIMIT && value < GB_TIME_LIMIT)
        {
          *time_ns = (gint64) value;
          return TRUE;
        }
    }
  g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
               _ ("“%s” is not a time: write a number and a unit, such as 1.5s or 200ms"), text);
  return FALSE;
}

void
gb_ranges_append (GArray *ranges, GbRange range)
{
  GbRange *last = ranges->len > 0 ? &g_array_index (ranges, GbRange, ranges->len - 1) : NULL;

  if (last != NULL && range.start_ns <= last->end_ns)
    last->end_ns = MAX (last->end_ns, range.end_ns);
  else
    g_array_append_val (ranges, range);
}

const GbRange *
gb_ranges_find (const GArray *ranges, GbRange range)
{
  const GbRange *all = (gconstpointer) ranges->data;
  guint first = 0;

  for (guint end = ranges->len; first < end;)
    {
      const guint middle = first + (end - first) / 2;

      if (all[middle].end_ns < range.start_ns)
        first = middle + 1;
      else
        end = middle;
    }
  return first < ranges->len && all[first].start_ns <= range.end_ns ? &all[first] : NULL;
}
