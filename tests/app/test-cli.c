/* The programs, run as a script would run them. */
#include "app/demo/gb-etl-providers.h"
#include "tests/support/gb-fixture.h"
#include "tests/support/gb-program.h"

#define SAMPLED "--table 'CPU Usage (Sampled)' "

static char *
run (int status, const char *program, const char *arguments)
{
  g_autofree char *line = g_strdup_printf ("\"$%s\" %s", program, arguments);

  return gb_program_run (status, line);
}

static void
assert_output (const char *arguments, const char *expected)
{
  assert_text (run (0, "GOLDBAR_CLI", arguments), expected);
}

static void
assert_says (int status, const char *arguments, const char *part)
{
  g_autofree char *text = run (status, "GOLDBAR_CLI", arguments);

  assert_holds (text, part);
}

static void
test_pivot (void)
{
  g_free (gb_fixture_save_story ());
  assert_output (
    "pivot story.etl " SAMPLED "-k Process -k CPU -d 'max(TimeStamp)' -d 'sum(Weight (in view))' --range "
    "0.7s 0.9s --top 1 --format json",
    "{\"range\": [700000000, 900000000], \"keys\": [\"Process\", \"CPU\"], \"columns\": [\"max(TimeStamp)\", "
    "\"sum(Weight (in view))\"], \"values\": [900000000, 400000000], \"rows\": [\n"
    "{\"key\": \"Idle (0)\", \"values\": [900000000, 300000000], \"rows\": [\n{\"key\": 0, \"values\": "
    "[900000000, 200000000], \"rows\": []}]}]}\n");
  assert_output ("pivot story.etl " SAMPLED "-k Stack --depth 2 --filter 'Module:~!kern' --format csv",
                 "Stack,sum(Count)\n[Root],900\n[Root]/app.exe!?,600\n[Root]/tool.exe!?,300\n");
  assert_output ("pivot story.etl " SAMPLED "-d 'unique(Process)' -d 'avg(CPU)' --format csv",
                 "unique(Process),avg(CPU)\n3,0.50\n");
  assert_output ("pivot story.etl " SAMPLED "-d TimeStamp -d Module --top 2 --format csv",
                 "TimeStamp,Module\n1000000000,kernel.exe\n1000000000,kernel.exe\n");
  assert_output (
    "pivot story.etl " SAMPLED "-k 'process name' --top 2",
    "Process Name  Count\nTotal         2,000\nIdle          1,100\napp.exe         600\n… 1 more\n"
    "Range: 0.000000 s to 1.000000 s\n");
  assert_says (0, "pivot story.etl " SAMPLED "--preset 'By CPU' --format csv",
               "\n1,tool.exe (200),300,300000000,100.000000,15.000000\n");
}

static void
test_info_and_tables (void)
{
  g_free (gb_fixture_save_story ());
  assert_says (0, "info story.etl --format json", "\"events\" : 2914,");
  assert_says (0, "info story.etl --format json", "\"wall_time\" : \"2024-07-01T14:00:00.000000+02:00\"");
  assert_says (0, "info story.etl --format csv", "\ntables.CPU Usage (Sampled),2000\n");
  assert_says (0, "info story.etl", "No defects");
  assert_says (0, "tables story.etl", "By Process Name and Stack");
  assert_says (0, "tables story.etl --format json", "\"name\" : \"% of Parent\"");
  assert_says (0, "pivot --help", "--range=FROM TO");
}

static void
test_mistakes (void)
{
  g_free (gb_fixture_save_story ());
  g_free (gb_test_write ("notes.etl", "hello", -1));
  assert_says (2, "pivit story.etl", "“pivot”");
  assert_says (2, "pivot story.etl --tabel x", "--table");
  assert_says (2, "pivot story.etl --table sampled", "“CPU Usage (Sampled)”");
  assert_says (2, "pivot story.etl " SAMPLED "-k Modul", "“Module”");
  assert_says (2, "pivot story.etl " SAMPLED "-d 'summ(Count)'", "“sum”");
  assert_says (2, "pivot story.etl " SAMPLED "-d 'sum(Module)'", "unique");
  assert_says (2, "pivot story.etl " SAMPLED "--preset cpu", "“By CPU”");
  assert_says (2, "pivot story.etl " SAMPLED "--range 1 2", "unit");
  assert_says (2, "pivot story.etl " SAMPLED "--range=2s 1s", "must end after");
  assert_says (2, "pivot story.etl " SAMPLED "--filter 'CPU:=x'", "\n  CPU:=x\n       ^\n");
  assert_says (2, "info", "TRACE");
  assert_says (1, "info absent.etl", "absent.etl: No such file");
  assert_says (1, "info notes.etl", "notes.etl is not an ETW trace");
  assert_says (1, "pivot story.etl --profile notes.etl", "notes.etl: line 1");
  assert_says (1, "info story.etl >/dev/full", "cannot write");
}

