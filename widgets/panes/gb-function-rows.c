#include "widgets/panes/gb-function-rows.h"

#include <math.h>

#include "widgets/table/gb-row-list.h"

#define PADDING 8
#define PITCH_UNDER_ROW_HEIGHT 3
#define ROWS_PER_NOTCH 3
/* Every list has room for so many. */
#define FEWEST_ROWS 2

struct _GbFunctionRows
{
  GtkBox parent_instance;
  GtkWidget *area;
  GtkAdjustment *scroll; /* in rows */
  const char *title;
  gboolean has_self;
  gboolean by_inclusive;
  const GbFunctionView *view;
  GArray *rows;
  guint cursor; /* past the last for none */
  int column_width;
};

G_DEFINE_FINAL_TYPE (GbFunctionRows, gb_function_rows, GTK_TYPE_BOX)

static guint moved_signal;
static guint activated_signal;

char *
gb_function_view_format (const GbFunctionView *view, double amount)
{
  const GbWeightedStacks *stacks = &view->sides[GB_SIDE_COMPARISON]->stacks;
  const gboolean is_whole = amount == floor (amount) && fabs (amount) < 9e18;
  GbFormat format = stacks->format;
  GString *text = g_string_new (view->sides[GB_SIDE_BASELINE] != NULL && amount > 0 ? "+" : "");

  format.decimals = MIN (format.decimals, 1);
  gb_format_append (text, &format,
                    is_whole ? gb_value_from_cell ((gint64) amount) : gb_value_from_real (amount),
                    stacks->slice->trace, GB_NOTATION_LOCAL);
  return g_string_free (text, FALSE);
}

static int
get_pitch (GbFunctionRows *self)
{
  return gb_row_list_get_row_height (GTK_WIDGET (self)) - PITCH_UNDER_ROW_HEIGHT;
}

static const GbFunction *
get_row (GbFunctionRows *self, guint row)
{
  return row < self->rows->len ? &g_array_index (self->rows, GbFunction, row) : NULL;
}

const char *
gb_function_rows_get_cursor (GbFunctionRows *self)
{
  return get_row (self, self->cursor) != NULL ? get_row (self, self->cursor)->name : NULL;
}

static void
paint_cell (GbFunctionRows *self, const GbPen *pen, guint column, const char *text, double alpha,
            double middle)
{
  gb_pen_show_text (pen, pen->theme.ink, alpha,
                    (column + 1.0) * self->column_width - gb_pen_set_text (pen, text, -1), middle);
}

static void
paint_row (GbFunctionRows *self, const GbPen *pen, const GbFunction *function, cairo_rectangle_t place)
{
  const double amounts[] = { self->has_self ? function->self : function->inclusive, function->inclusive };
  const double bar = amounts[self->by_inclusive];
  const int left = (1 + self->has_self) * self->column_width + PADDING;
  const int room = MAX ((int) place.width - left, 1);

  gb_pen_fill (pen,
               self->view->sides[GB_SIDE_BASELINE] != NULL ? gb_theme_get_heat_color (&pen->theme, bar)
                                                           : gb_theme_get_gold (&pen->theme),
               0.25, left - 2, place.y + 2, fmin (fabs (bar / self->view->total), 1) * room,
               place.height - 4);
  for (int column = 0; column <= self->has_self; column++)
    {
      g_autofree char *text = gb_function_view_format (self->view, amounts[column]);

      paint_cell (self, pen, column, text, amounts[column] != 0 ? 1 : 0.4, place.y + place.height / 2);
    }
  gb_pen_set_function (pen, function->name, room);
  gb_pen_show_text (pen, pen->theme.ink, 1, left, place.y + place.height / 2);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  GbFunctionRows *self = user_data;
  const GbTheme theme = gb_ui_get_theme ();
  const int pitch = get_pitch (self);
  g_auto (GbPen) pen = { 0 };

  if (self->view == NULL)
    return;

  g_autofree char *total = gb_function_view_format (self->view, self->view->total);
  g_autofree char *self_title = g_strconcat (self->by_inclusive ? "" : "▾ ", _ ("Self"), NULL);
  g_autofree char *inclusive_title = g_strconcat (self->by_inclusive ? "▾ " : "", _ ("Inclusive"), NULL);

  gb_pen_init (&pen, cr, &theme, gtk_widget_get_pango_context (self->area));
  self->column_width =
    MAX (gb_pen_set_text (&pen, total, -1), gb_pen_set_text (&pen, _ ("Inclusive"), -1) + PADDING) + PADDING;
  if (self->has_self)
    paint_cell (self, &pen, 0, self_title, 0.65, pitch / 2.0);
  paint_cell (self, &pen, self->has_self, inclusive_title, 0.65, pitch / 2.0);
  gb_pen_set_text (&pen, self->title, -1);
  gb_pen_show_text (&pen, theme.ink, 0.65, (1 + self->has_self) * self->column_width + PADDING, pitch / 2.0);
  gb_pen_fill (&pen, theme.ink, 0.15, 0, pitch - 1, width, 1);
  for (guint row = (guint) gtk_adjustment_get_value (self->scroll), y = pitch;
       row < self->rows->len && y < (guint) height; row++, y += pitch)
    {
      if (row == self->cursor)
        gb_pen_fill (&pen, theme.accent, 0.22, 0, y, width, pitch);
      paint_row (self, &pen, get_row (self, row), (cairo_rectangle_t){ 0, y, width, pitch });
    }
}

