/* From choosing or dropping a file to showing its trace. */
#include "app/cli/gb-naming-options.h"
#include "app/window/gb-recent.h"
#include "app/window/gb-settings.h"
#include "app/window/gb-trace-chooser.h"
#include "app/window/gb-window-private.h"
#include "import/gb-package.h"
#include "model/base/gb-error.h"
#include "model/base/gb-job.h"
#include "model/session/gb-compare-setup.h"
#include "model/store/gb-file-set.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/controls/gb-room.h"

#define PROGRESS_INTERVAL_MS 80
/* Long enough for GTK to run a frame, and so style the widgets of the last step. */
/* In a lower window, three graphs would leave the table only a few rows. */
#define ROOMY_WINDOW_HEIGHT 780
#define BUILD_PAUSE_MS 8

static void
show_recent (GbWindow *self)
{
  gb_recent_fill_menu (self->recent_menu);
  gb_recent_fill_list (self->recent_list);
}

static void
on_recent_added (gpointer window, gpointer path, gpointer result, const GError *error)
{
  if (GB_WINDOW (window)->recent_menu != NULL)
    show_recent (GB_WINDOW (window));
}

/* On a worker: right after an import, the disk may be slow to take the file. */
static gpointer
add_recent (gpointer path, GCancellable *cancellable, GError **error)
{
  gb_settings_add_recent (path);
  return NULL;
}

static const GbJobKind adding_recent = { add_recent, on_recent_added, g_free };

static gboolean
takes_dumps (GbWindow *self)
{
  return self->view != NULL &&
         gb_trace_get_recorder (gb_workspace_get_trace (gb_window_get_workspace (self)))->takes_dumps;
}

void
gb_window_ask_for_view (GbWindow *self, const GbViewOptions *asked)
{
  self->asked = asked;
}

static GbWorkspace *
start_workspace (GbWindow *self, GbTrace *trace, GBytes *packaged)
{
  GbWorkspace *workspace = gb_workspace_new (trace);
  g_autoptr (GPtrArray) given = g_steal_pointer (&self->profiles);
  g_autoptr (GbProfile) asked =
    self->asked != NULL ? gb_view_options_make_profile (self->asked, trace) : NULL;
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  if (given != NULL)
    g_ptr_array_extend (profiles, given, NULL, NULL);
  if (asked != NULL)
    g_ptr_array_add (profiles, asked);

  gb_window_remember_tabs (self, NULL);
  self->has_unsaved_tabs = self->drops_tabs = FALSE;
  if (self->view != NULL)
    {
      gb_workspace_view_save_panes (self->view, settings);
      gb_settings_save (settings);
    }
  gb_workspace_set_packaged_profile (workspace, packaged);
  gb_workspace_set_short_of_room (workspace, gb_room_measure (self).height < ROOMY_WINDOW_HEIGHT);
  self->start = gb_workspace_start (workspace, profiles);
  return workspace;
}

/* Returns whether there is more to build. */
static gboolean
build_further (GbWindow *self)
{
  g_autoptr (GbWorkspace) workspace = g_steal_pointer (&self->unbuilt);

  if (workspace == NULL)
    return self->view != NULL && gb_workspace_view_build_further (self->view);
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  self->view = gb_workspace_view_new (workspace, G_ACTION_MAP (self));
  adw_bin_set_child (self->trace_page, GTK_WIDGET (self->view));
  adw_bin_set_child (self->symbol_button, gb_workspace_view_make_symbol_button (self->view));
  gb_window_describe_trace (self, gb_workspace_get_trace (workspace));
  self->is_new = TRUE;
  for (char **path = gb_naming_options_get ()->region_files; path != NULL && *path != NULL; path++)
    gb_workspace_view_add_regions (self->view, *path);
  return TRUE;
}

static void
announce_start (GbWindow *self)
{
  if (self->start == GB_START_WITH_LAYOUT)
    gb_tell (self->pages, _ ("A new recording: the tabs keep their layout, but no zoom or ids"), NULL);
  else if (self->start == GB_START_WITH_OWN_TABS)
    gb_tell (self->pages,
             _ ("These are your tabs from last time; Profiles › Reset Tabs brings back the file’s own"),
             NULL);
  else if (self->start == GB_START_DAMAGED)
    gb_tell (self->pages, _ ("The saved tabs could not be read; the Diagnostic Console says why"), NULL);
  self->start = GB_START_AS_USUAL;
}

