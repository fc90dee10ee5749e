/* The kernel's events about memory, handles, I/O and drivers, in the layouts of Windows 11. */
#pragma once

#include "app/demo/gb-etl-events.h"

/* Who logs an event. */
typedef struct
{
  GbMoment at;
  guint32 pid;
  guint32 tid;
  const guint64 *stack;   /* leaf first, ending with 0; may be NULL */
  gboolean is_classic;    /* of a heap event: under its class's GUID, as a heap session has it */
  gboolean is_threadless; /* under the header that names no thread */
} GbAuthor;

void gb_write_heap_alloc (GbEtlWriter *writer, GbAuthor by, guint64 heap, guint64 address, guint64 size);
void gb_write_heap_free (GbEtlWriter *writer, GbAuthor by, guint64 heap, guint64 address);

typedef enum
{
  GB_WRITE_HANDLE_CREATE = 32,
  GB_WRITE_HANDLE_CLOSE,
  GB_WRITE_HANDLE_DUPLICATE,
  GB_WRITE_HANDLE_RUNDOWN = 39,
} GbHandleOpcode;

typedef struct
{
  guint32 value;
  guint16 type;
  guint64 object;
  const char *name; /* may be NULL */
  guint32 pid;      /* that gets a duplicate, or that holds it in a rundown */
} GbWrittenHandle;

void gb_write_handle (GbEtlWriter *writer, GbAuthor by, GbHandleOpcode opcode, const GbWrittenHandle *handle);
void gb_write_object_type (GbEtlWriter *writer, GbMoment at, guint16 type, const char *name);

typedef enum
{
  GB_WRITE_DISK_READ = 10,
  GB_WRITE_DISK_WRITE = 11,
  GB_WRITE_DISK_FLUSH = 14,
} GbDiskOpcode;

typedef struct
{
  GbDiskOpcode opcode;
  guint64 irp;
  gint64 start_ns;
  guint32 tid;
  guint32 size;
  guint64 file_key;
  guint64 offset;
  guint32 disk;
  guint8 priority; /* 1 very low, 3 normal */
  guint16 version; /* 0 for 3 */
} GbWrittenRequest;

void gb_write_disk_init (GbEtlWriter *writer, GbAuthor by, const GbWrittenRequest *request);
void gb_write_disk_completion (GbEtlWriter *writer, GbMoment at, const GbWrittenRequest *request);

typedef enum
{
  GB_WRITE_FILE_CREATED = 32,
  GB_WRITE_FILE_DELETED = 35,
  GB_WRITE_FILE_RUNDOWN = 36,
} GbFileNameOpcode;

void gb_write_file_name (GbEtlWriter *writer, GbMoment at, GbFileNameOpcode opcode, guint64 key,
                         const char *path);
/* What merging adds, such as "\Device\HarddiskVolume3\" and "C:\". */
void gb_write_volume (GbEtlWriter *writer, GbMoment at, const char *device, const char *drive);

typedef struct
{
  guint8 opcode; /* a GbFileOperation */
  guint64 irp;
  guint64 object;
  guint64 key;
  guint32 size;
  guint64 offset;
  guint32 detail;   /* the options of a create, the flags of a transfer, or the class of information */
  const char *path; /* of a create */
  guint16 version;  /* 0 for 3 */
} GbWrittenFileOperation;

void gb_write_file_operation (GbEtlWriter *writer, GbAuthor by, const GbWrittenFileOperation *operation);
void gb_write_file_end (GbEtlWriter *writer, GbAuthor by, guint64 irp, guint32 status, guint64 returned);

void gb_write_hard_fault (GbEtlWriter *writer, GbAuthor by, gint64 start_ns, guint64 file_key,
                          guint64 address, guint32 size);

typedef struct
{
  guint8 operation; /* a GbNetworkOperation */
  guint32 pid;
  guint32 size;
  const char *local; /* "192.0.2.1:80" or "[2001:db8::1]:80" */
  const char *remote;
  gboolean is_udp;
} GbWrittenTransfer;

/* The payload, which the Kernel-Network provider has too. *@opcode is the kernel's. */
GBytes *gb_encode_transfer (const GbWrittenTransfer *transfer, guint8 *opcode);
void gb_write_transfer (GbEtlWriter *writer, GbMoment at, const GbWrittenTransfer *transfer);
