/* Shortens a function's name where it says least. */
#pragma once

#include <pango/pango.h>

/* Whether @name has a module or a class before it. */
gboolean gb_is_function_name (const char *name);
/* Fits the function's name in @layout to @width pixels, and returns whether it had to. Its arguments go
 * first, then its module, its namespaces and its class, and last the end of its own name. */
gboolean gb_function_name_fit (PangoLayout *layout, int width);
