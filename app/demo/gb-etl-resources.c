#include "app/demo/gb-etl-resources.h"

#include <gio/gio.h>

#include "app/demo/gb-etl-private.h"
#include "model/tables/gb-stored-resources.h"

void
gb_etl_put_fields (GbEtlWriter *writer, const GbEtlField *fields, gsize count)
{
  for (gsize i = 0; i < count; i++)
    gb_etl_writer_put (writer, fields[i].value,
                       fields[i].size != 0 ? fields[i].size : gb_etl_writer_get_pointer_size (writer));
}

void
gb_etl_put_time (GbEtlWriter *writer, gint64 time_ns)
{
  gb_etl_writer_put (writer, gb_etl_writer_to_ticks (writer, time_ns), 8);
}

static void
emit_as (GbEtlWriter *writer, GbAuthor by, GbHeaderKind header, guint16 hook, guint16 version,
         const char *class)
{
  GbGuid guid;

  gb_etl_writer_emit (writer,
                      &(GbWriterEvent){ header, hook, version, by.at.cpu, by.at.time_ns, by.tid, by.pid,
                                        class != NULL && gb_guid_parse (class, &guid) ? guid.bytes : NULL });
  if (by.stack != NULL)
    gb_write_stack (writer, by.at, (GbStackOwner){ by.at.time_ns, by.pid, by.tid }, by.stack);
}

void
gb_etl_emit_by (GbEtlWriter *writer, GbAuthor by, GbKernelGroup group, guint8 opcode, guint16 version)
{
  if (by.is_classic)
    emit_as (writer, by, GB_HEADER_CLASSIC, opcode, version, "222962ab-6180-4b88-a825-346b75f2a24a");
  else
    emit_as (writer, by, by.is_threadless ? GB_HEADER_PERFINFO : GB_HEADER_SYSTEM, group << 8 | opcode,
             version, NULL);
}

void
gb_etl_emit_threadless (GbEtlWriter *writer, GbAuthor by, GbKernelGroup group, guint8 opcode, guint16 version)
{
  emit_as (writer, by, GB_HEADER_PERFINFO, group << 8 | opcode, version, NULL);
}

void
gb_write_heap_alloc (GbEtlWriter *writer, GbAuthor by, guint64 heap, guint64 address, guint64 size)
{
  GB_ETL_PUT (writer, { heap }, { size }, { address }, { 2, 4 });
  gb_etl_emit_by (writer, by, GB_GROUP_HEAP, 33, 2);
}

void
gb_write_heap_free (GbEtlWriter *writer, GbAuthor by, guint64 heap, guint64 address)
{
  GB_ETL_PUT (writer, { heap }, { address }, { 2, 4 });
  gb_etl_emit_by (writer, by, GB_GROUP_HEAP, 36, 2);
}

void
gb_write_handle (GbEtlWriter *writer, GbAuthor by, GbHandleOpcode opcode, const GbWrittenHandle *handle)
{
  if (opcode == GB_WRITE_HANDLE_DUPLICATE)
    GB_ETL_PUT (writer, { handle->object }, { 4, 4 }, { handle->value, 4 }, { handle->pid, 4 },
                { handle->type, 2 }, { by.pid, 4 });
  else if (opcode == GB_WRITE_HANDLE_RUNDOWN)
    GB_ETL_PUT (writer, { handle->object }, { handle->pid, 4 }, { handle->value, 4 }, { handle->type, 2 });
  else
    GB_ETL_PUT (writer, { handle->object }, { handle->value, 4 }, { handle->type, 2 });
  if (handle->name != NULL && opcode != GB_WRITE_HANDLE_DUPLICATE)
    gb_etl_writer_put_utf16 (writer, handle->name);
  gb_etl_emit_by (writer, by, GB_GROUP_OBJECT, opcode, 2);
}

void
gb_write_object_type (GbEtlWriter *writer, GbMoment at, guint16 type, const char *name)
{
  GB_ETL_PUT (writer, { type, 4 });
  gb_etl_writer_put_utf16 (writer, name);
  gb_etl_emit_threadless (writer, (GbAuthor){ at }, GB_GROUP_OBJECT, 37, 2);
}

void
gb_write_disk_init (GbEtlWriter *writer, GbAuthor by, const GbWrittenRequest *request)
{
  GB_ETL_PUT (writer, { request->irp });
  if (request->version != 2)
    GB_ETL_PUT (writer, { request->tid, 4 });
  gb_etl_emit_by (writer, by, GB_GROUP_DISK,
                  request->opcode == GB_WRITE_DISK_FLUSH ? 15 : request->opcode + 2,
                  request->version != 0 ? request->version : 3);
}

void
gb_write_disk_completion (GbEtlWriter *writer, GbMoment at, const GbWrittenRequest *request)
{
  guint64 ticks =
    gb_etl_writer_read_counter (writer, at.time_ns) - gb_etl_writer_read_counter (writer, request->start_ns);

  GB_ETL_PUT (writer, { request->disk, 4 }, { (guint32) request->priority << 17 | 0x43, 4 });
  if (request->opcode == GB_WRITE_DISK_FLUSH)
    GB_ETL_PUT (writer, { ticks, 8 }, { request->irp });
  else
    GB_ETL_PUT (writer, { request->size, 4 }, { 0, 4 }, { request->offset, 8 }, { request->file_key },
                { request->irp }, { ticks, 8 });
  if (request->version != 2)
    GB_ETL_PUT (writer, { request->tid, 4 });
  gb_etl_emit_threadless (writer, (GbAuthor){ at }, GB_GROUP_DISK, request->opcode,
                          request->version != 0 ? request->version : 3);
}

