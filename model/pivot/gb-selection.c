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
  *to = (GbSelection){ to->paths, from->inverted, from->column, from->least, from->most };
}

void
gb_selection_clear (GbSelection *selection)
{
  gb_id_map_clear (&selection->paths);
  *selection = (GbSelection){ 0 };
}

gboolean
gb_selection_equal (const GbSelection *a, const GbSelection *b)
{
  return a->inverted == b->inverted && a->column == b->column && a->least == b->least && a->most == b->most &&
         gb_id_map_equal (&a->paths, &b->paths);
}

gboolean
gb_selection_is_empty (const GbSelection *selection)
{
  return !selection->inverted && selection->column == NULL &&
         gb_id_map_next (&selection->paths, &(gsize){ 0 }) == NULL;
}

static void
label_values (const GbLabeler *labeler, GbBatch *batch, guint32 *labels, gpointer *state)
{
  const GbValueLabeler *self = (const GbValueLabeler *) labeler;
  const gint64 *cells = gb_batch_get (batch, self->selection->column);
  const gint64 *idleness = batch->table->idle != NULL ? gb_batch_get (batch, batch->table->idle) : NULL;

  for (guint32 i = 0; i < batch->n_rows; i++)
    labels[i] &= cells[i] != GB_NULL && cells[i] >= self->selection->least &&
                 cells[i] <= self->selection->most && (idleness == NULL || idleness[i] != GB_IDLE);
  if (self->next != NULL)
    self->next->label (self->next, batch, labels, state);
}

GbValueLabeler
gb_selection_label_values (const GbSelection *selection, const GbLabeler *next)
{
  return (GbValueLabeler){ { label_values }, selection, next };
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

  if (selection->column != NULL)
    {
      const GbValueLabeler values = gb_selection_label_values (selection, NULL);

      return gb_pass_read (&(GbPass){ pass.slice, &values.labeler, .cancellable = cancellable }, columns,
                           n_columns, func, user_data, error);
    }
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

static void
append_bound (GString *query, const GbSelection *selection, const char *comparison, gint64 cell,
              const GbTrace *trace)
{
  const GbFormat format = gb_format_new (selection->column->type, NULL);
  g_autoptr (GString) value = g_string_new (NULL);

  gb_format_append (value, &format, gb_value_from_cell (cell), trace, GB_NOTATION_PLAIN);
  while (strchr (value->str, '.') != NULL && strchr ("0.", value->str[value->len - 1]) != NULL)
    g_string_truncate (value, value->len - 1);
  gb_query_append_term (g_string_append (query, query->len > 0 ? " AND " : ""), selection->column->name,
                        comparison, g_string_append (value, format.unit_name)->str);
}

char *
gb_selection_to_query (const GbSelection *selection, const GbOutline *outline)
{
  Listing listing = { outline->pivot, g_string_new (NULL) };

  if (selection->column != NULL && selection->least > -G_MAXINT64)
    append_bound (listing.query, selection, ">=", selection->least, outline->pivot->slice->trace);
  if (selection->column != NULL && selection->most < G_MAXINT64)
    append_bound (listing.query, selection, "<", selection->most + 1, outline->pivot->slice->trace);
  if (selection->column == NULL)
    gb_selection_foreach_outermost (selection, outline, list_line, &listing);
  return g_string_free (listing.query,
                        strchr (listing.query->str, '[') == NULL || listing.n_lines > MAX_LINES_IN_QUERY);
}
