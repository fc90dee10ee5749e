#include "model/session/gb-first-view.h"

#include <glib/gi18n.h>

#include "model/analysis/machine/gb-table-boot.h"
#include "model/profile/gb-plan.h"
#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-workspace-private.h"
#include "model/table/gb-origin-columns.h"
#include "model/table/gb-table-registry.h"
#include "model/tables/gb-graphics-tables.h"
#include "model/tables/gb-table-events.h"
#include "model/tables/gb-table-logs.h"
#include "model/tables/gb-table-packets.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-procmon.h"
#include "model/tables/gb-table-sampled.h"
#include "model/tables/gb-table-slices.h"

#define OVERVIEW "overview"
/* A slice may bring the values of two counters of its thread at each end, which say little alone. */
#define VALUES_PER_SLICE 4
#define FILE_GRAPH_HEIGHT 70

typedef struct View View;

struct View
{
  const GbTable *table;
  const char *profile; /* of the catalog; NULL for a tab with this graph alone */
  const char *preset;  /* NULL for the table's first */
  gboolean (*suits) (const View *view, GbWorkspace *workspace); /* NULL if having the table is enough */
  gboolean follows_samples; /* in a second tab, as many recordings of samples add this table */
  gboolean lists_rows;      /* which the user compares between files */
};

/* The overview has Windows' switches, below the events that they are recorded with. */
static gboolean
is_beyond_overview (const View *view, GbWorkspace *workspace)
{
  return gb_trace_get_recorder (workspace->trace)->is_linux || gb_trace_get_joined (workspace->trace) != NULL;
}

static gboolean
outweighs_counters (const View *view, GbWorkspace *workspace)
{
  const GbStore *store = gb_trace_get_store (workspace->trace);

  return (guint64) gb_store_count_rows (store, view->table->stored) * VALUES_PER_SLICE >
         gb_store_count_rows (store, gb_table_counter_values.stored);
}

static gboolean
passes_filter (const View *view, GbWorkspace *workspace)
{
  g_autoptr (GbPlan) plan =
    gb_plan_new (gb_library_complete (workspace->library, view->table, NULL, view->preset), view->table);
  g_autoptr (GbSlice) slice =
    gb_slice_new (workspace->trace, view->table, gb_trace_get_info (workspace->trace)->full,
                  gb_plan_get_filter (plan), NULL, NULL);

  return slice != NULL && slice->n_rows > 0;
}

/* The most telling first. */
static const View views[] = {
  { &gb_table_boot_phases, "boot" },
  { &gb_table_frames, "graphics", .follows_samples = TRUE },
  { &gb_table_gpu, "graphics", .follows_samples = TRUE },
  { &gb_table_procmon, "procmon", .lists_rows = TRUE },
  { &gb_table_packets, "packets" },
  { &gb_table_sampled, OVERVIEW },
  { &gb_table_precise, .suits = is_beyond_overview },
  { &gb_table_slices, NULL, "Time by Name", outweighs_counters },
  { &gb_table_counter_values, NULL, "Resident Memory by Process", passes_filter },
  { &gb_table_counter_values, NULL, "System Memory", passes_filter },
  { &gb_table_counter_values },
  { &gb_table_logs, "logs", .lists_rows = TRUE },
  { &gb_table_generic_events, OVERVIEW, .lists_rows = TRUE },
};

/* A bit for each file of a set that has rows of @table; none for a table that is derived. */
static guint64
list_files (const GbTrace *trace, const GbTable *table)
{
  guint n_chunks = 0;
  const GbChunk *chunks =
    table->derive == NULL ? gb_store_get_chunks (gb_trace_get_store (trace), table->stored, &n_chunks) : NULL;
  guint64 files = 0;

  for (guint i = 0; i < n_chunks; i++)
    files |= G_GUINT64_CONSTANT (1) << chunks[i].file;
  return files;
}

