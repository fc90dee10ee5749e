#include "import/formats/etl/trackers/gb-stack-tracker.h"

#include "import/formats/etl/file/gb-stack-digest.h"
#include "import/formats/etl/trackers/gb-image-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "import/formats/etl/trackers/gb-stack-keys.h"
#include "model/base/gb-id-map.h"

#define N_RECENT 8
#define N_KNOWN MIN (4096, GB_CHUNK_ROWS)

typedef enum
{
  SIDE_KERNEL,
  SIDE_USER
} Side;

typedef struct
{
  GbStackSlot slot; /* no spool: unused */
  GArray *sharers;  /* further GbStackSlots; may be NULL */
  GbHalf halves[2];
  gboolean is_waiting;
  guint32 serial; /* orders the events of one tick */
} Event;

/* The fields that every event needs come first, so that they fill few cache lines. */
typedef struct
{
  gint64 last_kernel_ticks;
  guint8 next_recent;
  guint8 has_early;
  guint8 has_sharers;
  guint16 lacking[2]; /* for each side, a bit for each recent event without that half */
  /* The rows with a kernel half and no user half yet. */
  guint n_waiting;
  GbStackSlot first_waiting;
  GArray *more_waiting; /* may be NULL */
  /* The thread's last events. The extra slot keeps the last one in user mode, whose half may come many events
   * later. */
  gint64 recent_ticks[N_RECENT + 1];
  Event recent[N_RECENT + 1];
  /* A half that sorted ahead of its event: they have one timestamp, and its buffer comes first in the file.
   */
  struct
  {
    gint64 ticks;
    GbHalf half;
    gboolean expects_user_half;
  } early[2];
  guint64 last_match_id;
} Thread;

/* One stack record. Its half is interned only if a row wants it. */
typedef struct
{
  const GbClock *clock;
  guint32 cpu;
  gint64 logged_ticks;
  gint64 ticks; /* of its event */
  guint32 pid;
  guint32 tid;
  Side side;
  gboolean is_key;
  GbKeyKind key_kind;
  guint64 key;
  GbFrames frames;
  GbHalf half;
} Walk;

typedef struct
{
  guint64 key;
  Thread *thread;
} Known;

struct GbStackTracker
{
  GbEtwImport *etw;
  const GArray *epochs;
  GbIdMap thread_indices;
  GPtrArray *threads;
  GbStackKeys *keys;
  gboolean has_keys;
  Known known[N_KNOWN]; /* a cache */
  /* The two halves of a stack mostly come together, and have one owner. */
  struct
  {
    gint64 time_ns;
    guint64 ids;
    guint32 process;
  } witnessed;
  Thread *last_thread;
  Event *last_event;
  guint32 n_events;
};

static void
free_thread (gpointer data)
{
  Thread *thread = data;

  for (guint i = 0; i <= N_RECENT; i++)
    g_clear_pointer (&thread->recent[i].sharers, g_array_unref);
  g_clear_pointer (&thread->more_waiting, g_array_unref);
  g_free (thread);
}

