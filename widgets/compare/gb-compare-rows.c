#include "widgets/compare/gb-compare-rows.h"

#include <math.h>

#include "model/analysis/compare/gb-compare-text.h"
#include "widgets/table/gb-row-list-private.h"
#include "widgets/table/gb-row.h"

#define ROWS_PER_NOTCH 3
#define MOST_QUEUED_KEYS 64

struct _GbCompareRows
{
  GtkWidget parent_instance;
  GbComparer *comparer;
  const GbCompareColumns *columns;
  GtkAdjustment *scroll;
  GMenuModel *menu;
  int row_height;
  guint outdent;
  guint32 cursor;       /* a line, or GB_NO_LINE */
  guint64 shown_cursor; /* the path that it last scrolled to */
  GArray *queued_keys;  /* typed ahead of the view that they are meant for */
};

G_DEFINE_FINAL_TYPE (GbCompareRows, gb_compare_rows, GTK_TYPE_WIDGET)

static const GbCompareView *
get_view (GbCompareRows *self)
{
  return gb_comparer_get_view (self->comparer);
}

static guint32
count_lines (GbCompareRows *self)
{
  return get_view (self) != NULL ? get_view (self)->lines->len : 0;
}

static double
get_top (GbCompareRows *self, guint32 line)
{
  return (double) line * self->row_height - round (gtk_adjustment_get_value (self->scroll));
}

static guint32
find_line (GbCompareRows *self, double y)
{
  double line = (y - get_top (self, 0)) / self->row_height;

  return line >= 0 && line < count_lines (self) ? (guint32) line : GB_NO_LINE;
}

static void
snapshot_row (GbRow *row, GtkSnapshot *snapshot, gpointer user_data)
{
  GbCompareRows *self = user_data;
  GbTheme theme = gb_ui_get_theme ();
  guint32 line = gb_row_get_index (row);

  if (line >= count_lines (self))
    return;
  if (line == self->cursor)
    gb_ui_fill (snapshot, theme.accent, gtk_widget_has_focus (GTK_WIDGET (self)) ? 0.26 : 0.14, 0, 0,
                gtk_widget_get_width (GTK_WIDGET (row)), self->row_height);
  gb_paint_difference (GTK_WIDGET (row), snapshot, self->columns, get_view (self),
                       gb_compare_view_get_line (get_view (self), line), self->outdent);
}

static void
configure_scroll (GbCompareRows *self)
{
  double page = gtk_widget_get_height (GTK_WIDGET (self));
  double upper = MAX ((double) count_lines (self) * self->row_height, page);

  gtk_adjustment_configure (self->scroll, MIN (gtk_adjustment_get_value (self->scroll), upper - page), 0,
                            upper, self->row_height, page * 0.9, page);
}

static void
bind_row (GbCompareRows *self, GbRow *row, guint32 index)
{
  const GbCompareLine *line = gb_compare_view_get_line (get_view (self), index);
  g_autofree char *text = gb_compare_describe_row (get_view (self)->comparison, line->row, "; ");

  gb_row_bind (row,
               &(GbRowContent){ index, text, index == self->cursor, line->row->has_children, line->is_open });
  if (index == self->cursor)
    gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_ACTIVE_DESCENDANT, row,
                                    -1);
}

static void
gb_compare_rows_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GbCompareRows *self = GB_COMPARE_ROWS (widget);
  guint deepest = 0;

  self->row_height = gb_row_list_get_row_height (widget);
  configure_scroll (self);

  guint32 line = (guint32) (-get_top (self, 0) / self->row_height);

  for (GtkWidget *row = gtk_widget_get_first_child (widget); row != NULL;
       row = gtk_widget_get_next_sibling (row), line++)
    {
      gboolean is_shown = line < count_lines (self) && get_top (self, line) < height;

      gtk_widget_set_child_visible (row, is_shown);
      if (!is_shown)
        continue;
      deepest = MAX (deepest, gb_compare_view_get_line (get_view (self), line)->indent);
      bind_row (self, GB_ROW (row), line);
      gtk_widget_measure (row, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
      gtk_widget_size_allocate (
        row, &(GtkAllocation){ 0, (int) get_top (self, line), width, self->row_height }, -1);
    }
  self->outdent = gb_compare_columns_find_outdent (self->columns, width, deepest);
}

