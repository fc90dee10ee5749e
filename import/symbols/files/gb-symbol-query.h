/* What is asked of a symbol file, and what the readers of all formats share. */
#pragma once

#include "model/trace/gb-symbol.h"

/* A chain of inlined functions is cut after the name that exceeds this size. */
#define GB_SYMBOL_MAX_CHAIN_BYTES 16384
#define GB_SYMBOL_ERROR (gb_symbol_error_quark ())

/* The messages give the reason alone. The caller knows the place. */
typedef enum
{
  GB_SYMBOL_ERROR_MISMATCHED,
  GB_SYMBOL_ERROR_DAMAGED,
  GB_SYMBOL_ERROR_UNSUPPORTED,
} GbSymbolError;

#define GB_SYMBOL_GUID_BYTES 16
#define GB_SYMBOL_GUID_DIGITS 32
#define GB_SYMBOL_INLINE_SEPARATOR " > "

typedef struct
{
  char *name;            /* "ntdll.pdb": always safe as one part of a path */
  char *breakpad_name;   /* "ntdll.sym" */
  char *compressed_name; /* "ntdll.pd_" */
  char *id;              /* the GUID and age, as a store spells them */
  const guint32 *offsets;
  guint n_offsets;
  GCancellable *cancellable;
  const char *function; /* if set, only its offsets matter, and their calls and sources are wanted too */
} GbSymbolQuery;

GQuark gb_symbol_error_quark (void);

/* Sets the names and id. Fails if the identity has no PDB name, or one that no file can have. */
gboolean gb_symbol_query_identify (GbSymbolQuery *query, const GbSymbolIdentity *identity, GError **error);
/* The same for the module's binary. It then has no Breakpad name. */
gboolean gb_symbol_query_identify_binary (GbSymbolQuery *query, const GbSymbolIdentity *identity,
                                          GError **error);
void gb_symbol_query_clear (GbSymbolQuery *query);

/* The index of the first offset that is not below @address. */
guint gb_symbol_query_find (const GbSymbolQuery *query, guint64 address);
gboolean gb_symbol_query_check_id (const GbSymbolQuery *query, const char *id, GError **error);

/* @guid is as Windows stores it. */
char *gb_symbol_format_id (const guint8 *guid, guint32 age);
/* Sets GB_SYMBOL_ERROR_DAMAGED, and returns FALSE. */
gboolean gb_symbol_refuse (GError **error, const char *reason);
/* Each record of a file is compared with the asked offsets that it covers. Real records seldom overlap, but
 * each of a hostile file's could cover them all. A reader counts those steps, stops once they are too many,
 * and ends with the check. */
#define GB_SYMBOL_MAX_STEPS (G_GUINT64_CONSTANT (1) << 27)
gboolean gb_symbol_check_steps (guint64 n_steps, GError **error);
/* A copy of @text as valid UTF-8, which @symbols owns. NULL if there is no text. */
const char *gb_symbol_keep_text (GbModuleSymbols *symbols, const char *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbSymbolQuery, gb_symbol_query_clear)
