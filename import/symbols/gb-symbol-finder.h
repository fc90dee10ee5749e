/* Finds each module's symbol file, and reads it. */
#pragma once

#include "import/symbols/files/gb-pe.h"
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

/* These two take a resolver from that function. */

/* As it resolves, with the inlined calls, checksums and source index for the offsets in @function. */
GbModuleSymbols *gb_symbol_finder_describe (GbSymbolResolver *resolver, const GbSymbolIdentity *identity,
                                            const char *function, const guint32 *offsets, guint n_offsets,
                                            GCancellable *cancellable);

/* Looks in @folder, which may be NULL, and then in the same places. It adds a line on each to @attempts. */
GbPe *gb_symbol_finder_find_binary (GbSymbolResolver *resolver, const GbSymbolIdentity *identity,
                                    const char *folder, GPtrArray *attempts, GCancellable *cancellable);
