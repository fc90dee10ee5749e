#include "import/formats/procmon/gb-pml-meaning.h"

#include "import/formats/procmon/gb-pml-detail.h"
#include "import/formats/procmon/gb-pml-files.h"
#include "import/formats/procmon/gb-pml-operations.h"
#include "import/formats/procmon/gb-pml-registry.h"

enum
{
  PROCESS_DEFINED,
  PROCESS_CREATE,
  PROCESS_EXIT,
  THREAD_CREATE,
  THREAD_EXIT,
  LOAD_IMAGE,
  PROCESS_START = 7,
  PROCESS_STATISTICS,
};

enum
{
  THREAD_PROFILING,
  PROCESS_PROFILING,
  DEBUG_OUTPUT,
};

enum
{
  NETWORK_SEND = 2,
  NETWORK_RECEIVE,
  SOURCE_IS_IPV4 = 1,
  DESTINATION_IS_IPV4 = 2,
  IS_TCP = 4,
};

static void
read_creation (GbCursor *request, GbPmlMeaning *meaning)
{
  meaning->child_index = gb_cursor_u32 (request);
  meaning->new_id = gb_cursor_u32 (request);
  gb_cursor_take (request, 0x24);

  gsize sids_size = gb_cursor_u8 (request);

  sids_size += gb_cursor_u8 (request);

  guint16 path_length = gb_cursor_u16 (request);
  guint16 command_length = gb_cursor_u16 (request);

  gb_cursor_take (request, 2 + sids_size);
  gb_pml_append_text (meaning->path, request, path_length);
  gb_pml_add_id (meaning->detail, "PID", meaning->new_id);
  meaning->command_line_start = gb_pml_begin (meaning->detail, "Command line")->len;
  gb_pml_append_text (meaning->detail, request, command_length);
}

static void
read_start (GbCursor *request, GString *detail)
{
  gb_pml_add_id (detail, "Parent PID", gb_cursor_u32 (request));

  guint16 command_length = gb_cursor_u16 (request);
  guint16 folder_length = gb_cursor_u16 (request);
  gsize environment_bytes = (gsize) 2 * gb_cursor_u32 (request);

  gb_pml_append_text (gb_pml_begin (detail, "Command line"), request, command_length);
  gb_pml_append_text (gb_pml_begin (detail, "Current directory"), request, folder_length);

  gsize start = gb_pml_begin (detail, "Environment")->len;

  /* Process Monitor puts each variable on its own line, but a cell has only one. */
  for (GbCursor rest = { request->data, MIN (environment_bytes, request->size) };
       rest.size >= 2 && gb_read_u16 (rest.data) != 0;)
    {
      g_autofree char *variable = gb_cursor_utf16 (&rest);

      g_string_append (g_string_append (detail, detail->len > start ? "; " : ""), variable);
    }
}

/* The log has the kernel time first. */
static void
read_cpu_times (GbCursor *request, GString *detail, const char *unit)
{
  guint64 kernel_ticks = gb_cursor_u64 (request);

  gb_pml_add_seconds (detail, "User Time", gb_cursor_u64 (request), unit);
  gb_pml_add_seconds (detail, "Kernel Time", kernel_ticks, unit);
}

static void
read_exit (GbCursor *request, GString *detail)
{
  g_string_append_printf (gb_pml_begin (detail, "Exit Status"), "%d", (gint32) gb_cursor_u32 (request));
  read_cpu_times (request, detail, " seconds");

  gint64 working_set = (gint64) gb_cursor_u64 (request);
  gint64 peak_working_set = (gint64) gb_cursor_u64 (request);

  gb_pml_add_count (detail, "Private Bytes", (gint64) gb_cursor_u64 (request));
  gb_pml_add_count (detail, "Peak Private Bytes", (gint64) gb_cursor_u64 (request));
  gb_pml_add_count (detail, "Working Set", working_set);
  gb_pml_add_count (detail, "Peak Working Set", peak_working_set);
}

static void
read_image (GbCursor *request, guint pointer_size, GbPmlMeaning *meaning)
{
  meaning->image_base = gb_cursor_pointer (request, pointer_size);
  meaning->image_bytes = gb_cursor_u32 (request);

  guint16 path_length = gb_cursor_u16 (request);

  gb_cursor_take (request, 2);
  gb_pml_append_text (meaning->path, request, path_length);
  gb_pml_add_hex (meaning->detail, "Image Base", meaning->image_base);
  gb_pml_add_hex (meaning->detail, "Image Size", meaning->image_bytes);
}

static GbPmlEffect
interpret_process (const GbPmlEvent *event, GbCursor *request, GbPmlMeaning *meaning)
{
  switch (event->operation)
    {
    case PROCESS_DEFINED:
    case PROCESS_CREATE:
      read_creation (request, meaning);
      return event->operation == PROCESS_CREATE ? GB_PML_CREATES_PROCESS : GB_PML_NO_EFFECT;
    case PROCESS_START:
      read_start (request, meaning->detail);
      return GB_PML_STARTS_PROCESS;
    case PROCESS_EXIT:
    case PROCESS_STATISTICS:
      read_exit (request, meaning->detail);
      return event->operation == PROCESS_EXIT ? GB_PML_ENDS_PROCESS : GB_PML_NO_EFFECT;
    case THREAD_CREATE:
      meaning->new_id = gb_cursor_u32 (request);
      gb_pml_add_id (meaning->detail, "Thread ID", meaning->new_id);
      return GB_PML_STARTS_THREAD;
    case THREAD_EXIT:
      gb_pml_add_id (meaning->detail, "Thread ID", event->tid);
      gb_cursor_take (request, 4);
      read_cpu_times (request, meaning->detail, "");
      return GB_PML_ENDS_THREAD;
    case LOAD_IMAGE:
      read_image (request, event->log->pointer_size, meaning);
      return GB_PML_LOADS_IMAGE;
    default:
      return GB_PML_NO_EFFECT;
    }
}

