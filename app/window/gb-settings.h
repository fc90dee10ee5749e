/* The user's settings: one key file in the configuration folder, shared by all windows. */
#pragma once

#include <gio/gio.h>

/* Never NULL. Read afresh, as another window or program may have changed it. */
GKeyFile *gb_settings_load (void);
void gb_settings_save (GKeyFile *settings);

/* A list of paths. They are saved as URIs, as a path need not be UTF-8. */
char **gb_settings_list_paths (const char *group, const char *key, gboolean must_exist);

/* The paths of the traces that were opened last, newest first; only those that still exist. */
char **gb_settings_list_recent (void);
/* May be called on any thread. */
void gb_settings_add_recent (const char *path);
void gb_settings_remove_recent (const char *path);
void gb_settings_clear_recent (void);
