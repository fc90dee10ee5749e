/* The options that name a trace's code, which both programs share: --symbols, --symbol-path and --stack-tags.
 */
#pragma once

#include "import/symbols/gb-symbol-finder.h"
#include "model/trace/gb-trace.h"

#define GB_SYMBOL_PATH_VARIABLE "_NT_SYMBOL_PATH"

typedef struct
{
  gboolean wants_symbols;
  char *symbol_path; /* NULL unless it was given */
  char **tag_files;  /* may be NULL */
} GbNamingOptions;

/* Parsing fills what gb_naming_options_get() gives, which lasts as long as the process. */
extern const GOptionEntry gb_naming_option_entries[];

const GbNamingOptions *gb_naming_options_get (void);
/* Whether the user has asked for symbols, and so allows downloads. */
gboolean gb_naming_options_ask_for_symbols (void);
/* --symbol-path, or else the variable; may be NULL. */
const char *gb_naming_options_get_symbol_path (void);

/* The built-in tags, and then those of --stack-tags. */
GbStackTags *gb_naming_options_load_tags (GError **error);
/* Blocks until the symbols of @trace, which is not shared yet, have been looked for. */
gboolean gb_naming_options_load_symbols (GbTrace *trace, gboolean retry_misses, GError **error);
