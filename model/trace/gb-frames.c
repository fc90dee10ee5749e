#include "model/trace/gb-frames.h"

#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/store/gb-chunk.h"

/* A cell text, which queries and scripts match, and so never translated. */
#define UNKNOWN_CODE "?"

typedef struct
{
  GbFrameCells *frames;
  GbStrings *strings;
  GbSymbolResolver *resolver;
  GArray *module_names; /* gint64 */

  /* The frames, by module and then offset. */
  guint64 *places;
  guint32 *order;
  guint32 next;
} Loading;

static gint64
intern_name (const Loading *loading, gint64 module, const char *function)
{
  g_autofree char *name = g_strconcat (gb_strings_get (loading->strings, module), "!", function, NULL);

  return gb_strings_intern (loading->strings, name);
}

static void
name_frame (const Loading *loading, gint64 frame, const char *function)
{
  if (frame < 0 || frame >= loading->frames->count || gb_text_is_empty (function))
    return;
  loading->frames->functions[frame] = gb_strings_intern (loading->strings, function);
  loading->frames->names[frame] = intern_name (loading, loading->frames->modules[frame], function);
}

static void
load_module (sqlite3_stmt *row, gpointer user_data)
{
  const Loading *loading = user_data;
  const char *name = gb_store_cell_text (row, 0);
  gint64 cell = gb_strings_intern (loading->strings, gb_text_is_empty (name) ? UNKNOWN_CODE : name);

  g_array_append_val (loading->module_names, cell);
}

static void
load_frame_name (sqlite3_stmt *row, gpointer user_data)
{
  name_frame (user_data, gb_store_cell_number (row, 0), gb_store_cell_text (row, 1));
}

/* The modules come in the order of their ids. */
static void
resolve_module (sqlite3_stmt *row, gpointer user_data)
{
  Loading *loading = user_data;
  guint64 module = sqlite3_column_int64 (row, 0);
  GbSymbolIdentity identity = { gb_store_cell_text (row, 1), gb_store_cell_text (row, 2),
                                .age = sqlite3_column_int64 (row, 4) };
  g_autoptr (GArray) offsets = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (; loading->next < loading->frames->count && loading->places[loading->next] >> 32 <= module;
       loading->next++)
    if (loading->places[loading->next] >> 32 == module)
      g_array_append_vals (offsets, &(guint32){ (guint32) loading->places[loading->next] }, 1);
  if (offsets->len == 0 || !gb_guid_parse (gb_store_cell_text (row, 3), &identity.guid))
    return;

  g_autoptr (GbModuleSymbols) found = loading->resolver->resolve (
    loading->resolver, &identity, (gconstpointer) offsets->data, offsets->len, NULL);

  for (guint i = 0; found->state == GB_SYMBOLS_LOADED && i < offsets->len; i++)
    name_frame (loading, loading->order[loading->next - offsets->len + i], found->symbols[i].function);
}

static void
name_by_module (const Loading *loading)
{
  GbFrameCells *frames = loading->frames;
  guint n_modules = loading->module_names->len;
  gint64 unknown = gb_strings_intern (loading->strings, UNKNOWN_CODE);
  g_autofree gint64 *names = g_new (gint64, n_modules + 1);

  g_array_append_val (loading->module_names, unknown);
  for (guint i = 0; i <= n_modules; i++)
    names[i] = intern_name (loading, g_array_index (loading->module_names, gint64, i), UNKNOWN_CODE);
  for (guint32 i = 0; i < frames->count; i++)
    {
      guint64 module = MIN ((guint64) frames->modules[i], n_modules);

      loading->places[i] = module << 32 | (guint32) frames->offsets[i];
      loading->order[i] = i;
      frames->modules[i] = g_array_index (loading->module_names, gint64, module);
      frames->functions[i] = unknown;
      frames->names[i] = names[module];
      if (module == n_modules)
        frames->offsets[i] = GB_NULL;
    }
}

gboolean
gb_frames_load (GbFrameCells *frames, GbStore *store, GbStrings *strings, GbSymbolResolver *resolver,
                GError **error)
{
  guint32 count = gb_store_count_rows (store, "frame");
  g_autoptr (GArray) module_names = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autofree guint64 *places = g_new (guint64, count + 1);
  g_autofree guint32 *order = g_new (guint32, count + 1);
  Loading loading = { frames, strings, resolver, module_names, places, order };

  *frames =
    (GbFrameCells){ count, .functions = g_new (gint64, count + 1), .names = g_new (gint64, count + 1) };
  if ((frames->modules = gb_store_read_column (store, "frame", "module", error)) == NULL ||
      (frames->offsets = gb_store_read_column (store, "frame", "offset", error)) == NULL ||
      !gb_store_select (store, "SELECT name FROM module ORDER BY id", load_module, &loading, error))
    return FALSE;
  name_by_module (&loading);
  if (!gb_store_select (store, "SELECT * FROM frame_name", load_frame_name, &loading, error))
    return FALSE;
  if (resolver == NULL)
    return TRUE;
  gb_sort_by_key (places, order, count);
  return gb_store_select (
    store,
    "SELECT id, name, module_pdb.path, guid, age FROM module JOIN module_pdb ON module = id ORDER BY id",
    resolve_module, &loading, error);
}

void
gb_frames_clear (GbFrameCells *frames)
{
  g_free (frames->modules);
  g_free (frames->functions);
  g_free (frames->offsets);
  g_free (frames->names);
}
