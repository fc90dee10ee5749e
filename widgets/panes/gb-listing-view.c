#include "widgets/panes/gb-listing-view.h"

#include <gtksourceview/gtksource.h>

#define N_HEATS 4

typedef enum
{
  COLUMN_SELF,
  COLUMN_INCLUSIVE,
  COLUMN_INLINED,
  N_COLUMNS
} Column;

struct _GbListingView
{
  GtkBox parent_instance;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkSourceGutterRenderer *columns[N_COLUMNS];
  GtkTextTag *heats[N_HEATS];
  GtkTextTag *dim;
  const GbListingPage *page;
  GbFormat format;
};

G_DEFINE_FINAL_TYPE (GbListingView, gb_listing_view, GTK_TYPE_BOX)

static guint entered_signal;

static const GbListingLine *
get_line (GbListingView *self, guint32 index)
{
  return self->page != NULL && index < self->page->lines->len
           ? &g_array_index (self->page->lines, GbListingLine, index)
           : NULL;
}

static char *
format_amount (GbListingView *self, gint64 amount)
{
  GString *text = g_string_new (NULL);

  if (amount != 0)
    gb_format_append (text, &self->format, gb_value_from_cell (amount), NULL, GB_NOTATION_LOCAL);
  return g_string_free (text, FALSE);
}

static void
on_query (GtkSourceGutterRenderer *renderer, GObject *lines, guint index, GbListingView *self)
{
  const GbListingLine *line = get_line (self, index);
  g_autofree char *text =
    line == NULL ? g_strdup ("")
    : renderer == self->columns[COLUMN_INLINED]
      ? g_strdup (line->call != NULL ? "▸" : "")
      : format_amount (self, renderer == self->columns[COLUMN_SELF] ? line->self : line->inclusive);
  g_autofree char *markup = g_markup_printf_escaped (
    "<span foreground='%s'>%s</span>", gb_ui_get_theme ().is_dark ? "#ffffff" : "#000000", text);

  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (renderer), markup, -1);
}

guint32
gb_listing_view_get_cursor (GbListingView *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &iter, gtk_text_buffer_get_insert (self->buffer));
  return gtk_text_iter_get_line (&iter);
}

void
gb_listing_view_go_to (GbListingView *self, guint32 index)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (self->buffer, &iter, (int) index);
  gtk_text_buffer_place_cursor (self->buffer, &iter);
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (self->buffer), 0, TRUE, 0, 0.5);
}

static void
announce_line (GbListingView *self)
{
  const GbListingLine *line = get_line (self, gb_listing_view_get_cursor (self));
  g_autofree char *own = line != NULL ? format_amount (self, line->self) : NULL;
  g_autofree char *inclusive = line != NULL ? format_amount (self, line->inclusive) : NULL;
  g_autofree char *text =
    line != NULL && line->inclusive != 0
      ? g_strdup_printf ("%s %s; %s %s", _ ("Self"), line->self != 0 ? own : "0", _ ("Inclusive"), inclusive)
      : g_strdup ("");

  gb_ui_announce (GTK_WIDGET (self->view), text);
}

static void
tint_lines (GbListingView *self)
{
  const gint64 most = get_line (self, self->page->hottest)->inclusive;

  for (guint32 i = 0; i < self->page->lines->len; i++)
    {
      const GbListingLine *line = get_line (self, i);
      GtkTextTag *tag = line->inclusive > 0
                          ? self->heats[(int) ((double) line->inclusive / (double) most * (N_HEATS - 1))]
                        : self->page->file == NULL && line->instruction == NULL ? self->dim
                                                                                : NULL;
      GtkTextIter start, end;

      if (tag == NULL)
        continue;
      gtk_text_buffer_get_iter_at_line (self->buffer, &start, (int) i);
      gtk_text_buffer_get_iter_at_line (self->buffer, &end, (int) i + 1);
      gtk_text_buffer_apply_tag (self->buffer, tag, &start, &end);
    }
}

static void
fit_columns (GbListingView *self)
{
  g_autofree char *widest = format_amount (self, get_line (self, self->page->hottest)->inclusive);
  int width;

  for (Column column = 0; column < N_COLUMNS; column++)
    {
      gtk_source_gutter_renderer_text_measure (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->columns[column]),
                                               column == COLUMN_INLINED ? "▸" : widest, &width, NULL);
      gtk_widget_set_size_request (GTK_WIDGET (self->columns[column]), width + 16, -1);
    }
}

