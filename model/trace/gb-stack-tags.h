/* The rules of .stacktags files. Reference-counted, and immutable once it is shared. */
#pragma once

#include <glib.h>

#define GB_TAG_SEPARATOR "\\"

typedef enum
{
  GB_HINT_NONE,
  GB_HINT_CALLEE, /* the tag gets a part from the frame that the entry point called */
  GB_HINT_CALLER,
} GbTagHint;

/* One entry point of a tag. */
typedef struct
{
  char *tag; /* the whole path: "Network\TLS" */
  gint32 priority;
  GbTagHint hint;
  gboolean hint_has_function;
  guint file;             /* in the order of loading */
  GPatternSpec *module;   /* in lower case */
  GPatternSpec *function; /* NULL for the whole module */
} GbTagRule;

typedef struct GbStackTags GbStackTags;

GbStackTags *gb_stack_tags_new (void);
/* With Goldbar's own tags, whose priorities are all negative. */
GbStackTags *gb_stack_tags_new_default (void);
GbStackTags *gb_stack_tags_ref (GbStackTags *tags);
void gb_stack_tags_unref (GbStackTags *tags);

/* An error names the file and the line, and nothing of that file is added. */
gboolean gb_stack_tags_add_file (GbStackTags *tags, const char *path, GError **error);
/* As above; an error starts with the line. */
gboolean gb_stack_tags_add_data (GbStackTags *tags, const char *data, gsize size, GError **error);

guint gb_stack_tags_count_rules (const GbStackTags *tags);
/* The GbTagRule items for @module, which @tags owns. A frame belongs to the first that accepts its function:
 * they are ordered by latest file, then highest priority, then place in the file. */
GPtrArray *gb_stack_tags_list_rules (const GbStackTags *tags, const char *module);
/* @function is NULL if it is not known. Only a rule for the whole module accepts that. */
gboolean gb_tag_rule_accepts (const GbTagRule *rule, const char *function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbStackTags, gb_stack_tags_unref)
