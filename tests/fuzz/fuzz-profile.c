/* The input is XML, which is read as a profile and as stack tags, and then used on a small trace. */
#include "model/profile/gb-library.h"
#include "model/table/gb-table-registry.h"
#include "model/trace/gb-tagger.h"
#include "tests/fuzz/gb-fuzz-tables.h"
#include "tests/fuzz/gb-fuzz-trace.h"
#include "tests/fuzz/gb-fuzz.h"

/* More would only slow the fuzzer. */
#define MAX_GRAPHS 2

static const char stack_tags[] =
  "<?xml version='1.0'?>\n<Tag Name=''><Tag Name='Net' Priority='2'><Entrypoint Module='n?t.dll' "
  "Method='Se*'/>"
  "<Tag Name='TLS'><Entrypoint Module='lib.dll'/></Tag></Tag>"
  "<HintTag Name='Call' HintOperator='Caller' OnlyShowModule='false'><Entrypoint Module='*' Method='run'/>"
  "</HintTag></Tag>";

static const char older_profile[] =
  "<WpaProfile xmlns='clr-namespace:A'><WpaProfile.Views><AnalysisView><CpuSamplingGraphTreeItem>"
  "<CpuSamplingGraphTreeItem.HdvViewModelPreset><HdvViewModelPreset Name='P' KeyColumnCount='2' "
  "HelpText='{\\rtf1\\ansi{\\fonttbl A;}Caf\\u233? \\b x\\par}'><HdvViewModelPreset.ConfigurableColumns>"
  "<HdvColumnViewModelPreset Name='Process' IsVisible='True'/></HdvViewModelPreset.ConfigurableColumns>"
  "</HdvViewModelPreset></CpuSamplingGraphTreeItem.HdvViewModelPreset></CpuSamplingGraphTreeItem>"
  "</AnalysisView></WpaProfile.Views></WpaProfile>";

/* On another table too, which lacks most of the columns that the preset and its queries name. */
static void
show_preset (const char *guid, const GbPreset *preset, GbRange range)
{
  const GbTable *table = gb_tables_find_by_guid (guid);

  if (preset == NULL)
    return;
  if (table != NULL)
    gb_fuzz_compute_view (gb_fuzz_trace_get (), table, preset, range);
  if (table != &gb_table_sampled)
    gb_fuzz_compute_view (gb_fuzz_trace_get (), &gb_table_sampled, preset, range);
}

static void
show_tab (const GbTabState *tab)
{
  GbTrace *trace = gb_fuzz_trace_get ();
  const GbRange range = gb_range_length (tab->range) > 0 ? tab->range : gb_trace_get_info (trace)->full;

  for (guint i = 0; i < MIN (tab->graphs->len, MAX_GRAPHS); i++)
    {
      const GbGraphState *graph = tab->graphs->pdata[i];

      show_preset (graph->guid, graph->preset, range);
    }
}

static gboolean
run_profile (const char *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbProfile) profile = gb_profile_parse (data, size, &error);

  g_assert_true ((profile == NULL) == (error != NULL));
  if (profile == NULL)
    {
      assert_utf8 (error->message);
      return FALSE;
    }

  /* Whatever Goldbar saves, it can open. */
  g_autofree char *xml = gb_profile_to_xml (profile);
  g_autoptr (GbProfile) reread = gb_profile_parse (xml, strlen (xml), &error);

  g_assert_no_error (error);
  g_assert_cmpuint (reread->tabs->len, ==, profile->tabs->len);
  g_assert_cmpuint (reread->presets->len, ==, profile->presets->len);
  if (profile->tabs->len > 0)
    show_tab (profile->tabs->pdata[0]);
  return TRUE;
}

static gboolean
run_stack_tags (const char *data, gsize size)
{
  static const char *const frames[][2] = {
    { "app.exe", "run" }, { "lib.dll", NULL }, { NULL, NULL }, { "net.dll", "Send" }
  };
  g_autoptr (GbStackTags) tags = gb_stack_tags_new ();

  if (!gb_stack_tags_add_data (tags, data, size, NULL))
    {
      g_assert_cmpuint (gb_stack_tags_count_rules (tags), ==, 0);
      return FALSE;
    }

  g_autoptr (GbTagger) tagger = gb_tagger_new (tags);
  GbTagState state = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (frames); i++)
    {
      const GbTagFrame frame = gb_tagger_match (tagger, frames[i][0], frames[i][1]);

      state = gb_tagger_step (tagger, state, &frame);
      assert_utf8 (gb_tagger_get_name (tagger, state.stack_tag));
    }
  return TRUE;
}

static gboolean
run (const guint8 *data, gsize size)
{
  return run_profile ((const char *) data, size) || run_stack_tags ((const char *) data, size);
}

/* A profile that shows @preset, or only lists it. */
static void
add_profile (GPtrArray *seeds, const GbTable *table, const GbPreset *preset, gboolean is_shown)
{
  g_autoptr (GbProfile) profile = gb_profile_new ();
  GbTabState *tab = gb_tab_state_new ("Tab");
  GbGraphState *graph = gb_graph_state_new (table->guid);

  g_ptr_array_add (profile->tabs, tab);
  g_ptr_array_add (tab->graphs, graph);
  tab->range = (GbRange){ MS (1), MS (9) };
  *gb_id_map_slot (&graph->expansion, 0xabc) = 1;
  if (is_shown)
    graph->preset = gb_preset_copy (preset);
  else
    gb_profile_put_preset (profile, table->guid, preset, FALSE);

  g_autofree char *xml = gb_profile_to_xml (profile);

  gb_fuzz_add_text (seeds, xml);
}

/* Few built-in presets have queries. */
static void
add_queries (GPtrArray *seeds)
{
  static const char *const queries[] = {
    "[Process]:~=app",    "[Nope]:=1",          "NOT ([Nope]:=1 OR [Neither]:*a+)",
    "[Nope]:=1 OR CPU:0", "[Stack]:=lib.dll!*",
  };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (queries); i++)
    {
      g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process,Stack", "Count");

      preset->filter = g_strdup (queries[i / 2]);
      preset->filter_keeps = i % 2 == 0;
      preset->expansion_query = g_strdup (queries[i / 2]);
      preset->selection_query = g_strdup (queries[i / 2]);
      add_profile (seeds, &gb_table_sampled, preset, TRUE);
    }
}

static void
add_seeds (GPtrArray *seeds)
{
  g_autoptr (GbLibrary) library = gb_library_new ();

  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      g_autoptr (GPtrArray) presets = gb_library_list (library, *table, GB_ORIGIN_BUILT_IN);

      for (guint i = 0; i < presets->len; i++)
        add_profile (seeds, *table, presets->pdata[i], seeds->len % 8 != 0);
    }
  add_queries (seeds);
  gb_fuzz_add_text (seeds, older_profile);
  gb_fuzz_add_text (seeds, stack_tags);
  gb_fuzz_add_utf16 (seeds, stack_tags);
}

const GbFuzzTarget gb_fuzz_profile = { "profile", run, add_seeds, 3000 };
