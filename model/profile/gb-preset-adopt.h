/* Fits a preset from the library to a graph that has a parameters. */
#pragma once

#include "model/profile/gb-preset.h"

/* A copy of @preset about @parameters, which may be NULL; but where @table's parameters suit any trace, a
 * preset that has its own keeps it. A preset with no columns gets all that the table stores for that
 * parameters. */
GbPreset *gb_preset_adopt (const GbPreset *preset, const GbTable *table, const char *parameters);
