/* Each limit from both sides, and inputs that would take quadratic time or memory. */
#include "import/events/gb-manifest.h"
#include "import/events/gb-tmf.h"
#include "import/symbols/files/gb-pdb-private.h"
#include "import/symbols/files/gb-symbol-file.h"
#include "import/symbols/files/gb-undecorate.h"
#include "tests/fuzz/gb-fuzz-events.h"
#include "tests/fuzz/gb-repeat.h"
#include "tests/symbols/gb-pdb-writer.h"

#define MANIFEST_START "<m><provider guid='" PROVIDER "'>"
#define MANIFEST_END "</provider></m>"
#define BREAKPAD_START "MODULE windows x86_64 " APP_ID " app.pdb\n"
#define FIRST_TYPE 0x1000

/* Takes @text. Returns the faults, a line each. */
static char *
read_schemas (GbSchemaFileFunc read, GString *text, GbSchemaSet *set)
{
  g_autoptr (GString) owned = text;
  g_autoptr (GPtrArray) faults = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GError) error = NULL;

  read (set, owned->str, owned->len, faults, &error);
  g_assert_no_error (error);
  return g_strjoinv ("\n", (char **) faults->pdata);
}

static const GbSchema *
find_schema (const GbSchemaSet *set, GbEventStyle style)
{
  GbSchemaKey key = { .style = style, .number = 1 };

  gb_guid_parse (PROVIDER, &key.provider);
  return gb_schema_set_find (set, &key);
}

static void
test_manifest_nesting (void)
{
  for (guint depth = GB_MAX_FIELD_DEPTH; depth <= GB_MAX_FIELD_DEPTH + 1; depth++)
    {
      g_autoptr (GbSchemaSet) set = gb_schema_set_new (GB_SCHEMA_FROM_USER);
      GString *text = g_string_new (MANIFEST_START "<template tid='t'>");

      gb_nest (text, "<struct name='s'>", depth, "", "</struct>");
      g_string_append (text, "</template>" MANIFEST_END);
      assert_text (read_schemas (gb_manifest_read, text, set),
                   depth == GB_MAX_FIELD_DEPTH
                     ? ""
                     : "line 1: the template “t” has too many fields or levels: the limits are 1024 and 16");
    }
}

static void
test_tracelogging_nesting (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  for (guint depth = GB_MAX_FIELD_DEPTH; depth <= GB_MAX_FIELD_DEPTH + 1; depth++)
    {
      GbWriterField fields[GB_MAX_FIELD_DEPTH + 2] = { 0 };

      for (guint i = 0; i < depth; i++)
        fields[i] = (GbWriterField){ "s", GB_IN_STRUCT, i + 1 < depth };
      gb_etl_session_emit_tracelogging (log->session, EVENT (0), "Deep", fields);
    }
  gb_event_log_read_session (log);
  gb_event_log_decode (log, 0);
  g_assert_cmpint (log->decoded.fit, ==, GB_EVENT_FITS);

  const GbEventSchema *schema = gb_event_log_decode (log, 1);

  assert_has (gb_event_explain_fit (schema, &gb_event_log_get (log, 1)->event.kind, log->decoded.fit),
              "too large");
}

static void
test_values_follow_size (void)
{
  g_autoptr (GbEventLog) log = gb_event_log_new ();

  gb_etl_session_emit_tracelogging (log->session, EVENT (0), "Empty",
                                    FIELDS ({ "a", GB_IN_STRUCT, 0, 65535 }));
  for (guint i = 0; i < 20000; i++)
    gb_etl_session_put (log->session, i, 1);
  gb_etl_session_emit_tracelogging (
    log->session, EVENT (0), "Full",
    FIELDS ({ "a", GB_IN_STRUCT, 1, 20000 }, { "b", GB_IN_STRUCT, 1 }, { "c", GB_IN_UINT8 }));
  gb_event_log_read_session (log);
  gb_event_log_decode (log, 0);
  g_assert_cmpint (log->decoded.fit, ==, GB_EVENT_DOES_NOT_FIT);
  g_assert_cmpuint (log->decoded.fields->len, ==, 2048);
  gb_event_log_decode (log, 1);
  g_assert_cmpint (log->decoded.fit, ==, GB_EVENT_FITS);
}

static void
test_manifest_with_long_shared_texts (void)
{
  g_autoptr (GbSchemaSet) set = gb_schema_set_new (GB_SCHEMA_FROM_USER);
  GString *text = gb_repeat (g_string_new (MANIFEST_START "<task name='"), "t", 4000000);

  gb_repeat (g_string_append (text, "'>"), "<opcode name='#'/>", 20000);
  gb_repeat (g_string_append (text, "</task><opcodes><opcode name='o' value='7"), " ", 4000000);
  gb_repeat (g_string_append (text, "' message='$(string."), "s", 4000000);
  gb_repeat (g_string_append (text, "'/></opcodes>"), "<event value='1' opcode='o'/>", 20000);
  assert_text (read_schemas (gb_manifest_read, g_string_append (text, MANIFEST_END), set), "");
  g_assert_cmpuint (find_schema (set, GB_EVENT_MANIFESTED)->about.opcode, ==, 7);
}

