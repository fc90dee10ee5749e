/* The pointer and the keys of a GbRowList. */
#include "widgets/controls/gb-context-menu.h"
#include "widgets/table/gb-row-list-private.h"

#define SIDEWAYS_STEP 80

typedef struct
{
  guint keyval;
  GdkModifierType state;
  gboolean is_repeat;
} Key;

static void
place_cursor (GbRowList *self, guint32 index)
{
  self->cursor = index;
  self->cursor_path = gb_row_list_get_line (self, index).path;
  gb_graph_set_cursor (self->graph, self->cursor_path);
  gb_row_list_refresh (self);
}

/* Shift selects from the anchor, and Ctrl keeps what was selected. */
static void
select_at (GbRowList *self, guint32 index, GdkModifierType state)
{
  GbSelection *selection = gb_graph_begin_select (self->graph);
  gboolean extends = state & GDK_SHIFT_MASK && self->anchor != GB_NO_LINE;
  gboolean selected = extends || !(state & GDK_CONTROL_MASK) ||
                      !gb_selection_has (selection, gb_row_list_get_line (self, index).path);

  if (!extends)
    self->anchor = index;
  if (!(state & GDK_CONTROL_MASK))
    gb_selection_clear (selection);
  for (guint32 i = MIN (index, self->anchor); i <= MAX (index, self->anchor); i++)
    gb_selection_set (selection, gb_row_list_get_line (self, i).path, selected);
  place_cursor (self, index);
  gb_graph_end_select (self->graph);
}

static void
move_to (GbRowList *self, gint64 wanted, GdkModifierType state)
{
  guint32 index = (guint32) CLAMP (wanted, 0, (gint64) gb_row_list_count (self) - 1);

  if ((state & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) == GDK_CONTROL_MASK)
    place_cursor (self, index);
  else
    select_at (self, index, state);
  gb_row_list_scroll_to (self, index);
}

static void
expand (GbRowList *self, const GbEntry *entry, GbExpansion expansion)
{
  self->awaits_outline = TRUE;
  *gb_id_map_slot (&self->opened, entry->node->path) =
    expansion != GB_EXPANSION_CLOSED ? expansion : GB_EXPANSION_UNMARKED;
  gb_graph_set_expansion (self->graph, entry, expansion);
}

static void
toggle (GbRowList *self, const GbLine *line, GdkModifierType state)
{
  if (!line->is_row && line->entry->has_expander)
    expand (self, line->entry,
            gb_row_list_is_open (self, line->entry) ? GB_EXPANSION_CLOSED
            : state & GDK_SHIFT_MASK                ? GB_EXPANSION_ALL_OPEN
                                                    : GB_EXPANSION_OPEN);
}

static void
toggle_series (GbRowList *self, const GbLine *line)
{
  g_autoptr (GPtrArray) on = g_ptr_array_new ();
  g_autoptr (GPtrArray) off = g_ptr_array_new ();

  if (!line->is_row)
    g_ptr_array_add (gb_chart_data_get_color (self->view->chart, line->path) == GB_COLOR_OFF ? on : off,
                     line->entry->node);
  gb_graph_set_series (self->graph, on, off);
}

/* A held key stops at the last frame, and does not go on into its samples. */
static void
step_in (GbRowList *self, const GbLine *line, gboolean is_repeat)
{
  if (line->is_row ||
      (line->node->holds_rows && (is_repeat || self->style->groups_only || !line->entry->has_expander)))
    return;
  if (gb_row_list_is_open (self, line->entry))
    move_to (
      self,
      gb_row_list_index_of_line (self, gb_outline_find_heaviest_child (self->view->outline, line->entry)), 0);
  else
    expand (self, line->entry, GB_EXPANSION_OPEN);
}

