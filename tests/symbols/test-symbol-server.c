/* Downloads, from servers of our own on loopback. */
#include <utime.h>

#include "tests/symbols/gb-archive-writer.h"
#include "tests/symbols/gb-pdb-writer.h"
#include "tests/symbols/gb-test-server.h"

#define GOOD ((GbPdbRecipe){ 0 })
#define VERSION "/s/app.pdb/" APP_ID
#define TARGET VERSION "/app.pdb"
#define LOWER_ID "0123456789abcdef00112233445566771a"
#define LOWER_VERSION "/s/app.pdb/" LOWER_ID
#define ALL_TARGETS                                                                                          \
  TARGET "\n" VERSION "/app.pd_\n" VERSION "/file.ptr\n" LOWER_VERSION "/app.pdb\n" LOWER_VERSION "/app.pd_" \
         "\n"
#define ONLINE ((GbSymbolOptions){ .use_network = TRUE })
#define N_THREADS 6

static char *
search (GbTestServer *server, GbSymbolOptions options, GbSymbolState state)
{
  g_autofree char *symbol_path = g_strconcat ("srv*~/store*", gb_test_server_get_url (server), "/s/", NULL);

  options.symbol_path = symbol_path;
  return gb_fixture_search (options, APP_PDB, state);
}

static void
serve_pdb (GbTestServer *server, const char *target)
{
  g_autoptr (GBytes) pdb = gb_pdb_make (GOOD);

  gb_test_server_route (server, target, "200 OK", pdb, 0);
}

/* With the default store as its cache. */
static GbSymbolResolver *
new_finder (GbTestServer *server, guint timeout_s)
{
  g_autofree char *symbol_path = g_strconcat ("srv*", gb_test_server_get_url (server), "/s", NULL);

  return gb_symbol_finder_new (
    &(GbSymbolOptions){ symbol_path, .use_network = TRUE, .timeout_s = timeout_s });
}

static void
test_download (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();

  serve_pdb (server, TARGET);
  assert_has (search (server, (GbSymbolOptions){ 0 }, GB_SYMBOLS_NOT_FOUND), "downloads are off");
  assert_text (gb_test_server_take_log (server), "");

  assert_has (search (server, ONLINE, GB_SYMBOLS_LOADED), TARGET ": loaded");
  assert_text (gb_fixture_list_folder ("store"), APP_STORE_PATH "\n");
  assert_has (search (server, ONLINE, GB_SYMBOLS_LOADED), "~/store/" APP_STORE_PATH ": loaded");
  assert_text (gb_test_server_take_log (server), TARGET "\n");
}

static void
test_damaged_copy_is_replaced (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();

  serve_pdb (server, TARGET);
  gb_fixture_put ("store/" APP_STORE_PATH, "");
  assert_has (search (server, ONLINE, GB_SYMBOLS_LOADED), "not a symbol file");
  assert_has (search (server, ONLINE, GB_SYMBOLS_LOADED), "~/store/" APP_STORE_PATH ": loaded");
}

static void
test_redirects (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();

  gb_test_server_route (server, TARGET, "302 Found\r\nLocation: " TARGET, NULL, 0);
  assert_has (search (server, ONLINE, GB_SYMBOLS_NOT_FOUND), "redirects");
  gb_test_server_route (server, TARGET, "302 Found\r\nLocation: /blob?id=1", NULL, 0);
  serve_pdb (server, "/blob?id=1");
  assert_has (search (server, ONLINE, GB_SYMBOLS_LOADED), TARGET ": loaded");
}

static void
test_compressed (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autoptr (GBytes) pdb = gb_pdb_make (GOOD);
  g_autoptr (GBytes) cab = gb_archive_make_cab ("app.pdb", pdb);

  gb_test_server_route (server, TARGET, "403 Forbidden", NULL, 0);
  gb_test_server_route (server, VERSION "/app.pd_", "200 OK", cab, 0);
  assert_has (search (server, ONLINE, GB_SYMBOLS_LOADED), "app.pd_: loaded");
  assert_text (gb_fixture_list_folder ("store"), APP_STORE_PATH "\n");

  g_autoptr (GBytes) stored = gb_fixture_read ("store/" APP_STORE_PATH);

  g_assert_true (g_bytes_equal (stored, pdb));
}

