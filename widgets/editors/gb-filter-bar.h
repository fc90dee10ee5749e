/* Shows a graph's filter whenever it has one, a chip for each condition, and takes new conditions. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_FILTER_BAR (gb_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (GbFilterBar, gb_filter_bar, GB, FILTER_BAR, GtkBox)

/* @graph must outlive it. */
GtkWidget *gb_filter_bar_new (GbGraph *graph);
void gb_filter_bar_ask (GbFilterBar *self);
