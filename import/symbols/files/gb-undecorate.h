#pragma once

#include <glib.h>

/* The qualified name in a linker symbol, without its type: "?run@App@@QEAAXH@Z" gives "App::run". Templates
 * are spelled as the compiler spells procedures. A name that is not understood is returned as it is. Only
 * 32-bit x86 decorates the names of C functions with a prefix. */
char *gb_undecorate (const char *symbol, gboolean is_x86);
