#include "widgets/table/gb-table-header.h"

#include <math.h>

#include "widgets/table/gb-column-menu.h"
#include "widgets/table/gb-column-title.h"
#include "widgets/table/gb-paint-line.h"

#define EDGE_REACH 4
#define DRAG_THRESHOLD 5
#define RESIZE_STEP 20

typedef enum
{
  DRAG_NONE,
  DRAG_PRESSED,
  DRAG_MOVING,
  DRAG_RESIZING
} Drag;

struct _GbTableHeader
{
  GtkWidget parent_instance;
  GbGraph *graph;
  GbColumns *columns;
  GtkAdjustment *scroll;

  GbSlot focused;
  Drag drag;
  const GbPlan *drag_plan; /* only compared: the drag is off if the columns change under it */
  guint dragged;           /* a place */
  int width_at_press;
  double press_x;
  double pointer_x;
};

G_DEFINE_FINAL_TYPE (GbTableHeader, gb_table_header, GTK_TYPE_WIDGET)

static guint resizing_signal;

static const GbField *
get_field (const GbTableHeader *self, const GbColumnPlace *place)
{
  return &self->columns->plan->layout.fields[place->field];
}

/* The columns on the screen may be behind the preset, and then their indices mean nothing in it. */
static gboolean
is_current (const GbTableHeader *self)
{
  return self->columns->plan == gb_graph_get_plan (self->graph);
}

static gboolean
is_custom (const GbTableHeader *self)
{
  return self->columns->plan->custom != NULL;
}

/* NULL while the columns are still those of an earlier one. */
static const GbView *
get_view (const GbTableHeader *self)
{
  const GbView *view = gb_graph_get_view (self->graph);

  return view != NULL && view->plan == self->columns->plan ? view : NULL;
}

static guint
find_focused (const GbTableHeader *self)
{
  for (guint i = 0; i < gb_columns_count (self->columns); i++)
    if (memcmp (&gb_columns_get (self->columns, i)->slot, &self->focused, sizeof (GbSlot)) == 0)
      return i;
  return 0;
}

/* The place before which the dragged one would land. */
static guint
find_gap (const GbTableHeader *self)
{
  const GbColumnPlace *under = gb_columns_find (self->columns, MAX (self->pointer_x, 0));

  return under != NULL ? (guint) (under - gb_columns_get (self->columns, 0)) +
                           (self->pointer_x > under->x + under->width / 2.0)
                       : gb_columns_count (self->columns);
}

/* An event's own name for a numbered field, or NULL. */
static const char *
get_field_name (const GbTableHeader *self, const GbField *field)
{
  const GbView *view = gb_graph_get_view (self->graph);
  const GbFieldRoles *roles = self->columns->plan->table->fields;

  return view != NULL && !is_custom (self) && roles != NULL && roles->name_column != NULL
           ? roles->name_column (view->request->trace, view->focus.schema, field->column)
           : NULL;
}

/* @x is where the room of gb_column_title_measure_arrow() starts. */
static void
draw_order (const GbCellPen *pen, const GbField *field, guint rank, double x)
{
  g_autofree char *number = rank > 1 ? g_strdup_printf ("%u", rank) : g_strdup ("");

  gb_cell_draw_arrow (pen, field->sort == GB_SORT_ASCENDING ? GB_ARROW_UP : GB_ARROW_DOWN, x);
  gb_cell_draw_text (pen, number, GB_INK_DIM | GB_INK_SMALL, x + GB_EXPANDER_WIDTH - 3, 2 * GB_EXPANDER_WIDTH,
                     NULL);
}

