/* Works out when the records of a hole were logged, from the buffers around it. */
#pragma once

#include "import/formats/etl/file/gb-etl-file.h"
#include "model/trace/gb-coverage.h"

/* After all of @file has been read: counts its holes in @defect_counts, and appends GbLosses and GbGaps
 * within @full.
 */
void gb_etl_file_find_losses (const GbEtlFile *file, GbRange full, GbDefectCounts *defect_counts,
                              GArray *losses, GArray *gaps);
