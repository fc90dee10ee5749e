#include "app/window/gb-trace-chooser.h"

static void
on_response (GtkFileChooserNative *chooser, int response, gpointer done)
{
  GtkWindow *window = gtk_native_dialog_get_transient_for (GTK_NATIVE_DIALOG (chooser));
  g_autoptr (GFile) file =
    response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser)) : NULL;
  /* A file with no path gets the usual error for its address. */
  g_autofree char *path = file == NULL                      ? NULL
                          : g_file_peek_path (file) != NULL ? g_file_get_path (file)
                                                            : g_file_get_uri (file);

  if (path != NULL && window != NULL)
    ((GbTextFunc) done) (window, path);
  g_object_unref (chooser);
}

void
gb_choose_trace (GtkWindow *window, GbTextFunc done)
{
  static const char *const suffixes[] = { "etl", "zip", "7z",    "cab",         "gz",
                                          "tgz", "xz",  "wpapk", "diagsession", "data" };
  GtkFileChooserNative *chooser =
    gtk_file_chooser_native_new (_ ("Open Trace"), window, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  g_autoptr (GtkFileFilter) traces = g_object_new (GTK_TYPE_FILE_FILTER, "name", _ ("Traces"), NULL);
  g_autoptr (GtkFileFilter) all = g_object_new (GTK_TYPE_FILE_FILTER, "name", _ ("All Files"), NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    gtk_file_filter_add_suffix (traces, suffixes[i]);
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), traces);
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), all);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (on_response), (gpointer) done);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}
