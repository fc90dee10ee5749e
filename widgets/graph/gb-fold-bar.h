/* A chip for each fold of a graph's stacks, and a menu of more. */
#pragma once

#include <gtk/gtk.h>

#include "model/session/gb-graph.h"

GtkWidget *gb_fold_bar_new (GbGraph *graph);
