#include "model/session/gb-compare-setup.h"

#include <glib/gi18n.h>

static void
parse_side (GbCompareSetup *setup, GVariant *entries, GbSide side)
{
  const char *path;
  GbRange range;

  if (!g_variant_lookup (entries, gb_side_get_name (side), "(^&ayxx)", &path, &range.start_ns, &range.end_ns))
    return;
  setup->paths[side] = *path != '\0' ? g_strdup (path) : NULL;
  if (range.start_ns > -GB_TIME_LIMIT && range.start_ns < range.end_ns && range.end_ns < GB_TIME_LIMIT)
    setup->ranges[side] = range;
}

void
gb_compare_setup_parse (GbCompareSetup *setup, const char *text)
{
  g_autoptr (GVariant) entries = g_variant_parse (G_VARIANT_TYPE_VARDICT, text, NULL, NULL, NULL);
  const char *measure;
  gint32 order;

  *setup = (GbCompareSetup){ 0 };
  if (entries == NULL)
    return;
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    parse_side (setup, entries, side);
  g_variant_lookup (entries, "per-second", "b", &setup->options.per_second);
  g_variant_lookup (entries, "keeps-ids", "b", &setup->keeps_ids);
  setup->has_display = g_variant_lookup (entries, "hides-flame", "b", &setup->hides_flame);
  if (g_variant_lookup (entries, "order", "i", &order) && order >= 0 && order < GB_N_ORDERS)
    setup->options.order = order;
  if (g_variant_lookup (entries, "measure", "&s", &measure))
    setup->options.measure = g_intern_string (measure);
}

char *
gb_compare_setup_to_text (const GbCompareSetup *setup)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_VARDICT);
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    g_variant_builder_add (&builder, "{sv}", gb_side_get_name (side),
                           g_variant_new ("(^ayxx)", setup->paths[side] != NULL ? setup->paths[side] : "",
                                          setup->ranges[side].start_ns, setup->ranges[side].end_ns));
  g_variant_builder_add (&builder, "{sv}", "per-second", g_variant_new_boolean (setup->options.per_second));
  g_variant_builder_add (&builder, "{sv}", "keeps-ids", g_variant_new_boolean (setup->keeps_ids));
  g_variant_builder_add (&builder, "{sv}", "order", g_variant_new_int32 ((gint32) setup->options.order));
  if (setup->options.measure != NULL)
    g_variant_builder_add (&builder, "{sv}", "measure", g_variant_new_string (setup->options.measure));

  g_autoptr (GVariant) entries = g_variant_ref_sink (g_variant_builder_end (&builder));

  return g_variant_print (entries, FALSE);
}

void
gb_compare_setup_clear (GbCompareSetup *setup)
{
  for (GbSide side = 0; side < GB_N_SIDES; side++)
    g_clear_pointer (&setup->paths[side], g_free);
}

static void
suggest_ranges (GbRange *ranges, const GbTimelineState *timeline, GbRange recorded)
{
  GbRange visible = timeline != NULL ? timeline->range : recorded;
  gint64 middle_ns = visible.start_ns + gb_range_length (visible) / 2;

  ranges[GB_SIDE_BASELINE] = (GbRange){ visible.start_ns, middle_ns };
  ranges[GB_SIDE_COMPARISON] = (GbRange){ middle_ns, visible.end_ns };
  if (timeline == NULL || gb_range_length (timeline->selection) <= 0)
    return;

  GbRange selection = timeline->selection;
  gint64 length_ns = gb_range_length (selection);
  GbRange before = { MAX (selection.start_ns - length_ns, recorded.start_ns), selection.start_ns };
  GbRange after = { selection.end_ns, MIN (selection.end_ns + length_ns, recorded.end_ns) };

  ranges[GB_SIDE_COMPARISON] = selection;
  ranges[GB_SIDE_BASELINE] = gb_range_length (timeline->highlight) > 0             ? timeline->highlight
                             : gb_range_length (before) >= gb_range_length (after) ? before
                                                                                   : after;
}

GbTab *
gb_compare_open_tab (GbWorkspace *workspace, GbGraph *graph, const char *path)
{
  const GbTrace *trace = gb_workspace_get_trace (workspace);
  GbTab *origin = gb_workspace_get_current (workspace);
  g_autoptr (GbTabState) state = gb_tab_state_new (_ ("Compare"));
  g_auto (GbCompareSetup) setup = { { NULL, g_strdup (path) } };

  if (path == NULL)
    suggest_ranges (setup.ranges, origin != NULL ? gb_timeline_get (gb_tab_get_timeline (origin)) : NULL,
                    gb_trace_get_info (trace)->recorded);

  GbGraphState *graph_state =
    graph != NULL && gb_graph_get_table (graph) != NULL
      ? gb_graph_state_copy (gb_graph_get_state (graph))
      : gb_workspace_make_graph (workspace, gb_workspace_find_recorded_table (workspace), NULL);

  graph_state->display = GB_DISPLAY_BOTH;
  graph_state->graph_height = GB_USUAL_GRAPH_HEIGHT;
  g_ptr_array_add (state->graphs, graph_state);
  state->comparison = gb_compare_setup_to_text (&setup);

  g_autoptr (GbTab) tab = gb_tab_new (gb_workspace_get_trace (workspace), state);

  gb_workspace_insert_tab (workspace, tab, G_MAXUINT);
  return tab;
}
