/* Process Monitor logs (.pml). */
#pragma once

#include "import/gb-import.h"
#include "import/gb-inputs.h"
#include "model/store/gb-store-writer.h"

/* Reads the unpacked @inputs, which are all logs, as one recording. Fills the store, but does not commit it.
 */
gboolean gb_procmon_import (const GbInputs *inputs, GbStoreWriter *writer, const GbImportOptions *options,
                            GError **error);
