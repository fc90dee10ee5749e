/* The kernel's stack cache. A key is used first and defined later, after which it may stand for another
 * stack. One key may serve several processes, and a kernel key and a user key may be equal. */
#pragma once

#include "import/formats/etl/trackers/gb-stack-table.h"

typedef enum
{
  GB_KEY_USER,
  GB_KEY_KERNEL,
  GB_KEY_EITHER, /* in an event's extended item */
  GB_N_KEY_KINDS
} GbKeyKind;

typedef struct GbStackKeys GbStackKeys;

GbStackKeys *gb_stack_keys_new (GbStackTable *table);
void gb_stack_keys_free (GbStackKeys *keys);

/* Fetches into the processor's cache what @entry will need, if it is a reference or a definition. */
void gb_stack_keys_anticipate (const GbStackKeys *keys, const GbEtlEntry *entry);
/* Returns a placeholder half, which the key's next definition fills in. @pid is that of the context's
 * process. */
GbHalf gb_stack_keys_refer (GbStackKeys *keys, guint64 key, GbKeyKind kind, guint32 pid,
                            const GbCodeContext *context);
/* With @stays_cached, as in a rundown, the definition also serves later uses that get no other. The
 * addresses must stay valid until gb_stack_table_flush(). */
void gb_stack_keys_define (GbStackKeys *keys, guint64 key, const GbFrames *frames, gboolean stays_cached);
/* Returns the number of keys that were used and never defined. */
guint64 gb_stack_keys_finish (GbStackKeys *keys);
