#include "import/kernel/resources/gb-journal.h"

#include "import/kernel/gb-machine-tracker.h"
#include "import/kernel/gb-process-tracker.h"
#include "import/kernel/gb-resources.h"
#include "import/kernel/gb-stack-table.h"
#include "import/kernel/gb-stack-tracker.h"
#include "model/base/gb-id-map.h"

#define MAX_CELLS 32

G_STATIC_ASSERT (sizeof (GbHalves) == sizeof (gint64));

struct GbJournal
{
  GbKernel *kernel;
  const GbJournalSchema *schema;
  gpointer tracker;
  GbJournalColumn columns[MAX_CELLS];
  GbSpool *rows; /* NULL until the first */
  GbIdMap held;  /* key -> row + 1 */
};

GbJournal *
gb_journal_new (GbKernel *kernel, const GbJournalSchema *schema, gpointer tracker)
{
  GbJournal *journal = g_new (GbJournal, 1);

  g_assert (schema->n_cells <= MAX_CELLS);
  *journal = (GbJournal){ kernel,
                          schema,
                          tracker,
                          { { "start" },
                            { "end" },
                            { "thread", GB_CELL_THREAD },
                            { "process", GB_CELL_PROCESS },
                            { "stack", GB_CELL_STACK } } };
  for (guint i = GB_N_ROW_CELLS; i < schema->n_cells; i++)
    journal->columns[i] = schema->columns[i];
  g_ptr_array_add (kernel->resources->journals, journal);
  return journal;
}

void
gb_journal_free (GbJournal *journal)
{
  g_clear_pointer (&journal->rows, gb_spool_free);
  gb_id_map_clear (&journal->held);
  g_free (journal);
}

guint32
gb_journal_add (GbJournal *journal, GbRange time, GbActor actor, const gint64 *cells)
{
  gint64 row[MAX_CELLS] = { time.start_ns, time.end_ns, actor.thread, actor.process };

  if (journal->rows == NULL)
    journal->rows =
      gb_spool_new (journal->kernel->scratch_folder, journal->schema->n_cells * sizeof (gint64));
  for (guint i = GB_N_ROW_CELLS; i < journal->schema->n_cells; i++)
    if (journal->columns[i].kind != GB_CELL_SERVICE)
      row[i] = cells[i];
    else
      row[i] = actor.thread != GB_NO_ID
                 ? gb_process_tracker_get_changed_tag (journal->kernel->processes, actor.thread)
                 : GB_NO_ID;
  return gb_spool_append (journal->rows, row);
}

guint32
gb_journal_add_with_stack (GbJournal *journal, GbRange time, GbActor actor, const gint64 *cells)
{
  guint32 row = gb_journal_add (journal, time, actor, cells);

  gb_journal_take_stack (journal, row, GB_ROW_STACK, actor, GB_ROW_THREAD);
  return row;
}

void
gb_journal_set (GbJournal *journal, guint32 row, guint cell, gint64 value)
{
  guint32 words[2];

  memcpy (words, &value, sizeof value);
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    gb_spool_patch (journal->rows, row, cell * sizeof value + i * sizeof *words, words[i]);
}

void
gb_journal_set_time (GbJournal *journal, guint32 row, GbRange time)
{
  gb_journal_set (journal, row, GB_ROW_START, time.start_ns);
  gb_journal_set (journal, row, GB_ROW_END, time.end_ns);
}

void
gb_journal_set_all (GbJournal *journal, guint32 row, const gint64 *cells)
{
  for (guint i = GB_N_ROW_CELLS; i < journal->schema->n_cells; i++)
    if (journal->columns[i].kind != GB_CELL_SERVICE)
      gb_journal_set (journal, row, i, cells[i]);
}

void
gb_journal_take_stack (GbJournal *journal, guint32 row, guint cell, GbActor actor, guint thread_cell)
{
  const gsize low_word_offset = G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : sizeof (guint32);

  gb_stack_tracker_share (
    journal->kernel->stacks,
    (GbStackSlot){ journal->rows, row, cell * sizeof (gint64),
                   actor.is_named_by_stack ? thread_cell * sizeof (gint64) + low_word_offset : 0 });
}

void
gb_journal_hold (GbJournal *journal, guint64 key, guint32 row)
{
  *gb_id_map_slot (&journal->held, key) = row + 1;
}

