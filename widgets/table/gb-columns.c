#include "widgets/table/gb-columns.h"

#include <math.h>

#include "model/pivot/gb-order.h"

#define BAR_WIDTH 7
#define SCROLLBAR_ROOM 8
/* A long name widens its column only so far. */
#define WIDEST_TEXT 520
/* A key shares its cell with an expander and a swatch. */
#define NARROWEST_KEY 76
/* Of a key whose names run on over the next, once its title has to go too. */
#define NARROWEST_STEP 44
/* Of the table's width, for data that scrolls, as long as that costs the keys little. */
#define ROOMY_SCROLLING_SHARE 0.35
/* Frozen columns that leave less than this would make the others unreachable. */
#define NARROWEST_SCROLLING_AREA 150

/* How far columns are narrowed, for text of the usual size. */
typedef struct
{
  int name; /* of a key, together with what it runs on over */
  int text;
  int first_key; /* its own column, in which the top line repeats it */
  int outer_key; /* the same for another whose next key is open too */
} Limits;

#define ANY GB_MAX_COLUMN_WIDTH
/* In the order in which they are tried. The first also keeps titles in one line, and the last cuts those of
 * keys. */
static const Limits spacious = { ANY, ANY, ANY, ANY };
static const Limits uncut = { ANY, ANY, ANY, ANY };
static const Limits stepped = { ANY, ANY, 150, 0 };
static const Limits roomy = { 420, 280, 150, 0 };
static const Limits narrow_keys = { 300, 280, 150, 0 };
static const Limits narrow = { 250, 170, 0, 0 };
static const Limits narrower = { 180, 170, 0, 0 };
static const Limits narrowest = { 180, 170, 0, 0 };

void
gb_columns_clear (GbColumns *columns)
{
  g_clear_pointer (&columns->plan, gb_plan_unref);
  g_clear_pointer (&columns->places, g_array_unref);
  g_clear_pointer (&columns->needs, g_array_unref);
  g_clear_pointer (&columns->dragged_widths, g_free);
}

static int
scale (const GbColumns *columns, int width)
{
  return (int) lround (MIN (width, GB_MAX_COLUMN_WIDTH) * columns->text_scale);
}

static const GbColumnNeeds *
get_needs (const GbColumns *columns, guint field)
{
  return &g_array_index (columns->needs, GbColumnNeeds, field);
}

static GbColumnPlace *
edit_place (GbColumns *columns, guint index)
{
  return &g_array_index (columns->places, GbColumnPlace, index);
}

static gboolean
is_key (const GbColumns *columns, const GbColumnPlace *place)
{
  return !place->slot.is_bar && place->field < columns->plan->layout.n_keys;
}

/* Whether it has the width that its preset came with. One that the user has resized keeps its width. */
static gboolean
is_flexible (const GbColumns *columns, const GbColumnPlace *place)
{
  if (place->slot.is_bar || columns->dragged_widths != NULL)
    return FALSE;

  return !gb_preset_get_column (columns->plan->preset, place->slot.index)->keeps_width;
}

static int
get_preferred_width (const GbColumns *columns, const GbColumnPlace *place)
{
  const GbColumnNeeds *needs = get_needs (columns, place->field);
  int width = scale (columns, columns->plan->layout.fields[place->field].width);

  if (columns->dragged_widths != NULL)
    width = columns->dragged_widths[place->field];
  if (width == 0 && needs->is_closed)
    return 0;
  if (is_flexible (columns, place))
    width = MAX (width, MIN (MAX (needs->content, needs->title), scale (columns, WIDEST_TEXT)));
  width = MAX (CLAMP (width, GB_MIN_COLUMN_WIDTH, GB_MAX_COLUMN_WIDTH), needs->least);
  return is_key (columns, place) ? MAX (width, scale (columns, NARROWEST_KEY)) : width;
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
          place.width = get_preferred_width (columns, &place);
          field++;
        }
      g_array_append_val (columns->places, place);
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

