#include "app/demo/gb-demo.h"

#include <math.h>

#include "app/demo/gb-etl-events.h"
#include "model/base/gb-files.h"
#include "model/base/gb-range.h"

#define N_CPUS 4
#define DURATION_MS 10000
#define IMAGE_BYTES 0x400000
#define KERNEL_BASE G_GUINT64_CONSTANT (0xfffff80000000000)
#define USER_BASE G_GUINT64_CONSTANT (0x7ff800000000)
#define MAX_FRAMES 40
#define SEED 1849

typedef enum
{
  END,
  NTOSKRNL,
  NTFS,
  FLTMGR,
  SCANFILTER,
  TCPIP,
  DXGKRNL,
  STORPORT,
  FIRST_USER_MODULE,
  NTDLL = FIRST_USER_MODULE,
  KERNEL32,
  KERNELBASE,
  USER32,
  UCRT,
  CODECS,
  D3D,
  DWMCORE,
  SHELL,
  RPCRT,
  SEARCH,
  DNS,
  GALLERY,
  RESIZE,
  JPEG,
  SCANNER,
  ENGINE,
  N_MODULES
} Module;

static const char *const module_names[N_MODULES] = {
  NULL,
  "ntoskrnl.exe",
  "ntfs.sys",
  "fltmgr.sys",
  "scanfilter.sys",
  "tcpip.sys",
  "dxgkrnl.sys",
  "storport.sys",
  "ntdll.dll",
  "kernel32.dll",
  "KernelBase.dll",
  "user32.dll",
  "ucrtbase.dll",
  "WindowsCodecs.dll",
  "d3d11.dll",
  "dwmcore.dll",
  "shell32.dll",
  "rpcrt4.dll",
  "searchindex.dll",
  "dnsrslvr.dll",
  "Gallery.exe",
  "resize.dll",
  "jpegwrite.dll",
  "Scanner.exe",
  "scanengine.dll",
};

/* One way that a thread spends its time, outermost frame first. A list ends with a share of 0. */
typedef struct
{
  guint share;
  guint8 frames[MAX_FRAMES];
} Path;

#define THREAD_START NTDLL, KERNEL32
#define SYSTEM_CALL KERNELBASE, NTDLL, NTOSKRNL, NTOSKRNL

static const Path exporting[] = {
  { 46, { THREAD_START, UCRT, GALLERY, GALLERY, GALLERY, RESIZE, RESIZE, RESIZE } },
  { 9, { THREAD_START, UCRT, GALLERY, GALLERY, GALLERY, RESIZE, RESIZE, UCRT, NTDLL, NTDLL } },
  { 5,
    { THREAD_START, UCRT, GALLERY, GALLERY, GALLERY, RESIZE, RESIZE, UCRT, NTOSKRNL, NTOSKRNL, NTOSKRNL } },
  { 17, { THREAD_START, UCRT, GALLERY, GALLERY, CODECS, CODECS, CODECS } },
  { 4, { THREAD_START, UCRT, GALLERY, GALLERY, CODECS, CODECS, SYSTEM_CALL, FLTMGR, NTFS, NTFS } },
  { 13, { THREAD_START, UCRT, GALLERY, GALLERY, GALLERY, JPEG, JPEG } },
  { 6, { THREAD_START, UCRT, GALLERY, GALLERY, GALLERY, JPEG, SYSTEM_CALL, FLTMGR, FLTMGR, SCANFILTER } },
  { 0 },
};
static const Path drawing[] = {
  { 50, { THREAD_START, GALLERY, USER32, USER32, GALLERY, D3D, D3D } },
  { 30, { THREAD_START, GALLERY, USER32, USER32, GALLERY, CODECS } },
  { 20, { THREAD_START, GALLERY, USER32, USER32, GALLERY, D3D, SYSTEM_CALL, DXGKRNL } },
  { 0 },
};
static const Path scanning[] = {
  { 75, { THREAD_START, NTDLL, SCANNER, ENGINE, ENGINE, ENGINE } },
  { 18, { THREAD_START, NTDLL, SCANNER, ENGINE, SYSTEM_CALL, FLTMGR, NTFS } },
  { 7, { THREAD_START, NTDLL, SCANNER, ENGINE, ENGINE, NTDLL } },
  { 0 },
};
static const Path composing[] = { { 65, { THREAD_START, DWMCORE, DWMCORE, D3D } },
                                  { 35,
                                    { THREAD_START, DWMCORE, DWMCORE, D3D, SYSTEM_CALL, DXGKRNL, DXGKRNL } },
                                  { 0 } };
static const Path browsing[] = { { 60, { THREAD_START, SHELL, USER32, SHELL, CODECS } },
                                 { 40, { THREAD_START, SHELL, SHELL, SYSTEM_CALL, FLTMGR, NTFS } },
                                 { 0 } };
