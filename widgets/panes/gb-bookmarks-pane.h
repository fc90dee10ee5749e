/* Lists the bookmarks of a workspace's trace, and adds, edits and removes them. Signal: "added". */
#pragma once

#include "model/session/gb-bookmarks.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_BOOKMARKS_PANE (gb_bookmarks_pane_get_type ())
G_DECLARE_FINAL_TYPE (GbBookmarksPane, gb_bookmarks_pane, GB, BOOKMARKS_PANE, GtkBox)

/* @workspace must have been started. @packaged is as for gb_bookmarks_load(). */
GbBookmarksPane *gb_bookmarks_pane_new (GbWorkspace *workspace, GBytes *packaged);
const GbProfile *gb_bookmarks_pane_get_list (GbBookmarksPane *self);
/* Takes @bookmark, and saves it once the user has given its name and note. The pane may be hidden, so the
 * dialog belongs to @window. */
void gb_bookmarks_pane_edit (GbBookmarksPane *self, GbBookmark *bookmark, GtkWindow *window);

/* All that it scrolls through. */
GtkWidget *gb_bookmarks_pane_get_content (GbBookmarksPane *self);
