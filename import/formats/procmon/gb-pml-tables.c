/* Offsets within a list count from its start. A string is a 32-bit size and UTF-16.
 *
 *   strings    count, offsets, strings
 *   processes  count, indices, offsets, processes; each is followed by its modules
 *   hosts      count, (address of 16 bytes, string)...; count, (port, is TCP, string)... */
#include "import/formats/procmon/gb-pml-tables.h"

#include "import/core/gb-file-window.h"

#define PROCESS_BYTES(pointer_size) (0x64 + (pointer_size))
#define MODULE_BYTES(pointer_size) (0x30 + 2 * (pointer_size))
#define MAX_STRING_BYTES (1 << 17)
/* Bounds the work, as all entries could point to one long string or module list. Real lists need a few times
 * their size. */
#define BUDGET_PER_FILE_BYTE 32

typedef struct
{
  GbPmlLog *log;
  GbPmlTasks *tasks;
  GbPmlImages *images;
  GbFileWindow entries;
  GbFileWindow texts;
  guint32 n_strings;
  GHashTable *strings; /* index -> text, for those that were wanted */
  gint64 budget_bytes;
  guint64 n_faults;
} Tables;

/* Moves *@offset past it. NULL if it is not in the file. */
static char *
read_string (GbFileWindow *window, guint64 *offset)
{
  guint32 size = gb_file_window_get_u32 (window, *offset);
  GbCursor units = gb_file_window_get (window, *offset + 4, MIN (size, MAX_STRING_BYTES));

  *offset += 4 + (guint64) size;
  return units.overrun || size > MAX_STRING_BYTES ? NULL : gb_cursor_utf16 (&units);
}

/* Of the index at @entry. */
static const char *
get_string (Tables *tables, GbCursor *entry)
{
  guint32 index = gb_cursor_u32 (entry);
  char *text = g_hash_table_lookup (tables->strings, GUINT_TO_POINTER (index));

  if (text == NULL && index < tables->n_strings)
    {
      guint64 start = tables->log->strings_offset;
      guint64 offset = start + gb_file_window_get_u32 (&tables->texts, start + 4 + (guint64) 4 * index);

      if (offset > start && (text = read_string (&tables->texts, &offset)) != NULL)
        g_hash_table_insert (tables->strings, GUINT_TO_POINTER (index), text);
    }
  tables->n_faults += text == NULL;
  tables->budget_bytes -= text != NULL ? (gint64) strlen (text) : 0;
  return text != NULL ? text : "";
}

static gboolean
read_module (Tables *tables, guint32 process, guint64 offset)
{
  guint pointer_size = tables->log->pointer_size;
  GbCursor entry = gb_file_window_get (&tables->entries, offset, MODULE_BYTES (pointer_size));
  GbPmlMapping mapping = { 0 };
  guint64 n_faults = tables->n_faults;

  if (entry.overrun || (tables->budget_bytes -= (gint64) entry.size) < 0)
    return FALSE;
  gb_cursor_take (&entry, pointer_size);
  mapping.base = gb_cursor_pointer (&entry, pointer_size);
  mapping.size_bytes = gb_cursor_u32 (&entry);
  mapping.path = get_string (tables, &entry);
  for (guint i = 0; i < GB_PROCMON_N_MODULE_TEXTS; i++)
    mapping.texts[i] = get_string (tables, &entry);
  mapping.time_date_stamp = gb_cursor_u32 (&entry);
  if (*mapping.path != '\0')
    gb_pml_images_add (tables->images, process, &mapping, GB_NULL);
  /* If none of its strings could be read, this is not a module, and the module count was wrong. */
  return tables->n_faults - n_faults <= GB_PROCMON_N_MODULE_TEXTS;
}

static gboolean
read_process (Tables *tables, guint32 index, guint64 offset)
{
  GbTextPool *texts = tables->tasks->builder->texts;
  guint pointer_size = tables->log->pointer_size;
  GbCursor entry = gb_file_window_get (&tables->entries, offset, PROCESS_BYTES (pointer_size));
  GbPmlProcess process = { 0 };

  tables->budget_bytes -= PROCESS_BYTES (pointer_size);
  if (entry.overrun || gb_cursor_u32 (&entry) != index)
    return FALSE;
  process.pid = gb_cursor_u32 (&entry);
  process.parent_pid = gb_cursor_u32 (&entry);
  gb_cursor_take (&entry, 12); /* the parent's index, and the logon's id */
  process.session = gb_cursor_u32 (&entry);
  gb_cursor_take (&entry, 4);
  process.start_ticks = (gint64) gb_cursor_u64 (&entry);
  process.end_ticks = (gint64) gb_cursor_u64 (&entry);
  gb_cursor_take (&entry, 4); /* whether it is virtualized */
  process.texts[GB_PROCMON_ARCHITECTURE] =
    gb_text_pool_add (texts, gb_cursor_u32 (&entry) ? "64-bit" : "32-bit");
  for (guint i = 0; i < GB_PROCMON_ARCHITECTURE; i++)
    {
      if (i == GB_PROCMON_IMAGE_PATH)
        process.name = gb_text_pool_add (texts, get_string (tables, &entry));
      process.texts[i] = gb_text_pool_add (texts, get_string (tables, &entry));
    }
  gb_cursor_take (&entry, 8 + pointer_size); /* icons */

  guint32 n_modules = gb_cursor_u32 (&entry);
  guint32 id = gb_pml_tasks_add_process (tables->tasks, &process);

  *gb_id_map_slot (&tables->log->processes, index) = id + 1;
  for (guint64 i = 0; i < n_modules; i++)
    if (!read_module (tables, id, offset + PROCESS_BYTES (pointer_size) + i * MODULE_BYTES (pointer_size)))
      return FALSE;
  return TRUE;
}

