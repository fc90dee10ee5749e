#include "model/trace/gb-tree-join.h"

#include "model/base/gb-parallel.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"

#define N_NAME_MARKS 65536

typedef struct
{
  const GbTree *user_halves;
  const GbTree *kernel_halves;
  const guint64 *keys; /* sorted: the user half, then 1 + the kernel half */
  const guint32 *order;
  guint32 count;
} Stacks;

/* If a kernel half starts like a child of its user half, attach it below that child, so that no two siblings
 * have the same name. */
static void
move_into_user_half (const GbTreeBuilder *user_halves, GbTreeBuilder *kernel_halves, GbStackHalves *stack,
                     GArray *names)
{
  g_array_set_size (names, 0);
  for (guint32 at = stack->kernel_half; at != GB_TREE_NONE; at = kernel_halves->nodes[at].parent)
    g_array_append_val (names, kernel_halves->nodes[at].name);

  guint left = names->len;

  for (; left > 0; left--)
    {
      const guint32 child =
        gb_tree_builder_find (user_halves, stack->user_half, g_array_index (names, guint32, left - 1));

      if (child == GB_TREE_NONE)
        break;
      stack->user_half = child;
    }
  for (stack->kernel_half = GB_TREE_NONE; left > 0; left--)
    stack->kernel_half =
      gb_tree_builder_add (kernel_halves, stack->kernel_half, g_array_index (names, guint32, left - 1));
}

static void
avoid_twins (const GbTreeBuilder *user_halves, GbTreeBuilder *kernel_halves, GbStackHalves *stacks,
             guint32 n_stacks)
{
  g_autofree guint8 *may_be_in_user_halves = g_malloc0 (N_NAME_MARKS);
  g_autofree guint32 *first_names = gb_platform_new_array (kernel_halves->count, sizeof (guint32));
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < user_halves->count; i++)
    may_be_in_user_halves[user_halves->nodes[i].name % N_NAME_MARKS] = TRUE;
  for (guint32 i = 0; i < kernel_halves->count; i++)
    first_names[i] = kernel_halves->nodes[i].parent != GB_TREE_NONE
                       ? first_names[kernel_halves->nodes[i].parent]
                       : kernel_halves->nodes[i].name;

  for (GbStackHalves *stack = stacks; stack < stacks + n_stacks; stack++)
    if (stack->kernel_half != GB_TREE_NONE &&
        may_be_in_user_halves[first_names[stack->kernel_half] % N_NAME_MARKS] &&
        gb_tree_builder_find (user_halves, stack->user_half, first_names[stack->kernel_half]) != GB_TREE_NONE)
      move_into_user_half (user_halves, kernel_halves, stack, names);
}

static guint32
get_kernel_half (const Stacks *stacks, guint32 index)
{
  return (guint32) stacks->keys[index] - 1;
}

/* How many nodes at the end of a stack's path the previous stack does not share. */
static guint32
count_new_nodes (const Stacks *stacks, guint32 index)
{
  const gboolean shares_user_half = index > 0 && stacks->keys[index - 1] >> 32 == stacks->keys[index] >> 32;
  const guint32 previous = shares_user_half ? get_kernel_half (stacks, index - 1) : GB_TREE_NONE;
  guint32 count = 0;

  /* In preorder, an ancestor that is not after the previous kernel half is one of its ancestors too. */
  for (guint32 at = get_kernel_half (stacks, index);
       at != GB_TREE_NONE && (previous == GB_TREE_NONE || at > previous);
       at = stacks->kernel_halves->parents[at])
    count++;
  return count;
}

static void
find_ends (GbTree *tree)
{
  for (guint32 i = tree->n_nodes; i-- > 0;)
    {
      tree->ends[i] = MAX (tree->ends[i], i + 1);
      if (tree->parents[i] != GB_TREE_NONE)
        tree->ends[tree->parents[i]] = MAX (tree->ends[tree->parents[i]], tree->ends[i]);
    }
}

