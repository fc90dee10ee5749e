#include "tests/formats/gb-pml-story.h"

#include "import/formats/procmon/gb-pml-operations.h"

#define ASCII(text) (0x8000 | (guint) strlen (text))
#define SLOTS(...) ((const guint64[6]){ __VA_ARGS__ })

const GbTestModule gb_pml_story_guard_modules[] = {
  { APP, IMAGE_BYTES, "C:\\Programs\\GUARD.EXE", 0x33, "D:\\build\\guard.pdb" },
  { LIB, IMAGE_BYTES, "C:\\WINDOWS\\LIB.DLL", 0x22, "lib.pdb" },
  { NET, IMAGE_BYTES, "C:\\Programs\\engine.dll", 0x44 },
  { 0 },
};

static guint64
get_kernel_base (guint pointer_size)
{
  return pointer_size == 8 ? KERNEL : 0x82000000;
}

GbPmlWriter *
gb_pml_story_begin (guint pointer_size)
{
  const GbTestModule kernel[] = {
    { get_kernel_base (pointer_size), IMAGE_BYTES, "C:\\Windows\\ntoskrnl.exe", 1 }, { 0 }
  };
  const GbTestModule app[] = { { APP, IMAGE_BYTES, "C:\\Programs\\app.exe", 0x11 },
                               { LIB, IMAGE_BYTES, "C:\\Windows\\lib.dll", 0x22 },
                               { 0 } };
  GbPmlWriter *writer = gb_pml_writer_new (pointer_size);

  gb_pml_writer_add_process (writer, &(GbTestProcess){ IN_SYSTEM, 4, 0, "System", -9000, 0, kernel });
  gb_pml_writer_add_process (writer, &(GbTestProcess){ IN_PROGRAM, 100, 4, "app.exe", -5000, 0, app });
  gb_pml_writer_add_process (writer, &(GbTestProcess){ IN_TOOL, 200, 100, "tool.exe", 60, 110, app + 1 });
  gb_pml_writer_add_process (writer, &(GbTestProcess){ IN_GUARD, 300, 4, "guard.exe", -7000 });
  return writer;
}

gsize
gb_pml_story_add_key (GbPmlWriter *writer, gint64 time_ms, const char *path, const guint64 *stack)
{
  return gb_pml_writer_add_event (writer,
                                  &(GbTestEvent){ IN_PROGRAM, 101, time_ms, GB_PML_REGISTRY, 2,
                                                  gb_pack (NULL, "wa", ASCII (path), path), .stack = stack });
}

