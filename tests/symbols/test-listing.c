/* The source command, on programs from clang and lld-link, against LLVM's own readers. */
#include "import/source/gb-arm64-targets.h"
#include "tests/support/gb-mcp-client.h"
#include "tests/support/gb-program.h"
#include "tests/symbols/gb-llvm.h"
#include "tests/symbols/gb-test-server.h"

#define X64 "--target=x86_64-pc-windows-msvc"
#define X86 "--target=i686-pc-windows-msvc"
#define ARM64 "--target=aarch64-pc-windows-msvc"
#define DEBUG " -O2 -fdebug-compilation-dir=. -gdwarf -gcodeview -gno-column-info"
#define BASE "/opt:noicf /base:" G_STRINGIFY (APP)
#define TEXT_START 0x1000
#define START "no_proxy='*' cli source trace.etl --function 'app.exe!start' --disassembly "

static const char small_program[] = "extern \"C\" {\n"
                                    "__declspec(dllimport) void Sleep(int);\n"
                                    "static __declspec(noinline) int own(int a) { Sleep(a); return a; }\n"
                                    "__declspec(dllexport) int start(int a) {\n"
                                    "  Sleep(a);\n"
                                    "  return own(a) * own(a + 1);\n"
                                    "}\n"
                                    "}\n";

typedef struct
{
  guint32 offset;
  gboolean is_call;
  guint32 target; /* 0 for none */
} Instruction;

typedef struct
{
  GbSymbolIdentity identity;
  GArray *instructions;
  GPtrArray *procedures; /* the matches, with a name, a start and a size */
} Program;

static void
clear_program (Program *program)
{
  g_array_unref (program->instructions);
  g_ptr_array_unref (program->procedures);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Program, clear_program)

static guint32
to_number (const char *text, guint base)
{
  return g_ascii_strtoull (text, NULL, base);
}

static gint64
count_samples (guint32 offset)
{
  return 1 + offset % 3;
}

static const char *
find_procedure (const Program *program, guint32 offset)
{
  for (guint i = 0; i < program->procedures->len; i++)
    {
      char **groups = program->procedures->pdata[i];

      if (offset - TEXT_START - to_number (groups[2], 10) < to_number (groups[3], 10))
        return groups[1];
    }
  return "";
}

/* Each instruction has samples, and each call one more in another module. */
static void
save_trace (const Program *program)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  gint64 time_ms = 0;

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_write_pdb_identity (writer, AT (0), 100, APP,
                         &(GbWrittenPdb){ "app.pdb", program->identity.guid, program->identity.age });
  for (guint i = 0; i < program->instructions->len; i++)
    {
      const Instruction *instruction = &g_array_index (program->instructions, Instruction, i);

      if (*find_procedure (program, instruction->offset) == '\0')
        continue;
      for (gint64 left = count_samples (instruction->offset); left > 0; left--)
        gb_fixture_add_sample (writer, AT (++time_ms), 100, 101, FRAMES (APP + instruction->offset, NET));
      if (i > 0 && instruction[-1].is_call)
        gb_fixture_add_sample (writer, AT (++time_ms), 100, 101, FRAMES (LIB, APP + instruction->offset));
    }
  g_free (gb_fixture_save (writer, "trace.etl"));
}

static Program
record (GbSymbolIdentity identity)
{
  g_autofree char *symbols = gb_llvm_run ("llvm-pdbutil dump -symbols app.pdb", "");
  g_autofree char *code = gb_llvm_run ("llvm-objdump -d --no-show-raw-insn app.exe", "");
  g_autoptr (GPtrArray) lines = gb_llvm_match ("(?m)^ *([0-9a-f]+):\\s+(\\S+)(?:.*\\s0x(\\w+) <|())", code);
  const Program program = { identity, g_array_new (FALSE, FALSE, sizeof (Instruction)),
                            gb_llvm_match (
                              "S_[GL]PROC32 .*?`(.*)`\\n.*addr = 0001:(\\d+), code size = (\\d+)", symbols) };

