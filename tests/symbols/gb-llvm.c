#include "tests/symbols/gb-llvm.h"

gboolean
gb_llvm_is_present (void)
{
  static const char *const tools[] = { "clang",        "lld-link",        "llvm-objdump",
                                       "llvm-pdbutil", "llvm-symbolizer", "llvm-undname" };

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      g_autofree char *path = g_find_program_in_path (tools[i]);

      if (path == NULL)
        {
          g_test_skip_printf ("%s is not installed", tools[i]);
          return FALSE;
        }
    }
  return TRUE;
}

char *
gb_llvm_run (const char *command, const char *input)
{
  g_autoptr (GSubprocessLauncher) launcher =
    g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autofree char *folder = gb_test_path ("");
  g_auto (GStrv) words = g_regex_split_simple (" +", command, 0, 0);
  g_autoptr (GError) error = NULL;
  char *output = NULL;

  g_subprocess_launcher_set_cwd (launcher, folder);
  /* With it, llvm-symbolizer would go to the network. */
  g_subprocess_launcher_unsetenv (launcher, "DEBUGINFOD_URLS");

  g_autoptr (GSubprocess) process =
    g_subprocess_launcher_spawnv (launcher, (const char *const *) words, &error);

  g_assert_no_error (error);
  g_subprocess_communicate_utf8 (process, input, NULL, &output, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (g_subprocess_get_successful (process));
  return output;
}

GPtrArray *
gb_llvm_match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GPtrArray *matches = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    g_ptr_array_add (matches, g_match_info_fetch_all (match));
  return matches;
}

GbSymbolIdentity
gb_llvm_build (const char *source_path, const char *compiler_options, const char *linker_options)
{
  g_autofree char *source = NULL;
  g_autofree char *compile = g_strconcat (
    "clang -O1 ", compiler_options, " -std=c++17 -fno-exceptions -fno-rtti -c sample.cpp -o app.obj", NULL);
  g_autofree char *link =
    g_strconcat ("lld-link ", linker_options,
                 " /debug /ignore:longsections /brepro /pdbsourcepath:C:\\src /nodefaultlib /entry:start "
                 "/subsystem:console app.obj /out:app.exe",
                 NULL);

  g_assert_true (g_file_get_contents (source_path, &source, NULL, NULL));
  gb_fixture_put ("sample.cpp", source);
  g_free (gb_llvm_run (compile, ""));
  g_free (gb_llvm_run (link, ""));

  g_autofree char *summary = gb_llvm_run ("llvm-pdbutil dump -summary app.pdb", "");
  g_autoptr (GPtrArray) matches = gb_llvm_match ("Age: (\\d+)\\s+GUID: (\\S+)", summary);
  GbSymbolIdentity identity = { "app.exe", "app.pdb" };

  g_assert_cmpuint (matches->len, ==, 1);

  char **groups = matches->pdata[0];

  identity.age = g_ascii_strtoull (groups[1], NULL, 10);
  g_assert_true (gb_guid_parse (groups[2], &identity.guid));
  return identity;
}
