#include "widgets/controls/gb-range-button.h"

#include "model/base/gb-quantity.h"

typedef struct
{
  GbTimeline *timeline;
  GtkWidget *popover;
  GtkWidget *entries[2];
  GtkWidget *verdict;
  GtkWidget *buttons;
} Form;

static gboolean
read_time (GtkWidget *entry, gint64 *time_ns, GError **error)
{
  const char *typed = gtk_editable_get_text (GTK_EDITABLE (entry));
  g_autofree char *text = gb_quantity_delocalize (typed);

  return gb_quantity_check_local (typed, error) && gb_time_parse (text, GB_NS_PER_S, time_ns, error);
}

static gboolean
read_range (const Form *form, GbRange *range)
{
  GbRange full = gb_trace_get_info (gb_timeline_get (form->timeline)->trace)->full;
  g_autoptr (GError) error = NULL;
  g_autofree char *verdict = NULL;
  gboolean is_valid = FALSE;

  if (!read_time (form->entries[0], &range->start_ns, &error) ||
      !read_time (form->entries[1], &range->end_ns, &error))
    verdict = g_strdup (error->message);
  else if (gb_range_length (*range) <= 0)
    verdict = g_strdup (_ ("The end must come after the start"));
  else if (gb_range_overlap (full, range->start_ns, range->end_ns) == 0)
    verdict = g_strdup (_ ("That lies outside the trace"));
  else
    {
      *range = (GbRange){ MAX (range->start_ns, full.start_ns), MIN (range->end_ns, full.end_ns) };

      g_autofree char *length = gb_format_duration (gb_range_length (*range));

      verdict = g_strdup_printf (_ ("Length: %s"), length);
      is_valid = TRUE;
    }
  gtk_label_set_text (GTK_LABEL (form->verdict), verdict);
  gtk_widget_set_sensitive (form->buttons, is_valid);
  return is_valid;
}

static void
on_typed (Form *form)
{
  GbRange range;
  read_range (form, &range);
}

static void
submit (Form *form, void (*apply) (GbTimeline *, GbRange))
{
  GbRange range;

  if (!read_range (form, &range))
    return;
  gtk_popover_popdown (GTK_POPOVER (form->popover));
  apply (form->timeline, range);
}

static void
select_range (Form *form)
{
  submit (form, gb_timeline_select);
}

static void
zoom_to_range (Form *form)
{
  submit (form, gb_timeline_zoom_to);
}

static void
on_shown (Form *form)
{
  const GbTimelineState *timeline = gb_timeline_get (form->timeline);
  GbRange range = gb_range_length (timeline->selection) > 0 ? timeline->selection : timeline->range;
  GbFormat seconds = gb_format_new (GB_TYPE_TIMESTAMP, "s");

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      gb_format_append (text, &seconds, gb_value_from_cell (i == 0 ? range.start_ns : range.end_ns),
                        timeline->trace, GB_NOTATION_LOCAL);
      while (text->str[text->len - 1] == '0' && g_ascii_isdigit (text->str[text->len - 2]))
        g_string_truncate (text, text->len - 1);
      gtk_editable_set_text (GTK_EDITABLE (form->entries[i]), g_string_append (text, " s")->str);
    }
  gtk_widget_grab_focus (form->entries[0]);
}

static void
free_form (gpointer form)
{
  g_object_unref (((Form *) form)->timeline);
  g_free (form);
}

GtkWidget *
gb_range_button_new (GbTimeline *timeline)
{
  const char *const labels[] = { _ ("_From"), _ ("_To") };
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 8, "column-spacing", 12, "margin-start", 6,
                                "margin-end", 6, "margin-top", 6, "margin-bottom", 6, NULL);
  GtkWidget *button = gb_ui_new_menu_button ("gb-range-symbolic", _ ("Type a Time Range (Ctrl+R)"), NULL);
  Form *form = g_new0 (Form, 1);

  form->timeline = g_object_ref (timeline);
  form->popover = g_object_new (GTK_TYPE_POPOVER, "child", grid, NULL);
  g_object_set_data_full (G_OBJECT (button), "form", form, free_form);
  for (int i = 0; i < 2; i++)
    {
      form->entries[i] = g_object_new (GTK_TYPE_ENTRY, "width-chars", 18, "hexpand", TRUE, NULL);
      gtk_grid_attach (grid,
                       g_object_new (GTK_TYPE_LABEL, "label", labels[i], "use-underline", TRUE,
                                     "mnemonic-widget", form->entries[i], "xalign", 0.0, NULL),
                       0, i, 1, 1);
      gtk_grid_attach (grid, form->entries[i], 1, i, 1, 1);
      g_signal_connect_swapped (form->entries[i], "changed", G_CALLBACK (on_typed), form);
      g_signal_connect_swapped (form->entries[i], "activate", G_CALLBACK (select_range), form);
    }
  form->verdict = gb_ui_new_paragraph (NULL, "dim-label");
  gtk_label_set_max_width_chars (GTK_LABEL (form->verdict), 26);
  form->buttons = g_object_new (GTK_TYPE_BOX, "spacing", 8, "homogeneous", TRUE, NULL);
  g_signal_connect_swapped (gb_ui_add (form->buttons, gtk_button_new_with_mnemonic (_ ("_Zoom"))), "clicked",
                            G_CALLBACK (zoom_to_range), form);
  g_signal_connect_swapped (gb_ui_add (form->buttons, gtk_button_new_with_mnemonic (_ ("_Select"))),
                            "clicked", G_CALLBACK (select_range), form);
  gtk_widget_add_css_class (gtk_widget_get_last_child (form->buttons), "suggested-action");
  gtk_grid_attach (grid, form->verdict, 0, 2, 2, 1);
  gtk_grid_attach (grid, form->buttons, 0, 3, 2, 1);
  g_signal_connect_swapped (form->popover, "show", G_CALLBACK (on_shown), form);
  gtk_menu_button_set_popover (GTK_MENU_BUTTON (button), form->popover);
  return button;
}
