/* Text from a trace stays text wherever it is written. */
#pragma once

#include <glib.h>
#include <string.h>

/* Where a text is written on one line, a run of these becomes a space. */
#define GB_TEXT_BREAKS "\r\n\t"

#define GB_REPLACEMENT_CHARACTER 0xfffd

/* Moves *@text past one character. A byte that is no UTF-8 gives GB_REPLACEMENT_CHARACTER. */
gunichar gb_text_take_character (const char **text);
/* Whether @c is a control or changes the direction of text. */
gboolean gb_text_is_unprintable (gunichar c);
/* Appends @text with control and direction-changing characters replaced, for a terminal or a one-line cell.
 */
void gb_text_append_printable (GString *out, const char *text);
/* The same for a cell or a label that is drawn, where each run of line breaks and tabs becomes a space. */
void gb_text_append_as_line (GString *out, const char *text);

/* Orders without regard to ASCII case, and runs of digits by their value. Only equal texts give 0. */
int gb_text_compare (const char *a, const char *b);

/* Whether two names differ only in case, spaces and hyphens. */
gboolean gb_text_names_match (const char *a, const char *b);

/* Replaces *@field with a copy of @text, which may be NULL or *@field itself. */
void gb_text_set (char **field, const char *text);

static inline gboolean
gb_text_is_empty (const char *text)
{
  return text == NULL || *text == '\0';
}

/* GLib 2.74's g_string_append_len() is not inline, and a dump calls this a hundred times for each event. */
static inline void
gb_text_append (GString *out, const char *text, gsize length)
{
  if (G_UNLIKELY (out->len + length >= out->allocated_len))
    {
      g_string_append_len (out, text, (gssize) length);
      return;
    }
  memcpy (out->str + out->len, text, length);
  out->len += length;
  out->str[out->len] = '\0';
}
