
#include "app/cli/gb-cli.h"
#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-schema-options.h"
#include "app/cli/gb-set-options.h"
#include "app/cli/gb-summary.h"
#include "app/demo/gb-demo.h"
#include "app/window/gb-application.h"
#include "app/window/gb-window.h"
#include "config.h"
#include "model/base/gb-error.h"
#include "model/base/gb-system.h"
#include "model/base/gb-text.h"

typedef struct
{
  char **traces;
  const GbDemo *demo;
  GPtrArray *profiles;
  const GbViewOptions *view;
} Request;

/* GOption gives its callbacks no data of ours. */
static gboolean wants_demo;
static char *demo_name;

static gboolean
on_demo_option (const char *option, const char *value, gpointer data, GError **error)
{
  wants_demo = TRUE;
  gb_text_set (&demo_name, value);
  return TRUE;
}

/* In "--demo trace.etl", GOption takes the trace for the demo's name. */
static const GbDemo *
choose_demo (GStrv *traces, GError **error)
{
  g_autofree char *name = g_steal_pointer (&demo_name);

  if (name == NULL || gb_demos_find (name, NULL) != NULL || !g_file_test (name, G_FILE_TEST_EXISTS))
    return gb_demos_find (name, error);

  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  g_strv_builder_add (all, name);
  if (*traces != NULL)
    g_strv_builder_addv (all, (const char **) *traces);
  g_strfreev (*traces);
  *traces = g_strv_builder_end (all);
  return gb_demos_list ();
}

static GbWindow *
open_window (GtkApplication *application, const Request *request)
{
  GbWindow *window = gb_window_new (application, request->profiles);

  gb_window_ask_for_view (window, request->view);
  gtk_window_present (GTK_WINDOW (window));
  return window;
}

static void
on_activate (GtkApplication *application, const Request *request)
{
  for (guint i = 0; request->traces[i] != NULL; i++)
    if (request->view->lists_traces)
      gb_window_list_folder (open_window (application, request), request->traces[i]);
    else
      gb_window_open_with_dumps (open_window (application, request), request->traces[i],
                                 gb_naming_options_get ()->dump_files);
  if (request->demo != NULL)
    gb_window_open_demo (open_window (application, request), request->demo);
  else if (request->traces[0] == NULL)
    open_window (application, request);
}

static gboolean
on_signal (gpointer application)
{
  g_autoptr (GList) windows =
    g_list_copy_deep (gtk_application_get_windows (application), (GCopyFunc) (GCallback) g_object_ref, NULL);

  for (const GList *window = windows; window != NULL; window = window->next)
    {
      if (GB_IS_WINDOW (window->data))
        gb_window_close_at_once (window->data);
      else
        gtk_window_close (window->data);
      g_object_unref (window->data);
    }
  return G_SOURCE_REMOVE;
}

static int
run_windows (Request *request)
{
  g_autoptr (AdwApplication) application = gb_application_new ();

  g_signal_connect (application, "activate", G_CALLBACK (on_activate), request);
  gb_system_watch_for_end (on_signal, application);
  return g_application_run (G_APPLICATION (application), 0, NULL);
}

static void
print_summaries (const Request *request, GError **error)
{
  gboolean has_display_name = g_getenv ("DISPLAY") != NULL || g_getenv ("WAYLAND_DISPLAY") != NULL;

  gb_cli_complain (has_display_name
                     ? _ ("there is no window, because the display that DISPLAY or WAYLAND_DISPLAY names "
                          "cannot be opened. Here is a summary; goldbar-cli can tell more.")
                     : _ ("there is no window, because there is no display: neither DISPLAY nor "
                          "WAYLAND_DISPLAY is set. Here is a summary; goldbar-cli can tell more."));
  for (guint i = 0; request->traces[i] != NULL; i++)
    if (!gb_summary_print (request->traces[i], error))
      return;

  g_autofree char *demo = request->demo != NULL        ? gb_demo_ensure (request->demo, error)
                          : request->traces[0] == NULL ? gb_demo_ensure (gb_demos_list (), error)
                                                       : NULL;

  if (demo != NULL)
    gb_summary_print (demo, error);
}

