/* Tags the stacks of a prefix tree. Match each distinct frame once, then step from each node to its children:
 *
 *   frames[f] = gb_tagger_match (tagger, module, function);
 *   states[node] = gb_tagger_step (tagger, states[parent], &frames[f]);      the root's state is zeroed
 *
 * A step compares no text. A tagger is for one thread at a time. */
#pragma once

#include "model/trace/gb-stack-tags.h"

/* Tags are numbered from 1 as they are met, and equal names have one number. */
#define GB_NO_TAG 0

typedef struct GbTagger GbTagger;

typedef struct
{
  const GbTagRule *rule;    /* NULL if none matches */
  guint32 tag;              /* the rule's, without a hint's part */
  guint32 module, function; /* the tagger's numbers for these texts */
} GbTagFrame;

typedef struct
{
  guint32 stack_tag; /* Stack Tag, of the stack that ends here */
  guint32 frame_tag; /* what this frame reads in Stack (Frame Tags); with GB_NO_TAG it keeps its name */
  gint32 priority;   /* of the stack's tag */
  GbTagFrame frame;
} GbTagState;

GbTagger *gb_tagger_new (GbStackTags *tags);
void gb_tagger_free (GbTagger *tagger);

/* Both are valid UTF-8, or NULL if they are not known. */
GbTagFrame gb_tagger_match (GbTagger *tagger, const char *module, const char *function);
GbTagState gb_tagger_step (GbTagger *tagger, GbTagState parent, const GbTagFrame *frame);

/* Valid as long as the tagger. GB_NO_TAG reads "Other". */
const char *gb_tagger_get_name (const GbTagger *tagger, guint32 tag);
/* One more than the highest number so far. */
guint32 gb_tagger_count_tags (const GbTagger *tagger);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbTagger, gb_tagger_free)
