#include "model/pivot/gb-fold.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/trace/gb-stacks.h"

#define NO_TEXT "(none)"
#define SPEEDSCOPE_SCHEMA "https://www.speedscope.app/file-format-schema.json"

/* Its frames are listed again from one of its groups, which costs far less memory than keeping them. */
typedef struct
{
  GbPartial total;
  guint32 group;
} Stack;

typedef struct
{
  const GbPivot *pivot;
  const GbLayout *layout;
  GbFoldFormat format;
  int field; /* of the weight; -1 for the number of rows */
  GbMeasure weight;
  GArray *stacks;

  GPtrArray *frame_texts;
  GHashTable *frames_by_text; /* 1 + the frame */
  GbIdMap frames_by_name;     /* 1 + the frame, by string id */
  GbIdMap *frames_by_cell;    /* the same for each key */
  guint32 root_name;

  GArray *names;  /* scratch */
  GArray *frames; /* of the last group that was listed */

  GbDataWriter *writer;
} Fold;

static guint32
add_frame (const Fold *fold, const char *name)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (fold->format == GB_FOLD_SPEEDSCOPE)
    g_string_append (text, *name != '\0' ? name : NO_TEXT);
  else
    {
      gb_text_append_printable (text, *name != '\0' ? name : NO_TEXT);
      g_strdelimit (text->str, ";", ':');
    }

  guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (fold->frames_by_text, text->str));

  if (known != 0)
    return known;
  g_hash_table_insert (fold->frames_by_text, text->str, GUINT_TO_POINTER (fold->frame_texts->len + 1));
  g_ptr_array_add (fold->frame_texts, g_string_free (g_steal_pointer (&text), FALSE));
  return fold->frame_texts->len;
}

static void
list_group (const Fold *fold, guint key, gint64 cell)
{
  const GbField *field = &fold->layout->fields[key];
  guint32 *known = gb_id_map_slot (&fold->frames_by_cell[key], cell);

  if (*known == 0)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      GbFormat format =
        gb_format_new_exact (gb_type_is_share (field->column->type) ? GB_TYPE_NUMBER : field->column->type);

      /* A bare number says little. */
      if (gb_type_is_numeric (field->column->type))
        g_string_printf (text, "%s ", field->column->name);
      gb_format_append (text, &format, gb_value_from_cell (cell), fold->pivot->slice->trace,
                        GB_NOTATION_PLAIN);
      *known = add_frame (fold, g_strchomp (text->str));
    }
  g_array_append_vals (fold->frames, &(guint32){ *known - 1 }, 1);
}

static void
list_stack (Fold *fold, guint key, guint32 leaf)
{
  const GbMeasure *measure = &fold->pivot->measures[key];
  const GbWalker plain = { .tree = gb_forest_get_tree (fold->pivot->slice->forest, measure->column) };
  const GbWalker *walker = fold->pivot->walkers[key];

  gb_walker_list (walker != NULL ? walker : &plain, leaf, fold->names);
  for (guint i = 0; i < fold->names->len; i++)
    {
      guint32 name = g_array_index (fold->names, guint32, i);

      if (name == fold->root_name && fold->names->len > 1)
        continue;

      guint32 *known = gb_id_map_slot (&fold->frames_by_name, name);

      if (*known == 0)
        *known = add_frame (fold, gb_strings_get (measure->strings, name));
      g_array_append_vals (fold->frames, &(guint32){ *known - 1 }, 1);
    }
}

static void
list_keys (Fold *fold, guint32 id, guint key)
{
  const GbGroup *group = gb_groups_list (fold->pivot->groups)[id];

  if (key > 0)
    list_keys (fold, group->parent, key - 1);
  if (fold->pivot->measures[key].type == GB_TYPE_TREE && group->key != GB_NULL)
    list_stack (fold, key, group->key);
  else
    list_group (fold, key, group->key);
}

