/* A named place in a trace, with a note. It is a copy of a tab, so it outlives that tab and any edit of it.
 * The copy's title is the name, and its element has the note and the place. A list of them is a GbProfile. */
#pragma once

#include "model/session/gb-workspace.h"

typedef GbTabState GbBookmark;

/* Of the selected time, or else the visible one, and of the selected row of @graph, which may be NULL. */
GbBookmark *gb_bookmark_new (GbTab *tab, GbGraph *graph);
void gb_bookmark_set_texts (GbBookmark *bookmark, const char *name, const char *note);
/* Its times are those of one file: that of its row, or else the one that sets time zero. If that file lies
 * elsewhere in @trace than it did, they move with it. */
void gb_bookmark_follow_file (GbBookmark *bookmark, const GbTrace *trace);
/* These two give "" for none. */
const char *gb_bookmark_get_name (const GbBookmark *bookmark);
const char *gb_bookmark_get_note (const GbBookmark *bookmark);
/* The selected time, or else that of the row, or else the visible one. GB_NO_RANGE for the whole trace. */
GbRange gb_bookmark_get_time (const GbBookmark *bookmark);
/* Its time and its row, on one line. */
char *gb_bookmark_describe_place (const GbBookmark *bookmark);
/* Shows it in its tab. If that is gone, or its graph has changed, the copy opens as a new tab. */
void gb_bookmark_visit (const GbBookmark *bookmark, GbWorkspace *workspace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbBookmark, gb_tab_state_free)
