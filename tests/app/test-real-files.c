/* Real traces and profiles from ../shared, against answers that were worked out without Goldbar. */
#include <json-glib/json-glib.h>

#include "tests/support/gb-fixture.h"

#define MAIN_TRACE "traces/perfview/net.4.5.2.x64.etl"

static void
test_every_header_and_count (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/expected.json");
  g_autoptr (JsonParser) parser = json_parser_new ();
  guint n_checked = 0;

  if (path == NULL)
    return;
  g_assert_true (json_parser_load_from_file (parser, path, NULL));

  JsonArray *cases = json_node_get_array (json_parser_get_root (parser));

  for (guint i = 0; i < json_array_get_length (cases); i++)
    {
      JsonObject *answer = json_array_get_object_element (cases, i);

      if (!json_object_has_member (answer, "info") ||
          !g_str_has_suffix (json_object_get_string_member (answer, "trace"), ".etl"))
        continue;

      g_autofree char *name =
        g_build_filename ("traces", json_object_get_string_member (answer, "trace"), NULL);
      g_autofree char *trace_path = gb_test_find_shared (name);
      g_autoptr (GbTrace) trace = gb_fixture_open_path (trace_path);
      const GbTraceInfo *info = gb_trace_get_info (trace);
      JsonObject *expected = json_object_get_object_member (answer, "info");

      g_assert_cmpint (info->n_events, ==, json_object_get_int_member (expected, "events"));
      g_assert_cmpint (info->os_build, ==, json_object_get_int_member (expected, "os_build"));
      g_assert_cmpint (info->n_cpus, ==, json_object_get_int_member (expected, "cpus"));
      g_assert_cmpint (info->pointer_size, ==, json_object_get_int_member (expected, "pointer_size"));
      g_assert_cmpint (gb_trace_is_damaged (trace), ==,
                       json_object_get_int_member (expected, "lost_events") > 0);
      n_checked++;
    }
  g_assert_cmpuint (n_checked, >, 20);
}

static GbTrace *
open_shared (const char *name)
{
  g_autofree char *path = gb_test_find_shared (name);

  return path != NULL ? gb_fixture_open_path (path) : NULL;
}

static void
test_samples (void)
{
  g_autoptr (GbTrace) trace = open_shared (MAIN_TRACE);
  g_autoptr (GbTrace) trimmed = open_shared ("traces/filtrace/diskio.etl");
  g_autoptr (GbPreset) total = gb_fixture_make_preset ("", "Count");

  if (trace == NULL || trimmed == NULL)
    return;

  g_autofree char *processes = gb_fixture_count (trace, "Process");
  g_autofree char *modules = gb_fixture_count (trace, "Process,Module");
  g_autofree char *trimmed_modules = gb_fixture_count (trimmed, "Process,Module");

  assert_text (gb_fixture_ask (trace, total, gb_trace_get_info (trace)->recorded), " = 79528\n");
  assert_holds (processes, "Idle (0) = 73313\nTest.x64.exe (3676) = 5129\nPerfView.exe (3988) = 356\n");
  assert_holds (modules, "Test.x64.exe (3676) > clr.dll = 315\n");
  assert_holds (trimmed_modules, "Unknown (11112) > ntoskrnl.exe = 513\n");
  gb_preset_add_filter (total, &gb_table_sampled, "Process:Test.x64 AND Stack:~<\"[Root]\"", TRUE);
  assert_text (gb_fixture_ask (trace, total, gb_trace_get_info (trace)->full), " = 5129\n");
}

static GbProfile *
load_shared (const char *name)
{
  g_autofree char *path = gb_test_find_shared (name);

  g_autoptr (GError) error = NULL;
  GbProfile *profile = path != NULL ? gb_profile_load (path, &error) : NULL;

  g_assert_no_error (error);
  return profile;
}

