/* Names the thread and wait that are selected in a graph, with buttons to follow them. */
#pragma once

#include <gtk/gtk.h>

#include "model/session/gb-graph.h"

#define GB_TYPE_THREAD_BAR (gb_thread_bar_get_type ())
G_DECLARE_FINAL_TYPE (GbThreadBar, gb_thread_bar, GB, THREAD_BAR, GtkBox)

GtkWidget *gb_thread_bar_new (GbGraph *graph);
