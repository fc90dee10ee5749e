#include "model/query/gb-frame-names.h"

#include "model/table/gb-batch.h"
#include "model/trace/gb-frames.h"

#define MEMO_KEY "frame names"

enum
{
  HAS_FRAMES = 1,
  HAS_NAMES = 2
};

static guint
find_last_lookup (const GbColumn *column)
{
  return column->lookups[1] != GB_LOOKUP_NONE;
}

GbSymbolUse
gb_column_get_symbol_use (const GbColumn *column)
{
  column = gb_column_find_original (gb_column_unfold (column));
  switch (column->lookups[find_last_lookup (column)])
    {
    case GB_LOOKUP_STACK_NODE:
    case GB_LOOKUP_FRAME_NAME:
      return GB_SYMBOL_USE_FRAMES;
    case GB_LOOKUP_FRAME_FUNCTION:
      return GB_SYMBOL_USE_FUNCTION;
    case GB_LOOKUP_FRAME_SOURCE_FILE:
    case GB_LOOKUP_FRAME_SOURCE_LINE:
    case GB_LOOKUP_FRAME_INLINED:
      return GB_SYMBOL_USE_SOURCE;
    case GB_LOOKUP_NODE_STACK_TAG:
      return GB_SYMBOL_USE_TAG;
    default:
      return column->type == GB_TYPE_TREE && column->build_tree == NULL ? GB_SYMBOL_USE_FRAMES
                                                                        : GB_SYMBOL_USE_NONE;
    }
}

gboolean
gb_column_is_module_of (const GbColumn *module, const GbColumn *column)
{
  const GbSymbolUse use = gb_column_get_symbol_use (column);
  const guint last = find_last_lookup (module);

  return (use == GB_SYMBOL_USE_FUNCTION || use == GB_SYMBOL_USE_SOURCE) &&
         module->lookups[last] == GB_LOOKUP_FRAME_MODULE && last == find_last_lookup (column) &&
         module->from == column->from && module->compute == column->compute &&
         g_strcmp0 (module->stored, column->stored) == 0;
}

static GbFrameNames *
list_names (GbTrace *trace, GError **error)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  const gint64 unknown = gb_strings_intern (strings, GB_UNKNOWN_CODE);
  const guint32 count = gb_store_count_rows (gb_trace_get_store (trace), "frame");
  g_autofree gint64 *modules = gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_MODULE, count, error);
  g_autofree gint64 *functions =
    modules != NULL ? gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_FUNCTION, count, error) : NULL;
  g_autofree gint64 *frames =
    functions != NULL ? gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_NAME, count, error) : NULL;
  g_auto (GbIdMap) states = { 0 };
  g_auto (GbIdMap) listed = { 0 };

  if (frames == NULL)
    return NULL;

  GbFrameNames *names = g_atomic_rc_box_new (GbFrameNames);

  *names = (GbFrameNames){ g_ptr_array_new (), g_ptr_array_new (), g_ptr_array_new () };
  for (guint32 i = 0; i < count; i++)
    {
      *gb_id_map_slot (&states, modules[i]) |= HAS_FRAMES | (functions[i] != unknown ? HAS_NAMES : 0);
      if (functions[i] != unknown && (*gb_id_map_slot (&listed, frames[i]))++ == 0)
        g_ptr_array_add (names->frames, (gpointer) gb_strings_get (strings, frames[i]));
    }
  for (guint32 i = 0; i < count; i++)
    if (modules[i] != unknown && (*gb_id_map_slot (&listed, modules[i]))++ == 0)
      g_ptr_array_add (gb_id_map_get (&states, modules[i]) & HAS_NAMES ? names->named : names->unnamed,
                       (gpointer) gb_strings_get (strings, modules[i]));
  return names;
}

GbFrameNames *
gb_frame_names_get (GbTrace *trace, GError **error)
{
  g_autoptr (GBytes) memo = gb_trace_recall (trace, MEMO_KEY);

  if (memo == NULL)
    {
      GbFrameNames *names = list_names (trace, error);

      if (names == NULL)
        return NULL;
      memo = g_bytes_new_with_free_func (names, sizeof *names, (GDestroyNotify) gb_frame_names_unref, names);
      gb_trace_remember (trace, MEMO_KEY, memo);
    }
  return g_atomic_rc_box_acquire ((gpointer) g_bytes_get_data (memo, NULL));
}

static void
clear_names (gpointer data)
{
  GbFrameNames *names = data;

  g_ptr_array_unref (names->unnamed);
  g_ptr_array_unref (names->named);
  g_ptr_array_unref (names->frames);
}

void
gb_frame_names_unref (GbFrameNames *names)
{
  g_atomic_rc_box_release_full (names, clear_names);
}

const char *
gb_frame_names_find (const GPtrArray *modules, const char *name, gsize length)
{
  for (guint i = 0; i < modules->len; i++)
    {
      const char *module = modules->pdata[i];

      if (g_ascii_strncasecmp (module, name, length) == 0 && module[length] == '\0')
        return module;
    }
  return NULL;
}
