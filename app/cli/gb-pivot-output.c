#include "app/cli/gb-pivot-output.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "model/analysis/health/gb-health.h"
#include "model/analysis/waits/gb-table-locks.h"
#include "model/base/gb-grid.h"
#include "model/profile/gb-filter-check.h"
#include "model/session/gb-view-csv.h"
#include "model/table/gb-rows.h"
#include "model/table/gb-variant.h"
#include "model/tables/gb-table-sampled.h"

#define MAX_INDENT 24

const GbLimits gb_limits_for_reading = { GB_NO_LIMIT, 12, 8, 0.03 };

gboolean
gb_limits_parse (GbLimits *limits, const char *depth, const char *top, GbOutput output, GError **error)
{
  const gboolean is_for_reading = output == GB_OUTPUT_TEXT || gb_cli_is_serving ();

  *limits = (GbLimits){ GB_NO_LIMIT, GB_NO_LIMIT };
  if (!gb_cli_parse_number ("--depth", depth, 0, G_MAXINT32, &limits->depth, error) ||
      !gb_cli_parse_number ("--top", top, 0, G_MAXINT32, &limits->top, error))
    return FALSE;
  limits->top_below = limits->top;
  if (is_for_reading && top == NULL && depth == NULL)
    *limits = gb_limits_for_reading;
  else if (is_for_reading && top == NULL)
    *limits = (GbLimits){ limits->depth, gb_limits_for_reading.top, gb_limits_for_reading.top_below };
  return TRUE;
}

typedef struct
{
  GbPivot *pivot;
  GbLayout layout;
  GbOutput output;
  const GbLimits *limits;
  guint32 least_rows;
  int weight; /* the field whose sum measures a node's size, or -1 to count rows */
  double least_weight;
  GbOutline *rows; /* of a table with no keys */
  GbDataWriter *writer;
  GbGrid *grid;
  guint indent;
} Report;

/* Without a weight field, nodes are judged by their row count. Groups are kept unless the layout has a
 * sum. */
static gboolean
is_large (const Report *report, const GbNode *node)
{
  const GbLayout *layout = &report->pivot->layout;
  int weight = gb_layout_find_weight (layout);

  if (report->weight >= 0)
    return gb_value_to_double (gb_pivot_get_value (report->pivot, node, report->weight)) >=
           report->least_weight;
  return node->n_rows >= report->least_rows ||
         (node->kind == GB_NODE_GROUP &&
          (weight < 0 || layout->fields[weight].aggregate != GB_AGGREGATE_SUM));
}

static gboolean
is_text_cell (const Report *report, GbType type, gint64 cell)
{
  if (type != GB_TYPE_VARIANT)
    return !gb_type_is_numeric (type);

  GbVariant variant = gb_variant_get (gb_trace_get_strings (report->pivot->slice->trace), cell);

  return variant.kind == GB_VARIANT_TEXT || variant.is_hex;
}

static void
add_json_value (const Report *report, const GbColumn *column, const GbFormat *format, GbValue value)
{
  g_autoptr (GString) cell = g_string_new (NULL);
  gboolean is_text =
    is_text_cell (report, format->type, value.kind == GB_VALUE_INTEGER ? value.integer : GB_NULL);

  if (value.kind == GB_VALUE_REAL)
    gb_data_add_real (report->writer, NULL, "%.15g", value.real);
  else if (value.kind == GB_VALUE_EMPTY && !is_text)
    gb_data_add_text (report->writer, NULL, NULL);
  else
    {
      gb_slice_append_value (report->pivot->slice, column, format, value, GB_NOTATION_PLAIN, cell);
      gb_data_add_value (report->writer, NULL, cell->str, is_text || format->hex);
    }
}

static void
add_json_key (const Report *report, const GbLine *line)
{
  const GbNode *node = line->node;
  const GbFormat *format = line->is_row ? NULL : &report->layout.fields[node->level].cell_format;
  g_autoptr (GString) key = g_string_new (NULL);

  if (format != NULL)
    gb_pivot_append_key (report->pivot, node, format, GB_NOTATION_PLAIN, key);
  gb_data_add_value (report->writer, "key", key->str,
                     format != NULL &&
                       (is_text_cell (report, format->type, node->key) || (format->hex && key->len > 0)));
}

