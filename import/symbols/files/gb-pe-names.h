/* What a binary itself tells of its functions. */
#pragma once

#include "import/symbols/files/gb-pe.h"

/* Names each of @offsets that the unwind table puts in a function: by its export, or else as "fn_1A2B0". An
 * x86 binary has no such table. Returns whether it named any. */
gboolean gb_pe_name_functions (const GbPe *pe, const guint32 *offsets, guint n_offsets,
                               GbModuleSymbols *symbols);

/* "kernel32.dll!Sleep" for the address of a slot of the import table; else NULL. */
char *gb_pe_name_import (const GbPe *pe, guint32 address);