static void
step_out (GbRowList *self, const GbLine *line)
{
  const GbEntry *entries = self->view->outline->entries;
  const GbEntry *entry = line->entry;

  if (entry == NULL)
    return;
  if (!line->is_row && entry->has_expander && gb_row_list_is_open (self, entry))
    {
      expand (self, entry, GB_EXPANSION_CLOSED);
      return;
    }
  if (!line->is_row && entry->parent != GB_NO_LINE)
    entry = &entries[entry->parent];
  /* A chain of single callees is closed at its first row. */
  while (!entry->has_expander && entry->parent != GB_NO_LINE)
    entry = &entries[entry->parent];
  move_to (self, gb_row_list_index_of_line (self, entry->line), 0);
}

/* @index may be GB_NO_LINE. */
static void
pop_up_menu (GbRowList *self, guint32 index, gboolean by_key, double x, double y)
{
  const GbLine line = index != GB_NO_LINE ? gb_row_list_get_line (self, index) : (GbLine){ 0 };
  g_autoptr (GMenuModel) menu =
    self->style->make_menu != NULL
      ? self->style->make_menu (self->style_data, self->view, index != GB_NO_LINE ? &line : NULL,
                                by_key ? -1 : x)
      : G_MENU_MODEL (gb_context_menu_new (self->style->menu, NULL));

  gb_ui_pop_up (GTK_WIDGET (self), menu, NULL, x, y);
}

