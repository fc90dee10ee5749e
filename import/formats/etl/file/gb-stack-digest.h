/* Most bytes of a trace are repeated stacks. The worker that loads a stack hashes it, so that the trackers'
 * thread need not read one that it knows. */
#pragma once

#include "import/formats/etl/file/gb-record.h"

#define GB_NO_DIGEST 0
/* The event's time, process id and thread id. */
#define GB_STACK_HEAD_BYTES 16

typedef enum
{
  GB_OPCODE_STACK = 32,
  GB_OPCODE_STACK_KEY_EVICTED = 35,
  GB_OPCODE_STACK_KEY_RUNDOWN = 36,
  GB_OPCODE_STACK_KERNEL_KEY = 37,
  GB_OPCODE_STACK_USER_KEY = 38,
} GbStackOpcode;

static inline guint64
gb_stack_digest_mix (guint64 a, guint64 b)
{
  __extension__ const unsigned __int128 product = (unsigned __int128) a * b;

  return (guint64) product ^ (guint64) (product >> 64);
}

/* Two chains of folded products, as in wyhash: XXH3 picks its method by the size, which for stacks is a
 * branch that cannot be predicted. Among 30 million stacks, the chance that any two collide is about 1 in
 * 40,000. */
static inline guint64
gb_stack_digest_addresses (const guint8 *addresses, gsize size)
{
  enum
  {
    PIECE_BYTES = 32
  };
  const guint64 salts[] = { G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9),
                            G_GUINT64_CONSTANT (0x94d049bb133111eb) };
  guint64 first = salts[1] * (size + 1);
  guint64 second = salts[0];
  guint8 padded[PIECE_BYTES];

  if (G_UNLIKELY (size < PIECE_BYTES))
    {
      addresses = memcpy (memset (padded, 0, PIECE_BYTES), addresses, size);
      size = PIECE_BYTES;
    }
  /* The last piece may overlap the one before it. */
  for (gsize at = 0; at < size; at += PIECE_BYTES)
    {
      const guint8 *piece = addresses + MIN (at, size - PIECE_BYTES);

      first = gb_stack_digest_mix (gb_read_u64 (piece) ^ salts[0], gb_read_u64 (piece + 8) ^ first);
      second = gb_stack_digest_mix (gb_read_u64 (piece + 16) ^ salts[1], gb_read_u64 (piece + 24) ^ second);
    }
  return first ^ second;
}

/* Sets apart the stacks of processes that run the same code at the same addresses. */
static inline guint64
gb_stack_digest_add_owner (guint64 digest, guint32 owner)
{
  return digest + owner * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
}

/* Where the ends of a stack of 64-bit addresses lie. */
typedef enum
{
  GB_ENDS_ARE_KNOWN = 1,
  GB_ENDS_LEAF_IN_KERNEL = 2,
  GB_ENDS_ROOT_IN_USER_MODE = 4,
} GbStackEnds;

static inline GbStackEnds
gb_stack_digest_ends (const guint8 *addresses, gsize n_frames)
{
  const gint64 leaf = (gint64) gb_read_u64 (addresses);
  const gint64 root = (gint64) gb_read_u64 (addresses + (n_frames - 1) * sizeof root);

  return GB_ENDS_ARE_KNOWN | (leaf < 0 ? GB_ENDS_LEAF_IN_KERNEL : 0) |
         (root > 0 ? GB_ENDS_ROOT_IN_USER_MODE : 0);
}
/* Sets the digest and the ends, to GB_NO_DIGEST and 0 unless @record holds a stack. The digest of a thread's
 * user half includes the process id, and that of a reference to a cached stack is its key. */
static inline void
gb_stack_digest_record (GbRecord *record)
{
  const gboolean defines_key =
    record->opcode == GB_OPCODE_STACK_KEY_EVICTED || record->opcode == GB_OPCODE_STACK_KEY_RUNDOWN;
  const gsize head = defines_key ? record->pointer_size : GB_STACK_HEAD_BYTES;
  const guint8 *payload = record->payload.data;
  const gsize size = record->payload.size;

  record->digest = GB_NO_DIGEST;
  record->stack_ends = 0;
  if (record->group != GB_GROUP_STACK || size <= head)
    return;
  if (record->opcode != GB_OPCODE_STACK && !defines_key)
    {
      record->digest = size - head >= record->pointer_size
                         ? gb_read_pointer (payload + head, record->pointer_size)
                         : GB_NO_DIGEST;
      return;
    }

  const guint64 digest = gb_stack_digest_addresses (payload + head, size - head);
  const gboolean ends_in_kernel = payload[size - 1] >> 7;

  record->digest =
    gb_stack_digest_add_owner (digest, defines_key || ends_in_kernel ? 0 : gb_read_u32 (payload + 8));
  if (record->pointer_size == 8 && size - head >= 8)
    record->stack_ends = gb_stack_digest_ends (payload + head, (size - head) / 8);
}
