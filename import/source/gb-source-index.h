/* Where a PDB says that a source file can be downloaded: by Source Link, or by a source-server stream. */
#pragma once

#include <glib.h>

/* These give an http or https address, or NULL. A source server's commands are never used. */
char *gb_source_link_find (const char *json, const char *path);
char *gb_source_server_find (const char *stream, const char *path);