/* A file manager hands over a profile as it does a trace. */
static void
move_profiles (GStrv *traces, GStrv *profile_paths)
{
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) profiles = g_strv_builder_new ();

  if (*profile_paths != NULL)
    g_strv_builder_addv (profiles, (const char **) *profile_paths);
  for (char **path = *traces; path != NULL && *path != NULL; path++)
    g_strv_builder_add (gb_window_takes_as_profile (*path) ? profiles : kept, *path);
  g_strfreev (*traces);
  g_strfreev (*profile_paths);
  *traces = g_strv_builder_end (kept);
  *profile_paths = g_strv_builder_end (profiles);
}

static gboolean
join_traces (GStrv *traces, GError **error)
{
  if (!gb_set_options_apply_to (g_strv_length (*traces)))
    return TRUE;

  g_autofree char *path = gb_set_options_join (*traces, g_strv_length (*traces), TRUE, error);

  g_strfreev (*traces);
  *traces = g_strdupv ((char *[]){ path, NULL });
  return path != NULL;
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) traces = NULL;
  g_auto (GStrv) profile_paths = NULL;
  g_autoptr (GError) error = NULL;
  gboolean version = FALSE;
  g_auto (GbViewOptions) view = { 0 };
  g_auto (GStrv) arguments = gb_cli_join_ranges (argv);
  Request request = { .view = &view };
  const GOptionEntry options[] = {
    { "profile", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &profile_paths,
      N_ ("Open with the tabs of this .wpaProfile; it may be repeated"), N_ ("FILE") },
    { "demo", 0, G_OPTION_FLAG_OPTIONAL_ARG | G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_demo_option,
      N_ ("Open the demo, a simulated recording; --demo=NAME opens another, such as boot") },
    { "version", 0, 0, G_OPTION_ARG_NONE, &version, N_ ("Print the version") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &traces, NULL, N_ ("[TRACE…]") },
    { NULL },
  };

  gb_cli_set_up ();
  g_set_application_name (_ ("Goldbar"));

  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_set_summary (
    context, _ ("Opens each trace or log in a window. With no display, prints a summary of each."));
  g_option_context_add_main_entries (context, gb_schema_option_entries, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, gb_naming_option_entries, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, gb_set_option_entries, GETTEXT_PACKAGE);
  gb_view_options_init (&view);
  g_option_context_add_main_entries (context, view.question.options, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, view.options, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, &arguments, &error) ||
      (wants_demo && (request.demo = choose_demo (&traces, &error)) == NULL))
    {
      gb_cli_complain (error->message);
      gb_system_alert (error->message);
      return GB_EXIT_USAGE;
    }
  if (version)
    {
      g_print ("goldbar " GB_VERSION "\n");
      return GB_EXIT_DONE;
    }

  move_profiles (&traces, &profile_paths);

  /* A bad file is refused here, where the user typed its name. */
  g_autoptr (GPtrArray) profiles = gb_schema_options_load_tables (&error) &&
                                       gb_naming_options_load_files (NULL, &error) &&
                                       join_traces (&traces, &error)
                                     ? gb_profiles_load ((const char *const *) profile_paths, &error)
                                     : NULL;

  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    gb_schema_options_load_tables_of (profiles->pdata[i]);
  for (guint i = 0; profiles != NULL && view.question.table != NULL && traces[i] != NULL; i++)
    gb_cli_use_packaged_files (traces[i]);
  if (profiles != NULL && !gb_view_options_settle (&view, profile_paths, &error))
    return gb_cli_finish (error);
  request.traces = traces;
  request.profiles = profiles;
  if (profiles != NULL && gtk_init_check ())
    return run_windows (&request);
  if (profiles != NULL)
    print_summaries (&request, &error);
  if (error != NULL)
    gb_system_alert (error->message);
  return gb_cli_finish (error);
}
