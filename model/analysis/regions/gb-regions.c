/* A region can depend on others: on those that give its ends or filter it, and a container on its children.
 * So each is matched once all that it needs has been; those in a cycle never are. */
#include "model/analysis/regions/gb-regions.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-sort.h"

/* A possible end of an instance. */
typedef struct
{
  gint64 time_ns;
  guint32 event;
  guint32 trigger;
  guint8 rank; /* orders the ends that come from one event */
} End;

typedef struct
{
  const GbRegionRules *rules;
  const GbRegionEvents *region_events;
  GbIdMap by_guid;    /* hash -> rule + 1 */
  GArray **instances; /* for each rule; NULL until it is matched */
  GbRange *children;  /* for each rule, what its children span so far */
} Matcher;

gboolean
gb_agreement_make_key (const GbAgreement *agreement, const GbRegionEvents *region_events, guint32 event,
                       guint side, guint64 *key)
{
  const GbRegionEvent *region_event = gb_region_events_get (region_events, event);
  gint64 ids[3] = { 0 };

  if (region_event != NULL)
    memcpy (ids,
            (gint64[]){ agreement->thread ? region_event->thread : 0,
                        agreement->process ? region_event->process : 0,
                        agreement->activity ? region_event->activity : 0 },
            sizeof ids);
  *key = gb_hash (ids, sizeof ids, 0);
  for (guint i = 0; i < agreement->fields->len; i++)
    {
      const GbFieldPair *pair = &g_array_index (agreement->fields, GbFieldPair, i);
      const GbRegionField *field = gb_region_events_get_field (region_events, event, pair->fields[side]);
      /* One pattern for one field serves both sides. */
      GbPattern *pattern = pair->patterns[side] == NULL && pair->fields[0] == pair->fields[1]
                             ? pair->patterns[!side]
                             : pair->patterns[side];
      g_autofree char *part = NULL;

      if (field == NULL ||
          (pattern != NULL && !gb_pattern_match (pattern, field->text, region_events->budget, &part)))
        return FALSE;
      /* One side may show a number in hexadecimal. */
      if (pattern == NULL && field->kind == GB_EVENT_FIELD_HEX)
        part = g_strdup_printf ("%" G_GUINT64_FORMAT, (guint64) field->number);

      const char *text = part != NULL ? part : field->text;

      *key = gb_hash (text, strlen (text), *key);
    }
  return TRUE;
}

static guint32
find_rule (const Matcher *matcher, const GbGuid *guid)
{
  return gb_id_map_get (&matcher->by_guid, gb_hash (guid, sizeof *guid, 0)) - 1;
}

static void
add_ends (const Matcher *matcher, guint32 index, gboolean has_duration, GArray *ends)
{
  const GbRegionTrigger *trigger = gb_region_rules_get_trigger (matcher->rules, index);
  guint32 other = trigger->is_region ? find_rule (matcher, &trigger->guid) : GB_NO_RULE;
  const GArray *found =
    other != GB_NO_RULE ? matcher->instances[other] : matcher->region_events->by_trigger->pdata[index];
  /* An event that is both a start and a stop ends one instance and starts the next, unless it has a
   * duration. */
  End end = { .trigger = index,
              .rank = (trigger->role == GB_ROLE_START) != (has_duration || trigger->is_region) };

  for (guint i = 0; found != NULL && i < found->len; i++)
    {
      if (trigger->is_region)
        {
          const GbRegion region = g_array_index (found, GbRegion, i);

          end.event = region.events[trigger->takes_stop];
          end.time_ns = trigger->takes_stop ? region.range.end_ns : region.range.start_ns;
        }
      else
        {
          end.event = g_array_index (found, guint32, i);
          end.time_ns = gb_region_events_get (matcher->region_events, end.event)->time_ns;
        }
      g_array_append_val (ends, end);
    }
}

