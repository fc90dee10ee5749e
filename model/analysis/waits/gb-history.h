/* What every thread was doing in a range, indexed by thread and time. */
#pragma once
#include "model/engine/gb-slice.h"

#define GB_NO_STATE G_MAXUINT32
#define GB_NO_WAKER G_MAXUINT32

/* The arrays are by state: the place of a row among those of the slice. */
typedef struct
{
  GbSlice *slice;
  guint32 n_threads;
  guint32 n_states;
  guint32 *rows;
  guint32 *threads;
  gint64 *starts;
  gint64 *ends;
  guint32 *wakers;      /* GB_NO_WAKER for none */
  guint8 *are_inferred; /* the wakers */
  guint32 *by_thread;   /* the states, by thread and then by time */
  guint32 *firsts;      /* where each thread's begin in that; n_threads + 1 */
} GbHistory;

/* Cuts the range of @states, a slice of gb_table_thread_history, into GbRanges whose states fit in memory. */
GArray *gb_history_divide (const GbSlice *states);
gboolean gb_history_load (GbHistory *history, GbTrace *trace, GbRange range, GCancellable *cancellable,
                          GError **error);
void gb_history_clear (GbHistory *history);

/* The first state of @thread that ends after @time_ns, or GB_NO_STATE. */
guint32 gb_history_find (const GbHistory *history, guint32 thread, gint64 time_ns);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbHistory, gb_history_clear)
