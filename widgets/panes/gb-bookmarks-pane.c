#include "widgets/panes/gb-bookmarks-pane.h"

#include "model/base/gb-text.h"
#include "widgets/controls/gb-dialogs.h"

#define GUID_KEY "gb-guid"
#define DRAFT_KEY "gb-draft"

struct _GbBookmarksPane
{
  GtkBox parent_instance;
  GbWorkspace *workspace;
  GbProfile *list;
  GtkListBox *rows;
  GtkWidget *add_button;
};

typedef struct
{
  GbBookmark *bookmark;
  GtkEditable *name;
  GtkTextBuffer *note;
} Draft;

G_DEFINE_FINAL_TYPE (GbBookmarksPane, gb_bookmarks_pane, GTK_TYPE_BOX)

static guint added_signal;

static const char *
get_guid (gpointer inside_row)
{
  return g_object_get_data (G_OBJECT (gtk_widget_get_ancestor (inside_row, GTK_TYPE_LIST_BOX_ROW)), GUID_KEY);
}

static void fill (GbBookmarksPane *self);

static void
on_row_activated (GbBookmarksPane *self, GtkListBoxRow *row)
{
  gb_bookmark_visit (self->list->tabs->pdata[gtk_list_box_row_get_index (row)], self->workspace);
}

static void
on_edit (GbBookmarksPane *self, GtkWidget *button)
{
  GbBookmark *copy = gb_bookmarks_copy_one (self->list, get_guid (button));

  if (copy != NULL)
    gb_bookmarks_pane_edit (self, copy, GTK_WINDOW (gtk_widget_get_root (button)));
}

static void
remove_bookmark (gpointer pane, const char *guid)
{
  GbBookmarksPane *self = pane;
  g_autoptr (GError) error = NULL;

  if (!gb_bookmarks_remove (&self->list, gb_workspace_get_saved_work (self->workspace), guid, &error))
    gb_tell_error (self, _ ("Could Not Save the Bookmarks"), error->message);
  gtk_widget_grab_focus (self->add_button);
  fill (self);
}

static void
on_remove (GbBookmarksPane *self, GtkWidget *button)
{
  gb_ask_to_confirm (self, _ ("Remove the Bookmark?"), _ ("Its note is removed with it."), _ ("_Remove"),
                     get_guid (button), remove_bookmark);
}

static gboolean
on_row_key (GtkEventController *controller, guint keyval, guint keycode, GdkModifierType state,
            GbBookmarksPane *self)
{
  if (keyval == GDK_KEY_F2)
    on_edit (self, gtk_event_controller_get_widget (controller));
  else if (keyval == GDK_KEY_Delete)
    on_remove (self, gtk_event_controller_get_widget (controller));
  return keyval == GDK_KEY_F2 || keyval == GDK_KEY_Delete;
}

static GtkWidget *
make_row (GbBookmarksPane *self, const GbBookmark *bookmark)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2,
                                 "margin-start", 8, "margin-end", 2, "margin-bottom", 6, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  GtkWidget *top = gb_ui_add (box, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, NULL));
  g_autofree char *place = gb_bookmark_describe_place (bookmark);
  g_autofree char *spoken =
    g_strjoin ("; ", gb_bookmark_get_name (bookmark), place, gb_bookmark_get_note (bookmark), NULL);

  gtk_widget_set_hexpand (gb_ui_add (top, gb_ui_new_paragraph (gb_bookmark_get_name (bookmark), "heading")),
                          TRUE);
  gb_signal_follow (
    gb_ui_add (top, gb_ui_new_button ("document-edit-symbolic", _ ("Edit Bookmark (F2)"), NULL)), "clicked",
    on_edit, self);
  gb_signal_follow (
    gb_ui_add (top, gb_ui_new_button ("user-trash-symbolic", _ ("Remove Bookmark (Delete)"), NULL)),
    "clicked", on_remove, self);
  gb_ui_add (box, gb_ui_new_paragraph (place, "caption dim-label"));
  if (*gb_bookmark_get_note (bookmark) != '\0')
    gb_ui_add (box, gb_ui_new_paragraph (gb_bookmark_get_note (bookmark), NULL));
  gb_ui_set_name (row, spoken);
  gb_ui_listen (row, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_row_key), self);
  g_object_set_data_full (G_OBJECT (row), GUID_KEY, g_strdup (bookmark->guid), g_free);
  return row;
}

static void
show_times (GbBookmarksPane *self)
{
  gb_bookmarks_show (self->list, self->workspace);
}

static void
fill (GbBookmarksPane *self)
{
  for (guint i = 0; i < self->list->tabs->len; i++)
    gb_bookmark_follow_file (self->list->tabs->pdata[i], gb_workspace_get_trace (self->workspace));
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->rows, 0)) != NULL;)
    gtk_list_box_remove (self->rows, GTK_WIDGET (row));
  for (guint i = 0; i < self->list->tabs->len; i++)
    gtk_list_box_append (self->rows, make_row (self, self->list->tabs->pdata[i]));
  show_times (self);
}

static void
free_draft (gpointer data)
{
  Draft *draft = data;

  g_clear_pointer (&draft->bookmark, gb_tab_state_free);
  g_free (draft);
}

