/* The input is a Regions of Interest file, whose regions are then looked for in a small trace. */
#include "model/analysis/regions/gb-region-rules.h"
#include "model/analysis/regions/gb-table-regions.h"
#include "model/profile/gb-library.h"
#include "tests/events/gb-event-samples.h"
#include "tests/fuzz/gb-fuzz-tables.h"
#include "tests/fuzz/gb-fuzz-trace.h"
#include "tests/fuzz/gb-fuzz.h"

#define GUID(digit) "'{00000000-0000-0000-0000-00000000000" #digit "}'"
#define LOAD "Provider='" PROVIDER "' Name='Load'"
#define STEP(number) "<Event " LOAD "/><PayloadIdentifier FieldName='step' FieldValue='" #number "'/>"
#define ENDS "<Start>" STEP (1) "</Start><Stop>" STEP (2) "</Stop>"

static gboolean
run (const guint8 *data, gsize size)
{
  static GbLibrary *library;
  g_autoptr (GbRegionRules) rules = gb_region_rules_new ();
  g_autoptr (GError) error = NULL;

  if (!gb_region_rules_add_data (rules, "r.xml", (const char *) data, size, &error))
    {
      assert_utf8 (error->message);
      g_assert_cmpuint (rules->rules->len + rules->triggers->len, ==, 0);
      return FALSE;
    }
  if (library == NULL)
    library = gb_library_new ();

  g_autoptr (GbTrace) trace = gb_trace_new_edition (gb_fuzz_trace_get ());
  g_autoptr (GPtrArray) presets = gb_library_list (library, &gb_table_regions, GB_ORIGIN_BUILT_IN);

  gb_trace_set_regions (trace, rules);
  gb_fuzz_compute_view (trace, &gb_table_regions, presets->pdata[0], gb_trace_get_info (trace)->full);
  return TRUE;
}

static void
add_seeds (GPtrArray *seeds)
{
  static const char *const bodies[] = {
    "<Match><Event TID='true' PID='true'/><Parent PID='true'/></Match>" ENDS,
    "<Match><Event><Payload FieldName='step' FieldValueRegEx='^(.?)'/></Event></Match>" ENDS,
    "<Naming><PayloadBased NameField='step' "
    "InstanceEndpoint='Stop'/></Naming><Metadata><A>a</A></Metadata>" ENDS,
    "<Stop><Duration " LOAD " Duration='step' Multiplier='1000'/></Stop>",
    "<Start><Region RegionGuid=" GUID (1) " Endpoint='Stop'/></Start><Stop><Event " LOAD "/></Stop>",
    "<Filter><Region Type='OutPrev' RegionGuid=" GUID (1) "/></Filter>" ENDS,
    "<Region Guid=" GUID (3) " Name='Contained'>" ENDS "</Region>",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (bodies); i++)
    {
      g_autofree char *xml = g_strconcat (
        "<RegionRoot Name='Root'><Region Guid=" GUID (1) " Name='Outer'>" ENDS
                                                         "<Region Guid=" GUID (2) " Name='Inner'>",
        bodies[i], "</Region></Region></RegionRoot>", NULL);

      gb_fuzz_add_text (seeds, xml);
    }
}

const GbFuzzTarget gb_fuzz_regions = { "regions", run, add_seeds, 2000 };
