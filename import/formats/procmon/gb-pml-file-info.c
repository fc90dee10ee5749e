#include "import/formats/procmon/gb-pml-file-info.h"

enum
{
  RENAME = 10,
  LINK = 11,
  DISPOSITION = 13,
  DISPOSITION_EX = 64,
  RENAME_EX = 65,
  RENAME_EX_UNCHECKED = 66,
  LINK_EX = 72,
};

typedef enum
{
  END,
  DATE,
  COUNT_64,
  COUNT_32,
  HEX_64,
  HEX_32,
  BOOLEAN,
  ATTRIBUTES,
  ACCESS,
  FLAGS,
  ALIGNMENT,
  SERIAL_NUMBER,
  OBJECT_ID,
  NAME,  /* its size is at the offset, and its text follows */
  LABEL, /* the same, with two bytes between */
} Shape;

typedef struct
{
  const char *name;
  Shape shape;
  guint offset;
  const GbPmlFlag *flags;
} Field;

/* clang-format off */
const GbPmlRights gb_pml_file_rights = {
  0x120089, 0x120116, 0x1200a0, 0x1f01ff,
  (const GbPmlFlag[]){
    { 0x1f01ff, "All Access" }, { 0x1201bf, "Generic Read/Write/Execute" }, { 0x12019f, "Generic Read/Write" },
    { 0x1200a9, "Generic Read/Execute" }, { 0x1201b6, "Generic Write/Execute" }, { 0x120089, "Generic Read" },
    { 0x120116, "Generic Write" }, { 0x1200a0, "Generic Execute" }, { 0x1, "Read Data/List Directory" },
    { 0x2, "Write Data/Add File" }, { 0x4, "Append Data/Add Subdirectory/Create Pipe Instance" },
    { 0x8, "Read EA" }, { 0x10, "Write EA" }, { 0x20, "Execute/Traverse" }, { 0x40, "Delete Child" },
    { 0x80, "Read Attributes" }, { 0x100, "Write Attributes" }, { 0 },
  }
};

const GbPmlFlag gb_pml_create_options[] = {
  { 0x1, "Directory" }, { 0x2, "Write Through" }, { 0x4, "Sequential Access" }, { 0x8, "No Buffering" },
  { 0x10, "Synchronous IO Alert" }, { 0x20, "Synchronous IO Non-Alert" }, { 0x40, "Non-Directory File" },
  { 0x80, "Create Tree Connection" }, { 0x100, "Complete If Oplocked" }, { 0x200, "No EA Knowledge" },
  { 0x400, "Open for Recovery" }, { 0x800, "Random Access" }, { 0x1000, "Delete On Close" },
  { 0x2000, "Open By ID" }, { 0x4000, "Open For Backup" }, { 0x8000, "No Compression" },
  { 0x100000, "Reserve OpFilter" }, { 0x200000, "Open Reparse Point" }, { 0x400000, "Open No Recall" },
  { 0x800000, "Open For Free Space Query" }, { 0x10000, "Open Requiring Oplock" },
  { 0x20000, "Disallow Exclusive" }, { 0 },
};

static const GbPmlFlag attribute_letters[] = {
  { 0x1, "R" }, { 0x2, "H" }, { 0x4, "S" }, { 0x10, "D" }, { 0x20, "A" }, { 0x40, "D" }, { 0x80, "N" },
  { 0x100, "T" }, { 0x200, "SF" }, { 0x400, "RP" }, { 0x800, "C" }, { 0x1000, "O" }, { 0x2000, "NCI" },
  { 0x4000, "E" }, { 0x10000, "V" }, { 0 },
};

static const GbPmlFlag abilities[] = {
  { 0x2, "Case Preserved" }, { 0x1, "Case Sensitive" }, { 0x4, "Unicode" }, { 0x8, "ACLs" },
  { 0x10, "Compression" }, { 0x40000, "Named Streams" }, { 0x20000, "EFS" }, { 0x10000, "Object IDs" },
  { 0x80, "Reparse Points" }, { 0x40, "Sparse Files" }, { 0x20, "Quotas" }, { 0x200000, "Transactions" }, { 0 },
};

static const GbPmlFlag disposal[] = {
  { 0x1, "FILE_DISPOSITION_DELETE" }, { 0x2, "FILE_DISPOSITION_POSIX_SEMANTICS" },
  { 0x4, "FILE_DISPOSITION_FORCE_IMAGE_SECTION_CHECK" }, { 0x8, "FILE_DISPOSITION_ON_CLOSE" },
  { 0x10, "FILE_DISPOSITION_IGNORE_READONLY_ATTRIBUTE" }, { 0 },
};

