#include "widgets/controls/gb-names.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "model/base/gb-text.h"

#define BORROWS_NAME "gb-borrows-name"

static void borrow_name (GtkWidget *widget);

static void
follow (GtkWidget *source, const char *signal, GtkWidget *widget)
{
  if (g_signal_handler_find (source, G_SIGNAL_MATCH_FUNC | G_SIGNAL_MATCH_DATA, 0, 0, NULL, borrow_name,
                             widget) == 0)
    g_signal_connect_object (source, signal, G_CALLBACK (borrow_name), widget, G_CONNECT_SWAPPED);
}

/* Skips the controls inside a row, which have names of their own. */
static void
gather_labels (GtkWidget *parent, GtkWidget *widget, GString *name)
{
  for (GtkWidget *child = gtk_widget_get_first_child (parent); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LABEL (child))
      {
        const char *text = gtk_label_get_text (GTK_LABEL (child));

        follow (child, "notify::label", widget);
        if (gtk_widget_get_visible (child) && *text != '\0')
          g_string_append_printf (name, "%s%s", name->len > 0 ? ", " : "", text);
      }
    else if (gtk_widget_get_visible (child) && gtk_widget_get_child_visible (child) &&
             !GTK_IS_POPOVER (child) &&
             !(GTK_IS_LIST_BOX_ROW (widget) && (GTK_IS_BUTTON (child) || GTK_IS_DROP_DOWN (child))))
      gather_labels (child, widget, name);
}

static const char *
find_tooltip (GtkWidget *widget)
{
  /* The button that shows is inside the one that has the tooltip. */
  if (gtk_widget_get_tooltip_text (widget) == NULL && GTK_IS_BUTTON (widget))
    widget = gtk_widget_get_parent (widget);
  return widget != NULL ? gtk_widget_get_tooltip_text (widget) : NULL;
}

/* That of its group of rows, or else of its window. */
static const char *
find_title (GtkWidget *widget)
{
  gpointer group = gtk_widget_get_ancestor (widget, ADW_TYPE_PREFERENCES_GROUP);
  gpointer window = gtk_widget_get_ancestor (widget, GTK_TYPE_WINDOW);
  const char *title = group != NULL ? adw_preferences_group_get_title (group) : NULL;

  if (gb_text_is_empty (title) && window != NULL)
    title = gtk_window_get_title (window);
  return title != NULL ? title : "";
}

static void
borrow_name (GtkWidget *widget)
{
  g_autoptr (GString) name = g_string_new (NULL);

  if (g_object_get_data (G_OBJECT (widget), BORROWS_NAME) == NULL)
    return;
  if (GTK_IS_PANED (widget))
    g_string_assign (name, _ ("Divider between panes"));
  else if (GTK_IS_SEARCH_ENTRY (widget))
    g_string_assign (name, _ ("Search"));
  else if (GTK_IS_LIST_BOX (widget) || GTK_IS_TEXT_VIEW (widget))
    g_string_assign (name, find_title (widget));
  else
    gather_labels (widget, widget, name);
  if (name->len == 0 && find_tooltip (widget) != NULL)
    g_string_assign (name, find_tooltip (widget));
  if (name->len > 0)
    gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name->str, -1);
}

static gboolean
is_control (GtkWidget *widget)
{
  if (GTK_IS_SCROLLED_WINDOW (widget) || GTK_IS_LABEL (widget))
    return FALSE;
  return gtk_widget_get_focusable (widget) || GTK_IS_BUTTON (widget) || GTK_IS_MENU_BUTTON (widget) ||
         GTK_IS_LIST_BOX_ROW (widget) || GTK_IS_SEARCH_ENTRY (widget);
}

static void
ensure_name (GtkWidget *widget)
{
  if (!is_control (widget))
    return;

  /* Such a button is labelled by its icon, which reads "GtkImage", and such a list by a title that it may
   * lack. */
  if ((GTK_IS_BUTTON (widget) && gtk_button_get_icon_name (GTK_BUTTON (widget)) != NULL) ||
      (GTK_IS_LIST_BOX (widget) && gtk_widget_get_ancestor (widget, ADW_TYPE_PREFERENCES_GROUP) != NULL))
    gtk_accessible_reset_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);

  /* GTK has no other way to ask. */
  gboolean has_label =
    gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL);
  gboolean is_labelled =
    gtk_test_accessible_has_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);

  /* With both, a button would read "_Open Open". */
  if (has_label && is_labelled && GTK_IS_BUTTON (widget) &&
      gtk_button_get_label (GTK_BUTTON (widget)) != NULL &&
      gtk_button_get_use_underline (GTK_BUTTON (widget)))
    gtk_accessible_reset_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL);
  if (!has_label && !is_labelled)
    {
      g_object_set_data (G_OBJECT (widget), BORROWS_NAME, widget);
      follow (widget, "notify::tooltip-text", widget);
    }
  borrow_name (widget);
}

static void
ensure_names_below (GtkWidget *widget)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      ensure_name (child);
      ensure_names_below (child);
    }
}

static gboolean
on_map (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer user_data)
{
  GtkWidget *widget = g_value_get_object (&values[0]);

  ensure_name (widget);
  /* A screen reader also meets the pages of a dialog that have not been shown yet. */
  if (GTK_IS_WINDOW (widget))
    ensure_names_below (widget);
  return TRUE;
}

void
gb_names_install (void)
{
  g_type_class_ref (GTK_TYPE_WIDGET);
  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, on_map, NULL, NULL);
}

void
gb_names_leave_alone (GtkWidget *widget)
{
  g_object_set_data (G_OBJECT (widget), BORROWS_NAME, NULL);
}
