#include "widgets/table/gb-column-needs.h"

#include "model/base/gb-sort.h"
#include "widgets/table/gb-cell-text.h"
#include "widgets/table/gb-column-title.h"
#include "widgets/table/gb-paint-line.h"

/* A table may have millions of lines, so its first ones stand for all. */
#define MEASURED_KEYS 2000
/* Shaping is slow, so it is only for the keys that look the widest. */
#define SHAPED_KEYS 24
#define BYTE_WIDTH 7
#define MEASURED_LINES 40
#define MEASURED_TEXTS 500
#define PADDING (2 * GB_CELL_PADDING + 1)
#define KEY_MARKS (3 + GB_EXPANDER_WIDTH + GB_SWATCH_WIDTH)

typedef struct
{
  const GbView *view;
  const GbLayout *layout;
  GbCellPen pen;
  GString *text;
  GbColumnNeeds *needs;
  gsize *longest; /* for each data field: the bytes of its longest text so far */
} Measuring;

static int
measure (const Measuring *self, const char *text, GbInk ink)
{
  return gb_cell_draw_text (&self->pen, text, ink, 0, GB_MAX_COLUMN_WIDTH, NULL) + PADDING;
}

/* Shaping is slow, so it skips a text that is much shorter than an earlier one. */
static void
fit_text (const Measuring *self, guint field, int margin)
{
  const gboolean is_number = gb_type_is_numeric (self->layout->fields[field].group_format.type);
  const int width = measure (self, self->text->str, is_number ? GB_INK_RIGHT : GB_INK_NORMAL) + margin;

  self->needs[field].content = MAX (self->needs[field].content, width);
}

/* It skips a text that is much shorter than an earlier one, or a number that is no longer. */
static void
fit_cell (const Measuring *self, const GbLine *line, guint field)
{
  const gboolean is_number = gb_type_is_numeric (self->layout->fields[field].group_format.type);

  gb_cell_text_append (g_string_truncate (self->text, 0), self->view, line, field);
  if (is_number ? self->text->len < self->longest[field] : self->text->len * 4 <= self->longest[field] * 3)
    return;
  self->longest[field] = MAX (self->longest[field], self->text->len);
  fit_text (self, field, 0);
}

/* Leaves the key in the text, and returns its margin. */
static int
write_key (const Measuring *self, const GbEntry *entry)
{
  gb_cell_text_append (g_string_truncate (self->text, 0), self->view, &(GbLine){ entry, entry->node },
                       entry->node->level);
  return KEY_MARKS + GB_INDENT * entry->indent;
}

/* FALSE if it has no entry. */
static gboolean
measure_level (const Measuring *self, guint level)
{
  const GbOutline *outline = self->view->outline;
  guint64 guesses[MEASURED_KEYS];
  guint32 entries[MEASURED_KEYS];
  guint count = 0;

  for (guint32 i = 0; i < outline->n_entries && count < MEASURED_KEYS; i++)
    if (outline->entries[i].node->level == level)
      {
        const int margin = write_key (self, &outline->entries[i]);

        guesses[count] = G_MAXUINT64 - margin - self->text->len * BYTE_WIDTH;
        entries[count++] = i;
      }
  gb_sort_by_key (guesses, entries, count);
  for (guint i = 0; i < MIN (count, SHAPED_KEYS); i++)
    fit_text (self, level, write_key (self, &outline->entries[entries[i]]));
  return count > 0;
}

static void
measure_keys (const Measuring *self)
{
  for (guint level = 0; level < self->layout->n_keys; level++)
    self->needs[level].is_closed =
      (level > 0 && self->needs[level - 1].is_closed) || (!measure_level (self, level) && level > 0);
}

static void
measure_data (Measuring *self)
{
  for (guint32 i = 0; i < MIN (self->view->outline->n_lines, MEASURED_LINES); i++)
    {
      const GbLine line = gb_outline_get_line (self->view->outline, i);

      for (guint field = self->layout->n_keys; field < self->layout->n_fields; field++)
        fit_cell (self, &line, field);
    }
  /* A text that all rows share is in the totals too, in bold. */
  for (guint field = self->layout->n_keys; field < self->layout->n_fields; field++)
    if (self->layout->fields[field].group_format.type == GB_TYPE_TEXT)
      {
        gb_cell_text_append (g_string_truncate (self->text, 0), self->view,
                             &(GbLine){ .node = self->view->outline->pivot->root }, field);
        self->needs[field].content =
          MAX (self->needs[field].content, measure (self, self->text->str, GB_INK_BOLD));
      }
}

/* The texts of groups need no reading, so many can be looked at. Returns whether those are all. */
static gboolean
measure_further_texts (const Measuring *self, guint field)
{
  const GbOutline *outline = self->view->outline;

  if (self->layout->fields[field].group_format.type != GB_TYPE_TEXT ||
      outline->n_lines != outline->n_entries || outline->n_entries > MEASURED_TEXTS)
    return FALSE;

  for (guint32 i = MEASURED_LINES; i < outline->n_entries; i++)
    {
      gb_cell_text_append (g_string_truncate (self->text, 0), self->view,
                           &(GbLine){ &outline->entries[i], outline->entries[i].node }, field);
      if (self->text->len > self->longest[field])
        fit_text (self, field, 0);
      self->longest[field] = MAX (self->longest[field], self->text->len);
    }
  return TRUE;
}

