/* The info stream has the GUID and finds the stream of file names. The DBI stream finds everything else. */
#include "import/symbols/files/gb-pdb.h"

#include <glib/gi18n.h>

#include "import/symbols/files/gb-pdb-private.h"

#define INFO_HEADER_BYTES 28
#define DBI_HEADER_BYTES 64
#define DBI_SIGNATURE G_MAXUINT32
#define MACHINE_X86 0x14c
#define MOST_INDEX_BYTES (16 << 20)
#define MOST_SOURCE_LINKS 8

/* After the texts comes a hash table: its size and capacity, two bit sets, and the pairs in use. */
static guint32
find_named_stream (GbCursor cursor, const char *wanted)
{
  GbCursor texts = gb_msf_take_part (&cursor, gb_cursor_u32 (&cursor));
  guint32 n_pairs = gb_cursor_u32 (&cursor);

  gb_cursor_u32 (&cursor);
  for (int i = 0; i < 2; i++)
    gb_msf_take_part (&cursor, (gsize) gb_cursor_u32 (&cursor) * 4);
  for (guint32 i = 0; i < n_pairs && cursor.size >= 8; i++)
    {
      GbCursor name = texts;

      gb_msf_take_part (&name, gb_cursor_u32 (&cursor));

      guint32 stream = gb_cursor_u32 (&cursor);

      if (name.size > strlen (wanted) && memcmp (name.data, wanted, strlen (wanted) + 1) == 0)
        return stream;
    }
  return G_MAXUINT32;
}

static gboolean
locate_parts (GbPdb *pdb, const guint8 *header)
{
  static const guint8 size_fields[GB_PDB_N_PARTS] = { 24, 28, 32, 36, 40, 52, 48 };
  guint64 offset = DBI_HEADER_BYTES;

  for (gsize i = 0; i < GB_PDB_N_PARTS; i++)
    {
      pdb->parts[i] = (GbPdbExtent){ offset, gb_read_u32 (header + size_fields[i]) };
      offset += pdb->parts[i].size;
    }
  return offset <= gb_msf_get_size (pdb->msf, GB_PDB_STREAM_DBI);
}

static char *
load_named_text (const GbPdb *pdb, GbCursor info, const char *name)
{
  const guint32 stream = find_named_stream (info, name);
  GbCursor cursor;
  g_autofree guint8 *data =
    gb_msf_load (pdb->msf, stream, 0, MIN (gb_msf_get_size (pdb->msf, stream), MOST_INDEX_BYTES), &cursor);

  return data != NULL && cursor.size > 0
           ? g_utf8_make_valid ((const char *) data, (gssize) strnlen ((const char *) data, cursor.size))
           : NULL;
}

static void
read_source_index (const GbPdb *pdb, GbCursor info)
{
  g_free (pdb->symbols->source_server);
  pdb->symbols->source_server = load_named_text (pdb, info, "srcsrv");
  for (guint i = 0; i <= MOST_SOURCE_LINKS; i++)
    {
      g_autofree char *name = i > 0 ? g_strdup_printf ("sourcelink$%u", i) : g_strdup ("sourcelink");
      char *text = load_named_text (pdb, info, name);

      if (text != NULL)
        g_ptr_array_add (pdb->symbols->source_links, text);
    }
}

static gboolean
read_headers (GbPdb *pdb, GError **error)
{
  GbCursor info, dbi;
  g_autofree guint8 *info_data =
    gb_msf_load (pdb->msf, GB_PDB_STREAM_INFO, 0, gb_msf_get_size (pdb->msf, GB_PDB_STREAM_INFO), &info);
  g_autofree guint8 *header = gb_msf_load (pdb->msf, GB_PDB_STREAM_DBI, 0, DBI_HEADER_BYTES, &dbi);

  if (!gb_msf_check (pdb->msf, error))
    return FALSE;
  if (gb_cursor_take (&info, INFO_HEADER_BYTES) == NULL)
    return gb_symbol_refuse (error, _ ("damaged: it has no GUID"));

  /* Tools that add to a PDB raise the age in the info stream. The DBI stream keeps the one in the image. */
  guint32 linked_age = header != NULL ? gb_read_u32 (header + 8) : 0;
  g_autofree char *id =
    gb_symbol_format_id (info_data + 12, linked_age != 0 ? linked_age : gb_read_u32 (info_data + 8));

  if (!gb_symbol_query_check_id (pdb->query, id, error))
    return FALSE;
  if (header == NULL || gb_read_u32 (header) != DBI_SIGNATURE || !locate_parts (pdb, header))
    return gb_symbol_refuse (error, _ ("damaged: its list of modules is missing or not valid"));
  pdb->records_stream = gb_read_u16 (header + 20);
  pdb->is_x86 = gb_read_u16 (header + 58) == MACHINE_X86;
  pdb->names = (GbMsfWindow){ pdb->msf, find_named_stream (info, "/names"), GB_PDB_LOOK_UP_BYTES };
  if (pdb->query->function != NULL)
    read_source_index (pdb, info);
  return TRUE;
}

gboolean
gb_pdb_read (const GbFile *file, const GbSymbolQuery *query, GbModuleSymbols *symbols, GError **error)
{
  g_autoptr (GbMsf) msf = gb_msf_open (file, query->cancellable, error);
  g_autoptr (GArray) sections = g_array_new (FALSE, FALSE, sizeof (GbPdbExtent));
  g_autoptr (GHashTable) file_names = g_hash_table_new (NULL, NULL);
  g_autofree GbPdbTarget *targets = g_new0 (GbPdbTarget, MAX (query->n_offsets, 1));
  GbPdb pdb = { msf, query, symbols, .sections = sections, .targets = targets, .file_names = file_names };

  if (msf == NULL || !read_headers (&pdb, error) || !gb_pdb_place_targets (&pdb, error))
    return FALSE;
  pdb.types = gb_pdb_types_new (msf);
  gb_pdb_read_procedures (&pdb);
  gb_pdb_read_publics (&pdb);
  gb_pdb_types_free (pdb.types);
  gb_msf_window_clear (&pdb.names);
  return gb_msf_check (msf, error) && gb_symbol_check_steps (pdb.n_steps, error) &&
         !g_cancellable_set_error_if_cancelled (query->cancellable, error);
}