static int
compare_ends (gconstpointer first, gconstpointer second)
{
  const End *a = first;
  const End *b = second;

  if (a->time_ns != b->time_ns)
    return GB_COMPARE (a->time_ns, b->time_ns);
  return a->event != b->event ? GB_COMPARE (a->event, b->event) : GB_COMPARE (a->rank, b->rank);
}

/* -1 if @end gives none, or no usable one. */
static gint64
read_duration (const Matcher *matcher, const End *end)
{
  const GbRegionTrigger *trigger = gb_region_rules_get_trigger (matcher->rules, end->trigger);
  const GbRegionField *field =
    trigger->duration_field != NULL
      ? gb_region_events_get_field (matcher->region_events, end->event, trigger->duration_field)
      : NULL;
  double duration_ns = field != NULL ? g_ascii_strtod (field->text, NULL) * trigger->ns_per_unit : -1;

  return duration_ns >= 0 && duration_ns < (double) GB_TIME_LIMIT ? (gint64) (duration_ns + 0.5) : -1;
}

static void
add_instance (const Matcher *matcher, guint32 rule, const End *start, const End *stop)
{
  const GbRegionTrigger *opener = gb_region_rules_get_trigger (matcher->rules, start->trigger);
  const GbRegionTrigger *closer = gb_region_rules_get_trigger (matcher->rules, stop->trigger);
  GbRegion region = { rule,
                      gb_region_rules_get (matcher->rules, rule)->depth,
                      { start->time_ns, stop->time_ns },
                      { start->event, stop->event },
                      GB_NO_REGION };

  if (opener->duration_field != NULL && opener->role == GB_ROLE_START)
    region.range.start_ns = stop->time_ns - read_duration (matcher, start);
  else if (closer->duration_field != NULL)
    region.range.end_ns = start->time_ns + read_duration (matcher, stop);
  if (gb_range_length (region.range) >= 0 && region.range.start_ns > -GB_TIME_LIMIT &&
      region.range.end_ns < GB_TIME_LIMIT)
    g_array_append_val (matcher->instances[rule], region);
}

/* One event may fire two triggers of a role, and some providers log an event twice, in two versions. */
static gboolean
repeats (const Matcher *matcher, const End *end, const End *before)
{
  const GbRegionEvent *a = gb_region_events_get (matcher->region_events, end->event);
  const GbRegionEvent *b = gb_region_events_get (matcher->region_events, before->event);

  if (a == NULL || b == NULL ||
      gb_region_rules_get_trigger (matcher->rules, end->trigger)->role !=
        gb_region_rules_get_trigger (matcher->rules, before->trigger)->role)
    return FALSE;
  return a == b ? end->trigger != before->trigger
                : a->thread == b->thread && a->kind->kind->id == b->kind->kind->id &&
                    a->kind->kind->opcode == b->kind->kind->opcode &&
                    a->kind->kind->version != b->kind->kind->version &&
                    gb_guid_equal (&a->kind->kind->provider, &b->kind->kind->provider);
}

/* Pairs each stop with the latest open start whose key matches. */
static void
pair_ends (const Matcher *matcher, guint32 rule, const GArray *ends)
{
  g_auto (GbIdMap) open = { 0 }; /* these two: key -> end + 1 */
  g_auto (GbIdMap) last = { 0 };
  g_autofree guint32 *below = g_new (guint32, ends->len + 1);
  const End *all = (gconstpointer) ends->data;

  for (guint32 i = 0; i < ends->len; i++)
    {
      gboolean is_stop = gb_region_rules_get_trigger (matcher->rules, all[i].trigger)->role == GB_ROLE_STOP;
      guint64 key;

      if (!gb_agreement_make_key (&gb_region_rules_get (matcher->rules, rule)->ends, matcher->region_events,
                                  all[i].event, is_stop, &key))
        continue;

      guint32 *previous = gb_id_map_slot (&last, key);
      guint32 *top = gb_id_map_slot (&open, key);

      *previous = *previous != 0 && repeats (matcher, &all[i], &all[*previous - 1]) ? 0 : i + 1;
      if (*previous != 0 && !is_stop)
        {
          below[i] = *top;
          *top = i + 1;
        }
      else if (*previous != 0 && *top != 0)
        {
          add_instance (matcher, rule, &all[*top - 1], &all[i]);
          *top = below[*top - 1];
        }
    }
}

