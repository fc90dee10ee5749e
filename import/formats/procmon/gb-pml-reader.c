/* An event is a head of 52 bytes, its stack and its request. Its reply, a 16-bit size and the bytes, mostly
 * follows at once, but may lie between later events. An entry of the index is an offset of 40 bits. */
#include "import/formats/procmon/gb-pml-reader.h"

#include "import/core/gb-file-window.h"

#define HEAD_BYTES 52

/* Well past what Process Monitor writes; they tell an event from other bytes. */
#define MAX_OPERATION 255
#define MAX_FRAMES 1024
#define MAX_REQUEST_BYTES (1 << 20)
#define MAX_DURATION_TICKS (GB_PML_TICKS_PER_S * 86400 * 365)
/* A longer step in time is believed only if the next event agrees. */
#define USUAL_STEP_TICKS (GB_PML_TICKS_PER_S * 60)
#define LONGEST_LONE_STEP_TICKS (GB_PML_TICKS_PER_S * 86400 * 7)

typedef struct
{
  guint64 offset;
  guint32 process_index;
  guint32 tid;
  guint32 event_class;
  guint16 operation;
  guint64 duration_ticks;
  gint64 ticks;
  guint32 status;
  guint32 stack_bytes;
  guint32 request_bytes;
  guint32 reply_offset; /* from the event's; 0 for none */
} Head;

struct GbPmlReader
{
  const GbPmlLog *log;
  GCancellable *cancellable;
  gboolean counts_defects;
  GbFileWindow events;
  GbFileWindow index;
  GbFileWindow far_replies;

  gboolean has_index;
  guint32 next_entry;
  guint64 next_offset; /* after the last event */
  guint64 end_offset;
  GbIdMap awaited_replies; /* offset -> size of replies to skip when there is no index */
  guint64 budget_bytes;    /* an index could name one large event over and over */

  gint64 zero_ticks;
  gint64 previous_ticks;
};

static void
note (const GbPmlReader *reader, GbDefectKind kind, guint64 offset)
{
  if (reader->counts_defects)
    gb_pml_log_note (reader->log, kind, 1, offset,
                     (reader->previous_ticks - reader->zero_ticks) * GB_PML_TICK_NS);
}

static guint32
get_size (const Head *head)
{
  return HEAD_BYTES + head->stack_bytes + head->request_bytes;
}

static gboolean
read_head (GbPmlReader *reader, guint64 offset, Head *head)
{
  const GbCursor bytes = gb_file_window_get (&reader->events, offset, HEAD_BYTES);
  const guint8 *at = bytes.data;

  if (bytes.overrun || offset < GB_PML_HEADER_BYTES)
    return FALSE;
  *head = (Head){ offset,
                  gb_read_u32 (at),
                  gb_read_u32 (at + 0x4),
                  gb_read_u32 (at + 0x8),
                  gb_read_u16 (at + 0xc),
                  gb_read_u64 (at + 0x14),
                  (gint64) gb_read_u64 (at + 0x1c),
                  gb_read_u32 (at + 0x24),
                  gb_read_u16 (at + 0x28) * reader->log->pointer_size,
                  gb_read_u32 (at + 0x2c),
                  gb_read_u32 (at + 0x30) };
  return head->event_class >= GB_PML_PROCESS && head->event_class <= GB_PML_NETWORK &&
         head->operation <= MAX_OPERATION && head->stack_bytes <= MAX_FRAMES * reader->log->pointer_size &&
         head->request_bytes <= MAX_REQUEST_BYTES && offset + get_size (head) <= reader->end_offset;
}

/* With no index to confirm that an event starts here, the checks are stricter. */
static gboolean
recognise_head (GbPmlReader *reader, guint64 offset, Head *head)
{
  return read_head (reader, offset, head) && gb_pml_is_date (head->ticks) &&
         (head->reply_offset == 0 || head->reply_offset >= get_size (head)) &&
         (reader->previous_ticks == 0 || offset == reader->next_offset ||
          ABS (head->ticks - reader->previous_ticks) < LONGEST_LONE_STEP_TICKS);
}

static guint64
read_entry (GbPmlReader *reader, guint64 entry)
{
  GbCursor bytes = gb_file_window_get (
    &reader->index, reader->log->index_offset + entry * GB_PML_INDEX_ENTRY_BYTES, GB_PML_INDEX_ENTRY_BYTES);
  guint32 low = gb_cursor_u32 (&bytes);

  return gb_id_pair (gb_cursor_u8 (&bytes), low);
}

