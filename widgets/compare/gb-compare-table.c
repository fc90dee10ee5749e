#include "widgets/compare/gb-compare-table.h"

#include "model/analysis/compare/gb-compare-text.h"
#include "model/base/gb-text.h"
#include "widgets/compare/gb-compare-rows.h"
#include "widgets/table/gb-row.h"

/* The name, and then each figure. */
#define N_HEADERS (1 + GB_N_COMPARED)

struct _GbCompareTable
{
  GtkBox parent_instance;
  GbComparer *comparer;
  GbCompareColumns columns;
  GbComparison *fitted; /* what the columns were made for; may be NULL */
  GtkWidget *headers[N_HEADERS];
  GtkWidget *titles[N_HEADERS];
  GtkWidget *arrows[N_HEADERS];
  GtkWidget *rows;
  GbRow *total;
};

G_DEFINE_FINAL_TYPE (GbCompareTable, gb_compare_table, GTK_TYPE_BOX)

static const GbCompareOrder header_orders[N_HEADERS] = { GB_ORDER_NAME, GB_ORDER_BASELINE,
                                                         GB_ORDER_COMPARISON, GB_ORDER_CHANGE,
                                                         GB_ORDER_PERCENT };

static void
snapshot_total (GbRow *row, GtkSnapshot *snapshot, gpointer user_data)
{
  const GbCompareTable *self = user_data;
  const GbCompareView *view = gb_comparer_get_view (self->comparer);

  if (view != NULL)
    gb_paint_difference (GTK_WIDGET (row), snapshot, &self->columns, view,
                         &(GbCompareLine){ view->comparison->total }, 0);
}

static void
on_updated (GbCompareTable *self)
{
  const GbCompareView *view = gb_comparer_get_view (self->comparer);

  if (view == NULL)
    g_clear_pointer (&self->fitted, gb_comparison_unref);
  if (view == NULL || view->comparison == self->fitted)
    return;

  GbCompareOrder order = view->request.options.order;
  g_autofree char *keys = gb_layout_describe_keys (&view->comparison->pair->layout);
  g_autofree char *total = gb_compare_describe_row (view->comparison, view->comparison->total, "; ");
  g_autoptr (GString) title = g_string_new (NULL);

  g_clear_pointer (&self->fitted, gb_comparison_unref);
  self->fitted = gb_comparison_ref (view->comparison);
  gb_compare_columns_fit (&self->columns, self->rows, view);
  gb_text_append_printable (title, *keys != '\0' ? keys : _ ("No Keys"));
  gtk_label_set_text (GTK_LABEL (self->titles[0]), title->str);
  for (guint i = 0; i < N_HEADERS; i++)
    {
      gboolean sorts = header_orders[i] == (order == GB_ORDER_GROWTH ? GB_ORDER_CHANGE : order);

      gtk_widget_set_visible (self->arrows[i], sorts);
      gtk_widget_set_size_request (self->headers[i], i > 0 ? self->columns.widths[i - 1] : -1, -1);
      gb_ui_set_name (self->headers[i], gtk_label_get_text (GTK_LABEL (self->titles[i])));
    }
  gb_row_bind (self->total, &(GbRowContent){ 0, total });
}

/* A second click on Difference puts growth first, and what shrank last. */
static void
on_header_clicked (GtkWidget *header, GbCompareTable *self)
{
  for (guint i = 0; self->fitted != NULL && i < N_HEADERS; i++)
    if (header == self->headers[i])
      gtk_widget_activate_action (header, "compare.order", "i",
                                  header_orders[i] == GB_ORDER_CHANGE &&
                                      self->fitted->options.order == GB_ORDER_CHANGE
                                    ? GB_ORDER_GROWTH
                                    : header_orders[i]);
}

static void
add_headers (GbCompareTable *self)
{
  GtkWidget *bar = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "compare-header"));

  for (guint i = 0; i < N_HEADERS; i++)
    {
      GtkWidget *content = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 2, NULL);

      self->arrows[i] =
        g_object_new (GTK_TYPE_IMAGE, "icon-name", i > 0 ? "pan-down-symbolic" : "pan-up-symbolic", "visible",
                      FALSE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      self->titles[i] =
        gb_ui_add (content, gb_ui_new_label (i > 0 ? gb_figure_get_label (i - 1) : NULL, NULL));
      gtk_box_insert_child_after (GTK_BOX (content), self->arrows[i], i > 0 ? NULL : self->titles[i]);
      gtk_widget_set_halign (content, i > 0 ? GTK_ALIGN_END : GTK_ALIGN_START);
      self->headers[i] = gb_ui_add (bar, g_object_new (GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE,
                                                       "hexpand", i == 0, "focus-on-click", FALSE, NULL));
      g_signal_connect (self->headers[i], "clicked", G_CALLBACK (on_header_clicked), self);
    }
  gtk_widget_set_margin_end (self->headers[N_HEADERS - 1], GB_COMPARE_RIGHT_MARGIN);
}

static void
show_scrollbar (GtkWidget *scrollbar, GtkAdjustment *scroll)
{
  /* Not its visibility, which may not change in the middle of a layout. */
  gtk_widget_set_opacity (scrollbar,
                          gtk_adjustment_get_upper (scroll) > gtk_adjustment_get_page_size (scroll));
}

static gboolean
gb_compare_table_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GB_COMPARE_TABLE (widget)->rows);
}

static void
gb_compare_table_finalize (GObject *object)
{
  g_clear_pointer (&GB_COMPARE_TABLE (object)->fitted, gb_comparison_unref);
  g_object_unref (GB_COMPARE_TABLE (object)->comparer);
  G_OBJECT_CLASS (gb_compare_table_parent_class)->finalize (object);
}

static void
gb_compare_table_class_init (GbCompareTableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_compare_table_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_compare_table_grab_focus;
}

static void
gb_compare_table_init (GbCompareTable *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "pivot-table");
}

GtkWidget *
gb_compare_table_new (GbComparer *comparer, GMenuModel *row_menu)
{
  GbCompareTable *self = g_object_new (GB_TYPE_COMPARE_TABLE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkAdjustment *scroll = gtk_adjustment_new (0, 0, 0, 0, 0, 0);

  self->comparer = g_object_ref (comparer);
  gb_signal_follow (comparer, "updated", on_updated, self);
  add_headers (self);
  self->rows = gb_compare_rows_new (comparer, &self->columns, scroll, row_menu);

  GtkWidget *overlay =
    gb_ui_add (self, g_object_new (GTK_TYPE_OVERLAY, "child", self->rows, "height-request", 48, NULL));
  GtkWidget *scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, scroll);

  gtk_widget_set_halign (scrollbar, GTK_ALIGN_END);
  gtk_widget_add_css_class (scrollbar, "overlay-indicator");
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), scrollbar);
  gb_signal_follow (scroll, "changed", show_scrollbar, scrollbar);
  self->total = gb_row_new (snapshot_total, self);
  gtk_widget_add_css_class (gb_ui_add (self, GTK_WIDGET (self->total)), "totals");
  gb_ui_follow_theme (G_CALLBACK (gtk_widget_queue_draw), self->total);
  return GTK_WIDGET (self);
}
