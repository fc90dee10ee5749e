#include "import/formats/etl/trackers/gb-table-writer.h"

#include "import/formats/etl/trackers/gb-machine-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "import/formats/etl/trackers/gb-resources.h"
#include "import/formats/etl/trackers/gb-stack-table.h"
#include "import/formats/etl/trackers/gb-stack-tracker.h"
#include "model/base/gb-id-map.h"

#define MAX_CELLS 32

G_STATIC_ASSERT (sizeof (GbHalves) == sizeof (gint64));

struct GbTableWriter
{
  GbEtwImport *etw;
  const GbTableWriterSchema *schema;
  gpointer tracker;
  GbTableWriterColumn columns[MAX_CELLS];
  GbSpool *rows; /* NULL until the first */
  GbIdMap held;  /* key -> row + 1 */
};

GbTableWriter *
gb_table_writer_new (GbEtwImport *etw, const GbTableWriterSchema *schema, gpointer tracker)
{
  GbTableWriter *table_writer = g_new (GbTableWriter, 1);

  g_assert (schema->n_cells <= MAX_CELLS);
  *table_writer = (GbTableWriter){ etw,
                                   schema,
                                   tracker,
                                   { { "start" },
                                     { "end" },
                                     { "thread", GB_CELL_THREAD },
                                     { "process", GB_CELL_PROCESS },
                                     { "stack", GB_CELL_STACK } } };
  for (guint i = GB_N_ROW_CELLS; i < schema->n_cells; i++)
    table_writer->columns[i] = schema->columns[i];
  g_ptr_array_add (etw->resources->journals, table_writer);
  return table_writer;
}

void
gb_table_writer_free (GbTableWriter *table_writer)
{
  g_clear_pointer (&table_writer->rows, gb_spool_free);
  gb_id_map_clear (&table_writer->held);
  g_free (table_writer);
}

guint32
gb_table_writer_add (GbTableWriter *table_writer, GbRange time, GbActor actor, const gint64 *cells)
{
  gint64 row[MAX_CELLS] = { time.start_ns, time.end_ns, actor.thread, actor.process };

  if (table_writer->rows == NULL)
    table_writer->rows =
      gb_spool_new (table_writer->etw->scratch_folder, table_writer->schema->n_cells * sizeof (gint64));
  for (guint i = GB_N_ROW_CELLS; i < table_writer->schema->n_cells; i++)
    if (table_writer->columns[i].kind != GB_CELL_SERVICE)
      row[i] = cells[i];
    else
      row[i] = actor.thread != GB_NO_ID
                 ? gb_process_tracker_get_changed_tag (table_writer->etw->processes, actor.thread)
                 : GB_NO_ID;
  return gb_spool_append (table_writer->rows, row);
}

guint32
gb_table_writer_add_with_stack (GbTableWriter *table_writer, GbRange time, GbActor actor, const gint64 *cells)
{
  guint32 row = gb_table_writer_add (table_writer, time, actor, cells);

  gb_table_writer_take_stack (table_writer, row, GB_ROW_STACK, actor, GB_ROW_THREAD);
  return row;
}

void
gb_table_writer_set (GbTableWriter *table_writer, guint32 row, guint cell, gint64 value)
{
  guint32 words[2];

  memcpy (words, &value, sizeof value);
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    gb_spool_patch (table_writer->rows, row, cell * sizeof value + i * sizeof *words, words[i]);
}

void
gb_table_writer_set_time (GbTableWriter *table_writer, guint32 row, GbRange time)
{
  gb_table_writer_set (table_writer, row, GB_ROW_START, time.start_ns);
  gb_table_writer_set (table_writer, row, GB_ROW_END, time.end_ns);
}

void
gb_table_writer_set_all (GbTableWriter *table_writer, guint32 row, const gint64 *cells)
{
  for (guint i = GB_N_ROW_CELLS; i < table_writer->schema->n_cells; i++)
    if (table_writer->columns[i].kind != GB_CELL_SERVICE)
      gb_table_writer_set (table_writer, row, i, cells[i]);
}

void
gb_table_writer_take_stack (GbTableWriter *table_writer, guint32 row, guint cell, GbActor actor,
                            guint thread_cell)
{
  const gsize low_word_offset = G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : sizeof (guint32);

  gb_stack_tracker_share (
    table_writer->etw->stacks,
    (GbStackSlot){ table_writer->rows, row, cell * sizeof (gint64),
                   actor.is_named_by_stack ? thread_cell * sizeof (gint64) + low_word_offset : 0 });
}

