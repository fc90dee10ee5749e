/* The text of a table's cell in the window. Goldbar's own presets show short numbers there. */
#pragma once

#include "model/session/gb-view.h"

/* Whether the numbers of @field lose digits. */
gboolean gb_cell_text_is_short (const GbView *view, guint field);
/* Whether the numbers of @field get the unit that suits them, and not that of their preset. */
gboolean gb_cell_text_chooses_unit (const GbView *view, guint field);
/* As gb_line_append_cell(), but a short duration or size has about three digits and its unit: "1,068 ms". */
void gb_cell_text_append (GString *out, const GbView *view, const GbLine *line, guint field);

/* For such a column that adds up, sets @out to a text that is as long as its cells get. */
void gb_cell_text_write_longest (GString *out, const GbView *view, guint field);
/* "93% Idle": the part of the total that is in idle rows, which come last; NULL if there is next to none. */
char *gb_cell_text_describe_idle_share (const GbView *view);
/* Sets @out to the label of the total, with that share. */
void gb_cell_text_write_total (GString *out, const GbView *view);
