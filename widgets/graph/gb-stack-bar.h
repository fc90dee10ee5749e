/* Says how a graph's stacks are shown (inverted, callers or callees), with a way back to plain stacks. */
#pragma once

#include <gtk/gtk.h>

#include "model/session/gb-graph.h"

#define GB_TYPE_STACK_BAR (gb_stack_bar_get_type ())
G_DECLARE_FINAL_TYPE (GbStackBar, gb_stack_bar, GB, STACK_BAR, GtkBox)

GtkWidget *gb_stack_bar_new (GbGraph *graph);