void
gb_write_file_name (GbEtlWriter *writer, GbMoment at, GbFileNameOpcode opcode, guint64 key, const char *path)
{
  GB_ETL_PUT (writer, { key });
  gb_etl_writer_put_utf16 (writer, path);
  gb_etl_emit_threadless (writer, (GbAuthor){ at }, GB_GROUP_FILE, opcode, 2);
}

void
gb_write_volume (GbEtlWriter *writer, GbMoment at, const char *device, const char *drive)
{
  gb_etl_writer_put_utf16 (writer, device);
  gb_etl_writer_put_utf16 (writer, drive);
  emit_as (writer, (GbAuthor){ at, GB_NO_ID, GB_NO_ID }, GB_HEADER_CLASSIC, 35, 0,
           "9b79ee91-b5fd-41c0-a243-4248e266e9d0");
}

void
gb_write_file_operation (GbEtlWriter *writer, GbAuthor by, const GbWrittenFileOperation *operation)
{
  guint8 opcode = operation->opcode;
  gboolean is_transfer = opcode == GB_FILE_READ || opcode == GB_FILE_WRITE;
  gboolean is_listing = opcode == GB_FILE_DIR_ENUM || opcode == GB_FILE_DIR_NOTIFY;
  gboolean is_simple = opcode == GB_FILE_CLEANUP || opcode == GB_FILE_CLOSE || opcode == GB_FILE_FLUSH;

  if (is_transfer)
    GB_ETL_PUT (writer, { operation->offset, 8 });
  GB_ETL_PUT (writer, { operation->irp });
  if (operation->version == 2)
    GB_ETL_PUT (writer, { by.tid });
  GB_ETL_PUT (writer, { operation->object });
  if (opcode != GB_FILE_CREATE)
    GB_ETL_PUT (writer, { operation->key });
  if (opcode != GB_FILE_CREATE && !is_transfer && !is_listing && !is_simple)
    GB_ETL_PUT (writer, { 0 });
  if (operation->version != 2)
    GB_ETL_PUT (writer, { by.tid, 4 });
  if (is_transfer || is_listing)
    GB_ETL_PUT (writer, { operation->size, 4 });
  if (!is_simple)
    GB_ETL_PUT (writer, { operation->detail, 4 });
  if (opcode == GB_FILE_CREATE || is_listing)
    {
      gb_etl_writer_put_zeros (writer, is_listing ? 4 : 8);
      gb_etl_writer_put_utf16 (writer, is_listing ? "*" : operation->path);
    }
  gb_etl_emit_by (writer, by, GB_GROUP_FILE, opcode, operation->version != 0 ? operation->version : 3);
}

void
gb_write_file_end (GbEtlWriter *writer, GbAuthor by, guint64 irp, guint32 status, guint64 returned)
{
  GB_ETL_PUT (writer, { irp }, { returned }, { status, 4 });
  gb_etl_emit_by (writer, by, GB_GROUP_FILE, GB_FILE_OPERATION_END, 3);
}

void
gb_write_hard_fault (GbEtlWriter *writer, GbAuthor by, gint64 start_ns, guint64 file_key, guint64 address,
                     guint32 size)
{
  gb_etl_put_time (writer, start_ns);
  GB_ETL_PUT (writer, { address & 0xf000, 8 }, { address }, { file_key }, { by.tid, 4 }, { size, 4 });
  gb_etl_emit_threadless (writer, by, GB_GROUP_MEMORY, 32, 2);
}

GBytes *
gb_encode_transfer (const GbWrittenTransfer *transfer, guint8 *opcode)
{
  gboolean is_inward = transfer->is_udp && transfer->operation == GB_NETWORK_RECEIVE;
  const char *const ends[] = { is_inward ? transfer->local : transfer->remote,
                               is_inward ? transfer->remote : transfer->local };
  guint8 payload[64] = { 0 };
  gsize address_bytes = *transfer->local == '[' ? 16 : 4;

  gb_etl_store (payload, transfer->pid, 4);
  gb_etl_store (payload + 4, transfer->size, 4);
  for (gsize i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      g_autoptr (GSocketConnectable) end = g_network_address_parse (ends[i], 0, NULL);
      g_autoptr (GInetAddress) address =
        g_inet_address_new_from_string (g_network_address_get_hostname (G_NETWORK_ADDRESS (end)));

      memcpy (payload + 8 + i * address_bytes, g_inet_address_to_bytes (address), address_bytes);
      gb_etl_store (payload + 8 + 2 * address_bytes + 2 * i,
                    GUINT16_SWAP_LE_BE (g_network_address_get_port (G_NETWORK_ADDRESS (end))), 2);
    }
  *opcode = transfer->operation + (address_bytes == 16 ? 16 : 0);
  return g_bytes_new (payload, 28 + 2 * address_bytes);
}

void
gb_write_transfer (GbEtlWriter *writer, GbMoment at, const GbWrittenTransfer *transfer)
{
  guint8 opcode;
  g_autoptr (GBytes) payload = gb_encode_transfer (transfer, &opcode);
  gsize size;
  const guint8 *bytes = g_bytes_get_data (payload, &size);

  for (gsize i = 0; i < size; i++)
    gb_etl_writer_put (writer, bytes[i], 1);
  gb_etl_emit_threadless (writer, (GbAuthor){ at }, transfer->is_udp ? GB_GROUP_UDP : GB_GROUP_TCP, opcode,
                          2);
}