static void
test_format_file_with_long_shared_texts (void)
{
  g_autoptr (GbSchemaSet) set = gb_schema_set_new (GB_SCHEMA_FROM_USER);
  GString *text = gb_repeat (g_string_new (PROVIDER " "), "m", 1000);

  gb_repeat (g_string_append (text, "\n#typev a 1 \""), "%1!s!", 1400);
  gb_repeat (g_string_append (text, "\"\n#enumv "), "e", 4000000);
  gb_repeat (text, "\na,1", 50000);
  for (guint i = 0; i < 100; i++)
    g_string_append (text, "\n#typev");

  g_autofree char *faults = read_schemas (gb_tmf_read, text, set);
  g_auto (GStrv) lines = g_strsplit (faults, "\n", -1);

  g_assert_cmpuint (strspn (find_schema (set, GB_EVENT_WPP)->about.message, "m"), >=, 8000);
  g_assert_cmpuint (g_strv_length (lines), ==, GB_MAX_SCHEMA_FAULTS);
  assert_holds (lines[0], "line 50004: a message needs");
}

/* Takes @text. Returns the fault, or NULL. */
static char *
parse_query (GString *text)
{
  g_autoptr (GString) owned = text;
  g_autoptr (GError) error = NULL;
  g_autoptr (GbQuery) query = gb_query_parse (owned->str, &(GbQueryContext){ &gb_table_sampled }, &error);

  return query == NULL ? g_strdup (error->message) : NULL;
}

static void
test_query_size (void)
{
  static const char too_deep[] = "the query is nested too deeply: the limit is 200 levels";

  assert_text (parse_query (gb_nest (g_string_new (""), "(", 200, "CPU:1", ")")), NULL);
  assert_text (parse_query (gb_nest (g_string_new (""), "(", 201, "CPU:1", ")")), too_deep);
  assert_text (parse_query (gb_nest (g_string_new (""), "NOT ", 201, "CPU:1", "")), too_deep);
  assert_text (parse_query (gb_repeat (g_string_new (""), "CPU:1 ", 100000)), NULL);
  assert_text (parse_query (gb_repeat (g_string_new (""), "CPU:1 ", 100001)),
               "a query may have at most 100000 terms");
}

static gboolean
match_wildcards (const char *wildcards, const char *text)
{
  g_autofree char *term = g_strdup_printf ("Module:~'%s'", wildcards);
  g_autoptr (GbQuery) query = gb_query_parse (term, &(GbQueryContext){ &gb_table_sampled }, NULL);
  const gboolean matches = gb_pattern_match (query->pattern, text, &(GbPatternBudget){ 0 }, NULL);

  g_assert_true (gb_query_check (query, NULL));
  return matches;
}

static void
test_wildcards_do_not_backtrack (void)
{
  g_autoptr (GString) stars = g_string_append (gb_repeat (g_string_new (""), "*a", 20), "*b");
  g_autoptr (GString) text = g_string_append (gb_repeat (g_string_new (""), "a", 100), "bc");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  g_assert_false (match_wildcards (stars->str, text->str));
  for (guint round = 0; round < 2000; round++)
    {
      char wildcards[7] = { 0 }, name[7] = { 0 };

      for (int i = g_rand_int_range (random, 0, 7); i-- > 0;)
        wildcards[i] = "a\\**?"[g_rand_int_range (random, 0, 5)];
      for (int i = g_rand_int_range (random, 0, 7); i-- > 0;)
        name[i] = "aa\\"[g_rand_int_range (random, 0, 3)];
      g_assert_cmpint (match_wildcards (wildcards, name), ==, g_pattern_match_simple (wildcards, name));
    }
}

static void
test_undecorator_depth (void)
{
  g_autoptr (GString) deepest = gb_nest (g_string_new ("??$f@"), "PEA", 93, "H@@YAXXZ", "");
  g_autoptr (GString) name = gb_nest (g_string_new ("f<int"), " *", 93, ">", "");
  g_autoptr (GString) too_deep = gb_nest (g_string_new ("??$f@"), "PEA", 94, "H@@YAXXZ", "");

  assert_text (gb_undecorate (deepest->str, FALSE), name->str);
  assert_text (gb_undecorate (too_deep->str, FALSE), too_deep->str);
}

/* Asks the file @name for the @n_offsets offsets from 0x1000. */
static GbModuleSymbols *
read_symbols (const char *name, guint n_offsets, GError **error)
{
  g_autofree char *path = gb_test_path (name);
  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  g_autofree guint32 *offsets = g_new (guint32, n_offsets);
  GbModuleSymbols *symbols = gb_module_symbols_new (n_offsets);
  char id[] = APP_ID;

  for (guint i = 0; i < n_offsets; i++)
    offsets[i] = 0x1000 + i;
  gb_symbol_file_read (file, &(GbSymbolQuery){ .id = id, .offsets = offsets, .n_offsets = n_offsets },
                       symbols, error);
  return symbols;
}

