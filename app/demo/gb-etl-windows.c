#include "app/demo/gb-etl-windows.h"

#include "app/demo/gb-etl-private.h"

#define WIN32K "8c416c79-d49b-4f01-a467-e56d3aa8234c"

void
gb_etl_put_all (GbEtlSession *session, guint size, const guint64 *values, gsize count)
{
  for (gsize i = 0; i < count; i++)
    gb_etl_session_put (session, values[i], size);
}

void
gb_etl_emit_provider (GbEtlSession *session, GbAuthor by, const char *provider, guint16 id, guint8 version)
{
  gb_etl_session_emit_manifested (session,
                                  &(GbProviderEvent){ provider, by.at.time_ns, by.at.cpu, by.pid, by.tid, id,
                                                      version, .level = 4, .stack = by.stack });
}

void
gb_write_focus_change (GbEtlSession *session, GbAuthor by, guint32 old_tid, guint32 new_tid)
{
  GB_ETL_PUT_ALL (session, 4, old_tid, new_tid);
  gb_etl_emit_provider (session, by, WIN32K, 2, 0);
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
    GB_ETL_PUT_ALL (session, 4, 0, length_ms, length_ms);
  else
    GB_ETL_PUT_ALL (session, 4, 0, length_ms, length_ms, 0);
  gb_etl_session_put_utf16 (session, class_name);
  gb_etl_session_put_utf16 (session, class_name);
  gb_etl_session_put_utf16 (session, "");
  gb_etl_session_put (session, WM_LBUTTONUP, 4);
  gb_etl_session_put (session, 0, 8);
  gb_etl_emit_provider (session, by, WIN32K, is_input ? 37 : 38, 0);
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
