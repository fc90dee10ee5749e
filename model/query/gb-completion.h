#pragma once

#include "model/query/gb-query.h"

/* If the text before byte @cursor ends in the start of a column's name, returns the names that it may become,
 * best first and NULL-terminated, for g_free(); else NULL. *@replaced is what `[name]:` should replace. */
const char **gb_query_complete (const char *text, gsize cursor, const GbQueryContext *context,
                                GbQuerySpan *replaced);

/* If a term's value is being typed at @cursor, returns its column, and the value's place with its quotes. */
const GbColumn *gb_query_find_typed_value (const char *text, gsize cursor, const GbQueryContext *context,
                                           GbQuerySpan *replaced);
