#include "import/formats/etl/trackers/gb-lifetimes.h"

void
gb_lifetimes_init (GbLifetimes *lifetimes, gsize item_bytes)
{
  *lifetimes = (GbLifetimes){ g_array_new (FALSE, TRUE, item_bytes), item_bytes };
}

void
gb_lifetimes_clear (GbLifetimes *lifetimes)
{
  g_array_unref (lifetimes->items);
  g_free (lifetimes->stored_ids);
  gb_id_map_clear (&lifetimes->latest);
}

static GbLifetime *
get (const GbLifetimes *lifetimes, guint32 index)
{
  return gb_lifetimes_get (lifetimes, index);
}

static gboolean
is_placeholder (const GbLifetime *lifetime)
{
  return !lifetime->described && lifetime->previous != GB_NO_ID;
}

static guint32
add (GbLifetimes *lifetimes, guint32 os_id, guint32 previous, gint64 time_ns)
{
  guint32 index = lifetimes->items->len;

  g_array_set_size (lifetimes->items, index + 1);
  *get (lifetimes, index) = (GbLifetime){
    .os_id = os_id, .previous = previous, .first_seen_ns = time_ns, .start_ns = GB_NULL, .end_ns = GB_NULL
  };
  *gb_id_map_slot (&lifetimes->latest, os_id) = index + 1;
  return index;
}

guint32
gb_lifetimes_search (GbLifetimes *lifetimes, guint32 os_id, gint64 time_ns)
{
  guint32 index = gb_id_map_get (&lifetimes->latest, os_id) - 1;

  if (index == GB_NO_ID)
    return add (lifetimes, os_id, GB_NO_ID, time_ns);

  const GbLifetime *lifetime = get (lifetimes, index);

  if (lifetime->end_ns != GB_NULL && time_ns > lifetime->end_ns)
    return add (lifetimes, os_id, index, time_ns);
  if (lifetime->end_ns == GB_NULL)
    *gb_lifetimes_get_living (lifetimes, os_id) =
      (GbLiving){ os_id, index + 1, FALSE, lifetime->first_seen_ns };

  /* A stack names the time of its event, which may lie in an earlier lifetime. */
  while (time_ns < lifetime->first_seen_ns && lifetime->previous != GB_NO_ID)
    {
      index = lifetime->previous;
      lifetime = get (lifetimes, index);
    }
  return index;
}

static gboolean
begins_another (const GbLifetime *current, const GbRecord *event, guint64 identity)
{
  if (event->opcode != GB_OPCODE_START)
    return current->described && current->identity != identity;
  if (!current->described)
    return is_placeholder (current) && current->first_seen_ns < event->time_ns;
  /* The opening rundown can list a thread just before its start event. */
  if (current->identity != identity || current->end_ns != GB_NULL)
    return TRUE;
  /* The kernel's first start event may follow a provider's for the same start. */
  return current->start_ns != GB_NULL && (!current->has_provider_start || gb_record_is_from_provider (event));
}

guint32
gb_lifetimes_describe (GbLifetimes *lifetimes, guint32 os_id, const GbRecord *event, guint64 identity,
                       gboolean *missing_end)
{
  guint32 index = gb_lifetimes_at (lifetimes, os_id, event->time_ns);
  GbLifetime *lifetime = get (lifetimes, index);

  *missing_end = FALSE;
  gb_lifetimes_get_living (lifetimes, os_id)->link = 0;
  /* A rundown can list a process or thread that has just ended. */
  if (event->opcode != GB_OPCODE_START && is_placeholder (lifetime) &&
      get (lifetimes, lifetime->previous)->identity == identity)
    index = lifetime->previous;
  else if (begins_another (lifetime, event, identity))
    {
      *missing_end = lifetime->described && lifetime->end_ns == GB_NULL;
      if (*missing_end)
        lifetime->end_ns = event->time_ns;
      index = add (lifetimes, os_id, gb_lifetimes_resolve (lifetimes, index), event->time_ns);
    }

  lifetime = get (lifetimes, index);
  lifetime->described = TRUE;
  lifetime->identity = identity;
  if (event->opcode == GB_OPCODE_START)
    {
      lifetime->start_ns = event->time_ns;
      lifetime->has_provider_start = gb_record_is_from_provider (event);
    }
  else if (event->opcode == GB_OPCODE_END)
    lifetime->end_ns = event->time_ns;
  return index;
}

guint32
gb_lifetimes_resolve (const GbLifetimes *lifetimes, guint32 index)
{
  const GbLifetime *lifetime = get (lifetimes, index);

  return is_placeholder (lifetime) ? lifetime->previous : index;
}

void
gb_lifetimes_settle (GbLifetimes *lifetimes)
{
  guint32 *ids = lifetimes->stored_ids = g_new (guint32, lifetimes->items->len);
  guint32 n_stored = 0;

  for (guint32 i = 0; i < lifetimes->items->len; i++)
    ids[i] = is_placeholder (get (lifetimes, i)) ? ids[get (lifetimes, i)->previous] : n_stored++;
}
