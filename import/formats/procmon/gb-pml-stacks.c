#include "import/formats/procmon/gb-pml-stacks.h"

#include "model/base/gb-hash.h"

struct GbPmlStacks
{
  const GbPmlImages *images;
  GbStackWriter *writer;
  GbIdMap stack_ids;       /* hash of the addresses, the process and its epoch -> stack + 1 */
  GbIdMap with_raw_frames; /* process -> TRUE */
};

GbPmlStacks *
gb_pml_stacks_new (const GbPmlImages *images, GbStackWriter *writer)
{
  return g_memdup2 (&(GbPmlStacks){ images, writer }, sizeof (GbPmlStacks));
}

void
gb_pml_stacks_free (GbPmlStacks *stacks)
{
  gb_id_map_clear (&stacks->stack_ids);
  gb_id_map_clear (&stacks->with_raw_frames);
  g_free (stacks);
}

guint32
gb_pml_stacks_intern_frame (GbPmlStacks *stacks, guint32 process, guint64 address)
{
  const GbCodePlace place = gb_pml_images_find (stacks->images, process, address);
  if (place.module == GB_NO_ID && !gb_pml_images_is_kernel (stacks->images, address))
    *gb_id_map_slot (&stacks->with_raw_frames, process) = TRUE;
  return gb_stack_writer_intern_frame (stacks->writer, place);
}

guint32
gb_pml_stacks_intern (GbPmlStacks *stacks, guint32 process, const GbPmlEvent *event)
{
  if (event->stack.size == 0)
    return GB_NO_ID;

  guint pointer_size = event->log->pointer_size;
  guint64 context = gb_id_pair (process, gb_pml_images_get_epoch (stacks->images, process));
  guint32 *known =
    gb_id_map_slot (&stacks->stack_ids, gb_hash (event->stack.data, event->stack.size, context));

  if (*known == 0)
    {
      guint32 node = GB_TREE_NONE;

      for (gsize end = event->stack.size; end > 0; end -= pointer_size)
        {
          guint64 address = gb_read_pointer (event->stack.data + end - pointer_size, pointer_size);

          node = gb_tree_builder_add (&stacks->writer->nodes, node,
                                      gb_pml_stacks_intern_frame (stacks, process, address));
        }
      *known = gb_stack_writer_intern_stack (stacks->writer, node, GB_TREE_NONE, FALSE) + 1;
    }
  return *known - 1;
}

guint32
gb_pml_stacks_count_bare_processes (const GbPmlStacks *stacks)
{
  guint32 count = 0;
  gsize position = 0;

  for (const GbIdMapEntry *entry; (entry = gb_id_map_next (&stacks->with_raw_frames, &position)) != NULL;)
    count += !gb_pml_images_has_any (stacks->images, entry->key);
  return count;
}
