#include "model/analysis/code/gb-code-costs.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-platform.h"
#include "model/table/gb-stack-columns.h"
#include "model/trace/gb-frames.h"

/* Deeper in a recursion, the sites repeat. */
#define MOST_SITES 64

enum
{
  NAMES,
  MODULES,
  OFFSETS,
  PARENTS,
  FRAMES,
  USER,
  KERNEL,
  N_COLUMNS
};

typedef struct
{
  GbSymbolIdentity identity;
  char *image_path;
  GArray *sites;
  GArray *passages;
  GbIdMap places; /* of the passages, by a hash of their sites */
  gint64 self;
  gint64 inclusive;
  gboolean is_generated;
} Build;

typedef struct
{
  GbCodeCosts *costs;
  gint64 name;
  guint32 n_frames;
  guint32 n_nodes;
  gint64 *cells[N_COLUMNS];
  guint32 *nearest; /* for each stored node: 1 + the nearest from it outwards that is the function, or 0 */
  GPtrArray *builds;
  GHashTable *by_key;
  GbIdMap by_module; /* 1 + the index of its build */
} Search;

typedef struct
{
  GbCodeSite sites[MOST_SITES];
  guint32 count;
  gint64 module;
  gboolean is_generated; /* at run time, so it has no place in its module's file */
} Passage;

static void
free_build (gpointer data)
{
  Build *build = data;

  g_array_unref (build->sites);
  g_array_unref (build->passages);
  gb_id_map_clear (&build->places);
  g_free (build);
}

static void
clear_search (Search *search)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    g_free (search->cells[i]);
  g_free (search->nearest);
  g_ptr_array_unref (search->builds);
  g_hash_table_unref (search->by_key);
  gb_id_map_clear (&search->by_module);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, clear_search)

static char *
keep_text (const Search *search, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (search->costs->texts, text) : NULL;
}

static void
add_module (sqlite3_stmt *row, gpointer user_data)
{
  Search *search = user_data;
  GbSymbolIdentity identity = gb_symbol_identity_from_row (row);
  const char *path = gb_store_cell_text (row, 7);
  char *key =
    search->costs->is_linux && path != NULL ? g_strdup (path) : gb_symbol_identity_to_key (&identity);
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (search->by_key, key));

  if (number == 0)
    {
      identity.module_name = keep_text (search, identity.module_name);
      identity.pdb_path = keep_text (search, identity.pdb_path);
      identity.image_path = keep_text (search, identity.image_path);
      g_ptr_array_add (search->builds,
                       g_memdup2 (&(Build){ identity, keep_text (search, path),
                                            g_array_new (FALSE, FALSE, sizeof (GbCodeSite)),
                                            g_array_new (FALSE, FALSE, sizeof (GbCodePassage)) },
                                  sizeof (Build)));
      number = search->builds->len;
    }
  g_hash_table_insert (search->by_key, key, GUINT_TO_POINTER (number));
  *gb_id_map_slot (&search->by_module, sqlite3_column_int64 (row, 0)) = number;
}

static gboolean
load (Search *search, GbTrace *trace, GError **error)
{
  static const char *const stored[N_COLUMNS][2] = {
    [MODULES] = { "frame", "module" }, { "frame", "offset" }, { "stack_node", "parent" },
    { "stack_node", "frame" },         { "stack", "user" },   { "stack", "kernel" }
  };
  GbStore *store = gb_trace_get_store (trace);
  gint64 **cells = search->cells;

  if ((cells[NAMES] = gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_NAME, search->n_frames, error)) == NULL ||
      !gb_store_select (store, GB_MODULE_IDENTITY_SQL, add_module, search, error))
    return FALSE;
  for (guint i = MODULES; i < N_COLUMNS; i++)
    if ((cells[i] = gb_store_read_column (store, stored[i][0], stored[i][1], error)) == NULL)
      return FALSE;
  search->nearest = gb_platform_new_array (search->n_nodes, sizeof (guint32));
  for (guint32 node = 0; node < search->n_nodes; node++)
    {
      if ((guint64) cells[FRAMES][node] >= search->n_frames ||
          (cells[PARENTS][node] != GB_NULL && (guint64) cells[PARENTS][node] >= node))
        return gb_store_fail (store, error);
      search->nearest[node] = cells[NAMES][cells[FRAMES][node]] == search->name ? node + 1
                              : cells[PARENTS][node] != GB_NULL ? search->nearest[cells[PARENTS][node]]
                                                                : 0;
    }
  return TRUE;
}

