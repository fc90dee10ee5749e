/* Joins stack records to the rows of their events.
 *
 * A stack names its event by timestamp and thread. Its kernel half follows at once; its user half is logged
 * when the thread next leaves the kernel, maybe seconds later, and then completes every kernel half of that
 * visit. Either may be a key into the kernel's stack cache, whose frames are logged when the key is evicted.
 */
#pragma once

#include "import/core/gb-spool.h"
#include "import/formats/etl/file/gb-stack-digest.h"
#include "import/formats/etl/trackers/gb-etw-import.h"
#include "import/formats/etl/trackers/gb-event-record.h"

/* Where a row keeps its GbHalves. */
typedef struct
{
  GbSpool *spool;
  guint64 row : 40;
  guint64 field_offset : 12;
  /* If the event names no thread: where the row takes the lifetime of the one that its stack names. Else 0.
   */
  guint64 thread_offset : 12;
} GbStackSlot;

GbStackTracker *gb_stack_tracker_new (GbEtwImport *etw);
void gb_stack_tracker_free (GbStackTracker *tracker);

/* Asks for the stack of @event, which happened on thread @tid, to be put in @slot. With GB_NO_ID, it takes
 * the stack that its CPU logs for its time. */
void gb_stack_tracker_expect (GbStackTracker *tracker, const GbRecord *event, guint32 tid,
                              gboolean in_user_mode, GbStackSlot slot);
/* Asks for the stack of the event that was last expected to be put in @slot too. */
void gb_stack_tracker_share (GbStackTracker *tracker, GbStackSlot slot);
/* The thread ended or began: its kernel halves that have no user half by now will get none. */
void gb_stack_tracker_stop_waiting (GbStackTracker *tracker, guint32 tid);

/* Fetches into the processor's cache the stack of a @later record, and the thread of one that comes @soon. */
void gb_stack_tracker_anticipate (const GbStackTracker *tracker, const GbEtlEntry *later,
                                  const GbEtlEntry *soon);
/* Whether it is the stack of an event, or its key. Most records are. */
static inline gboolean
gb_stack_tracker_is_walk (const GbEtlEntry *entry)
{
  return entry->group == GB_GROUP_STACK &&
         (entry->opcode == GB_OPCODE_STACK || entry->opcode == GB_OPCODE_STACK_KERNEL_KEY ||
          entry->opcode == GB_OPCODE_STACK_USER_KEY);
}

void gb_stack_tracker_add_walk (GbStackTracker *tracker, const GbEtlRecordRef *ref);
/* For any other record of GB_GROUP_STACK. */
void gb_stack_tracker_add_definition (GbStackTracker *tracker, GbRecord *record);
/* A stack that @record itself carries, for the event of its thread at @ticks. */
void gb_stack_tracker_add_item (GbStackTracker *tracker, const GbRecord *record, gint64 ticks,
                                const GbEventStack *item);
void gb_stack_tracker_finish (GbStackTracker *tracker);
