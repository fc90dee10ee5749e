/* The events that the triggers of regions ask for, found in one pass over the trace. */
#pragma once

#include "model/analysis/regions/gb-region-rules.h"
#include "model/trace/gb-events.h"

#define GB_NO_REGION_EVENT G_MAXUINT32

typedef struct
{
  const char *name;
  const char *text;
  GbEventFieldKind kind;
  gint64 number;
} GbRegionField;

typedef struct
{
  gint64 time_ns;
  gint64 thread; /* these three are cells of the store */
  gint64 process;
  gint64 activity;
  const GbKnownKind *kind;
  guint32 first_field;
  guint32 n_fields;
} GbRegionEvent;

typedef struct
{
  GArray *events; /* GbRegionEvent */
  GArray *fields;
  GPtrArray *by_trigger; /* for each, the guint32 indices of its events; NULL if it has none */
  GStringChunk *texts;
  GbPatternBudget *budget; /* for all the patterns that are run on them */
} GbRegionEvents;

GbRegionEvents *gb_region_events_find (GbTrace *trace, const GbRegionRules *rules, GCancellable *cancellable,
                                       GError **error);
void gb_region_events_free (GbRegionEvents *region_events);

/* These give NULL for GB_NO_REGION_EVENT, and if there is no such field. */
const GbRegionEvent *gb_region_events_get (const GbRegionEvents *region_events, guint32 event);
const GbRegionField *gb_region_events_get_field (const GbRegionEvents *region_events, guint32 event,
                                                 const char *name);

/* Whether events of @known can fire @trigger. */
gboolean gb_region_trigger_accepts (const GbRegionTrigger *trigger, const GbKnownKind *known);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRegionEvents, gb_region_events_free)