static void
add_site (const Search *search, Passage *passage, gint64 frame, gboolean is_return, gboolean is_self)
{
  const gint64 offset = search->cells[OFFSETS][frame];
  const GbCodeSite site = { offset != GB_NULL ? offset - is_return : 0, is_self };

  if (passage->count == 0)
    {
      passage->module = search->cells[MODULES][frame];
      passage->is_generated = offset == GB_NULL;
    }
  for (guint32 i = 0; i < passage->count; i++)
    if (passage->sites[i].offset == site.offset)
      return;
  if (passage->count < MOST_SITES && passage->module == search->cells[MODULES][frame])
    passage->sites[passage->count++] = site;
}

static void
add_half (const Search *search, Passage *passage, gint64 leaf, gboolean is_innermost)
{
  gint64 *const *cells = search->cells;
  gint64 interrupted = leaf;

  /* perf has both halves in one, and the place at which the kernel was entered is no return address. */
  while (search->costs->is_linux && (guint64) interrupted < search->n_nodes &&
         search->nearest[interrupted] != 0 && cells[OFFSETS][cells[FRAMES][interrupted]] < 0)
    interrupted = cells[PARENTS][interrupted];
  for (gint64 node = leaf; (guint64) node < search->n_nodes && search->nearest[node] != 0;
       node = cells[PARENTS][node])
    {
      node = search->nearest[node] - 1;

      /* perf lists a function that was inlined as a frame of its own, at its caller's address. */
      const gboolean is_leaf =
        node == leaf || (search->costs->is_linux &&
                         cells[OFFSETS][cells[FRAMES][node]] == cells[OFFSETS][cells[FRAMES][leaf]]);

      add_site (search, passage, cells[FRAMES][node], !is_leaf && node != interrupted,
                is_leaf && is_innermost);
    }
}

static void
add_passage (Search *search, const Passage *passage, gint64 amount)
{
  const guint32 number = passage->count > 0 ? gb_id_map_get (&search->by_module, passage->module) : 0;

  search->costs->elsewhere += passage->count > 0 ? amount : 0;
  if (number == 0)
    return;

  Build *build = search->builds->pdata[number - 1];
  guint32 *place =
    gb_id_map_slot (&build->places, gb_hash (passage->sites, passage->count * sizeof (GbCodeSite), 0));

  if (*place == 0)
    {
      *place =
        g_array_append_vals (build->passages, &(GbCodePassage){ 0, build->sites->len, passage->count }, 1)
          ->len;
      g_array_append_vals (build->sites, passage->sites, passage->count);
    }
  g_array_index (build->passages, GbCodePassage, *place - 1).amount += amount;
  build->self += passage->sites[0].is_self ? amount : 0;
  build->inclusive += amount;
  build->is_generated |= passage->is_generated;
}

static gboolean
add_stacks (Search *search, const GbWeightedStacks *stacks, const GbColumn *ids, GCancellable *cancellable,
            GError **error)
{
  const guint32 count = gb_store_count_rows (gb_trace_get_store (stacks->slice->trace), "stack");
  g_autofree gint64 *sums = gb_platform_new_array ((gsize) count + 1, sizeof (gint64));
  Passage passage;

  if (!gb_weighted_stacks_sum (stacks, ids, NULL, sums, count, cancellable, error))
    return FALSE;
  for (guint32 i = 0; i < count; i++)
    if (sums[i] != 0)
      {
        passage.count = 0;
        add_half (search, &passage, search->cells[KERNEL][i], TRUE);
        add_half (search, &passage, search->cells[USER][i], search->cells[KERNEL][i] == GB_NULL);
        add_passage (search, &passage, sums[i]);
      }
  return TRUE;
}