  for (guint i = 0; i < lines->len; i++)
    {
      char **groups = lines->pdata[i];
      const Instruction instruction = {
        to_number (groups[1], 16) - APP, g_regex_match_simple ("^(call|blr?$)", groups[2], 0, 0),
        *groups[3] != '\0' && !g_str_has_prefix (groups[2], "adr") ? to_number (groups[3], 16) - APP : 0
      };

      g_array_append_val (program.instructions, instruction);
    }
  save_trace (&program);
  return program;
}

static void
assert_same_instruction (const Program *program, const Instruction *theirs, JsonObject *ours)
{
  const char *text = json_object_get_string_member (ours, "text");
  const char *callee = find_procedure (program, theirs->target);
  const gboolean leaves = theirs->is_call || callee != find_procedure (program, theirs->offset);
  g_autofree char *ending =
    leaves ? g_strdup_printf ("0x%x <%s>", theirs->target, callee) : g_strdup_printf ("0x%x", theirs->target);

  g_assert_cmpint (json_object_get_int_member (ours, "rva"), ==, theirs->offset);
  g_assert_cmpint (json_object_get_int_member (ours, "self"), ==, count_samples (theirs->offset));
  g_assert_cmpint (json_object_get_int_member (ours, "inclusive"), ==,
                   count_samples (theirs->offset) + theirs->is_call);
  g_assert_cmpstr (text, !=, "(data)");
  if (theirs->target != 0)
    g_assert_cmpstr (text + strlen (text) - MIN (strlen (text), strlen (ending)), ==, ending);
}

/* The lines of each instruction, the innermost first. LLVM 14 reads those of a PDB's inline sites one entry
 * late, so they are taken from the DWARF of the same code. Only DWARF can say that code has no line. */
static void
assert_same_lines (const Program *program, const char *name, const GArray *offsets, JsonObject *answer)
{
  g_autofree char *trace_path = gb_test_path ("trace.etl");
  GbSymbolResolver *finder = gb_symbol_finder_new (&(GbSymbolOptions){ .trace_path = trace_path });
  g_autoptr (GbModuleSymbols) symbols = gb_symbol_finder_describe (
    finder, &program->identity, name, (gconstpointer) offsets->data, offsets->len, NULL);
  g_autoptr (GString) input = g_string_new (NULL);
  JsonArray *instructions = json_object_get_array_member (answer, "instructions");
  JsonArray *files = json_object_get_array_member (answer, "files");
  JsonArray *lines = json_object_get_array_member (json_array_get_object_element (files, 0), "lines");
  gint64 samples[100] = { 0 };
  guint n_lineless = 0;

  finder->free (finder);
  for (guint i = 0; i < offsets->len; i++)
    g_string_append_printf (input, "0x%x\n", g_array_index (offsets, guint32, i));

  g_autofree char *output = gb_llvm_run ("llvm-symbolizer --relative-address --obj=dwarf.exe", input->str);
  g_auto (GStrv) answers = g_strsplit (output, "\n\n", -1);

  for (guint i = 0; i < offsets->len; i++)
    {
      const GbSymbol *symbol = &symbols->symbols[i];
      g_autoptr (GPtrArray) frames = gb_llvm_match ("(?m)(\\w+\\.\\w+):(\\d+):\\d+$", answers[i]);
      const GbInlineCall innermost = { symbol->call, NULL, symbol->source_file, symbol->line };
      const gboolean has_line = frames->len > 0 && to_number (((char **) frames->pdata[0])[2], 10) != 0;
      guint depth = 0;

      n_lineless += !has_line;
      g_assert_cmpint (json_object_get_int_member (json_array_get_object_element (instructions, i), "line"),
                       ==, symbol->line);
      for (const GbInlineCall *call = &innermost; call != NULL; call = call->outer, depth++)
        {
          if (call->outer == NULL)
            samples[MIN (call->line, G_N_ELEMENTS (samples) - 1)] +=
              count_samples (g_array_index (offsets, guint32, i));
          if (!has_line)
            continue;
          g_assert_cmpuint (depth, <, frames->len);
          g_assert_true (g_str_has_suffix (call->source_file, ((char **) frames->pdata[depth])[1]));
          g_assert_cmpuint (call->line, ==, to_number (((char **) frames->pdata[depth])[2], 10));
        }
      g_assert_true (!has_line || depth == frames->len);
    }
  g_test_message ("%s: %u instructions, %u with no line", name, offsets->len, n_lineless);
  g_assert_cmpuint (n_lineless, <, offsets->len / 3);
  for (guint i = 0; i < json_array_get_length (lines); i++)
    {
      JsonObject *line = json_array_get_object_element (lines, i);

      samples[json_object_get_int_member (line, "line")] -= json_object_get_int_member (line, "self");
    }
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    g_assert_cmpint (samples[i], ==, 0);
}

