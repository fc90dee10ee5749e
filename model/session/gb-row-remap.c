#include "model/session/gb-row-remap.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"

#define NO_PIECE G_MAXUINT32

typedef enum
{
  SIGHT_HIDDEN,
  SIGHT_CLOSED,
  SIGHT_OPEN,
} Sight;

typedef struct
{
  guint64 old_path;
  guint64 path;
  guint32 parent; /* a piece, or NO_PIECE */
  Sight old_sight;
  gboolean is_frame_or_renamed;
  double weight;
} Piece;

struct GbRowRemap
{
  GArray *pieces; /* parents come first */
  GbIdMap heirs;  /* old path -> piece + 1 */
};

/* A new node whose children are to be matched with those of an old one. */
typedef struct
{
  const GbNode *old;
  GbNode *node;
  guint32 piece;
} Pair;

typedef struct
{
  GbRowRemap *remap;
  const GbPivot *old;
  GbPivot *pivot;
  const GbViewRequest *marked;
  guint32 *old_places; /* for each row of the old slice, 1 + where it is in the old pivot, or 0 */
  GbIdMap sights;      /* by old path */
  GHashTable *ordered; /* old node -> its children, in the order of their rows */
  GArray *pairs;
} Matching;

static Piece *
get_piece (const GbRowRemap *remap, guint32 index)
{
  return &g_array_index (remap->pieces, Piece, index);
}

static int
compare_first_rows (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE ((*(GbNode *const *) a)->first, (*(GbNode *const *) b)->first);
}

static const GbNode *
find_old_child (const Matching *matching, const GbNode *old, guint32 place)
{
  if (!old->is_open || old->holds_rows || place - old->first >= old->n_rows)
    return NULL;

  GbNode **children = g_hash_table_lookup (matching->ordered, old);
  guint32 low = 0;

  if (children == NULL)
    {
      children = g_memdup2 (old->children, old->n_children * sizeof (GbNode *));
      qsort (children, old->n_children, sizeof (GbNode *), compare_first_rows);
      g_hash_table_insert (matching->ordered, (gpointer) old, children);
    }
  for (guint32 high = old->n_children - 1; low < high;)
    {
      guint32 middle = high - (high - low) / 2;

      if (children[middle]->first <= place)
        low = middle;
      else
        high = middle - 1;
    }
  return children[low];
}

/* Where the old pivot has a row of @node. A filter on names may have let in rows that it lacks. */
static gboolean
find_old_place (const Matching *matching, const GbNode *node, guint32 *place)
{
  const GbPivot *pivot = matching->pivot;
  guint32 row;

  for (guint32 i = 0; i < node->n_rows; i++)
    if (gb_slice_find_row (matching->old->slice, pivot->slice->table_rows[pivot->rows[node->first + i]],
                           &row) &&
        matching->old_places[row] != 0)
      {
        *place = matching->old_places[row] - 1;
        return TRUE;
      }
  return FALSE;
}

static double
weigh (const GbPivot *pivot, const GbNode *node)
{
  int field = gb_layout_find_weight (&pivot->layout);

  return field >= 0 ? gb_value_to_double (node->values[field - pivot->layout.n_keys]) : node->n_rows;
}

static guint32
add_piece (Matching *matching, const GbNode *old, GbNode *node, guint32 parent)
{
  GbRowRemap *remap = matching->remap;
  Piece piece = { old->path,
                  node->path,
                  parent,
                  gb_id_map_get (&matching->sights, old->path),
                  node->kind == GB_NODE_FRAME || node->path != old->path,
                  weigh (matching->pivot, node) };
  guint32 *heir = gb_id_map_slot (&remap->heirs, old->path);

  g_array_append_val (remap->pieces, piece);
  if (*heir == 0 || piece.weight > get_piece (remap, *heir - 1)->weight)
    *heir = remap->pieces->len;
  return remap->pieces->len - 1;
}

static gboolean
has_marks_below (const Matching *matching, const GbNode *old)
{
  return gb_id_map_get (&matching->sights, old->path) == SIGHT_OPEN ||
         gb_id_map_get (&matching->marked->expansion, old->path) != GB_EXPANSION_UNMARKED ||
         gb_id_map_get (&matching->marked->series, old->path) & GB_SERIES_ON_BELOW;
}

