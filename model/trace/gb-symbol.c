#include "model/trace/gb-symbol.h"

#include <glib/gi18n.h>

GbModuleSymbols *
gb_module_symbols_new (guint n_offsets)
{
  GbModuleSymbols *symbols = g_new0 (GbModuleSymbols, 1);

  symbols->symbols = g_new0 (GbSymbol, MAX (n_offsets, 1));
  symbols->attempts = g_ptr_array_new_with_free_func (g_free);
  symbols->texts = g_string_chunk_new (4096);
  return symbols;
}

void
gb_module_symbols_free (GbModuleSymbols *symbols)
{
  g_free (symbols->symbols);
  g_ptr_array_unref (symbols->attempts);
  g_string_chunk_free (symbols->texts);
  g_free (symbols);
}

static const struct
{
  const char *name;
  const char *label;
} states[] = {
  [GB_SYMBOLS_NOT_LOADED] = { "not-loaded", N_ ("Not loaded") },
  [GB_SYMBOLS_LOADED] = { "loaded", N_ ("Loaded") },
  [GB_SYMBOLS_NOT_FOUND] = { "not-found", N_ ("Not found") },
  [GB_SYMBOLS_MISMATCHED] = { "mismatched", N_ ("From another build") },
  [GB_SYMBOLS_DAMAGED] = { "damaged", N_ ("Damaged file") },
  [GB_SYMBOLS_NO_IDENTITY] = { "no-identity", N_ ("No PDB named in the trace") },
  [GB_SYMBOLS_UNSUPPORTED] = { "unsupported", N_ ("Unsupported format") },
};

const char *
gb_symbol_state_get_name (GbSymbolState state)
{
  return states[state].name;
}

const char *
gb_symbol_state_get_label (GbSymbolState state)
{
  return _ (states[state].label);
}
