/* A graph as a picture that stands alone: title, legend, chart and ruler. */
#pragma once

#include "model/session/gb-timeline.h"
#include "model/session/gb-view.h"

typedef enum
{
  GB_PICTURE_PNG,
  GB_PICTURE_SVG
} GbPictureFormat;

typedef struct
{
  GbPictureFormat format;
  int width;
  int height;
  int scale; /* of a PNG's pixels */
  gboolean is_dark;
} GbPictureOptions;

/* By the extension; FALSE if it is neither. */
gboolean gb_picture_guess_format (const char *path, GbPictureFormat *format);
/* The width that the chart has in a picture of @width. */
guint gb_picture_get_chart_width (int width);
guint gb_picture_get_flame_width (int width);
GbLanePage gb_picture_get_lane_page (int height);
/* The height that has room for every level of @flame, within reason. */
int gb_picture_get_flame_height (const GbFlame *flame);

/* The contents of its file. */
GBytes *gb_picture_draw (const GbView *view, const GbTimelineState *timeline, const GbPictureOptions *options,
                         GError **error);
gboolean gb_picture_save (const GbView *view, const GbTimelineState *timeline,
                          const GbPictureOptions *options, const char *path, GError **error);
