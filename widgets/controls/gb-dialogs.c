#include "widgets/controls/gb-dialogs.h"

#include "model/base/gb-text.h"

typedef struct
{
  GWeakRef widget;
  GbTextFunc done;
  char *argument;
} Asker;

static void
free_asker (gpointer data, GClosure *closure)
{
  Asker *asker = data;
  g_weak_ref_clear (&asker->widget);
  g_free (asker->argument);
  g_free (asker);
}

static void
await_answer (gpointer dialog, const char *signal, GCallback on_answer, gpointer widget, GbTextFunc done,
              const char *argument)
{
  Asker *asker = g_new0 (Asker, 1);

  g_weak_ref_init (&asker->widget, widget);
  asker->done = done;
  asker->argument = g_strdup (argument);
  g_signal_connect_data (dialog, signal, on_answer, asker, free_asker, 0);
}

static void
answer (Asker *asker, const char *text)
{
  g_autoptr (GtkWidget) widget = g_weak_ref_get (&asker->widget);

  if (widget != NULL && gtk_widget_get_root (widget) != NULL)
    asker->done (widget, text);
}

static AdwMessageDialog *
new_dialog (gpointer widget, const char *heading, const char *body, const char *verb)
{
  AdwMessageDialog *dialog =
    ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), heading, body));

  adw_message_dialog_add_response (dialog, "close", verb != NULL ? _ ("_Cancel") : _ ("_Close"));
  if (verb != NULL)
    adw_message_dialog_add_response (dialog, "accept", verb);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  return dialog;
}

static char *
get_name (AdwMessageDialog *dialog)
{
  return g_strstrip (
    g_strdup (gtk_editable_get_text (GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog)))));
}

static void
on_name_changed (AdwMessageDialog *dialog)
{
  g_autofree char *name = get_name (dialog);

  adw_message_dialog_set_response_enabled (dialog, "accept", *name != '\0');
}

static void
on_accepted (AdwMessageDialog *dialog, const char *response, Asker *asker)
{
  g_autofree char *name = adw_message_dialog_get_extra_child (dialog) != NULL ? get_name (dialog) : NULL;

  answer (asker, name != NULL ? name : asker->argument);
}

void
gb_ask_name (gpointer widget, const char *heading, const char *suggestion, const char *verb, GbTextFunc done)
{
  AdwMessageDialog *dialog = new_dialog (widget, heading, NULL, verb);
  GtkWidget *entry =
    g_object_new (GTK_TYPE_ENTRY, "text", suggestion, "activates-default", TRUE, "width-chars", 32, NULL);

  gb_ui_set_name (entry, _ ("Name"));
  adw_message_dialog_set_extra_child (dialog, entry);
  adw_message_dialog_set_response_appearance (dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "accept");
  gb_signal_follow (entry, "changed", on_name_changed, dialog);
  await_answer (dialog, "response::accept", G_CALLBACK (on_accepted), widget, done, NULL);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}

void
gb_ask_to_confirm (gpointer widget, const char *heading, const char *body, const char *verb,
                   const char *argument, GbTextFunc done)
{
  AdwMessageDialog *dialog = new_dialog (widget, heading, body, verb);

  adw_message_dialog_set_response_appearance (dialog, "accept", ADW_RESPONSE_DESTRUCTIVE);
  await_answer (dialog, "response::accept", G_CALLBACK (on_accepted), widget, done, argument);
  gtk_window_present (GTK_WINDOW (dialog));
}

/* Open lists only the files with the suffix. The chooser did not ask about replacing that one, so it must be
 * new. */
static char *
complete_name (const char *path, const char *suffix)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *completed = g_strjoin (".", path, suffix, NULL);

  return g_strdup (strchr (name, '.') == NULL && !g_file_test (path, G_FILE_TEST_EXISTS) &&
                       !g_file_test (completed, G_FILE_TEST_EXISTS)
                     ? completed
                     : path);
}

static void
on_file_chosen (GtkFileChooserNative *chooser, int response, Asker *asker)
{
  g_autoptr (GFile) file =
    response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser)) : NULL;

  /* For a file with no local path, pass its URI on, which gives the usual error. */
  g_autofree char *path = file == NULL                      ? NULL
                          : g_file_peek_path (file) != NULL ? g_file_get_path (file)
                                                            : g_file_get_uri (file);

  const char *suffix = g_object_get_data (G_OBJECT (chooser), "suffix");
  g_autofree char *completed = path != NULL && suffix != NULL ? complete_name (path, suffix) : NULL;

  if (path != NULL)
    answer (asker, completed != NULL ? completed : path);
  g_object_unref (chooser);
}

void
gb_ask_for_file (gpointer widget, const GbFileQuestion *question, GbTextFunc done)
{
  GtkFileChooserAction action =
    question->save_name != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN;
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
    question->title, GTK_WINDOW (gtk_widget_get_root (widget)), action, NULL, NULL);
  g_autoptr (GtkFileFilter) usual = g_object_new (GTK_TYPE_FILE_FILTER, "name", question->kind, NULL);
  g_autoptr (GtkFileFilter) all = g_object_new (GTK_TYPE_FILE_FILTER, "name", _ ("All Files"), NULL);

  g_auto (GStrv) suffixes = g_strsplit (question->suffix, " ", -1);

  for (guint i = 0; suffixes[i] != NULL; i++)
    gtk_file_filter_add_suffix (usual, suffixes[i]);
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), usual);
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), all);
  if (question->save_name != NULL)
    {
      g_autofree char *name =
        g_strdelimit (g_strconcat (question->save_name, ".", question->suffix, NULL), "/\\", '-');

      gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
      g_object_set_data_full (G_OBJECT (chooser), "suffix", g_strdup (question->suffix), g_free);
    }
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  await_answer (chooser, "response", G_CALLBACK (on_file_chosen), widget, done, NULL);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
gb_ask_for_folder (gpointer widget, const char *title, GbTextFunc done)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
    title, GTK_WINDOW (gtk_widget_get_root (widget)), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, NULL);

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  await_answer (chooser, "response", G_CALLBACK (on_file_chosen), widget, done, NULL);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
gb_tell_error (gpointer widget, const char *heading, const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);

  gtk_window_present (GTK_WINDOW (new_dialog (widget, heading, valid, NULL)));
}

void
gb_tell (gpointer widget, const char *message, const char *undo_action)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *markup = g_markup_escape_text (message, -1);

  if (overlay == NULL)
    return;
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay),
                               g_object_new (ADW_TYPE_TOAST, "title", markup, "timeout",
                                             undo_action != NULL ? 6 : 3, "priority", ADW_TOAST_PRIORITY_HIGH,
                                             "button-label", undo_action != NULL ? _ ("_Undo") : NULL,
                                             "action-name", undo_action, NULL));
}