static void
end_loading (GbWindow *self)
{
  g_clear_handle_id (&self->build_source, g_source_remove);
  while (build_further (self))
    continue;
  gb_ui_enable (G_ACTION_MAP (self), "add-dump", takes_dumps (self));
  gb_window_update_file_actions (self);
  g_clear_pointer (&self->loader, gb_loader_cancel);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  gtk_stack_set_visible_child_name (self->pages, self->view != NULL          ? "trace"
                                                 : self->folder_page != NULL ? "folder"
                                                                             : "welcome");
  if (self->view != NULL)
    gb_window_drop_folder (self);
  gtk_widget_set_visible (self->trace_buttons, self->view != NULL);
  gtk_widget_set_visible (self->history_buttons, self->view != NULL);
  if (self->is_new)
    gb_workspace_view_show_hot_code (self->view, self->start == GB_START_FRESH);
  if (self->is_new)
    gb_workspace_view_show_packaged_panes (self->view);
  if (self->view != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->view));
  if (self->is_new && self->asked != NULL)
    gb_workspace_view_show_asked (self->view, g_steal_pointer (&self->asked));
  if (self->is_new)
    gb_job_start (NULL, &adding_recent, self,
                  g_strdup (gb_trace_get_path (gb_workspace_get_trace (gb_window_get_workspace (self)))));
  if (self->is_new && self->compared_path != NULL)
    gb_compare_open_tab (gb_window_get_workspace (self), NULL, self->compared_path);
  g_clear_pointer (&self->compared_path, g_free);
  self->is_new = FALSE;
  announce_start (self);
}

/* Making all widgets at once would take several frames, so they are made in steps while the progress bar
 * shows. */
static gboolean
on_build_turn (gpointer window)
{
  GbWindow *self = window;

  self->build_source = 0;
  if (build_further (self))
    self->build_source =
      g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, BUILD_PAUSE_MS, on_build_turn, self, NULL);
  else
    end_loading (self);
  return G_SOURCE_REMOVE;
}

static void
on_loaded (GbTrace *trace, GBytes *packaged, const GError *error, gpointer user_data)
{
  GbWindow *self = user_data;

  self->loader = NULL;
  if (trace == NULL)
    {
      self->asked = NULL;
      end_loading (self);
      /* Its files are no single recording. */
      if (self->loading_path != NULL && g_error_matches (error, GB_ERROR, GB_ERROR_NOT_A_TRACE) &&
          g_file_test (self->loading_path, G_FILE_TEST_IS_DIR))
        gb_window_list_folder (self, self->loading_path);
      else if (!gb_window_refuse_change (self, self->loading_path, error))
        gb_tell_error (self, _ ("Could Not Open the Trace"), error->message);
      return;
    }
  g_clear_handle_id (&self->progress_source, g_source_remove);
  const gboolean is_carried = gb_window_carry_work (self, trace);

  self->unbuilt = start_workspace (self, trace, packaged);
  gb_window_finish_change (self, self->unbuilt, is_carried);
  g_strfreev (self->dumps);
  self->dumps = gb_loader_list_saved_dumps (gb_workspace_get_saved_work (self->unbuilt));
  self->build_source = g_idle_add (on_build_turn, self);
}

static gboolean
show_progress (gpointer self)
{
  GtkProgressBar *bar = GB_WINDOW (self)->progress;
  double fraction = gb_loader_get_progress (GB_WINDOW (self)->loader);

  /* The first step, finding the buffers, reports no progress. */
  gtk_progress_bar_set_text (bar, fraction > 0 ? NULL : _ ("Scanning the file…"));
  if (fraction > 0)
    gtk_progress_bar_set_fraction (bar, fraction);
  else
    gtk_progress_bar_pulse (bar);
  return G_SOURCE_CONTINUE;
}

