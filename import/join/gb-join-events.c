/* Finds the events that two files both hold, as a trace and an event log may. Two are the same if they have
 * one provider, id, thread and time. Both tables are in time order, so they are read side by side. */
#include "import/join/gb-join-private.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-sort.h"
#include "model/trace/gb-events.h"

/* An event log cuts its times to this. */
#define TICK_NS 100

enum
{
  TIME,
  KIND,
  THREAD,
  BODY,
  N_COLUMNS
};

typedef struct
{
  guint64 key;
  guint32 row;
  guint32 kind;
} Event;

typedef struct
{
  const GbJoinPart *part;
  GbInt128 zero_ns;
  GCancellable *cancellable;
  gboolean compares_payloads;
  GArray *kind_keys;
  gint64 *thread_ids;
  const GbChunk *chunk; /* NULL before the first */
  guint32 row;
  gint64 *cells[N_COLUMNS];
  GbBodyReader bodies;
  GArray *events; /* of the tick at hand */
} Cursor;

static guint64
identify_kind (const GbKnownKind *known)
{
  const GbEventKind *kind = known->kind;
  const guint64 key =
    gb_hash (&kind->provider, sizeof kind->provider, kind->id | (guint64) kind->opcode << 16);
  const char *name = gb_guid_is_zero (&kind->provider)                       ? known->provider
                     : kind->style == GB_EVENT_TRACELOGGING && kind->id == 0 ? known->schema->event_name
                                                                             : "";

  return gb_hash (name, strlen (name), key);
}

static void
init_cursor (Cursor *cursor, const GbJoin *join, const GbJoinPart *part, GbInt128 zero_ns)
{
  const GbKnownKind *known;

  *cursor = (Cursor){ part,
                      zero_ns,
                      join->builder->options->cancellable,
                      .kind_keys = g_array_new (FALSE, FALSE, sizeof (guint64)),
                      .bodies = { part->store },
                      .events = g_array_new (FALSE, FALSE, sizeof (Event)) };
  while ((known = gb_events_get_kind (gb_trace_get_events (part->trace), cursor->kind_keys->len)) != NULL)
    g_array_append_vals (cursor->kind_keys, &(guint64){ identify_kind (known) }, 1);
  for (guint i = 0; i < N_COLUMNS; i++)
    cursor->cells[i] = g_new (gint64, GB_CHUNK_ROWS);
}

static void
clear_cursor (Cursor *cursor)
{
  g_array_unref (cursor->kind_keys);
  g_array_unref (cursor->events);
  g_free (cursor->thread_ids);
  gb_body_reader_clear (&cursor->bodies);
  for (guint i = 0; i < N_COLUMNS; i++)
    g_free (cursor->cells[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cursor, clear_cursor)

/* Reads the chunk of the row at hand. FALSE at the end, and if that fails. */
static gboolean
has_event (Cursor *cursor, GError **error)
{
  static const char *const columns[N_COLUMNS] = { "time", "kind", "thread", "body" };
  GbStore *store = cursor->part->store;

  if (cursor->chunk != NULL && cursor->row < cursor->chunk->first_row + cursor->chunk->n_rows)
    return *error == NULL;
  if (*error != NULL || cursor->row >= gb_store_count_rows (store, GB_EVENT_TABLE) ||
      g_cancellable_set_error_if_cancelled (cursor->cancellable, error))
    return FALSE;
  cursor->chunk =
    cursor->chunk != NULL ? cursor->chunk + 1 : gb_store_get_chunks (store, GB_EVENT_TABLE, &(guint){ 0 });
  for (guint i = 0; i < N_COLUMNS; i++)
    if (!gb_store_read_chunk (store, GB_EVENT_TABLE, columns[i], cursor->chunk, cursor->cells[i], error))
      return FALSE;
  return TRUE;
}

static gint64
get_cell (const Cursor *cursor, guint column)
{
  return cursor->cells[column][cursor->row - cursor->chunk->first_row];
}

static gint64
get_tick (const Cursor *cursor)
{
  return (gint64) ((cursor->zero_ns + get_cell (cursor, TIME)) / TICK_NS);
}

static int
compare_events (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const Event *) a)->key, ((const Event *) b)->key);
}

static void
read_tick (Cursor *cursor, gint64 tick, GError **error)
{
  g_array_set_size (cursor->events, 0);
  for (; has_event (cursor, error) && get_tick (cursor) == tick; cursor->row++)
    {
      const guint64 kind = get_cell (cursor, KIND);
      const guint64 thread = get_cell (cursor, THREAD);
      const gint64 tid = thread < cursor->part->info->n_threads ? cursor->thread_ids[thread] : GB_NULL;
      GbEventBody body = { .payload = (const guint8 *) "" };

      if (kind >= cursor->kind_keys->len ||
          (cursor->compares_payloads &&
           !gb_body_reader_read (&cursor->bodies, get_cell (cursor, BODY), &body, error)))
        continue;

      const guint64 key = gb_hash (&tid, sizeof tid, g_array_index (cursor->kind_keys, guint64, kind));

      g_array_append_vals (cursor->events,
                           &(Event){ gb_hash (body.payload, body.payload_size, key), cursor->row, kind }, 1);
    }
  g_array_sort (cursor->events, compare_events);
}

static void
leave_out (GbJoinPart *part, const Event *event)
{
  if (part->repeated_events == NULL)
    part->repeated_events = g_malloc0 (gb_store_count_rows (part->store, GB_EVENT_TABLE) / 8 + 1);
  if (gb_join_part_repeats_event (part, event->row))
    return;
  part->repeated_events[event->row / 8] |= 1U << event->row % 8;
  part->n_repeated_events++;
  ++*gb_id_map_slot (&part->repeats_by_kind, event->kind);
}

