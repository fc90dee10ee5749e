#include "model/pivot/gb-outline.h"

#include <math.h>

#include "model/pivot/gb-group-query.h"
#include "model/pivot/gb-pivot-private.h"

/* An open node whose children are being listed. */
typedef struct
{
  GbNode *node;
  guint32 entry;
  guint32 next_child;
  guint16 child_indent;
  gboolean all_open;
} Visit;

static GbEntry
describe (GbNode *node, const Visit *parent)
{
  gboolean is_callee = parent->node->has_callees;
  gboolean is_only_callee = is_callee && parent->node->n_children == 1;

  return (GbEntry){
    .node = node,
    .parent = parent->entry,
    .indent = is_callee ? parent->child_indent - is_only_callee : 0,
    .is_only_callee = is_only_callee,
    .has_expander = node->holds_rows ? node->custom == NULL : !(is_only_callee && node->has_callees),
  };
}

static gboolean
should_open (GbPivot *pivot, const GbEntry *entry, GbExpansion mark, gboolean all_open,
             GbMatcher *initially_open)
{
  if (!entry->has_expander)
    return !entry->node->holds_rows;
  if (mark != GB_EXPANSION_UNMARKED)
    return mark != GB_EXPANSION_CLOSED;
  if (all_open)
    return !entry->node->holds_rows;
  /* The user chose the focus of a walk to see its callers or callees. */
  if (entry->node->has_callees && !entry->node->parent->has_callees &&
      gb_walk_has_focus (pivot->layout.fields[entry->node->level].walk.kind))
    return TRUE;
  return initially_open != NULL && gb_group_query_test (initially_open, pivot, entry->node);
}

/* The nodes that should be open, but need a pass for that, go to @waiting. */
static gboolean
list_entries (GbPivot *pivot, const GbIdMap *expansion, GbMatcher *initially_open, GArray *entries,
              GPtrArray *waiting, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) visits = g_array_new (FALSE, FALSE, sizeof (Visit));
  guint32 n_lines = 0;

  g_array_append_vals (visits, &(Visit){ pivot->root, GB_NO_LINE }, 1);
  while (visits->len > 0)
    {
      Visit *visit = &g_array_index (visits, Visit, visits->len - 1);

      if (visit->next_child == visit->node->n_children)
        {
          g_array_set_size (visits, visits->len - 1);
          continue;
        }

      GbEntry entry = describe (visit->node->children[visit->next_child++], visit);
      const GbExpansion mark = gb_id_map_get (expansion, entry.node->path);

      entry.is_open = should_open (pivot, &entry, mark, visit->all_open, initially_open);
      if (entry.is_open && gb_pivot_needs_pass (pivot, entry.node))
        g_ptr_array_add (waiting, entry.node);
      else if (entry.is_open && !gb_pivot_open (pivot, entry.node, cancellable, error))
        return FALSE;
      entry.line = n_lines;
      entry.n_rows = entry.is_open ? entry.node->n_listed : 0;
      n_lines += 1 + entry.n_rows;
      if (entry.is_open)
        {
          const Visit below = { entry.node, entries->len, 0, entry.indent + 1,
                                visit->all_open || mark == GB_EXPANSION_ALL_OPEN };

          g_array_append_val (visits, below);
        }
      g_array_append_val (entries, entry);
    }
  return TRUE;
}

static void
list_line_rows (guint32 first, guint32 count, guint32 *rows, gconstpointer outline)
{
  for (guint32 i = 0; i < count; i++)
    {
      const GbLine line = gb_outline_get_line (outline, first + i);

      rows[i] = line.is_row ? line.row : G_MAXUINT32;
    }
}

/* A column for each field, and then those of the span. A row shows no keys. */
static void
add_pages (GbOutline *outline)
{
  const GbLayout *layout = &outline->pivot->layout;
  g_autofree const GbColumn **columns = g_new0 (const GbColumn *, layout->n_fields + 2);

  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    columns[i] = layout->fields[i].column;
  columns[layout->n_fields] = outline->pivot->span.start;
  columns[layout->n_fields + 1] = outline->pivot->span.end;
  outline->pages = gb_row_pages_new (outline->pivot->slice, columns, layout->n_fields + 2, outline->n_lines,
                                     list_line_rows, outline);
}

