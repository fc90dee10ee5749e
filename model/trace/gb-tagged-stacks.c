#include "model/trace/gb-tagged-stacks.h"

#include "model/base/gb-platform.h"
#include "model/trace/gb-tagger.h"

typedef struct
{
  GbTagger *tagger;
  GbStrings *strings;
  GArray *matches;   /* GbTagFrame; the first is for a node that is no frame, such as [Root] */
  GbIdMap by_name;   /* a frame's name -> its index in matches */
  GbIdMap tag_texts; /* tag -> string id + 1 */
} Tagging;

/* A node on the way from the top of the tree to the one at hand. */
typedef struct
{
  guint32 node;
  GbTagState state;
} Caller;

static void
match_frames (Tagging *tagging, const GbFrameCells *frames)
{
  gint64 unknown = gb_strings_intern (tagging->strings, GB_UNKNOWN_CODE);

  g_array_set_size (tagging->matches, 1);
  for (guint32 i = 0; i < frames->count; i++)
    {
      guint32 *index = gb_id_map_slot (&tagging->by_name, frames->names[i]);

      if (*index != 0)
        continue;

      GbTagFrame match = gb_tagger_match (
        tagging->tagger, gb_strings_get (tagging->strings, frames->modules[i]),
        frames->functions[i] != unknown ? gb_strings_get (tagging->strings, frames->functions[i]) : NULL);

      *index = tagging->matches->len;
      g_array_append_val (tagging->matches, match);
    }
}

static guint32
intern_tag (Tagging *tagging, guint32 tag)
{
  guint32 *text = gb_id_map_slot (&tagging->tag_texts, tag);

  if (*text == 0)
    *text = gb_strings_intern (tagging->strings, gb_tagger_get_name (tagging->tagger, tag)) + 1;
  return *text - 1;
}

static void
tag_nodes (Tagging *tagging, const GbTree *tree, const GbTaggedStacks *tagged)
{
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (Caller));
  Caller top = { GB_TREE_NONE };

  g_array_append_val (callers, top);
  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 parent = tree->parents[node];
      guint32 match = gb_id_map_get (&tagging->by_name, tree->names[node]);

      while (g_array_index (callers, Caller, callers->len - 1).node != parent)
        g_array_set_size (callers, callers->len - 1);

      Caller self = { node, gb_tagger_step (tagging->tagger,
                                            g_array_index (callers, Caller, callers->len - 1).state,
                                            &g_array_index (tagging->matches, GbTagFrame, match)) };

      g_array_append_val (callers, self);
      tagged->stack_tags[node] = intern_tag (tagging, self.state.stack_tag);
      tagged->frame_tags[node] =
        self.state.frame_tag != GB_NO_TAG ? intern_tag (tagging, self.state.frame_tag) : tree->names[node];
    }
}

GbTaggedStacks
gb_tagged_stacks_compute (GbStackTags *tags, GbStrings *strings, const GbFrameCells *frames,
                          const GbTree *tree)
{
  g_autoptr (GbTagger) tagger = gb_tagger_new (tags);
  g_autoptr (GArray) matches = g_array_new (FALSE, TRUE, sizeof (GbTagFrame));
  Tagging tagging = { tagger, strings, matches };
  GbTaggedStacks tagged = { gb_platform_new_array (tree->n_nodes, sizeof (gint64)),
                            gb_platform_new_array (tree->n_nodes, sizeof (gint64)) };

  match_frames (&tagging, frames);
  tag_nodes (&tagging, tree, &tagged);
  gb_id_map_clear (&tagging.by_name);
  gb_id_map_clear (&tagging.tag_texts);
  return tagged;
}
