/* The actions of the Profiles menu. */
#include <errno.h>
#include <glib/gstdio.h>

#include "app/window/gb-workspace-view-private.h"
#include "widgets/controls/gb-dialogs.h"

#include "model/analysis/regions/gb-table-regions.h"
#include "model/base/gb-files.h"
#include "model/base/gb-signal.h"
#include "model/base/gb-system.h"
#include "model/profile/gb-wpa-files.h"
#include "model/session/gb-other-trace.h"

#define SUFFIX "wpaProfile"

static GbWorkspace *
get_workspace (gpointer view)
{
  return GB_WORKSPACE_VIEW (view)->workspace;
}

void
gb_workspace_view_apply_profile (GbWorkspaceView *self, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbProfile) profile = gb_profile_load (path, &error);
  g_autofree char *name = g_filename_display_basename (path);
  guint n_notes = gb_workspace_get_notes (self->workspace)->len;

  if (profile == NULL)
    {
      gb_workspace_add_note (self->workspace, GB_SEVERITY_WARNING, name, error->message);
      gb_tell_error (self, _ ("Could Not Apply the Profile"), error->message);
      return;
    }
  gb_workspace_apply (self->workspace, profile, name);
  if (profile->tabs->len > 0)
    gb_workspace_view_show_hot_code (self, FALSE);
  const GArray *notes = gb_workspace_get_notes (self->workspace);

  gb_tell (self,
           notes->len <= n_notes ? _ ("Profile applied")
           : notes->len == n_notes + 1 &&
               g_array_index (notes, GbNote, n_notes).severity == GB_SEVERITY_WARNING
             ? g_array_index (notes, GbNote, n_notes).text
             : _ ("Profile applied; the Diagnostic Console lists what was left out"),
           NULL);
}

static void
apply_chosen (gpointer view, const char *path)
{
  gb_workspace_view_apply_profile (view, path);
}

static void
on_apply (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_ask_for_file (view, &(GbFileQuestion){ _ ("Apply Profile"), _ ("Profiles"), SUFFIX }, apply_chosen);
}

/* Adds them to the user's own presets for good. A name that is taken gets a number. */
static void
import_presets (gpointer view, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbProfile) profile = gb_profile_load (path, &error);
  guint count = 0;

  if (profile == NULL ||
      !gb_library_import (gb_workspace_get_library (get_workspace (view)), profile, &count, &error))
    {
      gb_tell_error (view, _ ("Could Not Import the Presets"), error->message);
      return;
    }

  g_autofree char *message =
    g_strdup_printf (ngettext ("%u preset imported", "%u presets imported", count), count);

  gb_workspace_notify_presets_changed (get_workspace (view));
  gb_tell (view, message, NULL);
}

static void
on_import_presets (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_ask_for_file (view, &(GbFileQuestion){ _ ("Import Presets"), _ ("Presets"), "wpaPresets" },
                   import_presets);
}

static void
on_apply_wpa_profile (GSimpleAction *action, GVariant *path, gpointer view)
{
  gb_workspace_view_apply_profile (view, g_variant_get_string (path, NULL));
}

static void
on_import_wpa_presets (GSimpleAction *action, GVariant *path, gpointer view)
{
  import_presets (view, g_variant_get_string (path, NULL));
}

static void
append_wpa_files (GMenu *menu, const char *title, const char *suffix, const char *action)
{
  g_auto (GStrv) paths = gb_wpa_list_files (suffix);
  g_autoptr (GMenu) files = g_menu_new ();

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);

      gb_ui_append_item (files, name, action, g_variant_new_string (paths[i]));
    }
  if (paths[0] != NULL)
    g_menu_append_submenu (menu, title, G_MENU_MODEL (files));
}

static void
offer_wpa_files (GMenu *menu)
{
  if (g_menu_model_get_n_items (G_MENU_MODEL (menu)) > 0)
    return;
  append_wpa_files (menu, _ ("Apply a Profile of _WPA"), "." SUFFIX, "win.apply-wpa-profile");
  append_wpa_files (menu, _ ("Import the Presets o_f WPA"), ".wpaPresets", "win.import-wpa-presets");
}

static gboolean
shows_regions (GbTab *tab)
{
  const GPtrArray *graphs = gb_tab_get_graphs (tab);

  for (guint i = 0; i < graphs->len; i++)
    if (gb_graph_get_table (graphs->pdata[i]) == &gb_table_regions)
      return TRUE;
  return FALSE;
}

void
gb_workspace_view_add_regions (gpointer view, const char *path)
{
  GbWorkspace *workspace = get_workspace (view);
  g_autoptr (GError) error = NULL;

  if (!gb_workspace_add_regions (workspace, path, &error))
    {
      gb_workspace_add_note (workspace, GB_SEVERITY_WARNING, _ ("Regions"), error->message);
      gb_tell_error (view, _ ("Could Not Add the Regions"), error->message);
      return;
    }

  GbTab *tab = gb_workspace_get_current (workspace) != NULL ? gb_workspace_get_current (workspace)
                                                            : gb_workspace_add_tab (workspace);
  g_autoptr (GbGraphState) graph = gb_workspace_make_graph (workspace, &gb_table_regions, NULL);

  if (!shows_regions (tab))
    gb_tab_add_graph (tab, graph,
                      gb_tab_get_graphs (tab)->len > 0 ? gb_tab_get_graphs (tab)->pdata[0] : NULL);
}

