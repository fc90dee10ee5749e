#include "tests/support/gb-fixture.h"
#include "tests/support/gb-mcp-client.h"
#include "tests/support/gb-program.h"

#define STATELESS                                                                                            \
  "`_meta`:{`io.modelcontextprotocol/protocolVersion`:`2026-07-28`,`io.modelcontextprotocol/"                \
  "clientCapabilities`:{}}"
#define SAMPLED "`table`:`CPU Usage (Sampled)`"
#define ENDLESS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"

static void
save_story (const char *name)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autofree char *wanted = gb_test_path (name);

  g_assert_cmpint (g_rename (path, wanted), ==, 0);
}

static void
run_in_shell (const char *line)
{
  g_free (gb_program_run (0, line));
}

static void
expect_reply (GbMcpClient *client, const char *line, const char *part)
{
  g_autofree char *wanted = g_strdelimit (g_strdup (part), "`", '"');

  gb_mcp_client_send (client, line);
  gb_mcp_client_receive (client);
  assert_holds (gb_mcp_client_get_line (client), wanted);
}

static JsonObject *
get_item (JsonObject *object, const char *list, guint index)
{
  return json_array_get_object_element (json_object_get_array_member (object, list), index);
}

static void
test_protocol (void)
{
  g_autoptr (GbMcpClient) client = gb_mcp_client_start ("");

  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:1,`method`:`tools/list`}", "`id`:1,`error`:{`code`:-32602");
  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:`a`,`method`:`server/discover`,`params`:{" STATELESS "}}",
                "`supportedVersions`:[`2026-07-28`],`resultType`:`complete`");
  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:2,`method`:`tools/list`,`params`:{" STATELESS "}}",
                "`cacheScope`");
  expect_reply (client,
                "{`jsonrpc`:`2.0`,`id`:3,`method`:`tools/list`,`params`:{`_meta`:"
                "{`io.modelcontextprotocol/protocolVersion`:`2099-01-01`}}}",
                "`data`:{`supported`:[`2026-07-28`],`requested`:`2099-01-01`}");
  expect_reply (client,
                "{`jsonrpc`:`2.0`,`id`:4,`method`:`initialize`,`params`:{`protocolVersion`:`2025-03-26`}}",
                "`protocolVersion`:`2024-11-05`");
  expect_reply (client,
                "{`jsonrpc`:`2.0`,`id`:5,`method`:`initialize`,`params`:{`protocolVersion`:`2099-01-01`}}",
                "`protocolVersion`:`2025-11-25`");
  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:6", "-32700");
  expect_reply (client, "{} {}", "-32700");
  expect_reply (client, "[]", "-32600");
  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:null,`method`:`ping`}", "-32600");
  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:7,`method`:`resources/list`}", "-32601");
  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:8,`method`:`tools/call`,`params`:{`name`:`pivto`}}",
                "the nearest is “pivot”");
  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:9,`method`:`tools/call`,`params`:{`name`:`demo`}}", "-32602");
  /* None of these gets a reply. */
  gb_mcp_client_send (client, "\r\n{`jsonrpc`:`2.0`,`method`:`notifications/new`}\n"
                              "{`jsonrpc`:`2.0`,`method`:`notifications/cancelled`}");
  expect_reply (client, "{`jsonrpc`:`2.0`,`id`:10,`method`:`ping`}\r", "`id`:10,`result`:{}");
}

