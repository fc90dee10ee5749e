#include "widgets/controls/gb-kept-scroll.h"

#define DATA_KEY "gb-kept-scroll"

typedef struct
{
  GtkAdjustment *adjustment;
  GObject *owner;
  gint32 *offset;
  gboolean is_wanted; /* the saved offset is still to be reached */
  gboolean has_tried; /* so any other scrolling is the user's */
  guint source;
} Binding;

static void
free_binding (gpointer data)
{
  Binding *binding = data;

  g_clear_handle_id (&binding->source, g_source_remove);
  g_object_unref (binding->owner);
  g_free (binding);
}

static void
scroll (gpointer data)
{
  Binding *binding = data;

  binding->source = 0;
  if (!binding->is_wanted)
    return;
  binding->has_tried = FALSE;
  gtk_adjustment_set_value (binding->adjustment, *binding->offset);
  binding->has_tried = gtk_adjustment_get_value (binding->adjustment) > 0;
  binding->is_wanted = gtk_adjustment_get_value (binding->adjustment) < *binding->offset;
}

/* Deferred, as this comes in the middle of a layout. */
static void
on_changed (GtkAdjustment *adjustment, Binding *binding)
{
  if (binding->is_wanted && binding->source == 0 && gtk_adjustment_get_page_size (adjustment) > 0)
    binding->source = g_idle_add_once (scroll, binding);
}

static void
on_scrolled (GtkAdjustment *adjustment, Binding *binding)
{
  binding->is_wanted = binding->is_wanted && !binding->has_tried;
  if (!binding->is_wanted)
    *binding->offset = (gint32) gtk_adjustment_get_value (adjustment);
}

void
gb_kept_scroll_bind (GtkAdjustment *adjustment, gpointer owner, gint32 *offset)
{
  Binding *binding = g_new0 (Binding, 1);

  binding->adjustment = adjustment;
  binding->owner = g_object_ref (owner);
  binding->offset = offset;
  binding->is_wanted = *offset > 0;
  g_object_set_data_full (G_OBJECT (adjustment), DATA_KEY, binding, free_binding);
  g_signal_connect (adjustment, "changed", G_CALLBACK (on_changed), binding);
  g_signal_connect (adjustment, "value-changed", G_CALLBACK (on_scrolled), binding);
}