void
gb_pivot_output_add_fields (GbDataWriter *writer, const char *name, const GbLayout *layout, guint first,
                            guint end)
{
  gb_data_begin_array (writer, name);
  for (guint i = first; i < end; i++)
    {
      g_autofree char *expression = gb_field_get_expression (&layout->fields[i]);

      gb_data_add_text (writer, NULL, expression);
    }
  gb_data_end (writer);
}

void
gb_pivot_output_add_range (GbDataWriter *json, const char *name, GbRange range)
{
  gb_data_begin_array (json, name);
  gb_data_add_integer (json, NULL, range.start_ns);
  gb_data_add_integer (json, NULL, range.end_ns);
  gb_data_end (json);
}

static void
open_json (const Report *report, const GbLine *line)
{
  const GbLayout *layout = &report->layout;
  GbDataWriter *json = report->writer;

  gb_data_begin_row (json);
  if (line->node->parent == NULL && !line->is_row)
    {
      gb_pivot_output_add_range (json, "range", report->pivot->slice->range);
      gb_pivot_output_add_fields (json, "keys", layout, 0, layout->n_keys);
      gb_pivot_output_add_fields (json, "columns", layout, layout->n_keys, layout->n_fields);
    }
  else
    add_json_key (report, line);
  gb_data_begin_array (json, "values");
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    {
      const GbField *field = &layout->fields[i];

      if (!gb_line_has_value (report->pivot, line, i))
        gb_data_add_text (json, NULL, NULL);
      else
        add_json_value (report, field->column, line->is_row ? &field->cell_format : &field->group_format,
                        gb_line_get_value (report->pivot, line, i));
    }
  gb_data_end (json);
  gb_data_begin_array (json, "rows");
}

static void
add_text_row (const Report *report, const GbLine *line, const char *label)
{
  g_autoptr (GString) cell = g_string_new (NULL);

  for (guint i = 0; i < MIN (report->indent, MAX_INDENT); i++)
    g_string_append (cell, "  ");
  if (label != NULL)
    g_string_append (cell, label);
  else if (line != NULL && !line->is_row)
    gb_line_append_cell (report->pivot, &report->layout, line, line->node->level, GB_NOTATION_LOCAL, cell);
  gb_grid_add (report->grid, cell->str);
  for (guint i = report->layout.n_keys; i < report->layout.n_fields; i++)
    {
      g_string_truncate (cell, 0);
      if (line != NULL)
        gb_line_append_cell (report->pivot, &report->layout, line, i, GB_NOTATION_LOCAL, cell);
      gb_grid_add (report->grid, cell->str);
    }
}

/* As in the window, a sole callee is not indented under its caller. Only callees large enough to print count
 * here. */
static guint
get_indent_step (const Report *report, const GbNode *node)
{
  guint32 n_printed = 0;

  /* Inverted stacks have many first frames, which must stand out from their callers. */
  if (node->parent != NULL && node->has_callees && !node->parent->has_callees &&
      report->layout.fields[node->level].walk.kind == GB_WALK_INVERTED)
    return 1;
  for (guint32 i = 0; i < node->n_children; i++)
    n_printed += is_large (report, node->children[i]);
  return node->parent != NULL && !(node->has_callees && MIN (n_printed, report->limits->top_below) == 1);
}

static void
open_line (const Report *report, const GbLine *line)
{
  gboolean is_total = line->node->parent == NULL && !line->is_row;

  if (report->output == GB_OUTPUT_JSON)
    open_json (report, line);
  else if (report->output == GB_OUTPUT_TEXT)
    add_text_row (report, line, is_total ? _ ("Total") : NULL);
  else if (!is_total || report->limits->depth == 0)
    gb_view_csv_write_line (report->writer, report->pivot, &report->layout, line);
}

/* @n_left_out is -1 if the line was not opened, but has some below it. */
static void
close_line (const Report *report, gint64 n_left_out)
{
  if (report->output == GB_OUTPUT_JSON)
    {
      gb_data_end (report->writer);
      gb_cli_add_more (report->writer, "more_rows", n_left_out);
      gb_data_end (report->writer);
    }
  else if (report->output == GB_OUTPUT_TEXT && n_left_out > 0)
    {
      g_autofree char *count = gb_format_count (n_left_out);
      g_autofree char *label = g_strdup_printf (_ ("… %s more"), count);

      add_text_row (report, NULL, label);
    }
}

