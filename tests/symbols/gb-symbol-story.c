#include "tests/symbols/gb-symbol-story.h"

#include "tests/support/gb-fixture.h"
#include "tests/symbols/gb-symbol-fixture.h"

#define N_STEPS 40
#define STEP_BYTES 0x100

static void
put_symbols (const char *name, const char *records)
{
  g_autofree char *path = g_strdup_printf ("store/%s.pdb/" STORY_ID "/%s.sym", name, name);
  g_autofree char *text = g_strdup_printf ("MODULE windows x86_64 " STORY_ID " %s.pdb\n%s", name, records);

  gb_fixture_put (path, text);
}

static void
save_symbols (void)
{
  g_autoptr (GString) lib = g_string_new ("FILE 0 lib.c\nFILE 1 lib.h\nINLINE_ORIGIN 0 Lib::Helper\n");

  for (int step = 0; step < N_STEPS; step++)
    {
      g_string_append_printf (lib, "FUNC %x %x 0 Lib::Step%02d\n", (step + 1) * STEP_BYTES, STEP_BYTES, step);
      if (step == 0)
        g_string_append (lib, "INLINE 0 3 0 0 100 10\n100 10 7 1\n");
    }
  put_symbols ("lib", lib->str);
  put_symbols ("app", "FUNC 0 100 0 main\n");
  put_symbols ("net", "FUNC 0 100 0 Net::Send\n");
}

static void
identify (GbEtlWriter *writer, guint32 pid, guint64 base, const char *name)
{
  gb_write_pdb_identity (writer, AT (0), pid, base,
                         &(GbWrittenPdb){ name, gb_fixture_identify (name, STORY_ID).guid, 1 });
}

char *
gb_symbol_story_save (void)
{
  g_autoptr (GbEtlWriter) writer = gb_fixture_new (NULL);
  gint64 time_ns = 0;

  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_write_process (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 200, "tool.exe");
  gb_write_thread (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN,
                   &(GbWrittenThread){ 200, 201, .start_address = APP });
  gb_write_image (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 200, APP, IMAGE_BYTES, "tool.exe");
  gb_write_image_at_path (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 200, NET, IMAGE_BYTES,
                          "\\Tools\\lib.dll");
  identify (writer, 100, APP, "app.pdb");
  identify (writer, 100, LIB, "lib.pdb");
  identify (writer, 100, NET, "net.pdb");
  identify (writer, 200, NET, "lib.pdb");

  for (guint64 step = 0; step < N_STEPS; step++)
    for (guint64 i = 0; i < 50 - step; i++)
      gb_fixture_add_sample (writer, (GbMoment){ 0, time_ns += MS (1) / 2 }, 100, 101,
                             FRAMES (NET + 4, LIB + (step + 1) * STEP_BYTES + 4, APP + 4) +
                               (step > 0 || i >= 20));
  for (int i = 0; i < 5; i++)
    gb_fixture_add_sample (writer, ON (1, 1 + i * 200), 200, 201,
                           FRAMES (NET + N_STEPS * STEP_BYTES + 8, APP + 4));
  save_symbols ();
  return gb_fixture_save (writer, "story.etl");
}
