#include "model/trace/gb-tagger.h"
#include "tests/symbols/gb-symbol-fixture.h"

#define ONE_TAG(attributes) "<Tag>\n<Tag Name='T' " attributes "><Entrypoint Module='a'/></Tag></Tag>"

static const char story[] =
  "<Tag Name=''>"
  " <Tag Name='Net' Priority='0'><Entrypoint Module='Net?.dll'/>"
  "  <Tag Name='TLS' Priority='1'><Entrypoint Module='net1.dll' Method='Tls::*'/></Tag></Tag>"
  " <Tag Name='Disk'><Entrypoint Module='disk' Method='*'/></Tag>"
  " <Tag Name='Idle' Priority='-1'><Entrypoint Module='*' Method='wait'/></Tag>"
  " <HintTag Name='RPC' HintOperator='Callee' OnlyShowModule='false'><Entrypoint Module='rpc'/></HintTag>"
  " <Tag Name='Heap' HintOperator='Caller'><Entrypoint Module='heap'/></Tag>"
  "</Tag>";

static void
add (GbStackTags *tags, const char *text)
{
  g_autoptr (GError) error = NULL;

  gb_stack_tags_add_data (tags, text, strlen (text), &error);
  g_assert_no_error (error);
}

/* @stack is "module!function module ...", the root first. Gives "Stack Tag: frame, frame". */
static char *
describe (GbStackTags *tags, const char *stack)
{
  g_autoptr (GbTagger) tagger = gb_tagger_new (tags);
  g_auto (GStrv) frames = g_strsplit (stack, " ", -1);
  g_autoptr (GString) path = g_string_new (NULL);
  GbTagState state = { 0 };

  for (gsize i = 0; frames[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (frames[i], "!", 2);
      GbTagFrame frame = gb_tagger_match (tagger, g_str_equal (parts[0], "?") ? NULL : parts[0], parts[1]);

      state = gb_tagger_step (tagger, state, &frame);
      g_assert_cmpuint (state.frame_tag, <, gb_tagger_count_tags (tagger));
      g_string_append_printf (path, "%s%s", i > 0 ? ", " : "",
                              state.frame_tag != GB_NO_TAG ? gb_tagger_get_name (tagger, state.frame_tag)
                                                           : frames[i]);
    }
  return g_strconcat (gb_tagger_get_name (tagger, state.stack_tag), ": ", path->str, NULL);
}

static void
test_rules (void)
{
  static const char *const cases[][2] = {
    { "app!main ?", "Other: app!main, ?" },
    { "app NET2.DLL!f app", "Net: app, Net, app" },
    { "net.dll xnet1.dll app!waiting app!Wait", "Other: net.dll, xnet1.dll, app!waiting, app!Wait" },
    { "net1.dll disk", "Disk: Net, Disk" },
    { "net1.dll!Tls::read disk", "Net\\TLS: Net\\TLS, Disk" },
    { "disk app!wait", "Disk: Disk, Idle" },
    { "app!wait", "Idle: Idle" },
    { "rpc", "RPC: RPC" },
    { "rpc app!serve app!more", "RPC\\app\\serve: RPC, RPC\\app\\serve, app!more" },
    { "rpc ?", "RPC\\?\\?: RPC, RPC\\?\\?" },
    { "rpc disk", "Disk: RPC, Disk" },
    { "app!f heap!alloc", "Heap\\app: app!f, Heap\\app" },
    { "heap", "Heap: Heap" },
  };
  g_autoptr (GbStackTags) tags = gb_stack_tags_new ();

  add (tags, story);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_text (describe (tags, cases[i][0]), cases[i][1]);
}

static void
test_last_file_wins (void)
{
  g_autoptr (GbStackTags) tags = gb_stack_tags_new ();

  add (tags, story);
  add (tags, "<Tag Name='Mine'><Tag Name='A'><Entrypoint Module='net1.dll'/></Tag><Tag Name='B'><Entrypoint "
             "Module='net1.dll'/></Tag></Tag>");
  assert_text (describe (tags, "net2.dll net1.dll!Tls::read"), "Mine\\A: Net, Mine\\A");
}

static void
test_defaults (void)
{
  static const char *const cases[][2] = {
    { "app.exe ntoskrnl.exe FLTMGR.SYS WdFilter.sys Ntfs.sys", "Antivirus\\Microsoft Defender:" },
    { "app.exe ntoskrnl.exe Ntfs.sys", "I/O\\Files:" },
    { "clr.dll clrjit.dll ntdll.dll", "JIT:" },
    { "ws2_32.dll tcpip.sys", "Network\\TCP and IP:" },
    { "coreclr.dll!WKS::gc_heap::mark_phase ntkrnlmp.exe!KiPageFault", "GC:" },
    { "ntoskrnl.exe!KiPageFault ntoskrnl.exe!MiIssueHardFault ntfs.sys", "Page Faults\\Hard:" },
    { "ntdll.dll!LdrLoadDll ntdll.dll!RtlEnterCriticalSection", "Loader: Loader, Locks\\Critical Section" },
    { "app.exe ntdll.dll ntoskrnl.exe", "Other:" },
    { "a WdFilter.sys", "T:" },
  };
  g_autoptr (GbStackTags) tags = gb_stack_tags_new_default ();

  add (tags, ONE_TAG (""));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_has (describe (tags, cases[i][0]), cases[i][1]);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "", "line 1: the file is empty" },
    { "<WpaProfileContainer/>", "not a stack tags file" },
    { ONE_TAG ("Priority='high'"), "line 2: Priority" },
    { ONE_TAG ("HintOperator='Sibling'"), "line 2: HintOperator" },
    { ONE_TAG ("OnlyShowModule='maybe'"), "line 2: OnlyShowModule" },
    { "<Tag Name='T'><Entrypoint Module='a'/><Entrypoint Method='f'/></Tag>", "needs a Module" },

  };
  g_autoptr (GbStackTags) tags = gb_stack_tags_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = gb_test_write ("bad.stacktags", cases[i][0], -1);
      g_autoptr (GError) error = NULL;

      g_assert_false (gb_stack_tags_add_file (tags, path, &error));
      assert_holds (error->message, "bad.stacktags: line");
      assert_holds (error->message, cases[i][1]);
      g_assert_cmpuint (gb_stack_tags_count_rules (tags), ==, 0);
    }
}

