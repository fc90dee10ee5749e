#include "import/gb-package-names.h"

#include <glib/gi18n.h>

#include "model/base/gb-text.h"

#define MODULE_WORD "module"
#define UNESCAPED " !\"#$&'()*+,/:;<=>?@[\\]^`{|}"

static void
append_field (GString *out, const char *text)
{
  g_string_append_uri_escaped (g_string_append_c (out, '\t'), text != NULL ? text : "", UNESCAPED, TRUE);
}

static void
append_module (GString *out, const GbCodeModule *module)
{
  g_autofree char *key = gb_symbol_identity_to_key (&module->identity);

  append_field (g_string_append (out, MODULE_WORD), key);
  append_field (out, gb_symbol_state_get_name (module->symbols->state));
  g_string_append_c (out, '\n');
  for (guint i = 0; i < module->offsets->len; i++)
    {
      const GbSymbol *symbol = &module->symbols->symbols[i];

      if (symbol->function == NULL && symbol->source_file == NULL)
        continue;
      g_string_append_printf (out, "%x\t%u", g_array_index (module->offsets, guint32, i), symbol->line);
      append_field (out, symbol->function);
      append_field (out, symbol->source_file);
      append_field (out, symbol->inlined);
      g_string_append_c (out, '\n');
    }
}

GBytes *
gb_package_names_write (const GbTrace *trace)
{
  const GPtrArray *modules = gb_trace_get_modules (trace);
  GString *out = g_string_new (NULL);

  for (guint i = 0; modules != NULL && i < modules->len; i++)
    if (gb_code_module_has_names (modules->pdata[i]))
      append_module (out, modules->pdata[i]);
  return g_string_free_to_bytes (out);
}

static const char *
keep_field (GbModuleSymbols *symbols, const char *field)
{
  g_autofree char *text = g_uri_unescape_string (field, NULL);

  return !gb_text_is_empty (text) && g_utf8_validate (text, -1, NULL)
           ? g_string_chunk_insert_const (symbols->texts, text)
           : NULL;
}

/* @places has the slot of each module in its list, by key. NULL if the trace has no such module. */
static GbCodeModule *
start_module (GHashTable *places, char *const *fields)
{
  g_autofree char *key = g_uri_unescape_string (fields[1], NULL);
  GbCodeModule **place = key != NULL ? g_hash_table_lookup (places, key) : NULL;

  if (place == NULL || (*place)->symbols != NULL)
    return NULL;

  g_autoptr (GbCodeModule) bare = *place;
  GbModuleSymbols *symbols = gb_module_symbols_new (bare->offsets->len);

  symbols->state = g_str_equal (fields[2], gb_symbol_state_get_name (GB_SYMBOLS_FROM_BINARY))
                     ? GB_SYMBOLS_FROM_BINARY
                     : GB_SYMBOLS_LOADED;
  g_ptr_array_add (symbols->attempts, g_strdup (_ ("The names came with the package.")));
  *place = gb_code_module_with_symbols (bare, symbols);
  return *place;
}

static int
compare_offsets (gconstpointer a, gconstpointer b)
{
  return (*(const guint32 *) a > *(const guint32 *) b) - (*(const guint32 *) a < *(const guint32 *) b);
}

static void
add_symbol (const GbCodeModule *module, char *const *fields)
{
  const guint32 offset = g_ascii_strtoull (fields[0], NULL, 16);
  guint index;

  if (g_array_binary_search (module->offsets, &offset, compare_offsets, &index))
    module->symbols->symbols[index] =
      (GbSymbol){ keep_field (module->symbols, fields[2]), keep_field (module->symbols, fields[3]),
                  g_ascii_strtoull (fields[1], NULL, 10), keep_field (module->symbols, fields[4]) };
}

gboolean
gb_package_names_apply (GbTrace *trace, GBytes *text, GError **error)
{
  g_autoptr (GPtrArray) modules = gb_code_modules_list (gb_trace_get_store (trace), error);
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const GbCodeModule *module = NULL;
  gsize size;
  const char *data = g_bytes_get_data (text, &size);

  if (modules == NULL)
    return FALSE;
  for (guint i = 0; i < modules->len; i++)
    g_hash_table_insert (places,
                         gb_symbol_identity_to_key (&((const GbCodeModule *) modules->pdata[i])->identity),
                         &modules->pdata[i]);
  for (gsize at = 0; at < size;)
    {
      const char *end = memchr (data + at, '\n', size - at);
      const gsize length = end != NULL ? (gsize) (end - data) - at : size - at;
      g_autofree char *line = g_strndup (data + at, length);
      g_auto (GStrv) fields = g_strsplit (line, "\t", 6);

      if (g_strv_length (fields) >= 3 && g_str_equal (fields[0], MODULE_WORD))
        module = start_module (places, fields);
      else if (g_strv_length (fields) >= 5 && module != NULL)
        add_symbol (module, fields);
      at += length + 1;
    }
  gb_trace_set_modules (trace, modules);
  return TRUE;
}