static void
compare_function (const Program *program, const char *name)
{
  g_autofree char *command =
    g_strdup_printf ("cli source trace.etl --function 'app.exe!%s' --disassembly --format json", name);
  g_autoptr (JsonObject) answer = gb_program_run_json (0, command);
  g_autoptr (GArray) offsets = g_array_new (FALSE, FALSE, sizeof (guint32));
  JsonArray *ours = json_object_get_array_member (answer, "instructions");

  for (guint i = 0; i < program->instructions->len; i++)
    {
      const Instruction *theirs = &g_array_index (program->instructions, Instruction, i);

      if (!g_str_equal (find_procedure (program, theirs->offset), name))
        continue;
      assert_same_instruction (program, theirs, json_array_get_object_element (ours, offsets->len));
      g_array_append_val (offsets, theirs->offset);
    }
  g_assert_cmpuint (offsets->len, >, 10);
  g_assert_cmpuint (offsets->len, ==, json_array_get_length (ours));
  assert_same_lines (program, name, offsets, answer);
}

static void
compare_program (const char *compiler_options)
{
  g_auto (Program) program = record (gb_llvm_build (SAMPLE_PATH, compiler_options, BASE));

  g_free (gb_llvm_run ("lld-link " BASE " /debug:dwarf /ignore:longsections /nodefaultlib /entry:start "
                       "/subsystem:console app.obj /out:dwarf.exe",
                       ""));
  compare_function (&program, "app::Engine::run");
  compare_function (&program, "start");

  /* Both are inlined on one line. */
  g_autofree char *text = gb_program_run (0, "cli source trace.etl --function 'app.exe!app::Engine::run'");

  assert_holds (text, "::sum › math::mix\n");
  assert_holds (text, "::sum › math::twice\n");
}

static void
test_agreement (void)
{
  if (!gb_llvm_is_present ())
    return;
  compare_program (X64 DEBUG);
  compare_program (X86 DEBUG);
  compare_program (ARM64 DEBUG);
}

/* The trace is made anew, and the source is left in no folder. */
static void
record_small (const char *compiler_options, const char *machine, const char *linker_options)
{
  g_autofree char *path = gb_test_write ("small.cpp", small_program, -1);
  g_autofree char *make_library = g_strconcat ("lld-link /def:k.def /out:k.lib /machine:", machine, NULL);
  g_autofree char *options = g_strconcat (BASE " k.lib ", linker_options, NULL);

  gb_fixture_put ("k.def", "LIBRARY kernel32.dll\nEXPORTS\nSleep\n");
  g_free (gb_llvm_run (make_library, ""));

  G_GNUC_UNUSED g_auto (Program) program = record (gb_llvm_build (path, compiler_options, options));
}

static void
test_imports (void)
{
  if (!gb_llvm_is_present ())
    return;
  record_small (X64 DEBUG, "x64", "");
  gb_program_expect (0, START, "] <kernel32.dll!Sleep>");
  gb_program_expect (0, START "2>&1", "A sample usually lands just after");
  record_small (X86 DEBUG, "x86", "");
  gb_program_expect (0, START, "] <kernel32.dll!Sleep>");
  record_small (ARM64 DEBUG, "arm64", "");
  gb_program_expect (0, START "| grep blr", " <kernel32.dll!Sleep>");

  /* Without dllimport a call goes to a thunk, which only the PDB names. */
  record_small (X64 DEBUG " -Ddllimport=", "x64", "");
  gb_program_expect (0, "rm app.pdb; " START "| grep 'call 0x'", " <kernel32.dll!Sleep>");
  record_small (ARM64 DEBUG " -Ddllimport=", "arm64", "");
  gb_program_expect (0, "rm app.pdb; " START "| grep 'bl #0x'", " <kernel32.dll!Sleep>");
}

