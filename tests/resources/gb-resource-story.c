#include "tests/resources/gb-resource-story.h"

#include "model/tables/gb-stored-resources.h"
#include "tests/etl/gb-kernel-events.h"

#define VOLUME "\\Device\\HarddiskVolume3\\"
#define PAGE G_GUINT64_CONSTANT (4096)
#define NOT_FOUND 0xc0000034
#define ACCESS_DENIED 0xc0000022

GbEtlWriter *
gb_resource_fixture_new (const GbWriterOptions *options)
{
  GbEtlWriter *writer = gb_fixture_new (options);

  gb_write_process (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 4, "System");
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 100, 101, "app.exe");
  gb_fixture_add_program (writer, AT (0), GB_OPCODE_OPENING_RUNDOWN, 200, 201, "tool.exe");
  return writer;
}

static void
write_commit (GbEtlWriter *writer)
{
  gb_write_virtual_rundown (writer, BY_APP (1), 100, 0x80000, 8 * PAGE, 3 * PAGE);
  gb_write_virtual_alloc (writer, BY_APP (10), 100, 0x10000, 16 * PAGE, GB_MEM_RESERVE);
  gb_write_virtual_alloc (writer, BY_APP (11, FRAMES (LIB, APP)), 100, 0x10000, 4 * PAGE, GB_MEM_COMMIT);
  gb_write_virtual_alloc (writer, BY_APP (12, FRAMES (NET, APP)), 100, 0x12000, 4 * PAGE, GB_MEM_COMMIT);
  gb_write_virtual_alloc (writer, BY_APP (13, FRAMES (APP)), 100, 0x11000, PAGE, GB_MEM_DECOMMIT);
  gb_write_virtual_alloc (writer, BY_APP (14), 100, 0x13000, 2 * PAGE, GB_MEM_DECOMMIT);
  gb_write_virtual_alloc (writer, BY_APP (15), 100, 0x10000, 0, GB_MEM_RELEASE);
  gb_write_virtual_alloc (writer, BY_APP (16), 200, 0x10000, 2 * PAGE, GB_MEM_RESERVE | GB_MEM_COMMIT);
  gb_write_virtual_alloc (writer, BY_APP (17), 100, 0x80000, 8 * PAGE, GB_MEM_RELEASE);
  gb_write_virtual_alloc (writer, BY_APP (18), 100, 0x90000, PAGE, GB_MEM_RELEASE);
}

static void
write_heaps (GbEtlWriter *writer)
{
  gb_write_heap_alloc (writer, BY_APP (20, FRAMES (LIB, APP)), 0xa, 0x100, 10);
  gb_write_heap_alloc (writer, BY_TOOL (21, FRAMES (NET, APP), TRUE), 0xa, 0x100, 20);
  gb_write_heap_realloc (writer, BY_APP (22, FRAMES (APP)), 0xa, 0x100, 0x100, 30);
  /* A move, with the allocation and the free that it is made of. */
  gb_write_heap_alloc (writer, BY_APP (23), 0xa, 0x200, 40);
  gb_write_heap_free (writer, BY_APP (24), 0xa, 0x100);
  gb_write_heap_realloc (writer, BY_APP (25), 0xa, 0x100, 0x200, 40);
  gb_write_heap_alloc (writer, BY_APP (26), 0xb, 0x300, 50);
  gb_write_heap_alloc (writer, BY_APP (27), 0xb, 0x300, 60);
  gb_write_heap_destroy (writer, BY_APP (28), 0xb);
  gb_write_heap_free (writer, BY_APP (29), 0xa, 0x999);
}

static void
write_pool (GbEtlWriter *writer)
{
  gb_write_pool (writer, BY_APP (30, FRAMES (DRIVER, KERNEL, APP)), FALSE,
                 &(GbWrittenPoolBlock){ 0x100, 64, "Leak" });
  gb_write_pool (writer, BY_APP (31), FALSE, &(GbWrittenPoolBlock){ 0x200, 32, "Fil\xe5", TRUE });
  gb_write_pool (writer, BY_TOOL (32), FALSE, &(GbWrittenPoolBlock){ 0x200, 16, "Gdi\n", TRUE, 1 });
  gb_write_pool (writer, BY_TOOL (33), TRUE, &(GbWrittenPoolBlock){ 0x200, 32, "Fil\xe5", TRUE });
  gb_write_pool (writer, BY_APP (34), TRUE, &(GbWrittenPoolBlock){ 0x300, 8, "Old_" });
}

