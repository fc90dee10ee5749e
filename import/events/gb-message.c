/* The formats are untrusted, so none is ever given to printf(). */
#include "import/events/gb-message.h"

#include <string.h>

#include "import/events/gb-wire-field.h"
#include "model/tables/gb-error-codes.h"

#define MAX_MESSAGE_BYTES ((gsize) 256 * 1024)
#define MAX_WIDTH 256
#define MAX_REAL_DIGITS 40

/* What lies between two exclamation marks: a printf() conversion without its percent sign. */
typedef struct
{
  gboolean is_left;
  gboolean has_zeros;
  gboolean has_plus;
  gboolean has_base;
  gboolean is_wide;
  guint width;
  gint precision; /* -1 if there is none */
  char conversion;
} Style;

static guint
take_number (const char **at, guint max_digits)
{
  guint number = 0;

  for (guint i = 0; i < max_digits && g_ascii_isdigit (**at); i++)
    number = number * 10 + (guint) (*(*at)++ - '0');
  return number;
}

/* Steps over the style at @at, if there is one. */
static Style
take_style (const char **at, guint pointer_size)
{
  Style style = { .precision = -1, .conversion = 's' };

  if (**at != '!')
    return style;

  const char *next = *at + 1;
  const char *end = next + strspn (next, "-+#.0123456789IhlLwztjcCdiouxXeEfgGpsSZ");

  if (*end != '!' || end == next)
    return style;
  for (; strchr ("-0+#", *next) != NULL; next++)
    {
      style.is_left |= *next == '-';
      style.has_zeros |= *next == '0';
      style.has_plus |= *next == '+';
      style.has_base |= *next == '#';
    }
  style.width = take_number (&next, 4);
  style.width = MIN (style.width, MAX_WIDTH);
  if (*next == '.')
    {
      next++;
      style.precision = (gint) take_number (&next, 4);
    }
  style.is_wide = g_str_has_prefix (next, "I64") || g_str_has_prefix (next, "ll");
  style.conversion = end[-1];
  if (style.conversion == 'p')
    {
      style.conversion = 'X';
      style.precision = 2 * (gint) pointer_size;
    }
  *at = end + 1;
  return style;
}

static void
pad (GString *out, gsize at, glong count, char filler)
{
  for (glong i = 0; i < count; i++)
    g_string_insert_c (out, (gssize) at, filler);
}

/* Returns the place of the first digit. */
static gsize
append_integer (GString *out, const GbEventField *field, const Style *style)
{
  const gboolean is_decimal = style->conversion == 'd' || style->conversion == 'i';
  const gboolean is_negative = field->kind == GB_EVENT_FIELD_SIGNED && field->number < 0;
  guint64 bits = (guint64) field->number;

  if (is_negative)
    bits = is_decimal ? -bits : style->is_wide ? bits : (guint32) bits;
  if (is_decimal && (is_negative || style->has_plus))
    g_string_append_c (out, is_negative ? '-' : '+');
  if (style->has_base && g_ascii_tolower (style->conversion) == 'x')
    g_string_append (out, "0x");

  const gsize start = out->len;

  if (style->conversion == 'x')
    g_string_append_printf (out, "%" G_GINT64_MODIFIER "x", bits);
  else if (style->conversion == 'X')
    g_string_append_printf (out, "%" G_GINT64_MODIFIER "X", bits);
  else if (style->conversion == 'o')
    g_string_append_printf (out, "%" G_GINT64_MODIFIER "o", bits);
  else
    gb_event_field_append (&(GbEventField){ .kind = GB_EVENT_FIELD_UNSIGNED, .number = (gint64) bits }, out);
  pad (out, start, MIN (style->precision, MAX_WIDTH) - (glong) (out->len - start), '0');
  return start;
}

static void
append_real (GString *out, double value, const Style *style)
{
  char format[16];
  char text[DBL_MAX_10_EXP + MAX_REAL_DIGITS + 8];

  g_snprintf (format, sizeof format, "%%.%d%c",
              style->precision < 0 ? 6 : MIN (style->precision, MAX_REAL_DIGITS), style->conversion);
  g_string_append (out, g_ascii_formatd (text, sizeof text, format, value));
}

/* Does not measure the whole of @text: the limit on the message's size would not bound that time. */
static void
append_start (GString *out, const char *text, gint n_characters)
{
  const char *end = text;

  for (gint i = 0; i < n_characters && *end != '\0'; i++)
    end = g_utf8_next_char (end);
  g_string_append_len (out, text, end - text);
}

