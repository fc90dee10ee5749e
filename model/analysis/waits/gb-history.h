/* What every thread was doing in a range, indexed by thread and time. */
#pragma once
#include "model/engine/gb-slice-arrays.h"

#define GB_NO_STATE G_MAXUINT32

/* A state is a row of the slice. The arrays are by state. */
typedef struct
{
  GbSlice *slice;
  guint32 n_threads;
  const gint64 *threads;
  const gint64 *starts;
  const gint64 *ends;
  const gint64 *wakers;
  guint32 *by_thread; /* the states, by thread and then by time */
  guint32 *firsts;    /* where each thread's begin in that; n_threads + 1 */
} GbHistory;

gboolean gb_history_load (GbHistory *history, GbTrace *trace, GbRange range, GCancellable *cancellable,
                          GError **error);
void gb_history_clear (GbHistory *history);

/* The first state of @thread that ends after @time_ns, or GB_NO_STATE. */
guint32 gb_history_find (const GbHistory *history, guint32 thread, gint64 time_ns);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbHistory, gb_history_clear)