/* The last stack takes up the slack. Else the last key of text takes some, but stays near its numbers. */
static void
stretch (GbColumns *columns, int slack)
{
  GbColumnPlace *chosen = NULL;
  int best = 0;

  for (guint i = 0; i < columns->places->len; i++)
    {
      GbColumnPlace *place = edit_place (columns, i);

      if (!is_key (columns, place) || place->width == 0 || !is_flexible (columns, place))
        continue;

      const GbType type = columns->plan->layout.fields[place->field].column->type;
      const int rank = type != GB_TYPE_TREE ? 1 : get_needs (columns, place->field)->is_closed ? 2 : 3;

      if (!gb_type_is_numeric (type) && rank >= best)
        {
          chosen = place;
          best = rank;
        }
    }
  if (chosen != NULL && slack > 0)
    chosen->width += best > 1 ? slack : CLAMP (scale (columns, WIDEST_TEXT) - chosen->width, 0, slack);
}

/* The width down to which @place may be narrowed. */
static int
get_title_floor (const GbColumnNeeds *needs, const Limits *limits)
{
  return limits == &spacious ? needs->title : needs->short_title;
}

/* The width down to which a data column may be narrowed. */
static int
get_data_floor (const GbColumns *columns, const GbColumnPlace *place, const Limits *limits)
{
  const GbField *field = &columns->plan->layout.fields[place->field];
  const GbColumnNeeds *needs = get_needs (columns, place->field);
  const int title = MAX (get_title_floor (needs, limits), GB_MIN_COLUMN_WIDTH);

  if (gb_type_is_numeric (field->group_format.type))
    return needs->is_whole ? MAX (needs->least, title) : place->width;

  /* The rows that were not measured may have longer texts. */
  const int content = MAX (needs->content, needs->is_whole ? 0 : scale (columns, field->width));

  return MIN (MAX (content, title), scale (columns, limits->text));
}

/* The same for a key. The open keys after it leave its names @after pixels more. */
static int
get_key_floor (const GbColumns *columns, const GbColumnPlace *place, const Limits *limits, int after)
{
  const GbColumnNeeds *needs = get_needs (columns, place->field);
  const gboolean is_stack = columns->plan->layout.fields[place->field].column->type == GB_TYPE_TREE;
  /* The stack that is being walked down has room for the frames to come. */
  const gboolean is_walked = limits == &spacious && is_stack && !needs->is_closed && after == 0;
  const int name = MAX (needs->content, is_walked ? scale (columns, roomy.name) : 0);
  const int own = MIN (name, scale (columns, place->field == 0 ? limits->first_key : limits->outer_key));
  const int least = limits == &narrowest && after > 0
                      ? scale (columns, NARROWEST_STEP)
                      : MAX (get_title_floor (needs, limits), scale (columns, NARROWEST_KEY));

  return MAX (MAX (needs->least, least), MAX (own, MIN (name, scale (columns, limits->name)) - after));
}

/* Fills @spares with what each place can give, and returns their sum. */
static int
list_spares (const GbColumns *columns, const Limits *limits, gboolean keys_only, int *spares)
{
  int after = 0;
  int sum = 0;

  for (guint i = columns->places->len; i-- > 0;)
    {
      const GbColumnPlace *place = gb_columns_get (columns, i);
      const gboolean gives = is_flexible (columns, place) && (!keys_only || is_key (columns, place));
      const int kept = !gives                    ? place->width
                       : is_key (columns, place) ? get_key_floor (columns, place, limits, after)
                                                 : get_data_floor (columns, place, limits);

      spares[i] = MAX (place->width - kept, 0);
      sum += spares[i];
      if (is_key (columns, place) && !get_needs (columns, place->field)->is_closed)
        after += place->width - spares[i];
    }
  return sum;
}

static int
add_spares (const GbColumns *columns, const Limits *limits)
{
  g_autofree int *spares = g_new (int, columns->places->len + 1);

  return list_spares (columns, limits, FALSE, spares);
}

