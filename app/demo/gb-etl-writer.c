#include "app/demo/gb-etl-writer.h"

#include "app/demo/gb-lz77-encode.h"
#include "import/formats/etl/file/gb-etl-header.h"

#define BUFFER_HEADER_BYTES 0x48
#define END_TIME_OFFSET (BUFFER_HEADER_BYTES + 32 + 0x10)
#define BUFFER_COUNT_OFFSET (BUFFER_HEADER_BYTES + 32 + 0x24)
#define START_FILETIME G_GINT64_CONSTANT (133643088000000000)
#define UPTIME_S 5000
#define CPU_MHZ 2995

struct GbEtlWriter
{
  GbWriterOptions options;
  guint32 pointer_size;
  GByteArray *file;
  GByteArray *payload;
  GPtrArray *buffers; /* the records of each CPU that are not written yet */
  guint64 n_buffers;
  guint64 n_records;
  gint64 latest_ticks;
};

void
gb_etl_store (guint8 *at, guint64 value, guint size)
{
  for (guint i = 0; i < size; i++)
    at[i] = value >> 8 * i;
}

static guint8 *
extend (GByteArray *bytes, guint size, guint8 filler)
{
  g_byte_array_set_size (bytes, bytes->len + size);
  return size > 0 ? memset (bytes->data + bytes->len - size, filler, size) : NULL;
}

void
gb_etl_writer_put (GbEtlWriter *writer, guint64 value, guint size)
{
  gb_etl_store (extend (writer->payload, size, 0), value, size);
}

void
gb_etl_writer_put_pointer (GbEtlWriter *writer, guint64 value)
{
  gb_etl_writer_put (writer, value, writer->pointer_size);
}

void
gb_etl_writer_put_zeros (GbEtlWriter *writer, guint size)
{
  extend (writer->payload, size, 0);
}

void
gb_etl_writer_put_ansi (GbEtlWriter *writer, const char *text)
{
  g_byte_array_append (writer->payload, (const guint8 *) text, strlen (text) + 1);
}

void
gb_etl_writer_put_utf16 (GbEtlWriter *writer, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  glong length;
  g_autofree gunichar2 *units = g_utf8_to_utf16 (valid, -1, NULL, &length, NULL);

  for (glong i = 0; i <= length; i++)
    gb_etl_writer_put (writer, units[i], 2);
}

void
gb_etl_writer_set_pointer_size (GbEtlWriter *writer, guint32 pointer_size)
{
  writer->pointer_size = pointer_size;
}

guint32
gb_etl_writer_get_pointer_size (const GbEtlWriter *writer)
{
  return writer->pointer_size;
}

static gint64
count_since_boot (const GbEtlWriter *writer, gint64 time_ns, gint64 hz)
{
  return (UPTIME_S - writer->options.reboot_s) * hz +
         (gint64) ((GbInt128) (time_ns + writer->options.delay_ns) * hz / GB_NS_PER_S);
}

gint64
gb_etl_writer_read_counter (const GbEtlWriter *writer, gint64 time_ns)
{
  return count_since_boot (writer, time_ns, writer->options.counter_hz);
}

gint64
gb_etl_writer_to_ticks (const GbEtlWriter *writer, gint64 time_ns)
{
  if (writer->options.clock == GB_WRITER_CLOCK_SYSTEM_TIME)
    return START_FILETIME + (time_ns + writer->options.delay_ns) / 100;
  if (writer->options.clock == GB_WRITER_CLOCK_CYCLES)
    return count_since_boot (writer, time_ns, CPU_MHZ * G_GINT64_CONSTANT (1000000));
  return gb_etl_writer_read_counter (writer, time_ns);
}

void
gb_etl_writer_flush (GbEtlWriter *writer, guint32 cpu)
{
  GByteArray *records = writer->buffers->pdata[cpu];
  gboolean compress = writer->options.compressed && writer->n_buffers > 0;
  guint start = writer->file->len;

  if (records->len == 0)
    return;
  extend (writer->file, BUFFER_HEADER_BYTES, 0);
  if (compress)
    writer->options.encode (records->data, records->len, writer->file);
  else
    {
      g_byte_array_append (writer->file, records->data, records->len);
      extend (writer->file, writer->options.buffer_bytes - BUFFER_HEADER_BYTES - records->len, 0xff);
    }

  guint8 *header = writer->file->data + start;

  gb_etl_store (header, writer->file->len - start, 4);
  gb_etl_store (header + 0x04, BUFFER_HEADER_BYTES + records->len, 4);
  gb_etl_store (header + 0x10, writer->latest_ticks, 8);
  gb_etl_store (header + 0x18, writer->n_buffers++, 8);
  gb_etl_store (header + 0x28, cpu, 2);
  gb_etl_store (header + 0x30, BUFFER_HEADER_BYTES + records->len, 4);
  gb_etl_store (header + 0x34, compress ? 0x60 : 0x20, 2);
  g_byte_array_set_size (records, 0);
}

