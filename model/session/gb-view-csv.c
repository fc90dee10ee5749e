#include "model/session/gb-view-csv.h"

#include "model/analysis/compare/gb-compare-text.h"
#include "model/trace/gb-stacks.h"

static void
append_key_of_ancestor (GString *cell, const GbPivot *pivot, const GbLayout *layout, const GbNode *node,
                        guint field)
{
  while (node->parent != NULL && node->level > field)
    node = node->parent;
  if (node->parent == NULL || node->level != field)
    return;
  if (node->kind == GB_NODE_GROUP)
    gb_pivot_append_key (pivot, node, &layout->fields[field].cell_format, GB_NOTATION_PLAIN, cell);
  else
    gb_pivot_append_frames (pivot, node, cell);
  if (node->kind == GB_NODE_ITSELF)
    g_string_append (cell, GB_STACK_ITSELF);
}

static gboolean
holds_text (const GbField *field, const GbLine *line)
{
  return !gb_type_is_numeric (line->is_row ? field->cell_format.type : field->group_format.type);
}

void
gb_view_csv_write_line (GbDataWriter *csv, const GbPivot *pivot, const GbLayout *layout, const GbLine *line)
{
  g_autoptr (GString) cell = g_string_new (NULL);

  gb_data_begin_row (csv);
  for (guint i = 0; i < layout->n_fields; i++)
    {
      g_string_truncate (cell, 0);
      if (i < layout->n_keys)
        append_key_of_ancestor (cell, pivot, layout, line->node, i);
      else
        gb_line_append_cell (pivot, layout, line, i, GB_NOTATION_PLAIN, cell);
      gb_data_add_value (csv, NULL, cell->str, holds_text (&layout->fields[i], line));
    }
  gb_data_end (csv);
}

static void
write_header (GbDataWriter *csv, const GbLayout *layout)
{
  gb_data_begin_row (csv);
  for (guint i = 0; i < layout->n_fields; i++)
    {
      const GbField *field = &layout->fields[i];
      g_autofree char *title = gb_field_get_title (field);
      gboolean is_twice = FALSE;

      for (guint other = 0; other < layout->n_fields; other++)
        is_twice |= other != i && layout->fields[other].column == field->column;

      g_autofree char *label = is_twice && field->aggregate != GB_AGGREGATE_NONE
                                 ? g_strdup_printf ("%s %s", title, gb_aggregate_get_name (field->aggregate))
                                 : g_strdup (title);

      gb_data_add_text (csv, NULL, label);
    }
  gb_data_end (csv);
}

void
gb_view_csv_write (const GbView *view, GbDataWriter *csv)
{
  if (view->comparison != NULL)
    {
      gb_compare_write_csv_header (csv, view->comparison);
      gb_compare_write_csv_line (csv, view->comparison, view->comparison->total);
    }
  else
    write_header (csv, gb_view_get_layout (view));
  for (guint32 i = 0; i < view->outline->n_lines; i++)
    {
      GbLine line = gb_outline_get_line (view->outline, i);

      if (view->comparison != NULL)
        gb_compare_write_csv_line (csv, view->comparison, line.node);
      else
        gb_view_csv_write_line (csv, view->outline->pivot, gb_view_get_layout (view), &line);
    }
}

static void
write_copied_line (GbDataWriter *csv, const GbView *view, const GbLine *line)
{
  const GbLayout *layout = gb_view_get_layout (view);
  g_autoptr (GString) cell = g_string_new (NULL);

  gb_data_begin_row (csv);
  for (guint i = 0; i < layout->n_fields; i++)
    {
      g_string_truncate (cell, 0);
      if (!line->is_row && line->node->level == i)
        for (guint depth = line->entry->indent; depth > 0; depth--)
          g_string_append (cell, depth == 1 && !line->entry->is_only_callee ? "|- " : "|  ");
      gb_line_append_cell (view->outline->pivot, layout, line, i, GB_NOTATION_LOCAL, cell);
      gb_data_add_value (csv, NULL, cell->str, holds_text (&layout->fields[i], line));
    }
  gb_data_end (csv);
}

char *
gb_view_copy_selection (const GbView *view, const GbSelection *selection, guint32 most_lines,
                        guint32 *n_selected)
{
  GString *out = g_string_new (NULL);
  g_autoptr (GbDataWriter) csv = gb_data_writer_new (GB_DATA_CSV, out);

  *n_selected = 0;
  csv->separator = '\t';
  write_header (csv, gb_view_get_layout (view));
  for (guint32 i = 0; i < view->outline->n_lines; i++)
    {
      GbLine line = gb_outline_get_line (view->outline, i);

      if (gb_selection_has (selection, line.path) && ++*n_selected <= most_lines)
        write_copied_line (csv, view, &line);
    }
  return g_string_free (out, *n_selected == 0);
}
