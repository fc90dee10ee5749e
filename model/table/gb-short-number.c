#include "model/table/gb-short-number.h"

#include <math.h>

GbFormat
gb_short_number_choose_unit (GbType type, double amount)
{
  const double size = fabs (amount);

  if (type == GB_TYPE_SIZE)
    return gb_format_new (type, size >= 1 << 30   ? "GB"
                                : size >= 1 << 20 ? "MB"
                                : size >= 1 << 10 ? "KB"
                                                  : "B");
  /* Milliseconds are what delays are told in, so they go on to four digits. */
  return gb_format_new (type, size >= 9999.5 * GB_NS_PER_MS  ? "sN"
                              : size >= 999.5 * GB_NS_PER_US ? "mN"
                              : size >= GB_NS_PER_US         ? "uN"
                                                             : "nN");
}

void
gb_short_number_round (GbFormat *format, double amount)
{
  const double size = fabs (amount) / (double) format->unit;
  /* The limits are where rounding adds a digit. Below a tenth, two digits do. */
  const int decimals = size == 0 || size >= 99.95 ? 0
                       : size >= 9.995            ? 1
                       : size >= 0.9995           ? 2
                                                  : MAX (3, 1 - (int) floor (log10 (size)));

  format->decimals = (guint8) MIN (decimals, format->decimals);
}

char *
gb_short_number_format_size (double bytes)
{
  GbFormat format = gb_short_number_choose_unit (GB_TYPE_SIZE, bytes);

  gb_short_number_round (&format, bytes);

  g_autofree char *number = gb_format_real (bytes / (double) format.unit, format.decimals);

  return g_strconcat (number, " ", format.unit_name, NULL);
}
