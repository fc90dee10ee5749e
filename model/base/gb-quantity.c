#include "model/base/gb-quantity.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <string.h>

#include "model/base/gb-error.h"

#define DIGITS "0123456789"
/* With these, a product of digits, unit and divisor fits 128 bits. */
#define MAX_DIGITS 22
#define MAX_DECIMALS 12

static const struct
{
  const char *name;
  gint64 size;
  GbDimension dimension;
} units[] = {
  { "", 1, GB_DIMENSION_NONE },
  { "%", 1, GB_DIMENSION_NONE },
  { "s", GB_NS_PER_S, GB_DIMENSION_TIME },
  { "ms", GB_NS_PER_MS, GB_DIMENSION_TIME },
  { "us", GB_NS_PER_US, GB_DIMENSION_TIME },
  { "µs", GB_NS_PER_US, GB_DIMENSION_TIME },
  { "μs", GB_NS_PER_US, GB_DIMENSION_TIME },
  { "ns", 1, GB_DIMENSION_TIME },
  { "B", 1, GB_DIMENSION_SIZE },
  { "KB", 1 << 10, GB_DIMENSION_SIZE },
  { "MB", 1 << 20, GB_DIMENSION_SIZE },
  { "GB", 1 << 30, GB_DIMENSION_SIZE },
};

static const char *
read_hex (const char *at, GbQuantity *quantity)
{
  guint n_digits = 0;

  for (; g_ascii_isxdigit (*at) && n_digits < 16; at++, n_digits++)
    quantity->digits = quantity->digits * 16 + g_ascii_xdigit_value (*at);
  return n_digits > 0 ? at : NULL;
}

static const char *
read_decimal (const char *at, GbQuantity *quantity)
{
  guint n_digits = 0;
  guint n_decimals = 0;
  gboolean in_fraction = FALSE;

  for (;; at++)
    {
      if (*at == '.' && !in_fraction)
        in_fraction = TRUE;
      else if (*at == ',' && !in_fraction && quantity->digits > 0 && strspn (at + 1, DIGITS) == 3)
        continue;
      else if (!g_ascii_isdigit (*at))
        return n_digits > 0 ? at : NULL;
      else if (n_decimals < MAX_DECIMALS)
        {
          if (++n_digits > MAX_DIGITS)
            return NULL;
          quantity->digits = quantity->digits * 10 + (*at - '0');
          if (in_fraction)
            {
              n_decimals++;
              quantity->divisor *= 10;
            }
        }
    }
}

gboolean
gb_quantity_parse (const char *text, GbQuantity *quantity)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  const char *at = stripped + (*stripped == '-' || *stripped == '+');

  *quantity = (GbQuantity){ .divisor = 1 };
  at = g_ascii_strncasecmp (at, "0x", 2) == 0 ? read_hex (at + 2, quantity) : read_decimal (at, quantity);
  if (at == NULL)
    return FALSE;
  if (*stripped == '-')
    quantity->digits = -quantity->digits;

  at += strspn (at, " ");
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_ascii_strcasecmp (at, units[i].name) == 0)
      {
        quantity->unit = units[i].size;
        quantity->dimension = units[i].dimension;
        return TRUE;
      }
  return FALSE;
}

static gboolean
check_separator (const char *text, char separator, const char *point, gboolean has_fractions, GError **error)
{
  const char *mark = strchr (text, separator);

  if (mark == NULL || strpbrk (text, ",.") != mark || strpbrk (mark + 1, ",.") != NULL)
    return TRUE;

  const int before = (int) (mark - text);
  g_autofree char *with_point = g_strdup_printf ("%.*s.%s", before, text, mark + 1);
  GbQuantity quantity;

  if (!g_ascii_isdigit (mark[1]) || !gb_quantity_parse (with_point, &quantity))
    return TRUE;

  const GbInt128 whole = ABS (quantity.digits) / quantity.divisor;
  g_autofree char *decimal = g_strdup_printf ("%.*s%s%s", before, text, point, mark + 1);
  g_autofree char *ungrouped = g_strdup_printf ("%.*s%s", before, text, mark + 1);

  if (strspn (mark + 1, DIGITS) != 3 || whole == 0 || whole > 999)
    {
      /* In a locale that groups digits with points, a point that cannot be a group separator is a decimal
       * point. */
      if (separator == '.')
        return TRUE;
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("“%s” has a decimal comma: write %s"), text, decimal);
      return FALSE;
    }
  if (quantity.dimension != GB_DIMENSION_NONE ? quantity.unit == 1 : !has_fractions)
    return TRUE;
  g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
               _ ("“%s” is ambiguous, as “%c” may start the decimals or group the thousands: write %s or %s"),
               text, separator, decimal, ungrouped);
  return FALSE;
}

gboolean
gb_quantity_check (const char *text, gboolean has_fractions, GError **error)
{
  return check_separator (text, ',', ".", has_fractions, error);
}

gboolean
gb_quantity_check_local (const char *text, GError **error)
{
  const char *point = localeconv ()->decimal_point;

  if (*point != ',')
    return gb_quantity_check (text, TRUE, error);
  return *gb_quantity_get_group_separator () != '.' || check_separator (text, '.', point, TRUE, error);
}

const char *
gb_quantity_get_group_separator (void)
{
  const struct lconv *locale = localeconv ();

  /* The C locale has no group separator, but a number like 79528000 is hard to read without one. */
  return *locale->thousands_sep == '\0' && *locale->decimal_point == '.' ? "," : locale->thousands_sep;
}

char *
gb_quantity_delocalize (const char *text)
{
  const struct lconv *locale = localeconv ();
  const char *shown = gb_quantity_get_group_separator ();
  GString *plain = g_string_new (NULL);
  gboolean in_whole_part = TRUE;
  gboolean has_leading_digit = FALSE;

  while (*text != '\0')
    {
      /* Some locales group with a space that no keyboard has. */
      const char *separator = *text == ' ' && strlen (shown) > 1 ? " " : shown;

      if (in_whole_part && has_leading_digit && *separator != '\0' && g_str_has_prefix (text, separator) &&
          strspn (text + strlen (separator), DIGITS) == 3)
        text += strlen (separator);
      else if (g_str_has_prefix (text, locale->decimal_point))
        {
          g_string_append_c (plain, '.');
          text += strlen (locale->decimal_point);
          in_whole_part = FALSE;
        }
      else
        {
          has_leading_digit |= *text >= '1' && *text <= '9';
          in_whole_part &= *text != '.';
          g_string_append_c (plain, *text++);
        }
    }
  return g_string_free (plain, FALSE);
}
