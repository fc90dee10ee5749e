#include "model/query/gb-completion.h"
#include "model/query/gb-query-spelling.h"
#include "tests/support/gb-fixture.h"

static void
test_faults_have_a_place (void)
{
  static const char *const cases[][3] = {
    { "[Proces]:=x", "[Proces]", "the nearest is “Process”" },
    { "CPU:=1 AND [Count]:>many", "many", "needs a number" },
    { "[Weight]:>4KB", "4KB", "such as 1.5ms" },
    { "Module:=\"clr", "\"clr", "closing quote" },
    { "[Module:=x", "[Module:=x", "closing ]" },
    { "[Module] x", "x", "expected an operator" },
    { "proces name = x", "proces name", "the nearest is “Process Name”" },
    { "Weight > 1,5 ms", "1,5 ms", "decimal comma" },
    { "Module:==x", "=", "not an operator" },
    { "(CPU:1 OR CPU:2", "(", "never closed" },
    { "CPU:1)", ")", "never opened" },
    { "CPU:1 AND", "", "expected a column" },
    { "Module:*\"(é\"", "\"(é\"", "regular expression" },
    { "Module:*\"a)|(b\"", "\"a)|(b\"", "regular expression" },
    { "Module:=‘clr", "‘clr", "closing quote" },
    { "[Weight]:>1,5ms", "1,5ms", "decimal comma: write 1.5ms" },
    { "[Weight]:>0,500", "0,500", "decimal comma: write 0.500" },
    { "[Weight]:>1,500", "1,500", "write 1.500 or 1500" },
    { "[TimeStamp]:1s..1,500s", "1s..1,500s", "write 1.500s or 1500s" },
    { "[% of Parent]:>1", "[% of Parent]", "grouping" },
    { "[Series Name]:=Process", "[Series Name]", "no column" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GbQueryContext context = { &gb_table_sampled };
      g_autoptr (GError) error = NULL;

      g_assert_null (gb_query_parse (cases[i][0], &context, &error));
      assert_holds (error->message, cases[i][2]);
      assert_text (g_strndup (cases[i][0] + context.fault.start, context.fault.end - context.fault.start),
                   cases[i][1]);
    }
  assert_text (gb_query_point_at ("é:=abc", (GbQuerySpan){ 4, 7 }), "  é:=abc\n     ^^^");
}

static void
test_deep_nesting_is_refused (void)
{
  g_autofree char *text = g_strnfill (100000, '(');
  g_autoptr (GError) error = NULL;

  g_assert_null (gb_query_parse (text, &(GbQueryContext){ &gb_table_sampled }, &error));
  assert_holds (error->message, "too deeply");
}

static void
test_sampled_columns (void)
{
  static const struct
  {
    const char *query;
    int count;
  } cases[] = {
    { "[Process (Name)]:=APP.EXE", 600 },
    { "ThreadID:=\"201\"", 300 },
    { "[Thread ID]:~<20", 300 },
    { "[TimeStamp]:0.1..0.2", 202 },
    { "[TimeStamp (s)]:=0.10", 20 },
    { "[Address]:>=0xfffff80000000000", 1100 },
    { "[Weight]:=1", 2000 },
    { "[Stack]:~=net", 400 },
    { "[Stack]:~!lib", 1100 },
    { "[Process]:“tool”", 300 },
    { "[Process Name]:=‘tool.exe’", 300 },
    { "[Process]:=„tool.exe (200)“ OR [Process]:=«x»", 300 },
    { "[Process Name]:=tool.exe\u00a0AND\u00a0CPU:1", 300 },
    { "[Thread ID]:<1,000 [Weight]:>1,500ns [Weight]:<1,500.0us", 2000 },
    { "[% Weight]:=0.05", 2000 },
    { "process name = APP.exe", 600 },
    { "process\u00a0name\u00a0==\u00a0app.exe", 600 },
    { "Process = tool.exe (200) or process name=app.exe", 900 },
    { "not (process != tool.exe (200))", 300 },
    { "timestamp <= 100 ms and cpu = 0", 100 },
    { "cpu = 1 process name = tool.exe", 300 },
    { "Weight (in view) > 5ms", 0 },
    { "stack ~= net", 400 },
  };
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GbPreset) preset = gb_fixture_make_preset ("", "Count");
      g_autofree char *expected = g_strdup_printf (" = %d\n", cases[i].count);

      gb_preset_add_filter (preset, &gb_table_sampled, cases[i].query, TRUE);
      assert_text (gb_fixture_ask (trace, preset, (GbRange){ 0, MS (1000) }), expected);
    }
}