static void
write_handles (GbEtlWriter *writer)
{
  gb_write_handle (writer, BY_APP (40, FRAMES (LIB, APP)), GB_WRITE_HANDLE_CREATE,
                   &(GbWrittenHandle){ 4, 37, 0xa0 });
  gb_write_handle (writer, BY_APP (41), GB_WRITE_HANDLE_DUPLICATE,
                   &(GbWrittenHandle){ 8, 37, 0xa0, .pid = 200 });
  gb_write_handle (writer, BY_APP (42), GB_WRITE_HANDLE_CLOSE,
                   &(GbWrittenHandle){ 4, 37, 0xa0, VOLUME "a.txt" });
  gb_write_handle (writer, BY_APP (43), GB_WRITE_HANDLE_CREATE, &(GbWrittenHandle){ 0x80000010, 16, 0xb0 });
  gb_write_handle (writer, BY_TOOL (44), GB_WRITE_HANDLE_CLOSE, &(GbWrittenHandle){ 0x80000010, 16, 0xb0 });
  gb_write_handle (writer, BY_APP (45), GB_WRITE_HANDLE_CREATE, &(GbWrittenHandle){ 4, 16, 0xc0 });
  gb_write_handle (writer, BY_APP (46), GB_WRITE_HANDLE_CLOSE, &(GbWrittenHandle){ 12, 99, 0xd0 });
}

/* The first three overlap on disk 0; the key 0x10 is used for two files. */
static void
write_disk (GbEtlWriter *writer)
{
  const GbWrittenRequest slow = { GB_WRITE_DISK_READ, 1, MS (100), 101, 4096, 0x10, 0x1000, .priority = 3 };
  const GbWrittenRequest quick = { GB_WRITE_DISK_WRITE, 2, MS (101), 201, 512, 0x20, 0x8000, .priority = 1 };
  const GbWrittenRequest flush = { GB_WRITE_DISK_FLUSH, 3, MS (102), 101, .priority = 3 };
  const GbWrittenRequest old = { GB_WRITE_DISK_READ, 1, MS (112), 0, 1024, 0x10, 0, 1, .version = 2 };

  gb_write_disk_init (writer, BY_APP (100, FRAMES (LIB, APP)), &slow);
  gb_write_disk_init (writer, BY_TOOL (101), &quick);
  gb_write_disk_completion (writer, AT (103), &quick);
  gb_write_disk_completion (writer, AT (105), &slow);
  gb_write_disk_completion (writer, AT (109), &flush);
  gb_write_file_name (writer, AT (110), GB_WRITE_FILE_DELETED, 0x10, VOLUME "Data\\first.DAT");
  gb_write_file_name (writer, AT (111), GB_WRITE_FILE_CREATED, 0x10, VOLUME "Data\\second.dat");
  gb_write_disk_init (writer, BY_TOOL (112, FRAMES (NET, APP)), &old);
  gb_write_disk_completion (writer, AT (114), &old);
  gb_write_disk_init (writer, BY_APP (115), &flush);
  gb_write_hard_fault (writer, BY_APP (124, FRAMES (NET, APP)), MS (120), 0x20, 0x403000, 8192);
  gb_write_hard_fault (writer, BY_TOOL (126), MS (125), 0x99, 0x501000, 4096);
}

