#include "widgets/table/gb-cell-menu.h"

#include "model/pivot/gb-group-query.h"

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
  g_autofree char *query = gb_group_query_write_cell (view->outline->pivot, line, field, value);
  const glong excess = g_utf8_strlen (value->str, -1) - MOST_SHOWN_CHARACTERS;

  if (query == NULL || !g_utf8_validate (query, -1, NULL))
    return FALSE;
  /* Paths and functions differ at the end. */
  if (excess > 0)
    g_string_prepend (g_string_erase (value, 0, g_utf8_offset_to_pointer (value->str, excess) - value->str),
                      "…");
  /* Translators: a column, and one of its values */
  append_item (keeping, g_strdup_printf (_ ("Keep %s “%s”"), column->name, value->str), query, TRUE);
  append_item (excluding, g_strdup_printf (_ ("Exclude %s “%s”"), column->name, value->str), query, FALSE);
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

/* GTK hides an item whose action is disabled, but never a submenu. */
static void
add_section (GMenu *menu, GMenuModel *whole, gboolean has_stacks)
{
  g_autoptr (GMenu) section = g_menu_new ();

  for (int i = 0; i < g_menu_model_get_n_items (whole); i++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new_from_model (whole, i);
      g_autoptr (GVariant) needs_stacks = g_menu_item_get_attribute_value (item, "needs-stacks", NULL);

      if (g_menu_model_get_item_attribute (whole, i, G_MENU_ATTRIBUTE_ACTION, "s", NULL))
        g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
      if (needs_stacks == NULL || has_stacks)
        g_menu_append_item (section, item);
    }
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

GMenuModel *
gb_cell_menu_new (const GbView *view, const GbLine *line, guint field)
{
  GMenuModel *usual = gb_ui_get_menu ("table");
  g_autoptr (GMenu) values = g_menu_new ();
  GMenu *menu = g_menu_new ();

  if (line != NULL)
    add_values (values, view, line, field);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (values));
  for (int i = 0; i < g_menu_model_get_n_items (usual); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (usual, i, G_MENU_LINK_SECTION);

      add_section (menu, section, view != NULL && gb_layout_find_stack (gb_view_get_layout (view)) >= 0);
    }
  return G_MENU_MODEL (menu);
}
