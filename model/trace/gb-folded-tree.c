#include "model/trace/gb-folded-tree.h"

#include <glib/gi18n.h>

#include "model/trace/gb-folds.h"
#include "model/trace/gb-frames.h"
#include "model/trace/gb-stacks.h"
#include "model/trace/gb-system-code.h"

#define LONGEST_CYCLE 8
/* The traits of a name have a bit for each GbFoldKind that is about it, these two, and its module above. */
#define IS_KNOWN (1u << 9)
#define HAS_NO_FUNCTION (1u << 10)
#define MODULE_SHIFT 11

typedef struct
{
  GbStrings *strings;
  const GArray *folds;
  const GbSystemCode *system; /* NULL unless it is folded */
  GbTreeBuilder *builder;
  GArray *traits; /* guint32, by string id */
  GHashTable *modules;
  guint32 dropped_name;
} Folder;

static gboolean
has_kind (const GArray *folds, GbFoldKind kind)
{
  for (guint i = 0; i < folds->len; i++)
    if (g_array_index (folds, GbFold, i).kind == kind)
      return TRUE;
  return FALSE;
}

static guint32
find_traits (const Folder *folder, guint32 name)
{
  const char *text = gb_strings_get (folder->strings, name);
  g_autofree char *module = g_strndup (text, strcspn (text, "!"));
  guint32 number = GPOINTER_TO_UINT (g_hash_table_lookup (folder->modules, module));
  guint32 traits = IS_KNOWN | (g_str_has_suffix (text, "!" GB_UNKNOWN_CODE) ? HAS_NO_FUNCTION : 0);

  if (number == 0)
    {
      number = g_hash_table_size (folder->modules) + 1;
      g_hash_table_insert (folder->modules, g_steal_pointer (&module), GUINT_TO_POINTER (number));
    }
  for (guint i = 0; i < folder->folds->len && !g_str_equal (text, GB_STACK_ROOT); i++)
    {
      const GbFold *fold = &g_array_index (folder->folds, GbFold, i);

      if (fold->kind == GB_FOLD_UNNAMED     ? (traits & HAS_NO_FUNCTION) != 0
          : fold->kind == GB_FOLD_TAGS      ? strchr (text, '!') == NULL
          : fold->kind == GB_FOLD_SCHEDULER ? gb_frame_is_scheduler (text)
          : fold->kind == GB_FOLD_SYSTEM    ? gb_system_code_has (folder->system, name)
                                            : gb_fold_matches (fold, text))
        traits |= 1u << fold->kind;
    }
  return traits | number << MODULE_SHIFT;
}

static inline guint32
get_traits (const Folder *folder, guint32 name)
{
  if (name >= folder->traits->len)
    g_array_set_size (folder->traits, name + 1);

  guint32 *traits = &g_array_index (folder->traits, guint32, name);

  return *traits != 0 ? *traits : (*traits = find_traits (folder, name));
}

/* If @name under @parent completes a repetition, the node at which its first round ended. Frames with no name
 * may be any functions, so they alone are no recursion. */
static guint32
find_cycle (const Folder *folder, guint32 parent, guint32 name)
{
  guint32 nodes[2 * LONGEST_CYCLE] = { GB_TREE_NONE };
  guint32 names[2 * LONGEST_CYCLE] = { name };
  gboolean has_function = FALSE;
  guint count = 1;

  for (; count < G_N_ELEMENTS (nodes) && parent != GB_TREE_NONE;
       parent = folder->builder->nodes[parent].parent)
    {
      nodes[count] = parent;
      names[count++] = folder->builder->nodes[parent].name;
    }
  for (guint length = 1; 2 * length <= count; length++)
    {
      has_function |= !(get_traits (folder, names[length - 1]) & HAS_NO_FUNCTION);
      if (has_function && names[length] == name &&
          memcmp (names, names + length, length * sizeof *names) == 0)
        return nodes[length];
    }
  return GB_TREE_NONE;
}

static guint32
fold_frame (const Folder *folder, guint32 parent, guint32 name)
{
  const guint32 caller_name = folder->builder->nodes[parent].name;
  const guint32 own = get_traits (folder, name);
  const guint32 caller = get_traits (folder, caller_name);
  const guint32 shared = own & caller;

  if (caller_name == folder->dropped_name)
    return parent;
  if (own & 1u << GB_FOLD_DROP)
    return gb_tree_builder_add (folder->builder, 0, folder->dropped_name);
  if (own & (1u << GB_FOLD_MERGE | 1u << GB_FOLD_SCHEDULER) || shared & 1u << GB_FOLD_SYSTEM ||
      (shared & (1u << GB_FOLD_UNNAMED | 1u << GB_FOLD_TAGS | 1u << GB_FOLD_COLLAPSE) &&
       (own ^ caller) >> MODULE_SHIFT == 0))
    return parent;

  const guint32 earlier = own & 1u << GB_FOLD_RECURSION ? find_cycle (folder, parent, name) : GB_TREE_NONE;

  return earlier != GB_TREE_NONE ? earlier : gb_tree_builder_add (folder->builder, parent, name);
}

