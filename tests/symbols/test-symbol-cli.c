/* The options for symbols and stack tags, and the symbols command, as a script would use them. */
#include "tests/support/gb-fixture.h"
#include "tests/symbols/gb-symbol-fixture.h"
#include "tests/symbols/gb-symbol-story.h"
#include "tests/symbols/gb-test-server.h"

#define PIVOT "pivot story.etl --table 'CPU Usage (Sampled)' --format csv "

/* Returns both outputs. */
static char *
run (int status, const char *symbol_path, const char *arguments)
{
  g_autofree char *line = g_strdup_printf ("'%s' %s 2>&1", g_getenv ("GOLDBAR_CLI"), arguments);
  g_autofree char *folder = gb_test_path ("");
  g_auto (GStrv) environment = g_environ_setenv (g_environ_setenv (g_get_environ (), "no_proxy", "*", TRUE),
                                                 "_NT_SYMBOL_PATH", symbol_path, TRUE);
  const char *argv[] = { "/bin/sh", "-c", line, NULL };
  char *output = NULL;
  int wait_status;

  g_assert_true (
    g_spawn_sync (folder, (char **) argv, environment, 0, NULL, NULL, &output, NULL, &wait_status, NULL));
  if (wait_status != status << 8)
    g_error ("%s: wait status %d: %s", line, wait_status, output);
  return output;
}

static void
test_options (void)
{
  g_free (gb_symbol_story_save ());
  assert_text (run (0, "store", PIVOT "-k Function"), "Function,sum(Count)\n?,1225\n");
  assert_has (run (0, "store", PIVOT "-k Function --symbols"), "\nNet::Send,20\n");
  assert_has (run (0, "", PIVOT "-k Function --symbol-path store"), "\nNet::Send,20\n");
  assert_has (run (0, "store", PIVOT "-k Function --symbol-path elsewhere"), "no symbols were found");
  assert_has (run (2, "", "info story.etl --simbols"), "the nearest is --symbols");
  assert_has (run (2, "", "demo out.etl --symbols"), "demo has no option --symbols");
}

static void
test_stack_tags (void)
{
  g_free (gb_symbol_story_save ());
  gb_fixture_put ("my.stacktags",
                  "<Tag Name=''><Tag Name='Sending'><Entrypoint Module='net.dll'/></Tag></Tag>");
  gb_fixture_put ("bad.stacktags", "<Tag Name=''>");
  assert_has (run (0, "", PIVOT "--preset 'By Process and Stack Tag' --depth 2 --stack-tags my.stacktags"),
              "\napp.exe (100),Sending,,20,");
  assert_has (run (1, "", PIVOT "-k 'Stack Tag' --stack-tags bad.stacktags"), "bad.stacktags");
}

static void
test_listing (void)
{
  g_free (gb_symbol_story_save ());
  gb_fixture_put ("store/net.pdb/" STORY_ID "/net.sym", "MODULE windows x86_64 " APP_ID " net.pdb\n");
  assert_has (run (0, "store", "symbols story.etl"), "Module    Samples      %  Symbols\n"
                                                     "lib.dll     1,205  98.37  Loaded\n"
                                                     "net.dll        20   1.63  From another build\n"
                                                     "app.exe         0   0.00  Loaded\n"
                                                     "tool.exe        0   0.00  No PDB named in the trace\n\n"
                                                     "Symbols for 2 of 4 modules.");
  assert_has (run (0, "store", "symbols story.etl --module NET.dll"),
              "/store/net.pdb/" STORY_ID "/net.sym: ");
  assert_has (run (0, "store", "symbols story.etl --format csv"),
              "\nlib.dll,1205,loaded,lib.pdb,01234567-89ab-cdef-0011-223344556677,1\n");
  assert_has (run (0, "store", "symbols story.etl --format json"), "\"state\" : \"mismatched\"");
  assert_has (run (2, "store", "symbols story.etl --module lip.dll"), "the nearest is “lib.dll”");
}

static void
test_network_only_when_asked (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autofree char *path = g_strconcat ("srv*", gb_test_server_get_url (server), NULL);

  g_free (gb_symbol_story_save ());
  g_free (run (0, path, PIVOT "-k Function"));
  assert_has (run (0, path, "symbols story.etl --module lib.dll"), "not asked, as downloads are off");
  assert_text (gb_test_server_take_log (server), "");

  g_free (run (0, path, "symbols story.etl --symbols"));

  g_autofree char *log = gb_test_server_take_log (server);
  g_auto (GStrv) around_requests = g_strsplit (log, "/lib.pdb/" STORY_ID "/lib.pdb\n", -1);

  /* Two module rows share this PDB. */
  g_assert_cmpuint (g_strv_length (around_requests), ==, 2);
  g_free (run (0, path, "symbols story.etl --symbols"));
  assert_text (gb_test_server_take_log (server), "");
  g_free (run (0, path, "symbols story.etl --symbols --retry"));
  assert_has (gb_test_server_take_log (server), "/lib.pdb\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/symbol-cli/options", test_options);
  gb_test_add ("/symbol-cli/stack-tags", test_stack_tags);
  gb_test_add ("/symbol-cli/listing", test_listing);
  gb_test_add ("/symbol-cli/network-only-when-asked", test_network_only_when_asked);
  return gb_test_run ();
}
