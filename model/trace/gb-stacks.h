/* Turns the store's stacks into a tree of names. The store has three chunked tables:
 *
 *   frame       module, offset     with no module, the offset is the address
 *   stack_node  parent, frame      a prefix tree of half stacks, outermost frame first
 *   stack       user, kernel, truncated
 *
 * Frames of one name merge here and not in the store, so that names can change without an import. */
#pragma once

#include "model/base/gb-strings.h"
#include "model/store/gb-store.h"
#include "model/trace/gb-tree.h"

#define GB_STACK_ROOT "[Root]"
#define GB_STACK_TRUNCATED "[Truncated]"
#define GB_STACK_DROPPED "[Dropped]"
#define GB_STACK_NONE "n/a"
#define GB_STACK_ITSELF "<itself>"

/* @frame_names gives a string id for each frame. *@nodes, for g_free(), gets the tree node of each stack. */
GbTree *gb_stacks_load (GbStore *store, GbStrings *strings, const gint64 *frame_names, gint64 **nodes,
                        GError **error);