static guint32
print_rows (Report *report, const GbNode *root)
{
  for (guint32 i = 0; i < root->n_listed; i++)
    {
      const GbLine line = gb_outline_get_line (report->rows, i);

      open_line (report, &line);
      close_line (report, 0);
    }
  return root->n_rows - root->n_listed;
}

static gboolean
is_worth_printing (const Report *report, const GbNode *node)
{
  return is_large (report, node) && (report->least_rows == 0 || !node->is_idle);
}

/* A node that is being printed. */
typedef struct
{
  GbNode *node;
  guint32 next_child;
  guint32 n_printed;
  guint32 depth;
} Visit;

static gboolean
descends (const Report *report, const Visit *visit)
{
  return visit->depth < report->limits->depth &&
         (visit->node->parent == NULL ||
          (!visit->node->holds_rows && is_worth_printing (report, visit->node)));
}

/* The next child to print, if its node is not NULL. */
static Visit
step (const Report *report, Visit *visit)
{
  const GbNode *node = visit->node;

  while (visit->next_child < node->n_children &&
         visit->n_printed < (node->parent == NULL ? report->limits->top : report->limits->top_below))
    {
      GbNode *child = node->children[visit->next_child++];

      if (node->parent == NULL || is_large (report, child))
        {
          visit->n_printed++;
          return (Visit){ child, .depth = visit->depth + 1 };
        }
    }
  return (Visit){ NULL };
}

/* Opens all that will be printed, so that a failure prints nothing. The nodes that need a pass over the rows
 * wait for each other. */
static gboolean
open_nodes (const Report *report, GError **error)
{
  g_autoptr (GArray) ready = g_array_new (FALSE, FALSE, sizeof (Visit));
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (Visit));

  if (report->limits->depth > 0)
    g_array_append_vals (ready, &(Visit){ report->pivot->root }, 1);
  while (ready->len + waiting->len > 0)
    {
      GArray *next = ready->len > 0 ? ready : waiting;
      g_autoptr (GArray) visits = g_array_copy (next);
      g_autoptr (GPtrArray) nodes = g_ptr_array_new ();

      g_array_set_size (next, 0);
      for (guint i = 0; i < visits->len; i++)
        g_ptr_array_add (nodes, g_array_index (visits, Visit, i).node);
      if (!gb_pivot_open_all (report->pivot, nodes, NULL, error))
        return FALSE;
      for (guint i = 0; i < visits->len; i++)
        for (Visit child; (child = step (report, &g_array_index (visits, Visit, i))).node != NULL;)
          if (descends (report, &child))
            g_array_append_val (gb_pivot_needs_pass (report->pivot, child.node) ? waiting : ready, child);
    }
  return TRUE;
}

/* The same for the cells of a table with no keys. */
static gboolean
read_rows (Report *report, GError **error)
{
  if (report->pivot->root->n_listed == 0)
    return TRUE;
  report->rows = gb_outline_new (report->pivot, &(GbIdMap){ 0 }, NULL, NULL, error);
  for (guint32 i = 0; report->rows != NULL && i < report->rows->n_lines; i++)
    gb_row_pages_read (report->rows->pages, i, 0);
  return report->rows != NULL && gb_row_pages_check (report->rows->pages, error);
}

static void
enter (Report *report, GArray *visits, Visit visit)
{
  if (!descends (report, &visit))
    visit.next_child = G_MAXUINT32;
  open_line (report, &(GbLine){ .node = visit.node });
  report->indent += get_indent_step (report, visit.node);
  g_array_append_val (visits, visit);
}

