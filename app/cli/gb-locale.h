/* Output for people follows the user's locale. Output for programs does not. */
#pragma once

#include <glib.h>

/* Takes the user's locale, and finds the translations, whether the program is installed or only built. */
void gb_locale_set_up (void);
/* English words and plain numbers from now on. */
void gb_locale_use_plain (void);
/* The same, if @arguments ask for any --format but text. */
void gb_locale_follow_format (char **arguments);
