/* The stack tree of a large trace takes longer to build than most questions take to answer. So it is kept in
 * the cache folder, as a store of its own. Its shape depends only on which frames have equal names. */
#pragma once

#include "model/store/gb-store.h"
#include "model/trace/gb-tree.h"

/* @names has @n_names string ids, among which are all names of the tree's nodes. @nodes is by stack. Failures
 * are not reported: the tree is then built again. */
void gb_tree_cache_save (const GbStore *store, const guint32 *names, guint32 n_names, const GbTree *tree,
                         const gint64 *nodes);
GbTree *gb_tree_cache_load (const GbStore *store, const guint32 *names, guint32 n_names, gint64 **nodes);