static void
draw_title (const GbCellPen *pen, const GbColumnPlace *place, gconstpointer user_data)
{
  const GbTableHeader *self = user_data;
  const GbField *field = get_field (self, place);
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  gboolean is_right =
    place->field >= self->columns->plan->layout.n_keys && gb_type_is_numeric (field->group_format.type);
  const char *own_name = get_field_name (self, field);
  const GbColumnNeeds *needs = &g_array_index (self->columns->needs, GbColumnNeeds, place->field);
  const gboolean is_narrow = place->width < needs->title;
  /* A smaller title is better than a cut one. */
  const GbInk ink = place->width < needs->short_title ? GB_INK_SMALL : GB_INK_BOLD;
  g_autofree char *usual =
    get_view (self) != NULL ? gb_column_title_write_detail (get_view (self), place->field) : g_strdup ("");
  const gsize name_end = is_narrow && own_name == NULL ? gb_column_title_find_break (field, usual) : 0;
  g_autofree char *name = name_end > 0 ? g_strndup (field->column->name, name_end)
                                       : g_strdup (own_name != NULL ? own_name : field->column->name);
  g_autofree char *detail = name_end > 0 ? gb_column_title_write_rest (field, usual)
                            : own_name != NULL
                              ? g_strconcat (usual, *usual != '\0' ? " · " : "", field->column->name, NULL)
                              : g_strdup (usual);
  const gboolean is_wrapped = name_end > 0 && *usual == '\0';
  const guint rank = gb_column_title_get_sort_rank (&self->columns->plan->layout, place->field);
  const int arrow = gb_column_title_measure_arrow (rank);
  double x = place->x + GB_CELL_PADDING;
  double width = place->width - 2 * GB_CELL_PADDING - (*detail == '\0' ? arrow : 0);
  GbCellPen line = *pen;

  line.middle = is_wrapped ? height * 0.28 : *detail != '\0' ? height * 0.32 : height / 2.0;

  int taken =
    gb_cell_draw_text (&line, name, ink | (is_right ? GB_INK_RIGHT : 0),
                       is_right ? place->x + place->width - GB_CELL_PADDING - width : x, width, NULL);

  if (*detail != '\0')
    {
      line.middle = height * 0.72;
      taken = gb_cell_draw_text (
        &line, detail, (is_wrapped ? ink : GB_INK_DIM | GB_INK_SMALL) | (is_right ? GB_INK_RIGHT : 0), x,
        width, NULL);
    }
  if (rank > 0)
    draw_order (&line, field, rank,
                is_right ? place->x + place->width - GB_CELL_PADDING - taken - arrow : x + taken);
  if (place + 1 == gb_columns_get (self->columns, gb_columns_count (self->columns)) || !place[1].slot.is_bar)
    gb_ui_fill (pen->snapshot, pen->theme.ink, 0.12, place->x + place->width - 1, 7, 1, height - 14);
}

static void
draw_drag (const GbTableHeader *self, const GbCellPen *pen, int height)
{
  GbColumnPlace ghost = *gb_columns_get (self->columns, self->dragged);
  guint gap = find_gap (self);
  const GbColumnPlace *before_gap = gb_columns_get (self->columns, MAX (gap, 1) - 1);
  double shift = round (self->pointer_x - self->press_x);

  gb_ui_fill (pen->snapshot, pen->theme.paper, 0.7, ghost.x, 0, ghost.width, height);
  gtk_snapshot_save (pen->snapshot);
  gtk_snapshot_translate (pen->snapshot, &GRAPHENE_POINT_INIT ((float) shift, 0));
  gb_ui_fill (pen->snapshot,
              ghost.slot.is_bar ? gb_bar_get_color (&pen->theme, ghost.slot.index) : pen->theme.paper, 0.92,
              ghost.x, 0, ghost.width, height);
  if (!ghost.slot.is_bar)
    {
      gb_ui_fill (pen->snapshot, pen->theme.accent, 0.18, ghost.x, 0, ghost.width, height);
      draw_title (pen, gb_columns_get (self->columns, self->dragged), self);
    }
  gtk_snapshot_restore (pen->snapshot);
  gb_ui_fill (pen->snapshot, pen->theme.ink, 0.9, gap > 0 ? before_gap->x + before_gap->width - 1 : 0, 0, 2,
              height);
}

