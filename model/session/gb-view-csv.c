#include "model/session/gb-view-csv.h"

#include "model/analysis/compare/gb-compare-text.h"
#include "model/base/gb-text.h"
#include "model/trace/gb-stacks.h"

#define FLUSH_BYTES 65536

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
gb_view_csv_append_line (GString *out, const GbPivot *pivot, const GbLayout *layout, const GbLine *line)
{
  g_autoptr (GString) cell = g_string_new (NULL);

  for (guint i = 0; i < layout->n_fields; i++)
    {
      g_string_truncate (cell, 0);
      if (i < layout->n_keys)
        append_key_of_ancestor (cell, pivot, layout, line->node, i);
      else
        gb_line_append_cell (pivot, layout, line, i, GB_NOTATION_PLAIN, cell);
      g_string_append (out, i > 0 ? "," : "");
      gb_text_append_csv (out, cell->str, ',', holds_text (&layout->fields[i], line));
    }
  g_string_append_c (out, '\n');
}

static void
append_header (GString *out, const GbLayout *layout, char separator)
{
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

      if (i > 0)
        g_string_append_c (out, separator);
      gb_text_append_csv (out, label, separator, TRUE);
    }
  g_string_append_c (out, '\n');
}

gboolean
gb_view_csv_write (const GbView *view, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  const GbOutline *outline = view->outline;
  g_autoptr (GString) out = g_string_new (NULL);

  if (view->comparison != NULL)
    {
      gb_compare_append_csv_header (out, view->comparison);
      gb_compare_append_csv_line (out, view->comparison, view->comparison->total);
    }
  else
    append_header (out, gb_view_get_layout (view), ',');
  for (guint32 i = 0; i < outline->n_lines; i++)
    {
      GbLine line = gb_outline_get_line (outline, i);

      if (view->comparison != NULL)
        gb_compare_append_csv_line (out, view->comparison, line.node);
      else
        gb_view_csv_append_line (out, outline->pivot, gb_view_get_layout (view), &line);
      if (out->len < FLUSH_BYTES)
        continue;
      if (!g_output_stream_write_all (stream, out->str, out->len, NULL, cancellable, error))
        return FALSE;
      g_string_truncate (out, 0);
    }
  return g_output_stream_write_all (stream, out->str, out->len, NULL, cancellable, error);
}

static void
append_copied_line (GString *out, const GbView *view, const GbLine *line)
{
  const GbLayout *layout = gb_view_get_layout (view);
  g_autoptr (GString) cell = g_string_new (NULL);

  for (guint i = 0; i < layout->n_fields; i++)
    {
      g_string_truncate (cell, 0);
      if (!line->is_row && line->node->level == i)
        for (guint depth = line->entry->indent; depth > 0; depth--)
          g_string_append (cell, depth == 1 && !line->entry->is_only_callee ? "|- " : "|  ");
      gb_line_append_cell (view->outline->pivot, layout, line, i, GB_NOTATION_LOCAL, cell);
      g_string_append (out, i > 0 ? "\t" : "");
      gb_text_append_csv (out, cell->str, '\t', holds_text (&layout->fields[i], line));
    }
  g_string_append_c (out, '\n');
}

char *
gb_view_copy_selection (const GbView *view, const GbSelection *selection, guint32 most_lines,
                        guint32 *n_selected)
{
  GString *out = g_string_new (NULL);

  *n_selected = 0;
  append_header (out, gb_view_get_layout (view), '\t');
  for (guint32 i = 0; i < view->outline->n_lines; i++)
    {
      GbLine line = gb_outline_get_line (view->outline, i);

      if (gb_selection_has (selection, line.path) && ++*n_selected <= most_lines)
        append_copied_line (out, view, &line);
    }
  return g_string_free (out, *n_selected == 0);
}