static void
on_add_regions (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_ask_for_file (view, &(GbFileQuestion){ _ ("Add Regions of Interest"), _ ("Regions Files"), "xml" },
                   gb_workspace_view_add_regions);
}

static void
on_remove_regions (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_workspace_remove_regions (get_workspace (view));
}

static void
enable_removal (GbWorkspaceView *self)
{
  gb_ui_enable (self->actions, "remove-regions",
                gb_table_is_recorded (&gb_table_regions, gb_workspace_get_trace (self->workspace)));
}

static void
on_apply_built_in (GSimpleAction *action, GVariant *id, gpointer view)
{
  for (const GbCatalogEntry *entry = gb_catalog_list (); entry->id != NULL; entry++)
    if (g_str_equal (entry->id, g_variant_get_string (id, NULL)))
      {
        g_autoptr (GbProfile) profile = gb_catalog_load (entry->id);

        gb_workspace_apply (get_workspace (view), profile, _ (entry->title));
      }
}

static void
save (gpointer view, const char *path, const char *success)
{
  g_autoptr (GbProfile) profile = gb_workspace_save (get_workspace (view), GB_SAVE_FOR_ANY_TRACE);
  g_autoptr (GError) error = NULL;

  if (!gb_profile_save (profile, path, &error))
    {
      gb_tell_error (view, _ ("Could Not Save the Profile"), error->message);
      return;
    }

  g_autofree char *left_out = gb_workspace_list_left_out (get_workspace (view), profile);
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *shortened =
    left_out != NULL ? g_strdup_printf (_ ("Saved without what suits only this trace: %s"), left_out) : NULL;

  /* The list may be too long for a toast. */
  if (shortened != NULL)
    gb_workspace_add_note (get_workspace (view), GB_SEVERITY_NOTE, name, shortened);
  gb_tell (view, shortened != NULL ? shortened : success, NULL);
}

static void
export_to (gpointer view, const char *path)
{
  save (view, path, _ ("Profile exported"));
}

static void
on_export (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_ask_for_file (view, &(GbFileQuestion){ _ ("Export Profile"), _ ("Profiles"), SUFFIX, _ ("Profile") },
                   export_to);
}

static char *
get_backup_path (void)
{
  g_autofree char *path = gb_library_get_startup_path ();

  return g_strconcat (path, ".previous", NULL);
}

static void
on_save_startup (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  g_autofree char *path = gb_library_get_startup_path ();
  g_autofree char *backup = get_backup_path ();
  g_autofree char *previous = NULL;
  gsize size;

  /* A single click replaces the startup profile, so keep a backup. */
  if (g_file_get_contents (path, &previous, &size, NULL))
    gb_files_replace (backup, previous, size, NULL);
  save (view, path, _ ("Startup profile saved; new traces will open with these tabs"));
}

static void
reset_tabs (gpointer view, const char *argument)
{
  gb_workspace_reset (get_workspace (view));
  gb_workspace_view_show_packaged_panes (view);
}

static void
on_reset (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_ask_to_confirm (
    view, _ ("Reset the Tabs?"),
    gb_workspace_has_packaged_profile (get_workspace (view))
      ? _ ("All tabs of this trace close, and those that came with it open. Saved presets and profiles stay.")
      : _ ("All tabs of this trace close, and those of the startup profile open. Saved presets "
           "and profiles stay."),
    _ ("_Reset"), NULL, reset_tabs);
}

static void
reset_startup (gpointer view, const char *argument)
{
  g_autofree char *path = gb_library_get_startup_path ();
  g_autofree char *backup = get_backup_path ();

  if (gb_system_rename (path, backup) == 0 || errno == ENOENT)
    gb_tell (view, _ ("New traces will open with the built-in tabs"), NULL);
  else
    gb_tell_error (view, _ ("Could Not Reset the Startup Profile"), g_strerror (errno));
}

static void
on_reset_startup (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_ask_to_confirm (view, _ ("Reset the Startup Profile?"),
                     _ ("New traces will open with the built-in tabs. The open tabs stay as they are."),
                     _ ("_Reset"), NULL, reset_startup);
}

void
gb_workspace_view_add_profile_actions (GbWorkspaceView *self)
{
  static const GActionEntry entries[] = {
    { "apply-profile", on_apply },
    { "apply-built-in", on_apply_built_in, "s" },
    { "apply-wpa-profile", on_apply_wpa_profile, "s" },
    { "import-wpa-presets", on_import_wpa_presets, "s" },
    { "export-profile", on_export },
    { "import-presets", on_import_presets },
    { "add-regions", on_add_regions },
    { "remove-regions", on_remove_regions },
    { "save-startup-profile", on_save_startup },
    { "reset-tabs", on_reset },
    { "reset-startup-profile", on_reset_startup },
  };
  GMenu *catalog = G_MENU (gb_ui_get_menu ("catalog"));

  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
  gb_signal_follow (self->workspace, "trace-changed", enable_removal, self);
  enable_removal (self);
  offer_wpa_files (G_MENU (gb_ui_get_menu ("wpa-files")));
  for (const GbCatalogEntry *entry = gb_catalog_list () + g_menu_model_get_n_items (G_MENU_MODEL (catalog));
       entry->id != NULL; entry++)
    gb_ui_append_item (catalog, _ (entry->title), "win.apply-built-in", g_variant_new_string (entry->id));
}