static void
on_accepted (GbBookmarksPane *self, const char *response, GtkWindow *dialog)
{
  Draft *draft = g_object_get_data (G_OBJECT (dialog), DRAFT_KEY);
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (draft->name)));
  g_autofree char *note = NULL;
  g_autoptr (GError) error = NULL;

  if (draft->bookmark == NULL)
    return;
  g_object_get (draft->note, "text", &note, NULL);
  gb_bookmark_set_texts (draft->bookmark, *name != '\0' ? name : _ ("Bookmark"), g_strstrip (note));
  gb_bookmarks_put (&self->list, gb_workspace_get_saved_work (self->workspace),
                    g_steal_pointer (&draft->bookmark), &error);
  fill (self);
  g_signal_emit (self, added_signal, 0);
  if (error != NULL)
    gb_tell_error (self, _ ("Could Not Save the Bookmarks"), error->message);
}

static void
add_field (GtkWidget *form, const char *title, GtkWidget *shown, GtkWidget *control)
{
  gb_ui_add (form, gb_ui_new_label (title, "caption-heading"));
  gb_ui_add (form, shown);
  gb_ui_set_name (control, title);
}

void
gb_bookmarks_pane_edit (GbBookmarksPane *self, GbBookmark *bookmark, GtkWindow *window)
{
  g_autofree char *place = gb_bookmark_describe_place (bookmark);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (window, _ ("Bookmark"), place));
  GtkWidget *form = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 6, NULL);
  GtkWidget *name = g_object_new (GTK_TYPE_ENTRY, "text", gb_bookmark_get_name (bookmark),
                                  "activates-default", TRUE, "width-chars", 40, NULL);
  GtkWidget *note =
    g_object_new (GTK_TYPE_TEXT_VIEW, "wrap-mode", GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE, "left-margin", 8,
                  "right-margin", 8, "top-margin", 6, "bottom-margin", 6, NULL);
  const Draft draft = { bookmark, GTK_EDITABLE (name), gtk_text_view_get_buffer (GTK_TEXT_VIEW (note)) };

  gtk_text_buffer_set_text (draft.note, gb_bookmark_get_note (bookmark), -1);
  add_field (form, _ ("Name"), name, name);
  add_field (form, _ ("Note"),
             g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", note, "has-frame", TRUE, "min-content-height",
                           110, NULL),
             note);
  adw_message_dialog_set_extra_child (dialog, form);
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "accept", _ ("_Save"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "accept");
  g_object_set_data_full (G_OBJECT (dialog), DRAFT_KEY, g_memdup2 (&draft, sizeof draft), free_draft);
  gb_signal_follow (dialog, "response::accept", on_accepted, self);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (name);
}

const GbProfile *
gb_bookmarks_pane_get_list (GbBookmarksPane *self)
{
  return self->list;
}

GtkWidget *
gb_bookmarks_pane_get_content (GbBookmarksPane *self)
{
  return GTK_WIDGET (self->rows);
}

static gboolean
gb_bookmarks_pane_grab_focus (GtkWidget *widget)
{
  GtkListBoxRow *first = gtk_list_box_get_row_at_index (GB_BOOKMARKS_PANE (widget)->rows, 0);

  return gtk_widget_grab_focus (first != NULL ? GTK_WIDGET (first) : GB_BOOKMARKS_PANE (widget)->add_button);
}

static void
gb_bookmarks_pane_finalize (GObject *object)
{
  gb_profile_free (GB_BOOKMARKS_PANE (object)->list);
  g_object_unref (GB_BOOKMARKS_PANE (object)->workspace);
  G_OBJECT_CLASS (gb_bookmarks_pane_parent_class)->finalize (object);
}

static void
gb_bookmarks_pane_class_init (GbBookmarksPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_bookmarks_pane_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_bookmarks_pane_grab_focus;
  added_signal = gb_signal_new ("added", klass);
}

static void
gb_bookmarks_pane_init (GbBookmarksPane *self)
{
  GtkWidget *hint =
    gb_ui_new_paragraph (_ ("Select a time or a row, and add a bookmark to come back to it."), "dim-label");

  g_object_set (hint, "margin-start", 8, "margin-end", 8, "margin-top", 6, NULL);
  self->rows =
    g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "show-separators", TRUE, NULL);
  gtk_list_box_set_placeholder (self->rows, hint);
  gb_ui_set_name (GTK_WIDGET (self->rows), _ ("Bookmarks"));
  gb_ui_add (self, gb_ui_new_list_scroller (GTK_WIDGET (self->rows)));
  gb_ui_add (self, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  self->add_button =
    gb_ui_add (self, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Add Bookmark…"), "action-name",
                                   "win.add-bookmark", "has-frame", FALSE, NULL));
  gb_signal_follow (self->rows, "row-activated", on_row_activated, self);
}

GbBookmarksPane *
gb_bookmarks_pane_new (GbWorkspace *workspace, GBytes *packaged)
{
  GbBookmarksPane *self =
    g_object_new (GB_TYPE_BOOKMARKS_PANE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  g_autoptr (GError) error = NULL;

  self->workspace = g_object_ref (workspace);
  self->list = gb_bookmarks_load (gb_workspace_get_saved_work (workspace), packaged, &error);
  if (error != NULL)
    gb_workspace_add_note (workspace, GB_SEVERITY_WARNING, _ ("Bookmarks"), error->message);
  gb_signal_follow (workspace, "tabs-changed", show_times, self);
  fill (self);
  return self;
}