static void
write_files (GbEtlWriter *writer)
{
  const GbWrittenCallback before = { DRIVER + 8, MS (201), 0x50 };
  const GbWrittenCallback after = { DRIVER + 8, MS (211), 0x60, 0x20, 0xf2, TRUE, ACCESS_DENIED };

  gb_write_file_operation (
    writer, BY_APP (200, FRAMES (LIB, APP)),
    &(GbWrittenFileOperation){ GB_FILE_CREATE, 1, 0x50, .detail = 0x01000060, VOLUME "a.txt" });
  gb_write_filter (writer, BY_APP (201, FRAMES (DRIVER, APP)), GB_WRITE_FILTER_INIT, &before);
  gb_write_filter (writer, BY_APP (204), GB_WRITE_FILTER_COMPLETION, &before);
  gb_write_file_end (writer, BY_APP (205), 1, 0, 1);
  gb_write_file_operation (writer, BY_APP (206),
                           &(GbWrittenFileOperation){ GB_FILE_READ, 1, 0x50, 0x51, 100, 0x40 });
  gb_write_file_operation (writer, BY_TOOL (207),
                           &(GbWrittenFileOperation){ GB_FILE_WRITE, 2, 0x60, 0x20, 7, 0, 3, .version = 2 });
  gb_write_file_end (writer, BY_TOOL (208), 1, 0, 60);
  gb_write_file_end (writer, BY_TOOL (210), 2, ACCESS_DENIED, 0);
  gb_write_filter (writer, BY_TOOL (213), GB_WRITE_FILTER_COMPLETION, &after);
  gb_write_filter (writer, BY_TOOL (214), GB_WRITE_FILTER_FAILURE, &after);
  gb_write_filter (writer, BY_TOOL (215), GB_WRITE_FILTER_INIT, &after);
  gb_write_file_operation (writer, BY_APP (216),
                           &(GbWrittenFileOperation){ GB_FILE_QUERY_INFO, 1, 0x50, 0x51, .detail = 5 });
  gb_write_file_end (writer, BY_APP (217), 1, 0xc0009999, 0);
  gb_write_file_operation (writer, BY_APP (218), &(GbWrittenFileOperation){ GB_FILE_CLOSE, 1, 0x50, 0x51 });
  gb_write_file_operation (writer, BY_APP (219),
                           &(GbWrittenFileOperation){ GB_FILE_DIR_ENUM, 3, 0x50, 0x52, 64, .detail = 37 });
  gb_write_file_end (writer, BY_APP (220), 9, 0, 0);
}

static void
write_registry (GbEtlWriter *writer)
{
  enum
  {
    QUERY_VALUE = 16,
    BLOCK_BEGINS = 22
  };

  gb_write_registry (writer, BY_APP (301, FRAMES (LIB, APP)), GB_REGISTRY_OPEN, MS (300), 0x70, "Shop", 0);
  gb_write_registry (writer, BY_APP (302), BLOCK_BEGINS, 0, 0x71, "\\REGISTRY\\MACHINE\\Shop", 0);
  gb_write_registry (writer, BY_APP (305), QUERY_VALUE, MS (303), 0x71, "Price", NOT_FOUND);
  gb_write_registry (writer, BY_APP (307), GB_REGISTRY_CLOSE, MS (306), 0x71, "", 0);
  gb_write_registry (writer, BY_TOOL (309), GB_REGISTRY_OPEN, MS (308), 0, "\\REGISTRY\\USER", NOT_FOUND);
}

static void
write_network (GbEtlWriter *writer, GbEtlSession *session)
{
  GbWrittenTransfer web = { GB_NETWORK_CONNECT, 100, 0, "192.0.2.1:50000", "203.0.113.9:443" };

  gb_write_transfer (writer, AT (400), &web);
  web.operation = GB_NETWORK_SEND;
  web.size = 100;
  gb_write_transfer (writer, AT (401), &web);
  gb_write_provider_transfer (session, BY_APP (401), &web);
  web.operation = GB_NETWORK_RETRANSMIT;
  gb_write_transfer (writer, AT (402), &web);
  web.operation = GB_NETWORK_RECEIVE;
  web.size = 2000;
  gb_write_transfer (writer, AT (403), &web);
  gb_write_transfer (
    writer, AT (404),
    &(GbWrittenTransfer){ GB_NETWORK_ACCEPT, 200, 0, "[2001:db8::1]:80", "[2001:db8::2]:6000" });
  gb_write_transfer (
    writer, AT (405),
    &(GbWrittenTransfer){ GB_NETWORK_SEND, 200, 30, "192.0.2.1:5353", "192.0.2.2:53", TRUE });
  gb_write_transfer (
    writer, AT (406),
    &(GbWrittenTransfer){ GB_NETWORK_RECEIVE, 200, 90, "192.0.2.1:5353", "192.0.2.2:53", TRUE });
}

