#include "model/base/gb-shell.h"

#include "model/base/gb-error.h"

static gboolean
append_quoted (const GMatchInfo *match, GString *result, gpointer unused)
{
  g_autofree char *word = g_match_info_fetch (match, 1);
  g_autofree char *quoted = gb_shell_quote (word);

  g_string_append (result, quoted);
  return FALSE;
}

char *
gb_shell_requote (const char *text)
{
  g_autoptr (GRegex) example = g_regex_new ("(?<= )'([^'\n]*)'", G_REGEX_RAW, 0, NULL);

  return g_regex_replace_eval (example, text, -1, 0, 0, append_quoted, NULL, NULL);
}

void
gb_shell_set_usage_error (GError **error, const char *message)
{
  g_autofree char *requoted = gb_shell_requote (message);

  g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, requoted);
}
