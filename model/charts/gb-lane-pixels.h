/* Adds up how much of each pixel of some lanes is covered, on all cores. The result does not depend on which
 * thread had which rows. */
#pragma once

#include "model/charts/gb-timed-pass.h"

/* Of a row that is not drawn, and only tells that its thread is in its lane. */
#define GB_CHANNEL_UNDRAWN GB_N_SUMMARIZED_CHANNELS
/* The channels below it are GbStrokes. */
#define GB_CHANNEL_IDLE GB_N_STROKES
#define GB_FULL_PIXEL (1u << 30)

typedef struct
{
  guint32 cover[GB_N_STROKES]; /* up to GB_FULL_PIXEL */
  guint32 starts_bar;
  /* The largest cover of one row, and of one solid row. The low half is the complement of its row, or thread.
   */
  guint64 most;
  guint64 most_solid;
} GbLanePixel;

typedef struct
{
  guint32 outer; /* the label of the next lane that has all its rows, or 0 */
  gboolean draws_idle;
} GbLaneRole;

typedef struct GbLanePixels GbLanePixels;

/* A lane's label is 1 + its index in @roles, which must outlive the result. A thread is 1 + its id, or 0. */
GbLanePixels *gb_lane_pixels_new (GbRange range, guint n_buckets, const GbLaneRole *roles, guint32 n_lanes,
                                  guint32 n_threads, gboolean has_bars);
void gb_lane_pixels_free (GbLanePixels *pixels);

/* For a GbTimedPass. The amount of a bar is the time that it covers. */
void gb_lane_pixels_add (GbLanePixels *pixels, const GbTimedRow *rows, guint32 count, guint thread);
void gb_lane_pixels_merge (GbLanePixels *pixels, guint thread);

/* The cells of a batch. Any but the first two may be NULL. */
typedef struct
{
  const gint64 *starts;
  const gint64 *ends;
  const gint64 *strokes;
  const gint64 *threads;
  const gint64 *idleness;
} GbBarCells;

/* In a wide view, most bars of a batch lie within one of two pixels. This adds those up first, and sets their
 * labels to 0. */
void gb_lane_pixels_sift (GbLanePixels *pixels, const GbBatch *batch, const GbBarCells *cells,
                          guint32 *labels, guint thread);

/* After the pass. */
GbLanePixel gb_lane_pixels_get (const GbLanePixels *pixels, guint32 lane, guint at);
/* Sets @threads, of guint32, to those that have a row in @lane. */
void gb_lane_pixels_list_threads (const GbLanePixels *pixels, guint32 lane, GArray *threads);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbLanePixels, gb_lane_pixels_free)