static void
gb_table_header_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GbTableHeader *self = GB_TABLE_HEADER (widget);
  int height = gtk_widget_get_height (widget);
  g_auto (GbCellPen) pen = { 0 };

  if (gb_columns_count (self->columns) == 0)
    return;
  gb_cell_pen_init (&pen, widget, snapshot, height / 2.0);
  if (gtk_widget_has_focus (widget))
    {
      const GbColumnPlace *focused = gb_columns_get (self->columns, find_focused (self));

      gb_ui_fill (snapshot, pen.theme.accent, 0.25, focused->x - 2 * focused->slot.is_bar, 0,
                  focused->width + 4 * focused->slot.is_bar, height);
      gb_ui_draw_focus (snapshot, focused->x - 2 * focused->slot.is_bar,
                        focused->width + 4 * focused->slot.is_bar, height);
    }
  gb_columns_draw (self->columns, &pen, height, 1, draw_title, self);
  if (self->drag == DRAG_MOVING && self->drag_plan == self->columns->plan)
    draw_drag (self, &pen, height);
}

static void
move_place (GbTableHeader *self, guint moved, guint gap)
{
  if (is_custom (self) || gap == moved || gap == moved + 1 || gap > gb_columns_count (self->columns))
    return;

  GbPreset *preset = gb_graph_begin_edit (self->graph);
  /* Put it right after its new neighbour, so that it is on the same side of a hidden freeze bar. */
  guint before =
    gb_preset_find_slot (preset, gb_columns_get (self->columns, MAX (gap, 1) - 1)->slot) + (gap > 0);

  self->focused = gb_preset_move_slot (preset, gb_graph_get_table (self->graph),
                                       gb_columns_get (self->columns, moved)->slot, before);
  gb_graph_end_edit (self->graph, preset);
}

static void
sort_by (GbTableHeader *self, const GbColumnPlace *place, GdkModifierType state)
{
  if (is_custom (self))
    gtk_widget_activate_action (GTK_WIDGET (self), "graph.sort", "i",
                                (int) place->field - (int) self->columns->plan->layout.n_keys);
  if (is_custom (self) || place->slot.is_bar)
    return;

  const GbField *field = get_field (self, place);
  gboolean starts_descending = field->aggregate != GB_AGGREGATE_NONE;
  GbPreset *preset = gb_graph_begin_edit (self->graph);
  gboolean descends = field->sort == GB_SORT_NONE ? starts_descending : field->sort == GB_SORT_ASCENDING;

  gb_preset_sort_by (preset, place->slot.index, descends ? GB_SORT_DESCENDING : GB_SORT_ASCENDING,
                     (state & GDK_SHIFT_MASK) != 0);
  gb_graph_end_edit (self->graph, preset);
}

static void
preview_width (GbTableHeader *self, guint field, int width)
{
  GbColumns *columns = self->columns;

  if (columns->dragged_widths == NULL)
    {
      columns->dragged_widths = g_new (int, columns->plan->layout.n_fields);
      for (guint i = 0; i < columns->plan->layout.n_fields; i++)
        columns->dragged_widths[i] = gb_columns_find_field (columns, i)->width;
    }
  columns->dragged_widths[field] = CLAMP (width, GB_MIN_COLUMN_WIDTH, GB_MAX_COLUMN_WIDTH);
  g_signal_emit (self, resizing_signal, 0);
}

static void
commit_width (GbTableHeader *self, guint field)
{
  /* No preset has these columns, so they keep the dragged widths. */
  if (is_custom (self) || self->columns->dragged_widths == NULL)
    return;

  const GbLayout *layout = &self->columns->plan->layout;
  GbPreset *preset = gb_graph_begin_edit (self->graph);

  GbPresetColumn *column = gb_preset_get_column (preset, layout->fields[field].preset_index);

  column->keeps_width = TRUE;
  column->width = (int) lround (self->columns->dragged_widths[field] / self->columns->text_scale);
  gb_graph_end_edit (self->graph, preset);
}

