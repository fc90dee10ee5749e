#include "import/formats/etl/file/gb-stack-digest.h"

#include <xxhash.h>

/* The event's time, process id and thread id. */
#define STACK_HEAD_BYTES 16

guint64
gb_stack_digest_addresses (const guint8 *addresses, gsize size)
{
  return XXH3_64bits (addresses, size);
}

guint64
gb_stack_digest_record (const GbRecord *record)
{
  const gboolean defines_key =
    record->opcode == GB_OPCODE_STACK_KEY_EVICTED || record->opcode == GB_OPCODE_STACK_KEY_RUNDOWN;
  const gsize head = defines_key ? record->pointer_size : STACK_HEAD_BYTES;
  const GbCursor payload = record->payload;

  if (record->group != GB_GROUP_STACK || (record->opcode != GB_OPCODE_STACK && !defines_key) ||
      payload.size <= head)
    return GB_NO_DIGEST;

  const guint64 digest = gb_stack_digest_addresses (payload.data + head, payload.size - head);
  const gboolean ends_in_kernel = payload.data[payload.size - 1] >> 7;

  return defines_key || ends_in_kernel ? digest
                                       : gb_stack_digest_add_owner (digest, gb_read_u32 (payload.data + 8));
}
