#pragma once

#include <glib.h>

/* Replaces the file at @path, or the one that it links to, atomically and durably. Makes its folder. */
gboolean gb_files_replace (const char *path, const char *contents, gsize size, GError **error);
