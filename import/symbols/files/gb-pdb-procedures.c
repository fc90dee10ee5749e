/* Each object file has a stream: a signature, symbol records, and line information. The section contributions
 * say which object file each stretch of the image came from, so only the streams with a target are read. */
#include "import/symbols/files/gb-pdb-private.h"

#define CONTRIBUTIONS_VERSION_2 0xf13151e4
#define CONTRIBUTION_BYTES 28
#define MODULE_HEADER_BYTES 64
#define MAX_MODULES 0x10000
#define SIGNATURE_BYTES 4

typedef enum
{
  S_THUNK32 = 0x1102,
  S_LPROC32 = 0x110f,
  S_GPROC32 = 0x1110,
  S_SEPCODE = 0x1132,
  S_LPROC32_ID = 0x1146,
  S_GPROC32_ID = 0x1147,
  S_INLINESITE = 0x114d,
  S_INLINESITE2 = 0x115d,
} SymbolKind;

typedef struct
{
  GbPdb *pdb;
  GbMsfWindow window;
  GbPdbLines lines;
  GbPdbExtent code;   /* of the procedure that is open; empty if it has no target */
  GbIdMap procedures; /* from address to record */
} Module;

static gboolean
is_procedure (guint16 kind)
{
  return kind == S_LPROC32 || kind == S_GPROC32 || kind == S_LPROC32_ID || kind == S_GPROC32_ID ||
         kind == S_THUNK32;
}

/* Returns the name. */
static const char *
parse_procedure (const GbPdb *pdb, GbMsfRecord *record, GbPdbExtent *code)
{
  GbCursor *body = &record->body;
  gboolean is_thunk = record->kind == S_THUNK32;

  gb_cursor_take (body, 12); /* parent, end, next */
  if (!is_thunk)
    {
      code->size = gb_cursor_u32 (body);
      gb_cursor_take (body, 12); /* prologue, epilogue, type */
    }

  guint32 offset = gb_cursor_u32 (body);

  code->offset = gb_pdb_get_address (pdb, gb_cursor_u16 (body), offset);
  if (is_thunk)
    code->size = gb_cursor_u16 (body);
  gb_cursor_u8 (body);
  return gb_msf_take_text (body);
}

/* The linker folds equal functions into one. The first name stays. */
static void
open_procedure (Module *module, GbPdbExtent code, const char *name)
{
  GbPdb *pdb = module->pdb;
  const char *kept = NULL;

  pdb->n_procedures++;
  for (guint i = gb_pdb_find_target (pdb, code.offset);
       gb_pdb_is_target_below (pdb, i, code.offset + code.size); i++)
    if (pdb->targets[i].procedure == 0)
      {
        kept = kept != NULL ? kept : gb_symbol_keep_text (pdb->symbols, name);
        pdb->targets[i].procedure = pdb->n_procedures;
        pdb->targets[i].symbol->function = kept;
      }
  module->code = kept != NULL && (pdb->query->function == NULL || g_str_equal (kept, pdb->query->function))
                   ? code
                   : (GbPdbExtent){ 0 };
}

/* Profile-guided optimisation moves the cold blocks of a procedure away from it. */
static void
read_separated_code (Module *module, GbCursor *body)
{
  const guint8 *fields = gb_cursor_take (body, 28);

  if (fields == NULL)
    return;

  GbPdbExtent parent_code,
    code = { gb_pdb_get_address (module->pdb, gb_read_u16 (fields + 24), gb_read_u32 (fields + 16)),
             gb_read_u32 (fields + 8) };
  guint64 parent_address =
    gb_pdb_get_address (module->pdb, gb_read_u16 (fields + 26), gb_read_u32 (fields + 20));
  guint32 parent_record = gb_id_map_get (&module->procedures, parent_address);
  g_auto (GbMsfWindow) window = { module->pdb->msf, module->window.stream };
  GbMsfRecord parent;

  if (parent_record != 0 &&
      gb_pdb_is_target_below (module->pdb, gb_pdb_find_target (module->pdb, code.offset),
                              code.offset + code.size) &&
      gb_msf_window_read_record (&window, parent_record, &parent))
    open_procedure (module, code, parse_procedure (module->pdb, &parent, &parent_code));
  /* Inline sites are measured from the procedure, and not from this block. */
  module->code.size = 0;
}

