/* Fits a preset from the library to a graph that has a subject. */
#pragma once

#include "model/profile/gb-preset.h"

/* A copy of @preset about @subject, which may be NULL; but where @table's subjects suit any trace, a preset
 * that has its own keeps it. A preset with no columns gets all that the table stores for that subject. */
GbPreset *gb_preset_adopt (const GbPreset *preset, const GbTable *table, const char *subject);
