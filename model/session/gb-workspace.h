/* The tabs on one trace, the presets at hand, and the notes of the Diagnostic Console.
 *
 * Signals: "trace-changed", "tabs-changed" (also when another becomes current), "presets-changed",
 * "notes-changed", "tag-files-changed". */
#pragma once

#include "model/profile/gb-library.h"
#include "model/session/gb-saved-work.h"
#include "model/session/gb-tab.h"

#define GB_TYPE_WORKSPACE (gb_workspace_get_type ())
G_DECLARE_FINAL_TYPE (GbWorkspace, gb_workspace, GB, WORKSPACE, GObject)

typedef enum
{
  GB_SEVERITY_NOTE,
  GB_SEVERITY_WARNING
} GbSeverity;

typedef struct
{
  GbSeverity severity;
  char *title;
  char *text;
} GbNote;

/* It has no tabs yet. */
GbWorkspace *gb_workspace_new (GbTrace *trace);
GbTrace *gb_workspace_get_trace (GbWorkspace *self);
/* Shows @edition, of the same trace, in every tab. Each graph keeps the user's place. */
void gb_workspace_set_trace (GbWorkspace *self, GbTrace *edition);
GbLibrary *gb_workspace_get_library (GbWorkspace *self);
void gb_workspace_notify_presets_changed (GbWorkspace *self);

/* The text of the profile that came in one archive with the trace; may be NULL. */
void gb_workspace_set_packaged_profile (GbWorkspace *self, GBytes *text);

gboolean gb_workspace_has_packaged_profile (GbWorkspace *self);
/* The ids of the panes that were open when its tabs were packed, with spaces; NULL unless it opened those. */
const char *gb_workspace_get_packaged_panes (GbWorkspace *self);
/* If so, the built-in tabs open with all graphs but the first minimized. */
void gb_workspace_set_short_of_room (GbWorkspace *self, gboolean is_short);

typedef enum
{
  GB_START_AS_USUAL,
  GB_START_FRESH,         /* with the startup profile or the built-in tabs */
  GB_START_WITH_LAYOUT,   /* of another recording that had this one's path */
  GB_START_WITH_OWN_TABS, /* in place of those that came with the trace */
  GB_START_DAMAGED,       /* the remembered tabs could not be read */
} GbStart;

/* Opens the first tabs: the trace's remembered ones, and those of @profiles (GbProfiles; may be NULL). With
 * neither, the packaged profile's, else the startup profile's, else the built-in ones. */
GbStart gb_workspace_start (GbWorkspace *self, const GPtrArray *profiles);
/* NULL unless it was started. */
const GbSavedWork *gb_workspace_get_saved_work (GbWorkspace *self);
/* For after the trace's file was replaced with a package of the present tabs: the work goes on there. */
void gb_workspace_follow_file (GbWorkspace *self);
/* Replaces all tabs with the packaged profile's, the startup profile's, or the built-in ones. */
void gb_workspace_reset (GbWorkspace *self);
/* Adds the tabs and presets of @profile. @name is what the console calls it. */
void gb_workspace_apply (GbWorkspace *self, const GbProfile *profile, const char *name);
/* The tabs keep the regions files, as they keep those of a profile. */
gboolean gb_workspace_add_regions (GbWorkspace *self, const char *path, GError **error);
void gb_workspace_remove_regions (GbWorkspace *self);
/* Reads the user's table definitions, and renews the graphs of those that changed. Faults become notes, and
 * it returns the text of one, or NULL. */
char *gb_workspace_load_tables (GbWorkspace *self);
/* Adds a note for each definition that names a field which the trace's events lack. */
void gb_workspace_note_lacking_fields (GbWorkspace *self);
/* The stack-tag files that the applied profiles refer to. */
char **gb_workspace_list_tag_files (GbWorkspace *self);
GbProfile *gb_workspace_save (GbWorkspace *self, GbSaveScope scope);
/* Keeps the tabs for the next time that the trace is opened, if the user has changed them. */
gboolean gb_workspace_remember (GbWorkspace *self, GError **error);

const GPtrArray *gb_workspace_get_tabs (GbWorkspace *self);
/* NULL if there is no tab. */
GbTab *gb_workspace_get_current (GbWorkspace *self);
void gb_workspace_set_current (GbWorkspace *self, GbTab *tab);
/* These two make the new tab current. A duplicate shows @range. */
GbTab *gb_workspace_add_tab (GbWorkspace *self);
GbTab *gb_workspace_duplicate_tab (GbWorkspace *self, GbTab *tab, GbRange range);
/* Opens @state beside @origin, as the current tab. */
GbTab *gb_workspace_open_from (GbWorkspace *self, GbTabState *state, GbTab *origin);
/* Brings back a tab that was removed. */
void gb_workspace_insert_tab (GbWorkspace *self, GbTab *tab, guint position);
void gb_workspace_remove_tab (GbWorkspace *self, GbTab *tab);

/* The first table that the trace has; with none, the first of all. */
const GbTable *gb_workspace_find_recorded_table (GbWorkspace *self);
/* A new graph of @table, with the preset @preset_name or, for NULL, the first. */
GbGraphState *gb_workspace_make_graph (GbWorkspace *self, const GbTable *table, const char *preset_name);
/* Whether @graph's preset differs from the saved one of its name. */
gboolean gb_workspace_is_modified (GbWorkspace *self, GbGraph *graph);

const GArray *gb_workspace_get_notes (GbWorkspace *self);
void gb_workspace_add_note (GbWorkspace *self, GbSeverity severity, const char *title, const char *text);
/* Adds the notes on what @plan had to leave out. */
void gb_workspace_note_plan (GbWorkspace *self, const GbPlan *plan);
