/* Finds each module's symbol file, and reads it. */
#pragma once

#include "model/trace/gb-symbol.h"

typedef struct
{
  const char *symbol_path; /* as _NT_SYMBOL_PATH; may be NULL */
  const char *trace_path;  /* the file that the user opened */
  gboolean use_network;
  gboolean retry_misses; /* ask servers again for the files that they lately lacked */
  guint timeout_s;       /* how long a server may be silent; 0 for 30 */
} GbSymbolOptions;

/* Copies @options. It looks in a zipped trace first, then beside the trace, and then along the symbol path.
 */
GbSymbolResolver *gb_symbol_finder_new (const GbSymbolOptions *options);
