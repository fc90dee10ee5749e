/* Writes the events of providers other than the kernel. As on Windows, they go to a session with buffers of
 * its own, which is merged with the kernel's at the end. A payload is put first, and then its event is
 * emitted. GUIDs are given as text. */
#pragma once

#include "app/demo/gb-etl-writer.h"

/* The in-types that manifests and TraceLogging share. */
typedef enum
{
  GB_IN_UTF16 = 1,
  GB_IN_ANSI,
  GB_IN_INT8,
  GB_IN_UINT8,
  GB_IN_INT16,
  GB_IN_UINT16,
  GB_IN_INT32,
  GB_IN_UINT32,
  GB_IN_INT64,
  GB_IN_UINT64,
  GB_IN_FLOAT,
  GB_IN_DOUBLE,
  GB_IN_BOOL32,
  GB_IN_BINARY,
  GB_IN_GUID,
  GB_IN_POINTER,
  GB_IN_FILETIME,
  GB_IN_SYSTEMTIME,
  GB_IN_SID,
  GB_IN_HEX32,
  GB_IN_HEX64,
  GB_IN_COUNTED_UTF16,
  GB_IN_COUNTED_ANSI,
  GB_IN_STRUCT,
  GB_IN_COUNTED_BINARY,
} GbInType;

/* A list of these ends with one that has no name. A struct is followed by its members. */
typedef struct
{
  const char *name;
  GbInType type;
  guint8 out_type;     /* TraceLogging's or TDH's number; of a struct, its number of members */
  guint16 fixed_count; /* makes it an array */
  gboolean is_counted; /* an array, whose count is a u16 before it (TraceLogging) or the field before it */
  const char *map;     /* not in TraceLogging */
} GbWriterField;

/* All but the provider may be left 0. */
typedef struct
{
  const char *provider; /* of a classic event, its class; of a WPP message, its file's GUID */
  gint64 time_ns;
  guint32 cpu;
  guint32 process_id;
  guint32 thread_id;
  guint16 id; /* of a WPP message, its number */
  guint8 version;
  guint8 level;
  guint8 opcode;
  guint16 task;
  guint64 keyword;

  /* These need an event header: a manifested, TraceLogging or string event. */
  const char *provider_name;
  const char *activity_id;
  const char *related_activity_id;
  const guint64 *stack; /* leaf first, ending with 0 */
  guint64 stack_match_id;
  guint64 stack_key; /* in place of the stack */
} GbProviderEvent;

typedef struct
{
  const char *task_name;
  const char *opcode_name;
  const char *message;
  const GbWriterField *fields; /* no struct in a struct */
} GbWriterSchema;

typedef struct GbEtlSession GbEtlSession;

/* @writer gives the clock and the pointer size, and must outlive the session. */
GbEtlSession *gb_etl_session_new (GbEtlWriter *writer);
void gb_etl_session_free (GbEtlSession *session);
/* In place of gb_etl_writer_finish(): the writer's file with the session's buffers. */
GBytes *gb_etl_session_finish (GbEtlSession *session, gint64 stated_end_ns);

guint32 gb_etl_session_get_pointer_size (const GbEtlSession *session);

void gb_etl_session_put (GbEtlSession *session, guint64 value, guint size);
void gb_etl_session_put_bytes (GbEtlSession *session, const void *data, gsize size);

/* These two include the terminating zero. */
void gb_etl_session_put_ansi (GbEtlSession *session, const char *text);
void gb_etl_session_put_utf16 (GbEtlSession *session, const char *text);

void gb_etl_session_emit_tracelogging (GbEtlSession *session, const GbProviderEvent *event, const char *name,
                                       const GbWriterField *fields);
void gb_etl_session_emit_manifested (GbEtlSession *session, const GbProviderEvent *event);
void gb_etl_session_emit_classic (GbEtlSession *session, const GbProviderEvent *event);
void gb_etl_session_emit_wpp (GbEtlSession *session, const GbProviderEvent *event);

/* These put their own payloads. */
void gb_etl_session_emit_string (GbEtlSession *session, const GbProviderEvent *event, const char *text);
/* The records that merging adds for events like @event. Name i of a map is for the value i, or for bit i. */
void gb_etl_session_emit_event_info (GbEtlSession *session, const GbProviderEvent *event,
                                     const GbWriterSchema *schema);
void gb_etl_session_emit_map_info (GbEtlSession *session, const GbProviderEvent *event, const char *name,
                                   gboolean is_bits, const char *const *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEtlSession, gb_etl_session_free)