static void
test_pointer (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autofree char *path = gb_test_path ("share/app.pdb");
  g_autofree char *line = g_strconcat ("PATH:", path, NULL);
  g_autoptr (GBytes) pointer = g_bytes_new (line, strlen (line));

  gb_pdb_write ("share/app.pdb", GOOD);
  gb_test_server_route (server, VERSION "/file.ptr", "200 OK", pointer, 0);
  assert_has (search (server, ONLINE, GB_SYMBOLS_LOADED), "~/share/app.pdb: loaded");
  assert_text (gb_fixture_list_folder ("store"), APP_STORE_PATH "\n");
}

static void
assert_refused (const char *head, GBytes *body, gsize n_withheld, GbSymbolState state, const char *reason)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();

  gb_test_server_route (server, TARGET, head, body, n_withheld);
  assert_has (search (server, ONLINE, state), reason);
  assert_text (gb_fixture_list_folder ("store"), "");
  assert_text (gb_fixture_list_folder ("cache"), "");
}

static void
test_refusals (void)
{
  static const char html[] = "\r\n<!DOCTYPE html><title>Sign in</title>";
  g_autoptr (GBytes) page = g_bytes_new_static (html, strlen (html));
  g_autoptr (GBytes) old = gb_pdb_make ((GbPdbRecipe){ .age = 2 });
  g_autoptr (GBytes) old_cab = gb_archive_make_cab ("app.pdb", old);
  g_autoptr (GBytes) good = gb_pdb_make (GOOD);
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (good, 0, 2000);

  assert_refused ("200 OK", old, 0, GB_SYMBOLS_MISMATCHED, "app.pdb: wrong age");
  assert_refused ("200 OK", old_cab, 0, GB_SYMBOLS_MISMATCHED, "app.pdb: wrong age");
  assert_refused ("200 OK", cut, 0, GB_SYMBOLS_DAMAGED, "app.pdb: cut off: it has");
  assert_refused ("200 OK", good, 100, GB_SYMBOLS_DAMAGED, "app.pdb: cut off: the connection closed");
  assert_refused ("200 OK", page, 0, GB_SYMBOLS_DAMAGED, "app.pdb: a web page");
  assert_refused ("401 Sign In", page, 0, GB_SYMBOLS_NOT_FOUND, "the server answered 401");
  /* Wine takes this address for a path on the same server. */
  if (G_DIR_SEPARATOR == '/')
    assert_refused ("302 Found\r\nLocation: file:///absent/app.pdb", NULL, 0, GB_SYMBOLS_NOT_FOUND,
                    "Protocol");
}

static void
test_retries (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();

  serve_pdb (server, TARGET);
  gb_test_server_fail_next (server, 4, "500 Oops");
  assert_has (search (server, ONLINE, GB_SYMBOLS_NOT_FOUND), "the server answered 500");
  assert_text (gb_test_server_take_log (server), TARGET "\n" TARGET "\n" TARGET "\n" TARGET "\n");

  const gint64 start_us = g_get_monotonic_time ();

  /* That was no miss, so it is asked again. */
  gb_test_server_fail_next (server, 1, "429 Slow Down\r\nRetry-After: 1");
  assert_has (search (server, ONLINE, GB_SYMBOLS_LOADED), TARGET ": loaded");
  g_assert_cmpint (g_get_monotonic_time () - start_us, >=, G_USEC_PER_SEC);
  assert_text (gb_test_server_take_log (server), TARGET "\n" TARGET "\n");
}

