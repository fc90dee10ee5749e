#include "model/session/gb-graph-tracks.h"

#include "model/base/gb-text.h"
#include "model/profile/gb-preset-edit.h"

static GbTrace *
get_trace (GbGraph *graph)
{
  return gb_graph_get_view (graph)->request->trace;
}

const GbTracks *
gb_graph_get_tracks (GbGraph *graph)
{
  return gb_graph_get_view (graph) != NULL ? gb_graph_get_view (graph)->tracks : NULL;
}

void
gb_graph_toggle_track (GbGraph *graph, const GbTrackRow *row)
{
  gb_graph_set_track_expansion (graph, row->path, row->is_open ? GB_EXPANSION_CLOSED : GB_EXPANSION_OPEN);
}

static guint64
get_path (GbGraph *graph, GbLookup lookup, gint64 thread)
{
  return gb_track_get_path (get_trace (graph), gb_trace_look_up_thread (get_trace (graph), lookup, thread));
}

void
gb_graph_reveal_track (GbGraph *graph, gint64 thread)
{
  gb_graph_set_track_expansion (graph, get_path (graph, GB_LOOKUP_THREAD_TITLE, thread), GB_EXPANSION_CLOSED);
  gb_graph_set_track_expansion (graph, get_path (graph, GB_LOOKUP_THREAD_PROCESS, thread), GB_EXPANSION_OPEN);
}

void
gb_graph_toggle_pin (GbGraph *graph, const GbTrackRow *row)
{
  const gint64 cell = gb_trace_look_up_thread (get_trace (graph), GB_LOOKUP_THREAD_TITLE, row->thread);

  if (row->kind < GB_TRACK_CHAIN || cell == GB_NULL)
    return;

  const char *title = gb_strings_get (gb_trace_get_strings (get_trace (graph)), cell);
  GbPreset *preset = gb_graph_begin_edit (graph);
  g_auto (GStrv) titles = g_strsplit (preset->pinned != NULL ? preset->pinned : "", "\n", -1);
  g_autoptr (GString) pinned = g_string_new (row->is_pinned ? "" : title);

  for (guint i = 0; titles[i] != NULL; i++)
    if (!g_str_equal (titles[i], title))
      g_string_append (g_string_append (pinned, pinned->len > 0 ? "\n" : ""), titles[i]);
  gb_text_set (&preset->pinned, pinned->len > 0 ? pinned->str : NULL);
  gb_graph_end_edit (graph, preset);
}

void
gb_graph_hide_track (GbGraph *graph, const GbTrackRow *row)
{
  const GbTable *table = gb_graph_get_table (graph);
  const GbLookup lookup = row->kind >= GB_TRACK_CHAIN ? GB_LOOKUP_THREAD_ID : GB_LOOKUP_THREAD_PROCESS;
  const GbColumn *column = gb_table_find_thread_column (table, lookup);
  g_autoptr (GString) value = g_string_new (NULL);
  g_autoptr (GString) query = g_string_new (NULL);

  if (column == NULL || row->kind == GB_TRACK_MORE)
    return;

  const GbFormat format = gb_format_new (column->type, NULL);
  GbPreset *preset = gb_graph_begin_edit (graph);

  gb_format_append (value, &format,
                    gb_value_from_cell (gb_trace_look_up_thread (get_trace (graph), lookup, row->thread)),
                    get_trace (graph), GB_NOTATION_PLAIN);
  gb_query_append_term (query, column->name, "=", value->str);
  gb_preset_add_filter (preset, table, query->str, FALSE);
  gb_graph_end_edit (graph, preset);
}

gboolean
gb_graph_pick_box (GbGraph *graph, guint32 row, gint64 time_ns)
{
  const GbTracks *tracks = gb_graph_get_tracks (graph);
  const GbTrackBox *box = tracks != NULL ? gb_tracks_find_box (tracks, row, time_ns) : NULL;
  g_autoptr (GString) evidence = g_string_new (NULL);
  GbFocus focus = GB_NO_FOCUS;

  if (box == NULL)
    return FALSE;

  const GbTrackBox *wait = gb_tracks_find_wait (tracks, row, time_ns);

  focus.thread = gb_tracks_get_row (tracks, row)->thread;
  focus.process = gb_trace_look_up_thread (get_trace (graph), GB_LOOKUP_THREAD_PROCESS, focus.thread);
  focus.extent = box->time;
  if (wait != NULL)
    {
      gb_cause_label_evidence (wait->verdict, evidence);
      focus.n_waits = 1;
      focus.wait = wait->time;
      focus.waker = wait->waker;
      focus.is_inferred = (wait->verdict & GB_VERDICT_INFERRED) != 0;
      focus.evidence =
        evidence->len > 0
          ? (gint64) gb_strings_intern (gb_trace_get_strings (get_trace (graph)), evidence->str)
          : GB_NULL;
    }
  gb_graph_pick_focus (graph, box->time, &focus);
  return TRUE;
}
