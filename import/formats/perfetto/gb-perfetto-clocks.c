#include "import/formats/perfetto/gb-perfetto-clocks.h"

#include "model/base/gb-id-map.h"
#include "model/store/gb-chunk.h"

#define FIRST_SEQUENCE_CLOCK 64
#define LAST_SEQUENCE_CLOCK 127

enum
{
  SNAPSHOT_CLOCK = 1,
  SNAPSHOT_PRIMARY = 2
};
enum
{
  CLOCK_ID = 1,
  CLOCK_TIMESTAMP,
  CLOCK_IS_INCREMENTAL,
  CLOCK_UNIT
};

/* Times are unsigned, so that those of a damaged file wrap. */
typedef struct
{
  guint64 own_ns;
  guint64 trace_ns;
} Reading;

typedef struct
{
  guint64 unit_ns;
  gboolean is_incremental;
  guint64 last_ns;
  GArray *readings; /* by their own time */
} Clock;

struct GbPerfettoClocks
{
  guint32 primary; /* 0 until a snapshot or a time needs one */
  GArray *clocks;
  GbIdMap numbers; /* (sequence or 0, clock) -> 1 + its index */
  guint64 n_unrelated;
};

GbPerfettoClocks *
gb_perfetto_clocks_new (void)
{
  return g_memdup2 (&(GbPerfettoClocks){ .clocks = g_array_new (FALSE, FALSE, sizeof (Clock)) },
                    sizeof (GbPerfettoClocks));
}

void
gb_perfetto_clocks_free (GbPerfettoClocks *clocks)
{
  for (guint i = 0; i < clocks->clocks->len; i++)
    g_array_unref (g_array_index (clocks->clocks, Clock, i).readings);
  g_array_unref (clocks->clocks);
  gb_id_map_clear (&clocks->numbers);
  g_free (clocks);
}

static gboolean
is_of_sequence (guint32 clock)
{
  return clock >= FIRST_SEQUENCE_CLOCK && clock <= LAST_SEQUENCE_CLOCK;
}

static guint64
make_key (guint32 sequence, guint32 clock)
{
  return gb_id_pair (is_of_sequence (clock) ? sequence : 0, clock);
}

static Clock *
find_clock (const GbPerfettoClocks *clocks, guint32 sequence, guint32 clock)
{
  const guint32 number = gb_id_map_get (&clocks->numbers, make_key (sequence, clock));

  return number != 0 ? &g_array_index (clocks->clocks, Clock, number - 1) : NULL;
}

/* The last reading that is no later, or else the first. */
static const Reading *
find_reading (const Clock *clock, guint64 own_ns)
{
  const Reading *readings = (gconstpointer) clock->readings->data;
  guint low = 0;

  for (guint high = clock->readings->len; high - low > 1;)
    if (readings[(low + high) / 2].own_ns <= own_ns)
      low = (low + high) / 2;
    else
      high = (low + high) / 2;
  return &readings[low];
}

static guint64
translate (const Clock *clock, guint64 own_ns)
{
  const Reading *reading = find_reading (clock, own_ns);

  return own_ns - reading->own_ns + reading->trace_ns;
}

static guint64
get_own_ns (const GbProtoField *fields)
{
  return fields[CLOCK_TIMESTAMP].value * MAX (fields[CLOCK_UNIT].value, 1);
}

/* The trace's time at a snapshot: by its own clock, else by one that is related to it, else by any of the
 * system. */
static guint64
find_trace_ns (GbPerfettoClocks *clocks, guint32 sequence, GbProtoField snapshot)
{
  guint64 best_ns = 0;
  guint best = 0;
  guint32 best_id = 0;

  GB_PROTO_FOR_EACH (field, snapshot)
    if (field.number == SNAPSHOT_CLOCK)
      {
        GB_PROTO_INDEX (fields, CLOCK_UNIT, field);
        const guint32 id = (guint32) fields[CLOCK_ID].value;
        const Clock *known = is_of_sequence (id) ? NULL : find_clock (clocks, sequence, id);
        const guint rank = id == clocks->primary               ? 6
                           : known != NULL                     ? 5
                           : id == GB_PERFETTO_CLOCK_BOOTTIME  ? 4
                           : id == GB_PERFETTO_CLOCK_MONOTONIC ? 3
                           : is_of_sequence (id)               ? 1
                                                               : 2;

        if (rank <= best)
          continue;
        best = rank;
        best_id = id;
        best_ns = rank == 5 ? translate (known, get_own_ns (fields)) : get_own_ns (fields);
      }
  if (clocks->primary == 0 && best > 1)
    clocks->primary = best_id;
  return best_ns;
}

