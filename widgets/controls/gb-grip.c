#include "widgets/controls/gb-grip.h"

#define KEY_STEP 20
#define MOST_HEIGHT 3000

typedef struct
{
  GtkWidget *target;
  int least_height;
  GbResizedFunc resized;
  gpointer user_data;
  gboolean has_moved;
} Grip;

static void
set_height (Grip *grip, double height)
{
  gtk_widget_set_size_request (grip->target, -1, (int) CLAMP (height, grip->least_height, MOST_HEIGHT));
}

static void
on_drag_update (GtkGestureDrag *gesture, double dx, double dy, Grip *grip)
{
  /* The grip moves with the pointer, so the offset counts from where it is now. */
  set_height (grip, gtk_widget_get_allocated_height (grip->target) + dy);
  grip->has_moved = TRUE;
}

static void
on_drag_end (GtkGestureDrag *gesture, double dx, double dy, Grip *grip)
{
  if (grip->has_moved)
    grip->resized (grip->user_data);
  grip->has_moved = FALSE;
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state, Grip *grip)
{
  if (keyval != GDK_KEY_Up && keyval != GDK_KEY_Down)
    return FALSE;
  set_height (grip,
              gtk_widget_get_allocated_height (grip->target) + (keyval == GDK_KEY_Up ? -KEY_STEP : KEY_STEP));
  grip->resized (grip->user_data);
  return TRUE;
}

GtkWidget *
gb_grip_new (GtkWidget *target, int least_height, const char *name, GbResizedFunc resized, gpointer user_data)
{
  GtkWidget *widget = g_object_new (ADW_TYPE_BIN, "css-name", "grip", "accessible-role",
                                    GTK_ACCESSIBLE_ROLE_SEPARATOR, "focusable", TRUE, NULL);
  Grip *grip = g_new (Grip, 1);

  *grip = (Grip){ target, least_height, resized, user_data };
  g_object_set_data_full (G_OBJECT (widget), "grip", grip, g_free);
  gtk_widget_set_cursor_from_name (widget, "row-resize");
  gb_ui_set_name (widget, name);
  g_signal_connect (
    gb_ui_listen (widget, gtk_gesture_drag_new (), "drag-update", G_CALLBACK (on_drag_update), grip),
    "drag-end", G_CALLBACK (on_drag_end), grip);
  gb_ui_listen (widget, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), grip);
  return widget;
}
