#include "widgets/controls/gb-details-view.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "model/base/gb-text.h"
#include "model/table/gb-detail.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/controls/gb-units.h"

#define MARGIN 12
#define PICTURE_WIDTH 280
#define MAX_DEPTH 8
#define LABEL_GAP 10
/* Taken for the width of a view that is not laid out yet. */
#define LEAST_WIDTH 310

static GtkTextView *
get_text_view (GtkWidget *view)
{
  return GTK_TEXT_VIEW (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (view)));
}

GtkWidget *
gb_details_view_new (int label_width)
{
  static const GdkRGBA grey = { 0.5F, 0.5F, 0.52F, 1 };
  GtkWidget *text =
    g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE, "accepts-tab", FALSE,
                  "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", MARGIN, "right-margin", MARGIN,
                  "bottom-margin", MARGIN, "pixels-above-lines", 3, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (text));

  gtk_text_buffer_create_tag (buffer, "heading", "weight", PANGO_WEIGHT_BOLD, "pixels-above-lines", MARGIN,
                              NULL);
  gtk_text_buffer_create_tag (buffer, "value", "insert-hyphens", FALSE, NULL);
  gtk_text_buffer_create_tag (buffer, "dim", "foreground-rgba", &grey, NULL);
  gtk_text_buffer_create_tag (buffer, "line", "indent", -MARGIN, "insert-hyphens", FALSE, NULL);
  gtk_text_buffer_create_tag (buffer, "code", "family", "monospace", "scale", 0.9, "pixels-above-lines", 0,
                              NULL);
  gtk_text_buffer_create_tag (buffer, "paragraph", "insert-hyphens", FALSE, NULL);
  g_object_set_data (G_OBJECT (text), "label-width", GINT_TO_POINTER (label_width));
  gtk_widget_add_css_class (text, "details");
  gb_ui_set_name (text, _ ("Details"));
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", text, "vexpand", TRUE, "hexpand", TRUE, NULL);
}

static void
append (GtkTextBuffer *buffer, const char *text, const char *ending, const char *tag, const char *other_tag)
{
  g_autoptr (GString) printable = g_string_new (NULL);
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  GtkTextIter end;

  /* U+2028 keeps the text in one paragraph, so that a line of it cannot be mistaken for another field. */
  for (guint i = 0; lines[i] != NULL; i++)
    if (*lines[i] != '\0')
      gb_text_append_printable (g_string_append (printable, printable->len > 0 ? "\u2028" : ""), lines[i]);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name (buffer, &end, g_string_append (printable, ending)->str, -1, tag,
                                            other_tag, NULL);
}

static void
open_picture (GtkButton *button, gpointer picture)
{
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL);
  GtkWindow *window =
    g_object_new (ADW_TYPE_WINDOW, "title", _ ("Screenshot"), "content", box, "transient-for",
                  gtk_widget_get_root (GTK_WIDGET (button)), "destroy-with-parent", TRUE, "default-width",
                  1000, "default-height", 640, NULL);

  gb_ui_add (box, adw_header_bar_new ());
  gb_ui_add (box, g_object_new (GTK_TYPE_PICTURE, "paintable", picture, "vexpand", TRUE, NULL));
  gtk_window_present (window);
}

static void
append_picture (GtkTextView *text, GdkTexture *picture)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (text);
  int height =
    MIN (PICTURE_WIDTH, PICTURE_WIDTH * gdk_texture_get_height (picture) / gdk_texture_get_width (picture));
  GtkWidget *button =
    g_object_new (GTK_TYPE_BUTTON, "child", gtk_picture_new_for_paintable (GDK_PAINTABLE (picture)),
                  "has-frame", FALSE, "width-request", PICTURE_WIDTH, "height-request", height,
                  "tooltip-text", _ ("Enlarge the Screenshot"), NULL);
  GtkTextIter end;

  g_signal_connect_object (button, "clicked", G_CALLBACK (open_picture), picture, 0);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_view_add_child_at_anchor (text, button, gtk_text_buffer_create_child_anchor (buffer, &end));
  append (buffer, "", "\n", "line", NULL);
}

static char *
indent_label (const GbDetail *detail)
{
  return detail->label != NULL
           ? g_strdup_printf ("%*s%s", (int) MIN (detail->depth, MAX_DEPTH) * 3, "", detail->label)
           : NULL;
}

static int
measure_label (PangoLayout *layout, const char *label)
{
  g_autoptr (GString) printable = g_string_new (NULL);
  int width;

  gb_text_append_printable (printable, label);
  pango_layout_set_text (layout, printable->str, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width + LABEL_GAP;
}

/* Starts all values after the widest label that leaves them two fifths of the view. Returns where that is. */
static int
line_up_values (GtkTextView *text, PangoLayout *layout, const GArray *details)
{
  int start = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (text), "label-width"));
  const int most = MAX (gtk_widget_get_width (GTK_WIDGET (text)), LEAST_WIDTH) * 3 / 5;

  for (guint i = 0; i < details->len; i++)
    {
      g_autofree char *label = indent_label (&g_array_index (details, GbDetail, i));
      const int width = label != NULL ? measure_label (layout, label) : 0;

      start = width <= most ? MAX (start, width) : start;
    }

  PangoTabArray *tabs = pango_tab_array_new_with_positions (1, TRUE, PANGO_TAB_LEFT, start);

  g_object_set (
    gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (gtk_text_view_get_buffer (text)), "value"),
    "tabs", tabs, "indent", -start, NULL);
  pango_tab_array_free (tabs);
  return start;
}

void
gb_details_view_show (GtkWidget *view, const GArray *details, GdkTexture *picture)
{
  static const char *const tags[] = {
    [GB_DETAIL_HEADING] = "heading", "value", "dim", "line", "code", "dim", "paragraph"
  };
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (get_text_view (view));

  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (get_text_view (view)), NULL);
  const int value_start = line_up_values (get_text_view (view), layout, details);

  gtk_text_buffer_set_text (buffer, "", 0);
  for (guint i = 0; i < details->len; i++)
    {
      const GbDetail *detail = &g_array_index (details, GbDetail, i);
      g_autofree char *label = indent_label (detail);

      /* After a longer label the value starts on the next line, in line with the others. */
      if (label != NULL)
        append (buffer, label, measure_label (layout, label) <= value_start ? " \t" : "\u2028", "value",
                "dim");
      if (detail->kind != GB_DETAIL_PICTURE)
        append (buffer, detail->text, "\n", tags[detail->kind], NULL);
      else if (picture != NULL)
        append_picture (get_text_view (view), picture);
      else
        append (buffer, _ ("Its screenshot could not be read."), "\n", tags[detail->kind], NULL);
    }
  gb_text_buffer_keep_units (buffer);
}
