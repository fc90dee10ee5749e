#include "app/cli/gb-each-pivot.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "model/analysis/compare/gb-compare-columns.h"
#include "model/analysis/many/gb-merged-pivot.h"
#include "model/base/gb-error.h"
#include "model/base/gb-grid.h"
#include "model/base/gb-text.h"
#include "model/trace/gb-stacks.h"

#define MAX_INDENT 24

typedef struct
{
  const GbEachPivot *request;
  const GbMergePlan *merge;
  const GbLayout *layout;
  const GPtrArray *traces;
  const GbMergedPivot *pivot;
  int weight; /* the data field whose sum measures a row's size, or -1 to count rows */
  GbDataWriter *writer;
  GbGrid *grid;
  GString *cell;
} Printer;

/* A row that is being printed. */
typedef struct
{
  const GbMergedRow *row;
  GPtrArray *children; /* those to print; NULL if it stays closed */
  guint n_left_out;
  guint next_child;
  guint32 depth;
  guint indent;
  double least_size; /* of the rows below it */
} Visit;

static GVariant *
answer (GbTrace *trace, gconstpointer data, GError **error)
{
  const Printer *printer = data;
  const GbPlan *plan = printer->merge->plan;
  const GbRange range = gb_question_get_range (printer->request->question, trace);
  GVariant *part = gb_cli_check_range (trace, range, error)
                     ? gb_pivot_part_make (printer->merge, trace, range, error)
                     : NULL;
  if (part != NULL)
    gb_report_rows (trace, plan, range);
  return part;
}

static const char *
format_value (const Printer *printer, const GbMergedRow *row, guint field)
{
  const GbFormat *usual = &printer->layout->fields[field].group_format;
  const gboolean is_text = printer->request->output == GB_OUTPUT_TEXT;
  const GbFormat format = is_text ? *usual : gb_format_new_exact (usual->type);

  gb_format_append (g_string_truncate (printer->cell, 0), &format,
                    row->values[field - printer->layout->n_keys], NULL,
                    is_text ? GB_NOTATION_LOCAL : GB_NOTATION_PLAIN);
  return printer->cell->str;
}

static void
append_name (GString *out, const GbMergedRow *row)
{
  g_string_append (g_string_append (out, row->name), row->kind == GB_NODE_ITSELF ? GB_STACK_ITSELF : "");
}

static void
open_json (const Printer *printer, const GbMergedRow *row)
{
  const GbLayout *layout = printer->layout;
  GbDataWriter *json = printer->writer;

  gb_data_begin_row (json);
  if (row->parent == NULL)
    {
      gb_each_add_traces (json, printer->traces);
      gb_pivot_output_add_fields (json, "keys", layout, 0, layout->n_keys);
      gb_pivot_output_add_fields (json, "columns", layout, layout->n_keys, layout->n_fields);
    }
  else
    {
      append_name (g_string_truncate (printer->cell, 0), row);
      gb_data_add_value (json, "key", printer->cell->str, row->is_text);
    }
  gb_data_begin_array (json, "values");
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    {
      const GbValue value = row->values[i - layout->n_keys];

      if (value.kind == GB_VALUE_REAL)
        gb_data_add_real (json, NULL, "%.15g", value.real);
      else
        gb_data_add_value (json, NULL, format_value (printer, row, i),
                           value.kind != GB_VALUE_EMPTY &&
                             layout->fields[i].group_format.type == GB_TYPE_HEX);
    }
  gb_data_end (json);
  gb_data_begin_array (json, "rows");
}

static void
add_csv_row (const Printer *printer, const GArray *visits)
{
  const GbLayout *layout = printer->layout;
  guint next = 1;

  gb_data_begin_row (printer->writer);
  for (guint level = 0; level < layout->n_keys; level++)
    {
      gboolean is_text = FALSE;

      g_string_truncate (printer->cell, 0);
      for (const guint first = next;
           next < visits->len && g_array_index (visits, Visit, next).row->level == level; next++)
        {
          const GbMergedRow *row = g_array_index (visits, Visit, next).row;

          is_text = row->is_text;
          if (row->kind == GB_NODE_ITSELF)
            g_string_append (printer->cell, GB_STACK_ITSELF);
          else
            g_string_append (g_string_append (printer->cell, next > first ? GB_TREE_SEPARATOR : ""),
                             row->name);
        }
      gb_data_add_value (printer->writer, NULL, printer->cell->str, is_text);
    }
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    gb_data_add_value (printer->writer, NULL,
                       format_value (printer, g_array_index (visits, Visit, visits->len - 1).row, i), FALSE);
  gb_data_end (printer->writer);
}

