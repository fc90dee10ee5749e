/* The lists at the end of a log: processes with their modules, and the names of hosts and ports. */
#pragma once

#include "import/formats/procmon/gb-pml-images.h"

/* Damage is counted; only a failure to read, or cancellation, is an error. */
gboolean gb_pml_read_tables (GbPmlLog *log, GbPmlTasks *tasks, GbPmlImages *images, GCancellable *cancellable,
                             GError **error);