void
gb_perfetto_clocks_add_snapshot (GbPerfettoClocks *clocks, guint32 sequence, GbProtoField snapshot)
{
  if (clocks->primary == 0)
    clocks->primary = (guint32) gb_proto_find (snapshot, SNAPSHOT_PRIMARY).value;

  const guint64 trace_ns = find_trace_ns (clocks, sequence, snapshot);

  GB_PROTO_FOR_EACH (field, snapshot)
    if (field.number == SNAPSHOT_CLOCK)
      {
        GB_PROTO_INDEX (fields, CLOCK_UNIT, field);
        const guint32 id = (guint32) fields[CLOCK_ID].value;
        const Reading reading = { get_own_ns (fields), trace_ns };
        guint32 *number = gb_id_map_slot (&clocks->numbers, make_key (sequence, id));

        if (*number == 0)
          *number = g_array_append_vals (
                      clocks->clocks, &(Clock){ .readings = g_array_new (FALSE, FALSE, sizeof reading) }, 1)
                      ->len;

        Clock *clock = &g_array_index (clocks->clocks, Clock, *number - 1);

        *clock = (Clock){ MAX (fields[CLOCK_UNIT].value, 1),
                          is_of_sequence (id) && fields[CLOCK_IS_INCREMENTAL].value != 0, reading.own_ns,
                          clock->readings };
        if (clock->is_incremental)
          g_array_set_size (clock->readings, 0);
        /* An earlier reading is from a buffer that was written later, or from a wall clock that was set back.
         */
        if (clock->readings->len == 0 ||
            g_array_index (clock->readings, Reading, clock->readings->len - 1).own_ns < reading.own_ns)
          g_array_append_val (clock->readings, reading);
      }
}

gint64
gb_perfetto_clocks_convert (GbPerfettoClocks *clocks, guint32 sequence, guint32 clock, guint64 timestamp)
{
  if (clocks->primary == 0 && !is_of_sequence (clock))
    clocks->primary = clock;

  Clock *known = clock != GB_PERFETTO_CLOCK_OF_TRACE && clock != clocks->primary
                   ? find_clock (clocks, sequence, clock)
                   : NULL;
  guint64 time_ns = timestamp;

  if (known != NULL)
    {
      known->last_ns = timestamp * known->unit_ns + (known->is_incremental ? known->last_ns : 0);
      time_ns = translate (known, known->last_ns);
    }
  else
    clocks->n_unrelated += clock != GB_PERFETTO_CLOCK_OF_TRACE && clock != clocks->primary;
  return time_ns < G_MAXINT64 / 2 ? (gint64) time_ns : -1;
}

gboolean
gb_perfetto_clocks_find_shift (GbPerfettoClocks *clocks, guint32 clock, guint64 first, guint64 last,
                               guint64 *shift_ns)
{
  if (clocks->primary == 0)
    clocks->primary = clock;

  const Clock *known = clock != clocks->primary ? find_clock (clocks, 0, clock) : NULL;

  *shift_ns = known != NULL ? translate (known, first) - first : 0;
  return (known != NULL ? known->unit_ns == 1 && find_reading (known, first) == find_reading (known, last)
                        : clock == clocks->primary) &&
         last - first < GB_PERFETTO_LONGEST_NS && first + *shift_ns < G_MAXINT64 / 2 - GB_PERFETTO_LONGEST_NS;
}

gboolean
gb_perfetto_clocks_is_incremental (const GbPerfettoClocks *clocks, guint32 sequence, guint32 clock)
{
  const Clock *known = find_clock (clocks, sequence, clock);

  return known != NULL && known->is_incremental;
}

gint64
gb_perfetto_clocks_read (const GbPerfettoClocks *clocks, guint32 clock, gint64 time_ns)
{
  const Clock *known = find_clock (clocks, 0, clock);
  guint at = 0;

  if (known == NULL)
    return clock == clocks->primary ? time_ns : GB_NULL;

  const Reading *readings = (gconstpointer) known->readings->data;

  while (at + 1 < known->readings->len && readings[at + 1].trace_ns <= (guint64) time_ns)
    at++;

  const guint64 own_ns = (guint64) time_ns - readings[at].trace_ns + readings[at].own_ns;

  return own_ns < G_MAXINT64 / 2 ? (gint64) own_ns : GB_NULL;
}

guint64
gb_perfetto_clocks_count_unrelated (const GbPerfettoClocks *clocks)
{
  return clocks->n_unrelated;
}

const char *
gb_perfetto_clocks_get_name (const GbPerfettoClocks *clocks)
{
  static const char *const names[] = { "boottime",  "realtime",  "realtime", "monotonic",
                                       "monotonic", "monotonic", "boottime" };

  return clocks->primary < G_N_ELEMENTS (names) ? names[clocks->primary] : "perfetto";
}
