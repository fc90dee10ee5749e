/* Everything that a Compare tab shows, computed in one go on a worker. A view is immutable, and keeps its
 * request, so that the next can reuse each part whose inputs are the same. */
#pragma once

#include "model/analysis/compare/gb-compare-flame.h"
#include "model/pivot/gb-outline.h"

/* Zeroed, it is empty. */
typedef struct
{
  GbCompareInput input;
  GbCompareOptions options;
  GbIdMap expansion; /* a GbExpansion by path; unmarked rows are closed */
  GbIdMap zoom;
  guint flame_width; /* 0 for no flame graph */
} GbCompareRequest;

void gb_compare_request_copy (GbCompareRequest *to, const GbCompareRequest *from);
void gb_compare_request_clear (GbCompareRequest *request);

typedef struct
{
  const GbCompareRow *row;
  guint32 parent; /* a line, or GB_NO_LINE */
  guint indent;   /* an only callee stands under its caller */
  gboolean is_open;
  gboolean opens_all;
} GbCompareLine;

typedef struct
{
  GbCompareRequest request;
  GbComparison *comparison;
  GArray *lines;         /* GbCompareLine; the total is not among them */
  double largest_change; /* in size, of the lines that are not idle */
  GbCompareFlame *flame; /* may be NULL */
} GbCompareView;

/* No other thread may be computing from @previous, which may be NULL. */
GbCompareView *gb_compare_view_compute (const GbCompareRequest *request, const GbCompareView *previous,
                                        GCancellable *cancellable, GError **error);
GbCompareView *gb_compare_view_ref (GbCompareView *view);
void gb_compare_view_unref (GbCompareView *view);

static inline const GbCompareLine *
gb_compare_view_get_line (const GbCompareView *view, guint32 line)
{
  return &g_array_index (view->lines, GbCompareLine, line);
}

/* A line, or GB_NO_LINE. */
guint32 gb_compare_view_find (const GbCompareView *view, guint64 path);
/* The total and the lines. */
char *gb_compare_view_to_csv (const GbCompareView *view);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbCompareView, gb_compare_view_unref)