/* The counts are those of Python's XML parser. */
static void
test_real_files (void)
{
  static const struct
  {
    const char *name;
    guint n_rules;
  } files[] = {
    { "profiles/ETWAnalyzer/Special.stacktags", 0 },
    { "profiles/etwcontroller/default.stacktags", 549 },
    { "profiles/etwcontroller/PageFault.stacktags", 9 },
    { "profiles/ETWAnalyzer/GCAndJit.stacktags", 8 },
  };
  g_autoptr (GbStackTags) tags = gb_stack_tags_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = gb_test_find_shared (files[i].name);
      g_autoptr (GError) error = NULL;
      guint n_before = gb_stack_tags_count_rules (tags);

      if (path == NULL)
        return;
      gb_stack_tags_add_file (tags, path, &error);
      g_assert_no_error (error);
      g_assert_cmpuint (gb_stack_tags_count_rules (tags) - n_before, ==, files[i].n_rules);
    }
  assert_text (describe (tags, "clrjit.dll ntoskrnl.exe!MiIssueHardFault"),
               "JIT\\Normal JIT: JIT\\Normal JIT, Windows\\Page Faults\\Hard Fault");
}

static void
test_mutations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GBytes) original = g_bytes_new_static (story, strlen (story));

  for (int i = 0; i < 2000; i++)
    {
      g_autoptr (GBytes) bytes = gb_fixture_mutate (original, random);
      g_autoptr (GbStackTags) tags = gb_stack_tags_new ();
      g_autoptr (GError) error = NULL;
      gboolean is_loaded =
        gb_stack_tags_add_data (tags, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &error);
      g_autofree char *text = describe (tags, "rpc app!wait heap net1.dll!Tls::read");

      g_assert_true (is_loaded == (error == NULL));
      g_assert_true (is_loaded ? g_utf8_validate (text, -1, NULL) : g_str_has_prefix (text, "Other: "));
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/stack-tags/rules", test_rules);
  gb_test_add ("/stack-tags/last-file-wins", test_last_file_wins);
  gb_test_add ("/stack-tags/defaults", test_defaults);
  gb_test_add ("/stack-tags/refusals", test_refusals);
  gb_test_add ("/stack-tags/real-files", test_real_files);
  gb_test_add ("/stack-tags/mutations", test_mutations);
  return gb_test_run ();
}
