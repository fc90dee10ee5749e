#include "model/definitions/gb-conversion.h"

#include <math.h>

#include "model/base/gb-text.h"
#include "model/sql/gb-sql-value.h"
#include "model/tables/gb-event-cells.h"

static GbInt128
take_bits (const GbConversion *conversion, GbInt128 number)
{
  return conversion->n_bits == 0
           ? number
           : number >> conversion->first_bit & (((GbInt128) 1 << conversion->n_bits) - 1);
}

gint64
gb_conversion_apply_to_integer (const GbConversion *conversion, GbInt128 number)
{
  const GbInt128 scaled = take_bits (conversion, number) * conversion->unit;

  if (conversion->type == GB_TYPE_HEX)
    return (gint64) (guint64) scaled;

  /* Times and sizes are added and subtracted, so they stay far from the end of 64 bits. */
  const gint64 limit =
    conversion->type == GB_TYPE_ID || conversion->type == GB_TYPE_NUMBER ? G_MAXINT64 : GB_TIME_LIMIT;

  return scaled >= -limit && scaled <= limit ? (gint64) scaled : GB_NULL;
}

static gint64
make_number (const GbConversion *conversion, const GbVariant *value)
{
  if (value->kind == GB_VARIANT_INTEGER)
    return gb_conversion_apply_to_integer (conversion, value->integer);

  const double scaled = value->real * (double) conversion->unit;

  return value->kind == GB_VARIANT_REAL && fabs (scaled) < (double) GB_TIME_LIMIT ? llround (scaled)
                                                                                  : GB_NULL;
}

static gint64
make_text (const GbConversion *conversion, GbStrings *strings, const GbVariant *value)
{
  for (guint i = 0; value->kind == GB_VARIANT_INTEGER && i < conversion->n_names; i++)
    if (conversion->names[i].number == value->integer)
      return gb_text_cell (strings, conversion->names[i].text);
  if (value->text != NULL)
    return gb_text_cell (strings, value->text);

  g_autoptr (GString) digits = g_string_new (NULL);

  gb_sql_value_append (digits, value);
  return gb_text_cell (strings, digits->str);
}

gint64
gb_conversion_apply (const GbConversion *conversion, const GbTrace *trace, const GbVariant *value)
{
  GbVariant part = *value;

  if (gb_type_is_numeric (conversion->type))
    return make_number (conversion, value);
  if (value->kind == GB_VARIANT_INTEGER && conversion->n_bits > 0)
    part = (GbVariant){ GB_VARIANT_INTEGER, .integer = take_bits (conversion, value->integer) };
  return conversion->type == GB_TYPE_TEXT ? make_text (conversion, gb_trace_get_strings (trace), &part)
                                          : gb_field_cell (trace, &part);
}
