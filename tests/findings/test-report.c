#include "tests/findings/gb-case.h"
#include "tests/support/gb-program.h"

#define HOSTILE "=1+1,\"<script>alert(1)</script><img src=x onerror='y'>&amp;\n\033[2J) OR ("

static void
write_busy (const char *file, const char *program, gint64 busy_ms)
{
  GbCase story = gb_case_new (4);

  gb_fixture_add_program (story.writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 500, 501, program);
  gb_case_run (&story, 0, 501, 0, busy_ms, FRAMES (APP + 1, LIB + 1));
  g_free (gb_case_save (&story, file, 2000));
}

static JsonObject *
get_item (JsonObject *object, const char *list, guint index)
{
  return json_array_get_object_element (json_object_get_array_member (object, list), index);
}

static char *
read_output (const char *name)
{
  g_autofree char *path = gb_test_path (name);
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
test_demo (void)
{
  g_autoptr (JsonObject) report =
    gb_program_run_json (0, "cli demo demo.etl && cli report demo.etl --format json --top 2");
  JsonObject *trace = get_item (report, "traces", 0);
  JsonObject *top = get_item (trace, "findings", 0);

  g_assert_cmpint (json_object_get_int_member (trace, "finding_count"), ==, 3);
  g_assert_cmpstr (json_object_get_string_member (top, "rule"), ==, "long-wait");
  g_assert_cmpint (json_object_get_int_member (top, "amount"), ==, MS (1068));
  g_assert_cmpstr (
    json_object_get_string_member (json_object_get_object_member (top, "figures"), "filter_driver"), ==,
    "scanfilter.sys");
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (trace, "stacks")), ==, 2);
  g_assert_cmpstr (json_object_get_string_member (get_item (trace, "processes", 0), "program"), ==,
                   "Gallery.exe");
  g_assert_cmpint (json_object_get_int_member (get_item (trace, "waits", 0), "thread"), ==, 4388);
  gb_program_expect (0, "cli report demo.etl", "1. [High] explorer.exe waited 1.068 s for Scanner.exe\n");
  gb_program_expect (0, "cli report demo.etl", "heap leak in Browser.exe: 552 KB\n");

  /* Each view's command prints its rows, also if its filter names functions. */
  g_autoptr (JsonObject) named = gb_program_run_json (0, "cli report demo.etl --symbols --format json");
  for (guint i = 0; i < 6; i++)
    {
      static const char *const parts[] = { "Scanner.exe ran for", "Sensors.exe (3312)",
                                           "Browser.exe (6120)" };
      JsonObject *finding = get_item (get_item (i < 3 ? report : named, "traces", 0), "findings", i % 3);
      const char *command = json_object_get_string_member (get_item (finding, "views", 0), "command");

      gb_program_expect (0, command + strlen ("goldbar-"), parts[i % 3]);
    }
}

static void
test_folder (void)
{
  write_busy ("in/10.etl", "late.exe", 1500);
  write_busy ("in/2.etl", "quiet.exe", 100);
  write_busy ("in/below/unnamed", "deep.exe", 1000);
  g_free (gb_test_write ("in/notes.txt", "no trace", -1));
  assert_text (
    gb_program_run (
      0, "ln -s .. in/loop; mkfifo in/pipe; cli report in -j 3 --format csv | cut -d, -f1,2,12,13,17"),
    "file,error,rank,rule,program\nin/2.etl,,,,\nin/10.etl,,1,busy-process,late.exe\nin/below/"
    "unnamed,,1,busy-process,deep.exe\n");

  g_free (gb_test_write ("in/3.etl", "cut", -1));
  gb_program_expect (1, "cli report in missing.etl --rows traces -o out.jsonl", "in/3.etl");

  g_autofree char *text = read_output ("out.jsonl");
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);

  g_assert_cmpuint (g_strv_length (lines), ==, 5);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autoptr (JsonNode) line = json_from_string (lines[i], NULL);
      JsonObject *row = json_node_get_object (line);

      g_assert_cmpuint (json_object_get_size (row), ==, 19);
      g_assert_true (json_object_get_null_member (row, "error") == (i != 1 && i != 4));
      g_assert_true (json_object_get_null_member (row, "finding_count") == (i == 1 || i == 4));
    }
  gb_program_expect (1, "cli report in -o out.html", "in/3.etl");
  gb_program_expect (0, "cat out.html", "<a href=\"#trace-4\">in/below/unnamed</a>");
  assert_text (
    gb_program_run (0, "rm in/3.etl; cli report in --together --format csv --rows traces | cut -d, -f1"),
    "file\nin\n");
}

static void
test_hostile_names (void)
{
  write_busy ("<b>.etl", HOSTILE, 1500);

  g_autoptr (JsonObject) report = gb_program_run_json (0, "cli report '<b>.etl' --format json");
  g_autofree char *html = gb_program_run (0, "cli report '<b>.etl' '<b>.etl' --format html");
  g_autofree char *csv = gb_program_run (0, "cli report '<b>.etl' --format csv");
  g_autofree char *text = gb_program_run (0, "cli report '<b>.etl'");
  JsonObject *finding = get_item (get_item (report, "traces", 0), "findings", 0);

  g_assert_cmpstr (json_object_get_string_member (finding, "program"), ==, HOSTILE);
  gb_program_expect (
    0, json_object_get_string_member (get_item (finding, "views", 0), "command") + strlen ("goldbar-"),
    "1,500");
  assert_holds (html,
                "&lt;script&gt;alert(1)&lt;/script&gt;&lt;img src=x onerror=&apos;y&apos;&gt;&amp;amp;��[2J");
  assert_holds (html, "<img alt=\"CPU Usage (Sampled)\" src=\"data:image/svg+xml;base64,");
  g_assert_false (g_regex_match_simple ("<script|<img src|<b>\\.etl|\033|https?:", html, 0, 0));
  assert_holds (csv, ",\"'=1+1,\"\"<script>");
  g_assert_false (g_regex_match_simple (",\"?=|\n.*\n.*\n", csv, 0, 0));
  g_assert_null (strchr (text, '\033'));
}

static void
test_mistakes (void)
{
  write_busy ("a.etl", "a.exe", 100);
  gb_program_expect (0, "cli report a.etl", "Nothing stands out. No rule’s threshold was reached.");
  gb_program_expect (2, "cli report", "report needs TRACE...");
  gb_program_expect (2, "cli report a.etl --format htm", "the nearest is “html”");
  gb_program_expect (2, "cli report a.etl --rows waits", "--rows needs");
  gb_program_expect (2, "cli report a.etl --jobs 0", "--jobs needs");
  gb_program_expect (1, "cp a.etl b.etl; cli report a.etl -o b.etl", "b.etl is a trace");
  gb_program_expect (1, "mkdir empty; cli report empty", "holds no trace");
  gb_program_expect (1, "echo kept > old.html; cli report missing.etl -o old.html", "missing.etl");
  assert_text (read_output ("old.html"), "kept\n");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/report/demo", test_demo);
  gb_test_add ("/report/folder", test_folder);
  gb_test_add ("/report/hostile-names", test_hostile_names);
  gb_test_add ("/report/mistakes", test_mistakes);
  return gb_test_run ();
}
