/* A module whose functions have names in only one of two traces would seem to lose all its time in one place
 * and gain it in others. So it loses its names on both sides. */
#pragma once

#include "model/trace/gb-trace.h"

/* Replaces each of the two @traces that has such names, and its reference, with an edition that lacks them.
 * Adds a sentence that lists those modules to @notes, if there are any. It reads the stores. */
gboolean gb_compare_symbols_align (GbTrace *traces[2], GPtrArray *notes, GError **error);
