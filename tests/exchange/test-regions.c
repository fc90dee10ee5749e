/* Regions of Interest. Each event here is a TraceLogging event with the fields Phase, Name and Amount. */
#include "app/demo/gb-etl-providers.h"
#include "model/analysis/regions/gb-region-rules.h"
#include "model/analysis/regions/gb-table-regions.h"
#include "tests/support/gb-fixture.h"

#define PROVIDER "11111111-2222-3333-4444-555555555555"
#define EVENT "<Event Provider='{" PROVIDER "}' Name='Step'/>"
#define WHEN(phase) EVENT "<PayloadIdentifier FieldName='Phase' FieldValue='" phase "'/>"
#define ENDS(start, stop) "<Start>" WHEN (start) "</Start><Stop>" WHEN (stop) "</Stop>"
#define GUID(digit) "{00000000-0000-0000-0000-00000000000" #digit "}"
#define REGION(digit, name, body) "<Region Guid='" GUID (digit) "' Name='" name "'>" body "</Region>"
#define DURATION "<Duration Provider='" PROVIDER "' Name='Step' Duration='Amount' Multiplier='1000000'/>"
#define NAMED "<Naming><PayloadBased NameField='Name'/></Naming>"

typedef struct
{
  int ms;
  guint32 tid; /* its process is tid / 100 * 100 */
  const char *phase;
  const char *name;
  guint32 amount;
  guint8 version;
} Step;

static GbTrace *
open_steps (const Step *steps)
{
  static const GbWriterField fields[] = {
    { "Phase", GB_IN_ANSI }, { "Name", GB_IN_ANSI }, { "Amount", GB_IN_UINT32 }, { NULL }
  };
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 200, 201, "tool.exe");
  for (; steps->phase != NULL; steps++)
    {
      gb_etl_session_put_ansi (session, steps->phase);
      gb_etl_session_put_ansi (session, steps->name != NULL ? steps->name : "");
      gb_etl_session_put (session, steps->amount, 4);
      gb_etl_session_emit_tracelogging (session,
                                        &(GbProviderEvent){ PROVIDER, MS (steps->ms), 0,
                                                            steps->tid / 100 * 100, steps->tid,
                                                            .version = steps->version },
                                        "Step", fields);
    }

  g_autoptr (GBytes) bytes = gb_etl_session_finish (session, MS (1000));
  g_autofree char *path =
    gb_test_write ("steps.etl", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));

  return gb_fixture_open_path (path);
}

static GbRegionRules *
parse (const char *regions)
{
  g_autofree char *xml =
    g_strconcat ("<InstrumentationManifest><Instrumentation><Regions><RegionRoot Guid='" GUID (
                   0) "' Name='R' FriendlyName='Root'>",
                 regions, "</RegionRoot></Regions></Instrumentation></InstrumentationManifest>", NULL);
  GbRegionRules *rules = gb_region_rules_new ();

  g_assert_true (gb_region_rules_add_data (rules, "r.xml", xml, strlen (xml), NULL));
  return rules;
}

static char *
list (const Step *steps, const char *regions, const char *query, const char *columns)
{
  g_autoptr (GbTrace) trace = open_steps (steps);
  g_autoptr (GbRegionRules) rules = parse (regions);

  gb_trace_set_regions (trace, rules);
  return gb_fixture_list (trace, gb_table_regions.name, NULL, query, (GbRange){ 0, MS (100000) }, columns);
}

#define assert_regions(steps, regions, expected)                                                             \
  assert_text (list (steps, regions, "[Kind]:=Instance", "Start Time,Stop Time,Region"), expected)

