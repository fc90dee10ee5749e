#pragma once

#include "model/session/gb-view.h"
#include "widgets/paint/gb-axis.h"
#include "widgets/paint/gb-pen.h"

/* Over the series: a tint, and a strip along the top, at the times of @view's highlight rules. @view may be
 * NULL. */
void gb_paint_highlights (const GbPen *pen, const GbView *view, const GbAxis *axis, double height);
