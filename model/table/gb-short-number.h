/* Durations and sizes for reading at a glance. */
#pragma once

#include "model/table/gb-format.h"

static inline gboolean
gb_type_has_short_form (GbType type)
{
  return type == GB_TYPE_DURATION || type == GB_TYPE_SIZE;
}

/* The format whose unit suits @amount, which is in base units: "250 µs", "1,068 ms", "73.3 s". */
GbFormat gb_short_number_choose_unit (GbType type, double amount);
/* Gives @format the decimals that show about three digits of @amount, but never more than it had. */
void gb_short_number_round (GbFormat *format, double amount);

/* As a table shows it: "552 KB". */
char *gb_short_number_format_size (double bytes);