static void
start_loading (GbWindow *self, const char *path, const GbDemo *demo, gboolean rebuild, char **dumps)
{
  g_autofree char *name =
    path != NULL ? g_filename_display_basename (path) : g_strdup (_ ("The demo, a simulated recording"));
  g_autofree char *markup = g_markup_escape_text (name, -1);
  /* Copy @path: it may belong to the trace that is about to be replaced. */
  char *own_path = g_strdup (path);

  end_loading (self);
  gb_set_change_clear (&self->change);
  g_free (self->loading_path);
  self->loading_path = own_path;
  self->has_rebuilt = rebuild;
  g_strfreev (self->loading_dumps);
  self->loading_dumps = g_strdupv (dumps);
  self->loader =
    gb_loader_start_with_dumps (own_path, demo, rebuild, (const char *const *) dumps, on_loaded, self);
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  adw_status_page_set_description (self->loading_page, markup);
  gtk_progress_bar_set_fraction (self->progress, 0);
  gtk_stack_set_visible_child_name (self->pages, "loading");
  gtk_widget_child_focus (GTK_WIDGET (self->loading_page), GTK_DIR_TAB_FORWARD);
}

static void
open_anyway (gpointer self, const char *path)
{
  GB_WINDOW (self)->drops_tabs = TRUE;
  gb_window_open (self, path);
}

void
gb_window_open (GbWindow *self, const char *path)
{
  if (gb_window_may_leave_tabs (self, _ ("Open _Anyway"), path, open_anyway))
    start_loading (self, path, NULL, FALSE, NULL);
}

static void
open_demo_anyway (gpointer self, const char *name)
{
  GB_WINDOW (self)->drops_tabs = TRUE;
  gb_window_open_demo (self, gb_demos_find (name, NULL));
}

void
gb_window_open_demo (GbWindow *self, const GbDemo *demo)
{
  if (gb_window_may_leave_tabs (self, _ ("Open _Anyway"), demo->name, open_demo_anyway))
    start_loading (self, NULL, demo, FALSE, NULL);
}

void
gb_window_open_with_dumps (GbWindow *self, const char *path, char **dumps)
{
  start_loading (self, path, NULL, FALSE, dumps);
}

/* Reads the log again, as its frames change. */
static void
add_dump (gpointer window, const char *path)
{
  GbWindow *self = window;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  /* Several dumps may be dropped at once, so add to those of a load that is under way. */
  char **before = self->loader != NULL ? self->loading_dumps : self->dumps;

  if (!takes_dumps (self))
    return;
  for (guint i = 0; before != NULL && before[i] != NULL; i++)
    if (!g_str_equal (before[i], path))
      g_strv_builder_add (builder, before[i]);
  g_strv_builder_add (builder, path);

  g_auto (GStrv) dumps = g_strv_builder_end (builder);

  start_loading (self, gb_trace_get_path (gb_workspace_get_trace (gb_window_get_workspace (self))), NULL,
                 FALSE, dumps);
}

static void
on_add_dump (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_ask_for_file (self, &(GbFileQuestion){ _ ("Add Modules from Dump"), _ ("Memory Dumps"), "dmp mdmp" },
                   add_dump);
}

static void
open_here (gpointer self, const char *path)
{
  gb_window_open (self, path);
}

void
gb_window_open_in_new_window (gpointer self, const char *path)
{
  GbWindow *window = gb_window_new (gtk_window_get_application (self), NULL);

  gb_window_open (window, path);
  gtk_window_present (GTK_WINDOW (window));
}

static void
on_open (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_choose_trace (self, g_str_equal (g_action_get_name (G_ACTION (action)), "open")
                           ? open_here
                           : gb_window_open_in_new_window);
}

static void
on_open_folder (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_ask_for_folder (self, _ ("Open the Files of One Recording"), open_here);
}

static void
on_list_folder (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_ask_for_folder (self, _ ("List the Traces of a Folder"), gb_window_list_folder);
}

static void
on_open_path (GSimpleAction *action, GVariant *path, gpointer self)
{
  gb_window_open (self, g_variant_get_bytestring (path));
}

static void
on_open_demo (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const GbDemo *demo =
    gb_demos_find (parameter != NULL ? g_variant_get_string (parameter, NULL) : NULL, NULL);

  if (demo != NULL)
    gb_window_open_demo (self, demo);
}