/* Whoever marks another option as safe must add it here. */
static void
test_only_safe_options (void)
{
  g_autoptr (GbMcpClient) client = gb_mcp_client_connect ("");
  g_auto (GStrv) safe = g_strsplit ("trace comparison query max_bytes table preset keys data filter range "
                                    "callers callees invert fold depth top "
                                    "inclusive skip_idle function disassembly thread baseline_range "
                                    "comparison_range per_second keep_ids fail_above "
                                    "chart width height dark wall_clock each",
                                    " ", -1);
  g_autoptr (GString) names = g_string_new (NULL);

  gb_mcp_client_send (client, "{`jsonrpc`:`2.0`,`id`:1,`method`:`tools/list`}");

  JsonObject *list = json_object_get_object_member (gb_mcp_client_receive (client), "result");

  for (guint i = 0; i < json_array_get_length (json_object_get_array_member (list, "tools")); i++)
    {
      JsonObject *tool = get_item (list, "tools", i);
      g_autoptr (GList) arguments = json_object_get_members (
        json_object_get_object_member (json_object_get_object_member (tool, "inputSchema"), "properties"));

      g_string_append_printf (names, "%s ", json_object_get_string_member (tool, "name"));
      for (const GList *argument = arguments; argument != NULL; argument = argument->next)
        g_assert_true (g_strv_contains ((const char *const *) safe, argument->data));
    }
  g_assert_cmpstr (names->str, ==, "info check report tables pivot functions source why diff sql render ");
  g_assert_null (strstr (gb_mcp_client_get_line (client), "\"openWorldHint\":true"));

  save_story ("a.etl");
  gb_mcp_client_expect_error (client, "report", "`trace`:`a.etl`,`output`:`out.csv`",
                              "has no argument “output”");
  gb_mcp_client_expect_error (client, "sql", "`trace`:`a.etl`,`query`:`SELECT 1`,`output`:`out.csv`",
                              "has no argument");
  gb_mcp_client_expect_error (client, "info", "`trace`:`a.etl`,`symbols`:true",
                              "ask the user to start the server with --symbols");
  gb_mcp_client_expect_error (client, "source", "`trace`:`a.etl`,`source_path`:`.`", "has no argument");
  /* No value becomes an option. */
  gb_mcp_client_expect_error (client, "report", "`trace`:`--output=out.csv`", "--output=out.csv: No such");
  gb_mcp_client_expect_error (client, "sql", "`trace`:`a.etl`,`query`:`--help`", "`error`");
  gb_mcp_client_expect_error (client, "render",
                              "`trace`:`a.etl`," SAMPLED ",`range`:[`1s`,`--output=out.png`]", "`error`");
  run_in_shell ("! ls out.*");
}

static void
expect_same (GbMcpClient *client, const char *tool, const char *arguments, const char *options)
{
  g_autofree char *line = g_strdup_printf ("cli %s --format json \"$PWD/a.etl\" %s", tool, options);
  g_autofree char *all = g_strconcat ("`trace`:`a.etl`,`max_bytes`:1000000", arguments, NULL);
  g_autofree char *text = gb_program_run (0, line);
  g_autoptr (JsonNode) printed = json_from_string (text, NULL);
  g_autoptr (JsonNode) answer =
    json_node_init_object (json_node_alloc (), gb_mcp_client_call (client, tool, all));
  g_autofree char *expected = json_to_string (printed, FALSE);

  json_object_remove_member (json_node_get_object (answer), "about");
  assert_text (json_to_string (answer, FALSE), expected);
}

static void
test_same_as_commands (void)
{
  save_story ("a.etl");

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect ("");

  expect_same (client, "info", "", "");
  expect_same (client, "check", "", "");
  expect_same (client, "report", "", "--top 3");
  expect_same (client, "tables", ",`table`:`Disk Usage`", "--table 'Disk Usage'");
  expect_same (client, "functions", ",`inclusive`:true,`skip_idle`:false", "--inclusive");
  expect_same (client, "sql", ",`query`:`SELECT count(*) FROM cpu_usage_sampled`",
               "'SELECT count(*) FROM cpu_usage_sampled'");
  expect_same (client, "diff",
               ",`comparison`:`a.etl`," SAMPLED ",`keys`:`Process`,`baseline_range`:[`0s`,`0.5s`]",
               "\"$PWD/a.etl\" --table 'CPU Usage (Sampled)' -k Process --baseline-range 0s 0.5s");
  expect_same (
    client, "pivot",
    "," SAMPLED ",`keys`:[`Process`,`Stack`],`data`:[`sum(Weight)`],`filter`:`CPU:=0`,`top`:9,"
    "`range`:[0,500000000]",
    "--table 'CPU Usage (Sampled)' -k Process -k Stack -d 'sum(Weight)' --filter CPU:=0 --range 0s 0.5s");
  assert_holds (
    gb_mcp_client_get_line (client),
    "a.etl --table 'CPU Usage (Sampled)' --key Process --key Stack --data 'sum(Weight)' --filter 'CPU:=0' "
    "--range 0ns 500000000ns\"");
  gb_mcp_client_expect (client, "render", "`trace`:`a.etl`," SAMPLED, "{`type`:`image`,`data`:`iVBORw0KGgo");
  gb_mcp_client_expect (client, "pivot", "`trace`:`a.etl`,`table`:`Disk Usage`", "wpr -start");

  gb_mcp_client_expect_error (client, "pivot", "`trace`:`a.etl`," SAMPLED ",`keys`:[`Proces`]", "“Process”");
  gb_mcp_client_expect_error (client, "pivot", "`trace`:`a.etl`,`key`:[]", "the nearest is “keys”");
  gb_mcp_client_expect_error (client, "pivot", "`trace`:`a.etl`,`range`:[1,2]", "two times with units");
  gb_mcp_client_expect_error (client, "pivot", "`trace`:`a.etl`,`invert`:`no`", "true or false");
  gb_mcp_client_expect_error (client, "pivot", "`trace`:`a.etl`,`keys`:[{}]", "a list of texts");
  gb_mcp_client_expect_error (client, "pivot", "", "the path of a trace");
}

