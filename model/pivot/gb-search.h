/* Finds text in a pivot's rows, in the order they are shown, looking inside collapsed rows and stacks. */
#pragma once

#include "model/pivot/gb-outline.h"

typedef struct
{
  const GbNode *node; /* NULL if nothing matches */
  gboolean is_row;    /* a row that @node holds, not @node itself */
  guint64 path;
} GbMatch;

typedef enum
{
  GB_SEARCH_FROM_HERE, /* the starting line may match: the text is still being typed */
  GB_SEARCH_NEXT,
  GB_SEARCH_PREVIOUS,
  GB_SEARCH_HEAVIEST_FRAME, /* the text is the whole name of a function or a module */
} GbSearchStep;

/* Searches from @from (NULL for the top), and wraps around. It opens nodes. */
gboolean gb_search (GbPivot *pivot, const char *text, const GbLine *from, GbSearchStep step, GbMatch *match,
                    GCancellable *cancellable, GError **error);

/* Marks the rows above @match as open. */
void gb_match_reveal (const GbMatch *match, GbIdMap *expansion);

/* A filter that keeps the rows in which a search for @text finds something; NULL if no column is searched. */
char *gb_search_to_query (const GbLayout *layout, const char *text);
