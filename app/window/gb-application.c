#include "app/window/gb-application.h"

#include "app/window/gb-settings.h"
#include "config.h"
#include "model/base/gb-memory-cache.h"
#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-system.h"
#include "model/engine/gb-slice.h"

#define SETTINGS_GROUP "Window"

static void
on_quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  /* Closing each, so that it remembers its tabs. */
  for (const GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

static void
on_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (
    gtk_application_get_active_window (application), "application-name", _ ("Goldbar"), "application-icon",
    GB_APP_ID, "version", GB_VERSION, "developer-name", _ ("The Goldbar developers"), "comments",
    _ ("Analyses the traces and logs of Windows, Linux and Android: ETW, Process Monitor, event logs, perf, "
       "Perfetto, LTTng and text logs."),
    "license-type", GTK_LICENSE_MIT_X11, NULL);
}

static void
apply_style (GSimpleAction *action, const char *style)
{
  AdwColorScheme scheme = g_strcmp0 (style, "dark") == 0    ? ADW_COLOR_SCHEME_FORCE_DARK
                          : g_strcmp0 (style, "light") == 0 ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                            : ADW_COLOR_SCHEME_DEFAULT;

  adw_style_manager_set_color_scheme (
    adw_style_manager_get_default (),
    scheme == ADW_COLOR_SCHEME_DEFAULT && gb_system_prefers_dark () ? ADW_COLOR_SCHEME_PREFER_DARK : scheme);
  g_simple_action_set_state (action,
                             g_variant_new_string (scheme != ADW_COLOR_SCHEME_DEFAULT ? style : "system"));
}

static void
on_style (GSimpleAction *action, GVariant *style, gpointer application)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  apply_style (action, g_variant_get_string (style, NULL));
  g_key_file_set_string (settings, SETTINGS_GROUP, "style", g_variant_get_string (style, NULL));
  gb_settings_save (settings);
}

static gboolean
follow_system_style (gpointer action)
{
  g_autoptr (GVariant) style = g_action_get_state (action);

  apply_style (action, g_variant_get_string (style, NULL));
  return G_SOURCE_REMOVE;
}

static void
on_startup (GApplication *application, gpointer user_data)
{
  static const GActionEntry entries[] = { { "quit", on_quit },
                                          { "about", on_about },
                                          { "style", NULL, "s", "'system'", on_style } };
  g_autoptr (GKeyFile) settings = gb_settings_load ();
  g_autofree char *style = g_key_file_get_string (settings, SETTINGS_GROUP, "style", NULL);

  gb_ui_init ();
  gtk_window_set_default_icon_name (GB_APP_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), entries, G_N_ELEMENTS (entries), application);
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (application), "style");

  apply_style (G_SIMPLE_ACTION (action), style);
  gb_system_watch_style (follow_system_style, action);
}

AdwApplication *
gb_application_new (void)
{
  /* Each start is a process of its own, so one huge trace cannot take another's window down. */
  AdwApplication *application = adw_application_new (GB_APP_ID, G_APPLICATION_NON_UNIQUE);

  gb_parallel_favour_this_thread ();
  gb_platform_tune_allocator ();
  gb_memory_cache_follow_machine ();
  /* Fewer are read about as fast as their summaries are made. */
  gb_slice_allow_reuse (32);
  g_application_set_resource_base_path (G_APPLICATION (application), NULL);
  g_signal_connect (application, "startup", G_CALLBACK (on_startup), NULL);
  return application;
}
