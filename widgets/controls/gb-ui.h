/* Small things that all the widgets use. */
#pragma once

#include <adwaita.h>
#include <glib/gi18n.h>

#include "model/base/gb-signal.h"
#include "widgets/paint/gb-pen.h"

#define GB_UI_RESOURCES "/org/goldbar/Goldbar/"

/* Loads the style sheet and icons. Once, after GTK is up. */
void gb_ui_init (void);

GbTheme gb_ui_get_theme (void);
GdkRGBA gb_ui_to_rgba (GbColor color, double alpha);
void gb_ui_fill (GtkSnapshot *snapshot, GbColor color, double alpha, double x, double y, double width,
                 double height);
/* Draws the focus ring, for a part of a widget that draws itself. */
void gb_ui_draw_focus (GtkSnapshot *snapshot, double x, double width, double height);
/* Calls @func (@object) when the style turns light or dark, or its contrast changes. */
void gb_ui_follow_theme (GCallback func, gpointer object);

/* A flat button. @action may be NULL. */
GtkWidget *gb_ui_new_button (const char *icon, const char *tooltip, const char *action);
GtkWidget *gb_ui_new_menu_button (const char *icon, const char *tooltip, GMenuModel *menu);
/* Left-aligned. @style has style classes, with spaces between them; either may be NULL. */
GtkWidget *gb_ui_new_label (const char *text, const char *style);
GtkWidget *gb_ui_new_paragraph (const char *text, const char *style);
GtkWidget *gb_ui_new_box (GtkOrientation orientation, int spacing, const char *style);
/* Scrolls @child up and down, following the focus, and takes all the room that it can get. If @child has no
 * control it takes the focus itself: were it not focusable, GTK 4.8 would stop Tab there for good. */
GtkWidget *gb_ui_new_scroller (GtkWidget *child);
/* The same, with a scrollbar that shows whenever there is more. */
GtkWidget *gb_ui_new_list_scroller (GtkWidget *child);
/* Appends @child to a GtkBox, and returns it. */
GtkWidget *gb_ui_add (gpointer box, GtkWidget *child);
void gb_ui_empty_box (GtkWidget *box);
void gb_ui_set_name (GtkWidget *widget, const char *accessible_name);
/* Tells screen readers where the keyboard is inside @widget. It becomes the widget's description, as GTK 4.8
 * sends no event when an active descendant changes. */
void gb_ui_announce (GtkWidget *widget, const char *text);

/* Inserts a group of actions on @widget, and returns it, borrowed. */
GActionMap *gb_ui_add_actions (GtkWidget *widget, const char *prefix, const GActionEntry *entries,
                               gsize n_entries);
void gb_ui_enable (GActionMap *actions, const char *name, gboolean enabled);
void gb_ui_set_state (GActionMap *actions, const char *name, GVariant *state);

/* A menu of menus.ui, borrowed. */
GMenuModel *gb_ui_get_menu (const char *id);
/* @label is shown as it is: an underscore in it is no mnemonic. */
void gb_ui_append_item (GMenu *menu, const char *label, const char *action, GVariant *target);
/* Opens @menu at a point of @widget. @actions, which may be NULL, are known to it as "menu". */
void gb_ui_pop_up (GtkWidget *widget, GMenuModel *menu, GActionGroup *actions, double x, double y);
gboolean gb_ui_is_menu_key (guint keyval, GdkModifierType state);

/* Adds @controller to @widget, with @callback for @signal, and returns it. */
gpointer gb_ui_listen (gpointer widget, gpointer controller, const char *signal, GCallback callback,
                       gpointer user_data);
