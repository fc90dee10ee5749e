#include <math.h>

#include "widgets/table/gb-cell-text.h"
#include "widgets/table/gb-row-list-private.h"

#define ROW_PADDING 6
#define ROWS_AROUND_CURSOR 2

G_DEFINE_FINAL_TYPE_WITH_CODE (GbRowList, gb_row_list, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

guint32
gb_row_list_count (const GbRowList *self)
{
  if (self->view == NULL)
    return 0;
  if (self->listed != NULL)
    return self->listed->len;
  return self->style->groups_only ? self->view->outline->n_entries : self->view->outline->n_lines;
}

static guint32
to_entry (const GArray *listed, guint32 index)
{
  return listed != NULL ? g_array_index (listed, guint32, index) : index;
}

static guint32
to_line (const GbRowList *self, guint32 index)
{
  return self->style->groups_only ? self->view->outline->entries[to_entry (self->listed, index)].line : index;
}

GbLine
gb_row_list_get_line (const GbRowList *self, guint32 index)
{
  return gb_outline_get_line (self->view->outline, to_line (self, index));
}

guint32
gb_row_list_index_of_line (const GbRowList *self, guint32 line)
{
  if (line == GB_NO_LINE || !self->style->groups_only)
    return line;

  const GbEntry *entry = gb_outline_get_line (self->view->outline, line).entry;

  const guint32 index = entry != NULL ? (guint32) (entry - self->view->outline->entries) : GB_NO_LINE;

  for (guint32 top = entry != NULL && self->listed != NULL ? self->listed->len : 0; top-- > 0;)
    if (to_entry (self->listed, top) <= index)
      return top;
  return index;
}

int
gb_row_list_get_row_height (GtkWidget *widget)
{
  PangoFontMetrics *metrics = pango_context_get_metrics (gtk_widget_get_pango_context (widget), NULL, NULL);
  int height =
    PANGO_PIXELS_CEIL (pango_font_metrics_get_ascent (metrics) + pango_font_metrics_get_descent (metrics));

  pango_font_metrics_unref (metrics);
  return height + ROW_PADDING;
}

static double
get_scroll (const GbRowList *self)
{
  return round (gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]));
}

gboolean
gb_row_list_is_open (const GbRowList *self, const GbEntry *entry)
{
  return entry->is_open && (self->listed == NULL || !entry->has_expander ||
                            gb_id_map_get (&self->opened, entry->node->path) != GB_EXPANSION_UNMARKED);
}

static GbRowPlace
get_place (GbRowList *self, guint32 index)
{
  gboolean is_first = index == (guint32) ((get_scroll (self) + self->row_height / 2.0) / self->row_height);

  const GbLine line = gb_row_list_get_line (self, index);

  return (GbRowPlace){ self->view,       line,
                       is_first,         gtk_widget_get_width (GTK_WIDGET (self)),
                       self->row_height, !line.is_row && gb_row_list_is_open (self, line.entry) };
}

gboolean
gb_row_list_find_place (GbRowList *self, double y, guint32 *index, GbRowPlace *place)
{
  double position = (get_scroll (self) + y) / self->row_height;

  if (position < 0 || position >= gb_row_list_count (self))
    return FALSE;
  *index = (guint32) position;
  *place = get_place (self, *index);
  return TRUE;
}

/* A legend hides a partly visible last row, which would look like a glitch above Other. */
static gboolean
is_sliver (const GbRowList *self, guint32 index)
{
  double in_sight =
    get_scroll (self) + gtk_widget_get_height (GTK_WIDGET (self)) - (double) index * self->row_height;

  return self->style->groups_only && self->view->lanes == NULL && in_sight < 0.8 * self->row_height;
}

