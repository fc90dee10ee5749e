#include "widgets/table/gb-table-view.h"

#include "widgets/controls/gb-kept-scroll.h"
#include "widgets/table/gb-cell-menu.h"
#include "widgets/table/gb-cell-text.h"
#include "widgets/table/gb-column-needs.h"
#include "widgets/table/gb-paint-line.h"
#include "widgets/table/gb-row.h"
#include "widgets/table/gb-table-header.h"

/* The style sheet's share of 11 points, rounded up. */
#define USUAL_TEXT_PIXELS 13.5
/* Of those that a table asks room for. The fewest hold the message of an empty one. */
#define FEWEST_LINES 2
#define MOST_LINES 60

struct _GbTableView
{
  GtkBox parent_instance;
  GbGraph *graph;
  GbColumns columns;
  GbOutline *measured; /* the one that the columns' needs are of */
  GbLinePainter painter;
  GtkAdjustment *sideways;
  GtkWidget *header;
  GbRowList *list;
  GbRow *totals;
  GtkWidget *message;
  int most_kept_height;
};

G_DEFINE_FINAL_TYPE (GbTableView, gb_table_view, GTK_TYPE_BOX)

static double
get_text_scale (GbTableView *self)
{
  const PangoFontDescription *font =
    pango_context_get_font_description (gtk_widget_get_pango_context (GTK_WIDGET (self->list)));

  /* GTK gives the size in pixels. */
  return MAX (pango_units_to_double (pango_font_description_get_size (font)) / USUAL_TEXT_PIXELS, 1);
}

static int
prepare (gpointer data, const GbView *view, int width, GbIndents indents)
{
  GbTableView *self = data;

  if (self->measured != view->outline || self->columns.plan != view->plan ||
      self->columns.text_scale != get_text_scale (self))
    {
      g_clear_pointer (&self->measured, gb_outline_unref);
      self->measured = gb_outline_ref (view->outline);
      self->columns.text_scale = get_text_scale (self);
      gb_columns_set_plan (&self->columns, view->plan,
                           gb_column_needs_measure (GTK_WIDGET (self->list), view));
    }
  self->columns.shows_closed_keys = gtk_widget_has_focus (self->header);
  gb_columns_lay_out (&self->columns, width, gtk_adjustment_get_value (self->sideways));
  gb_line_painter_prepare (&self->painter, view, indents);
  gtk_widget_queue_draw (self->header);
  gtk_widget_queue_draw (GTK_WIDGET (self->totals));
  return self->columns.content_width;
}

/* Between a new view and the next layout, the columns are still the old one's. */
static gboolean
is_laid_out (const GbTableView *self, const GbView *view)
{
  return view != NULL && self->columns.plan == view->plan;
}

static void
snapshot_line (gpointer data, const GbRowPlace *place, GtkSnapshot *snapshot)
{
  if (is_laid_out (data, place->view))
    gb_line_painter_snapshot (&GB_TABLE_VIEW (data)->painter, place, snapshot);
}

static GbRowPart
find_part (gpointer data, const GbRowPlace *place, double x)
{
  return is_laid_out (data, place->view)
           ? gb_line_painter_find_part (&GB_TABLE_VIEW (data)->painter, place, x)
           : GB_PART_OTHER;
}

static char *
get_tooltip (gpointer data, const GbRowPlace *place, double x)
{
  return is_laid_out (data, place->view)
           ? gb_line_painter_get_tooltip (&GB_TABLE_VIEW (data)->painter, place, x)
           : NULL;
}

static void
reveal (gpointer data, const GbLine *line)
{
  GbTableView *self = data;
  const GbColumnPlace *column =
    line->is_row ? NULL : gb_columns_find_field (&self->columns, line->node->level);

  if (column == NULL || !column->scrolls)
    return;

  int distance = MIN (MAX (column->x + column->width - self->columns.scroll_end, 0),
                      column->x - self->columns.scroll_start);

  gtk_adjustment_set_value (self->sideways, gtk_adjustment_get_value (self->sideways) + distance);
}

static GMenuModel *
make_menu (gpointer data, const GbView *view, const GbLine *line, double x)
{
  const GbColumnPlace *column =
    x >= 0 && is_laid_out (data, view)
      ? gb_columns_find_cell (&GB_TABLE_VIEW (data)->columns, x, line != NULL ? line->node->level : G_MAXUINT)
      : NULL;

  return gb_cell_menu_new (view, gb_graph_get_selection (GB_TABLE_VIEW (data)->graph), line,
                           column != NULL && !column->slot.is_bar ? column->field : GB_ANY_FIELD);
}

static const GbRowStyle table_style = { FALSE,     "table",     prepare, snapshot_line,
                                        find_part, get_tooltip, reveal,  .make_menu = make_menu };

static void
snapshot_totals (GbRow *row, GtkSnapshot *snapshot, gpointer user_data)
{
  GbTableView *self = user_data;
  const GbView *view = gb_graph_get_view (self->graph);

  if (view != NULL)
    snapshot_line (self,
                   &(GbRowPlace){ view,
                                  { .node = view->outline->pivot->root },
                                  FALSE,
                                  gtk_widget_get_width (GTK_WIDGET (row)),
                                  gtk_widget_get_height (GTK_WIDGET (row)) },
                   snapshot);
}

