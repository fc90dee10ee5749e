#include "import/kernel/gb-stack-tracker.h"

#include "import/kernel/gb-image-tracker.h"
#include "import/kernel/gb-process-tracker.h"
#include "import/kernel/gb-stack-keys.h"
#include "model/base/gb-id-map.h"

enum
{
  OPCODE_STACK = 32,
  OPCODE_KEY_EVICTED = 35,
  OPCODE_KEY_RUNDOWN = 36,
  OPCODE_KERNEL_KEY = 37,
  OPCODE_USER_KEY = 38
};

#define N_RECENT 8

typedef enum
{
  SIDE_KERNEL,
  SIDE_USER
} Side;

typedef struct
{
  gint64 ticks;
  GbStackSlot slot; /* no spool: unused */
  GArray *sharers;  /* further GbStackSlots; may be NULL */
  GbHalf halves[2];
  gboolean is_waiting;
} Event;

typedef struct
{
  /* The thread's last events. One more place keeps the last in user mode, whose half may come many events
   * later. */
  Event recent[N_RECENT + 1];
  guint next_recent;
  GArray *waiting; /* GbStackSlots with a kernel half and no user half yet */
  gint64 last_kernel_ticks;
  /* A half that sorted ahead of its event: they have one timestamp, and its buffer comes first in the file.
   */
  struct
  {
    gint64 ticks;
    GbHalf half;
    gboolean expects_user_half;
  } early[2];
} Thread;

/* One stack record. Its half is interned only if a row wants it. */
typedef struct
{
  gint64 ticks;
  guint32 pid;
  guint32 tid;
  Side side;
  gboolean is_key;
  guint64 key;
  GbFrames frames;
  GbHalf half;
} Walk;

struct GbStackTracker
{
  GbKernel *kernel;
  GbIdMap thread_indices;
  GPtrArray *threads;
  GbStackKeys *keys;
  Thread *last_thread;
  Event *last_event;
};

static void
free_thread (gpointer data)
{
  Thread *thread = data;

  for (guint i = 0; i <= N_RECENT; i++)
    g_clear_pointer (&thread->recent[i].sharers, g_array_unref);
  g_array_unref (thread->waiting);
  g_free (thread);
}

GbStackTracker *
gb_stack_tracker_new (GbKernel *kernel)
{
  GbStackTracker *tracker = g_new0 (GbStackTracker, 1);

  tracker->kernel = kernel;
  tracker->threads = g_ptr_array_new_with_free_func (free_thread);
  tracker->keys = gb_stack_keys_new (kernel->stack_table);
  return tracker;
}

void
gb_stack_tracker_free (GbStackTracker *tracker)
{
  gb_stack_keys_free (tracker->keys);
  g_ptr_array_unref (tracker->threads);
  gb_id_map_clear (&tracker->thread_indices);
  g_free (tracker);
}

static Thread *
get_thread (GbStackTracker *tracker, guint32 tid, guint32 cpu)
{
  /* Every CPU has an idle thread 0 of its own. */
  guint32 *index = gb_id_map_slot (&tracker->thread_indices,
                                   gb_id_pair (tid == GB_IDLE_ID || tid == GB_NO_ID ? cpu : 0, tid));

  if (*index == 0)
    {
      Thread *thread = g_new0 (Thread, 1);

      thread->waiting = g_array_new (FALSE, FALSE, sizeof (GbStackSlot));
      g_ptr_array_add (tracker->threads, thread);
      *index = tracker->threads->len;
    }
  return tracker->threads->pdata[*index - 1];
}

static void
fill_slot (GbStackSlot slot, Side side, GbHalf half)
{
  gb_spool_patch (slot.spool, slot.row,
                  slot.field_offset +
                    (side == SIDE_KERNEL ? offsetof (GbHalves, kernel) : offsetof (GbHalves, user)),
                  half);
}

static void
give_half (Thread *thread, Event *event, Side side, GbHalf half, gboolean expects_user_half)
{
  event->halves[side] = half;
  event->is_waiting = expects_user_half && event->halves[SIDE_USER] == GB_NO_HALF;
  for (guint i = 0; i <= (event->sharers != NULL ? event->sharers->len : 0); i++)
    {
      GbStackSlot slot = i == 0 ? event->slot : g_array_index (event->sharers, GbStackSlot, i - 1);

      fill_slot (slot, side, half);
      if (event->is_waiting)
        g_array_append_val (thread->waiting, slot);
    }
}

