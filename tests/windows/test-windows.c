/* What Goldbar does differently on Windows. Wine serves \\server\share from a folder in its prefix, so no
 * case uses the network. Those that need this, or change the system, skip on Windows itself. */
#include "import/source/gb-source-finder.h"
#include "model/base/gb-files.h"
#include "model/base/gb-platform-recording.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-shell.h"
#include "model/base/gb-system.h"
#include "model/profile/gb-references.h"
#include "model/profile/gb-wpa-files.h"
#include "platform/windows/gb-win32.h"
#include "tests/events/gb-binary-writer.h"
#include "tests/symbols/gb-pdb-writer.h"
#include "tests/symbols/gb-test-server.h"

#define SHARE "\\\\server\\share"
#define ACCENTS "Größe né 日本語"
#define PUBLISHERS_KEY L"SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\WINEVT\\Publishers"
#define STYLE_KEY L"Software\\Microsoft\\Windows\\CurrentVersion\\Themes\\Personalize"

/* The files and folders that the test has put outside its own, the newest first. */
static GPtrArray *leftovers;

static void
require_wine (void)
{
  if (g_getenv ("WINEPREFIX") == NULL ||
      GetProcAddress (GetModuleHandleW (L"ntdll.dll"), "wine_get_version") == NULL)
    gb_test_skip_rest ("it needs a private Wine");
}

static void
make_folder_of (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (g_file_test (folder, G_FILE_TEST_IS_DIR))
    return;
  make_folder_of (folder);
  g_assert_cmpint (g_mkdir (folder, 0700), ==, 0);
  g_ptr_array_insert (leftovers, 0, g_steal_pointer (&folder));
}

static void
put_outside (const char *path, GBytes *bytes)
{
  require_wine ();
  make_folder_of (path);
  g_assert_true (
    g_file_set_contents (path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes), NULL));
  g_ptr_array_insert (leftovers, 0, g_strdup (path));
}

static void
put_text_outside (const char *path, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  put_outside (path, bytes);
}

static void
remove_leftover (gpointer path)
{
  g_remove (path);
  g_free (path);
}

static void
put_on_share (const char *name, GBytes *bytes)
{
  require_wine ();

  g_autofree char *served =
    g_strconcat ("Z:", g_getenv ("WINEPREFIX"), "/dosdevices/unc/server/share/", name, NULL);
  g_autofree char *path = g_strconcat (SHARE "\\", name, NULL);

  put_outside (served, bytes);
  /* Or the tests that find nothing there would prove nothing. */
  g_assert_true (g_file_test (path, G_FILE_TEST_IS_REGULAR));
}

static void
put_text_on_share (const char *name, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  put_on_share (name, bytes);
}

/* Returns standard output. The user's folders are the test's. */
static char *
run_cli (const char *const *arguments)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autofree char *local = gb_test_path ("Local");
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) output = NULL;

  g_strv_builder_add (words, g_getenv ("GOLDBAR_CLI"));
  g_strv_builder_addv (words, (const char **) arguments);
  g_subprocess_launcher_unsetenv (launcher, "XDG_CACHE_HOME");
  g_subprocess_launcher_setenv (launcher, "LOCALAPPDATA", local, TRUE);

  g_auto (GStrv) command = g_strv_builder_end (words);
  g_autoptr (GSubprocess) process =
    g_subprocess_launcher_spawnv (launcher, (const char *const *) command, &error);

  g_assert_no_error (error);
  g_assert_true (g_subprocess_communicate (process, NULL, NULL, &output, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_exit_status (process), ==, 0);
  return g_strndup (g_bytes_get_data (output, NULL), g_bytes_get_size (output));
}

#define RUN_CLI(...) run_cli ((const char *const[]){ __VA_ARGS__, NULL })

static GBytes *
make_trace (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_fixture_add_sample (writer, AT (1), 100, 101, FRAMES (APP + 0x10));
  g_free (gb_fixture_save (writer, "made.etl"));
  return gb_fixture_read ("made.etl");
}

static void
assert_opens (const char *path)
{
  static const char sql[] = "SELECT count(*) AS n, '" ACCENTS "' AS t FROM cpu_usage_sampled";
  assert_text (RUN_CLI ("sql", path, sql, "--format", "csv"), "n,t\n1," ACCENTS "\n");
}