gboolean
gb_tree_fold (GbTrace *trace, const GbTree *tree, const char *folds, GbTreeBuilder *builder, GArray *nodes,
              GError **error)
{
  g_autoptr (GArray) parsed = gb_folds_parse (folds);
  g_autoptr (GbSystemCode) system = NULL;
  g_autoptr (GArray) traits = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (GHashTable) modules = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GbStrings *strings = gb_trace_get_strings (trace);

  if (has_kind (parsed, GB_FOLD_SYSTEM) && (system = gb_system_code_get (trace, error)) == NULL)
    return FALSE;

  const Folder folder = {
    strings, parsed, system, builder, traits, modules, gb_strings_intern (strings, GB_STACK_DROPPED)
  };
  guint32 *folded = (gpointer) g_array_set_size (nodes, tree->n_nodes)->data;

  for (guint32 i = 0; i < tree->n_nodes; i++)
    folded[i] = tree->parents[i] != GB_TREE_NONE
                  ? fold_frame (&folder, folded[tree->parents[i]], tree->names[i])
                  : gb_tree_builder_add (builder, GB_TREE_NONE, tree->names[i]);
  return TRUE;
}

gboolean
gb_folds_split_frames (const char *folds)
{
  g_autoptr (GArray) parsed = gb_folds_parse (folds);

  return has_kind (parsed, GB_FOLD_OFFSETS);
}

static gint64 *
name_by_offsets (GbTrace *trace, const char *folds, GError **error)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  const guint32 count = gb_store_count_rows (gb_trace_get_store (trace), "frame");
  g_autoptr (GArray) parsed = gb_folds_parse (folds);
  g_autofree gint64 *offsets = gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_RVA, count, error);
  gint64 *names = offsets != NULL ? gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_NAME, count, error) : NULL;

  for (guint32 i = 0; names != NULL && i < count; i++)
    {
      const char *text = gb_strings_get (strings, names[i]);

      for (guint j = 0;
           offsets[i] != GB_NULL && g_str_has_suffix (text, "!" GB_UNKNOWN_CODE) && j < parsed->len; j++)
        if (g_array_index (parsed, GbFold, j).kind == GB_FOLD_OFFSETS &&
            gb_fold_matches (&g_array_index (parsed, GbFold, j), text))
          {
            g_autofree char *name = g_strdup_printf ("%.*s0x%" G_GINT64_MODIFIER "X", (int) strlen (text) - 1,
                                                     text, (guint64) offsets[i]);

            names[i] = gb_strings_intern (strings, name);
          }
    }
  return names;
}

gboolean
gb_stacks_fold (GbTrace *trace, const char *folds, GbTreeBuilder *builder, GArray *nodes, GError **error)
{
  GbStore *store = gb_trace_get_store (trace);
  g_autofree gint64 *names = name_by_offsets (trace, folds, error);
  g_autofree gint64 *leaves = NULL;
  g_autoptr (GArray) folded = g_array_new (FALSE, FALSE, sizeof (guint32));
  GbTree *tree =
    names != NULL ? gb_stacks_load (store, gb_trace_get_strings (trace), names, &leaves, error) : NULL;
  const gboolean is_folded = tree != NULL && gb_tree_fold (trace, tree, folds, builder, folded, error);

  for (guint32 i = 0, count = is_folded ? gb_store_count_rows (store, "stack") : 0; i < count; i++)
    g_array_append_val (nodes, g_array_index (folded, guint32, leaves[i]));
  g_clear_pointer (&tree, gb_tree_free);
  return is_folded;
}

char *
gb_folds_explain (const char *folds, GbTrace *trace)
{
  const guint32 count = gb_store_count_rows (gb_trace_get_store (trace), "frame");
  g_autoptr (GArray) parsed = gb_folds_parse (folds);

  for (guint i = 0; i < parsed->len; i++)
    {
      const GbFold *fold = &g_array_index (parsed, GbFold, i);
      /* It may be about the frames that an "offsets" makes. */
      const gboolean is_checked = fold->pieces != NULL && strstr (fold->text, "!0x") == NULL;
      g_autofree gint64 *names =
        is_checked ? gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_NAME, count, NULL) : NULL;
      gboolean has_matched = names == NULL || gb_fold_matches (fold, GB_STACK_TRUNCATED);
      g_auto (GbIdMap) seen = { 0 };

      for (guint32 frame = 0; frame < count && !has_matched; frame++)
        has_matched = (*gb_id_map_slot (&seen, names[frame]))++ == 0 &&
                      gb_fold_matches (fold, gb_strings_get (gb_trace_get_strings (trace), names[frame]));
      if (!has_matched)
        return g_strdup_printf (
          _ ("The fold “%s” matches no frame. A pattern is a module, a function or both, "
             "with * for any text; the others are unnamed, recursion and system."),
          fold->text);
    }
  return NULL;
}