static void
fill_tree (GbTree *tree, const Stacks *stacks, const guint32 *n_new, gint64 *nodes)
{
  const GbTree *kernel_halves = stacks->kernel_halves;
  g_autofree guint32 *user_half_places =
    gb_platform_new_array (stacks->user_halves->n_nodes, sizeof (guint32));
  g_autofree guint32 *kernel_half_places =
    gb_platform_new_array (kernel_halves->n_nodes, sizeof (guint32)); /* the latest */
  guint32 n_placed = 0;

  for (guint32 user_half = 0, i = 0; user_half < stacks->user_halves->n_nodes; user_half++)
    {
      const guint32 parent = stacks->user_halves->parents[user_half];

      tree->parents[n_placed] = parent != GB_TREE_NONE ? user_half_places[parent] : GB_TREE_NONE;
      tree->names[n_placed] = stacks->user_halves->names[user_half];
      user_half_places[user_half] = n_placed++;
      for (; i < stacks->count && stacks->keys[i] >> 32 == user_half; n_placed += n_new[i++])
        {
          const guint32 leaf = get_kernel_half (stacks, i);
          guint32 at = leaf;

          for (guint32 place = n_placed + n_new[i]; place-- > n_placed; at = kernel_halves->parents[at])
            {
              kernel_half_places[at] = place;
              tree->names[place] = kernel_halves->names[at];
              tree->parents[place] = place - 1;
            }
          if (n_new[i] > 0)
            tree->parents[n_placed] =
              at != GB_TREE_NONE ? kernel_half_places[at] : user_half_places[user_half];
          nodes[stacks->order[i]] =
            leaf != GB_TREE_NONE ? kernel_half_places[leaf] : user_half_places[user_half];
        }
    }
  find_ends (tree);
}

static GbTree *
join (const Stacks *stacks, gint64 *nodes)
{
  g_autofree guint32 *n_new = gb_platform_new_array (stacks->count, sizeof (guint32));
  guint64 n_nodes = stacks->user_halves->n_nodes;

  for (guint32 i = 0; i < stacks->count; i++)
    n_nodes += n_new[i] = count_new_nodes (stacks, i);
  if (n_nodes >= GB_TREE_NONE)
    return NULL;

  GbTree *tree = gb_tree_new (n_nodes);

  fill_tree (tree, stacks, n_new, nodes);
  return tree;
}

typedef struct
{
  GbTreeBuilder *builder;
  GbTree *tree;
  guint32 *numbers;
} Halves;

static gboolean
finish_halves (guint index, guint thread, gpointer data)
{
  Halves *halves = (Halves *) data + index;

  gb_id_map_clear (&halves->builder->ids);
  halves->tree = gb_tree_builder_finish (halves->builder, &halves->numbers);
  gb_tree_builder_clear (halves->builder);
  return TRUE;
}

GbTree *
gb_tree_join (GbTreeBuilder *user_halves, GbTreeBuilder *kernel_halves, GbStackHalves *stacks,
              guint32 n_stacks, gint64 *nodes)
{
  Halves sides[] = { { user_halves }, { kernel_halves } };
  g_autofree guint64 *keys = gb_platform_new_array (n_stacks, sizeof (guint64));
  g_autofree guint32 *order = gb_platform_new_array (n_stacks, sizeof (guint32));

  avoid_twins (user_halves, kernel_halves, stacks, n_stacks);

  gb_parallel_for_items (G_N_ELEMENTS (sides), n_stacks, finish_halves, sides);
  for (guint32 i = 0; i < n_stacks; i++)
    {
      keys[i] =
        gb_id_pair (sides[0].numbers[stacks[i].user_half],
                    stacks[i].kernel_half != GB_TREE_NONE ? sides[1].numbers[stacks[i].kernel_half] + 1 : 0);
      order[i] = i;
    }
  g_free (sides[0].numbers);
  g_free (sides[1].numbers);
  gb_sort_by_key (keys, order, n_stacks);

  GbTree *tree = join (&(Stacks){ sides[0].tree, sides[1].tree, keys, order, n_stacks }, nodes);

  gb_tree_free (sides[0].tree);
  gb_tree_free (sides[1].tree);
  return tree;
}