static void
write_kernel_time (GbEtlWriter *writer)
{
  gb_write_system_call (writer, BY_APP (499), KERNEL + 8);
  gb_write_switch (writer, AT (500), &(GbWrittenSwitch){ 101, 0, 2 });
  gb_write_system_call (writer, BY_APP (501, FRAMES (KERNEL, APP)), KERNEL + 8);
  gb_write_switch (writer, AT (502), &(GbWrittenSwitch){ 201, 101, 5 });
  gb_write_system_call (writer, BY_TOOL (503), KERNEL + 16);
  gb_write_system_return (writer, AT (504), NOT_FOUND);
  gb_write_switch (writer, ON (1, 505), &(GbWrittenSwitch){ 101, 0, 2 });
  gb_write_system_return (writer, ON (1, 506), 0);

  /* A DPC that two interrupts break into, of which one is itself interrupted. */
  gb_write_routine (writer, AT (513), GB_WRITE_MESSAGE_INTERRUPT, MS (512), KERNEL + 32);
  gb_write_routine (writer, AT (514), GB_WRITE_INTERRUPT, MS (511), DRIVER + 32);
  gb_write_routine (writer, ON (1, 516), GB_WRITE_TIMER_DPC, MS (515), KERNEL + 64);
  gb_write_routine (writer, AT (517), GB_WRITE_INTERRUPT, MS (516), DRIVER + 32);
  gb_write_routine (writer, AT (520), GB_WRITE_DPC, MS (510), DRIVER + 64);
  gb_write_routine (writer, AT (522), GB_WRITE_THREADED_DPC, MS (521), DRIVER + 96);
}

static void
write_memory_and_windows (GbEtlSession *session)
{
  gb_write_memory (session, AT (600), &(GbWrittenMemory){ 1 << 19, 1 << 18, 1 << 19, 10, 20, 30 });
  gb_write_working_sets (session, AT (601),
                         (const GbWrittenWorkingSet[]){ { 100, 10, 20, 5, 1 }, { 200, 3, 4, 2, 0 } }, 2);
  gb_write_memory (session, AT (650), &(GbWrittenMemory){ 1 << 18, 0, 1 << 18, 10, 25, 40 });
  gb_write_working_sets (session, AT (651), &(GbWrittenWorkingSet){ 100, 12, 30, 6, 1 }, 1);

  gb_write_focus_change (session, BY_APP (700), 101, 201);
  gb_write_ui_delay (session, BY_TOOL (750), FALSE, 40, "Edit");
  gb_write_ui_delay (session, BY_TOOL (751), TRUE, 30, "Edit");
  gb_write_focus_change (session, BY_TOOL (760), 201, 0);
  gb_write_focus_change (session, BY_APP (770), 0, 101);
}

static void
write_collections (GbEtlSession *session)
{
  const GbWrittenCollection first = { 1, 0, 0, 0, { 10, 20, 30, 40, 50 } };
  const GbWrittenCollection background = { 2, 2, 4, 1, { 0, 0, 100, 200, 0 } };
  const GbWrittenCollection foreground = { 3, 1, 1, 2, { 2, 4, 6, 8, 0 } };

  gb_write_gc_suspend (session, BY_APP (800), 1);
  gb_write_gc_start (session, BY_APP (801), 1, &first);
  gb_write_gc_start (session, BY_APP (801), 2, &first);
  gb_write_gc_stop (session, BY_APP (803), &first);
  gb_write_gc_restart (session, BY_APP (804));

  gb_write_gc_suspend (session, BY_APP (810), 1);
  gb_write_gc_start (session, BY_APP (811), 2, &background);
  gb_write_gc_restart (session, BY_APP (812));
  gb_write_gc_suspend (session, BY_APP (813), 1);
  gb_write_gc_start (session, BY_APP (814), 2, &foreground);
  gb_write_gc_start (session, BY_TOOL (815), 2, &first);
  gb_write_gc_stop (session, BY_APP (816), &foreground);
  gb_write_gc_restart (session, BY_APP (818));
  gb_write_gc_suspend (session, BY_APP (819), 0);
  gb_write_gc_restart (session, BY_APP (820));
  gb_write_gc_suspend (session, BY_APP (821), 6);
  gb_write_gc_restart (session, BY_APP (822));
  gb_write_gc_stop (session, BY_APP (830), &background);
}

