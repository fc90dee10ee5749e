/* A trace inside an archive, such as PerfView's .etl.zip. */
#pragma once

#include "import/archive/gb-archive.h"

/* The one .etl file in @archive, as a nameless file. It is an error if there are none, or several. */
GbFile *gb_zipped_trace_unpack (const GbFile *archive, GCancellable *cancellable, GError **error);