/* Each of @others stands for one of @own at most. */
static guint64
pair_events (const GArray *own, const GArray *others, GbJoinPart *yielding)
{
  guint64 n_pairs = 0;

  for (guint i = 0, j = 0; i < own->len && j < others->len;)
    {
      const int order = compare_events (&g_array_index (own, Event, i), &g_array_index (others, Event, j));

      if (order == 0 && yielding != NULL)
        leave_out (yielding, &g_array_index (own, Event, i));
      n_pairs += order == 0;
      i += order <= 0;
      j += order >= 0;
    }
  return n_pairs;
}

static gboolean
may_share_events (const Cursor *a, const Cursor *b)
{
  g_auto (GbIdMap) keys = { 0 };

  if (a->zero_ns + a->part->info->full.start_ns > b->zero_ns + b->part->info->full.end_ns + TICK_NS ||
      b->zero_ns + b->part->info->full.start_ns > a->zero_ns + a->part->info->full.end_ns + TICK_NS)
    return FALSE;
  for (guint i = 0; i < a->kind_keys->len; i++)
    *gb_id_map_slot (&keys, g_array_index (a->kind_keys, guint64, i)) = TRUE;
  for (guint i = 0; i < b->kind_keys->len; i++)
    if (gb_id_map_get (&keys, g_array_index (b->kind_keys, guint64, i)))
      return TRUE;
  return FALSE;
}

static gboolean
start_reading (Cursor *cursor, const Cursor *other, GError **error)
{
  /* Only one format stores a payload in one way. It tells apart the events that a coarse clock does not. */
  cursor->compares_payloads = g_str_equal (cursor->part->format, other->part->format);
  cursor->thread_ids =
    gb_trace_look_up_all (cursor->part->trace, GB_LOOKUP_THREAD_ID, cursor->part->info->n_threads, error);
  return *error == NULL;
}

/* Leaves them out of @yielding, which is the part of @own. With NULL, it stops at the first. */
static guint64
find_shared_events (Cursor *own, Cursor *other, GbJoinPart *yielding, GError **error)
{
  guint64 n_shared = 0;

  if (!may_share_events (own, other) || !start_reading (own, other, error) ||
      !start_reading (other, own, error))
    return 0;
  while ((yielding != NULL || n_shared == 0) && has_event (own, error) && has_event (other, error))
    {
      const gint64 tick = get_tick (own);
      const gint64 other_tick = get_tick (other);

      if (tick != other_tick)
        {
          (tick < other_tick ? own : other)->row++;
          continue;
        }
      read_tick (own, tick, error);
      read_tick (other, tick, error);
      n_shared += pair_events (own->events, other->events, yielding);
    }
  return n_shared;
}

gboolean
gb_join_parts_share_events (const GbJoin *join, const GbJoinPart *a, const GbJoinPart *b)
{
  g_autoptr (GError) error = NULL;
  g_auto (Cursor) first;
  g_auto (Cursor) second;

  init_cursor (&first, join, a, a->info->start_unix_ns);
  init_cursor (&second, join, b, b->info->start_unix_ns);
  /* A later step reads the same rows, and reports a fault. */
  return a->info->start_unix_ns != GB_NULL && b->info->start_unix_ns != GB_NULL &&
         find_shared_events (&first, &second, NULL, &error) > 0;
}

/* Stacks count most, and then the share of the events whose fields are known. One file keeps all that it
 * shares with another, as events are paired only within a file. */
static double
rate_events (const GbJoinPart *part)
{
  const GbKnownKind *known;
  double n_decoded = 0;
  double n_all = 0;

  for (gint64 id = 0; (known = gb_events_get_kind (gb_trace_get_events (part->trace), id)) != NULL; id++)
    if (known->kind->style != GB_EVENT_KERNEL)
      {
        n_all += (double) known->count;
        n_decoded += known->schema->source != GB_SCHEMA_MISSING ? (double) known->count : 0;
      }
  return 2 * (gb_store_count_rows (part->store, "stack") > 0) + (n_all > 0 ? n_decoded / n_all : 0);
}

static gboolean
leave_out_shared (const GbJoin *join, GbJoinPart *yielding, const GbJoinPart *kept, GError **error)
{
  /* The ticks are those of the wall clock. The limit keeps all times above 0. */
  const GbInt128 zero_ns = join->zero->start_unix_ns != GB_NULL ? join->zero->start_unix_ns : GB_TIME_LIMIT;
  GError *fault = NULL;
  g_auto (Cursor) own;
  g_auto (Cursor) other;

  init_cursor (&own, join, yielding, zero_ns + yielding->offset_ns);
  init_cursor (&other, join, kept, zero_ns + kept->offset_ns);
  find_shared_events (&own, &other, yielding, &fault);
  if (fault == NULL)
    return TRUE;
  g_propagate_error (error, fault);
  return FALSE;
}

gboolean
gb_join_find_repeated_events (GbJoin *join, GError **error)
{
  for (GbJoinPart *later = join->parts; later < join->parts + join->n_parts; later++)
    for (GbJoinPart *earlier = join->parts; earlier < later; earlier++)
      {
        if (earlier->computer != later->computer || earlier->is_copy || later->is_copy)
          continue;

        const gboolean is_better = rate_events (later) > rate_events (earlier);

        if (!leave_out_shared (join, is_better ? earlier : later, is_better ? later : earlier, error))
          return FALSE;
      }
  return TRUE;
}
