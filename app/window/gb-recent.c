#include "app/window/gb-recent.h"

#include "app/window/gb-settings.h"
#include "model/store/gb-file-set.h"

#define MOST_IN_LIST 4
#define MOST_NAMES 3

/* A set goes by the names of its files. */
static char *
name_recording (const char *path)
{
  g_auto (GStrv) paths = gb_file_set_list_paths (path);
  GString *names = g_string_new (NULL);

  for (guint i = 0; paths[i] != NULL && i < MOST_NAMES; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);

      g_string_append (g_string_append (names, i > 0 ? " + " : ""), name);
    }
  return g_string_free (g_string_append (names, g_strv_length (paths) > MOST_NAMES ? " + …" : ""), FALSE);
}

void
gb_recent_fill_menu (GMenu *menu)
{
  g_auto (GStrv) paths = gb_settings_list_recent ();

  g_menu_remove_all (menu);
  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *name = name_recording (paths[i]);

      gb_ui_append_item (menu, name, "win.open-path", g_variant_new_bytestring (paths[i]));
    }
  if (paths[0] != NULL)
    g_menu_append (menu, _ ("_Clear Recent Traces"), "win.clear-recent");
}

void
gb_recent_fill_list (GtkWidget *list)
{
  g_auto (GStrv) paths = gb_settings_list_recent ();

  gb_ui_empty_box (list);
  gtk_widget_set_visible (list, paths[0] != NULL);
  for (guint i = 0; paths[i] != NULL && i < MOST_IN_LIST; i++)
    {
      g_autofree char *name = name_recording (paths[i]);
      g_auto (GStrv) files = gb_file_set_list_paths (paths[i]);
      g_autofree char *folder = g_path_get_dirname (files[0]);
      g_autofree char *folder_name = g_filename_display_name (folder);
      GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 2, "recent");

      gb_ui_add (box, gb_ui_new_label (name, NULL));
      gtk_label_set_ellipsize (GTK_LABEL (gb_ui_add (box, gb_ui_new_label (folder_name, "folder dim-label"))),
                               PANGO_ELLIPSIZE_START);
      gtk_list_box_append (GTK_LIST_BOX (list),
                           g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "action-target",
                                         g_variant_new_bytestring (paths[i]), "action-name", "win.open-path",
                                         NULL));
      gb_ui_set_name (gtk_widget_get_parent (box), name);
    }
}
