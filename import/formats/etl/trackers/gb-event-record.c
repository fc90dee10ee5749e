#include "import/formats/etl/trackers/gb-event-record.h"

#include "import/events/gb-kernel-classes.h"

#define OPCODE_IMAGE_LOAD 10
#define ITEM_ALIGNMENT 8

enum
{
  EVENT_HAS_ITEMS = 0x01,
  EVENT_IS_STRING = 0x04,
  /* A trace that was logged again has these two under event headers. */
  EVENT_IS_MESSAGE = 0x08,
  EVENT_IS_CLASSIC = 0x100,
  EVENT_POINTER_32 = 0x20,
  EVENT_POINTER_64 = 0x40,
};

enum
{
  MESSAGE_SEQUENCE = 0x01,
  MESSAGE_GUID = 0x02,
  MESSAGE_COMPONENT = 0x04,
};

typedef enum
{
  ITEM_RELATED_ACTIVITY = 1,
  ITEM_SID = 2,
  ITEM_STACK_32 = 5,
  ITEM_STACK_64 = 6,
  ITEM_SCHEMA = 11,
  ITEM_TRAITS = 12,
  ITEM_STACK_KEY_32 = 17,
  ITEM_STACK_KEY_64 = 18,
} ItemKind;

static gboolean
add_stack (GbEventRecord *event, ItemKind kind, GbCursor data)
{
  GbEventStack stack = {
    .match_id = gb_cursor_u64 (&data),
    .is_key = kind == ITEM_STACK_KEY_32 || kind == ITEM_STACK_KEY_64,
    .pointer_size = kind == ITEM_STACK_32 || kind == ITEM_STACK_KEY_32 ? 4 : 8,
  };

  if (stack.is_key)
    stack.key = gb_cursor_pointer (&data, stack.pointer_size);
  else
    {
      stack.addresses = data.data;
      stack.n_addresses = data.size / stack.pointer_size;
    }
  if (!data.overrun && event->n_stacks < GB_EVENT_MAX_STACKS)
    event->stacks[event->n_stacks++] = stack;
  return !data.overrun;
}

static gboolean
add_item (GbEventRecord *event, ItemKind kind, GbCursor data)
{
  switch (kind)
    {
    case ITEM_RELATED_ACTIVITY:
      if (data.size < sizeof (GbGuid))
        return FALSE;
      memcpy (&event->related_activity_id, data.data, sizeof (GbGuid));
      break;
    case ITEM_SID:
      event->sid = data.data;
      event->sid_size = data.size;
      break;
    case ITEM_SCHEMA:
      event->kind.style = GB_EVENT_TRACELOGGING;
      event->kind.metadata = data.data;
      event->kind.metadata_size = data.size;
      break;
    case ITEM_TRAITS:
      event->kind.traits = data.data;
      event->kind.traits_size = data.size;
      break;
    case ITEM_STACK_32:
    case ITEM_STACK_64:
    case ITEM_STACK_KEY_32:
    case ITEM_STACK_KEY_64:
      return add_stack (event, kind, data);
    default:
      break;
    }
  return TRUE;
}

static gboolean
take_items (GbEventRecord *event)
{
  for (gboolean more = TRUE; more;)
    {
      GbCursor rest = { event->payload, event->payload_size };
      const guint8 *header = gb_cursor_take (&rest, 8);
      const gsize size = header != NULL ? gb_read_u16 (header + 6) : 0;
      const guint8 *data = gb_cursor_take (&rest, size);

      if (header == NULL || data == NULL ||
          !add_item (event, gb_read_u16 (header + 2), (GbCursor){ data, size }))
        return FALSE;
      /* With no payload after it, the last item's padding may lie outside the record. */
      gb_cursor_take (&rest, MIN (-size % ITEM_ALIGNMENT, rest.size));
      event->payload = rest.data;
      event->payload_size = rest.size;
      more = gb_read_u16 (header + 4) & 1;
    }
  return TRUE;
}

static void
set_classic (GbEventKind *kind)
{
  kind->id = 0;
  kind->style = gb_kernel_class_find_group (&kind->provider, &kind->id) ? GB_EVENT_KERNEL : GB_EVENT_CLASSIC;
}

static gboolean
parse_event (const guint8 *header, GbEventRecord *event)
{
  const guint16 flags = gb_read_u16 (header + 4);
  GbEventKind *kind = &event->kind;

  memcpy (&kind->provider, header + 24, sizeof (GbGuid));
  memcpy (&event->activity_id, header + 64, sizeof (GbGuid));
  kind->id = gb_read_u16 (header + 40);
  kind->channel = header[43];
  kind->level = header[44];
  kind->task = gb_read_u16 (header + 46);
  kind->keyword = gb_read_u64 (header + 48);
  if (flags & (EVENT_POINTER_32 | EVENT_POINTER_64))
    kind->pointer_size = flags & EVENT_POINTER_32 ? 4 : 8;
  if (flags & EVENT_IS_MESSAGE)
    kind->style = GB_EVENT_WPP;
  else if (flags & EVENT_IS_CLASSIC)
    set_classic (kind);
  else
    kind->style = flags & EVENT_IS_STRING ? GB_EVENT_STRING : GB_EVENT_MANIFESTED;
  return !(flags & EVENT_HAS_ITEMS) || take_items (event);
}

static void
parse_message (const guint8 *header, GbEventKind *kind)
{
  const guint16 flags = gb_read_u16 (header + 6);

  kind->style = GB_EVENT_WPP;
  kind->id = gb_read_u16 (header + 4);
  /* A component number stands in the first part of the GUID. */
  memcpy (&kind->provider, header + (flags & MESSAGE_SEQUENCE ? 12 : 8),
          flags & MESSAGE_GUID        ? sizeof (GbGuid)
          : flags & MESSAGE_COMPONENT ? 4
                                      : 0);
}

gboolean
gb_event_record_parse (const GbRecord *record, GbEventRecord *event)
{
  GbEventKind *kind = &event->kind;

  /* Field by field: zeroing the whole takes longer than the rest. */
  *kind = (GbEventKind){ .version = record->version,
                         .opcode = record->opcode,
                         .pointer_size = record->pointer_size };
  event->activity_id = event->related_activity_id = (GbGuid){ 0 };
  event->sid = NULL;
  event->sid_size = 0;
  event->payload = record->payload.data;
  event->payload_size = record->payload.size;
  event->n_stacks = 0;
  switch (record->shape)
    {
    case GB_SHAPE_EVENT:
      return parse_event (record->header, event);
    case GB_SHAPE_MESSAGE:
      parse_message (record->header, kind);
      break;
    case GB_SHAPE_CLASSIC:
      memcpy (&kind->provider, record->header + 24, sizeof (GbGuid));
      kind->level = record->header[5];
      set_classic (kind);
      break;
    default:
      kind->style = GB_EVENT_KERNEL;
      kind->id = record->group == GB_GROUP_PROCESS && record->opcode == OPCODE_IMAGE_LOAD ? GB_GROUP_IMAGE
                                                                                          : record->group;
      kind->provider = gb_kernel_class_get (kind->id)->guid;
    }
  return TRUE;
}