static void
snapshot_row (GbRow *row, GtkSnapshot *snapshot, gpointer user_data)
{
  GbRowList *self = user_data;
  GbTheme theme = gb_ui_get_theme ();

  if (gb_row_get_index (row) >= gb_row_list_count (self) || is_sliver (self, gb_row_get_index (row)))
    return;

  GbRowPlace place = get_place (self, gb_row_get_index (row));

  if (gb_view_is_tinted (self->view, &place.line))
    {
      gb_ui_fill (snapshot, theme.accent, theme.is_dark ? 0.09 : 0.06, 0, 0, place.width, place.height);
      gb_ui_fill (snapshot, theme.accent, 0.9, 0, 0, 3, place.height);
    }
  if (gb_selection_has (gb_graph_get_selection (self->graph), place.line.path))
    gb_ui_fill (snapshot, theme.accent, theme.is_dark ? 0.3 : 0.22, 0, 0, place.width, place.height);
  self->style->snapshot (self->style_data, &place, snapshot);
  if (gb_row_get_index (row) == self->cursor && gtk_widget_has_focus (GTK_WIDGET (self)))
    gb_ui_draw_focus (snapshot, 0, place.width, place.height);
}

static void
gb_row_list_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GbRowList *self = GB_ROW_LIST (widget);
  double top = (double) self->cursor * self->row_height - get_scroll (self);

  GTK_WIDGET_CLASS (gb_row_list_parent_class)->snapshot (widget, snapshot);
  /* The cursor's row is out of sight, so the list itself shows the focus. */
  if (gtk_widget_has_visible_focus (widget) &&
      (top <= -self->row_height || top >= gtk_widget_get_height (widget)))
    gb_ui_draw_focus (snapshot, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
}

char *
gb_line_describe (const GbView *view, const GbLine *line, gboolean key_only)
{
  const GbLayout *layout = gb_view_get_layout (view);
  g_autoptr (GString) cell = g_string_new (NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < (key_only ? layout->n_keys : layout->n_fields); i++)
    {
      g_string_truncate (cell, 0);
      gb_cell_text_append (cell, view, line, i);
      if (cell->len > 0)
        g_string_append_printf (text, "%s%s%s%s", text->len > 0 ? "; " : "",
                                i >= layout->n_keys ? layout->fields[i].column->name : "",
                                i >= layout->n_keys ? " " : "", cell->str);
    }
  for (guint i = 0; line->node->custom != NULL && line->node->custom->remarks[i] != NULL; i++)
    g_string_append_printf (text, "; %s", line->node->custom->remarks[i]);
  return g_string_free (text, FALSE);
}

static void
announce_cursor (GbRowList *self, const GbLine *line, const GbRowContent *content)
{
  g_autoptr (GString) text = g_string_new (content->text);

  if (content->has_expander)
    g_string_append_printf (text, "; %s", content->is_open ? _ ("expanded") : _ ("collapsed"));
  if (self->style->groups_only && self->view->lanes == NULL)
    g_string_append_printf (text, "; %s",
                            gb_chart_data_get_color (self->view->chart, line->path) != GB_COLOR_OFF
                              ? _ ("charted")
                              : _ ("not charted"));
  gb_ui_announce (GTK_WIDGET (self), text->str);
}

static void
bind_row (GbRowList *self, GbRow *row, guint32 index)
{
  GbLine line = gb_row_list_get_line (self, index);
  g_autofree char *text = gb_line_describe (self->view, &line, self->style->groups_only);
  gboolean has_expander = !line.is_row && line.entry->has_expander;
  GbRowContent content = { index, text, gb_selection_has (gb_graph_get_selection (self->graph), line.path),
                           has_expander, has_expander && gb_row_list_is_open (self, line.entry) };

  gb_row_bind (row, &content);
  if (index != self->cursor)
    return;
  gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_ACTIVE_DESCENDANT, row, -1);
  announce_cursor (self, &line, &content);
}

static GbIndents
find_indents (const GbRowList *self, guint32 first, guint32 end)
{
  GbIndents indents = { 0, G_MAXUINT };

  for (guint32 index = first; index < end; index++)
    {
      GbLine line = gb_row_list_get_line (self, index);

      if (line.is_row)
        continue;
      indents.deepest = MAX (indents.deepest, line.entry->indent);
      if (index == self->cursor)
        indents.cursor = line.entry->indent;
    }
  return indents;
}

static void
configure (GbRowList *self, GtkOrientation orientation, double value, double length, double page)
{
  double upper = MAX (length, page);

  gtk_adjustment_configure (self->adjustments[orientation], CLAMP (value, 0, upper - page), 0, upper,
                            self->row_height, page * 0.9, page);
}