guint32
gb_journal_release (GbJournal *journal, guint64 key)
{
  return gb_id_map_take (&journal->held, key) - 1;
}

guint32
gb_journal_end_held (GbJournal *journal, guint64 key, gint64 time_ns)
{
  guint32 row = gb_journal_release (journal, key);

  if (row != GB_NO_ROW)
    gb_journal_set (journal, row, GB_ROW_END, time_ns);
  return row;
}

static gint64
resolve_cell (const GbKernel *kernel, GbCellKind kind, const gint64 *row, gint64 cell)
{
  GbHalves halves;
  GbOwner owner;

  switch (kind)
    {
    case GB_CELL_THREAD:
      return gb_id_to_cell (gb_process_tracker_stored_thread (kernel->processes, cell));
    case GB_CELL_PROCESS:
      return gb_id_to_cell (cell != GB_NO_ID
                              ? gb_process_tracker_stored_process (kernel->processes, cell)
                              : gb_process_tracker_get_owner (kernel->processes, row[GB_ROW_THREAD]).process);
    case GB_CELL_STACK:
      memcpy (&halves, &cell, sizeof halves);
      return gb_id_to_cell (gb_stack_table_get_stack (kernel->stack_table, halves));
    case GB_CELL_ROUTINE:
      return gb_stack_table_get_frame (kernel->stack_table, GB_NO_ID, cell, row[GB_ROW_START]);
    case GB_CELL_SERVICE:
      owner = gb_process_tracker_get_owner (kernel->processes, row[GB_ROW_THREAD]);
      return gb_id_to_cell (gb_machine_tracker_find_service (kernel->machine, owner.process,
                                                             cell != GB_NO_ID ? cell : owner.service_tag));
    case GB_CELL_TEXT:
      return gb_text_pool_resolve (kernel->resources->texts, cell);
    case GB_CELL_PATH:
      return gb_text_pool_resolve (kernel->resources->paths, cell);
    default:
      return cell;
    }
}

static void
write_row (const GbJournal *journal, GbChunkWriter *chunks, guint32 number, const gint64 *row)
{
  const GbJournalSchema *schema = journal->schema;
  gint64 cells[MAX_CELLS] = { 0 };
  guint n_stored = 0;

  for (guint i = 0; i < schema->n_cells; i++)
    cells[i] = resolve_cell (journal->kernel, journal->columns[i].kind, row, row[i]);
  if (schema->complete != NULL && !schema->complete (journal->tracker, number, cells))
    return;
  /* A record that is out of order must not end a row before its start. */
  if (cells[GB_ROW_END] != GB_NULL)
    cells[GB_ROW_END] = MAX (cells[GB_ROW_END], cells[GB_ROW_START]);

  GbRange extent = { cells[GB_ROW_START] != GB_NULL ? cells[GB_ROW_START] : -GB_TIME_LIMIT,
                     cells[GB_ROW_END] != GB_NULL ? cells[GB_ROW_END] : GB_TIME_LIMIT };

  for (guint i = 0; i < schema->n_cells; i++)
    if (journal->columns[i].name != NULL)
      cells[n_stored++] = cells[i];
  gb_chunk_writer_add (chunks, cells, extent);
}

gboolean
gb_journal_finish (GbJournal *journal, GError **error)
{
  const char *names[MAX_CELLS + 1] = { NULL };

  if (journal->rows == NULL)
    return TRUE;
  for (guint i = 0, n_stored = 0; i < journal->schema->n_cells; i++)
    if (journal->columns[i].name != NULL)
      names[n_stored++] = journal->columns[i].name;

  g_autoptr (GbSpool) rows = g_steal_pointer (&journal->rows);
  g_autoptr (GbChunkWriter) chunks =
    gb_chunk_writer_new (journal->kernel->writer, journal->schema->table, names);
  guint32 number = 0;

  for (const gint64 *row; (row = gb_spool_next (rows)) != NULL; number++)
    {
      if (number % GB_CHUNK_ROWS == 0 &&
          g_cancellable_set_error_if_cancelled (journal->kernel->cancellable, error))
        return FALSE;
      write_row (journal, chunks, number, row);
    }
  return gb_spool_check (rows, error);
}
