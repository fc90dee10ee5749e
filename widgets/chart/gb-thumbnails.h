/* Small charts of several presets, which follow a timeline. One worker computes them in turn, once the range
 * has come to rest and only while they are on the screen, and keeps nothing but their series. */
#pragma once

#include "model/profile/gb-plan.h"
#include "model/session/gb-timeline.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_THUMBNAILS (gb_thumbnails_get_type ())
G_DECLARE_FINAL_TYPE (GbThumbnails, gb_thumbnails, GB, THUMBNAILS, GObject)

GbThumbnails *gb_thumbnails_new (void);
void gb_thumbnails_follow (GbThumbnails *self, GbTimeline *timeline);
GtkWidget *gb_thumbnails_add (GbThumbnails *self, const GbPreset *preset, const GbTable *table);
void gb_thumbnails_clear (GbThumbnails *self);
