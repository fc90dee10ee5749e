#include "app/window/gb-palette-actions.h"

#include "app/window/gb-shortcuts.h"
#include "app/window/gb-workspace-view-private.h"
#include "model/analysis/code/gb-functions.h"
#include "model/session/gb-graph-presets.h"
#include "model/session/gb-tab-scope.h"
#include "model/table/gb-table-registry.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/controls/gb-palette.h"

/* The heaviest. The Functions pane searches them all. */
#define MOST_FUNCTIONS 20000

/* Adds the items of @menu, and the models that it links to @pending. */
static void
add_menu_items (GbPalette *palette, GMenuModel *menu, const char *group, GPtrArray *pending)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuLinkIter) links = g_menu_model_iterate_item_links (menu, i);
      g_autoptr (GVariant) parameter =
        g_menu_model_get_item_attribute_value (menu, i, G_MENU_ATTRIBUTE_TARGET, NULL);
      g_autofree char *label = NULL;
      g_autofree char *action = NULL;
      g_autofree char *title = NULL;

      while (g_menu_link_iter_next (links))
        g_ptr_array_add (pending, g_menu_link_iter_get_value (links));
      if (g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_LABEL, "s", &label) &&
          g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_ACTION, "s", &action))
        {
          g_autofree char *markup = g_markup_escape_text (label, -1);

          if (pango_parse_markup (markup, -1, '_', NULL, &title, NULL, NULL))
            gb_palette_add (palette, &(GbCommand){ title, group, NULL, action, parameter });
        }
    }
}

static void
add_menus (GbPalette *palette)
{
  static const char *const menus[][2] = {
    { "window", N_ ("Window") }, { "profiles", N_ ("Profiles") },     { "symbols", N_ ("Symbols") },
    { "graph", N_ ("Graph") },   { "chart-type", N_ ("Chart Type") }, { "table", N_ ("Table") },
    { "legend", N_ ("Legend") }, { "flame", N_ ("Stacks") },          { "time", N_ ("Time") },
    { "open", N_ ("General") },  { "primary", N_ ("General") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (menus); i++)
    {
      g_autoptr (GPtrArray) pending = g_ptr_array_new_with_free_func (g_object_unref);

      g_ptr_array_add (pending, g_object_ref (gb_ui_get_menu (menus[i][0])));
      for (guint j = 0; j < pending->len; j++)
        add_menu_items (palette, pending->pdata[j], _ (menus[i][1]), pending);
    }
}

static void
add_presets (GbPalette *palette, const GbLibrary *library, const GbTable *table)
{
  for (GbOrigin origin = 0; origin < GB_N_ORIGINS; origin++)
    {
      g_autoptr (GPtrArray) presets = gb_library_list (library, table, origin);

      for (guint i = 0; i < presets->len; i++)
        {
          const GbPreset *preset = presets->pdata[i];

          gb_palette_add (palette, &(GbCommand){ preset->name, table->name, NULL, "win.show-preset",
                                                 g_variant_new ("(ss)", table->guid, preset->name) });
        }
    }
}

static void
add_tables (GbPalette *palette, GbWorkspace *workspace)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();

  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    if ((*table)->parameters_help == NULL &&
        gb_table_is_recorded (*table, gb_workspace_get_trace (workspace)))
      {
        g_ptr_array_add (tables, (gpointer) *table);
        gb_palette_add (palette, &(GbCommand){ (*table)->name, _ ("Add a graph"), NULL, "win.show-preset",
                                               g_variant_new ("(ss)", (*table)->guid, "") });
      }
  for (guint i = 0; i < tables->len; i++)
    add_presets (palette, gb_workspace_get_library (workspace), tables->pdata[i]);
}

static void
add_processes (GbPalette *palette, GbTrace *trace)
{
  for (guint32 id = 0; id < gb_trace_get_info (trace)->n_processes; id++)
    {
      const gint64 process = gb_trace_look_up_thread (trace, GB_LOOKUP_PROCESS, id);

      if (process != GB_NULL)
        gb_palette_add (palette, &(GbCommand){ gb_strings_get (gb_trace_get_strings (trace), process),
                                               _ ("Focus on the process"), NULL, "win.scope",
                                               g_variant_new ("(xx)", process, (gint64) GB_NULL) });
    }
}