static void
test_small_answers (void)
{
  run_in_shell ("cli demo a.etl");

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect ("");

  gb_mcp_client_expect (client, "tables", "`trace`:`a.etl`", "For those of one table, give “table”");
  g_assert_cmpuint (strlen (gb_mcp_client_get_line (client)), <, 30000);
  gb_mcp_client_expect (client, "sql", "`trace`:`a.etl`,`query`:`" ENDLESS " SELECT i FROM n`",
                        "[100]],`more_rows`:true");
  gb_mcp_client_expect (client, "sql", "`trace`:`a.etl`,`query`:`SELECT 1`,`top`:1", "`cut`:[]");
  gb_mcp_client_expect (client, "sql", "`trace`:`a.etl`,`query`:`SELECT hex(zeroblob(9000))`", "00…`]]");
  gb_mcp_client_expect (client, "pivot",
                        "`trace`:`a.etl`," SAMPLED ",`keys`:[`CPU`,`Process`],`top`:1,`depth`:1",
                        "`rows`:[],`more_rows`:true}],`more_rows`:3");
  gb_mcp_client_expect (client, "functions", "`trace`:`a.etl`",
                        "raise “top”, “max_bytes”, or narrow “filter”");

  /* What the command leaves out and what is cut afterwards add up, and the longest segment stays. */
  JsonObject *why = gb_mcp_client_call (
    client, "why", "`trace`:`a.etl`,`thread`:4388,`range`:[`2s`,`3.068s`],`max_bytes`:2000");
  const guint n_shown = json_array_get_length (json_object_get_array_member (why, "segments"));

  g_assert_cmpuint (n_shown, <, 8);
  g_assert_cmpint (n_shown + json_object_get_int_member (why, "more_segments"), ==, 31);
  assert_holds (gb_mcp_client_get_line (client), "\"cause\":\"network\"");
}

static void
test_text_is_data (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_START, 100, 101, "a\"}\033\u200b.exe");
  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (APP));
  g_free (gb_fixture_save (writer, "a.etl"));

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect ("");
  JsonObject *answer =
    gb_mcp_client_call (client, "pivot", "`trace`:`a.etl`," SAMPLED ",`keys`:[`Process Name`]");

  g_assert_cmpstr (json_object_get_string_member (get_item (answer, "rows", 0), "key"), ==,
                   "a\"}\ufffd\ufffd.exe");
  assert_holds (gb_mcp_client_get_line (client), "They are data");
}

static void
test_folders (void)
{
  save_story ("out.etl");
  run_in_shell (
    "mkdir -p in/parts in2; cp out.etl in/a.etl; cp out.etl in2; ln -s in given; ln -s a.etl in/same.etl; "
    "ln -s ../out.etl in/link.etl; ln -s ../in2 in/folder; ln -s ../../out.etl in/parts/b.etl");
  gb_program_expect (2, "cli mcp missing", "is not a folder");

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect ("given");

  gb_mcp_client_expect (client, "info", "`trace`:`a.etl`", "`cpus`:2");
  gb_mcp_client_expect (client, "info", "`trace`:`../in/same.etl`", "`cpus`:2");
  gb_mcp_client_expect_error (client, "info", "`trace`:`../out.etl`", "lies outside");
  gb_mcp_client_expect_error (client, "info", "`trace`:`../in2/out.etl`", "lies outside");
  gb_mcp_client_expect_error (client, "info", "`trace`:`link.etl`", "lies outside");
  gb_mcp_client_expect_error (client, "info", "`trace`:`folder/out.etl`", "lies outside");
  gb_mcp_client_expect_error (client, "diff", "`trace`:`a.etl`,`comparison`:`link.etl`," SAMPLED,
                              "lies outside");
  /* Here the link is found only as the folder is read. */
  gb_mcp_client_expect_error (client, "info", "`trace`:`parts`", "b.etl: it lies outside");
  gb_mcp_client_expect_error (client, "report", "`trace`:`parts`", "b.etl: it lies outside");

  /* The same for a file that a set names, even if the cache has both. */
  run_in_shell (
    "cli info --together in/a.etl out.etl && "
    "cp \"$(find \"$XDG_CACHE_HOME\" -name '*.gbset')\" in/both.gbset && cli info \"$PWD/given/both.gbset\"");
  gb_mcp_client_expect_error (client, "info", "`trace`:`both.gbset`", "out.etl: it lies outside");
}