static void
write_managed_code (GbEtlSession *session)
{
  const GbWrittenMethod outer = { 1, 7, "Shop.Cart", "Add", 30, 90, 3 };
  const GbWrittenMethod inner = { 2, 7, "Shop.Cart", ".cctor", 10, 20, 2 };

  gb_write_jit_start (session, BY_APP (840), &outer);
  gb_write_jit_start (session, BY_APP (841), &inner);
  gb_write_jit_end (session, BY_APP (843), &inner);
  gb_write_jit_end (session, BY_APP (845), &outer);
  gb_write_jit_start (session, BY_TOOL (846), &outer);
  gb_write_allocation_tick (session, BY_APP (850, FRAMES (LIB, APP)), "System.String", 100000, FALSE);
  gb_write_allocation_tick (session, BY_APP (851), "System.Byte[]", 200000, TRUE);
  gb_write_exception (session, BY_APP (860, FRAMES (NET, APP)), "System.TimeoutException", "Too slow",
                      0x80131505);
  gb_write_managed_module_rundown (session, BY_APP (990), 7, "C:\\Shop\\Shop.dll");
}

static void
write_ending (GbEtlWriter *writer)
{
  enum
  {
    REGISTRY_RUNDOWN = 25
  };

  gb_fixture_add_program (writer, AT (900), GB_OPCODE_END, 200, 201, "tool.exe");
  gb_write_handle (writer, BY_TOOL (901), GB_WRITE_HANDLE_CLOSE, &(GbWrittenHandle){ 8, 37, 0xa0 });
  gb_write_process_counters (writer, AT (990), 100, 13 * PAGE, 31 * PAGE);
  gb_write_handle (writer, BY_APP (1000), GB_WRITE_HANDLE_RUNDOWN,
                   &(GbWrittenHandle){ 4, 16, 0xc0, "\\Ready", 100 });
  gb_write_handle (writer, BY_APP (1000), GB_WRITE_HANDLE_RUNDOWN,
                   &(GbWrittenHandle){ 20, 16, 0xe0, "\\Older", 100 });
  gb_write_object_type (writer, AT (1000), 16, "Event");
  gb_write_object_type (writer, AT (1000), 37, "File");
  gb_write_file_name (writer, AT (1000), GB_WRITE_FILE_RUNDOWN, 0x20, VOLUME "log.txt");
  gb_write_registry (writer, BY_APP (1000), REGISTRY_RUNDOWN, 0, 0x70, "\\REGISTRY\\MACHINE", 0);
  gb_write_volume (writer, AT (1000), VOLUME, "C:\\");
  gb_write_machine (writer, AT (1000), "box", 9);
}

GBytes *
gb_resource_story_write (const GbWriterOptions *options)
{
  g_autoptr (GbEtlWriter) writer = gb_resource_fixture_new (options);
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  write_commit (writer);
  write_heaps (writer);
  write_pool (writer);
  write_handles (writer);
  write_disk (writer);
  write_files (writer);
  write_registry (writer);
  write_network (writer, session);
  write_kernel_time (writer);
  write_memory_and_windows (session);
  write_collections (session);
  write_managed_code (session);
  write_ending (writer);
  return gb_etl_session_finish (session, MS (1000));
}

GbTrace *
gb_resource_story_open (const GbWriterOptions *options)
{
  g_autoptr (GBytes) file = gb_resource_story_write (options);
  g_autofree char *path =
    gb_test_write ("resources.etl", g_bytes_get_data (file, NULL), (gssize) g_bytes_get_size (file));

  return gb_fixture_open_path (path);
}

GbTrace *
gb_resource_fixture_open_session (GbEtlSession *session, gint64 end_ms)
{
  g_autoptr (GBytes) file = gb_etl_session_finish (session, MS (end_ms));
  g_autofree char *path =
    gb_test_write ("session.etl", g_bytes_get_data (file, NULL), (gssize) g_bytes_get_size (file));

  return gb_fixture_open_path (path);
}
