/* Writes the rows of gb-stored-procmon.h and the CPU samples, as they come. */
#pragma once

#include "import/formats/procmon/gb-pml-stacks.h"

typedef struct GbPmlRows GbPmlRows;

GbPmlRows *gb_pml_rows_new (GbTraceBuilder *builder, const GbPmlImages *images, GbPmlStacks *stacks);
void gb_pml_rows_free (GbPmlRows *rows);

void gb_pml_rows_add (GbPmlRows *rows, const GbPmlEvent *event, const GbPmlMeaning *meaning, guint32 process,
                      guint32 thread);
void gb_pml_rows_finish (GbPmlRows *rows);
