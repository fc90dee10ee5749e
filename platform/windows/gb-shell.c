/* Command Prompt reads a line first, and then the C runtime of the program parts it. */
#include "model/base/gb-shell.h"

#include "model/base/gb-text.h"
#include "platform/windows/gb-arguments.h"

#define LONG_PATH_PREFIX "\\\\?\\"

/* Backslashes are special only before a quote. */
void
gb_arguments_append_quoted (GString *line, const char *argument)
{
  g_string_append_c (line, '"');
  for (const char *at = argument; *at != '\0'; at++)
    {
      const char next = at[strspn (at, "\\")];

      if (next == '"' || next == '\0')
        g_string_append_c (line, '\\');
      g_string_append_c (line, *at);
    }
  g_string_append_c (line, '"');
}

char *
gb_shell_quote (const char *word)
{
  g_autoptr (GString) quoted = g_string_new (NULL);

  gb_arguments_append_quoted (quoted, word);
  for (char *at = quoted->str; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at))
      *at = ' ';
  if (strpbrk (word, "\"%") == NULL)
    return g_strdup (quoted->str);

  /* To Command Prompt, \" ends the quotes, and %NAME% is replaced inside them. So it is shown no quotes at
   * all, and each special character is escaped. With a caret after %, what follows names no variable. */
  GString *escaped = g_string_new (NULL);

  for (gsize i = 0; i < quoted->len; i++)
    {
      if (strchr ("\"&|<>^()", quoted->str[i]) != NULL || (i > 0 && quoted->str[i - 1] == '%'))
        g_string_append_c (escaped, '^');
      g_string_append_c (escaped, quoted->str[i]);
    }
  return g_string_free (escaped, FALSE);
}

/* @path has no wildcard before @from. */
static void
add_matches (GPtrArray *matches, const char *path, gsize from)
{
  const char *start = strpbrk (path + from, "*?");

  if (start == NULL)
    {
      if (g_file_test (path, G_FILE_TEST_EXISTS))
        g_ptr_array_add (matches, g_strdup (path));
      return;
    }
  while (start > path && strchr ("\\/:", start[-1]) == NULL)
    start--;

  const gsize length = strcspn (start, "\\/");
  g_autofree char *folder = g_strndup (path, start - path);
  g_autofree char *pattern = g_utf8_casefold (start, (gssize) length);
  g_autoptr (GDir) listing = g_dir_open (*folder != '\0' ? folder : ".", 0, NULL);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *folded = g_utf8_casefold (name, -1);
      g_autofree char *match = g_strconcat (folder, name, start + length, NULL);

      if (g_pattern_match_simple (pattern, folded))
        add_matches (matches, match, strlen (folder) + strlen (name));
    }
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return gb_text_compare (*(char *const *) a, *(char *const *) b);
}

char **
gb_shell_expand (const char *path)
{
  const gsize from = g_str_has_prefix (path, LONG_PATH_PREFIX) ? strlen (LONG_PATH_PREFIX) : 0;
  GPtrArray *matches = g_ptr_array_new ();

  if (strpbrk (path + from, "*?") != NULL)
    add_matches (matches, path, from);
  else
    g_ptr_array_add (matches, g_strdup (path));
  g_ptr_array_sort (matches, compare_paths);
  g_ptr_array_add (matches, NULL);
  return (char **) g_ptr_array_free (matches, FALSE);
}