/* Of a group of the last key. */
static void
list_frames (Fold *fold, guint32 id)
{
  g_array_set_size (fold->frames, 0);
  if (fold->layout->n_keys > 0)
    list_keys (fold, id, fold->layout->n_keys - 1);
}

/* The groups of the last key, in the order of their first rows. */
static GArray *
list_innermost (GbPivot *pivot, GError **error)
{
  g_autoptr (GArray) ids = gb_groups_split_all (pivot->groups, NULL, error);

  if (ids == NULL)
    return NULL;

  g_autofree guint64 *first_rows = g_new (guint64, ids->len + 1);

  for (guint i = 0; i < ids->len; i++)
    first_rows[i] = gb_groups_list (pivot->groups)[g_array_index (ids, guint32, i)]->first_row;
  gb_sort_by_key (first_rows, (gpointer) ids->data, ids->len);
  return g_steal_pointer (&ids);
}

/* Groups with other keys may still read the same. */
static void
add_up (Fold *fold, const GArray *ids)
{
  const GbGroups *groups = fold->pivot->groups;
  g_auto (GbIdMap) by_frames = { 0 };

  for (guint i = 0; i < ids->len; i++)
    {
      const guint32 id = g_array_index (ids, guint32, i);

      list_frames (fold, id);

      guint32 *stack =
        gb_id_map_slot (&by_frames, gb_hash (fold->frames->data, fold->frames->len * sizeof (guint32), 0));

      if (*stack == 0)
        *stack = g_array_append_vals (fold->stacks, &(Stack){ .group = id }, 1)->len;

      GbPartial *total = &g_array_index (fold->stacks, Stack, *stack - 1).total;
      const guint32 n_rows = gb_groups_list (groups)[id]->n_rows;

      if (fold->field >= 0)
        gb_groups_merge (groups, fold->field - fold->layout->n_keys, id, total);
      else
        gb_measure_merge (&fold->weight, total, &(GbPartial){ n_rows, n_rows });
    }
}

static void
drop_empty_stacks (const Fold *fold)
{
  Stack *stacks = (Stack *) (gpointer) fold->stacks->data;
  guint count = 0;

  for (guint i = 0; i < fold->stacks->len; i++)
    if (gb_value_to_double (gb_measure_finish (&fold->weight, &stacks[i].total)) > 0)
      stacks[count++] = stacks[i];
  g_array_set_size (fold->stacks, count);
}

