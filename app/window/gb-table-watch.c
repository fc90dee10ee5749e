#include "app/window/gb-table-watch.h"

#include "model/definitions/gb-table-files.h"
#include "model/profile/gb-references.h"
#include "widgets/controls/gb-dialogs.h"

/* An editor saves in several steps. */
#define SETTLE_MS 200

typedef struct
{
  GtkWidget *view;
  GbWorkspace *workspace;
  GHashTable *monitors; /* by path */
  guint source;
} Watch;

static gboolean
reload (gpointer data)
{
  Watch *watch = data;
  g_autofree char *fault = gb_workspace_load_tables (watch->workspace);

  watch->source = 0;
  if (fault != NULL)
    gb_tell (watch->view, fault, NULL);
  return G_SOURCE_REMOVE;
}

static void
on_changed (GFileMonitor *monitor, GFile *file, GFile *other, GFileMonitorEvent event, Watch *watch)
{
  g_autofree char *path = g_file_get_path (file);

  if (path == NULL || (!gb_is_table_file_name (path) && !g_hash_table_contains (watch->monitors, path)))
    return;
  g_clear_handle_id (&watch->source, g_source_remove);
  watch->source = g_timeout_add (SETTLE_MS, reload, watch);
}

/* Applying a profile may add more files to watch. */
static void
add_monitors (Watch *watch)
{
  g_auto (GStrv) paths = gb_table_files_list_paths ();

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (paths[i]);
      /* Only the user's folder, which is the last, may be missing. */
      const gboolean is_folder = paths[i + 1] == NULL || g_file_test (paths[i], G_FILE_TEST_IS_DIR);
      GFileMonitor *monitor = g_hash_table_contains (watch->monitors, paths[i])
                                ? NULL
                                : (is_folder ? g_file_monitor_directory
                                             : g_file_monitor_file) (file, G_FILE_MONITOR_NONE, NULL, NULL);

      if (monitor == NULL)
        continue;
      g_signal_connect (monitor, "changed", G_CALLBACK (on_changed), watch);
      g_hash_table_insert (watch->monitors, g_strdup (paths[i]), monitor);
    }
}

static void
stop_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

static void
stop (Watch *watch)
{
  g_signal_handlers_disconnect_by_data (watch->view, watch);
  g_signal_handlers_disconnect_by_data (watch->workspace, watch);
  g_clear_handle_id (&watch->source, g_source_remove);
  g_hash_table_unref (watch->monitors);
  g_object_unref (watch->workspace);
  g_free (watch);
}

void
gb_table_watch_start (GtkWidget *view, GbWorkspace *workspace)
{
  Watch *watch = g_new (Watch, 1);

  *watch = (Watch){ view, g_object_ref (workspace),
                    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, stop_monitor) };
  add_monitors (watch);
  g_signal_connect_swapped (workspace, "presets-changed", G_CALLBACK (add_monitors), watch);
  g_signal_connect_swapped (view, "destroy", G_CALLBACK (stop), watch);
}
