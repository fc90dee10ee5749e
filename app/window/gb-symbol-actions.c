/* The Symbols button of the header bar, and the actions of its menu. */
#include "app/window/gb-symbol-dialog.h"
#include "app/window/gb-symbol-page.h"
#include "app/window/gb-workspace-view-private.h"

#define TOAST_TIMEOUT_S 6

static GtkWindow *
get_window (gpointer view)
{
  return GTK_WINDOW (gtk_widget_get_root (view));
}

static void
on_load (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_symbol_session_load (GB_WORKSPACE_VIEW (view)->symbols);
}

static void
on_stop (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  gb_symbol_session_stop (GB_WORKSPACE_VIEW (view)->symbols);
}

static void
on_show (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  GbWorkspaceView *self = view;

  if (self->symbol_page == NULL)
    g_set_weak_pointer (&self->symbol_page, gb_symbol_page_new (get_window (self), self->symbols));
  gtk_window_present (self->symbol_page);
}

/* The button has its own action, which is never disabled, as a disabled button loses the focus. */
static void
on_button (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  if (gb_symbol_session_is_loading (GB_WORKSPACE_VIEW (view)->symbols))
    on_show (action, parameter, view);
  else
    on_load (action, parameter, view);
}

static void
on_configure (GSimpleAction *action, GVariant *page, gpointer view)
{
  gb_symbol_dialog_show (get_window (view), GB_WORKSPACE_VIEW (view)->symbols,
                         g_variant_get_string (page, NULL));
}

static void
enable_actions (GbWorkspaceView *self)
{
  gb_ui_enable (self->actions, "load-symbols", !gb_symbol_session_is_loading (self->symbols));
  gb_ui_enable (self->actions, "stop-symbols", gb_symbol_session_is_loading (self->symbols));
}

static void
announce_end (GbWorkspaceView *self)
{
  const GPtrArray *modules = gb_symbol_session_get_modules (self->symbols);
  GtkWidget *overlay = gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_TOAST_OVERLAY);

  if (modules == NULL || overlay == NULL || self->symbol_page != NULL)
    return;

  g_autofree char *summary = gb_code_modules_summarize (modules);

  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay),
                               g_object_new (ADW_TYPE_TOAST, "title", summary, "timeout", TOAST_TIMEOUT_S,
                                             "priority", ADW_TOAST_PRIORITY_HIGH, "button-label",
                                             _ ("_Details"), "action-name", "win.show-symbols", NULL));
}

void
gb_workspace_view_add_symbol_actions (GbWorkspaceView *self)
{
  static const GActionEntry entries[] = {
    { "load-symbols", on_load },
    { "stop-symbols", on_stop },
    { "show-symbols", on_show },
    { "load-or-show-symbols", on_button },
    { "configure-symbols", on_configure, "s" },
  };

  self->symbols = gb_symbol_session_new (self->workspace);
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
  gb_signal_follow (self->symbols, "changed", enable_actions, self);
  gb_signal_follow (self->symbols, "finished", announce_end, self);
  enable_actions (self);
}

void
gb_workspace_view_end_symbols (GbWorkspaceView *self)
{
  if (self->symbols == NULL)
    return;
  g_signal_handlers_disconnect_by_data (self->symbols, self);
  gb_symbol_session_stop (self->symbols);
  if (self->symbol_page != NULL)
    gtk_window_destroy (self->symbol_page);
  g_clear_weak_pointer (&self->symbol_page);
  g_clear_object (&self->symbols);
}

static void
update_button (AdwSplitButton *button, GbSymbolSession *session)
{
  gboolean is_loading = gb_symbol_session_is_loading (session);
  GtkWidget *spinner = gtk_widget_get_first_child (adw_split_button_get_child (button));
  g_autofree char *progress =
    g_strdup_printf (_ ("Symbols %d%%"), (int) (100 * gb_symbol_session_get_fraction (session)));

  g_object_set (spinner, "visible", is_loading, "spinning", is_loading, NULL);
  gtk_label_set_text_with_mnemonic (GTK_LABEL (gtk_widget_get_next_sibling (spinner)),
                                    is_loading ? progress : _ ("Load _Symbols"));
  gtk_widget_set_tooltip_text (GTK_WIDGET (button), is_loading
                                                      ? _ ("Show the Progress")
                                                      : _ ("Find the Names of Functions (Ctrl+Shift+L)"));
}

GtkWidget *
gb_workspace_view_make_symbol_button (GbWorkspaceView *self)
{
  GtkWidget *content = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, "symbol-button");
  AdwSplitButton *button = g_object_new (
    ADW_TYPE_SPLIT_BUTTON, "child", content, "menu-model", gb_ui_get_menu ("symbols"), "dropdown-tooltip",
    _ ("Symbols and Stack Tags"), "action-name", "win.load-or-show-symbols", NULL);

  for (GtkWidget *part = gtk_widget_get_first_child (GTK_WIDGET (button)); part != NULL;
       part = gtk_widget_get_next_sibling (part))
    gtk_widget_set_focus_on_click (part, FALSE);
  gb_ui_add (content, gtk_spinner_new ());
  gtk_widget_add_css_class (gb_ui_add (content, gtk_label_new (NULL)), "numeric");
  gb_signal_follow (self->symbols, "changed", update_button, button);
  update_button (button, self->symbols);
  return GTK_WIDGET (button);
}