static gboolean
is_stopped (const GbPmlReader *reader)
{
  return reader->events.error != NULL || reader->index.error != NULL ||
         g_cancellable_is_cancelled (reader->cancellable);
}

static gboolean
find_by_index (GbPmlReader *reader, Head *head)
{
  while (reader->next_entry < reader->log->n_events && !is_stopped (reader))
    {
      guint64 offset = read_entry (reader, reader->next_entry++);

      if (read_head (reader, offset, head) && get_size (head) <= reader->budget_bytes)
        return TRUE;
      note (reader, GB_DEFECT_BAD_LOG_EVENT, MIN (offset, reader->end_offset));
      /* If only the index entry is damaged, the event can be found right after the previous one. */
      if (recognise_head (reader, reader->next_offset, head) && get_size (head) <= reader->budget_bytes &&
          reader->next_offset != read_entry (reader, reader->next_entry))
        return TRUE;
    }
  return FALSE;
}

static gboolean
find_by_search (GbPmlReader *reader, Head *head)
{
  for (guint32 size; (size = gb_id_map_take (&reader->awaited_replies, reader->next_offset)) != 0;)
    reader->next_offset += size;
  for (guint64 offset = reader->next_offset; offset + HEAD_BYTES <= reader->end_offset; offset++)
    if (recognise_head (reader, offset, head))
      {
        if (offset > reader->next_offset)
          note (reader, GB_DEFECT_BAD_LOG_EVENT, reader->next_offset);
        return TRUE;
      }
    else if (offset % 4096 == 0 && is_stopped (reader))
      break;
  return FALSE;
}

/* The reply with its size before it; empty if there is none, or it is not in the file. */
static GbCursor
read_reply (GbPmlReader *reader, const Head *head, GbFileWindow *window)
{
  guint64 offset = head->offset + head->reply_offset;
  GbCursor size = gb_file_window_get (window, offset, 2);
  gsize n_bytes = 2 + gb_cursor_u16 (&size);

  if (head->reply_offset < get_size (head) || offset + n_bytes > reader->end_offset ||
      get_size (head) + n_bytes > reader->budget_bytes)
    return (GbCursor){ 0 };
  return gb_file_window_get (window, offset, n_bytes);
}

/* Reads the bytes of the next event into @event. */
static gboolean
advance (GbPmlReader *reader, Head *head, GbPmlEvent *event)
{
  if (is_stopped (reader) || !(reader->has_index ? find_by_index : find_by_search) (reader, head))
    return FALSE;

  gboolean is_adjacent = head->reply_offset == get_size (head);
  GbCursor reply = head->reply_offset == 0
                     ? (GbCursor){ 0 }
                     : read_reply (reader, head, is_adjacent ? &reader->events : &reader->far_replies);
  gsize size = get_size (head) + (is_adjacent ? reply.size : 0);
  GbCursor bytes = gb_file_window_get (&reader->events, head->offset, size);

  if (bytes.overrun)
    return FALSE;
  if (head->reply_offset != 0 && reply.size == 0 && reader->has_index)
    note (reader, GB_DEFECT_BAD_LOG_DETAIL, head->offset);
  if (!is_adjacent && reply.size > 0 && !reader->has_index)
    *gb_id_map_slot (&reader->awaited_replies, head->offset + head->reply_offset) = reply.size;
  reader->next_offset = head->offset + size;
  reader->budget_bytes -= MIN (reader->budget_bytes, get_size (head) + reply.size);
  event->stack = (GbCursor){ bytes.data + HEAD_BYTES, head->stack_bytes };
  event->request = (GbCursor){ event->stack.data + head->stack_bytes, head->request_bytes };
  event->reply = reply.size == 0 ? (GbCursor){ 0 }
                                 : (GbCursor){ (is_adjacent ? bytes.data + get_size (head) : reply.data) + 2,
                                               reply.size - 2 };
  return TRUE;
}

/* 0 if it cannot be told. It leaves the bytes of the current event alone. */
static gint64
peek_at_next_ticks (GbPmlReader *reader)
{
  guint64 offset = reader->has_index ? read_entry (reader, reader->next_entry) : reader->next_offset;
  GbCursor bytes = gb_file_window_get (&reader->index, offset + 0x1c, sizeof (guint64));
  gint64 ticks = (gint64) gb_cursor_u64 (&bytes);

  return gb_pml_is_date (ticks) && offset + HEAD_BYTES <= reader->end_offset ? ticks : 0;
}

