/* A kind of CTF event: what it means for the scheduler, and how it becomes a Generic Event. */
#pragma once

#include "import/core/gb-reader-program.h"
#include "import/events/gb-event-fields.h"
#include "import/formats/lttng/gb-ctf-wire.h"

typedef enum
{
  GB_CTF_OTHER,
  GB_CTF_SWITCH,
  GB_CTF_WAKING,
  GB_CTF_WAKEUP,
  GB_CTF_WAKEUP_NEW,
  GB_CTF_FORK,
  GB_CTF_EXEC,
  GB_CTF_EXIT,
  GB_CTF_LISTED_THREAD,
  GB_CTF_INTERRUPT_ENTRY,
  GB_CTF_INTERRUPT_EXIT,
  GB_CTF_CALL_ENTRY,
  GB_CTF_CALL_EXIT,
  GB_CTF_REQUEST_QUEUED,
  GB_CTF_REQUEST_ISSUED,
  GB_CTF_REQUEST_DONE,
} GbCtfMeaning;

/* What a field tells. The author logged the event, and the target is the task that it is about. */
typedef enum
{
  GB_CTF_AUTHOR_TID,
  GB_CTF_AUTHOR_PID,
  GB_CTF_AUTHOR_NAME,
  GB_CTF_AUTHOR_VTID, /* these two are as its pid namespace numbers them */
  GB_CTF_AUTHOR_VPID,
  GB_CTF_FLAGS,
  GB_CTF_OLD_TID,
  GB_CTF_OLD_NAME,
  GB_CTF_OLD_PRIORITY,
  GB_CTF_OLD_STATE,
  GB_CTF_TARGET_TID,
  GB_CTF_TARGET_PID,
  GB_CTF_TARGET_NAME,
  GB_CTF_TARGET_PRIORITY,
  GB_CTF_PARENT_PID,
  GB_CTF_RESULT,
  GB_CTF_IRQ,
  GB_CTF_SOFTIRQ,
  GB_CTF_DEVICE,
  GB_CTF_SECTOR,
  GB_CTF_N_SECTORS,
  GB_CTF_REQUEST_FLAGS,
  GB_CTF_PACKED,
  GB_N_CTF_ROLES
} GbCtfRole;

typedef struct
{
  char *name;
  GbCtfType type;
  gboolean is_context;
  gboolean is_hidden; /* the event's row shows it, or it is the tracer's own */
} GbCtfField;

typedef struct
{
  char *provider;
  char *name;
  GbCtfMeaning meaning;
  const char *call; /* the name of a system call, within `name`; may be empty */
  gboolean is_of_kernel;
  gboolean has_wall_time;
  guint8 level;
  gint priority_base;
  guint16 dotnet_id; /* unless 0, GB_CTF_PACKED is the payload that .NET gives this event on Windows */
  guint16 dotnet_version;
  GArray *fields;
  gint roles[GB_N_CTF_ROLES]; /* the index of each one's field, or -1 */
} GbCtfKind;

typedef struct
{
  guint64 number;
  GbCursor text;
} GbCtfValue;

typedef struct
{
  const GbCtfKind *kind;
  gint64 time_ns;
  guint32 cpu; /* may be GB_NO_ID */
  GbCtfValue values[GB_CTF_MAX_FIELDS];
} GbCtfEvent;

/* From a GB_CTF_KIND. */
GbCtfKind *gb_ctf_kind_new (GbMessage *message);
void gb_ctf_kind_free (GbCtfKind *kind);

/* Reads the values of the event's kind, which then point into @message. */
void gb_ctf_event_read_values (GbCtfEvent *event, GbMessage *message);
void gb_ctf_event_fill (const GbCtfEvent *event, GbEventFields *fields);

/* NULL if the event has none. */
static inline const GbCtfValue *
gb_ctf_event_get (const GbCtfEvent *event, GbCtfRole role)
{
  return event->kind->roles[role] >= 0 ? &event->values[event->kind->roles[role]] : NULL;
}