static void
test_matching (void)
{
  static const Step steps[] = {
    { 1, 101, "end" },           { 10, 101, "begin", "a:1" },  { 20, 102, "begin", "b:2" },
    { 30, 201, "begin", "c:3" }, { 40, 101, "end", "c:1" },    { 50, 201, "end", "b:3" },
    { 60, 102, "end", "a:2" },   { 70, 101, "begin", "open" }, { 0 }
  };

  assert_regions (steps, REGION (1, "A", ENDS ("begin", "end")), "10 60 R/A\n20 50 R/A\n30 40 R/A\n");
  assert_regions (steps, REGION (1, "A", ENDS ("begin", "end") "<Match><Event TID='true'/></Match>"),
                  "10 40 R/A\n20 60 R/A\n30 50 R/A\n");
  assert_regions (steps, REGION (1, "A", ENDS ("begin", "end") "<Match><Event PID='True'/></Match>"),
                  "10 60 R/A\n20 40 R/A\n30 50 R/A\n");
  assert_regions (
    steps,
    REGION (
      1, "A",
      ENDS ("begin",
            "end") "<Match><Event><Payload FieldName='Name' FieldValueRegEx='^(.):'/></Event></Match>" NAMED),
    "10 60 R/A (a:1)\n20 50 R/A (b:2)\n30 40 R/A (c:3)\n");
  assert_regions (
    steps, REGION (1, "A", ENDS ("begin", "end") "<Match><Event><Payload FieldName='Name'/></Event></Match>"),
    "");
  assert_regions (steps, REGION (1, "A", ENDS ("begin", "begin")), "10 20 R/A\n20 30 R/A\n30 70 R/A\n");
}

