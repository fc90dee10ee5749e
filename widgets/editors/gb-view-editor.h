/* A window that edits one graph's preset. Every change shows in the graph at once. */
#pragma once

#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_VIEW_EDITOR (gb_view_editor_get_type ())
G_DECLARE_FINAL_TYPE (GbViewEditor, gb_view_editor, GB, VIEW_EDITOR, AdwWindow)

GtkWindow *gb_view_editor_new (GbGraph *graph, GtkWindow *parent);