static void
scroll_rows_to (GbRowList *self, double value)
{
  configure (self, GTK_ORIENTATION_VERTICAL, value, (double) gb_row_list_count (self) * self->row_height,
             gtk_widget_get_height (GTK_WIDGET (self)));
}

static double
find_wanted_scroll (const GbRowList *self)
{
  const guint64 top =
    self->view != NULL ? gb_graph_get_wanted_top (self->graph, self->style->groups_only) : 0;
  const guint32 index =
    top != 0 ? gb_row_list_index_of_line (self, gb_outline_find (self->view->outline, top)) : GB_NO_LINE;

  return index != GB_NO_LINE ? (double) index * self->row_height
                             : gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]);
}

/* Lays out the columns, and finds the indices in sight. */
static void
prepare (GbRowList *self, guint32 *first, guint32 *end)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));

  self->is_preparing = TRUE;
  scroll_rows_to (self, find_wanted_scroll (self));
  *first = (guint32) (get_scroll (self) / self->row_height);
  *end = (guint32) MIN (
    MIN (ceil ((get_scroll (self) + gtk_widget_get_height (GTK_WIDGET (self))) / self->row_height),
         gb_row_list_count (self)),
    (double) *first + GB_MAX_VISIBLE_ROWS);

  int content_width = self->view != NULL ? self->style->prepare (self->style_data, self->view, width,
                                                                 find_indents (self, *first, *end))
                                         : 0;

  configure (self, GTK_ORIENTATION_HORIZONTAL,
             gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL]), content_width, width);
  self->is_preparing = FALSE;
}

/* It can use any height, so the scrolled window decides. */
static void
gb_row_list_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                     int *minimum_baseline, int *natural_baseline)
{
  *natural = orientation == GTK_ORIENTATION_VERTICAL ? G_MAXINT16 : 0;
}

static void
gb_row_list_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GbRowList *self = GB_ROW_LIST (widget);
  guint32 first;
  guint32 end;

  self->row_height = gb_row_list_get_row_height (widget);
  prepare (self, &first, &end);

  double scroll = get_scroll (self);

  if (first < end)
    gb_graph_set_top (self->graph, self->style->groups_only, gb_row_list_get_line (self, first).path);
  /* The widgets keep their order, which is the order in which a screen reader meets them. */
  for (guint32 i = 0; i < GB_MAX_VISIBLE_ROWS; i++)
    {
      GtkWidget *row = GTK_WIDGET (self->rows[i]);

      gb_row_set_in_use (self->rows[i], first + i < end);
      if (first + i >= end)
        continue;
      bind_row (self, self->rows[i], first + i);
      gtk_widget_measure (row, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
      gtk_widget_size_allocate (row,
                                &(GtkAllocation){ 0, (int) ((double) (first + i) * self->row_height - scroll),
                                                  width, self->row_height },
                                -1);
    }
}

