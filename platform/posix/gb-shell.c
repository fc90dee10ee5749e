#include "model/base/gb-shell.h"

char *
gb_shell_quote (const char *word)
{
  return g_shell_quote (word);
}

char **
gb_shell_expand (const char *path)
{
  return g_strdupv ((char *[]){ (char *) path, NULL });
}
