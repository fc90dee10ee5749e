/* Looks for the symbols of many modules: several at a time, and in the order of the list. Both calls block.
 */
#pragma once

#include "import/symbols/gb-symbol-finder.h"
#include "model/trace/gb-trace.h"

/* The calls come from the loading threads, one at a time. */
typedef struct
{
  void (*started) (guint index, gpointer user_data); /* may be NULL */
  void (*finished) (guint index, GbCodeModule *module, gpointer user_data);
  gpointer user_data;
} GbSymbolListener;

/* Replaces each GbCodeModule of @modules that has no symbols yet. If it is cancelled, the rest stay as they
 * are. @listener may be NULL. */
void gb_symbol_load (GPtrArray *modules, const GbSymbolOptions *options, const GbSymbolListener *listener,
                     GCancellable *cancellable);

/* The same for all the modules of @trace, which must not be shared yet. */
gboolean gb_symbol_load_into (GbTrace *trace, const GbSymbolOptions *options,
                              const GbSymbolListener *listener, GCancellable *cancellable, GError **error);
