#include "import/symbols/gb-symbol-search.h"

#include <glib/gi18n.h>

#include "import/symbols/gb-breakpad.h"

gboolean
gb_symbol_search_is_over (const GbSymbolSearch *search)
{
  return search->result->state == GB_SYMBOLS_LOADED || g_cancellable_is_cancelled (search->query.cancellable);
}

void
gb_symbol_search_note (GbSymbolSearch *search, const char *place, const char *outcome)
{
  g_autofree char *line = g_strdup_printf ("%s: %s", place, outcome);

  g_ptr_array_add (search->result->attempts, g_utf8_make_valid (line, -1));
}

void
gb_symbol_search_note_error (GbSymbolSearch *search, const char *place, const GError *error)
{
  if (error->domain == GB_SYMBOL_ERROR && search->result->state == GB_SYMBOLS_NOT_FOUND)
    search->result->state =
      error->code == GB_SYMBOL_ERROR_MISMATCHED ? GB_SYMBOLS_MISMATCHED : GB_SYMBOLS_DAMAGED;

  /* The errors of a GbFile name it already. */
  gboolean names_place =
    g_str_has_prefix (error->message, place) && g_str_has_prefix (error->message + strlen (place), ": ");

  gb_symbol_search_note (search, place, error->message + (names_place ? strlen (place) + 2 : 0));
}

gboolean
gb_symbol_search_try_file (GbSymbolSearch *search, const GbFile *file, const char *place)
{
  g_autoptr (GError) error = NULL;

  if (!gb_breakpad_read (file, &search->query, search->result, &error))
    {
      memset (search->result->symbols, 0, search->query.n_offsets * sizeof (GbSymbol));
      gb_symbol_search_note_error (search, place, error);
      return FALSE;
    }
  search->result->state = GB_SYMBOLS_LOADED;
  gb_symbol_search_note (search, place, _ ("loaded"));
  return TRUE;
}

gboolean
gb_symbol_search_try_path (GbSymbolSearch *search, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbFile) file = gb_file_open (path, &error);

  if (file == NULL)
    gb_symbol_search_note_error (search, path, error);
  return file != NULL && gb_symbol_search_try_file (search, file, path);
}
