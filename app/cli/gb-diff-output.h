/* Prints a comparison. */
#pragma once

#include "app/cli/gb-pivot-output.h"
#include "model/analysis/compare/gb-comparison.h"

typedef struct
{
  GbOutput output;
  GbLimits limits;             /* least_share is of the larger side's total, idle rows apart */
  gboolean shows_every_column; /* in text; else only the one that sorts */
  const GPtrArray *notes;
  const GPtrArray *regressions; /* GbNodes; NULL if no limit was set */
} GbDiffOutput;

void gb_diff_output_print (GbComparison *comparison, const GbDiffOutput *how);
