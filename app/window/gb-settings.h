/* The user's settings: one key file in the configuration folder, shared by all windows. */
#pragma once

#include <gio/gio.h>

/* Never NULL. Read afresh, as another window or program may have changed it. */
GKeyFile *gb_settings_load (void);
void gb_settings_save (GKeyFile *settings);

/* The paths of the traces that were opened last, newest first; only those that still exist. */
char **gb_settings_list_recent (void);
/* On a worker: right after an import, the disk may be slow to take the file. @owner is the source of @done.
 */
void gb_settings_add_recent (const char *path, gpointer owner, GAsyncReadyCallback done);
void gb_settings_clear_recent (void);
