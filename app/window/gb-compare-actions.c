/* The actions of a Compare tab: its own, and those of a graph that make sense in it. */
#include "app/window/gb-compare-page-private.h"
#include "app/window/gb-trace-chooser.h"
#include "model/analysis/compare/gb-compare-text.h"
#include "model/base/gb-files.h"
#include "model/base/gb-text.h"
#include "model/profile/gb-preset-edit.h"
#include "model/table/gb-table-registry.h"
#include "widgets/editors/gb-filter-bar.h"
#include "widgets/editors/gb-preset-button.h"
#include "widgets/editors/gb-view-editor.h"

static void
use_trace (GbComparePage *self, GbSide side, const char *path)
{
  gboolean is_own =
    *path == '\0' || g_str_equal (path, gb_trace_get_path (gb_workspace_get_trace (self->workspace)));

  gb_text_set (&self->setup.paths[side], is_own ? NULL : path);
  self->setup.ranges[side] = (GbRange){ 0 };
  gb_compare_page_show_sides (self);
}

static void
on_use_trace (GSimpleAction *action, GVariant *choice, gpointer self)
{
  const char *path;
  gint32 side;

  g_variant_get (choice, "(i^&ay)", &side, &path);
  use_trace (self, side, path);
}

static void
use_as_baseline (gpointer self, const char *path)
{
  use_trace (self, GB_SIDE_BASELINE, path);
}

static void
use_as_comparison (gpointer self, const char *path)
{
  use_trace (self, GB_SIDE_COMPARISON, path);
}

static void
on_choose_trace (GSimpleAction *action, GVariant *side, gpointer self)
{
  gb_choose_trace (self,
                   g_variant_get_int32 (side) == GB_SIDE_BASELINE ? use_as_baseline : use_as_comparison);
}

static void
on_swap (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GbCompareSetup *setup = &GB_COMPARE_PAGE (self)->setup;
  GbCompareSetup old = *setup;

  for (GbSide side = 0; side < GB_N_SIDES; side++)
    {
      setup->paths[side] = old.paths[!side];
      setup->ranges[side] = old.ranges[!side];
    }
  gb_compare_page_show_sides (self);
}

static void
on_table (GSimpleAction *action, GVariant *guid, gpointer data)
{
  const GbComparePage *self = data;
  g_autoptr (GbGraphState) state = gb_workspace_make_graph (
    self->workspace, gb_tables_find_by_guid (g_variant_get_string (guid, NULL)), NULL);

  gb_tab_add_graph (self->tab, state, NULL);
}

static void
on_setting (GSimpleAction *action, GVariant *value, gpointer self)
{
  GbCompareSetup *setup = &GB_COMPARE_PAGE (self)->setup;
  const char *name = g_action_get_name (G_ACTION (action));

  if (g_str_equal (name, "measure"))
    setup->options.measure = g_intern_string (g_variant_get_string (value, NULL));
  else if (g_str_equal (name, "order"))
    setup->options.order = g_variant_get_int32 (value);
  else if (g_str_equal (name, "per-second"))
    setup->options.per_second = g_variant_get_boolean (value);
  else if (g_str_equal (name, "keep-ids"))
    setup->keeps_ids = g_variant_get_boolean (value);
  else
    setup->hides_flame = !g_variant_get_boolean (value);
  gb_compare_page_apply (self);
}

typedef struct
{
  GbCompareView *view;
  char *path;
} Export;

static void
free_export (gpointer export)
{
  gb_compare_view_unref (((Export *) export)->view);
  g_free (((Export *) export)->path);
  g_free (export);
}

