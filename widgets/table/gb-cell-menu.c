#include "widgets/table/gb-cell-menu.h"

#include "model/pivot/gb-group-query.h"
#include "model/tables/gb-table-sampled.h"
#include "widgets/controls/gb-context-menu.h"

#define MOST_SHOWN_CHARACTERS 36

static void
append_item (GMenu *menu, char *label, const char *query, gboolean keeps)
{
  g_autofree char *owned = label;

  gb_ui_append_item (menu, owned, "graph.filter-value", g_variant_new ("(sb)", query, keeps));
}

static gboolean
add_cell (GMenu *keeping, GMenu *excluding, const GbView *view, const GbLine *line, guint field)
{
  const GbColumn *column = gb_view_get_layout (view)->fields[field].column;
  g_autoptr (GString) value = g_string_new (NULL);
  GbCellReach reach;
  g_autofree char *query = gb_group_query_write_cell (view->outline->pivot, line, field, value, &reach);
  const glong excess = g_utf8_strlen (value->str, -1) - MOST_SHOWN_CHARACTERS;

  if (query == NULL || !g_utf8_validate (query, -1, NULL))
    return FALSE;
  /* Paths and functions differ at the end. */
  if (excess > 0)
    g_string_prepend (g_string_erase (value, 0, g_utf8_offset_to_pointer (value->str, excess) - value->str),
                      "…");
  /* Translators: a column, and one of its values */
  append_item (keeping,
               g_strdup_printf (reach == GB_CELL_ANY_FRAME    ? _ ("Keep Each %s with “%s”")
                                : reach == GB_CELL_LAST_FRAME ? _ ("Keep Each %s That Ends in “%s”")
                                                              : _ ("Keep %s “%s”"),
                                column->name, value->str),
               query, TRUE);
  append_item (excluding,
               g_strdup_printf (reach == GB_CELL_ANY_FRAME    ? _ ("Exclude Each %s with “%s”")
                                : reach == GB_CELL_LAST_FRAME ? _ ("Exclude Each %s That Ends in “%s”")
                                                              : _ ("Exclude %s “%s”"),
                                column->name, value->str),
               query, FALSE);
  return TRUE;
}

static void
add_values (GMenu *section, const GbView *view, const GbLine *line, guint field)
{
  const GbLayout *layout = gb_view_get_layout (view);

  if (field != GB_ANY_FIELD)
    {
      /* A sum stands for its group. */
      if (!add_cell (section, section, view, line, field) && line->node->parent != NULL)
        add_cell (section, section, view, line, line->node->level);
      return;
    }

  g_autoptr (GMenu) keeping = g_menu_new ();
  g_autoptr (GMenu) excluding = g_menu_new ();

  for (guint i = 0; i < layout->n_fields; i++)
    add_cell (keeping, excluding, view, line, i);
  if (g_menu_model_get_n_items (G_MENU_MODEL (keeping)) == 0)
    return;
  g_menu_append_submenu (section, _ ("Keep a Value"), G_MENU_MODEL (keeping));
  g_menu_append_submenu (section, _ ("Exclude a Value"), G_MENU_MODEL (excluding));
}

/* Whether Keep and Exclude on this cell do just what filtering by the selection would. */
static gboolean
stands_for_selection (const GbView *view, const GbSelection *selection, const GbLine *line, guint field)
{
  gsize position = 0;

  if (line->is_row || line->node->kind != GB_NODE_GROUP || line->node->level > 0 || field == GB_ANY_FIELD ||
      selection->inverted)
    return FALSE;
  return (field == 0 || gb_view_get_layout (view)->fields[field].aggregate != GB_AGGREGATE_NONE) &&
         gb_id_map_next (&selection->paths, &position) != NULL &&
         gb_id_map_next (&selection->paths, &position) == NULL;
}

GMenuModel *
gb_cell_menu_new (const GbView *view, const GbSelection *selection, const GbLine *line, guint field)
{
  g_autoptr (GMenu) values = g_menu_new ();

  if (line != NULL)
    add_values (values, view, line, field);

  const gboolean has_stacks = view != NULL && gb_layout_find_stack (gb_view_get_layout (view)) >= 0;
  const gboolean repeats_values = line != NULL && g_menu_model_get_n_items (G_MENU_MODEL (values)) > 0 &&
                                  stands_for_selection (view, selection, line, field);
  GMenu *menu = gb_context_menu_new (
    "table", (const char *const[]){
               has_stacks ? "" : "stacks", repeats_values ? "selection" : "",
               view != NULL && view->plan->table == &gb_table_sampled ? "other-table" : "", NULL });

  g_menu_prepend_section (menu, NULL, G_MENU_MODEL (values));
  return G_MENU_MODEL (menu);
}
