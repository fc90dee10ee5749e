#include "tests/formats/gb-pml-writer.h"

#define TICKS_PER_MS 10000

struct GbPmlWriter
{
  guint pointer_size;
  GByteArray *file;
  GByteArray *index;
  GPtrArray *processes; /* a GByteArray each */
  GPtrArray *strings;
  GByteArray *late_reply;
  gsize late_event;
};

static void
append_number (GByteArray *bytes, guint64 value, guint size)
{
  guint64 little = GUINT64_TO_LE (value);

  g_byte_array_append (bytes, (const guint8 *) &little, size);
}

static void
append_text (GByteArray *bytes, const char *text, gboolean is_wide)
{
  glong n_units = 0;
  g_autofree gunichar2 *units = g_utf8_to_utf16 (text, -1, NULL, &n_units, NULL);

  for (glong i = 0; i < n_units; i++)
    append_number (bytes, units[i], is_wide ? 2 : 1);
}

GByteArray *
gb_pack (GByteArray *bytes, const char *layout, ...)
{
  va_list values;

  bytes = bytes != NULL ? bytes : g_byte_array_new ();
  va_start (values, layout);
  for (; *layout != '\0'; layout++)
    if (*layout == 'a' || *layout == 'u')
      append_text (bytes, va_arg (values, const char *), *layout == 'u');
    else if (*layout == 'z')
      for (int count = va_arg (values, int); count > 0; count--)
        append_number (bytes, 0, 1);
    else if (*layout == 'q')
      append_number (bytes, va_arg (values, guint64), 8);
    else
      append_number (bytes, va_arg (values, guint), *layout == 'b' ? 1 : *layout == 'w' ? 2 : 4);
  va_end (values);
  return bytes;
}

/* Takes @part. */
static void
append_part (GByteArray *bytes, GByteArray *part)
{
  g_byte_array_append (bytes, part->data, part->len);
  g_byte_array_unref (part);
}

static void
overwrite (GByteArray *bytes, gsize offset, guint32 value)
{
  guint32 little = GUINT32_TO_LE (value);

  memcpy (bytes->data + offset, &little, sizeof little);
}

static GByteArray *
make_string (const char *text)
{
  GByteArray *string = gb_pack (NULL, "duw", 0, text, 0);

  overwrite (string, 0, string->len - 4);
  return string;
}

static guint64
to_ticks (gint64 time_ms)
{
  return GB_PML_TEST_ZERO_TICKS + time_ms * TICKS_PER_MS;
}

GbPmlWriter *
gb_pml_writer_new (guint pointer_size)
{
  GByteArray *header = gb_pack (NULL, "addu", GB_PML_MAGIC, GB_PML_VERSION, pointer_size == 8, "SIMULATED");
  GbPmlWriter writer = { pointer_size, gb_pack (header, "z", GB_PML_HEADER_BYTES - (int) header->len),
                         g_byte_array_new (), g_ptr_array_new (), g_ptr_array_new () };

  overwrite (header, 0x268, 0x7ffeffff);
  overwrite (header, 0x27c, 19045);
  overwrite (header, 0x38c, 4);
  return g_memdup2 (&writer, sizeof writer);
}

static guint32
add_string (GbPmlWriter *writer, const char *text)
{
  g_ptr_array_add (writer->strings, make_string (text));
  return writer->strings->len - 1;
}

void
gb_pml_writer_add_process (GbPmlWriter *writer, const GbTestProcess *process)
{
  g_autofree char *path = g_strconcat ("C:\\Programs\\", process->name, NULL);
  g_autofree char *command = g_strconcat (process->name, " /run", NULL);
  const char *const texts[] = { "Medium", "BOX\\user", process->name, path,
                                command,  "Maker",     "1.0",         "A program" };
  GByteArray *entry =
    gb_pack (NULL, "dddzdzqqdd", process->index, process->pid, process->parent_pid, 12, 1, 4,
             to_ticks (process->start_ms), process->end_ms != 0 ? to_ticks (process->end_ms) : 0, 0,
             writer->pointer_size == 8);
  guint32 n_modules = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    gb_pack (entry, "d", add_string (writer, texts[i]));
  while (process->modules != NULL && process->modules[n_modules].path != NULL)
    n_modules++;
  gb_pack (entry, "zd", 8 + writer->pointer_size, n_modules);
  for (guint32 i = 0; i < n_modules; i++)
    {
      const GbTestModule *module = &process->modules[i];

      append_number (entry, 0, writer->pointer_size);
      append_number (entry, module->base, writer->pointer_size);
      gb_pack (entry, "dddddd", module->size_bytes, add_string (writer, module->path),
               add_string (writer, "2.0"), add_string (writer, "Vendor"), add_string (writer, "A module"),
               module->time_date_stamp);
      gb_pack (entry, "z", 24);
    }
  g_ptr_array_add (writer->processes, entry);
}

/* Takes @reply, which may be NULL. */
static void
add_reply (GbPmlWriter *writer, gsize event, GByteArray *reply)
{
  if (reply == NULL)
    return;
  overwrite (writer->file, event + 0x30, writer->file->len - event);
  append_part (gb_pack (writer->file, "w", reply->len), reply);
}

