#pragma once

#include "model/view/gb-view.h"

/* What the user opened or switched on is kept by path, which means nothing in another trace or to WPA.
 * These two write it into @preset's queries, which name the rows by their keys. */
void gb_bake_expansion (GbPreset *preset, const GbView *view);
void gb_bake_series (GbPreset *preset, const GbView *view);