/* For one @file of a set, or with GB_NULL for the whole recording. NULL if none suits. */
static const View *
choose_view (GbWorkspace *workspace, gint64 file)
{
  for (const View *view = views; view < views + G_N_ELEMENTS (views); view++)
    if (gb_table_is_recorded (view->table, workspace->trace) &&
        (file == GB_NULL || (list_files (workspace->trace, view->table) >> file & 1) != 0) &&
        (view->suits == NULL || view->suits (view, workspace)))
      return view;
  return NULL;
}

/* Says which file a row is from, and gives a time of day its seconds too, as the other graphs have them.
 * Returns whether that changed @preset. */
static gboolean
relate_to_other_files (GbPreset *preset, const GbTable *table, const GbTrace *trace)
{
  const guint64 files = list_files (trace, table);
  const guint n_columns = preset->columns->len;
  const GbColumn *time_of_day = NULL;
  gboolean has_seconds = FALSE;
  gboolean lists_rows = FALSE;
  guint place = n_columns;

  for (const View *view = views; view < views + G_N_ELEMENTS (views); view++)
    lists_rows |= view->table == table && view->lists_rows;
  for (guint i = n_columns; lists_rows && i-- > 0;)
    {
      const GbPresetColumn *shown = gb_preset_get_column (preset, i);
      const GbColumn *column = gb_preset_column_resolve (shown, table);

      if (!shown->is_visible || column == NULL || column->type != GB_TYPE_TIMESTAMP)
        continue;
      has_seconds |= !shown->wall_clock;
      time_of_day = column;
      place = i + 1;
    }
  if (lists_rows && (files & (files - 1)) != 0 && !gb_preset_shows_column (preset, table, gb_origin_columns))
    gb_preset_add_column (preset, gb_origin_columns, place, GB_ZONE_DATA);
  if (time_of_day != NULL && !has_seconds)
    {
      const guint added = gb_preset_add_column (preset, time_of_day, place, GB_ZONE_DATA);

      gb_preset_get_column (preset, added)->aggregate = gb_preset_get_column (preset, place - 1)->aggregate;
    }
  return preset->columns->len != n_columns;
}

static GbGraphState *
make_graph (GbWorkspace *workspace, const GbTable *table, const char *preset)
{
  GbGraphState *graph = gb_workspace_make_graph (workspace, table, preset);

  if (gb_trace_get_joined (workspace->trace) != NULL)
    relate_to_other_files (graph->preset, table, workspace->trace);
  return graph;
}

static gboolean
has_table (const GPtrArray *graphs, const GbTable *table)
{
  for (guint i = 0; i < graphs->len; i++)
    if (gb_tables_find_by_guid (((const GbGraphState *) graphs->pdata[i])->guid) == table)
      return TRUE;
  return FALSE;
}

static void
add_graphs_of_files (GbWorkspace *workspace, guint first_file, GPtrArray *graphs)
{
  const GbJoined *joined = gb_trace_get_joined (workspace->trace);

  for (guint file = first_file; joined != NULL && file < joined->files->len; file++)
    {
      const View *view = choose_view (workspace, file);

      if (view == NULL || has_table (graphs, view->table))
        continue;

      GbGraphState *graph = make_graph (workspace, view->table, view->preset);

      graph->graph_height = FILE_GRAPH_HEIGHT;
      g_ptr_array_add (graphs, graph);
    }
}

/* If the trace recorded none of these graphs, it opens on a table that it does have. */
static void
drop_unrecorded_graphs (GbWorkspace *workspace, GPtrArray *graphs)
{
  for (guint i = graphs->len; i-- > 0;)
    if (!gb_table_is_recorded (gb_tables_find_by_guid (((GbGraphState *) graphs->pdata[i])->guid),
                               workspace->trace))
      g_ptr_array_remove_index (graphs, i);
  if (graphs->len == 0)
    g_ptr_array_add (graphs, gb_graph_state_new (gb_workspace_find_recorded_table (workspace)->guid));
  for (guint i = 0; i < graphs->len; i++)
    {
      GbGraphState *graph = graphs->pdata[i];

      graph->display = i == 0 ? GB_DISPLAY_BOTH : graph->display;
      graph->is_minimized = i > 0 && workspace->is_short_of_room;
      if (graphs->len < 3)
        graph->graph_height = GB_USUAL_GRAPH_HEIGHT - (gint32) (graphs->len - 1) * (i == 0 ? 40 : 80);
    }
}

