#include "import/symbols/files/gb-symbol-query.h"

#include <glib/gi18n.h>

#include "import/core/gb-cursor.h"
#include "model/base/gb-text.h"

#define MAX_NAME_BYTES 240

G_STATIC_ASSERT (sizeof (GbGuid) == GB_SYMBOL_GUID_BYTES);

G_DEFINE_QUARK (gb - symbol - error - quark, gb_symbol_error)

/* Windows drops the dots and spaces that end a name, so ".. " is ".." there. */
static gboolean
is_file_name (const char *name)
{
  if (name[strspn (name, ". ")] == '\0' || strlen (name) > MAX_NAME_BYTES ||
      !g_utf8_validate (name, -1, NULL))
    return FALSE;
  for (const char *at = name; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at) || strchr (":*?\"<>|", *at) != NULL)
      return FALSE;
  return TRUE;
}

static void
set_name (GbSymbolQuery *query, const char *name)
{
  query->name = g_strdup (name);
  query->compressed_name =
    g_strdup_printf ("%.*s_", (int) (g_utf8_prev_char (name + strlen (name)) - name), name);
}

gboolean
gb_symbol_query_identify_binary (GbSymbolQuery *query, const GbSymbolIdentity *identity, GError **error)
{
  if (identity->module_name == NULL || !is_file_name (identity->module_name) ||
      strpbrk (identity->module_name, "/\\") != NULL)
    return gb_symbol_refuse (error, _ ("The module’s name is not a valid file name."));
  set_name (query, identity->module_name);
  query->id = g_strdup_printf ("%08X%x", identity->time_stamp, identity->image_bytes);
  return TRUE;
}

gboolean
gb_symbol_query_identify (GbSymbolQuery *query, const GbSymbolIdentity *identity, GError **error)
{
  const char *name = identity->pdb_path;

  if (gb_text_is_empty (name))
    return gb_symbol_refuse (error,
                             _ ("The trace does not say which PDB this module needs. It was not merged "
                                "on the machine that recorded it, or the module was built without one."));
  for (const char *at = name; *at != '\0'; at++)
    if (*at == '/' || *at == '\\')
      name = at + 1;
  if (!is_file_name (name))
    return gb_symbol_refuse (error, _ ("The PDB name in the trace is not a valid file name."));

  const char *dot = strrchr (name, '.');

  set_name (query, name);
  query->breakpad_name =
    g_strdup_printf ("%.*s.sym", (int) (dot != NULL ? (gsize) (dot - name) : strlen (name)), name);
  query->id = gb_symbol_format_id ((const guint8 *) &identity->guid, identity->age);
  return TRUE;
}

void
gb_symbol_query_clear (GbSymbolQuery *query)
{
  g_clear_pointer (&query->name, g_free);
  g_clear_pointer (&query->breakpad_name, g_free);
  g_clear_pointer (&query->compressed_name, g_free);
  g_clear_pointer (&query->id, g_free);
}

guint
gb_symbol_query_find (const GbSymbolQuery *query, guint64 address)
{
  guint low = 0;

  for (guint high = query->n_offsets; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (query->offsets[middle] < address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gboolean
gb_symbol_query_check_id (const GbSymbolQuery *query, const char *id, GError **error)
{
  if (g_ascii_strcasecmp (id, query->id) == 0)
    return TRUE;
  if (g_ascii_strncasecmp (id, query->id, GB_SYMBOL_GUID_DIGITS) == 0)
    g_set_error (error, GB_SYMBOL_ERROR, GB_SYMBOL_ERROR_MISMATCHED,
                 _ ("wrong age: it has %s, and the trace needs %s"), id + GB_SYMBOL_GUID_DIGITS,
                 query->id + GB_SYMBOL_GUID_DIGITS);
  else
    g_set_error (error, GB_SYMBOL_ERROR, GB_SYMBOL_ERROR_MISMATCHED,
                 _ ("from another build: its GUID and age are %s, and the trace needs %s"), id, query->id);
  return FALSE;
}

char *
gb_symbol_format_id (const guint8 *guid, guint32 age)
{
  return g_strdup_printf ("%08X%04X%04X%016" G_GINT64_MODIFIER "X%X", gb_read_u32 (guid),
                          gb_read_u16 (guid + 4), gb_read_u16 (guid + 6),
                          GUINT64_SWAP_LE_BE (gb_read_u64 (guid + 8)), age);
}

gboolean
gb_symbol_refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, GB_SYMBOL_ERROR, GB_SYMBOL_ERROR_DAMAGED, reason);
  return FALSE;
}

gboolean
gb_symbol_check_steps (guint64 n_steps, GError **error)
{
  return n_steps <= GB_SYMBOL_MAX_STEPS ||
         gb_symbol_refuse (error, _ ("damaged: too many of its records cover the same code"));
}

const char *
gb_symbol_keep_text (GbModuleSymbols *symbols, const char *text)
{
  if (gb_text_is_empty (text))
    return NULL;

  g_autofree char *repaired = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);

  return g_string_chunk_insert_const (symbols->texts, repaired != NULL ? repaired : text);
}
