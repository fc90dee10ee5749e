#include "widgets/panes/gb-assistant.h"

#define TEXT_KEY "gb-text"

GtkWidget *
gb_assistant_new (void)
{
  GtkWidget *text = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 6, "assistant");
  GtkWidget *assistant = gb_ui_new_scroller (text);

  g_object_set_data (G_OBJECT (assistant), TEXT_KEY, text);
  return assistant;
}

static char *
join_names (const GbLayout *layout, guint first, guint end, const char *separator)
{
  GString *names = g_string_new (NULL);

  for (guint i = first; i < end; i++)
    g_string_append_printf (names, "%s%s", i > first ? separator : "", layout->fields[i].column->name);
  return g_string_free (names, FALSE);
}

static char *
describe_layout (const GbLayout *layout)
{
  g_autofree char *keys = join_names (layout, 0, layout->n_keys, " › ");
  g_autofree char *graphed = join_names (layout, layout->first_graphed, layout->n_fields, ", ");
  g_autofree char *grouping = layout->n_keys > 0
                                ? g_strdup_printf (_ ("Rows are grouped by %s, left of the gold bar."), keys)
                                : g_strdup (_ ("No column is left of the gold bar, so each row is shown."));
  g_autofree char *chart = *graphed != '\0'
                             ? g_strdup_printf (_ ("The chart shows %s, right of the blue bar."), graphed)
                             : g_strdup (_ ("No column is right of the blue bar, so nothing is charted."));

  return g_strjoin (" ", grouping, chart, _ ("Drag a header across a bar to change that."), NULL);
}

void
gb_assistant_show (GtkWidget *assistant, const GbPlan *plan)
{
  GtkWidget *text = g_object_get_data (G_OBJECT (assistant), TEXT_KEY);

  gb_ui_empty_box (text);
  if (plan == NULL)
    {
      gb_ui_add (text, gb_ui_new_paragraph (_ ("Add a graph to read about it here."), "dim-label"));
      return;
    }

  g_autofree char *layout = describe_layout (&plan->layout);

  gb_ui_add (text, gb_ui_new_paragraph (plan->preset->name, "heading"));
  if (plan->preset->help != NULL)
    gb_ui_add (text, gb_ui_new_paragraph (_ (plan->preset->help), NULL));
  else if (plan->preset->wpa_help != NULL)
    gb_ui_add (text, gb_ui_new_paragraph (plan->preset->wpa_help, NULL));
  gb_ui_add (text, gb_ui_new_paragraph (layout, NULL));
  gtk_widget_set_margin_top (gb_ui_add (text, gb_ui_new_paragraph (plan->table->name, "heading")), 6);
  gb_ui_add (text, gb_ui_new_paragraph (_ (plan->table->help), NULL));
}