void
gb_row_list_refresh (GbRowList *self)
{
  guint32 first;
  guint32 end;

  if (self->is_preparing)
    return;
  /* Now, and not only in the layout: a scrollbar cannot appear in the middle of one. */
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    prepare (self, &first, &end);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

void
gb_row_list_scroll_to (GbRowList *self, guint32 index)
{
  double page = gtk_widget_get_height (GTK_WIDGET (self));
  double margin = CLAMP ((page - self->row_height) / 2, 0, ROWS_AROUND_CURSOR * self->row_height);
  double top = (double) index * self->row_height;

  if (index != GB_NO_LINE && self->style->reveal != NULL)
    self->style->reveal (self->style_data, (GbLine[]){ gb_row_list_get_line (self, index) });
  if (index != GB_NO_LINE && page > 0)
    scroll_rows_to (self,
                    MIN (MAX (get_scroll (self), top + self->row_height + margin - page), top - margin));
}

static guint32
follow (const GbRowList *self, const GbOutline *old, const GArray *old_listed, guint32 old_index)
{
  guint32 old_line =
    self->style->groups_only ? old->entries[to_entry (old_listed, old_index)].line : old_index;

  return gb_row_list_index_of_line (self, gb_graph_follow_line (self->graph, old, old_line));
}

/* A legend has the top groups, those that are charted, and what was opened in the legend itself. A stack that
 * is open in the table would push the series out of it. */
static GArray *
list_series (const GbRowList *self)
{
  const GbOutline *outline = self->view->outline;

  if (!self->style->groups_only || self->view->lanes != NULL)
    return NULL;

  GArray *listed = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint8 *marks = g_new0 (guint8, outline->n_entries + 1);

  for (guint32 i = 0; i < outline->n_entries; i++)
    {
      const GbEntry *entry = &outline->entries[i];
      const GbExpansion above = entry->parent != GB_NO_LINE ? marks[entry->parent] : GB_EXPANSION_OPEN;

      if (above == GB_EXPANSION_UNMARKED &&
          gb_chart_data_get_color (self->view->chart, entry->node->path) == GB_COLOR_OFF)
        continue;

      g_array_append_val (listed, i);
      marks[i] = entry->has_expander ? gb_id_map_get (&self->opened, entry->node->path) : above;
    }
  return listed;
}

/* Keeps the user's place: the cursor's row if the rows were reordered and it was in sight, else the top row.
 */
static void
change_outline (GbRowList *self, GbView *view)
{
  guint32 old_count = gb_row_list_count (self);
  g_autoptr (GbView) old = self->view;
  g_autoptr (GArray) old_listed = self->listed;
  double scroll = get_scroll (self);
  double cursor_y = (double) self->cursor * self->row_height - scroll;
  gboolean cursor_leads = old_count > 0 && old->outline->pivot != view->outline->pivot &&
                          self->cursor != GB_NO_LINE && cursor_y > -self->row_height &&
                          cursor_y < gtk_widget_get_height (GTK_WIDGET (self));
  guint32 top = (guint32) (scroll / self->row_height);

  self->view = gb_view_ref (view);
  self->listed = list_series (self);
  /* Another preset is another table, which is read from its start. */
  if (old != NULL && self->cursor_path == 0 &&
      !g_str_equal (old->request->plan->preset->name, view->request->plan->preset->name))
    {
      self->cursor = self->anchor = GB_NO_LINE;
      gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL], 0);
      scroll_rows_to (self, 0);
      return;
    }

  /* The cursor's own row may be gone for now; it goes back there when the row returns. */
  guint32 exact = gb_row_list_index_of_line (self, gb_outline_find (view->outline, self->cursor_path));

  self->cursor = exact != GB_NO_LINE || self->cursor >= old_count
                   ? exact
                   : follow (self, old->outline, old_listed, self->cursor);
  self->anchor =
    self->anchor < old_count ? follow (self, old->outline, old_listed, self->anchor) : GB_NO_LINE;

  guint32 new_top = scroll > 0 && top < old_count ? follow (self, old->outline, old_listed, top) : GB_NO_LINE;

  if (cursor_leads && self->cursor != GB_NO_LINE && (scroll > 0 || !self->style->groups_only))
    scroll = (double) self->cursor * self->row_height - cursor_y;
  else if (new_top != GB_NO_LINE)
    scroll += ((double) new_top - top) * self->row_height;
  scroll_rows_to (self, scroll);
}

/* A table shows the frame that was chosen in its flame graph, and a legend the lane of the table's row. */
static gboolean
follows_cursor (const GbRowList *self, const GbView *view)
{
  return self->style->groups_only ? view->lanes != NULL : view->chart->flame != NULL;
}

static void
on_updated (GbRowList *self)
{
  GbView *view = gb_graph_get_view (self->graph);
  gboolean cursor_moved = self->cursor_path != gb_graph_get_cursor (self->graph);

  if (view == NULL)
    return;
  /* A new edition renames the cursor's row, which is no reason to scroll. */
  self->awaits_cursor |= cursor_moved && follows_cursor (self, view) && self->view != NULL &&
                         self->view->request->trace == view->request->trace;
  self->cursor_path = gb_graph_get_cursor (self->graph);
  if (self->view == NULL || view->outline != self->view->outline ||
      (self->listed != NULL && view != self->view &&
       (view->chart != self->view->chart || self->awaits_outline)))
    change_outline (self, view);
  else
    {
      gb_view_ref (view);
      gb_view_unref (self->view);
      self->view = view;
      if (cursor_moved)
        self->cursor = self->anchor =
          gb_row_list_index_of_line (self, gb_outline_find (view->outline, self->cursor_path));
    }
  if (self->awaits_cursor && self->cursor != GB_NO_LINE &&
      gb_row_list_get_line (self, self->cursor).path == self->cursor_path)
    {
      self->awaits_cursor = FALSE;
      self->anchor = self->cursor;
      gb_row_list_scroll_to (self, self->cursor);
    }
  gb_row_list_refresh (self);
  if (self->awaits_outline && !gb_graph_is_busy (self->graph))
    gb_row_list_replay_keys (self);
}

