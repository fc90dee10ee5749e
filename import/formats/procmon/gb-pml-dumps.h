/* Gives the processes of a log the modules that a minidump lists. */
#pragma once

#include "import/formats/procmon/gb-pml-images.h"

/* @dump must outlive @images. */
void gb_pml_apply_dump (const GbMinidump *dump, const GbPmlTasks *tasks, GbPmlImages *images,
                        GbDefectCounts *defect_counts);
