#include "import/formats/procmon/gb-pml-detail.h"

#include "import/events/gb-value-text.h"
#include "import/formats/procmon/gb-pml-log.h"

#define TEXT_IS_ASCII 0x8000
#define SECONDS_PER_DAY 86400
#define JULIAN_DAY_OF_1601 584389

void
gb_pml_append_utf16 (GString *out, GbCursor *bytes, gsize size)
{
  gsize there = MIN (size, bytes->size);

  if (there > 0)
    gb_append_utf16 (out, gb_cursor_take (bytes, there), there);
}

void
gb_pml_append_text (GString *out, GbCursor *bytes, guint16 length)
{
  gsize size = length & TEXT_IS_ASCII ? length - TEXT_IS_ASCII : 2 * length;
  const char *text = (const char *) gb_cursor_take (bytes, size);

  if (text == NULL)
    return;
  if (!(length & TEXT_IS_ASCII))
    gb_append_utf16 (out, (const guint8 *) text, size);
  else if (g_utf8_validate_len (text, size, NULL))
    g_string_append_len (out, text, (gssize) size);
  else
    gb_append_ansi (out, (const guint8 *) text, size);
}

GString *
gb_pml_begin (GString *detail, const char *name)
{
  if (detail->len > 0)
    g_string_append_len (detail, ", ", 2);
  return g_string_append_len (g_string_append (detail, name), ": ", 2);
}

void
gb_pml_add_text (GString *detail, const char *name, const char *text)
{
  g_string_append (gb_pml_begin (detail, name), text);
}

/* Not printf(), which would take most of the time of an import. */
static void
append_number (GString *out, guint64 value, guint base, gboolean is_grouped)
{
  char digits[32];
  char *start = digits + sizeof digits;

  for (guint count = 0; count == 0 || value > 0; count++, value /= base)
    {
      if (is_grouped && count > 0 && count % 3 == 0)
        *--start = ',';
      *--start = "0123456789abcdef"[value % base];
    }
  g_string_append_len (out, start, digits + sizeof digits - start);
}

void
gb_pml_add_id (GString *detail, const char *name, guint64 value)
{
  append_number (gb_pml_begin (detail, name), value, 10, FALSE);
}

void
gb_pml_add_count (GString *detail, const char *name, gint64 value)
{
  gb_pml_add_text (detail, name, value < 0 ? "-" : "");
  append_number (detail, value < 0 ? -(guint64) value : (guint64) value, 10, TRUE);
}

void
gb_pml_add_hex (GString *detail, const char *name, guint64 value)
{
  gb_pml_add_text (detail, name, "0x");
  append_number (detail, value, 16, FALSE);
}

void
gb_pml_add_boolean (GString *detail, const char *name, gboolean value)
{
  gb_pml_add_text (detail, name, value ? "True" : "False");
}

void
gb_pml_add_date (GString *detail, const char *name, guint64 ticks)
{
  guint64 seconds = ticks / GB_PML_TICKS_PER_S;
  guint of_day = seconds % SECONDS_PER_DAY;
  char text[48];
  GDate date;

  /* A negative time asks the file system to leave that one alone. */
  if (ticks > G_MAXINT64)
    {
      gb_pml_add_count (detail, name, (gint64) ticks);
      return;
    }
  g_date_clear (&date, 1);
  g_date_set_julian (&date, JULIAN_DAY_OF_1601 + seconds / SECONDS_PER_DAY);
  g_snprintf (text, sizeof text, "%u/%u/%u %u:%02u:%02u %s", g_date_get_month (&date), g_date_get_day (&date),
              g_date_get_year (&date), (of_day / 3600 + 11) % 12 + 1, of_day / 60 % 60, of_day % 60,
              of_day < SECONDS_PER_DAY / 2 ? "AM" : "PM");
  gb_pml_add_text (detail, name, text);
}

void
gb_pml_add_seconds (GString *detail, const char *name, guint64 ticks, const char *suffix)
{
  gb_pml_add_id (detail, name, ticks / GB_PML_TICKS_PER_S);
  g_string_append_printf (detail, ".%07u%s", (guint) (ticks % GB_PML_TICKS_PER_S), suffix);
}

void
gb_pml_add_choice (GString *detail, const char *name, guint32 value, const char *const *names)
{
  if (value < g_strv_length ((char **) names))
    gb_pml_add_text (detail, name, names[value]);
  else
    g_string_append_printf (gb_pml_begin (detail, name), "<Unknown: %u>", value);
}

static guint32
append_flags (GString *out, gsize start, guint32 value, const GbPmlFlag *flags, const char *separator)
{
  for (; flags->mask != 0 && value != 0; flags++)
    if ((value & flags->mask) == flags->mask)
      {
        g_string_append (g_string_append (out, out->len > start ? separator : ""), flags->name);
        value &= ~flags->mask;
      }
  return value;
}

guint32
gb_pml_append_flags (GString *out, guint32 value, const GbPmlFlag *flags, const char *separator)
{
  return append_flags (out, out->len, value, flags, separator);
}

void
gb_pml_add_flags (GString *detail, const char *name, guint32 value, const GbPmlFlag *flags)
{
  guint32 rest = gb_pml_append_flags (gb_pml_begin (detail, name), value, flags, ", ");

  if (rest != 0)
    append_number (g_string_append (detail, rest != value ? ", 0x" : "0x"), rest, 16, FALSE);
}

void
gb_pml_add_access (GString *detail, const char *name, guint32 mask, const GbPmlRights *rights)
{
  static const GbPmlFlag standard[] = {
    { 0x10000, "Delete" },
    { 0x20000, "Read Control" },
    { 0x40000, "Write DAC" },
    { 0x80000, "Write Owner" },
    { 0x100000, "Synchronize" },
    { 0x1000000, "Access System Security" },
    { 0x2000000, "Maximum Allowed" },
    { 0 },
  };
  guint32 specific = mask | (mask & 0x80000000 ? rights->read : 0) | (mask & 0x40000000 ? rights->write : 0) |
                     (mask & 0x20000000 ? rights->execute : 0) | (mask & 0x10000000 ? rights->all : 0);
  gsize start = gb_pml_begin (detail, name)->len;

  append_flags (detail, start, append_flags (detail, start, specific, rights->flags, ", "), standard, ", ");
  if (detail->len == start)
    append_number (g_string_append (detail, "None 0x"), mask, 16, FALSE);
}
