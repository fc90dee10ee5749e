#include "app/demo/gb-etl-resource-providers.h"

#define CLR "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4"
#define CLR_RUNDOWN "a669021c-c450-4609-a035-5af59af4df18"
#define KERNEL_MEMORY "d1d93ef7-e1f2-4f45-9943-03d245fe6c00"
#define KERNEL_NETWORK "7dd42a49-5329-4832-8dfd-43d979153a88"
#define WIN32K "8c416c79-d49b-4f01-a467-e56d3aa8234c"

#define STANDBY_LEVELS 8
#define JIT_CODE 0x7000000

#define PUT_ALL(session, size, ...)                                                                          \
  put_all (session, size, (const guint64[]){ __VA_ARGS__ },                                                  \
           sizeof ((const guint64[]){ __VA_ARGS__ }) / sizeof (guint64))

static void
put_all (GbEtlSession *session, guint size, const guint64 *values, gsize count)
{
  for (gsize i = 0; i < count; i++)
    gb_etl_session_put (session, values[i], size);
}

static void
emit (GbEtlSession *session, GbAuthor by, const char *provider, guint16 id, guint8 version)
{
  gb_etl_session_emit_manifested (session,
                                  &(GbProviderEvent){ provider, by.at.time_ns, by.at.cpu, by.pid, by.tid, id,
                                                      version, .level = 4, .stack = by.stack });
}

void
gb_write_memory (GbEtlSession *session, GbMoment at, const GbWrittenMemory *memory)
{
  guint pointer = gb_etl_session_get_pointer_size (session);

  gb_etl_session_put (session, STANDBY_LEVELS, 1);
  PUT_ALL (session, pointer, memory->free / 2, memory->free - memory->free / 2, memory->modified, 0, 0);
  PUT_ALL (session, pointer, memory->standby / 2, 0, 0, 0, 0, 0, 0, memory->standby - memory->standby / 2);
  PUT_ALL (session, pointer, 9, 9, 9, 9, 9, 9, 9, 9); /* repurposed */
  PUT_ALL (session, pointer, memory->modified, memory->paged_pool, memory->nonpaged_pool, 0, memory->commit);
  emit (session, (GbAuthor){ at, GB_NO_ID, GB_NO_ID }, KERNEL_MEMORY, 1, 1);
}

void
gb_write_working_sets (GbEtlSession *session, GbMoment at, const GbWrittenWorkingSet *sets, guint count)
{
  gb_etl_session_put (session, count, 4);
  for (const GbWrittenWorkingSet *set = sets; set < sets + count; set++)
    {
      gb_etl_session_put (session, set->pid, 4);
      PUT_ALL (session, gb_etl_session_get_pointer_size (session), set->working_set, set->commit,
               4 * set->commit, set->private_working_set, 0, 0, 0, set->shared_commit);
    }
  emit (session, (GbAuthor){ at, GB_NO_ID, GB_NO_ID }, KERNEL_MEMORY, 2, 2);
}

void
gb_write_provider_transfer (GbEtlSession *session, GbAuthor by, const GbWrittenTransfer *transfer)
{
  guint8 opcode;
  g_autoptr (GBytes) payload = gb_encode_transfer (transfer, &opcode);

  gb_etl_session_put_bytes (session, g_bytes_get_data (payload, NULL), g_bytes_get_size (payload));
  emit (session, by, KERNEL_NETWORK, opcode + (transfer->is_udp ? 32 : 0), 0);
}

void
gb_write_focus_change (GbEtlSession *session, GbAuthor by, guint32 old_tid, guint32 new_tid)
{
  PUT_ALL (session, 4, old_tid, new_tid);
  emit (session, by, WIN32K, 2, 0);
}

void
gb_write_ui_delay (GbEtlSession *session, GbAuthor by, gboolean is_input, guint32 length_ms,
                   const char *class_name)
{
  enum
  {
    WM_LBUTTONUP = 0x202
  };

  if (is_input)
    PUT_ALL (session, 4, 0, length_ms, length_ms);
  else
    PUT_ALL (session, 4, 0, length_ms, length_ms, 0);
  gb_etl_session_put_utf16 (session, class_name);
  gb_etl_session_put_utf16 (session, class_name);
  gb_etl_session_put_utf16 (session, "");
  gb_etl_session_put (session, WM_LBUTTONUP, 4);
  gb_etl_session_put (session, 0, 8);
  emit (session, by, WIN32K, is_input ? 37 : 38, 0);
}