static void
on_scrolled (GbRowList *self)
{
  if (!self->style->groups_only)
    gb_row_list_scroll_to (self, self->cursor);
}

static void
on_searched (GbRowList *self)
{
  if (self->view->match.node != NULL)
    on_scrolled (self);
}

static gboolean
gb_row_list_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  GbRowList *self = GB_ROW_LIST (widget);
  GbRowPlace place;
  guint32 index;

  if (by_keyboard || !gb_row_list_find_place (self, y, &index, &place))
    return FALSE;

  g_autofree char *text = self->style->get_tooltip (self->style_data, &place, x);

  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (
    tooltip, &(GdkRectangle){ x - 30, (int) ((double) index * self->row_height - get_scroll (self)), 60,
                              self->row_height });
  return text != NULL;
}

static void
set_adjustment (GbRowList *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  if (self->adjustments[orientation] != NULL)
    g_signal_handlers_disconnect_by_data (self->adjustments[orientation], self);
  g_clear_object (&self->adjustments[orientation]);
  self->adjustments[orientation] =
    g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  gb_signal_follow (self->adjustments[orientation], "value-changed", gb_row_list_refresh, self);
}

static void
gb_row_list_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (GB_ROW_LIST (object),
                    id == PROP_HADJUSTMENT ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL,
                    g_value_get_object (value));
}

static void
gb_row_list_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (
      value, GB_ROW_LIST (object)
               ->adjustments[id == PROP_HADJUSTMENT ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
gb_row_list_dispose (GObject *object)
{
  for (GtkWidget *row; (row = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (row);
  G_OBJECT_CLASS (gb_row_list_parent_class)->dispose (object);
}

static void
gb_row_list_finalize (GObject *object)
{
  GbRowList *self = GB_ROW_LIST (object);

  g_clear_object (&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_clear_pointer (&self->view, gb_view_unref);
  g_clear_pointer (&self->listed, g_array_unref);
  gb_id_map_clear (&self->opened);
  g_array_unref (self->queued_keys);
  g_object_unref (self->graph);
  G_OBJECT_CLASS (gb_row_list_parent_class)->finalize (object);
}

static void
gb_row_list_class_init (GbRowListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = gb_row_list_dispose;
  object_class->finalize = gb_row_list_finalize;
  object_class->set_property = gb_row_list_set_property;
  object_class->get_property = gb_row_list_get_property;
  widget_class->measure = gb_row_list_measure;
  widget_class->size_allocate = gb_row_list_size_allocate;
  widget_class->snapshot = gb_row_list_snapshot;
  widget_class->query_tooltip = gb_row_list_query_tooltip;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name (widget_class, "rowlist");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_GRID);
}

static void
gb_row_list_init (GbRowList *self)
{
  self->cursor = self->anchor = GB_NO_LINE;
  self->row_height = 1;
  for (guint i = 0; i < GB_MAX_VISIBLE_ROWS; i++)
    {
      self->rows[i] = gb_row_new (snapshot_row, self);
      gtk_widget_set_parent (GTK_WIDGET (self->rows[i]), GTK_WIDGET (self));
      gb_row_set_in_use (self->rows[i], FALSE);
    }
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gb_row_list_refresh), NULL);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);
  gb_ui_follow_theme (G_CALLBACK (gb_row_list_refresh), self);
  gb_row_list_init_input (self);
}

GbRowList *
gb_row_list_new (GbGraph *graph, const GbRowStyle *style, gpointer data)
{
  GbRowList *self = g_object_new (GB_TYPE_ROW_LIST, NULL);

  self->graph = g_object_ref (graph);
  self->style = style;
  self->style_data = data;
  gb_signal_follow (graph, "updated", on_updated, self);
  gb_signal_follow (graph, "searched", on_searched, self);
  gb_signal_follow (graph, "scrolled", on_scrolled, self);
  on_updated (self);
  return self;
}
