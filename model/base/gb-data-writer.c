#include "model/base/gb-data-writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/base/gb-text.h"

#define FLUSH_BYTES ((gsize) 1 << 16)

GbDataWriter *
gb_data_writer_new (GbDataFormat format, GString *out)
{
  return g_memdup2 (&(GbDataWriter){ format, ',', .out = out, .closers = g_string_new (NULL) },
                    sizeof (GbDataWriter));
}

GbDataWriter *
gb_data_writer_new_stdout (GbDataFormat format)
{
  GbDataWriter *writer = gb_data_writer_new (format, g_string_new (NULL));

  writer->prints = TRUE;
  return writer;
}

GbDataWriter *
gb_data_writer_open (GbDataFormat format, const char *path, GError **error)
{
  GbNewFile *file = gb_new_file_open (path, error);

  if (file == NULL)
    return NULL;

  GbDataWriter *writer = gb_data_writer_new (format, g_string_new (NULL));

  writer->file = file;
  return writer;
}

static void
flush (GbDataWriter *writer)
{
  if (writer->prints)
    fwrite (writer->out->str, 1, writer->out->len, stdout);
  else if (writer->file == NULL)
    return;
  else if (writer->error == NULL)
    gb_new_file_write (writer->file, writer->out->str, writer->out->len, &writer->error);
  g_string_truncate (writer->out, 0);
}

gboolean
gb_data_writer_commit (GbDataWriter *writer, GError **error)
{
  flush (writer);
  if (writer->error == NULL)
    return gb_new_file_commit (writer->file, error);
  g_propagate_error (error, g_steal_pointer (&writer->error));
  return FALSE;
}

void
gb_data_writer_free (GbDataWriter *writer)
{
  if (writer->prints)
    flush (writer);
  if (writer->prints || writer->file != NULL)
    g_string_free (writer->out, TRUE);
  g_clear_pointer (&writer->file, gb_new_file_free);
  g_clear_error (&writer->error);
  g_string_free (writer->closers, TRUE);
  g_free (writer);
}

GString *
gb_data_writer_get_buffer (GbDataWriter *writer)
{
  if (writer->out->len >= FLUSH_BYTES)
    flush (writer);
  return writer->out;
}

/* The number of bytes at the start of @text that are printable ASCII, but for a quote and @special. */
static inline gsize
count_plain (const char *text, char special)
{
  const char *at = text;

  while ((guchar) (*at - ' ') < 0x7f - ' ' && *at != '"' && *at != special)
    at++;
  return at - text;
}

/* Whether all of eight bytes stand for themselves in JSON. */
static inline gboolean
are_plain (guint64 bytes)
{
  const guint64 ones = G_MAXUINT64 / 255;

  return ((bytes | (bytes + ones) | (bytes - ' ' * ones) | ((bytes ^ '"' * ones) - ones) |
           ((bytes ^ '\\' * ones) - ones)) &
          0x80 * ones) == 0;
}

static void
append_json_text (GString *out, const char *text)
{
  g_string_append_c (out, '"');
  for (gsize n_left = strlen (text); n_left >= sizeof (guint64);
       n_left -= sizeof (guint64), text += sizeof (guint64))
    {
      guint64 bytes;

      memcpy (&bytes, text, sizeof bytes);
      if (!are_plain (bytes))
        break;
      gb_text_append (out, text, sizeof bytes);
    }
  for (;;)
    {
      const gsize n_plain = count_plain (text, '\\');

      gb_text_append (out, text, n_plain);
      text += n_plain;
      if (*text == '\0')
        break;

      const gunichar c = gb_text_take_character (&text);

      if (c == '"' || c == '\\')
        gb_text_append (out, (const char[]){ '\\', (char) c }, 2);
      else if (gb_text_is_unprintable (c))
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, c);
    }
  g_string_append_c (out, '"');
}

static void
append_csv_cell (GString *out, const char *text, char separator, gboolean is_text)
{
  const gsize start = out->len;
  const char first = text[strspn (text, " " GB_TEXT_BREAKS)];
  gboolean needs_quotes = FALSE;

  if (is_text && (first == '=' || first == '+' || first == '-' || first == '@'))
    {
      g_string_append_c (out, '\'');
      needs_quotes = separator == '\'';
    }
  for (;;)
    {
      const gsize n_plain = count_plain (text, separator);

      gb_text_append (out, text, n_plain);
      text += n_plain;
      if (*text == '\0')
        break;

      const gsize n_breaks = strspn (text, GB_TEXT_BREAKS);
      const gunichar c = n_breaks > 0 ? ' ' : gb_text_take_character (&text);

      text += n_breaks;
      if (c == '"')
        gb_text_append (out, "\"\"", 2);
      else
        g_string_append_unichar (out, gb_text_is_unprintable (c) ? GB_REPLACEMENT_CHARACTER : c);
      needs_quotes |= c == '"' || (c == (gunichar) separator && !gb_text_is_unprintable (c));
    }
  if (needs_quotes)
    g_string_append_c (g_string_insert_c (out, (gssize) start, '"'), '"');
}

static void
start_line (const GbDataWriter *writer)
{
  g_string_append_c (writer->out, '\n');
  for (gsize i = 0; writer->is_indented && i < writer->closers->len; i++)
    gb_text_append (writer->out, "  ", 2);
}