static void
add_folded_line (const Printer *printer, const GArray *visits)
{
  const GbMergedRow *leaf = g_array_index (visits, Visit, visits->len - 1).row;
  const int field = gb_layout_find_additive (printer->layout);
  const GbValue amount = field >= 0 ? leaf->amounts[field - (int) printer->layout->n_keys]
                                    : gb_value_from_cell ((gint64) leaf->n_rows);
  const GbFormat format = gb_format_new_exact (GB_TYPE_NUMBER);
  GString *out = gb_data_writer_get_buffer (printer->writer);

  if (gb_value_to_double (amount) <= 0)
    return;
  for (guint i = 1; i < visits->len; i++)
    {
      const GbMergedRow *row = g_array_index (visits, Visit, i).row;
      const gboolean has_frames =
        row != leaf && g_array_index (visits, Visit, i + 1).row->kind == GB_NODE_FRAME && row->has_callees;

      if (row->kind == GB_NODE_ITSELF || (has_frames && g_str_equal (row->name, GB_STACK_ROOT)))
        continue;
      g_string_truncate (printer->cell, 0);
      /* A bare number says little. */
      if (!row->is_text)
        g_string_printf (printer->cell, "%s ", printer->layout->fields[row->level].column->name);
      gb_text_append_printable (printer->cell, *row->name != '\0' ? row->name : "(none)");
      g_string_append_c (g_string_append (out, g_strdelimit (printer->cell->str, ";", ':')), ';');
    }
  out->str[out->len - 1] = ' ';
  gb_format_append (out, &format, amount, NULL, GB_NOTATION_PLAIN);
  g_string_append_c (out, '\n');
}

/* @row may be NULL. */
static void
add_text_row (const Printer *printer, const GbMergedRow *row, const char *label, guint indent)
{
  const GbType type = label == NULL ? printer->layout->fields[row->level].column->type : GB_TYPE_TEXT;
  const GbFormat format = gb_format_new (type, NULL);

  g_string_printf (printer->cell, "%*s%s", 2 * (int) MIN (indent, MAX_INDENT), "",
                   label != NULL ? label : "");
  /* In the unit that the header names. */
  if (label == NULL && *row->name != '\0' && *format.unit_name != '\0')
    gb_format_append (printer->cell, &format, gb_value_from_cell (g_ascii_strtoll (row->name, NULL, 10)),
                      NULL, GB_NOTATION_LOCAL);
  else if (label == NULL)
    append_name (printer->cell, row);
  gb_grid_add (printer->grid, printer->cell->str);
  for (guint i = printer->layout->n_keys; i < printer->layout->n_fields; i++)
    gb_grid_add (printer->grid, row != NULL ? format_value (printer, row, i) : NULL);
}

static gboolean
is_large (const Printer *printer, const GbMergedRow *row, double least_size)
{
  if (least_size <= 0 || row->parent->parent == NULL ||
      gb_merged_pivot_splits_traces (printer->pivot, row->level))
    return TRUE;
  return (printer->weight >= 0 ? gb_value_to_double (row->amounts[printer->weight]) : (double) row->n_rows) >=
         least_size;
}

static void
open_row (const Printer *printer, Visit *visit)
{
  const GbLimits *limits = &printer->request->limits;
  const GbMergedRow *row = visit->row;
  const gboolean is_whole = row->parent == NULL || gb_merged_pivot_splits_traces (printer->pivot, row->level);

  /* One trace of hundreds is a small share of them all, so its rows are measured against itself. */
  if (is_whole && limits->least_share > 0)
    visit->least_size =
      limits->least_share *
      (printer->weight >= 0 ? gb_merged_pivot_weigh_work (printer->pivot, row) : (double) row->n_work_rows);
  if (visit->depth >= limits->depth || (row->parent != NULL && limits->least_share > 0 && row->is_idle))
    return;

  GPtrArray *children = visit->children = gb_merged_pivot_open (printer->pivot, row);
  const guint32 top = row->parent == NULL ? limits->top : limits->top_below;
  guint n_kept = 0;

  for (guint i = 0; i < children->len && n_kept < top; i++)
    if (is_large (printer, children->pdata[i], visit->least_size))
      {
        gpointer kept = children->pdata[i];

        children->pdata[i] = children->pdata[n_kept];
        children->pdata[n_kept++] = kept;
      }
  visit->n_left_out = children->len - n_kept;
  g_ptr_array_set_size (children, (int) n_kept);
}

static void
enter (const Printer *printer, GArray *visits, Visit visit)
{
  const GbEachPivot *request = printer->request;
  const GbMergedRow *row = visit.row;

  open_row (printer, &visit);
  g_array_append_val (visits, visit);
  if (request->is_folded)
    {
      if (row->parent != NULL && (visit.children == NULL || visit.children->len == 0))
        add_folded_line (printer, visits);
    }
  else if (request->output == GB_OUTPUT_JSON)
    open_json (printer, row);
  else if (request->output == GB_OUTPUT_TEXT)
    add_text_row (printer, row, row->parent == NULL ? _ ("Total") : NULL, visit.indent);
  else if (row->parent != NULL || request->limits.depth == 0 || printer->layout->n_keys == 0)
    add_csv_row (printer, visits);
}

/* As in the window, a sole callee is not indented under its caller. */
static guint
indent_children (const Visit *visit)
{
  return visit->indent +
         (visit->row->parent != NULL && !(visit->row->has_callees && visit->children->len == 1));
}

