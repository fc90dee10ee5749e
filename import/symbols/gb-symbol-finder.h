/* Finds each module's symbol file, and reads it. */
#pragma once

#include "model/trace/gb-symbol.h"

typedef struct
{
  const char *symbol_path; /* as _NT_SYMBOL_PATH; may be NULL */
  const char *trace_path;  /* the file that the user opened */
  gboolean use_network;
} GbSymbolOptions;

/* Copies @options. It looks beside the trace first, and then along the symbol path. */
GbSymbolResolver *gb_symbol_finder_new (const GbSymbolOptions *options);
