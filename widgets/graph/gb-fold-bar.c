#include "widgets/graph/gb-fold-bar.h"

#include "model/base/gb-text.h"
#include "model/session/gb-graph-stacks.h"
#include "widgets/controls/gb-ui.h"

static void
add_chip (GtkWidget *chips, const GbFold *fold)
{
  g_autofree char *description = gb_fold_describe (fold);
  g_autoptr (GString) printable = g_string_new (NULL);
  GtkWidget *chip = gb_ui_add (chips, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "chip"));

  gb_text_append_printable (printable, description);
  g_object_set (gb_ui_add (chip, gb_ui_new_label (printable->str, NULL)), "margin-start", 10,
                "max-width-chars", 48, "tooltip-text", printable->str, NULL);
  g_object_set (gb_ui_add (chip, gb_ui_new_button ("window-close-symbolic", _ ("Remove This Fold"), NULL)),
                "action-target", g_variant_new_string (fold->text), "action-name", "graph.unfold", NULL);
}

static void
on_changed (GtkWidget *chips, GbGraph *graph)
{
  const char *folds = gb_graph_get_state (graph)->preset->folds;
  g_autoptr (GArray) parsed = gb_folds_parse (folds);

  /* The built-in presets' fold hides no name, and is not worth a row. */
  gtk_widget_set_visible (gtk_widget_get_parent (chips), parsed->len > 0 &&
                                                           !g_str_equal (folds, GB_FOLD_UNNAMED_TEXT) &&
                                                           gb_graph_can_fold (graph));
  if (g_strcmp0 (folds, g_object_get_data (G_OBJECT (chips), "folds")) == 0)
    return;
  g_object_set_data_full (G_OBJECT (chips), "folds", g_strdup (folds), g_free);
  gb_ui_empty_box (chips);
  for (guint i = 0; i < parsed->len; i++)
    add_chip (chips, &g_array_index (parsed, GbFold, i));
}

GtkWidget *
gb_fold_bar_new (GbGraph *graph)
{
  GtkWidget *bar = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, "graph-bar fold-bar");

  gb_ui_set_name (gb_ui_add (bar, g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Folded"), "menu-model",
                                                gb_ui_get_menu ("folds"), "has-frame", FALSE,
                                                "focus-on-click", FALSE, NULL)),
                  _ ("Folded"));

  GtkWidget *chips = gb_ui_add (bar, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, NULL));

  gb_signal_follow (graph, "changed", on_changed, chips);
  on_changed (chips, graph);
  return bar;
}