gsize
gb_pml_writer_add_event (GbPmlWriter *writer, const GbTestEvent *event)
{
  gsize offset = writer->file->len;
  guint depth = 0;

  while (event->stack != NULL && event->stack[depth] != 0)
    depth++;
  gb_pack (writer->index, "db", (guint) offset, 0);
  gb_pack (writer->file, "dddwzqqdwwdd", event->process_index, event->tid, event->event_class,
           event->operation, 6, (guint64) event->duration_ms * TICKS_PER_MS, to_ticks (event->time_ms),
           event->status, depth, 0, event->request->len, 0);
  for (guint i = 0; i < depth; i++)
    append_number (writer->file, event->stack[i], writer->pointer_size);
  append_part (writer->file, event->request);
  add_reply (writer, offset, event->replies_later ? NULL : event->reply);
  add_reply (writer, writer->late_event, writer->late_reply);
  writer->late_reply = event->replies_later ? event->reply : NULL;
  writer->late_event = offset;
  return offset;
}

GByteArray *
gb_pml_writer_make_file_request (const GbPmlWriter *writer, guint8 minor, const guint64 *slots,
                                 const char *path)
{
  GByteArray *request = gb_pack (NULL, "bz", minor, 15);
  gboolean is_ascii = g_str_is_ascii (path);

  for (guint i = 0; i < 6; i++)
    append_number (request, slots != NULL ? slots[i] : 0, i < 5 ? writer->pointer_size : 8);
  return gb_pack (request, is_ascii ? "wwa" : "wwu",
                  (guint) g_utf8_strlen (path, -1) | (is_ascii ? 0x8000 : 0), 0, path);
}

/* Takes @items. A process begins with its index. */
static void
append_list (GByteArray *file, GPtrArray *items, gboolean has_indices)
{
  guint offset = 4 + items->len * (has_indices ? 8 : 4);

  gb_pack (file, "d", items->len);
  for (guint i = 0; has_indices && i < items->len; i++)
    gb_pack (file, "d", gb_read_u32 (((GByteArray *) items->pdata[i])->data));
  for (guint i = 0; i < items->len; offset += ((GByteArray *) items->pdata[i++])->len)
    gb_pack (file, "d", offset);
  for (guint i = 0; i < items->len; i++)
    append_part (file, items->pdata[i]);
  g_ptr_array_unref (items);
}

GByteArray *
gb_pml_writer_finish (GbPmlWriter *writer)
{
  GByteArray *file = writer->file;

  add_reply (writer, writer->late_event, writer->late_reply);
  overwrite (file, 0x234, writer->index->len / 5);
  overwrite (file, 0x240, GB_PML_HEADER_BYTES);
  overwrite (file, 0x248, file->len);
  append_part (file, writer->index);
  overwrite (file, 0x250, file->len);
  append_list (file, writer->processes, TRUE);
  overwrite (file, 0x258, file->len);
  append_list (file, writer->strings, FALSE);
  overwrite (file, 0x260, file->len);
  gb_pack (file, "d", 0);
  overwrite (file, 0x398, GB_PML_HEADER_BYTES);
  overwrite (file, 0x3a0, file->len);
  append_part (gb_pack (file, "dbbbbz", 1, 10, 0, 0, 2, 12), make_string ("server"));
  append_part (gb_pack (file, "dww", 1, 443, TRUE), make_string ("https"));
  g_free (writer);
  return file;
}

GByteArray *
gb_dump_write (guint32 pid, const GbTestModule *modules)
{
  enum
  {
    MISC_OFFSET = 32 + 2 * 12,
    LIST_OFFSET = MISC_OFFSET + 24
  };
  GByteArray *texts = g_byte_array_new ();
  guint count = 0;

  while (modules[count].path != NULL)
    count++;

  guint list_bytes = 4 + 108 * count;
  GByteArray *dump = gb_pack (NULL, "adddz", "MDMP", 0xa793, 2, 32, 16);

  gb_pack (dump, "dddddd", 15, 24, MISC_OFFSET, 4, list_bytes, LIST_OFFSET);
  gb_pack (dump, "dddzd", 24, pid != 0, pid, 12, count);
  for (const GbTestModule *module = modules; module->path != NULL; module++)
    {
      gb_pack (dump, "qddddz", module->base, module->size_bytes, 0xc5, module->time_date_stamp,
               LIST_OFFSET + list_bytes + texts->len, 52);
      gb_pack (texts, "duw", 2 * (guint) g_utf8_strlen (module->path, -1), module->path, 0);

      guint start = texts->len;
      guint64 half = (module->time_date_stamp & 0xff) * G_GUINT64_CONSTANT (0x0101010101010101);

      if (module->pdb_path != NULL)
        gb_pack (texts, "aqqdab", "RSDS", half, half, 1, module->pdb_path, 0);
      gb_pack (dump, "ddz", texts->len - start, LIST_OFFSET + list_bytes + start, 24);
    }
  append_part (dump, texts);
  return dump;
}