static void
leave (const Printer *printer, const Visit *visit)
{
  const GbEachPivot *request = printer->request;

  if (request->output == GB_OUTPUT_JSON && !request->is_folded)
    {
      const gboolean is_closed = visit->children == NULL &&
                                 (visit->row->has_callees ||
                                  visit->row->level + (visit->row->parent != NULL) < printer->layout->n_keys);

      gb_data_end (printer->writer);
      gb_cli_add_more (printer->writer, "more_rows", is_closed ? -1 : (gint64) visit->n_left_out);
      gb_data_end (printer->writer);
    }
  else if (request->output == GB_OUTPUT_TEXT && visit->n_left_out > 0 &&
           !(visit->row->has_callees && request->limits.least_share > 0))
    {
      g_autofree char *count = gb_format_count (visit->n_left_out);
      g_autofree char *label = g_strdup_printf (_ ("… %s more"), count);

      add_text_row (printer, NULL, label, indent_children (visit));
    }
  if (visit->children != NULL)
    g_ptr_array_unref (visit->children);
}

static void
walk (const Printer *printer)
{
  g_autoptr (GbMergedRow) total = gb_merged_pivot_make_total (printer->pivot);
  g_autoptr (GArray) visits = g_array_new (FALSE, FALSE, sizeof (Visit));

  enter (printer, visits, (Visit){ total });
  while (visits->len > 0)
    {
      Visit *visit = &g_array_index (visits, Visit, visits->len - 1);

      if (visit->children != NULL && visit->next_child < visit->children->len && !ferror (stdout))
        enter (printer, visits,
               (Visit){ visit->children->pdata[visit->next_child++], .depth = visit->depth + 1,
                        .indent = indent_children (visit), .least_size = visit->least_size });
      else
        {
          leave (printer, visit);
          g_array_set_size (visits, visits->len - 1);
        }
    }
}

static void
print (Printer printer)
{
  const GbLayout *layout = printer.layout;
  const GbOutput output = printer.request->output;
  const int weight = gb_layout_find_weight (layout);
  g_autoptr (GbMergedPivot) pivot = gb_merged_pivot_new (printer.merge);
  g_autoptr (GbDataWriter) writer = gb_cli_new_writer (output);
  g_autoptr (GbGrid) grid = gb_grid_new (layout->n_fields - layout->n_keys + 1);
  g_autoptr (GString) cell = g_string_new (NULL);

  for (guint i = 0; i < printer.traces->len; i++)
    {
      const GbEachTrace *trace = printer.traces->pdata[i];

      if (trace->answer != NULL)
        gb_merged_pivot_add (pivot, trace->answer, trace->facts);
    }
  /* A total of 0 would read as a measurement. */
  if (output == GB_OUTPUT_TEXT && !gb_merged_pivot_is_recorded (pivot))
    return;
  printer.pivot = pivot;
  printer.writer = writer;
  printer.grid = grid;
  printer.cell = cell;
  printer.weight =
    weight >= 0 && layout->fields[weight].aggregate == GB_AGGREGATE_SUM ? weight - (int) layout->n_keys : -1;
  if (output == GB_OUTPUT_TEXT)
    gb_pivot_output_add_header (grid, layout, NULL);
  else if (output == GB_OUTPUT_CSV)
    {
      gb_data_begin_row (writer);
      gb_pivot_output_add_fields (writer, NULL, layout, 0, layout->n_fields);
      gb_data_end (writer);
    }
  walk (&printer);
  if (output == GB_OUTPUT_TEXT)
    {
      gb_grid_print (grid, "");
      gb_each_print_count (printer.traces);
    }
}

gboolean
gb_each_pivot_run (char **operands, const GbEachOptions *each, const GbEachPivot *request, GError **error)
{
  const GbQuestion *question = request->question;

  if (question->plan->layout.n_keys == 0 && !question->totals_only)
    {
      g_set_error_literal (
        error, GB_ERROR, GB_ERROR_USAGE,
        _ ("with --each, pivot needs a key or aggregates; “sql --each” lists single rows"));
      return FALSE;
    }

  g_autoptr (GbMergePlan) merge =
    gb_merge_plan_new (question->plan, request->keeps_ids, request->limits.depth, error);

  if (merge == NULL)
    return FALSE;
  for (guint i = 0; i < merge->notes->len; i++)
    gb_cli_complain (merge->notes->pdata[i]);

  g_autofree char *asked = gb_each_identify_question (question);
  g_autofree char *identity = g_strdup_printf ("pivot %d %u %s", request->keeps_ids, merge->depth, asked);
  Printer printer = { request, merge, &merge->layout };
  g_autoptr (GPtrArray) traces =
    gb_each_ask (operands, each,
                 &(GbEachQuestion){ identity, answer, &printer, gb_layout_needs_symbols (&merge->layout),
                                    FALSE, &question->plan->table, 1 },
                 error);

  printer.traces = traces;
  if (traces != NULL)
    print (printer);
  return traces != NULL;
}
