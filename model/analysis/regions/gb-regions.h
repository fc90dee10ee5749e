/* The instances of regions: stretches of time, each from a start to its stop. */
#pragma once

#include "model/analysis/regions/gb-region-events.h"

#define GB_NO_REGION G_MAXUINT32

typedef struct
{
  guint32 rule;
  guint32 depth; /* of its rule */
  GbRange range;
  guint32 events[2]; /* the indices of its start and stop events; a container has none */
  guint32 parent;    /* an earlier instance, or GB_NO_REGION */
} GbRegion;

/* The GbRegions, each after those that enclose it; NULL if it is cancelled, or a pattern gives up. */
GArray *gb_regions_match (const GbRegionRules *rules, const GbRegionEvents *region_events,
                          GCancellable *cancellable, GError **error);

/* Sets each `parent` of @regions, which are in that order. */
void gb_regions_nest (const GbRegionRules *rules, const GbRegionEvents *region_events, GArray *regions);

/* Makes a key that is equal for two events that meet @agreement, one on each @side. FALSE if @event lacks a
 * field that it needs. */
gboolean gb_agreement_make_key (const GbAgreement *agreement, const GbRegionEvents *region_events,
                                guint32 event, guint side, guint64 *key);
