/* An entry for a query, which completes column names and points at a fault.
 * Signals: "activate" on Enter, and "edited"; both only while the query is valid. */
#pragma once

#include "model/profile/gb-plan.h"
#include "model/query/gb-query.h"
#include "model/session/gb-graph.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_QUERY_ENTRY (gb_query_entry_get_type ())
G_DECLARE_FINAL_TYPE (GbQueryEntry, gb_query_entry, GB, QUERY_ENTRY, GtkBox)

GbQueryEntry *gb_query_entry_new (const GbTable *table, GbQueryTarget target, const char *name,
                                  const char *example);
/* Queries may then name the columns that only the plan's table, or its preset, has. */
void gb_query_entry_set_plan (GbQueryEntry *self, GbPlan *plan);
/* From now on it completes values too, with those of @graph. */
void gb_query_entry_offer_values (GbQueryEntry *self, GbGraph *graph);
/* As gb_query_spell_out() writes it; NULL if it is blank. */
char *gb_query_entry_spell_out (GbQueryEntry *self);
/* Emits nothing. @text may be NULL. */
void gb_query_entry_set_text (GbQueryEntry *self, const char *text);
/* NULL if it is blank. */
const char *gb_query_entry_get_text (GbQueryEntry *self);
/* If the query has a fault, shows it and puts the cursor there. */
gboolean gb_query_entry_check (GbQueryEntry *self);
