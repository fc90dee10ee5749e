/* Panes around a centre. Each can be resized, moved to another edge and hidden. Signal: "rearranged", by the
 * user. */
#pragma once

#include "widgets/controls/gb-ui.h"

#define GB_TYPE_DOCK (gb_dock_get_type ())
G_DECLARE_FINAL_TYPE (GbDock, gb_dock, GB, DOCK, AdwBin)

typedef enum
{
  GB_EDGE_LEFT,
  GB_EDGE_RIGHT,
  GB_EDGE_BOTTOM,
  GB_N_EDGES
} GbEdge;

/* @top lies over the centre and the right edge, so it keeps its width while the panes there come and go. */
GbDock *gb_dock_new (GtkWidget *top, GtkWidget *centre);
/* Adds the action "show-<id>" to @actions. @id must be static. Panes show after gb_dock_load(). */
void gb_dock_add (GbDock *self, const char *id, const char *title, GtkWidget *content, GbEdge edge,
                  gboolean shown, GActionMap *actions);
/* From now on the pane takes only the height that @list needs in its scrolled window, if others come below
 * it. Call it again when that has changed. */
void gb_dock_fit (GbDock *self, const char *id, GtkWidget *list);

void gb_dock_show (GbDock *self, const char *id, gboolean shown);
/* Shows or hides the pane without saving that, and only if the user has never shown, hidden or moved it.
 * Returns whether it is as suggested. */
gboolean gb_dock_suggest (GbDock *self, const char *id, gboolean shown);
/* Shows the pane in any case, and saves that only if the user had hidden it. */
void gb_dock_reveal (GbDock *self, const char *id);
/* The ids of the shown panes, with spaces between them. */
char *gb_dock_list_shown (GbDock *self);
/* Shows just the panes of such a list, without saving that. Suggestions are then ignored until the release.
 */
void gb_dock_hold (GbDock *self, const char *ids);
void gb_dock_release (GbDock *self);
gboolean gb_dock_is_shown (GbDock *self, const char *id);

void gb_dock_load (GbDock *self, GKeyFile *settings);
void gb_dock_save (GbDock *self, GKeyFile *settings);