static const char *
format_amount (const Fold *fold, const GbPartial *total, char digits[G_ASCII_DTOSTR_BUF_SIZE])
{
  GbValue amount = gb_measure_finish (&fold->weight, total);

  if (amount.kind == GB_VALUE_REAL)
    return g_ascii_formatd (digits, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", CLAMP (amount.real, 0, G_MAXDOUBLE));
  g_snprintf (digits, G_ASCII_DTOSTR_BUF_SIZE, "%" G_GINT64_FORMAT, amount.integer);
  return digits;
}

static void
write_folded (Fold *fold)
{
  for (guint i = 0; i < fold->stacks->len; i++)
    {
      const Stack *stack = &g_array_index (fold->stacks, Stack, i);
      GString *out = gb_data_writer_get_buffer (fold->writer);
      char digits[G_ASCII_DTOSTR_BUF_SIZE];

      list_frames (fold, stack->group);
      for (guint frame = 0; frame < fold->frames->len; frame++)
        {
          g_string_append (out, fold->frame_texts->pdata[g_array_index (fold->frames, guint32, frame)]);
          g_string_append_c (out, frame + 1 < fold->frames->len ? ';' : ' ');
        }
      g_string_append (out, format_amount (fold, &stack->total, digits));
      g_string_append_c (out, '\n');
    }
}

static const char *
get_speedscope_unit (const Fold *fold)
{
  GbType type = gb_aggregate_get_result_type (fold->weight.aggregate, fold->weight.type);

  if (type == GB_TYPE_DURATION || type == GB_TYPE_CPU_SHARE)
    return "nanoseconds";
  return type == GB_TYPE_SIZE ? "bytes" : "none";
}

static void
write_speedscope_profile (Fold *fold, const char *title)
{
  GbDataWriter *json = fold->writer;
  GbPartial total = { 0 };
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  gb_data_begin_row (json);
  gb_data_add_text (json, "type", "sampled");
  gb_data_add_text (json, "name", title);
  gb_data_add_text (json, "unit", get_speedscope_unit (fold));
  gb_data_begin_array (json, "samples");
  for (guint i = 0; i < fold->stacks->len; i++)
    {
      list_frames (fold, g_array_index (fold->stacks, Stack, i).group);
      gb_data_begin_array_row (json);
      for (guint frame = 0; frame < fold->frames->len; frame++)
        gb_data_add_integer (json, NULL, g_array_index (fold->frames, guint32, frame));
      gb_data_end (json);
    }
  gb_data_end (json);
  gb_data_begin_array (json, "weights");
  for (guint i = 0; i < fold->stacks->len; i++)
    {
      const GbPartial *weight = &g_array_index (fold->stacks, Stack, i).total;

      gb_data_add_value (json, NULL, format_amount (fold, weight, digits), FALSE);
      gb_measure_merge (&fold->weight, &total, weight);
    }
  gb_data_end (json);
  gb_data_add_integer (json, "startValue", 0);
  gb_data_add_value (json, "endValue", format_amount (fold, &total, digits), FALSE);
  gb_data_end (json);
}

static void
write_speedscope (Fold *fold, const char *title)
{
  GbDataWriter *json = fold->writer;

  gb_data_begin_row (json);
  gb_data_add_text (json, "$schema", SPEEDSCOPE_SCHEMA);
  gb_data_add_text (json, "exporter", "Goldbar");
  gb_data_begin_object (json, "shared");
  gb_data_begin_array (json, "frames");
  for (guint i = 0; i < fold->frame_texts->len; i++)
    {
      gb_data_begin_row (json);
      gb_data_add_text (json, "name", fold->frame_texts->pdata[i]);
      gb_data_end (json);
    }
  gb_data_end (json);
  gb_data_end (json);
  gb_data_begin_array (json, "profiles");
  write_speedscope_profile (fold, title);
  gb_data_end (json);
  gb_data_end (json);
}

gboolean
gb_fold_write (GbPivot *pivot, const GbLayout *layout, GbFoldFormat format, const char *title,
               GbDataWriter *json, GError **error)
{
  g_autoptr (GArray) ids = list_innermost (pivot, error);

  if (ids == NULL)
    return FALSE;

  const int field = gb_layout_find_additive (layout);
  g_autoptr (GArray) stacks = g_array_new (FALSE, FALSE, sizeof (Stack));
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) frames = g_array_sized_new (FALSE, FALSE, sizeof (guint32), 1);
  g_autoptr (GPtrArray) frame_texts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) frames_by_text = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree GbIdMap *frames_by_cell = g_new0 (GbIdMap, layout->n_keys + 1);
  Fold fold = {
    pivot,
    layout,
    format,
    field,
    field >= 0 ? pivot->measures[field] : (GbMeasure){ NULL, GB_AGGREGATE_COUNT, GB_TYPE_NUMBER },
    stacks,
    frame_texts,
    frames_by_text,
    .frames_by_cell = frames_by_cell,
    .root_name = gb_strings_intern (gb_trace_get_strings (pivot->slice->trace), GB_STACK_ROOT),
    .names = names,
    .frames = frames,
    .writer = json,
  };

  add_up (&fold, ids);
  drop_empty_stacks (&fold);
  if (format == GB_FOLD_FOLDED)
    write_folded (&fold);
  else
    write_speedscope (&fold, title);
  gb_id_map_clear (&fold.frames_by_name);
  for (guint key = 0; key < layout->n_keys; key++)
    gb_id_map_clear (&frames_by_cell[key]);
  return TRUE;
}
