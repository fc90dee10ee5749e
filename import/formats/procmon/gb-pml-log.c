#include "import/formats/procmon/gb-pml-log.h"

#include <glib/gi18n.h>

#include "import/core/gb-cursor.h"
#include "model/base/gb-error.h"
#include "model/base/gb-hash.h"

#define MAX_CPUS 4096
#define TICKS_PER_YEAR (G_GINT64_CONSTANT (31556952) * GB_PML_TICKS_PER_S)

enum
{
  AT_VERSION = 0x4,
  AT_IS_64_BIT = 0x8,
  AT_COMPUTER = 0xc,
  AT_SYSTEM_ROOT = 0x2c,
  AT_N_EVENTS = 0x234,
  AT_INDEX = 0x248,
  AT_PROCESSES = 0x250,
  AT_STRINGS = 0x258,
  AT_LAST_USER_ADDRESS = 0x268,
  AT_OS_BUILD = 0x27c,
  AT_N_CPUS = 0x38c,
  AT_HOSTS = 0x3a0,
};

static gboolean
read_header (const GbFile *file, guint8 header[GB_PML_HEADER_BYTES], GError **error)
{
  if (gb_file_get_size (file) < GB_PML_HEADER_BYTES)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                   _ ("%s: the Process Monitor log is cut off within its header"), gb_file_get_name (file));
      return FALSE;
    }
  if (!gb_file_read (file, 0, header, GB_PML_HEADER_BYTES, error))
    return FALSE;
  if (gb_read_u32 (header + AT_VERSION) == GB_PML_VERSION)
    return TRUE;
  g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
               _ ("%s: the Process Monitor log has format version %u, and only version %u can be read"),
               gb_file_get_name (file), gb_read_u32 (header + AT_VERSION), GB_PML_VERSION);
  return FALSE;
}

/* A 32-bit machine may give programs 2 to 3 GB. */
static guint64
find_kernel_start (guint pointer_size, guint64 last_user_address)
{
  if (pointer_size == 8)
    return G_GUINT64_CONSTANT (1) << 63;
  return CLAMP (last_user_address, 0x7ffeffff, 0xbffeffff) + 1;
}

GbPmlLog *
gb_pml_log_open (const GbInput *input, GbDefectCounts *defect_counts, GError **error)
{
  guint8 header[GB_PML_HEADER_BYTES];

  if (!read_header (input->file, header, error))
    return NULL;

  guint pointer_size = gb_read_u32 (header + AT_IS_64_BIT) != 0 ? 8 : 4;
  GbPmlLog log = {
    input,
    defect_counts,
    .pointer_size = pointer_size,
    .computer = gb_cursor_utf16 (&(GbCursor){ header + AT_COMPUTER, AT_SYSTEM_ROOT - AT_COMPUTER }),
    .os_build = gb_read_u32 (header + AT_OS_BUILD),
    .n_cpus = CLAMP (gb_read_u32 (header + AT_N_CPUS), 1, MAX_CPUS),
    .n_events = gb_read_u32 (header + AT_N_EVENTS),
    .kernel_start = find_kernel_start (pointer_size, gb_read_u64 (header + AT_LAST_USER_ADDRESS)),
    .index_offset = gb_read_u64 (header + AT_INDEX),
    .processes_offset = gb_read_u64 (header + AT_PROCESSES),
    .strings_offset = gb_read_u64 (header + AT_STRINGS),
    .hosts_offset = gb_read_u64 (header + AT_HOSTS),
    .names = g_ptr_array_new_with_free_func (g_free),
  };

  return g_memdup2 (&log, sizeof log);
}

void
gb_pml_log_free (GbPmlLog *log)
{
  g_free (log->computer);
  gb_id_map_clear (&log->processes);
  gb_id_map_clear (&log->name_ids);
  g_ptr_array_unref (log->names);
  g_free (log);
}

gboolean
gb_pml_log_places_index (const GbPmlLog *log)
{
  return log->index_offset >= GB_PML_HEADER_BYTES &&
         log->index_offset <= gb_file_get_size (log->input->file) &&
         log->index_offset + (guint64) log->n_events * GB_PML_INDEX_ENTRY_BYTES == log->processes_offset;
}

void
gb_pml_log_note (const GbPmlLog *log, GbDefectKind kind, guint64 count, guint64 file_offset, gint64 time_ns)
{
  gint64 place = (gint64) MIN (file_offset, gb_file_get_size (log->input->file));

  gb_defect_counts_add (log->defect_counts, (GbDefect){ kind, count, place, GB_NULL, time_ns, log->source });
}

guint64
gb_pml_host_key (const guint8 address[16])
{
  return gb_hash (address, 16, 0);
}

guint64
gb_pml_port_key (guint16 port, gboolean is_tcp)
{
  return gb_id_pair (is_tcp != FALSE, port);
}

const char *
gb_pml_log_find_name (const GbPmlLog *log, guint64 key)
{
  guint32 number = gb_id_map_get (&log->name_ids, key);

  return number != 0 ? log->names->pdata[number - 1] : NULL;
}

gboolean
gb_pml_is_date (gint64 ticks)
{
  return ticks > (1990 - 1601) * TICKS_PER_YEAR && ticks < (2200 - 1601) * TICKS_PER_YEAR;
}

const char *
gb_pml_get_file_name (const char *path)
{
  const char *backslash = strrchr (path, '\\');

  return backslash != NULL ? backslash + 1 : path;
}
