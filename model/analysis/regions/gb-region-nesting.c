/* An instance goes under the latest one of its own region that encloses it, if it nests in itself; else under
 * the earliest enclosing instance of its parent region. One that nothing encloses is kept. */
#include "model/analysis/regions/gb-regions.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"

typedef struct
{
  const GbRegionRules *rules;
  const GbRegionEvents *region_events;
  GbRegion *regions;
  GbIdMap lists_by_key; /* a rule, an agreement and its key -> a list + 1 */
  GPtrArray *lists;     /* instances with ascending ends: no other can be the earliest to enclose something */
  GbIdMap innermost;    /* a rule and its key -> an instance + 1 */
  guint32 *outer;       /* for each instance, the innermost before it, + 1 */
} Nester;

/* Sibling rules with the same conditions on their parent share its lists. Equal texts in rules are one
 * pointer, so the pointers can be hashed. */
static guint64
hash_agreement (const GbRegionRule *rule)
{
  const GbAgreement *agreement = &rule->with_parent;

  return gb_hash (
    agreement->fields->data, agreement->fields->len * sizeof (GbFieldPair),
    gb_id_pair (rule->parent, agreement->thread | agreement->process << 1 | agreement->activity << 2));
}

static void
offer_as_parent (Nester *nester, guint32 index, const GbRegionRule *child)
{
  guint64 key;

  if (!gb_agreement_make_key (&child->with_parent, nester->region_events, nester->regions[index].events[0], 1,
                              &key))
    return;

  guint32 *link = gb_id_map_slot (&nester->lists_by_key, key ^ hash_agreement (child));

  if (*link == 0)
    {
      g_ptr_array_add (nester->lists, g_array_new (FALSE, FALSE, sizeof (guint32)));
      *link = nester->lists->len;
    }

  GArray *list = nester->lists->pdata[*link - 1];

  if (list->len == 0 || nester->regions[g_array_index (list, guint32, list->len - 1)].range.end_ns <
                          nester->regions[index].range.end_ns)
    g_array_append_val (list, index);
}

static guint32
find_parent (const Nester *nester, const GbRegion *region, const GbRegionRule *rule)
{
  guint64 key;
  guint32 link = gb_agreement_make_key (&rule->with_parent, nester->region_events, region->events[0], 0, &key)
                   ? gb_id_map_get (&nester->lists_by_key, key ^ hash_agreement (rule))
                   : 0;
  const GArray *list = link != 0 ? nester->lists->pdata[link - 1] : NULL;
  guint low = 0;

  if (list == NULL)
    return GB_NO_REGION;
  for (guint high = list->len; low < high;)
    if (nester->regions[g_array_index (list, guint32, (low + high) / 2)].range.end_ns < region->range.end_ns)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low < list->len ? g_array_index (list, guint32, low) : GB_NO_REGION;
}

static guint32
nest_in_itself (Nester *nester, guint32 index, const GbRegionRule *rule)
{
  const GbRegion *region = &nester->regions[index];
  guint64 key;

  if (!rule->with_itself.is_given ||
      !gb_agreement_make_key (&rule->with_itself, nester->region_events, region->events[0], 0, &key))
    return GB_NO_REGION;

  guint32 *top = gb_id_map_slot (&nester->innermost, gb_hash (&key, sizeof key, region->rule));

  while (*top != 0 && nester->regions[*top - 1].range.end_ns < region->range.end_ns)
    *top = nester->outer[*top - 1];
  nester->outer[index] = *top;
  *top = index + 1;
  return nester->outer[index] - 1;
}

void
gb_regions_nest (const GbRegionRules *rules, const GbRegionEvents *region_events, GArray *regions)
{
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree guint32 *outer = g_new (guint32, regions->len + 1);
  /* For each rule, a list of its children with different agreements: each entry is a rule + 1. */
  g_autofree guint32 *first_child = g_new0 (guint32, rules->rules->len + 1);
  g_autofree guint32 *next_child = g_new0 (guint32, rules->rules->len + 1);
  g_auto (GbIdMap) agreements = { 0 };
  Nester nester = { rules, region_events, (gpointer) regions->data, .lists = lists, .outer = outer };

  for (guint32 i = 0; i < rules->rules->len; i++)
    {
      const GbRegionRule *rule = gb_region_rules_get (rules, i);

      if (rule->parent == GB_NO_RULE || (*gb_id_map_slot (&agreements, hash_agreement (rule)))++ > 0)
        continue;
      next_child[i] = first_child[rule->parent];
      first_child[rule->parent] = i + 1;
    }
  for (guint32 i = 0; i < regions->len; i++)
    {
      GbRegion *region = &nester.regions[i];
      const GbRegionRule *rule = gb_region_rules_get (rules, region->rule);

      region->parent = nest_in_itself (&nester, i, rule);
      if (region->parent == GB_NO_REGION && rule->parent != GB_NO_RULE)
        region->parent = find_parent (&nester, region, rule);
      for (guint32 child = first_child[region->rule]; child != 0; child = next_child[child - 1])
        offer_as_parent (&nester, i, gb_region_rules_get (rules, child - 1));
    }
  gb_id_map_clear (&nester.lists_by_key);
  gb_id_map_clear (&nester.innermost);
}
