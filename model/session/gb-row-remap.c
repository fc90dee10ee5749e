#include "model/session/gb-row-remap.h"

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
  GArray *pieces;   /* parents come first */
  GbIdMap heaviest; /* old path -> piece + 1 */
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
  GbIdMap sights;        /* by old path */
  const GbNode *indexed; /* an old node */
  GbIdMap children;      /* of that, by their groups: 1 + the place */
  GArray *pairs;
} Matching;

static Piece *
get_piece (const GbRowRemap *remap, guint32 index)
{
  return &g_array_index (remap->pieces, Piece, index);
}

/* The child of @old that has @row, or NULL. */
static const GbNode *
find_old_child (Matching *matching, const GbNode *old, guint32 row)
{
  if (!old->is_open || old->n_children == 0)
    return NULL;
  if (matching->indexed != old)
    {
      gb_id_map_clear (&matching->children);
      for (guint32 place = 0; place < old->n_children; place++)
        for (guint32 i = 0; i < old->children[place]->n_groups; i++)
          *gb_id_map_slot (&matching->children, old->children[place]->groups[i]) = place + 1;
      matching->indexed = old;
    }

  const guint32 place = gb_id_map_get (
    &matching->children, gb_groups_find_row (matching->old->groups, row, old->children[0]->level));

  return place != 0 ? old->children[place - 1] : NULL;
}

/* A row of @node that the old pivot has too. A filter on names may have let in rows that it lacks. */
static gboolean
find_shared_row (const Matching *matching, const GbNode *node, guint32 *row)
{
  for (guint32 i = 0; i < node->n_groups; i++)
    {
      *row = gb_groups_list (matching->pivot->groups)[node->groups[i]]->first_row;
      if (gb_slice_has_row (matching->old->slice, *row))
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
  guint32 *heaviest = gb_id_map_slot (&remap->heaviest, old->path);

  g_array_append_val (remap->pieces, piece);
  if (*heaviest == 0 || piece.weight > get_piece (remap, *heaviest - 1)->weight)
    *heaviest = remap->pieces->len;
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
  guint32 row;

  if (!find_shared_row (matching, node, &row))
    return;

  /* A frame has an <itself> row only while it has callees too, which new names can change. */
  const GbNode *old = node->kind == GB_NODE_ITSELF && !pair->old->has_callees
                        ? pair->old
                        : find_old_child (matching, pair->old, row);

  if (old == NULL || old->level != node->level)
    return;

  guint32 piece = add_piece (matching, old, node, pair->piece);

  if (old->has_callees && !node->has_callees && (old = find_old_child (matching, old, row)) != NULL)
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

  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
  Matching matching = { remap, old->pivot, pivot, marked, .pairs = pairs };
  for (guint32 i = 0; i < old->n_entries; i++)
    *gb_id_map_slot (&matching.sights, old->entries[i].node->path) =
      old->entries[i].is_open ? SIGHT_OPEN : SIGHT_CLOSED;
  g_array_append_vals (pairs, &(Pair){ old->pivot->root, pivot->root, NO_PIECE }, 1);

  gboolean is_done = match_pairs (&matching, cancellable, error);

  gb_id_map_clear (&matching.sights);
  gb_id_map_clear (&matching.children);
  return is_done ? g_steal_pointer (&remap) : NULL;
}

void
gb_row_remap_free (GbRowRemap *remap)
{
  g_array_unref (remap->pieces);
  gb_id_map_clear (&remap->heaviest);
  g_free (remap);
}

guint64
gb_row_remap_find_new_path (const GbRowRemap *remap, guint64 path)
{
  guint32 heaviest = gb_id_map_get (&remap->heaviest, path);

  return heaviest != 0 ? get_piece (remap, heaviest - 1)->path : path;
}

static gboolean
is_heaviest (const GbRowRemap *remap, guint32 index)
{
  return gb_id_map_get (&remap->heaviest, get_piece (remap, index)->old_path) == index + 1;
}

/* Says for each piece whether it must be open. */
static guint8 *
choose_open (const GbRowRemap *remap, const GbIdMap *expansion, const GbSelection *selection, guint64 cursor)
{
  guint8 *is_open = g_new0 (guint8, remap->pieces->len + 1);

  for (guint32 i = remap->pieces->len; i-- > 0;)
    {
      const Piece *piece = get_piece (remap, i);
      gboolean leads = piece->old_sight != SIGHT_HIDDEN && is_heaviest (remap, i);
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
      if (mark == GB_EXPANSION_OPEN ? is_open[i] || is_heaviest (remap, i) : mark != GB_EXPANSION_UNMARKED)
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
          (piece->parent == NO_PIECE || is_open[piece->parent] || is_heaviest (remap, i)))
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
