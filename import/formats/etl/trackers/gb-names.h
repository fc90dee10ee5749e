/* The names of things that events refer to by a key, such as files. A key is used again for another thing,
 * and a name often comes only at the thing's end or in the closing rundown. Each call takes constant time. */
#pragma once

#include "import/core/gb-text-pool.h"

typedef struct GbNames GbNames;

typedef enum
{
  GB_NAME_BEGINS,
  GB_NAME_HOLDS,
  GB_NAME_ENDS,
} GbNameNews;

/* @describe may be NULL, and then what has no name is an empty cell. */
GbNames *gb_names_new (GbTextPool *pool, GbDescribeFunc describe);
void gb_names_free (GbNames *names);

void gb_names_tell (GbNames *names, guint64 key, GbNameNews news, gint64 text);
/* The name that @key is known to have now, or GB_NULL. */
gint64 gb_names_find (const GbNames *names, guint64 key);
/* The same, or else a promise (see gb_text_pool_promise()). */
gint64 gb_names_refer (GbNames *names, guint64 key);

/* A GbDescribeFunc for kernel addresses. */
char *gb_describe_unknown_key (guint64 key);