static gpointer
list_functions (gpointer stacks, GCancellable *cancellable, GError **error)
{
  return gb_functions_new (stacks, cancellable, error);
}

static void
on_functions_listed (gpointer palette, gpointer stacks, gpointer result, const GError *error)
{
  g_autoptr (GbFunctions) functions = result;

  for (guint i = 0; functions != NULL && i < MIN (functions->list->len, MOST_FUNCTIONS); i++)
    {
      g_autofree char *name = g_utf8_make_valid (g_array_index (functions->list, GbFunction, i).name, -1);

      gb_palette_add (palette, &(GbCommand){ name, _ ("Show the function"), NULL, "win.open-function",
                                             g_variant_new_string (name) });
    }
  gb_palette_refresh (palette);
}

static void
free_stacks (gpointer stacks)
{
  gb_slice_unref (((GbWeightedStacks *) stacks)->slice);
  g_free (stacks);
}

static void
drop_job (GtkWidget *palette, gpointer slot)
{
  gb_job_drop (slot);
}

static void
add_functions (GbPalette *palette, const GbView *view)
{
  static const GbJobKind kind = { list_functions, on_functions_listed, free_stacks,
                                  (GDestroyNotify) gb_functions_unref };
  GbWeightedStacks stacks = { .skips_idle = TRUE };

  if (!gb_weighted_stacks_choose (&stacks, view->plan))
    return;

  GbJob **slot = g_new0 (GbJob *, 1);

  stacks.slice = gb_slice_ref (view->outline->pivot->slice);
  g_object_set_data_full (G_OBJECT (palette), "job", slot, g_free);
  g_signal_connect (palette, "unmap", G_CALLBACK (drop_job), slot);
  gb_job_start (slot, &kind, palette, g_memdup2 (&stacks, sizeof stacks));
}

static void
on_palette (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GbWorkspaceView *self = data;
  GbGraph *graph = gb_workspace_view_get_graph (self);
  const GbView *view = graph != NULL ? gb_graph_get_view (graph) : NULL;

  if (GB_IS_PALETTE (gtk_widget_get_last_child (data)))
    return;

  GbPalette *palette = gb_palette_new (data, gb_workspace_view_get_target (self));

  add_tables (palette, self->workspace);
  gb_shortcuts_add_to_palette (palette);
  add_menus (palette);
  if (view != NULL && view->comparison == NULL)
    {
      add_processes (palette, view->request->trace);
      add_functions (palette, view);
    }
  gb_palette_refresh (palette);
  gtk_popover_popup (GTK_POPOVER (palette));
}

/* In the focused graph if that is of the table. With no name, it always adds a graph. */
static void
on_show_preset (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GbWorkspaceView *self = data;
  GbGraph *graph = gb_workspace_view_get_graph (self);
  const char *guid;
  const char *name;

  g_variant_get (parameter, "(&s&s)", &guid, &name);
  if (*name != '\0' && graph != NULL && g_str_equal (gb_graph_get_table (graph)->guid, guid))
    {
      gb_graph_switch_preset (graph, gb_workspace_get_library (self->workspace), name);
      gb_workspace_note_plan (self->workspace, gb_graph_get_plan (graph));
      return;
    }

  g_autoptr (GtkStringList) choice =
    gtk_string_list_new ((const char *const[]){ guid, *name != '\0' ? name : NULL, NULL });

  g_signal_emit_by_name (self->explorer, "chosen", choice);
}

static void
on_scope (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gint64 process;
  gint64 tid;

  g_variant_get (parameter, "(xx)", &process, &tid);

  const guint n_left =
    gb_tab_set_scope (gb_workspace_get_current (GB_WORKSPACE_VIEW (data)->workspace), process, tid);
  g_autofree char *message =
    g_strdup_printf (ngettext ("%u graph has no processes, and still shows everything",
                               "%u graphs have no processes, and still show everything", n_left),
                     n_left);

  if (n_left > 0)
    gb_tell (data, message, NULL);
}

void
gb_workspace_view_add_palette_actions (GbWorkspaceView *self)
{
  static const GActionEntry entries[] = { { "palette", on_palette },
                                          { "show-preset", on_show_preset, "(ss)" },
                                          { "scope", on_scope, "(xx)" } };

  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
}