static void
write_export (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Export *export = data;
  g_autofree char *text = gb_compare_view_to_csv (export->view);
  GError *error = NULL;

  if (gb_files_replace (export->path, text, strlen (text), &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_exported (GObject *page, GAsyncResult *result, gpointer application)
{
  g_autoptr (GError) error = NULL;
  gboolean is_done = g_task_propagate_boolean (G_TASK (result), &error);

  if (gtk_widget_get_root (GTK_WIDGET (page)) != NULL && is_done)
    gb_tell (page, _ ("Comparison exported"), NULL);
  else if (gtk_widget_get_root (GTK_WIDGET (page)) != NULL)
    gb_tell_error (page, _ ("Could Not Export"), error->message);
  g_application_release (application);
}

static void
export_to (gpointer self, const char *path)
{
  GbCompareView *view = gb_comparer_get_view (GB_COMPARE_PAGE (self)->comparer);

  if (view == NULL)
    return;

  g_autoptr (GTask) task = g_task_new (self, NULL, on_exported, g_application_get_default ());
  Export export = { gb_compare_view_ref (view), g_strdup (path) };

  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, g_memdup2 (&export, sizeof export), free_export);
  g_task_run_in_thread (task, write_export);
}

static void
on_export (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_ask_for_file (self,
                   &(GbFileQuestion){ _ ("Export the Comparison"), _ ("CSV Files"), "csv", _ ("Comparison") },
                   export_to);
}

static const GbCompareRow *
find_cursor_row (const GbComparePage *self)
{
  const GbCompareView *view = gb_comparer_get_view (self->comparer);
  guint32 line =
    view != NULL ? gb_compare_view_find (view, gb_comparer_get_cursor (self->comparer)) : GB_NO_LINE;

  return line != GB_NO_LINE ? gb_compare_view_get_line (view, line)->row : NULL;
}

static void
on_copy (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const GbComparePage *self = data;
  const GbCompareRow *row = find_cursor_row (self);
  g_autofree char *text =
    row != NULL ? gb_compare_describe_row (gb_comparer_get_view (self->comparer)->comparison, row, "; ")
                : NULL;

  if (text != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (data), text);
}

static void
set_walk (const GbComparePage *self, GbWalk walk)
{
  const GbLayout *layout = self->graph != NULL ? &gb_graph_get_plan (self->graph)->layout : NULL;
  int field = layout != NULL ? gb_layout_find_stack (layout) : -1;

  if (field < 0)
    {
      gb_tell ((gpointer) self, _ ("This preset has no stack among its keys"), NULL);
      return;
    }

  GbPreset *preset = gb_graph_begin_edit (self->graph);

  gb_preset_set_walk (preset, layout->fields[field].preset_index, walk);
  gb_graph_end_edit (self->graph, preset);
}

static void
on_walk_function (GSimpleAction *action, GVariant *to_callers, gpointer self)
{
  const GbCompareRow *row = find_cursor_row (self);

  if (row == NULL || row->kind != GB_NODE_FRAME || strchr (row->name, '!') == NULL)
    gb_tell (self, _ ("Select a frame of a stack first"), NULL);
  else
    set_walk (
      self, gb_walk_new (g_variant_get_boolean (to_callers) ? GB_WALK_CALLERS : GB_WALK_CALLEES, row->name));
}

static void
on_invert (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const GbComparePage *self = data;
  gboolean is_inverted =
    self->graph != NULL &&
    gb_layout_get_walk (&gb_graph_get_plan (self->graph)->layout).kind == GB_WALK_INVERTED;

  set_walk (self, (GbWalk){ is_inverted ? GB_WALK_PLAIN : GB_WALK_INVERTED });
}

static void
on_whole_stacks (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  set_walk (self, (GbWalk){ GB_WALK_PLAIN });
}

static void
on_collapse_all (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_comparer_collapse_all (GB_COMPARE_PAGE (self)->comparer);
}

static void
on_focus_table (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_grab_focus (self);
}

static void
on_focus_header (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_child_focus (gtk_widget_get_first_child (GB_COMPARE_PAGE (self)->table), GTK_DIR_TAB_FORWARD);
}

static void
on_focus_chart (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (gtk_widget_get_mapped (GB_COMPARE_PAGE (self)->flame))
    gtk_widget_grab_focus (GB_COMPARE_PAGE (self)->flame);
}

static void
on_filter (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const GbComparePage *self = data;

  if (self->graph != NULL)
    gb_filter_bar_ask (GB_FILTER_BAR (adw_bin_get_child (self->filter_bar)));
}

/* Only the filter bar has it, so there is a graph. */
static void
on_clear_filter (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const GbComparePage *self = data;
  GbPreset *preset = gb_graph_begin_edit (self->graph);

  gb_text_set (&preset->filter, NULL);
  gtk_widget_grab_focus (data);
  gb_graph_end_edit (self->graph, preset);
}

static void
on_presets (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const GbComparePage *self = data;
  gboolean saves = g_str_equal (g_action_get_name (G_ACTION (action)), "save-preset");

  if (self->graph != NULL)
    (saves ? gb_preset_button_save
           : gb_preset_button_pop_up) (GB_PRESET_BUTTON (adw_bin_get_child (self->preset_button)));
}

static void
on_edit_view (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GbComparePage *self = data;

  if (self->graph == NULL)
    return;
  if (self->editor == NULL || !gtk_widget_get_visible (GTK_WIDGET (self->editor)))
    g_set_weak_pointer (&self->editor,
                        gb_view_editor_new (self->graph, GTK_WINDOW (gtk_widget_get_root (data))));
  gtk_window_present (self->editor);
}

void
gb_compare_page_add_actions (GbComparePage *self)
{
  static const GActionEntry own[] = {
    { "use-trace", on_use_trace, "(iay)" },
    { "choose-trace", on_choose_trace, "i" },
    { "swap", on_swap },
    { "export", on_export },
    { "table", on_table, "s", "''" },
    { "measure", NULL, "s", "''", on_setting },
    { "order", NULL, "i", "0", on_setting },
    { "per-second", NULL, NULL, "false", on_setting },
    { "keep-ids", NULL, NULL, "false", on_setting },
  };
  static const GActionEntry of_graph[] = {
    { "toggle-flame", NULL, NULL, "true", on_setting },
    { "copy", on_copy },
    { "walk-function", on_walk_function, "b" },
    { "invert", on_invert },
    { "whole-stacks", on_whole_stacks },
    { "collapse-all", on_collapse_all },
    { "focus-table", on_focus_table },
    { "focus-header", on_focus_header },
    { "focus-chart", on_focus_chart },
    { "filter", on_filter },
    { "clear-filter", on_clear_filter },
    { "presets", on_presets },
    { "save-preset", on_presets },
    { "edit-view", on_edit_view },
  };

  self->actions = gb_ui_add_actions (GTK_WIDGET (self), "compare", own, G_N_ELEMENTS (own));
  self->graph_actions = gb_ui_add_actions (GTK_WIDGET (self), "graph", of_graph, G_N_ELEMENTS (of_graph));
}
