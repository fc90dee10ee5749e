#include "model/findings/gb-proof.h"

#include <glib/gi18n.h>

#include "model/base/gb-text.h"
#include "model/findings/gb-drill.h"

#define FINDING_KEY "gb-finding"
#define MARGIN_SHARE 40
#define ONE_CHART_HEIGHT 130
#define LANES_HEIGHT 180
#define SHARED_CHART_HEIGHT 80

GbPreset *
gb_proof_make_preset (const GbProof *proof, const GbLibrary *library)
{
  const GbListedPreset *listed =
    gb_profile_find_preset (library->presets[GB_ORIGIN_BUILT_IN], proof->scope.table->guid, proof->preset);
  GbPreset *preset = gb_preset_copy (listed->preset);

  gb_text_set (&preset->filter, proof->scope.filter);
  gb_text_set (&preset->subject, proof->scope.subject);
  preset->filter_keeps = proof->scope.filter != NULL;
  return preset;
}

GbRange
gb_proof_get_view_range (const GbProof *proof)
{
  GbRange range = proof->scope.range;
  gint64 margin_ns = proof->scope.subject != NULL ? gb_range_length (range) / MARGIN_SHARE : 0;

  return (GbRange){ range.start_ns - margin_ns, range.end_ns + margin_ns };
}

/* The same for the same rows. */
static char *
identify (const GbFinding *finding)
{
  const GbScope *scope = &finding->proofs[0].scope;

  return g_strdup_printf ("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s %s", finding->rule,
                          scope->range.start_ns, scope->range.end_ns,
                          scope->filter != NULL ? scope->filter : "",
                          scope->subject != NULL ? scope->subject : "");
}

static GbAnalysis *
find_unchanged_tab (GbWorkspace *workspace, const char *identity)
{
  const GPtrArray *tabs = gb_workspace_get_tabs (workspace);

  for (guint i = 0; i < tabs->len; i++)
    if (g_strcmp0 (g_object_get_data (tabs->pdata[i], FINDING_KEY), identity) == 0 &&
        !gb_analysis_can_revert (tabs->pdata[i], GB_HISTORY_BACK) &&
        !gb_timeline_can_go (gb_analysis_get_timeline (tabs->pdata[i]), GB_HISTORY_BACK))
      return tabs->pdata[i];
  return NULL;
}

static GbTabState *
make_tab (GbWorkspace *workspace, const GbFinding *finding)
{
  g_autofree char *title = g_strdup_printf (
    _ ("Issue: %s"), finding->program != NULL ? finding->program : finding->proofs[0].scope.table->name);
  GbTabState *tab = gb_tab_state_new (title);

  tab->range = gb_proof_get_view_range (&finding->proofs[0]);
  for (guint i = 0; i < finding->n_proofs; i++)
    {
      const GbProof *proof = &finding->proofs[i];
      GbGraphState *graph = gb_graph_state_new (proof->scope.table->guid);

      graph->preset = gb_proof_make_preset (proof, gb_workspace_get_library (workspace));
      graph->graph_height = finding->n_proofs > 1          ? SHARED_CHART_HEIGHT
                            : proof->scope.subject != NULL ? LANES_HEIGHT
                                                           : ONE_CHART_HEIGHT;
      g_ptr_array_add (tab->graphs, graph);
    }
  return tab;
}

GbAnalysis *
gb_proof_open (GbWorkspace *workspace, const GbFinding *finding)
{
  g_autofree char *identity = identify (finding);
  GbAnalysis *tab = find_unchanged_tab (workspace, identity);

  if (tab != NULL)
    {
      gb_workspace_set_current (workspace, tab);
      return tab;
    }

  g_autoptr (GbTabState) state = make_tab (workspace, finding);

  if (gb_workspace_get_current (workspace) != NULL)
    tab = gb_workspace_open_from (workspace, state, gb_workspace_get_current (workspace));
  else
    {
      tab = gb_analysis_new (gb_workspace_get_trace (workspace), state);
      gb_workspace_insert_tab (workspace, tab, 0);
      g_object_unref (tab);
    }
  g_object_set_data_full (G_OBJECT (tab), FINDING_KEY, g_steal_pointer (&identity), g_free);
  for (guint i = 0; i < finding->n_proofs; i++)
    gb_drill_start (gb_analysis_get_graphs (tab)->pdata[i]);
  return tab;
}