static void
apply_filter (const Matcher *matcher, guint32 index, GArray *instances)
{
  GbRegionRole role = gb_region_rules_get_trigger (matcher->rules, index)->role;
  gboolean keeps = role == GB_ROLE_KEEP_IF_ANY || role == GB_ROLE_KEEP_AFTER || role == GB_ROLE_KEEP_BEFORE;
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (End));
  guint n_kept = 0;

  add_ends (matcher, index, FALSE, ends);
  g_array_sort (ends, compare_ends);
  for (guint i = 0; i < instances->len; i++)
    {
      GbRegion region = g_array_index (instances, GbRegion, i);
      gboolean applies =
        ends->len > 0 && (role <= GB_ROLE_DROP_IF_ANY ||
                          (role <= GB_ROLE_DROP_AFTER
                             ? region.range.start_ns >= g_array_index (ends, End, ends->len - 1).time_ns
                             : region.range.start_ns < g_array_index (ends, End, 0).time_ns));

      if (applies == keeps)
        g_array_index (instances, GbRegion, n_kept++) = region;
    }
  g_array_set_size (instances, n_kept);
}

static void
match_rule (const Matcher *matcher, guint32 index)
{
  const GbRegionRule *rule = gb_region_rules_get (matcher->rules, index);
  GArray *instances = matcher->instances[index] = g_array_new (FALSE, FALSE, sizeof (GbRegion));
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (End));
  GbRegion container = {
    index, rule->depth, matcher->children[index], { GB_NO_REGION_EVENT, GB_NO_REGION_EVENT }, GB_NO_REGION
  };
  guint32 end = rule->first_trigger + rule->n_triggers;
  guint n_durations = 0;
  guint n_ends = 0;

  for (guint32 i = rule->first_trigger; i < end; i++)
    {
      n_durations += gb_region_rules_get_trigger (matcher->rules, i)->duration_field != NULL;
      n_ends += gb_region_rules_get_trigger (matcher->rules, i)->role <= GB_ROLE_STOP;
    }
  for (guint32 i = rule->first_trigger; i < end; i++)
    if (gb_region_rules_get_trigger (matcher->rules, i)->role <= GB_ROLE_STOP)
      add_ends (matcher, i, n_durations > 0, ends);
  g_array_sort (ends, compare_ends);
  /* If there are no other ends, an event with a duration is both start and stop. */
  for (guint i = 0; n_durations == n_ends && i < ends->len; i++)
    add_instance (matcher, index, &g_array_index (ends, End, i), &g_array_index (ends, End, i));
  if (n_durations != n_ends)
    pair_ends (matcher, index, ends);
  if (rule->is_container && container.range.start_ns <= container.range.end_ns)
    g_array_append_val (instances, container);
  for (guint32 i = rule->first_trigger; i < end; i++)
    if (gb_region_rules_get_trigger (matcher->rules, i)->role > GB_ROLE_STOP)
      apply_filter (matcher, i, instances);
  for (guint i = 0; rule->parent != GB_NO_RULE && i < instances->len; i++)
    {
      GbRange *span = &matcher->children[rule->parent];
      GbRange range = g_array_index (instances, GbRegion, i).range;

      *span = (GbRange){ MIN (span->start_ns, range.start_ns), MAX (span->end_ns, range.end_ns) };
    }
}

typedef struct
{
  guint32 waiter;
  guint32 next; /* + 1 */
} Need;

typedef struct
{
  GArray *needs;
  guint32 *first_needs; /* for each rule, the list of those that wait for it */
  guint32 *n_awaited;
} Order;

static void
add_need (const Order *order, guint32 waiter, guint32 awaited)
{
  Need need = { waiter, order->first_needs[awaited] };

  order->first_needs[awaited] = g_array_append_val (order->needs, need)->len;
  order->n_awaited[waiter]++;
}