static GbView *
assert_columns (GbTrace *trace, const GbPreset *preset, const char *expected)
{
  g_autoptr (GbPlan) plan = gb_plan_new (preset, &gb_table_sampled);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < plan->layout.n_fields; i++)
    {
      g_autofree char *expression = gb_field_get_expression (&plan->layout.fields[i]);

      g_string_append_printf (text, "%s%s", i == plan->layout.n_keys ? "|" : i > 0 ? "," : "", expression);
    }
  assert_text (g_string_free (text, FALSE), expected);
  g_assert_null (plan->warning);
  g_assert_cmpuint (plan->layout.first_graphed, ==, plan->layout.n_fields);
  return gb_view_compute (gb_view_request_new (trace, plan, gb_trace_get_info (trace)->full, 100), NULL, NULL,
                          NULL);
}

/* The counts are from the flags of the samples: 135 are in a DPC or an interrupt, and 105 of those on thread
 * 0. */
static void
test_uiforetw_presets (void)
{
  g_autoptr (GbTrace) trace = open_shared (MAIN_TRACE);
  g_autoptr (GbProfile) export = load_shared ("profiles/UIforETW/ExportCPUUsageSampled.wpaProfile");
  g_autoptr (GbProfile) startup = load_shared ("profiles/UIforETW/startup10.wpaProfile");

  if (trace == NULL || export == NULL || startup == NULL)
    return;

  const GbGraphState *flat = ((GbTabState *) export->tabs->pdata[0])->graphs->pdata[0];
  const GbGraphState *shown = ((GbTabState *) startup->tabs->pdata[0])->graphs->pdata[3];
  const GbListedPreset *listed =
    gb_profile_find_preset (startup, gb_table_sampled.guid, "Randomascii Exclusive (module and function)");
  g_autoptr (GbView) rows = assert_columns (trace, flat->preset, "|Process,Thread ID,Stack");
  g_autoptr (GbView) inclusive = assert_columns (
    trace, shown->preset, "Process,Thread Name,Thread ID,Stack|sum(Count),sum(Weight (in view))");
  g_autoptr (GbView) exclusive = assert_columns (
    trace, listed->preset, "Process,Thread Name,Thread ID,Module,Function|sum(Count),sum(Weight (in view))");
  const GbEntry *entries = inclusive->outline->entries;

  g_assert_cmpuint (rows->outline->n_lines, ==, 79528 - 73313 - (135 - 105));
  g_assert_cmpuint (inclusive->outline->pivot->root->n_rows, ==, 79528 - 135);
  g_assert_cmpuint (exclusive->outline->pivot->root->n_rows, ==, 79528 - 135);
  g_assert_cmpuint (entries[0].node->n_rows, ==, 73313 - 105);
  g_assert_cmpint (gb_chart_data_get_color (inclusive->chart, entries[0].node->path), ==, GB_COLOR_OFF);
  g_assert_cmpint (gb_chart_data_get_color (inclusive->chart, entries[1].node->path), ==, 0);
}

static void
assert_presets_survive (const GbProfile *profile, const GbProfile *again)
{
  g_assert_cmpuint (again->presets->len, ==, profile->presets->len);
  for (guint i = 0; i < profile->presets->len; i++)
    gb_fixture_assert_same_xml (((GbListedPreset *) again->presets->pdata[i])->preset->source,
                                ((GbListedPreset *) profile->presets->pdata[i])->preset->source);
}

static void
test_profiles_survive (void)
{
  static const char *const names[] = { "profiles/UIforETW/startup10.wpaProfile",
                                       "profiles/UIforETW/ExportCPUUsageSampled.wpaProfile",
                                       "profiles/UIforETW/HeapAnalysis.wpaProfile",
                                       "profiles/etwcontroller/OverView.wpaProfile" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GbProfile) profile = load_shared (names[i]);

      if (profile == NULL)
        return;

      g_autofree char *xml = gb_profile_to_xml (profile);
      g_autoptr (GbProfile) again = gb_profile_parse (xml, strlen (xml), NULL);

      gb_fixture_assert_same_xml (gb_element_find (gb_element_find (again->source, "Content"), "Views"),
                                  gb_element_find (gb_element_find (profile->source, "Content"), "Views"));
      assert_presets_survive (profile, again);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/real/every-header-and-count", test_every_header_and_count);
  gb_test_add ("/real/samples", test_samples);
  gb_test_add ("/real/uiforetw-presets", test_uiforetw_presets);
  gb_test_add ("/real/profiles-survive", test_profiles_survive);
  return gb_test_run ();
}