static void
test_missing (void)
{
  if (!gb_llvm_is_present ())
    return;
  record_small (X64 DEBUG, "x64", "");
  gb_program_expect (0, START "--source-path .", "return own(a) * own(a + 1);");
  gb_program_expect (0, "echo >> sample.cpp; " START "--source-path . 2>&1", "its checksum differs");
  gb_program_expect (0, "mkdir empty; " START "--source-path empty 2>&1",
                     "C:\\src\\sample.cpp was not found, nor under empty.");

  g_autofree char *missing = gb_program_run (0, "mv app.exe old.exe; " START "--symbol-path empty 2>&1");

  assert_holds (missing, "The disassembly needs app.exe");
  assert_holds (missing, "empty: has no app.exe");
  record_small (X64 DEBUG " -O1", "x64", "");

  g_autofree char *mismatched = gb_program_run (0, "mv old.exe app.exe; " START "2>&1");

  assert_holds (mismatched, "app.exe: from another build");
  g_assert_null (strstr (mismatched, "call"));
}

static void
check_without_pdb (const char *compiler_options, const char *machine)
{
  record_small (compiler_options, machine, "");

  g_autofree char *with_pdb = gb_program_run (0, START "--format csv | grep '^,' | cut -d, -f2");

  gb_program_expect (0, "rm app.pdb; cli symbols trace.etl --format json", "from-binary");
  gb_program_expect (0, "cli functions trace.etl --symbols", "app.exe!fn_10");
  gb_program_expect (0, START "2>&1", "Source lines need the module’s PDB");
  gb_program_expect (0, START, " <fn_10");
  assert_text (gb_program_run (0, START "--format csv | grep '^,' | cut -d, -f2"), with_pdb);
}

static void
test_without_pdb (void)
{
  if (!gb_llvm_is_present ())
    return;
  check_without_pdb (X64 DEBUG, "x64");
  check_without_pdb (ARM64 DEBUG, "arm64");
}

static void
check_download (GbTestServer *server, const char *target, const char *linker_options)
{
  g_autoptr (GBytes) body = g_bytes_new_static (small_program, strlen (small_program));
  g_autofree char *log = g_strconcat (target, "\n", NULL);

  gb_test_server_route (server, target, "200 OK", body, 0);
  record_small (X64 DEBUG, "x64", linker_options);
  gb_program_expect (0, START "--symbols 2>&1", "It can be downloaded from http://127.0.0.1");
  assert_text (gb_test_server_take_log (server), "");
  gb_program_expect (0, START "--download-source", "return own(a)");
  gb_program_expect (0, START, "return own(a)");
  assert_text (gb_test_server_take_log (server), log);
}

static void
put_source_server (const char *variables)
{
  g_autofree char *text = g_strconcat (
    "SRCSRV: ini ---\r\nVERSION=2\r\nSRCSRV: variables ---\r\n", variables,
    "\r\nSRCSRV: source files ---\r\nc:\\src\\sample.cpp*v1/sample.cpp\r\nSRCSRV: end ---\r\n", NULL);

  gb_fixture_put ("index", text);
}

static void
test_downloads (void)
{
  if (!gb_llvm_is_present ())
    return;

  g_autoptr (GbTestServer) server = gb_test_server_new ();
  const char *url = gb_test_server_get_url (server);
  g_autofree char *link = g_strdup_printf ("{\"documents\": {\"c:\\\\src\\\\*\": \"%s/raw/*\"}}", url);
  g_autofree char *variables = g_strdup_printf ("ROOT=%s/\r\nSRCSRVTRG=%%root%%%%var2%%", url);

  gb_fixture_put ("index", link);
  check_download (server, "/raw/sample.cpp", "/pdbstream:sourcelink=index");
  put_source_server (variables);
  check_download (server, "/v1/sample.cpp", "/pdbstream:srcsrv=index");

  put_source_server ("SRCSRVTRG=ran\r\nSRCSRVCMD=touch ran");
  record_small (X64 DEBUG, "x64", "/pdbstream:srcsrv=index");
  gb_program_expect (0, START "--download-source 2>&1 && ! test -e ran", "sample.cpp was not found");
}

