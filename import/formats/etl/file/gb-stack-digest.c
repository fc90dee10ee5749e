#include "import/formats/etl/file/gb-stack-digest.h"

#include <xxhash.h>

/* The event's time, process id and thread id. */
#define STACK_HEAD_BYTES 16

guint64
gb_stack_digest_addresses (const guint8 *addresses, gsize size)
{
  return XXH3_64bits (addresses, size);
}

GbStackEnds
gb_stack_digest_ends (const guint8 *addresses, gsize n_frames)
{
  const gint64 leaf = (gint64) gb_read_u64 (addresses);
  const gint64 root = (gint64) gb_read_u64 (addresses + (n_frames - 1) * sizeof root);

  return GB_ENDS_ARE_KNOWN | (leaf < 0 ? GB_ENDS_LEAF_IN_KERNEL : 0) |
         (root > 0 ? GB_ENDS_ROOT_IN_USER_MODE : 0);
}

void
gb_stack_digest_record (GbRecord *record)
{
  const gboolean defines_key =
    record->opcode == GB_OPCODE_STACK_KEY_EVICTED || record->opcode == GB_OPCODE_STACK_KEY_RUNDOWN;
  const gsize head = defines_key ? record->pointer_size : STACK_HEAD_BYTES;
  const guint8 *payload = record->payload.data;
  const gsize size = record->payload.size;

  record->digest = GB_NO_DIGEST;
  record->stack_ends = 0;
  if (record->group != GB_GROUP_STACK || (record->opcode != GB_OPCODE_STACK && !defines_key) || size <= head)
    return;

  const guint64 digest = gb_stack_digest_addresses (payload + head, size - head);
  const gboolean ends_in_kernel = payload[size - 1] >> 7;

  record->digest =
    defines_key || ends_in_kernel ? digest : gb_stack_digest_add_owner (digest, gb_read_u32 (payload + 8));
  if (record->pointer_size == 8 && size - head >= 8)
    record->stack_ends = gb_stack_digest_ends (payload + head, (size - head) / 8);
}
