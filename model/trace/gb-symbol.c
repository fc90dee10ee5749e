#include "model/trace/gb-symbol.h"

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