static void
test_long_retry_after (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  GbSymbolResolver *finder = new_finder (server, 0);
  const GbSymbolIdentity identity = APP_PDB;

  gb_test_server_fail_next (server, 9, "503 Busy\r\nRetry-After: Thu, 01 Jan 2099 00:00:00 GMT");
  for (int round = 0; round < 2; round++)
    {
      g_autoptr (GbModuleSymbols) symbols = finder->resolve (finder, &identity, OFFSETS (1), NULL);

      assert_has (gb_fixture_describe_attempts (symbols), round == 0 ? "answered 503" : "it was busy");
    }
  finder->free (finder);
  assert_text (gb_test_server_take_log (server), TARGET "\n");
}

static void
test_lower_case (void)
{
  static const char *const targets[][2] = { { "App.PDB", LOWER_VERSION "/app.pdb" },
                                            { "Lib.pdb", "/s/lib.pdb/" APP_ID "/lib.pdb" } };
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autofree char *symbol_path = g_strconcat ("srv*", gb_test_server_get_url (server), "/s", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    {
      serve_pdb (server, targets[i][1]);
      assert_has (gb_fixture_search ((GbSymbolOptions){ symbol_path, .use_network = TRUE },
                                     gb_fixture_identify (targets[i][0], APP_ID), GB_SYMBOLS_LOADED),
                  targets[i][1]);
    }
}

static void
test_misses_are_remembered (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();

  assert_has (search (server, ONLINE, GB_SYMBOLS_NOT_FOUND), TARGET ": not found");
  assert_has (search (server, ONLINE, GB_SYMBOLS_NOT_FOUND), "a short while ago");
  assert_text (gb_test_server_take_log (server), ALL_TARGETS);
  g_free (
    search (server, (GbSymbolOptions){ .use_network = TRUE, .retry_misses = TRUE }, GB_SYMBOLS_NOT_FOUND));
  assert_text (gb_test_server_take_log (server), ALL_TARGETS);

  g_autofree char *folder = gb_test_path ("cache/goldbar/symbol-misses");
  g_autofree char *name = g_strchomp (gb_fixture_list_folder ("cache/goldbar/symbol-misses"));
  g_autofree char *miss = g_build_filename (folder, name, NULL);

  g_assert_cmpint (g_utime (miss, &(struct utimbuf){ 1, 1 }), ==, 0);
  serve_pdb (server, TARGET);
  g_free (search (server, ONLINE, GB_SYMBOLS_LOADED));
}

static void
test_odd_name (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autofree char *symbol_path = g_strconcat (gb_test_server_get_url (server), "/s?token=1", NULL);

  serve_pdb (server, "/s/%252e%252e%20%23.pdb/" APP_ID "/%252e%252e%20%23.pdb?token=1");
  g_free (gb_fixture_search ((GbSymbolOptions){ symbol_path, .use_network = TRUE },
                             gb_fixture_identify ("%2e%2e #.pdb", APP_ID), GB_SYMBOLS_LOADED));
}

static void
test_proxy (void)
{
  if (G_DIR_SEPARATOR != '/')
    gb_test_skip_rest ("Windows has its own settings of proxies");
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autoptr (GbTestServer) proxy = gb_test_server_new ();
  g_autofree char *target = g_strconcat (gb_test_server_get_url (server), TARGET, NULL);

  serve_pdb (proxy, target);
  g_setenv ("http_proxy", gb_test_server_get_url (proxy), TRUE);
  g_setenv ("no_proxy", "localhost, 127.0.0.1", TRUE);
  g_free (search (server, ONLINE, GB_SYMBOLS_NOT_FOUND));
  assert_text (gb_test_server_take_log (server), ALL_TARGETS);

  g_unsetenv ("no_proxy");
  g_free (search (server, (GbSymbolOptions){ .use_network = TRUE, .retry_misses = TRUE }, GB_SYMBOLS_LOADED));
  assert_text (gb_test_server_take_log (server), "");
  g_unsetenv ("http_proxy");
}

static void
test_silent_server (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  GbSymbolResolver *finder = new_finder (server, 1);
  const GbSymbolIdentity identity = APP_PDB;

  gb_test_server_route (server, TARGET, NULL, NULL, 0);
  for (int round = 0; round < 2; round++)
    {
      g_autoptr (GbModuleSymbols) symbols = finder->resolve (finder, &identity, OFFSETS (1), NULL);

      assert_has (gb_fixture_describe_attempts (symbols),
                  round == 0 ? "timed out" : "a moment ago (timed out");
    }
  finder->free (finder);
}

static void
test_cancel (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  GbSymbolResolver *finder = new_finder (server, 0);
  const GbSymbolIdentity identity = APP_PDB;

  gb_test_server_route (server, TARGET, NULL, NULL, 0);
  gb_test_server_cancel_on_request (server, cancellable);
  g_assert_null (finder->resolve (finder, &identity, OFFSETS (1), cancellable));
  assert_text (gb_fixture_list_folder ("cache"), "goldbar/symbols\n");
  /* Wine keeps the cancelled connection open, and this server takes one at a time. */
  if (G_DIR_SEPARATOR != '/')
    {
      finder->free (finder);
      return;
    }
  serve_pdb (server, TARGET);

  g_autoptr (GbModuleSymbols) symbols = finder->resolve (finder, &identity, OFFSETS (1), NULL);

  g_assert_cmpint (symbols->state, ==, GB_SYMBOLS_LOADED);
  finder->free (finder);
}

static gpointer
resolve_on_thread (gpointer data)
{
  GbSymbolResolver *finder = data;
  const GbSymbolIdentity identity = APP_PDB;

  return finder->resolve (finder, &identity, OFFSETS (0x1004), NULL);
}

static void
test_threads (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  GbSymbolResolver *finder = new_finder (server, 0);
  GThread *threads[N_THREADS];

  serve_pdb (server, TARGET);
  for (gsize i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("resolver", resolve_on_thread, finder);
  for (gsize i = 0; i < N_THREADS; i++)
    {
      g_autoptr (GbModuleSymbols) symbols = g_thread_join (threads[i]);

      g_assert_cmpstr (symbols->symbols[0].function, ==, "App::run");
    }
  finder->free (finder);
  assert_text (gb_fixture_list_folder ("cache/goldbar/symbols"), APP_STORE_PATH "\n");
}

int
main (int argc, char **argv)
{
  static const char *const proxy_variables[] = { "http_proxy", "https_proxy", "all_proxy", "no_proxy",
                                                 "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY" };

  /* No request may go to the machine's own proxy. */
  for (gsize i = 0; i < G_N_ELEMENTS (proxy_variables); i++)
    g_unsetenv (proxy_variables[i]);
  g_setenv ("GIO_USE_PROXY_RESOLVER", "dummy", TRUE);
  gb_test_init (&argc, &argv);
  gb_test_add ("/symbol-server/download", test_download);
  gb_test_add ("/symbol-server/damaged-copy-is-replaced", test_damaged_copy_is_replaced);
  gb_test_add ("/symbol-server/redirects", test_redirects);
  gb_test_add ("/symbol-server/compressed", test_compressed);
  gb_test_add ("/symbol-server/pointer", test_pointer);
  gb_test_add ("/symbol-server/refusals", test_refusals);
  gb_test_add ("/symbol-server/retries", test_retries);
  gb_test_add ("/symbol-server/long-retry-after", test_long_retry_after);
  gb_test_add ("/symbol-server/lower-case", test_lower_case);
  gb_test_add ("/symbol-server/misses-are-remembered", test_misses_are_remembered);
  gb_test_add ("/symbol-server/odd-name", test_odd_name);
  gb_test_add ("/symbol-server/proxy", test_proxy);
  gb_test_add ("/symbol-server/silent-server", test_silent_server);
  gb_test_add ("/symbol-server/cancel", test_cancel);
  gb_test_add ("/symbol-server/threads", test_threads);
  return gb_test_run ();
}
