/* The names of inlined functions. Each is a record in the stream of ids, which refers to its namespace there,
 * or to its class in the stream of types. Records are numbered in order, and a side stream has the offset of
 * one every few kilobytes, so neither stream is read whole. */
#include "import/symbols/files/gb-pdb-private.h"

#define HEADER_BYTES 56
#define LANDMARK_BYTES 8
/* A landmark is a record whose offset is listed. Linkers list one about every this many bytes. */
#define LANDMARK_DISTANCE 8192
/* Room for the longest record after that. */
#define MAX_WALK_BYTES (128 << 10)

typedef enum
{
  LF_CLASS = 0x1504,
  LF_STRUCTURE = 0x1505,
  LF_UNION = 0x1506,
  LF_INTERFACE = 0x1519,
  LF_FUNC_ID = 0x1601,
  LF_MFUNC_ID = 0x1602,
  LF_STRING_ID = 0x1605,
  LF_CLASS2 = 0x1608,
  LF_STRUCTURE2 = 0x1609,
  LF_CHAR = 0x8000,
  LF_USHORT = 0x8002,
  LF_ULONG = 0x8004,
} LeafKind;

typedef struct
{
  GbMsfWindow window;
  gboolean is_indexed;
  guint32 header_bytes;
  guint32 first, end;
  guint8 *landmarks; /* pairs of a number and an offset */
  gsize n_landmarks;
  gboolean has_own_landmarks;
} Table;

struct GbPdbTypes
{
  Table types, ids;
  GHashTable *names;
};

static void
index_table (Table *table)
{
  const guint8 *header = gb_msf_window_peek (&table->window, 0, HEADER_BYTES).data;
  GbCursor cursor;

  table->is_indexed = TRUE;
  if (header == NULL)
    return;
  table->header_bytes = gb_read_u32 (header + 4);
  table->first = gb_read_u32 (header + 8);
  table->end = gb_read_u32 (header + 12);
  table->landmarks = gb_msf_load (table->window.msf, gb_read_u16 (header + 20), gb_read_u32 (header + 40),
                                  gb_read_u32 (header + 44), &cursor);
  table->n_landmarks = cursor.size / LANDMARK_BYTES;
}

/* For a file whose landmarks are missing or far apart, where each look-up would read the whole stream. */
static void
make_landmarks (Table *table)
{
  GArray *pairs = g_array_new (FALSE, FALSE, LANDMARK_BYTES);
  guint32 number = table->first;
  guint64 next_landmark = 0;
  GbMsfRecord record;

  for (guint64 offset = table->header_bytes;; offset = record.next, number++)
    {
      const gboolean is_whole = gb_msf_window_read_record (&table->window, offset, &record);

      if (offset >= next_landmark)
        {
          const guint32 pair[] = { GUINT32_TO_LE (number), GUINT32_TO_LE (offset - table->header_bytes) };

          g_array_append_vals (pairs, pair, 1);
          next_landmark = offset + LANDMARK_DISTANCE;
        }
      if (!is_whole)
        break;
    }
  g_free (table->landmarks);
  table->n_landmarks = pairs->len;
  table->landmarks = (guint8 *) g_array_free (pairs, FALSE);
  table->has_own_landmarks = TRUE;
}

static gboolean
find_record (Table *table, guint32 wanted, GbMsfRecord *record)
{
  if (!table->is_indexed)
    index_table (table);
  if (wanted < table->first || wanted >= table->end)
    return FALSE;

  guint32 number = table->first;
  guint64 offset = table->header_bytes;

  for (gsize low = 0, high = table->n_landmarks; low < high;)
    {
      gsize middle = low + (high - low) / 2;
      const guint8 *landmark = table->landmarks + middle * LANDMARK_BYTES;

      if (gb_read_u32 (landmark) > wanted)
        high = middle;
      else
        {
          number = gb_read_u32 (landmark);
          offset = (guint64) table->header_bytes + gb_read_u32 (landmark + 4);
          low = middle + 1;
        }
    }
  for (const guint64 end = offset + MAX_WALK_BYTES; offset < end; offset = record->next)
    {
      if (!gb_msf_window_read_record (&table->window, offset, record))
        return FALSE;
      if (number++ == wanted)
        return TRUE;
    }
  if (table->has_own_landmarks)
    return FALSE;
  make_landmarks (table);
  return find_record (table, wanted, record);
}

