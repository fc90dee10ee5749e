/* The lifetimes of process ids or of thread ids, which Windows reuses.
 *
 * A row belongs to the lifetime that holds its time; failing that the one that ended last before it, or else
 * the first. While streaming, that may not be known yet, so an id that is seen outside any lifetime gets a
 * placeholder. A later event may describe it; if none does, it is folded into the lifetime before it. */
#pragma once

#include "import/formats/etl/file/gb-record.h"
#include "model/base/gb-id-map.h"
#include "model/store/gb-chunk.h"

typedef struct
{
  guint32 os_id;
  guint32 previous; /* the lifetime of this id before it, or GB_NO_ID */
  gboolean described;
  gboolean has_provider_start;
  guint64 identity; /* what two events about one process or thread agree on */
  gint64 first_seen_ns;
  gint64 start_ns; /* GB_NULL if no event gave it */
  gint64 end_ns;
} GbLifetime;

#define GB_N_LIVING MIN (4096, GB_CHUNK_ROWS)

/* A lifetime that is the latest of its id and has not ended. */
typedef struct
{
  guint32 os_id;
  guint32 link : 31;     /* index + 1, or 0 for none */
  guint32 is_marked : 1; /* for the owner's use */
  gint64 first_seen_ns;
} GbLiving;

typedef struct
{
  GArray *items; /* each begins with a GbLifetime */
  gsize item_bytes;
  guint32 *stored_ids;          /* by index, once they are settled */
  GbIdMap latest;               /* OS id -> index + 1 */
  GbLiving living[GB_N_LIVING]; /* a cache, as nearly every record asks for some */
} GbLifetimes;

void gb_lifetimes_init (GbLifetimes *lifetimes, gsize item_bytes);
void gb_lifetimes_clear (GbLifetimes *lifetimes);

static inline gpointer
gb_lifetimes_get (const GbLifetimes *lifetimes, guint32 index)
{
  return lifetimes->items->data + index * lifetimes->item_bytes;
}

static inline GbLiving *
gb_lifetimes_get_living (GbLifetimes *lifetimes, guint32 os_id)
{
  /* Windows' ids are multiples of 4. */
  return &lifetimes->living[os_id / 4 % GB_N_LIVING];
}

/* The part of gb_lifetimes_at() that does without the cache. */
guint32 gb_lifetimes_search (GbLifetimes *lifetimes, guint32 os_id, gint64 time_ns);

static inline guint32
gb_lifetimes_at (GbLifetimes *lifetimes, guint32 os_id, gint64 time_ns)
{
  const GbLiving *living = gb_lifetimes_get_living (lifetimes, os_id);

  return living->os_id == os_id && living->link != 0 && time_ns >= living->first_seen_ns
           ? living->link - 1u
           : gb_lifetimes_search (lifetimes, os_id, time_ns);
}
/* Applies a start, end or rundown event, and returns the lifetime that it is about. */
guint32 gb_lifetimes_describe (GbLifetimes *lifetimes, guint32 os_id, const GbRecord *event, guint64 identity,
                               gboolean *missing_end);

/* Folds the placeholders, and fills in `stored_ids`. */
void gb_lifetimes_settle (GbLifetimes *lifetimes);
/* The lifetime that @index stands for, now that no more events will come. */
guint32 gb_lifetimes_resolve (const GbLifetimes *lifetimes, guint32 index);
