#include "widgets/table/gb-cell-text.h"

#include <math.h>

#include "model/pivot/gb-outline.h"

/* Microseconds, in seconds. */
#define TIMESTAMP_DECIMALS 6

static gboolean
has_unit (GbType type)
{
  return type == GB_TYPE_DURATION || type == GB_TYPE_SIZE || type == GB_TYPE_TIMESTAMP;
}

gboolean
gb_cell_text_is_short (const GbView *view, guint field)
{
  const GbLayout *layout = gb_view_get_layout (view);
  const GbPreset *preset = view->plan->preset;
  /* Only Goldbar writes this help, and a preset with no source comes from no profile. */
  const gboolean is_own = preset->help != NULL || preset->source == NULL;

  return is_own && view->plan->custom == NULL && field >= layout->n_keys &&
         has_unit (layout->fields[field].cell_format.type);
}

/* For three digits, or two below a tenth. The limits are where rounding adds a digit. */
static guint8
count_decimals (double size, guint8 most)
{
  const int decimals = size == 0 || size >= 99.95 ? 0
                       : size >= 9.995            ? 1
                       : size >= 0.9995           ? 2
                                                  : MAX (3, 1 - (int) floor (log10 (size)));

  return (guint8) MIN (decimals, most);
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
      gb_line_append_cell (pivot, gb_view_get_layout (view), line, field, GB_NOTATION_LOCAL, out);
      return;
    }

  const GbValue value = gb_line_get_value (pivot, line, field);

  if (format.type == GB_TYPE_TIMESTAMP)
    format.decimals = MIN (format.decimals, TIMESTAMP_DECIMALS);
  else
    {
      format.decimals =
        count_decimals (fabs (gb_value_to_double (value)) / (double) format.unit, format.decimals);
      format.unit_in_cell = TRUE;
    }
  gb_format_append (out, &format, value, pivot->slice->trace, GB_NOTATION_LOCAL);
}
