#pragma once

#include "model/table/gb-table.h"

/* What the CPU was doing when it was sampled, as the store has it. */
typedef enum
{
  GB_SAMPLE_REGULAR,
  GB_SAMPLE_DPC,
  GB_SAMPLE_ISR
} GbSampleContext;

extern const GbTable gb_table_sampled;