GByteArray *
gb_pml_story_write (guint pointer_size, gsize offsets[GB_PML_STORY_EVENTS])
{
  static const char tool[] = "C:\\Programs\\tool.exe";
  GbPmlWriter *writer = gb_pml_story_begin (pointer_size);
  const guint64 kernel = get_kernel_base (pointer_size) + 0x10;
  const guint64 *deep = FRAMES (kernel, LIB + 0x20, APP + 0x30);
  GByteArray *image =
    gb_pack (NULL, pointer_size == 8 ? "dddwwa" : "dzdwwa", APP, 0, IMAGE_BYTES, ASCII (tool), 0, tool);
  /* clang-format off */
  GbTestEvent events[GB_PML_STORY_EVENTS] = {
    { IN_PROGRAM, 101, 0, GB_PML_FILE_SYSTEM, GB_PML_CREATE,
      gb_pack (gb_pml_writer_make_file_request (writer, 0, SLOTS (0, 3 << 24 | 0x40, 0x30080, 0, 0, 4096), "C:\\Data\\ü.txt"),
               "dd", 0x80000000, 0), gb_pack (NULL, "d", 2), 0, 2, deep },
    { IN_PROGRAM, 101, 0, GB_PML_FILE_SYSTEM, GB_PML_READ,
      gb_pml_writer_make_file_request (writer, 0, SLOTS (8192, 0, 1000000), "C:\\Data\\ü.txt"),
      gb_pack (NULL, "d", 1500), 0, 15, deep, TRUE },
    { IN_PROGRAM, 101, 0, GB_PML_REGISTRY, 0, gb_pack (NULL, "wwda", ASCII ("HKLM\\Gone"), 0, 0x20019, "HKLM\\Gone"),
      NULL, 0xc0000034, 1, FRAMES (kernel, APP + 0x40) },
    { IN_PROGRAM, 101, 0, GB_PML_REGISTRY, 5, gb_pack (NULL, "wwdda", ASCII ("HKLM\\V"), 0, 144, 2, "HKLM\\V"),
      gb_pack (NULL, "dddq", 0, 11, 8, G_GUINT64_CONSTANT (5000000000)) },
    { IN_PROGRAM, 102, 0, GB_PML_FILE_SYSTEM, GB_PML_DIRECTORY_CONTROL,
      gb_pml_writer_make_file_request (writer, 2, SLOTS (0, 1), "C:\\Data"), NULL, GB_PML_STATUS_PENDING, 1 << 30 },
    { IN_PROGRAM, 0, 0, GB_PML_NETWORK, 2,
      gb_pack (NULL, "ddbbbbzbbbbzwwuwuww", 7, 429, 10, 0, 0, 1, 12, 10, 0, 0, 2, 12, 50000, 443, "seqnum", 0, "7", 0, 0) },
    { IN_PROGRAM, 101, 0, GB_PML_PROCESS, 1,
      gb_pack (NULL, "ddzwwwaa", IN_TOOL, 200, 0x26, ASCII (tool), ASCII ("tool -x"), 0, tool, "tool -x") },
    { IN_TOOL, 101, 0, GB_PML_PROCESS, 7,
      gb_pack (NULL, "dwwdaauww", 100, ASCII ("tool -x"), ASCII ("C:\\"), 5, "tool -x", "C:\\", "A=1", 0, 0) },
    { IN_TOOL, 101, 0, GB_PML_PROCESS, 3, gb_pack (NULL, "d", 201) },
    { IN_TOOL, 201, 0, GB_PML_PROCESS, 5, image, .stack = deep },
    { IN_TOOL, 201, 0, GB_PML_PROCESS, 4, gb_pack (NULL, "dqq", 0, (guint64) 156250, (guint64) 0) },
    { IN_TOOL, 201, 0, GB_PML_PROCESS, 2, gb_pack (NULL, "dz", 0xc0000005, 48) },
    { IN_PROGRAM, 101, 0, GB_PML_PROFILING, 0, gb_pack (NULL, "ddd", 900000, 100000, 12), .stack = deep },
    { IN_GUARD, 301, 0, GB_PML_PROFILING, 0, gb_pack (NULL, "ddd", 700000, 0, 3),
      .stack = FRAMES (kernel, NET + 0x50, LIB + 0x20, APP + 0x60) },
    { IN_SYSTEM, 8, 0, GB_PML_PROFILING, 0, gb_pack (NULL, "ddd", 0, 200000, 1), .stack = FRAMES (kernel) },
    { IN_PROGRAM, 0, 0, GB_PML_PROFILING, 1,
      gb_pack (NULL, "qqqq", (guint64) 10000000, (guint64) 0, (guint64) 2048, (guint64) 1024) },
  };
  /* clang-format on */

  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    {
      events[i].time_ms = 10 * (gint64) i;

      gsize offset = gb_pml_writer_add_event (writer, &events[i]);

      if (offsets != NULL)
        offsets[i] = offset;
    }
  return gb_pml_writer_finish (writer);
}

char *
gb_test_write_bytes (const char *name, GByteArray *bytes)
{
  char *path = gb_test_write (name, bytes->data, bytes->len);

  g_byte_array_unref (bytes);
  return path;
}

GbTrace *
gb_test_open_bytes (GByteArray *bytes)
{
  static guint count;
  g_autofree char *name = g_strdup_printf ("log-%u", count++);
  g_autofree char *path = gb_test_write_bytes (name, bytes);

  return gb_fixture_open_path (path);
}
