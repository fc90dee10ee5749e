#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-pivot-output.h"
#include "app/cli/gb-thread-option.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/base/gb-error.h"
#include "model/base/gb-grid.h"
#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/engine/gb-slice-arrays.h"
#include "model/profile/gb-preset-edit.h"
#include "model/table/gb-format.h"
#include "model/table/gb-rows.h"
#include "model/table/gb-table-registry.h"
#include "model/tables/gb-cause.h"
#include "model/tables/gb-switch-columns.h"

#define SEGMENTS_FOR_READING 20
#define SEGMENTS_PER_PAGE 16384

typedef struct
{
  guint32 tid;
  const char *computer; /* from its "@" on; may be NULL */
  const char *range_text;
  GbRange range;
  GbOutput output;
  guint32 top;
} Job;

typedef enum
{
  START,
  END,
  PROCESS,
  THREAD,
  THREAD_NAME,
  STATE,
  CAUSE,
  EVIDENCE,
  WAIT_REASON,
  DEPTH,
  CPU,
  PRIORITY,
  HOLDERS,
  WAIT_STACK,
  READYING_STACK,
  BLOCKED_STACK,
  WAITED_FOR,
  FUNCTION, /* only in JSON, as the columns of the CSV are settled */
  N_FIELDS,
  VERDICT = N_FIELDS,
  IS_LOCK,
  N_CELLS
} Field;

static const struct
{
  const char *name;
  const char *column;
} fields[N_FIELDS] = {
  { "start", "Start Time" },
  { "end", "End Time" },
  { "process", "Process" },
  { "thread", "Thread Id" },
  { "thread_name", "Thread Name" },
  { "state", "State" },
  { "cause", "Cause" },
  { "evidence", "Evidence" },
  { "wait_reason", "Wait Reason" },
  { "depth", "Depth" },
  { "cpu", "CPU" },
  { "priority", "Priority" },
  { "cpu_holders", "CPU Holders" },
  { "wait_stack", "Wait Stack" },
  { "readying_stack", "Readying Stack" },
  { "blocked_stack", "Blocked Stack" },
  { "waited_for", "Waited For" },
  { "function", "Function" },
};

/* Those that are shown. Their cells are read a page at a time. */
typedef struct
{
  GbSlice *slice;
  const GbColumn *columns[N_CELLS];
  const guint32 *rows;
  guint32 count;
  gint64 *page;
} Segments;

/* Call it for each @index in turn. */
static gboolean
move_to (const Segments *segments, guint32 index, GError **error)
{
  return index % SEGMENTS_PER_PAGE != 0 ||
         gb_slice_read_rows (segments->slice, segments->rows + index,
                             MIN (segments->count - index, SEGMENTS_PER_PAGE), segments->columns, N_CELLS,
                             segments->page, error);
}

static gint64
get_cell (const Segments *segments, Field field, guint32 index)
{
  const gsize place = index % SEGMENTS_PER_PAGE;

  return segments->page[field * MIN (segments->count - (index - place), SEGMENTS_PER_PAGE) + place];
}

static void
append_cell (GString *out, const Segments *segments, Field field, guint32 index, GbOutput output)
{
  const GbType type = segments->columns[field]->type;
  const GbFormat format = output == GB_OUTPUT_TEXT ? gb_format_new (type, NULL) : gb_format_new_exact (type);
  const GbCause cause = gb_verdict_get_cause (get_cell (segments, VERDICT, index));
  const gsize first = out->len;

  if (field == CAUSE && output != GB_OUTPUT_TEXT)
    g_string_append (out,
                     cause != GB_CAUSE_RUNNING && cause != GB_CAUSE_READY ? gb_cause_get_name (cause) : "");
  else if (get_cell (segments, field, index) != GB_NULL)
    gb_format_append (out, &format, gb_value_from_cell (get_cell (segments, field, index)),
                      segments->slice->trace,
                      output == GB_OUTPUT_TEXT ? GB_NOTATION_LOCAL : GB_NOTATION_PLAIN);
  if (field == STATE)
    out->str[first] = g_ascii_tolower (out->str[first]);
}

/* The rows of the @n_shown longest, in time order. */
static guint32 *
list_longest (GbSlice *slice, guint32 n_shown, GError **error)
{
  const guint32 count = slice->n_rows;
  g_autofree guint64 *keys =
    (guint64 *) gb_slice_read (slice, gb_table_find_column (slice->table, "Duration", NULL), NULL, error);

  if (keys == NULL)
    return NULL;

  guint32 *rows = g_new (guint32, count + 1);

  for (guint32 row = 0; row < count; row++)
    keys[rows[row] = row] = gb_sort_key_signed (-(gint64) keys[row]);
  gb_sort_by_key (keys, rows, count);
  for (guint32 i = 0; i < n_shown; i++)
    keys[i] = rows[i];
  gb_sort_by_key (keys, rows, n_shown);
  return rows;
}