static void
test_paths_and_output (void)
{
  g_autoptr (GBytes) trace = make_trace ();
  g_autofree char *accented = gb_test_path (ACCENTS "\\" ACCENTS ".etl");
  g_autofree char *part = g_strnfill (120, 'x');
  g_autofree char *deep_name = g_strjoin ("\\", part, part, part, "trace.etl", NULL);
  g_autofree char *deep = gb_test_path (deep_name);
  g_autofree char *stores = gb_test_path ("Local\\goldbar\\stores");

  gb_fixture_put_bytes (ACCENTS "\\" ACCENTS ".etl", trace);
  assert_opens (accented);
  g_assert_true (g_file_test (stores, G_FILE_TEST_IS_DIR));
  put_on_share ("trace.etl", trace);
  assert_opens (SHARE "\\trace.etl");
  gb_fixture_put_bytes (deep_name, trace);
  assert_opens (deep);
  /* The C library cannot remove such a folder. */
  g_unlink (deep);
  *strrchr (deep, '\\') = '\0';

  g_autofree wchar_t *folder = gb_win32_widen_path (deep);

  g_assert_true (RemoveDirectoryW (folder));
  *wcsrchr (folder, L'\\') = L'\0';
  g_assert_true (RemoveDirectoryW (folder));
}

/* The server has a second process read the trace. The path lacks its drive, as an assistant's may. */
static void
test_assistant (void)
{
  g_autofree char *path = g_strdelimit (gb_fixture_save_story (), "\\", '/');
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GSubprocess) server =
    g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                      g_getenv ("GOLDBAR_CLI"), "mcp", folder, NULL);
  GOutputStream *requests = g_subprocess_get_stdin_pipe (server);
  g_autoptr (GDataInputStream) replies = g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  g_autofree char *lines = g_strdup_printf (
    "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-06-18'}}\n"
    "{'jsonrpc':'2.0','id':2,'method':'tools/call','params':{'name':'pivot','arguments':{'trace':'%s',"
    "'table':'CPU Usage (Sampled)','keys':['Process']}}}\n",
    path + 2);

  g_output_stream_write_all (requests, g_strdelimit (lines, "'", '"'), strlen (lines), NULL, NULL, NULL);
  assert_has (g_data_input_stream_read_line (replies, NULL, NULL, NULL), "serverInfo");
  assert_has (g_data_input_stream_read_line (replies, NULL, NULL, NULL), "app.exe (100)");
  g_output_stream_close (requests, NULL, NULL);
  g_assert_true (g_subprocess_wait_check (server, NULL, NULL));
}

static void
run_typed (const char *line)
{
  g_autoptr (GbChild) child = gb_child_new ((const char *const[]){ "cmd", NULL }, line, NULL);
  guint32 status;

  g_assert_true (gb_child_run (child, NULL));
  while (!gb_child_has_ended (child, &status))
    g_usleep (10000);
  g_assert_cmpuint (status, ==, 0);
}

static void
test_typed_command (void)
{
  g_autofree char *path = gb_test_path ("ran.txt");
  g_autofree char *line = g_strdup_printf ("cmd.exe /c echo hi>\"%s\"", path);
  gsize size;

  run_typed (line);
  assert_text (gb_files_read (path, &size, NULL), "hi\r\n");
}

/* A word goes through Command Prompt and the C runtime, and comes back as the value of a query. */
static void
assert_survives_prompt (const char *trace, const char *word)
{
  g_autofree char *program = g_strdelimit (g_strdup (g_getenv ("GOLDBAR_CLI")), "/", '\\');
  g_autofree char *output = gb_test_path ("out.csv");
  g_autofree char *sql = g_strdup_printf ("SELECT '%s' AS t", word);
  g_autofree char *quoted = gb_shell_quote (sql);
  g_autofree char *line = g_strdup_printf ("cmd.exe /s /c \"\"%s\" sql \"%s\" %s --format csv >\"%s\"\"",
                                           program, trace, quoted, output);
  g_autofree char *expected = RUN_CLI ("sql", trace, sql, "--format", "csv");
  gsize size;

  run_typed (line);
  assert_text (gb_files_read (output, &size, NULL), expected);
}

