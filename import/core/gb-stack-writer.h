/* Numbers frames, calls and stacks, and writes the three tables of model/trace/gb-stacks.h. One thread may
 * intern stacks while another interns frames. */
#pragma once

#include "import/core/gb-ids.h"
#include "model/store/gb-store-writer.h"
#include "model/trace/gb-tree.h"

/* Where an address lies. With a module of GB_NO_ID, the offset is the address. */
typedef struct
{
  guint32 module;
  guint64 offset;
} GbCodePlace;

typedef struct
{
  GbStoreWriter *writer;
  GbIdMap module_frames; /* (module, offset) -> frame + 1 */
  GbIdMap loose_frames;  /* address -> frame + 1 */
  GbIdMap named_frames;
  guint32 n_frames;
  GbTreeBuilder nodes;  /* a reader adds each frame under its caller's node */
  GbIdMap stack_ids[2]; /* whole, truncated: (user node, kernel node) -> stack + 1 */
  GbChunkWriter *frame_rows;
  GbChunkWriter *stack_rows;
} GbStackWriter;

void gb_stack_writer_init (GbStackWriter *stacks, GbStoreWriter *writer);
void gb_stack_writer_clear (GbStackWriter *stacks);

/* A new frame each time. @offset may be GB_NULL. */
guint32 gb_stack_writer_add_frame (GbStackWriter *stacks, guint32 module, gint64 offset);
/* One frame for each place. An offset in a module must fit in 32 bits. */
guint32 gb_stack_writer_intern_frame (GbStackWriter *stacks, GbCodePlace place);
/* For a recording that names its functions itself. The first name stays. */
void gb_stack_writer_name_frame (GbStackWriter *stacks, guint32 frame, const char *name);
/* Each half is its innermost node, or GB_TREE_NONE. A stack that was recorded whole is a user half. */
guint32 gb_stack_writer_intern_stack (GbStackWriter *stacks, guint32 user, guint32 kernel,
                                      gboolean is_truncated);
void gb_stack_writer_finish (GbStackWriter *stacks);
