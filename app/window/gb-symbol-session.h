/* The symbols and stack tags of one workspace. As names arrive, it gives the workspace new editions of the
 * trace (see gb-trace.h). Signals: "changed"; "finished" when a load ends by itself. */
#pragma once

#include "app/window/gb-symbol-job.h"
#include "model/session/gb-workspace.h"

#define GB_TYPE_SYMBOL_SESSION (gb_symbol_session_get_type ())
G_DECLARE_FINAL_TYPE (GbSymbolSession, gb_symbol_session, GB, SYMBOL_SESSION, GObject)

/* Applies the user's stack tags, and starts to load if the command line asks for symbols. Else it loads those
 * that lie with the trace; and if it had symbols when it was last open, all that are on this machine. */
GbSymbolSession *gb_symbol_session_new (GbWorkspace *workspace);

/* From now on @self loads, stops and applies tags whenever @leader does. It loads now if @leader already
 * has. */
void gb_symbol_session_follow (GbSymbolSession *self, GbSymbolSession *leader);

/* Looks for all the symbols that are missing, on servers too. */
void gb_symbol_session_load (GbSymbolSession *self);
/* The names that have arrived stay. */
void gb_symbol_session_stop (GbSymbolSession *self);
gboolean gb_symbol_session_is_loading (GbSymbolSession *self);
/* The share of the modules that this load is done with. */
double gb_symbol_session_get_fraction (GbSymbolSession *self);

/* The symbol path as it is now, and whether the user has allowed downloads. */
char *gb_symbol_session_make_path (GbSymbolSession *self, gboolean *uses_network);

/* Only lists the modules, if that has not been done. */
void gb_symbol_session_list (GbSymbolSession *self);
/* GbCodeModules, the most sampled first; NULL until they are listed. */
const GPtrArray *gb_symbol_session_get_modules (GbSymbolSession *self);
GbSearchState gb_symbol_session_get_search (GbSymbolSession *self, guint index);
guint32 gb_symbol_session_count_samples (GbSymbolSession *self);

/* Reads the stack tag files again. Those that cannot be read get a note in the console. */
void gb_symbol_session_apply_tags (GbSymbolSession *self);
