#pragma once

/* What to offer for a name that does not exist. All lists of names are NULL-terminated. */

#include "model/base/gb-error.h"

/* The one of @names that is least unlike @typed, however far that is; NULL if there are none. */
const char *gb_suggestion_find_nearest (const char *typed, const char *const *names);

/* The end of a message: the name that @typed is a slip for, else those that have its words, else all of them.
 * With @dashes they are written as options, and else in quotes. */
char *gb_suggestion_write (const char *typed, const char *const *names, const char *dashes);

/* Sets an error whose message ends with the suggestion. */
void gb_set_name_error (GError **error, GbError code, const char *typed, const char *const *names,
                        const char *format, ...) G_GNUC_PRINTF (5, 6);