static const struct
{
  guint8 size;
  guint8 types[2];
} headers[] = {
  [GB_HEADER_PERFINFO] = { 16, { 0x10, 0x11 } }, [GB_HEADER_SYSTEM] = { 32, { 0x01, 0x02 } },
  [GB_HEADER_COMPACT] = { 24, { 0x03, 0x04 } },  [GB_HEADER_CLASSIC] = { 48, { 0x0a, 0x14 } },
  [GB_HEADER_INSTANCE] = { 72, { 0x0b, 0x15 } }, [GB_HEADER_EVENT] = { 80, { 0x12, 0x13 } },
  [GB_HEADER_MESSAGE] = { 40, { 0, 0 } },
};

static void
fill_header (const GbEtlWriter *writer, const GbWriterEvent *event, guint8 *at, guint size)
{
  gint64 ticks = gb_etl_writer_to_ticks (writer, event->time_ns);
  gboolean is_message = event->header == GB_HEADER_MESSAGE;
  guint ids_offset = is_message ? 32 : 8;

  at[2] = headers[event->header].types[writer->pointer_size == 8];
  at[3] = is_message ? 0x90 : 0xc0;
  gb_etl_store (at + (is_message ? 24 : event->header == GB_HEADER_PERFINFO ? 8 : 16), ticks, 8);
  if (event->header != GB_HEADER_PERFINFO)
    {
      gb_etl_store (at + ids_offset, event->thread_id, 4);
      gb_etl_store (at + ids_offset + 4, event->process_id, 4);
    }
  if (event->header <= GB_HEADER_COMPACT)
    {
      gb_etl_store (at, event->version, 2);
      gb_etl_store (at + 4, size, 2);
      gb_etl_store (at + 6, event->hook, 2);
      return;
    }

  gb_etl_store (at, size, 2);
  if (event->guid != NULL)
    memcpy (at + (is_message ? 8 : 24), event->guid, 16);
  if (is_message)
    gb_etl_store (at + 6, 0x2a | (writer->pointer_size == 8 ? 0x80 : 0x40), 2); /* GUID, time, thread */
  else if (event->header == GB_HEADER_EVENT)
    {
      at[42] = event->version;
      at[45] = event->hook;
    }
  else
    {
      at[4] = event->hook;
      gb_etl_store (at + 6, event->version, 2);
    }
}

void
gb_etl_writer_emit (GbEtlWriter *writer, const GbWriterEvent *event)
{
  GByteArray *records = writer->buffers->pdata[event->cpu];
  guint header_size = headers[event->header].size;
  guint size = header_size + writer->payload->len;
  guint padded = (size + 7) / 8 * 8;

  g_assert (BUFFER_HEADER_BYTES + padded <= writer->options.buffer_bytes);
  if (BUFFER_HEADER_BYTES + records->len + padded > writer->options.buffer_bytes)
    gb_etl_writer_flush (writer, event->cpu);
  fill_header (writer, event, extend (records, header_size, 0), size);
  g_byte_array_append (records, writer->payload->data, writer->payload->len);
  extend (records, padded - size, 0);
  g_byte_array_set_size (writer->payload, 0);
  writer->latest_ticks = gb_etl_writer_to_ticks (writer, event->time_ns);
  writer->n_records++;
}

static void
put_time_zone (GbEtlWriter *writer)
{
  guint8 *zone = extend (writer->payload, 176, 0);

  gb_etl_store (zone, (guint32) -60, 4);
  /* Month, weekday, week and hour of the changes: the last Sundays of October and of March. */
  gb_etl_store (zone + 70, 10 | G_GUINT64_CONSTANT (5) << 32 | G_GUINT64_CONSTANT (3) << 48, 8);
  gb_etl_store (zone + 154, 3 | G_GUINT64_CONSTANT (5) << 32 | G_GUINT64_CONSTANT (2) << 48, 8);
  gb_etl_store (zone + 168, (guint32) -60, 4);
}

