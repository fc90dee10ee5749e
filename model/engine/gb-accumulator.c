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
  g_free (accumulator->are_decided);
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

  accumulator->n_places = count;

  if (count <= old)
    return;
  accumulator->capacity = MAX (count, 2 * old);
  accumulator->amounts = g_renew (gint64, accumulator->amounts, accumulator->capacity);
  for (guint32 i = old; i < accumulator->capacity; i++)
    accumulator->amounts[i] = get_neutral (accumulator->measure);
  if (accumulator->measure->aggregate == GB_AGGREGATE_AVERAGE)
    accumulator->n_cells = grow (accumulator->n_cells, sizeof (guint32), old, accumulator->capacity);
  if (accumulator->measure->aggregate == GB_AGGREGATE_NONE)
    {
      accumulator->are_decided = grow (accumulator->are_decided, 1, old, accumulator->capacity);
      accumulator->are_decided[0] = TRUE;
    }
  if (accumulator->others != NULL || accumulator->are_decided != NULL)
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
      filled[i] = gb_blend (is_empty, neutral, cells[i]);
    }
  return bits < 2 * bias;
}

/* The one place beside 0 that all rows have, or 0. */
GB_SIMD static guint32
find_only_place (const guint32 *places, guint32 count)
{
  guint32 least = G_MAXUINT32;
  guint32 most = 0;

  for (guint32 i = 0; i < count; i++)
    {
      least = MIN (least, places[i] - 1);
      most = MAX (most, places[i]);
    }
  return least + 1 == most ? most : 0;
}

#define ADD(a, b) ((a) + (b))

/* Rows of one place would each wait for the last to be stored. */
#define COMBINE(operation)                                                                                   \
  if (only != 0)                                                                                             \
    {                                                                                                        \
      gint64 total = amounts[only];                                                                          \
                                                                                                             \
      for (guint32 i = 0; i < count; i++)                                                                    \
        total = operation (total, gb_blend (places[i] != 0, cells[i], neutral));                             \
      amounts[only] = total;                                                                                 \
    }                                                                                                        \
  else                                                                                                       \
    {                                                                                                        \
      _Pragma ("GCC unroll 4") for (guint32 i = 0; i < count; i++) amounts[places[i]] =                      \
        operation (amounts[places[i]], cells[i]);                                                            \
    }

GB_SIMD static void
combine (const GbMeasure *measure, const gint64 *cells, const guint32 *places, guint32 count,
         gint64 *restrict amounts)
{
  const gint64 neutral = get_neutral (measure);
  const guint32 only = places[0] != places[count - 1] && places[0] != 0 && places[count - 1] != 0
                         ? 0
                         : find_only_place (places, count);

  if (measure->aggregate == GB_AGGREGATE_MIN)
    COMBINE (MIN)
  else if (measure->aggregate == GB_AGGREGATE_MAX)
    COMBINE (MAX)
  else
    COMBINE (ADD)
  /* It takes the rows that are ignored, of which there may be any number. */
  amounts[0] = neutral;
}

GB_SIMD static gboolean
are_all_small (const gint64 *cells, guint32 count, guint n_bits)
{
  guint64 bits = 0;

  for (guint32 i = 0; i < count; i++)
    bits |= (guint64) cells[i];
  return bits >> n_bits == 0;
}

static gboolean
add_small (const GbAccumulator *accumulator, const gint64 *cells, const guint32 *places, guint32 count)
{
  const GbMeasure *measure = accumulator->measure;
  const gint64 neutral = get_neutral (measure);
  const guint n_bits = neutral == 0 ? SUMMED_BITS : COMPARED_BITS;
  gint64 filled[GB_BLOCK_ROWS];

  if (measure->type == GB_TYPE_VARIANT || measure->type == GB_TYPE_HEX ||
      measure->aggregate == GB_AGGREGATE_NONE)
    return FALSE;
  if (are_all_small (cells, count, n_bits))
    combine (measure, cells, places, count, accumulator->amounts);
  else if (fill_empty (cells, count, neutral, n_bits, filled))
    combine (measure, filled, places, count, accumulator->amounts);
  else
    return FALSE;
  for (guint32 i = 0; accumulator->n_cells != NULL && i < count; i++)
    accumulator->n_cells[places[i]] += cells[i] != GB_NULL;
  return TRUE;
}

void
gb_accumulator_add (GbAccumulator *accumulator, const gint64 *cells, const guint32 *places, guint32 count)
{
  if (count == 0 || add_small (accumulator, cells, places, count))
    return;
  if (accumulator->others == NULL)
    accumulator->others = g_new0 (GbPartial, accumulator->capacity);
  if (accumulator->are_decided != NULL || !gb_cells_are_empty (cells, count))
    gb_measure_add (accumulator->measure, cells, places, count, accumulator->others);
  for (guint32 i = 0; accumulator->are_decided != NULL && i < count; i++)
    accumulator->are_decided[places[i]] |= (gint64) accumulator->others[places[i]].amount == GB_NULL;
}

guint32
gb_accumulator_list_needed (const GbAccumulator *accumulator, const guint32 *places, guint32 count,
                            guint16 *indices)
{
  const guint8 *are_decided = accumulator->are_decided;
  guint32 n_needed = 0;

  if (accumulator->n_places <= GB_BLOCK_ROWS && memchr (are_decided, FALSE, accumulator->n_places) == NULL)
    return 0;
#pragma GCC unroll 4
  for (guint32 i = 0; i < count; i++)
    {
      indices[n_needed] = i;
      n_needed += are_decided[places[i]] ^ 1;
    }
  return n_needed;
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
  if (accumulator->are_decided == NULL)
    return total;
  accumulator->are_decided[place] = FALSE;
  total.n_cells = n_rows;
  return total;
}
