#include "model/sql/gb-sql-value.h"

#include <math.h>

GbVariant
gb_sql_value_read (sqlite3_value *value)
{
  int type = sqlite3_value_type (value);

  if (type == SQLITE_NULL)
    return (GbVariant){ GB_VARIANT_EMPTY };
  if (type == SQLITE_INTEGER)
    return (GbVariant){ GB_VARIANT_INTEGER, .integer = sqlite3_value_int64 (value),
                        .real = sqlite3_value_double (value) };
  if (type == SQLITE_FLOAT && isfinite (sqlite3_value_double (value)))
    return (GbVariant){ GB_VARIANT_REAL, .real = sqlite3_value_double (value) };

  const char *text = (const char *) sqlite3_value_text (value);

  return (GbVariant){ GB_VARIANT_TEXT, .text = text != NULL ? text : "" };
}

void
gb_sql_value_return (sqlite3_context *context, const GbVariant *value)
{
  if (value->kind == GB_VARIANT_INTEGER)
    sqlite3_result_int64 (context, (gint64) value->integer);
  else if (value->kind == GB_VARIANT_REAL)
    sqlite3_result_double (context, value->real);
  else if (value->kind == GB_VARIANT_TEXT)
    sqlite3_result_text (context, value->text, -1, SQLITE_TRANSIENT);
}

void
gb_sql_value_append (GString *out, const GbVariant *value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (value->kind == GB_VARIANT_TEXT)
    g_string_append (out, value->text);
  else if (value->kind == GB_VARIANT_REAL)
    g_string_append (out, g_ascii_formatd (digits, sizeof digits, "%.15g", value->real));
  else if (value->kind == GB_VARIANT_INTEGER)
    {
      g_snprintf (digits, sizeof digits, value->is_hex ? "0x%" G_GINT64_MODIFIER "X" : "%" G_GINT64_FORMAT,
                  (gint64) value->integer);
      g_string_append (out, digits);
    }
}
