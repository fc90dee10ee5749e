/* An inline site's annotations are a small program that walks over the procedure's code, and marks the
 * stretches that came from the inlined function, each with its line. Sites are listed outermost first, and
 * the stretches of an outer one include those of the sites inside it. */
#include "import/symbols/files/gb-pdb-private.h"

#define MAX_INLINE_DEPTH 256

typedef enum
{
  OP_END,
  OP_SET_OFFSET,
  OP_SET_CHUNK,
  OP_ADD_OFFSET,
  OP_SET_LENGTH,
  OP_SET_FILE,
  OP_ADD_LINE,
  OP_ADD_OFFSET_AND_LINE = 11,
  OP_SET_LENGTH_AND_ADD_OFFSET,
  OP_LAST = 13,
} Operation;

typedef struct
{
  guint64 offset;
  guint32 file;
  guint32 line;
} Position;

typedef struct
{
  GbPdb *pdb;
  const GbPdbLines *lines;
  GbPdbExtent code;
  guint32 inlinee;
  gboolean has_lines;
  Position now;
  Position start; /* of the stretch that is open */
  gboolean is_open;
} Site;

/* One, two or four bytes, the highest first. The top bits say how many. */
static guint32
take_number (GbCursor *cursor)
{
  guint32 value = gb_cursor_u8 (cursor);
  int n_more = value < 0x80 ? 0 : value < 0xc0 ? 1 : 3;

  value &= n_more == 0 ? 0x7f : n_more == 1 ? 0x3f : 0x1f;
  while (n_more-- > 0)
    value = value << 8 | gb_cursor_u8 (cursor);
  return value;
}

static guint32
add_signed (guint32 line, guint32 encoded)
{
  return (encoded & 1) != 0 ? line - (encoded >> 1) : line + (encoded >> 1);
}

static void
enter (const Site *site, GbPdbTarget *target)
{
  const char *name = gb_pdb_types_name_function (site->pdb->types, site->inlinee);
  GbSymbol *symbol = target->symbol;
  g_autofree char *chain =
    g_strconcat (symbol->inlined != NULL ? symbol->inlined : "",
                 symbol->inlined != NULL ? GB_SYMBOL_INLINE_SEPARATOR : "", name != NULL ? name : "?", NULL);

  /* Each level keeps a copy of the whole chain, so a long one ends here. */
  target->inline_depth =
    strlen (chain) < GB_SYMBOL_MAX_CHAIN_BYTES ? target->inline_depth + 1 : MAX_INLINE_DEPTH;
  symbol->inlined = gb_symbol_keep_text (site->pdb->symbols, chain);
  if (site->pdb->query->function != NULL)
    symbol->call = gb_module_symbols_keep_call (
      site->pdb->symbols,
      (GbInlineCall){ symbol->call,
                      gb_symbol_keep_text (site->pdb->symbols, name != NULL && *name != '\0' ? name : "?"),
                      symbol->source_file, symbol->line });
  if (site->has_lines)
    {
      symbol->source_file = gb_pdb_get_file_name (site->pdb, site->lines, site->start.file);
      symbol->line = site->start.line;
    }
}

static void
close_stretch (Site *site, guint64 end_offset)
{
  GbPdb *pdb = site->pdb;
  guint64 end = site->code.offset + MIN (end_offset, site->code.size);

  if (!site->is_open)
    return;
  site->is_open = FALSE;
  for (guint i = gb_pdb_find_target (pdb, site->code.offset + site->start.offset);
       gb_pdb_is_target_below (pdb, i, end); i++)
    if (pdb->targets[i].procedure == pdb->n_procedures && pdb->targets[i].inline_depth < MAX_INLINE_DEPTH)
      enter (site, &pdb->targets[i]);
}

static void
open_stretch (Site *site, guint32 distance)
{
  site->now.offset += distance;
  close_stretch (site, site->now.offset);
  site->start = site->now;
  site->is_open = TRUE;
}

static void
run (Site *site, guint32 operation, guint32 operand, GbCursor *annotations)
{
  switch (operation)
    {
    case OP_SET_OFFSET:
      site->now.offset = operand;
      break;
    case OP_ADD_OFFSET:
      open_stretch (site, operand);
      break;
    case OP_SET_LENGTH:
      site->now.offset += operand;
      close_stretch (site, site->now.offset);
      break;
    case OP_SET_FILE:
      site->now.file = operand;
      break;
    case OP_ADD_LINE:
      site->now.line = add_signed (site->now.line, operand);
      break;
    case OP_ADD_OFFSET_AND_LINE:
      site->now.line = add_signed (site->now.line, operand >> 4);
      open_stretch (site, operand & 0xf);
      break;
    case OP_SET_LENGTH_AND_ADD_OFFSET:
      open_stretch (site, take_number (annotations));
      close_stretch (site, site->now.offset + operand);
      break;
    default: /* columns, and the ends of statements */
      break;
    }
}

void
gb_pdb_read_inline_site (GbPdb *pdb, const GbPdbLines *lines, GbPdbExtent code, guint32 inlinee,
                         GbCursor annotations)
{
  guint32 origin = gb_id_map_get (&lines->inlinees, inlinee);
  Site site = { pdb, lines, code, inlinee, origin != 0 };

  if (site.has_lines)
    site.now = (Position){ 0, gb_read_u32 (lines->data + origin), gb_read_u32 (lines->data + origin + 4) };
  while (annotations.size > 0)
    {
      guint32 operation = take_number (&annotations);

      if (operation == OP_END)
        break;

      guint32 operand = take_number (&annotations);

      if (operation > OP_LAST || annotations.overrun)
        {
          pdb->symbols->n_damaged_records++;
          break;
        }
      /* The rest is measured from a separated block, which the site does not locate. */
      if (operation == OP_SET_CHUNK && operand != 0)
        break;
      run (&site, operation, operand, &annotations);
    }
}