static gboolean
is_possible_time (GbPmlReader *reader, gint64 ticks)
{
  if (!gb_pml_is_date (ticks) || ABS (ticks - reader->zero_ticks) > GB_TIME_LIMIT / GB_PML_TICK_NS / 4 * 3)
    return FALSE;

  gint64 step = ABS (ticks - reader->previous_ticks);
  gint64 next = step > USUAL_STEP_TICKS ? peek_at_next_ticks (reader) : ticks;

  return next == 0 ? step < LONGEST_LONE_STEP_TICKS
                   : ABS (next - ticks) <= ABS (next - reader->previous_ticks);
}

gboolean
gb_pml_reader_next (GbPmlReader *reader, GbPmlEvent *event)
{
  Head head;

  if (!advance (reader, &head, event))
    return FALSE;

  gboolean is_pending = head.status == GB_PML_STATUS_PENDING;

  if (!is_possible_time (reader, head.ticks))
    note (reader, GB_DEFECT_BAD_TIME, head.offset);
  else
    {
      if (head.ticks < reader->previous_ticks)
        note (reader, GB_DEFECT_TIME_INVERSION, head.offset);
      reader->previous_ticks = head.ticks;
    }
  if (!is_pending && head.duration_ticks > MAX_DURATION_TICKS)
    note (reader, GB_DEFECT_BAD_LOG_DETAIL, head.offset);
  event->log = reader->log;
  event->file_offset = head.offset;
  event->process_index = head.process_index;
  event->tid = head.tid;
  event->event_class = head.event_class;
  event->operation = head.operation;
  event->status = head.status;
  event->time_ns = (reader->previous_ticks - reader->zero_ticks) * GB_PML_TICK_NS;
  event->duration_ns = is_pending || head.duration_ticks > MAX_DURATION_TICKS
                         ? GB_NULL
                         : (gint64) head.duration_ticks * GB_PML_TICK_NS;
  return TRUE;
}

static GbPmlReader *
new_reader (const GbPmlLog *log, GCancellable *cancellable)
{
  const GbFile *file = log->input->file;
  guint64 file_bytes = gb_file_get_size (file);
  gboolean is_consistent = gb_pml_log_places_index (log);
  GbPmlReader reader = { log,
                         cancellable,
                         .events = { file },
                         .index = { file },
                         .far_replies = { file },
                         .has_index = is_consistent && log->processes_offset <= file_bytes,
                         .next_offset = GB_PML_HEADER_BYTES,
                         .end_offset = is_consistent ? log->index_offset : file_bytes,
                         .budget_bytes = 2 * file_bytes };

  return g_memdup2 (&reader, sizeof reader);
}

gint64
gb_pml_find_first_ticks (const GbPmlLog *log, GCancellable *cancellable)
{
  g_autoptr (GbPmlReader) reader = new_reader (log, cancellable);
  gint64 ticks[3] = { 0 };
  GbPmlEvent event;
  Head head;

  for (gsize n_found = 0; n_found < G_N_ELEMENTS (ticks) && advance (reader, &head, &event);)
    if (gb_pml_is_date (head.ticks))
      ticks[n_found++] = head.ticks;

  gboolean is_apart = ticks[0] > ticks[1] + USUAL_STEP_TICKS || ticks[0] < ticks[1] - LONGEST_LONE_STEP_TICKS;

  return is_apart && ticks[2] != 0 && ABS (ticks[2] - ticks[1]) < ABS (ticks[2] - ticks[0]) ? ticks[1]
                                                                                            : ticks[0];
}

GbPmlReader *
gb_pml_reader_new (const GbPmlLog *log, gint64 zero_ticks, GCancellable *cancellable)
{
  GbPmlReader *reader = new_reader (log, cancellable);

  reader->counts_defects = TRUE;
  reader->zero_ticks = zero_ticks;
  reader->previous_ticks = log->first_ticks != 0 ? log->first_ticks : zero_ticks;
  return reader;
}

void
gb_pml_reader_free (GbPmlReader *reader)
{
  gb_file_window_clear (&reader->events);
  gb_file_window_clear (&reader->index);
  gb_file_window_clear (&reader->far_replies);
  gb_id_map_clear (&reader->awaited_replies);
  g_free (reader);
}

gboolean
gb_pml_reader_check (const GbPmlReader *reader, GError **error)
{
  return !g_cancellable_set_error_if_cancelled (reader->cancellable, error) &&
         gb_file_window_check (&reader->events, error) && gb_file_window_check (&reader->index, error) &&
         gb_file_window_check (&reader->far_replies, error);
}

double
gb_pml_reader_get_progress (const GbPmlReader *reader)
{
  return reader->has_index ? (double) reader->next_entry / MAX (reader->log->n_events, 1)
                           : (double) reader->next_offset / (double) reader->end_offset;
}
