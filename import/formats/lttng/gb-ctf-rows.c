#include "import/formats/lttng/gb-ctf-rows.h"

#include "model/base/gb-hash.h"

/* A thread's process may be told after its rows. */
static gint64
resolve (gpointer builder, GbCellKind kind, const gint64 *row, gint64 cell)
{
  if (kind == GB_CELL_PROCESS)
    return gb_id_to_cell (gb_trace_builder_get_process (builder, (guint32) row[GB_ROW_THREAD]));
  /* A routine is given as its frame. */
  return kind == GB_CELL_THREAD || kind == GB_CELL_ROUTINE ? gb_id_to_cell ((guint32) cell) : GB_NULL;
}

void
gb_ctf_rows_init (GbCtfRows *rows, GbTraceBuilder *builder)
{
  *rows = (GbCtfRows){ builder, { builder, resolve }, GB_NO_ID };
  builder->late_cells = &rows->late_cells;
}

void
gb_ctf_rows_clear (GbCtfRows *rows)
{
  rows->builder->late_cells = NULL;
  gb_id_map_clear (&rows->frames);
}

guint32
gb_ctf_rows_find_frame (GbCtfRows *rows, const char *name)
{
  guint32 *known = gb_id_map_slot (&rows->frames, gb_hash (name, strlen (name), 0));

  if (rows->module == GB_NO_ID)
    rows->module = gb_trace_builder_add_module (
      rows->builder, &(GbModuleRow){ "kernel", "kernel", GB_NULL, GB_NULL, GB_NULL });
  if (*known == 0)
    {
      *known = gb_stack_writer_add_frame (&rows->builder->stacks, rows->module, GB_NULL) + 1;
      gb_stack_writer_name_frame (&rows->builder->stacks, *known - 1, name);
    }
  return *known - 1;
}