static void
match_child (Matching *matching, const Pair *pair, GbNode *node)
{
  guint32 place;

  if (!find_old_place (matching, node, &place))
    return;

  /* A frame has an <itself> row only while it has callees too, which new names can change. */
  const GbNode *old = node->kind == GB_NODE_ITSELF && !pair->old->has_callees
                        ? pair->old
                        : find_old_child (matching, pair->old, place);

  if (old == NULL || old->level != node->level)
    return;

  guint32 piece = add_piece (matching, old, node, pair->piece);

  if (old->has_callees && !node->has_callees && (old = find_old_child (matching, old, place)) != NULL)
    piece = add_piece (matching, old, node, pair->piece);
  if (old != NULL && !node->holds_rows && has_marks_below (matching, old))
    g_array_append_vals (matching->pairs, &(Pair){ old, node, piece }, 1);
}

static gboolean
has_same_keys (const GbPivot *a, const GbPivot *b)
{
  if (a->slice->table != b->slice->table || a->layout.n_keys != b->layout.n_keys)
    return FALSE;
  for (guint i = 0; i < a->layout.n_keys; i++)
    if (a->layout.fields[i].column != b->layout.fields[i].column)
      return FALSE;
  return TRUE;
}

static gboolean
match_pairs (Matching *matching, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < matching->pairs->len; i++)
    {
      Pair pair = g_array_index (matching->pairs, Pair, i);

      if (!gb_pivot_open (matching->pivot, pair.node, cancellable, error))
        return FALSE;
      for (guint32 child = 0; child < pair.node->n_children; child++)
        match_child (matching, &pair, pair.node->children[child]);
    }
  return TRUE;
}

GbRowRemap *
gb_row_remap_new (const GbOutline *old, GbPivot *pivot, const GbViewRequest *marked,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (GbRowRemap) remap = g_new0 (GbRowRemap, 1);

  remap->pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  if (pivot->root->holds_rows || !has_same_keys (old->pivot, pivot))
    return g_steal_pointer (&remap);

  g_autofree guint32 *old_places = gb_platform_new_array (old->pivot->slice->n_rows, sizeof (guint32));
  g_autoptr (GHashTable) ordered = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
  Matching matching = { remap, old->pivot, pivot, marked, old_places, { 0 }, ordered, pairs };

  for (guint32 i = 0; i < old->pivot->root->n_rows; i++)
    old_places[old->pivot->rows[i]] = i + 1;
  for (guint32 i = 0; i < old->n_entries; i++)
    *gb_id_map_slot (&matching.sights, old->entries[i].node->path) =
      old->entries[i].is_open ? SIGHT_OPEN : SIGHT_CLOSED;
  g_array_append_vals (pairs, &(Pair){ old->pivot->root, pivot->root, NO_PIECE }, 1);

  gboolean is_done = match_pairs (&matching, cancellable, error);

  gb_id_map_clear (&matching.sights);
  return is_done ? g_steal_pointer (&remap) : NULL;
}

void
gb_row_remap_free (GbRowRemap *remap)
{
  g_array_unref (remap->pieces);
  gb_id_map_clear (&remap->heirs);
  g_free (remap);
}

guint64
gb_row_remap_find_new_path (const GbRowRemap *remap, guint64 path)
{
  guint32 heir = gb_id_map_get (&remap->heirs, path);

  return heir != 0 ? get_piece (remap, heir - 1)->path : path;
}

static gboolean
is_heir (const GbRowRemap *remap, guint32 index)
{
  return gb_id_map_get (&remap->heirs, get_piece (remap, index)->old_path) == index + 1;
}