static gboolean
print_for_programs (const Segments *segments, GbOutput output, GError **error)
{
  const Field n_fields = output == GB_OUTPUT_JSON ? N_FIELDS : FUNCTION;
  g_autoptr (GbDataWriter) writer = gb_cli_new_writer (output);
  g_autoptr (GString) cell = g_string_new (NULL);

  if (output == GB_OUTPUT_CSV)
    {
      gb_data_begin_row (writer);
      for (Field field = 0; field < n_fields; field++)
        gb_data_add_text (writer, NULL, fields[field].name);
      gb_data_add_text (writer, NULL, "inferred");
      gb_data_add_text (writer, NULL, "lock");
      gb_data_end (writer);
    }
  gb_data_begin_object (writer, NULL);
  if (output == GB_OUTPUT_JSON)
    gb_data_add_text (writer, "summary", segments->slice->source->caption);
  gb_data_begin_array (writer, "segments");
  for (guint32 i = 0; i < segments->count; i++)
    {
      if (!move_to (segments, i, error))
        return FALSE;

      gb_data_begin_row (writer);
      for (Field field = 0; field < n_fields; field++)
        {
          append_cell (g_string_truncate (cell, 0), segments, field, i, output);
          gb_data_add_value (writer, fields[field].name, cell->str,
                             cell->len > 0 && !gb_type_is_numeric (segments->columns[field]->type));
        }
      gb_data_add_boolean (writer, "inferred", (get_cell (segments, VERDICT, i) & GB_VERDICT_INFERRED) != 0);
      gb_data_add_boolean (writer, "lock", get_cell (segments, IS_LOCK, i) != 0);
      gb_data_end (writer);
    }
  gb_data_end (writer);
  gb_cli_add_more (writer, "more_segments", segments->slice->n_rows - segments->count);
  gb_data_end (writer);
  return TRUE;
}

static gboolean
print_longest (const Segments *segments, GError **error)
{
  const guint32 count = segments->slice->n_rows;
  g_autoptr (GbGrid) grid = gb_grid_new (6);
  g_autoptr (GString) cell = g_string_new (NULL);
  g_autofree char *total = gb_format_count (count);

  gb_grid_add_all (grid, _ ("Duration"), _ ("Start (s)"), _ ("Process"), _ ("Thread"), _ ("Cause"),
                   _ ("Evidence"), NULL);
  gb_grid_align_right (grid, 0);
  for (guint32 i = 0; i < segments->count; i++)
    {
      if (!move_to (segments, i, error))
        return FALSE;

      g_autofree char *length =
        gb_format_duration (get_cell (segments, END, i) - get_cell (segments, START, i));
      const Field shown[] = { START, PROCESS, THREAD, CAUSE,
                              get_cell (segments, HOLDERS, i) != GB_NULL      ? HOLDERS
                              : get_cell (segments, WAITED_FOR, i) != GB_NULL ? WAITED_FOR
                                                                              : EVIDENCE };

      gb_grid_add (grid, length);
      for (gsize field = 0; field < G_N_ELEMENTS (shown); field++)
        {
          append_cell (g_string_truncate (cell, 0), segments, shown[field], i, GB_OUTPUT_TEXT);
          if (field + 1 == G_N_ELEMENTS (shown) && get_cell (segments, IS_LOCK, i))
            g_string_append (g_string_append (cell, cell->len > 0 ? "; " : ""),
                             _ ("holds up a wait for a lock"));
          gb_grid_add (grid, cell->str);
        }
    }
  printf (segments->count < count ? _ ("\nThe longest of %s segments, in time order:\n")
                                  : _ ("\nSegments: %s\n"),
          total);
  gb_grid_print (grid, "");
  return TRUE;
}