static void
fit_scroll (GbFunctionRows *self)
{
  const int n_fitting = MAX (gtk_widget_get_height (self->area) / get_pitch (self) - 1, 1);

  gtk_adjustment_configure (self->scroll, gtk_adjustment_get_value (self->scroll), 0,
                            MAX (self->rows->len, (guint) n_fitting), 1, n_fitting, n_fitting);
  gtk_widget_set_opacity (gtk_widget_get_next_sibling (self->area), self->rows->len > (guint) n_fitting);
  gtk_widget_queue_draw (self->area);
}

/* The cursor may have been put while the list had no height, and then scrolled it for nothing. */
static void
on_resized (GbFunctionRows *self)
{
  const gboolean was_at_cursor = (guint) gtk_adjustment_get_value (self->scroll) == self->cursor;

  fit_scroll (self);
  if (!was_at_cursor)
    return;

  gtk_adjustment_set_value (self->scroll, 0);
  gtk_adjustment_clamp_page (self->scroll, self->cursor, self->cursor + 1);
}

gboolean
gb_function_rows_is_short (GbFunctionRows *self)
{
  return self->rows->len <= FEWEST_ROWS;
}

static char *
describe_row (GbFunctionRows *self, const GbFunction *function)
{
  g_autofree char *own = gb_function_view_format (self->view, function->self);
  g_autofree char *inclusive = gb_function_view_format (self->view, function->inclusive);
  g_autofree char *share =
    gb_format_real (self->view->total != 0 ? 100 * function->inclusive / self->view->total : 0, 1);
  g_autofree char *whole =
    g_strdup_printf (self->view->sides[GB_SIDE_COMPARISON]->stacks.slice->table->idle != NULL
                       ? _ ("%s; inclusive %s, which is %s%% of all but idle time")
                       : _ ("%s; inclusive %s, which is %s%% of all"),
                     function->name, inclusive, share);

  return self->has_self ? g_strdup_printf (_ ("%s; self %s"), whole, own) : g_steal_pointer (&whole);
}

static void
put_cursor (GbFunctionRows *self, guint row)
{
  g_autofree char *description =
    get_row (self, row) != NULL ? describe_row (self, get_row (self, row)) : NULL;

  self->cursor = row;
  gtk_widget_queue_draw (self->area);
  if (description == NULL)
    return;
  gtk_adjustment_clamp_page (self->scroll, row, row + 1);
  gb_ui_announce (self->area, description);
}

static guint
find_name (GbFunctionRows *self, const char *name)
{
  guint row = 0;

  while (row < self->rows->len && g_strcmp0 (get_row (self, row)->name, name) != 0)
    row++;
  return row;
}

void
gb_function_rows_show (GbFunctionRows *self, const GbFunctionView *view, const GArray *functions,
                       const char *sought, const char *chosen)
{
  self->view = view;
  g_array_set_size (self->rows, 0);
  for (guint i = 0; functions != NULL && i < functions->len; i++)
    if (sought == NULL || strcasestr (g_array_index (functions, GbFunction, i).name, sought) != NULL)
      g_array_append_val (self->rows, g_array_index (functions, GbFunction, i));
  if (self->by_inclusive)
    gb_functions_sort (self->rows, TRUE);
  if (!self->has_self)
    gtk_adjustment_set_value (self->scroll, 0);
  fit_scroll (self);
  put_cursor (self, find_name (self, chosen));
}

static void
sort (GbFunctionRows *self, gboolean by_inclusive)
{
  const char *chosen = gb_function_rows_get_cursor (self);

  gb_functions_sort (self->rows, self->by_inclusive = by_inclusive);
  put_cursor (self, find_name (self, chosen));
  gtk_adjustment_set_value (self->scroll, 0);
}

/* Past the last for the titles. */
static guint
find_row (GbFunctionRows *self, double y)
{
  return y < get_pitch (self)
           ? G_MAXUINT
           : (guint) gtk_adjustment_get_value (self->scroll) + (guint) (y / get_pitch (self)) - 1;
}

void
gb_function_rows_activate (GbFunctionRows *self)
{
  if (self->rows->len == 0)
    return;
  put_cursor (self, self->cursor < self->rows->len ? self->cursor : 0);
  g_signal_emit (self, activated_signal, 0);
}

static void
pop_up_menu (GbFunctionRows *self, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  const char *name = gb_function_rows_get_cursor (self);

  if (name == NULL || !g_utf8_validate (name, -1, NULL))
    return;
  gb_ui_append_item (menu, _ ("Show in the Stack"), "win.show-in-stack", g_variant_new_string (name));
  gb_ui_append_item (menu, _ ("Show Source"), "win.open-source", g_variant_new_string (name));
  gb_ui_pop_up (self->area, G_MENU_MODEL (menu), NULL, x, y);
}

