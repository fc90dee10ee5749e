#include "app/window/gb-record-window.h"
#include "app/window/gb-settings.h"
#include "app/window/gb-shortcuts.h"
#include "app/window/gb-window-private.h"
#include "import/gb-package.h"
#include "model/analysis/machine/gb-facts.h"
#include "model/base/gb-text.h"
#include "model/store/gb-file-set.h"
#include "model/tables/gb-table-sampled.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/panes/gb-health-window.h"

#define SETTINGS_GROUP "Window"
#define FIRST_SIZE_PERCENT 85
#define WIDEST_FIRST_SIZE 1760
#define TALLEST_FIRST_SIZE 1100
/* So that a crash or a logout loses little. */
#define REMEMBER_INTERVAL_S 3

G_DEFINE_FINAL_TYPE (GbWindow, gb_window, ADW_TYPE_APPLICATION_WINDOW)

GbWorkspace *
gb_window_get_workspace (GbWindow *self)
{
  return self->view != NULL ? gb_workspace_view_get_workspace (self->view) : NULL;
}

gboolean
gb_window_remember_tabs (GbWindow *self, GError **error)
{
  GbWorkspace *workspace = gb_window_get_workspace (self);

  return workspace == NULL || gb_workspace_remember (workspace, error);
}

static char *
explain_unsaved_tabs (const GError *error)
{
  g_autofree char *cause = g_utf8_make_valid (error->message, -1);

  return g_strdup_printf (_ ("%s\n\nTo keep the tabs elsewhere, choose Export in the Profiles menu."), cause);
}

gboolean
gb_window_may_leave_tabs (GbWindow *self, const char *verb, const char *argument, GbTextFunc leave)
{
  g_autoptr (GError) error = NULL;

  if (gb_window_remember_tabs (self, &error) || self->drops_tabs)
    return TRUE;

  g_autofree char *body = explain_unsaved_tabs (error);

  gb_ask_to_confirm (self, _ ("The Tabs Could Not Be Saved"), body, verb, argument, leave);
  return FALSE;
}

static gboolean
on_time_to_remember (gpointer window)
{
  GbWindow *self = window;
  g_autoptr (GError) error = NULL;
  const gboolean is_saved = gb_window_remember_tabs (self, &error);

  if (!is_saved && !self->has_unsaved_tabs)
    {
      gb_workspace_add_note (gb_window_get_workspace (self), GB_SEVERITY_WARNING, _ ("Remembered tabs"),
                             error->message);
      gb_tell (self->pages, _ ("The tabs cannot be saved; the Diagnostic Console says why"), NULL);
    }
  self->has_unsaved_tabs = !is_saved;
  return G_SOURCE_CONTINUE;
}

void
gb_window_close_at_once (GbWindow *self)
{
  self->drops_tabs = TRUE;
  gtk_window_close (GTK_WINDOW (self));
}

static void
close_anyway (gpointer self, const char *argument)
{
  gb_window_close_at_once (self);
}

/* Their names; but their number if the tables tell apart one that has none. */
static char *
describe_computers (const GbJoined *joined, const GbTraceInfo *info)
{
  for (guint i = 0; i < joined->files->len; i++)
    if (!gb_joined_get_computer (joined, i)->is_named && gb_joined_get_computer (joined, i)->marks_titles)
      return g_strdup_printf (ngettext ("%u computer", "%u computers", joined->computers->len),
                              joined->computers->len);
  return g_strdup (info->computer);
}

/* A package is named with the trace that it holds. */
static char *
make_title (const GbTrace *trace)
{
  g_autofree char *name = g_filename_display_basename (gb_trace_get_path (trace));
  g_autofree char *packaged = gb_package_read_word (gb_trace_get_path (trace), GB_PACKAGE_TRACE_NAME);
  g_autoptr (GString) printable = g_string_new (NULL);

  if (packaged == NULL)
    return g_steal_pointer (&name);
  gb_text_append_as_line (printable, packaged);
  /* Translators: a trace, and the package that holds it */
  return g_strdup_printf (_ ("%s in %s"), printable->str, name);
}

