#include "widgets/editors/gb-preset-button.h"

#include "model/base/gb-text.h"
#include "model/profile/gb-profile-layout.h"
#include "model/session/gb-graph-presets.h"
#include "model/session/gb-state-to-query.h"
#include "model/session/gb-tab-scope.h"
#include "widgets/controls/gb-dialogs.h"

struct _GbPresetButton
{
  AdwBin parent_instance;
  GbWorkspace *workspace;
  GbGraph *graph;
  GtkMenuButton *button;
  GtkWidget *label;
  GActionMap *actions;
};

G_DEFINE_FINAL_TYPE (GbPresetButton, gb_preset_button, ADW_TYPE_BIN)

static GbLibrary *
get_library (GbPresetButton *self)
{
  return gb_workspace_get_library (self->workspace);
}

static const char *
get_name (GbPresetButton *self)
{
  return gb_graph_get_state (self->graph)->preset->name;
}

static gboolean
is_users (GbPresetButton *self, const char *name)
{
  return gb_profile_find_preset (get_library (self)->presets[GB_ORIGIN_USER],
                                 gb_graph_get_table (self->graph)->guid, name) != NULL;
}

static void
update (GbPresetButton *self)
{
  gboolean is_modified = gb_workspace_is_modified (self->workspace, self->graph);
  g_autoptr (GString) label = g_string_new (NULL);

  gb_text_append_printable (label, get_name (self));
  g_string_append (label, is_modified ? " *" : "");
  gtk_label_set_text (GTK_LABEL (self->label), label->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), is_modified ? _ ("Preset, with Unsaved Changes (Ctrl+P)")
                                                              : _ ("Preset (Ctrl+P)"));
  gb_ui_set_state (self->actions, "choose", g_variant_new_string (get_name (self)));
  gb_ui_enable (self->actions, "save", is_modified && is_users (self, get_name (self)));
  gb_ui_enable (self->actions, "revert",
                is_modified && gb_library_find (get_library (self), gb_graph_get_table (self->graph),
                                                get_name (self), NULL, NULL) != NULL);
  gb_ui_enable (self->actions, "rename", is_users (self, get_name (self)));
  gb_ui_enable (self->actions, "delete", is_users (self, get_name (self)));
}

