/* The layout of a local store, <root>/<name>/<id>/<name>, and writing to one. Letter case is ignored. */
#pragma once

#include "import/symbols/files/gb-symbol-query.h"

/* Goldbar's own store, in the user's cache folder. */
char *gb_symbol_store_get_default (void);

gboolean gb_symbol_store_names_match (const char *a, const char *b);
/* The path of @name in @folder as the disk spells it, or NULL. @folder may be NULL. */
char *gb_symbol_store_find (const char *folder, const char *name);
/* The folder that holds the versions of @name, or NULL. */
char *gb_symbol_store_find_versions (const char *root, const char *name);

/* A new path for a file on its way into the store, or NULL if that cannot be written to. */
char *gb_symbol_store_reserve (const char *root);
/* Puts the file at @path in its place in one step, so other threads and programs see all of it or nothing. */
gboolean gb_symbol_store_add (const char *root, const GbSymbolQuery *query, const char *path,
                              gboolean may_move, GError **error);

/* Removes the files in @folder that start with @prefix and were last changed more than @age_s ago. */
void gb_symbol_store_sweep (const char *folder, const char *prefix, gint64 age_s);
