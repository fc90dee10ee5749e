#include "widgets/controls/gb-ui.h"

#include "model/base/gb-text.h"
#include "resources/gb-ui-resources.h"
#include "widgets/controls/gb-names.h"
#include "widgets/controls/gb-units.h"

/* With no compositor, as over plain X11, the strip beside a popover's arrow comes out black. */
static gboolean
drop_arrow (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer user_data)
{
  gpointer widget = g_value_get_object (&values[0]);

  if (GTK_IS_POPOVER (widget) && !gdk_display_is_composited (gtk_widget_get_display (widget)))
    gtk_popover_set_has_arrow (widget, FALSE);
  return TRUE;
}

void
gb_ui_init (void)
{
  g_autoptr (GtkCssProvider) style = gtk_css_provider_new ();

  /* Naming the resource links it in, and it registers itself. */
  gb_ui_get_resource ();
  gb_names_install ();
  g_signal_add_emission_hook (g_signal_lookup ("realize", GTK_TYPE_WIDGET), 0, drop_arrow, NULL, NULL);
  gtk_css_provider_load_from_resource (style, GB_UI_RESOURCES "ui/goldbar.css");
  gtk_style_context_add_provider_for_display (gdk_display_get_default (), GTK_STYLE_PROVIDER (style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  gtk_icon_theme_add_resource_path (gtk_icon_theme_get_for_display (gdk_display_get_default ()),
                                    GB_UI_RESOURCES "icons");
}

GbTheme
gb_ui_get_theme (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  gboolean is_dark = adw_style_manager_get_dark (style);

  return adw_style_manager_get_high_contrast (style) ? gb_theme_new_high_contrast (is_dark)
                                                     : gb_theme_new (is_dark);
}

GdkRGBA
gb_ui_to_rgba (GbColor color, double alpha)
{
  GbTheme theme = gb_ui_get_theme ();

  return (GdkRGBA){ (float) color.red, (float) color.green, (float) color.blue,
                    (float) gb_theme_adapt_alpha (&theme, color, alpha) };
}

void
gb_ui_fill (GtkSnapshot *snapshot, GbColor color, double alpha, double x, double y, double width,
            double height)
{
  GdkRGBA rgba = gb_ui_to_rgba (color, alpha);

  if (width > 0 && height > 0)
    gtk_snapshot_append_color (snapshot, &rgba,
                               &GRAPHENE_RECT_INIT ((float) x, (float) y, (float) width, (float) height));
}

void
gb_ui_draw_focus (GtkSnapshot *snapshot, double x, double width, double height)
{
  GbTheme theme = gb_ui_get_theme ();
  GdkRGBA color = gb_ui_to_rgba (theme.accent, theme.is_high_contrast ? 1 : 0.7);
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline,
                                   &GRAPHENE_RECT_INIT ((float) x, 0, (float) width, (float) height), 0);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ 2, 2, 2, 2 },
                              (GdkRGBA[]){ color, color, color, color });
}

void
gb_ui_follow_theme (GCallback func, gpointer object)
{
  gb_signal_follow (adw_style_manager_get_default (), "notify::dark", func, object);
  gb_signal_follow (adw_style_manager_get_default (), "notify::high-contrast", func, object);
}

void
gb_ui_set_name (GtkWidget *widget, const char *accessible_name)
{
  gb_names_leave_alone (widget);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, accessible_name,
                                  -1);
}

void
gb_ui_announce (GtkWidget *widget, const char *text)
{
  if (g_strcmp0 (g_object_get_data (G_OBJECT (widget), "announced"), text) == 0)
    return;
  g_object_set_data_full (G_OBJECT (widget), "announced", g_strdup (text), g_free);
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

static GtkWidget *
dress_button (GtkWidget *button, const char *tooltip)
{
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  /* For a visible widget GTK would ask the X server where the pointer is. */
  gtk_widget_set_visible (button, FALSE);
  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_widget_set_visible (button, TRUE);
  gtk_widget_set_focus_on_click (button, FALSE);
  gb_ui_set_name (button, tooltip);
  return button;
}

GtkWidget *
gb_ui_new_button (const char *icon, const char *tooltip, const char *action)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon);

  if (action != NULL)
    gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  return dress_button (button, tooltip);
}

static void
attach_menu (GtkMenuButton *button, gpointer menu)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_menu_model (button, menu);
}

GtkWidget *
gb_ui_new_menu_button (const char *icon, const char *tooltip, GMenuModel *menu)
{
  GtkMenuButton *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", icon, NULL);

  /* Most menus are never opened, and their widgets are slow to build. */
  if (menu != NULL)
    gtk_menu_button_set_create_popup_func (button, attach_menu, g_object_ref (menu), g_object_unref);
  return dress_button (GTK_WIDGET (button), tooltip);
}

GtkWidget *
gb_ui_new_label (const char *text, const char *style)
{
  GtkWidget *label =
    g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);

  g_auto (GStrv) classes = g_strsplit (style != NULL ? style : "", " ", -1);

  for (guint i = 0; classes[i] != NULL; i++)
    gtk_widget_add_css_class (label, classes[i]);
  return label;
}

