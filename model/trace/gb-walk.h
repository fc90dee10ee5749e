/* The ways to read a stack. Each gives a stack at most one list of frames, so a row counts once however often
 * its stack holds a function. With main > F > F > G > F > H:
 *
 *   plain          [Root], main, F, F, G, F, H
 *   inverted       H, F, G, F, F, main, [Root]
 *   callees of F   F, G, F, H                    from the outermost F
 *   callers of F   F, G, F, F, main, [Root]      from the innermost F
 *
 * The frames of the focus that stand together where the list starts are one frame, named as the focus is.
 * No tree is built: an inverted one would have a node for nearly every frame of every stack. */
#pragma once

#include "model/base/gb-strings.h"
#include "model/trace/gb-tree.h"

typedef enum
{
  GB_WALK_PLAIN,
  GB_WALK_INVERTED,
  GB_WALK_CALLEES,
  GB_WALK_CALLERS,
  GB_N_WALK_KINDS
} GbWalkKind;

typedef struct
{
  GbWalkKind kind;
  const char *focus; /* of callers and callees: "module!function" or "module", from g_intern_string() */
} GbWalk;

static inline gboolean
gb_walk_has_focus (GbWalkKind kind)
{
  return kind == GB_WALK_CALLEES || kind == GB_WALK_CALLERS;
}

/* Callers or callees with no @focus give the plain walk. */
GbWalk gb_walk_new (GbWalkKind kind, const char *focus);

static inline gboolean
gb_walk_equal (GbWalk a, GbWalk b)
{
  return a.kind == b.kind && a.focus == b.focus;
}

/* "Callers of app.exe!main", translated; NULL for the plain walk. */
char *gb_walk_get_title (GbWalk walk);
/* What is before the "!" in a frame's name, or NULL. */
char *gb_frame_get_module (const char *name);
/* Whether the frame @name is @focus, or is in the module @focus, in any case. */
gboolean gb_frame_is_in (const char *name, const char *focus);

/* A query's path starts with a head: "[Inverted]" stands before the first frame, and "[Callers of F]" is the
 * first frame. Parsing gives the rest of @path, which is empty or starts with the separator; or NULL. */
void gb_walk_append_head (GString *out, GbWalk walk);
const char *gb_walk_parse_head (const char *path, GbWalk *walk);

/* A walk over one tree. Immutable. */
typedef struct
{
  GbWalk walk;
  const GbTree *tree;
  guint32 focus_name;
  guint32 *starts; /* by node, if it has a focus */
} GbWalker;

/* @tree must outlive it, and may be NULL if no cell has a node. */
GbWalker *gb_walker_new (GbWalk walk, const GbTree *tree, GbStrings *strings);
void gb_walker_free (GbWalker *walker);

/* Of any walk but the plain: the first node for the stack that ends at @leaf; GB_TREE_NONE if it lacks the
 * focus. */
static inline guint32
gb_walker_start (const GbWalker *walker, guint32 leaf)
{
  return walker->starts != NULL ? walker->starts[leaf] : leaf;
}

static inline gboolean
gb_walker_goes_on (const GbWalker *walker, guint32 node, guint32 leaf)
{
  return walker->walk.kind == GB_WALK_CALLEES ? node != leaf : walker->tree->parents[node] != GB_TREE_NONE;
}

/* The node after @node, if it goes on. @guess, which may be GB_TREE_NONE, saves time if it is right. */
guint32 gb_walker_step (const GbWalker *walker, guint32 node, guint32 leaf, guint32 guess);

/* Sets @names, of guint32, to the whole list. */
void gb_walker_list (const GbWalker *walker, guint32 leaf, GArray *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbWalker, gb_walker_free)
