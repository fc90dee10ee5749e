/* A term may leave out WPA's brackets, colon and quotes: `process name = dwm.exe`. */
#pragma once

#include "model/query/gb-query.h"

/* @text, which is UTF-8, with such plain terms in WPA's own form, for a profile. */
char *gb_query_spell_out (const char *text, GbQueryContext *context);
