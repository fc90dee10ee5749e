#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_FIND_BAR (gb_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (GbFindBar, gb_find_bar, GB, FIND_BAR, GtkBox)

/* @graph must outlive it. */
GtkWidget *gb_find_bar_new (GbGraph *graph);
void gb_find_bar_open (GbFindBar *self);
/* Opens the bar if there is nothing to search for. */
void gb_find_bar_step (GbFindBar *self, GbSearchStep step);
