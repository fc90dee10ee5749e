#include "import/core/gb-table-writer.h"

#include "model/base/gb-id-map.h"

#define MAX_CELLS 32

struct GbTableWriter
{
  GbTraceBuilder *builder;
  const GbTableWriterSchema *schema;
  gpointer tracker;
  GbTableWriterColumn columns[MAX_CELLS];
  const char *stored_names[MAX_CELLS + 1];
  GbChunkWriter *chunks;
  GbSpool *rows; /* NULL until the first */
  GbIdMap held;  /* key -> row + 1 */
};

void
gb_trace_builder_describe_column (GbTraceBuilder *builder, const char *table, const char *column,
                                  GbCellKind kind)
{
  const GbStoreCell cells[] = { GB_STORE_TEXT (table), GB_STORE_TEXT (column), { kind } };

  gb_store_writer_insert (builder->writer, "cell_kind", cells);
}

GbTableWriter *
gb_table_writer_new (GbTraceBuilder *builder, const GbTableWriterSchema *schema, gpointer tracker)
{
  GbTableWriter *table_writer = g_new (GbTableWriter, 1);

  g_assert (schema->n_cells <= MAX_CELLS);
  *table_writer = (GbTableWriter){ builder,
                                   schema,
                                   tracker,
                                   { { "start" },
                                     { "end" },
                                     { "thread", GB_CELL_THREAD },
                                     { "process", GB_CELL_PROCESS },
                                     { "stack", GB_CELL_STACK } } };
  for (guint i = GB_N_ROW_CELLS; i < schema->n_cells; i++)
    table_writer->columns[i] = schema->columns[i];
  for (guint i = 0, n_stored = 0; i < schema->n_cells; i++)
    if (table_writer->columns[i].name != NULL)
      table_writer->stored_names[n_stored++] = table_writer->columns[i].name;
  for (guint i = GB_N_ROW_CELLS; i < schema->n_cells; i++)
    if (schema->columns[i].name != NULL && schema->columns[i].kind != GB_CELL_NUMBER)
      gb_trace_builder_describe_column (builder, schema->table, schema->columns[i].name,
                                        schema->columns[i].kind);
  table_writer->chunks = gb_chunk_writer_new (builder->writer, schema->table, table_writer->stored_names);
  g_ptr_array_add (builder->tables, table_writer);
  return table_writer;
}

void
gb_table_writer_free (GbTableWriter *table_writer)
{
  g_clear_pointer (&table_writer->rows, gb_spool_free);
  g_clear_pointer (&table_writer->chunks, gb_chunk_writer_close);
  gb_id_map_clear (&table_writer->held);
  g_free (table_writer);
}

guint32
gb_table_writer_add (GbTableWriter *table_writer, GbRange time, GbActor actor, const gint64 *cells)
{
  const GbLateCells *late = table_writer->builder->late_cells;
  gint64 row[MAX_CELLS] = { time.start_ns, time.end_ns, actor.thread, actor.process };

  if (table_writer->rows == NULL)
    table_writer->rows = gb_spool_new (table_writer->builder->options->cancellable,
                                       table_writer->schema->n_cells * sizeof (gint64));
  for (guint i = GB_N_ROW_CELLS; i < table_writer->schema->n_cells; i++)
    row[i] = table_writer->columns[i].kind != GB_CELL_SERVICE ? cells[i]
                                                              : late->get_service (late->data, actor.thread);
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
  const GbLateCells *late = table_writer->builder->late_cells;
  const gsize low_word_offset = G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : sizeof (guint32);

  late->request_stack (late->data, table_writer->rows, row, cell * sizeof (gint64),
                       actor.is_named_by_stack ? thread_cell * sizeof (gint64) + low_word_offset : 0);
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
resolve_cell (const GbTraceBuilder *builder, GbCellKind kind, const gint64 *row, gint64 cell)
{
  if (kind == GB_CELL_TEXT || kind == GB_CELL_PATH)
    return gb_text_pool_resolve (kind == GB_CELL_TEXT ? builder->texts : builder->paths, cell);
  return kind != GB_CELL_NUMBER && kind < GB_CELL_TEXT
           ? builder->late_cells->resolve (builder->late_cells->data, kind, row, cell)
           : cell;
}

void
gb_table_writer_write (GbTableWriter *table_writer, const gint64 *cells)
{
  gint64 stored[MAX_CELLS];

  stored[GB_ROW_START] = cells[GB_ROW_START];
  stored[GB_ROW_END] = cells[GB_ROW_END];
  for (guint i = GB_ROW_THREAD, n_stored = i; i < table_writer->schema->n_cells; i++)
    if (table_writer->columns[i].name != NULL)
      stored[n_stored++] = cells[i];
  /* A record that is out of order must not end a row before its start. */
  if (stored[GB_ROW_END] != GB_NULL)
    stored[GB_ROW_END] = MAX (stored[GB_ROW_END], stored[GB_ROW_START]);
  gb_chunk_writer_add (table_writer->chunks, stored,
                       (GbRange){ stored[GB_ROW_START] != GB_NULL ? stored[GB_ROW_START] : -GB_TIME_LIMIT,
                                  stored[GB_ROW_END] != GB_NULL ? stored[GB_ROW_END] : GB_TIME_LIMIT });
}

gboolean
gb_table_writer_finish (GbTableWriter *table_writer, GError **error)
{
  const GbTableWriterSchema *schema = table_writer->schema;
  g_autoptr (GbSpool) rows = g_steal_pointer (&table_writer->rows);
  gint64 cells[MAX_CELLS] = { 0 };
  guint32 number = 0;

  for (const gint64 *row; rows != NULL && (row = gb_spool_next (rows)) != NULL; number++)
    {
      for (guint i = 0; i < schema->n_cells; i++)
        cells[i] = resolve_cell (table_writer->builder, table_writer->columns[i].kind, row, row[i]);
      if (schema->complete == NULL || schema->complete (table_writer->tracker, number, cells))
        gb_table_writer_write (table_writer, cells);
    }
  g_clear_pointer (&table_writer->chunks, gb_chunk_writer_close);
  return rows == NULL || gb_spool_check (rows, error);
}