void
gb_listing_view_show (GbListingView *self, const GbListingPage *page, const GbFormat *format)
{
  const GbSourceFile *file = page != NULL ? page->file : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  self->page = NULL;
  for (guint32 i = 0; page != NULL && i < page->lines->len; i++)
    {
      const char *own = g_array_index (page->lines, GbListingLine, i).text;

      g_string_append_c (g_string_append (text, own != NULL ? own : ""), '\n');
    }
  /* It would end a line here, but not for the compiler. */
  g_string_replace (text, "\u2029", " ", 0);
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (self->buffer),
                                  file != NULL
                                    ? gtk_source_language_manager_guess_language (
                                        gtk_source_language_manager_get_default (), file->path, NULL)
                                    : NULL);
  gtk_source_view_set_show_line_numbers (GTK_SOURCE_VIEW (self->view), file != NULL);
  gtk_text_buffer_set_text (self->buffer, text->str, (int) text->len);
  if (page == NULL || page->lines->len == 0)
    return;
  self->page = page;
  self->format = *format;
  self->format.decimals = MIN (format->decimals, 1);
  tint_lines (self);
  fit_columns (self);
  gb_listing_view_go_to (self, page->hottest);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbListingView *self)
{
  const int step = (keyval == GDK_KEY_n) - (keyval == GDK_KEY_p);

  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return FALSE;
  if (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter)
    {
      g_signal_emit (self, entered_signal, 0);
      return TRUE;
    }
  for (guint32 i = gb_listing_view_get_cursor (self) + step; step != 0 && get_line (self, i) != NULL;
       i += step)
    if (get_line (self, i)->inclusive != 0)
      {
        gb_listing_view_go_to (self, i);
        break;
      }
  return step != 0;
}

static gboolean
emit_entered (gpointer self)
{
  if (gtk_widget_get_root (self) != NULL)
    g_signal_emit (self, entered_signal, 0);
  return G_SOURCE_REMOVE;
}

/* Deferred, as the view is still selecting the word. */
static void
on_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GbListingView *self)
{
  graphene_rect_t marks;
  const gboolean is_on_mark =
    gtk_widget_compute_bounds (GTK_WIDGET (self->columns[COLUMN_INLINED]), GTK_WIDGET (self), &marks) &&
    graphene_rect_contains_point (&marks, &GRAPHENE_POINT_INIT ((float) x, (float) y));

  if (is_on_mark)
    {
      GtkTextIter iter;
      int top;

      gtk_text_view_window_to_buffer_coords (self->view, GTK_TEXT_WINDOW_WIDGET, 0, (int) y, NULL, &top);
      gtk_text_view_get_line_at_y (self->view, &iter, top, NULL);
      gtk_text_buffer_place_cursor (self->buffer, &iter);
    }
  if (n_presses == (is_on_mark ? 1 : 2))
    g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, emit_entered, g_object_ref (self), g_object_unref);
}

static void
follow_theme (GbListingView *self)
{
  gtk_source_buffer_set_style_scheme (
    GTK_SOURCE_BUFFER (self->buffer),
    gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (),
                                                gb_ui_get_theme ().is_dark ? "Adwaita-dark" : "Adwaita"));
}

static gboolean
gb_listing_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (GB_LISTING_VIEW (widget)->view));
}

static void
gb_listing_view_class_init (GbListingViewClass *klass)
{
  gtk_source_init ();
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_listing_view_grab_focus;
  entered_signal = gb_signal_new ("entered", klass);
}

static void
gb_listing_view_init (GbListingView *self)
{
  const char *const titles[N_COLUMNS] = { _ ("Self"), _ ("Inclusive"),
                                          _ ("An inlined call; Enter steps into it") };
  const GbTheme theme = gb_ui_get_theme ();

  self->view =
    g_object_new (GTK_SOURCE_TYPE_VIEW, "editable", FALSE, "monospace", TRUE, "highlight-current-line", TRUE,
                  "tab-width", 4, "left-margin", 4, "accepts-tab", FALSE, NULL);
  self->buffer = gtk_text_view_get_buffer (self->view);
  gtk_text_buffer_set_enable_undo (self->buffer, FALSE);
  for (int i = 0; i < N_HEATS; i++)
    self->heats[i] = gtk_text_buffer_create_tag (
      self->buffer, NULL, "paragraph-background-rgba",
      (GdkRGBA[]){ gb_ui_to_rgba (gb_theme_get_gold (&theme), 0.08 + 0.11 * i) }, NULL);
  self->dim = gtk_text_buffer_create_tag (self->buffer, NULL, "foreground", "#808088", NULL);
  for (Column column = 0; column < N_COLUMNS; column++)
    {
      self->columns[column] = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xalign", 1.0, "xpad", 4,
                                            "tooltip-text", titles[column], NULL);
      g_signal_connect (self->columns[column], "query-data", G_CALLBACK (on_query), self);
      gtk_source_gutter_insert (
        gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
        self->columns[column], column == COLUMN_INLINED ? 0 : (int) column - 100);
    }
  gtk_event_controller_set_propagation_phase (
    gb_ui_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self),
    GTK_PHASE_CAPTURE);
  gtk_event_controller_set_propagation_phase (
    gb_ui_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed), self),
    GTK_PHASE_CAPTURE);
  gb_signal_follow (self->buffer, "notify::cursor-position", announce_line, self);
  gb_ui_set_name (GTK_WIDGET (self->view), _ ("Source"));
  gb_ui_follow_theme (G_CALLBACK (follow_theme), self);
  follow_theme (self);
  gb_ui_add (self, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hexpand", TRUE, "vexpand",
                                 TRUE, "focusable", FALSE, NULL));
}

GbListingView *
gb_listing_view_new (void)
{
  return g_object_new (GB_TYPE_LISTING_VIEW, NULL);
}