void
gb_stack_tracker_expect (GbStackTracker *tracker, const GbRecord *event, guint32 tid, gboolean in_user_mode,
                         GbStackSlot slot)
{
  Thread *thread = get_thread (tracker, tid, event->cpu);
  Event *recent = &thread->recent[in_user_mode ? N_RECENT : thread->next_recent++ % N_RECENT];

  *recent = (Event){ event->ticks, slot, recent->sharers };
  if (recent->sharers != NULL)
    g_array_set_size (recent->sharers, 0);
  tracker->last_thread = thread;
  tracker->last_event = recent;
  if (in_user_mode)
    g_array_set_size (thread->waiting, 0);
  for (int side = SIDE_USER; side >= SIDE_KERNEL; side--)
    if (thread->early[side].half != GB_NO_HALF && thread->early[side].ticks == event->ticks)
      {
        give_half (thread, recent, side, thread->early[side].half, thread->early[side].expects_user_half);
        thread->early[side].half = GB_NO_HALF;
      }
}

void
gb_stack_tracker_share (GbStackTracker *tracker, GbStackSlot slot)
{
  Event *event = tracker->last_event;

  if (event->sharers == NULL)
    event->sharers = g_array_new (FALSE, FALSE, sizeof (GbStackSlot));
  g_array_append_val (event->sharers, slot);
  for (int side = SIDE_KERNEL; side <= SIDE_USER; side++)
    if (event->halves[side] != GB_NO_HALF)
      fill_slot (slot, side, event->halves[side]);
  if (event->is_waiting)
    g_array_append_val (tracker->last_thread->waiting, slot);
}

void
gb_stack_tracker_stop_waiting (GbStackTracker *tracker, guint32 tid)
{
  guint32 index = gb_id_map_get (&tracker->thread_indices, tid);

  if (index != 0)
    g_array_set_size (((Thread *) tracker->threads->pdata[index - 1])->waiting, 0);
}

static GbFrames
read_frames (const GbStackTracker *tracker, const GbRecord *record)
{
  const GbImageTracker *images = tracker->kernel->images;
  gsize size = record->pointer_size;
  GbFrames frames = { record->payload.data, record->payload.size / size, size };

  if (frames.n_frames > 0)
    {
      guint64 outermost = gb_read_pointer (frames.addresses + (frames.n_frames - 1) * size, size);

      frames.starts_in_kernel =
        gb_image_tracker_is_kernel (images, gb_read_pointer (frames.addresses, size), size);
      frames.reaches_user_mode =
        !frames.starts_in_kernel || (outermost != 0 && !gb_image_tracker_is_kernel (images, outermost, size));
    }
  return frames;
}

static GbHalf
get_half (GbStackTracker *tracker, Walk *walk, const GbRecord *record)
{
  const GbKernel *kernel = tracker->kernel;

  if (walk->half != GB_NO_HALF)
    return walk->half;

  const GbClock *clock = gb_kernel_get_clock (kernel, record);
  gint64 time_ns =
    gb_clock_accepts (clock, walk->ticks) ? gb_clock_to_ns (clock, walk->ticks) : record->time_ns;
  guint32 process = gb_process_tracker_witness (kernel->processes, walk->pid, walk->tid, time_ns);
  GbCodeContext context = { process, gb_image_tracker_get_epoch (kernel->images, process),
                            gb_image_tracker_get_epoch (kernel->images, GB_NO_ID), time_ns };

  walk->half = walk->is_key
                 ? gb_stack_keys_refer (tracker->keys, walk->key, walk->side == SIDE_KERNEL, &context)
                 : gb_stack_table_intern (kernel->stack_table, &walk->frames, &context);
  return walk->half;
}

/* Of several events with one timestamp, the oldest that lacks this half gets it. */
static Event *
find_event (Thread *thread, const Walk *walk)
{
  for (guint i = 0; i <= N_RECENT; i++)
    {
      Event *event = &thread->recent[i < N_RECENT ? (thread->next_recent + i) % N_RECENT : N_RECENT];

      if (event->ticks == walk->ticks && event->slot.spool != NULL && event->halves[walk->side] == GB_NO_HALF)
        return event;
    }
  return NULL;
}

/* Moves to @thread an event that did not know its own. */
static Event *
adopt_event (GbStackTracker *tracker, Thread *thread, const Walk *walk, guint32 cpu)
{
  Event *orphan = find_event (get_thread (tracker, GB_NO_ID, cpu), walk);

  if (orphan == NULL || walk->tid == GB_NO_ID)
    return NULL;

  Event *event = &thread->recent[thread->next_recent++ % N_RECENT];

  GArray *spare = event->sharers;

  *event = *orphan;
  *orphan = (Event){ .sharers = spare };
  if (tracker->last_event == orphan)
    {
      tracker->last_thread = thread;
      tracker->last_event = event;
    }
  return event;
}