static void
test_quoting (void)
{
  g_autofree char *trace = gb_fixture_save_story ();
  g_autofree char *demo = gb_test_path ("demo.etl");

  assert_text (gb_shell_quote ("C:\\a b\\"), "\"C:\\a b\\\\\"");
  assert_text (gb_shell_quote ("a\r\nb"), "\"a  b\"");
  assert_text (gb_shell_quote ("\"&%OS%"), "^\"\\^\"^&%^OS%^\"");
  /* Wine replaces variables again after it has removed the carets, so these hold none. */
  assert_survives_prompt (trace, "a & b ^ (c) | d > e");
  assert_survives_prompt (trace, "[Process]:=\"a.exe (1)\" \" & echo b ^ 5% \\\" | c");
  assert_has (RUN_CLI ("pivot", "--help"), "--table \"CPU Usage (Sampled)\"");
  g_free (RUN_CLI ("demo", demo));
  assert_has (RUN_CLI ("report", demo, "--format", "json"), " --table \\\"");
}

static void
test_wildcards (void)
{
  g_autoptr (GBytes) trace = make_trace ();
  g_autofree char *one = gb_test_path ("r?c\\A*.ETL");
  g_autofree char *both = gb_test_path ("rec\\*.etl");
  g_autofree char *none = gb_test_path ("rec\\*.pml");
  g_auto (GStrv) no_paths = gb_shell_expand (none);

  gb_fixture_put_bytes ("rec\\a.etl", trace);
  gb_fixture_put_bytes ("rec\\b.etl", trace);
  assert_opens (one);
  assert_text (
    RUN_CLI ("sql", "--each", both, "SELECT count(*) AS n FROM cpu_usage_sampled", "--format", "csv"),
    "n\n2\n");
  g_assert_null (no_paths[0]);
}

static void
test_open_files (void)
{
  g_autofree char *path = gb_test_write ("a.txt", "old", -1);
  g_autofree char *moved = gb_test_path ("b.txt");
  g_autoptr (GbFile) old = gb_file_open (path, NULL);
  g_autoptr (GbFile) rival = gb_file_open (path, NULL);
  char text[4] = "";
  gsize size;

  g_assert_true (gb_file_try_lock (old));
  g_assert_false (gb_file_try_lock (rival));
  g_assert_true (gb_files_replace (path, "new\n", 4, NULL));
  assert_text (gb_files_read (path, &size, NULL), "new\n");
  g_assert_true (gb_file_read (rival, 0, text, 3, NULL));
  g_assert_cmpstr (text, ==, "old");

  g_autoptr (GbFile) new = gb_file_open (path, NULL);

  g_assert_cmpint (gb_system_rename (path, moved), ==, 0);
  g_assert_cmpint (g_unlink (moved), ==, 0);
  g_clear_pointer (&old, gb_file_close);
  g_clear_pointer (&rival, gb_file_close);
  g_clear_pointer (&new, gb_file_close);
  assert_text (gb_fixture_list_folder (""), "");
}

static void
test_trace_changes_while_open (void)
{
  g_autofree char *path = gb_fixture_save_story ();
  g_autoptr (GbTrace) first = gb_fixture_open_path (path);
  g_autoptr (GBytes) other = make_trace ();

  g_assert_true (gb_files_replace (path, g_bytes_get_data (other, NULL), g_bytes_get_size (other), NULL));

  g_autoptr (GbTrace) second = gb_fixture_open_path (path);

  assert_counts (second, "Process", "app.exe (100) = 1\n");
  assert_has (gb_fixture_count (first, "Process"), "app.exe (100) = 600\n");
}

static const char *const ways_to_share[] = {
  "\\\\server\\share\\",
  "//server/share/",
  "\\/server/share\\",
  "/\\server\\share\\",
  "\\\\?\\UNC\\server\\share\\",
  "\\\\.\\UNC\\server\\share\\",
  "\\??\\UNC\\server\\share\\",
  "/?\?/UNC/server/share/",
  "\\??\\\\\\server\\share\\",
  "\\\\?\\GLOBALROOT\\Device\\Mup\\server\\share\\",
  "\\Device\\Mup\\server\\share\\",
  "\\Device\\LanmanRedirector\\server\\share\\",
};

