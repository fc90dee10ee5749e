#include "import/formats/etl/trackers/gb-code-map.h"

#include "model/base/gb-sort.h"

/* The ranges of one process at one base address, ordered by their end. */
typedef struct
{
  guint64 reach; /* the highest limit of this site and the process's lower ones */
  guint32 first;
  guint32 count;
} Site;

typedef struct
{
  guint32 first;
  guint32 count;
} Space;

struct GbCodeMap
{
  GArray *ranges;
  GArray *sites;
  GArray *bases;  /* of each site, apart from them so that a search reads little memory */
  GArray *spaces; /* by stored process + 1, so the kernel's is first */
};

static int
compare_ranges (gconstpointer first, gconstpointer second)
{
  const GbCodeRange *a = first;
  const GbCodeRange *b = second;

  if (a->process != b->process)
    return GB_COMPARE (a->process, b->process);
  return a->base != b->base ? GB_COMPARE (a->base, b->base) : GB_COMPARE (a->end_ns, b->end_ns);
}

static void
add_to_site (GbCodeMap *map, guint32 index)
{
  const GbCodeRange *range = &g_array_index (map->ranges, GbCodeRange, index);
  guint32 space_index = range->process + 1;

  g_array_set_size (map->spaces, MAX (map->spaces->len, space_index + 1));

  Space *space = &g_array_index (map->spaces, Space, space_index);
  Site *last = space->count > 0 ? &g_array_index (map->sites, Site, map->sites->len - 1) : NULL;
  Site site = { MAX (range->limit, last != NULL ? last->reach : 0), index, 1 };

  if (last != NULL && range[-1].base == range->base)
    {
      last->reach = site.reach;
      last->count++;
      return;
    }
  if (space->count++ == 0)
    space->first = map->sites->len;
  g_array_append_val (map->sites, site);
  g_array_append_val (map->bases, range->base);
}

GbCodeMap *
gb_code_map_new (GArray *ranges)
{
  GbCodeMap *map = g_new (GbCodeMap, 1);

  *map =
    (GbCodeMap){ g_array_ref (ranges), g_array_new (FALSE, FALSE, sizeof (Site)),
                 g_array_new (FALSE, FALSE, sizeof (guint64)), g_array_new (FALSE, TRUE, sizeof (Space)) };
  g_array_sort (ranges, compare_ranges);
  for (guint i = 0; i < ranges->len; i++)
    add_to_site (map, i);
  return map;
}

void
gb_code_map_free (GbCodeMap *map)
{
  g_array_unref (map->spaces);
  g_array_unref (map->sites);
  g_array_unref (map->bases);
  g_array_unref (map->ranges);
  g_free (map);
}

static const GbCodeRange *
first_to_end_after (const GbCodeMap *map, const Site *site, gint64 time_ns)
{
  const GbCodeRange *ranges = &g_array_index (map->ranges, GbCodeRange, site->first);
  guint32 low = 0;

  for (guint32 high = site->count; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (ranges[middle].end_ns < time_ns)
        low = middle + 1;
      else
        high = middle;
    }
  return low < site->count ? &ranges[low] : NULL;
}

/* How many of the @count sorted @bases, at least one, are not above @address. It has no branch that depends
 * on them, as none could be predicted. */
static gsize
count_up_to (const guint64 *bases, gsize count, guint64 address)
{
  const guint64 *low = bases;

  for (; count > 1; count -= count / 2)
    {
      const guint64 *middle = low + count / 2;

      low = __builtin_expect_with_probability (*middle <= address, 1, 0.5) ? middle : low;
    }
  return (gsize) (low - bases) + (*low <= address);
}

const GbCodeRange *
gb_code_map_find (const GbCodeMap *map, guint32 process, guint64 address, gint64 time_ns, GbCodeMatch match)
{
  guint32 space_index = process + 1;
  Space space =
    space_index < map->spaces->len ? g_array_index (map->spaces, Space, space_index) : (Space){ 0 };
  const GbCodeRange *best = NULL;

  if (space.count == 0)
    return NULL;

  const Site *sites = &g_array_index (map->sites, Site, space.first);

  gsize n_below = count_up_to (&g_array_index (map->bases, guint64, space.first), space.count, address);
  /* Prefer the range that ends first. One that only the closing rundown names seems to be there from the
   * start, but a range that ends sooner was there before it. */
  for (; n_below > 0 && sites[n_below - 1].reach > address; n_below--)
    {
      const GbCodeRange *range = first_to_end_after (map, &sites[n_below - 1], time_ns);

      if (range != NULL && address < range->limit &&
          (range->start_ns <= time_ns || match == GB_CODE_THERE_THEN_OR_NEXT) &&
          (best == NULL || range->end_ns < best->end_ns))
        best = range;
    }
  return best;
}
