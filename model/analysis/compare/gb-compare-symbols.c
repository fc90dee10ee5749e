#include "model/analysis/compare/gb-compare-symbols.h"

#include <glib/gi18n.h>

#include "model/base/gb-text.h"
#include "model/trace/gb-frames.h"

#define MOST_LISTED 5

enum
{
  HAS_FRAMES = 1,
  HAS_NAMES = 2
};

typedef struct
{
  guint32 n_frames;
  gint64 *modules;     /* of each frame */
  GbIdMap states;      /* by the string id of a module */
  GHashTable *by_name; /* the same, by the name in lower case */
} ModuleList;

static void
clear_module_list (ModuleList *listed)
{
  g_free (listed->modules);
  gb_id_map_clear (&listed->states);
  g_clear_pointer (&listed->by_name, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ModuleList, clear_module_list)

static guint
get_state (const ModuleList *listed, const char *module)
{
  g_autofree char *folded = g_ascii_strdown (module, -1);

  return GPOINTER_TO_UINT (g_hash_table_lookup (listed->by_name, folded));
}

static gboolean
list_modules (ModuleList *listed, GbTrace *trace, GError **error)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  gint64 unknown = gb_strings_intern (strings, GB_UNKNOWN_CODE);
  guint32 count = gb_store_count_rows (gb_trace_get_store (trace), "frame");
  g_autofree gint64 *functions = g_new (gint64, count + 1);
  gsize position = 0;

  listed->n_frames = count;
  listed->modules = g_new (gint64, count + 1);
  listed->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint32 i = 0; i < count; i++)
    listed->modules[i] = functions[i] = i;
  if (!gb_trace_look_up (trace, GB_LOOKUP_FRAME_MODULE, listed->modules, count, error) ||
      !gb_trace_look_up (trace, GB_LOOKUP_FRAME_FUNCTION, functions, count, error))
    return FALSE;
  for (guint32 i = 0; i < count; i++)
    *gb_id_map_slot (&listed->states, listed->modules[i]) |=
      HAS_FRAMES | (functions[i] != unknown ? HAS_NAMES : 0);
  for (const GbIdMapEntry *entry; (entry = gb_id_map_next (&listed->states, &position)) != NULL;)
    {
      const char *name = gb_strings_get (strings, entry->key);

      g_hash_table_insert (listed->by_name, g_ascii_strdown (name, -1),
                           GUINT_TO_POINTER (get_state (listed, name) | entry->value));
    }
  return TRUE;
}

/* An edition in which the frames of @modules are named "?". It adds one last module, which overrides the
 * others. */
static GbTrace *
forget_names (GbTrace *trace, const ModuleList *listed, const GbIdMap *modules)
{
  const GPtrArray *known = gb_trace_get_modules (trace);
  g_autoptr (GPtrArray) all = known != NULL
                                ? gb_code_modules_copy (known)
                                : g_ptr_array_new_with_free_func ((GDestroyNotify) gb_code_module_unref);
  g_autoptr (GArray) offsets = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (GbModuleFrame));
  GbModuleSymbols *symbols = gb_module_symbols_new (1);
  GbTrace *edition = gb_trace_new_edition (trace);

  g_array_set_size (offsets, 1);
  symbols->state = GB_SYMBOLS_LOADED;
  symbols->symbols[0].function = GB_UNKNOWN_CODE;
  for (guint32 i = 0; i < listed->n_frames; i++)
    if (gb_id_map_get (modules, listed->modules[i]) != 0)
      g_array_append_vals (frames, &(GbModuleFrame){ i, 0 }, 1);
  g_ptr_array_add (
    all, gb_code_module_with_symbols (&(GbCodeModule){ { GB_UNKNOWN_CODE }, offsets, frames }, symbols));
  gb_trace_set_modules (edition, all);
  return edition;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return gb_text_compare (*(const char *const *) a, *(const char *const *) b);
}

static char *
write_note (GPtrArray *names)
{
  g_autoptr (GString) list = g_string_new (NULL);

  g_ptr_array_sort (names, compare_names);
  for (guint i = 0; i < MIN (names->len, MOST_LISTED); i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) names->pdata[i]);
  if (names->len > MOST_LISTED)
    g_string_append_printf (list, _ (" and %u more"), names->len - MOST_LISTED);
  return g_strdup_printf (_ ("Only one of the two traces has function names for %s. So that the rows match, "
                             "that code is not split into functions in either."),
                          list->str);
}

static void
align_side (GbTrace **trace, const ModuleList *own, const ModuleList *other, GPtrArray *names)
{
  g_auto (GbIdMap) modules = { 0 };
  gsize position = 0;

  for (const GbIdMapEntry *entry; (entry = gb_id_map_next (&own->states, &position)) != NULL;)
    {
      const char *name = gb_strings_get (gb_trace_get_strings (*trace), entry->key);

      if (entry->value & HAS_NAMES && get_state (other, name) == HAS_FRAMES)
        {
          *gb_id_map_slot (&modules, entry->key) = TRUE;
          g_ptr_array_add (names, (gpointer) (g_str_equal (name, GB_UNKNOWN_CODE)
                                                ? _ ("code outside any module (such as JIT code)")
                                                : name));
        }
    }
  if (modules.size == 0)
    return;

  GbTrace *edition = forget_names (*trace, own, &modules);

  gb_trace_unref (*trace);
  *trace = edition;
}

gboolean
gb_compare_symbols_align (GbTrace *traces[2], GPtrArray *notes, GError **error)
{
  g_auto (ModuleList) first = { 0 };
  g_auto (ModuleList) second = { 0 };
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  if (traces[0] == traces[1])
    return TRUE;
  if (!list_modules (&first, traces[0], error) || !list_modules (&second, traces[1], error))
    return FALSE;
  align_side (&traces[0], &first, &second, names);
  align_side (&traces[1], &second, &first, names);
  if (names->len > 0)
    g_ptr_array_add (notes, write_note (names));
  return TRUE;
}