static const Path indexing[] = { { 70, { THREAD_START, NTDLL, SEARCH, SEARCH } },
                                 { 30, { THREAD_START, NTDLL, SEARCH, SYSTEM_CALL, FLTMGR, NTFS } },
                                 { 0 } };
static const Path resolving[] = { { 100, { THREAD_START, NTDLL, RPCRT, DNS, SYSTEM_CALL, TCPIP } }, { 0 } };
static const Path flushing[] = { { 70, { NTOSKRNL, NTOSKRNL, FLTMGR, NTFS, NTFS } },
                                 { 30, { NTOSKRNL, NTOSKRNL, FLTMGR, NTFS, STORPORT } },
                                 { 0 } };
static const Path deferred[] = { { 60, { NTOSKRNL, NTOSKRNL, STORPORT } },
                                 { 30, { NTOSKRNL, NTOSKRNL, DXGKRNL } },
                                 { 10, { NTOSKRNL, NTOSKRNL, TCPIP } },
                                 { 0 } };

static const struct
{
  guint32 pid;
  const char *name;
} processes[] = {
  { 0, "Idle" },           { 4, "System" },          { 1052, "dwm.exe" },           { 1388, "svchost.exe" },
  { 2916, "Scanner.exe" }, { 4204, "explorer.exe" }, { 5120, "SearchIndexer.exe" }, { 7432, "Gallery.exe" },
};

/* A thread runs for about `duty` of the time from `from_ms` to `to_ms`, in waves. The first get the CPUs
 * first. */
static const struct
{
  GbWrittenThread thread;
  const Path *paths;
  gint32 from_ms;
  gint32 to_ms;
  double duty;
  gint32 wave_ms;
} workers[] = {
  { { 1052, 1180, "DWM Compositor" }, composing, 0, DURATION_MS, 0.09, 2300 },
  { { 7432, 7436, "UI" }, drawing, 900, 2300, 0.5, 1500 },
  { { 2916, 3020, "Scan Queue" }, scanning, 3400, 8300, 0.55, 1100 },
  { { 7432, 7500, "Export 1" }, exporting, 2200, 7700, 0.97, 0 },
  { { 7432, 7504, "Export 2" }, exporting, 2300, 6100, 0.93, 0 },
  { { 4, 212, NULL }, flushing, 4200, 9200, 0.13, 1000 },
  { { 4204, 4388, NULL }, browsing, 300, 1100, 0.45, 900 },
  { { 4204, 4512, "Thumbnails" }, browsing, 7800, 9000, 0.5, 1300 },
  { { 5120, 5300, NULL }, indexing, 8200, DURATION_MS, 0.36, 1700 },
  { { 1388, 1620, NULL, .service_tag = 7 }, resolving, 0, DURATION_MS, 0.012, 3100 },
};

static guint64
get_base (Module module)
{
  return (module < FIRST_USER_MODULE ? KERNEL_BASE : USER_BASE) + (guint64) module * IMAGE_BYTES;
}

static gboolean
uses_module (guint32 pid, Module module)
{
  if (module < FIRST_USER_MODULE)
    return pid == 0;
  for (gsize i = 0; i < G_N_ELEMENTS (workers); i++)
    for (const Path *path = workers[i].paths; workers[i].thread.pid == pid && path->share > 0; path++)
      if (memchr (path->frames, (int) module, MAX_FRAMES) != NULL)
        return TRUE;
  return FALSE;
}

static void
write_rundown (GbEtlWriter *writer, GbMoment at, GbLifetimeOpcode opcode)
{
  for (gsize i = 0; i < G_N_ELEMENTS (processes); i++)
    {
      gb_write_process (writer, at, opcode, processes[i].pid, processes[i].name);
      for (Module module = END + 1; module < N_MODULES; module++)
        if (uses_module (processes[i].pid, module))
          gb_write_image (writer, at, opcode, processes[i].pid, get_base (module), IMAGE_BYTES,
                          module_names[module]);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (workers); i++)
    {
      GbWrittenThread thread = workers[i].thread;

      thread.start_address = get_base (workers[i].paths->frames[2]) + 0x1000;
      gb_write_thread (writer, at, opcode, &thread);
    }
}

static void
write_sample (GbEtlWriter *writer, GRand *random, GbMoment at, const GbWrittenThread *thread,
              const Path *paths, guint8 flags)
{
  GbStackOwner owner = { at.time_ns, thread->pid, thread->tid };
  guint64 halves[2][MAX_FRAMES + 1] = { 0 };
  guint counts[2] = { 0 };
  const Path *path = paths;

  for (guint pick = g_rand_int_range (random, 0, 100); pick >= path->share; path++)
    pick -= path->share;
  for (gsize depth = strlen ((const char *) path->frames); depth-- > 0;)
    {
      gboolean is_user = path->frames[depth] >= FIRST_USER_MODULE;
      guint64 instruction = counts[0] + counts[1] == 0 ? g_rand_int_range (random, 0, 12) : 0;

      halves[is_user][counts[is_user]++] =
        get_base (path->frames[depth]) + 0x1000 * (depth + 1) + 8 * instruction;
    }

  gb_write_sample (writer, at, thread->tid, halves[counts[0] == 0][0], flags);
  for (int half = 0; half < 2; half++)
    {
      at.time_ns += 2 * GB_NS_PER_US;
      if (counts[half] > 0)
        gb_write_stack (writer, at, owner, halves[half]);
    }
}

