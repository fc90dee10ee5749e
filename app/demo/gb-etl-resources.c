#include "app/demo/gb-etl-resources.h"

#include <gio/gio.h>

#include "model/tables/gb-stored-resources.h"

/* A field's size, where it is that of a pointer. */
#define POINTER 0

typedef struct
{
  guint64 value;
  guint size;
} Field;

#define PUT(writer, ...)                                                                                     \
  put_fields (writer, (const Field[]){ __VA_ARGS__ },                                                        \
              sizeof ((const Field[]){ __VA_ARGS__ }) / sizeof (Field))

static void
put_fields (GbEtlWriter *writer, const Field *fields, gsize count)
{
  for (gsize i = 0; i < count; i++)
    gb_etl_writer_put (writer, fields[i].value,
                       fields[i].size != POINTER ? fields[i].size : gb_etl_writer_get_pointer_size (writer));
}

static void
put_time (GbEtlWriter *writer, gint64 time_ns)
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

static void
emit (GbEtlWriter *writer, GbAuthor by, GbGroup group, guint8 opcode, guint16 version)
{
  if (by.is_classic)
    emit_as (writer, by, GB_HEADER_CLASSIC, opcode, version, "222962ab-6180-4b88-a825-346b75f2a24a");
  else
    emit_as (writer, by, by.is_threadless ? GB_HEADER_PERFINFO : GB_HEADER_SYSTEM, group << 8 | opcode,
             version, NULL);
}

/* Under the header that names no thread. */
static void
emit_unsigned (GbEtlWriter *writer, GbAuthor by, GbGroup group, guint8 opcode, guint16 version)
{
  emit_as (writer, by, GB_HEADER_PERFINFO, group << 8 | opcode, version, NULL);
}

void
gb_write_virtual_alloc (GbEtlWriter *writer, GbAuthor by, guint32 pid, guint64 address, guint64 size,
                        guint32 flags)
{
  PUT (writer, { address }, { size }, { pid, 4 }, { flags, 4 });
  emit (writer, by, GB_GROUP_MEMORY, flags & (GB_MEM_DECOMMIT | GB_MEM_RELEASE) ? 99 : 98, 2);
}

void
gb_write_virtual_rundown (GbEtlWriter *writer, GbAuthor by, guint32 pid, guint64 address, guint64 size,
                          guint64 committed)
{
  PUT (writer, { address }, { size }, { pid, 4 }, { GB_MEM_RESERVE, 4 }, { committed });
  emit (writer, by, GB_GROUP_MEMORY, 128, 2);
}

void
gb_write_heap_alloc (GbEtlWriter *writer, GbAuthor by, guint64 heap, guint64 address, guint64 size)
{
  PUT (writer, { heap }, { size }, { address }, { 2, 4 });
  emit (writer, by, GB_GROUP_HEAP, 33, 2);
}

void
gb_write_heap_realloc (GbEtlWriter *writer, GbAuthor by, guint64 heap, guint64 old_address, guint64 address,
                       guint64 size)
{
  PUT (writer, { heap }, { address }, { old_address }, { size }, { 0 }, { 3, 4 });
  emit (writer, by, GB_GROUP_HEAP, 34, 2);
}

void
gb_write_heap_free (GbEtlWriter *writer, GbAuthor by, guint64 heap, guint64 address)
{
  PUT (writer, { heap }, { address }, { 2, 4 });
  emit (writer, by, GB_GROUP_HEAP, 36, 2);
}

void
gb_write_heap_destroy (GbEtlWriter *writer, GbAuthor by, guint64 heap)
{
  PUT (writer, { heap });
  emit (writer, by, GB_GROUP_HEAP, 35, 2);
}

void
gb_write_pool (GbEtlWriter *writer, GbAuthor by, gboolean is_free, const GbWrittenPoolBlock *block)
{
  PUT (writer, { block->is_paged ? 1 : 0x200, 4 }, { gb_read_u32 ((const guint8 *) block->tag), 4 },
       { block->size }, { block->address });
  if (block->session != 0)
    PUT (writer, { block->session, 4 });
  emit (writer, by, GB_GROUP_POOL, (is_free ? 34 : 32) + (block->session != 0), 2);
}

