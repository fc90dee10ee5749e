#include "model/session/gb-state-to-query.h"

#include "model/base/gb-text.h"
#include "model/pivot/gb-group-query.h"
#include "model/trace/gb-stacks.h"

/* Opening a whole tree must not write a query of a million terms. */
#define MAX_NAMED_ROWS 500

typedef struct
{
  GString *added;
  GString *removed;
  guint n_rows;
} Changes;

static void
note (Changes *changes, const GbView *view, const GbNode *node, gboolean added)
{
  GString *list = added ? changes->added : changes->removed;

  if (node->kind == GB_NODE_ITSELF || ++changes->n_rows > MAX_NAMED_ROWS)
    return;
  g_string_append (list, list->len > 0 ? " OR (" : "(");
  gb_group_query_append_node (list, view->outline->pivot, node);
  g_string_append_c (list, ')');
}

/* Frees @changes. */
static void
apply (Changes *changes, char **query, const char *base)
{
  g_autoptr (GString) added = changes->added;
  g_autoptr (GString) removed = changes->removed;
  g_autoptr (GString) text = g_string_new (base);

  if (added->len > 0)
    g_string_append_printf (text, "%s%s", text->len > 0 ? " OR " : "", added->str);
  if (removed->len > 0 && base != NULL)
    {
      g_string_prepend_c (text, '(');
      g_string_append_printf (text, ") AND NOT (%s)", removed->str);
    }
  gb_text_set (query, text->len > 0 ? text->str : NULL);
}

void
gb_expansion_to_query (GbPreset *preset, const GbView *view)
{
  Changes changes = { g_string_new (NULL), g_string_new (NULL) };

  /* No query can name the rows of a custom pivot. */
  for (guint32 i = 0; view->plan->custom == NULL && i < view->outline->n_entries; i++)
    {
      const GbEntry *entry = &view->outline->entries[i];
      gboolean is_marked =
        gb_id_map_get (&view->request->expansion, entry->node->path) != GB_EXPANSION_UNMARKED;

      if (entry->has_expander && (is_marked || (entry->is_open && preset->expansion_query == NULL)))
        note (&changes, view, entry->node, entry->is_open);
    }
  apply (&changes, &preset->expansion_query, preset->expansion_query);
}

static void
append_top_rows (GString *query, const GbLayout *layout)
{
  const GbColumn *key = layout->fields[0].column;

  gb_group_query_append_level (query, layout, 0);
  if (key->type != GB_TYPE_TREE)
    return;
  gb_query_append_term (g_string_append (query, " AND ("), key->name, "=", GB_STACK_ROOT);
  gb_query_append_term (g_string_append (query, " OR "), key->name, "=", "");
  g_string_append_c (query, ')');
}

void
gb_series_to_query (GbPreset *preset, const GbView *view)
{
  const GbLayout *layout = gb_view_get_layout (view);
  gsize position = 0;

  if (gb_id_map_next (&view->request->series, &position) == NULL || layout->n_keys == 0 ||
      view->plan->custom != NULL)
    return;

  Changes changes = { g_string_new (NULL), g_string_new (NULL) };
  g_autoptr (GString) base = g_string_new (preset->selection_query);

  if (preset->selection_query == NULL)
    append_top_rows (base, layout);
  for (guint32 i = 0; i < view->outline->n_entries; i++)
    {
      const GbEntry *entry = &view->outline->entries[i];
      gboolean is_on = gb_chart_data_get_color (view->chart, entry->node->path) != GB_COLOR_OFF;
      gboolean is_marked =
        (gb_id_map_get (&view->request->series, entry->node->path) & (GB_SERIES_ON | GB_SERIES_OFF)) != 0;

      if (preset->selection_query != NULL ? is_marked : is_on != (entry->parent == GB_NO_LINE))
        note (&changes, view, entry->node, is_on);
    }
  apply (&changes, &preset->selection_query, base->str);
}
