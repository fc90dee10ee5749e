#pragma once

#include <glib.h>

/* Replaces the file at @path, or the one that it links to, atomically and durably. Makes its folder. */
gboolean gb_files_replace (const char *path, const char *contents, gsize size, GError **error);

/* All of a file that a person wrote, such as a profile, with a zero after it. One over 64 MiB is refused. */
char *gb_files_read (const char *path, gsize *size, GError **error);
