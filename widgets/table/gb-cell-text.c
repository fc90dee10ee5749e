#include "widgets/table/gb-cell-text.h"

#include "model/pivot/gb-outline.h"
#include "model/table/gb-short-number.h"
#include "model/tables/gb-cause.h"
#include "model/tables/gb-table-sampled.h"
#include <glib/gi18n.h>
#include <math.h>

/* Microseconds, in seconds. */
#define TIMESTAMP_DECIMALS 6
/* From here on, a column of durations is in seconds. */
#define MOST_MILLISECONDS 99999.5
/* Of a unit that was chosen for much larger amounts. */
#define LEAST_SHOWN 0.001
#define LEAST_SHOWN_DECIMALS 3
/* At each end of the top rows, which is where sorted ones have their extremes. */
#define TELLING_ROWS 3

static gboolean
has_unit (GbType type)
{
  return gb_type_has_short_form (type) || type == GB_TYPE_TIMESTAMP;
}

gboolean
gb_cell_text_is_short (const GbView *view, guint field)
{
  const GbLayout *layout = gb_view_get_layout (view);

  return gb_preset_is_own (view->plan->preset) && view->plan->custom == NULL && field >= layout->n_keys &&
         has_unit (layout->fields[field].cell_format.type);
}

gboolean
gb_cell_text_chooses_unit (const GbView *view, guint field)
{
  const GbField *shown = &gb_view_get_layout (view)->fields[field];

  return gb_cell_text_is_short (view, field) && gb_type_has_short_form (shown->cell_format.type) &&
         !gb_preset_get_column (view->plan->preset, shown->preset_index)->keeps_unit;
}

static double
get_magnitude (const GbPivot *pivot, const GbNode *node, guint field)
{
  return fabs (gb_value_to_double (gb_pivot_get_value (pivot, node, field)));
}

static gboolean
needs_seconds (const GbPivot *pivot, guint field)
{
  const GbNode *root = pivot->root;

  for (guint32 i = 0; i < MIN (root->n_children, 2 * TELLING_ROWS); i++)
    {
      const GbNode *node = root->children[i % 2 == 0 ? i / 2 : root->n_children - 1 - i / 2];

      if (!node->is_idle && get_magnitude (pivot, node, field) >= MOST_MILLISECONDS * GB_NS_PER_MS)
        return TRUE;
    }
  return FALSE;
}

/* Numbers that are read against each other share a unit: the durations of a column, and the sizes in a group.
 * The total has its own, and single rows are not dwarfed by the sums above them. */
static GbFormat
choose_unit (const GbPivot *pivot, const GbLine *line, guint field, double amount)
{
  const GbField *shown = &pivot->layout.fields[field];
  const GbType type = shown->column->type;
  const gboolean is_bounded = gb_field_adds_up (shown) || shown->aggregate == GB_AGGREGATE_MAX;
  const GbNode *group = line->is_row ? line->node : line->node->parent;

  if (group == NULL || (type == GB_TYPE_SIZE && !is_bounded))
    return gb_short_number_choose_unit (type, amount);
  if (type == GB_TYPE_SIZE)
    return gb_short_number_choose_unit (
      type, get_magnitude (pivot, group, field) /
              (line->is_row && gb_field_adds_up (shown) ? MAX (group->n_rows, 1) : 1) / 4);

  const double whole = is_bounded ? get_magnitude (pivot, pivot->root, field) : 0;

  return gb_format_new (type, whole > 0 && whole < GB_NS_PER_MS               ? "uN"
                              : !line->is_row && needs_seconds (pivot, field) ? "sN"
                                                                              : "mN");
}

static void
append_chosen (GString *out, GbFormat format, GbValue value, const GbTrace *trace)
{
  const double least = LEAST_SHOWN * (double) format.unit;

  if (gb_value_to_double (value) > 0 && gb_value_to_double (value) < least)
    {
      g_string_append_c (out, '<');
      value = gb_value_from_real (least);
    }
  gb_short_number_round (&format, gb_value_to_double (value));
  if (gb_value_to_double (value) > 0)
    format.decimals = MIN (format.decimals, LEAST_SHOWN_DECIMALS);
  format.unit_in_cell = TRUE;
  gb_format_append (out, &format, value, trace, GB_NOTATION_LOCAL);
}

void
gb_cell_text_write_longest (GString *out, const GbView *view, guint field)
{
  const GbPivot *pivot = view->outline->pivot;
  const double whole = get_magnitude (pivot, pivot->root, field);
  const GbLine top = { .node = pivot->root->n_children > 0 ? pivot->root->children[0] : pivot->root,
                       .is_row = pivot->root->n_children == 0 };

  append_chosen (g_string_truncate (out, 0), choose_unit (pivot, &top, field, whole),
                 gb_value_from_real (whole), pivot->slice->trace);
  if (out->len <= strlen ("<0.001 MB"))
    g_string_assign (out, "<0.001 MB");
}

