/* Measures the room that each column of a view needs. */
#pragma once

#include "model/session/gb-view.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/table/gb-columns.h"

/* A GbColumnNeeds for each field, in the font of @widget. */
GArray *gb_column_needs_measure (GtkWidget *widget, const GbView *view);
