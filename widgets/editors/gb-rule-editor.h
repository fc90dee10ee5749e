/* The View Editor's list of a preset's rules of one kind: annotations, highlights or series' colors. */
#pragma once

#include "model/profile/gb-rules.h"
#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

/* Without a pause, each keystroke would be an undo step and a pass over the table. */
#define GB_TYPING_PAUSE_MS 400

#define GB_TYPE_RULE_EDITOR (gb_rule_editor_get_type ())
G_DECLARE_FINAL_TYPE (GbRuleEditor, gb_rule_editor, GB, RULE_EDITOR, GtkBox)

GtkWidget *gb_rule_editor_new (GbGraph *graph, GbRuleKind kind);
