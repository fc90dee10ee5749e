/* Rows from an array of structs whose members are cells. */
#pragma once

#include "model/table/gb-rows.h"
#include "model/table/gb-table.h"

/* A list of these ends with one that has no name. */
typedef struct
{
  const char *name;
  glong offset;
} GbCellPlace;

#define GB_CELL_PLACE(type, member)                                                                          \
  {                                                                                                          \
    G_STRINGIFY (member), G_STRUCT_OFFSET (type, member)                                                     \
  }

/* The caption says what the rows of @table lack, and why their processes, in the cell "process", are unknown.
 */
GbRows *gb_struct_rows_new (const GbTable *table, GbTrace *trace, GArray *structs, const GbCellPlace *places);
