#include "model/base/gb-grid.h"

#include <stdio.h>

#include "model/base/gb-text.h"

#define GAP 2

struct GbGrid
{
  guint n_columns;
  gboolean *aligns_right;
  GPtrArray *cells;
};

GbGrid *
gb_grid_new (guint n_columns)
{
  GbGrid *grid = g_new (GbGrid, 1);

  *grid = (GbGrid){ n_columns, g_new0 (gboolean, n_columns), g_ptr_array_new_with_free_func (g_free) };
  return grid;
}

void
gb_grid_free (GbGrid *grid)
{
  g_ptr_array_unref (grid->cells);
  g_free (grid->aligns_right);
  g_free (grid);
}

void
gb_grid_align_right (GbGrid *grid, guint column)
{
  grid->aligns_right[column] = TRUE;
}

void
gb_grid_add (GbGrid *grid, const char *text)
{
  GString *cell = g_string_new (NULL);

  gb_text_append_as_line (cell, text != NULL ? text : "");
  g_ptr_array_add (grid->cells, g_string_free (cell, FALSE));
}

void
gb_grid_add_all (GbGrid *grid, ...)
{
  va_list cells;

  va_start (cells, grid);
  for (const char *text; (text = va_arg (cells, const char *)) != NULL;)
    gb_grid_add (grid, text);
  va_end (cells);
}

static int
measure (const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    width +=
      g_unichar_iszerowidth (g_utf8_get_char (text)) ? 0 : 1 + g_unichar_iswide (g_utf8_get_char (text));
  return width;
}

void
gb_grid_append (const GbGrid *grid, const char *indent, GString *out)
{
  g_autofree int *widths = g_new0 (int, grid->n_columns);
  g_autoptr (GString) line = g_string_new (indent);

  for (guint i = 0; i < grid->cells->len; i++)
    widths[i % grid->n_columns] = MAX (widths[i % grid->n_columns], measure (grid->cells->pdata[i]));
  for (guint i = 0; i < grid->cells->len; i++)
    {
      guint column = i % grid->n_columns;
      const char *cell = grid->cells->pdata[i];
      int padding = widths[column] - measure (cell);
      int before = grid->aligns_right[column] ? padding : 0;

      g_string_append_printf (line, "%*s%s%*s", before, "", cell, padding - before + GAP, "");
      if (column + 1 == grid->n_columns)
        {
          g_string_append_c (g_string_append (out, g_strchomp (line->str)), '\n');
          g_string_assign (line, indent);
        }
    }
}

void
gb_grid_print (const GbGrid *grid, const char *indent)
{
  g_autoptr (GString) out = g_string_new (NULL);

  gb_grid_append (grid, indent, out);
  fputs (out->str, stdout);
}