static void
test_relations (void)
{
  static const Step steps[] = { { 10, 101, "x", "alpha", 16 }, { 20, 101, "x", "Beta", 7 }, { 0 } };
  static const char *const cases[][2] = {
    { "FieldName='Name' FieldValue='beta'", "" },
    { "FieldName='Name' FieldValue='Beta' FieldValueRelationship='Equal'", "20\n" },
    { "FieldName='Name' FieldValue='lph' FieldValueRelationship='Contains'", "10\n" },
    { "FieldName='Name' FieldValue='lph' FieldValueRelationship='DoesNotContain'", "20\n" },
    { "FieldName='Name' FieldValue='^[aB].*a$' FieldValueRelationship='RegEx'", "10\n20\n" },
    { "FieldName='Amount' FieldValue='0x10'", "10\n" },
    { "FieldName='Amount' FieldValue='7'", "20\n" },
    { "FieldName='None' FieldValue=''", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *region =
        g_strdup_printf (REGION (1, "A", "<Stop>" DURATION "<PayloadIdentifier %s/></Stop>"), cases[i][0]);

      assert_text (list (steps, region, "[Kind]:=Instance", "Start Time"), cases[i][1]);
    }
}

static void
test_pattern_that_gives_up (void)
{
#define ENDLESS "(.*.*)*(.*.*)*[#@]"
  static const Step steps[] = { { 10, 101, "begin", "a name of some length" },
                                { 20, 101, "end", "a" },
                                { 0 } };
  static const char *const regions[] = {
    REGION (1, "A",
            "<Stop>" DURATION "<PayloadIdentifier FieldName='Name' FieldValue='" ENDLESS
            "' FieldValueRelationship='RegEx'/></Stop>"),
    REGION (1, "A",
            ENDS ("begin", "end") "<Match><Event><Payload FieldName='Name' FieldValueRegEx='" ENDLESS
                                  "'/></Event></Match>"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (regions); i++)
    {
      g_autoptr (GbTrace) trace = open_steps (steps);
      g_autoptr (GbRegionRules) rules = parse (regions[i]);
      g_autoptr (GError) error = NULL;

      gb_trace_set_regions (trace, rules);
      g_assert_false (gb_table_count_rows (&gb_table_regions, trace, &(guint32){ 0 }, &error));
      assert_holds (error->message, "in a regions file, the regular expression “" ENDLESS "” gave up");
    }
}

static void
test_durations (void)
{
  static const Step steps[] = { { 10, 101, "begin" }, { 30, 101, "took", NULL, 4 }, { 0 } };

  assert_regions (steps, REGION (1, "A", "<Start>" DURATION "</Start><Stop>" WHEN ("took") "</Stop>"),
                  "26 30 R/A\n");
  assert_regions (steps, REGION (1, "A", "<Start>" WHEN ("took") "</Start><Stop>" DURATION "</Stop>"),
                  "30 34 R/A\n");
  assert_regions (
    steps,
    REGION (1, "A",
            "<Start>" WHEN ("begin") "</Start><Stop>" DURATION
                                     "<PayloadIdentifier FieldName='Phase' FieldValue='took'/></Stop>"),
    "10 14 R/A\n");
}

static const Step phases[] = { { 10, 101, "a" },
                               { 20, 101, "A" },
                               { 30, 101, "b" },
                               { 40, 101, "B" },
                               { 50, 101, "a" },
                               { 60, 101, "A" },
                               { 0 } };

static void
test_regions_as_ends (void)
{
  /* The first depends on later ones, and the last two on each other. */
  assert_regions (
    phases,
    REGION (
      3, "Gap",
      "<Start><Region RegionGuid='" GUID (1) "'/></Start><Stop><Region RegionGuid='" GUID (2) "'/></Stop>")
      REGION (
        4, "Both",
        "<Start><Region RegionGuid='" GUID (1) "' Endpoint='Start'/></Start><Stop><Region RegionGuid='" GUID (
          2) "' Endpoint='Stop'/></Stop>") REGION (1, "A", ENDS ("a", "A")) REGION (2, "B", ENDS ("b", "B"))
        REGION (5, "X", "<Start><Region RegionGuid='" GUID (6) "'/></Start><Stop>" EVENT "</Stop>")
          REGION (6, "Y", "<Start><Region RegionGuid='" GUID (5) "'/></Start><Stop>" EVENT "</Stop>"),
    "10 40 R/Both\n10 20 R/A\n20 30 R/Gap\n30 40 R/B\n50 60 R/A\n");
}

static void
test_filters (void)
{
  static const char *const cases[][3] = { { "In", "2", "10\n50\n" }, { "In", "9", "" },
                                          { "Out", "2", "" },        { "Out", "9", "10\n50\n" },
                                          { "InPost", "2", "50\n" }, { "OutPost", "2", "10\n" },
                                          { "InPrev", "2", "10\n" }, { "OutPrev", "2", "50\n" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *regions = g_strdup_printf (
        REGION (
          1, "A",
          ENDS (
            "a",
            "A") "<Filter><Region Type='%s' RegionGuid='{00000000-0000-0000-0000-00000000000%s}'/></Filter>")
          REGION (2, "B", ENDS ("b", "B")),
        cases[i][0], cases[i][1]);

      assert_text (list (phases, regions, "[Region]:=A", "Start Time"), cases[i][2]);
    }
}

static void
test_nesting (void)
{
  static const Step steps[] = { { 10, 101, "(", "one" },
                                { 12, 201, "(", "two" },
                                { 20, 201, "[", "x" },
                                { 22, 201, "[", "y" },
                                { 23, 101, "[", "z" },
                                { 24, 101, "]" },
                                { 25, 201, "]" },
                                { 30, 201, "]" },
                                { 40, 201, ")" },
                                { 50, 101, ")" },
                                { 60, 101, "[", "late" },
                                { 70, 101, "]" },
                                { 0 } };

#define OUTER(inner) REGION (1, "O", ENDS ("(", ")") "<Match><Event TID='true'/></Match>" NAMED inner)
#define INNER(match) REGION (2, "I", ENDS ("[", "]") "<Match><Event TID='true'/>" match "</Match>" NAMED)
  assert_regions (steps, OUTER (INNER ("")),
                  "10 50 R/O (one)\n12 40 R/O (two)\n20 30 R/O (one)/I (x)\n22 25 R/O (one)/I (y)\n23 24 R/O "
                  "(one)/I (z)\n60 70 R/O/I (late)\n");
  assert_regions (steps, OUTER (INNER ("<Parent PID='true'/><SelfNest TID='true'/>")),
                  "10 50 R/O (one)\n12 40 R/O (two)\n20 30 R/O (two)/I (x)\n22 25 R/O (two)/I (x)/I (y)\n23 "
                  "24 R/O (one)/I (z)\n60 70 R/O/I (late)\n");
  assert_text (list (steps, REGION (3, "Empty", "") REGION (4, "Box", OUTER ("")), "[Kind]:=Container",
                     "Start Time,Stop Time,Region Friendly Name,Start Process"),
               "10 50 Root Unknown\n10 50 Root/Box Unknown\n");
}

static void
test_naming_and_columns (void)
{
  static const Step steps[] = { { 10, 101, "a", "first", 200 }, { 20, 201, "A", "last" }, { 0 } };

  assert_text (
    list (
      steps,
      REGION (1, "A",
              ENDS ("a", "A") "<Naming><PayloadBased NameField='Name' InstanceEndpoint='Stop'/><PayloadBased "
                              "NameField='Amount' Type='PID'/>"
                              "<RegionBased RegionGuid='" GUID (
                                0) "' Relation='IsPresent' IfRelationTrue='yes' "
                                   "IfRelationFalse='no'/></Naming><Metadata><Team>disk</Team></Metadata>"),
      "[Kind]:=Instance",
      "Duration,Instance Name,Start Process,Stop Process Name,Stop Thread,Metadata 1,Field 3,Payload,Event "
      "Name,ManifestFullPath"),
    "10 last, tool.exe, yes app.exe (100) tool.exe 201 disk 200 Phase: a, Name: first, Amount: 200 Step "
    "r.xml\n");
}

static void
test_event_logged_twice (void)
{
  static const Step steps[] = {
    { 10, 101, "a", .version = 1 }, { 11, 101, "a", .version = 2 }, { 20, 101, "A" }, { 30, 101, "A" }, { 0 }
  };

  assert_regions (steps, REGION (1, "A", ENDS ("a", "A")), "10 20 R/A\n");
}

static void
test_faults (void)
{
  g_autoptr (GbRegionRules) rules = parse (
    REGION (1, "A",
            "\n<Start><Event Provider='nonsense'/></Start><Stop>" EVENT
            "\n<PayloadIdentifier FieldName='a' FieldValue='(' FieldValueRelationship='RegEx'/></Stop>"));
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (rules->notes->len, ==, 2);
  assert_holds ((const char *) rules->notes->pdata[0], "r.xml: line 2: a GUID was expected, not “nonsense”");
  assert_holds ((const char *) rules->notes->pdata[1], "line 3");
  g_assert_false (gb_region_rules_add_data (rules, "other.xml", "<Tag/>", 6, &error));
  assert_holds (error->message, "other.xml: line 1: this is no regions file");
}

/* Thousands of regions that differ in one field, against the pairs that were written. */
static void
test_many_regions (void)
{
  enum
  {
    N_REGIONS = 3000,
    N_PAIRS = 4000
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) regions = g_string_new (NULL);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autofree Step *steps = g_new0 (Step, 2 * N_PAIRS + 1);

  for (guint i = 0; i < N_REGIONS; i++)
    g_string_append_printf (regions,
                            "<Region Guid='{00000000-0000-0000-0001-%012u}' Name='n%u'><Start>" EVENT
                            "<PayloadIdentifier FieldName='Amount' FieldValue='%u'/></Start>"
                            "<Stop>" EVENT
                            "<PayloadIdentifier FieldName='Amount' FieldValue='%u'/></Stop></Region>",
                            i, i, 2 * i, 2 * i + 1);
  for (int i = 0; i < 2 * N_PAIRS; i += 2)
    {
      guint32 region = g_rand_int_range (random, 0, N_REGIONS + 500);

      steps[i] = (Step){ i + 1, 101, "", NULL, 2 * region };
      steps[i + 1] = (Step){ i + 2, 101, "", NULL, 2 * region + 1 };
      if (region < N_REGIONS)
        g_string_append_printf (expected, "%d %d R/n%u\n", i + 1, i + 2, region);
    }
  assert_regions (steps, regions->str, expected->str);
}

static void
test_real_collections (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/perfview/net.4.5.2.x64.etl");
  g_autofree char *file = gb_test_find_shared ("profiles/etwcontroller/GC.xml");

  if (path == NULL || file == NULL)
    return;

  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);
  g_autoptr (GbRegionRules) rules = gb_region_rules_new ();

  g_assert_true (gb_region_rules_add_file (rules, file, NULL));
  gb_trace_set_regions (trace, rules);

  g_autofree char *ones =
    gb_fixture_list (trace, gb_table_regions.name, NULL, "[Kind]:=Instance AND [Region Friendly Name]:=GCs",
                     gb_trace_get_info (trace)->full, "Count");

  g_assert_cmpuint (strlen (ones) / 2, ==, 264);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/regions/matching", test_matching);
  gb_test_add ("/regions/relations", test_relations);
  gb_test_add ("/regions/pattern-that-gives-up", test_pattern_that_gives_up);
  gb_test_add ("/regions/durations", test_durations);
  gb_test_add ("/regions/regions-as-ends", test_regions_as_ends);
  gb_test_add ("/regions/filters", test_filters);
  gb_test_add ("/regions/nesting", test_nesting);
  gb_test_add ("/regions/naming-and-columns", test_naming_and_columns);
  gb_test_add ("/regions/event-logged-twice", test_event_logged_twice);
  gb_test_add ("/regions/faults", test_faults);
  gb_test_add ("/regions/many-regions", test_many_regions);
  gb_test_add ("/regions/real-collections", test_real_collections);
  return gb_test_run ();
}
