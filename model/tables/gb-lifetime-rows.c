#include "model/tables/gb-lifetime-rows.h"

#include "model/table/gb-origin-columns.h"
#include "model/tables/gb-event-cells.h"

typedef struct
{
  GbTrace *trace;
  GArray *cells; /* row by row */
} Selection;

static void
add_row (sqlite3_stmt *row, gpointer user_data)
{
  const Selection *selection = user_data;

  for (int i = 0; i < sqlite3_column_count (row); i++)
    {
      const char *text = sqlite3_column_type (row, i) == SQLITE_TEXT ? gb_store_cell_text (row, i) : NULL;
      g_autofree char *path =
        text != NULL ? gb_events_translate_path (gb_trace_get_events (selection->trace), text) : NULL;
      gint64 cell = text != NULL
                      ? gb_text_cell (gb_trace_get_strings (selection->trace), path != NULL ? path : text)
                      : gb_store_cell_number (row, i);

      g_array_append_val (selection->cells, cell);
    }
}

GbRows *
gb_lifetime_rows_select (GbTrace *trace, const char *sql, const char *const *names, GError **error)
{
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (gint64));
  guint n_columns = g_strv_length ((char **) names);

  if (!gb_store_select (gb_trace_get_store (trace), sql, add_row, &(Selection){ trace, cells }, error))
    return NULL;

  GbRows *rows = gb_rows_new (cells->len / n_columns);

  for (guint column = 0; column < n_columns; column++)
    {
      gint64 *values = gb_rows_add_column (rows, names[column]);

      for (gsize row = 0; row < rows->count; row++)
        values[row] = g_array_index (cells, gint64, row * n_columns + column);
    }
  return rows;
}

gint64 *
gb_lifetime_rows_get (const GbRows *rows, const char *name)
{
  return g_hash_table_lookup (rows->arrays, name);
}

static gboolean
tells_lifetimes (const GbEventKind *kind, guint16 group)
{
  enum
  {
    PROCESS_GROUP = 3,
    PROCESS_RUNDOWN = 15
  };
  char provider[GB_GUID_TEXT_SIZE];

  if (kind->style == GB_EVENT_KERNEL)
    return kind->id == group && kind->opcode >= 1 && kind->opcode <= 4;
  return g_str_equal (gb_guid_format (&kind->provider, provider), GB_KERNEL_PROCESS_PROVIDER) &&
         (group == PROCESS_GROUP ? kind->id == 1 || kind->id == 2 || kind->id == PROCESS_RUNDOWN
                                 : kind->id == 3 || kind->id == 4);
}

gboolean
gb_lifetimes_are_recorded (const GbTrace *trace, guint16 group)
{
  const GbJoined *joined = gb_trace_get_joined (trace);
  const GbKnownKind *known;
  gint64 id = 0;

  /* Linux names a task wherever it runs, so no events of their own are needed. */
  if (gb_trace_get_recorder (trace)->is_linux)
    return TRUE;
  for (guint i = 0; joined != NULL && i < joined->files->len; i++)
    if (gb_joined_get_file (joined, i)->lists_processes)
      return TRUE;
  for (; (known = gb_events_get_kind (gb_trace_get_events (trace), id)) != NULL; id++)
    if (tells_lifetimes (known->kind, group))
      return TRUE;
  return id == 0;
}

static const GbColumn start = { .stored = "start" };
static const GbColumn end = { .stored = "end" };

static void
fill_in (GbBatch *batch, const GbColumn *column, gint64 otherwise_ns, gint64 *cells)
{
  const gint64 *times = gb_batch_get (batch, column);

  if (gb_trace_get_joined (batch->trace) != NULL)
    {
      times = memcpy (cells, times, batch->n_rows * sizeof *cells);
      gb_batch_fill_with_ends_of_files (batch, column == &end, cells);
    }
  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = times[i] != GB_NULL ? times[i] : otherwise_ns;
}

static void
compute_start (GbBatch *batch, gint64 *cells)
{
  fill_in (batch, &start, gb_trace_get_info (batch->trace)->full.start_ns, cells);
}

static void
compute_end (GbBatch *batch, gint64 *cells)
{
  fill_in (batch, &end, gb_trace_get_info (batch->trace)->full.end_ns, cells);
}

static void
compute_is_transient (GbBatch *batch, gint64 *cells)
{
  const gint64 *starts = gb_batch_get (batch, &start);
  const gint64 *ends = gb_batch_get (batch, &end);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = starts[i] != GB_NULL || ends[i] != GB_NULL;
}

const GbColumn gb_lifetime_start = { .compute = compute_start };
const GbColumn gb_lifetime_end = { .compute = compute_end };
const GbColumn gb_lifetime_is_transient = { .compute = compute_is_transient };

void
gb_lifetime_label (gint64 is_transient, GString *out)
{
  g_string_append (out, is_transient ? "Transient" : "Permanent");
}
