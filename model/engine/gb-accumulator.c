#include "model/engine/gb-accumulator.h"

#include "model/base/gb-simd.h"
#include "model/table/gb-batch.h"

/* So that the cells of four chunks add up to less than 2^63. */
#define SUMMED_BITS 44
#define COMPARED_BITS 61

static gint64
get_neutral (const GbMeasure *measure)
{
  return measure->aggregate == GB_AGGREGATE_MIN   ? G_MAXINT64
         : measure->aggregate == GB_AGGREGATE_MAX ? G_MININT64
                                                  : 0;
}

void
gb_accumulator_clear (GbAccumulator *accumulator)
{
  g_free (accumulator->amounts);
  g_free (accumulator->n_cells);
  g_free (accumulator->others);
}

static gpointer
grow (gpointer items, gsize item_bytes, gsize old_count, gsize count)
{
  char *grown = g_realloc_n (items, count, item_bytes);

  memset (grown + old_count * item_bytes, 0, (count - old_count) * item_bytes);
  return grown;
}

void
gb_accumulator_reserve (GbAccumulator *accumulator, guint32 count)
{
  const guint32 old = accumulator->capacity;

  if (count <= old)
    return;
  accumulator->capacity = MAX (count, 2 * old);
  accumulator->amounts = g_renew (gint64, accumulator->amounts, accumulator->capacity);
  for (guint32 i = old; i < accumulator->capacity; i++)
    accumulator->amounts[i] = get_neutral (accumulator->measure);
  if (accumulator->measure->aggregate == GB_AGGREGATE_AVERAGE)
    accumulator->n_cells = grow (accumulator->n_cells, sizeof (guint32), old, accumulator->capacity);
  if (accumulator->others != NULL)
    accumulator->others = grow (accumulator->others, sizeof (GbPartial), old, accumulator->capacity);
}

/* Puts @neutral in place of the empty cells. FALSE if the size of any other takes more than @n_bits. */
GB_SIMD static gboolean
fill_empty (const gint64 *cells, guint32 count, gint64 neutral, guint n_bits, gint64 *restrict filled)
{
  const guint64 bias = (guint64) 1 << n_bits;
  guint64 bits = 0;

  for (guint32 i = 0; i < count; i++)
    {
      const gint64 is_empty = cells[i] == GB_NULL;

      bits |= ((guint64) cells[i] + bias) & (guint64) (is_empty - 1);
      filled[i] = gb_pick (is_empty, neutral, cells[i]);
    }
  return bits < 2 * bias;
}

static gboolean
add_small (const GbAccumulator *accumulator, const gint64 *cells, const guint32 *places, guint32 count)
{
  const GbMeasure *measure = accumulator->measure;
  const gint64 neutral = get_neutral (measure);
  gint64 *amounts = accumulator->amounts;
  gint64 filled[GB_BLOCK_ROWS];

  if (measure->type == GB_TYPE_VARIANT || measure->type == GB_TYPE_HEX ||
      measure->aggregate == GB_AGGREGATE_NONE ||
      !fill_empty (cells, count, neutral, neutral == 0 ? SUMMED_BITS : COMPARED_BITS, filled))
    return FALSE;
  /* Place 0 takes the rows that are ignored, of which there may be any number. */
  if (measure->aggregate == GB_AGGREGATE_MIN)
    for (guint32 i = 0; i < count; i++)
      amounts[places[i]] = MIN (amounts[places[i]], filled[i]);
  else if (measure->aggregate == GB_AGGREGATE_MAX)
    for (guint32 i = 0; i < count; i++)
      amounts[places[i]] = MAX (amounts[places[i]], filled[i]);
  else
    for (guint32 i = 0; i < count; i++)
      amounts[places[i]] += filled[i];
  amounts[0] = neutral;
  for (guint32 i = 0; accumulator->n_cells != NULL && i < count; i++)
    accumulator->n_cells[places[i]] += cells[i] != GB_NULL;
  return TRUE;
}

void
gb_accumulator_add (GbAccumulator *accumulator, const gint64 *cells, const guint32 *places, guint32 count)
{
  if (add_small (accumulator, cells, places, count) || gb_cells_are_empty (cells, count))
    return;
  if (accumulator->others == NULL)
    accumulator->others = g_new0 (GbPartial, accumulator->capacity);
  gb_measure_add (accumulator->measure, cells, places, count, accumulator->others);
}

GbPartial
gb_accumulator_take (GbAccumulator *accumulator, guint32 place, guint32 n_rows)
{
  const GbMeasure *measure = accumulator->measure;
  const gint64 amount = accumulator->amounts[place];
  GbPartial total = { amount, accumulator->n_cells != NULL ? accumulator->n_cells[place]
                                                           : amount != get_neutral (measure) };

  if (total.n_cells == 0)
    total.amount = 0;
  accumulator->amounts[place] = get_neutral (measure);
  if (accumulator->n_cells != NULL)
    accumulator->n_cells[place] = 0;
  if (accumulator->others != NULL)
    {
      gb_measure_merge (measure, &total, &accumulator->others[place]);
      accumulator->others[place] = (GbPartial){ 0 };
    }
  /* Blocks of empty cells were skipped. */
  return measure->aggregate == GB_AGGREGATE_NONE && total.n_cells < n_rows ? (GbPartial){ GB_NULL, n_rows }
                                                                           : total;
}
