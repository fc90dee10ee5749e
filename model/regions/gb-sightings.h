/* The events that the triggers of regions ask for, found in one pass over the trace. */
#pragma once

#include "model/regions/gb-region-rules.h"
#include "model/trace/gb-events.h"

#define GB_NO_SIGHTING G_MAXUINT32

typedef struct
{
  const char *name;
  const char *text;
  GbEventFieldKind kind;
  gint64 number;
} GbSightedField;

typedef struct
{
  gint64 time_ns;
  gint64 thread; /* these three are cells of the store */
  gint64 process;
  gint64 activity;
  const GbKnownKind *kind;
  guint32 first_field;
  guint32 n_fields;
} GbSighting;

typedef struct
{
  GArray *events; /* GbSighting */
  GArray *fields;
  GPtrArray *by_trigger; /* for each, the guint32 indices of its events; NULL if it has none */
  GStringChunk *texts;
  GbPatternBudget *budget; /* for all the patterns that are run on them */
} GbSightings;

GbSightings *gb_sightings_find (GbTrace *trace, const GbRegionRules *rules, GCancellable *cancellable,
                                GError **error);
void gb_sightings_free (GbSightings *sightings);

/* These give NULL for GB_NO_SIGHTING, and if there is no such field. */
const GbSighting *gb_sightings_get (const GbSightings *sightings, guint32 event);
const GbSightedField *gb_sightings_get_field (const GbSightings *sightings, guint32 event, const char *name);

/* Whether events of @known can fire @trigger. */
gboolean gb_region_trigger_accepts (const GbRegionTrigger *trigger, const GbKnownKind *known);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbSightings, gb_sightings_free)
