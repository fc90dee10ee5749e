/* Stacks from the command line. */
#include <sqlite3.h>

#include "tests/support/gb-fixture.h"

/* Standard output, followed by standard error. */
static char *
run (int status, const char *command, const char *path, const char *options)
{
  g_autofree char *line = g_strdup_printf ("'%s' %s '%s' --table 'CPU Usage (Sampled)' %s",
                                           g_getenv ("GOLDBAR_CLI"), command, path, options);
  g_autofree char *output = NULL;
  g_autofree char *errors = NULL;
  int wait_status;

  g_assert_true (g_spawn_command_line_sync (line, &output, &errors, &wait_status, NULL));
  g_assert_cmpint (wait_status, ==, status << 8);
  return g_strconcat (output, errors, NULL);
}

/* SQLite is the second reader of the JSON. */
static char *
ask_json (const char *json, const char *sql)
{
  sqlite3 *database;
  sqlite3_stmt *query;

  g_assert_cmpint (sqlite3_open (":memory:", &database), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_prepare_v2 (database, sql, -1, &query, NULL), ==, SQLITE_OK);
  sqlite3_bind_text (query, 1, json, -1, SQLITE_STATIC);
  g_assert_cmpint (sqlite3_step (query), ==, SQLITE_ROW);

  char *answer = g_strdup ((const char *) sqlite3_column_text (query, 0));

  sqlite3_finalize (query);
  sqlite3_close (database);
  return answer;
}

static void
test_folded (void)
{
  g_autofree char *path = gb_fixture_save_story ();

  assert_text (run (0, "pivot", path, "-k Process -k Stack --format folded --filter CPU:0"),
               "app.exe (100);app.exe!?;lib.dll!?;lib.dll!?;net.dll!? 400\n"
               "app.exe (100);app.exe!?;lib.dll!?;lib.dll!? 200\n"
               "Idle (0);n/a 400\n");
  assert_text (run (0, "pivot", path, "-k Stack -d Weight --format folded --callers lib.dll"),
               "lib.dll;app.exe!? 600000000\nlib.dll;tool.exe!? 300000000\n");
  assert_text (run (0, "pivot", path, "-k CPU -k Stack --format folded --callees 'lib.dll!?'"),
               "CPU 0;lib.dll!?;net.dll!? 400\nCPU 0;lib.dll!? 200\nCPU 1;lib.dll!? 300\n");
}

static void
test_speedscope (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autofree char *json =
    run (0, "pivot", path, "-k Stack -d Weight --invert --format speedscope --filter CPU:1");

  assert_text (
    ask_json (json, "SELECT json_extract(?1, '$.shared.frames', '$.profiles[0]')"),
    "[[{\"name\":\"n/a\"},{\"name\":\"lib.dll!?\"},{\"name\":\"tool.exe!?\"}],"
    "{\"type\":\"sampled\",\"name\":\"CPU Usage (Sampled), story.etl, Inverted "
    "stacks\",\"unit\":\"nanoseconds\","
    "\"samples\":[[0],[1,2]],\"weights\":[700000000,300000000],\"startValue\":0,\"endValue\":1000000000}]");

  g_autofree char *empty = run (0, "pivot", path, "-k Stack --format speedscope --filter CPU:9");

  assert_holds (empty, "\ngoldbar: ");
  *strstr (empty, "goldbar: ") = '\0';
  assert_text (ask_json (empty, "SELECT json_extract(?1, '$.profiles[0].samples', '$.profiles[0].unit')"),
               "[[],\"none\"]");
}

static void
test_names_stay_names (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "a;b\"\n9.exe");
  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (LIB));

  g_autofree char *path = gb_fixture_save (writer, "odd.etl");
  g_autofree char *folded = run (0, "pivot", path, "-k 'Process Name' -k Stack --format folded");
  g_autofree char *json = run (0, "pivot", path, "-k 'Process Name' --format speedscope");

  g_assert_true (g_regex_match_simple ("\\Aa:b\"[^;\\n]+9.exe;lib.dll!\\? 1\\n\\z", folded, 0, 0));
  assert_text (ask_json (json, "SELECT json_extract(?1, '$.shared.frames[0].name')"), "a;b\"\n9.exe");
}

static void
test_walks_and_faults (void)
{
  static const struct
  {
    int status;
    const char *options;
    const char *part;
  } cases[] = {
    { 0, "-k Stack --callers net.dll --format csv", "\nnet.dll/lib.dll!?/lib.dll!?/app.exe!?/[Root],400\n" },
    { 0, "-k Stack --callees lib.dll", "Stack (Callees of lib.dll)" },
    { 0, "-k Stack --callers gone.dll", "no stack in these rows has “gone.dll”" },
    { 0, "-d 'sum(Count)' --format csv --filter '[Stack]:~<\"[Callers of lib.dll]/tool.exe!?\"'", "\n300\n" },
    { 2, "-k Process --invert", "need a stack" },
    { 2, "-k Stack --invert --callers a", "only one" },
    { 2, "-k Stack --callers ''", "need a name" },
    { 2, "-k Stack --format folded --top 3", "always whole" },
    { 2, "-d Count --format folded", "needs a key" },
    { 2, "-k Stack --format speedscop", "the nearest is “speedscope”" },
  };
  g_autofree char *path = gb_fixture_save_story ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *output = run (cases[i].status, "pivot", path, cases[i].options);

      assert_holds (output, cases[i].part);
    }
}

static void
test_picture_fits_its_levels (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autofree char *picture = gb_test_path ("flame.svg");
  const char *const cases[][2] = { { "-k Process -k Stack", "height=\"228px\"" },
                                   { "-k Process -k CPU -k Stack", "height=\"248px\"" },
                                   { "-k Stack --height 150", "height=\"150px\"" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *options = g_strdup_printf ("--chart flame -o '%s' %s", picture, cases[i][0]);
      g_autofree char *svg = NULL;

      assert_text (run (0, "render", path, options), "");
      g_assert_true (g_file_get_contents (picture, &svg, NULL, NULL));
      assert_holds (svg, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/fold/folded", test_folded);
  gb_test_add ("/fold/speedscope", test_speedscope);
  gb_test_add ("/fold/names-stay-names", test_names_stay_names);
  gb_test_add ("/fold/walks-and-faults", test_walks_and_faults);
  gb_test_add ("/fold/picture-fits-its-levels", test_picture_fits_its_levels);
  return gb_test_run ();
}