static void
append_field (GString *out, const GbEventField *field, const Style *style)
{
  const gsize start = out->len;
  gsize digits = start;

  if (field->kind == GB_EVENT_FIELD_REAL && strchr ("eEfgG", style->conversion) != NULL)
    {
      append_real (out, field->real, style);
      digits += out->str[start] == '-';
    }
  else if (field->text == NULL && field->kind != GB_EVENT_FIELD_REAL &&
           strchr ("diouxX", style->conversion) != NULL)
    digits = append_integer (out, field, style);
  else if (field->text != NULL && style->precision >= 0)
    append_start (out, field->text, style->precision);
  else
    gb_event_field_append (field, out);

  const glong missing = style->width > 0 ? style->width - g_utf8_strlen (out->str + start, -1) : 0;

  if (style->is_left)
    pad (out, out->len, missing, ' ');
  else
    pad (out, style->has_zeros ? digits : start, missing, style->has_zeros ? '0' : ' ');
  gb_event_field_append_code_remark (field, out);
}

/* @at is after a percent sign that no digit follows. Returns where the text goes on. */
static const char *
append_escape (GString *out, const char *at, gboolean is_wpp)
{
  static const char escapes[] = "%ntrb.! ";
  static const char meanings[] = "%\n\t\r .! ";
  const char *escape = *at != '\0' && (!is_wpp || *at == '%') ? strchr (escapes, *at) : NULL;

  g_string_append_c (out, escape != NULL ? meanings[escape - escapes] : '%');
  return at + (escape != NULL);
}

/* The argument that the end of @text, which stands before an insert, names as in "…; Name="; or NULL. Many
 * messages of .NET count their arguments wrongly, but name them rightly. */
static const GbEventField *
find_named (const char *text, const char *end, const GbEventField *const *arguments, guint n_arguments)
{
  if (end == text || *--end != '=')
    return NULL;

  const char *name = end;

  while (name > text && (g_ascii_isalnum (name[-1]) || name[-1] == '_'))
    name--;

  const char *before = name;

  while (before > text && before[-1] == ' ')
    before--;
  /* "Parent Name=" is not about the field Name. */
  if (name == end || (before > text && strchr (";,\n", before[-1]) == NULL))
    return NULL;

  const GbEventField *found = NULL;

  for (guint i = 0; i < n_arguments; i++)
    if (arguments[i]->name != NULL && strncmp (arguments[i]->name, name, end - name) == 0 &&
        arguments[i]->name[end - name] == '\0')
      {
        if (found != NULL)
          return NULL;
        found = arguments[i];
      }
  return found;
}

void
gb_message_format (const char *format, const GbEventKind *kind, GbDecodedEvent *event)
{
  const gboolean is_wpp = kind->style == GB_EVENT_WPP;
  const GbEventField *arguments[GB_MAX_FIELDS];
  const guint first = is_wpp ? GB_WPP_FIRST_ARGUMENT : 1;
  GString *out = g_string_truncate (event->scratch, 0);
  guint n_arguments = 0;

  for (guint i = 0; i < event->fields->len && n_arguments < GB_MAX_FIELDS; i++)
    if (g_array_index (event->fields, GbEventField, i).depth == 0)
      arguments[n_arguments++] = &g_array_index (event->fields, GbEventField, i);

  for (const char *at = format; *at != '\0' && out->len < MAX_MESSAGE_BYTES;)
    {
      const char *literal = at;
      const char *percent = at + strcspn (at, "%");

      g_string_append_len (out, at, percent - at);
      if (*percent == '\0')
        break;
      at = percent + 1;
      if (!g_ascii_isdigit (*at))
        {
          at = append_escape (out, at, is_wpp);
          continue;
        }

      /* "%0" is WPP's line prefix, which a table has as columns; it ends a manifest's message. */
      if (*at == '0' && !is_wpp)
        break;
      if (*at == '0')
        {
          at++;
          continue;
        }

      const guint number = take_number (&at, is_wpp ? 3 : 2);
      const Style style = take_style (&at, kind->pointer_size);

      const GbEventField *named = is_wpp ? NULL : find_named (literal, percent, arguments, n_arguments);

      if (named != NULL)
        append_field (out, named, &style);
      else if (number >= first && number - first < n_arguments)
        append_field (out, arguments[number - first], &style);
      else
        g_string_append_len (out, percent, at - percent);
    }
  event->message = g_strstrip (g_string_chunk_insert_len (event->texts, out->str, (gssize) out->len));
}
