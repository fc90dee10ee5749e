/* The Symbols page: a window that lists each module with its share of the samples and the state of its
 * symbols, beside the details of one. */
#pragma once

#include "app/window/gb-symbol-session.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_SYMBOL_PAGE (gb_symbol_page_get_type ())
G_DECLARE_FINAL_TYPE (GbSymbolPage, gb_symbol_page, GB, SYMBOL_PAGE, AdwWindow)

GtkWindow *gb_symbol_page_new (GtkWindow *parent, GbSymbolSession *session);