static gboolean
handle_movement (GbRowList *self, Key key)
{
  gint64 page = MAX (gtk_widget_get_height (GTK_WIDGET (self)) / self->row_height - 1, 1);
  gint64 cursor = self->cursor != GB_NO_LINE ? (gint64) self->cursor : -1;

  switch (key.keyval)
    {
    case GDK_KEY_Up:
      move_to (self, cursor - 1, key.state);
      return TRUE;
    case GDK_KEY_Down:
      move_to (self, cursor + 1, key.state);
      return TRUE;
    case GDK_KEY_Page_Up:
      move_to (self, cursor - page, key.state);
      return TRUE;
    case GDK_KEY_Page_Down:
      move_to (self, cursor + page, key.state);
      return TRUE;
    case GDK_KEY_Home:
      move_to (self, 0, key.state & GDK_SHIFT_MASK);
      return TRUE;
    case GDK_KEY_End:
      move_to (self, G_MAXUINT32, key.state & GDK_SHIFT_MASK);
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
handle_on_line (GbRowList *self, Key key, const GbLine *line)
{
  switch (key.keyval)
    {
    case GDK_KEY_Right:
    case GDK_KEY_asterisk:
    case GDK_KEY_KP_Multiply:
      if (key.keyval == GDK_KEY_Right && !(key.state & GDK_SHIFT_MASK))
        step_in (self, line, key.is_repeat);
      else if (!line->is_row)
        expand (self, line->entry, GB_EXPANSION_ALL_OPEN);
      return TRUE;
    case GDK_KEY_Left:
      step_out (self, line);
      return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      toggle (self, line, key.state);
      return TRUE;
    case GDK_KEY_space:
      if (self->style->groups_only && !(key.state & GDK_CONTROL_MASK))
        toggle_series (self, line);
      else
        select_at (self, self->cursor, key.state);
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
handle_key (GbRowList *self, Key key)
{
  gboolean is_sideways = key.keyval == GDK_KEY_Left || key.keyval == GDK_KEY_Right;

  if (gb_row_list_count (self) == 0)
    return FALSE;
  if (is_sideways && key.state & GDK_CONTROL_MASK)
    {
      GtkAdjustment *sideways = self->adjustments[GTK_ORIENTATION_HORIZONTAL];

      gtk_adjustment_set_value (sideways, gtk_adjustment_get_value (sideways) +
                                            (key.keyval == GDK_KEY_Left ? -SIDEWAYS_STEP : SIDEWAYS_STEP));
      return TRUE;
    }
  if (handle_movement (self, key))
    return TRUE;
  if (self->cursor == GB_NO_LINE)
    {
      /* With no place yet, the walk starts at the heaviest row that is not idle. */
      if (is_sideways)
        move_to (self,
                 gb_row_list_index_of_line (self, gb_outline_find_heaviest_child (self->view->outline, NULL)),
                 0);
      return is_sideways;
    }

  GbLine line = gb_row_list_get_line (self, self->cursor);

  return handle_on_line (self, key, &line);
}

void
gb_row_list_replay_keys (GbRowList *self)
{
  self->awaits_outline = FALSE;
  while (self->queued_keys->len > 0 && !self->awaits_outline)
    {
      Key key = g_array_index (self->queued_keys, Key, 0);

      g_array_remove_index (self->queued_keys, 0);
      handle_key (self, key);
    }
}

static gboolean
on_key_pressed (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
                GbRowList *self)
{
  Key key = { keyval >= GDK_KEY_KP_Home && keyval <= GDK_KEY_KP_End ? keyval - GDK_KEY_KP_Home + GDK_KEY_Home
                                                                    : keyval,
              state, keyval == self->held_key };

  self->held_key = keyval;
  if (state & GDK_ALT_MASK ||
      (state & GDK_CONTROL_MASK && (keyval == GDK_KEY_Page_Up || keyval == GDK_KEY_Page_Down)))
    return FALSE;
  if (gb_ui_is_menu_key (keyval, state))
    {
      double y = ((double) self->cursor + 1) * self->row_height -
                 gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]);

      pop_up_menu (self, self->cursor, TRUE, SIDEWAYS_STEP,
                   self->cursor != GB_NO_LINE ? CLAMP (y, 0, gtk_widget_get_height (GTK_WIDGET (self))) : 0);
      return TRUE;
    }
  if (keyval == GDK_KEY_period && !(state & GDK_CONTROL_MASK))
    return gtk_widget_activate_action (GTK_WIDGET (self), "graph.series", "s", "toggle");
  if (!self->awaits_outline || key.keyval < GDK_KEY_Home || key.keyval > GDK_KEY_End)
    return handle_key (self, key);

  /* The rows that the key is meant for are still being computed. Repeats are dropped, so the walk ends with
   * the press. */
  if (!key.is_repeat)
    g_array_append_val (self->queued_keys, key);
  return TRUE;
}

static void
release_keys (GbRowList *self)
{
  self->held_key = 0;
}

static void
on_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GbRowList *self)
{
  GdkModifierType state = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  GbRowPlace place;
  guint32 index;
  gboolean is_on_row = gb_row_list_find_place (self, y, &index, &place);
  GbRowPart part = is_on_row ? self->style->find_part (self->style_data, &place, x) : GB_PART_OTHER;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (button == GDK_BUTTON_SECONDARY)
    {
      if (is_on_row && !gb_selection_has (gb_graph_get_selection (self->graph), place.line.path))
        select_at (self, index, 0);
      pop_up_menu (self, is_on_row ? index : GB_NO_LINE, FALSE, x, y);
    }
  else if (button != GDK_BUTTON_PRIMARY)
    return;
  else if (!is_on_row)
    {
      gb_selection_clear (gb_graph_begin_select (self->graph));
      gb_graph_end_select (self->graph);
    }
  else if (part == GB_PART_SWATCH)
    toggle_series (self, &place.line);
  else if (part == GB_PART_EXPANDER ||
           (n_presses == 2 && index == self->cursor && !(state & GDK_CONTROL_MASK)))
    toggle (self, &place.line, state);
  else
    select_at (self, index, state);
}

void
gb_row_list_init_input (GbRowList *self)
{
  gpointer keys =
    gb_ui_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key_pressed), self);

  self->queued_keys = g_array_new (FALSE, FALSE, sizeof (Key));
  g_signal_connect_swapped (keys, "key-released", G_CALLBACK (release_keys), self);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (release_keys), NULL);
  gtk_gesture_single_set_button (
    gb_ui_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed), self), 0);
}