static void
test_text_stays_text (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "=1,\"\033[2J\n<b>");
  gb_write_sample (writer, AT (1), 101, APP, 0);
  g_free (gb_fixture_save (writer, "odd.etl"));
  assert_says (0, "pivot odd.etl " SAMPLED "-k 'Process Name'", "\n=1,\"�[2J <b> ");
  assert_says (0, "pivot odd.etl " SAMPLED "-k 'Process Name' --format csv", "\n\"'=1,\"\"�[2J <b>\",1\n");
  assert_says (0, "pivot odd.etl " SAMPLED "-k 'Process Name' --format json",
               "\"=1,\\\"\\u001b[2J\\u000a<b>\"");
}

static void
test_damaged_store_is_rebuilt (void)
{
  g_free (gb_fixture_save_story ());
  assert_says (0, "info story.etl", "2,000 rows");

  g_autofree char *folder = gb_test_path ("cache/goldbar/stores");
  g_autoptr (GDir) stores = g_dir_open (folder, 0, NULL);
  g_autofree char *store = g_build_filename (folder, g_dir_read_name (stores), NULL);
  sqlite3 *db;

  sqlite3_open (store, &db);
  g_assert_cmpint (sqlite3_exec (db, "UPDATE chunk_data SET checksum = 0", NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (db);
  assert_output ("pivot story.etl " SAMPLED "-k CPU --format csv", "CPU,sum(Count)\n0,1000\n1,1000\n");
}

static void
test_demo_and_render (void)
{
  assert_output ("demo demo.etl", "");
  assert_says (0, "info demo.etl --format json", "\"simulated\" : true");
  assert_says (0, "pivot demo.etl " SAMPLED "-k 'Display Name' --format csv", "\nAntivirus Scanner,");
  assert_says (0, "render demo.etl " SAMPLED "-o a.png && head -c 4 a.png", "PNG");
  /* The busiest process is drawn in the first color. */
  assert_says (0, "render demo.etl " SAMPLED "--chart line --width 640 -o a.svg && cat a.svg", "44.705882%");
  assert_says (2, "render demo.etl " SAMPLED "-o a.gif", ".png or .svg");
}

static void
test_no_writer_replaces_a_trace (void)
{
  static const char *const lines[] = { "demo kept.png", "render story.etl " SAMPLED "-o kept.png",
                                       "report story.etl --format text -o kept.png" };
  static const char *const recordings[] = { "PML_", "PK\\003\\004", "PERFILE2" };

  g_free (gb_fixture_save_story ());
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (recordings); j++)
      {
        g_autofree char *line =
          g_strdup_printf ("printf '%s' | tee kept.png >copy; cli %s", recordings[j], lines[i]);

        gb_program_expect (1, line, "never replaced");
        gb_program_expect (0, "cmp kept.png copy", "");
      }
  gb_program_expect (
    0, "cli demo demo.etl && truncate -s 70000 demo.etl && cli demo demo.etl && cli check demo.etl", "Fit");
}

static void
test_dash_is_standard_output (void)
{
  g_free (gb_fixture_save_story ());
  gb_program_expect (0, "cli report story.etl -o - && test ! -e ./-", "app.exe");
  gb_program_expect (0, "cli render story.etl " SAMPLED "-o - | head -c 4 && test ! -e ./-", "PNG");
  gb_program_expect (0, "cli demo - >piped.etl && cli info piped.etl && test ! -e ./-", "imulated");
  gb_program_expect (2, "cli info ''", "name is empty");
  gb_program_expect (2, "cli report story.etl -o ''", "is empty");
}

static void
test_no_display (void)
{
  if (gb_text_is_empty (g_getenv ("GOLDBAR")))
    {
      g_test_skip ("the window is not built");
      return;
    }
  g_free (gb_fixture_save_story ());

  g_autofree char *summary = run (0, "GOLDBAR", "story.etl 2>&1");
  g_autofree char *demo = run (0, "GOLDBAR", "");
  g_autofree char *boot = run (0, "GOLDBAR", "--demo=boot");
  g_autofree char *refusal = run (2, "GOLDBAR", "--demo=none");
  g_autofree char *both = run (0, "GOLDBAR", "--demo story.etl");

  assert_holds (boot, "demo-boot.etl");
  assert_holds (refusal, "launch, boot");
  assert_holds (both, "story.etl");
  assert_holds (both, "demo.etl");
  assert_holds (summary, "there is no display");
  assert_holds (summary, "app.exe (100)");
  assert_holds (summary, "net.dll!?");
  assert_holds (demo, "simulated");
}

static void
test_why (void)
{
  g_free (gb_fixture_save_story ());
  assert_output ("demo demo.etl", "");
  assert_says (0, "why demo.etl --thread 4388 --range 2s 3.068s",
               "Scanner.exe waited for the network for 450.");
  assert_says (
    0, "why demo.etl --thread 4388 --range 2.7s 2.8s --format json",
    ").\", \"segments\": [\n{\"start\": 2700000000, \"end\": 2800000000, \"process\": \"Scanner.exe "
    "(2916)\", \"thread\": 3044, "
    "\"thread_name\": \"Web Lookup\", \"state\": \"waiting\", \"cause\": \"network\", ");
  assert_says (0, "why demo.etl --thread 4388 --range 2.7s 2.8s --format csv",
               "blocked_stack,waited_for,inferred,lock\n2700000000,2800000000,Scanner.exe (2916),3044,");
  assert_says (2, "why demo.etl", "--thread");
  assert_says (2, "why demo.etl --thread 7", "no thread 7");
  assert_says (1, "why story.etl --thread 101", "wpr -start CPU");
}

static void
test_events (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);
  static const GbWriterField fields[] = {
    { "Say", GB_IN_ANSI }, { "Box", GB_IN_STRUCT, 1 }, { "Sizes", GB_IN_INT8, .fixed_count = 2 }, { NULL }
  };
  GbProviderEvent event = {
    "11111111-2222-3333-4444-555555555555", MS (2), 1, 100, 101, .provider_name = "=Evil"
  };

  gb_etl_session_put_ansi (session, "<\x1b[2J\"");
  gb_etl_session_put (session, 0xff01, 2);
  gb_etl_session_emit_tracelogging (session, &event, "Hello", fields);
  gb_etl_session_put (session, 0xbeef, 2);
  gb_etl_session_emit_manifested (session, &event);

  g_autoptr (GBytes) bytes = gb_etl_session_finish (session, MS (3));

  g_free (gb_test_write ("e.etl", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes)));
  assert_says (0, "dump e.etl --format json --provider =evil",
               "\"fields\": {\"Say\": \"<\\u001b[2J\\\"\", \"Box\": {\"Sizes\": [1, -1]}}}\n");
  assert_says (0, "dump e.etl --format json --range 1ms 3ms", "\"payload\": \"EFBE\"");
  assert_says (0, "dump e.etl", "\n2000000,1,100,101,'=Evil,11111111-2222-3333-4444-555555555555,Hello,");
  assert_says (0, "dump e.etl --format xml", "<Data Name=\"Say\">&#60;\uFFFD[2J&#34;</Data>");
  assert_says (0, "pivot e.etl --table 'Generic Events' -k 'Field 1'", "<\uFFFD[2J");
  assert_says (0, "system e.etl --provider =Evil", "Say");
  assert_says (0, "dump e.etl --provider Good 2>&1", "no event here");
  assert_says (2, "dump e.etl --format yaml", "xml");
  assert_says (1, "dump e.etl --manifest absent.man", "absent.man");

  g_autofree char *xml = run (0, "GOLDBAR_CLI", "dump e.etl --format xml");
  g_autoptr (GbElement) root = gb_element_parse (xml, strlen (xml), NULL);

  g_assert_cmpuint (root->children->len, ==, gb_etl_writer_count_records (writer) + 2);
  assert_output ("demo demo.etl", "");
  assert_says (0, "processes demo.etl --tree", "\n  Gallery.exe ");
  assert_says (0, "processes demo.etl --tree --format json",
               "{\"name\": \"Gallery.exe\", \"pid\": 7432, \"parent_pid\": 4204, ");
  assert_says (0, "system demo.etl --format csv", "\nEvents by Provider,ETWController,2\n");
}