static void
read_record (Module *module, guint32 position, GbMsfRecord *record)
{
  if (is_procedure (record->kind))
    {
      GbPdbExtent code;
      const char *name = parse_procedure (module->pdb, record, &code);

      module->code.size = 0;
      if (record->body.overrun)
        return;
      *gb_id_map_slot (&module->procedures, code.offset) = position;
      open_procedure (module, code, name);
    }
  else if (record->kind == S_SEPCODE)
    read_separated_code (module, &record->body);
  else if ((record->kind == S_INLINESITE || record->kind == S_INLINESITE2) && module->code.size > 0)
    {
      gb_cursor_take (&record->body, 8); /* parent, end */

      guint32 inlinee = gb_cursor_u32 (&record->body);

      if (record->kind == S_INLINESITE2)
        gb_cursor_u32 (&record->body); /* how often it ran */
      gb_pdb_read_inline_site (module->pdb, &module->lines, module->code, inlinee, record->body);
    }
}

static void
read_module (GbPdb *pdb, const guint8 *header)
{
  guint16 stream = gb_read_u16 (header + 34);
  guint32 symbol_bytes = gb_read_u32 (header + 36);
  GbPdbExtent lines = { (guint64) symbol_bytes + gb_read_u32 (header + 40), gb_read_u32 (header + 44) };
  Module module = { pdb, { pdb->msf, stream, GB_PDB_SCAN_BYTES } };
  GbMsfRecord record;

  /* Lines come first, as the inline sites replace them with their own. */
  gb_pdb_read_lines (pdb, stream, lines, &module.lines);
  for (guint64 at = SIGNATURE_BYTES; at < symbol_bytes; at = record.next)
    {
      if (!gb_msf_window_read_record (&module.window, at, &record))
        {
          pdb->symbols->n_damaged_records++;
          break;
        }
      read_record (&module, at, &record);
      pdb->symbols->n_damaged_records += record.body.overrun;
    }
  gb_msf_window_clear (&module.window);
  gb_pdb_lines_clear (&module.lines);
  gb_id_map_clear (&module.procedures);
}

static void
mark_wanted_modules (GbPdb *pdb, guint8 *is_wanted)
{
  GbPdbExtent part = pdb->parts[GB_PDB_PART_CONTRIBUTIONS];
  g_auto (GbMsfWindow) window = { pdb->msf, GB_PDB_STREAM_DBI, GB_PDB_SCAN_BYTES };
  GbCursor version = gb_msf_window_peek (&window, part.offset, 4);
  guint32 entry_bytes = CONTRIBUTION_BYTES + (gb_cursor_u32 (&version) == CONTRIBUTIONS_VERSION_2 ? 4 : 0);

  memset (is_wanted, part.size < 4 + entry_bytes, MAX_MODULES);
  for (guint64 at = 4; at + entry_bytes <= part.size; at += entry_bytes)
    {
      const guint8 *entry = gb_msf_window_peek (&window, part.offset + at, entry_bytes).data;

      if (entry == NULL)
        return;

      guint64 address = gb_pdb_get_address (pdb, gb_read_u16 (entry), gb_read_u32 (entry + 4));

      if (gb_pdb_is_target_below (pdb, gb_pdb_find_target (pdb, address), address + gb_read_u32 (entry + 8)))
        is_wanted[gb_read_u16 (entry + 16)] = TRUE;
    }
}

void
gb_pdb_read_procedures (GbPdb *pdb)
{
  GbPdbExtent part = pdb->parts[GB_PDB_PART_MODULES];
  GbCursor cursor;
  G_GNUC_UNUSED g_autofree guint8 *data =
    gb_msf_load (pdb->msf, GB_PDB_STREAM_DBI, part.offset, part.size, &cursor);
  g_autofree guint8 *is_wanted = g_malloc (MAX_MODULES);
  /* Each stream is read only once. A damaged file could name the same one for thousands of modules. */
  g_autofree guint8 *is_stream_read = g_malloc0 (G_MAXUINT16);

  mark_wanted_modules (pdb, is_wanted);
  for (guint i = 0; i < MAX_MODULES && cursor.size > 0; i++)
    {
      const guint8 *header = gb_cursor_take (&cursor, MODULE_HEADER_BYTES);

      gb_msf_take_text (&cursor); /* the object file */
      gb_msf_take_text (&cursor); /* its library */
      gb_cursor_take (&cursor, MIN ((cursor.size - part.size) % 4, cursor.size));

      const guint16 stream = header != NULL ? gb_read_u16 (header + 34) : G_MAXUINT16;

      if (header == NULL || cursor.overrun || (stream != G_MAXUINT16 && is_stream_read[stream]))
        pdb->symbols->n_damaged_records++;
      else if (is_wanted[i] && stream != G_MAXUINT16)
        {
          is_stream_read[stream] = TRUE;
          read_module (pdb, header);
        }
    }
}
