/* Save as Package: says what goes in, asks where, and writes it on a worker. */
#include "app/cli/gb-naming-options.h"
#include "app/window/gb-package-question.h"
#include "app/window/gb-symbol-settings.h"
#include "app/window/gb-workspace-view-private.h"
#include "import/gb-package-writer.h"
#include "import/gb-package.h"
#include "model/session/gb-saved-bookmarks.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/panes/gb-sql-console.h"

#define SAVING_KEY "gb-saving"
#define PROGRESS_INTERVAL_MS 80
#define MAX_PANE_TEXT_BYTES ((gsize) 1 << 20)

typedef struct
{
  GbPackageWriter *writer;
  char *path;
} Input;

/* The progress dialog owns it, so closing that cancels the job. */
typedef struct
{
  GbJob *job;
  GtkProgressBar *bar;
  guint progress_source;
  GtkWidget *view; /* weak */
} Saving;

static void
free_input (gpointer data)
{
  Input *input = data;

  gb_package_writer_free (input->writer);
  g_free (input->path);
  g_free (input);
}

static void
free_saving (gpointer data)
{
  Saving *saving = data;

  gb_job_drop (&saving->job);
  g_source_remove (saving->progress_source);
  g_clear_weak_pointer (&saving->view);
  g_free (saving);
}

static void
report_progress (double fraction, gpointer cancellable)
{
  gb_job_report_progress (cancellable, fraction);
}

static gpointer
write_package (gpointer data, GCancellable *cancellable, GError **error)
{
  const Input *input = data;

  gb_package_writer_save (input->writer, input->path, report_progress, cancellable, cancellable, error);
  return NULL;
}

static void
end_saving (GObject *dialog)
{
  g_object_set_data (dialog, SAVING_KEY, NULL);
}

static gboolean
is_on_its_file (GbWorkspace *workspace)
{
  return gb_saved_work_is_on (gb_workspace_get_saved_work (workspace),
                              gb_trace_get_path (gb_workspace_get_trace (workspace)));
}

static void
on_written (gpointer dialog, gpointer input, gpointer result, const GError *error)
{
  GtkWidget *view = ((const Saving *) g_object_get_data (dialog, SAVING_KEY))->view;
  GbWorkspace *workspace = view != NULL ? GB_WORKSPACE_VIEW (view)->workspace : NULL;

  /* The package may have replaced the one that is open. */
  if (workspace != NULL && error == NULL && !is_on_its_file (workspace))
    gb_workspace_follow_file (workspace);
  gtk_window_destroy (dialog);
  if (view != NULL && error != NULL)
    gb_tell_error (view, _ ("Could Not Save the Package"), error->message);
  else if (view != NULL)
    gb_tell (view, _ ("Package saved"), NULL);
}

static gboolean
show_progress (gpointer data)
{
  const Saving *saving = data;
  const int percent = gb_job_get_progress (saving->job);

  /* Unpacking a zipped trace reports no progress. */
  if (percent < 0)
    gtk_progress_bar_pulse (saving->bar);
  else
    gtk_progress_bar_set_fraction (saving->bar, percent / 100.0);
  return G_SOURCE_CONTINUE;
}

static AdwMessageDialog *
new_dialog (gpointer view, const char *heading, GtkWidget *content)
{
  AdwMessageDialog *dialog =
    ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (view)), heading, NULL));

  adw_message_dialog_set_extra_child (dialog, content);
  adw_message_dialog_add_response (dialog, "close", _ ("_Cancel"));
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  return dialog;
}

static void
save_to (gpointer view, GbPackageWriter *writer, const char *path)
{
  static const GbJobKind kind = { write_package, on_written, free_input, .delays_exit = TRUE };
  const Input input = { writer, g_strdup (path) };
  GtkWidget *bar = gtk_progress_bar_new ();
  AdwMessageDialog *dialog = new_dialog (view, _ ("Saving the Package…"), bar);
  Saving *saving = g_new0 (Saving, 1);

  gb_ui_set_name (bar, _ ("Saving the Package…"));
  /* Else Cancel has the focus, and a second Enter for the file chooser would press it. */
  gtk_widget_set_focusable (bar, TRUE);
  gtk_window_set_focus (GTK_WINDOW (dialog), bar);
  saving->bar = GTK_PROGRESS_BAR (bar);
  saving->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, saving);
  g_set_weak_pointer (&saving->view, view);
  g_object_set_data_full (G_OBJECT (dialog), SAVING_KEY, saving, free_saving);
  g_signal_connect (dialog, "unrealize", G_CALLBACK (end_saving), NULL);
  gb_job_start (&saving->job, &kind, dialog, g_memdup2 (&input, sizeof input));
  gtk_window_present (GTK_WINDOW (dialog));
}

