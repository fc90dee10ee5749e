/* GTK 4.8 names a control for screen readers only if it has a plain label, and leaves parts of its own
 * widgets nameless. So each control that has no name when it is shown takes that of its labels, or else its
 * tooltip.
 */
#pragma once

#include <gtk/gtk.h>

void gb_names_install (void);
/* The widget is given a name of its own. */
void gb_names_leave_alone (GtkWidget *widget);