/* All windows share the menu. */
static void
fill_demo_menu (void)
{
  GMenu *menu = G_MENU (gb_ui_get_menu ("demos"));

  for (const GbDemo *demo = gb_demos_list () + g_menu_model_get_n_items (G_MENU_MODEL (menu));
       demo->name != NULL; demo++)
    gb_ui_append_item (menu, _ (demo->title), "win.open-named-demo", g_variant_new_string (demo->name));
}

static void
on_clear_recent (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_settings_clear_recent ();
  show_recent (self);
}

static void
on_cancel (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  end_loading (self);
}

/* Only once: if a new store is damaged too, the graph's error stays for the user to read. */
static void
on_rebuild_store (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  GbWindow *self = user_data;

  if (self->view != NULL && self->loader == NULL && !self->has_rebuilt)
    start_loading (self, gb_trace_get_path (gb_workspace_get_trace (gb_window_get_workspace (self))), NULL,
                   TRUE, self->dumps);
}

static void
drop_profile (GbWindow *self, const char *path, gboolean has_regions)
{
  if (self->view != NULL && has_regions)
    gb_workspace_view_add_regions (self->view, path);
  else if (self->view != NULL)
    gb_workspace_view_apply_profile (self->view, path);
  else
    gb_tell (self->pages, _ ("Open a trace first, then apply the profile"), NULL);
}

gboolean
gb_window_takes_as_profile (const char *path)
{
  g_autofree char *folded = g_ascii_strdown (path, -1);

  return g_str_has_suffix (folded, ".wpaprofile") || g_str_has_suffix (folded, ".wpapresets");
}

static gboolean
on_files_dropped (GtkDropTarget *target, const GValue *value, double x, double y, GbWindow *self)
{
  g_autoptr (GSList) files = gdk_file_list_get_files (g_value_get_boxed (value));
  g_autoptr (GPtrArray) traces = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (const GSList *file = files; file != NULL; file = file->next)
    {
      g_autofree char *path =
        g_file_peek_path (file->data) != NULL ? g_file_get_path (file->data) : g_file_get_uri (file->data);
      g_autofree char *folded = g_ascii_strdown (path, -1);

      if (gb_window_takes_as_profile (path) || g_str_has_suffix (folded, ".xml"))
        drop_profile (self, path, g_str_has_suffix (folded, ".xml"));
      else if (takes_dumps (self) &&
               (g_str_has_suffix (folded, ".dmp") || g_str_has_suffix (folded, ".mdmp")))
        add_dump (self, path);
      else if (self->loader == NULL && !gb_path_is_package (path) && !gb_path_is_file_set (path))
        g_ptr_array_add (traces, g_steal_pointer (&path));
      else if (self->view == NULL && self->loader == NULL && files->next == NULL)
        gb_window_open (self, path);
      else
        gb_window_open_in_new_window (self, path);
    }
  if (traces->len > 0)
    gb_window_add_files (self, (char **) traces->pdata);
  return files != NULL;
}

void
gb_window_set_up_opening (GbWindow *self)
{
  static const GActionEntry entries[] = {
    { "open", on_open },
    { "open-in-new-window", on_open },
    { "open-path", on_open_path, "ay" },
    { "open-demo", on_open_demo },
    { "open-named-demo", on_open_demo, "s" },
    { "open-folder", on_open_folder },
    { "list-folder", on_list_folder },
    { "add-dump", on_add_dump },
    { "clear-recent", on_clear_recent },
    { "cancel-loading", on_cancel },
    { "rebuild-store", on_rebuild_store },
  };
  g_autoptr (GMenu) open_menu = g_menu_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  gb_ui_listen (self->pages, gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY), "drop",
                G_CALLBACK (on_files_dropped), self);
  fill_demo_menu ();
  gtk_menu_button_set_menu_model (self->demos_button, gb_ui_get_menu ("demos"));
  self->recent_menu = g_menu_new ();
  g_menu_append_section (open_menu, NULL, G_MENU_MODEL (self->recent_menu));
  g_menu_append_section (open_menu, NULL, gb_ui_get_menu ("open"));
  adw_split_button_set_menu_model (self->open_button, G_MENU_MODEL (open_menu));
  show_recent (self);
  end_loading (self);
}