/* The count at @offset, if the file has room for so many entries. */
static gboolean
read_count (Tables *tables, guint64 offset, guint entry_bytes, guint32 *count)
{
  guint64 file_bytes = gb_file_get_size (tables->entries.file);

  *count = gb_file_window_get_u32 (&tables->entries, offset);
  if (offset >= GB_PML_HEADER_BYTES && offset < file_bytes &&
      4 + (guint64) *count * entry_bytes <= file_bytes - offset)
    return TRUE;
  *count = 0;
  return FALSE;
}

static void
read_processes (Tables *tables, GCancellable *cancellable)
{
  guint64 start = tables->log->processes_offset;
  guint32 count;

  tables->n_faults += !read_count (tables, tables->log->strings_offset, 4, &tables->n_strings);
  tables->n_faults += !read_count (tables, start, 8, &count);
  for (guint64 i = 0; i < count && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint32 index = gb_file_window_get_u32 (&tables->entries, start + 4 + 4 * i);
      guint32 offset = gb_file_window_get_u32 (&tables->entries, start + 4 + 4 * (count + i));

      tables->n_faults += tables->budget_bytes < 0 || !read_process (tables, index, start + offset);
    }
}

static gboolean
read_names (Tables *tables, guint64 *offset, gboolean are_ports)
{
  GbPmlLog *log = tables->log;
  guint key_bytes = are_ports ? 4 : 16;
  guint32 count;

  if (!read_count (tables, *offset, key_bytes + 4, &count))
    return FALSE;
  *offset += 4;
  for (guint32 i = 0; i < count; i++)
    {
      GbCursor entry = gb_file_window_get (&tables->entries, *offset, key_bytes);

      if (entry.overrun)
        return FALSE;

      guint64 key = are_ports ? gb_pml_port_key (gb_read_u16 (entry.data), gb_read_u16 (entry.data + 2))
                              : gb_pml_host_key (entry.data);

      *offset += key_bytes;

      g_autofree char *name = read_string (&tables->entries, offset);

      if (name == NULL)
        return FALSE;
      if (*name == '\0')
        continue;
      /* No longer than DNS allows, as each event repeats it. */
      g_ptr_array_add (log->names, g_utf8_substring (name, 0, MIN (g_utf8_strlen (name, -1), 255)));
      *gb_id_map_slot (&log->name_ids, key) = log->names->len;
    }
  return TRUE;
}

gboolean
gb_pml_read_tables (GbPmlLog *log, GbPmlTasks *tasks, GbPmlImages *images, GCancellable *cancellable,
                    GError **error)
{
  const GbFile *file = log->input->file;
  Tables tables = { log,
                    tasks,
                    images,
                    { file },
                    { file },
                    .strings = g_hash_table_new_full (NULL, NULL, NULL, g_free),
                    .budget_bytes = (gint64) gb_file_get_size (file) * BUDGET_PER_FILE_BYTE };
  guint64 offset = log->hosts_offset;

  read_processes (&tables, cancellable);
  gb_pml_log_note (log, GB_DEFECT_BAD_LOG_LIST,
                   log->processes.size > 0 ? tables.n_faults : tables.n_faults > 0, log->processes_offset,
                   GB_NULL);
  if (!read_names (&tables, &offset, FALSE) || !read_names (&tables, &offset, TRUE))
    gb_pml_log_note (log, GB_DEFECT_BAD_LOG_LIST, 1, log->hosts_offset, GB_NULL);

  gboolean is_read = !g_cancellable_set_error_if_cancelled (cancellable, error) &&
                     gb_file_window_check (&tables.entries, error) &&
                     gb_file_window_check (&tables.texts, error);

  gb_file_window_clear (&tables.entries);
  gb_file_window_clear (&tables.texts);
  g_hash_table_unref (tables.strings);
  return is_read;
}
