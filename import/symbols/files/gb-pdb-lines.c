/* An object file's line information is a list of subsections: a kind, a size, and a body padded to 4 bytes.
 *
 * - Lines: offset, section, flags, code size; then for each file: file, count, block size, (offset, line)...
 * - Files: the offset of the name in the "/names" stream, and the size, kind and bytes of a checksum.
 * - Inlinees: signature; then for each function: id, file, first line, and with signature 1 more files. */
#include "import/symbols/files/gb-pdb-private.h"

#define NAMES_HEADER_BYTES 12
#define MAX_PATH_BYTES 4096
#define BLOCK_HEADER_BYTES 12
#define LINE_ENTRY_BYTES 8
#define LINE_MASK 0xffffff
/* These mark code that the compiler made up, and that a debugger should step through. */
#define HIDDEN_LINE 0xfeefee
#define SKIPPED_LINE 0xf00f00

typedef enum
{
  SUBSECTION_LINES = 0xf2,
  SUBSECTION_FILES = 0xf4,
  SUBSECTION_INLINEES = 0xf6,
} SubsectionKind;

static void
keep_checksum (const GbPdb *pdb, const char *name, GbCursor entry)
{
  GString *hex = g_string_new (NULL);

  gb_cursor_u32 (&entry);

  const guint size = gb_cursor_u8 (&entry);

  gb_cursor_u8 (&entry);
  for (guint i = 0; i < size; i++)
    g_string_append_printf (hex, "%02x", gb_cursor_u8 (&entry));
  g_hash_table_insert (pdb->symbols->checksums, (gpointer) name,
                       g_string_free (hex, entry.overrun || size == 0));
}

const char *
gb_pdb_get_file_name (GbPdb *pdb, const GbPdbLines *lines, guint32 file)
{
  if ((guint64) file + 4 > lines->files.size)
    return NULL;

  guint32 key = gb_read_u32 (lines->files.data + file);
  const char *name = g_hash_table_lookup (pdb->file_names, GUINT_TO_POINTER (key));
  guint64 offset = (guint64) key + NAMES_HEADER_BYTES;
  guint32 names_bytes = gb_msf_get_size (pdb->msf, pdb->names.stream);

  if (name == NULL && offset < names_bytes)
    {
      GbCursor cursor = gb_msf_window_peek (&pdb->names, offset, MIN (MAX_PATH_BYTES, names_bytes - offset));

      name = gb_symbol_keep_text (pdb->symbols, gb_msf_take_text (&cursor));
      g_hash_table_insert (pdb->file_names, GUINT_TO_POINTER (key), (gpointer) name);
      if (name != NULL && pdb->query->function != NULL)
        keep_checksum (pdb, name, (GbCursor){ lines->files.data + file, lines->files.size - file });
    }
  return name;
}

/* The last of the @count entries that starts at or before @offset. */
static const guint8 *
find_entry (const guint8 *entries, gsize count, guint32 offset)
{
  gsize low = 0;

  for (gsize high = count; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (gb_read_u32 (entries + middle * LINE_ENTRY_BYTES) <= offset)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? entries + (low - 1) * LINE_ENTRY_BYTES : NULL;
}

/* The blocks of different files may interleave, so each is asked. FALSE if they are damaged. */
static gboolean
find_line (GbPdb *pdb, const GbPdbLines *lines, GbCursor blocks, guint32 offset, GbSymbol *symbol)
{
  const guint8 *best = NULL;
  guint32 best_file = 0;

  while (blocks.size > 0)
    {
      guint32 file = gb_cursor_u32 (&blocks);
      guint32 count = gb_cursor_u32 (&blocks);
      GbCursor block = gb_msf_take_part (&blocks, gb_cursor_u32 (&blocks) - BLOCK_HEADER_BYTES);

      pdb->n_steps++;
      if (blocks.overrun || count > block.size / LINE_ENTRY_BYTES)
        return FALSE;

      const guint8 *entry = find_entry (block.data, count, offset);

      if (entry != NULL && (best == NULL || gb_read_u32 (entry) >= gb_read_u32 (best)))
        {
          best = entry;
          best_file = file;
        }
    }

  guint32 line = best != NULL ? gb_read_u32 (best + 4) & LINE_MASK : HIDDEN_LINE;

  if (line != HIDDEN_LINE && line != SKIPPED_LINE)
    {
      symbol->source_file = gb_pdb_get_file_name (pdb, lines, best_file);
      symbol->line = line;
    }
  return TRUE;
}

static gboolean
read_line_table (GbPdb *pdb, const GbPdbLines *lines, GbCursor body)
{
  const guint8 *header = gb_cursor_take (&body, 12);

  if (header == NULL)
    return FALSE;

  guint64 start = gb_pdb_get_address (pdb, gb_read_u16 (header + 4), gb_read_u32 (header));

  for (guint i = gb_pdb_find_target (pdb, start);
       gb_pdb_is_target_below (pdb, i, start + gb_read_u32 (header + 8)); i++)
    if (pdb->targets[i].procedure == 0 && pdb->targets[i].symbol->source_file == NULL &&
        !find_line (pdb, lines, body, pdb->targets[i].address - start, pdb->targets[i].symbol))
      return FALSE;
  return TRUE;
}

static gboolean
index_inlinees (GbPdbLines *lines, GbCursor body)
{
  gboolean has_more_files = gb_cursor_u32 (&body) == 1;

  while (body.size > 0)
    {
      const guint8 *entry = gb_cursor_take (&body, 12);

      if (entry != NULL)
        *gb_id_map_slot (&lines->inlinees, gb_read_u32 (entry)) = entry + 4 - lines->data;
      if (has_more_files)
        gb_cursor_take (&body, (gsize) gb_cursor_u32 (&body) * 4);
    }
  return !body.overrun;
}

static gboolean
next_subsection (GbCursor *cursor, guint32 *kind, GbCursor *body)
{
  if (cursor->size == 0)
    return FALSE;
  *kind = gb_cursor_u32 (cursor);
  *body = gb_msf_take_part (cursor, gb_cursor_u32 (cursor));
  gb_cursor_take (cursor, MIN (-body->size % 4, cursor->size));
  return !cursor->overrun;
}

void
gb_pdb_read_lines (GbPdb *pdb, guint16 stream, GbPdbExtent extent, GbPdbLines *lines)
{
  GbCursor all, body;
  guint32 kind;

  lines->data = gb_msf_load (pdb->msf, stream, extent.offset, extent.size, &all);
  for (GbCursor cursor = all; next_subsection (&cursor, &kind, &body);)
    if (kind == SUBSECTION_FILES)
      lines->files = body;
  while (next_subsection (&all, &kind, &body) && !g_cancellable_is_cancelled (pdb->query->cancellable))
    if (kind == SUBSECTION_LINES)
      pdb->symbols->n_damaged_records += !read_line_table (pdb, lines, body);
    else if (kind == SUBSECTION_INLINEES)
      pdb->symbols->n_damaged_records += !index_inlinees (lines, body);
  pdb->symbols->n_damaged_records += all.overrun;
}

void
gb_pdb_lines_clear (GbPdbLines *lines)
{
  gb_id_map_clear (&lines->inlinees);
  g_clear_pointer (&lines->data, g_free);
}