static void
test_breakpad_long_chain (void)
{
  g_autoptr (GString) text = gb_repeat (g_string_new (BREAKPAD_START "INLINE_ORIGIN 0 "), "n", 900000);

  gb_repeat (g_string_append (text, "\nFUNC 0 ffffff 0 f\nINLINE 0 1 0 0"), " 0 ffffff", 256);
  gb_fixture_put ("app.sym", text->str);

  g_autoptr (GbModuleSymbols) symbols = read_symbols ("app.sym", 1, NULL);

  g_assert_cmpuint (strlen (symbols->symbols[0].inlined), ==, 65536);
}

static void
test_breakpad_overlaps (void)
{
  g_autoptr (GString) text =
    gb_repeat (g_string_new (BREAKPAD_START "FUNC 0 ffffff 0 f\n"), "0 ffffff 1 0\n", 100000);
  g_autoptr (GError) error = NULL;

  gb_fixture_put ("app.sym", text->str);
  gb_module_symbols_free (read_symbols ("app.sym", 10000, &error));
  g_assert_cmpstr (error->message, ==, "damaged: too many of its records cover the same code");
}

static void
test_pdb_overlaps (void)
{
  g_autoptr (GError) error = NULL;

  gb_pdb_write ("app.pdb", (GbPdbRecipe){ .page_bytes = 4096, .n_overlapping_procedures = 20000 });
  gb_module_symbols_free (read_symbols ("app.pdb", 10000, &error));
  g_assert_cmpstr (error->message, ==, "damaged: too many of its records cover the same code");
}

static void
test_pdb_modules_share_a_stream (void)
{
  gb_pdb_write ("app.pdb", (GbPdbRecipe){ .n_repeated_modules = 5 });

  g_autoptr (GbModuleSymbols) symbols = read_symbols ("app.pdb", 0x201, NULL);

  g_assert_cmpstr (symbols->symbols[0x200].function, ==, "hot");
  g_assert_cmpuint (symbols->n_damaged_records, ==, 5);
}

static void
test_pdb_ids_without_landmarks (void)
{
  const guint32 n_ids = 200000;
  GString *streams[GB_PDB_STREAM_IDS + 1];
  g_autofree char *path = gb_test_path ("ids.pdb");

  for (gsize i = 0; i < G_N_ELEMENTS (streams); i++)
    streams[i] = g_string_new (NULL);
  PUT32 (streams[GB_PDB_STREAM_IDS], 0, 56, FIRST_TYPE, FIRST_TYPE + n_ids + 1, 0, G_MAXUINT32, 0, 0, 0, 0, 0,
         0, 0, 0);
  for (guint32 i = 0; i < n_ids; i++)
    {
      PUT16 (streams[GB_PDB_STREAM_IDS], 17, 0x1601, 0, 0, 0, 0);
      g_string_append_printf (streams[GB_PDB_STREAM_IDS], "%06u%c", i, '\0');
    }
  gb_pdb_write_streams ("ids.pdb", (GbPdbRecipe){ .page_bytes = 4096 }, streams, G_N_ELEMENTS (streams));

  g_autoptr (GbFile) file = gb_file_open (path, NULL);
  g_autoptr (GbMsf) msf = gb_msf_open (file, NULL, NULL);
  GbPdbTypes *types = gb_pdb_types_new (msf);

  for (guint32 i = 0; i < n_ids; i += 7)
    assert_text (g_strdup_printf ("%06u", i), gb_pdb_types_name_function (types, FIRST_TYPE + i));
  g_assert_null (gb_pdb_types_name_function (types, FIRST_TYPE + n_ids));
  gb_pdb_types_free (types);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/limits/manifest-nesting", test_manifest_nesting);
  gb_test_add ("/limits/tracelogging-nesting", test_tracelogging_nesting);
  gb_test_add ("/limits/values-follow-size", test_values_follow_size);
  gb_test_add ("/limits/manifest-with-long-shared-texts", test_manifest_with_long_shared_texts);
  gb_test_add ("/limits/format-file-with-long-shared-texts", test_format_file_with_long_shared_texts);
  gb_test_add ("/limits/query-size", test_query_size);
  gb_test_add ("/limits/wildcards-do-not-backtrack", test_wildcards_do_not_backtrack);
  gb_test_add ("/limits/undecorator-depth", test_undecorator_depth);
  gb_test_add ("/limits/breakpad-long-chain", test_breakpad_long_chain);
  gb_test_add ("/limits/breakpad-overlaps", test_breakpad_overlaps);
  gb_test_add ("/limits/pdb-overlaps", test_pdb_overlaps);
  gb_test_add ("/limits/pdb-modules-share-a-stream", test_pdb_modules_share_a_stream);
  gb_test_add ("/limits/pdb-ids-without-landmarks", test_pdb_ids_without_landmarks);
  return gb_test_run ();
}