static void
move_cursor (GbCompareRows *self, gint64 line)
{
  line = CLAMP (line, 0, (gint64) count_lines (self) - 1);
  self->shown_cursor = 0;
  gb_comparer_reveal (self->comparer, gb_compare_view_get_line (get_view (self), (guint32) line)->row);
}

/* To the child that changed most, however the rows are sorted. */
static void
descend (GbCompareRows *self)
{
  const GbCompareView *view = get_view (self);
  guint depth = gb_compare_view_get_line (view, self->cursor)->row->depth;
  guint32 best = self->cursor;
  double most = -1;

  for (guint32 i = self->cursor + 1;
       i < view->lines->len && gb_compare_view_get_line (view, i)->row->depth > depth; i++)
    {
      const GbCompareLine *line = gb_compare_view_get_line (view, i);
      double size = fabs (gb_comparison_get_change (view->comparison, line->row));

      if (line->parent == self->cursor && size > most)
        {
          best = i;
          most = size;
        }
    }
  move_cursor (self, best);
}

static void
toggle (GbCompareRows *self, const GbCompareLine *line)
{
  if (line->row->has_children)
    gb_comparer_set_expansion (self->comparer, line->row,
                               line->is_open ? GB_EXPANSION_CLOSED : GB_EXPANSION_OPEN);
}

static void
press_key (GbCompareRows *self, guint key)
{
  gint64 page = MAX (gtk_widget_get_height (GTK_WIDGET (self)) / self->row_height - 1, 1);

  if (count_lines (self) == 0)
    return;
  if (self->cursor == GB_NO_LINE || key == GDK_KEY_Home || key == GDK_KEY_End)
    {
      /* The first key goes past the idle row, which only mirrors the others. */
      move_cursor (self, key == GDK_KEY_End ? G_MAXUINT32
                                            : key != GDK_KEY_Home &&
                                                gb_compare_view_get_line (get_view (self), 0)->row->is_idle);
      return;
    }

  const GbCompareLine *line = gb_compare_view_get_line (get_view (self), self->cursor);

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_cursor (self, (gint64) self->cursor + (key == GDK_KEY_Up ? -1 : 1));
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_cursor (self, self->cursor + (key == GDK_KEY_Page_Up ? -page : page));
  else if (key == GDK_KEY_asterisk)
    gb_comparer_set_expansion (self->comparer, line->row, GB_EXPANSION_ALL_OPEN);
  else if (key == GDK_KEY_Right && line->is_open)
    descend (self);
  else if (key != GDK_KEY_Left || line->is_open)
    toggle (self, line);
  else if (line->parent != GB_NO_LINE)
    move_cursor (self, line->parent);
}

static void
replay_keys (GbCompareRows *self)
{
  while (self->queued_keys->len > 0 && !gb_comparer_is_busy (self->comparer))
    {
      guint key = g_array_index (self->queued_keys, guint, 0);

      g_array_remove_index (self->queued_keys, 0);
      press_key (self, key);
    }
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbCompareRows *self)
{
  guint key = keyval >= GDK_KEY_KP_Home && keyval <= GDK_KEY_KP_End ? keyval - GDK_KEY_KP_Home + GDK_KEY_Home
              : keyval == GDK_KEY_KP_Multiply                       ? GDK_KEY_asterisk
              : keyval == GDK_KEY_KP_Enter || keyval == GDK_KEY_space ? GDK_KEY_Return
                                                                      : keyval;

  if (gb_ui_is_menu_key (keyval, state))
    gb_ui_pop_up (GTK_WIDGET (self), self->menu, NULL, self->row_height,
                  self->cursor != GB_NO_LINE
                    ? CLAMP (get_top (self, self->cursor + 1), 0, gtk_widget_get_height (GTK_WIDGET (self)))
                    : 0);
  else if (state & (GDK_ALT_MASK | GDK_CONTROL_MASK) ||
           !((key >= GDK_KEY_Home && key <= GDK_KEY_End) || key == GDK_KEY_asterisk || key == GDK_KEY_Return))
    return FALSE;
  else if (self->queued_keys->len < MOST_QUEUED_KEYS)
    g_array_append_val (self->queued_keys, key);
  replay_keys (self);
  return TRUE;
}

