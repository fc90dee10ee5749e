/* What the model needs of a symbol source. import/symbols/ implements it. */
#pragma once

#include <gio/gio.h>

#include "model/base/gb-guid.h"

/* Everything in it comes from the trace, and is untrusted. */
typedef struct
{
  const char *module_name;
  const char *pdb_path; /* as the linker wrote it; NULL if the trace was not merged */
  GbGuid guid;
  guint32 age;
} GbSymbolIdentity;

/* What is not known is NULL or 0. The texts are valid UTF-8. */
typedef struct
{
  const char *function; /* undecorated: "Class::Method" */
  const char *source_file;
  guint32 line;
  const char *inlined; /* the functions inlined there, outermost first, with " > " between them */
} GbSymbol;

typedef enum
{
  GB_SYMBOLS_NOT_LOADED,
  GB_SYMBOLS_LOADED,
  GB_SYMBOLS_NOT_FOUND,
  GB_SYMBOLS_MISMATCHED, /* a file was found, with another GUID or age */
  GB_SYMBOLS_DAMAGED,
  GB_SYMBOLS_NO_IDENTITY,
  GB_SYMBOLS_UNSUPPORTED, /* a file was found, in a format that we do not read, such as a Portable PDB */
} GbSymbolState;

/* "not-found", for scripts; and "Not found", translated. */
const char *gb_symbol_state_get_name (GbSymbolState state);
const char *gb_symbol_state_get_label (GbSymbolState state);

typedef struct
{
  GbSymbolState state;
  GbSymbol *symbols;   /* one for each offset, if they are loaded */
  GPtrArray *attempts; /* a translated line for each place that was tried, with what was found there */
  GStringChunk *texts;
  guint n_damaged_records; /* that were skipped in the file that was loaded */
} GbModuleSymbols;

/* With room for @n_offsets symbols, all unknown. */
GbModuleSymbols *gb_module_symbols_new (guint n_offsets);
void gb_module_symbols_free (GbModuleSymbols *symbols);

typedef struct GbSymbolResolver GbSymbolResolver;

struct GbSymbolResolver
{
  /* Names @offsets, which ascend, from the module's base. It blocks, several threads may call it at once, and
   * it gives NULL only if it is cancelled. */
  GbModuleSymbols *(*resolve) (GbSymbolResolver *resolver, const GbSymbolIdentity *identity,
                               const guint32 *offsets, guint n_offsets, GCancellable *cancellable);
  void (*free) (GbSymbolResolver *resolver);
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbModuleSymbols, gb_module_symbols_free)
