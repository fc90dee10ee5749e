#include "model/table/gb-format.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>

#include "model/base/gb-quantity.h"
#include "model/base/gb-text.h"
#include "model/table/gb-variant.h"
#include "model/trace/gb-stacks.h"

#define MAX_DECIMALS 9
#define AVERAGE_DECIMALS 2

typedef struct
{
  const char *code;
  const char *name;
  gint64 size;
  guint8 decimals;
} Unit;

static const Unit time_units[] = { { "s", "s", GB_NS_PER_S, 9 },
                                   { "m", "ms", GB_NS_PER_MS, 6 },
                                   { "u", "µs", GB_NS_PER_US, 3 },
                                   { "n", "ns", 1, 0 },
                                   { NULL } };
static const Unit size_units[] = { { "B", "B", 1, 0 },
                                   { "KB", "KB", 1 << 10, 3 },
                                   { "MB", "MB", 1 << 20, 3 },
                                   { "GB", "GB", 1 << 30, 3 },
                                   { NULL } };

static const Unit *
get_units (GbType type)
{
  return type == GB_TYPE_TIMESTAMP || type == GB_TYPE_DURATION ? time_units
         : type == GB_TYPE_SIZE                                ? size_units
                                                               : NULL;
}

const char *const *
gb_format_list_choices (GbType type)
{
  static const char *const timestamps[] = { "sN", "mN", "uN", "nN", NULL };
  static const char *const durations[] = { "mN", "sN", "uN", "nN", NULL };
  static const char *const sizes[] = { "B", "KB", "MB", "GB", NULL };
  static const char *const shares[] = { "N2", "N0", "N1", "N3", NULL };
  static const char *const none[] = { NULL };

  if (gb_type_is_share (type))
    return shares;
  return type == GB_TYPE_TIMESTAMP  ? timestamps
         : type == GB_TYPE_DURATION ? durations
         : type == GB_TYPE_SIZE     ? sizes
                                    : none;
}

static const Unit *
find_unit (const Unit *units, const char *cell_format)
{
  for (; cell_format != NULL && units->code != NULL; units++)
    if (g_str_has_prefix (cell_format, units->code))
      return units;
  return NULL;
}

const char *
gb_format_describe_choice (const char *cell_format)
{

  const Unit *unit = find_unit (time_units, cell_format);

  if (cell_format[0] == 'N' && cell_format[1] >= '0' && cell_format[1] <= '3')
    {
      g_autofree char *zero = gb_format_real (0, cell_format[1] - '0');

      return g_intern_string (zero);
    }
  return unit != NULL ? unit->name : cell_format;
}

GbFormat
gb_format_new (GbType type, const char *cell_format)
{
  const Unit *units = get_units (type);
  GbFormat format = { type, 1, "", gb_type_is_share (type) ? 2 : 0, type != GB_TYPE_ID, type == GB_TYPE_HEX };

  if (units != NULL)
    {
      if (find_unit (units, cell_format) == NULL)
        cell_format = gb_format_list_choices (type)[0];

      const Unit *unit = find_unit (units, cell_format);

      format.unit = unit->size;
      format.unit_name = unit->name;
      format.decimals = unit->decimals;
      format.grouped = type == GB_TYPE_SIZE || strchr (cell_format, 'N') != NULL;
      format.unit_in_cell = strchr (cell_format, 'U') != NULL;
    }
  else if (cell_format != NULL && cell_format[0] == 'N' && g_ascii_isdigit (cell_format[1]))
    {
      format.decimals = cell_format[1] - '0';
      format.grouped = TRUE;
    }
  else if (cell_format != NULL && g_ascii_tolower (cell_format[0]) == 'x')
    format.hex = !gb_type_is_share (type);
  return format;
}

guint
gb_format_find_choice (const GbFormat *format)
{
  const char *const *choices = gb_format_list_choices (format->type);

  for (guint i = 0; choices[i] != NULL; i++)
    {
      GbFormat choice = gb_format_new (format->type, choices[i]);

      if (choice.unit == format->unit && choice.decimals == format->decimals)
        return i;
    }
  return 0;
}

