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
  const GbNode *covering = NULL;

  if (selection->paths.size == 0 && !selection->inverted)
    return;
  if (outline->n_entries == 0)
    visit_rows (selection, outline, 0, outline->n_lines, func, user_data);
  for (guint32 i = 0; i < outline->n_entries; i++)
    {
      const GbEntry *entry = &outline->entries[i];
      GbLine line = { entry, entry->node, .path = entry->node->path };

      if (covering != NULL && entry->node->first - covering->first < covering->n_rows)
        continue;
      if (gb_selection_has (selection, line.path))
        {
          covering = entry->node;
          func (&line, user_data);
        }
      else
        visit_rows (selection, outline, entry->line + 1, entry->n_rows, func, user_data);
    }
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
