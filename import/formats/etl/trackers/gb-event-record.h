/* A record as an event: its kind, its payload and its extended items. All pointers are into the record. */
#pragma once

#include "import/formats/etl/file/gb-record.h"
#include "model/trace/gb-event.h"

#define GB_EVENT_MAX_STACKS 2

/* A whole stack or one half of it. Halves that were logged apart have the same match id, which is not 0. */
typedef struct
{
  guint64 match_id;
  gboolean is_key; /* then the addresses come later, in the kernel's record for that key */
  guint64 key;
  const guint8 *addresses; /* leaf first; for gb_read_pointer() */
  guint32 n_addresses;
  guint8 pointer_size;
} GbEventStack;

typedef struct
{
  GbEventKind kind;
  const guint8 *payload;
  gsize payload_size;
  GbGuid activity_id; /* these two are zero if there is none */
  GbGuid related_activity_id;
  const guint8 *sid; /* may be NULL */
  gsize sid_size;
  GbEventStack stacks[GB_EVENT_MAX_STACKS];
  guint n_stacks;
} GbEventRecord;

/* Allocates nothing. A classic header with a kernel class's GUID gives GB_EVENT_KERNEL, as the kernel's own
 * do. FALSE if an extended item is damaged: @event is still whole, with the bytes from that item on as its
 * payload. */
gboolean gb_event_record_parse (const GbRecord *record, GbEventRecord *event);
