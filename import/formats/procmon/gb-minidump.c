/* The layout is that of Microsoft's minidumpapiset.h. Offsets count from the start of the file.
 *
 *   header     "MDMP", version, number of streams, offset of the directory
 *   directory  type, size, offset; for each stream
 *   stream 4   count, then 108 bytes for each module
 *   stream 15  size, flags, process id */
#include "import/formats/procmon/gb-minidump.h"

#include <glib/gi18n.h>

#include "import/core/gb-file-window.h"
#include "model/base/gb-error.h"

#define MODULE_LIST_STREAM 4
#define MISC_INFO_STREAM 15
#define MISC_HAS_PROCESS_ID 1
#define DIRECTORY_ENTRY_BYTES 12
#define MODULE_BYTES 108
#define VERSION_INFO_BYTES 52

#define MAX_STREAMS 4096
#define MAX_MODULES 16384
#define MAX_NAME_BYTES 4096

typedef struct
{
  guint32 size_bytes;
  guint64 offset;
} Location;

static void
clear_module (gpointer data)
{
  GbDumpModule *module = data;

  g_free (module->path);
  g_free (module->pdb_path);
}

void
gb_minidump_free (GbMinidump *dump)
{
  g_array_unref (dump->modules);
  g_free (dump);
}

static Location
read_location (GbCursor *cursor)
{
  guint32 size_bytes = gb_cursor_u32 (cursor);

  return (Location){ size_bytes, gb_cursor_u32 (cursor) };
}

static Location
find_stream (GbFileWindow *window, guint32 type)
{
  guint32 n_streams = MIN (gb_file_window_get_u32 (window, 8), MAX_STREAMS);
  guint64 directory = gb_file_window_get_u32 (window, 12);

  for (guint64 i = 0; i < n_streams; i++)
    {
      GbCursor entry =
        gb_file_window_get (window, directory + i * DIRECTORY_ENTRY_BYTES, DIRECTORY_ENTRY_BYTES);

      if (gb_cursor_u32 (&entry) == type)
        return read_location (&entry);
    }
  return (Location){ 0 };
}

/* A CodeView record: "RSDS", GUID, age, path. FALSE if it is not in the file. */
static gboolean
read_identity (GbFileWindow *window, Location location, GbDumpModule *module)
{
  GbCursor record = gb_file_window_get (window, location.offset, MIN (location.size_bytes, MAX_NAME_BYTES));
  gboolean is_there = location.size_bytes == 0 || !record.overrun;
  const guint8 *signature = gb_cursor_take (&record, 4);
  const guint8 *guid = gb_cursor_take (&record, sizeof module->pdb_guid.bytes);

  module->pdb_age = gb_cursor_u32 (&record);
  if (!record.overrun && memcmp (signature, "RSDS", 4) == 0)
    {
      memcpy (module->pdb_guid.bytes, guid, sizeof module->pdb_guid.bytes);
      module->pdb_path = gb_cursor_ansi (&record);
    }
  return is_there;
}

static gboolean
read_module (GbFileWindow *window, guint64 offset, GArray *modules)
{
  GbCursor entry = gb_file_window_get (window, offset, MODULE_BYTES);
  GbDumpModule module = { .base = gb_cursor_u64 (&entry) };

  module.size_bytes = gb_cursor_u32 (&entry);
  module.checksum = gb_cursor_u32 (&entry);
  module.time_date_stamp = gb_cursor_u32 (&entry);

  guint64 name_offset = gb_cursor_u32 (&entry);

  gb_cursor_take (&entry, VERSION_INFO_BYTES);

  Location identity = read_location (&entry);
  guint32 name_bytes = gb_file_window_get_u32 (window, name_offset);
  GbCursor name = gb_file_window_get (window, name_offset + 4, MIN (name_bytes, MAX_NAME_BYTES));

  if (entry.overrun || name.size < 2 || name_bytes > MAX_NAME_BYTES || module.size_bytes == 0)
    return FALSE;
  module.path = gb_cursor_utf16 (&name);

  gboolean is_whole = read_identity (window, identity, &module);

  g_array_append_val (modules, module);
  return is_whole;
}

static void
read_modules (GbFileWindow *window, GbMinidump *dump)
{
  Location list = find_stream (window, MODULE_LIST_STREAM);
  guint32 count = list.size_bytes > 0 ? MIN (gb_file_window_get_u32 (window, list.offset), MAX_MODULES) : 0;
  /* Some writers align the entries to 8 bytes. */
  guint64 first = list.offset + (list.size_bytes == 8 + count * MODULE_BYTES ? 8 : 4);

  for (guint64 i = 0; i < MIN (count, list.size_bytes / MODULE_BYTES); i++)
    dump->n_damaged_modules += !read_module (window, first + i * MODULE_BYTES, dump->modules);
}

static const char *
read_dump (GbFileWindow *window, GbMinidump *dump)
{
  GbCursor magic = gb_file_window_get (window, 0, 4);

  if (!magic.overrun && memcmp (magic.data, "PAGE", 4) == 0)
    return _ ("it is a dump of the kernel; the dump of one process is needed");
  if (magic.overrun || memcmp (magic.data, "MDMP", 4) != 0)
    return _ ("it is not the memory dump of a process (.dmp)");

  Location misc = find_stream (window, MISC_INFO_STREAM);

  if (misc.size_bytes >= 12 && gb_file_window_get_u32 (window, misc.offset + 4) & MISC_HAS_PROCESS_ID)
    dump->pid = gb_file_window_get_u32 (window, misc.offset + 8);
  read_modules (window, dump);
  return dump->modules->len > 0 ? NULL : _ ("the dump’s list of modules is missing or damaged");
}

GbMinidump *
gb_minidump_read (const GbFile *file, GError **error)
{
  g_auto (GbFileWindow) window = { file };
  g_autoptr (GbMinidump) dump = g_new0 (GbMinidump, 1);

  dump->modules = g_array_new (FALSE, FALSE, sizeof (GbDumpModule));
  g_array_set_clear_func (dump->modules, clear_module);

  const char *fault = read_dump (&window, dump);

  if (!gb_file_window_check (&window, error))
    return NULL;
  if (fault != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, "%s: %s", gb_file_get_name (file), fault);
  return fault == NULL ? g_steal_pointer (&dump) : NULL;
}