void
gb_write_window_schemas (GbEtlSession *session, GbMoment at)
{
  static const GbWriterField of_focus[] = { { "OldThreadId", GB_IN_UINT32 },
                                            { "NewThreadId", GB_IN_UINT32 },
                                            { NULL } };
  static const GbWriterField of_delay[] = {
    { "Flags", GB_IN_HEX32 },
    { "DelayTimeMs", GB_IN_UINT32 },
    { "TimeSinceInputRemoveMs", GB_IN_UINT32 },
    { "TimeSinceOldestInputMs", GB_IN_UINT32 },
    { "ClassName", GB_IN_UTF16 },
    { "TopLevelClassName", GB_IN_UTF16 },
    { "ImagePath", GB_IN_UTF16 },
    { "MessageId", GB_IN_UINT32 },
    { "WParam", GB_IN_UINT64 },
    { NULL },
  };

  gb_etl_session_emit_event_info (session,
                                  &(GbProviderEvent){ WIN32K, at.time_ns, .id = 2, .level = 4,
                                                      .provider_name = "Microsoft-Windows-Win32k" },
                                  &(GbWriterSchema){ "FocusChange", "Info", .fields = of_focus });
  gb_etl_session_emit_event_info (session,
                                  &(GbProviderEvent){ WIN32K, at.time_ns, .id = 38, .level = 4,
                                                      .provider_name = "Microsoft-Windows-Win32k" },
                                  &(GbWriterSchema){ "MessageCheckDelay", "Info", .fields = of_delay });
}

/* Most of the runtime's events end with its instance. */
static void
emit_with_instance (GbEtlSession *session, GbAuthor by, guint16 id, guint8 version)
{
  gb_etl_session_put (session, 1, 2);
  emit (session, by, CLR, id, version);
}

void
gb_write_gc_suspend (GbEtlSession *session, GbAuthor by, guint32 reason)
{
  PUT_ALL (session, 4, reason, 0);
  emit_with_instance (session, by, 9, 1);
}

void
gb_write_gc_restart (GbEtlSession *session, GbAuthor by)
{
  emit_with_instance (session, by, 3, 1);
}

void
gb_write_gc_start (GbEtlSession *session, GbAuthor by, guint8 version, const GbWrittenCollection *collection)
{
  PUT_ALL (session, 4, collection->number, collection->generation, collection->reason, collection->type);
  gb_etl_session_put (session, 1, 2);
  if (version >= 2)
    gb_etl_session_put (session, 0, 8);
  emit (session, by, CLR, 1, version);
}

void
gb_write_gc_stop (GbEtlSession *session, GbAuthor by, const GbWrittenCollection *collection)
{
  const guint64 *sizes = collection->sizes;

  PUT_ALL (session, 4, collection->number, collection->generation);
  emit_with_instance (session, by, 2, 1);
  for (guint i = 0; i < 4; i++)
    PUT_ALL (session, 8, sizes[i], sizes[i] / 2);
  PUT_ALL (session, 8, 0, 0);
  PUT_ALL (session, 4, 3, 0, 0);
  gb_etl_session_put (session, 1, 2);
  PUT_ALL (session, 8, sizes[4], sizes[4] / 2);
  emit (session, by, CLR, 4, 2);
}

void
gb_write_allocation_tick (GbEtlSession *session, GbAuthor by, const char *type, guint32 size,
                          gboolean is_large)
{
  PUT_ALL (session, 4, size, is_large != FALSE);
  gb_etl_session_put (session, 1, 2);
  gb_etl_session_put (session, size, 8);
  gb_etl_session_put (session, 0, gb_etl_session_get_pointer_size (session));
  gb_etl_session_put_utf16 (session, type);
  gb_etl_session_put (session, 0, 4);
  gb_etl_session_put (session, 0, gb_etl_session_get_pointer_size (session));
  gb_etl_session_put (session, is_large ? size : 24, 8);
  emit (session, by, CLR, 10, 4);
}

void
gb_write_exception (GbEtlSession *session, GbAuthor by, const char *type, const char *message,
                    guint32 hresult)
{
  gb_etl_session_put_utf16 (session, type);
  gb_etl_session_put_utf16 (session, message);
  gb_etl_session_put (session, 0, gb_etl_session_get_pointer_size (session));
  gb_etl_session_put (session, hresult, 4);
  gb_etl_session_put (session, 0x10, 2);
  emit_with_instance (session, by, 80, 1);
}

static void
emit_method (GbEtlSession *session, GbAuthor by, guint16 id, const GbWrittenMethod *method)
{
  gb_etl_session_put_utf16 (session, method->type);
  gb_etl_session_put_utf16 (session, method->name);
  gb_etl_session_put_utf16 (session, "void ()");
  emit_with_instance (session, by, id, 1);
}

void
gb_write_jit_start (GbEtlSession *session, GbAuthor by, const GbWrittenMethod *method)
{
  PUT_ALL (session, 8, method->id, method->module);
  PUT_ALL (session, 4, 0, method->il_size);
  emit_method (session, by, 145, method);
}

void
gb_write_jit_end (GbEtlSession *session, GbAuthor by, const GbWrittenMethod *method)
{
  PUT_ALL (session, 8, method->id, method->module, JIT_CODE + method->id * 0x1000);
  PUT_ALL (session, 4, method->native_size, 0, 8 | (guint32) method->tier << 7);
  emit_method (session, by, 143, method);
}

void
gb_write_managed_module_rundown (GbEtlSession *session, GbAuthor by, guint64 module, const char *path)
{
  PUT_ALL (session, 8, module, 0, 0);
  gb_etl_session_put_utf16 (session, path);
  gb_etl_session_put_utf16 (session, "");
  gb_etl_session_put (session, 1, 2);
  emit (session, by, CLR_RUNDOWN, 154, 1);
}
