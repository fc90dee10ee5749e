#include "model/analysis/compare/gb-compare-text.h"

#include <glib/gi18n.h>

#include "model/base/gb-text.h"
#include "model/trace/gb-stacks.h"

/* Ranges that differ in length by more than this share get a note. */
#define LENGTH_TOLERANCE 0.1

const char *
gb_figure_get_name (GbCompared figure)
{
  return (const char *const[]){ "baseline", "comparison", "difference", "percent" }[figure];
}

const char *
gb_figure_get_label (GbCompared figure)
{
  return _ (
    ((const char *const[]){ N_ ("Baseline"), N_ ("Comparison"), N_ ("Difference"), N_ ("Change") })[figure]);
}

void
gb_compare_append_figure (GString *out, const GbComparison *comparison, const GbNode *row, guint field,
                          GbCompared figure, GbNotation notation)
{
  GbValue value = gb_comparison_get (comparison, row, field, figure);
  GbFormat format = comparison->pair->layout.fields[field].group_format;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (value.kind == GB_VALUE_EMPTY)
    return;
  if (notation == GB_NOTATION_PLAIN)
    {
      if (value.kind == GB_VALUE_REAL)
        g_string_append (out, g_ascii_formatd (number, sizeof number, "%.15g", value.real));
      else
        g_string_append_printf (out, "%" G_GINT64_FORMAT, value.integer);
      return;
    }
  if (figure == GB_COMPARED_PERCENT)
    format = gb_format_new (GB_TYPE_CPU_SHARE, "N1");
  g_string_append (out, figure >= GB_COMPARED_DIFFERENCE && gb_value_to_double (value) > 0 ? "+" : "");
  gb_format_append (out, &format, value, comparison->pair->input.traces[GB_SIDE_BASELINE], notation);
  g_string_append (out, figure == GB_COMPARED_PERCENT ? " %" : "");
}

char *
gb_compare_get_field_title (const GbComparison *comparison, guint field)
{
  const GbField *column = &comparison->pair->layout.fields[field];
  g_autofree char *title = gb_field_get_title (column);
  g_autofree char *whole = column->aggregate != GB_AGGREGATE_SUM
                             ? g_strjoin (", ", title, gb_aggregate_get_label (column->aggregate), NULL)
                             : g_steal_pointer (&title);

  return gb_comparison_is_rate (comparison, field) ? g_strdup_printf (_ ("%s per second"), whole)
                                                   : g_steal_pointer (&whole);
}

const char *
gb_compare_row_get_label (const GbNode *row)
{
  return row->parent == NULL          ? (row->has_idle_rows ? _ ("Total without idle time") : _ ("Total"))
         : *row->custom->name == '\0' ? _ ("(none)")
                                      : row->custom->name;
}

const char *
gb_compare_row_get_mark (const GbNode *row)
{
  GbSide side = gb_compare_row_get_only_side (row);

  return side == GB_SIDE_BASELINE ? _ ("gone") : side == GB_SIDE_COMPARISON ? _ ("new") : NULL;
}

static void
note_side (GPtrArray *notes, const GbCompareInput *input, GbSide side)
{
  const GbTrace *trace = input->traces[side];
  GbRange full = gb_trace_get_info (trace)->full;
  g_autofree char *absence = !gb_table_is_recorded (input->plan->table, trace)
                               ? gb_table_explain_absence (input->plan->table, trace)
                               : NULL;

  if (absence != NULL)
    g_ptr_array_add (notes, g_strdup_printf ("%s: %s", gb_side_get_label (side), absence));
  if (!gb_range_touches (full, input->ranges[side].start_ns, input->ranges[side].end_ns))
    g_ptr_array_add (notes,
                     g_strdup_printf (_ ("%s: the range lies outside the trace."), gb_side_get_label (side)));
  if (gb_trace_is_damaged (trace))
    g_ptr_array_add (notes,
                     g_strdup_printf (_ ("%s: data was lost or damaged, so its numbers may be too low."),
                                      gb_side_get_label (side)));
}

GPtrArray *
gb_compare_list_notes (const GbComparison *comparison)
{
  const GbCompareInput *input = &comparison->pair->input;
  const GbField *measure = &comparison->pair->layout.fields[comparison->measure];
  GPtrArray *notes = g_ptr_array_copy (comparison->pair->notes, (GCopyFunc) (GCallback) g_strdup, NULL);
  gint64 before_ns = gb_range_length (input->ranges[GB_SIDE_BASELINE]);
  gint64 after_ns = gb_range_length (input->ranges[GB_SIDE_COMPARISON]);

  for (GbSide side = 0; side < GB_N_SIDES; side++)
    note_side (notes, input, side);
  if (!comparison->options.per_second && gb_field_adds_up (measure) &&
      !gb_type_is_share (measure->group_format.type) &&
      (double) ABS (after_ns - before_ns) > LENGTH_TOLERANCE * (double) MIN (before_ns, after_ns))
    {
      g_autofree char *before = gb_format_duration (before_ns);
      g_autofree char *after = gb_format_duration (after_ns);

      g_ptr_array_add (notes,
                       g_strdup_printf (_ ("The baseline lasts %s and the comparison %s. For steady work, "
                                           "compare them per second."),
                                        before, after));
    }
  return notes;
}