GbFormat
gb_format_new_exact (GbType type)
{
  return (GbFormat){ type, 1, "", gb_type_is_share (type) ? 6 : 0, .hex = type == GB_TYPE_HEX };
}

static gint64
power_of_ten (guint exponent)
{
  gint64 power = 1;

  while (exponent-- > 0)
    power *= 10;
  return power;
}

static const char *
get_decimal_point (GbNotation notation)
{
  return notation == GB_NOTATION_LOCAL ? localeconv ()->decimal_point : ".";
}

/* @scaled is the number times 10 to the @decimals. */
static void
append_scaled (GString *out, GbInt128 scaled, guint decimals, gboolean grouped, GbNotation notation)
{
  const char *separator = grouped && notation == GB_NOTATION_LOCAL ? gb_quantity_get_group_separator () : "";
  char digits[48];
  guint n_digits = 0;

  if (scaled < 0)
    {
      g_string_append_c (out, '-');
      scaled = -scaled;
    }
  for (; scaled > 0 || n_digits <= decimals; scaled /= 10)
    digits[n_digits++] = (char) ('0' + scaled % 10);
  while (n_digits-- > 0)
    {
      g_string_append_c (out, digits[n_digits]);
      if (n_digits == decimals && decimals > 0)
        g_string_append (out, get_decimal_point (notation));
      else if (n_digits > decimals && (n_digits - decimals) % 3 == 0)
        g_string_append (out, separator);
    }
}

static GbInt128
scale_real (double number, guint decimals)
{
  return isfinite (number) ? (GbInt128) CLAMP (round (number * (double) power_of_ten (decimals)), -1e36, 1e36)
                           : 0;
}

static void
append_number (GString *out, const GbFormat *format, GbValue value, GbNotation notation)
{
  gboolean is_fraction =
    value.kind == GB_VALUE_REAL && !gb_type_is_share (format->type) && get_units (format->type) == NULL;
  guint decimals = is_fraction ? MAX (format->decimals, AVERAGE_DECIMALS) : format->decimals;
  GbInt128 scaled;

  if (value.kind == GB_VALUE_REAL)
    scaled = scale_real (value.real / (double) format->unit, decimals);
  else
    scaled = ((GbInt128) value.integer * power_of_ten (decimals) +
              (value.integer < 0 ? -format->unit : format->unit) / 2) /
             format->unit;
  append_scaled (out, scaled, decimals, format->grouped, notation);
  if (format->unit_in_cell && notation == GB_NOTATION_LOCAL)
    g_string_append_printf (out, " %s", format->unit_name);
}

static void
append_path (GString *out, const GbTrace *trace, const GbTree *tree, guint32 leaf)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 node = leaf; node != GB_TREE_NONE; node = tree->parents[node])
    g_array_append_val (path, tree->names[node]);
  for (guint i = path->len; i-- > 0;)
    {
      g_string_append (out, gb_strings_get (gb_trace_get_strings (trace), g_array_index (path, guint32, i)));
      g_string_append (out, i > 0 ? GB_TREE_SEPARATOR : "");
    }
}

static char *
format_wall_time (const GbTrace *trace, gint64 time_ns, guint decimals, GbNotation notation)
{
  guint32 nanoseconds;
  g_autoptr (GDateTime) time = gb_trace_get_wall_time (trace, time_ns, &nanoseconds);
  g_autofree char *seconds = time != NULL ? g_date_time_format (time, "%H:%M:%S") : NULL;

  if (seconds == NULL || decimals == 0)
    return g_steal_pointer (&seconds);
  decimals = MIN (decimals, MAX_DECIMALS);
  return g_strdup_printf ("%s%s%0*u", seconds, get_decimal_point (notation), (int) decimals,
                          (guint) (nanoseconds / power_of_ten (MAX_DECIMALS - decimals)));
}

