/* Public symbols name what no procedure does, which in a stripped PDB is everything. They have no size: each
 * reaches to the next, or to the end of its section. */
#include "import/symbols/files/gb-pdb-private.h"
#include "import/symbols/files/gb-undecorate.h"

#define S_PUB32 0x110e
#define FIXED_BYTES 10 /* flags, offset, section */
#define NAME_READ_BYTES 512
/* Precompiled .NET code has its rarely run blocks apart. They count as the method's. */
#define COLD_PREFIX "[COLD] "

/* The last public that starts after the previous target, and not after this one. */
typedef struct
{
  guint32 address;
  guint32 record;
  guint16 section; /* 0 if there is none */
} Nearest;

static void
find_nearest (GbPdb *pdb, Nearest *nearest)
{
  g_auto (GbMsfWindow) window = { pdb->msf, pdb->records_stream, GB_PDB_SCAN_BYTES };
  guint32 size = gb_msf_get_size (pdb->msf, pdb->records_stream);
  GbMsfRecord record;

  for (guint64 at = 0; at < size; at = record.next)
    {
      if (!gb_msf_window_read_record (&window, at, &record))
        {
          pdb->symbols->n_damaged_records++;
          return;
        }

      const guint8 *fields = record.kind == S_PUB32 ? gb_cursor_take (&record.body, FIXED_BYTES) : NULL;

      pdb->symbols->n_damaged_records += record.body.overrun;
      if (fields == NULL)
        continue;

      guint16 section = gb_read_u16 (fields + 8);
      guint64 address = gb_pdb_get_address (pdb, section, gb_read_u32 (fields + 4));
      guint index = gb_pdb_find_target (pdb, address);

      if (index < pdb->n_targets && (nearest[index].section == 0 || address > nearest[index].address))
        nearest[index] = (Nearest){ address, at, section };
    }
}

static const char *
read_name (GbPdb *pdb, GbMsfWindow *window, guint32 position)
{
  GbMsfRecord record;

  if (!gb_msf_window_read_record (window, position, &record))
    return NULL;
  gb_cursor_take (&record.body, FIXED_BYTES);

  const char *name = gb_msf_take_text (&record.body);
  g_autofree char *plain =
    gb_undecorate (g_str_has_prefix (name, COLD_PREFIX) ? name + strlen (COLD_PREFIX) : name, pdb->is_x86);

  pdb->symbols->n_damaged_records += record.body.overrun;
  return gb_symbol_keep_text (pdb->symbols, plain);
}

static gboolean
is_all_named (const GbPdb *pdb)
{
  gboolean has_unnamed = FALSE;

  for (guint i = 0; i < pdb->n_targets; i++)
    if (pdb->targets[i].symbol->function == NULL)
      has_unnamed = TRUE;
    else if (g_strcmp0 (pdb->targets[i].symbol->function, pdb->query->function) == 0)
      return TRUE;
  return !has_unnamed;
}

void
gb_pdb_read_publics (GbPdb *pdb)
{
  if (is_all_named (pdb))
    return;

  g_autofree Nearest *nearest = g_new0 (Nearest, pdb->n_targets);
  g_auto (GbMsfWindow) window = { pdb->msf, pdb->records_stream, NAME_READ_BYTES };
  const char *name = NULL;
  guint32 record = 0;
  guint64 section_end = 0;

  find_nearest (pdb, nearest);
  for (guint i = 0; i < pdb->n_targets; i++)
    {
      if (nearest[i].section != 0)
        {
          GbPdbExtent section = g_array_index (pdb->sections, GbPdbExtent, nearest[i].section - 1);

          section_end = section.offset + section.size;
          record = nearest[i].record;
          name = NULL;
        }
      if (pdb->targets[i].symbol->function == NULL && pdb->targets[i].address < section_end)
        {
          name = name != NULL ? name : read_name (pdb, &window, record);
          pdb->targets[i].symbol->function = name;
        }
    }
}