/* A simulated recording of two overloads: with no call chains, and so with absolute addresses. */
static void
test_linux (void)
{
  if (!gb_llvm_is_present ())
    return;
  gb_fixture_put ("lib.cpp", "extern \"C\" int puts(const char *);\n"
                             "int hot(int a) { return a + 1; }\n"
                             "int hot(const char *a) { return puts(a) + 2; }\n");
  g_free (gb_llvm_run (
    "clang --target=x86_64-linux-gnu -O2 -g -fPIC -shared -nostdlib -fuse-ld=lld lib.cpp -o lib.so", ""));

  g_autofree char *dump = gb_llvm_run ("llvm-objdump -p -d lib.so", "");
  g_autoptr (GPtrArray) segments = gb_llvm_match ("LOAD off +(\\w+) vaddr (\\w+).*\\n.*r-x", dump);
  g_autoptr (GPtrArray) starts = gb_llvm_match ("(\\w+) <_Z3hot\\w+>:", dump);
  g_autofree char *path = gb_test_path ("lib.so");
  g_autoptr (GString) text = g_string_new (NULL);
  char **segment = segments->pdata[0];
  const guint32 start = to_number (((char **) starts->pdata[1])[1], 16);

  g_string_printf (text,
                   "app 7/7 1.000000: PERF_RECORD_MMAP2 7/7: [0x7f12%08x(0x1000) @ %s fe:00 1 2]: r-xp %s\n",
                   APP + to_number (segment[2], 16), segment[1], path);
  for (guint i = 0; i < 3; i++)
    g_string_append_printf (text, "app 7/7 1.00%u000: 1000000 cpu-clock: 7f12%08x hot+0x0 (%s)\n", i + 1,
                            APP + to_number (((char **) starts->pdata[i > 0])[1], 16), path);
  /* An interrupt at the first instruction. */
  g_string_append_printf (
    text,
    "app 7/7 1.004000: 1000000 cpu-clock:\n\tffffffff81000010 irq+0x0 ([kernel.kallsyms])\n"
    "\t%x hot+0x0 (%s)\n\n",
    start - to_number (segment[2], 16) + to_number (segment[1], 16), path);
  gb_fixture_put ("perf.txt", text->str);

  g_autofree char *answer =
    gb_program_run (0, "cli source perf.txt --function 'lib.so!hot' --disassembly --format csv");

  assert_holds (answer, "return a + 1; },1,1\n");
  assert_holds (answer, "return puts(a) + 2; },2,3\n");
  assert_holds (answer, " <puts>");
}

#define HOT "cli source perf.txt --function 'lib.so!hot' --disassembly "
#define LINUX_X64 "--target=x86_64-linux-gnu"
#define LINUX_ARM64 "--target=aarch64-linux-gnu"

static void
build_library (const char *options)
{
  g_autofree char *command = g_strconcat (
    "clang ", options, " -O2 -fPIC -shared -nostdlib -fuse-ld=lld -Wl,--build-id=sha1 lib.c -o lib.so", NULL);

  g_free (gb_llvm_run (command, ""));
}