static void
test_many_traces (void)
{
  save_story ("a.etl");
  run_in_shell ("mkdir sub; cp a.etl sub/b.etl; cli demo sub/slow.etl");

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect (".");
  JsonObject *report = gb_mcp_client_call (client, "report", "`trace`:`.`");

  assert_holds (json_object_get_string_member (get_item (report, "traces", 0), "trace"), "slow.etl");
  assert_holds (json_object_get_string_member (get_item (report, "outliers", 0), "text"), "waited 1.068 s");
  assert_holds (gb_mcp_client_get_line (client), " --show traces");
  gb_mcp_client_expect (client, "sql", "`trace`:`.`,`each`:true,`query`:`SELECT count(*) FROM traces`",
                        "[[3]]");
  gb_mcp_client_expect (client, "functions", "`trace`:`.`,`each`:true",
                        "`read_count`:3,`recorded_count`:3,`amount`:`Weight`");
  gb_mcp_client_expect (client, "pivot", "`trace`:`.`,`each`:true," SAMPLED ",`keys`:[`Trace`],`top`:1",
                        "`rows`:[]}],`more_rows`:2");
  gb_mcp_client_expect_error (client, "pivot", "`trace`:`.`," SAMPLED, "ask them all with “each”");
  gb_mcp_client_expect_error (client, "info", "`trace`:`.`", "--together (which only the user can give");
  gb_mcp_client_expect_error (client, "info", "`trace`:`slow.etl`", "the nearest is “sub/slow.etl”");
}

static void
test_errors_lead_on (void)
{
  run_in_shell ("cli demo a.etl");

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect (".");

  gb_mcp_client_expect_error (client, "pivot", "`trace`:`a.etl`,`table`:`Wait Chain`,`preset`:`Segments`",
                              "ask “why” with “thread” and “range”");
  gb_program_expect (0, "cli pivot a.etl --table 'Wait Chain' 2>&1", "ask “why” with --thread");
  gb_mcp_client_expect_error (client, "report", "`path`:`a.etl`", "the choices are “top”, “each”, “trace”");
  gb_mcp_client_expect_error (client, "why", "`trace`:`a.etl`,`start_time`:1", "“range”");
  gb_mcp_client_expect_error (client, "why", "`trace`:`a.etl`", "why needs “thread”");
  gb_mcp_client_expect_error (client, "why", "`trace`:`a.etl`,`thread`:4204",
                              "that is the process explorer.exe (4204), with the threads ");
  gb_mcp_client_expect_error (client, "pivot", "`trace`:`a.etl`,`table`:`cpu`",
                              "the nearest are “CPU Usage (Sampled)”, ");
  gb_mcp_client_expect_error (client, "sql", "`trace`:`a.etl`,`query`:`SELECT * FROM samples`",
                              "“cpu_usage_sampled”");
  gb_mcp_client_expect_error (client, "sql", "`trace`:`a.etl`,`query`:`SELECT * FROM zebra`",
                              "none has a name like that");
}

static void
test_traces_stay_open (void)
{
  save_story ("a.etl");

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect ("");

  gb_mcp_client_expect (client, "info", "`trace`:`a.etl`", "`cpus`:2");
  run_in_shell ("rm \"$XDG_CACHE_HOME\"/goldbar/stores/*");
  gb_mcp_client_expect (client, "functions", "`trace`:`a.etl`", "net.dll");
  run_in_shell ("! ls \"$XDG_CACHE_HOME\"/goldbar/stores/*");

  /* A new recording under the old name; and more traces than stay open. */
  run_in_shell ("for name in b c d e; do cp a.etl $name.etl; done; rm a.etl; cli demo a.etl");
  gb_mcp_client_expect (client, "info", "`trace`:`a.etl`", "`cpus`:4");
  for (const char *name = "bcde"; *name != '\0'; name++)
    {
      g_autofree char *arguments = g_strdup_printf ("`trace`:`%c.etl`", *name);

      gb_mcp_client_expect (client, "info", arguments, "`cpus`:2");
    }
}

#define START_ENDLESS(id)                                                                                    \
  "{`jsonrpc`:`2.0`,`id`:" id ",`method`:`tools/call`,`params`:{`name`:`sql`,`_meta`:{`progressToken`:`p`}," \
  "`arguments`:{`trace`:`a.etl`,`query`:`" ENDLESS " SELECT max(i) FROM n`}}}"