static void
walk (Report *report)
{
  g_autoptr (GArray) visits = g_array_new (FALSE, FALSE, sizeof (Visit));

  enter (report, visits, (Visit){ report->pivot->root });
  while (visits->len > 0)
    {
      Visit *visit = &g_array_index (visits, Visit, visits->len - 1);
      GbNode *node = visit->node;
      const Visit child = step (report, visit);

      if (child.node != NULL)
        {
          enter (report, visits, child);
          continue;
        }
      if (visit->next_child == G_MAXUINT32)
        close_line (report, node->holds_rows ? 0 : -1);
      /* A line that counts the omitted callees at every frame would make the stack hard to read. */
      else if (node->has_callees && report->least_rows > 0 && report->output == GB_OUTPUT_TEXT)
        close_line (report, 0);
      else
        close_line (report,
                    node->holds_rows ? print_rows (report, node) : node->n_children - visit->n_printed);
      report->indent -= get_indent_step (report, node);
      g_array_set_size (visits, visits->len - 1);
    }
}

void
gb_pivot_output_add_header (GbGrid *grid, const GbLayout *layout, const GbTrace *trace)
{
  g_autofree char *keys = gb_layout_describe_keys (layout);

  gb_grid_add (grid, keys);
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    {
      const GbField *field = &layout->fields[i];
      g_autofree char *zone = trace != NULL ? gb_format_describe_zone (&field->group_format, trace) : NULL;
      g_autofree char *title =
        zone != NULL ? g_strdup_printf ("%s (%s)", field->column->name, zone) : gb_field_get_title (field);
      g_autofree char *label = field->aggregate > GB_AGGREGATE_SUM
                                 ? g_strdup_printf ("%s %s", gb_aggregate_get_name (field->aggregate), title)
                                 : g_strdup (title);

      gb_grid_add (grid, label);
      if (gb_type_is_numeric (field->group_format.type))
        gb_grid_align_right (grid, i - layout->n_keys + 1);
    }
}

static void
prepare_for_programs (const Report *report)
{
  for (guint i = 0; i < report->layout.n_fields; i++)
    {
      GbField *field = &report->layout.fields[i];

      field->cell_format = gb_format_new_exact (field->cell_format.type);
      field->group_format = gb_format_new_exact (field->group_format.type);
    }
  if (report->output != GB_OUTPUT_CSV)
    return;
  gb_data_begin_row (report->writer);
  gb_pivot_output_add_fields (report->writer, NULL, &report->layout, 0, report->layout.n_fields);
  gb_data_end (report->writer);
}

/* One long wait matters more than many short ones. */
static void
find_least_weight (Report *report)
{
  const GbPivot *pivot = report->pivot;
  int field = gb_layout_find_weight (&pivot->layout);
  const GbMeasure *measure = field >= 0 ? &pivot->measures[field] : NULL;

  report->weight = measure != NULL && measure->aggregate == GB_AGGREGATE_SUM &&
                       measure->type == GB_TYPE_DURATION && report->least_rows > 0
                     ? field
                     : -1;
  if (report->weight >= 0)
    report->least_weight =
      report->limits->least_share * gb_value_to_double (gb_pivot_measure_nodes (
                                      pivot, (const GbNode *const[]){ pivot->root }, 1, field, FALSE));
}

static void
print_report (Report report)
{
  const GbPivot *pivot = report.pivot;
  g_autoptr (GbDataWriter) writer = gb_cli_new_writer (report.output);
  g_autoptr (GbGrid) grid = gb_grid_new (pivot->layout.n_fields - pivot->layout.n_keys + 1);

  report.writer = writer;
  report.grid = grid;
  gb_layout_copy (&report.layout, &pivot->layout);
  if (report.output == GB_OUTPUT_TEXT)
    gb_pivot_output_add_header (grid, &report.layout, report.pivot->slice->trace);
  else
    prepare_for_programs (&report);
  walk (&report);
  if (report.output == GB_OUTPUT_TEXT)
    {
      g_autofree char *range = gb_health_describe_range (pivot->slice->range);

      gb_grid_print (grid, "");
      printf (_ ("Range: %s\n"), range);
    }
  gb_layout_clear (&report.layout);
}

void
gb_report_absence (const GbTrace *trace, const GbTable *table)
{
  g_autofree char *absence =
    !gb_table_is_recorded (table, trace) ? gb_table_explain_absence (table, trace) : NULL;

  if (absence != NULL)
    gb_cli_complain (absence);
}

