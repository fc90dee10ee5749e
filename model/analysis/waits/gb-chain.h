/* The critical path of a thread: at each moment, the thread that it was waiting for, however many hops away.
 */
#pragma once

#include "model/analysis/waits/gb-history.h"

/* States are rows of gb_table_thread_history, or GB_NO_STATE. */
typedef struct
{
  GbRange range;
  guint32 thread;
  guint32 state;
  guint32 nearest_wait; /* the wait that this thread holds up */
  guint32 first_wait;   /* of the thread that was asked about */

  guint32 depth : 29;
  guint32 is_after_exit : 1;
  guint32 is_cycle : 1;
  guint32 is_inferred : 1; /* a hop on the way to it is */
} GbSegment;

/* Takes the next GbSegments, of which there are 1 to GB_CHUNK_ROWS. */
typedef gboolean (*GbSegmentsFunc) (const GArray *segments, gpointer user_data, GError **error);

/* Here and below, @states is a slice of that table. The segments cover its range, in order. */
gboolean gb_chain_follow (const GbSlice *states, guint32 thread, GbSegmentsFunc func, gpointer user_data,
                          GCancellable *cancellable, GError **error);

/* The lifetime of @tid that fills most of the range. With a negative @tid, the thread whose wait fits the
 * range best. @owner is the title of its process, or "@" and the name of its computer, or NULL. An id that
 * several computers have is refused without one. */
gboolean gb_chain_choose_thread (GbSlice *states, gint64 tid, const char *owner, guint32 *thread,
                                 GCancellable *cancellable, GError **error);
