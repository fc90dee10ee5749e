#include "widgets/table/gb-legend.h"

#include "widgets/table/gb-cell.h"
#include "widgets/table/gb-row-list.h"

#define INDENT 10
#define MAX_INDENT 7

struct _GbLegend
{
  GtkBox parent_instance;
  GbGraph *graph;
  GbRowList *list;
  GtkWidget *other;
  GtkWidget *other_label;
};

G_DEFINE_FINAL_TYPE (GbLegend, gb_legend, GTK_TYPE_BOX)

static double
get_expander_x (const GbLine *line)
{
  return 4 + INDENT * MIN (line->node->level + line->entry->indent, MAX_INDENT);
}

/* Single rows are not series, so a group that holds only those does not expand. */
static gboolean
shows_expander (const GbLine *line)
{
  return line->entry->has_expander && !line->node->holds_rows;
}

static char *
draw_label (GbLegend *self, const GbRowPlace *place, GtkSnapshot *snapshot, gboolean *is_cut)
{
  g_autofree char *key = gb_line_describe (place->view, &place->line, TRUE);
  const GbColumn *column = gb_view_get_layout (place->view)->fields[place->line.node->level].column;
  /* Of Idle, only the time in DPCs and interrupts is charted. */
  const gboolean is_work_of_idle =
    place->line.node->is_idle && place->line.node->has_work && place->view->lanes == NULL;
  char *label = *key == '\0'                        ? g_strdup (_ ("(none)"))
                : is_work_of_idle                   ? g_strjoin (": ", key, _ ("DPCs and interrupts"), NULL)
                : gb_type_is_numeric (column->type) ? g_strjoin (" ", column->name, key, NULL)
                                                    : g_strdup (key);
  double x =
    get_expander_x (&place->line) + GB_EXPANDER_WIDTH + (place->view->lanes == NULL ? GB_SWATCH_WIDTH : 0);
  gboolean is_on = place->view->lanes != NULL ||
                   gb_chart_data_get_color (place->view->chart, place->line.path) != GB_COLOR_OFF;
  g_auto (GbCellPen) pen = { 0 };

  gb_cell_pen_init (&pen, GTK_WIDGET (self->list), snapshot, place->height / 2.0);
  gb_cell_draw_text (&pen, label, gb_ink_for_name (label) | (is_on ? GB_INK_NORMAL : GB_INK_DIM), x,
                     place->width - x - GB_CELL_PADDING, is_cut);
  return label;
}

static int
prepare (gpointer data, const GbView *view, int width, GbIndents indents)
{
  return width;
}

static void
snapshot_row (gpointer data, const GbRowPlace *place, GtkSnapshot *snapshot)
{
  GbCellPen pen = { snapshot, NULL, gb_ui_get_theme (), place->height / 2.0 };
  double x = get_expander_x (&place->line);

  if (shows_expander (&place->line))
    gb_cell_draw_arrow (&pen, place->is_open ? GB_ARROW_DOWN : GB_ARROW_RIGHT, x);
  if (place->view->lanes == NULL)
    gb_cell_draw_swatch (&pen, gb_chart_data_get_color (place->view->chart, place->line.path),
                         x + GB_EXPANDER_WIDTH);
  g_free (draw_label (data, place, snapshot, NULL));
}

static GbRowPart
find_part (gpointer data, const GbRowPlace *place, double x)
{
  double past_expander = x - get_expander_x (&place->line) - GB_EXPANDER_WIDTH;

  if (place->view->lanes == NULL && past_expander >= -1 && past_expander < GB_SWATCH_WIDTH - 2)
    return GB_PART_SWATCH;
  return past_expander < 0 && shows_expander (&place->line) ? GB_PART_EXPANDER : GB_PART_OTHER;
}

static char *
get_tooltip (gpointer data, const GbRowPlace *place, double x)
{
  gboolean is_cut = FALSE;
  g_autofree char *label = draw_label (data, place, NULL, &is_cut);
  int color = gb_chart_data_get_color (place->view->chart, place->line.path);

  if (find_part (data, place, x) == GB_PART_SWATCH)
    return g_strdup (color == GB_COLOR_OFF     ? _ ("Show in the Chart")
                     : color == GB_COLOR_OTHER ? _ ("Part of Other; click to hide it")
                                               : _ ("Hide from the Chart"));
  return is_cut ? g_steal_pointer (&label) : NULL;
}

static const GbRowStyle legend_style = { TRUE, "legend", prepare, snapshot_row, find_part, get_tooltip };

static void
on_updated (GbLegend *self)
{
  const GbView *view = gb_graph_get_view (self->graph);
  guint32 n_in_other = view != NULL ? view->chart->n_in_other : 0;
  g_autofree char *count = gb_format_count (n_in_other);
  g_autofree char *text =
    g_strdup_printf (ngettext ("Other: %s small series", "Other: %s small series", n_in_other), count);

  gtk_label_set_text (GTK_LABEL (self->other_label), text);
  gtk_widget_set_visible (self->other, n_in_other > 0);
}

static gboolean
gb_legend_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (GB_LEGEND (widget)->list));
}

static void
gb_legend_class_init (GbLegendClass *klass)
{
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_legend_grab_focus;
}

static void
gb_legend_init (GbLegend *self)
{
}

GtkWidget *
gb_legend_new (GbGraph *graph)
{
  GbLegend *self = g_object_new (GB_TYPE_LEGEND, "orientation", GTK_ORIENTATION_VERTICAL, "width-request",
                                 GB_LEGEND_WIDTH, "hexpand", FALSE, "vexpand", FALSE, NULL);

  self->graph = graph; /* the list holds it */
  self->list = gb_row_list_new (graph, &legend_style, self);
  gb_ui_set_name (GTK_WIDGET (self->list), _ ("Legend"));
  gtk_widget_add_css_class (GTK_WIDGET (self), "legend");
  gb_ui_add (self, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                 "hscrollbar-policy", GTK_POLICY_EXTERNAL, "focusable", FALSE, NULL));

  self->other = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, "other"));
  gtk_widget_set_valign (gb_ui_add (self->other, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "swatch")),
                         GTK_ALIGN_CENTER);
  self->other_label = gb_ui_add (self->other, gb_ui_new_label (NULL, "dim-label"));
  gb_signal_follow (graph, "updated", on_updated, self);
  on_updated (self);
  return GTK_WIDGET (self);
}

GtkScrollable *
gb_legend_get_list (GbLegend *self)
{
  return GTK_SCROLLABLE (self->list);
}