void
gb_window_describe_trace (GbWindow *self, const GbTrace *trace)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  g_auto (GStrv) facts = gb_trace_list_facts (trace);
  g_autofree char *name = make_title (trace);
  g_autofree char *length = gb_format_duration (gb_range_length (info->recorded));
  g_autofree char *system = info->recorder->is_linux ? g_strdup (info->session)
                            : info->os_build == 0    ? g_strdup ("Windows")
                                                  : g_strdup_printf (_ ("Windows build %u"), info->os_build);
  g_autofree char *no_samples = gb_table_explain_absence (&gb_table_sampled, trace);
  g_autofree char *cpus = info->recorder->is_text_log || (!info->recorder->is_linux && info->os_build == 0)
                            ? NULL
                            : gb_trace_describe_cpus (trace);
  const char *origin = system != NULL && *system != '\0' ? system : info->recorder->name;
  g_autofree char *summary =
    cpus != NULL ? g_strjoin (" · ", origin, cpus, length, NULL) : g_strjoin (" · ", origin, length, NULL);

  if (gb_trace_get_joined (trace) != NULL)
    {
      const GbJoined *joined = gb_trace_get_joined (trace);
      g_autofree char *files =
        g_strdup_printf (ngettext ("%u file", "%u files", joined->files->len), joined->files->len);

      g_autofree char *computers = describe_computers (joined, info);

      g_free (summary);
      summary = computers != NULL ? g_strjoin (" · ", files, computers, length, NULL)
                                  : g_strjoin (" · ", files, length, NULL);
    }
  if (g_str_has_suffix (name, GB_FILE_SET_SUFFIX))
    name[strlen (name) - strlen (GB_FILE_SET_SUFFIX)] = '\0';
  adw_window_title_set_title (self->title, name);
  adw_window_title_set_subtitle (self->title, summary);
  gtk_window_set_title (GTK_WINDOW (self), name);
  gtk_widget_set_visible (self->simulated_badge, info->simulated);
  gtk_widget_set_visible (GTK_WIDGET (self->symbol_button),
                          info->n_images > 0 ||
                            gb_store_count_rows (gb_trace_get_store (trace), "frame") > 0);
  g_object_set (self->no_samples_button, "visible",
                !info->recorder->is_text_log && !gb_table_is_recorded (&gb_table_sampled, trace),
                "tooltip-text", no_samples, NULL);
  gb_window_describe_log (self, trace);
  gtk_widget_set_visible (self->damage_button, gb_trace_is_damaged (trace));
  while (gtk_grid_get_child_at (self->facts, 0, 0) != NULL)
    gtk_grid_remove_row (self->facts, 0);
  for (int i = 0; facts[i] != NULL; i++)
    {
      GtkWidget *label = gb_ui_new_paragraph (facts[i], i % 2 == 0 ? "dim-label" : NULL);

      /* A menu is as tall as its texts are at their least width. */
      g_object_set (label, "width-chars", i % 2 * (int) MIN (g_utf8_strlen (facts[i], -1), 40),
                    "max-width-chars", 40, "wrap", i % 2, "valign", GTK_ALIGN_START, NULL);
      gtk_grid_attach (self->facts, label, i % 2, i / 2, 1, 1);
    }
}

static void
on_health (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (gb_window_get_workspace (self) != NULL)
    gb_health_window_present (self, gb_window_get_workspace (self));
}

static void
on_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_shortcuts_show (self);
}

static void
on_record (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_record_window_present (self);
}

static GtkWidget *
get_shortcut_target (GtkWidget *window)
{
  GbWindow *self = GB_WINDOW (window);

  return self->view != NULL && self->loader == NULL ? gb_workspace_view_get_target (self->view) : window;
}

static gboolean
gb_window_close_request (GtkWindow *window)
{
  GbWindow *self = GB_WINDOW (window);
  g_autoptr (GKeyFile) settings = gb_settings_load ();
  int size[2];

  if (!gb_window_may_leave_tabs (self, _ ("Close _Anyway"), NULL, close_anyway))
    return GDK_EVENT_STOP;
  gtk_window_get_default_size (window, &size[0], &size[1]);
  g_key_file_set_integer_list (settings, SETTINGS_GROUP, "size", size, G_N_ELEMENTS (size));
  g_key_file_set_boolean (settings, SETTINGS_GROUP, "maximized", gtk_window_is_maximized (window));
  if (self->view != NULL)
    gb_workspace_view_save_panes (self->view, settings);
  gb_settings_save (settings);
  gtk_window_set_focus (window, NULL);
  return GTK_WINDOW_CLASS (gb_window_parent_class)->close_request (window);
}

