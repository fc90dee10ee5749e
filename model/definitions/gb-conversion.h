/* How the value of a field or of a query becomes a cell. */
#pragma once

#include "model/table/gb-table.h"
#include "model/table/gb-variant.h"

typedef struct
{
  GbInt128 number;
  const char *text;
} GbValueName;

typedef struct
{
  GbType type;
  gint64 unit; /* nanoseconds or bytes */
  guint first_bit;
  guint n_bits; /* 0 for the whole number */
  const GbValueName *names;
  guint n_names;
} GbConversion;

/* An integer may have a text too, which is its name. A value that the type cannot hold gives an empty cell.
 */
gint64 gb_conversion_apply (const GbConversion *conversion, const GbTrace *trace, const GbVariant *value);
/* The same, for a numeric type. */
gint64 gb_conversion_apply_to_integer (const GbConversion *conversion, GbInt128 number);