#define FIELDS(...) (const Field[]){ __VA_ARGS__, { NULL, END } }
#define TIMES { "CreationTime", DATE, 0 }, { "LastAccessTime", DATE, 8 }, { "LastWriteTime", DATE, 16 }, \
  { "ChangeTime", DATE, 24 }
#define SIZES(at) { "AllocationSize", COUNT_64, at }, { "EndOfFile", COUNT_64, (at) + 8 }
#define STANDARD(at) SIZES (at), { "NumberOfLinks", COUNT_32, (at) + 16 }, \
  { "DeletePending", BOOLEAN, (at) + 20 }, { "Directory", BOOLEAN, (at) + 21 }

static const Field *const file_layouts[] = {
  [4] = FIELDS (TIMES, { "FileAttributes", ATTRIBUTES, 32 }),
  [5] = FIELDS (STANDARD (0)),
  [6] = FIELDS ({ "IndexNumber", HEX_64, 0 }),
  [7] = FIELDS ({ "EaSize", COUNT_32, 0 }),
  [9] = FIELDS ({ "Name", NAME, 0 }),
  [DISPOSITION] = FIELDS ({ "Delete", BOOLEAN, 0 }),
  [14] = FIELDS ({ "Position", COUNT_64, 0 }),
  [18] = FIELDS (TIMES, { "FileAttributes", ATTRIBUTES, 32 }, STANDARD (40), { "IndexNumber", HEX_64, 64 },
                 { "EaSize", COUNT_32, 72 }, { "Access", ACCESS, 76 }, { "Position", COUNT_64, 80 },
                 { "Mode", FLAGS, 88, gb_pml_create_options }, { "AlignmentRequirement", ALIGNMENT, 92 }),
  [19] = FIELDS ({ "AllocationSize", COUNT_64, 0 }),
  [20] = FIELDS ({ "EndOfFile", COUNT_64, 0 }),
  [GB_PML_NETWORK_OPEN_INFORMATION] = FIELDS (TIMES, SIZES (32), { "FileAttributes", ATTRIBUTES, 48 }),
  [35] = FIELDS ({ "Attributes", ATTRIBUTES, 0 }, { "ReparseTag", HEX_32, 4 }),
  [39] = FIELDS ({ "ValidDataLength", COUNT_64, 0 }),
  [DISPOSITION_EX] = FIELDS ({ "Flags", FLAGS, 0, disposal }),
};

static const Field *const volume_layouts[] = {
  [1] = FIELDS ({ "VolumeCreationTime", DATE, 0 }, { "VolumeSerialNumber", SERIAL_NUMBER, 8 },
                { "SupportsObjects", BOOLEAN, 16 }, { "VolumeLabel", LABEL, 12 }),
  [3] = FIELDS ({ "TotalAllocationUnits", COUNT_64, 0 }, { "AvailableAllocationUnits", COUNT_64, 8 },
                { "SectorsPerAllocationUnit", COUNT_32, 16 }, { "BytesPerSector", COUNT_32, 20 }),
  [4] = FIELDS ({ "DeviceType", HEX_32, 0 }, { "Characteristics", HEX_32, 4 }),
  [5] = FIELDS ({ "FileSystemAttributes", FLAGS, 0, abilities }, { "MaximumComponentNameLength", COUNT_32, 4 },
                { "FileSystemName", NAME, 8 }),
  [7] = FIELDS ({ "TotalAllocationUnits", COUNT_64, 0 }, { "CallerAvailableAllocationUnits", COUNT_64, 8 },
                { "ActualAvailableAllocationUnits", COUNT_64, 16 },
                { "SectorsPerAllocationUnit", COUNT_32, 24 }, { "BytesPerSector", COUNT_32, 28 }),
  [8] = FIELDS ({ "ObjectId", OBJECT_ID, 0 }),
};
/* clang-format on */

void
gb_pml_add_attributes (GString *detail, const char *name, guint32 attributes)
{
  gb_pml_add_text (detail, name, attributes == 0 ? "n/a" : "");
  gb_pml_append_flags (detail, attributes, attribute_letters, "");
}

static gsize
get_size (Shape shape)
{
  if (shape == DATE || shape == COUNT_64 || shape == HEX_64)
    return 8;
  return shape == BOOLEAN ? 1 : shape == OBJECT_ID ? 16 : 4;
}

