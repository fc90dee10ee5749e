/* Writes the packets of a trace as pcapng, for Wireshark. */
#pragma once

#include <gio/gio.h>

#include "model/trace/gb-trace.h"

typedef struct
{
  GbRange range;
  gint64 interface_id; /* GB_NULL for all */
  gboolean only_drops;
  gboolean only_first_appearances; /* and drops */
} GbPacketChoice;

/* Replaces the file only once the new one is whole, and fails if @path is the trace's own. Memory does not
 * grow with the number of packets, which goes to *@n_written. */
gboolean gb_pcapng_save (GbTrace *trace, const GbPacketChoice *choice, const char *path, guint64 *n_written,
                         GCancellable *cancellable, GError **error);