/* Writes what comes before a value of JSON. */
static void
start_json_item (GbDataWriter *writer, const char *name, gboolean is_row)
{
  GString *out = gb_data_writer_get_buffer (writer);
  const gboolean starts_line = (is_row || writer->is_indented) && writer->closers->len > 0;

  if (writer->has_items)
    gb_text_append (out, ", ", starts_line ? 1 : 2);
  if (starts_line)
    start_line (writer);
  if (name != NULL)
    {
      append_json_text (out, name);
      if (writer->is_indented)
        g_string_append_c (out, ' ');
      gb_text_append (out, ": ", 2);
    }
  writer->has_items = TRUE;
}

/* In CSV only a row writes a closer, the line break. Anything else gets a space as a placeholder. */
static void
begin (GbDataWriter *writer, const char *name, const char *brackets, gboolean is_row)
{
  if (writer->format == GB_DATA_JSON)
    {
      start_json_item (writer, name, is_row);
      g_string_append_c (writer->out, brackets[0]);
      g_string_append_c (writer->closers, brackets[1]);
    }
  else
    g_string_append_c (writer->closers, is_row ? '\n' : ' ');
  if (writer->format == GB_DATA_JSON || is_row)
    writer->has_items = FALSE;
  writer->is_blank = FALSE;
}

void
gb_data_begin_object (GbDataWriter *writer, const char *name)
{
  begin (writer, name, "{}", FALSE);
}

void
gb_data_begin_array (GbDataWriter *writer, const char *name)
{
  begin (writer, name, "[]", FALSE);
}

void
gb_data_begin_row (GbDataWriter *writer)
{
  begin (writer, NULL, "{}", TRUE);
}

void
gb_data_begin_array_row (GbDataWriter *writer)
{
  begin (writer, NULL, "[]", TRUE);
}

void
gb_data_begin_header (GbDataWriter *writer)
{
  gb_data_begin_row (writer);
  writer->is_header = TRUE;
}

void
gb_data_end (GbDataWriter *writer)
{
  const gsize depth = writer->closers->len - 1;
  const char closer = writer->closers->str[depth];

  g_string_truncate (writer->closers, depth);
  if (writer->is_indented && writer->has_items)
    start_line (writer);
  if (closer != ' ')
    g_string_append_c (writer->out, closer);
  if (depth == 0 && writer->format == GB_DATA_JSON)
    g_string_append_c (writer->out, '\n');
  writer->has_items = depth > 0;
  writer->is_header &= closer != '\n';
  writer->is_blank = FALSE;
}

void
gb_data_add_csv_row (GbDataWriter *writer, ...)
{
  va_list cells;

  if (writer->format != GB_DATA_CSV)
    return;
  gb_data_begin_row (writer);
  va_start (cells, writer);
  for (const char *text; (text = va_arg (cells, const char *)) != NULL;)
    gb_data_add_text (writer, NULL, text);
  va_end (cells);
  gb_data_end (writer);
}

void
gb_data_add_value (GbDataWriter *writer, const char *name, const char *text, gboolean is_text)
{
  const gboolean is_null = text == NULL || writer->is_blank || (!is_text && *text == '\0');

  if (writer->format == GB_DATA_CSV)
    {
      GString *out = gb_data_writer_get_buffer (writer);

      if (writer->has_items)
        g_string_append_c (out, writer->separator);
      if (writer->is_header || !is_null)
        append_csv_cell (out, writer->is_header ? name : text, writer->separator,
                         is_text || writer->is_header);
      writer->has_items = TRUE;
      return;
    }
  start_json_item (writer, name, FALSE);
  if (is_null)
    gb_text_append (writer->out, "null", 4);
  else if (is_text)
    append_json_text (writer->out, text);
  else
    gb_text_append (writer->out, text, strlen (text));
}

void
gb_data_add_text (GbDataWriter *writer, const char *name, const char *text)
{
  gb_data_add_value (writer, name, text, TRUE);
}

/* Not with printf(), which takes several times as long. */
void
gb_data_add_integer (GbDataWriter *writer, const char *name, gint64 integer)
{
  char digits[sizeof "-9223372036854775808"] = "";
  char *first = digits + sizeof digits - 1;
  guint64 rest = integer < 0 ? -(guint64) integer : (guint64) integer;

  do
    *--first = (char) ('0' + rest % 10);
  while ((rest /= 10) > 0);
  if (integer < 0)
    *--first = '-';
  gb_data_add_value (writer, name, first, FALSE);
}

void
gb_data_add_real (GbDataWriter *writer, const char *name, const char *format, double real)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  gb_data_add_value (writer, name,
                     isfinite (real) ? g_ascii_formatd (digits, sizeof digits, format, real) : NULL, FALSE);
}

void
gb_data_add_boolean (GbDataWriter *writer, const char *name, gboolean value)
{
  gb_data_add_value (writer, name, value ? "true" : "false", FALSE);
}

void
gb_data_add_texts (GbDataWriter *writer, const char *name, const GPtrArray *texts)
{
  gb_data_begin_array (writer, name);
  for (guint i = 0; i < texts->len; i++)
    gb_data_add_text (writer, NULL, texts->pdata[i]);
  gb_data_end (writer);
}
