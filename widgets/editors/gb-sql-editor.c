#include "widgets/editors/gb-sql-editor.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "model/base/gb-signal.h"
#include "model/sql/gb-sql-sandbox.h"
#include "widgets/controls/gb-ui.h"

struct _GbSqlEditor
{
  GtkTextView parent_instance;
  GtkTextTag *tags[GB_SQL_TOKEN_SIGN + 1]; /* NULL for a kind that is plain */
  GtkTextTag *mistake;
};

G_DEFINE_FINAL_TYPE (GbSqlEditor, gb_sql_editor, GTK_TYPE_TEXT_VIEW)

static GtkTextBuffer *
get_buffer (GbSqlEditor *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static void
choose_colors (GbSqlEditor *self)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  g_object_set (self->tags[GB_SQL_TOKEN_KEYWORD], "foreground", is_dark ? "#78aeed" : "#1a5fb4", NULL);
  g_object_set (self->tags[GB_SQL_TOKEN_LITERAL], "foreground", is_dark ? "#8ff0a4" : "#1b7a4b", NULL);
  g_object_set (self->tags[GB_SQL_TOKEN_COMMENT], "foreground", is_dark ? "#9a9996" : "#6f6e73", NULL);
}

static void
highlight (GbSqlEditor *self)
{
  g_autofree char *sql = gb_sql_editor_get_text (self);
  GtkTextIter start;
  GtkTextIter end;
  gsize reached = 0;

  gtk_text_buffer_get_bounds (get_buffer (self), &start, &end);
  gtk_text_buffer_remove_all_tags (get_buffer (self), &start, &end);
  end = start;
  for (GbSqlToken token = gb_sql_token_at (sql, 0);
       token.kind != GB_SQL_TOKEN_END && token.start < GB_SQL_MOST_QUERY_BYTES;
       token = gb_sql_token_at (sql, token.end))
    {
      if (self->tags[token.kind] == NULL)
        continue;
      start = end;
      gtk_text_iter_forward_chars (&start, (int) g_utf8_pointer_to_offset (sql + reached, sql + token.start));
      end = start;
      gtk_text_iter_forward_chars (&end, (int) g_utf8_pointer_to_offset (sql + token.start, sql + token.end));
      gtk_text_buffer_apply_tag (get_buffer (self), self->tags[token.kind], &start, &end);
      reached = token.end;
    }
}

static void
gb_sql_editor_class_init (GbSqlEditorClass *klass)
{
}

static void
gb_sql_editor_init (GbSqlEditor *self)
{
}

GbSqlEditor *
gb_sql_editor_new (void)
{
  /* Tab leaves the editor, so that the keyboard is not trapped in it. */
  GbSqlEditor *self = g_object_new (GB_TYPE_SQL_EDITOR, "monospace", TRUE, "accepts-tab", FALSE, "wrap-mode",
                                    GTK_WRAP_WORD_CHAR, "left-margin", 10, "right-margin", 10, "top-margin",
                                    8, "bottom-margin", 8, "input-hints", GTK_INPUT_HINT_NO_SPELLCHECK, NULL);
  GtkTextBuffer *buffer = get_buffer (self);

  self->tags[GB_SQL_TOKEN_KEYWORD] =
    gtk_text_buffer_create_tag (buffer, NULL, "weight", PANGO_WEIGHT_BOLD, NULL);
  self->tags[GB_SQL_TOKEN_LITERAL] = gtk_text_buffer_create_tag (buffer, NULL, NULL);
  self->tags[GB_SQL_TOKEN_COMMENT] =
    gtk_text_buffer_create_tag (buffer, NULL, "style", PANGO_STYLE_ITALIC, NULL);
  self->mistake = gtk_text_buffer_create_tag (
    buffer, "mistake", "underline", PANGO_UNDERLINE_ERROR, "underline-rgba",
    &(GdkRGBA){ 0.88F, 0.11F, 0.14F, 1 }, "background-rgba", &(GdkRGBA){ 0.88F, 0.11F, 0.14F, 0.16F }, NULL);
  gb_ui_set_name (GTK_WIDGET (self), _ ("SQL query"));
  gb_ui_follow_theme (G_CALLBACK (choose_colors), self);
  gb_signal_follow (buffer, "changed", highlight, self);
  choose_colors (self);
  return self;
}

char *
gb_sql_editor_get_text (GbSqlEditor *self)
{
  char *text;

  g_object_get (get_buffer (self), "text", &text, NULL);
  return text;
}

void
gb_sql_editor_set_text (GbSqlEditor *self, const char *sql)
{
  g_autofree char *valid = g_utf8_make_valid (sql, -1);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_begin_user_action (get_buffer (self));
  gtk_text_buffer_get_bounds (get_buffer (self), &start, &end);
  gtk_text_buffer_delete (get_buffer (self), &start, &end);
  gtk_text_buffer_insert (get_buffer (self), &start, valid, -1);
  gtk_text_buffer_end_user_action (get_buffer (self));
}

void
gb_sql_editor_mark (GbSqlEditor *self, GbSqlPlace place)
{
  g_autofree char *sql = gb_sql_editor_get_text (self);
  GtkTextBuffer *buffer = get_buffer (self);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_iter_at_offset (buffer, &start, (int) g_utf8_strlen (sql, (gssize) place.start));
  gtk_text_buffer_get_iter_at_offset (buffer, &end, (int) g_utf8_strlen (sql, (gssize) place.end));
  gtk_text_buffer_apply_tag (buffer, self->mistake, &start, &end);
  gtk_text_buffer_place_cursor (buffer, &end);
  gtk_text_view_scroll_mark_onscreen (GTK_TEXT_VIEW (self), gtk_text_buffer_get_insert (buffer));
}