static void
ask_for_height (GbTableView *self)
{
  const GbView *view = gb_graph_get_view (self->graph);
  GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW (gtk_widget_get_parent (GTK_WIDGET (self->list)));
  int requested;

  gtk_widget_get_size_request (GTK_WIDGET (self), NULL, &requested);

  const gboolean fits = self->most_kept_height > 0 && requested < 0;
  const int pitch = fits ? gb_row_list_get_row_height (GTK_WIDGET (self->list)) : 0;
  const int most =
    fits ? pitch * (int) CLAMP (view != NULL ? view->outline->n_lines : MOST_LINES, FEWEST_LINES, MOST_LINES)
         : -1;
  /* The header and the totals take about three lines. */
  const int least = MIN (most, MAX (self->most_kept_height - 3 * pitch, FEWEST_LINES * pitch));

  if (most == gtk_scrolled_window_get_max_content_height (scroller) &&
      least == gtk_scrolled_window_get_min_content_height (scroller))
    return;

  /* The least may at no time be over the most. */
  gtk_scrolled_window_set_max_content_height (scroller, -1);
  gtk_scrolled_window_set_min_content_height (scroller, least);
  gtk_scrolled_window_set_max_content_height (scroller, most);
  gtk_scrolled_window_set_propagate_natural_height (scroller, fits);
}

void
gb_table_view_fit_height (GbTableView *self, int most_kept)
{
  self->most_kept_height = most_kept;
  ask_for_height (self);
}

static void
on_updated (GbTableView *self)
{
  const GbView *view = gb_graph_get_view (self->graph);

  if (view == NULL)
    return;

  g_autofree char *emptiness = gb_view_explain_emptiness (view);
  g_autofree char *cells = gb_line_describe (view, &(GbLine){ .node = view->outline->pivot->root }, FALSE);
  g_autofree char *idle = gb_cell_text_describe_idle_share (view);
  g_autofree char *totals = g_strjoin ("; ", gb_view_get_total_label (view), cells, idle, NULL);

  gtk_label_set_text (GTK_LABEL (self->message), emptiness != NULL ? emptiness : "");
  gtk_widget_set_visible (self->message, emptiness != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->totals), emptiness == NULL);
  gb_row_bind (self->totals, &(GbRowContent){ .text = totals });
  ask_for_height (self);
}

static gboolean
gb_table_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (GB_TABLE_VIEW (widget)->list));
}

static void
gb_table_view_finalize (GObject *object)
{
  gb_columns_clear (&GB_TABLE_VIEW (object)->columns);
  g_clear_pointer (&GB_TABLE_VIEW (object)->measured, gb_outline_unref);
  G_OBJECT_CLASS (gb_table_view_parent_class)->finalize (object);
}

static void
gb_table_view_class_init (GbTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_table_view_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_table_view_grab_focus;
}

static void
gb_table_view_init (GbTableView *self)
{
}

GtkWidget *
gb_table_view_new (GbGraph *graph)
{
  GbTableView *self =
    g_object_new (GB_TYPE_TABLE_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, "vexpand", FALSE, NULL);

  self->graph = graph; /* the list holds it */
  gb_graph_put_idle_last (graph);
  self->list = gb_row_list_new (graph, &table_style, self);
  self->painter = (GbLinePainter){ GTK_WIDGET (self->list), &self->columns };
  gb_ui_set_name (GTK_WIDGET (self->list), _ ("Table"));
  gtk_widget_add_css_class (GTK_WIDGET (self), "pivot-table");

  GtkWidget *scroller =
    g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "focusable", FALSE, NULL);
  GtkWidget *overlay = g_object_new (GTK_TYPE_OVERLAY, "child", scroller, "vexpand", TRUE, NULL);

  self->sideways = gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (scroller));
  gb_kept_scroll_bind (self->sideways, graph, gb_graph_locate_offset (graph, GB_OFFSET_TABLE_LEFT));
  self->header = gb_ui_add (self, gb_table_header_new (graph, &self->columns, self->sideways));
  gb_ui_add (self, overlay);
  self->totals = GB_ROW (gb_ui_add (self, GTK_WIDGET (gb_row_new (snapshot_totals, self))));
  gtk_widget_add_css_class (GTK_WIDGET (self->totals), "totals");

  self->message = gb_ui_new_paragraph (NULL, "dim-label");
  g_object_set (self->message, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, "justify",
                GTK_JUSTIFY_CENTER, "max-width-chars", 70, "can-target", FALSE, NULL);
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), self->message);

  gb_signal_follow (self->header, "resizing", gb_row_list_refresh, self->list);
  gb_signal_follow (self->header, "notify::has-focus", gb_row_list_refresh, self->list);
  gb_signal_follow (graph, "updated", on_updated, self);
  g_signal_connect (self, "notify::height-request", G_CALLBACK (ask_for_height), NULL);
  on_updated (self);
  return GTK_WIDGET (self);
}

const GbColumns *
gb_table_view_get_columns (GbTableView *self)
{
  return &self->columns;
}

void
gb_table_view_show_freeze_bars (GbTableView *self, gboolean shown)
{
  self->columns.shows_freeze_bars = shown;
  gb_row_list_refresh (self->list);
}

void
gb_table_view_focus_header (GbTableView *self)
{
  gtk_widget_grab_focus (self->header);
}
