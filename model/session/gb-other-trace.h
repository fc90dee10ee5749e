/* What does not carry over when tabs go from one trace to another. */
#pragma once

#include "model/session/gb-workspace.h"

/* If @preset asks for the callers or callees of code that @trace lacks, makes it show whole stacks, and
 * returns the name of that code; else NULL. A function that symbols may still name is not lacking. */
const char *gb_preset_drop_absent_focus (GbPreset *preset, const GbTable *table, GbTrace *trace);

/* Names the tabs, graphs and conditions of @workspace that @saved lacks, with commas; NULL if it has all. */
char *gb_workspace_list_left_out (GbWorkspace *workspace, const GbProfile *saved);