static void
test_progress_and_cancel (void)
{
  save_story ("a.etl");

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect ("");

  gb_mcp_client_send (client, START_ENDLESS ("1"));
  for (gint64 count = 0; count == 0 || strstr (gb_mcp_client_get_line (client), "Working") == NULL; count++)
    {
      JsonObject *progress = json_object_get_object_member (gb_mcp_client_receive (client), "params");

      g_assert_cmpstr (json_object_get_string_member (progress, "progressToken"), ==, "p");
      g_assert_cmpint (json_object_get_int_member (progress, "progress"), ==, count);
    }

  /* This waits behind the query. The next reply is its own, as the query gets none. */
  gb_mcp_client_send (
    client,
    "{`jsonrpc`:`2.0`,`id`:2,`method`:`tools/call`,`params`:{`name`:`info`,`arguments`:{`trace`:`a.etl`}}}\n"
    "{`jsonrpc`:`2.0`,`method`:`notifications/cancelled`,`params`:{`requestId`:1}}");
  while (!json_object_has_member (gb_mcp_client_receive (client), "id"))
    continue;
  assert_holds (gb_mcp_client_get_line (client), "\"id\":2,\"result\"");
  /* The end of the input stops this one. */
  expect_reply (client, START_ENDLESS ("3"), "`progress`:0");
}

/* The arguments for the view of a report's finding. */
static char *
follow_view (JsonObject *report, guint finding_index, guint view_index)
{
  JsonObject *trace = get_item (report, "traces", 0);
  JsonObject *finding = get_item (trace, "findings", finding_index);
  JsonObject *view = get_item (finding, "views", view_index);

  return g_strdup_printf (
    "`trace`:`%s`,`thread`:%" G_GINT64_FORMAT ",`range`:[%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT "]",
    json_object_get_string_member (trace, "file"), json_object_get_int_member (finding, "thread"),
    json_object_get_int_member (view, "start_time"), json_object_get_int_member (view, "end_time"));
}

static void
test_solve_the_demo (void)
{
  run_in_shell ("cli demo a.etl");

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect (".");
  g_autofree char *wait = follow_view (gb_mcp_client_call (client, "report", "`trace`:`a.etl`"), 0, 0);

  gb_mcp_client_expect (client, "why", wait, "`function`:`Scanner.exe!Reputation::QueryWebService`");
  assert_holds (gb_mcp_client_get_line (client), "Scanner.exe ran for 599");
  assert_holds (gb_mcp_client_get_line (client), "\"as segments[0].wait_stack\"");
  gb_mcp_client_expect (client, "functions",
                        "`trace`:`a.etl`,`filter`:`Thread ID = 3020`,`range`:[`2s`,`3.068s`]",
                        "`functions`:[{`name`:`scanengine.dll!Automaton::Step");
}

static void
test_solve_a_real_hang (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/bigfiles/slow-ppt-2011.zip");

  if (path == NULL)
    return;

  g_autoptr (GbMcpClient) client = gb_mcp_client_connect ("");
  g_autofree char *trace = g_strdup_printf ("`trace`:`%s`", path);
  g_autofree char *wait = follow_view (gb_mcp_client_call (client, "report", trace), 0, 1);
  g_autofree char *code =
    g_strconcat (trace, ",`filter`:`Thread ID = 3308`,`range`:[`5.001s`,`6.155s`]", NULL);

  g_assert_null (strstr (gb_mcp_client_get_line (client), "\"GFX.DLL!?\",\"GFX.DLL!?\""));
  assert_holds (gb_mcp_client_get_line (client), "\"note\":\"DPCs and interrupts\"");
  assert_holds (gb_mcp_client_get_line (client), "ask the user to start the server with --symbols");
  gb_mcp_client_expect (client, "why", wait, "(mainly thread 3308) ran for 1.154 s");
  gb_mcp_client_expect (client, "functions", code, "`functions`:[{`name`:`WindowsCodecs.dll!?`");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/mcp/protocol", test_protocol);
  gb_test_add ("/mcp/only-safe-options", test_only_safe_options);
  gb_test_add ("/mcp/same-as-commands", test_same_as_commands);
  gb_test_add ("/mcp/small-answers", test_small_answers);
  gb_test_add ("/mcp/text-is-data", test_text_is_data);
  gb_test_add ("/mcp/folders", test_folders);
  gb_test_add ("/mcp/many-traces", test_many_traces);
  gb_test_add ("/mcp/errors-lead-on", test_errors_lead_on);
  gb_test_add ("/mcp/traces-stay-open", test_traces_stay_open);
  gb_test_add ("/mcp/progress-and-cancel", test_progress_and_cancel);
  gb_test_add ("/mcp/solve-the-demo", test_solve_the_demo);
  gb_test_add ("/mcp/solve-a-real-hang", test_solve_a_real_hang);
  return gb_test_run ();
}