/* A simulated recording, with one sample at the start of hot(). Returns the build id. */
static char *
record_library (const char *options, gboolean has_build_id)
{
  gb_fixture_put ("lib.c", "int puts(const char *), rand(void);\n"
                           "int hot(int n) { while (n--) if (rand()) puts(\"a\"); return n + 1; }\n");
  build_library (options);

  g_autofree char *dump = gb_llvm_run ("llvm-objdump -d -s lib.so", "");
  g_autoptr (GPtrArray) starts = gb_llvm_match ("(\\w+) <hot>:", dump);
  g_autoptr (GPtrArray) notes = gb_llvm_match ("build-id:\\n.*\\n \\w+ (.{35}).*\\n \\w+ (.{8})", dump);
  g_autofree char *path = gb_test_path ("lib.so");
  GString *id =
    g_string_append (g_string_new (((char **) notes->pdata[0])[1]), ((char **) notes->pdata[0])[2]);

  g_string_replace (id, " ", "", 0);

  g_autofree char *text =
    g_strdup_printf ("app 7/7 1.000000: PERF_RECORD_MMAP2 7/7: [0x7000(0x1000) @ 0 <%s>]: r-xp %s\n"
                     "app 7/7 1.001000: 1000000 cpu-clock:\n\t%s hot+0x0 (%s)\n\n",
                     has_build_id ? id->str : "", path, ((char **) starts->pdata[0])[1], path);

  gb_fixture_put ("perf.txt", text);
  g_free (gb_program_run (
    0, "touch -d '3 hours ago' lib.c; touch -d '2 hours ago' lib.so; touch -d '1 hour ago' perf.txt"));
  return g_string_free (id, FALSE);
}

static void
assert_no_doubt (const char *command)
{
  g_autofree char *answer = gb_program_run (0, command);

  assert_holds (answer, "\"note\": null");
  assert_holds (answer, "while (n--)");
}

static void
test_linux_imports (void)
{
  static const char *const builds[] = { LINUX_ARM64, LINUX_ARM64 " -mbranch-protection=bti",
                                        LINUX_X64 " -fcf-protection" };

  if (!gb_llvm_is_present ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (builds); i++)
    {
      g_free (record_library (builds[i], TRUE));
      gb_program_expect (0, HOT, " <rand>");
      gb_program_expect (0, HOT, " <puts>");
    }
}

static void
test_arm64_registers (void)
{
  static const guint32 code[] = {
    0xb0000013, /* 00  adrp x19, 0x2000 */
    0xf9400673, /* 04  ldr x19, [x19, #8] */
    0xb0000008, /* 08  adrp x8, 0x2000 */
    0x91004108, /* 0c  add x8, x8, #16 */
    0xf9400114, /* 10  ldr x20, [x8] */
    0xd63f0280, /* 14  blr x20 */
    0xd63f0100, /* 18  blr x8, which the call may have changed */
    0xb4000060, /* 1c  cbz x0, 28 */
    0xa94153f3, /* 20  ldp x19, x20, [sp, #16] */
    0xd65f03c0, /* 24  ret */
    0xd63f0260, /* 28  blr x19 */
    0xd63f0280, /* 2c  blr x20, which is another in the second round */
    0xaa0003f4, /* 30  mov x20, x0 */
    0x17fffffd, /* 34  b 28 */
  };
  g_autoptr (GBytes) bytes = g_bytes_new_static (code, sizeof code);
  g_auto (GbIdMap) targets = { 0 };

  gb_arm64_find_targets (bytes, 0x1000, &targets);
  g_assert_cmphex (gb_id_map_get (&targets, 0x1014), ==, 0x2010);
  g_assert_cmphex (gb_id_map_get (&targets, 0x1028), ==, 0x2008);
  g_assert_cmpuint (targets.size, ==, 2);
  g_assert_cmphex (gb_arm64_follow_stub (bytes, 0x1000), ==, 0);
}

static void
test_linux_edited_source (void)
{
  if (!gb_llvm_is_present ())
    return;
  g_free (record_library (LINUX_X64 " -gdwarf-5 -gz", TRUE));
  assert_no_doubt ("touch lib.c; " HOT "--format json");
  gb_program_expect (0, "mkdir old; cp lib.c old; sed -i '1i //' lib.c; touch -r lib.so lib.c; " HOT "2>&1",
                     "its checksum differs");
  assert_no_doubt (HOT "--source-path old --format json");

  /* With no checksum, the age decides. */
  g_free (record_library (LINUX_X64 " -gdwarf-4", TRUE));
  assert_no_doubt (HOT "--format json");
  gb_program_expect (0, "cp -p lib.c old; sed -i '1i //' lib.c; " HOT "2>&1", "it is newer than the build");
  assert_no_doubt (HOT "--source-path old --format json");
  gb_program_expect (0, HOT "--source-path \"$PWD\" 2>&1", "it is newer than the build");
}