GbOutline *
gb_outline_new (GbPivot *pivot, const GbIdMap *expansion, const GbQuery *initially_open,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (GbMatcher) matcher = gb_matcher_new (initially_open, pivot->slice->trace, pivot->slice->range);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (GbEntry));
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();

  /* Each round opens all the nodes of one more key together. */
  for (g_ptr_array_add (waiting, pivot->root); waiting->len > 0;)
    {
      if (!gb_pivot_open_all (pivot, waiting, cancellable, error))
        return NULL;
      g_ptr_array_set_size (waiting, 0);
      if (!list_entries (pivot, expansion, matcher, g_array_set_size (entries, 0), waiting, cancellable,
                         error))
        return NULL;
    }

  const GbEntry *last = entries->len > 0 ? &g_array_index (entries, GbEntry, entries->len - 1) : NULL;
  GbOutline *outline = g_atomic_rc_box_new (GbOutline);

  *outline = (GbOutline){ gb_pivot_ref (pivot), .n_entries = entries->len,
                          .n_lines = last != NULL ? last->line + 1 + last->n_rows : pivot->root->n_listed };
  outline->entries = g_array_steal (entries, NULL);
  add_pages (outline);
  return outline;
}

GbOutline *
gb_outline_ref (GbOutline *outline)
{
  return g_atomic_rc_box_acquire (outline);
}

static void
clear_outline (gpointer data)
{
  GbOutline *outline = data;
  gb_row_pages_free (outline->pages);
  g_free (outline->entries);
  gb_pivot_unref (outline->pivot);
}

void
gb_outline_unref (GbOutline *outline)
{
  g_atomic_rc_box_release_full (outline, clear_outline);
}

static GbLine
describe_row (const GbOutline *outline, const GbEntry *entry, guint32 place)
{
  const GbNode *holder = entry != NULL ? entry->node : outline->pivot->root;
  const guint32 row = holder->rows[place];

  return (GbLine){ entry,
                   holder,
                   TRUE,
                   row,
                   gb_row_get_path (row),
                   outline->pages,
                   entry != NULL ? entry->line + 1 + place : place };
}

GbLine
gb_outline_get_line (const GbOutline *outline, guint32 line)
{
  guint32 low = 0;

  g_assert (line < outline->n_lines);
  if (outline->n_entries == 0)
    return describe_row (outline, NULL, line);
  for (guint32 high = outline->n_entries - 1; low < high;)
    {
      guint32 middle = high - (high - low) / 2;

      if (outline->entries[middle].line <= line)
        low = middle;
      else
        high = middle - 1;
    }

  const GbEntry *entry = &outline->entries[low];

  if (line > entry->line)
    return describe_row (outline, entry, line - entry->line - 1);
  return (GbLine){ entry, entry->node, .path = entry->node->path };
}

static guint32
find_row (const GbOutline *outline, const GbEntry *entry, guint64 path)
{
  guint32 count = entry != NULL ? entry->n_rows : outline->n_lines;

  const guint32 *rows = (entry != NULL ? entry->node : outline->pivot->root)->rows;
  guint32 row;

  if (count == 0 || !gb_pivot_find_row_by_path (outline->pivot, path, &row))
    return GB_NO_LINE;
  for (guint32 i = 0; i < count; i++)
    if (rows[i] == row)
      return entry != NULL ? entry->line + 1 + i : i;
  return GB_NO_LINE;
}

guint32
gb_outline_find (const GbOutline *outline, guint64 path)
{
  guint32 line = outline->n_entries == 0 ? find_row (outline, NULL, path) : GB_NO_LINE;

  for (guint32 i = 0; i < outline->n_entries && line == GB_NO_LINE; i++)
    {
      const GbEntry *entry = &outline->entries[i];

      line = entry->node->path == path ? entry->line : find_row (outline, entry, path);
    }
  return line;
}