static void
on_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GbCompareRows *self)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  guint32 index = find_line (self, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (index != GB_NO_LINE)
    {
      const GbCompareLine *line = gb_compare_view_get_line (get_view (self), index);

      /* Or the row would move away between the two presses of a double click. */
      self->shown_cursor = line->row->path;
      gb_comparer_reveal (self->comparer, line->row);
      if (button == GDK_BUTTON_PRIMARY &&
          (n_presses == 2 || gb_compare_line_has_expander_at (line, self->outdent, x)))
        toggle (self, line);
    }
  if (button == GDK_BUTTON_SECONDARY)
    gb_ui_pop_up (GTK_WIDGET (self), self->menu, NULL, x, y);
}

static gboolean
on_wheel (GtkEventControllerScroll *controller, double dx, double dy, GbCompareRows *self)
{
  double step = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                  ? ROWS_PER_NOTCH * self->row_height
                  : 1;

  gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->scroll) + dy * step);
  return TRUE;
}

static void
on_updated (GbCompareRows *self)
{
  guint64 cursor = gb_comparer_get_cursor (self->comparer);

  self->cursor = get_view (self) != NULL ? gb_compare_view_find (get_view (self), cursor) : GB_NO_LINE;
  configure_scroll (self);
  if (self->cursor != GB_NO_LINE && cursor != self->shown_cursor &&
      gtk_adjustment_get_page_size (self->scroll) > 0)
    {
      double top = (double) self->cursor * self->row_height;

      gtk_adjustment_clamp_page (self->scroll, top - self->row_height, top + 2 * self->row_height);
      self->shown_cursor = cursor;
    }
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  replay_keys (self);
}

static gboolean
gb_compare_rows_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  GbCompareRows *self = GB_COMPARE_ROWS (widget);
  guint32 index = by_keyboard ? GB_NO_LINE : find_line (self, y);

  if (index == GB_NO_LINE)
    return FALSE;

  g_autofree char *text =
    gb_compare_line_get_tooltip (widget, self->columns, get_view (self),
                                 gb_compare_view_get_line (get_view (self), index), self->outdent, x);

  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip,
                            &(GdkRectangle){ x - 30, (int) get_top (self, index), 60, self->row_height });
  return text != NULL;
}

static void
gb_compare_rows_dispose (GObject *object)
{
  for (GtkWidget *row; (row = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (row);
  G_OBJECT_CLASS (gb_compare_rows_parent_class)->dispose (object);
}

static void
gb_compare_rows_finalize (GObject *object)
{
  GbCompareRows *self = GB_COMPARE_ROWS (object);

  g_array_unref (self->queued_keys);
  g_object_unref (self->scroll);
  g_object_unref (self->comparer);
  G_OBJECT_CLASS (gb_compare_rows_parent_class)->finalize (object);
}

static void
gb_compare_rows_class_init (GbCompareRowsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gb_compare_rows_dispose;
  G_OBJECT_CLASS (klass)->finalize = gb_compare_rows_finalize;
  widget_class->size_allocate = gb_compare_rows_size_allocate;
  widget_class->query_tooltip = gb_compare_rows_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "comparerows");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_GRID);
}

static void
gb_compare_rows_init (GbCompareRows *self)
{
  self->row_height = 1;
  self->cursor = GB_NO_LINE;
  self->queued_keys = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < GB_MAX_VISIBLE_ROWS; i++)
    {
      GtkWidget *row = GTK_WIDGET (gb_row_new (snapshot_row, self));

      gtk_widget_set_parent (row, GTK_WIDGET (self));
      gtk_widget_set_child_visible (row, FALSE);
    }
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, "vexpand",
                TRUE, NULL);
  gb_ui_set_name (GTK_WIDGET (self), _ ("Comparison Table"));
  gtk_gesture_single_set_button (
    gb_ui_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed), self), 0);
  gb_ui_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self);
  gb_ui_listen (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
                G_CALLBACK (on_wheel), self);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_allocate), NULL);
  gb_ui_follow_theme (G_CALLBACK (gtk_widget_queue_allocate), self);
}

GtkWidget *
gb_compare_rows_new (GbComparer *comparer, const GbCompareColumns *columns, GtkAdjustment *scroll,
                     GMenuModel *menu)
{
  GbCompareRows *self = g_object_new (GB_TYPE_COMPARE_ROWS, NULL);

  self->comparer = g_object_ref (comparer);
  self->columns = columns;
  self->scroll = g_object_ref_sink (scroll);
  self->menu = menu;
  gb_signal_follow (scroll, "value-changed", gtk_widget_queue_allocate, self);
  gb_signal_follow (comparer, "updated", on_updated, self);
  return GTK_WIDGET (self);
}
