#pragma once

#include <glib.h>

/* Prints the first preset of the first table that the trace at @path has: its busiest processes and hottest
 * stacks. */
gboolean gb_summary_print (const char *path, GError **error);
