/* The top processes, stacks and waits of a trace's recorded span. They are no findings: every trace has them.
 * It needs no trace once it is made. */
#pragma once

#include <gio/gio.h>

#include "model/analysis/findings/gb-finding.h"

typedef struct
{
  const char *process;
  const char *program;
  gint64 time_ns;
  double share;      /* of all CPUs, from 0 to 1; not for a wait */
  GPtrArray *frames; /* the outermost first; empty for a process */

  /* Of a wait. */
  gint64 thread_id;
  const char *waker;
  GbRange range;
  gboolean is_interrupts; /* the process is Idle, and the time that of DPCs and interrupts */
} GbTopEntry;

/* For people. */
char *gb_top_entry_get_title (const GbTopEntry *top_entry);

typedef struct
{
  double busy_share; /* negative if neither samples nor switches tell */
  GArray *processes; /* each of GbTopLists, the largest first */
  GArray *stacks;
  GArray *waits; /* each thread's longest that another thread ended, and that was not idle */
  GStringChunk *texts;
} GbTopLists;

/* With at most @count of each. It belongs on a worker. */
GbTopLists *gb_top_lists_new (GbTrace *trace, guint count, GCancellable *cancellable, GError **error);
void gb_top_lists_free (GbTopLists *top_lists);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbTopLists, gb_top_lists_free)
