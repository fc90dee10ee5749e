/* Configure Symbols: the places, the cache and the stack tag files. Each change is remembered at once. */
#pragma once

#include "app/window/gb-symbol-session.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_SYMBOL_DIALOG (gb_symbol_dialog_get_type ())
G_DECLARE_FINAL_TYPE (GbSymbolDialog, gb_symbol_dialog, GB, SYMBOL_DIALOG, AdwPreferencesWindow)

/* @page is "symbols" or "tags". */
void gb_symbol_dialog_show (GtkWindow *parent, GbSymbolSession *session, const char *page);
