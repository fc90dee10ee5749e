/* A node's path, and the texts of its key. */
#include "model/base/gb-hash.h"
#include "model/pivot/gb-pivot-private.h"
#include "model/table/gb-variant.h"
#include "model/trace/gb-stacks.h"

static guint64
hash_text (const char *text, guint64 seed)
{
  return gb_hash (text, strlen (text), seed);
}

static guint64
make_seed (const GbNode *parent, GbNodeKind kind, const GbColumn *column, GbWalk walk)
{
  return hash_text (column->name, parent->path + kind + ((guint64) walk.kind << 8));
}

guint64
gb_pivot_predict_focus_path (const GbNode *parent, const GbColumn *column, GbWalk walk)
{
  return hash_text (walk.focus, make_seed (parent, GB_NODE_FRAME, column, walk));
}

guint64
gb_pivot_compute_path (const GbPivot *pivot, const GbNode *node)
{
  const GbColumn *column = pivot->layout.fields[node->level].column;
  GbStrings *strings = gb_trace_get_strings (pivot->slice->trace);
  guint64 seed = make_seed (node->parent, node->kind, column, pivot->layout.fields[node->level].walk);
  gint64 number = GINT64_TO_LE (node->key);

  if (node->key == GB_NULL || gb_type_is_numeric (column->type))
    return gb_hash (&number, sizeof number, seed);

  if (column->type == GB_TYPE_VARIANT)
    {
      g_autoptr (GString) shown = g_string_new (NULL);

      gb_variant_append (shown, strings, node->key);
      return hash_text (shown->str, seed + gb_variant_get (strings, node->key).kind);
    }

  gboolean is_focus =
    gb_walk_has_focus (pivot->layout.fields[node->level].walk.kind) && !node->parent->has_callees;
  guint32 text = column->type == GB_TYPE_TREE ? node->name : node->key;

  return hash_text (gb_strings_get (strings, text),
                    seed + (is_focus ? 0 : gb_strings_get_ordinal (strings, text)));
}

gboolean
gb_pivot_find_row_by_path (const GbPivot *pivot, guint64 path, guint32 *row)
{
  *row = (guint32) (path - 1);
  return path == gb_row_get_path (*row) && gb_slice_has_row (pivot->slice, *row);
}

const char *
gb_pivot_get_frame_name (const GbPivot *pivot, const GbNode *node)
{
  if (node->custom != NULL)
    return (node->kind == GB_NODE_ITSELF ? node->parent : node)->custom->name;
  return gb_strings_get (gb_trace_get_strings (pivot->slice->trace), node->name);
}

void
gb_pivot_append_key (const GbPivot *pivot, const GbNode *node, const GbFormat *format, GbNotation notation,
                     GString *out)
{
  const GbTrace *trace = pivot->slice->trace;

  if (node->kind != GB_NODE_GROUP)
    g_string_append (g_string_append (out, gb_pivot_get_frame_name (pivot, node)),
                     node->kind == GB_NODE_ITSELF ? GB_STACK_ITSELF : "");
  else if (node->custom != NULL)
    g_string_append (out, node->custom->name);
  else
    gb_format_append (
      out, format,
      gb_pivot_to_base_units (pivot, gb_value_from_cell (node->key), format->type, node->parent, node->level),
      trace, notation);
}

void
gb_pivot_append_frames (const GbPivot *pivot, const GbNode *node, GString *out)
{
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (const GbNode *at = node; at->parent != NULL && at->level == node->level; at = at->parent)
    if (at->kind == GB_NODE_FRAME)
      g_array_append_val (names, at->name);
  for (guint i = names->len; i-- > 0;)
    {
      g_string_append (
        out, gb_strings_get (gb_trace_get_strings (pivot->slice->trace), g_array_index (names, guint32, i)));
      g_string_append (out, i > 0 ? GB_TREE_SEPARATOR : "");
    }
}