/* Only a sum or a maximum tells how long the numbers of all rows are. */
static gboolean
is_measured_whole (const Measuring *self, guint field)
{
  const GbField *shown = &self->layout->fields[field];

  /* The header of an event's field shows the name that it has in the selected row. */
  if (shown->group_format.type == GB_TYPE_VARIANT && self->longest[field] > 0)
    return FALSE;
  if (self->view->outline->n_lines <= MEASURED_LINES)
    return TRUE;
  return gb_type_is_numeric (shown->group_format.type)
           ? gb_field_adds_up (shown) || shown->aggregate == GB_AGGREGATE_MAX
           : measure_further_texts (self, field);
}

/* By the total, which is the longest number of most columns. A short number may be longer than that. */
static int
measure_numbers (const Measuring *self, guint field)
{
  const GbPivot *pivot = self->view->outline->pivot;
  const GbField *shown = &self->layout->fields[field];
  const gboolean by_last_row =
    pivot->custom == NULL && shown->aggregate == GB_AGGREGATE_NONE && pivot->slice->n_rows > 0;
  const GbLine line = { .node = pivot->root,
                        .is_row = by_last_row,
                        .row = by_last_row ? gb_slice_get_last_row (pivot->slice) : 0 };

  gb_cell_text_append (g_string_truncate (self->text, 0), self->view, &line, field);

  const int total = measure (self, self->text->str, GB_INK_BOLD | GB_INK_RIGHT);

  if (!gb_cell_text_chooses_unit (self->view, field))
    return MAX (total,
                gb_cell_text_is_short (self->view, field) ? measure (self, "0.00000 MB", GB_INK_RIGHT) : 0);
  if (self->view->outline->n_lines <= MEASURED_LINES)
    return MAX (total, measure (self, "9,999 ms", GB_INK_RIGHT));

  gb_cell_text_write_longest (self->text, self->view, field);
  return MAX (total, measure (self, self->text->str, GB_INK_RIGHT));
}

static void
measure_title (Measuring *self, guint field)
{
  const GbField *shown = &self->layout->fields[field];
  const char *name = shown->column->name;
  const int arrow = gb_column_title_measure_arrow (gb_column_title_get_sort_rank (self->layout, field));
  g_autofree char *detail = gb_column_title_write_detail (self->view, field);
  const gsize name_end = gb_column_title_find_break (shown, detail);
  g_autofree char *start = g_strndup (name, name_end);
  g_autofree char *rest = name_end > 0 ? gb_column_title_write_rest (shown, detail) : NULL;
  GbColumnNeeds *needs = &self->needs[field];

  /* The arrow stands in the last line. */
  needs->title = MAX (measure (self, name, GB_INK_BOLD) + (*detail == '\0' ? arrow : 0),
                      measure (self, detail, GB_INK_SMALL) + arrow);
  needs->short_title = name_end == 0
                         ? needs->title
                         : MAX (measure (self, start, GB_INK_BOLD),
                                measure (self, rest, *detail == '\0' ? GB_INK_BOLD : GB_INK_SMALL) + arrow);
}

/* A custom column may hold differences, which cancel out in its total. So each gets the widest one's room. */
static void
widen_custom_columns (Measuring *self)
{
  int widest = 0;

  for (guint i = self->layout->n_keys; i < self->layout->n_fields; i++)
    widest = MAX (widest, self->needs[i].least);
  for (guint i = self->layout->n_keys; i < self->layout->n_fields; i++)
    self->needs[i].least = widest + GB_CELL_PADDING;
  self->needs[0].least = measure (self, gb_view_get_total_label (self->view), GB_INK_BOLD);
}

GArray *
gb_column_needs_measure (GtkWidget *widget, const GbView *view)
{
  const GbLayout *layout = gb_view_get_layout (view);
  GArray *needs = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (GbColumnNeeds)), layout->n_fields);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree gsize *longest = g_new0 (gsize, layout->n_fields);
  Measuring self = { view, layout, { 0 }, text, (GbColumnNeeds *) needs->data, longest };

  gb_cell_pen_init (&self.pen, widget, NULL, 0);
  measure_keys (&self);
  measure_data (&self);
  for (guint i = 0; i < layout->n_fields; i++)
    {
      const GbField *field = &layout->fields[i];

      measure_title (&self, i);
      self.needs[i].is_whole = i >= layout->n_keys && is_measured_whole (&self, i);
      if (i >= layout->n_keys && gb_type_is_numeric (field->group_format.type))
        self.needs[i].least = MAX (measure_numbers (&self, i), self.needs[i].content);
    }
  if (view->plan->custom != NULL)
    widen_custom_columns (&self);
  else if (layout->n_keys > 0)
    {
      gb_cell_text_write_total (text, view);
      self.needs[0].content = MAX (self.needs[0].content, measure (&self, text->str, GB_INK_BOLD));
    }
  gb_cell_pen_clear (&self.pen);
  return needs;
}
