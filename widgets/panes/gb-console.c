#include "widgets/panes/gb-console.h"

static void
show_notes (GtkWidget *list, GbWorkspace *workspace)
{
  const GArray *notes = gb_workspace_get_notes (workspace);

  gb_ui_empty_box (list);
  if (notes->len == 0)
    gb_ui_add (list, gb_ui_new_paragraph (_ ("No defects were found in this trace."), "dim-label"));
  for (guint i = 0; i < notes->len; i++)
    {
      const GbNote *note = &g_array_index (notes, GbNote, i);
      gboolean is_warning = note->severity == GB_SEVERITY_WARNING;
      GtkWidget *row = gb_ui_add (list, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 8, NULL));
      GtkWidget *icon =
        gb_ui_add (row, g_object_new (GTK_TYPE_IMAGE, "icon-name",
                                      is_warning ? "dialog-warning-symbolic" : "dialog-information-symbolic",
                                      "valign", GTK_ALIGN_START, "margin-top", 1, NULL));
      g_autofree char *text = g_utf8_make_valid (note->text, -1);
      g_autofree char *markup = g_markup_printf_escaped ("<b>%s</b>  %s", note->title, text);

      gtk_widget_add_css_class (icon, is_warning ? "warning" : "dim-label");
      g_object_set (gb_ui_add (row, gb_ui_new_paragraph (markup, NULL)), "use-markup", TRUE, "selectable",
                    TRUE, "hexpand", TRUE, NULL);
    }
}

GtkWidget *
gb_console_new (GbWorkspace *workspace)
{
  GtkWidget *list = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 6, "console");

  gb_signal_follow (workspace, "notes-changed", show_notes, list);
  show_notes (list, workspace);
  return gb_ui_new_scroller (list);
}
