#include "model/trace/gb-walk.h"

#include <glib/gi18n.h>

#include "model/base/gb-platform.h"
#include "model/base/gb-text.h"

/* Queries hold these, so they are never translated. */
static const char *const heads[GB_N_WALK_KINDS] = { "", "[Inverted", "[Callees of ", "[Callers of " };

GbWalk
gb_walk_new (GbWalkKind kind, const char *focus)
{
  if (!gb_walk_has_focus (kind))
    return (GbWalk){ kind };
  return gb_text_is_empty (focus) ? (GbWalk){ GB_WALK_PLAIN } : (GbWalk){ kind, g_intern_string (focus) };
}

char *
gb_walk_get_title (GbWalk walk)
{
  if (gb_walk_has_focus (walk.kind))
    return g_strdup_printf (walk.kind == GB_WALK_CALLERS ? _ ("Callers of %s") : _ ("Callees of %s"),
                            walk.focus);
  return walk.kind == GB_WALK_INVERTED ? g_strdup (_ ("Inverted stacks")) : NULL;
}

char *
gb_frame_get_module (const char *name)
{
  const char *end = strchr (name, '!');

  return end != NULL && end > name ? g_strndup (name, end - name) : NULL;
}

void
gb_walk_append_head (GString *out, GbWalk walk)
{
  g_string_append_printf (out, "%s%s]", heads[walk.kind], walk.focus != NULL ? walk.focus : "");
}

const char *
gb_walk_parse_head (const char *path, GbWalk *walk)
{
  for (GbWalkKind kind = GB_WALK_INVERTED; kind < GB_N_WALK_KINDS; kind++)
    {
      if (g_ascii_strncasecmp (path, heads[kind], strlen (heads[kind])) != 0)
        continue;

      const char *start = path + strlen (heads[kind]);
      const char *end = strstr (start, "]" GB_TREE_SEPARATOR);

      if (end == NULL && g_str_has_suffix (start, "]"))
        end = start + strlen (start) - 1;
      if (end == NULL || (end > start) != gb_walk_has_focus (kind))
        return NULL;

      g_autofree char *focus = g_strndup (start, end - start);

      *walk = gb_walk_new (kind, focus);
      return end + 1;
    }
  return NULL;
}

gboolean
gb_frame_is_in (const char *name, const char *focus)
{
  gsize length = strlen (focus);

  return g_ascii_strncasecmp (name, focus, length) == 0 &&
         (name[length] == '\0' || (name[length] == '!' && strchr (focus, '!') == NULL));
}

static guint32 *
find_starts (const GbWalker *walker, GbStrings *strings)
{
  enum
  {
    UNKNOWN,
    OTHER,
    FOCUS
  };
  const GbTree *tree = walker->tree;
  guint32 *starts = gb_platform_new_array (tree->n_nodes, sizeof (guint32));
  g_auto (GbIdMap) verdicts = { 0 };

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 parent = tree->parents[node];
      guint32 inherited = parent != GB_TREE_NONE ? starts[parent] : GB_TREE_NONE;
      guint32 *verdict = gb_id_map_slot (&verdicts, tree->names[node]);

      if (*verdict == UNKNOWN)
        *verdict =
          gb_frame_is_in (gb_strings_get (strings, tree->names[node]), walker->walk.focus) ? FOCUS : OTHER;

      /* Callees start at the last frame of the first run, and callers at the first frame of the last. */
      gboolean starts_here =
        *verdict == FOCUS &&
        (inherited == GB_TREE_NONE ||
         (walker->walk.kind == GB_WALK_CALLEES ? inherited == parent
                                               : gb_id_map_get (&verdicts, tree->names[parent]) != FOCUS));

      starts[node] = starts_here ? node : inherited;
    }
  return starts;
}

GbWalker *
gb_walker_new (GbWalk walk, const GbTree *tree, GbStrings *strings)
{
  GbWalker *walker = g_new (GbWalker, 1);

  *walker = (GbWalker){ walk, tree };
  if (gb_walk_has_focus (walk.kind) && tree != NULL)
    {
      walker->focus_name = gb_strings_intern (strings, walk.focus);
      walker->starts = find_starts (walker, strings);
    }
  return walker;
}

void
gb_walker_free (GbWalker *walker)
{
  g_free (walker->starts);
  g_free (walker);
}

guint32
gb_walker_step (const GbWalker *walker, guint32 node, guint32 leaf, guint32 guess)
{
  const GbTree *tree = walker->tree;

  if (walker->walk.kind != GB_WALK_CALLEES)
    return tree->parents[node];
  if (guess != GB_TREE_NONE && tree->parents[guess] == node && gb_tree_contains (tree, guess, leaf))
    return guess;
  return gb_tree_contains (tree, node + 1, leaf) ? node + 1 : gb_tree_child_toward (tree, node, leaf);
}

void
gb_walker_list (const GbWalker *walker, guint32 leaf, GArray *names)
{
  const GbTree *tree = walker->tree;
  GbWalkKind kind = walker->walk.kind;
  gboolean goes_down = kind == GB_WALK_PLAIN || kind == GB_WALK_CALLEES;
  guint32 start = gb_walker_start (walker, leaf);

  g_array_set_size (names, 0);
  if (start == GB_TREE_NONE)
    return;

  guint32 innermost = goes_down ? leaf : start;
  guint32 end = kind == GB_WALK_CALLEES ? tree->parents[start] : GB_TREE_NONE;
  guint count = 0;

  for (guint32 node = innermost; node != end; node = tree->parents[node])
    count++;

  guint32 *list = (guint32 *) (gpointer) g_array_set_size (names, count)->data;

  for (guint32 node = innermost, i = 0; node != end; node = tree->parents[node], i++)
    list[goes_down ? count - 1 - i : i] = tree->names[node];
  if (gb_walk_has_focus (kind))
    list[0] = walker->focus_name;
}