GbStackTracker *
gb_stack_tracker_new (GbEtwImport *etw)
{
  GbStackTracker *tracker = g_new0 (GbStackTracker, 1);

  tracker->etw = etw;
  tracker->epochs = gb_image_tracker_get_epochs (etw->images);
  tracker->witnessed.time_ns = GB_NULL;
  tracker->threads = g_ptr_array_new_with_free_func (free_thread);
  tracker->keys = gb_stack_keys_new (etw->stack_table);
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

G_GNUC_NO_INLINE static Thread *
load_thread (GbStackTracker *tracker, guint64 key)
{
  guint32 *index = gb_id_map_slot (&tracker->thread_indices, key);

  if (*index == 0)
    {
      g_ptr_array_add (tracker->threads, g_new0 (Thread, 1));
      *index = tracker->threads->len;
    }
  return tracker->threads->pdata[*index - 1];
}

static inline Thread *
get_thread (GbStackTracker *tracker, guint32 tid, guint32 cpu)
{
  /* Every CPU has an idle thread 0 of its own. */
  const guint64 key = gb_id_pair (tid == GB_IDLE_ID || tid == GB_NO_ID ? cpu : 0, tid);
  Known *known = &tracker->known[(tid / 4 + (key >> 32)) % N_KNOWN];

  if (G_UNLIKELY (known->thread == NULL || known->key != key))
    *known = (Known){ key, load_thread (tracker, key) };
  return known->thread;
}

/* It does the same for any record, as a wrongly guessed branch costs more than a needless fetch. */
void
gb_stack_tracker_anticipate (const GbStackTracker *tracker, const GbEtlEntry *later, const GbEtlEntry *soon)
{
  enum
  {
    AT_STACK_TID = 12
  };
  const guint32 tid = gb_read_u32 (soon->lead + (soon->group == GB_GROUP_STACK) * (gsize) AT_STACK_TID);
  const Thread *known = tracker->known[tid / 4 % N_KNOWN].thread;
  const Thread *thread = known != NULL ? known : tracker->last_thread;

  gb_stack_table_anticipate (tracker->etw->stack_table, later->digest * (later->opcode == GB_OPCODE_STACK));
  if (tracker->has_keys)
    gb_stack_keys_anticipate (tracker->keys, later);
  if (thread != NULL)
    {
      __builtin_prefetch (thread);
      __builtin_prefetch (&thread->recent_ticks[N_RECENT / 2]);
    }
}

static inline void
add_waiting (Thread *thread, GbStackSlot slot)
{
  if (thread->n_waiting++ == 0)
    {
      thread->first_waiting = slot;
      return;
    }
  if (thread->more_waiting == NULL)
    thread->more_waiting = g_array_new (FALSE, FALSE, sizeof (GbStackSlot));
  g_array_set_size (thread->more_waiting, thread->n_waiting - 1);
  g_array_index (thread->more_waiting, GbStackSlot, thread->n_waiting - 2) = slot;
}

/* Returns the place of a new event of @thread, which holds the one that it replaces. */
static Event *
make_room (Thread *thread, gint64 ticks, gboolean in_user_mode)
{
  const guint place = in_user_mode ? N_RECENT : thread->next_recent++ % N_RECENT;

  thread->recent_ticks[place] = ticks;
  thread->lacking[SIDE_KERNEL] |= 1 << place;
  thread->lacking[SIDE_USER] |= 1 << place;
  return &thread->recent[place];
}

static void
fill_slot (GbStackSlot slot, Side side, GbHalf half)
{
  gb_spool_patch (slot.spool, slot.row,
                  slot.field_offset +
                    (side == SIDE_KERNEL ? offsetof (GbHalves, kernel) : offsetof (GbHalves, user)),
                  half);
}

static inline void
give_half (Thread *thread, Event *event, Side side, GbHalf half, gboolean expects_user_half)
{
  event->halves[side] = half;
  thread->lacking[side] &= ~(1 << (event - thread->recent));
  event->is_waiting = expects_user_half && event->halves[SIDE_USER] == GB_NO_HALF;
  for (guint i = 0; i <= (event->sharers != NULL ? event->sharers->len : 0); i++)
    {
      GbStackSlot slot = i == 0 ? event->slot : g_array_index (event->sharers, GbStackSlot, i - 1);

      fill_slot (slot, side, half);
      if (event->is_waiting)
        add_waiting (thread, slot);
    }
}

void
gb_stack_tracker_expect (GbStackTracker *tracker, const GbRecord *event, guint32 tid, gboolean in_user_mode,
                         GbStackSlot slot)
{
  Thread *thread = get_thread (tracker, tid, event->cpu);
  Event *recent = make_room (thread, event->ticks, in_user_mode);

  GArray *sharers = thread->has_sharers ? recent->sharers : NULL;

  *recent =
    (Event){ slot, sharers != NULL ? g_array_set_size (sharers, 0) : NULL, .serial = tracker->n_events++ };
  tracker->last_thread = thread;
  tracker->last_event = recent;
  if (in_user_mode)
    thread->n_waiting = 0;
  if (!thread->has_early)
    return;

  thread->has_early = event->ticks <= MAX (thread->early[SIDE_USER].ticks, thread->early[SIDE_KERNEL].ticks);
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

  tracker->last_thread->has_sharers = TRUE;
  if (event->sharers == NULL)
    event->sharers = g_array_new (FALSE, FALSE, sizeof (GbStackSlot));
  g_array_append_val (event->sharers, slot);
  for (int side = SIDE_KERNEL; side <= SIDE_USER; side++)
    if (event->halves[side] != GB_NO_HALF)
      fill_slot (slot, side, event->halves[side]);
  if (event->is_waiting)
    add_waiting (tracker->last_thread, slot);
}

void
gb_stack_tracker_stop_waiting (GbStackTracker *tracker, guint32 tid)
{
  guint32 index = gb_id_map_get (&tracker->thread_indices, tid);

  if (index != 0)
    ((Thread *) tracker->threads->pdata[index - 1])->n_waiting = 0;
}

static inline void
read_frames (const GbStackTracker *tracker, const GbRecord *record, GbFrames *frames)
{
  const GbImageTracker *images = tracker->etw->images;
  const gsize size = record->pointer_size;

  frames->addresses = record->payload.data;
  frames->n_frames = size == 8 ? record->payload.size / 8 : record->payload.size / 4;
  frames->pointer_size = size;
  frames->digest = record->digest;
  frames->has_owner = record->opcode == GB_OPCODE_STACK && record->digest != GB_NO_DIGEST;
  frames->starts_in_kernel = frames->reaches_user_mode = FALSE;
  if (frames->n_frames == 0)
    return;
  if (size == 8)
    {
      const GbStackEnds ends = record->stack_ends != 0
                                 ? record->stack_ends
                                 : gb_stack_digest_ends (frames->addresses, frames->n_frames);

      frames->starts_in_kernel = (ends & GB_ENDS_LEAF_IN_KERNEL) != 0;
      frames->reaches_user_mode = !frames->starts_in_kernel || (ends & GB_ENDS_ROOT_IN_USER_MODE) != 0;
      return;
    }

  const guint32 root = gb_read_u32 (frames->addresses + (frames->n_frames - 1) * size);

  frames->starts_in_kernel = gb_image_tracker_is_kernel (images, gb_read_u32 (frames->addresses), size);
  frames->reaches_user_mode =
    !frames->starts_in_kernel || (root != 0 && !gb_image_tracker_is_kernel (images, root, size));
}

/* Of the stack's event. */
static inline gint64
find_time (const Walk *walk)
{
  return gb_clock_to_ns (walk->clock,
                         gb_clock_accepts (walk->clock, walk->ticks) ? walk->ticks : walk->logged_ticks);
}

static inline GbHalf
get_half (GbStackTracker *tracker, Walk *walk)
{
  const GbEtwImport *etw = tracker->etw;

  if (walk->half != GB_NO_HALF)
    return walk->half;

  const gint64 time_ns = find_time (walk);

  if (tracker->witnessed.time_ns != time_ns || tracker->witnessed.ids != gb_id_pair (walk->pid, walk->tid))
    {
      tracker->witnessed.time_ns = time_ns;
      tracker->witnessed.ids = gb_id_pair (walk->pid, walk->tid);
      tracker->witnessed.process =
        gb_process_tracker_link_thread (etw->processes, walk->pid, walk->tid, time_ns);
    }

  const guint32 process = tracker->witnessed.process;
  GbCodeContext context = { process, gb_epochs_get (tracker->epochs, process),
                            gb_epochs_get (tracker->epochs, GB_NO_ID), time_ns };

  walk->half = walk->is_key
                 ? gb_stack_keys_refer (tracker->keys, walk->key, walk->key_kind, walk->pid, &context)
                 : gb_stack_table_intern (etw->stack_table, &walk->frames, &context);
  return walk->half;
}

static gboolean
is_newer (const Event *event, const Event *other)
{
  return other == NULL || (gint32) (event->serial - other->serial) > 0;
}

static gboolean
is_wanted_at (const Thread *thread, guint place, const Walk *walk)
{
  return (thread->lacking[walk->side] >> place & 1) != 0 && thread->recent_ticks[place] == walk->ticks;
}

/* A stack follows its event, and many events have none. So of several with one timestamp, the newest that
 * lacks this half gets it. */
static inline Event *
find_event (Thread *thread, const Walk *walk)
{
  Event *found = NULL;

  for (guint age = 1; age <= N_RECENT && found == NULL; age++)
    {
      const guint place = (thread->next_recent - age) % N_RECENT;

      if (is_wanted_at (thread, place, walk))
        found = &thread->recent[place];
    }
  if (is_wanted_at (thread, N_RECENT, walk) &&
      (found == NULL || (walk->side == SIDE_USER && is_newer (&thread->recent[N_RECENT], found))))
    return &thread->recent[N_RECENT];
  return found;
}

static void
name_thread (const GbStackTracker *tracker, const Event *event, const Walk *walk, gint64 time_ns)
{
  const guint32 thread = gb_process_tracker_thread_at (tracker->etw->processes, walk->tid, time_ns);

  for (guint i = 0; i <= (event->sharers != NULL ? event->sharers->len : 0); i++)
    {
      GbStackSlot slot = i == 0 ? event->slot : g_array_index (event->sharers, GbStackSlot, i - 1);

      if (slot.thread_offset != 0)
        gb_spool_patch (slot.spool, slot.row, slot.thread_offset, thread);
    }
}

/* Moves to @thread an event that named no thread, if it is newer than the thread's @own event. */
static Event *
adopt_event (GbStackTracker *tracker, Thread *thread, Event *own, const Walk *walk)
{
  Thread *nobody = get_thread (tracker, GB_NO_ID, walk->cpu);

  if (own != NULL && nobody->recent_ticks[(nobody->next_recent - 1u) % N_RECENT] != walk->ticks)
    return own;

  Event *orphan = find_event (nobody, walk);

  if (orphan == NULL || walk->tid == GB_NO_ID || !is_newer (orphan, own))
    return own;
  name_thread (tracker, orphan, walk, find_time (walk));

  Event *event = make_room (thread, walk->ticks, FALSE);

  GArray *spare = event->sharers;

  *event = *orphan;
  *orphan = (Event){ .sharers = spare };
  thread->has_sharers = nobody->has_sharers = thread->has_sharers || nobody->has_sharers;
  for (int side = SIDE_KERNEL; side <= SIDE_USER; side++)
    {
      nobody->lacking[side] &= ~(1 << (orphan - nobody->recent));
      thread->lacking[side] &= ~((event->halves[side] != GB_NO_HALF) << (event - thread->recent));
    }
  if (tracker->last_event == orphan)
    {
      tracker->last_thread = thread;
      tracker->last_event = event;
    }
  return event;
}

static void
join (GbStackTracker *tracker, Walk *walk)
{
  Thread *thread = get_thread (tracker, walk->tid, walk->cpu);
  Event *event = find_event (thread, walk);
  gboolean expects_user_half = walk->side == SIDE_KERNEL && !walk->frames.reaches_user_mode &&
                               walk->tid != GB_IDLE_ID && walk->pid != GB_IDLE_ID &&
                               walk->pid != GB_SYSTEM_PROCESS_ID;

  if (event == NULL || walk->side == SIDE_KERNEL)
    event = adopt_event (tracker, thread, event, walk);
  if (event != NULL)
    give_half (thread, event, walk->side, get_half (tracker, walk), expects_user_half);
  else if (walk->ticks == walk->logged_ticks)
    {
      thread->has_early = TRUE;
      thread->early[walk->side].ticks = walk->ticks;
      thread->early[walk->side].half = get_half (tracker, walk);
      thread->early[walk->side].expects_user_half = expects_user_half;
    }

  if (walk->side == SIDE_KERNEL)
    {
      thread->last_kernel_ticks = walk->ticks;
      return;
    }
  /* If no kernel half came since this half's event, the event was in user mode, and the half does not belong
   * to the rows that are waiting. */
  if (thread->last_kernel_ticks >= walk->ticks)
    for (guint i = 0; i < thread->n_waiting; i++)
      fill_slot (i == 0 ? thread->first_waiting : g_array_index (thread->more_waiting, GbStackSlot, i - 1),
                 SIDE_USER, get_half (tracker, walk));
  thread->n_waiting = 0;
}

void
gb_stack_tracker_add_walk (GbStackTracker *tracker, const GbEtlRecordRef *ref)
{
  const GbEtlEntry *entry = ref->entry;
  const gboolean is_key = entry->opcode != GB_OPCODE_STACK;
  GbRecord record; /* only inline functions get its address, so that what is not used is not read */
  Walk walk;

  gb_etl_record_ref_read (ref, &record);
  if (G_UNLIKELY (record.payload.size < GB_STACK_HEAD_BYTES + (is_key ? (gsize) record.pointer_size : 0)))
    {
      gb_etw_import_note (tracker->etw, GB_DEFECT_SHORT_PAYLOAD, &record);
      return;
    }

  const guint8 *fields = gb_record_take_lead (&record, GB_STACK_HEAD_BYTES);

  /* Field by field: zeroing the whole would take longer than the rest. */
  walk.clock = ref->buffer->clock;
  walk.cpu = record.cpu;
  walk.logged_ticks = record.ticks;
  walk.ticks = (gint64) gb_read_u64 (fields);
  walk.pid = gb_read_u32 (fields + 8);
  walk.tid = gb_read_u32 (fields + 12);
  walk.is_key = is_key;
  tracker->has_keys |= is_key;
  walk.half = GB_NO_HALF;
  walk.key = record.digest;
  if (is_key)
    walk.frames = (GbFrames){ 0 };
  else
    read_frames (tracker, &record, &walk.frames);
  walk.side =
    record.opcode == GB_OPCODE_STACK_KERNEL_KEY || walk.frames.starts_in_kernel ? SIDE_KERNEL : SIDE_USER;
  walk.key_kind = walk.side == SIDE_KERNEL ? GB_KEY_KERNEL : GB_KEY_USER;
  if (is_key || walk.frames.n_frames > 0)
    join (tracker, &walk);
}

void
gb_stack_tracker_add_definition (GbStackTracker *tracker, GbRecord *record)
{
  if (record->opcode != GB_OPCODE_STACK_KEY_EVICTED && record->opcode != GB_OPCODE_STACK_KEY_RUNDOWN)
    return;

  const guint8 *key = gb_record_take_lead (record, record->pointer_size);
  GbFrames frames = { 0 };

  read_frames (tracker, record, &frames);
  if (frames.n_frames > 0)
    gb_stack_keys_define (tracker->keys, gb_read_pointer (key, record->pointer_size), &frames,
                          record->opcode == GB_OPCODE_STACK_KEY_RUNDOWN);
}

void
gb_stack_tracker_add_item (GbStackTracker *tracker, const GbRecord *record, gint64 ticks,
                           const GbEventStack *item)
{
  GbRecord addresses = { .pointer_size = item->pointer_size,
                         .payload = { item->addresses, (gsize) item->n_addresses * item->pointer_size } };
  Walk walk = { gb_etw_import_get_clock (tracker->etw, record),
                record->cpu,
                record->ticks,
                ticks,
                record->process_id,
                record->thread_id,
                SIDE_USER,
                item->is_key,
                GB_KEY_EITHER,
                item->key };
  Thread *thread = get_thread (tracker, walk.tid, record->cpu);

  if (!item->is_key && item->n_addresses == 0)
    return;
  if (!item->is_key)
    read_frames (tracker, &addresses, &walk.frames);
  /* A key does not tell its side, but of two halves with one match id the kernel's comes first. */
  if (walk.frames.starts_in_kernel ||
      (item->is_key && item->match_id != 0 && item->match_id != thread->last_match_id))
    walk.side = SIDE_KERNEL;
  /* A user half with a match id comes on a later event, and completes the kernel halves before it. */
  else if (item->match_id != 0)
    walk.ticks = thread->last_kernel_ticks;
  if (item->match_id != 0)
    thread->last_match_id = item->match_id;
  join (tracker, &walk);
}

void
gb_stack_tracker_finish (GbStackTracker *tracker)
{
  gb_defect_counts_add_unplaced (tracker->etw->builder->defect_counts, GB_DEFECT_UNDEFINED_STACK_KEY,
                                 gb_stack_keys_finish (tracker->keys));
}
