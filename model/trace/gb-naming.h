/* The look-ups of frames and stacks, under one choice of symbols and stack tags. Each is made on its first
 * use. Reference-counted and thread-safe. */
#pragma once

#include "model/trace/gb-trace.h"

typedef struct GbNaming GbNaming;

/* @store and @strings must outlive it. With NULL for @modules there are no symbols, and for @tags the
 * built-in ones. */
GbNaming *gb_naming_new (GbStore *store, GbStrings *strings, const GPtrArray *modules, GbStackTags *tags);
GbNaming *gb_naming_ref (GbNaming *naming);
void gb_naming_unref (GbNaming *naming);

const GPtrArray *gb_naming_get_modules (const GbNaming *naming);
GbStackTags *gb_naming_get_tags (const GbNaming *naming);

/* The cells of @lookup, by id; NULL on failure. */
const gint64 *gb_naming_load (GbNaming *naming, GbLookup lookup, guint32 *count, GError **error);
/* NULL until GB_LOOKUP_STACK_NODE is loaded. */
const GbTree *gb_naming_get_stack_tree (const GbNaming *naming);