guint32
gb_outline_follow (const GbOutline *outline, const GbOutline *old, guint32 line)
{
  if (line >= old->n_lines || outline == old)
    return line < outline->n_lines ? line : GB_NO_LINE;

  GbLine was = gb_outline_get_line (old, line);
  guint32 found = was.is_row ? gb_outline_find (outline, was.path) : GB_NO_LINE;
  g_auto (GbIdMap) ancestors = { 0 };

  if (found != GB_NO_LINE)
    return found;
  for (const GbNode *node = was.node; node->parent != NULL; node = node->parent)
    *gb_id_map_slot (&ancestors, node->path) = TRUE;
  /* The deepest comes last. */
  for (guint32 i = 0; i < outline->n_entries; i++)
    if (gb_id_map_get (&ancestors, outline->entries[i].node->path))
      found = outline->entries[i].line;
  return found;
}

guint32
gb_outline_find_end (const GbOutline *outline, const GbEntry *entry)
{
  if (entry == NULL)
    return outline->n_entries;

  guint32 index = entry - outline->entries;
  guint32 end = index + 1;

  while (end < outline->n_entries && outline->entries[end].parent != GB_NO_LINE &&
         outline->entries[end].parent >= index)
    end++;
  return end;
}

guint32
gb_outline_find_heaviest_child (const GbOutline *outline, const GbEntry *entry)
{
  int field = gb_layout_find_weight (&outline->pivot->layout);
  guint32 index = entry != NULL ? (guint32) (entry - outline->entries) : GB_NO_LINE;
  guint32 heaviest = entry != NULL ? entry->line + 1 : 0;
  double most = -G_MAXDOUBLE;

  for (guint32 i = index + 1, end = gb_outline_find_end (outline, entry); i < end; i++)
    {
      const GbEntry *child = &outline->entries[i];
      double weight = child->node->custom != NULL ? fabs (child->node->custom->weight)
                      : field >= 0
                        ? gb_value_to_double (gb_pivot_get_value (outline->pivot, child->node, field))
                        : child->node->n_rows;

      if (child->parent == index && weight > most && (!child->node->is_idle || child->node->parent->is_idle))
        {
          heaviest = child->line;
          most = weight;
        }
    }
  return heaviest;
}

static gint64
read_cell (const GbPivot *pivot, const GbLine *line, guint index, const GbColumn *column)
{
  gint64 cell = GB_NULL;

  if (line->pages != NULL)
    return gb_row_pages_read (line->pages, line->number, index);
  gb_slice_read_cell (pivot->slice, column, line->row, &cell, NULL);
  return cell;
}

GbValue
gb_line_get_value (const GbPivot *pivot, const GbLine *line, guint field)
{
  const GbColumn *column = pivot->layout.fields[field].column;

  if (!line->is_row)
    return gb_pivot_get_value (pivot, line->node, field);
  return gb_pivot_to_base_units (pivot, gb_value_from_cell (read_cell (pivot, line, field, column)),
                                 column->type, line->node, field);
}

GbRange
gb_line_get_span (const GbPivot *pivot, const GbLine *line)
{
  return (GbRange){ read_cell (pivot, line, pivot->layout.n_fields, pivot->span.start),
                    read_cell (pivot, line, pivot->layout.n_fields + 1, pivot->span.end) };
}

gboolean
gb_line_has_value (const GbPivot *pivot, const GbLine *line, guint field)
{
  return line->is_row || pivot->measures[field].aggregate != GB_AGGREGATE_NONE || line->node->n_rows == 1 ||
         gb_line_get_value (pivot, line, field).kind != GB_VALUE_EMPTY;
}

void
gb_line_append_cell (const GbPivot *pivot, const GbLayout *layout, const GbLine *line, guint field,
                     GbNotation notation, GString *out)
{
  const GbField *shown = &layout->fields[field];

  if (field < layout->n_keys)
    {
      if (!line->is_row && line->node->kind != GB_NODE_ROOT && line->node->level == field)
        gb_pivot_append_key (pivot, line->node, &shown->cell_format, notation, out);
    }
  else if (pivot->custom != NULL)
    pivot->custom->append_value (pivot->custom, line->node, field, notation, out);
  else if (gb_line_has_value (pivot, line, field))
    gb_slice_append_value (pivot->slice, shown->column,
                           line->is_row ? &shown->cell_format : &shown->group_format,
                           gb_line_get_value (pivot, line, field), notation, out);
}
