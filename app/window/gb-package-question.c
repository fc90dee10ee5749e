#include "app/window/gb-package-question.h"

#include "import/gb-package.h"

#define SUFFIX "wpapk"
#define QUESTION_KEY "gb-package-question"

typedef struct
{
  GbPackageWriter *writer;
  char *stem;
  GbPackageFunc save;
} Question;

static void
free_question (gpointer data)
{
  Question *question = data;

  g_clear_pointer (&question->writer, gb_package_writer_free);
  g_free (question->stem);
  g_free (question);
}

static void
save_to (gpointer view, const char *path)
{
  Question *question = g_object_get_data (view, QUESTION_KEY);

  if (question->writer != NULL)
    question->save (view, g_steal_pointer (&question->writer), path);
}

/* The chooser has asked about replacing the file that was typed, but not about the one with the ending. */
static void
on_path_chosen (gpointer view, const char *path)
{
  g_autofree char *completed = g_strconcat (path, "." SUFFIX, NULL);
  g_autofree char *name = g_filename_display_basename (completed);
  g_autofree char *body =
    g_strdup_printf (_ ("%s exists already. Its trace and its notes will be lost."), name);

  if (!g_file_test (path, G_FILE_TEST_EXISTS) && gb_path_is_package (completed))
    gb_ask_to_confirm (view, _ ("Replace the Package?"), body, _ ("_Replace"), completed, save_to);
  else
    save_to (view, path);
}

static void
ask_for_path (gpointer view)
{
  const Question *question = g_object_get_data (view, QUESTION_KEY);

  gb_ask_for_file (view, &(GbFileQuestion){ _ ("Save as Package"), _ ("Packages"), SUFFIX, question->stem },
                   on_path_chosen);
}

void
gb_ask_to_save_package (gpointer widget, GbPackageWriter *writer, const char *trace_path, GbPackageFunc save)
{
  g_autofree char *name = g_filename_display_basename (trace_path);
  g_autoptr (GRegex) endings = g_regex_new ("(\\.[a-z7][a-z]{1,4})+$", G_REGEX_CASELESS, 0, NULL);
  const Question question = { writer, g_regex_replace_literal (endings, name, -1, 0, "", 0, NULL), save };
  g_autofree char *contents = gb_package_writer_describe (writer);
  GtkWidget *text = gb_ui_new_paragraph (contents, NULL);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
    adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), _ ("Save as Package"), NULL));

  g_object_set_data_full (widget, QUESTION_KEY, g_memdup2 (&question, sizeof question), free_question);
  g_object_set (text, "width-chars", 52, "max-width-chars", 52, NULL);
  adw_message_dialog_set_extra_child (dialog, text);
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "accept", _ ("_Save…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "accept");
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gb_signal_follow (dialog, "response::accept", ask_for_path, widget);
  gtk_window_present (GTK_WINDOW (dialog));
}
