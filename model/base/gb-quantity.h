/* A number with a unit as a person types it, kept exact: digits / divisor * unit. */
#pragma once

#include "model/base/gb-range.h"

typedef enum
{
  GB_DIMENSION_NONE,
  GB_DIMENSION_TIME,
  GB_DIMENSION_SIZE
} GbDimension;

typedef struct
{
  GbInt128 digits;
  gint64 divisor; /* 10 to the number of decimals typed */
  gint64 unit;    /* nanoseconds or bytes; 1 if none was typed */
  GbDimension dimension;
} GbQuantity;

/* The same in every locale: a point for decimals, commas only between groups of three digits, 0x for hex. */
gboolean gb_quantity_parse (const char *text, GbQuantity *quantity);
/* Fails, naming the cause, for a number whose comma stands for a point (1,5) or may do so (1,500s). Without a
 * unit, the latter passes unless the quantity @has_fractions. Any other text passes. */
gboolean gb_quantity_check (const char *text, gboolean has_fractions, GError **error);
/* The same for a number that was typed as the locale writes it. */
gboolean gb_quantity_check_local (const char *text, GError **error);
/* What stands between the thousands of a number that is shown. */
const char *gb_quantity_get_group_separator (void);
/* Rewrites a number that was typed as the locale writes it for gb_quantity_parse(). Where a point groups
 * digits, one that does not stand before exactly three of them is still a decimal point. */
char *gb_quantity_delocalize (const char *text);
