/* The texts that stored rows refer to by number, such as file names. They are read when first wanted.
 *
 * Each set is a chunked table with the one column "page". Those pages hold the texts in order, each ended by
 * a zero. */
#pragma once

#include "model/trace/gb-trace.h"

#define GB_TEXT_TABLE "text_page"
/* Paths get drive letters, and make a tree. */
#define GB_PATH_TABLE "path_page"

/* Those of processes and threads, which are always wanted. */
#define GB_NAME_TABLE "name_page"

/* The cell of each text of @table, as gint64s. */
GArray *gb_texts_load (const GbTrace *trace, const char *table, GError **error);

/* A GbTreeFunc over the numbers of paths, which it splits at backslashes. */
gboolean gb_texts_build_path_tree (GbTrace *trace, GbTreeBuilder *builder, GArray *nodes, GError **error);
