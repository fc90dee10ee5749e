/* Interned text. A text cell holds an id from here, so equal texts group as equal numbers. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct GbStrings GbStrings;

GbStrings *gb_strings_new (void);
void gb_strings_free (GbStrings *strings);

guint32 gb_strings_intern (GbStrings *strings, const char *text);
/* An id that this function has not given before: two lifetimes of one process name and id are two rows. */
guint32 gb_strings_add_distinct (GbStrings *strings, const char *text);

/* Valid as long as @strings is. */
const char *gb_strings_get (GbStrings *strings, guint32 id);
/* How many ids with the same text came before this one. */
guint32 gb_strings_get_ordinal (GbStrings *strings, guint32 id);
