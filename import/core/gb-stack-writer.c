#include "import/core/gb-stack-writer.h"

void
gb_stack_writer_init (GbStackWriter *stacks, GbStoreWriter *writer)
{
  static const char *const frame_columns[] = { "module", "offset", NULL };
  static const char *const stack_columns[] = { "user", "kernel", "truncated", NULL };

  *stacks = (GbStackWriter){ writer, .frame_rows = gb_chunk_writer_new (writer, "frame", frame_columns),
                             .stack_rows = gb_chunk_writer_new (writer, "stack", stack_columns) };
}

void
gb_stack_writer_clear (GbStackWriter *stacks)
{
  gb_chunk_writer_close (stacks->frame_rows);
  gb_chunk_writer_close (stacks->stack_rows);
  gb_id_map_clear (&stacks->module_frames);
  gb_id_map_clear (&stacks->loose_frames);
  gb_id_map_clear (&stacks->named_frames);
  gb_id_map_clear (&stacks->stack_ids[0]);
  gb_id_map_clear (&stacks->stack_ids[1]);
  gb_tree_builder_clear (&stacks->nodes);
}

guint32
gb_stack_writer_add_frame (GbStackWriter *stacks, guint32 module, gint64 offset)
{
  gb_chunk_writer_add (stacks->frame_rows, (const gint64[]){ gb_id_to_cell (module), offset },
                       (GbRange){ 0 });
  return stacks->n_frames++;
}

guint32
gb_stack_writer_intern_frame (GbStackWriter *stacks, GbCodePlace place)
{
  guint32 *known = place.module != GB_NO_ID
                     ? gb_id_map_slot (&stacks->module_frames, gb_id_pair (place.module, place.offset))
                     : gb_id_map_slot (&stacks->loose_frames, place.offset);

  if (*known == 0)
    *known = gb_stack_writer_add_frame (stacks, place.module, (gint64) place.offset) + 1;
  return *known - 1;
}

void
gb_stack_writer_name_frame (GbStackWriter *stacks, guint32 frame, const char *name)
{
  guint32 *is_named = gb_id_map_slot (&stacks->named_frames, frame);
  const GbStoreCell cells[] = { { frame }, GB_STORE_TEXT (name) };

  if (!*is_named)
    gb_store_writer_insert (stacks->writer, "frame_name", cells);
  *is_named = TRUE;
}

guint32
gb_stack_writer_intern_stack (GbStackWriter *stacks, guint32 user, guint32 kernel, gboolean is_truncated)
{
  guint32 *known = gb_id_map_slot (&stacks->stack_ids[is_truncated != FALSE], gb_id_pair (user, kernel));

  if (*known == 0)
    {
      *known = stacks->stack_ids[0].size + stacks->stack_ids[1].size;
      gb_chunk_writer_add (stacks->stack_rows,
                           (const gint64[]){ gb_id_to_cell (user), gb_id_to_cell (kernel), is_truncated },
                           (GbRange){ 0 });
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