static void
on_menu_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GbFunctionRows *self)
{
  if (find_row (self, y) >= self->rows->len)
    return;
  gtk_widget_grab_focus (self->area);
  put_cursor (self, find_row (self, y));
  g_signal_emit (self, moved_signal, 0);
  pop_up_menu (self, x, y);
}

static void
on_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GbFunctionRows *self)
{
  gtk_widget_grab_focus (self->area);
  if (y < get_pitch (self) && self->has_self)
    sort (self, x > self->column_width);
  if (find_row (self, y) >= self->rows->len || (!self->has_self && n_presses > 1))
    return;
  put_cursor (self, find_row (self, y));
  g_signal_emit (self, n_presses > 1 || !self->has_self ? activated_signal : moved_signal, 0);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbFunctionRows *self)
{
  const gint64 count = self->rows->len;
  const gint64 step = (keyval == GDK_KEY_Down) - (keyval == GDK_KEY_Up) +
                      ((keyval == GDK_KEY_Page_Down) - (keyval == GDK_KEY_Page_Up)) *
                        (gint64) gtk_adjustment_get_page_size (self->scroll) +
                      ((keyval == GDK_KEY_End) - (keyval == GDK_KEY_Home)) * count;

  if (count == 0 || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return FALSE;
  if (step != 0)
    {
      put_cursor (self, CLAMP ((self->cursor < count ? (gint64) self->cursor : -1) + step, 0, count - 1));
      g_signal_emit (self, moved_signal, 0);
    }
  else if ((keyval == GDK_KEY_Left || keyval == GDK_KEY_Right) && self->has_self)
    sort (self, keyval == GDK_KEY_Right);
  else if (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter)
    gb_function_rows_activate (self);
  else if (gb_ui_is_menu_key (keyval, state))
    pop_up_menu (self, PADDING,
                 (self->cursor - gtk_adjustment_get_value (self->scroll) + 2) * get_pitch (self));
  else
    return FALSE;
  return TRUE;
}

static gboolean
on_wheel (GtkEventControllerScroll *controller, double dx, double dy, GbFunctionRows *self)
{
  gtk_adjustment_set_value (self->scroll,
                            gtk_adjustment_get_value (self->scroll) +
                              dy * (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                                      ? ROWS_PER_NOTCH
                                      : 1.0 / get_pitch (self)));
  return TRUE;
}

static gboolean
on_tooltip (GbFunctionRows *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const GbFunction *function = get_row (self, by_keyboard ? self->cursor : find_row (self, y));
  g_autofree char *text = function != NULL ? describe_row (self, function) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static gboolean
gb_function_rows_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GB_FUNCTION_ROWS (widget)->area);
}

static void
gb_function_rows_finalize (GObject *object)
{
  g_array_unref (GB_FUNCTION_ROWS (object)->rows);
  g_object_unref (GB_FUNCTION_ROWS (object)->scroll);
  G_OBJECT_CLASS (gb_function_rows_parent_class)->finalize (object);
}

static void
gb_function_rows_class_init (GbFunctionRowsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_function_rows_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_function_rows_grab_focus;
  moved_signal = gb_signal_new ("moved", klass);
  activated_signal = gb_signal_new ("activated", klass);
}

static void
gb_function_rows_init (GbFunctionRows *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (GbFunction));
  self->scroll = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->area =
    gb_ui_add (self, g_object_new (GTK_TYPE_DRAWING_AREA, "hexpand", TRUE, "focusable", TRUE, "has-tooltip",
                                   TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_LIST, NULL));
  gb_ui_add (self, gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, self->scroll));
  gtk_widget_add_css_class (self->area, "amounts");
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->area), draw, self, NULL);
  gb_ui_listen (self->area, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed), self);
  gtk_gesture_single_set_button (
    gb_ui_listen (self->area, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_menu_pressed), self),
    GDK_BUTTON_SECONDARY);
  gb_ui_listen (self->area, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self);
  gb_ui_listen (self->area, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
                G_CALLBACK (on_wheel), self);
  gb_signal_follow (self->area, "query-tooltip", on_tooltip, self);
  gb_signal_follow (self->area, "resize", on_resized, self);
  gb_signal_follow (self->scroll, "value-changed", gtk_widget_queue_draw, self->area);
  gb_ui_follow_theme (G_CALLBACK (gtk_widget_queue_draw), self->area);
}

GbFunctionRows *
gb_function_rows_new (const char *title, gboolean has_self)
{
  GbFunctionRows *self = g_object_new (GB_TYPE_FUNCTION_ROWS, "vexpand", TRUE, NULL);

  self->title = title;
  self->has_self = has_self;
  gb_ui_set_name (self->area, title);
  gtk_drawing_area_set_content_height (GTK_DRAWING_AREA (self->area), (1 + FEWEST_ROWS) * get_pitch (self));
  return self;
}