/* The column whose right edge is at @x, or NULL. A bar beside it can still be taken. */
static const GbColumnPlace *
find_edge (const GbTableHeader *self, double x)
{
  const GbColumnPlace *under = gb_columns_find (self->columns, x);
  const GbColumnPlace *left = gb_columns_find (self->columns, x - EDGE_REACH);

  return (under == NULL || !under->slot.is_bar) && left != NULL && !left->slot.is_bar &&
             x >= left->x + left->width - EDGE_REACH
           ? left
           : NULL;
}

static void
on_motion (GtkEventController *controller, double x, double y, GbTableHeader *self)
{
  const GbColumnPlace *under = gb_columns_find (self->columns, x);

  if (self->drag == DRAG_NONE)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), find_edge (self, x) != NULL           ? "col-resize"
                                                        : under != NULL && under->slot.is_bar ? "grab"
                                                                                              : NULL);
}

static void
on_drag_begin (GtkGestureDrag *gesture, double x, double y, GbTableHeader *self)
{
  const GbColumnPlace *edge = find_edge (self, x);
  const GbColumnPlace *place = edge != NULL ? edge : gb_columns_find (self->columns, x);

  if (place == NULL || !(is_current (self) || is_custom (self)))
    return;
  self->drag = edge != NULL ? DRAG_RESIZING : DRAG_PRESSED;
  self->drag_plan = self->columns->plan;
  self->dragged = place - gb_columns_get (self->columns, 0);
  self->width_at_press = place->width;
  self->press_x = self->pointer_x = x;
}

static void
on_drag_update (GtkGestureDrag *gesture, double dx, double dy, GbTableHeader *self)
{
  if (self->drag_plan != self->columns->plan)
    self->drag = DRAG_NONE;
  self->pointer_x = self->press_x + dx;
  if (self->drag == DRAG_PRESSED && !is_custom (self) && fabs (dx) >= DRAG_THRESHOLD)
    {
      self->drag = DRAG_MOVING;
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
    }
  if (self->drag == DRAG_RESIZING)
    preview_width (self, gb_columns_get (self->columns, self->dragged)->field,
                   self->width_at_press + (int) dx);
  else if (self->drag == DRAG_MOVING)
    gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->scroll) + self->pointer_x -
                                              CLAMP (self->pointer_x, RESIZE_STEP,
                                                     gtk_widget_get_width (GTK_WIDGET (self)) - RESIZE_STEP));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_end (GtkGestureDrag *gesture, double dx, double dy, GbTableHeader *self)
{
  Drag drag = self->drag != DRAG_NONE && self->drag_plan == self->columns->plan &&
                  (is_current (self) || is_custom (self))
                ? self->drag
                : DRAG_NONE;

  self->drag = DRAG_NONE;
  self->pointer_x = self->press_x + dx;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (drag == DRAG_PRESSED)
    sort_by (self, gb_columns_get (self->columns, self->dragged),
             gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)));
  else if (drag == DRAG_MOVING)
    move_place (self, self->dragged, find_gap (self));
  else if (drag == DRAG_RESIZING)
    commit_width (self, gb_columns_get (self->columns, self->dragged)->field);
}

static void
pop_up_menu (GbTableHeader *self, const GbColumnPlace *place, double x, double y)
{
  if (is_current (self))
    gb_column_menu_pop_up (GTK_WIDGET (self), self->graph,
                           place != NULL && !place->slot.is_bar ? get_field (self, place) : NULL, x, y);
}

static void
on_secondary_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GbTableHeader *self)
{
  pop_up_menu (self, gb_columns_find (self->columns, x), x, y);
}

static void
focus_place (GbTableHeader *self, guint index)
{
  const GbColumnPlace *place = gb_columns_get (self->columns, index);
  int hidden = MIN (place->x - self->columns->scroll_start, 0) +
               MAX (place->x + place->width - self->columns->scroll_end, 0);

  self->focused = place->slot;
  gb_ui_set_name (GTK_WIDGET (self), place->slot.is_bar ? gb_bar_get_name (place->slot.index)
                                                        : get_field (self, place)->column->name);
  if (place->scrolls)
    gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->scroll) + hidden);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
