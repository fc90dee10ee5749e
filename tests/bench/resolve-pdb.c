/* Usage: resolve-pdb PDB GUID AGE OFFSETS
 * Names the ascending offsets that the file OFFSETS lists, and prints them as llvm-symbolizer does. */
#include <stdio.h>

#include "import/symbols/gb-symbol-finder.h"

static GArray *
read_offsets (const char *path)
{
  g_autofree char *text = NULL;
  char *end;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return NULL;

  GArray *offsets = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (const char *at = text;; at = end)
    {
      guint32 offset = g_ascii_strtoull (at, &end, 0);

      if (end == at)
        return offsets;
      g_array_append_val (offsets, offset);
    }
}

int
main (int argc, char **argv)
{
  GbSymbolIdentity identity = { "" };
  g_autoptr (GArray) offsets = argc == 5 ? read_offsets (argv[4]) : NULL;

  if (offsets == NULL || !gb_guid_parse (argv[2], &identity.guid))
    {
      g_printerr ("Usage: resolve-pdb PDB GUID AGE OFFSETS\n");
      return 2;
    }
  identity.pdb_path = argv[1];
  identity.age = g_ascii_strtoull (argv[3], NULL, 10);

  g_autofree char *folder = g_path_get_dirname (argv[1]);
  GbSymbolResolver *finder = gb_symbol_finder_new (&(GbSymbolOptions){ folder });
  g_autoptr (GbModuleSymbols) result =
    finder->resolve (finder, &identity, (const guint32 *) offsets->data, offsets->len, NULL);

  finder->free (finder);
  for (guint i = 0; result->state != GB_SYMBOLS_LOADED && i < result->attempts->len; i++)
    g_printerr ("%s\n", (const char *) result->attempts->pdata[i]);
  for (const GbSymbol *symbol = result->symbols; symbol < result->symbols + offsets->len; symbol++)
    printf ("%s\n%s:%u:0\n\n", symbol->function != NULL ? symbol->function : "??",
            symbol->source_file != NULL ? symbol->source_file : "??", symbol->line);
  return result->state != GB_SYMBOLS_LOADED;
}
