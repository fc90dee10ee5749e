/* The user's shell: a POSIX one, or Command Prompt. platform/ has the code that differs. */
#pragma once

#include <glib.h>

/* @word as one argument of a command to paste. Nothing in it can run or be replaced. Command Prompt cannot
 * take a control character, so there it becomes a space. */
char *gb_shell_quote (const char *word);
/* @text, with each of its examples in 'single quotes' quoted for this shell. */
char *gb_shell_requote (const char *text);
/* For a @message with such an example. */
void gb_shell_set_usage_error (GError **error, const char *message);

/* The files that the argument @path means, sorted; none if its wildcards match nothing. Where the shell has
 * already replaced wildcards, this is always @path. */
char **gb_shell_expand (const char *path);
