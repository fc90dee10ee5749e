/* The file, endpoint or call that a wait was for, from the disk requests, hard faults, network receives, RPC
 * calls and ALPC messages that the trace has. No event ties these to a wait, so they are matched by thread or
 * process, and by time. */
#pragma once

#include "model/analysis/waits/gb-chain.h"

/* Fills @objects with a text or an empty cell for each GbSegment: the object of its own wait, or else of the
 * wait that it holds up. A verdict of unknown cause gets the cause that its object implies. */
gboolean gb_wait_objects_name (const GbSlice *states, const GArray *segments, gint64 *verdicts,
                               gint64 *objects, GCancellable *cancellable, GError **error);