static void
expect_served (const char *options, const char *part)
{
  g_autoptr (GbMcpClient) client = gb_mcp_client_connect (options);

  gb_mcp_client_expect (client, "source", "`trace`:`perf.txt`,`function`:`lib.so!hot`", part);
}

/* The symbols name lib.c and lib.so by their whole paths. */
static void
test_served_source (void)
{
  if (!gb_llvm_is_present ())
    return;
  g_free (record_library (LINUX_X64 " -gdwarf-5", TRUE));
  g_free (gb_program_run (0, "mkdir src traces; ln -s ../lib.c src; cp perf.txt traces"));
  expect_served ("", "`line`:2,`text`:null");
  expect_served ("--source-path src", "`line`:2,`text`:null");
  expect_served ("--source-path .", "while (n--)");
  expect_served ("traces", "lib.so: it lies outside");
}

static void
test_served_offline (void)
{
  g_autoptr (GbTestServer) server = gb_test_server_new ();
  g_autofree char *symbol_path = g_strconcat ("srv*", gb_test_server_get_url (server), NULL);

  g_free (gb_program_run (0, "cli demo a.etl && rm -r a.etl.Symbols"));
  g_setenv ("_NT_SYMBOL_PATH", symbol_path, TRUE);

  g_autoptr (GbMcpClient) offline = gb_mcp_client_connect ("");
  g_autoptr (GbMcpClient) online = gb_mcp_client_connect ("--symbols");

  g_unsetenv ("_NT_SYMBOL_PATH");
  gb_mcp_client_expect (offline, "functions", "`trace`:`a.etl`", "scanengine.dll!?");
  assert_text (gb_test_server_take_log (server), "");
  gb_mcp_client_expect (online, "functions", "`trace`:`a.etl`", "scanengine.dll!?");

  g_autofree char *log = gb_test_server_take_log (server);

  assert_holds (log, ".pdb/");
}

static void
test_linux_rebuilt_binary (void)
{
  if (!gb_llvm_is_present ())
    return;

  g_autofree char *id = record_library (LINUX_X64 " -gdwarf-5", TRUE);
  g_autofree char *from_cache = g_strdup_printf (
    "d=.debug/.build-id/%.2s/%s; mkdir -p $d; cp first.so $d/elf; export HOME=$PWD; " HOT "--format json", id,
    id + 2);

  assert_no_doubt ("touch lib.so; cp lib.so first.so; " HOT "--format json");
  build_library (LINUX_X64 " -gdwarf-5 -Drand=roll");

  g_autofree char *refusal = gb_program_run (0, HOT "2>&1");

  assert_holds (refusal, "lib.so: from another build: its build id is");
  assert_holds (refusal, id);
  g_assert_null (strstr (refusal, "call"));
  assert_no_doubt (from_cache);

  g_free (record_library (LINUX_X64 " -gdwarf-5", FALSE));
  assert_no_doubt ("mkdir kept; cp -p lib.so kept; " HOT "--format json");
  build_library (LINUX_X64 " -gdwarf-5 -Drand=roll");
  gb_program_expect (0, HOT "--format json", "lib.so is newer than the recording");
  assert_no_doubt (HOT "--symbol-path kept --format json");
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/listing/agreement", test_agreement);
  gb_test_add ("/listing/linux-overloads", test_linux);
  gb_test_add ("/listing/linux-imports", test_linux_imports);
  gb_test_add ("/listing/linux-edited-source", test_linux_edited_source);
  gb_test_add ("/listing/served-source", test_served_source);
  gb_test_add ("/listing/served-offline", test_served_offline);
  gb_test_add ("/listing/linux-rebuilt-binary", test_linux_rebuilt_binary);
  gb_test_add ("/listing/arm64-registers", test_arm64_registers);
  gb_test_add ("/listing/imports", test_imports);
  gb_test_add ("/listing/missing", test_missing);
  gb_test_add ("/listing/without-pdb", test_without_pdb);
  gb_test_add ("/listing/downloads", test_downloads);
  return gb_test_run ();
}
