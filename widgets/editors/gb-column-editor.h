/* The View Editor's list of a preset's columns and bars, and of the columns that can be added. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_COLUMN_EDITOR (gb_column_editor_get_type ())
G_DECLARE_FINAL_TYPE (GbColumnEditor, gb_column_editor, GB, COLUMN_EDITOR, GtkBox)

GtkWidget *gb_column_editor_new (GbGraph *graph);
