#include "widgets/table/gb-columns.h"

#include <math.h>

#define BAR_WIDTH 7
#define SCROLLBAR_ROOM 8
#define NARROWEST_STRETCHED 220
#define NARROWEST_SQUEEZED 220
#define NARROWEST_TEXT 150
/* A key shares its cell with an expander and a swatch. */
#define NARROWEST_KEY 76
/* Frozen columns that leave less than this would make the others unreachable. */
#define NARROWEST_SCROLLING_AREA 150

void
gb_columns_clear (GbColumns *columns)
{
  g_clear_pointer (&columns->plan, gb_plan_unref);
  g_clear_pointer (&columns->places, g_array_unref);
  g_clear_pointer (&columns->least_widths, g_array_unref);
  g_clear_pointer (&columns->dragged_widths, g_free);
}

static int
scale (const GbColumns *columns, int width)
{
  return (int) lround (MIN (width, GB_MAX_COLUMN_WIDTH) * columns->text_scale);
}

static void
list_places (GbColumns *columns)
{
  const GbLayout *layout = &columns->plan->layout;
  g_autoptr (GArray) slots = gb_preset_list_slots (columns->plan->preset);
  gboolean scrolls = FALSE;
  guint field = 0;

  g_array_set_size (columns->places, 0);
  for (guint i = 0; i < slots->len; i++)
    {
      GbColumnPlace place = { g_array_index (slots, GbSlot, i), field, .width = BAR_WIDTH };
      gboolean is_freeze = place.slot.is_bar && (place.slot.index == GB_BAR_LEFT_FREEZE ||
                                                 place.slot.index == GB_BAR_RIGHT_FREEZE);

      if (is_freeze)
        scrolls = place.slot.index == GB_BAR_LEFT_FREEZE;
      place.scrolls = scrolls && !is_freeze;
      if (place.slot.is_bar
            ? columns->plan->custom != NULL || (is_freeze && !columns->shows_freeze_bars)
            : field == layout->n_fields || layout->fields[field].preset_index != place.slot.index)
        continue;
      if (!place.slot.is_bar)
        {
          place.width = CLAMP (columns->dragged_widths != NULL ? columns->dragged_widths[field]
                                                               : scale (columns, layout->fields[field].width),
                               GB_MIN_COLUMN_WIDTH, GB_MAX_COLUMN_WIDTH);
          place.width = MAX (place.width, g_array_index (columns->least_widths, int, field));
          if (field < layout->n_keys)
            place.width = MAX (place.width, scale (columns, NARROWEST_KEY));
          field++;
        }
      g_array_append_val (columns->places, place);
    }
}

/* The stack, or else the last key, takes up the slack, unless someone has given it a width. */
static void
stretch (GbColumns *columns, int slack)
{
  const GbLayout *layout = &columns->plan->layout;
  guint chosen = layout->n_keys - 1;

  if (layout->n_keys == 0 || columns->dragged_widths != NULL)
    return;
  for (guint i = 0; i < layout->n_keys; i++)
    if (layout->fields[i].column->type == GB_TYPE_TREE)
      chosen = i;

  const GbField *field = &layout->fields[chosen];

  for (guint i = 0; field->width == field->column->usual_width && !gb_type_is_numeric (field->column->type) &&
                    i < columns->places->len;
       i++)
    {
      GbColumnPlace *place = &g_array_index (columns->places, GbColumnPlace, i);

      if (!place->slot.is_bar && place->field == chosen)
        place->width = MAX (place->width + slack, MIN (place->width, scale (columns, NARROWEST_STRETCHED)));
    }
}

/* A profile of WPA's may be from a far wider screen. The keys that still have its widths make room for the
 * numbers. */
static gboolean
has_saved_width (const GbColumns *columns, const GbColumnPlace *place)
{
  const GbPresetColumn *column = gb_preset_get_column (columns->plan->preset, place->slot.index);
  const GbField *field = &columns->plan->layout.fields[place->field];
  const char *saved = column->source != NULL ? gb_element_get (column->source, "Width") : NULL;

  return field->width == (saved != NULL ? g_ascii_strtoll (saved, NULL, 10) : field->column->usual_width);
}

/* What a key that no one has resized can give up, if it keeps @least pixels, or a stack's share. */
static int
get_spare (const GbColumns *columns, const GbColumnPlace *place, int least)
{
  const GbLayout *layout = &columns->plan->layout;

  if (place->slot.is_bar || place->field >= layout->n_keys || columns->dragged_widths != NULL ||
      !has_saved_width (columns, place))
    return 0;
  return MAX (place->width - scale (columns, layout->fields[place->field].column->type == GB_TYPE_TREE
                                               ? NARROWEST_SQUEEZED
                                               : least),
              0);
}

