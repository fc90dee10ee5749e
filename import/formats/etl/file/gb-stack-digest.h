/* Most bytes of a trace are repeated stacks. The worker that loads a stack hashes it, so that the trackers'
 * thread need not read one that it knows. */
#pragma once

#include "import/formats/etl/file/gb-record.h"

#define GB_NO_DIGEST 0

typedef enum
{
  GB_OPCODE_STACK = 32,
  GB_OPCODE_STACK_KEY_EVICTED = 35,
  GB_OPCODE_STACK_KEY_RUNDOWN = 36,
  GB_OPCODE_STACK_KERNEL_KEY = 37,
  GB_OPCODE_STACK_USER_KEY = 38,
} GbStackOpcode;

/* Among 30 million stacks, the chance that any two collide is 1 in 40,000. */
guint64 gb_stack_digest_addresses (const guint8 *addresses, gsize size);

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

GbStackEnds gb_stack_digest_ends (const guint8 *addresses, gsize n_frames);
/* Sets the digest and the ends, to GB_NO_DIGEST and 0 unless @record holds a stack. The digest of a thread's
 * user half includes the process id. */
void gb_stack_digest_record (GbRecord *record);