/* Each column gives in proportion to what it can spare. Returns what is left of @excess. */
static int
squeeze (GbColumns *columns, int excess, const Limits *limits, gboolean keys_only)
{
  g_autofree int *spares = g_new (int, columns->places->len + 1);
  int spare = list_spares (columns, limits, keys_only, spares);

  for (guint i = 0; excess > 0 && spare > 0 && i < columns->places->len; i++)
    {
      GbColumnPlace *place = edit_place (columns, i);
      int own = spares[i];
      int given = (int) ((gint64) own * MIN (excess, spare) / spare);

      place->width -= given;
      excess -= given;
      spare -= own;
    }
  return excess;
}

static void
hide_closed_keys (GbColumns *columns)
{
  for (guint i = 0; !columns->shows_closed_keys && i < columns->places->len; i++)
    {
      GbColumnPlace *place = edit_place (columns, i);

      if (is_flexible (columns, place) && get_needs (columns, place->field)->is_closed)
        place->width = 0;
    }
}

/* The data column that sorts the rows, or NULL. */
static GbColumnPlace *
find_sorted (GbColumns *columns)
{
  const GbLayout *layout = &columns->plan->layout;
  g_autoptr (GArray) sorted = gb_order_list_fields (layout);

  for (guint i = 0; i < sorted->len; i++)
    if (g_array_index (sorted, guint, i) >= layout->n_keys)
      return edit_place (columns, gb_columns_find_field (columns, g_array_index (sorted, guint, i)) -
                                    gb_columns_get (columns, 0));
  return NULL;
}

static gboolean
is_key_or_gold_bar (const GbColumns *columns, const GbColumnPlace *place)
{
  return place->slot.is_bar ? place->slot.index == GB_BAR_GOLD : is_key (columns, place);
}

/* The width that a table needs to keep its keys, its frozen columns and the sorted one in sight. */
static int
add_kept_widths (GbColumns *columns)
{
  const GbColumnPlace *sorted = find_sorted (columns);
  int width = SCROLLBAR_ROOM;

  for (guint i = 0; i < columns->places->len; i++)
    {
      const GbColumnPlace *place = gb_columns_get (columns, i);

      width += !place->scrolls || place == sorted || is_key_or_gold_bar (columns, place) ? place->width : 0;
    }
  return MIN (width + NARROWEST_SCROLLING_AREA, add_widths (columns, FALSE));
}

/* The keys matter more than the data that a preset has frozen at the right. */
static void
thaw_data (GbColumns *columns)
{
  gboolean has_scrolled = FALSE;

  for (guint i = 0; !columns->shows_freeze_bars && i < columns->places->len; i++)
    {
      has_scrolled |= gb_columns_get (columns, i)->scrolls;
      edit_place (columns, i)->scrolls = has_scrolled;
    }
}

/* Empty room goes first, then the closed keys, then the room of the outer keys, and then parts of long
 * names. */
static void
fit (GbColumns *columns, int width)
{
  if (add_widths (columns, FALSE) - width > add_spares (columns, &spacious))
    hide_closed_keys (columns);

  int excess = squeeze (columns, add_widths (columns, FALSE) - width, &spacious, FALSE);

  excess = squeeze (columns, excess, &uncut, FALSE);
  excess = squeeze (columns, excess, &stepped, FALSE);
  excess = squeeze (columns, excess, &roomy, FALSE);
  if (excess <= add_spares (columns, &narrow))
    {
      squeeze (columns, squeeze (columns, excess, &narrow_keys, FALSE), &narrow, FALSE);
      stretch (columns, width - add_widths (columns, FALSE));
      return;
    }

  /* The data has to scroll, so only the keys give more. */
  squeeze (columns,
           add_kept_widths (columns) - width +
             MAX ((int) (ROOMY_SCROLLING_SHARE * width) - NARROWEST_SCROLLING_AREA, 0),
           &narrow_keys, TRUE);
  if (squeeze (columns, add_kept_widths (columns) - width, &narrow, TRUE) > 0)
    thaw_data (columns);
  squeeze (columns, squeeze (columns, add_kept_widths (columns) - width, &narrower, TRUE), &narrowest, TRUE);
  stretch (columns, width - add_widths (columns, FALSE));
}

