#include "model/pivot/gb-selection.h"

#include "model/pivot/gb-group-query.h"

#define MAX_LINES_IN_QUERY 2000

void
gb_selection_set (GbSelection *selection, guint64 path, gboolean selected)
{
  *gb_id_map_slot (&selection->paths, path) = (selected != FALSE) != selection->inverted;
}

void
gb_selection_copy (GbSelection *to, const GbSelection *from)
{
  gb_id_map_copy (&to->paths, &from->paths);
  to->inverted = from->inverted;
}

void
gb_selection_clear (GbSelection *selection)
{
  gb_id_map_clear (&selection->paths);
  selection->inverted = FALSE;
}

gboolean
gb_selection_equal (const GbSelection *a, const GbSelection *b)
{
  return a->inverted == b->inverted && gb_id_map_equal (&a->paths, &b->paths);
}

static void
visit_rows (const GbSelection *selection, const GbOutline *outline, guint32 first, guint32 count,
            GbLineFunc func, gpointer user_data)
{
  for (guint32 i = 0; i < count; i++)
    {
      GbLine line = gb_outline_get_line (outline, first + i);

      if (gb_selection_has (selection, line.path))
        func (&line, user_data);
    }
}

void
gb_selection_foreach_outermost (const GbSelection *selection, const GbOutline *outline, GbLineFunc func,
                                gpointer user_data)
{

  if (selection->paths.size == 0 && !selection->inverted)
    return;
  if (outline->n_entries == 0)
    visit_rows (selection, outline, 0, outline->n_lines, func, user_data);
  for (guint32 i = 0; i < outline->n_entries; i++)
    {
      const GbEntry *entry = &outline->entries[i];
      GbLine line = { entry, entry->node, .path = entry->node->path };

      if (gb_selection_has (selection, line.path))
        {
          func (&line, user_data);
          i = gb_outline_find_end (outline, entry) - 1;
        }
      else
        visit_rows (selection, outline, entry->line + 1, entry->n_rows, func, user_data);
    }
}

typedef struct
{
  GbLabels labels;
  gboolean has_nodes;
  GArray *rows;
} Selected;

static void
note_line (const GbLine *line, gpointer user_data)
{
  Selected *selected = user_data;

  if (line->is_row)
    g_array_append_val (selected->rows, line->row);
  else
    gb_node_label_rows (line->node, &selected->labels, 1);
  selected->has_nodes |= !line->is_row;
}

gboolean
gb_selection_read (const GbSelection *selection, const GbOutline *outline, const GbColumn *const *columns,
                   guint n_columns, GbBlockFunc func, gpointer user_data, GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  Selected selected = { .rows = rows };
  const GbPass pass = { outline->pivot->slice, &selected.labels.labeler, .cancellable = cancellable };

  gb_labels_init (&selected.labels, outline->pivot->groups);
  gb_selection_foreach_outermost (selection, outline, note_line, &selected);

  const gboolean is_read =
    (!selected.has_nodes || gb_pass_read (&pass, columns, n_columns, func, user_data, error)) &&
    gb_pass_read_listed (&pass, (gconstpointer) rows->data, rows->len, columns, n_columns, func, user_data,
                         error);

  gb_labels_clear (&selected.labels);
  return is_read;
}

typedef struct
{
  const GbPivot *pivot;
  GString *query;
  guint n_lines;
} Listing;

static void
list_line (const GbLine *line, gpointer user_data)
{
  Listing *listing = user_data;

  if (++listing->n_lines > MAX_LINES_IN_QUERY)
    return;
  if (listing->n_lines > 1)
    g_string_append (listing->query, " OR ");
  if (line->is_row)
    gb_group_query_append_row (listing->query, listing->pivot, line->row);
  else
    gb_group_query_append_rows (listing->query, listing->pivot, line->node);
}

char *
gb_selection_to_query (const GbSelection *selection, const GbOutline *outline)
{
  Listing listing = { outline->pivot, g_string_new (NULL) };

  gb_selection_foreach_outermost (selection, outline, list_line, &listing);
  return g_string_free (listing.query,
                        strchr (listing.query->str, '[') == NULL || listing.n_lines > MAX_LINES_IN_QUERY);
}
