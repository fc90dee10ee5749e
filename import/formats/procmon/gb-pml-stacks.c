#include "import/formats/procmon/gb-pml-stacks.h"

#include "import/core/gb-stack-writer.h"
#include "import/formats/etl/trackers/gb-etw-import.h"
#include "model/base/gb-hash.h"

struct GbPmlStacks
{
  const GbPmlImages *images;
  GbStackWriter *writer;
  GbIdMap stack_ids;       /* hash of the addresses, the process and its epoch -> stack + 1 */
  GbIdMap frame_ids;       /* (module, offset) -> frame + 1 */
  GbIdMap raw_frame_ids;   /* address -> frame + 1 */
  GbIdMap with_raw_frames; /* process -> TRUE */
};

GbPmlStacks *
gb_pml_stacks_new (const GbPmlImages *images, GbStoreWriter *writer)
{
  return g_memdup2 (&(GbPmlStacks){ images, gb_stack_writer_new (writer) }, sizeof (GbPmlStacks));
}

void
gb_pml_stacks_free (GbPmlStacks *stacks)
{
  gb_stack_writer_free (stacks->writer);
  gb_id_map_clear (&stacks->stack_ids);
  gb_id_map_clear (&stacks->frame_ids);
  gb_id_map_clear (&stacks->raw_frame_ids);
  gb_id_map_clear (&stacks->with_raw_frames);
  g_free (stacks);
}

guint32
gb_pml_stacks_intern_frame (GbPmlStacks *stacks, guint32 process, guint64 address)
{
  GbPmlPlace place = gb_pml_images_find (stacks->images, process, address);
  guint32 *known = place.module != GB_NO_ID
                     ? gb_id_map_slot (&stacks->frame_ids, gb_id_pair (place.module, place.offset))
                     : gb_id_map_slot (&stacks->raw_frame_ids, address);

  if (*known == 0)
    *known = gb_stack_writer_add_frame (stacks->writer, place.module, place.offset) + 1;
  if (place.module == GB_NO_ID && !gb_pml_images_is_kernel (stacks->images, address))
    *gb_id_map_slot (&stacks->with_raw_frames, process) = TRUE;
  return *known - 1;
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

          node = gb_stack_writer_intern_call (stacks->writer, node,
                                              gb_pml_stacks_intern_frame (stacks, process, address));
        }
      *known = gb_stack_writer_intern_stack (stacks->writer, node, FALSE) + 1;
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

void
gb_pml_stacks_finish (GbPmlStacks *stacks)
{
  gb_stack_writer_finish (stacks->writer);
}
