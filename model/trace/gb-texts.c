#include "model/trace/gb-texts.h"

#include "model/trace/gb-events.h"

/* Anything deeper stays one name, so that a path full of backslashes cannot make a very deep tree. */
#define MAX_PATH_DEPTH 100

static gboolean
add_page (const GbTrace *trace, GBytes *page, gboolean has_paths, GArray *cells)
{
  gsize size;
  const char *texts = g_bytes_get_data (page, &size);

  if (size == 0 || texts[size - 1] != '\0')
    return FALSE;
  for (const char *text = texts; text < texts + size; text += strlen (text) + 1)
    {
      g_autofree char *path = has_paths ? gb_events_translate_path (gb_trace_get_events (trace), text) : NULL;
      gint64 cell = gb_strings_intern (gb_trace_get_strings (trace), path != NULL ? path : text);

      g_array_append_val (cells, cell);
    }
  return TRUE;
}

GArray *
gb_texts_load (const GbTrace *trace, const char *table, GError **error)
{
  GbStore *store = gb_trace_get_store (trace);
  guint32 n_pages = gb_store_count_rows (store, table);
  g_autofree gint64 *pages = n_pages > 0 ? gb_store_read_column (store, table, "page", error) : NULL;
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint32 i = 0; i < n_pages; i++)
    {
      g_autoptr (GBytes) page = pages != NULL ? gb_store_read_page (store, pages[i], error) : NULL;

      if (page == NULL || (!add_page (trace, page, g_str_equal (table, GB_PATH_TABLE), cells) &&
                           !gb_store_fail (store, error)))
        return NULL;
    }
  return g_steal_pointer (&cells);
}

gboolean
gb_texts_build_path_tree (GbTrace *trace, GbTreeBuilder *builder, GArray *nodes, GError **error)
{
  GbStrings *strings = gb_trace_get_strings (trace);

  for (gint64 number = 0;; number++)
    {
      gint64 cell = number;

      if (!gb_trace_look_up (trace, GB_LOOKUP_PATH, &cell, 1, error))
        return FALSE;
      if (cell == GB_NULL)
        return TRUE;

      g_auto (GStrv) parts = g_strsplit (gb_strings_get (strings, cell), "\\", MAX_PATH_DEPTH);
      guint32 node = GB_TREE_NONE;

      for (guint i = 0; parts[i] != NULL; i++)
        if (*parts[i] != '\0')
          node = gb_tree_builder_add (builder, node, gb_strings_intern (strings, parts[i]));
      g_array_append_val (nodes, node);
    }
}
