/* From paths to the set of files that share a timeline, and back to a path that opens it. */
#pragma once

#include "model/store/gb-file-set.h"

/* *@set is NULL unless @path is a .gbset file, or a package of one. */
gboolean gb_sets_read (const char *path, GbFileSet **set, GError **error);
/* Adds the recording at @path, or each file of the set that it is. */
gboolean gb_sets_add_path (GbFileSet *set, const char *path, GError **error);

/* Where the window keeps the set of these files, whatever their shifts. */
char *gb_sets_get_kept_path (const GbFileSet *set);
gboolean gb_sets_is_kept_path (const char *path);
/* A place in the cache for exactly this set. */
char *gb_sets_get_cached_path (const GbFileSet *set);
gboolean gb_sets_save (const GbFileSet *set, const char *path, GError **error);
