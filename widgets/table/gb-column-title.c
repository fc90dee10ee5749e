#include "widgets/table/gb-column-title.h"

#include <glib/gi18n.h>

#include "model/pivot/gb-order.h"
#include "model/table/gb-short-number.h"
#include "widgets/table/gb-cell-text.h"
#include "widgets/table/gb-cell.h"

#define RANK_WIDTH 8
#define BEFORE_UNIT " · "

static gboolean
is_uncut_amount (const GbView *view, const GbField *field)
{
  return view->plan->custom == NULL && gb_type_has_short_form (field->group_format.type) &&
         !gb_column_keeps_to_view (field->column, view->plan->table);
}

char *
gb_column_title_write_detail (const GbView *view, guint field)
{
  const GbField *shown = &gb_view_get_layout (view)->fields[field];
  const gboolean is_zoomed = gb_range_length (view->request->range) <
                             gb_range_length (gb_trace_get_info (view->request->trace)->recorded);
  const char *aggregate = shown->aggregate == GB_AGGREGATE_NONE ? ""
                          /* Translators: a sum of whole rows, which may reach beyond the visible time */
                          : shown->aggregate == GB_AGGREGATE_SUM && is_zoomed && is_uncut_amount (view, shown)
                            ? _ ("Sum (in full)")
                            : gb_aggregate_get_label (shown->aggregate);
  g_autofree char *zone = gb_format_describe_zone (&shown->group_format, view->request->trace);
  const char *unit = zone != NULL                              ? zone
                     : gb_cell_text_chooses_unit (view, field) ? ""
                                                               : shown->group_format.unit_name;

  return g_strconcat (aggregate, *aggregate != '\0' && *unit != '\0' ? BEFORE_UNIT : "", unit, NULL);
}

gsize
gb_column_title_find_break (const GbField *field, const char *detail)
{
  const char *name = field->column->name;
  const gsize length = strlen (name);
  gsize best = 0;

  if (field->aggregate == GB_AGGREGATE_SUM && g_str_has_suffix (name, GB_IN_VIEW_SUFFIX))
    return length - strlen (GB_IN_VIEW_SUFFIX);

  for (gsize i = 0; *detail == '\0' && i < length; i++)
    if (name[i] == ' ' && MAX (i, length - i) < MAX (best, length - best))
      best = i;
  return best;
}

char *
gb_column_title_write_rest (const GbField *field, const char *detail)
{
  return g_strconcat (field->column->name + gb_column_title_find_break (field, detail) + 1,
                      strstr (detail, BEFORE_UNIT), NULL);
}

guint
gb_column_title_get_sort_rank (const GbLayout *layout, guint field)
{
  g_autoptr (GArray) sorted = gb_order_list_fields (layout);

  for (guint i = 0; i < sorted->len; i++)
    if (g_array_index (sorted, guint, i) == field)
      return i + 1;
  return 0;
}

int
gb_column_title_measure_arrow (guint rank)
{
  return rank == 0 ? 0 : GB_EXPANDER_WIDTH + (rank > 1 ? RANK_WIDTH : 0);
}

static void
append_order (GString *text, const GbLayout *layout)
{
  g_autoptr (GArray) sorted = gb_order_list_fields (layout);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < sorted->len; i++)
    g_string_append_printf (names, "%s%u. %s", i > 0 ? ", " : "", i + 1,
                            layout->fields[g_array_index (sorted, guint, i)].column->name);
  /* Translators: a numbered list of columns */
  g_string_append_printf (g_string_append_c (text, '\n'),
                          _ ("The rows are sorted by %s. Click to sort by this column alone."), names->str);
}

char *
gb_column_title_explain (const GbView *view, guint field)
{
  const GbField *shown = &gb_view_get_layout (view)->fields[field];
  GString *text = g_string_new (_ (shown->column->help));

  if (gb_column_follows_view (shown->column))
    g_string_append_printf (text, "\n%s", _ ("It follows the visible time."));
  else if (is_uncut_amount (view, shown))
    g_string_append_printf (
      text, "\n%s", _ ("It is not cut to the visible time: a row that is partly in view counts whole."));
  if (gb_cell_text_chooses_unit (view, field))
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Copying and exporting give it in %s."),
                            shown->cell_format.unit_name);
  if (gb_column_title_get_sort_rank (gb_view_get_layout (view), field) > 1)
    append_order (text, gb_view_get_layout (view));
  return g_string_free (text, FALSE);
}