GtkWidget *
gb_ui_new_paragraph (const char *text, const char *style)
{
  GtkWidget *label = gb_ui_new_label (text, style);

  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                NULL);
  gb_label_keep_units (GTK_LABEL (label));
  return label;
}

GtkWidget *
gb_ui_new_box (GtkOrientation orientation, int spacing, const char *style)
{
  GtkWidget *box = gtk_box_new (orientation, spacing);

  if (style != NULL)
    gtk_widget_add_css_class (box, style);
  return box;
}

GtkWidget *
gb_ui_new_scroller (GtkWidget *child)
{
  GtkWidget *viewport = g_object_new (GTK_TYPE_VIEWPORT, "child", child, "scroll-to-focus", TRUE, NULL);

  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hscrollbar-policy", GTK_POLICY_NEVER,
                       "hexpand", TRUE, "vexpand", TRUE, NULL);
}

GtkWidget *
gb_ui_new_list_scroller (GtkWidget *child)
{
  GtkWidget *scroller = gb_ui_new_scroller (child);

  gtk_scrolled_window_set_overlay_scrolling (GTK_SCROLLED_WINDOW (scroller), FALSE);
  return scroller;
}

GtkWidget *
gb_ui_add (gpointer box, GtkWidget *child)
{
  gtk_box_append (box, child);
  return child;
}

void
gb_ui_empty_box (GtkWidget *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (box)) != NULL;)
    if (GTK_IS_LIST_BOX (box))
      gtk_list_box_remove (GTK_LIST_BOX (box), child);
    else
      gtk_box_remove (GTK_BOX (box), child);
}

GActionMap *
gb_ui_add_actions (GtkWidget *widget, const char *prefix, const GActionEntry *entries, gsize n_entries)
{
  GSimpleActionGroup *group = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (group), entries, (int) n_entries, widget);
  gtk_widget_insert_action_group (widget, prefix, G_ACTION_GROUP (group));
  g_object_set_data_full (G_OBJECT (widget), prefix, group, g_object_unref);
  return G_ACTION_MAP (group);
}

void
gb_ui_enable (GActionMap *actions, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name)), enabled);
}

void
gb_ui_set_state (GActionMap *actions, const char *name, GVariant *state)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name)), state);
}

GMenuModel *
gb_ui_get_menu (const char *id)
{
  static GtkBuilder *menus;

  if (menus == NULL)
    menus = gtk_builder_new_from_resource (GB_UI_RESOURCES "ui/menus.ui");
  return G_MENU_MODEL (gtk_builder_get_object (menus, id));
}

void
gb_ui_append_item (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GString) literal = g_string_new (NULL);

  gb_text_append_printable (literal, label);
  g_string_replace (literal, "_", "__", 0);

  g_autoptr (GMenuItem) item = g_menu_item_new (literal->str, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static gboolean
remove_popover (gpointer popover)
{
  gtk_widget_unparent (popover);
  return G_SOURCE_REMOVE;
}

/* GTK would give the focus to the first widget in the popover's parent. */
static void
return_focus (GtkWidget *widget)
{
  if (gtk_widget_get_mapped (widget))
    gtk_root_set_focus (gtk_widget_get_root (widget), widget);
}

/* The chosen item is activated after the menu closes, and needs its parent's actions until then. */
static void
on_popover_closed (GtkPopover *popover, gpointer user_data)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, remove_popover, g_object_ref (popover), g_object_unref);
}

void
gb_ui_pop_up (GtkWidget *widget, GMenuModel *menu, GActionGroup *actions, double x, double y)
{
  /* A box lays out and frees a popover by itself; our own widgets would have to. */
  GtkWidget *parent = gtk_widget_get_ancestor (widget, GTK_TYPE_BOX);
  GtkWidget *popover = gtk_popover_menu_new_from_model (NULL);
  GtkWidget *focused = gtk_root_get_focus (gtk_widget_get_root (widget));

  gtk_widget_translate_coordinates (widget, parent, x, y, &x, &y);
  gtk_widget_set_parent (popover, parent);
  gtk_widget_insert_action_group (popover, "menu", actions);
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (popover), menu);
  /* Beside the pointer, a tall menu slides up to fit; below it, it would be cut. */
  gtk_popover_set_position (GTK_POPOVER (popover), GTK_POS_RIGHT);
  gtk_widget_set_valign (popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (popover), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (popover), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  g_signal_connect (popover, "closed", G_CALLBACK (on_popover_closed), NULL);
  if (focused != NULL)
    gb_signal_follow (popover, "closed", return_focus, focused);
  gtk_popover_popup (GTK_POPOVER (popover));
}

gboolean
gb_ui_is_menu_key (guint keyval, GdkModifierType state)
{
  return keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && state & GDK_SHIFT_MASK);
}

gpointer
gb_ui_listen (gpointer widget, gpointer controller, const char *signal, GCallback callback,
              gpointer user_data)
{
  g_signal_connect (controller, signal, callback, user_data);
  gtk_widget_add_controller (widget, controller);
  return controller;
}
