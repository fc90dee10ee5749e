/* Where presets and profiles come from: those built in, those that the user saved, and those that an applied
 * profile brought along. */
#pragma once

#include "model/profile/gb-profile.h"

typedef enum
{
  GB_ORIGIN_USER,
  GB_ORIGIN_PROFILE,
  GB_ORIGIN_BUILT_IN,
  GB_N_ORIGINS
} GbOrigin;

typedef struct
{
  GbProfile *presets[GB_N_ORIGINS]; /* on a clash of names, the first wins */
  GError *user_error;               /* why the user's presets could not be read, or NULL */
} GbLibrary;

GbLibrary *gb_library_new (void);
/* Quicker, as it may lack the built-in presets of all but @table. With NULL it has all. */
GbLibrary *gb_library_new_for (const GbTable *table);
void gb_library_free (GbLibrary *library);
/* Another window may have changed the user's presets. */
void gb_library_reload (GbLibrary *library);

/* Takes the presets of the tables that files define anew. Those count as built in. */
void gb_library_follow_tables (GbLibrary *library);

/* For the window: the built-in presets that it has now fold runs of unnamed frames. */
void gb_library_fold_built_in (GbLibrary *library);
/* Takes in the presets that @profile lists or shows, and its references to other files. */
void gb_library_add_profile (GbLibrary *library, const GbProfile *profile);

/* The borrowed GbPresets of @table from @origin that no other hides. */
GPtrArray *gb_library_list (const GbLibrary *library, const GbTable *table, GbOrigin origin);
/* With a NULL @name, the table's first. Fails with the nearest valid name. @origin may be NULL. */
const GbPreset *gb_library_find (const GbLibrary *library, const GbTable *table, const char *name,
                                 GbOrigin *origin, GError **error);

/* @saved if it has columns; else the preset of its name, or of @name; else the table's first. Either may be
 * NULL. */
const GbPreset *gb_library_complete (const GbLibrary *library, const GbTable *table, const GbPreset *saved,
                                     const char *name);

/* These change the user's presets on disk. They refuse if that file cannot be read, so as not to overwrite
 * it. */
gboolean gb_library_save (GbLibrary *library, const GbTable *table, const GbPreset *preset, GError **error);
/* Adds the presets that @profile lists or shows. One that differs from the user's of its name gets a number.
 */
gboolean gb_library_import (GbLibrary *library, const GbProfile *profile, guint *n_imported, GError **error);
gboolean gb_library_rename (GbLibrary *library, const GbTable *table, const char *name, const char *new_name,
                            GError **error);
gboolean gb_library_delete (GbLibrary *library, const GbTable *table, const char *name, GError **error);

typedef struct
{
  const char *id;
  const char *title;
} GbCatalogEntry;

/* The built-in profiles, ended by a NULL id. gb-first-view.c chooses the one that a trace opens with. */
const GbCatalogEntry *gb_catalog_list (void);
GbProfile *gb_catalog_load (const char *id);

char *gb_library_get_startup_path (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbLibrary, gb_library_free)
