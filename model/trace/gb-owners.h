/* The look-ups of a trace's processes and threads. A trace may have millions, so they are read from two
 * chunked tables, and their titles are made on first use. Thread-safe.
 *
 *   process_cells   pid, name, samples
 *   thread_cells    tid, process, name, start_frame
 *
 * A name is the number of a text of GB_NAME_TABLE. */
#pragma once

#include "model/trace/gb-trace.h"

#define GB_PROCESS_CELLS_TABLE "process_cells"
#define GB_THREAD_CELLS_TABLE "thread_cells"
/* A cell text, which queries and scripts match, and so never translated. */
#define GB_UNKNOWN_PROCESS "Unknown"

typedef struct
{
  guint32 n_processes;
  guint32 n_sampled_processes;
  gboolean has_sampled_kernel; /* Idle or System */
  double n_samples;
} GbOwnerCounts;

typedef struct GbOwners GbOwners;

/* It uses the store and the strings of @trace, and must not outlive those. */
GbOwners *gb_owners_load (const GbTrace *trace, GError **error);
void gb_owners_free (GbOwners *owners);

const GbOwnerCounts *gb_owners_get_counts (const GbOwners *owners);
/* The cells of a look-up of threads or processes, by id. */
const gint64 *gb_owners_get_cells (GbOwners *owners, GbLookup lookup, guint32 *count);
/* These two serve the functions of GbTrace. */
gint32 gb_owners_get_rank (GbOwners *owners, guint32 string_id);
gboolean gb_owners_is_idle (GbOwners *owners, gint64 cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbOwners, gb_owners_free)
