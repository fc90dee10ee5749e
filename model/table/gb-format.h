/* Turns values into text, for the window, the terminal and files alike. */
#pragma once

#include "model/table/gb-table.h"

typedef enum
{
  GB_VALUE_EMPTY,
  GB_VALUE_INTEGER,
  GB_VALUE_REAL
} GbValueKind;

/* A cell or an aggregate, in base units: nanoseconds, bytes, percent. */
typedef struct
{
  GbValueKind kind;
  union
  {
    gint64 integer;
    double real;
  };
} GbValue;

typedef struct
{
  GbType type;
  gint64 unit;           /* in base units */
  const char *unit_name; /* "" if it has none */
  guint8 decimals;
  gboolean grouped;
  gboolean hex;
  gboolean unit_in_cell;
  gboolean wall_clock;
  const GbTree *tree; /* whose nodes the values are; NULL for the trace's stack tree */
} GbFormat;

typedef enum
{
  GB_NOTATION_LOCAL, /* as the user's locale writes numbers */
  GB_NOTATION_PLAIN, /* a point and no grouping, for other programs */
} GbNotation;

/* @cell_format is a profile's CellFormat, such as "mN" or "N2". NULL, or one that does not suit @type, gives
 * the usual. */
GbFormat gb_format_new (GbType type, const char *cell_format);
/* Nanoseconds and bytes, and every digit of a percentage. */
GbFormat gb_format_new_exact (GbType type);
/* The CellFormats to offer for @type, the usual first; NULL-terminated. */
const char *const *gb_format_list_choices (GbType type);
/* The index of the one that shows values as @format does; else 0. */
guint gb_format_find_choice (const GbFormat *format);
const char *gb_format_describe_choice (const char *cell_format);

void gb_format_append (GString *out, const GbFormat *format, GbValue value, const GbTrace *trace,
                       GbNotation notation);

char *gb_format_count (guint64 count);
/* With @decimals digits after the point, in the user's locale. */
char *gb_format_real (double number, guint decimals);
/* In the unit that suits it, without needless zeros: "1.068 s", "250 µs". */
char *gb_format_duration (gint64 duration_ns);
/* "UTC", or "UTC-08:00". */
char *gb_format_zone (gint32 utc_offset_s);
/* The zone of the times of day that @format shows; NULL if it shows none. */
char *gb_format_describe_zone (const GbFormat *format, const GbTrace *trace);
/* "14:03:27.250" on the recording machine's clock; NULL if the trace has no date. */
char *gb_format_wall_time (const GbTrace *trace, gint64 time_ns, guint decimals);

static inline GbValue
gb_value_from_cell (gint64 cell)
{
  return (GbValue){ cell == GB_NULL ? GB_VALUE_EMPTY : GB_VALUE_INTEGER, { cell } };
}

static inline GbValue
gb_value_from_real (double real)
{
  return (GbValue){ GB_VALUE_REAL, { .real = real } };
}

static inline double
gb_value_to_double (GbValue value)
{
  return value.kind == GB_VALUE_REAL      ? value.real
         : value.kind == GB_VALUE_INTEGER ? (double) value.integer
                                          : 0;
}
