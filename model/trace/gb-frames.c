#include "model/trace/gb-frames.h"

#include "model/base/gb-platform.h"
#include "model/base/gb-text.h"
#include "model/store/gb-chunk.h"

typedef struct
{
  GbFrameCells *frames;
  GbStrings *strings;
  GArray *module_names; /* gint64 */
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
  gint64 cell = gb_strings_intern (loading->strings, gb_text_is_empty (name) ? GB_UNKNOWN_CODE : name);

  g_array_append_val (loading->module_names, cell);
}

static void
load_frame_name (sqlite3_stmt *row, gpointer user_data)
{
  name_frame (user_data, gb_store_cell_number (row, 0), gb_store_cell_text (row, 1));
}

static gint64
text_cell (const Loading *loading, const char *text)
{
  return gb_text_is_empty (text) ? GB_NULL : (gint64) gb_strings_intern (loading->strings, text);
}

static void
name_by_symbols (const Loading *loading, const GbCodeModule *module)
{
  GbFrameCells *frames = loading->frames;

  for (guint i = 0; gb_code_module_has_names (module) && i < module->frames->len; i++)
    {
      GbModuleFrame place = g_array_index (module->frames, GbModuleFrame, i);
      const GbSymbol *symbol = &module->symbols->symbols[place.offset_index];

      name_frame (loading, place.frame, symbol->function);
      frames->source_files[place.frame] = text_cell (loading, symbol->source_file);
      frames->source_lines[place.frame] = symbol->line != 0 ? (gint64) symbol->line : GB_NULL;
      frames->inlined[place.frame] = text_cell (loading, symbol->inlined);
    }
}

static void
name_by_module (const Loading *loading)
{
  GbFrameCells *frames = loading->frames;
  guint n_modules = loading->module_names->len;
  gint64 unknown = gb_strings_intern (loading->strings, GB_UNKNOWN_CODE);
  g_autofree gint64 *names = g_new (gint64, n_modules + 1);

  g_array_append_val (loading->module_names, unknown);
  for (guint i = 0; i <= n_modules; i++)
    names[i] = intern_name (loading, g_array_index (loading->module_names, gint64, i), GB_UNKNOWN_CODE);
  for (guint32 i = 0; i < frames->count; i++)
    {
      guint64 module = MIN ((guint64) frames->modules[i], n_modules);

      frames->modules[i] = g_array_index (loading->module_names, gint64, module);
      frames->functions[i] = unknown;
      frames->names[i] = names[module];
      if (module == n_modules)
        frames->offsets[i] = GB_NULL;
    }
}

static gint64 *
new_empty_cells (guint32 count)
{
  gint64 *cells = gb_platform_new_array (count, sizeof (gint64));

  for (guint32 i = 0; i < count; i++)
    cells[i] = GB_NULL;
  return cells;
}

gboolean
gb_frames_load (GbFrameCells *frames, GbStore *store, GbStrings *strings, const GPtrArray *modules,
                GError **error)
{
  guint32 count = gb_store_count_rows (store, "frame");
  g_autoptr (GArray) module_names = g_array_new (FALSE, FALSE, sizeof (gint64));
  Loading loading = { frames, strings, module_names };

  *frames = (GbFrameCells){ count, .functions = gb_platform_new_array (count, sizeof (gint64)),
                            .names = gb_platform_new_array (count, sizeof (gint64)) };
  if ((frames->modules = gb_store_read_column (store, "frame", "module", error)) == NULL ||
      (frames->offsets = gb_store_read_column (store, "frame", "offset", error)) == NULL ||
      !gb_store_select (store, "SELECT name FROM module ORDER BY id", load_module, &loading, error))
    return FALSE;
  name_by_module (&loading);
  if (!gb_store_select (store, "SELECT * FROM frame_name", load_frame_name, &loading, error))
    return FALSE;
  if (modules != NULL)
    {
      frames->source_files = new_empty_cells (count);
      frames->source_lines = new_empty_cells (count);
      frames->inlined = new_empty_cells (count);
    }
  for (guint i = 0; modules != NULL && i < modules->len; i++)
    name_by_symbols (&loading, modules->pdata[i]);
  return TRUE;
}

void
gb_frames_clear (GbFrameCells *frames)
{
  g_free (frames->modules);
  g_free (frames->functions);
  g_free (frames->offsets);
  g_free (frames->names);
  g_free (frames->source_files);
  g_free (frames->source_lines);
  g_free (frames->inlined);
  *frames = (GbFrameCells){ 0 };
}