handle_arrow (GbTableHeader *self, guint index, int direction, GdkModifierType state)
{
  const GbColumnPlace *place = gb_columns_get (self->columns, index);
  guint neighbour = index + direction;

  /* Adjacent bars have a fixed order, so a bar moves past the next column. */
  while (state & GDK_CONTROL_MASK && place->slot.is_bar && neighbour < gb_columns_count (self->columns) &&
         gb_columns_get (self->columns, neighbour)->slot.is_bar)
    neighbour += direction;
  if (state & GDK_SHIFT_MASK && !place->slot.is_bar)
    {
      preview_width (self, place->field, place->width + direction * RESIZE_STEP);
      commit_width (self, place->field);
    }
  else if (neighbour < gb_columns_count (self->columns) && state & GDK_CONTROL_MASK)
    move_place (self, index, neighbour + (direction > 0));
  else if (neighbour < gb_columns_count (self->columns))
    focus_place (self, neighbour);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbTableHeader *self)
{
  gboolean is_arrow = keyval == GDK_KEY_Left || keyval == GDK_KEY_Right;

  if (gb_columns_count (self->columns) == 0 || state & GDK_ALT_MASK)
    return FALSE;
  if (!is_current (self) && !is_custom (self))
    return is_arrow;

  const GbColumnPlace *place = gb_columns_get (self->columns, find_focused (self));

  if (is_arrow)
    handle_arrow (self, find_focused (self), keyval == GDK_KEY_Left ? -1 : 1, state);
  else if (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter || keyval == GDK_KEY_space)
    sort_by (self, place, state);
  else if (gb_ui_is_menu_key (keyval, state))
    pop_up_menu (self, place, MAX (place->x, 0), gtk_widget_get_height (GTK_WIDGET (self)));
  else
    return FALSE;
  return TRUE;
}

static gboolean
gb_table_header_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  GbTableHeader *self = GB_TABLE_HEADER (widget);
  const GbColumnPlace *place = gb_columns_find (self->columns, x);

  if (place == NULL || by_keyboard || self->drag != DRAG_NONE || is_custom (self) || get_view (self) == NULL)
    return FALSE;

  g_autofree char *help = place->slot.is_bar ? g_strdup (gb_bar_explain (place->slot.index))
                                             : gb_column_title_explain (get_view (self), place->field);
  g_autofree char *markup = g_markup_printf_escaped (
    "<b>%s</b>\n%s",
    place->slot.is_bar ? gb_bar_get_name (place->slot.index) : get_field (self, place)->column->name, help);

  gtk_tooltip_set_markup (tooltip, markup);
  gtk_tooltip_set_tip_area (tooltip,
                            &(GdkRectangle){ place->x, 0, place->width, gtk_widget_get_height (widget) });
  return TRUE;
}

static void
gb_table_header_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural =
    orientation == GTK_ORIENTATION_VERTICAL ? gb_row_list_get_row_height (widget) * 8 / 5 : 0;
}

static void
gb_table_header_class_init (GbTableHeaderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = gb_table_header_snapshot;
  widget_class->measure = gb_table_header_measure;
  widget_class->query_tooltip = gb_table_header_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "tableheader");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_COLUMN_HEADER);
  resizing_signal = gb_signal_new ("resizing", klass);
}

static void
gb_table_header_init (GbTableHeader *self)
{
  gpointer drag =
    gb_ui_listen (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (on_drag_begin), self);

  g_signal_connect (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  gtk_gesture_single_set_button (
    gb_ui_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_secondary_pressed), self),
    GDK_BUTTON_SECONDARY);
  gb_ui_listen (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion), self);
  gb_ui_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self);
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
  gb_ui_set_name (GTK_WIDGET (self), _ ("Column headers"));
}

GtkWidget *
gb_table_header_new (GbGraph *graph, GbColumns *columns, GtkAdjustment *scroll)
{
  GbTableHeader *self = g_object_new (GB_TYPE_TABLE_HEADER, NULL);

  self->graph = graph;
  self->columns = columns;
  self->scroll = scroll;
  return GTK_WIDGET (self);
}