/* Recording again often overwrites the file of the trace that is open. */
static gboolean
check_trace_file (GbWorkspace *workspace, GError **error)
{
  if (is_on_its_file (workspace))
    return TRUE;
  g_set_error_literal (
    error, G_IO_ERROR, G_IO_ERROR_FAILED,
    _ ("The file of this trace was moved or replaced after it was opened. Open it again."));
  return FALSE;
}

static GbProfile *
save_tabs (GbWorkspaceView *self)
{
  GbProfile *tabs = gb_workspace_save (self->workspace, GB_SAVE_AS_SHOWN);
  g_autofree char *panes = gb_dock_list_shown (self->dock);

  for (guint i = 0; i < tabs->tabs->len; i++)
    {
      GbTabState *tab = tabs->tabs->pdata[i];

      /* An empty attribute would not be written. */
      if (tab->is_current)
        tab->panes = g_strdup (*panes != '\0' ? panes : "none");
    }
  return tabs;
}

static void
fill_panes (GbWorkspaceView *self)
{
  const char *path = gb_trace_get_path (gb_workspace_get_trace (self->workspace));
  g_autofree char *function = gb_package_read_text (path, GB_PACKAGE_FUNCTION, MAX_PANE_TEXT_BYTES);
  g_autofree char *sql = gb_package_read_text (path, GB_PACKAGE_SQL, MAX_PANE_TEXT_BYTES);

  if (function != NULL)
    g_action_group_activate_action (G_ACTION_GROUP (self->actions), "load-source",
                                    g_variant_new_string (function));
  if (sql != NULL)
    gb_sql_console_offer_draft (GB_SQL_CONSOLE (self->sql_console), sql);
}

void
gb_workspace_view_show_packaged_panes (GbWorkspaceView *self)
{
  if (gb_workspace_get_packaged_panes (self->workspace) == NULL)
    return;
  gb_dock_hold (self->dock, gb_workspace_get_packaged_panes (self->workspace));
  gb_workspace_view_follow_code (self);
  fill_panes (self);
}

static void
on_save_package (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  GbWorkspaceView *self = view;
  const GbNamingOptions *naming = gb_naming_options_get ();
  g_autoptr (GbSymbolSettings) settings = gb_symbol_settings_load ();
  g_autofree char *sql = gb_dock_is_shown (self->dock, "sql")
                           ? gb_sql_console_get_text (GB_SQL_CONSOLE (self->sql_console))
                           : NULL;
  const GbPackageExtras extras = { (char *const *) settings->tag_files->pdata,
                                   naming->tag_files,
                                   NULL,
                                   naming->joins_any_files,
                                   .replaces_package = TRUE,
                                   .function =
                                     gb_dock_is_shown (self->dock, "source") ? self->source_name : NULL,
                                   .sql = sql };
  g_autoptr (GbProfile) tabs = save_tabs (self);
  g_autoptr (GError) error = NULL;
  GbPackageWriter *writer =
    !check_trace_file (self->workspace, &error)
      ? NULL
      : gb_package_writer_new (gb_workspace_get_trace (self->workspace), tabs,
                               gb_bookmarks_pane_get_list (self->bookmarks), &extras, &error);

  if (writer == NULL)
    {
      gb_tell_error (view, _ ("Could Not Save the Package"), error->message);
      return;
    }

  gb_ask_to_save_package (view, writer, gb_trace_get_path (gb_workspace_get_trace (self->workspace)),
                          save_to);
}

void
gb_workspace_view_add_package_actions (GbWorkspaceView *self)
{
  static const GActionEntry entries[] = { { "save-package", on_save_package } };

  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
}
