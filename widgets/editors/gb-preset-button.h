/* Names a graph's preset, marks it if it was changed, and has the menu to switch, save, rename and delete
 * presets. */
#pragma once

#include "model/session/gb-workspace.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_PRESET_BUTTON (gb_preset_button_get_type ())
G_DECLARE_FINAL_TYPE (GbPresetButton, gb_preset_button, GB, PRESET_BUTTON, AdwBin)

/* The arguments must outlive it. */
GtkWidget *gb_preset_button_new (GbWorkspace *workspace, GbGraph *graph);
void gb_preset_button_pop_up (GbPresetButton *self);
/* Saves the changes to a preset of the user's; asks for a name for any other. */
void gb_preset_button_save (GbPresetButton *self);
