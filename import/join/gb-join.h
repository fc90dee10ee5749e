/* Makes one recording of files that were each imported alone. It works on their stores, by what each stored
 * column means (gb-cell-meanings.h), so a format need do nothing to take part. */
#pragma once

#include "import/core/gb-import-options.h"
#include "model/store/gb-file-set.h"
#include "model/store/gb-store-writer.h"
#include "model/trace/gb-trace.h"

/* @traces has the GbTrace of each file of @set. Files that lie apart in time fail as gb_error_is_apart()
 * tells. */
gboolean gb_join (const GbFileSet *set, const GPtrArray *traces, GbStoreWriter *writer,
                  const GbImportOptions *options, GError **error);
