#include "app/demo/gb-demo-symbols.h"

#define KERNEL_BASE G_GUINT64_CONSTANT (0xfffff80000000000)
#define USER_BASE G_GUINT64_CONSTANT (0x7ff800000000)
#define CODE_OFFSET 0x1000

typedef struct
{
  const char *stem;
  guint64 base;
  GbWrittenPdb pdb;
  GPtrArray *functions; /* names, in the order of their addresses */
} Module;

struct GbDemoSymbols
{
  Module *modules;
  guint n_modules;
  GStringChunk *names;
  GHashTable *stacks; /* from the address of a text to its frames */
};

static void
init_module (GbDemoSymbols *symbols, guint index, const GbDemoModule *described)
{
  Module *module = &symbols->modules[index];
  const char *name = described->name;
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  gsize guid_size = sizeof module->pdb.guid.bytes;

  module->stem = g_string_chunk_insert_len (symbols->names, name, strrchr (name, '.') - name);
  module->base = (described->is_kernel ? KERNEL_BASE : USER_BASE) + (guint64) index * GB_DEMO_IMAGE_BYTES;
  module->functions = g_ptr_array_new ();

  g_autofree char *pdb_name = g_strconcat (module->stem, ".pdb", NULL);

  module->pdb = (GbWrittenPdb){ g_string_chunk_insert (symbols->names, pdb_name), .age = 1 };
  /* A GUID that is always the same, and that no real build has. */
  g_checksum_update (checksum, (const guchar *) name, -1);
  g_checksum_get_digest (checksum, module->pdb.guid.bytes, &guid_size);
}

GbDemoSymbols *
gb_demo_symbols_new (const GbDemoStory *story)
{
  GbDemoSymbols *symbols = g_new0 (GbDemoSymbols, 1);

  symbols->modules = g_new0 (Module, story->n_modules);
  symbols->n_modules = story->n_modules;
  symbols->names = g_string_chunk_new (4096);
  symbols->stacks = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  for (guint i = 0; i < story->n_modules; i++)
    init_module (symbols, i, &story->modules[i]);
  return symbols;
}

void
gb_demo_symbols_free (GbDemoSymbols *symbols)
{
  for (guint i = 0; i < symbols->n_modules; i++)
    g_ptr_array_unref (symbols->modules[i].functions);
  g_free (symbols->modules);
  g_string_chunk_free (symbols->names);
  g_hash_table_unref (symbols->stacks);
  g_free (symbols);
}

guint
gb_demo_symbols_find_module (const GbDemoSymbols *symbols, const char *stem)
{
  for (guint i = 0; i < symbols->n_modules; i++)
    if (g_str_equal (symbols->modules[i].stem, stem))
      return i;
  g_error ("the demo has no module %s", stem);
}

static guint32
get_offset (guint function)
{
  return CODE_OFFSET + function * GB_DEMO_FUNCTION_BYTES;
}

static guint64
place_function (GbDemoSymbols *symbols, Module *module, const char *name)
{
  char *kept = g_string_chunk_insert_const (symbols->names, name);
  guint index;

  if (!g_ptr_array_find (module->functions, kept, &index))
    {
      index = module->functions->len;
      g_ptr_array_add (module->functions, kept);
    }
  return module->base + get_offset (index);
}

const GArray *
gb_demo_symbols_resolve (GbDemoSymbols *symbols, const char *stack)
{
  GArray *frames = g_hash_table_lookup (symbols->stacks, stack);

  if (frames != NULL)
    return frames;

  g_auto (GStrv) words = g_strsplit (stack, " ", -1);
  GbDemoFrame frame = { .module = G_MAXUINT };

  frames = g_array_new (FALSE, FALSE, sizeof frame);
  for (char **word = words; *word != NULL && **word != '\0'; word++)
    {
      char *mark = strchr (*word, '!');

      if (mark != NULL)
        {
          *mark = '\0';
          frame.module = gb_demo_symbols_find_module (symbols, *word);
        }
      g_assert (frame.module < symbols->n_modules);
      frame.address =
        place_function (symbols, &symbols->modules[frame.module], mark != NULL ? mark + 1 : *word);
      g_array_append_val (frames, frame);
    }
  g_hash_table_insert (symbols->stacks, (gpointer) stack, frames);
  return frames;
}

guint64
gb_demo_symbols_get_base (const GbDemoSymbols *symbols, guint module)
{
  return symbols->modules[module].base;
}

const GbWrittenPdb *
gb_demo_symbols_get_pdb (const GbDemoSymbols *symbols, guint module)
{
  return &symbols->modules[module].pdb;
}

char *
gb_demo_symbols_format_file_name (const GbDemoSymbols *symbols, guint module)
{
  return g_strconcat (symbols->modules[module].stem, ".sym", NULL);
}

GBytes *
gb_demo_symbols_format_file (const GbDemoSymbols *symbols, guint module)
{
  const GbWrittenPdb *pdb = &symbols->modules[module].pdb;
  const GPtrArray *functions = symbols->modules[module].functions;
  GString *text = g_string_new ("MODULE windows x86_64 ");
  char guid[GB_GUID_TEXT_SIZE];

  for (const char *digit = gb_guid_format (&pdb->guid, guid); *digit != '\0'; digit++)
    if (*digit != '-')
      g_string_append_c (text, g_ascii_toupper (*digit));
  g_string_append_printf (text, "%X %s\n", pdb->age, pdb->name);
  for (guint i = 0; i < functions->len; i++)
    g_string_append_printf (text, "FUNC %x %x 0 %s\n", get_offset (i), GB_DEMO_FUNCTION_BYTES,
                            (const char *) functions->pdata[i]);
  return g_string_free_to_bytes (text);
}
