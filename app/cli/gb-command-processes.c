#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-grid.h"
#include "app/cli/gb-pivot-output.h"
#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/tables/gb-table-system.h"

#define MAX_INDENT 40

typedef struct
{
  GbOutput output;
  gboolean as_tree;
} Job;

typedef enum
{
  NAME,
  PID,
  PARENT_PID,
  SESSION,
  START,
  END,
  COMMAND_LINE,
  N_FIELDS
} Field;

static const struct
{
  const char *name;
  const char *heading;
  GbColumn column;
} fields[N_FIELDS] = {
  { "name",
    N_ ("Name"),
    { .type = GB_TYPE_TEXT, .stored = "process", .lookups = { GB_LOOKUP_PROCESS_NAME } } },
  { "pid", N_ ("Id"), { .type = GB_TYPE_ID, .stored = "pid" } },
  { "parent_pid", N_ ("Parent"), { .type = GB_TYPE_ID, .stored = "parent_pid" } },
  { "session", N_ ("Session"), { .type = GB_TYPE_ID, .stored = "session" } },
  { "start", N_ ("Start (s)"), { .type = GB_TYPE_TIMESTAMP, .stored = "start" } },
  { "end", N_ ("End (s)"), { .type = GB_TYPE_TIMESTAMP, .stored = "end" } },
  { "command_line", N_ ("Command Line"), { .type = GB_TYPE_TEXT, .stored = "command_line" } },
};

static void
print_row (GbSlice *slice, guint32 row, guint depth, GbOutput output, GbGrid *grid, GString *json)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (Field field = 0; field < N_FIELDS; field++)
    {
      GbType type = fields[field].column.type;
      GbFormat format = output == GB_OUTPUT_TEXT ? gb_format_new (type, NULL) : gb_format_new_exact (type);
      gint64 cell = gb_slice_load (slice, &fields[field].column, NULL, NULL)[row];

      g_string_printf (text, "%*s",
                       field == NAME && output == GB_OUTPUT_TEXT ? (int) MIN (2 * depth, MAX_INDENT) : 0, "");
      gb_format_append (text, &format, gb_value_from_cell (cell), slice->trace,
                        output == GB_OUTPUT_TEXT ? GB_NOTATION_LOCAL : GB_NOTATION_PLAIN);
      gb_grid_add (grid, text->str);
      g_string_append_printf (json, "%s\"%s\": ", field > 0 ? ", " : "\n{", fields[field].name);
      if (cell == GB_NULL || type != GB_TYPE_TEXT)
        g_string_append (json, cell != GB_NULL ? text->str : "null");
      else
        gb_text_append_json (json, text->str);
    }
  g_string_printf (text, "%u", depth);
  if (output == GB_OUTPUT_CSV)
    gb_grid_add (grid, text->str);
  g_string_append_printf (json, ", \"depth\": %u}", depth);
}

static gboolean
print_processes (GbTrace *trace, gpointer user_data, GError **error)
{
  const Job *job = user_data;
  const GbColumn *tree_column = gb_table_find_column (&gb_table_processes, "Process Tree", NULL);
  g_autoptr (GbSlice) slice =
    gb_slice_new (trace, &gb_table_processes, gb_trace_get_info (trace)->full, (GbFilter){ 0 }, NULL, error);
  const gint64 *nodes = slice != NULL ? gb_slice_load (slice, tree_column, NULL, error) : NULL;

  if (nodes == NULL)
    return FALSE;

  const GbTree *tree = gb_forest_get_tree (slice->forest, tree_column);
  g_autofree guint64 *keys = g_new (guint64, slice->n_rows + 1);
  g_autofree guint32 *rows = g_new (guint32, slice->n_rows + 1);
  g_autoptr (GbGrid) grid = gb_grid_new (N_FIELDS + (job->output == GB_OUTPUT_CSV));
  g_autoptr (GString) json = g_string_new ("{\"processes\": [");

  for (Field field = 0; field < N_FIELDS; field++)
    gb_grid_add (grid, job->output == GB_OUTPUT_CSV ? fields[field].name : _ (fields[field].heading));
  for (Field field = PID; field < COMMAND_LINE; field++)
    gb_grid_align_right (grid, field);
  if (job->output == GB_OUTPUT_CSV)
    gb_grid_add (grid, "depth");
  /* Nodes are numbered in preorder. */
  for (guint32 row = 0; row < slice->n_rows; row++)
    keys[rows[row] = row] = job->as_tree ? nodes[row] : row;
  gb_sort_by_key (keys, rows, slice->n_rows);
  for (guint32 i = 0; i < slice->n_rows; i++)
    {
      guint depth = 0;

      for (guint32 node = nodes[rows[i]]; job->as_tree && tree->parents[node] != GB_TREE_NONE;
           node = tree->parents[node])
        depth++;
      print_row (slice, rows[i], depth, job->output, grid, g_string_append (json, i > 0 ? "," : ""));
    }
  if (job->output == GB_OUTPUT_JSON)
    printf ("%s\n]}\n", json->str);
  else if (job->output == GB_OUTPUT_CSV)
    gb_grid_print_csv (grid);
  else
    gb_grid_print (grid, "");
  gb_report_gaps (trace, &gb_table_processes);
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  Job job = { 0 };
  const GOptionEntry options[] = { { "tree", 0, 0, G_OPTION_ARG_NONE, &job.as_tree,
                                     N_ ("Put each process under the one that started it") },
                                   { NULL } };
  g_autofree char *path = gb_cli_parse (&gb_command_processes, arguments,
                                        (const GOptionEntry *const[]){ options, NULL }, &job.output, error);

  return path != NULL && gb_cli_with_trace (path, print_processes, &job, error);
}

const GbCommand gb_command_processes = {
  "processes",
  "TRACE",
  N_ ("List the processes, with their command lines."),
  N_ ("A start or an end that lies outside the recording is empty.\n"),
  run,
};
