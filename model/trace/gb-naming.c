#include "model/trace/gb-naming.h"

#include "model/trace/gb-stacks.h"
#include "model/trace/gb-tagged-stacks.h"

struct GbNaming
{
  GbStore *store;
  GbStrings *strings;
  GPtrArray *modules;
  GbStackTags *tags;

  GMutex lock; /* guards the loading of the rest */
  GbFrameCells frames;
  gint64 *stack_nodes;
  GbTree *stack_tree;
  GbTaggedStacks tagged;
};

GbNaming *
gb_naming_new (GbStore *store, GbStrings *strings, const GPtrArray *modules, GbStackTags *tags)
{
  GbNaming *naming = g_atomic_rc_box_new0 (GbNaming);

  naming->store = store;
  naming->strings = strings;
  naming->modules = modules != NULL ? gb_code_modules_copy (modules) : NULL;
  naming->tags = tags != NULL ? gb_stack_tags_ref (tags) : NULL;
  g_mutex_init (&naming->lock);
  return naming;
}

static void
clear_naming (gpointer data)
{
  GbNaming *naming = data;

  g_free (naming->tagged.stack_tags);
  g_free (naming->tagged.frame_tags);
  g_clear_pointer (&naming->stack_tree, gb_tree_free);
  g_free (naming->stack_nodes);
  gb_frames_clear (&naming->frames);
  g_clear_pointer (&naming->tags, gb_stack_tags_unref);
  g_clear_pointer (&naming->modules, g_ptr_array_unref);
  g_mutex_clear (&naming->lock);
}

GbNaming *
gb_naming_ref (GbNaming *naming)
{
  return g_atomic_rc_box_acquire (naming);
}

void
gb_naming_unref (GbNaming *naming)
{
  g_atomic_rc_box_release_full (naming, clear_naming);
}

const GPtrArray *
gb_naming_get_modules (const GbNaming *naming)
{
  return naming->modules;
}

GbStackTags *
gb_naming_get_tags (const GbNaming *naming)
{
  return naming->tags;
}

static gboolean
load_frames (GbNaming *naming, GError **error)
{
  if (naming->frames.names != NULL ||
      gb_frames_load (&naming->frames, naming->store, naming->strings, naming->modules, error))
    return TRUE;
  gb_frames_clear (&naming->frames);
  return FALSE;
}

static gboolean
load_stacks (GbNaming *naming, GError **error)
{
  if (naming->stack_tree == NULL)
    g_atomic_pointer_set (
      &naming->stack_tree,
      gb_stacks_load (naming->store, naming->strings, naming->frames.names, &naming->stack_nodes, error));
  return naming->stack_tree != NULL;
}

static void
tag_stacks (GbNaming *naming)
{
  g_autoptr (GbStackTags) tags =
    naming->tags != NULL ? gb_stack_tags_ref (naming->tags) : gb_stack_tags_new_default ();

  naming->tagged = gb_tagged_stacks_compute (tags, naming->strings, &naming->frames, naming->stack_tree);
}

static const gint64 *
get_frame_cells (const GbFrameCells *frames, GbLookup lookup)
{
  const gint64 *const cells[GB_N_LOOKUPS] = {
    [GB_LOOKUP_FRAME_MODULE] = frames->modules,
    [GB_LOOKUP_FRAME_FUNCTION] = frames->functions,
    [GB_LOOKUP_FRAME_RVA] = frames->offsets,
    [GB_LOOKUP_FRAME_NAME] = frames->names,
    [GB_LOOKUP_FRAME_SOURCE_FILE] = frames->source_files,
    [GB_LOOKUP_FRAME_SOURCE_LINE] = frames->source_lines,
    [GB_LOOKUP_FRAME_INLINED] = frames->inlined,
  };

  return cells[lookup];
}

const gint64 *
gb_naming_load (GbNaming *naming, GbLookup lookup, guint32 *count, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&naming->lock);

  if (!load_frames (naming, error))
    return NULL;
  if (lookup < GB_LOOKUP_STACK_NODE)
    {
      const gint64 *cells = get_frame_cells (&naming->frames, lookup);

      /* Without symbols, some have no cells at all. */
      *count = cells != NULL ? naming->frames.count : 0;
      return cells != NULL ? cells : naming->frames.names;
    }

  if (!load_stacks (naming, error))
    return NULL;
  *count = gb_store_count_rows (naming->store, "stack");
  if (lookup == GB_LOOKUP_STACK_NODE)
    return naming->stack_nodes;

  if (naming->tagged.stack_tags == NULL)
    tag_stacks (naming);
  *count = naming->stack_tree->n_nodes;
  return lookup == GB_LOOKUP_NODE_STACK_TAG ? naming->tagged.stack_tags : naming->tagged.frame_tags;
}

const GbTree *
gb_naming_get_stack_tree (const GbNaming *naming)
{
  return g_atomic_pointer_get (&naming->stack_tree);
}
