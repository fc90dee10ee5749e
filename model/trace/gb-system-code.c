#include "model/trace/gb-system-code.h"

#include "model/trace/gb-stacks.h"

#define MEMO_KEY "system code"
/* Windows' folder and .NET's runtime, but not their programs, which are what one profiles; and Linux's kernel
 * and libraries. */
#define SYSTEM_PATHS                                                                                         \
  "\\\\(ntoskrnl|ntkr\\w+)\\.exe$|\\.sys$|\\\\(windows|systemroot|dotnet\\\\shared)\\\\(?!.*\\.exe$)|"       \
  "^\\[(kernel|vdso|vsyscall)|^(/usr)?/lib(32|64)?/(modules/|([^/]*-linux-[^/]*/)?[^/]*\\.so)"

enum
{
  IS_OWN = 1,
  IS_SYSTEM,
};

struct GbSystemCode
{
  GbIdMap names;
  guint32 truncated;
};

typedef struct
{
  GRegex *paths;
  GbStrings *strings;
  GbIdMap modules; /* by the string id of the name; both marks if it has paths of both kinds */
} Listing;

static void
add_module (sqlite3_stmt *row, gpointer user_data)
{
  Listing *listing = user_data;
  const char *name = gb_store_cell_text (row, 0);
  const char *path = gb_store_cell_text (row, 1);

  if (name != NULL && path != NULL)
    *gb_id_map_slot (&listing->modules, gb_strings_intern (listing->strings, name)) |=
      g_regex_match (listing->paths, path, 0, NULL) ? IS_SYSTEM : IS_OWN;
}

static GbSystemCode *
list_names (GbTrace *trace, GError **error)
{
  GbStore *store = gb_trace_get_store (trace);
  const guint32 count = gb_store_count_rows (store, "frame");
  g_autoptr (GRegex) paths = g_regex_new (SYSTEM_PATHS, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autofree gint64 *modules = gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_MODULE, count, error);
  g_autofree gint64 *names =
    modules != NULL ? gb_trace_look_up_all (trace, GB_LOOKUP_FRAME_NAME, count, error) : NULL;
  Listing listing = { paths, gb_trace_get_strings (trace) };
  GbSystemCode *system = NULL;

  if (names != NULL && gb_store_select (store, "SELECT name, path FROM module", add_module, &listing, error))
    {
      system = g_atomic_rc_box_new0 (GbSystemCode);
      system->truncated = gb_strings_intern (listing.strings, GB_STACK_TRUNCATED);
      for (guint32 i = 0; i < count; i++)
        if (gb_id_map_get (&listing.modules, modules[i]) == IS_SYSTEM)
          *gb_id_map_slot (&system->names, names[i]) = TRUE;
    }
  gb_id_map_clear (&listing.modules);
  return system;
}

GbSystemCode *
gb_system_code_get (GbTrace *trace, GError **error)
{
  g_autoptr (GBytes) memo = gb_trace_recall (trace, MEMO_KEY);

  if (memo == NULL)
    {
      GbSystemCode *system = list_names (trace, error);

      if (system == NULL)
        return NULL;
      memo =
        g_bytes_new_with_free_func (system, sizeof *system, (GDestroyNotify) gb_system_code_unref, system);
      gb_trace_remember (trace, MEMO_KEY, memo);
    }
  return g_atomic_rc_box_acquire ((gpointer) g_bytes_get_data (memo, NULL));
}

static void
clear_system_code (gpointer system)
{
  gb_id_map_clear (&((GbSystemCode *) system)->names);
}

void
gb_system_code_unref (GbSystemCode *system)
{
  g_atomic_rc_box_release_full (system, clear_system_code);
}

gboolean
gb_system_code_has (const GbSystemCode *system, guint32 name)
{
  return gb_id_map_get (&system->names, name) != 0;
}

guint32
gb_system_code_find_own_frame (const GbSystemCode *system, const GbTree *tree, guint32 node)
{
  for (guint32 at = node; tree->parents[at] != GB_TREE_NONE && tree->names[at] != system->truncated;
       at = tree->parents[at])
    if (!gb_system_code_has (system, tree->names[at]))
      return at;
  return node;
}
