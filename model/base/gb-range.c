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