static void
test_what_is_local (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (ways_to_share); i++)
    {
      g_autofree char *path = g_strconcat (ways_to_share[i], "a.dll", NULL);

      g_assert_true (gb_system_would_contact_share (path, NULL));
      g_assert_true (gb_system_would_contact_share (path, "\\\\server\\other\\profiles"));
      g_assert_true (gb_system_would_contact_share (path, "\\\\?\\UNC\\other\\share"));
      g_assert_null (gb_system_locate_recorded (path));
    }
  g_assert_false (gb_system_would_contact_share (SHARE "\\a", "\\\\SERVER\\Share\\profiles"));
  g_assert_false (gb_system_would_contact_share ("C:\\no\\such\\file", NULL));
  assert_text (gb_system_complete_path ("/a/../b", "D:\\work"), "D:\\b");
  assert_text (gb_system_complete_path ("b", "D:\\work"), "D:\\work\\b");
  assert_text (gb_system_complete_path (SHARE "\\b", "D:\\work"), SHARE "\\b");
  /* A letter that is no local drive may be a share that is connected on demand. */
  require_wine ();
  g_assert_true (gb_system_would_contact_share ("N:\\a", NULL));
  assert_text (gb_system_locate_recorded ("\\Device\\HarddiskVolume77\\Apps\\a.dll"), "C:\\Apps\\a.dll");
  assert_text (gb_system_locate_recorded ("\\SystemRoot\\a.sys"), "C:\\windows\\a.sys");
  assert_text (gb_system_locate_recorded ("\\??\\C:\\a.sys"), "C:\\a.sys");
  assert_text (gb_system_locate_recorded ("\\Apps\\..\\..\\a.dll"), "C:\\a.dll");
}

/* The tags that a profile with these attributes of a reference leads to, or "". */
static char *
find_tags (const char *profile_path, const char *attribute, const char *value)
{
  g_autofree char *xml = g_markup_printf_escaped (
    "<WpaProfileContainer xmlns:" GB_XML_PREFIX "='" GB_XML_NAMESPACE
    "' Version='2'><Content><Sessions><Session><FileReferences>"
    "<FileReference %s='x' %s='%s' "
    "ServiceMoniker='StackFrameTag'/></FileReferences></Session></Sessions></Content>"
    "</WpaProfileContainer>",
    g_str_equal (attribute, "FileName") ? "Other" : "FileName", attribute, value);

  g_assert_true (g_file_set_contents (profile_path, xml, -1, NULL));

  g_autoptr (GbProfile) profile = gb_profile_load (profile_path, NULL);
  g_auto (GStrv) paths = gb_profile_list_files (profile, GB_REFERENCE_STACK_TAGS, NULL);

  return g_strjoinv (";", paths);
}

static void
test_profile_references (void)
{
  g_autofree char *profile = gb_test_path ("a.wpaProfile");
  g_autofree char *local = gb_test_write ("elsewhere\\own.stacktags", "", 0);
  g_autofree char *local_address = g_filename_to_uri (local, NULL, NULL);

  assert_text (find_tags (profile, "FileName", local), local);
  assert_text (find_tags (profile, GB_XML_PREFIX ":Found", local_address), local);
  put_text_on_share ("tags/a.stacktags", "");
  for (gsize i = 0; i < G_N_ELEMENTS (ways_to_share); i++)
    {
      g_autofree char *path = g_strconcat (ways_to_share[i], "tags\\a.stacktags", NULL);
      g_autofree char *escaped = g_uri_escape_string (path, "/", FALSE);
      g_autofree char *address = g_strconcat ("file://", *escaped == '/' ? "" : "/", escaped, NULL);

      assert_text (find_tags (profile, "FileName", path), "");
      assert_text (find_tags (profile, GB_XML_PREFIX ":Found", address), "");
    }
  /* The user has opened this share. */
  assert_text (find_tags (SHARE "\\a.wpaProfile", "FileName", SHARE "\\tags\\a.stacktags"),
               SHARE "\\tags\\a.stacktags");
  g_unlink (SHARE "\\a.wpaProfile");
}

static gboolean
finds_source (const char *path)
{
  g_autoptr (GbModuleSymbols) symbols = gb_module_symbols_new (0);
  g_autoptr (GbSourceFinder) finder = gb_source_finder_new (NULL, symbols, 0, FALSE, NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  GbSourceFile file = { path, lines };

  gb_source_finder_load (finder, &file);
  g_free (file.found);
  g_free (file.note);
  return lines->len > 0;
}

static gboolean
finds_binary (const char *path)
{
  const GbSymbolIdentity identity = { "shop.dll", .image_path = path };
  GbSymbolResolver *finder = gb_symbol_finder_new (&(GbSymbolOptions){ 0 });
  g_autoptr (GPtrArray) attempts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GbPe) binary = gb_symbol_finder_find_binary (finder, &identity, NULL, attempts, NULL);

  finder->free (finder);
  return binary != NULL;
}