static void
write_trace_header (GbEtlWriter *writer)
{
  const GbWriterOptions *options = &writer->options;
  guint8 *fixed = extend (writer->payload, 0x38, 0);

  gb_etl_store (fixed, options->buffer_bytes, 4);
  gb_etl_store (fixed + 0x04, 0x0501000a, 4);
  gb_etl_store (fixed + 0x08, options->os_build, 4);
  gb_etl_store (fixed + 0x0c, options->n_cpus, 4);
  gb_etl_store (fixed + 0x20, options->is_ring ? 2 : 1, 4);
  gb_etl_store (fixed + 0x2c, options->pointer_size, 4);
  gb_etl_store (fixed + 0x30, options->lost_events, 4);
  gb_etl_store (fixed + 0x34, CPU_MHZ, 4);
  gb_etl_writer_put_zeros (writer, 2 * writer->pointer_size);
  put_time_zone (writer);
  gb_etl_writer_put (writer, START_FILETIME - (UPTIME_S - options->reboot_s) * GB_NS_PER_S / 100, 8);
  gb_etl_writer_put (writer, options->counter_hz, 8);
  gb_etl_writer_put (writer, START_FILETIME + options->delay_ns / 100, 8);
  gb_etl_writer_put (writer, options->clock, 8);
  gb_etl_writer_put_utf16 (writer, GB_ETL_SIMULATED_SESSION);
  gb_etl_writer_put_utf16 (writer, "");
  gb_etl_writer_emit (writer, &(GbWriterEvent){ GB_HEADER_SYSTEM, 0x0000, 2 });
  gb_etl_writer_flush (writer, 0);
}

static guint32
or_default (guint32 value, guint32 fallback)
{
  return value != 0 ? value : fallback;
}

GbEtlWriter *
gb_etl_writer_new (const GbWriterOptions *options)
{
  GbEtlWriter *writer = g_new0 (GbEtlWriter, 1);

  writer->options = *options;
  writer->options.n_cpus = or_default (options->n_cpus, 2);
  writer->options.pointer_size = writer->pointer_size = or_default (options->pointer_size, 8);
  writer->options.os_build = or_default (options->os_build, 22621);
  writer->options.buffer_bytes = or_default (options->buffer_bytes, 65536);
  writer->options.clock = or_default (options->clock, GB_WRITER_CLOCK_COUNTER);
  writer->options.counter_hz = options->counter_hz != 0 ? options->counter_hz : 10000000;
  writer->options.encode = options->encode != NULL ? options->encode : gb_lz77_encode;
  writer->file = g_byte_array_new ();
  writer->payload = g_byte_array_new ();
  writer->buffers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_byte_array_unref);
  for (guint32 i = 0; i < writer->options.n_cpus; i++)
    g_ptr_array_add (writer->buffers, g_byte_array_new ());
  write_trace_header (writer);
  return writer;
}

void
gb_etl_writer_free (GbEtlWriter *writer)
{
  g_byte_array_unref (writer->file);
  g_byte_array_unref (writer->payload);
  g_ptr_array_unref (writer->buffers);
  g_free (writer);
}

guint64
gb_etl_writer_count_records (const GbEtlWriter *writer)
{
  return writer->n_records;
}

GBytes *
gb_etl_writer_take_buffers (GbEtlWriter *writer)
{
  const guint first_bytes = writer->options.buffer_bytes;
  GBytes *buffers = g_bytes_new (writer->file->data + first_bytes, writer->file->len - first_bytes);

  g_byte_array_set_size (writer->file, first_bytes);
  return buffers;
}

GBytes *
gb_etl_writer_finish (GbEtlWriter *writer, gint64 stated_end_ns)
{
  for (guint32 cpu = 0; cpu < writer->options.n_cpus; cpu++)
    gb_etl_writer_flush (writer, cpu);
  gb_etl_store (writer->file->data + END_TIME_OFFSET,
                stated_end_ns != 0 ? START_FILETIME + (writer->options.delay_ns + stated_end_ns) / 100 : 0,
                8);
  gb_etl_store (writer->file->data + BUFFER_COUNT_OFFSET, stated_end_ns != 0 ? writer->n_buffers : 0, 4);
  return g_bytes_new (writer->file->data, writer->file->len);
}
