/* The sources Events, Pairs and Steps. Each start is a row, and takes values from its stop and its lookups.
 */
#include "model/base/gb-id-map.h"
#include "model/base/gb-platform.h"
#include "model/definitions/gb-definition-rows.h"
#include "model/definitions/gb-event-scan.h"

#define NONE G_MAXUINT32
#define ROOMY_CAPACITY 4096

static const gint64 *
get_cells (const GbFoundEvents *found, guint value)
{
  return found->arrays->pdata[value];
}

/* Gives each start its stop, and writes when it ends. An event that is both ends one row before it starts the
 * next. */
static void
pair (const GbEventScan *scan, gboolean is_steps, guint32 *partners, gint64 *ends)
{
  const GbFoundEvents *starts = &scan->lists[GB_LIST_START];
  const GbFoundEvents *stops = &scan->lists[GB_LIST_STOP];
  const gint64 *start_times = get_cells (starts, GB_VALUE_TIME);
  const gint64 *stop_times = get_cells (stops, GB_VALUE_TIME);
  g_auto (GbIdMap) open = { 0 }; /* key -> row + 1 */

  /* In a map that is nearly empty, a probe seldom meets another key. */
  while (open.capacity < ROOMY_CAPACITY)
    gb_id_map_grow (&open);

  for (guint32 start = 0, stop = 0; start < starts->count || stop < stops->count;)
    if (start == starts->count || (stop < stops->count && stop_times[stop] <= start_times[start] &&
                                   gb_found_events_compare (stops, stop, starts, start) <= 0))
      {
        const guint32 row = gb_id_map_take (&open, get_cells (stops, GB_VALUE_KEY)[stop]) - 1;

        if (row != NONE)
          {
            partners[row] = stop;
            ends[row] = stop_times[stop];
          }
        stop++;
      }
    else
      {
        const gint64 key = get_cells (starts, GB_VALUE_KEY)[start];
        guint32 *link = key != GB_NULL ? gb_id_map_slot (&open, key) : NULL;

        partners[start] = NONE;
        /* Nothing tells how long a step with no key held. */
        ends[start] = is_steps && link == NULL ? start_times[start] : GB_NULL;
        if (link != NULL && *link != 0 && is_steps)
          ends[*link - 1] = start_times[start];
        start++;
        if (link != NULL)
          *link = start;
      }
}

/* Gives each start the last event with its key before it, or else the first one after, as a rundown is. */
static void
look_up (const GbFoundEvents *starts, guint row_key, const GbFoundEvents *events, guint32 *partners)
{
  const gint64 *keys = get_cells (events, GB_VALUE_KEY);
  g_auto (GbIdMap) current = { 0 }; /* key -> event + 1 */

  for (guint32 i = events->count; i > 0; i--)
    *gb_id_map_slot (&current, keys[i - 1]) = i;
  for (guint32 row = 0, next = 0; row < starts->count; row++)
    {
      const gint64 key = get_cells (starts, row_key)[row];

      for (; next < events->count && gb_found_events_compare (events, next, starts, row) <= 0; next++)
        *gb_id_map_slot (&current, keys[next]) = next + 1;
      partners[row] = key != GB_NULL ? gb_id_map_get (&current, key) - 1 : NONE;
    }
}

static void
take_from_partners (GbRows *rows, const GbEventList *list, const GbFoundEvents *found,
                    const guint32 *partners)
{
  for (guint i = GB_VALUE_KEY + 1; i < list->values->len; i++)
    gb_rows_take_column (rows, g_array_index (list->values, GbEventValue, i).array,
                         gb_cells_gather (get_cells (found, i), partners, rows->count));
}

GbRows *
gb_definition_join_events (const GbDefinition *definition, GbTrace *trace, GCancellable *cancellable,
                           GError **error)
{
  g_auto (GbEventScan) scan = { 0 };

  if (!gb_event_scan_run (&scan, definition, trace, cancellable, error))
    return NULL;

  const GbFoundEvents *starts = &scan.lists[GB_LIST_START];
  const GArray *values = definition->lists[GB_LIST_START].values;
  g_autofree guint32 *partners = gb_platform_new_array (starts->count, sizeof (guint32));
  GbRows *rows = gb_rows_new (starts->count);

  for (guint list = definition->table.is_paired ? GB_LIST_STOP : GB_LIST_FIRST_LOOKUP;
       list < definition->n_lists; list++)
    {
      if (list == GB_LIST_STOP)
        pair (&scan, definition->source == GB_SOURCE_STEPS, partners, gb_rows_add_column (rows, "end"));
      else
        look_up (starts, definition->lists[list].row_key, &scan.lists[list], partners);
      take_from_partners (rows, &definition->lists[list], &scan.lists[list], partners);
    }
  if (definition->has_ends && !definition->table.is_paired)
    memcpy (gb_rows_add_column (rows, "end"), get_cells (starts, GB_VALUE_TIME),
            rows->count * sizeof (gint64));
  for (guint i = 0; i < values->len; i++)
    if (g_array_index (values, GbEventValue, i).field != NULL)
      gb_rows_take_column (rows, g_array_index (values, GbEventValue, i).array,
                           g_steal_pointer (&starts->arrays->pdata[i]));
  return rows;
}
