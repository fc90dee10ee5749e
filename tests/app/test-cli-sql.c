/* goldbar-cli sql, run as a script would run it. */
#include "tests/support/gb-ask-sql.h"
#include "tests/support/gb-program.h"

/* Returns standard output, or standard error if the status is not 0. @rest is for the shell. */
static char *
run (int status, const char *sql, const char *rest)
{
  g_autofree char *quoted = g_shell_quote (sql);
  /* A failure must print nothing but its message. */
  g_autofree char *line =
    g_strdup_printf (status == 0 ? "cli sql story.etl %s %s"
                                 : "{ cli sql story.etl %s %s; } >out; s=$?; test ! -s out || s=99; exit $s",
                     quoted, rest);

  return gb_program_run (status, line);
}

static void
assert_says (int status, const char *sql, const char *rest, const char *part)
{
  g_autofree char *text = run (status, sql, rest);

  assert_holds (text, part);
}

static void
test_formats (void)
{
  const char *sql =
    "SELECT process_name AS name, count(*) AS n, -0.5 AS half, NULL AS none FROM cpu_usage_sampled "
    "WHERE thread_id > 0 GROUP BY 1";

  g_free (gb_fixture_save_story ());
  assert_text (run (0, sql, ""), "name        n  half  none\napp.exe   600  -0.5\ntool.exe  300  -0.5\n");
  assert_text (run (0, sql, "--format csv"), "name,n,half,none\napp.exe,600,-0.5,\ntool.exe,300,-0.5,\n");
  assert_text (run (0, sql, "--format json"),
               "{\"columns\": [\"name\", \"n\", \"half\", \"none\"], \"rows\": [\n"
               "[\"app.exe\", 600, -0.5, null],\n[\"tool.exe\", 300, -0.5, null]]}\n");
  assert_text (run (0, "SELECT 1 AS a WHERE 0", "--format json"), "{\"columns\": [\"a\"], \"rows\": []}\n");
  assert_says (0, "SELECT address, 1e999 FROM cpu_usage_sampled WHERE address < 0 LIMIT 1", "--format json",
               "[\"0xFFFFF8");
}

static void
test_text_stays_text (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  const char *sql = "SELECT process_name AS \"+p\" FROM cpu_usage_sampled";

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "=1,\"\033[2J");
  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (APP));
  g_free (gb_fixture_save (writer, "story.etl"));
  assert_text (run (0, sql, ""), "+p\n=1,\"�[2J\n");
  assert_text (run (0, sql, "--format csv"), "'+p\n\"'=1,\"\"�[2J\"\n");
  assert_says (0, sql, "--format json", "[\"=1,\\\"\\u001b[2J\"]");
}

static void
test_streaming (void)
{
  g_free (gb_fixture_save_story ());

  g_autofree char *json = run (0, "SELECT * FROM cpu_usage_sampled", "--format json");
  g_autoptr (JsonNode) root = json_from_string (json, NULL);

  g_assert_cmpuint (
    json_array_get_length (json_object_get_array_member (json_node_get_object (root), "rows")), ==, 2000);
  /* Only rows that are printed as they come can be seen of a query that never ends. */
  assert_text (run (0, FOR_EVER "SELECT i FROM n", "--format csv | head -n 3"), "i\n1\n2\n");
  assert_says (0, FOR_EVER "SELECT i FROM n LIMIT 1001", "", "\n1000\n\n   i\n1001\n");
}

static void
test_failures (void)
{
  g_free (gb_fixture_save_story ());
  assert_text (run (2, "SELECT 1,\n\t'é', wieght\nFROM cpu_usage_sampled", ""),
               "goldbar: line 2, column 7: there is no column “wieght”; the nearest is “weight”\n"
               "   'é', wieght\n        ^^^^^^\n");
  assert_says (2, "SELECT (", "", "SELECT (\n          ^\n");
  assert_says (2, "DROP TABLE sql_tables", "", "can only read");
  assert_says (2, "SELECT", "1", "needs TRACE QUERY");
  assert_says (2, "--format=csv", "", "needs TRACE QUERY");
  assert_says (1, "SELECT randomblob(2000000)", "--format json", "longer than");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/cli-sql/formats", test_formats);
  gb_test_add ("/cli-sql/text-stays-text", test_text_stays_text);
  gb_test_add ("/cli-sql/streaming", test_streaming);
  gb_test_add ("/cli-sql/failures", test_failures);
  return gb_test_run ();
}