static void
join (GbStackTracker *tracker, Walk *walk, const GbRecord *record)
{
  Thread *thread = get_thread (tracker, walk->tid, record->cpu);
  Event *event = find_event (thread, walk);
  gboolean expects_user_half = walk->side == SIDE_KERNEL && !walk->frames.reaches_user_mode &&
                               walk->tid != GB_IDLE_ID && walk->pid != GB_IDLE_ID &&
                               walk->pid != GB_SYSTEM_PROCESS_ID;

  if (event == NULL)
    event = adopt_event (tracker, thread, walk, record->cpu);
  if (event != NULL)
    give_half (thread, event, walk->side, get_half (tracker, walk, record), expects_user_half);
  else if (walk->ticks == record->ticks)
    {
      thread->early[walk->side].ticks = walk->ticks;
      thread->early[walk->side].half = get_half (tracker, walk, record);
      thread->early[walk->side].expects_user_half = expects_user_half;
    }

  if (walk->side == SIDE_KERNEL)
    {
      thread->last_kernel_ticks = walk->ticks;
      return;
    }
  /* With no kernel half since its event, that event was in user mode: earlier visits to the kernel were over.
   */
  if (thread->last_kernel_ticks >= walk->ticks)
    for (guint i = 0; i < thread->waiting->len; i++)
      fill_slot (g_array_index (thread->waiting, GbStackSlot, i), SIDE_USER,
                 get_half (tracker, walk, record));
  if (thread->waiting->len > 0)
    g_array_set_size (thread->waiting, 0);
}

static void
add_walk (GbStackTracker *tracker, GbRecord *record)
{
  Walk walk = { .is_key = record->opcode != OPCODE_STACK };

  walk.ticks = (gint64) gb_cursor_u64 (&record->payload);
  walk.pid = gb_cursor_u32 (&record->payload);
  walk.tid = gb_cursor_u32 (&record->payload);
  if (walk.is_key)
    walk.key = gb_cursor_pointer (&record->payload, record->pointer_size);
  else
    walk.frames = read_frames (tracker, record);
  walk.side = record->opcode == OPCODE_KERNEL_KEY || walk.frames.starts_in_kernel ? SIDE_KERNEL : SIDE_USER;
  if (!record->payload.overrun && (walk.is_key || walk.frames.n_frames > 0))
    join (tracker, &walk, record);
}

void
gb_stack_tracker_add (GbStackTracker *tracker, GbRecord *record)
{
  if (record->opcode == OPCODE_STACK || record->opcode == OPCODE_KERNEL_KEY ||
      record->opcode == OPCODE_USER_KEY)
    add_walk (tracker, record);
  else if (record->opcode == OPCODE_KEY_EVICTED || record->opcode == OPCODE_KEY_RUNDOWN)
    {
      guint64 key = gb_cursor_pointer (&record->payload, record->pointer_size);
      GbFrames frames = read_frames (tracker, record);

      if (frames.n_frames > 0)
        gb_stack_keys_define (tracker->keys, key, &frames, record->opcode == OPCODE_KEY_RUNDOWN);
    }
}

void
gb_stack_tracker_add_item (GbStackTracker *tracker, const GbRecord *record, gint64 ticks,
                           const GbEventStack *item)
{
  GbRecord addresses = { .pointer_size = item->pointer_size,
                         .payload = { item->addresses, (gsize) item->n_addresses * item->pointer_size } };
  Walk walk = { ticks, record->process_id, record->thread_id, SIDE_USER, item->is_key, item->key };

  if (!item->is_key && item->n_addresses == 0)
    return;
  if (!item->is_key)
    walk.frames = read_frames (tracker, &addresses);
  if (walk.frames.starts_in_kernel)
    walk.side = SIDE_KERNEL;
  /* A user half with a match id comes on a later event, and completes the kernel halves before it. */
  else if (item->match_id != 0)
    walk.ticks = get_thread (tracker, walk.tid, record->cpu)->last_kernel_ticks;
  join (tracker, &walk, record);
}

void
gb_stack_tracker_finish (GbStackTracker *tracker)
{
  gb_tally_add_unplaced (tracker->kernel->tally, GB_DEFECT_UNDEFINED_STACK_KEY,
                         gb_stack_keys_finish (tracker->keys));
}
