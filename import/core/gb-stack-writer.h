/* Writes the three tables of model/trace/gb-stacks.h, for a format that gives each stack whole. */
#pragma once

#include "model/store/gb-store-writer.h"
#include "model/trace/gb-tree.h"

typedef struct GbStackWriter GbStackWriter;

GbStackWriter *gb_stack_writer_new (GbStoreWriter *writer);
void gb_stack_writer_free (GbStackWriter *stacks);

/* A new frame each time. With GB_NO_ID for @module, @offset is the address. */
guint32 gb_stack_writer_add_frame (GbStackWriter *stacks, guint32 module, guint64 offset);
/* The node of @frame under @caller, which is GB_TREE_NONE for the outermost. */
guint32 gb_stack_writer_intern_call (GbStackWriter *stacks, guint32 caller, guint32 frame);
guint32 gb_stack_writer_intern_stack (GbStackWriter *stacks, guint32 node, gboolean is_truncated);

void gb_stack_writer_finish (GbStackWriter *stacks);