static void
test_conditions_come_and_go (void)
{
  g_autoptr (GbTrace) trace = gb_fixture_open_story ();
  g_autoptr (GbPreset) preset = gb_fixture_make_preset ("Process", "Count");
  GbRange all = gb_trace_get_info (trace)->full;

  preset->filter = g_strdup ("Process:Idle OR Module:net");
  gb_preset_add_filter (preset, &gb_table_sampled, "CPU:0 OR CPU:7", TRUE);
  gb_preset_add_filter (preset, &gb_table_sampled, "TimeStamp:>0.3", FALSE);
  assert_text (gb_fixture_ask (trace, preset, all), "app.exe (100) = 100\n");

  g_auto (GStrv) conditions = gb_preset_split_filter (preset, &gb_table_sampled);

  assert_text (g_strjoinv ("|", conditions),
               "NOT (Process:Idle OR Module:net)|(CPU:0 OR CPU:7)|NOT (TimeStamp:>0.3)");
  gb_preset_remove_filter (preset, &gb_table_sampled, 2);
  gb_preset_remove_filter (preset, &gb_table_sampled, 1);
  assert_text (gb_fixture_ask (trace, preset, all), "tool.exe (200) = 300\napp.exe (100) = 200\n");
  gb_preset_remove_filter (preset, &gb_table_sampled, 0);
  g_assert_null (preset->filter);
}

static void
test_completion (void)
{
  /* The | is the cursor. */
  static const char *const cases[][3] = {
    { "[proc|", "Process", "[proc" },
    { "CPU:=1 AND (mod|", "Module", "mod" },
    { "[Thread N|ope]:=x", "Thread Name", "[Thread Nope]:" },
    { "[rva|", "Image RVA", "[rva" },
    { "Module:= mod|" },
    { "Module:=\"[mod|" },
    { "CPU:1 OR|" },
    { "[Module]|" },
    { "cpu = 1 and process na|", "Process Name", "process na" },
    { "module = mod|" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (cases[i][0]);
      gsize cursor = strcspn (text->str, "|");
      GbQuerySpan replaced;
      g_autofree const char **names =
        gb_query_complete (g_string_erase (text, (gssize) cursor, 1)->str, cursor,
                           &(GbQueryContext){ &gb_table_sampled }, &replaced);

      g_assert_cmpstr (names != NULL ? names[0] : NULL, ==, cases[i][1]);
      if (cases[i][1] != NULL)
        assert_text (g_strndup (text->str + replaced.start, replaced.end - replaced.start), cases[i][2]);
    }
}

static void
test_plain_terms_are_spelled_out (void)
{
  assert_text (gb_query_spell_out ("CPU:1 and not (process name != a b.exe or weight>5 ms)",
                                   &(GbQueryContext){ &gb_table_sampled }),
               "CPU:1 and not ([Process Name]:<>\"a b.exe\" or [Weight]:>\"5 ms\")");
}

static void
test_typed_value (void)
{
  static const char *const cases[][3] = {
    { "process name = dw|", "Process Name", "dw" },
    { "CPU:1 AND (Module:=\"a|b\") OR CPU:2", "Module", "\"ab\"" },
    { "Function:a!b|", "Function", "a!b" },
    { "Module:|", "Module", "" },
    { "Modu|" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (cases[i][0]);
      const gsize cursor = strcspn (text->str, "|");
      GbQuerySpan replaced;
      const GbColumn *column =
        gb_query_find_typed_value (g_string_erase (text, (gssize) cursor, 1)->str, cursor,
                                   &(GbQueryContext){ &gb_table_sampled }, &replaced);

      g_assert_cmpstr (column != NULL ? column->name : NULL, ==, cases[i][1]);
      if (column != NULL)
        assert_text (g_strndup (text->str + replaced.start, replaced.end - replaced.start), cases[i][2]);
    }
}

static void
test_times (void)
{
  gint64 time_ns;

  g_assert_true (gb_time_parse ("28,800.000000001 s", 0, &time_ns, NULL));
  g_assert_cmpint (time_ns, ==, 28800 * GB_NS_PER_S + 1);
  g_assert_true (gb_time_parse ("-.5MS", 0, &time_ns, NULL));
  g_assert_cmpint (time_ns, ==, -500000);
  g_assert_false (gb_time_parse ("15", 0, &time_ns, NULL));
  g_assert_false (gb_time_parse ("1,5s", 0, &time_ns, NULL));
  g_assert_false (gb_time_parse ("1,500s", 0, &time_ns, NULL));
  g_assert_false (gb_time_parse ("1,500", GB_NS_PER_S, &time_ns, NULL));
  g_assert_false (gb_time_parse ("1234,567ms", 0, &time_ns, NULL));
  g_assert_true (gb_time_parse ("1,500,000us", 0, &time_ns, NULL));
  g_assert_cmpint (time_ns, ==, MS (1500));
  g_assert_false (gb_time_parse ("99999999999999999999s", 0, &time_ns, NULL));
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/query/faults-have-a-place", test_faults_have_a_place);
  gb_test_add ("/query/deep-nesting-is-refused", test_deep_nesting_is_refused);
  gb_test_add ("/query/sampled-columns", test_sampled_columns);
  gb_test_add ("/query/conditions-come-and-go", test_conditions_come_and_go);
  gb_test_add ("/query/completion", test_completion);
  gb_test_add ("/query/plain-terms-are-spelled-out", test_plain_terms_are_spelled_out);
  gb_test_add ("/query/typed-value", test_typed_value);
  gb_test_add ("/query/times", test_times);
  return gb_test_run ();
}
