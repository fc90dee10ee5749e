#include "tests/support/gb-program.h"

#include "tests/support/gb-fixture.h"

char *
gb_program_run (int status, const char *line)
{
  g_autofree char *script =
    g_strconcat ("unset DISPLAY WAYLAND_DISPLAY; cli () { \"$GOLDBAR_CLI\" \"$@\"; }; ", line, NULL);
  g_autofree char *folder = gb_test_path ("");
  const char *argv[] = { "/bin/sh", "-c", script, NULL };
  g_autofree char *output = NULL;
  g_autofree char *errors = NULL;
  int wait_status;

  g_assert_true (
    g_spawn_sync (folder, (char **) argv, NULL, 0, NULL, NULL, &output, &errors, &wait_status, NULL));
  if (wait_status != status << 8)
    g_error ("%s: wait status %d: %s", line, wait_status, errors);
  return status == 1 || status == 2 ? g_steal_pointer (&errors) : g_steal_pointer (&output);
}

JsonObject *
gb_program_run_json (int status, const char *line)
{
  g_autofree char *text = gb_program_run (status, line);
  g_autoptr (JsonNode) root = json_from_string (text, NULL);

  g_assert_nonnull (root);
  return json_node_dup_object (root);
}

void
gb_program_expect (int status, const char *line, const char *part)
{
  g_autofree char *text = gb_program_run (status, line);

  assert_holds (text, part);
}