static void
search_pdb (const char *recorded_path, GbSymbolOptions options, GbSymbolState state)
{
  g_free (gb_fixture_search (options, gb_fixture_identify (recorded_path, APP_ID), state));
}

static void
assert_found_under (const char *folder, gboolean is_found)
{
  g_autofree char *source = g_strconcat (folder, "main.c", NULL);
  g_autofree char *binary = g_strconcat (folder, "shop.dll", NULL);
  g_autofree char *pdb = g_strconcat (folder, "app.pdb", NULL);

  g_assert_cmpint (finds_source (source), ==, is_found);
  g_assert_cmpint (finds_binary (binary), ==, is_found);
  search_pdb (pdb, (GbSymbolOptions){ 0 }, is_found ? GB_SYMBOLS_LOADED : GB_SYMBOLS_NOT_FOUND);
}

static void
test_recorded_paths (void)
{
  g_autoptr (GBytes) binary = gb_schema_binary_make ((GbBinaryRecipe){ TRUE });
  g_autoptr (GBytes) pdb = gb_pdb_make ((GbPdbRecipe){ 0 });
  g_autofree char *folder = gb_test_path ("built\\");
  g_autofree char *on_volume = g_strconcat ("\\Device\\HarddiskVolume77", folder + 2, "shop.dll", NULL);

  gb_fixture_put ("built\\main.c", "int x;");
  gb_fixture_put_bytes ("built\\shop.dll", binary);
  gb_fixture_put_bytes ("built\\app.pdb", pdb);
  assert_found_under (folder, TRUE);
  put_text_on_share ("main.c", "int x;");
  put_on_share ("shop.dll", binary);
  put_on_share ("app.pdb", pdb);
  g_assert_true (finds_binary (on_volume));
  for (gsize i = 0; i < G_N_ELEMENTS (ways_to_share); i++)
    assert_found_under (ways_to_share[i], FALSE);
  /* Here the user asks for it. */
  search_pdb ("app.pdb", (GbSymbolOptions){ SHARE }, GB_SYMBOLS_LOADED);
}

static void
test_pointers (void)
{
  g_autoptr (GBytes) pdb = gb_pdb_make ((GbPdbRecipe){ 0 });
  g_autoptr (GBytes) pointer =
    g_bytes_new_static ("PATH:" SHARE "\\app.pdb", strlen ("PATH:" SHARE "\\app.pdb"));

  put_on_share ("app.pdb", pdb);

  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autofree char *web = g_strconcat ("srv*~\\cache*", gb_test_server_get_url (server), NULL);

  gb_test_server_route (server, "/app.pdb/" APP_ID "/file.ptr", "200 OK", pointer, 0);
  assert_has (
    gb_fixture_search ((GbSymbolOptions){ web, .use_network = TRUE }, APP_PDB, GB_SYMBOLS_NOT_FOUND),
    "which is not a path on this machine");
  gb_fixture_put_bytes ("app.pdb\\" APP_ID "\\file.ptr", pointer);
  search_pdb ("app.pdb", (GbSymbolOptions){ 0 }, GB_SYMBOLS_NOT_FOUND);
  gb_fixture_put_bytes ("store\\app.pdb\\" APP_ID "\\file.ptr", pointer);
  search_pdb ("app.pdb", (GbSymbolOptions){ "~\\store" }, GB_SYMBOLS_LOADED);
}

static void
test_symbols_of_wpa (void)
{
  g_autoptr (GBytes) pdb = gb_pdb_make ((GbPdbRecipe){ 0 });

  put_text_outside ("C:\\Symbols\\pingme.txt", "");

  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autofree char *web = g_strconcat ("srv*", gb_test_server_get_url (server), NULL);

  make_folder_of ("C:\\Symbols\\" APP_STORE_PATH);
  g_ptr_array_insert (leftovers, 0, g_strdup ("C:\\Symbols\\" APP_STORE_PATH));
  gb_test_server_route (server, "/" APP_STORE_PATH, "200 OK", pdb, 0);
  search_pdb ("app.pdb", (GbSymbolOptions){ web, .use_network = TRUE }, GB_SYMBOLS_LOADED);
  g_assert_true (g_file_test ("C:\\Symbols\\" APP_STORE_PATH, G_FILE_TEST_IS_REGULAR));
  search_pdb ("app.pdb", (GbSymbolOptions){ 0 }, GB_SYMBOLS_LOADED);
  g_ptr_array_set_size (leftovers, 0);
}