/* Freezes the keys if there is room, unless the user is choosing what to freeze. */
static void
choose_frozen (GbColumns *columns, int width)
{
  const gboolean overflows = columns->content_width > width;
  const gboolean can_freeze = overflows && add_widths (columns, TRUE) + NARROWEST_SCROLLING_AREA <= width;

  for (guint i = 0; i < columns->places->len; i++)
    edit_place (columns, i)->scrolls |= !can_freeze;
  if (!overflows || columns->shows_freeze_bars || columns->plan->layout.n_keys == 0 ||
      add_kept_widths (columns) > width)
    return;
  for (guint i = 0; i < columns->places->len; i++)
    edit_place (columns, i)->scrolls &= !is_key_or_gold_bar (columns, gb_columns_get (columns, i));
}

/* The sorted column stops at the edge that it would scroll past. */
static void
keep_sorted_in_sight (GbColumns *columns)
{
  GbColumnPlace *place = find_sorted (columns);

  if (place == NULL || !place->scrolls ||
      place->width + NARROWEST_SCROLLING_AREA > columns->scroll_end - columns->scroll_start)
    return;
  if (place->x < columns->scroll_start)
    {
      place->x = columns->scroll_start;
      columns->scroll_start += place->width;
      place->scrolls = FALSE;
    }
  else if (place->x + place->width > columns->scroll_end)
    {
      columns->scroll_end -= place->width;
      place->x = columns->scroll_end;
      place->scrolls = FALSE;
    }
}

static void
measure_reaches (GbColumns *columns)
{
  const GbColumnPlace *next = NULL;

  for (guint i = columns->places->len; i-- > 0;)
    {
      GbColumnPlace *place = edit_place (columns, i);

      place->reach = place->width + (next != NULL && next->scrolls == place->scrolls ? next->reach : 0);
      next = is_key (columns, place) ? place : NULL;
    }
}

void
gb_columns_set_plan (GbColumns *columns, GbPlan *plan, GArray *needs)
{
  if (columns->plan != plan)
    {
      gb_columns_clear (columns);
      columns->plan = gb_plan_ref (plan);
      columns->places = g_array_new (FALSE, FALSE, sizeof (GbColumnPlace));
    }
  g_clear_pointer (&columns->needs, g_array_unref);
  columns->needs = needs;
}

void
gb_columns_lay_out (GbColumns *columns, int width, double scroll)
{
  list_places (columns);
  fit (columns, width);
  columns->content_width = add_widths (columns, FALSE);
  choose_frozen (columns, width);

  int overflow = MAX (columns->content_width - width, 0);
  gboolean has_scrolled = FALSE;
  int x = 0;

  columns->scroll_start = 0;
  columns->scroll_end = width;
  for (guint i = 0; i < columns->places->len; i++)
    {
      GbColumnPlace *place = edit_place (columns, i);

      has_scrolled |= place->scrolls;
      place->x = x - (place->scrolls ? (int) CLAMP (scroll, 0, overflow) : has_scrolled ? overflow : 0);
      x += place->width;
      if (!has_scrolled)
        columns->scroll_start = x;
      else if (!place->scrolls)
        columns->scroll_end = MIN (columns->scroll_end, place->x);
    }
  keep_sorted_in_sight (columns);
  measure_reaches (columns);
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
gb_columns_find_cell (const GbColumns *columns, double x, guint level)
{
  const GbColumnPlace *under = gb_columns_find (columns, x);

  return under != NULL && is_key (columns, under) && under->field > level
           ? gb_columns_find_field (columns, level)
           : under;
}

const GbColumnPlace *
gb_columns_find_field (const GbColumns *columns, guint field)
{
  for (guint i = 0; i < gb_columns_count (columns); i++)
    if (!gb_columns_get (columns, i)->slot.is_bar && gb_columns_get (columns, i)->field == field)
      return gb_columns_get (columns, i);
  return NULL;
}
