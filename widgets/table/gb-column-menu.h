#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

/* The menu of a column's header. With a NULL @field it only chooses columns. */
void gb_column_menu_pop_up (GtkWidget *header, GbGraph *graph, const GbField *field, double x, double y);