void
gb_write_handle (GbEtlWriter *writer, GbAuthor by, GbHandleOpcode opcode, const GbWrittenHandle *handle)
{
  if (opcode == GB_WRITE_HANDLE_DUPLICATE)
    PUT (writer, { handle->object }, { 4, 4 }, { handle->value, 4 }, { handle->pid, 4 }, { handle->type, 2 },
         { by.pid, 4 });
  else if (opcode == GB_WRITE_HANDLE_RUNDOWN)
    PUT (writer, { handle->object }, { handle->pid, 4 }, { handle->value, 4 }, { handle->type, 2 });
  else
    PUT (writer, { handle->object }, { handle->value, 4 }, { handle->type, 2 });
  if (handle->name != NULL && opcode != GB_WRITE_HANDLE_DUPLICATE)
    gb_etl_writer_put_utf16 (writer, handle->name);
  emit (writer, by, GB_GROUP_OBJECT, opcode, 2);
}

void
gb_write_object_type (GbEtlWriter *writer, GbMoment at, guint16 type, const char *name)
{
  PUT (writer, { type, 4 });
  gb_etl_writer_put_utf16 (writer, name);
  emit_unsigned (writer, (GbAuthor){ at }, GB_GROUP_OBJECT, 37, 2);
}

void
gb_write_disk_init (GbEtlWriter *writer, GbAuthor by, const GbWrittenRequest *request)
{
  PUT (writer, { request->irp });
  if (request->version != 2)
    PUT (writer, { request->tid, 4 });
  emit (writer, by, GB_GROUP_DISK, request->opcode == GB_WRITE_DISK_FLUSH ? 15 : request->opcode + 2,
        request->version != 0 ? request->version : 3);
}

void
gb_write_disk_completion (GbEtlWriter *writer, GbMoment at, const GbWrittenRequest *request)
{
  guint64 ticks =
    gb_etl_writer_read_counter (writer, at.time_ns) - gb_etl_writer_read_counter (writer, request->start_ns);

  PUT (writer, { request->disk, 4 }, { (guint32) request->priority << 17 | 0x43, 4 });
  if (request->opcode == GB_WRITE_DISK_FLUSH)
    PUT (writer, { ticks, 8 }, { request->irp });
  else
    PUT (writer, { request->size, 4 }, { 0, 4 }, { request->offset, 8 }, { request->file_key },
         { request->irp }, { ticks, 8 });
  if (request->version != 2)
    PUT (writer, { request->tid, 4 });
  emit_unsigned (writer, (GbAuthor){ at }, GB_GROUP_DISK, request->opcode,
                 request->version != 0 ? request->version : 3);
}

void
gb_write_file_name (GbEtlWriter *writer, GbMoment at, GbFileNameOpcode opcode, guint64 key, const char *path)
{
  PUT (writer, { key });
  gb_etl_writer_put_utf16 (writer, path);
  emit_unsigned (writer, (GbAuthor){ at }, GB_GROUP_FILE, opcode, 2);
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
    PUT (writer, { operation->offset, 8 });
  PUT (writer, { operation->irp });
  if (operation->version == 2)
    PUT (writer, { by.tid });
  PUT (writer, { operation->object });
  if (opcode != GB_FILE_CREATE)
    PUT (writer, { operation->key });
  if (opcode != GB_FILE_CREATE && !is_transfer && !is_listing && !is_simple)
    PUT (writer, { 0 });
  if (operation->version != 2)
    PUT (writer, { by.tid, 4 });
  if (is_transfer || is_listing)
    PUT (writer, { operation->size, 4 });
  if (!is_simple)
    PUT (writer, { operation->detail, 4 });
  if (opcode == GB_FILE_CREATE || is_listing)
    {
      gb_etl_writer_put_zeros (writer, is_listing ? 4 : 8);
      gb_etl_writer_put_utf16 (writer, is_listing ? "*" : operation->path);
    }
  emit (writer, by, GB_GROUP_FILE, opcode, operation->version != 0 ? operation->version : 3);
}

