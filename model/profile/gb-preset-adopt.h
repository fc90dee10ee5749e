/* Fits a preset from the library to a graph that has parameters. */
#pragma once

#include "model/profile/gb-preset.h"

/* A copy of @preset with @parameters, which may be NULL. If @table's parameters suit any trace, a preset that
 * has its own keeps them. A preset with no columns gets all that the table stores for those parameters. */
GbPreset *gb_preset_adopt (const GbPreset *preset, const GbTable *table, const char *parameters);