/* A sample with no stack still has its instruction. */
static gboolean
add_bare_samples (Search *search, const GbWeightedStacks *stacks, const GbColumn *ids,
                  GCancellable *cancellable, GError **error)
{
  const GbColumn *address = gb_table_find_column (stacks->slice->table, "Image RVA", NULL);
  g_autofree gint64 *sums = gb_platform_new_array ((gsize) search->n_frames + 1, sizeof (gint64));
  Passage passage;

  if (address == NULL || address->lookups[0] != GB_LOOKUP_FRAME_RVA)
    return TRUE;
  if (!gb_weighted_stacks_sum (stacks, &(GbColumn){ .stored = address->stored, .from = address->from }, ids,
                               sums, search->n_frames, cancellable, error))
    return FALSE;
  for (guint32 frame = 0; frame < search->n_frames; frame++)
    if (sums[frame] != 0 && search->cells[NAMES][frame] == search->name)
      {
        passage.count = 0;
        add_site (search, &passage, frame, FALSE, TRUE);
        add_passage (search, &passage, sums[frame]);
      }
  return TRUE;
}

static void
take_build_id (sqlite3_stmt *row, gpointer user_data)
{
  const Search *search = user_data;

  if (g_strcmp0 (gb_store_cell_text (row, 0), search->costs->image_path) == 0)
    search->costs->build_id = keep_text (search, gb_store_cell_text (row, 1));
}

static gboolean
take_largest_build (const Search *search, GError **error)
{
  GbCodeCosts *costs = search->costs;
  const Build *best = NULL;

  for (guint i = 0; i < search->builds->len; i++)
    {
      const Build *build = search->builds->pdata[i];

      if (build->passages->len > 0 && (best == NULL || build->inclusive > best->inclusive))
        best = build;
    }
  if (best == NULL)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("%s is not in a module’s code in any of these rows"),
                   costs->name);
      return FALSE;
    }
  if (best->is_generated && !costs->is_linux)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                   _ ("%s was compiled while the program ran, and Goldbar cannot show the lines or "
                      "instructions of such code. Symbols or a new recording will not change that"),
                   costs->name);
      return FALSE;
    }
  costs->identity = best->identity;
  costs->image_path = best->image_path;
  costs->sites = g_array_ref (best->sites);
  costs->passages = g_array_ref (best->passages);
  costs->self = best->self;
  costs->inclusive = best->inclusive;
  costs->elsewhere -= best->inclusive;
  return TRUE;
}

GbCodeCosts *
gb_code_costs_new (const GbWeightedStacks *stacks, const char *name, GCancellable *cancellable,
                   GError **error)
{
  GbTrace *trace = stacks->slice->trace;
  const GbColumn *ids = gb_column_get_stack_ids (stacks->stack);
  g_autoptr (GbCodeCosts) costs = g_new (GbCodeCosts, 1);

  *costs = (GbCodeCosts){ g_strdup (name), .is_linux = gb_trace_get_recorder (trace)->is_linux,
                          .format = stacks->format, .texts = g_string_chunk_new (1024) };
  if (strchr (name, '!') == NULL || g_str_has_suffix (name, "!" GB_UNKNOWN_CODE) || ids == NULL)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                   ids == NULL ? _ ("these stacks have no addresses, so the code of %s cannot be shown")
                   : strchr (name, '!') == NULL ? _ ("%s is no function; choose one of its functions")
                                                : _ ("%s has no name; load the symbols of its module first"),
                   name);
      return NULL;
    }
  costs->function = strchr (costs->name, '!') + 1;

  GbStore *store = gb_trace_get_store (trace);
  g_auto (Search) search = { costs,
                             gb_strings_intern (gb_trace_get_strings (trace), name),
                             gb_store_count_rows (store, "frame"),
                             gb_store_count_rows (store, "stack_node"),
                             .builds = g_ptr_array_new_with_free_func (free_build),
                             .by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  return load (&search, trace, error) && add_stacks (&search, stacks, ids, cancellable, error) &&
             add_bare_samples (&search, stacks, ids, cancellable, error) &&
             take_largest_build (&search, error) &&
             gb_store_select (store, "SELECT path, id FROM build_id", take_build_id, &search, error)
           ? g_steal_pointer (&costs)
           : NULL;
}

void
gb_code_costs_free (GbCodeCosts *costs)
{
  g_clear_pointer (&costs->sites, g_array_unref);
  g_clear_pointer (&costs->passages, g_array_unref);
  g_string_chunk_free (costs->texts);
  g_free (costs->name);
  g_free (costs);
}