/* Whether @field of @line is of a readying thread, and its cell Woken By says that a DPC only interrupted
 * that. */
static gboolean
names_bystander (const GbView *view, const GbLine *line, guint field)
{
  const GbLayout *layout = gb_view_get_layout (view);
  const GbPivot *pivot = view->outline->pivot;

  if (pivot->custom != NULL || g_strcmp0 (layout->fields[field].column->stored, "readier") != 0 ||
      layout->fields[field].column->type != GB_TYPE_TEXT)
    return FALSE;
  for (guint i = layout->n_keys; i < layout->n_fields; i++)
    if (layout->fields[i].column->label == gb_cause_label_waker &&
        layout->fields[i].aggregate == GB_AGGREGATE_NONE)
      {
        const GbValue waker = gb_line_get_value (pivot, line, i);

        return waker.kind == GB_VALUE_INTEGER &&
               g_str_has_prefix (gb_strings_get (gb_trace_get_strings (pivot->slice->trace), waker.integer),
                                 "DPC");
      }
  return FALSE;
}

void
gb_cell_text_append (GString *out, const GbView *view, const GbLine *line, guint field)
{
  const GbPivot *pivot = view->outline->pivot;
  const GbField *shown = &gb_view_get_layout (view)->fields[field];
  GbFormat format = line->is_row ? shown->cell_format : shown->group_format;

  if (!gb_cell_text_is_short (view, field) || !has_unit (format.type) ||
      !gb_line_has_value (pivot, line, field))
    {
      const gsize start = out->len;

      gb_line_append_cell (pivot, gb_view_get_layout (view), line, field, GB_NOTATION_LOCAL, out);
      if (out->len > start && names_bystander (view, line, field))
        g_string_insert (out, (gssize) start, _ ("Only interrupted: "));
      return;
    }

  const GbValue value = gb_line_get_value (pivot, line, field);
  const double amount = gb_value_to_double (value);

  if (value.kind != GB_VALUE_EMPTY && gb_cell_text_chooses_unit (view, field))
    {
      append_chosen (
        out, amount != 0 || line->node->parent != NULL ? choose_unit (pivot, line, field, amount) : format,
        value, pivot->slice->trace);
      return;
    }

  if (format.type == GB_TYPE_TIMESTAMP)
    format.decimals = MIN (format.decimals, TIMESTAMP_DECIMALS);
  else
    {
      gb_short_number_round (&format, amount);
      format.unit_in_cell = TRUE;
    }
  gb_format_append (out, &format, value, pivot->slice->trace, GB_NOTATION_LOCAL);
}

char *
gb_cell_text_describe_idle_share (const GbView *view)
{
  const GbPivot *pivot = view->outline->pivot;
  const int field = gb_layout_find_weight (&pivot->layout);
  double idle = 0;

  if (pivot->custom != NULL || !pivot->root->has_idle_rows || field < 0 ||
      !gb_field_adds_up (&pivot->layout.fields[field]))
    return NULL;
  for (guint32 i = 0; i < pivot->root->n_children; i++)
    if (pivot->root->children[i]->is_idle)
      idle += gb_value_to_double (gb_pivot_get_value (pivot, pivot->root->children[i], field));

  const double percent =
    idle > 0 ? 100 * idle / gb_value_to_double (gb_pivot_get_value (pivot, pivot->root, field)) : 0;

  const int unseen = gb_plan_measure_unseen_time (view->plan, pivot);

  if (percent >= 1 && unseen > 0 && view->plan->table == &gb_table_sampled)
    /* Translators: the second is CPU time that the table has no rows for. xgettext:c-format */
    return g_strdup_printf (_ ("%d%% Idle; %d%% of CPU time had no sample"), (int) percent, unseen);
  if (percent >= 1 && unseen > 0)
    /* Translators: the second is CPU time that the table has no rows for. xgettext:c-format */
    return g_strdup_printf (_ ("%d%% Idle; %d%% of CPU time had no switch"), (int) percent, unseen);
  /* Translators: how much of a table's total is in its row Idle. xgettext:c-format */
  return percent >= 1 ? g_strdup_printf (_ ("%d%% Idle"), (int) percent) : NULL;
}

void
gb_cell_text_write_total (GString *out, const GbView *view)
{
  g_autofree char *idle = gb_cell_text_describe_idle_share (view);

  g_string_assign (out, gb_view_get_total_label (view));
  if (idle != NULL)
    g_string_append_printf (out, " (%s)", idle);
}