static gboolean
print_for_people (const Segments *segments, const char *parameters, GError **error)
{
  const GbTable *table = &gb_table_wait_chain;
  g_autoptr (GbPreset) preset = gb_preset_new ("");
  g_autoptr (GString) caption = g_string_new (NULL);

  preset->parameters = g_strdup (parameters);
  gb_preset_add_column (preset, gb_table_find_column (table, "Thread", NULL), G_MAXUINT, GB_ZONE_KEYS);
  gb_preset_add_column (preset, gb_table_find_column (table, "Cause", NULL), G_MAXUINT, GB_ZONE_KEYS);
  gb_preset_sort_by (
    preset,
    gb_preset_add_column (preset, gb_table_find_column (table, "Duration", NULL), G_MAXUINT, GB_ZONE_DATA),
    GB_SORT_DESCENDING, FALSE);
  gb_preset_add_column (preset, gb_table_find_column (table, "Count", NULL), G_MAXUINT, GB_ZONE_DATA);
  gb_preset_add_column (preset, gb_table_find_column (table, "Function", NULL), G_MAXUINT, GB_ZONE_DATA);

  g_autoptr (GbPlan) plan = gb_plan_new (preset, table);

  gb_text_append_printable (caption, segments->slice->source->caption);
  printf ("%s\n\n", caption->str);
  return gb_pivot_output_answer (segments->slice->trace, plan, segments->slice->range, GB_OUTPUT_TEXT,
                                 &(GbLimits){ GB_NO_LIMIT, 10, 10 }, error) &&
         print_longest (segments, error);
}

static gboolean
answer (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;
  const GbTable *table = &gb_table_wait_chain;
  GbRange range = job->range_text != NULL ? job->range : gb_trace_get_info (trace)->recorded;
  g_autofree char *parameters = gb_wait_chain_make_parameters (job->tid, range, job->computer);

  if (!gb_cli_check_range (trace, range, error))
    return FALSE;
  if (!gb_table_is_recorded (table, trace))
    {
      g_autofree char *absence =
        gb_table_explain_absence (gb_tables_find ("CPU Usage (Precise)", NULL), trace);

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "%s: %s", gb_trace_get_path (trace), absence);
      return FALSE;
    }

  g_autoptr (GbSlice) slice =
    gb_slice_new (trace, table, range, (GbFilter){ .parameters = parameters }, NULL, error);
  const guint32 count = slice != NULL ? MIN (slice->n_rows, job->top) : 0;
  g_autofree guint32 *rows = slice != NULL ? list_longest (slice, count, error) : NULL;
  g_autofree gint64 *page = g_new (gint64, (gsize) N_CELLS * SEGMENTS_PER_PAGE);
  Segments segments = {
    slice, { [VERDICT] = &gb_wait_chain_verdict, [IS_LOCK] = &gb_wait_chain_lock }, rows, count, page
  };

  if (rows == NULL)
    return FALSE;
  for (Field field = 0; field < N_FIELDS; field++)
    segments.columns[field] = gb_table_find_column (table, fields[field].column, NULL);
  if (job->output == GB_OUTPUT_TEXT)
    return print_for_people (&segments, parameters, error);
  const char *lack = gb_switches_explain_readyings (trace);

  if (lack != NULL)
    gb_cli_complain (lack);
  gb_report_gaps (trace, table);
  return print_for_programs (&segments, job->output, error);
}

static gboolean
run (char **arguments, GError **error)
{
  g_autofree char *thread = NULL;
  g_autofree char *range = NULL;
  g_autofree char *top = NULL;
  const GOptionEntry options[] = {
    { "thread", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &thread,
      N_ ("The id of the thread that was delayed"), "TID" },
    { "range", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &range,
      N_ ("The time to explain, such as 1.5s 2s; by default the recorded span"), N_ ("FROM TO") },
    { "top", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &top, N_ ("List only the N longest segments"), "N" },
    { NULL },
  };
  Job job = { 0 };
  g_autofree char *path = gb_cli_parse (&gb_command_why, arguments,
                                        (const GOptionEntry *const[]){ options, NULL }, &job.output, error);

  if (path != NULL && thread == NULL)
    {
      g_set_error_literal (
        error, GB_ERROR, GB_ERROR_USAGE,
        _ ("why needs --thread with the id of the thread that was delayed; a finding of “report” names it"));
      return FALSE;
    }
  job.computer = thread != NULL ? strchr (thread, '@') : NULL;
  job.range_text = range;
  job.top = job.output == GB_OUTPUT_TEXT ? SEGMENTS_FOR_READING : G_MAXUINT32;
  return path != NULL && gb_cli_parse_number ("--top", top, 0, G_MAXUINT32, &job.top, error) &&
         gb_thread_option_parse (thread, &job.tid, error) &&
         (range == NULL || gb_cli_parse_range (range, &job.range, error)) &&
         gb_cli_with_trace (path, answer, &job, error);
}

const GbCommand gb_command_why = {
  "why",
  "TRACE",
  N_ ("Follow a thread’s waits, across processes, to their causes."),
  N_ (
    "The segments add up to the range exactly. Text sums them and lists the longest; CSV and JSON have all,\n"
    "with their stacks.\n\n"
    "Example:\n"
    "  goldbar-cli why demo.etl --thread 4388 --range 2s 3.068s\n"),
  run,
};
