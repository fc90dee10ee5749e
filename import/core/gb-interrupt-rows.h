/* The rows of the table of interrupts and DPCs. A row is one fragment of a routine. */
#pragma once

#include "import/core/gb-table-writer.h"

enum
{
  GB_INTERRUPT_KIND = GB_N_ROW_CELLS,
  GB_INTERRUPT_ROUTINE,
  GB_INTERRUPT_ADDRESS,
  GB_INTERRUPT_CPU,
  GB_INTERRUPT_VECTOR,
  GB_INTERRUPT_RETURNED,
  GB_INTERRUPT_MESSAGE,
  GB_INTERRUPT_ENTERED,
  GB_INTERRUPT_LEFT,
  GB_INTERRUPT_FRAGMENT,
  GB_INTERRUPT_EXCLUSIVE, /* on the last fragment only */
  GB_N_INTERRUPT_CELLS
};

extern const GbTableWriterSchema gb_interrupt_schema;