/* A small number is the 16 bits themselves. Otherwise they give the type of what follows. */
static void
skip_number (GbCursor *body)
{
  guint16 leaf = gb_cursor_u16 (body);

  if (leaf >= LF_CHAR)
    gb_cursor_take (body, leaf == LF_CHAR ? 1 : leaf <= LF_USHORT ? 2 : leaf <= LF_ULONG ? 4 : 8);
}

static const char *
name_class (GbPdbTypes *types, guint32 type)
{
  GbMsfRecord record;

  if (!find_record (&types->types, type, &record))
    return "";
  if (record.kind == LF_CLASS || record.kind == LF_STRUCTURE || record.kind == LF_INTERFACE)
    gb_cursor_take (&record.body, 16);
  else if (record.kind == LF_UNION)
    gb_cursor_take (&record.body, 8);
  else if (record.kind == LF_CLASS2 || record.kind == LF_STRUCTURE2)
    {
      gb_cursor_take (&record.body, 16);
      skip_number (&record.body); /* of members */
    }
  else
    return "";
  skip_number (&record.body); /* of bytes */
  return gb_msf_take_text (&record.body);
}

static const char *
name_namespace (GbPdbTypes *types, guint32 id)
{
  GbMsfRecord record;

  if (!find_record (&types->ids, id, &record) || record.kind != LF_STRING_ID)
    return "";
  gb_cursor_u32 (&record.body);
  return gb_msf_take_text (&record.body);
}

static char *
compose_name (GbPdbTypes *types, guint32 id)
{
  GbMsfRecord record;

  if (!find_record (&types->ids, id, &record) || (record.kind != LF_FUNC_ID && record.kind != LF_MFUNC_ID))
    return NULL;

  guint32 owner = gb_cursor_u32 (&record.body);

  gb_cursor_u32 (&record.body); /* its type */

  /* A copy, as the next look-up moves the window. */
  g_autofree char *name = g_strdup (gb_msf_take_text (&record.body));
  const char *scope = record.kind == LF_MFUNC_ID ? name_class (types, owner) : name_namespace (types, owner);

  return *name != '\0' ? g_strconcat (scope, *scope != '\0' ? "::" : "", name, NULL) : NULL;
}

const char *
gb_pdb_types_name_function (GbPdbTypes *types, guint32 id)
{
  gpointer name;

  if (!g_hash_table_lookup_extended (types->names, GUINT_TO_POINTER (id), NULL, &name))
    {
      name = compose_name (types, id);
      g_hash_table_insert (types->names, GUINT_TO_POINTER (id), name);
    }
  return name;
}

GbPdbTypes *
gb_pdb_types_new (GbMsf *msf)
{
  GbPdbTypes *types = g_new0 (GbPdbTypes, 1);

  types->types.window = (GbMsfWindow){ msf, GB_PDB_STREAM_TYPES, GB_PDB_LOOK_UP_BYTES };
  types->ids.window = (GbMsfWindow){ msf, GB_PDB_STREAM_IDS, GB_PDB_LOOK_UP_BYTES };
  types->names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return types;
}

void
gb_pdb_types_free (GbPdbTypes *types)
{
  gb_msf_window_clear (&types->types.window);
  gb_msf_window_clear (&types->ids.window);
  g_free (types->types.landmarks);
  g_free (types->ids.landmarks);
  g_hash_table_unref (types->names);
  g_free (types);
}
