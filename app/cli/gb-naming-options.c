#include "app/cli/gb-naming-options.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "import/symbols/gb-symbol-load.h"
#include "model/base/gb-platform.h"

static GbNamingOptions given;

const GOptionEntry gb_naming_option_entries[] = {
  { "symbols", 0, 0, G_OPTION_ARG_NONE, &given.wants_symbols,
    N_ ("Load symbols: from the trace’s archive and folder, then along _NT_SYMBOL_PATH") },
  { "symbol-path", 0, 0, G_OPTION_ARG_FILENAME, &given.symbol_path,
    N_ ("Load symbols, with this path in place of _NT_SYMBOL_PATH"), N_ ("PATH") },
  { "stack-tags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.tag_files,
    N_ ("Add the tags of this .stacktags file; it may be repeated"), N_ ("FILE") },
  { NULL },
};

const GbNamingOptions *
gb_naming_options_get (void)
{
  return &given;
}

gboolean
gb_naming_options_ask_for_symbols (void)
{
  return given.wants_symbols || given.symbol_path != NULL;
}

const char *
gb_naming_options_get_symbol_path (void)
{
  return given.symbol_path != NULL ? given.symbol_path : g_getenv (GB_SYMBOL_PATH_VARIABLE);
}

GbStackTags *
gb_naming_options_load_tags (GError **error)
{
  g_autoptr (GbStackTags) tags = gb_stack_tags_new_default ();

  for (guint i = 0; given.tag_files != NULL && given.tag_files[i] != NULL; i++)
    if (!gb_stack_tags_add_file (tags, given.tag_files[i], error))
      return NULL;
  return g_steal_pointer (&tags);
}

static void
show_progress (guint index, GbCodeModule *module, gpointer user_data)
{
  guint *n_finished = user_data;

  fprintf (stderr, "\r%s %u", _ ("Loading symbols…"), ++*n_finished);
}

gboolean
gb_naming_options_load_symbols (GbTrace *trace, gboolean retry_misses, GError **error)
{
  guint n_finished = 0;
  GbSymbolOptions options = { gb_naming_options_get_symbol_path (), gb_trace_get_path (trace),
                              gb_naming_options_ask_for_symbols (), retry_misses };
  GbSymbolListener listener = { NULL, gb_platform_stderr_is_terminal () ? show_progress : NULL, &n_finished };
  gboolean is_done = gb_symbol_load_into (trace, &options, &listener, NULL, error);

  if (n_finished > 0)
    fputs ("\r\033[K", stderr);
  return is_done;
}