/* Says for each piece whether it must be open. */
static guint8 *
choose_open (const GbRowRemap *remap, const GbIdMap *expansion, const GbSelection *selection, guint64 cursor)
{
  guint8 *is_open = g_new0 (guint8, remap->pieces->len + 1);

  for (guint32 i = remap->pieces->len; i-- > 0;)
    {
      const Piece *piece = get_piece (remap, i);
      gboolean leads = piece->old_sight != SIGHT_HIDDEN && is_heir (remap, i);
      gboolean is_wanted = piece->old_path == cursor || gb_id_map_get (&selection->paths, piece->old_path);

      is_open[i] |= leads && piece->old_sight == SIGHT_OPEN &&
                    gb_id_map_get (expansion, piece->old_path) != GB_EXPANSION_CLOSED;
      if (piece->parent != NO_PIECE && (is_open[i] || (leads && is_wanted)))
        is_open[piece->parent] = TRUE;
    }
  return is_open;
}

static void
carry_expansion (const GbRowRemap *remap, const guint8 *is_open, GbIdMap *expansion)
{
  g_auto (GbIdMap) before = { 0 };

  gb_id_map_copy (&before, expansion);
  for (guint32 i = 0; i < remap->pieces->len; i++)
    {
      const Piece *piece = get_piece (remap, i);
      GbExpansion mark = gb_id_map_get (&before, piece->old_path);

      /* Saved tabs know rows by both names, and the mark under the new one is the later. */
      if (piece->path != piece->old_path && gb_id_map_get (&before, piece->path) != GB_EXPANSION_UNMARKED)
        continue;
      /* A run of only callees was open with no mark, and may branch now. */
      if (mark == GB_EXPANSION_UNMARKED && is_open[i] && piece->is_frame_or_renamed)
        mark = GB_EXPANSION_OPEN;
      if (mark == GB_EXPANSION_OPEN ? is_open[i] || is_heir (remap, i) : mark != GB_EXPANSION_UNMARKED)
        *gb_id_map_slot (expansion, piece->path) = mark;
    }
}

static void
carry_series (const GbRowRemap *remap, GbIdMap *series)
{
  g_auto (GbIdMap) before = { 0 };

  gb_id_map_copy (&before, series);
  for (guint32 i = 0; i < remap->pieces->len; i++)
    {
      const Piece *piece = get_piece (remap, i);
      guint32 mark = gb_id_map_get (&before, piece->old_path);

      if (mark != GB_SERIES_UNMARKED && gb_id_map_get (&before, piece->path) == GB_SERIES_UNMARKED)
        *gb_id_map_slot (series, piece->path) = mark;
    }
}

static void
carry_selection (const GbRowRemap *remap, const guint8 *is_open, GbSelection *selection)
{
  g_auto (GbIdMap) before = { 0 };

  gb_id_map_copy (&before, &selection->paths);
  for (guint32 i = 0; i < remap->pieces->len; i++)
    if (gb_id_map_get (&before, get_piece (remap, i)->old_path))
      *gb_id_map_slot (&selection->paths, get_piece (remap, i)->old_path) = FALSE;
  for (guint32 i = 0; i < remap->pieces->len; i++)
    {
      const Piece *piece = get_piece (remap, i);

      if (gb_id_map_get (&before, piece->old_path) &&
          (piece->parent == NO_PIECE || is_open[piece->parent] || is_heir (remap, i)))
        *gb_id_map_slot (&selection->paths, piece->path) = TRUE;
    }
}

void
gb_row_remap_apply (const GbRowRemap *remap, GbIdMap *expansion, GbIdMap *series, GbSelection *selection,
                    guint64 *cursor)
{
  g_autofree guint8 *is_open = choose_open (remap, expansion, selection, *cursor);

  carry_expansion (remap, is_open, expansion);
  carry_series (remap, series);
  carry_selection (remap, is_open, selection);
  *cursor = gb_row_remap_find_new_path (remap, *cursor);
}

void
gb_row_remap_carry_zoom (const GbRowRemap *remap, GbFlameOptions *options)
{
  g_auto (GbIdMap) before = options->zoom;
  const GbIdMapEntry *entry;

  options->zoom = (GbIdMap){ 0 };
  for (gsize position = 0; (entry = gb_id_map_next (&before, &position)) != NULL;)
    *gb_id_map_slot (&options->zoom, gb_row_remap_find_new_path (remap, entry->key)) = entry->value;
}
