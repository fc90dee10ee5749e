#include "import/core/gb-interrupt-rows.h"

#include "model/tables/gb-stored-resources.h"

static const GbTableWriterColumn columns[GB_N_INTERRUPT_CELLS] = {
  [GB_INTERRUPT_KIND] = { "kind" },
  [GB_INTERRUPT_ROUTINE] = { "routine", GB_CELL_ROUTINE },
  [GB_INTERRUPT_ADDRESS] = { "address" },
  [GB_INTERRUPT_CPU] = { "cpu" },
  [GB_INTERRUPT_VECTOR] = { "vector" },
  [GB_INTERRUPT_RETURNED] = { "returned" },
  [GB_INTERRUPT_MESSAGE] = { "message" },
  [GB_INTERRUPT_ENTERED] = { "entered", GB_CELL_TIME },
  [GB_INTERRUPT_LEFT] = { "left", GB_CELL_TIME },
  [GB_INTERRUPT_FRAGMENT] = { "fragment" },
  [GB_INTERRUPT_EXCLUSIVE] = { "exclusive" },
};

const GbTableWriterSchema gb_interrupt_schema = { GB_INTERRUPT_TABLE, columns, GB_N_INTERRUPT_CELLS };