void
gb_write_file_end (GbEtlWriter *writer, GbAuthor by, guint64 irp, guint32 status, guint64 returned)
{
  PUT (writer, { irp }, { returned }, { status, 4 });
  emit (writer, by, GB_GROUP_FILE, GB_FILE_OPERATION_END, 3);
}

void
gb_write_filter (GbEtlWriter *writer, GbAuthor by, GbFilterOpcode opcode, const GbWrittenCallback *callback)
{
  if (opcode == GB_WRITE_FILTER_COMPLETION)
    put_time (writer, callback->start_ns);
  PUT (writer, { callback->routine }, { callback->object }, { callback->key }, { by.tid }, { by.tid },
       { callback->major_function, 4 });
  if (opcode == GB_WRITE_FILTER_FAILURE)
    PUT (writer, { callback->status, 4 });
  emit (writer, by, GB_GROUP_FILE, opcode + (callback->is_post != FALSE), 3);
}

void
gb_write_hard_fault (GbEtlWriter *writer, GbAuthor by, gint64 start_ns, guint64 file_key, guint64 address,
                     guint32 size)
{
  put_time (writer, start_ns);
  PUT (writer, { address & 0xf000, 8 }, { address }, { file_key }, { by.tid, 4 }, { size, 4 });
  emit_unsigned (writer, by, GB_GROUP_MEMORY, 32, 2);
}

void
gb_write_registry (GbEtlWriter *writer, GbAuthor by, guint8 opcode, gint64 start_ns, guint64 key,
                   const char *name, guint32 status)
{
  PUT (writer, { start_ns != 0 ? gb_etl_writer_to_ticks (writer, start_ns) : 0, 8 }, { status, 4 }, { 0, 4 },
       { key });
  gb_etl_writer_put_utf16 (writer, name);
  emit (writer, by, GB_GROUP_REGISTRY, opcode, 2);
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
  emit_unsigned (writer, (GbAuthor){ at }, transfer->is_udp ? GB_GROUP_UDP : GB_GROUP_TCP, opcode, 2);
}

void
gb_write_routine (GbEtlWriter *writer, GbMoment at, GbRoutineOpcode opcode, gint64 start_ns, guint64 routine)
{
  put_time (writer, start_ns);
  PUT (writer, { routine });
  if (opcode == GB_WRITE_INTERRUPT || opcode == GB_WRITE_MESSAGE_INTERRUPT)
    PUT (writer, { 1, 1 }, { 0x81, 2 }, { 0, 1 });
  if (opcode == GB_WRITE_MESSAGE_INTERRUPT)
    PUT (writer, { 2, 4 });
  emit_unsigned (writer, (GbAuthor){ at }, GB_GROUP_PERFINFO, opcode, 2);
}

void
gb_write_system_call (GbEtlWriter *writer, GbAuthor by, guint64 routine)
{
  PUT (writer, { routine });
  emit_unsigned (writer, by, GB_GROUP_PERFINFO, 51, 2);
}

void
gb_write_system_return (GbEtlWriter *writer, GbMoment at, guint32 status)
{
  PUT (writer, { status, 4 });
  emit_unsigned (writer, (GbAuthor){ at }, GB_GROUP_PERFINFO, 52, 2);
}

void
gb_write_process_counters (GbEtlWriter *writer, GbMoment at, guint32 pid, guint64 working_set, guint64 commit)
{
  PUT (writer, { pid, 4 });
  gb_etl_writer_put_zeros (writer, 12 + 5 * gb_etl_writer_get_pointer_size (writer));
  PUT (writer, { 4 * commit }, { working_set }, { commit }, { 0 }, { 0 }, { commit });
  emit_unsigned (writer, (GbAuthor){ at }, GB_GROUP_PROCESS, 33, 2);
}
