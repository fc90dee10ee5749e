#pragma once

#include <glib.h>

/* The words of a HelpText, which is rich text after "{}", or plain. NULL if it has none. */
char *gb_help_to_text (const char *help);
