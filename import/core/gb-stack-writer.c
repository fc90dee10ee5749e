#include "import/core/gb-stack-writer.h"

#include "import/formats/etl/trackers/gb-etw-import.h"

struct GbStackWriter
{
  GbStoreWriter *writer;
  guint32 n_frames;
  GbIdMap stack_ids; /* (node, truncated) -> stack + 1 */
  GbTreeBuilder nodes;
  GbChunkWriter *frame_rows;
  GbChunkWriter *stack_rows;
};

GbStackWriter *
gb_stack_writer_new (GbStoreWriter *writer)
{
  static const char *const frame_columns[] = { "module", "offset", NULL };
  static const char *const stack_columns[] = { "user", "kernel", "truncated", NULL };
  GbStackWriter stacks = { writer, .frame_rows = gb_chunk_writer_new (writer, "frame", frame_columns),
                           .stack_rows = gb_chunk_writer_new (writer, "stack", stack_columns) };

  return g_memdup2 (&stacks, sizeof stacks);
}

void
gb_stack_writer_free (GbStackWriter *stacks)
{
  gb_chunk_writer_close (stacks->frame_rows);
  gb_chunk_writer_close (stacks->stack_rows);
  gb_tree_builder_clear (&stacks->nodes);
  gb_id_map_clear (&stacks->stack_ids);
  g_free (stacks);
}

guint32
gb_stack_writer_add_frame (GbStackWriter *stacks, guint32 module, guint64 offset)
{
  gb_chunk_writer_add (stacks->frame_rows, (const gint64[]){ gb_id_to_cell (module), (gint64) offset },
                       (GbRange){ 0 });
  return stacks->n_frames++;
}

guint32
gb_stack_writer_intern_call (GbStackWriter *stacks, guint32 caller, guint32 frame)
{
  return gb_tree_builder_add (&stacks->nodes, caller, frame);
}

guint32
gb_stack_writer_intern_stack (GbStackWriter *stacks, guint32 node, gboolean is_truncated)
{
  guint32 *known = gb_id_map_slot (&stacks->stack_ids, gb_id_pair (node, is_truncated));

  if (*known == 0)
    {
      /* A whole stack needs no second half. */
      gb_chunk_writer_add (stacks->stack_rows, (const gint64[]){ node, GB_NULL, is_truncated },
                           (GbRange){ 0 });
      *known = stacks->stack_ids.size;
    }
  return *known - 1;
}

void
gb_stack_writer_finish (GbStackWriter *stacks)
{
  static const char *const columns[] = { "parent", "frame", NULL };
  g_autoptr (GbChunkWriter) rows = gb_chunk_writer_new (stacks->writer, "stack_node", columns);

  for (guint32 i = 0; i < gb_tree_builder_count (&stacks->nodes); i++)
    {
      GbTreeNode node = gb_tree_builder_get (&stacks->nodes, i);

      gb_chunk_writer_add (rows, (const gint64[]){ gb_id_to_cell (node.parent), node.name }, (GbRange){ 0 });
    }
  gb_chunk_writer_flush (stacks->frame_rows);
  gb_chunk_writer_flush (stacks->stack_rows);
}