void
gb_table_writer_hold (GbTableWriter *table_writer, guint64 key, guint32 row)
{
  *gb_id_map_slot (&table_writer->held, key) = row + 1;
}

guint32
gb_table_writer_release (GbTableWriter *table_writer, guint64 key)
{
  return gb_id_map_take (&table_writer->held, key) - 1;
}

guint32
gb_table_writer_end_held (GbTableWriter *table_writer, guint64 key, gint64 time_ns)
{
  guint32 row = gb_table_writer_release (table_writer, key);

  if (row != GB_NO_ROW)
    gb_table_writer_set (table_writer, row, GB_ROW_END, time_ns);
  return row;
}

static gint64
resolve_cell (const GbEtwImport *etw, GbCellKind kind, const gint64 *row, gint64 cell)
{
  GbHalves halves;
  GbOwner owner;

  switch (kind)
    {
    case GB_CELL_THREAD:
      return gb_id_to_cell (gb_process_tracker_stored_thread (etw->processes, cell));
    case GB_CELL_PROCESS:
      return gb_id_to_cell (cell != GB_NO_ID
                              ? gb_process_tracker_stored_process (etw->processes, cell)
                              : gb_process_tracker_get_owner (etw->processes, row[GB_ROW_THREAD]).process);
    case GB_CELL_STACK:
      memcpy (&halves, &cell, sizeof halves);
      return gb_id_to_cell (gb_stack_table_get_stack (etw->stack_table, halves));
    case GB_CELL_ROUTINE:
      return gb_stack_table_get_frame (etw->stack_table, GB_NO_ID, cell, row[GB_ROW_START]);
    case GB_CELL_SERVICE:
      owner = gb_process_tracker_get_owner (etw->processes, row[GB_ROW_THREAD]);
      return gb_id_to_cell (gb_machine_tracker_find_service (etw->machine, owner.process,
                                                             cell != GB_NO_ID ? cell : owner.service_tag));
    case GB_CELL_TEXT:
      return gb_text_pool_resolve (etw->resources->texts, cell);
    case GB_CELL_PATH:
      return gb_text_pool_resolve (etw->resources->paths, cell);
    default:
      return cell;
    }
}

static void
write_row (const GbTableWriter *table_writer, GbChunkWriter *chunks, guint32 number, const gint64 *row)
{
  const GbTableWriterSchema *schema = table_writer->schema;
  gint64 cells[MAX_CELLS] = { 0 };
  guint n_stored = 0;

  for (guint i = 0; i < schema->n_cells; i++)
    cells[i] = resolve_cell (table_writer->etw, table_writer->columns[i].kind, row, row[i]);
  if (schema->complete != NULL && !schema->complete (table_writer->tracker, number, cells))
    return;
  /* A record that is out of order must not end a row before its start. */
  if (cells[GB_ROW_END] != GB_NULL)
    cells[GB_ROW_END] = MAX (cells[GB_ROW_END], cells[GB_ROW_START]);

  GbRange extent = { cells[GB_ROW_START] != GB_NULL ? cells[GB_ROW_START] : -GB_TIME_LIMIT,
                     cells[GB_ROW_END] != GB_NULL ? cells[GB_ROW_END] : GB_TIME_LIMIT };

  for (guint i = 0; i < schema->n_cells; i++)
    if (table_writer->columns[i].name != NULL)
      cells[n_stored++] = cells[i];
  gb_chunk_writer_add (chunks, cells, extent);
}

gboolean
gb_table_writer_finish (GbTableWriter *table_writer, GError **error)
{
  const char *names[MAX_CELLS + 1] = { NULL };

  if (table_writer->rows == NULL)
    return TRUE;
  for (guint i = 0, n_stored = 0; i < table_writer->schema->n_cells; i++)
    if (table_writer->columns[i].name != NULL)
      names[n_stored++] = table_writer->columns[i].name;

  g_autoptr (GbSpool) rows = g_steal_pointer (&table_writer->rows);
  g_autoptr (GbChunkWriter) chunks =
    gb_chunk_writer_new (table_writer->etw->writer, table_writer->schema->table, names);
  guint32 number = 0;

  for (const gint64 *row; (row = gb_spool_next (rows)) != NULL; number++)
    {
      if (number % GB_CHUNK_ROWS == 0 &&
          g_cancellable_set_error_if_cancelled (table_writer->etw->cancellable, error))
        return FALSE;
      write_row (table_writer, chunks, number, row);
    }
  return gb_spool_check (rows, error);
}
