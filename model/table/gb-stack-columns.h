/* The columns that stack tags and folds make of a stack column. In WPA's profiles, those of stack tags are
 * modes of that column. */
#pragma once

#include "model/table/gb-table.h"

/* clang-format off */
#define GB_STACK_TAG_COLUMN(name, guid, stored_name) GB_STACK_TAG_COLUMN_OF (name, guid, .stored = (stored_name))
#define GB_FRAME_TAGS_COLUMN(name, guid, stored_name) GB_FRAME_TAGS_COLUMN_OF (name, guid, .stored = (stored_name))

/* The last argument says where the stack comes from. */
#define GB_STACK_TAG_COLUMN_OF(name, guid, ...)                                                         \
  { (name), (guid), GB_TYPE_TEXT,                                                                       \
    N_ ("What the stack is doing, such as GC or I/O, by the stack tags; Other if no frame has a tag."), \
    __VA_ARGS__, .lookups = { GB_LOOKUP_STACK_NODE, GB_LOOKUP_NODE_STACK_TAG }, .usual_width = 220 }

#define GB_FRAME_TAGS_COLUMN_OF(name, guid, ...)                                                        \
  { (name), (guid), GB_TYPE_TREE, N_ ("The stack, with each frame that has a stack tag named by it."),  \
    __VA_ARGS__, .lookups = { GB_LOOKUP_STACK_NODE }, .build_tree = gb_build_frame_tags_tree, \
    .usual_width = 380 }
/* clang-format on */

gboolean gb_build_frame_tags_tree (GbTrace *trace, GbTreeBuilder *builder, GArray *nodes, GError **error);

/* These give that mode of the column @stack, or NULL if @table lacks it. */
const GbColumn *gb_table_find_stack_tag (const GbTable *table, const GbColumn *stack);
const GbColumn *gb_table_find_frame_tags (const GbTable *table, const GbColumn *stack);

/* Whether its cells are stacks of calls, and not nodes of another tree. */
gboolean gb_column_has_stacks (const GbColumn *column);
/* These two give columns that live for ever, as @stack must. */
/* @stack with the list of @folds applied; @stack itself if that is NULL, or if it has no stacks. */
const GbColumn *gb_column_fold (const GbColumn *stack, const char *folds);
/* The stored ids of its stacks; NULL if they are not known, as in the result of a query. */
const GbColumn *gb_column_get_stack_ids (const GbColumn *stack);