/* People get the date too, if the trace lasts over a day. */
static char *
format_wall_cell (const GbTrace *trace, const GbFormat *format, gint64 time_ns, GbNotation notation)
{
  guint32 nanoseconds;
  g_autofree char *time = format_wall_time (
    trace, time_ns, format->unit == GB_NS_PER_S ? format->decimals : MAX_DECIMALS, notation);
  const gboolean is_long = gb_range_length (gb_trace_get_info (trace)->full) > G_TIME_SPAN_DAY * GB_NS_PER_US;
  g_autoptr (GDateTime) day =
    is_long && notation == GB_NOTATION_LOCAL ? gb_trace_get_wall_time (trace, time_ns, &nanoseconds) : NULL;
  g_autofree char *date = day != NULL ? g_date_time_format (day, "%F") : NULL;

  return date != NULL ? g_strjoin (" ", date, time, NULL) : g_steal_pointer (&time);
}

void
gb_format_append (GString *out, const GbFormat *format, GbValue value, const GbTrace *trace,
                  GbNotation notation)
{
  gboolean is_wall_time =
    format->wall_clock && format->type == GB_TYPE_TIMESTAMP && value.kind == GB_VALUE_INTEGER;
  g_autofree char *wall_time =
    is_wall_time ? format_wall_cell (trace, format, value.integer, notation) : NULL;

  if (value.kind == GB_VALUE_EMPTY)
    g_string_append (out, format->type == GB_TYPE_TREE ? GB_STACK_NONE : "");
  else if (format->type == GB_TYPE_TEXT)
    g_string_append (out, gb_strings_get (gb_trace_get_strings (trace), value.integer));
  else if (format->type == GB_TYPE_VARIANT)
    gb_variant_append (out, gb_trace_get_strings (trace), value.integer);
  else if (format->type == GB_TYPE_TREE)
    append_path (out, trace, format->tree != NULL ? format->tree : gb_trace_get_stack_tree (trace),
                 value.integer);
  else if (wall_time != NULL)
    g_string_append (out, wall_time);
  else if (format->hex && value.kind == GB_VALUE_INTEGER)
    g_string_append_printf (out, "0x%0*" G_GINT64_MODIFIER "X",
                            (guint64) value.integer > G_MAXUINT32 ? 16 : 8, (guint64) value.integer);
  else
    append_number (out, format, value, notation);
}

char *
gb_format_count (guint64 count)
{
  GString *text = g_string_new (NULL);

  append_scaled (text, count, 0, TRUE, GB_NOTATION_LOCAL);
  return g_string_free (text, FALSE);
}

char *
gb_format_real (double number, guint decimals)
{
  GString *text = g_string_new (NULL);

  decimals = MIN (decimals, MAX_DECIMALS);
  append_scaled (text, scale_real (number, decimals), decimals, TRUE, GB_NOTATION_LOCAL);
  return g_string_free (text, FALSE);
}

char *
gb_format_duration (gint64 duration_ns)
{
  const Unit *unit = time_units;
  GString *text = g_string_new (NULL);
  guint decimals = 3;

  while (unit->size > 1 && ABS (duration_ns) < unit->size)
    unit++;

  GbInt128 scaled = ((GbInt128) duration_ns * 1000 + unit->size / 2) / unit->size;

  for (; decimals > 0 && scaled % 10 == 0; decimals--)
    scaled /= 10;
  append_scaled (text, scaled, decimals, TRUE, GB_NOTATION_LOCAL);
  g_string_append_printf (text, " %s", unit->name);
  return g_string_free (text, FALSE);
}

char *
gb_format_wall_time (const GbTrace *trace, gint64 time_ns, guint decimals)
{
  return format_wall_time (trace, time_ns, decimals, GB_NOTATION_LOCAL);
}

char *
gb_format_zone (gint32 utc_offset_s)
{
  const int minutes = ABS (utc_offset_s / 60);

  return minutes == 0
           ? g_strdup ("UTC")
           : g_strdup_printf ("UTC%c%02d:%02d", utc_offset_s < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

char *
gb_format_describe_zone (const GbFormat *format, const GbTrace *trace)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);

  return format->wall_clock && format->type == GB_TYPE_TIMESTAMP && info->start_unix_ns != GB_NULL
           ? gb_format_zone (info->utc_offset_s)
           : NULL;
}
