#pragma once

#include <glib.h>

/* Writes the demo: a simulated recording of a program whose start is held up by an antivirus scanner. Its
 * function names go in the folder "@path.Symbols". The bytes are the same every time. */
gboolean gb_demo_write (const char *path, GError **error);
/* Returns the path of the demo in the user's cache folder, writing it if it is not there as it should be. */
char *gb_demo_ensure (GError **error);
