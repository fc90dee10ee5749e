/* What the parts of the PDB reader share.
 *
 * A PDB places things by section and offset. An "address" here is that pair as a distance from the image's
 * base, as the linker laid it out. The asked offsets become targets, in order of address, and each part fills
 * in the targets that its records cover. Nothing is kept of the other records. */
#pragma once

#include "import/symbols/files/gb-msf.h"
#include "import/symbols/files/gb-symbol-query.h"
#include "model/base/gb-id-map.h"

#define GB_PDB_NO_ADDRESS (G_GUINT64_CONSTANT (1) << 40)
#define GB_PDB_SCAN_BYTES (256 << 10)
#define GB_PDB_LOOK_UP_BYTES (16 << 10)

typedef enum
{
  GB_PDB_STREAM_INFO = 1,
  GB_PDB_STREAM_TYPES,
  GB_PDB_STREAM_DBI,
  GB_PDB_STREAM_IDS,
} GbPdbStream;

/* The parts of the DBI stream, in the order in which they follow its header. */
typedef enum
{
  GB_PDB_PART_MODULES,
  GB_PDB_PART_CONTRIBUTIONS,
  GB_PDB_PART_SECTION_MAP,
  GB_PDB_PART_FILES,
  GB_PDB_PART_TYPE_SERVERS,
  GB_PDB_PART_EDIT_AND_CONTINUE,
  GB_PDB_PART_DEBUG_STREAMS,
  GB_PDB_N_PARTS,
} GbPdbPart;

typedef struct
{
  guint64 offset;
  guint32 size;
} GbPdbExtent;

typedef struct
{
  guint32 address;
  guint32 procedure; /* the serial number of the one that named it, or 0 */
  guint32 inline_depth;
  GbSymbol *symbol;
} GbPdbTarget;

typedef struct GbPdbTypes GbPdbTypes;

typedef struct
{
  GbMsf *msf;
  const GbSymbolQuery *query;
  GbModuleSymbols *symbols;
  GbPdbExtent parts[GB_PDB_N_PARTS];
  guint16 records_stream;
  gboolean is_x86;
  GArray *sections; /* GbPdbExtent */
  GbPdbTarget *targets;
  guint n_targets;
  guint32 n_procedures;
  guint64 n_steps;
  GbMsfWindow names;
  GHashTable *file_names; /* by offset in the names */
  GbPdbTypes *types;
} GbPdb;

/* The line information of one object file. A file is known by the offset of its entry in @files. */
typedef struct
{
  GbCursor files;
  GbIdMap inlinees; /* from a function's id to the offset of its file and first line in @data */
  guint8 *data;
} GbPdbLines;

/* gb-pdb-layout.c */
gboolean gb_pdb_place_targets (GbPdb *pdb, GError **error);
guint64 gb_pdb_get_address (const GbPdb *pdb, guint16 section, guint32 offset);
/* The index of the first target that is not below @address. */
guint gb_pdb_find_target (const GbPdb *pdb, guint64 address);

/* Each TRUE counts as a step towards GB_SYMBOL_MAX_STEPS. */
static inline gboolean
gb_pdb_is_target_below (GbPdb *pdb, guint index, guint64 end)
{
  return index < pdb->n_targets && pdb->targets[index].address < end && ++pdb->n_steps <= GB_SYMBOL_MAX_STEPS;
}

/* gb-pdb-procedures.c */
void gb_pdb_read_procedures (GbPdb *pdb);

/* gb-pdb-lines.c */
void gb_pdb_read_lines (GbPdb *pdb, guint16 stream, GbPdbExtent extent, GbPdbLines *lines);
const char *gb_pdb_get_file_name (GbPdb *pdb, const GbPdbLines *lines, guint32 file);
void gb_pdb_lines_clear (GbPdbLines *lines);

/* gb-pdb-inlines.c. @code is that of the procedure around the site. */
void gb_pdb_read_inline_site (GbPdb *pdb, const GbPdbLines *lines, GbPdbExtent code, guint32 inlinee,
                              GbCursor annotations);

/* gb-pdb-types.c */
GbPdbTypes *gb_pdb_types_new (GbMsf *msf);
void gb_pdb_types_free (GbPdbTypes *types);
/* With its class or namespace. NULL if it is not known. */
const char *gb_pdb_types_name_function (GbPdbTypes *types, guint32 id);

/* gb-pdb-publics.c */
void gb_pdb_read_publics (GbPdb *pdb);
