#pragma once

#include "model/profile/gb-profile.h"

/* Removes from @profile all that is about one recording: times, rows, answers, and the conditions that name
 * an id, an address or a moment. Its tabs, graphs, columns and other conditions stay. */
void gb_profile_keep_layout (GbProfile *profile);
