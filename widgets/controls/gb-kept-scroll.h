#pragma once

#include <gtk/gtk.h>

/* Scrolls @adjustment to *@offset once its content reaches that far, and from then on keeps its value there.
 * @offset lies in the GObject @owner. */
void gb_kept_scroll_bind (GtkAdjustment *adjustment, gpointer owner, gint32 *offset);