static void
add_field (GString *detail, const Field *field, GbCursor bytes)
{
  static const char *const alignments[] = { "Byte", "Word", "Long", "Quad", "Octa", NULL };
  gsize size = get_size (field->shape);

  gb_cursor_take (&bytes, field->offset);

  const guint8 *at = gb_cursor_take (&bytes, size);

  if (at == NULL)
    return;

  guint64 value = size == 1 ? *at : size == 4 ? gb_read_u32 (at) : gb_read_u64 (at);

  switch (field->shape)
    {
    case DATE:
      gb_pml_add_date (detail, field->name, value);
      break;
    case HEX_64:
    case HEX_32:
      gb_pml_add_hex (detail, field->name, value);
      break;
    case BOOLEAN:
      gb_pml_add_boolean (detail, field->name, value != 0);
      break;
    case ATTRIBUTES:
      gb_pml_add_attributes (detail, field->name, value);
      break;
    case ACCESS:
      gb_pml_add_access (detail, field->name, value, &gb_pml_file_rights);
      break;
    case FLAGS:
      gb_pml_add_flags (detail, field->name, value, field->flags);
      break;
    case ALIGNMENT:
      gb_pml_add_choice (detail, field->name, value == 0 ? 0 : g_bit_storage (value), alignments);
      break;
    case SERIAL_NUMBER:
      g_string_append_printf (gb_pml_begin (detail, field->name), "%04X-%04X", (guint) value >> 16,
                              (guint) value & 0xffff);
      break;
    case OBJECT_ID:
      gb_pml_begin (detail, field->name);
      for (gsize i = 0; i < size; i++)
        g_string_append_printf (detail, "%02X", at[i]);
      break;
    case NAME:
    case LABEL:
      gb_cursor_take (&bytes, field->shape == LABEL ? 2 : 0);
      gb_pml_append_utf16 (gb_pml_begin (detail, field->name), &bytes, value);
      break;
    default:
      gb_pml_add_count (detail, field->name, (gint64) value);
    }
}

static void
add_fields (GString *detail, const Field *fields, GbCursor bytes)
{
  for (; fields != NULL && fields->shape != END && bytes.size > 0; fields++)
    add_field (detail, fields, bytes);
}

static gboolean
gives_new_name (guint8 kind)
{
  return kind == RENAME || kind == LINK || kind == RENAME_EX || kind == RENAME_EX_UNCHECKED ||
         kind == LINK_EX;
}

void
gb_pml_add_file_information (GString *detail, guint8 kind, GbCursor bytes, guint pointer_size)
{
  if (gives_new_name (kind) && bytes.size > 0)
    {
      gb_pml_add_boolean (detail, "ReplaceIfExists", bytes.data[0] & 1);
      add_field (detail, &(Field){ "FileName", NAME, 2 * pointer_size }, bytes);
    }
  else if (kind < G_N_ELEMENTS (file_layouts))
    add_fields (detail, file_layouts[kind], bytes);
}

void
gb_pml_add_volume_information (GString *detail, guint8 kind, GbCursor bytes)
{
  if (kind < G_N_ELEMENTS (volume_layouts))
    add_fields (detail, volume_layouts[kind], bytes);
}

/* Each entry starts with the distance to the next. */
void
gb_pml_add_directory_entries (GString *detail, guint32 kind, GbCursor bytes)
{
  static const guint8 name_offsets[] = {
    [1] = 64, [2] = 68, [3] = 94, [12] = 12, [37] = 104, [38] = 80, [60] = 88, [63] = 114
  };
  gsize name_offset = kind < G_N_ELEMENTS (name_offsets) ? name_offsets[kind] : 0;
  gsize size_offset = MIN (name_offset - 4, 60);

  for (guint number = detail->len > 0; name_offset > 0 && bytes.size >= name_offset; number++)
    {
      guint32 step = gb_read_u32 (bytes.data);
      GbCursor name = { bytes.data + name_offset,
                        MIN (bytes.size, step >= name_offset ? step : G_MAXUINT32) - name_offset };
      char label[16];

      g_snprintf (label, sizeof label, "%u", number);
      gb_pml_append_utf16 (gb_pml_begin (detail, label), &name, gb_read_u32 (bytes.data + size_offset));
      if (step < name_offset)
        break;
      gb_cursor_take (&bytes, step);
    }
}

gboolean
gb_pml_changes_existence (guint8 kind, GbCursor bytes)
{
  return gives_new_name (kind) ||
         ((kind == DISPOSITION || kind == DISPOSITION_EX) && gb_cursor_u8 (&bytes) & 1);
}
