#include "model/analysis/compare/gb-compare-view.h"

#include <math.h>

#include "model/analysis/compare/gb-compare-text.h"

void
gb_compare_request_copy (GbCompareRequest *to, const GbCompareRequest *from)
{
  gb_compare_input_copy (&to->input, &from->input);
  to->options = from->options;
  gb_id_map_copy (&to->expansion, &from->expansion);
  gb_id_map_copy (&to->zoom, &from->zoom);
  to->flame_width = from->flame_width;
}

void
gb_compare_request_clear (GbCompareRequest *request)
{
  gb_compare_input_clear (&request->input);
  gb_id_map_clear (&request->expansion);
  gb_id_map_clear (&request->zoom);
}

typedef struct
{
  GbCompareView *view;
  guint32 line; /* of the row that is being visited */
} Listing;

static guint32
enter_row (const GbCompareRow *row, guint32 place, gpointer user_data)
{
  Listing *listing = user_data;
  GbCompareView *view = listing->view;

  if (row->parent == NULL)
    return G_MAXUINT32;

  GbExpansion mark = gb_id_map_get (&view->request.expansion, row->path);
  GbCompareLine line = { row, listing->line, .opens_all = mark == GB_EXPANSION_ALL_OPEN };

  if (line.parent != GB_NO_LINE)
    {
      const GbCompareLine *parent = gb_compare_view_get_line (view, line.parent);

      line.indent = parent->indent + !(row->parent->has_callees && row->parent->children->len == 1);
      line.opens_all |= parent->opens_all && mark != GB_EXPANSION_CLOSED;
    }
  line.is_open = row->has_children && (line.opens_all || mark == GB_EXPANSION_OPEN);
  if (!row->is_idle)
    view->largest_change =
      MAX (view->largest_change, fabs (gb_comparison_get_change (view->comparison, row)));
  listing->line = view->lines->len;
  g_array_append_val (view->lines, line);
  return line.is_open ? G_MAXUINT32 : 0;
}

static void
leave_row (const GbCompareRow *row, gpointer user_data)
{
  Listing *listing = user_data;

  if (row->parent != NULL)
    listing->line = gb_compare_view_get_line (listing->view, listing->line)->parent;
}

static GbComparison *
get_comparison (const GbCompareRequest *request, const GbCompareView *previous, GCancellable *cancellable,
                GError **error)
{
  const GbCompareOptions *options = &request->options;

  if (previous == NULL || !gb_compare_input_equal (&previous->request.input, &request->input))
    {
      g_autoptr (GbComparePair) pair = gb_compare_pair_new (&request->input, cancellable, error);

      return pair != NULL ? gb_comparison_new (pair, options) : NULL;
    }

  const GbCompareOptions *old = &previous->request.options;

  return old->per_second == options->per_second && old->order == options->order &&
             old->measure == options->measure
           ? gb_comparison_ref (previous->comparison)
           : gb_comparison_new (previous->comparison->pair, options);
}

GbCompareView *
gb_compare_view_compute (const GbCompareRequest *request, const GbCompareView *previous,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr (GbCompareView) view = g_atomic_rc_box_new0 (GbCompareView);

  gb_compare_request_copy (&view->request, request);
  view->lines = g_array_new (FALSE, FALSE, sizeof (GbCompareLine));
  view->comparison = get_comparison (request, previous, cancellable, error);
  if (view->comparison == NULL ||
      !gb_comparison_walk (view->comparison, &(GbCompareVisitor){ enter_row, leave_row },
                           &(Listing){ view, GB_NO_LINE }, cancellable, error))
    return NULL;
  if (request->flame_width > 0)
    view->flame =
      gb_compare_flame_new (view->comparison, &request->zoom, request->flame_width, cancellable, error);
  return request->flame_width == 0 || view->flame != NULL ? g_steal_pointer (&view) : NULL;
}

GbCompareView *
gb_compare_view_ref (GbCompareView *view)
{
  return g_atomic_rc_box_acquire (view);
}

static void
clear_view (gpointer data)
{
  GbCompareView *view = data;

  g_clear_pointer (&view->flame, gb_compare_flame_free);
  g_array_unref (view->lines);
  g_clear_pointer (&view->comparison, gb_comparison_unref);
  gb_compare_request_clear (&view->request);
}

void
gb_compare_view_unref (GbCompareView *view)
{
  g_atomic_rc_box_release_full (view, clear_view);
}

guint32
gb_compare_view_find (const GbCompareView *view, guint64 path)
{
  for (guint32 i = 0; i < view->lines->len; i++)
    if (gb_compare_view_get_line (view, i)->row->path == path)
      return i;
  return GB_NO_LINE;
}

char *
gb_compare_view_to_csv (const GbCompareView *view)
{
  GString *text = g_string_new (NULL);

  gb_compare_append_csv_header (text, view->comparison);
  gb_compare_append_csv_line (text, view->comparison, view->comparison->total);
  for (guint32 i = 0; i < view->lines->len; i++)
    gb_compare_append_csv_line (text, view->comparison, gb_compare_view_get_line (view, i)->row);
  return g_string_free (text, FALSE);
}