static int
add_spares (const GbColumns *columns, int least)
{
  int spare = 0;

  for (guint i = 0; i < columns->places->len; i++)
    spare += get_spare (columns, gb_columns_get (columns, i), least);
  return spare;
}

static void
squeeze (GbColumns *columns, int excess, int least)
{
  int spare = add_spares (columns, least);

  excess = MIN (excess, spare);
  for (guint i = 0; excess > 0 && spare > 0 && i < columns->places->len; i++)
    {
      GbColumnPlace *place = &g_array_index (columns->places, GbColumnPlace, i);
      int own = get_spare (columns, place, least);
      int given = (int) ((gint64) own * excess / spare);

      place->width -= given;
      excess -= given;
      spare -= own;
    }
}

static int
add_widths (const GbColumns *columns, gboolean frozen_only)
{
  int width = SCROLLBAR_ROOM;

  for (guint i = 0; i < columns->places->len; i++)
    width += frozen_only && gb_columns_get (columns, i)->scrolls ? 0 : gb_columns_get (columns, i)->width;
  return width;
}

/* In a narrow table the keys make room for all the numbers, or else for the first, if they can. */
static void
reveal_numbers (GbColumns *columns, int width)
{
  int excess = add_widths (columns, FALSE) - width;
  int spare = add_spares (columns, NARROWEST_TEXT);

  for (guint i = 0; excess > spare && i < columns->places->len; i++)
    {
      const GbColumnPlace *place = gb_columns_get (columns, i);

      if (place->slot.is_bar || place->field != columns->plan->layout.n_keys)
        continue;
      for (guint later = i + 1; later < columns->places->len; later++)
        excess -= gb_columns_get (columns, later)->scrolls ? gb_columns_get (columns, later)->width : 0;
      break;
    }
  if (excess <= spare)
    squeeze (columns, excess, NARROWEST_TEXT);
}

void
gb_columns_set_plan (GbColumns *columns, GbPlan *plan, GArray *least_widths)
{
  if (columns->plan != plan)
    {
      gb_columns_clear (columns);
      columns->plan = gb_plan_ref (plan);
      columns->places = g_array_new (FALSE, FALSE, sizeof (GbColumnPlace));
    }
  g_clear_pointer (&columns->least_widths, g_array_unref);
  columns->least_widths = least_widths;
}

void
gb_columns_lay_out (GbColumns *columns, int width, double scroll)
{
  list_places (columns);
  /* A profile of WPA's may be from a far wider screen. */
  if (gb_preset_is_from_wpa (columns->plan->preset))
    squeeze (columns, add_widths (columns, FALSE) - width, NARROWEST_SQUEEZED);
  stretch (columns, width - add_widths (columns, FALSE));
  reveal_numbers (columns, width);
  columns->content_width = add_widths (columns, FALSE);

  int overflow = MAX (columns->content_width - width, 0);
  gboolean can_freeze = overflow > 0 && add_widths (columns, TRUE) + NARROWEST_SCROLLING_AREA <= width;
  gboolean has_scrolled = FALSE;
  int x = 0;

  columns->scroll_start = 0;
  columns->scroll_end = width;
  for (guint i = 0; i < columns->places->len; i++)
    {
      GbColumnPlace *place = &g_array_index (columns->places, GbColumnPlace, i);

      place->scrolls |= !can_freeze;
      has_scrolled |= place->scrolls;
      place->x = x - (place->scrolls ? (int) CLAMP (scroll, 0, overflow) : has_scrolled ? overflow : 0);
      x += place->width;
      if (!has_scrolled)
        columns->scroll_start = x;
      else if (!place->scrolls)
        columns->scroll_end = MIN (columns->scroll_end, place->x);
    }
}

const GbColumnPlace *
gb_columns_find (const GbColumns *columns, double x)
{
  gboolean is_scrolling_area = x >= columns->scroll_start && x < columns->scroll_end;

  for (guint i = 0; i < gb_columns_count (columns); i++)
    {
      const GbColumnPlace *place = gb_columns_get (columns, i);

      if (place->scrolls == is_scrolling_area && x >= place->x && x < place->x + place->width)
        return place;
    }
  return NULL;
}

const GbColumnPlace *
gb_columns_find_field (const GbColumns *columns, guint field)
{
  for (guint i = 0; i < gb_columns_count (columns); i++)
    if (!gb_columns_get (columns, i)->slot.is_bar && gb_columns_get (columns, i)->field == field)
      return gb_columns_get (columns, i);
  return NULL;
}