static void
assert_order_message (const char *expected)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  gb_schema_binary_emit_order (log->session);
  gb_event_log_read_session (log);
  gb_event_log_decode (log, 0);
  g_assert_cmpstr (log->decoded.message, ==, expected);
}

static void
test_system_schemas (void)
{
  static const wchar_t registered[] = L"%SystemRoot%\\system32\\shop.dll";
  g_autoptr (GBytes) binary = gb_schema_binary_make ((GbBinaryRecipe){ TRUE, "From System32" });

  put_outside ("C:\\windows\\system32\\shop.dll", binary);
  RegDeleteTreeW (HKEY_LOCAL_MACHINE, PUBLISHERS_KEY);
  assert_order_message ("From System32");
  RegSetKeyValueW (HKEY_LOCAL_MACHINE, PUBLISHERS_KEY L"\\{" PROVIDER "}", L"ResourceFileName", REG_EXPAND_SZ,
                   registered, sizeof registered);
  assert_order_message ("From System32");
  /* This leaves the empty register that with-wine made. */
  RegDeleteKeyW (HKEY_LOCAL_MACHINE, PUBLISHERS_KEY L"\\{" PROVIDER "}");
  assert_order_message (NULL);
  g_ptr_array_set_size (leftovers, 0);
}

static char *
list_wpa_files (const char *suffix)
{
  g_auto (GStrv) paths = gb_wpa_list_files (suffix);

  return g_strjoinv (";", paths);
}

static void
test_files_of_wpa (void)
{
  static const char tags[] =
    "C:\\Program Files (x86)\\Windows Kits\\10\\Windows Performance Toolkit\\Catalog\\default.stacktags";
  g_autofree char *presets = g_build_filename (g_get_user_special_dir (G_USER_DIRECTORY_DOCUMENTS),
                                               "WPA Files", "MyPresets.wpaPresets", NULL);

  put_text_outside (tags, "");
  put_text_outside (presets, "");
  assert_text (list_wpa_files (".stacktags"), tags);
  assert_text (list_wpa_files (".wpaPresets"), presets);
  g_ptr_array_set_size (leftovers, 0);
  assert_text (list_wpa_files (".stacktags"), "");
}

static gboolean
note_call (gpointer is_called)
{
  *(gboolean *) is_called = TRUE;
  return G_SOURCE_REMOVE;
}

static void
set_light (DWORD is_light)
{
  g_assert_cmpint (RegSetKeyValueW (HKEY_CURRENT_USER, STYLE_KEY, L"AppsUseLightTheme", REG_DWORD, &is_light,
                                    sizeof is_light),
                   ==, ERROR_SUCCESS);
}

static void
test_dark_style (void)
{
  static gboolean is_called;

  require_wine ();
  set_light (FALSE);
  g_assert_true (gb_system_prefers_dark ());
  gb_system_watch_style (note_call, &is_called);
  /* The watch begins in a thread of its own. */
  for (DWORD is_light = TRUE; !is_called; is_light = !is_light)
    {
      set_light (is_light);
      g_usleep (10000);
      g_main_context_iteration (NULL, FALSE);
    }
  set_light (TRUE);
  g_assert_false (gb_system_prefers_dark ());
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  leftovers = g_ptr_array_new_with_free_func (remove_leftover);
  gb_test_add ("/windows/paths-and-output", test_paths_and_output);
  gb_test_add ("/windows/assistant", test_assistant);
  gb_test_add ("/windows/typed-command", test_typed_command);
  gb_test_add ("/windows/wildcards", test_wildcards);
  gb_test_add ("/windows/quoting", test_quoting);
  gb_test_add ("/windows/open-files", test_open_files);
  gb_test_add ("/windows/trace-changes-while-open", test_trace_changes_while_open);
  gb_test_add ("/windows/shares/what-is-local", test_what_is_local);
  gb_test_add ("/windows/shares/profile-references", test_profile_references);
  gb_test_add ("/windows/shares/recorded-paths", test_recorded_paths);
  gb_test_add ("/windows/shares/pointers", test_pointers);
  gb_test_add ("/windows/symbols-of-wpa", test_symbols_of_wpa);
  gb_test_add ("/windows/system-schemas", test_system_schemas);
  gb_test_add ("/windows/files-of-wpa", test_files_of_wpa);
  gb_test_add ("/windows/dark-style", test_dark_style);

  const int status = gb_test_run ();

  g_ptr_array_unref (leftovers);
  return status;
}
