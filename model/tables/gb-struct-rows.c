#include "model/tables/gb-struct-rows.h"
#include "model/tables/gb-unknown-processes.h"

GbRows *
gb_struct_rows_new (const GbTable *table, GbTrace *trace, GArray *structs, const GbCellPlace *places)
{
  const gsize size = g_array_get_element_size (structs);
  GbRows *rows = gb_rows_new (structs->len);

  for (const GbCellPlace *place = places; place->name != NULL; place++)
    {
      gint64 *cells = gb_rows_add_column (rows, place->name);

      for (gsize row = 0; row < rows->count; row++)
        cells[row] = G_STRUCT_MEMBER (gint64, structs->data + row * size, place->offset);
    }
  rows->caption = table->explain_lack (table, trace);
  gb_rows_explain_unknown_processes (rows, trace);
  return rows;
}