static void
gb_window_dispose (GObject *object)
{
  GbWindow *self = GB_WINDOW (object);

  g_clear_pointer (&self->loader, gb_loader_cancel);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_handle_id (&self->remember_source, g_source_remove);
  g_clear_handle_id (&self->build_source, g_source_remove);
  g_clear_object (&self->unbuilt);
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_object (&self->recent_menu);
  g_clear_pointer (&self->dumps, g_strfreev);
  g_clear_pointer (&self->loading_dumps, g_strfreev);
  g_clear_pointer (&self->loading_path, g_free);
  gb_set_change_clear (&self->change);
  g_clear_pointer (&self->text_before_move, g_free);
  g_clear_pointer (&self->compared_path, g_free);
  self->view = NULL;
  G_OBJECT_CLASS (gb_window_parent_class)->dispose (object);
}

static void
gb_window_class_init (GbWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gb_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = gb_window_close_request;
  gtk_widget_class_set_template_from_resource (widget_class, GB_UI_RESOURCES "ui/gb-window.ui");
  gtk_widget_class_bind_template_child (widget_class, GbWindow, title);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, history_buttons);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, trace_buttons);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, simulated_badge);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, no_samples_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, log_clock_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, damage_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, compare_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, symbol_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, profiles_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, window_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, trace_button);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, trace_page);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, loading_page);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, recent_list);
  gtk_widget_class_bind_template_child (widget_class, GbWindow, demos_button);
}

/* Stacks are wide, and share the window with a pane on each side. */
static void
grow_with_monitor (GbWindow *self)
{
  g_autoptr (GdkMonitor) monitor =
    g_list_model_get_item (gdk_display_get_monitors (gtk_widget_get_display (GTK_WIDGET (self))), 0);
  GdkRectangle screen = { 0 };
  int width;
  int height;

  if (monitor != NULL)
    gdk_monitor_get_geometry (monitor, &screen);
  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self),
                               CLAMP (screen.width * FIRST_SIZE_PERCENT / 100, width, WIDEST_FIRST_SIZE),
                               CLAMP (screen.height * FIRST_SIZE_PERCENT / 100, height, TALLEST_FIRST_SIZE));
}

static void
restore_size (GbWindow *self)
{
  g_autoptr (GKeyFile) settings = gb_settings_load ();
  gsize count = 0;
  g_autofree int *size = g_key_file_get_integer_list (settings, SETTINGS_GROUP, "size", &count, NULL);

  if (size != NULL && count == 2)
    gtk_window_set_default_size (GTK_WINDOW (self), CLAMP (size[0], 1, 8000), CLAMP (size[1], 1, 8000));
  else
    grow_with_monitor (self);
  if (g_key_file_get_boolean (settings, SETTINGS_GROUP, "maximized", NULL))
    gtk_window_maximize (GTK_WINDOW (self));
}

static void
set_up_trace_menu (GbWindow *self)
{
  self->facts = g_object_new (GTK_TYPE_GRID, "row-spacing", 5, "column-spacing", 16, "margin-start", 12,
                              "margin-end", 12, "margin-top", 8, "margin-bottom", 8, NULL);
  gtk_menu_button_set_menu_model (self->trace_button, gb_ui_get_menu ("trace"));
  gtk_popover_menu_add_child (GTK_POPOVER_MENU (gtk_menu_button_get_popover (self->trace_button)),
                              GTK_WIDGET (self->facts), "facts");
}

static void
gb_window_init (GbWindow *self)
{
  static const GActionEntry entries[] = { { "health", on_health },
                                          { "record", on_record },
                                          { "shortcuts", on_shortcuts } };

  gtk_widget_init_template (GTK_WIDGET (self));
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  gb_shortcuts_install (GTK_WIDGET (self), get_shortcut_target);

  set_up_trace_menu (self);
  gtk_menu_button_set_menu_model (self->profiles_button, gb_ui_get_menu ("profiles"));
  gtk_menu_button_set_menu_model (self->compare_button, gb_ui_get_menu ("compare"));
  gtk_menu_button_set_menu_model (self->window_button, gb_ui_get_menu ("window"));
  gtk_menu_button_set_menu_model (self->menu_button, gb_ui_get_menu ("primary"));
  self->remember_source = g_timeout_add_seconds (REMEMBER_INTERVAL_S, on_time_to_remember, self);
  restore_size (self);
  gb_window_add_log_actions (self);
  gb_window_set_up_files (self);
  gb_window_set_up_opening (self);
}

GbWindow *
gb_window_new (GtkApplication *application, GPtrArray *profiles)
{
  GbWindow *self = g_object_new (GB_TYPE_WINDOW, "application", application, NULL);

  self->profiles = profiles != NULL ? g_ptr_array_ref (profiles) : NULL;
  return self;
}