static void
test_wpp_messages (void)
{
  g_autofree char *folder = gb_test_find_shared ("traces/findneedle");

  if (folder == NULL)
    return;

  g_autofree char *arguments = g_strdup_printf (
    "pivot '%s/wppemitter-sample.etl' --tmf '%s/tmf' --table 'Generic Events' -k Message --top 99", folder,
    folder);

  assert_says (0, arguments, " phase=startup provider=WppEmitter");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/cli/pivot", test_pivot);
  gb_test_add ("/cli/info-and-tables", test_info_and_tables);
  gb_test_add ("/cli/mistakes", test_mistakes);
  gb_test_add ("/cli/text-stays-text", test_text_stays_text);
  gb_test_add ("/cli/damaged-store-is-rebuilt", test_damaged_store_is_rebuilt);
  gb_test_add ("/cli/demo-and-render", test_demo_and_render);
  gb_test_add ("/cli/no-writer-replaces-a-trace", test_no_writer_replaces_a_trace);
  gb_test_add ("/cli/dash-is-standard-output", test_dash_is_standard_output);
  gb_test_add ("/cli/no-display", test_no_display);
  gb_test_add ("/cli/why", test_why);
  gb_test_add ("/cli/events", test_events);
  gb_test_add ("/cli/wpp-messages", test_wpp_messages);
  return gb_test_run ();
}
