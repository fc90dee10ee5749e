/* Arguments as the C runtime parts them from a command line. */
#pragma once

#include <glib.h>

/* Appends @argument in double quotes. */
void gb_arguments_append_quoted (GString *line, const char *argument);
