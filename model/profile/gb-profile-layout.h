#pragma once

#include "model/profile/gb-profile.h"

/* Removes from @profile all that is about one recording: times, rows, answers, and the conditions that name
 * an id, an address or a moment. Its tabs, graphs, columns and other conditions stay. */
void gb_profile_keep_layout (GbProfile *profile);

/* Drops only the graphs that answer a question about one recording, such as a thread's wait chain, and the
 * tabs that this leaves empty. The filters of the others lose their ids. */
void gb_profile_fit_any_trace (GbProfile *profile);
/* In the filter, a process becomes its program. The conditions that name any other id of one recording go,
 * and are added to @dropped, which may be NULL, with commas between them. */
void gb_preset_drop_ids (GbPreset *preset, const GbTable *table, GString *dropped);