static void
make_menu (GtkMenuButton *button, gpointer user_data)
{
  GbPresetButton *self = user_data;
  const char *const headings[GB_N_ORIGINS] = { _ ("My Presets"), _ ("From Profiles"), NULL };
  g_autoptr (GMenu) menu = g_menu_new ();

  gb_library_reload (get_library (self));
  update (self);
  for (int origin = GB_ORIGIN_BUILT_IN; origin >= 0; origin--)
    {
      g_autoptr (GPtrArray) presets =
        gb_library_list (get_library (self), gb_graph_get_table (self->graph), origin);
      g_autoptr (GMenu) section = g_menu_new ();

      for (guint i = 0; i < presets->len; i++)
        gb_ui_append_item (section, ((const GbPreset *) presets->pdata[i])->name, "preset.choose",
                           g_variant_new_string (((const GbPreset *) presets->pdata[i])->name));
      if (presets->len > 0)
        g_menu_append_section (menu, headings[origin], G_MENU_MODEL (section));
    }
  g_menu_append_section (menu, NULL, gb_ui_get_menu ("preset"));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
show_as_saved (GbPresetButton *self, const char *name)
{
  gb_graph_set_preset (
    self->graph, gb_library_complete (get_library (self), gb_graph_get_table (self->graph), NULL, name));
  gb_workspace_note_plan (self->workspace, gb_graph_get_plan (self->graph));
}

static void
on_choose (GSimpleAction *action, GVariant *name, gpointer user_data)
{
  GbPresetButton *self = user_data;

  gb_graph_switch_preset (self->graph, get_library (self), g_variant_get_string (name, NULL));
  gb_workspace_note_plan (self->workspace, gb_graph_get_plan (self->graph));
}

static void
on_revert (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  show_as_saved (self, get_name (self));
}

static gboolean
report (GbPresetButton *self, const GError *error)
{
  if (error != NULL)
    gb_tell_error (self, _ ("Could Not Change Your Presets"), error->message);
  gb_workspace_notify_presets_changed (self->workspace);
  return error == NULL;
}

/* Takes the ids of this trace out of @preset, and returns what to say once it is saved. */
static char *
fit_any_trace (GbPreset *preset, const GbTable *table)
{
  g_autofree char *shown = g_strdup (preset->filter);
  g_autoptr (GString) dropped = g_string_new (NULL);

  gb_preset_remove_scope (preset, table);

  const gboolean had_scope = g_strcmp0 (shown, preset->filter) != 0;

  gb_preset_drop_ids (preset, table, dropped);
  if (dropped->len > 0)
    return g_strdup_printf (_ ("Saved without what suits only this trace: %s"), dropped->str);
  return g_strdup (had_scope ? _ ("Preset saved without the tab’s focus")
                   : g_strcmp0 (shown, preset->filter) != 0
                     ? _ ("Preset saved; its filter names the program in place of the process")
                     : _ ("Preset saved"));
}

static void
save_as (gpointer self, const char *name)
{
  GbGraph *graph = GB_PRESET_BUTTON (self)->graph;
  g_autoptr (GbPreset) shown = gb_graph_begin_edit (graph);
  g_autoptr (GError) error = NULL;

  /* The help of the preset that it came from may no longer be true. With none, it would count as WPA's, and
   * its numbers would change their form. */
  if (!g_str_equal (name, shown->name))
    gb_text_set (&shown->help, gb_preset_is_own (shown) ? N_ ("This preset is not built in.") : NULL);
  gb_text_set (&shown->name, name);
  if (gb_graph_get_view (graph) != NULL)
    gb_series_to_query (shown, gb_graph_get_view (graph));

  g_autoptr (GbPreset) saved = gb_preset_copy (shown);
  g_autofree char *message = fit_any_trace (saved, gb_graph_get_table (graph));

  gb_library_save (get_library (self), gb_graph_get_table (graph), saved, &error);
  if (!report (self, error))
    return;
  /* The graph keeps its rows. */
  gb_graph_set_preset (graph, shown);
  gb_tell (self, message, NULL);
}

static void
save_under_new_name (gpointer self, const char *name)
{
  g_autofree char *body = g_strdup_printf (_ ("You already have a preset named “%s”."), name);

  if (is_users (self, name) && !g_str_equal (name, get_name (self)))
    gb_ask_to_confirm (self, _ ("Replace Preset?"), body, _ ("_Replace"), name, save_as);
  else
    save_as (self, name);
}

static void
on_save_as (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *suggestion = g_strdup_printf (_ ("%s (mine)"), get_name (self));

  gb_ask_name (self, _ ("Save Preset"), suggestion, _ ("_Save"), save_under_new_name);
}

static void
on_save (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  save_as (self, get_name (self));
}

static void
rename_to (gpointer self, const char *name)
{
  GbGraph *graph = GB_PRESET_BUTTON (self)->graph;
  g_autoptr (GError) error = NULL;

  gb_library_rename (get_library (self), gb_graph_get_table (graph), get_name (self), name, &error);
  if (!report (self, error))
    return;

  GbPreset *preset = gb_graph_begin_edit (graph);

  gb_text_set (&preset->name, name);
  gb_graph_end_edit (graph, preset);
}

static void
on_rename (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_ask_name (self, _ ("Rename Preset"), get_name (self), _ ("_Rename"), rename_to);
}

static void
delete_preset (gpointer self, const char *name)
{
  g_autoptr (GError) error = NULL;

  gb_library_delete (get_library (self), gb_graph_get_table (GB_PRESET_BUTTON (self)->graph), name, &error);
  report (self, error);
}

static void
on_delete (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *body = g_strdup_printf (
    _ ("“%s” will be removed from your presets. This graph stays as it is."), get_name (self));

  gb_ask_to_confirm (self, _ ("Delete Preset?"), body, _ ("_Delete"), get_name (self), delete_preset);
}

static void
gb_preset_button_class_init (GbPresetButtonClass *klass)
{
}

static void
gb_preset_button_init (GbPresetButton *self)
{
  static const GActionEntry entries[] = { { "choose", on_choose, "s", "''" },
                                          { "save", on_save },
                                          { "save-as", on_save_as },
                                          { "revert", on_revert },
                                          { "rename", on_rename },
                                          { "delete", on_delete } };

  self->actions = gb_ui_add_actions (GTK_WIDGET (self), "preset", entries, G_N_ELEMENTS (entries));
  self->label = gb_ui_new_label (NULL, NULL);
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", self->label, "always-show-arrow", TRUE,
                               "has-frame", FALSE, "focus-on-click", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_label_set_ellipsize (GTK_LABEL (self->label), PANGO_ELLIPSIZE_MIDDLE);
  gtk_menu_button_set_create_popup_func (self->button, make_menu, self, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "preset");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}

GtkWidget *
gb_preset_button_new (GbWorkspace *workspace, GbGraph *graph)
{
  GbPresetButton *self = g_object_new (GB_TYPE_PRESET_BUTTON, NULL);

  self->workspace = workspace;
  self->graph = graph;
  gb_signal_follow (graph, "changed", update, self);
  gb_signal_follow (workspace, "presets-changed", update, self);
  update (self);
  return GTK_WIDGET (self);
}

void
gb_preset_button_pop_up (GbPresetButton *self)
{
  gtk_menu_button_popup (self->button);
}

void
gb_preset_button_save (GbPresetButton *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self),
                              is_users (self, get_name (self)) ? "preset.save" : "preset.save-as", NULL);
}
