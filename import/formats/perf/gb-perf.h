/* Linux perf recordings: the text of `perf script`, and perf.data through the installed perf. */
#pragma once

#include "import/gb-import.h"
#include "model/base/gb-platform.h"
#include "model/store/gb-store-writer.h"

/* By its content. */
gboolean gb_perf_recognise (const GbFile *file);
/* Fills the store, but does not commit it. */
gboolean gb_perf_import (const GbFile *file, const char *path, GbStoreWriter *writer,
                         const GbImportOptions *options, GError **error);
