#pragma once

#include "model/table/gb-table.h"

/* What the CPU was doing when it was sampled, as the store has it. */
typedef enum
{
  GB_SAMPLE_REGULAR,
  GB_SAMPLE_DPC,
  GB_SAMPLE_ISR
} GbSampleContext;

/* Those of the stored table "sample". */
#define GB_SAMPLE_COLUMNS                                                                                    \
  "time", "weight", "thread", "cpu", "address", "frame", "stack", "context", "priority", "service"

extern const GbTable gb_table_sampled;