/* No real log at hand has these. The layouts are those of OpenProcMon, whose driver speaks to Process
 * Monitor: for a thread, what it has used since its last such event. */
static void
interpret_profiling (const GbPmlEvent *event, GbCursor *request, GbPmlMeaning *meaning)
{
  GString *detail = meaning->detail;

  if (event->operation == THREAD_PROFILING)
    {
      meaning->effect = GB_PML_SAMPLES_THREAD;
      meaning->user_ns = (gint64) gb_cursor_u32 (request) * GB_PML_TICK_NS;
      meaning->kernel_ns = (gint64) gb_cursor_u32 (request) * GB_PML_TICK_NS;
      gb_pml_add_seconds (detail, "User Time", meaning->user_ns / GB_PML_TICK_NS, "");
      gb_pml_add_seconds (detail, "Kernel Time", meaning->kernel_ns / GB_PML_TICK_NS, "");
      gb_pml_add_count (detail, "Context Switches", gb_cursor_u32 (request));
    }
  else if (event->operation == PROCESS_PROFILING)
    {
      gb_pml_add_seconds (detail, "User Time", gb_cursor_u64 (request), " seconds");
      gb_pml_add_seconds (detail, "Kernel Time", gb_cursor_u64 (request), " seconds");

      gint64 working_set = (gint64) gb_cursor_u64 (request);

      gb_pml_add_count (detail, "Private Bytes", (gint64) gb_cursor_u64 (request));
      gb_pml_add_count (detail, "Working Set", working_set);
    }
  else if (event->operation == DEBUG_OUTPUT)
    {
      /* A guess at the layout must not make a log count as damaged. */
      GbCursor rest = *request;
      guint16 length = gb_cursor_u16 (&rest);

      gb_pml_append_text (gb_pml_begin (detail, "Output"), &rest, length);
    }
}

static void
append_endpoint (GString *out, const GbPmlLog *log, const guint8 *address, gboolean is_ipv4, guint16 port,
                 gboolean is_tcp)
{
  const char *host = gb_pml_log_find_name (log, gb_pml_host_key (address));
  const char *service = gb_pml_log_find_name (log, gb_pml_port_key (port, is_tcp));

  if (host != NULL)
    g_string_append (out, host);
  else if (is_ipv4)
    g_string_append_printf (out, "%u.%u.%u.%u", address[0], address[1], address[2], address[3]);
  else
    for (guint i = 0; i < 16; i += 2)
      g_string_append_printf (out, i > 0 ? ":%x" : "%x", address[i] << 8 | address[i + 1]);
  if (service != NULL)
    g_string_append (g_string_append_c (out, ':'), service);
  else
    g_string_append_printf (out, ":%u", port);
}

static void
interpret_network (const GbPmlEvent *event, GbCursor *request, GbPmlMeaning *meaning)
{
  guint32 flags = gb_cursor_u32 (request);
  guint32 length = gb_cursor_u32 (request);
  const guint8 *addresses = gb_cursor_take (request, 32);
  guint16 source_port = gb_cursor_u16 (request);
  guint16 destination_port = gb_cursor_u16 (request);
  gboolean is_tcp = (flags & IS_TCP) != 0;

  meaning->operation = gb_pml_name_operation (GB_PML_NETWORK, event->operation, is_tcp);
  if (addresses == NULL)
    return;
  append_endpoint (meaning->path, event->log, addresses, (flags & SOURCE_IS_IPV4) != 0, source_port, is_tcp);
  append_endpoint (g_string_append (meaning->path, " -> "), event->log, addresses + 16,
                   (flags & DESTINATION_IS_IPV4) != 0, destination_port, is_tcp);
  if (event->operation == NETWORK_SEND || event->operation == NETWORK_RECEIVE)
    meaning->size_bytes = length;
  gb_pml_add_id (meaning->detail, "Length", length);
  while (request->size >= 2 && gb_read_u16 (request->data) != 0)
    {
      g_autofree char *name = gb_cursor_utf16 (request);
      g_autofree char *value = gb_cursor_utf16 (request);

      gb_pml_add_text (meaning->detail, name, value);
    }
}

static GString *
reuse (GString *text)
{
  return text != NULL ? g_string_truncate (text, 0) : g_string_new (NULL);
}

gboolean
gb_pml_interpret (const GbPmlEvent *event, GbPmlMeaning *meaning)
{
  GbCursor request = event->request;

  *meaning =
    (GbPmlMeaning){ reuse (meaning->path), reuse (meaning->detail),
                    gb_pml_name_operation (event->event_class, event->operation, 0), .size_bytes = GB_NULL };
  if (event->event_class == GB_PML_PROCESS)
    meaning->effect = interpret_process (event, &request, meaning);
  else if (event->event_class == GB_PML_REGISTRY)
    gb_pml_interpret_registry (event, &request, meaning);
  else if (event->event_class == GB_PML_FILE_SYSTEM)
    gb_pml_interpret_file (event, &request, meaning);
  else if (event->event_class == GB_PML_PROFILING)
    interpret_profiling (event, &request, meaning);
  else
    interpret_network (event, &request, meaning);
  if (request.overrun)
    {
      g_string_truncate (meaning->detail, 0);
      meaning->effect = GB_PML_NO_EFFECT;
    }
  return !request.overrun;
}

void
gb_pml_meaning_clear (GbPmlMeaning *meaning)
{
  if (meaning->path == NULL)
    return;
  g_string_free (meaning->path, TRUE);
  g_string_free (meaning->detail, TRUE);
}
