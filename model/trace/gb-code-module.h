/* A module as symbols see it: one build of one binary, however many paths it was loaded from, with the places
 * in it that need names. Immutable and reference-counted. */
#pragma once

#include "model/store/gb-store.h"
#include "model/trace/gb-symbol.h"

typedef struct
{
  guint32 frame;
  guint32 offset_index;
} GbModuleFrame;

typedef struct
{
  GbSymbolIdentity identity; /* its texts are GRefStrings */
  GArray *offsets;           /* guint32, ascending and distinct */
  GArray *frames;            /* GbModuleFrame */
  guint32 n_samples;         /* whose own instruction is in it */
  GbModuleSymbols *symbols;  /* NULL until they are looked for */
} GbCodeModule;

/* The modules that have frames which the trace does not name by itself, the most sampled first. */
GPtrArray *gb_code_modules_list (GbStore *store, GError **error);
/* From a row of GB_MODULE_IDENTITY_SQL. Its texts are the row's. */
#define GB_MODULE_IDENTITY_SQL                                                                               \
  "SELECT id, name, module_pdb.path, guid, age, size, time_date_stamp, module.path FROM module LEFT JOIN "   \
  "module_pdb ON module = id ORDER BY id"
GbSymbolIdentity gb_symbol_identity_from_row (sqlite3_stmt *row);
/* A text that is the same for one build. */
char *gb_symbol_identity_to_key (const GbSymbolIdentity *identity);

/* A list of its own, of the same modules. */
GPtrArray *gb_code_modules_copy (const GPtrArray *modules);
guint gb_code_modules_count_loaded (const GPtrArray *modules);
/* "Symbols for 3 of 120 modules" */
char *gb_code_modules_summarize (const GPtrArray *modules);

/* A copy of @module that has @symbols, which it takes. */
GbCodeModule *gb_code_module_with_symbols (const GbCodeModule *module, GbModuleSymbols *symbols);
GbCodeModule *gb_code_module_ref (GbCodeModule *module);
void gb_code_module_unref (GbCodeModule *module);

static inline GbSymbolState
gb_code_module_get_state (const GbCodeModule *module)
{
  return module->symbols != NULL ? module->symbols->state : GB_SYMBOLS_NOT_LOADED;
}

static inline gboolean
gb_code_module_has_names (const GbCodeModule *module)
{
  return gb_code_module_get_state (module) == GB_SYMBOLS_LOADED ||
         gb_code_module_get_state (module) == GB_SYMBOLS_FROM_BINARY;
}

/* How many of its offsets have a function. */
guint gb_code_module_count_named (const GbCodeModule *module);
/* The path, GUID and age of its PDB, for people; NULL if the trace names none. */
char *gb_code_module_describe_pdb (const GbCodeModule *module);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbCodeModule, gb_code_module_unref)