void
gb_report_gaps (const GbTrace *trace, const GbTable *table)
{
  g_autofree char *lack = table->explain_lack != NULL ? table->explain_lack (table, trace) : NULL;

  gb_report_absence (trace, table);
  gb_report_damage (trace);
  if (lack != NULL)
    gb_cli_complain (lack);
}

void
gb_report_filter (GbTrace *trace, const GbPlan *plan, GbRange range)
{
  g_autofree char *advice = gb_filter_explain (plan, trace, range, NULL);

  if (advice != NULL)
    gb_cli_complain (advice);
}

void
gb_report_rows (GbTrace *trace, const GbPlan *plan, GbRange range)
{
  gb_report_gaps (trace, plan->table);
  gb_report_filter (trace, plan, range);
}

void
gb_report_damage (const GbTrace *trace)
{
  if (gb_trace_is_damaged (trace))
    gb_cli_complain (
      _ ("data was lost or damaged in this trace, so the numbers may be too low; see “goldbar-cli check”"));
}

static void
explain_no_rows (const GbPivot *pivot)
{
  const GbSlice *slice = pivot->slice;

  if (slice->table == &gb_table_locks && slice->source->caption != NULL)
    gb_cli_complain (slice->source->caption);
  if (slice->source->count == 0 && slice->table->no_rows_help != NULL &&
      gb_table_is_recorded (slice->table, slice->trace))
    gb_cli_complain (_ (slice->table->no_rows_help));
  if (slice->n_rows_in_view == 0 && slice->source->count > 0)
    {
      g_autofree char *recorded = gb_health_describe_range (gb_trace_get_info (slice->trace)->recorded);
      g_autofree char *empty =
        g_strdup_printf (_ ("the table has no rows in this range; the recorded span is %s"), recorded);

      gb_cli_complain (empty);
    }
  if (pivot->root->n_rows > 0 || slice->n_rows == 0)
    return;

  g_autofree char *message =
    g_strdup_printf (_ ("no stack in these rows has “%s”; name a frame as “module!function”, or a module"),
                     gb_layout_get_walk (&pivot->layout).focus);

  gb_cli_complain (message);
}

static void
explain_unseen_time (const GbPlan *plan, const GbPivot *pivot)
{
  const int percent = gb_plan_measure_unseen_time (plan, pivot);
  g_autofree char *message = g_strdup_printf (
    /* xgettext:c-format */
    _ ("%d%% of the CPU time has no rows, so the shares add up to less than 100: a CPU that sleeps, or "
       "never changes its thread, logs no switch"),
    percent);

  if (percent > 0 && plan->table != &gb_table_sampled)
    gb_cli_complain (message);
}

gboolean
gb_pivot_output_answer (GbTrace *trace, const GbPlan *plan, GbRange range, GbOutput output,
                        const GbLimits *limits, GError **error)
{
  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, trace, range, error);

  if (pivot == NULL)
    return FALSE;

  Report report = { pivot, .output = output, .limits = limits };

  pivot->most_listed = limits->top;
  report.least_rows =
    limits->least_share > 0 ? MAX ((guint32) (pivot->root->n_work_rows * limits->least_share), 1) : 0;
  find_least_weight (&report);

  const gboolean is_read = open_nodes (&report, error) && read_rows (&report, error);

  if (is_read)
    {
      gb_report_gaps (trace, plan->table);
      explain_no_rows (pivot);
      explain_unseen_time (plan, pivot);
    }
  /* A total of 0 would read as a measurement. */
  if (is_read && (output != GB_OUTPUT_TEXT || gb_table_is_recorded (plan->table, trace)))
    print_report (report);
  g_clear_pointer (&report.rows, gb_outline_unref);
  return is_read;
}

gboolean
gb_pivot_output_stacks (GbTrace *trace, const GbPlan *plan, GbRange range, GbStackFormat format,
                        GError **error)
{
  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, trace, range, error);
  g_autofree char *title = gb_plan_describe (plan, trace);

  if (pivot == NULL)
    return FALSE;
  gb_report_gaps (trace, plan->table);
  explain_no_rows (pivot);
  g_autoptr (GbDataWriter) writer = gb_cli_new_writer (GB_OUTPUT_JSON);

  return gb_stack_export_write (pivot, &plan->layout, format, title, writer, error);
}