static double
get_duty (gsize worker, gint32 ms)
{
  gint32 from_edge_ms = MIN (ms - workers[worker].from_ms, workers[worker].to_ms - ms);
  double wave = workers[worker].wave_ms > 0 ? 1 + 0.7 * sin (2 * G_PI * ms / workers[worker].wave_ms) : 1;

  return workers[worker].duty * wave * CLAMP (from_edge_ms / 120.0, 0, 1);
}

static void
write_millisecond (GbEtlWriter *writer, GRand *random, gint32 ms, double *credits)
{
  static const GbWrittenThread idle = { 0 };
  gsize running[N_CPUS] = { 0 };
  gboolean is_busy[N_CPUS] = { FALSE };

  for (gsize worker = 0; worker < G_N_ELEMENTS (workers); worker++)
    {
      credits[worker] =
        MIN (credits[worker] + get_duty (worker, ms) * g_rand_double_range (random, 0.2, 1.8), 3);
      /* A thread stays on one CPU for a while, and takes the next if that is busy. */
      for (guint32 i = 0; i < N_CPUS && credits[worker] >= 1; i++)
        {
          guint32 cpu = (worker + ms / 700 + i) % N_CPUS;

          if (!is_busy[cpu])
            {
              is_busy[cpu] = TRUE;
              running[cpu] = worker;
              credits[worker]--;
              break;
            }
        }
    }
  for (guint32 cpu = 0; cpu < N_CPUS; cpu++)
    {
      GbMoment at = { cpu, ms * GB_NS_PER_MS + cpu * GB_NS_PER_US };

      if (is_busy[cpu])
        write_sample (writer, random, at, &workers[running[cpu]].thread, workers[running[cpu]].paths, 8 << 3);
      else if (g_rand_int_range (random, 0, 200) == 0)
        write_sample (writer, random, at, &idle, deferred, 1);
      else
        gb_write_sample (writer, at, idle.tid, get_base (NTOSKRNL) + 0x500, 0);
    }
}

static GBytes *
simulate (void)
{
  g_autoptr (GbEtlWriter) writer =
    gb_etl_writer_new (&(GbWriterOptions){ .n_cpus = N_CPUS, .compressed = TRUE });
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  GbMoment start = { 0, 10 * GB_NS_PER_US };
  GbMoment end = { 0, (DURATION_MS + 400) * GB_NS_PER_MS };
  double credits[G_N_ELEMENTS (workers)] = { 0 };

  write_rundown (writer, start, GB_OPCODE_OPENING_RUNDOWN);
  gb_write_sample_period (writer, start, GB_NS_PER_MS, 0);
  for (gint32 ms = 1; ms < DURATION_MS; ms++)
    write_millisecond (writer, random, ms, credits);
  gb_write_machine (writer, end, "SIMULATED-PC", 9);
  gb_write_service (writer, end, 1388, 7, "Dnscache", "DNS Client");
  gb_write_service (writer, end, 2916, 8, "Scanner", "Antivirus Scanner");
  gb_write_service (writer, end, 5120, 9, "WSearch", "Windows Search");
  write_rundown (writer, end, GB_OPCODE_CLOSING_RUNDOWN);
  return gb_etl_writer_finish (writer, DURATION_MS * GB_NS_PER_MS);
}

gboolean
gb_demo_write (const char *path, GError **error)
{
  g_autoptr (GBytes) trace = simulate ();

  return gb_files_replace (path, g_bytes_get_data (trace, NULL), g_bytes_get_size (trace), error);
}

char *
gb_demo_ensure (GError **error)
{
  g_autofree char *path = g_build_filename (g_get_user_cache_dir (), "goldbar", "demo.etl", NULL);
  g_autoptr (GBytes) trace = simulate ();
  g_autofree char *present = NULL;
  gsize size = 0;

  /* Leaving a good file alone keeps its store valid. */
  if (g_file_get_contents (path, &present, &size, NULL) && size == g_bytes_get_size (trace) &&
      memcmp (present, g_bytes_get_data (trace, NULL), size) == 0)
    return g_steal_pointer (&path);
  return gb_files_replace (path, g_bytes_get_data (trace, NULL), g_bytes_get_size (trace), error)
           ? g_steal_pointer (&path)
           : NULL;
}
