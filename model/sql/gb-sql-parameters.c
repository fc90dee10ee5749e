#include "model/sql/gb-sql-parameters.h"

#include "model/base/gb-text.h"
#include "model/sql/gb-sql-names.h"
#include "model/sql/gb-sql-sandbox.h"

#define PREFIX "--column "
/* Ends the column lines, so that a query that starts with their prefix is not taken for one. */
#define END_OF_COLUMNS "--query\n"
#define REAL "real"
#define MOST_NAME_CHARACTERS 60

static void
clear_heading (gpointer heading)
{
  g_free (((GbSqlHeading *) heading)->name);
}

GArray *
gb_sql_headings_new (void)
{
  GArray *headings = g_array_new (FALSE, FALSE, sizeof (GbSqlHeading));

  g_array_set_clear_func (headings, clear_heading);
  return headings;
}

static gboolean
is_taken (const GArray *headings, const char *name)
{
  for (guint i = 0; i < headings->len; i++)
    if (gb_text_names_match (g_array_index (headings, GbSqlHeading, i).name, name))
      return TRUE;
  return FALSE;
}

void
gb_sql_headings_add (GArray *headings, GbType type, gboolean is_real, const char *name)
{
  g_autofree char *line = g_strdelimit (g_strdup (name), "\t\r\n", ' ');
  g_autoptr (GString) fit = g_string_new (NULL);

  /* A filter writes a column as [name]. */
  gb_text_append_printable (fit, g_strdelimit (g_strdelimit (g_strstrip (line), "[", '('), "]", ')'));
  if (g_utf8_strlen (fit->str, -1) > MOST_NAME_CHARACTERS)
    g_string_truncate (fit, g_utf8_offset_to_pointer (fit->str, MOST_NAME_CHARACTERS) - fit->str);
  while (fit->len > 0 && fit->str[fit->len - 1] == ' ')
    g_string_truncate (fit, fit->len - 1);
  if (fit->len == 0 || is_taken (headings, fit->str))
    {
      g_autofree char *stem =
        g_utf8_substring (fit->str, 0, MIN (g_utf8_strlen (fit->str, -1), MOST_NAME_CHARACTERS - 5));
      guint number = headings->len + 1;

      do
        g_string_printf (fit, "%s_%u", stem, number++);
      while (is_taken (headings, fit->str));
    }

  GbSqlHeading heading = { type, is_real, g_strdup (fit->str) };

  g_array_append_val (headings, heading);
}

char *
gb_sql_parameters_make (const GArray *headings, const char *sql)
{
  GString *parameters = g_string_new (NULL);

  for (guint i = 0; i < headings->len; i++)
    {
      const GbSqlHeading *heading = &g_array_index (headings, GbSqlHeading, i);

      g_string_append_printf (parameters, PREFIX "%s %s\n",
                              heading->is_real ? REAL : gb_type_get_name (heading->type), heading->name);
    }
  return g_string_free (g_string_append (g_string_append (parameters, END_OF_COLUMNS), sql), FALSE);
}

const char *
gb_sql_parameters_parse (const char *parameters, GArray *headings)
{
  const char *rest = parameters;

  for (guint i = 0; i < GB_SQL_MOST_COLUMNS && g_str_has_prefix (rest, PREFIX); i++)
    {
      gsize length = strcspn (rest, "\n");
      g_autofree char *line = g_strndup (rest + strlen (PREFIX), length - strlen (PREFIX));
      GbType type;

      if (!gb_sql_parse_type (line, &type) || gb_type_is_share (type))
        type = GB_TYPE_VARIANT;
      if (headings != NULL)
        gb_sql_headings_add (headings, type, g_str_has_prefix (line, REAL " "), line + strcspn (line, " "));
      rest += length + (rest[length] == '\n');
    }
  return g_str_has_prefix (rest, END_OF_COLUMNS) ? rest + strlen (END_OF_COLUMNS) : rest;
}
