/* The View Editor's controls for the limit on a chart's series. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_LIMIT_EDITOR (gb_limit_editor_get_type ())
G_DECLARE_FINAL_TYPE (GbLimitEditor, gb_limit_editor, GB, LIMIT_EDITOR, GtkBox)

GtkWidget *gb_limit_editor_new (GbGraph *graph);