/* The graphs of other kinds of files take the place of all but the first. */
static void
show_all_files (GbWorkspace *workspace, GPtrArray *graphs)
{
  const GbGraphState *first = graphs->pdata[0];
  g_autoptr (GPtrArray) own = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_graph_state_free);
  GbGraphState *leading = make_graph (workspace, gb_tables_find_by_guid (first->guid),
                                      first->preset != NULL ? first->preset->name : NULL);

  g_ptr_array_add (own, leading);
  add_graphs_of_files (workspace, 0, own);
  leading->graph_height = own->len > 1 ? FILE_GRAPH_HEIGHT : first->graph_height;
  g_ptr_array_remove_range (graphs, 0, own->len > 1 ? graphs->len : 1);
  while (own->len > 0)
    g_ptr_array_insert (graphs, 0, g_ptr_array_steal_index (own, own->len - 1));
}

/* With no @view, it is the overview. */
static void
open_view (GbWorkspace *workspace, const View *view)
{
  g_autoptr (GbProfile) profile =
    gb_catalog_load (view != NULL && view->profile != NULL ? view->profile : OVERVIEW);
  GPtrArray *graphs = ((GbTabState *) profile->tabs->pdata[0])->graphs;

  if (view != NULL && view->profile == NULL)
    {
      g_ptr_array_set_size (graphs, 0);
      g_ptr_array_add (graphs, gb_workspace_make_graph (workspace, view->table, view->preset));
    }
  drop_unrecorded_graphs (workspace, graphs);
  if (gb_trace_get_joined (workspace->trace) != NULL && workspace->tabs->len == 0)
    show_all_files (workspace, graphs);
  gb_workspace_apply (workspace, profile, _ ("Built-in tabs"));
}

void
gb_first_view_open (GbWorkspace *workspace)
{
  const View *view = choose_view (workspace, GB_NULL);
  const gboolean is_second =
    view != NULL && view->follows_samples && gb_table_is_recorded (&gb_table_sampled, workspace->trace);

  if (is_second)
    open_view (workspace, NULL);
  open_view (workspace, view);
  if (is_second)
    gb_workspace_set_current (workspace, workspace->tabs->pdata[0]);
}

void
gb_first_view_add_files (GbWorkspace *workspace, guint first_file)
{
  GbTab *tab = workspace->current;

  if (tab == NULL || gb_tab_get_comparison (tab) != NULL || gb_trace_get_joined (workspace->trace) == NULL)
    return;

  g_autoptr (GbTabState) state = gb_tab_save (tab, GB_SAVE_FOR_THIS_TRACE);
  const guint n_before = state->graphs->len;

  for (guint i = 0; i < gb_tab_get_graphs (tab)->len; i++)
    {
      GbGraph *graph = gb_tab_get_graphs (tab)->pdata[i];
      const GbTable *table = gb_graph_get_table (graph);
      g_autoptr (GbPreset) preset =
        table != NULL && table->stored != NULL ? gb_graph_begin_edit (graph) : NULL;

      if (preset != NULL && relate_to_other_files (preset, table, workspace->trace))
        gb_graph_end_edit (graph, g_steal_pointer (&preset));
    }
  add_graphs_of_files (workspace, first_file, state->graphs);
  for (guint i = n_before; i < state->graphs->len; i++)
    gb_tab_add_graph (tab, state->graphs->pdata[i], NULL);
}