static void
list_needs (const Matcher *matcher, const Order *order)
{
  for (guint32 i = 0; i < matcher->rules->triggers->len; i++)
    {
      const GbRegionTrigger *trigger = gb_region_rules_get_trigger (matcher->rules, i);

      if (trigger->is_region && find_rule (matcher, &trigger->guid) != GB_NO_RULE)
        add_need (order, trigger->rule, find_rule (matcher, &trigger->guid));
    }
  for (guint32 i = 0; i < matcher->rules->rules->len; i++)
    {
      guint32 parent = gb_region_rules_get (matcher->rules, i)->parent;

      if (parent != GB_NO_RULE && gb_region_rules_get (matcher->rules, parent)->is_container)
        add_need (order, parent, i);
    }
}

static void
match_in_order (const Matcher *matcher, GCancellable *cancellable)
{
  guint32 n_rules = matcher->rules->rules->len;
  g_autoptr (GArray) needs = g_array_new (FALSE, FALSE, sizeof (Need));
  g_autofree guint32 *first_needs = g_new0 (guint32, n_rules + 1);
  g_autofree guint32 *n_awaited = g_new0 (guint32, n_rules + 1);
  g_autofree guint32 *queue = g_new (guint32, n_rules + 1);
  guint32 n_queued = 0;

  list_needs (matcher, &(Order){ needs, first_needs, n_awaited });
  for (guint32 i = 0; i < n_rules; i++)
    if (n_awaited[i] == 0)
      queue[n_queued++] = i;
  for (guint32 at = 0; at < n_queued && !g_cancellable_is_cancelled (cancellable); at++)
    {
      match_rule (matcher, queue[at]);
      for (guint32 link = first_needs[queue[at]]; link != 0;
           link = g_array_index (needs, Need, link - 1).next)
        if (--n_awaited[g_array_index (needs, Need, link - 1).waiter] == 0)
          queue[n_queued++] = g_array_index (needs, Need, link - 1).waiter;
    }
}

static int
compare_outer_first (gconstpointer first, gconstpointer second)
{
  const GbRegion *a = first;
  const GbRegion *b = second;

  if (a->range.start_ns != b->range.start_ns)
    return GB_COMPARE (a->range.start_ns, b->range.start_ns);
  if (a->range.end_ns != b->range.end_ns)
    return GB_COMPARE (b->range.end_ns, a->range.end_ns);
  return a->depth != b->depth ? GB_COMPARE (a->depth, b->depth) : GB_COMPARE (a->events[0], b->events[0]);
}

GArray *
gb_regions_match (const GbRegionRules *rules, const GbRegionEvents *region_events, GCancellable *cancellable,
                  GError **error)
{
  guint32 n_rules = rules->rules->len;
  g_autofree GArray **instances = g_new0 (GArray *, n_rules + 1);
  g_autofree GbRange *children = g_new (GbRange, n_rules + 1);
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (GbRegion));
  Matcher matcher = { rules, region_events, .instances = instances, .children = children };

  for (guint32 i = n_rules; i-- > 0;)
    {
      *gb_id_map_slot (&matcher.by_guid,
                       gb_hash (&gb_region_rules_get (rules, i)->guid, sizeof (GbGuid), 0)) = i + 1;
      children[i] = (GbRange){ G_MAXINT64, G_MININT64 };
    }
  match_in_order (&matcher, cancellable);
  gb_id_map_clear (&matcher.by_guid);
  for (guint32 i = 0; i < n_rules; i++)
    if (instances[i] != NULL)
      {
        g_array_append_vals (regions, instances[i]->data, instances[i]->len);
        g_array_unref (instances[i]);
      }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  g_array_sort (regions, compare_outer_first);
  gb_regions_nest (rules, region_events, regions);
  return gb_region_rules_check (rules, error) ? g_steal_pointer (&regions) : NULL;
}
