#pragma once

#include "model/session/gb-view.h"

/* What the user opened or switched on is kept by path, which means nothing in another trace or to WPA.
 * These two write it into @preset's queries, which name the rows by their keys. */
void gb_expansion_to_query (GbPreset *preset, const GbView *view);
void gb_series_to_query (GbPreset *preset, const GbView *view);
