/* A version 2 .wpaProfile: tabs of graphs, and further presets for the graphs' lists. docs/profiles.md has
 * the format. */
#pragma once

#include "model/profile/gb-preset.h"

#define GB_USUAL_GRAPH_HEIGHT 190
/* A table with this height has not been resized, and follows its rows. */
#define GB_USUAL_TABLE_HEIGHT 220

typedef enum
{
  GB_DISPLAY_BOTH,
  GB_DISPLAY_GRAPH,
  GB_DISPLAY_TABLE
} GbDisplay;

/* Flags. */
typedef enum
{
  GB_MARK_SELECTED = 1,
  GB_MARK_CURSOR = 2,
  GB_MARK_TABLE_TOP = 4, /* the first row in sight */
  GB_MARK_LEGEND_TOP = 8,
} GbSelectedMark;

typedef enum
{
  GB_OFFSET_TABLE_LEFT,
  GB_OFFSET_FLAME_TOP,
  GB_OFFSET_TIMELINE_TOP,
  GB_N_OFFSETS
} GbOffset;

typedef struct
{
  char *guid;
  GbPreset *preset; /* NULL for the table's first; with no columns, the one of that name */
  GbDisplay display;
  gint32 graph_height;
  gint32 table_height;
  gboolean is_minimized;
  gboolean is_maximized;
  /* The rest, down to the edits, is saved only to restore a trace's own tabs. */
  char *sought;                 /* the text in the open find bar; may be NULL */
  GbIdMap selected;             /* GbSelectedMarks */
  gint32 offsets[GB_N_OFFSETS]; /* how far each part is scrolled, in pixels */
  GbIdMap expansion;
  GbIdMap series;
  GbIdMap flame_zoom;
  GPtrArray *edits;  /* a GbGraphState for each preset that was left with changes */
  GbElement *source; /* may be NULL */
} GbGraphState;

typedef struct
{
  char *guid;
  char *title;
  gboolean is_current;
  gboolean wall_clock;
  gboolean is_answer; /* it was opened to answer a question about another tab */
  GbRange range;      /* each of these three has no length if none is saved */
  GbRange selection;
  GbRange highlight;
  char *comparison; /* of a Compare tab, as gb-compare-setup.h writes it; else NULL */
  gint32 top;       /* how far its graphs are scrolled, in pixels */
  char *panes;      /* of a package's current tab: the ids of the open panes, with spaces; else NULL */
  GPtrArray *graphs;
  GbElement *source; /* may be NULL */
} GbTabState;

/* A preset that no tab shows. */
typedef struct
{
  char *graph_guid;
  GbPreset *preset;
  gboolean is_unsaved; /* WPA lists those apart */
} GbListedPreset;

typedef struct
{
  GPtrArray *tabs;
  GPtrArray *presets;
  GbElement *source; /* may be NULL */
} GbProfile;

GbGraphState *gb_graph_state_new (const char *guid);
GbGraphState *gb_graph_state_copy (const GbGraphState *state);
void gb_graph_state_free (GbGraphState *state);
/* Clears what names the rows of one trace. */
void gb_graph_state_forget_rows (GbGraphState *state);
/* Removes the edits of the preset @name, and returns them; NULL if it has none. */
GbGraphState *gb_graph_state_take_edits (GbGraphState *state, const char *name);
void gb_graph_state_copy_edits (GbGraphState *to, const GbGraphState *from);

GbTabState *gb_tab_state_new (const char *title);
void gb_tab_state_free (GbTabState *state);

GbProfile *gb_profile_new (void);
void gb_profile_free (GbProfile *profile);

/* Lists a copy of @preset, in place of any of its name. */
void gb_profile_put_preset (GbProfile *profile, const char *graph_guid, const GbPreset *preset,
                            gboolean is_unsaved);
void gb_profile_put_presets_of (GbProfile *profile, const GbProfile *other);
GbListedPreset *gb_profile_find_preset (const GbProfile *profile, const char *graph_guid, const char *name);

/* Errors give the line and the cause; those of the two that take a path name the file. */
GbProfile *gb_profile_parse (const char *data, gsize size, GError **error);
GbProfile *gb_profile_load (const char *path, GError **error);
/* The GbProfiles at @paths, which may be NULL; or none at all if one fails. */
GPtrArray *gb_profiles_load (const char *const *paths, GError **error);
char *gb_profile_to_xml (const GbProfile *profile);
/* Atomic: whatever happens, @path holds the old profile or the new. */
gboolean gb_profile_save (const GbProfile *profile, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbGraphState, gb_graph_state_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbTabState, gb_tab_state_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbProfile, gb_profile_free)