char *
gb_compare_explain_emptiness (const GbComparison *comparison)
{
  const GbCompareInput *input = &comparison->pair->input;
  const GbTable *table = input->plan->table;
  guint64 n_in_view = 0;
  guint64 n_kept = 0;
  gboolean is_recorded = FALSE;

  for (GbSide side = 0; side < GB_N_SIDES; side++)
    {
      if (comparison->pair->pivots[side]->root->n_rows > 0)
        return NULL;
      n_in_view += comparison->pair->pivots[side]->slice->n_rows_in_view;
      n_kept += comparison->pair->pivots[side]->slice->n_rows;
      is_recorded |= gb_table_is_recorded (table, input->traces[side]);
    }
  if (!is_recorded)
    return gb_table_explain_absence (table, input->traces[GB_SIDE_BASELINE]);
  if (table->parameters_help != NULL && input->plan->preset->parameters == NULL)
    return g_strdup (_ (table->parameters_help));
  if (n_kept > 0)
    return g_strdup_printf (_ ("No stack on either side has %s."),
                            gb_layout_get_walk (&comparison->pair->layout).focus);
  return g_strdup (n_in_view > 0 ? _ ("The filter leaves no rows on either side.")
                                 : _ ("Nothing was recorded in either range."));
}

void
gb_compare_write_csv_header (GbDataWriter *csv, const GbComparison *comparison)
{
  const GbLayout *layout = &comparison->pair->layout;

  gb_data_begin_row (csv);

  for (guint i = 0; i < layout->n_fields; i++)
    {
      g_autofree char *expression = gb_field_get_expression (&layout->fields[i]);

      for (GbCompared figure = 0; figure < (i < layout->n_keys ? 1 : GB_N_COMPARED); figure++)
        {
          g_autofree char *name = i < layout->n_keys
                                    ? g_strdup (expression)
                                    : g_strjoin (" ", gb_figure_get_name (figure), expression, NULL);

          gb_data_add_text (csv, NULL, name);
        }
    }
  gb_data_add_text (csv, NULL, "only");
  gb_data_add_text (csv, NULL, "noise");
  gb_data_end (csv);
}

static void
write_csv_key (GbDataWriter *csv, const GbNode *row, guint field, gboolean is_text)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GString) cell = g_string_new (NULL);
  gboolean is_itself = FALSE;

  for (; row->parent != NULL; row = row->parent)
    if (row->level == field && row->kind == GB_NODE_ITSELF)
      is_itself = TRUE;
    else if (row->level == field)
      g_ptr_array_add (names, (gpointer) row->custom->name);
  for (guint i = names->len; i-- > 0;)
    g_string_append_printf (cell, "%s%s", (const char *) names->pdata[i], i > 0 ? GB_TREE_SEPARATOR : "");
  g_string_append (cell, is_itself ? GB_STACK_ITSELF : "");
  gb_data_add_value (csv, NULL, cell->str, is_text);
}

void
gb_compare_write_csv_line (GbDataWriter *csv, const GbComparison *comparison, const GbNode *row)
{
  const GbLayout *layout = &comparison->pair->layout;
  GbSide only = gb_compare_row_get_only_side (row);
  g_autoptr (GString) cell = g_string_new (NULL);

  gb_data_begin_row (csv);
  /* Threads are numbers in the pivot, and names here. */
  for (guint i = 0; i < layout->n_keys; i++)
    write_csv_key (csv, row, i,
                   layout->fields[i].column->type == GB_TYPE_ID ||
                     !gb_type_is_numeric (layout->fields[i].column->type));
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    for (GbCompared figure = 0; figure < GB_N_COMPARED; figure++)
      {
        gb_compare_append_figure (g_string_truncate (cell, 0), comparison, row, i, figure, GB_NOTATION_PLAIN);
        gb_data_add_value (csv, NULL, cell->str, FALSE);
      }
  gb_data_add_text (csv, NULL, only != GB_N_SIDES ? gb_side_get_name (only) : NULL);
  gb_data_add_boolean (csv, NULL, gb_comparison_is_noise (comparison, row, comparison->measure));
  gb_data_end (csv);
}
